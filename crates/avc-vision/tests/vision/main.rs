//! Pixels to features, against MediaPipe and PyTorch.

mod damage;
mod expression;
mod faces;
mod input;
mod joined;
mod networks;
mod people;
mod recordings;
mod scenes;

use std::path::{Path, PathBuf};
use std::process::Command;

use avc_vision::{Capture, FaceFinder, Frame, Runtime, Source, Video};

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name)
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// ONNX Runtime too, in a build that has it.
fn runtimes() -> impl Iterator<Item = Runtime> {
    [Runtime::Rten].into_iter().chain(cfg!(feature = "ort").then_some(Runtime::Ort))
}

fn finder() -> FaceFinder {
    FaceFinder::load(Runtime::default()).unwrap()
}

fn ffmpeg(folder: &Path, line: &str) {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.current_dir(folder).args(["-v", "error"]).args(line.split(' '));
    assert!(ffmpeg.status().unwrap().success());
}

fn read_video(path: &Path) -> Result<Vec<Frame>, avc_vision::Error> {
    Video::open(&Source::File(path.into()), &Capture::default())?.collect()
}

fn frames(path: &Path) -> Vec<Frame> {
    read_video(path).unwrap()
}

fn json_fixture<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&std::fs::read(fixture(name)).unwrap()).unwrap()
}

fn largest_gap(found: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, avc_vision::Error>, cause: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(cause), "{message}");
}
