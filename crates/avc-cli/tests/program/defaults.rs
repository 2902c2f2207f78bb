//! Without any flag, no number is wrong and no name leaks. The data is synthetic.

use crate::{Desk, QUICK};

const MANIFEST: &str = "id,subject,split,features,labels";

/// `log` has 60 frames, and labels with a row for each of 9 changes. `run` is trained on it.
fn with_log() -> Desk {
    let desk = Desk::new();
    let row = |frame: u8| format!("{},{},{}\n", f64::from(frame) / 10.0, frame % 3, frame % 7);
    desk.write(
        "log/x.csv",
        "time,smile,frown\n".to_owned() + &(0..60).map(row).collect::<String>(),
    );
    let changes = "0,0,0 1,.1,0 1.1,.2,-.1 1.2,.3,-.2 3,.2,0 3.1,0,.2 3.2,-.2,.4 5,-.1,.5 5.1,0,.6";
    desk.write("log/y.csv", format!("time,arousal,valence\n{}", changes.replace(' ', "\n")));
    desk.write("log/manifest.csv", format!("{MANIFEST}\nsession7,Müller,train,x.csv,y.csv"));
    desk.run(&format!("train log {QUICK} --out run"));
    desk
}

#[test]
fn a_log_of_changes_holds_wherever_it_is_read_and_a_real_gap_stays() {
    let desk = with_log();
    assert_eq!(desk.json("inspect log")["invalid_frames"], 0);
    assert_eq!(desk.json("inspect log --hold-labels=false")["invalid_frames"], 51);
    desk.run("predict run/model.safetensors log/x.csv --out dense.csv");
    let scores = desk.json("score log/y.csv dense.csv");
    assert_eq!(scores["n"], 60);
    for flag in ["", " --hold-labels"] {
        let reversed = desk.json(&format!("score dense.csv log/y.csv{flag}"));
        assert_eq!(reversed["mean_ccc"], scores["mean_ccc"]);
    }

    let row = |frame: u8| format!("{},0.{frame},0\n", f64::from(frame) / 10.0);
    let rows: String = (0..20).chain(40..60).map(row).collect();
    desk.write("log/y.csv", format!("time,arousal,valence\n{rows}"));
    assert_eq!(desk.json("inspect log")["invalid_frames"], 20);
}

#[test]
fn a_model_holds_no_name_yet_knows_its_people_in_any_spelling_and_encoding() {
    let desk = with_log();
    let model = String::from_utf8_lossy(&desk.bytes("run/model.safetensors")).into_owned();
    assert!(!model.contains("ller") && !model.contains("session7"));
    for name in [&b"M\xFCller"[..], "MU\u{308}LLER".as_bytes()] {
        desk.write(
            "log/manifest.csv",
            [MANIFEST.as_bytes(), b"\nb,", name, b",,x.csv,y.csv"].concat(),
        );
        desk.fails("evaluate run/model.safetensors log", "pass --include-trained");
    }
}

#[test]
fn faces_that_nothing_tells_apart_are_no_series() {
    let desk = with_log();
    let rows: String = (0..20).map(|frame| format!("{frame},a,1,0\n{frame},b,0,1\n")).collect();
    desk.write("faces.csv", format!("frame,seat,smile,frown\n{rows}"));
    desk.fails("predict run/model.safetensors faces.csv", "the role `face`");
    desk.warns("predict run/model.safetensors faces.csv --role seat=face", "face a");
}

#[test]
fn a_flag_goes_over_the_config_file_and_that_over_the_recipe() {
    let desk = Desk::with_sample();
    desk.write("off.toml", "train_on_validation = false");
    let train =
        format!("train sewa --recipe recommended {QUICK} --steps-per-epoch 1 --config off.toml");
    for (flags, out, validates) in [("", "off", true), (" --train-on-validation", "on", false)] {
        desk.run(&format!("{train}{flags} --out {out}"));
        assert_eq!(desk.read(&format!("{out}/split.csv")).contains(",validation"), validates);
    }
}

#[test]
fn a_report_lists_people_in_their_real_part_and_shows_no_folder() {
    let desk = Desk::with_sample();
    let data = desk.path("sewa").display().to_string();
    let flags = "--recipe recommended --steps-per-epoch 1 --folds 2 --seeds 1";
    desk.run(&format!("study folds {data} {QUICK} {flags} --out folds"));
    let split = avc_features::Table::read(&desk.path("folds/report/methods-split.csv"), &["split"])
        .unwrap();
    assert!(!split.text(0, split.require(&["validated on"]).unwrap()).contains("P0"));
    assert!(!desk.read("folds/report.html").contains(&data));
}

#[test]
fn runs_are_ranked_only_on_the_same_test_clips() {
    let desk = with_log();
    for (out, first, second) in [("a", "train", "test"), ("b", "test", "train")] {
        desk.write(
            "log/manifest.csv",
            format!("{MANIFEST}\n1,p,{first},x.csv,y.csv\n2,p,{second},x.csv,y.csv"),
        );
        desk.run(&format!("train log {QUICK} --out {out}"));
    }
    desk.run("report a b");
    assert!(!desk.read("comparison.html").contains("has the highest"));
}

#[test]
fn a_file_of_the_users_is_replaced_only_on_request_and_an_input_never() {
    let desk = with_log();
    let predict = "predict run/model.safetensors log/x.csv --out";
    desk.write("mine.csv", "mine");
    desk.fails(&format!("{predict} mine.csv"), "pass --overwrite");
    desk.write("paper/scores.tex", "mine");
    desk.fails("report run --out paper.html", "pass --overwrite");
    assert_eq!(desk.read("mine.csv") + &desk.read("paper/scores.tex"), "minemine");

    desk.run(&format!("{predict} mine.csv --overwrite"));
    desk.run(&format!("{predict} mine.csv"));
    desk.fails(&format!("{predict} new/../log/x.csv --overwrite"), "it is the input");
    std::fs::hard_link(desk.path("log/x.csv"), desk.path("link.csv")).unwrap();
    desk.fails(&format!("{predict} link.csv --overwrite"), "it is the input");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_scale_survives_fine_tuning_and_each_event_is_pooled_by_itself() {
    let desk = Desk::new();
    desk.ffmpeg("-i SHARED/faces/one-person-smiling.gif -vf fps=5 -pix_fmt yuv420p a.mp4");
    desk.write(
        "y.csv",
        "file,subject,split,start,end,arousal,valence\na,p,train,0,2,4,5\na,p,train,2,4,6,8",
    );
    desk.run("extract --extractor mesh a.mp4 --labels y.csv --label-range 1..9 --out data");
    desk.fails("train data --init general --out tuned", "pass --extractor mesh+siglip");
    desk.run("train data --init starter --epochs 1 --out tuned");
    assert!(crate::number(&desk.predicted("tuned/model.safetensors a.mp4")["valence"]) > 3.0);

    desk.run(&format!("train data {QUICK} --rate 0.01 --out pooled"));
    desk.write("events.csv", "start,end,event\n0,2,rest\n2,4,talk");
    desk.run("predict pooled/model.safetensors a.mp4 --events events.csv --summary means.csv");
    let means = desk.column("means.csv", "valence_mean");
    assert_ne!(means[0], means[1]);
}
