//! The studies, on synthetic data.

use std::fs;

use approx::assert_abs_diff_eq;
use avc_core::{Av, Bag, Part};
use avc_datasets::{Dataset, synthetic};
use avc_experiments::{
    Architecture, Error, Evaluation, RecipeComparison, Study, StudyKind, TrainingRecipe,
};
use avc_report::{Figures, ScoreTable};

fn quick(kind: StudyKind) -> Study {
    let mut study = Study::new(kind);
    study.recipe.training.epochs = 2;
    study.recipe.network.hidden = 8;
    study.finetune_epochs = 2;
    study
}

#[test]
fn table_2_of_the_paper_summarises_to_its_mean_and_deviation() {
    let rows = [
        [0.415, 0.485, 0.219, 0.351, 0.424, 0.220],
        [0.187, 0.45, 0.199, -0.055, -0.113, 0.238],
        [0.497, 0.565, 0.080, 0.704, 0.791, 0.082],
        [0.204, 0.317, 0.240, 0.127, 0.164, 0.128],
        [0.045, 0.285, 0.135, 0.033, 0.286, 0.070],
        [0.583, 0.701, 0.102, 0.308, 0.659, 0.125],
        [0.144, 0.209, 0.073, 0.048, 0.081, 0.054],
        [0.201, 0.337, 0.113, 0.365, 0.676, 0.132],
    ];
    let figures = |row: &[f64]| {
        let mut figures = Figures::default();
        let &[ccc, pcc, rmse] = row else { panic!("{row:?}") };
        figures.ccc = Some(ccc);
        figures.pcc = Some(pcc);
        figures.rmse = Some(rmse);
        figures
    };
    let table = ScoreTable::new(rows.map(|row| {
        (String::new(), Av { valence: figures(&row[..3]), arousal: figures(&row[3..]) })
    }));
    let flat = |row: Av<Figures>| {
        [row.valence, row.arousal]
            .map(|axis| [axis.ccc, axis.pcc, axis.rmse].map(Option::unwrap))
            .concat()
    };
    assert_abs_diff_eq!(
        &flat(table.mean())[..],
        &[0.285, 0.418, 0.145, 0.235, 0.371, 0.131][..],
        epsilon = 1e-3
    );
    assert_abs_diff_eq!(
        &flat(table.deviation())[..],
        &[0.189, 0.162, 0.065, 0.247, 0.321, 0.067][..],
        epsilon = 1e-3
    );
}

#[test]
fn attention_finds_the_key_frames_and_beats_the_baselines() {
    let data = synthetic::bags(6, 10, 0);
    let folder = tempfile::tempdir().unwrap();
    let mut study = Study::new(StudyKind::Universal);
    study.paper_fold = true;
    study.recipe.training.epochs = 40;
    study.recipe.network.hidden = 32;
    let report = study.run(&data, folder.path(), &|_| ()).unwrap().unwrap();
    let cccs: Vec<f64> =
        report.tables().map(|(_, table)| table.mean().valence.ccc.unwrap()).collect();
    assert!(
        cccs[0] > 0.9 && cccs[1..].iter().all(|baseline| cccs[0] > baseline + 0.03),
        "{report}"
    );
    assert_eq!(
        report.tables().next().unwrap().1.rows().map(|(name, _)| name).collect::<Vec<_>>(),
        ["P02", "P07", "P09", "P12"]
    );

    let split = data.split(None, 0).unwrap();
    let model = study.recipe.train(&data, &split, &|_| ()).unwrap().model;
    for bag in data.samples().part(&split, Part::Test).bags() {
        let attention = model.predict(bag.features()).unwrap().attention;
        let on_keys: f32 = bag
            .features()
            .column(0)
            .iter()
            .zip(attention)
            .filter(|(mark, _)| **mark > 1.0)
            .map(|(_, weight)| weight)
            .sum();
        assert!(on_keys > 0.8, "{on_keys}");
    }
}

