//! From several raters to labels, and the labels' delay.

use std::fmt::Write;

use avc_core::SeededRng;
use avc_datasets::{Dataset, ManifestRow, ManifestWriter, Options};

use crate::{Desk, QUICK, number, shared};

const RATERS: [&str; 3] = ["ann", "bo", "cy"];
const ROWS: usize = 300;

/// A slider's position at 10 rows a second. Each rater is 0.4 s later than the one before.
fn rating(rater: usize, row: usize) -> f64 {
    let time = (row as f64 - 4.0 * rater as f64) / 10.0;
    (20.0 * (0.4 * (0.9 * time).sin() + 0.3 * (0.37 * time).cos())).round() / 20.0
}

fn rows(mut line: impl FnMut(f64, usize) -> String) -> String {
    (0..ROWS).map(|row| line(row as f64 / 10.0, row)).collect()
}

fn wide(prefix: &str) -> String {
    rows(|time, row| {
        format!("{prefix}{time},{},{},{}\n", rating(0, row), rating(1, row), rating(2, row))
    })
}

fn with_a_file_each(desk: &Desk, folder: &str, header: &str) {
    for (rater, name) in RATERS.iter().enumerate() {
        let body = rows(|time, row| format!("{time},{}\n", rating(rater, row)));
        desk.write(&format!("{folder}/{name}.csv"), format!("{header}\n{body}"));
    }
}

#[test]
fn every_layout_gives_the_same_labels_and_figures() {
    let desk = Desk::new();
    with_a_file_each(&desk, "files", "Time(sec),Data");
    desk.write("wide.csv", format!("time,ann,bo,cy\n{}", wide("")));
    desk.write(
        "saved.csv",
        format!("Study 1\n\nTIME;ann;bo;cy\n{}", wide("").replace(',', ";").replace('.', ",")),
    );
    let long = rows(|time, row| {
        (0..3).map(|rater| format!("{},{time},{}\n", RATERS[rater], rating(rater, row))).collect()
    });
    desk.write("long.csv", format!("rater,time,value\n{long}"));
    desk.write("cases.csv", desk.read("long.csv").replace("ann,1", "ANN,1"));
    let found = desk.json("raters files --dimension valence --out fused.csv");
    assert_eq!(found["raters"], 3);
    let delays: Vec<f64> =
        (0..3).map(|rater| number(&found["valence"]["by_rater"][rater]["delay"])).collect();
    assert_eq!(delays, [-0.6, 0.0, 0.6]);
    assert!(
        desk.read("fused.csv").starts_with("time,valence\n0,0.15\n0.1,"),
        "{}",
        desk.read("fused.csv")
    );
    for input in ["wide.csv", "saved.csv", "long.csv", "cases.csv"] {
        assert_eq!(
            desk.json(&format!("raters {input} --dimension valence --out other.csv --overwrite")),
            found
        );
        assert_eq!(desk.read("other.csv"), desk.read("fused.csv"));
    }

    let changes = rows(|time, row| {
        let has_changed = row == 0 || rating(1, row) != rating(1, row - 1);
        if has_changed { format!("{time},9\n{time},{}\n", rating(1, row)) } else { String::new() }
    });
    desk.write("files/bo.csv", format!("time,value\n{changes}"));
    desk.warns(
        "raters files --dimension valence --out other.csv --overwrite",
        "a row only where the value changed",
    );
    assert_eq!(desk.read("other.csv"), desk.read("fused.csv"));
}

