//! The causal model's state, and what each model sees offline and streaming. The data is synthetic.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use avc_core::ndarray::{Array2, Axis, s};
use avc_models::{
    Architecture, Av, Clip, Device, Inference, Model, Network, Origin, Output, Schema, Streaming,
    Track, Trainer, Training,
};

const WINDOW: usize = 20;

fn motion(frames: usize) -> Array2<f32> {
    Array2::from_shape_fn((frames, 3), |(frame, column)| {
        (0.6 * ((1.0 + column as f64) * frame as f64 / 25.0).sin()) as f32
    })
}

fn model(mut network: Network, fill_gaps: usize) -> Arc<Model> {
    let mut schema = Schema::new(3);
    schema.fps = Some(25.0);
    schema.preparation.fill_gaps = fill_gaps;
    network.hidden = 12;
    network.window = NonZeroUsize::new(WINDOW);
    Arc::new(Model::new(network, schema, 0).unwrap())
}

fn track(features: &Array2<f32>, times: &[f64]) -> Track {
    let mut track = Track::named(Path::new("memory"), features.clone()).unwrap();
    track.set_times(times.to_vec()).unwrap();
    track
}

fn live(model: &Arc<Model>, features: &Array2<f32>, times: &[f64]) -> Vec<Av> {
    let mut person = Streaming::new(model.clone()).unwrap();
    let rows = times.iter().zip(features.rows());
    rows.map(|(&time, row)| person.push(time, &row.to_vec(), None).unwrap().unwrap_or(Av::NAN))
        .collect()
}

/// With a short and a long gap, and a pause.
fn rough_recording(fps: f64) -> (Array2<f32>, Vec<f64>) {
    let mut features = motion(300);
    features.slice_mut(s![30..32, ..]).fill(f32::NAN);
    features.slice_mut(s![100..160, ..]).fill(f32::NAN);
    let time = |frame: usize| frame as f64 / fps + if frame >= 220 { 9.0 } else { 0.0 };
    (features, (0..300).map(time).collect())
}

/// NaN equals NaN here.
fn text(labels: &[Av]) -> String {
    format!("{labels:?}")
}

#[test]
fn streaming_a_track_gives_what_live_gives_for_every_kind_of_model() {
    let mut by_window = Network::bigru();
    by_window.output = Output::Window;
    for network in [Network::bigru(), by_window, Network::causal(), Network::aggregator()] {
        for (fps, fill_gaps) in [(25.0, 0), (30.0, 0), (12.0, 3)] {
            let model = model(network.clone(), fill_gaps);
            let (features, times) = rough_recording(fps);
            let streamed = model.predict_track(track(&features, &times), Inference::Streaming);
            assert_eq!(text(&streamed.unwrap().frames), text(&live(&model, &features, &times)));
        }
    }
}

#[test]
fn the_causal_model_gives_the_same_offline_and_live_at_any_rate() {
    let model = model(Network::causal(), 0);
    for fps in [25.0, 30.0, 12.0] {
        let (features, times) = rough_recording(fps);
        let offline = model.predict_track(track(&features, &times), Inference::Offline).unwrap();
        assert_eq!(text(&offline.frames), text(&live(&model, &features, &times)));
    }
}

#[test]
fn the_state_outlasts_a_window_and_a_short_gap_and_is_reset_by_a_long_one() {
    let model = model(Network::causal(), 0);
    let predict = |features: &Array2<f32>| model.predict(features.view()).unwrap().frames;
    let whole = motion(100);
    let later = whole.slice(s![2 * WINDOW.., ..]).to_owned();
    assert_ne!(predict(&whole)[2 * WINDOW], predict(&later)[0]);

    let after_gap = |gap: usize| {
        let mut features = whole.slice(s![..2 * WINDOW, ..]).to_owned();
        features.append(Axis(0), Array2::from_elem((gap, 3), f32::NAN).view()).unwrap();
        features.append(Axis(0), later.view()).unwrap();
        predict(&features).split_off(2 * WINDOW + gap)
    };
    assert_eq!(after_gap(WINDOW), predict(&whole)[2 * WINDOW..]);
    assert_eq!(after_gap(WINDOW + 1), predict(&later));
}

#[test]
fn a_trained_model_follows_its_labels_across_gaps_and_after_an_hour() {
    let hour = motion(25 * 3600);
    let mut features = hour.slice(s![..600, ..]).to_owned();
    let labels = Av { arousal: 0, valence: 1 }.map(|column| features.column(column).to_vec());
    for frame in (5..600).step_by(13) {
        features.row_mut(frame).fill(f32::NAN);
    }
    let clip = Clip::new(Origin::new("a", "p"), features, labels).unwrap();
    let mut training = Training::causal();
    training.epochs = 2;
    let trainer = Trainer::new(
        Arc::into_inner(model(Network::causal(), 0)).unwrap(),
        training,
        vec![clip].into(),
    )
    .unwrap();
    let model = trainer.run(|_| ()).unwrap().model;

    let predicted = model.predict(hour.view()).unwrap().frames;
    let last_minute = predicted.iter().zip(hour.rows()).skip(25 * 3540);
    let worst = last_minute.map(|(label, row)| (label.valence - row[1]).abs()).fold(0.0, f32::max);
    assert!(worst < 0.1, "{worst}");

    let start = hour.slice(s![..50, ..]);
    let plain = model.on_device(Device::Plain).unwrap().predict(start).unwrap().frames;
    assert!(plain.iter().zip(&predicted).all(|(a, b)| (a.valence - b.valence).abs() < 1e-5));
}

#[test]
fn a_step_allocates_nothing_at_any_rate_or_across_gaps() {
    let model = model(Network::causal(), 3);
    for fps in [25.0, 30.0] {
        let (features, times) = rough_recording(fps);
        let mut person = Streaming::new(model.clone()).unwrap();
        let mut push_all = |start: f64| {
            for (time, row) in times.iter().zip(features.rows()) {
                person.push(start + time, row.as_slice().unwrap(), None).unwrap();
            }
        };
        push_all(0.0);
        assert_eq!(allocation_counter::measure(|| push_all(100.0)).count_total, 0);
    }
}

#[test]
fn overlapping_windows_leave_no_jump_at_their_borders() {
    let model = model(Network::bigru(), 0);
    let times: Vec<f64> = (0..205).map(|frame| f64::from(frame) / 25.0).collect();
    let still = track(&Array2::from_elem((205, 3), 1.0), &times);
    let largest_jump = |inference| {
        let frames = model.predict_track(still.clone(), inference).unwrap().frames;
        assert!(frames.len() == 205 && frames.iter().all(|label| label.is_valid()));
        let inner = frames[WINDOW / 2..190].windows(2);
        inner.map(|pair| (pair[1].valence - pair[0].valence).abs()).fold(0.0, f32::max)
    };
    let jumps = [Inference::Overlapping, Inference::Offline].map(largest_jump);
    assert!(jumps[0] < jumps[1] / 3.0, "{jumps:?}");
}

#[test]
fn a_stored_model_of_version_2_opens_and_predicts_as_it_did() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let stored = Model::load(&fixtures.join("model-2.safetensors")).unwrap();
    assert_eq!(stored.network().architecture, Architecture::Causal);
    // It was saved from this state dict, whose outputs PyTorch has checked.
    let source = Model::load(&fixtures.join("causal.safetensors")).unwrap();
    let features = Array2::from_shape_fn((30, 7), |(frame, column)| (frame * column % 5) as f32);
    assert_eq!(stored.predict(features.view()).unwrap(), source.predict(features.view()).unwrap());
}
