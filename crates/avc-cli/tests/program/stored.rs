//! Folders that format version 1 stored, from `fixtures/make.py`.

use std::fs::{self, File};
use std::io::Cursor;
use std::time::UNIX_EPOCH;

use crate::{Desk, number};

const TINY: &str = "--hidden 2 --epochs 1";

/// All files date from the epoch, so a later time shows that one was written again.
fn unpacked() -> Desk {
    let desk = Desk::new();
    let mut archive =
        zip::ZipArchive::new(Cursor::new(include_bytes!("../fixtures/stored-1.zip"))).unwrap();
    archive.extract(desk.path("")).unwrap();
    for name in archive.file_names() {
        let file = File::options().write(true).open(desk.path(&name.unwrap())).unwrap();
        file.set_modified(UNIX_EPOCH).unwrap();
    }
    desk
}

#[test]
fn a_stored_run_gives_its_scores() {
    let desk = unpacked();
    let stored: serde_json::Value = serde_json::from_str(&desk.read("run/scores.json")).unwrap();
    let again = desk.json(&format!("train data {TINY} --out run"));
    let evaluated = desk.json("evaluate run/model.safetensors data --split test");
    for found in [&again["test"], &evaluated] {
        assert!((number(&found["mean_ccc"]) - number(&stored["test"]["mean_ccc"])).abs() < 1e-5);
    }
}

#[test]
fn a_stored_study_gives_its_report_without_training() {
    let desk = unpacked();
    for (study, flags) in [("universal", "--bag-frames 2"), ("folds", "--folds 2 --seeds 1")] {
        let stored = desk.read(&format!("{study}/report.txt"));
        desk.run(&format!("study {study} data {flags} {TINY} --out {study}"));
        assert_eq!(desk.read(&format!("{study}/report.txt")), stored);
        for run in fs::read_dir(desk.path(study).join("finished")).unwrap() {
            assert_eq!(run.unwrap().metadata().unwrap().modified().unwrap(), UNIX_EPOCH);
        }
    }
}

#[test]
fn stored_folders_get_a_report_without_their_data() {
    let desk = unpacked();
    fs::remove_dir_all(desk.path("data")).unwrap();
    for (folder, text) in [
        ("run", "-0.038 for arousal"),
        ("folds", "a mean CCC of -0.014"),
        ("universal", "Attention over time"),
    ] {
        desk.run(&format!("report {folder}"));
        assert!(desk.read(&format!("{folder}/report.html")).contains(text), "{folder}");
    }
    desk.run("report run folds universal");
    assert!(desk.read("comparison/scores.csv").contains("universal: mean pooling"));
}

#[test]
fn stored_details_of_version_1_give_their_report() {
    let desk = unpacked();
    desk.write("run/details.json", include_bytes!("../fixtures/details-1.json"));
    desk.run("report run");
    assert!(desk.read("run/report.html").contains("<pre>avc train data --hidden 2 --epochs 1"));
    assert!(desk.read("run/report/scores.csv").contains("Train,"));
}

#[test]
fn stored_blends_open_whole() {
    let found = unpacked().json("inspect blends");
    assert_eq!(["clips", "frames", "width"].map(|name| number(&found[name])), [3.0, 36.0, 3.0]);
}

#[test]
#[ignore = "needs the face models"]
fn a_stored_track_is_not_extracted_again() {
    let desk = unpacked();
    fs::remove_file(desk.path("extracted/features/a.npy")).unwrap();
    desk.run("extract videos --out extracted");
    let features = avc_features::read_npy(&desk.path("extracted/features/a.npy")).unwrap();
    assert!(features.into_iter().eq((0..200u8).map(f32::from)));
}