#[test]
fn a_study_gives_tables_that_manifests_and_score_read() {
    let desk = Desk::new();
    for folder in ["study/a/arousal", "study/a/valence", "study/b/arousal", "study/b/valence"] {
        with_a_file_each(&desk, folder, "time,value");
    }
    let found = desk.json("raters study --out all.csv --report page.html");
    assert_eq!([&found["raters"], &found["recordings"]], [3, 2]);
    assert_eq!(desk.read("page.html").matches("<svg").count(), 4);
    assert_eq!(desk.json("score all.csv all.csv")["n"], 2 * ROWS);

    desk.write("columns.csv", format!("file,time,ann,bo,cy\n{}{}", wide("a,"), wide("b,")));
    let columns = desk.json("raters columns.csv --dimension arousal --out arousal.csv");
    assert_eq!(columns["arousal"], found["arousal"]);

    desk.run("raters study --out data/labels/");
    desk.write(
        "data/a.csv",
        format!("time,smile\n{}", rows(|time, row| format!("{time},{}\n", row % 7))),
    );
    desk.write("data/manifest.csv", "id,subject,features,labels\na,p,a.csv,labels/a.csv\n");
    let data = Dataset::open(&desk.path("data"), &Options::default()).unwrap();
    assert_eq!(data.samples().labels().count(), ROWS);
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn extract_reads_the_fused_labels_of_one_video_or_of_a_study() {
    let desk = Desk::new();
    with_a_file_each(&desk, "study/one-person-smiling/arousal", "time,value");
    with_a_file_each(&desk, "study/one-person-smiling/valence", "time,value");
    for (input, out) in [("study", "all"), ("study/one-person-smiling", "one")] {
        desk.run(&format!("raters {input} --out {out}.csv"));
        desk.run(&format!(
            "extract --extractor mesh SHARED/faces/one-person-smiling.gif --labels {out}.csv --out \
             {out}"
        ));
    }
    assert_eq!(
        desk.read("all/labels/one-person-smiling.csv"),
        desk.read("one/labels/one-person-smiling.csv")
    );
}

#[test]
fn odd_raters_are_named_and_kept_unless_the_user_drops_them() {
    let desk = Desk::new();
    with_a_file_each(&desk, "arousal", "time,value");
    desk.run("raters arousal --out three.csv");
    desk.write(
        "arousal/<flat>.csv",
        format!("time,value\n{}", rows(|time, _| format!("{time},0.5\n"))),
    );
    desk.write(
        "arousal/upside.csv",
        format!("time,value\n{}", rows(|time, row| format!("{time},{}\n", -rating(1, row)))),
    );
    let (_, said) = desk.run("raters arousal --out five.csv --report page.html");
    assert!(
        said.contains("`<flat>` is flat, and is still used")
            && said.contains("`upside` is inverted"),
        "{said}"
    );
    assert!(
        desk.read("five.csv") != desk.read("three.csv")
            && !desk.read("page.html").contains("<flat>")
    );
    desk.run("raters arousal --out five.csv --drop <flat>,Upside");
    assert_eq!(desk.read("five.csv"), desk.read("three.csv"));
    desk.fails("raters arousal --out five.csv --drop dee", "no rater `dee`");
}

#[test]
fn an_inverted_rater_and_a_fused_table_are_not_fused() {
    let desk = Desk::new();
    with_a_file_each(&desk, "arousal", "time,value");
    for method in ["mean", "median", "ewe"] {
        desk.run(&format!("raters arousal --method {method} --out fused.csv"));
        desk.write("arousal/dee.csv", desk.read("fused.csv"));
        assert_eq!(desk.json("raters arousal --out again.csv")["raters"], 3, "{method}");
    }
    let inverted = rows(|time, row| format!("{time},{}\n", -rating(1, row)));
    desk.write("arousal/dee.csv", format!("time,value\n{inverted}"));
    desk.warns("raters arousal --out fused.csv", "`dee` is inverted");
    assert_eq!(desk.read("fused.csv"), desk.read("again.csv"));
    let figures = |flags: &str| {
        let report = desk.json(&format!("raters arousal{flags} --out fused.csv"));
        ["agreement", "ceiling"].map(|name| report["arousal"][name].to_string())
    };
    assert_eq!(figures(""), figures(" --drop dee"));
    assert_ne!(figures(""), figures(" --keep-inverted"));
    desk.fails("raters arousal --drop ann,cy --out fused.csv", "pass --keep-inverted");
}

#[test]
fn a_folder_for_each_rater_is_noticed() {
    let desk = Desk::new();
    for (rater, name) in RATERS.iter().enumerate() {
        for (video, start) in [("x", 0), ("y", 35)] {
            let table = format!(
                "time,arousal\n{}",
                rows(|time, row| format!("{time},{}\n", rating(rater, start + row)))
            );
            desk.write(&format!("by_rater/{name}/{video}.csv"), &table);
            desk.write(&format!("by_video/{video}/{name}.csv"), &table);
        }
    }
    desk.fails("raters by_rater --out a.csv", "pass --subfolders raters");
    assert_eq!(
        desk.json("raters by_rater --subfolders raters --out a.csv"),
        desk.json("raters by_video --out b.csv")
    );
    assert_eq!(desk.read("a.csv"), desk.read("b.csv"));
}

#[test]
fn sparse_logs_hold_and_people_and_subjects_are_kept() {
    let desk = Desk::new();
    let rows = ["ann,0,0", "ann,10,1", "ann,30,-1", "ann,50,0", "bo,0,0", "bo,10,0.5"];
    let rows: String = ["left,p1", "right,p2"]
        .iter()
        .flat_map(|who| rows.map(|row| format!("a,{who},{row},valence\n")))
        .collect();
    desk.write("long.csv", format!("file,person,subject,rater,time,value,dimension\n{rows}"));
    desk.warns("raters long.csv --out fused.csv", "a row only where the value changed");
    for row in [
        "file,person,subject,time,valence\n",
        "a,left,p1,5,0\n",
        "a,left,p1,10.04,0.75\n",
        "a,right,p2,40,-0.25\n",
    ] {
        assert!(desk.read("fused.csv").contains(row), "{row}");
    }
}

#[test]
fn columns_that_may_be_misread_are_named() {
    let desk = Desk::new();
    desk.write("valence.csv", format!("time,JS,MS,AB\n{}", wide("")));
    desk.warns("raters valence.csv --out fused.csv", "not read as a rater: `MS`");
    assert_eq!(desk.json("raters valence.csv --role MS=rating --out fused.csv")["raters"], 3);
    desk.write("valence.csv", format!("time,ann_v,bo_v,ann_a\n{}", wide("")));
    desk.fails("raters valence.csv --out fused.csv", "put `arousal` or `valence` in their names");
    let flat = rows(|time, row| format!("b,{time},{},{},0\n", rating(0, row), rating(1, row)));
    desk.write("valence.csv", format!("file,time,ann,bo,cy\n{}{flat}", wide("a,")));
    desk.warns(
        "raters valence.csv --out fused.csv",
        "flat, and are still used: the valence of `cy` in `b`",
    );
}

#[test]
fn what_cannot_be_fused_gets_its_cause() {
    let desk = Desk::new();
    let one = "time,arousal\n0,0.1\n1,0.5\n2,0.2\n";
    for name in ["alone/a", "apart/a", "joined/x_a", "joined/x_b", "joined/y_a"] {
        desk.write(&format!("{name}.csv"), one);
    }
    desk.write("apart/b.csv", "time,arousal\n60,0.1\n61,0.5\n62,0.2\n");
    desk.write("unnamed.csv", "time,a,b\n0,1,2\n1,2,1\n");
    desk.write("passes.csv", "rater,time,arousal\na,0,0.1\na,1,0.2\na,0,0.3\nb,0,0.1\n");
    desk.write("scenes.csv", "scene,rater,time,arousal\nx,a,0,0.1\ny,a,0,0.2\nx,b,0,0.3\n");
    for (input, cause) in [
        ("alone", "not a single rater"),
        ("apart", "share no time"),
        ("joined", "give each recording a subfolder"),
        ("unnamed.csv", "pass --dimension"),
        ("passes.csv", "the time starts again"),
        ("scenes.csv", "differ in `scene`"),
    ] {
        desk.fails(&format!("raters {input} --out fused.csv"), cause);
    }
    desk.fails("raters apart --out apart/fused.csv", "would be read as one");
    desk.fails("raters unnamed.csv --dimension arousal --out unnamed.csv", "it is the input");
    assert!(!desk.path("fused.csv").exists());
}

#[test]
#[ignore = "needs the real raters"]
fn ten_real_raters_follow_their_signal_late() {
    let desk = Desk::new();
    let found =
        desk.json("raters SHARED/raters/ratings --dimension arousal --fps 10 --out fused.csv");
    assert_eq!(found["raters"], 10);
    let scores =
        desk.json("score SHARED/raters/truth.csv fused.csv --dimension arousal --find-delay");
    let shifted = &scores["delay"]["arousal"];
    // The figures are those of the data's own notes, from NumPy.
    let figures =
        [&scores["arousal"]["ccc"], &scores["arousal"]["pcc"], &shifted["ccc"], &shifted["pcc"]];
    for (figure, expected) in figures.into_iter().zip([0.648, 0.764, 0.769, 0.906]) {
        assert!((number(figure) - expected).abs() < 0.005, "{scores}");
    }
    assert!((number(&shifted["seconds"]) + 1.7).abs() < 0.11);
}

/// Six recordings of three people, whose labels follow two of their features by so many frames at 25 fps.
fn lagging_data(desk: &Desk, lag_of: impl Fn(usize) -> usize) {
    let mut manifest = "id,subject,split,fps,features,labels\n".to_owned();
    for person in 0..6 {
        let mut stream = SeededRng::new(0, "faces", person as u64);
        let mut face = [0.0; 3];
        let mut faces = Vec::new();
        for _ in 0..1300 {
            face = face.map(|value| 0.9 * value + 0.05 * stream.normal());
            faces.push(face);
        }
        let features: String =
            faces[100..].iter().map(|[a, b, c]| format!("{a},{b},{c}\n")).collect();
        let labels: String = faces[100 - lag_of(person)..][..1200]
            .iter()
            .map(|[a, b, _]| format!("{a},{b}\n"))
            .collect();
        desk.write(&format!("data/{person}.csv"), format!("a,b,c\n{features}"));
        desk.write(&format!("data/labels{person}.csv"), format!("arousal,valence\n{labels}"));
        let part = if person < 2 { "train" } else { "test" };
        writeln!(manifest, "{person},{},{part},25,{person}.csv,labels{person}.csv", person / 2)
            .unwrap();
    }
    desk.write("data/manifest.csv", manifest);
}

#[test]
fn training_finds_the_delay_in_its_training_part_and_records_it() {
    let desk = Desk::new();
    lagging_data(&desk, |person| if person < 2 { 30 } else { 75 });
    let run = desk.json(&format!("train data --out run --delay auto {QUICK}"));
    let seconds = number(&run["delay"]["seconds"]);
    assert!((seconds - 1.2).abs() < 0.05, "{run}");
    assert_eq!(
        avc_models::Model::load(&desk.path("run/model.safetensors")).unwrap().schema().delay,
        seconds
    );
    let again = desk.json("evaluate run/model.safetensors data --split test");
    assert_eq!(again["valence"]["ccc"], run["test"]["valence"]["ccc"]);

    lagging_data(&desk, |_| 50);
    for study in [
        format!("folds {QUICK} --seeds 1 --include-test"),
        "universal --epochs 1".into(),
        "individual --epochs 1".into(),
    ] {
        let report = desk.json(&format!("study {study} data --out {} --delay auto", &study[..5]));
        let delays = report["delays"].as_array().unwrap();
        assert!(
            delays.len() >= 3
                && delays.iter().all(|own| (number(&own["seconds"]) - 2.0).abs() < 0.05),
            "{delays:?}"
        );
    }
}

#[test]
#[ignore = "needs mEX"]
fn a_second_of_lag_is_found_in_mex_and_none_in_mex_itself() {
    let mut options = Options::default();
    options.fps = Some(30.0);
    let data = Dataset::open(&shared("mex"), &options).unwrap();
    let lagged = Desk::new();
    let mut writer = ManifestWriter::create(&lagged.path("data")).unwrap();
    for clip in data.delayed(-1.0).unwrap().samples().clips() {
        writer.add_clip(&ManifestRow::new(clip.origin().clone()), clip).unwrap();
    }
    writer.finish(data.schema()).unwrap();
    let run =
        lagged.json(&format!("train data --out run --delay auto --steps-per-epoch 1 {QUICK}"));
    let none = data.estimate_delay().unwrap();
    println!("{}, and {none}", run["delay"]);
    assert!(
        (number(&run["delay"]["seconds"]) - 1.0).abs() < 0.2
            && none.is_clear
            && none.seconds.abs() < 0.1
    );
}
