//! The program, as a user runs it.

mod browser;
mod cases;
mod causal;
mod clocks;
mod defaults;
mod everyone;
mod extract;
mod faces_in_3d;
mod faults;
mod general;
mod labs;
mod live;
mod media;
#[cfg(unix)]
mod other_formats;
mod outputs;
mod pages;
mod raters;
mod records;
mod reports;
mod robots;
mod setup;
mod stored;
mod study;
mod subjects;
mod unreadable;
mod who_is_who;
mod workflows;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// Small enough to train in a moment.
const QUICK: &str = "--epochs 2 --hidden 8";

/// A temporary working folder.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the synthetic `sewa` and `hri-avc`.
    fn with_sample() -> Self {
        let desk = Self::new();
        desk.run("sample --out .");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `SHARED` stands for the folder of real data beside the checkout.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_avc"));
        command.current_dir(self.0.path()).args(
            line.split(' ').map(|word| word.strip_prefix("SHARED/").map_or(word.into(), shared)),
        );
        command
    }

    /// Standard output and standard error of a command that must succeed.
    #[track_caller]
    fn run(&self, line: &str) -> (String, String) {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    /// `SHARED` works here too.
    fn ffmpeg(&self, line: &str) {
        let words = self.command(line);
        let status = Command::new("ffmpeg")
            .current_dir(self.0.path())
            .args(["-v", "error", "-y"])
            .args(words.get_args())
            .status();
        assert!(status.unwrap().success(), "{line}");
    }

    #[track_caller]
    fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).0).unwrap()
    }

    /// The JSON and the warnings of a job that leaves some of its work undone.
    #[track_caller]
    fn partly(&self, line: &str) -> (serde_json::Value, String) {
        let output = self.command(&format!("{line} --json")).output().unwrap();
        assert_failed(output.clone(), "the rest is done");
        (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    /// What `predict` says of the first person in its first file.
    #[track_caller]
    fn predicted(&self, line: &str) -> serde_json::Value {
        self.json(&format!("predict {line}"))["files"][0]["people"][0].take()
    }

    #[track_caller]
    fn column(&self, file: &str, name: &str) -> Vec<f64> {
        let table = avc_features::Table::read(&self.path(file), &[name]).unwrap();
        let column = table.require(&[name]).unwrap();
        (0..table.rows()).map(|row| table.number(row, column).unwrap()).collect()
    }

    #[track_caller]
    fn texts(&self, file: &str, name: &str) -> Vec<String> {
        let table = avc_features::Table::read(&self.path(file), &[name]).unwrap();
        let column = table.require(&[name]).unwrap();
        (0..table.rows()).map(|row| table.text(row, column).to_owned()).collect()
    }

    #[track_caller]
    fn warns(&self, line: &str, warning: &str) {
        let (_, said) = self.run(line);
        assert!(said.contains(warning), "{line}: {said}");
    }

    #[track_caller]
    fn fails(&self, line: &str, cause: &str) {
        assert_failed(self.command(line).output().unwrap(), cause);
    }
}

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name)
}

#[track_caller]
fn assert_failed(output: Output, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(1 | 2)) && message.contains(cause),
        "{}: {message}",
        output.status
    );
}

#[track_caller]
fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap()
}
