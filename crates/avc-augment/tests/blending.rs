//! Reference values, properties and degenerate input.

use std::collections::HashSet;

use approx::assert_abs_diff_eq;
use avc_augment::ndarray::{Array2, ShapeBuilder};
use avc_augment::{
    AsClip, Augmenter, AugmenterBuilder, Av, Blend, Clip, ClipView, Clustering, Error, Granularity,
    Lengths, Origin, Plan, Selection, Target,
};
use avc_core::SeededRng;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, from_value};

/// Synthetic clips of unequal length, with about one invalid frame in ten.
fn synthetic(count: usize, width: usize) -> Vec<Clip> {
    let clip = |index: usize| {
        let mut rng = SeededRng::new(0, "clip", index as u64);
        let frames = 8 + rng.below(8);
        let centre = Av::<()>::default().map(|()| 0.3 * rng.normal());
        let mut features = Array2::from_shape_simple_fn((frames, width), || rng.normal() as f32);
        let mut labels = centre.map(|centre| {
            (0..frames).map(|_| (centre + 0.05 * rng.normal()) as f32).collect::<Vec<_>>()
        });
        features[(rng.below(frames), rng.below(width))] = f32::NAN;
        if index.is_multiple_of(3) {
            labels.valence[rng.below(frames)] = f32::NAN;
        }
        Clip::new(Origin::new(format!("c{index}"), format!("p{}", index % 5)), features, labels)
            .unwrap()
    };
    (0..count).map(clip).collect()
}

fn steady(features: Array2<f32>, [arousal, valence]: [f32; 2]) -> Clip {
    let labels = Av { arousal, valence }.map(|value| vec![value; features.nrows()]);
    Clip::new(Origin::new("steady", "p"), features, labels).unwrap()
}

fn plan(builder: AugmenterBuilder, clips: &[Clip]) -> Plan {
    builder.build().unwrap().plan(clips).unwrap()
}

#[test]
fn sources_targets_and_balance_match_scikit_learn_and_scipy() {
    let oracle: Value = serde_json::from_str(include_str!("fixtures/oracle.json")).unwrap();
    let features: Vec<Vec<f32>> = from_value(oracle["features"].clone()).unwrap();
    let means: Vec<[f32; 2]> = from_value(oracle["means"].clone()).unwrap();
    let clips: Vec<_> = features
        .into_iter()
        .zip(means)
        .map(|(values, mean)| steady(Array2::from_shape_vec((4, 3), values).unwrap(), mean))
        .collect();
    let plan = plan(
        Augmenter::builder().clustering(Clustering::KMeans { clusters: 4 }).sources(5).targets(3),
        &clips,
    );
    let pairs: Vec<_> =
        plan.recipes().iter().map(|recipe| [recipe.source(), recipe.target().unwrap()]).collect();
    assert_eq!(serde_json::json!(pairs), oracle["pairs"]);
    let before = plan.balance(&clips).unwrap().before();
    for (arousal, valence) in (0..16).map(|cell| (cell / 4, cell % 4)) {
        assert_eq!(before.count(Av { arousal, valence }), oracle["counts"][arousal][valence]);
    }
    assert_abs_diff_eq!(before.entropy(), oracle["entropy"].as_f64().unwrap(), epsilon = 1e-12);
}

#[test]
fn the_papers_setting_gives_600_clips_and_balanced_beats_repeating() {
    let clips = synthetic(430, 50);
    let blends = Augmenter::paper(0).run(&clips).unwrap();
    assert_eq!(blends.len(), 600);
    assert!(blends.iter().all(|blend| blend.origin().parents().len() == 2));
    let [balanced, repeated] = [Selection::Balanced, Selection::Repeat].map(|selection| {
        plan(Augmenter::builder().selection(selection), &clips).balance(&clips).unwrap()
    });
    assert_eq!((balanced.blends().len(), repeated.blends().len()), (600, 600));
    assert!(balanced.after().entropy() > repeated.after().entropy());
}

