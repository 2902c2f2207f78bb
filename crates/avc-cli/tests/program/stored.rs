//! Folders that each release stored, from the scripts in `fixtures`.

use std::fs::{self, File};
use std::io::Cursor;
use std::time::UNIX_EPOCH;

use crate::{Desk, number};

const TINY: &str = "--hidden 2 --epochs 1";

fn unpacked() -> Desk {
    unpack(include_bytes!("../fixtures/stored-1.zip"))
}

/// All files date from the epoch, so a later time shows that one was written again.
fn unpack(archive: &[u8]) -> Desk {
    let desk = Desk::new();
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    archive.extract(desk.path("")).unwrap();
    for name in archive.file_names() {
        let file = File::options().write(true).open(desk.path(&name.unwrap())).unwrap();
        file.set_modified(UNIX_EPOCH).unwrap();
    }
    desk
}

fn assert_untouched(desk: &Desk, folder: &str) {
    for file in fs::read_dir(desk.path(folder)).unwrap() {
        assert_eq!(file.unwrap().metadata().unwrap().modified().unwrap(), UNIX_EPOCH);
    }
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
        assert_untouched(&desk, &format!("{study}/finished"));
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
fn stored_blends_take_a_delay_only_once_they_say_whether_they_have_had_it() {
    let desk = unpacked();
    let train = format!("train data blends {TINY} --fps 25 --delay 0.04 --out delayed");
    desk.fails(&train, "may delay them twice");
    desk.fails(&train.replace("0.04", "auto"), "may delay them twice");
    let metadata = desk.read("blends/dataset.toml");
    let invalid_frames = |made_with: f64| {
        desk.write("blends/dataset.toml", format!("{metadata}[applied]\ndelay = {made_with}\n"));
        number(&desk.json("inspect blends --fps 25 --delay 0.04")["invalid_frames"])
    };
    // A shift by one frame leaves each of the three without a label for its last.
    assert_eq!([0.0, 0.04].map(invalid_frames), [3.0, 0.0]);
    desk.run(&train);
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

#[test]
#[ignore = "needs the face models"]
fn stored_work_on_everyone_is_not_done_again() {
    let desk = unpack(include_bytes!("../fixtures/stored-groups-1.zip"));
    desk.fails("predict starter videos --everyone --out tables", "differs in its model");
    desk.write("earlier", include_bytes!("../fixtures/starter-1.safetensors"));
    desk.run("predict earlier videos --everyone --out tables --summary again.csv");
    assert_eq!(desk.read("again.csv"), desk.read("summary.csv"));
    assert_untouched(&desk, "tables/finished");

    fs::remove_dir_all(desk.path("extracted/features")).unwrap();
    desk.run("extract videos --everyone --out extracted");
    assert_eq!(fs::read_dir(desk.path("extracted/features")).unwrap().count(), 2);
    assert_untouched(&desk, "extracted/tracks");
}

#[test]
fn a_half_done_fine_tuning_of_a_bare_state_dict_goes_on() {
    let desk = unpack(include_bytes!("../fixtures/stored-2.zip"));
    let whole: serde_json::Value = serde_json::from_str(&desk.read("whole.json")).unwrap();
    let resumed =
        desk.json("train data --init bare.safetensors --standardise --epochs 400 --out tuned");
    assert!((number(&resumed["test"]["mean_ccc"]) - number(&whole["mean_ccc"])).abs() < 1e-3);
}

#[test]
fn the_work_of_the_second_release_opens_and_is_still_ours() {
    let desk = unpack(include_bytes!("../fixtures/stored-2.zip"));
    desk.warns(&format!("train data {TINY} --delay 0.04 --fps 25 --out run"), "already finished");
    desk.run("evaluate run/model.safetensors data --split test --predictions predictions");
    assert!(!desk.json("evaluate run/model.safetensors data")["left_out"][0].is_null());
    desk.run(&format!("study folds data --folds 2 --seeds 1 {TINY} --out folds"));
    assert_untouched(&desk, "folds/finished");
}
