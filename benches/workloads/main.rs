//! The workloads of `peers.py`, under the same names, on one thread unless `AVC_BENCH_THREADS`
//! says more. The data is synthetic.

#[cfg(feature = "live")]
mod faces;

use std::cell::LazyCell;
use std::hint::black_box;

use avc_augment::Augmenter;
use avc_core::ndarray::Array2;
use avc_core::{Av, Bag, Clip, LabelScale, Origin, Samples, SeededRng};
use avc_metrics::Scores;
use avc_models::{Model, Network, Schema, Streaming, Trainer, Training};
use criterion::Criterion;

fn features(rng: &mut SeededRng, frames: usize, width: usize) -> Array2<f32> {
    Array2::from_shape_simple_fn((frames, width), || rng.normal() as f32)
}

fn clip(index: usize, frames: usize) -> Clip {
    let mut rng = SeededRng::new(0, "clip", index as u64);
    let labels = Av::<()>::default().map(|()| {
        let centre = 0.3 * rng.normal();
        (0..frames).map(|_| (centre + 0.05 * rng.normal()) as f32).collect()
    });
    Clip::new(Origin::new(index.to_string(), "one"), features(&mut rng, frames, 50), labels)
        .unwrap()
}

/// The data is one batch, so an epoch is one step, with the making of its batch.
fn step(criterion: &mut Criterion, name: &str, model: Model, training: Training, batch: Samples) {
    let mut trainer = Trainer::new(model, training, batch).unwrap();
    criterion.bench_function(name, |bencher| bencher.iter(|| trainer.epoch().unwrap()));
}

fn models(criterion: &mut Criterion) {
    let bigru = || Model::new(Network::bigru(), Schema::new(50), 0).unwrap();
    for windows in [1, 64] {
        let model = bigru();
        let input = clip(0, 100 * windows);
        criterion.bench_function(&format!("gru-infer-{windows}"), |bencher| {
            bencher.iter(|| model.predict(input.features()).unwrap())
        });
    }
    step(criterion, "gru-train-4", bigru(), Training::bigru(), vec![clip(0, 400)].into());

    let mut rng = SeededRng::new(0, "bags", 0);
    let mut schema = Schema::new(256);
    schema.scale = LabelScale::UNIT;
    let bag = |index: usize| {
        let label = Av::<()>::default().map(|()| rng.uniform(0.0, 1.0) as f32);
        Bag::new(Origin::new(index.to_string(), "one"), features(&mut rng, 200, 256), label)
    };
    let bags: Vec<Bag> = (0..8).map(bag).collect();
    step(
        criterion,
        "aggregator-train-8",
        Model::new(Network::aggregator(), schema, 0).unwrap(),
        Training::aggregator(),
        bags.into(),
    );
}

fn causal(criterion: &mut Criterion) {
    let untrained = || Model::new(Network::causal(), Schema::new(50), 0).unwrap();
    let mut training = Training::causal();
    training.steps_per_epoch = None;
    let frames = training.batch * Network::causal().window.unwrap().get();
    let windows = clip(0, frames).cut(Network::causal().window.unwrap());
    step(criterion, "causal-train", untrained(), training, windows.into());

    let model = untrained();
    let frame = clip(0, 1).features().row(0).to_vec();
    let mut person = Streaming::new(model).unwrap();
    criterion.bench_function("gru-step", |bencher| {
        bencher.iter(|| person.push(0.0, black_box(&frame), None).unwrap())
    });
}

fn metrics(criterion: &mut Criterion) {
    let mut rng = SeededRng::new(0, "pairs", 0);
    for (name, pairs) in [("metrics-400", 400), ("metrics-1m", 1_000_000)] {
        let truth: Vec<f32> = (0..pairs).map(|_| rng.uniform(0.0, 1.0) as f32).collect();
        let predicted: Vec<f32> =
            truth.iter().map(|truth| truth + rng.uniform(0.0, 1.0) as f32).collect();
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| Scores::of(black_box(&truth), black_box(&predicted)).unwrap())
        });
    }
}

fn augmentation(criterion: &mut Criterion) {
    let mut rng = SeededRng::new(0, "lengths", 0);
    let clips: LazyCell<Vec<Clip>, _> =
        LazyCell::new(move || (0..430).map(|index| clip(index, 500 + rng.below(1000))).collect());
    // The peer's heap keeps its pages from one repetition to the next too.
    let mut blends = Vec::new();
    criterion.bench_function("augment-430", |bencher| {
        bencher.iter(|| {
            blends =
                Augmenter::paper(0).run_in_place_of(std::mem::take(&mut blends), &clips).unwrap()
        })
    });
    criterion.bench_function("augment-430-new-memory", |bencher| {
        bencher.iter(|| Augmenter::paper(0).run(&clips).unwrap())
    });
    criterion.bench_function("augment-430-on-demand", |bencher| {
        bencher.iter(|| {
            let plan = Augmenter::paper(0).plan(&clips).unwrap();
            plan.clips(&clips).for_each(|blend| drop(black_box(blend.unwrap())));
        })
    });
}

fn main() {
    let threads = std::env::var("AVC_BENCH_THREADS").map_or(1, |threads| threads.parse().unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().unwrap();
    let mut criterion = Criterion::default().sample_size(30).configure_from_args();
    for workloads in [models, causal, metrics, augmentation] {
        workloads(&mut criterion);
    }
    #[cfg(feature = "live")]
    for workloads in [faces::networks, faces::live] {
        workloads(&mut criterion);
    }
    criterion.final_summary();
}
