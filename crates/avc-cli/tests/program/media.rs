//! Videos and images as people have them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::Value;

use crate::{Desk, number};

/// `one.mp4` has 50 frames of a smile, at 25 a second.
fn with_video() -> Desk {
    let desk = Desk::new();
    desk.ffmpeg(
        "-i SHARED/faces/one-person-smiling.gif -vf fps=25 -t 2 -g 10 -pix_fmt yuv420p one.mp4",
    );
    desk
}

/// Each row's time and valence.
fn predicted(desk: &Desk, video: &str) -> Vec<(f64, f64)> {
    desk.run(&format!("predict starter {video} --out out.csv --overwrite"));
    desk.column("out.csv", "time").into_iter().zip(desk.column("out.csv", "valence")).collect()
}

fn replaced(bytes: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut result = Vec::new();
    let mut rest = bytes;
    while let Some(place) = rest.windows(from.len()).position(|window| window == from) {
        result.extend([&rest[..place], to].concat());
        rest = &rest[place + from.len()..];
    }
    assert!(!result.is_empty());
    [&result, rest].concat()
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_video_that_ffmpeg_only_complains_of_is_read() {
    let desk = with_video();
    desk.ffmpeg("-i one.mp4 plain.mjpeg");
    desk.write(
        "odd.mjpeg",
        replaced(&desk.bytes("plain.mjpeg"), b"\xff\xd8", b"\xff\xd8\xff\xe0\0\x04\0\0"),
    );
    // Its sound goes on after the last picture.
    desk.ffmpeg("-i odd.mjpeg -f lavfi -i anullsrc=d=9 -c:v copy -c:a pcm_s16le app.avi");
    assert_eq!(predicted(&desk, "app.avi").len(), 50);

    desk.write("chapters.txt", ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=1\n");
    desk.ffmpeg("-i one.mp4 -i chapters.txt -c copy chapters.mp4");
    desk.write("stale.mp4", replaced(&desk.bytes("chapters.mp4"), b"chap\0\0", b"chap\0\x01"));
    assert_eq!(predicted(&desk, "stale.mp4").len(), 50);

    desk.ffmpeg("-i one.mp4 -x264-params open-gop=1:keyint=25:b-adapt=0 open.mp4");
    desk.ffmpeg("-ss 1.2 -i open.mp4 -c copy cut.mp4");
    assert_eq!(predicted(&desk, "cut.mp4").len(), 20);

    desk.ffmpeg("-i one.mp4 -c:v libx264 -g 25 whole.ts");
    desk.write("late.ts", &desk.bytes("whole.ts")[188 * 10..]);
    assert_eq!(predicted(&desk, "late.ts").len(), 25);
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_cut_off_video_is_noticed_in_every_container_that_states_its_end() {
    let desk = with_video();
    for extension in ["wmv", "ogv", "avi", "flv", "mkv", "mxf", "mov"] {
        let whole = format!("whole.{extension}");
        desk.ffmpeg(&format!(
            "-i one.mp4 -f lavfi -i sine=d=4:r=48000 -q:v 2 -g 5 -movflags faststart {} {whole}",
            if extension == "flv" { "-ar 44100" } else { "-ar 48000" }
        ));
        assert_eq!(desk.run(&format!("predict starter {whole}")).1, "");
        let bytes = desk.bytes(&whole);
        desk.write(&format!("half.{extension}"), &bytes[..bytes.len() / 2]);
        desk.fails(&format!("predict starter half.{extension}"), "cut off");
    }
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn times_sizes_and_streams_are_those_that_a_player_shows() {
    let desk = with_video();
    for name in ["lag.mp4", "lag.mkv", "lag.ts"] {
        desk.ffmpeg(&format!("-f lavfi -i anullsrc=d=4 -itsoffset 2 -i one.mp4 -c:v copy {name}"));
        assert!((predicted(&desk, name)[0].0 - 2.0).abs() < 0.05, "{name}");
    }

    desk.ffmpeg("-i one.mp4 -c:v libx264 a.ts");
    desk.ffmpeg("-i one.mp4 -vf crop=270:270 -c:v libx264 b.ts");
    desk.write("parts.txt", "file a.ts\nfile b.ts\n");
    desk.ffmpeg("-f concat -i parts.txt -c copy both.ts");
    let mean = |rows: &[(f64, f64)]| rows.iter().map(|row| row.1).sum::<f64>() / rows.len() as f64;
    assert!(
        (mean(&predicted(&desk, "both.ts")[50..]) - mean(&predicted(&desk, "b.ts"))).abs() < 0.02
    );

    desk.ffmpeg(
        "-i SHARED/faces/astronaut.png -i one.mp4 -map 0 -map 1 -c copy -disposition:v:0 \
         attached_pic tag.mp4",
    );
    let mut bytes = desk.bytes("tag.mp4");
    let box_at = |name: &[u8]| bytes.windows(4).rposition(|window| window == name).unwrap() - 4;
    let track = box_at(b"trak");
    let tags = box_at(b"udta");
    bytes[track..].rotate_left(tags - track);
    desk.write("cover.mp4", bytes);
    assert_eq!(predicted(&desk, "cover.mp4").len(), 50);

    desk.ffmpeg("-i one.mp4 -c:v mpeg2video -bf 2 frames.ts");
    let (lines, _) = desk.run(&format!(
        "live --model starter file://{} --every-frame --json",
        desk.path("frames.ts").display()
    ));
    for (frame, line) in (0..20).zip(lines.lines()) {
        let time = number(&serde_json::from_str::<Value>(line).unwrap()["time"]);
        assert!((time - 0.04 * f64::from(frame)).abs() < 1e-6, "{line}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn names_and_tags_are_not_taken_for_the_log() {
    let desk = with_video();
    desk.ffmpeg("-i one.mp4 -c copy -metadata title=[error]\tpartial\tfile titled.mp4");
    for name in [
        "[error] partial file.mp4",
        "a\n[error] b.mp4",
        "a\n[Parsed_showinfo_3 @ 0x1] [info] pts:0 s:9x9 .mp4",
    ] {
        desk.write(name, desk.bytes("titled.mp4"));
        let output =
            desk.command("predict starter --out out.csv --overwrite").arg(name).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert_eq!(desk.read("out.csv").lines().count(), 51);
    }
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn other_formats_are_read_or_named() {
    let desk = with_video();
    for extension in ["png", "bmp", "tif", "ppm"] {
        desk.ffmpeg(&format!("-i SHARED/faces/astronaut.png -pix_fmt rgb24 a.{extension}"));
    }
    desk.ffmpeg("-i a.png -lossless 1 -pix_fmt bgra a.webp");
    let estimate = |name: &str| desk.predicted(&format!("starter {name}"));
    for name in ["a.bmp", "a.tif", "a.ppm", "a.webp"] {
        assert_eq!(estimate(name), estimate("a.png"), "{name}");
    }
    desk.ffmpeg("-i one.mp4 a.mxf");
    assert_eq!(estimate("a.mxf")["usable_frames"], 50);

    desk.write("photos/a.bmp", desk.bytes("a.bmp"));
    desk.write("photos/b.heic", b"\0\0\0\x18ftypheic");
    desk.fails("predict starter photos/b.heic --out out.csv", "HEIC");
    desk.write("c.psd", "8BPS\0\x01");
    desk.fails("predict starter c.psd --out out.csv", "JPEG, PNG, BMP");
    desk.warns("predict starter photos --out out.csv", "b.heic, are left out");
    desk.warns("extract --extractor mesh photos --out data", "b.heic, are left out");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn missing_frames_keep_their_place_under_any_clock() {
    let desk = with_video();
    desk.write("frames/clip/notes.txt", "");
    desk.ffmpeg("-i one.mp4 -frames:v 10 frames/clip/%05d.jpg");
    for frame in [4, 5] {
        std::fs::remove_file(desk.path(&format!("frames/clip/{frame:05}.jpg"))).unwrap();
    }
    for (clock, end) in [("time", "0.9"), ("time", "0:00.9"), ("time_ms", "900")] {
        desk.write(
            "labels.csv",
            format!("file,subject,{clock},arousal,valence\nclip,p,0,0,0\nclip,p,{end},0.9,0"),
        );
        desk.warns(
            "extract --extractor mesh frames --labels labels.csv --fps 10 --out data",
            "skip 2 frames",
        );
        let found = desk.json("inspect data");
        assert_eq!((&found["frames"], &found["invalid_frames"]), (&10.into(), &2.into()));
        // Each frame's label is its time, and those at 0.3 and 0.4 s have no face.
        assert!((number(&found["arousal"]["mean"]) - (4.5 - 0.7) / 8.0).abs() < 1e-6);
    }
    assert_eq!(
        desk.json("predict starter frames/clip --fps 10 --out out.csv")["files"][0]["frames"],
        10
    );
    assert_eq!(desk.json("predict starter frames/clip --out out.csv")["files"][0]["frames"], 8);
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn everyone_in_a_crowd_is_found() {
    let desk = with_video();
    desk.ffmpeg("-i one.mp4 -vf crop=213:180,tile=6x4 crowd.mp4");
    let (lines, _) = desk.run("live --model starter crowd.mp4 --every-frame --json");
    let reading: Value = serde_json::from_str(lines.lines().next().unwrap()).unwrap();
    assert_eq!(reading["people"].as_array().unwrap().len(), 24);
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_stream_that_ends_before_its_stated_length_fails() {
    let desk = with_video();
    desk.ffmpeg("-stream_loop 5 -i one.mp4 -c copy long.ts");
    let bytes = desk.bytes("long.ts");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    std::thread::spawn(move || {
        let (mut connection, _) = server.accept().unwrap();
        _ = connection.read(&mut [0; 4096]).unwrap();
        write!(connection, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", bytes.len()).unwrap();
        connection.write_all(&bytes[..bytes.len() / 3]).unwrap();
    });
    desk.fails(
        &format!("live --model starter http://{address}/a.ts --every-frame"),
        "it failed after",
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the face models and ffmpeg"]
fn a_stalled_pipe_fails_and_a_kill_leaves_no_ffmpeg() {
    let desk = Desk::new();
    assert!(
        std::process::Command::new("mkfifo").arg(desk.path("pipe")).status().unwrap().success()
    );
    let mut child = desk.command("live --model starter pipe").spawn().unwrap();
    // This returns once ffmpeg has opened the other end.
    let mut pipe = std::fs::File::options().write(true).open(desk.path("pipe")).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let is_closed = (0..100).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        pipe.write_all(&[0]).is_err()
    });
    assert!(is_closed);
    desk.fails("live --model starter pipe", "it has sent no frame");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn no_old_lines_wait_for_a_slow_reader() {
    let desk = with_video();
    let mut command = desk.command("live --model starter one.mp4 --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(child.wait().unwrap().success());
    assert!(BufReader::new(child.stdout.take().unwrap()).lines().count() <= 3);
    assert!(
        std::io::read_to_string(child.stderr.take().unwrap())
            .unwrap()
            .contains("their reader was behind")
    );
}
