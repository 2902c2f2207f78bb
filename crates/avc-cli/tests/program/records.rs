//! Whatever changes features or labels is recorded, and applied once.

use crate::{Desk, QUICK, number};

const CLIP: &str = "SAH_C1_S001_P001_VC1_000001_000300";

#[test]
fn a_model_is_scored_with_the_delay_that_it_learned_with() {
    let desk = Desk::with_sample();
    let run = desk.json(&format!("train sewa {QUICK} --delay 1 --rating av --out run"));
    let evaluate = "evaluate run/model.safetensors sewa --split test";
    let scores = desk.json(evaluate);
    // Each of the 5 clips loses its last second.
    assert_eq!((&scores["n"], &scores["mean_ccc"]), (&1250.into(), &run["test"]["mean_ccc"]));
    assert_eq!(desk.json(&format!("{evaluate} --delay 0"))["n"], 1500);
    desk.warns(&format!("{evaluate} --delay 0"), "a delay of 0 s, not 1 s");

    desk.run("train sewa --init run/model.safetensors --epochs 1 --delay 2 --out tuned");
    assert_eq!(desk.json("evaluate tuned/model.safetensors sewa --split test")["n"], 1000);

    std::fs::remove_file(desk.path(&format!("sewa/{CLIP}/{CLIP}_Arousal_AV_Aligned.csv"))).unwrap();
    desk.fails(evaluate, "_Arousal_AV_Aligned.csv; --rating chooses");
    desk.run(&format!("{evaluate} --rating v"));
}

#[test]
fn stored_blends_train_as_blends_in_memory_do() {
    let desk = Desk::with_sample();
    let flags = "--delay 1 --clip-outliers --per-person";
    desk.run(&format!("augment sewa {flags} --out blends"));
    let stored = desk.json(&format!("train sewa blends {QUICK} {flags} --out stored"));
    let in_memory = desk.json(&format!("train sewa --augment {QUICK} {flags} --out memory"));
    assert_eq!(stored["test"], in_memory["test"]);

    desk.fails("train sewa blends --delay 1 --out other", "standardised for each person");
    desk.fails("train sewa blends --per-person --out other", "pass --delay 1");
    desk.fails("inspect blends --delay 2", "stored with a delay of 1 s");
    desk.fails("train blends --delay 0 --out other", "stored with a delay of 1 s");
    assert!(!desk.path("other").exists());
}

#[test]
fn a_stated_rate_is_resampled_and_not_relabelled() {
    let desk = Desk::with_sample();
    desk.run("augment sewa --sources 1 --targets 2 --out blends");
    assert_eq!(desk.json("inspect blends")["frames"], 600);
    // The last of 300 frames is at 5.98 s, which is nearest to frame 150 at 25 a second.
    assert_eq!(desk.json("inspect blends --fps 25")["frames"], 302);
}

#[test]
fn a_blending_flag_at_its_default_still_blends() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --selection paper --out flagged"));
    desk.run(&format!("train sewa {QUICK} --augment --out augmented"));
    assert!(desk.bytes("flagged/model.safetensors") == desk.bytes("augmented/model.safetensors"));
}

#[test]
fn a_flag_that_cannot_take_effect_is_named() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out run"));
    for (index, (line, warning)) in [
        ("train hri-avc --layers 3", "--layers has no effect"),
        ("train hri-avc --delay 1", "--delay has no effect"),
        ("train hri-avc --recipe recommended", "--recipe has no effect"),
        ("train sewa --clip-frames 100", "--clip-frames has no effect unless you pass --augment"),
        ("train sewa --max-angle 30", "no head pose, so --max-angle"),
        ("train sewa --columns smile", "--columns has no effect"),
        ("train sewa --keep-excluded", "--keep-excluded is for HRI-AVC"),
        ("train sewa --init run/model.safetensors --standardise", "--standardise has no effect"),
        ("train sewa --init run/model.safetensors --clip-outliers", "--clip-outliers is ignored"),
        ("study universal hri-avc --seeds 2", "--seeds has no effect"),
    ]
    .into_iter()
    .enumerate()
    {
        desk.warns(&format!("{line} {QUICK} --out {index}"), warning);
    }
    desk.write("labels.csv", "arousal,valence\n0.1,0.2\n0.3,0.1\n0.2,0.4");
    desk.warns("score labels.csv labels.csv --fps 25", "--fps has no effect without --find-delay");
    let names: Vec<String> = (0..50).map(|index| format!("exp_{index}")).collect();
    desk.write("features.csv", format!("{}\n{}", names.join(","), ["0.5"; 50].join(",")));
    let predict = "predict run/model.safetensors features.csv --crop mesh --out predicted.csv";
    desk.warns(predict, "--crop has no effect on a feature file");
}

#[test]
fn a_label_range_that_is_left_out_is_asked_for() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --label-range=-2..2 --out run"));
    desk.write("own/y.csv", format!("arousal,valence\n{}", "0.5,0\n".repeat(300)));
    desk.write(
        "own/manifest.csv",
        format!("id,subject,features,labels\na,p,../sewa/features/{CLIP}.npy,y.csv"),
    );
    desk.fails("evaluate run/model.safetensors own", "in -1..1 or in -2..2; pass --label-range");
    desk.run("evaluate run/model.safetensors own --label-range=-2..2");
}

