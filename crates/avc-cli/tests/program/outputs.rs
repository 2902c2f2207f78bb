//! No job writes over an input, or over another job's files.

use crate::{Desk, QUICK};

const FEATURES: &str = "sewa/features/SAH_C1_S001_P001_VC1_000001_000300.npy";

#[test]
fn predictions_never_replace_a_datasets_labels() {
    let desk = Desk::with_sample();
    desk.run("augment sewa --out blends");
    desk.run(&format!("train sewa --model aggregator {QUICK} --out bags"));
    desk.run(&format!("train sewa {QUICK} --out clips"));
    let before = desk.read("blends/labels/blend-0000.csv");
    // An empty mark says only that some predictions were once written here.
    desk.write("blends/labels/.predictions", "");
    for model in ["bags", "clips"] {
        let line = format!(
            "evaluate {model}/model.safetensors blends --include-trained --predictions \
             blends/labels"
        );
        desk.fails(&line, "blends/labels");
    }
    let line =
        format!("predict clips/model.safetensors {FEATURES} --out blends/labels/blend-0000.csv");
    desk.fails(&line, "pass --overwrite");
    assert_eq!(desk.read("blends/labels/blend-0000.csv"), before);
}

#[test]
fn one_kind_of_job_does_not_take_anothers_folder() {
    let desk = Desk::with_sample();
    let train = format!("train sewa {QUICK} --out");
    let study = format!("study universal hri-avc {QUICK} --out");
    desk.run(&format!("{train} run"));
    desk.run(&format!("{study} study"));
    desk.fails(&format!("{study} run"), "of a training run");
    desk.fails(&format!("{train} study"), "of a study");
    desk.fails(&format!("{train} study/finished"), "it belongs to a study");
    desk.fails("augment sewa --out sewa", "sewa/features: it holds an input");
    desk.warns(&format!("{train} run"), "already finished");

    desk.write("editor/settings.json", "{}");
    desk.fails(&format!("{train} editor"), "another program's");
    assert_eq!(desk.read("editor/settings.json"), "{}");
}

#[test]
fn a_table_replaces_nothing_that_was_read_for_it() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out run"));
    desk.write("m.safetensors", desk.bytes("run/model.safetensors"));
    desk.write("c.toml", "fps = 50");
    let predict = format!("predict m.safetensors {FEATURES} --config c.toml --out");
    for input in ["m.safetensors", "./run/../m.safetensors", FEATURES, "c.toml"] {
        desk.fails(&format!("{predict} {input}"), "it is the input");
    }
    desk.fails(&format!("{predict} run/history.csv"), "it belongs to a training run");
    desk.run(&format!("{predict} run/mine.csv"));
    desk.run(&format!("{predict} run/mine.csv"));
}

#[test]
fn a_folder_of_predictions_holds_one_models() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out a"));
    desk.run(&format!("train sewa {QUICK} --rate 0.01 --out b"));
    desk.run("evaluate a/model.safetensors sewa --split train --predictions p");
    desk.run("evaluate a/model.safetensors sewa --split test --predictions p");
    desk.fails(
        "evaluate b/model.safetensors sewa --split test --predictions p",
        "50 files in it may be another model's",
    );
    desk.run("evaluate b/model.safetensors sewa --include-trained --predictions p");
    desk.run("evaluate b/model.safetensors sewa --include-trained --predictions q");
    assert_eq!(desk.json("score p q")["arousal"]["rmse"], 0.0);
}
