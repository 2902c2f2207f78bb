//! Made-up files in the layouts of labs' tools, from `fixtures/labs`. The expected values are from NumPy, pandas and
//! audmetric.

use std::path::Path;

use crate::{Desk, number};

/// With the files of these folders.
fn desk_with(folders: &[&str]) -> Desk {
    let desk = Desk::new();
    let labs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/labs");
    for file in folders.iter().flat_map(|folder| labs.join(folder).read_dir().unwrap()) {
        let file = file.unwrap();
        desk.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    desk
}

/// Also with `run/model.safetensors`, which reads the columns `AU06` and `AU12`.
fn desk_with_model(folder: &str) -> Desk {
    let desk = desk_with(&["training", folder]);
    desk.run("train . --epochs 1 --hidden 16 --window 8 --out run");
    desk
}

#[test]
fn feature_files_give_their_true_frames() {
    for (folder, flags, frames, invalid, mean_arousal) in [
        ("pyfeat-radians", " --max-angle 30", 24, 5, -0.022),
        ("facereader-excel-times", "", 45, 4, 0.082),
        ("imotions-event-rows", "", 36, 3, 0.015),
    ] {
        let found = desk_with(&[folder]).json(&format!("inspect .{flags}"));
        assert_eq!([&found["frames"], &found["invalid_frames"]], [frames, invalid], "{folder}");
        assert!((number(&found["arousal"]["mean"]) - mean_arousal).abs() < 1e-3, "{folder}");
    }
}

#[test]
fn a_table_of_two_faces_gives_one_person_or_is_refused() {
    let desk = desk_with_model("pyfeat-two-people");
    desk.fails("predict run/model.safetensors call.csv", "a second face in one frame");
    let files = [("named", " --role Identity=face"), ("left", ""), ("right", "")];
    let [named, left, right] = files.map(|(name, role)| {
        desk.run(&format!("predict run/model.safetensors {name}.csv --out {name}-out.csv{role}"));
        desk.column(&format!("{name}-out.csv"), "valence")
    });
    assert!(named == left || named == right);
}

#[test]
fn labels_meet_their_predictions() {
    let desk = desk_with(&["time-in-unknown-column"]);
    desk.fails("score truth.csv predicted.csv", "`logtime`");
    desk.write("ticks.csv", desk.read("truth.csv").replace("logtime", "joy_tick"));
    desk.fails("score ticks.csv predicted.csv", "`joy_tick`");
    for (folder, truth, arousal, valence) in [
        ("time-in-unknown-column", "truth.csv --role logtime=time-ms", 0.9791, 0.9860),
        ("r-write-table", "truth.tsv", 0.9663, 0.9659),
        ("psychopy-sliders", "truth.csv", 0.9636, 0.9314),
        ("qualtrics-header-rows", "truth.csv", 0.9288, 0.9276),
    ] {
        let found = desk_with(&[folder]).json(&format!("score {truth} predicted.csv"));
        for (dimension, expected) in [("arousal", arousal), ("valence", valence)] {
            let ccc = number(&found[dimension]["ccc"]);
            assert!((ccc - expected).abs() < 1e-4, "{folder}: {ccc}");
        }
    }
}

#[test]
fn raters_of_several_recordings_or_of_pictures_are_fused_for_each() {
    let desk = desk_with(&["raters-stacked-recordings"]);
    desk.run("raters ratings.csv --dimension valence --fps 2 --out fused.csv");
    let [times, means] = ["time", "valence"].map(|name| desk.column("fused.csv", name));
    assert_eq!(times.len(), 30);
    for (row, expected) in [(0, -0.197), (12, 0.520), (20, -0.607)] {
        assert!(times[row] == 0.0 && (means[row] - expected).abs() < 1e-3);
    }

    let desk = desk_with(&["raters-of-pictures"]);
    let (said, _) = desk.run("raters ratings.csv --dimension valence --out fused.csv");
    let row = desk.texts("fused.csv", "file").iter().position(|file| file == "0eda736437.jpg");
    let means = desk.column("fused.csv", "valence");
    assert!(means.len() == 14 && (means[row.unwrap()] + 0.35).abs() < 1e-6);
    assert!(said.contains("0.715"), "{said}");
}

/// Each row of the summary, as its event, start, end and number of frames.
fn summarised(desk: &Desk, clip: &str, log: &str) -> String {
    desk.run(&format!("predict run/model.safetensors {clip} --summary means.csv --events {log}"));
    let [events, starts, ends, frames] =
        ["event", "start", "end", "frames"].map(|name| desk.texts("means.csv", name));
    let row = |row: usize| format!("{} {} {} {}", events[row], starts[row], ends[row], frames[row]);
    Vec::from_iter((0..events.len()).filter(|&own| events[own] != "recording").map(row)).join("; ")
}

#[test]
fn bids_logs_keep_their_columns_and_lose_their_instants() {
    let desk = desk_with_model("bids-events-extra-column");
    assert_eq!(
        summarised(&desk, "clip.csv", "events.tsv"),
        "rest 0 2 10; picture 2.5 4.9 12; picture 5.3 7.7 12; feedback 8.1 11.1 15"
    );
    assert!(desk.read("means.csv").contains(",condition,response_time,stim_file\n"));
    assert!(!desk.read("means.csv").contains("n/a"));

    let desk = desk_with_model("bids-events-instants");
    assert_eq!(
        summarised(&desk, "clip.csv", "events.tsv"),
        "rest 0 3 15; story 3.5 8.5 25; question 9.1 11.5 12"
    );
    assert!(
        summarised(&desk, "clip.csv", "events.tsv --offset 0.5").starts_with("rest 0.5 3.5 15")
    );
}

#[test]
fn boris_elan_and_marker_logs_give_their_stretches() {
    let desk = desk_with_model("boris-events");
    assert_eq!(
        summarised(&desk, "dyad07.csv", "events.csv"),
        "Reading 0.5 4.271 19; LooksAway 2.138 3.52 7; Playing 4.272 11.35 35; LooksAway 8.66 10.104 7"
    );
    assert!(desk.read("means.csv").contains("Behavioral category"));

    let desk = desk_with_model("elan-events");
    for log in ["events.txt", "milliseconds.txt"] {
        assert_eq!(
            summarised(&desk, "clip.csv", log),
            "greeting 0.34 2.71 12; small talk 2.93 6.48 18; disagreement 6.48 9.05 13; \
             small talk 9.52 11.87 12"
        );
    }

    let desk = desk_with_model("marker-log");
    for log in ["events.csv", "app-log.csv"] {
        assert_eq!(
            summarised(&desk, "clip.csv", log),
            "rest 0.25 3.13 14; task 3.48 7.31 19; noise 5.05 6.27 6; task 8.12 11.66 18"
        );
    }
}

#[test]
fn labels_of_one_dimension_train_a_model_that_gives_no_other() {
    let desk = desk_with(&["training"]);
    let labels = desk.column("labels.csv", "valence");
    let rows: String = labels.iter().map(|label| format!("{label}\n")).collect();
    desk.write("labels.csv", format!("valence\n{rows}"));
    desk.run("train . --epochs 1 --hidden 16 --window 8 --out run");
    desk.run("predict run/model.safetensors features.csv --out predicted.csv");
    assert!(desk.column("predicted.csv", "arousal").iter().all(|value| value.is_nan()));
    assert!(desk.column("predicted.csv", "valence").iter().all(|value| value.is_finite()));
    for line in
        ["score labels.csv predicted.csv", "evaluate run/model.safetensors . --include-trained"]
    {
        let scores = desk.json(line);
        assert!(
            scores["valence"]["ccc"].is_number() && scores["arousal"]["ccc"].is_null(),
            "{scores}"
        );
    }
}
