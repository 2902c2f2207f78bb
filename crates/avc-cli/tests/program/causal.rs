//! The causal model, scores as deployed, and adapting to one person.

use crate::{Desk, QUICK, number};

const CAUSAL: &str = "--model causal --steps-per-epoch 40";

#[test]
fn a_run_reports_the_score_that_streaming_gives() {
    let desk = Desk::with_sample();
    for (name, flags) in [("causal", CAUSAL), ("bigru", "--window 20")] {
        let run = desk.json(&format!("train sewa {QUICK} {flags} --out {name}"));
        let evaluate = format!("evaluate {name}/model.safetensors sewa --split test");
        let offline = desk.json(&evaluate)["mean_ccc"].clone();
        let streaming = desk.json(&format!("{evaluate} --streaming"))["mean_ccc"].clone();
        assert_eq!(run["test"]["mean_ccc"], offline);
        assert_eq!(run["streaming"]["mean_ccc"], streaming);
        assert_eq!(offline == streaming, name == "causal");
        assert!(desk.read(&format!("{name}/report.html")).contains("Test, streaming"));
    }
    let overlapping = "evaluate bigru/model.safetensors sewa --overlap";
    assert_ne!(desk.json(overlapping), desk.json("evaluate bigru/model.safetensors sewa"));
    desk.warns("evaluate causal/model.safetensors sewa --overlap", "--overlap is for the bi-GRU");
    desk.fails(&format!("{overlapping} --streaming"), "cannot be used with");
}

#[test]
fn the_causal_model_augments_fine_tunes_and_meets_the_bigru_in_a_study() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} {CAUSAL} --augment --out first"));
    let tuned = desk.json("train sewa --init first/model.safetensors --epochs 1 --out second");
    assert!(number(&tuned["test"]["mean_ccc"]) > number(&tuned["before"]["mean_ccc"]));

    let study = format!("study folds sewa {QUICK} {CAUSAL} --baseline recommended --folds 2");
    let report = desk.json(&format!("{study} --seeds 1 --out study"));
    assert_eq!(report["arms"][1]["name"], "causal");
    assert!(desk.read("study/settings.json").contains("bigru"));
}

#[test]
#[ignore = "needs ../shared"]
fn one_persons_recordings_are_split_and_adapting_is_reported() {
    let desk = Desk::new();
    desk.run("train SHARED/mex --model causal --epochs 2 --out mex");
    let mex = crate::shared("mex").display().to_string();
    let manifest = |recordings: usize| {
        let row = |clip| {
            format!("c{clip},s14,{mex}/expression/s14_c{clip}.npy,{mex}/labels/s14_c{clip}.csv\n")
        };
        "id,subject,features,labels\n".to_owned() + &(1..=recordings).map(row).collect::<String>()
    };
    let adapt = |out| format!("train person --init mex/model.safetensors --epochs 2 --out {out}");

    desk.write("person/manifest.csv", manifest(8));
    let (text, warnings) = desk.run(&adapt("eight"));
    assert!(warnings.contains("4 to train, 1 to validate and 3 held out"), "{warnings}");
    assert!(text.contains("before fine-tuning"), "{text}");
    let run = desk.json(&adapt("eight"));
    assert!(number(&run["test"]["mean_ccc"]) > number(&run["before"]["mean_ccc"]));

    desk.write("person/manifest.csv", manifest(2));
    desk.warns(&adapt("two"), "1 to train, 0 to validate and 1 held out");
    desk.write("person/manifest.csv", manifest(1));
    desk.fails(&adapt("one"), "at least 2 recordings");
}

#[test]
fn intervals_from_few_people_and_unmodelled_comfort_are_pointed_out() {
    let desk = Desk::with_sample();
    desk.warns(&format!("train hri-avc {QUICK} --out run"), "`comfort` column is not modelled");
    let (all, warnings) = desk.run("evaluate run/model.safetensors hri-avc --include-trained");
    assert!(all.contains("interval") && !(all + &warnings).contains("too few"));

    for person in ["a", "b"] {
        desk.write(&format!("truth/{person}.csv"), "arousal,valence\n0.1,0.2\n0.5,0.1\n0.3,0.7\n");
    }
    let (text, warnings) = desk.run("score truth truth");
    assert!(text.contains("from too few people") && warnings.contains("only 2 people"));
    assert!(desk.json("score truth truth")["warning"].is_string());
}

#[test]
#[ignore = "needs all the face models, ffmpeg and ../shared"]
fn streaming_a_video_gives_the_values_of_live() {
    let desk = Desk::new();
    let video = "hidden.mkv";
    let hiding = "drawbox=w=240:t=fill:enable='between(t,1,2)'";
    desk.ffmpeg(&format!("-i SHARED/faces/two-people-turning.gif -vf {hiding} -c:v ffv1 {video}"));
    for model in ["starter", "general"] {
        desk.run(&format!("predict {model} {video} --everyone --streaming --out {model}.csv"));
        let (lines, _) = desk.run(&format!("live {video} --model {model} --every-frame --json"));
        let mut live = Vec::new();
        for line in lines.lines() {
            let reading: serde_json::Value = serde_json::from_str(line).unwrap();
            let people = reading["people"].as_array().unwrap().iter();
            let seen = people.filter(|person| person["held"] == false);
            live.extend(seen.map(|person| number(&person["valence"]) as f32));
        }
        let streamed = desk.column(&format!("{model}.csv"), "valence");
        let (held, seen): (Vec<f32>, Vec<f32>) =
            streamed.iter().map(|&value| value as f32).partition(|value| value.is_nan());
        assert!(!held.is_empty() && seen == live, "{model}");
    }
}