#[test]
fn one_config_file_serves_all_commands_and_takes_aliases() {
    let desk = Desk::with_sample();
    desk.write("c.toml", "bag_frames = 50\nmodel = 'aggregator'\nsplit_by = 'subject'\nepochs = 1");
    desk.run("train sewa --config c.toml --out run");
    assert!(desk.read("run/settings.json").contains(r#""window": 50"#));
    desk.run("study individual hri-avc --config c.toml --out study");
    desk.write("a.mp4", "");
    let live = desk
        .command("live a.mp4 --config c.toml")
        .env("AVC_HOME", "nowhere")
        .env("PATH", "")
        .output();
    crate::assert_failed(live.unwrap(), "pip could not download");

    desk.write("c.toml", "model = 'run/model.safetensors'\nepochs = 1\nhidden = 2");
    desk.run("train sewa --config c.toml --out other");
    desk.write("c.toml", "model = 'bigur'");
    desk.fails("train sewa --config c.toml --out typo", "--model: unknown variant `bigur`");
}

#[test]
fn an_ablation_that_cannot_finish_does_not_start() {
    let desk = Desk::with_sample();
    desk.fails("study ablation sewa --selection balanced --out study", "the arm `frame-based`");
    assert!(!desk.path("study").exists());
}

#[test]
fn a_model_of_single_frames_is_scored_on_each() {
    let desk = Desk::with_sample();
    assert_eq!(
        desk.json("evaluate starter sewa --features-from mesh --predictions all")["n"],
        18_000
    );
    desk.run(&format!(
        "predict starter sewa/features/{CLIP}.npy --features-from mesh --fps 50 --out one.csv"
    ));
    assert_eq!(
        desk.column("one.csv", "valence"),
        desk.column(&format!("all/{CLIP}.csv"), "valence")
    );
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn the_angle_of_an_extraction_reaches_predict_and_live() {
    let desk = Desk::new();
    desk.ffmpeg(
        "-i SHARED/faces/two-people-turning.gif -vf crop=240:270:0:0 -pix_fmt yuv420p a.mp4",
    );
    desk.write(
        "r.csv",
        "file,subject,split,time,arousal,valence\na,p,train,0,0,0\na,p,train,9,1,1",
    );
    let turned = &desk
        .json("extract --extractor mesh a.mp4 --labels r.csv --max-angle 40 --out data")["turned_away"];
    assert!(number(turned) > 10.0);
    desk.fails("train data --max-angle 30 --out run", "stored without the frames beyond 40°");
    desk.run(&format!("train data {QUICK} --out run"));
    assert_eq!(desk.json("inspect data --fill-gaps 50")["invalid_frames"], *turned);
    desk.run("predict run/model.safetensors a.mp4 --out a.csv");
    let valences = desk.column("a.csv", "valence");
    assert_eq!(valences.iter().filter(|value| value.is_nan()).count(), *turned);

    let (lines, _) = desk.run("live a.mp4 --model run/model.safetensors --every-frame --json");
    let estimated = lines.lines().filter(|line| line.contains(r#""held":false"#)).count();
    assert_eq!(lines.lines().count() - estimated, number(turned) as usize);
    let wider =
        desk.run("live a.mp4 --model run/model.safetensors --every-frame --json --max-angle 50").0;
    assert!(wider.matches(r#""held":false"#).count() > estimated);
}

#[test]
fn another_rating_gets_a_warning() {
    let desk = Desk::with_sample();
    desk.run("augment sewa --rating av --sources 2 --out blends");
    let joined = format!("train blends sewa {QUICK} --out run");
    desk.warns(&joined, "labels that are not of the rating `av`");
    desk.warns("evaluate run/model.safetensors sewa --rating v", "not of the rating `av`");
}

#[test]
fn a_corpus_is_not_written_over() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out run"));
    desk.run("augment sewa --sources 2 --out blends");
    desk.fails("augment blends --out hri-avc", "pass --overwrite");
    let predict = format!("predict run/model.safetensors sewa/features/{CLIP}.npy --out");
    desk.fails(&format!("{predict} sewa/{CLIP}/{CLIP}_Arousal_V_Aligned.csv"), "pass --overwrite");
}

#[test]
fn stored_records_of_version_1_are_read() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out run"));
    desk.run("augment sewa --sources 1 --out blends");
    let applied = "[applied]\ndelay = 1.5\n\n[applied.features]\nmax_angle = 40.0\n";
    desk.write("blends/dataset.toml", format!("version = 1\nfps = 50.0\n\n{applied}"));
    desk.fails("inspect blends --delay 2", "stored with a delay of 1.5 s");
    desk.fails("inspect blends --max-angle 30", "beyond 40°");

    desk.write("out/.predictions", r#"{"version": 1, "model": "other", "files": ["old.csv"]}"#);
    desk.write("out/old.csv", "frame,arousal,valence\n0,0,0\n");
    desk.fails("evaluate run/model.safetensors sewa --predictions out", "another model's");
    desk.write("out/.predictions", r#"{"version": 2}"#);
    desk.fails("evaluate run/model.safetensors sewa --predictions out", "a later release wrote it");
}
