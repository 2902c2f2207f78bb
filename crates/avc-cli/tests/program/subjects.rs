//! One person's recordings count as one person's, or the job is refused. The data is synthetic.

use crate::{Desk, QUICK};

fn rows(header: &str, first_cells: &str, seed: usize) -> String {
    let row = |row: usize| format!("{first_cells}0.{},0.{}\n", (row + seed) % 3, row * seed % 7);
    format!("{header}\n{}", (0..12).map(row).collect::<String>())
}

/// A dataset of these ids and subjects.
fn write_dataset(desk: &Desk, folder: &str, samples: &[(&str, &str)]) {
    let mut manifest = "id,subject,features,labels\n".to_owned();
    for (place, (id, subject)) in samples.iter().enumerate() {
        manifest += &format!("{id},{subject},features/{id}.csv,labels/{id}.csv\n");
        desk.write(&format!("{folder}/features/{id}.csv"), rows("smile,frown", "", place + 1));
        desk.write(&format!("{folder}/labels/{id}.csv"), rows("arousal,valence", "", place + 2));
    }
    desk.write(&format!("{folder}/manifest.csv"), manifest);
}

/// It then looks as earlier releases left an extraction, with no word on who was named.
fn mark_as_extraction(desk: &Desk, folder: &str) {
    let settings = r#"{"version": 1, "program": "0.1.0", "settings": {"extractor": "mesh"}}"#;
    desk.write(&format!("{folder}/settings.json"), settings);
}

#[test]
fn an_earlier_extraction_without_names_is_not_split_anew_and_its_stored_work_goes_on() {
    let desk = Desk::new();
    let unnamed = [("a", "a"), ("b_0-2.5", "b"), ("c_3-end", "c"), ("d_left", "d_person1")];
    write_dataset(&desk, "data", &unnamed);
    let jobs = [("train", "run"), ("study folds", "folds --folds 2 --seeds 1")];
    let job = |(name, out): (&str, &str)| format!("{name} data {QUICK} --out {out}");
    for stored in jobs {
        desk.run(&job(stored));
    }
    mark_as_extraction(&desk, "data");
    for (name, out) in jobs {
        desk.run(&job((name, out)));
        desk.fails(&job((name, "anew")), "pass --split-by subject");
        desk.fails(&(job((name, out)) + " --overwrite"), "pass --split-by subject");
    }

    write_dataset(&desk, "data", &[("a", "a"), ("b_take2", "b"), ("c", "c")]);
    desk.run(&job(("train", "named")));
}

#[test]
fn a_model_is_not_scored_unasked_on_people_whom_nobody_named() {
    let desk = Desk::new();
    write_dataset(&desk, "named", &[("1", "ann"), ("2", "bo"), ("3", "cy")]);
    desk.run(&format!("train named {QUICK} --out run"));
    write_dataset(&desk, "later", &[("x", "x"), ("y", "y")]);
    desk.write("later/dataset.toml", "unnamed_subjects = ['x', 'y']");
    let evaluate = "evaluate run/model.safetensors later";
    desk.fails(evaluate, "nothing says who is in `x`");
    assert_eq!(desk.json(&format!("{evaluate} --include-trained"))["n"], 24);
}

#[test]
fn score_takes_one_persons_files_together_where_anything_names_them() {
    let desk = Desk::new();
    let subjects = |folder: &str| desk.json(&format!("score {folder} {folder}"))["subjects"].take();
    write_dataset(&desk, "data", &[("1", "ann"), ("2", "Ann"), ("3", "bo")]);
    assert_eq!(subjects("data/labels"), 2);
    std::fs::create_dir(desk.path("data/fused")).unwrap();
    std::fs::rename(desk.path("data/labels"), desk.path("data/fused/mean")).unwrap();
    desk.write(
        "data/manifest.csv",
        desk.read("data/manifest.csv").replace("labels/", "fused/mean/"),
    );
    assert_eq!(subjects("data/fused/mean"), 2);

    for (place, (subject, take)) in [(1, 1), (1, 2), (2, 1)].into_iter().enumerate() {
        let plain = rows("arousal,valence", "", place);
        desk.write(&format!("plain/{place}.csv"), &plain);
        desk.write(&format!("bids/sub-{subject}_run-{take}.csv"), &plain);
        let named = rows("participant,arousal,valence", &format!("p{subject},"), place);
        desk.write(&format!("named/{place}.csv"), named);
    }
    assert_eq!(["plain", "bids", "named"].map(subjects), [3, 2, 2]);
}