#[test]
fn each_blend_follows_its_formula() {
    let clips = [
        steady(Array2::from_elem((3, 4), 1.0), [1.0, 0.0]),
        steady(Array2::from_elem((2, 4), 5.0), [0.0, -1.0]),
    ];
    for (blend, sorted, label) in [
        (Blend::FullWeighted, [2.0; 4], 0.75),
        (Blend::SelectiveWeighted, [1.0, 2.0, 2.0, 2.0], 0.75),
        (Blend::Random, [1.0, 5.0, 5.0, 5.0], 0.25),
    ] {
        for (lengths, frames) in [(Lengths::Cut, 2), (Lengths::Resample, 3)] {
            let builder = Augmenter::builder()
                .blend(blend)
                .lengths(lengths)
                .weights(0.75, 0.75)
                .kept_share(0.25);
            let blended = plan(builder, &clips).render(0, &clips).unwrap();
            let mut row = blended.features.row(frames - 1).to_vec();
            row.sort_by(f32::total_cmp);
            assert_eq!(row, sorted);
            assert_eq!(
                blended.labels,
                Av { arousal: vec![label; frames], valence: vec![label - 1.0; frames] }
            );
        }
    }
}

#[test]
fn frame_based_blends_take_the_nearest_frames_and_know_all_parents() {
    let ramp = Av { arousal: vec![-1.0, f32::NAN, 1.0], valence: vec![0.0; 3] };
    let mut clips = vec![Clip::new(Origin::new("ramp", "p"), Array2::zeros((3, 1)), ramp).unwrap()];
    clips.extend(
        [(2.0, -0.5), (4.0, 0.0), (6.0, 0.5)]
            .map(|(value, arousal)| steady(Array2::from_elem((9, 1), value), [arousal, 0.0])),
    );
    let plan = plan(Augmenter::builder().granularity(Granularity::Frame).weights(0.5, 0.5), &clips);
    assert_eq!(plan.parents(&plan.recipes()[0]), [0, 1, 3]);
    let blended = plan.render(0, &clips).unwrap();
    assert_eq!(
        format!("{:?} {:?}", blended.features.column(0).to_vec(), blended.labels.arousal),
        "[1.0, NaN, 3.0] [-0.75, NaN, 0.75]"
    );
}

#[test]
fn lent_arrays_may_have_any_strides() {
    let clips = synthetic(12, 5);
    let columns: Vec<_> = clips
        .iter()
        .map(|clip| Array2::from_shape_fn(clip.features().dim().f(), |at| clip.features()[at]))
        .collect();
    let views: Vec<_> = columns
        .iter()
        .zip(&clips)
        .map(|(features, clip)| ClipView::new(features.view(), clip.labels()).unwrap())
        .collect();
    let plan = Augmenter::paper(3).plan(&views).unwrap();
    assert_eq!(plan, Augmenter::paper(3).plan(&clips).unwrap());
    assert_eq!(
        plan.render(1, &views).unwrap().features.mapv(f32::to_bits),
        plan.render(1, &clips).unwrap().features.mapv(f32::to_bits)
    );
}

/// The stored plan pins both the output for a seed and the format.
#[cfg(feature = "serde")]
#[test]
fn a_stored_plan_equals_a_new_one() {
    let clips = synthetic(12, 4);
    let builder = Augmenter::builder().seed(5).targets(2);
    let plans = [
        builder.clone().blend(Blend::SelectiveWeighted),
        builder.clone().selection(Selection::Balanced),
        builder.clone().target(Target::Random),
        builder.granularity(Granularity::Frame),
    ]
    .map(|builder| plan(builder, &clips));
    let stored = include_str!("fixtures/plans-1.json");
    assert_eq!(serde_json::from_str::<Vec<Plan>>(stored).unwrap(), plans);
    assert!(serde_json::from_str::<Vec<Plan>>(&stored.replace("plan-1", "plan-2")).is_err());
}

