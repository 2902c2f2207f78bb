use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::{Desk, QUICK};

/// Starts a command, and waits for its first line of progress.
pub fn started(desk: &Desk, line: &str) -> Child {
    let mut child =
        desk.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    let first = said.find(|said| !said.starts_with("warning")).unwrap_or_default();
    assert!(!first.starts_with("error"), "{line}: {first}");
    child
}

/// The job must be long enough for a kill to meet it.
pub fn kill_repeatedly(desk: &Desk, line: &str) {
    let mut interrupted = 0;
    for pause in [0, 3, 7, 13, 29] {
        let mut child = started(desk, line);
        std::thread::sleep(Duration::from_millis(pause));
        child.kill().unwrap();
        let status = child.wait().unwrap();
        // On Unix, only a process that a signal ended has no code.
        let was_killed = if cfg!(unix) { status.code().is_none() } else { !status.success() };
        interrupted += usize::from(was_killed);
    }
    assert!(interrupted > 0, "no kill met a running job: {line}");
}

#[test]
fn a_killed_run_ends_with_the_same_file() {
    let desk = Desk::with_sample();
    let line = |out: &str| format!("train sewa --augment --epochs 12 --hidden 8 --out {out}");
    desk.run(&line("whole --threads 1"));
    kill_repeatedly(&desk, &line("killed"));
    desk.fails(&line("killed --seed 1"), "differs in `seed` (0 there, 1 here)");
    desk.fails(&line("killed --delay 0.1"), "differs in its data");
    desk.run(&line("killed"));
    assert!(desk.bytes("killed/model.safetensors") == desk.bytes("whole/model.safetensors"));
    assert_eq!(desk.read("killed/history.csv"), desk.read("whole/history.csv"));
    assert!(desk.run(&line("killed")).1.contains("already finished"));
    desk.fails(&line("killed --rate 0.1"), "differs in `rate`");
}

#[test]
fn a_killed_study_ends_with_the_same_report() {
    let desk = Desk::with_sample();
    desk.run(&format!("study individual hri-avc {QUICK} --out whole"));
    kill_repeatedly(&desk, &format!("study individual hri-avc {QUICK} --out killed"));
    desk.run(&format!("study individual hri-avc {QUICK} --out killed"));
    assert_eq!(desk.read("killed/report.html"), desk.read("whole/report.html"));
}

#[test]
fn a_second_run_on_one_folder_is_refused() {
    let desk = Desk::with_sample();
    let line = "train sewa --epochs 100000 --hidden 8 --out run";
    let mut first = started(&desk, line);
    let second = desk.command(line).output().unwrap();
    first.kill().unwrap();
    first.wait().unwrap();
    crate::assert_failed(second, "another run is using this folder");
}

#[test]
fn bad_files_are_named() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out run"));
    desk.write("cut.safetensors", &desk.bytes("run/model.safetensors")[..9000]);
    desk.fails(
        "evaluate cut.safetensors sewa",
        "cut.safetensors: not a readable model file: it is cut off",
    );
    desk.fails("evaluate gone.safetensors sewa", "gone.safetensors: No such file");
    desk.fails(
        "predict run/model.safetensors hri-avc/features/P01_T00_I01.npy --out out.csv",
        "P01_T00_I01.npy: 32 features in a frame, but the model takes 50",
    );
    desk.fails(&format!("train sewa {QUICK} --rate 1e38 --out diverged"), "training diverged");
    desk.run(&format!("train sewa {QUICK} --out diverged"));
    let track = "sewa/features/SAH_C1_S001_P001_VC1_000001_000300.npy";
    desk.write(track, &desk.bytes(track)[..500]);
    desk.fails("train sewa --out other", "000300.npy: cut off");
    desk.fails("inspect sewa", "000300.npy: cut off");
    assert!(!desk.path("out.csv").exists() && !desk.path("other").exists());
}

/// A limit on the size of files fails a write in the middle, as a full disk does.
#[cfg(unix)]
pub fn with_a_full_disk(desk: &Desk, blocks: u32, line: &str) {
    let command = desk.command(line);
    let mut limited = std::process::Command::new("sh");
    limited
        .current_dir(desk.path(""))
        .arg("-c")
        .arg(format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$0" "$@""#));
    crate::assert_failed(
        limited.arg(command.get_program()).args(command.get_args()).output().unwrap(),
        "File too large",
    );
}

#[cfg(unix)]
#[test]
fn a_failed_write_loses_nothing_and_the_job_can_be_repeated() {
    let desk = Desk::new();
    for line in [
        "sample --out OUT".to_owned(),
        "augment out/sewa --out OUT/blends".to_owned(),
        format!("train out/sewa {QUICK} --out OUT/run"),
        format!("study universal out/hri-avc {QUICK} --out OUT/study"),
        "evaluate out/run/model.safetensors out/sewa --predictions OUT/predictions".to_owned(),
        "predict out/run/model.safetensors out/blends/features/blend-0000.npy --out OUT/one.csv"
            .to_owned(),
    ] {
        // Nobody, not even root, can write below a plain file.
        desk.write("closed", "");
        desk.fails(&line.replace("OUT", "closed"), "closed");
        [0, 4]
            .into_iter()
            .for_each(|blocks| with_a_full_disk(&desk, blocks, &line.replace("OUT", "out")));
        desk.run(&line.replace("OUT", "out"));
    }
    let before = desk.read("out/one.csv");
    with_a_full_disk(
        &desk,
        4,
        "predict out/run/model.safetensors out/blends/features/blend-0001.npy --out out/one.csv \
         --overwrite",
    );
    assert_eq!(desk.read("out/one.csv"), before);
    for entry in std::fs::read_dir(desk.path("out")).unwrap() {
        assert!(!entry.unwrap().file_name().to_string_lossy().contains("partial"));
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_named_and_stays_empty() {
    use std::fs;
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out run"));
    // Root may write anywhere, so it runs a copy of the program as nobody.
    let is_root = fs::metadata(desk.path("")).unwrap().uid() == 0;
    let prepared = Command::new("sh")
        .current_dir(desk.path(""))
        .args(["-c", r#"cp "$0" avc && mkdir -m 555 closed && chmod -R a+rX ."#])
        .arg(env!("CARGO_BIN_EXE_avc"))
        .status();
    assert!(prepared.unwrap().success());
    for line in [
        "sample --out closed",
        "augment sewa --out closed",
        "train sewa --out closed",
        "study individual hri-avc --out closed",
        "evaluate run/model.safetensors sewa --predictions closed",
        "predict run/model.safetensors sewa/features/SAH_C1_S001_P001_VC1_000001_000300.npy --out \
         closed/one.csv",
    ] {
        let mut command = Command::new(desk.path("avc"));
        command.current_dir(desk.path("")).args(line.split(' '));
        if is_root {
            command.uid(65534);
        }
        let output = command.output().unwrap();
        crate::assert_failed(output.clone(), "closed");
        crate::assert_failed(output, "Permission denied");
        assert_eq!(fs::read_dir(desk.path("closed")).unwrap().count(), 0, "{line}");
    }
}
