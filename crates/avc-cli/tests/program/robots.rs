//! Frames from another process. The Python package's tests have the ROS bags and the ONNX files, whose
//! writers and runtimes are Python's.

use std::fs::File;

use crate::{Desk, assert_failed, number};

fn live_on(desk: &Desk, file: &str, flags: &str) -> (Vec<serde_json::Value>, String) {
    let mut command = desk.command(&format!("live --model starter - --every-frame --json{flags}"));
    let output = command.stdin(File::open(desk.path(file)).unwrap()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    let lines = String::from_utf8(output.stdout).unwrap();
    (lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), said)
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn standard_input_keeps_its_own_times() {
    let desk = Desk::new();
    let footage = "-i SHARED/faces/one-person-smiling.gif -frames:v 10";
    let uneven =
        "-vf settb=1/1000,setpts=(100+N*N/100)/TB -fps_mode passthrough -enc_time_base 1:1000";
    desk.ffmpeg(&format!("{footage} {uneven} -c:v ffv1 stream.mkv"));
    let (lines, _) = live_on(&desk, "stream.mkv", "");
    assert_eq!(lines.len(), 10);
    for (frame, line) in (0..).map(f64::from).zip(&lines) {
        assert!((number(&line["time"]) - 100.0 - frame * frame / 100.0).abs() < 2e-3, "{line}");
        assert_eq!(line["people"][0]["id"], 0);
    }

    desk.ffmpeg(&format!("{footage} -f mjpeg stream.mjpeg"));
    let (lines, said) = live_on(&desk, "stream.mjpeg", "");
    assert!(said.contains("a frame's time is that of its arrival"), "{said}");
    assert!((1..10).any(|frame| number(&lines[frame]["time"]) != frame as f64 / 25.0));
    let (lines, said) = live_on(&desk, "stream.mjpeg", " --camera-fps 10");
    assert!(number(&lines[5]["time"]) == 0.5 && !said.contains("warning"), "{said}");

    desk.write("nothing", "");
    let empty = desk
        .command("live --model starter -")
        .stdin(File::open(desk.path("nothing")).unwrap())
        .output();
    assert_failed(empty.unwrap(), "standard input: ffmpeg finds no video");
}
