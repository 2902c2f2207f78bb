//! Each backend against PyTorch, and the fused kernels against their plain twin.

use std::path::{Path, PathBuf};

use avc_core::{Av, SeededRng};
use avc_kernels::Isa;

use crate::backend::{Backend, Device, State};
use crate::file::container;
use crate::kinds::{AROUSAL, Batch, Pair, Tensors, VALENCE};
use crate::train::step::Stepper;
use crate::train::training_set::LabelledBatch;
use crate::{Model, Network, Schema, Training};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{name}.safetensors"))
}

fn expected(name: &str) -> Tensors {
    let path = fixture(&format!("{name}-expected"));
    container::parse::<()>(&path, &std::fs::read(&path).unwrap(), "", 1).unwrap().1
}

/// The plain twin first. A build for a GPU needs one, and runs the twin there too.
fn backends(model: &Model) -> Vec<Backend> {
    let mut devices = vec![Device::Plain];
    devices.extend(cfg!(feature = "cuda").then_some(Device::Cuda));
    devices.extend(cfg!(feature = "metal").then_some(Device::Metal));
    let twins = devices
        .into_iter()
        .map(|device| Backend::new(device, model.shape, &model.weights).unwrap());
    let fused =
        Isa::available().map(|isa| Backend::fused(isa, model.shape, &model.weights).unwrap());
    twins.chain(fused).collect()
}

#[track_caller]
fn assert_close(what: &str, found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "{what}[{index}]: {found}, not {expected}");
    }
}

fn matches_pytorch(name: &str, training: &Training) {
    let expected = expected(name);
    let values = |key: &str| &expected[key].1[..];
    let batch = Batch {
        frames: values("frames").to_vec(),
        lengths: values("lengths").iter().map(|&length| length as usize).collect(),
    };
    let labelled = LabelledBatch {
        batch,
        truth: values("truth")
            .chunks(2)
            .map(|pair| Av { arousal: pair[AROUSAL], valence: pair[VALENCE] })
            .collect(),
    };
    let stored = Model::load(&fixture(name)).unwrap();
    let assert_tensors = |prefix: &str, flat: &[f32]| {
        for (tensor, place) in stored.shape.places() {
            let key = format!("{prefix}.{}", tensor.name);
            assert_close(&key, &flat[place], values(&key), 1e-4);
        }
    };
    for backend in backends(&stored) {
        let mut model = Model { backend, ..Model::load(&fixture(name)).unwrap() };
        let (outputs, attention) = model.backend.predict(&labelled.batch).unwrap();
        assert_close("outputs", outputs.as_flattened(), values("outputs"), 1e-5);
        let expected_attention =
            if expected.contains_key("attention") { values("attention") } else { &[] };
        assert_close("attention", &attention, expected_attention, 1e-5);

        let mut stepper = Stepper::new(&model, training);
        for (step, &loss) in values("losses").iter().enumerate() {
            let found = stepper.step(&mut model, training, &labelled, 1e-3).unwrap();
            assert_close("loss", &[found as f32], &[loss], 1e-4);
            if step == 0 {
                assert_tensors("gradient", &stepper.gradients);
            }
        }
        assert_tensors("stepped", &model.weights);
    }
}

#[test]
fn the_bigru_matches_pytorch_over_ten_adam_steps() {
    matches_pytorch("bigru", &Training { dropout: 0.0, decay: 1e-2, ..Training::bigru() });
}

#[test]
fn the_causal_gru_matches_pytorch_over_ten_adam_steps() {
    matches_pytorch("causal", &Training { dropout: 0.0, decay: 1e-2, ..Training::bigru() });
}

#[test]
fn single_steps_match_pytorch_and_give_the_bits_of_a_whole_sequence() {
    let expected = expected("causal");
    let frames = &expected["frames"].1[..9 * 7];
    for backend in backends(&Model::load(&fixture("causal")).unwrap()) {
        let mut state = State::default();
        for _ in 0..2 {
            let steps: Vec<_> =
                frames.chunks(7).map(|frame| backend.step(frame, &mut state).unwrap()).collect();
            assert_close("outputs", steps.as_flattened(), &expected["outputs"].1[..18], 1e-5);
            if let Backend::Gru(_) = backend {
                let whole = Batch { frames: frames.to_vec(), lengths: vec![9] };
                assert_eq!(steps, backend.predict(&whole).unwrap().0);
            }
            state.reset();
        }
    }
}

#[test]
fn the_aggregator_matches_pytorch_over_ten_adamw_steps() {
    matches_pytorch("aggregator", &Training { decay: 0.1, ..Training::aggregator() });
}

#[test]
fn the_schedule_matches_pytorch() {
    let rates: Vec<f32> = (0..45)
        .map(|epoch| Training { rate: 1.0, ..Training::bigru() }.rate_in(epoch) as f32)
        .collect();
    assert_close("rate", &rates, &expected("bigru")["rates"].1, 1e-7);
}

#[test]
fn fused_equals_plain_with_dropout_at_many_sizes() {
    let mut rng = SeededRng::new(0, "sizes", 0);
    for (width, hidden, layers, lengths) in [
        (1, 1, 1, vec![1]),
        (50, 128, 2, vec![12, 12, 12, 12]),
        (17, 33, 3, vec![5, 1, 9, 9, 2, 7, 3, 8, 4, 6, 9]),
        (65, 16, 2, vec![20, 3]),
        (3, 70, 1, vec![2; 19]),
        (32, 16, 2, vec![30; 15]),
    ] {
        for network in [Network::bigru(), Network::causal(), Network::aggregator()] {
            let model =
                Model::new(Network { hidden, layers, ..network }, Schema::new(width), 1).unwrap();
            let rows: usize = lengths.iter().sum();
            let batch = Batch {
                frames: (0..rows * width).map(|_| rng.normal() as f32).collect(),
                lengths: lengths.clone(),
            };
            let dropout: Vec<f32> = (0..rows * model.shape.dropout_width())
                .map(|_| 2.0 * rng.below(2) as f32)
                .collect();
            let gradient_of = |pair: &Pair| pair.map(|output| (output + 1.0) / rows as f32);
            let run = |backend: &Backend| {
                let mut of_outputs = |outputs: &[Pair]| outputs.iter().map(gradient_of).collect();
                let mut gradients = vec![f32::NAN; model.weights.len()];
                backend.gradients(&batch, &dropout, &mut of_outputs, &mut gradients).unwrap();
                (backend.predict(&batch).unwrap().0, gradients)
            };
            let results: Vec<_> = backends(&model).iter().map(run).collect();
            for (outputs, gradients) in &results[1..] {
                assert_close("outputs", outputs.as_flattened(), results[0].0.as_flattened(), 1e-5);
                assert_close("gradients", gradients, &results[0].1, 1e-5);
            }
        }
    }
}
