use crate::{Desk, QUICK, number};

const CLIP: &str = "SAH_C1_S001_P001_VC1_000001_000300";

#[test]
fn clips_go_from_blending_to_scores() {
    let desk = Desk::with_sample();
    assert_eq!(desk.json("inspect sewa")["clips"], 60);
    let augment = "augment sewa --out blends --clip-frames 100 --selection balanced --sources 4";
    assert_eq!(desk.json(augment)["blends"], 24);
    let run = desk.json("train sewa blends --out run --epochs 4 --hidden 16");
    assert!(number(&run["test"]["mean_ccc"]) > 0.6, "{run}");
    for file in ["settings.json", "split.csv", "history.csv", "scores.json", "report.html"] {
        assert!(desk.path("run").join(file).exists(), "{file}");
    }

    let scores = desk.json("evaluate run/model.safetensors sewa --split test --predictions out");
    assert_eq!(
        (&scores["pooling"], &scores["n"], &scores["arousal"]["ccc"]),
        (&"joined".into(), &1500.into(), &run["test"]["arousal"]["ccc"])
    );
    let new_people = desk.json("evaluate run/model.safetensors sewa");
    assert!(new_people["n"] == 3000 && new_people["left_out"].as_array().unwrap().len() == 10);
    desk.run("evaluate run/model.safetensors sewa --include-trained --predictions all");
    desk.run(&format!(
        "predict run/model.safetensors sewa/features/{CLIP}.npy --fps 50 --out one.csv"
    ));
    assert_eq!(
        desk.column("one.csv", "valence"),
        desk.column(&format!("all/{CLIP}.csv"), "valence")
    );
    assert_eq!(desk.json("score all out")["valence"]["rmse"], 0.0);

    desk.run("train sewa --out tuned --init run/model.safetensors --epochs 1 --rate 1e-6");
    assert!(
        number(&desk.json("evaluate tuned/model.safetensors sewa --split test")["mean_ccc"]) > 0.6
    );
    desk.fails(
        "evaluate run/model.safetensors hri-avc",
        "32 features in a frame, where 50 are needed",
    );
    desk.fails("evaluate run/model.safetensors blends --split test", "the test split is empty");
    desk.fails("train hri-avc --model bigru --out bags", "--model aggregator");
}

#[test]
fn bags_train_and_predict_with_attention() {
    let desk = Desk::with_sample();
    desk.write("settings.toml", "epochs = 30\nhidden = 8\nsplit_by = 'trial'\npaper_fold = true");
    desk.run("train hri-avc --out run --config settings.toml --epochs 3");
    assert_eq!(desk.read("run/history.csv").lines().count(), 4);
    assert!(desk.read("run/settings.json").contains(r#""hidden": 8"#));
    desk.run("predict run/model.safetensors hri-avc/features/P01_T00_I01.npy --out one.csv");
    assert!(desk.read("one.csv").starts_with("frame,person,arousal,valence,attention,"));
    desk.write("settings.toml", "epoch = 3");
    desk.fails(
        "train hri-avc --out run --config settings.toml",
        "settings.toml: `epoch` is no flag",
    );

    desk.run(&format!("train sewa --model aggregator --bag-frames 100 --out cut {QUICK}"));
    assert_eq!(desk.json("evaluate cut/model.safetensors sewa --split test")["n"], 15);
    assert_eq!(
        desk.json(&format!("study universal sewa --bag-frames 100 --out study {QUICK}"))["methods"]
            [0]["people"]["rows"]
            .as_array()
            .unwrap()
            .len(),
        12
    );
}

#[test]
fn anyones_predictions_are_scored_and_compared() {
    let desk = Desk::new();
    desk.write("truth.csv", "arousal,valence\n3,1\n-0.5,1\n2,1\n7,1");
    desk.write("mine.csv", "Valence;Arousal\n1;2,5\n1;0\n1;2\n1;8\n0;0");
    desk.fails("score truth.csv mine.csv", "mine.csv: 5 rows, but truth.csv has 4");
    let scores = desk.json("score truth.csv mine.csv --trim");
    // From audmetric.
    assert!(
        (number(&scores["arousal"]["ccc"]) - 0.976_789).abs() < 1e-6
            && scores["valence"]["ccc"].is_null(),
        "{scores}"
    );

    desk.write("rated.csv", "image,arousal,valence\na,0.1,0.2\nb,0.5,0.6");
    desk.write("sorted.csv", "frame,image,arousal,valence\n0,b,0.5,0.6\n1,a,0.1,0.2");
    assert_eq!(desk.json("score rated.csv sorted.csv")["arousal"]["rmse"], 0.0);

    for (folder, gain) in [("truth", 1.0), ("good", 0.9), ("poor", 0.4)] {
        for file in 0..8 {
            let rows: String = (0..20)
                .map(|frame| format!("{0},{0}\n", gain * f64::from(frame + 3 * file).sin()))
                .collect();
            desk.write(&format!("{folder}/{file}.csv"), format!("arousal,valence\n{rows}"));
        }
    }
    let compared = desk.json("score truth good --against poor --pooling clip");
    assert_eq!(
        (&compared["pooling"], &compared["arousal"]["against"]["comparison"]["verdict"]),
        (&"clip".into(), &"better".into())
    );
    std::fs::remove_file(desk.path("poor/0.csv")).unwrap();
    desk.fails("score truth good --against poor", "not for the same files");
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_papers_recipe_learns_from_real_sequences() {
    let desk = Desk::new();
    assert_eq!(desk.json("inspect SHARED/mex")["frames_turned_away"], 85);
    let entropy = |selection| {
        number(
            &desk.json(&format!(
                "augment SHARED/mex --clip-frames 600 --selection {selection} --out {selection}"
            ))["entropy"]["after"],
        )
    };
    assert!(entropy("balanced") > entropy("repeat").max(0.88));
    desk.run("train SHARED/mex --recipe paper --augment --clip-frames 600 --epochs 4 --out run");
    // Ridge regression on single frames reaches 0.365.
    let scores = desk.json("evaluate run/model.safetensors SHARED/mex --split test");
    assert!(number(&scores["mean_ccc"]) > 0.365 && scores["n"] == 43_223, "{scores}");
}
