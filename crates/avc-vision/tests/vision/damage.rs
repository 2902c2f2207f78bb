//! Synthetic videos with damage in their middle, against their whole originals.

use avc_core::SeededRng;
use avc_vision::Frame;

use crate::{ffmpeg, frames};

const PATTERN: &str = "-f lavfi -i testsrc2=size=96x64:rate=25:duration=22 -g 25";
const TS_PACKET: usize = 188;

fn is_black(frame: &Frame) -> bool {
    frame.image.pixels().iter().all(|&value| value == 0)
}

#[test]
#[ignore = "needs ffmpeg"]
fn after_damage_each_frame_is_black_or_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    for (name, codec) in [
        ("h264.mp4", "libx264 -movflags faststart"),
        ("h264.ts", "libx264"),
        ("h265.mp4", "libx265 -x265-params log-level=0 -movflags faststart"),
        ("h264.flv", "libx264"),
        ("mpeg2.ts", "mpeg2video -q:v 3"),
        ("mpeg4.avi", "mpeg4 -q:v 3"),
        ("mjpeg.avi", "mjpeg"),
    ] {
        ffmpeg(folder.path(), &format!("{PATTERN} -c:v {codec} {name}"));
        let path = folder.path().join(name);
        let whole = frames(&path);
        assert!(!whole.iter().any(is_black), "{name}");
        let bytes = std::fs::read(&path).unwrap();
        let as_it_was = |frame: &Frame| {
            let original = whole.iter().find(|other| (other.time - frame.time).abs() < 1e-3);
            original.is_some_and(|original| original.image.pixels() == frame.image.pixels())
        };

        for trial in 0..2 {
            let mut rng = SeededRng::new(0, name, trial);
            let start = bytes.len() / 10 + rng.below(bytes.len() / 3);
            let mut damaged = bytes.clone();
            damaged[start..start + 3000].fill_with(|| rng.below(256) as u8);
            std::fs::write(&path, damaged).unwrap();

            let found = frames(&path);
            assert!(found.iter().any(is_black), "{name}");
            let wrong = found.iter().filter(|frame| !is_black(frame) && !as_it_was(frame));
            // The end of a JPEG may be overwritten without a trace.
            assert!(wrong.count() <= usize::from(name == "mjpeg.avi"), "{name}");
            assert!(as_it_was(found.last().unwrap()), "{name}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_stream_that_starts_between_key_frames_loses_only_what_comes_before_one() {
    let folder = tempfile::tempdir().unwrap();
    for codec in ["libx264", "libx265 -x265-params log-level=0", "mpeg4"] {
        ffmpeg(folder.path(), &format!("-y {PATTERN} -c:v {codec} whole.ts"));
        let whole = frames(&folder.path().join("whole.ts"));
        let bytes = std::fs::read(folder.path().join("whole.ts")).unwrap();
        let packets = bytes.len() / TS_PACKET;
        let late = folder.path().join("late.ts");
        std::fs::write(&late, &bytes[packets / 5 * TS_PACKET..]).unwrap();

        let mut found = frames(&late);
        found.retain(|frame| !is_black(frame));
        assert!(found.len() >= 400, "{codec}: {}", found.len());
        let mut from_the_end = found.iter().rev().zip(whole.iter().rev());
        assert!(
            from_the_end.all(|(own, other)| own.image.pixels() == other.image.pixels()),
            "{codec}"
        );
    }
}
