//! The studies, on synthetic data.

use std::fs;

use approx::assert_abs_diff_eq;
use avc_core::{Av, Bag, Part};
use avc_datasets::{Dataset, synthetic};
use avc_experiments::{
    Architecture, Error, Evaluation, RecipeComparison, Study, StudyKind, TrainingRecipe,
};

fn quick(kind: StudyKind) -> Study {
    let mut study = Study::new(kind);
    study.recipe.training.epochs = 2;
    study.recipe.network.hidden = 8;
    study.finetune_epochs = 2;
    study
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
    let (_, attention) = report.tables().next().unwrap();
    assert_eq!(
        Vec::from_iter(attention.rows().map(|(name, _)| name)),
        ["P02", "P07", "P09", "P12"]
    );

    let split = data.split(None, 0).unwrap();
    let model = study.recipe.train(&data, &split, &|_| ()).unwrap().model;
    for bag in data.samples().part(&split, Part::Test).bags() {
        let attention = model.predict(bag.features()).unwrap().attention;
        let frames = bag.features().into_outer_iter().zip(attention);
        let on_keys: f32 = frames.filter(|(row, _)| row[0] > 1.0).map(|(_, weight)| weight).sum();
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
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| study.run(&data, &folder.path().join(name), &|_| ()).unwrap());
    }
    let shared = folder.path().join("shards");
    study.shard = "1/2".parse().unwrap();
    assert!(study.run(&data, &shared, &|_| ()).unwrap().is_none());
    let kept = fs::read_dir(shared.join("finished")).unwrap().next().unwrap().unwrap().path();
    let written = kept.metadata().unwrap().modified().unwrap();
    assert!(quick(StudyKind::Finetune).run(&data, &shared, &|_| ()).unwrap().is_some());
    assert_eq!(report("two"), report("one"));
    assert_eq!(report("shards"), report("one"));
    assert_eq!(kept.metadata().unwrap().modified().unwrap(), written);
    assert!(matches!(
        quick(StudyKind::Universal).run(&data, &shared, &|_| ()),
        Err(Error::Job(avc_jobs::Error::NotOurs { .. }))
    ));
}

#[test]
fn constant_labels_are_reported_as_undefined() {
    let data = synthetic::bags(3, 3, 0);
    let folder = tempfile::tempdir().unwrap();
    let mut bags = data.samples().bags().to_vec();
    for bag in bags.iter_mut().filter(|bag| bag.origin().subject() == "P01") {
        let constant = Av { arousal: 0.5, valence: 0.5 };
        *bag = Bag::new(bag.origin().clone(), bag.features().to_owned(), constant);
    }
    let data = Dataset::new(bags, data.schema().clone());
    let report = quick(StudyKind::Individual).run(&data, folder.path(), &|_| ()).unwrap().unwrap();
    let (_, table) = report.tables().next().unwrap();
    let undefined = table.rows().filter(|(_, row)| row.arousal.pcc.is_none());
    assert_eq!(Vec::from_iter(undefined.map(|(name, _)| name)), ["P01"]);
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
    for arm in &arms[1..10] {
        assert_eq!(number(&arm["difference"]["estimate"]) == 0.0, arm["name"] == "near targets");
    }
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
