//! Videos and photos as phones and cameras write them.

use std::os::unix::fs::PermissionsExt;

use crate::Desk;

const FOOTAGE: &str = "-i SHARED/faces/one-person-smiling.gif -frames:v 13";

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn a_bare_stream_takes_the_given_rate_unless_it_states_one() {
    let desk = Desk::new();
    desk.ffmpeg(&format!("{FOOTAGE} -q:v 2 cam.mjpeg"));
    desk.ffmpeg(
        "-i cam.mjpeg -pix_fmt yuv420p -x265-params vui-timing-info=0:log-level=0 cam.h265",
    );
    desk.ffmpeg("-r 6 -i cam.mjpeg -pix_fmt yuv420p cam.h264");
    for (video, last_time) in [("cam.mjpeg", 1.0), ("cam.h265", 1.0), ("cam.h264", 2.0)] {
        let (_, said) = desk.run(&format!("predict starter {video} --fps 12 --out {video}.csv"));
        assert!(
            (desk.column(&format!("{video}.csv"), "time")[12] - last_time).abs() < 1e-3,
            "{video}"
        );
        assert_eq!(said.contains("has no effect"), last_time == 2.0, "{said}");
    }
    desk.warns("predict starter cam.mjpeg", "25 is a guess; pass --fps");
    desk.write("y.csv", "file,start,end,event,arousal,valence\ncam.mjpeg,0,0.5,rest,0,0");
    for timed in [
        "predict starter cam.mjpeg --events y.csv --summary means.csv",
        "predict starter cam.mjpeg --start 0.2",
        "extract cam.mjpeg --extractor mesh --labels y.csv --out data",
    ] {
        desk.fails(timed, "its times are unknown; pass --fps");
        desk.run(&format!("{timed} --fps 12"));
    }
    let (lines, _) = desk.run("live --model starter cam.h265 --camera-fps 12 --every-frame");
    assert!(lines.contains("frame 12, 1.00 s"), "{lines}");
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn annotating_needs_neither_every_sound_nor_x264() {
    let desk = Desk::new();
    desk.ffmpeg("-i SHARED/faces/one-person-smiling.gif -f lavfi -i sine=d=1 -t 1 -map 0 -map 1 -map 1 -pix_fmt yuv420p -c:a:0 aac -c:a:1 pcm_s16le two.mov");
    let mut bytes = desk.bytes("two.mov");
    let codec = bytes.windows(4).rposition(|name| name == b"sowt").unwrap();
    bytes[codec..codec + 4].copy_from_slice(b"apac");
    desk.write("phone.mov", bytes);

    // This ffmpeg lists no encoders.
    desk.write(
        "lean/ffmpeg",
        "#!/bin/sh\n[ \"$2\" = -encoders ] || PATH=${PATH#*:} exec ffmpeg \"$@\"\n",
    );
    std::fs::set_permissions(desk.path("lean/ffmpeg"), std::fs::Permissions::from_mode(0o755))
        .unwrap();
    let path = format!("{}:{}", desk.path("lean").display(), std::env::var("PATH").unwrap());
    assert!(
        desk.command("predict starter phone.mov --annotate shown.mp4")
            .env("PATH", path)
            .status()
            .unwrap()
            .success()
    );
    let shown = desk.bytes("shown.mp4");
    assert!([b"mp4v", b"mp4a"].iter().all(|codec| shown.windows(4).any(|name| name == *codec)));
}

#[test]
fn a_heic_photo_is_told_how_to_convert_it() {
    let desk = Desk::new();
    desk.write("photo.HEIC", b"\0\0\0\x18ftypheic");
    desk.fails("predict photo.HEIC", "`heif-convert IN.heic OUT.jpg`");
}