#[test]
fn degenerate_input_has_a_defined_result() {
    let paper = Augmenter::paper(0);
    let same = vec![steady(Array2::zeros((3, 2)), [0.1, 0.1]); 4];
    let faceless = steady(Array2::from_elem((3, 2), f32::NAN), [0.0; 2]);
    let empty = steady(Array2::zeros((0, 2)), [0.0; 2]);
    assert_eq!(paper.plan(&same[..0]), Err(Error::TooFewClips(0)));
    assert_eq!(paper.plan(&[&same[0], &faceless, &empty]), Err(Error::TooFewClips(1)));
    assert_eq!(
        paper.plan(&[&same[0], &synthetic(1, 3)[0]]),
        Err(Error::Width { clip: 1, expected: 2, found: 3 })
    );
    for (selection, blends) in
        [(Selection::Paper, 12), (Selection::Balanced, 12), (Selection::Repeat, 36)]
    {
        let plan = plan(Augmenter::builder().selection(selection).sources(10).targets(9), &same);
        assert_eq!((plan.recipes().len(), plan.shortfall()), (blends, 90 - blends));
        assert_eq!(plan.balance(&same).unwrap().after().entropy(), 0.0);
        assert_eq!(plan.render(0, &same[1..]), Err(Error::OtherClips));
        assert_eq!(plan.render(99, &same), Err(Error::NoSuchBlend(99)));
    }
    let alone = plan(Augmenter::builder().target(Target::Near), &synthetic(9, 2));
    assert_eq!((alone.recipes().len(), alone.shortfall()), (0, 12));
    assert!(Augmenter::builder().weights(0.8, 0.2).build().is_err());
    assert!(Augmenter::builder().clustering(Clustering::Bins { per_axis: 0 }).build().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_blend_lies_between_its_parents(
        (count, width, seed) in (2usize..40, 1usize..20, any::<u64>()),
        clustering in select(vec![
            Clustering::KMeans { clusters: 5 },
            Clustering::Bins { per_axis: 2 },
        ]),
        (selection, target) in select(vec![
            (Selection::Balanced, Target::Similar),
            (Selection::Paper, Target::Similar),
            (Selection::Paper, Target::Near),
            (Selection::Paper, Target::Random),
            (Selection::Paper, Target::SimilarInCluster),
        ]),
        blend in select(vec![Blend::Random, Blend::SelectiveWeighted, Blend::FullWeighted]),
    ) {
        let clips = synthetic(count, width);
        let settings = Augmenter::builder()
            .seed(seed)
            .clustering(clustering)
            .selection(selection)
            .target(target)
            .blend(blend);
        let plan = plan(settings, &clips);
        let between =
            |[a, b, mixed]: [f32; 3]| a.min(b) - 1e-6 <= mixed && mixed <= a.max(b) + 1e-6;
        let mut pairs = HashSet::new();
        for (recipe, blend) in plan.recipes().iter().zip(plan.clips(&clips)) {
            let source = recipe.source();
            let target = recipe.target().unwrap();
            let blend = blend.unwrap();
            prop_assert_ne!(source, target);
            prop_assert!(pairs.insert((source, target)));
            prop_assert!((0.25..=0.75).contains(&recipe.weight()));
            prop_assert_eq!(blend.frames(), clips[source].frames().min(clips[target].frames()));

            let three = [&clips[source], &clips[target], &blend];
            let labels = three.map(|clip| clip.as_clip().valid_labels().collect::<Vec<_>>());
            for frame in 0..blend.frames() {
                let labels = labels.each_ref().map(|labels| labels[frame]);
                let [of_source, of_target, _] = labels;
                if of_source.is_valid() && of_target.is_valid() {
                    prop_assert!(between(labels.map(|label| label.arousal)));
                    prop_assert!(between(labels.map(|label| label.valence)));
                    for column in 0..width {
                        prop_assert!(between(three.map(|clip| clip.features()[(frame, column)])));
                    }
                } else {
                    prop_assert!(blend.labels().arousal[frame].is_nan());
                    prop_assert!(blend.features().row(frame).iter().all(|value| value.is_nan()));
                }
            }
        }
    }
}