#[test]
fn threads_shards_and_resuming_give_one_report() {
    let data = synthetic::bags(3, 3, 0);
    let folder = tempfile::tempdir().unwrap();
    let report =
        |name: &str| fs::read_to_string(folder.path().join(name).join("report.json")).unwrap();
    let mut study = quick(StudyKind::Finetune);
    for (name, threads) in [("one", 1), ("two", 2)] {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| study.run(&data, &folder.path().join(name), &|_| ()).unwrap());
    }
    let shared = folder.path().join("shards");
    study.shard = "1/2".parse().unwrap();
    assert!(study.run(&data, &shared, &|_| ()).unwrap().is_none());
    let kept = fs::read_dir(shared.join("finished")).unwrap().next().unwrap().unwrap().path();
    let written = kept.metadata().unwrap().modified().unwrap();
    assert!(quick(StudyKind::Finetune).run(&data, &shared, &|_| ()).unwrap().is_some());
    assert_eq!(
        (report("two"), report("shards"), kept.metadata().unwrap().modified().unwrap()),
        (report("one"), report("one"), written)
    );
    assert!(matches!(
        quick(StudyKind::Universal).run(&data, &shared, &|_| ()),
        Err(Error::Job(avc_jobs::Error::NotOurs { .. }))
    ));
}

#[test]
fn constant_labels_are_reported_as_undefined() {
    let data = synthetic::bags(3, 3, 0);
    let folder = tempfile::tempdir().unwrap();
    let flatten = |bag: &Bag| {
        if bag.origin().subject() == "P01" {
            Bag::new(
                bag.origin().clone(),
                bag.features().to_owned(),
                Av { arousal: 0.5, valence: 0.5 },
            )
        } else {
            bag.clone()
        }
    };
    let data = Dataset::new(
        data.samples().bags().iter().map(flatten).collect::<Vec<_>>(),
        data.schema().clone(),
    );
    let report = quick(StudyKind::Individual).run(&data, folder.path(), &|_| ()).unwrap().unwrap();
    let (_, table) = report.tables().next().unwrap();
    assert_eq!(
        table
            .rows()
            .filter(|(_, row)| row.arousal.pcc.is_none())
            .map(|(name, _)| name)
            .collect::<Vec<_>>(),
        ["P01"]
    );
    assert!(table.mean().arousal.pcc.is_some() && report.to_string().contains("undefined"));
}

#[test]
fn the_ablation_pairs_every_arm_with_the_baseline() {
    let data = synthetic::clips(6, 4, 40, 0);
    let folder = tempfile::tempdir().unwrap();
    let mut recipe = TrainingRecipe::paper(Architecture::BiGru);
    recipe.training.epochs = 2;
    recipe.network.hidden = 8;
    let mut ablation = RecipeComparison::ablation(&recipe);
    ablation.folds = 2;
    ablation.seeds = 2;
    ablation.arms.push(("the baseline again".into(), recipe));
    let report =
        serde_json::to_value(ablation.run(&data, folder.path(), &|_| ()).unwrap()).unwrap();
    let arms = report["arms"].as_array().unwrap();
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    for arm in &arms[1..] {
        assert_abs_diff_eq!(
            number(&arm["difference"]["estimate"]),
            number(&arm["mean_ccc"]) - number(&arms[0]["mean_ccc"]),
            epsilon = 1e-12
        );
        assert_eq!(
            (0..4).map(|quadrant| number(&arm["regions"][quadrant]["arousal"]["n"])).sum::<f64>(),
            f64::from(6 * 4 * 40 * 2)
        );
    }
    assert_eq!((arms.len(), number(&arms[10]["difference"]["high"])), (11, 0.0));
    // So few clips are each a cluster of their own, which leaves no near targets.
    assert!(
        arms[1..10].iter().all(|arm| (number(&arm["difference"]["estimate"]) == 0.0)
            == (arm["name"] == "near targets"))
    );
}

#[test]
fn the_recommended_recipe_learns_from_all_but_the_test_people_and_streams() {
    let data = synthetic::clips(6, 2, 200, 0);
    let split = data.split(None, 0).unwrap();
    let mut recipe = TrainingRecipe::recommended(Architecture::BiGru);
    recipe.network.hidden = 16;
    recipe.training.rate = 5e-3;
    let model = recipe.train(&data, &split, &|_| ()).unwrap().model;
    let knows =
        |part| split.subjects(part).iter().all(|subject| model.people().trained_on(subject));
    assert!(knows(Part::Train) && knows(Part::Validation) && !knows(Part::Test));
    let scores = Evaluation::of_part(&model, &data, Some(Part::Test), &|_| ()).unwrap().scorecard();
    assert!(scores.mean_ccc().unwrap() > 0.5, "{scores}");
}
