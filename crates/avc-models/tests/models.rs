//! Training, files and prediction, on synthetic data.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use approx::assert_abs_diff_eq;
use avc_core::SeededRng;
use avc_core::ndarray::{Array2, ArrayView1, Axis, concatenate, s};
use avc_features::Track;
use avc_metrics::Scores;
use avc_models::{
    Aggregation, Av, Bag, Clip, Device, Error, Inference, LabelScale, Model, Network, Origin,
    Output, Samples, Schema, Streaming, Trainer, Training,
};
use std::sync::Arc;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn motion(frames: usize, fps: f64, phase: f64) -> Array2<f32> {
    Array2::from_shape_fn((frames, 3), |(frame, column)| {
        (0.6 * ((1.0 + column as f64) * frame as f64 / fps + phase).sin()) as f32
    })
}

fn clips(count: usize) -> Samples {
    let clip = |index: usize| {
        let mut features = motion(130 + index, 25.0, index as f64);
        let labels = Av { arousal: 0, valence: 1 }.map(|column| features.column(column).to_vec());
        features.row_mut(7).fill(f32::NAN);
        Clip::new(Origin::new(index.to_string(), "p"), features, labels).unwrap()
    };
    Samples::Clips((0..count).map(clip).collect())
}

fn model(mut network: Network) -> Model {
    let mut schema = Schema::new(3);
    schema.fps = Some(25.0);
    schema.names = ["a", "b", "c"].map(String::from).into();
    network.hidden = 12;
    network.window = NonZeroUsize::new(25);
    Model::new(network, schema, 0).unwrap()
}

fn training(epochs: usize) -> Training {
    let mut training = Training::bigru();
    training.epochs = epochs;
    training.rate = 0.01;
    training.standardise = true;
    training.shake_shake = true;
    training.random_offsets = true;
    training.change_weight = 0.1;
    training.averaging = 0.9;
    training
}

fn trainer(training: Training) -> Trainer {
    Trainer::new(model(Network::bigru()), training, clips(4)).unwrap().validation(clips(1)).unwrap()
}

fn text(labels: &[Av]) -> String {
    format!("{labels:?}")
}

#[test]
fn both_outputs_learn_and_the_best_epoch_is_kept() {
    for output in [Output::Frame, Output::Window] {
        let mut network = Network::bigru();
        network.output = output;
        let trained = Trainer::new(model(network), training(12), clips(4))
            .unwrap()
            .validation(clips(1))
            .unwrap()
            .run(|_| ())
            .unwrap();
        let merit = |number: usize| {
            trained.history[number - 1]
                .validation
                .map(|scores| scores.arousal.ccc().unwrap() + scores.valence.ccc().unwrap())
                .unwrap()
        };
        assert!(
            merit(trained.kept_epoch) > 1.6
                && (1..=12).all(|number| merit(number) <= merit(trained.kept_epoch)),
            "{output:?}"
        );

        let validation = clips(1);
        let clip = &validation.clips()[0];
        let predicted = trained.model.predict(clip.features()).unwrap().frames;
        let pairs = clip
            .labels()
            .arousal
            .into_iter()
            .zip(&predicted)
            .filter(|(_, label)| label.is_valid())
            .map(|(&truth, label)| (truth, label.arousal));
        let scores = Scores::of_pairs(pairs).unwrap();
        assert_eq!((scores.n(), predicted[7].is_valid()), (129, false));
        assert_abs_diff_eq!(
            scores.ccc().unwrap(),
            trained.history[trained.kept_epoch - 1].validation.unwrap().arousal.ccc().unwrap(),
            epsilon = 1e-9
        );
    }
}

#[test]
fn threads_and_interruptions_change_nothing() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| trainer(training(4)).run(|_| ()).unwrap().model.fingerprint())
    };
    assert_eq!(on(1), on(3));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    for done in 0..3 {
        assert_eq!(
            trainer(training(4)).checkpoint(&path).unwrap().epoch().unwrap().number,
            done + 1
        );
    }
    assert_eq!(
        trainer(training(4)).checkpoint(&path).unwrap().run(|_| ()).unwrap().model.fingerprint(),
        on(1)
    );
    assert!(matches!(trainer(training(5)).checkpoint(&path), Err(Error::OtherRun(_))));
    assert!(matches!(
        trainer(training(4)).validation(clips(2)).unwrap().checkpoint(&path),
        Err(Error::OtherRun(_))
    ));
}

#[test]
fn divergence_is_an_error_and_the_checkpoint_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    // Each step multiplies the weights by about -3, so they overflow after a few epochs.
    let mut unstable = Training::aggregator();
    unstable.epochs = 100;
    unstable.decay = 4000.0;
    let start = || {
        Trainer::new(model(Network::bigru()), unstable.clone(), clips(4))
            .unwrap()
            .checkpoint(&path)
            .unwrap()
    };
    let Err(Error::Diverged { epoch }) = start().run(|_| ()) else { panic!("it did not diverge") };
    assert!(epoch > 1);
    assert_eq!(start().history().len(), epoch - 1);
}

#[test]
fn unsuitable_data_is_named() {
    let wide = Clip::new(
        Origin::new("wide", "p"),
        Array2::zeros((2, 4)),
        Av { arousal: vec![0.0; 2], valence: vec![0.0; 2] },
    )
    .unwrap();
    let error = |samples: Vec<Clip>| {
        Trainer::new(model(Network::bigru()), Training::bigru(), samples.into())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(error(vec![wide]), "`wide`: 4 features in a frame, but the model takes 3");
    assert!(error(Vec::new()).contains("the train split is empty"));
    assert!(
        model(Network::bigru()).predict(Array2::zeros((0, 3)).view()).unwrap().frames.is_empty()
    );
}

/// Set `AVC_WRITE_FIXTURES` to write the files of a new format version.
#[test]
fn files_of_version_1_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let stored = fixture("model-1.safetensors");
    let checkpoint = folder.path().join("checkpoint");

    let loaded = Model::load(&stored).unwrap();
    assert_eq!(
        (loaded.schema(), loaded.training(), loaded.people().trained_on("p")),
        (model(Network::bigru()).schema(), Some(&training(8)), true)
    );
    let input = motion(50, 25.0, 0.0);
    let predicted: Av<Vec<f32>> =
        loaded.predict(input.view()).unwrap().frames.into_iter().collect();
    assert!(Scores::of(input.column(1), &predicted.valence).unwrap().ccc().unwrap() > 0.9);
    loaded.save(&folder.path().join("again")).unwrap();
    let again = Model::load(&folder.path().join("again")).unwrap();
    assert!(again.people().trained_on("P") && !again.people().trained_on("q"));

    std::fs::copy(fixture("checkpoint-1.safetensors"), &checkpoint).unwrap();
    let resumed = trainer(training(8)).checkpoint(&checkpoint).unwrap().run(|_| ()).unwrap();
    for model in [again, resumed.model] {
        assert_eq!(model.predict(input.view()).unwrap(), loaded.predict(input.view()).unwrap());
    }
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    let bytes = std::fs::read(fixture("model-1.safetensors")).unwrap();
    let read = |bytes: &[u8]| Model::from_bytes(Path::new("m"), bytes);
    let mut rng = SeededRng::new(0, "damage", 0);
    let whole = read(&bytes).unwrap().fingerprint();
    for round in 0..400 {
        let mut altered = bytes.clone();
        let place = rng.below(if round % 2 == 0 { 2500 } else { bytes.len() });
        assert!(matches!(read(&bytes[..place]), Err(Error::Damaged { .. })));
        altered[place] ^= 1 << rng.below(8);
        assert!(read(&altered).map_or(true, |model| model.fingerprint() == whole), "byte {place}");
    }
    let mut newer = bytes.clone();
    newer[bytes.windows(11).position(|text| text == br#"version\":1"#).unwrap() + 10] = b'9';
    assert!(matches!(read(&newer), Err(Error::Newer { found: 9, .. })));
}

#[test]
#[ignore = "needs Python with PyTorch"]
fn a_saved_model_loads_into_pytorch_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    let mut network = Network::bigru();
    network.hidden = 19;
    let model = Model::new(network, Schema::new(7), 3).unwrap();
    model.save(&path).unwrap();
    let output =
        std::process::Command::new("python").arg(fixture("make.py")).arg(&path).output().unwrap();
    let (frames, expected): (Vec<f32>, Vec<[f32; 2]>) =
        serde_json::from_slice(&output.stdout).unwrap();
    let predicted =
        model.predict(Array2::from_shape_vec((9, 7), frames).unwrap().view()).unwrap().frames;
    let found: Vec<[f32; 2]> =
        predicted.iter().map(|label| [label.arousal, label.valence]).collect();
    assert_abs_diff_eq!(found.as_flattened(), expected.as_flattened(), epsilon = 1e-5);
}

#[test]
fn shuffling_or_padding_a_bag_changes_nothing() {
    let model = Model::new(Network::aggregator(), Schema::new(3), 0).unwrap();
    for frames in [1, 37, 10_000] {
        let bag = motion(frames, 3.0, 0.5);
        let plain = model.predict(bag.view()).unwrap();
        assert_abs_diff_eq!(
            plain.attention.iter().map(|&weight| f64::from(weight)).sum::<f64>(),
            1.0,
            epsilon = 1e-4
        );
        let mut order: Vec<usize> = (0..frames).collect();
        SeededRng::new(0, "order", 0).shuffle(&mut order);
        let padded =
            concatenate![Axis(0), Array2::from_elem((5, 3), f32::NAN), bag.select(Axis(0), &order)];
        for other in [
            model.predict(padded.view()).unwrap(),
            model.on_device(Device::Plain).unwrap().predict(padded.view()).unwrap(),
        ] {
            assert_abs_diff_eq!(other.overall().valence, plain.overall().valence, epsilon = 1e-5);
            assert_abs_diff_eq!(other.attention[5], plain.attention[order[0]], epsilon = 1e-6);
            assert_eq!(other.attention[..5], [0.0; 5]);
        }
    }
}

#[test]
fn a_lone_last_bag_and_constant_labels_train_on_any_scale() {
    let bag = |index: usize| {
        Bag::new(
            Origin::new(index.to_string(), "p"),
            motion(1 + index, 3.0, 0.0),
            Av { arousal: 7.0, valence: 2.0 },
        )
    };
    let bags = Samples::Bags((0..9).map(bag).collect());
    for aggregation in [Aggregation::Attention, Aggregation::Mean, Aggregation::PerFrame] {
        let mut network = Network::aggregator();
        network.aggregation = aggregation;
        let mut schema = Schema::new(3);
        schema.scale = LabelScale::new(1.0, 9.0).unwrap();
        let trained = Trainer::new(
            Model::new(network, schema, 0).unwrap(),
            Training::aggregator(),
            bags.clone(),
        )
        .unwrap()
        .validation(bags.clone())
        .unwrap()
        .run(|_| ())
        .unwrap();
        assert!(trained.history.iter().all(
            |epoch| epoch.loss.is_finite() && epoch.validation.unwrap().arousal.pcc().is_none()
        ));
        let prediction = trained.model.predict(bags.bags()[3].features()).unwrap();
        assert_abs_diff_eq!(prediction.overall().arousal, 7.0, epsilon = 0.3);
        assert_eq!(prediction.attention == [0.25; 4], aggregation == Aggregation::Mean);
    }
}

#[test]
fn columns_are_matched_by_name_and_rates_by_time() {
    let model = Model::load(&fixture("model-1.safetensors")).unwrap();
    let input = motion(60, 25.0, 0.0);
    let mut track = Track::named(Path::new("t"), input.select(Axis(1), &[2, 0, 1])).unwrap();
    track.set_names(&["C", "a", "b"].map(String::from)).unwrap();
    let expected = model.predict(input.view()).unwrap().frames;
    assert_eq!(model.predict_track(track, Inference::Offline).unwrap().frames, expected);
    let mut doubled = model.track_of(motion(119, 50.0, 0.0).view()).unwrap();
    doubled.set_times((0..119).map(|frame| f64::from(frame) / 50.0).collect()).unwrap();
    let doubled = model.predict_track(doubled, Inference::Offline).unwrap().frames;
    assert_eq!(doubled.into_iter().step_by(2).collect::<Vec<_>>(), expected);
}

/// With clipping and filled gaps.
fn preparing(network: Network) -> Model {
    let mut schema = model(network.clone()).schema().clone();
    schema.preparation.clip_outliers = true;
    schema.preparation.fill_gaps = 1;
    Model::new(model(network).network().clone(), schema, 0).unwrap()
}

#[test]
fn every_way_of_predicting_prepares_alike() {
    let mut raw = motion(20, 25.0, 0.0);
    let mut prepared = raw.clone();
    raw[(3, 1)] = 90.0;
    prepared[(3, 1)] = 4.0;
    raw.row_mut(9).fill(f32::NAN);
    prepared.row_mut(9).assign(&((&raw.row(8) + &raw.row(10)) / 2.0));
    for network in [Network::bigru(), Network::aggregator()] {
        let expected = model(network.clone()).predict(prepared.view()).unwrap();
        let model = preparing(network);
        let track = Track::named(Path::new("raw"), raw.clone()).unwrap();
        assert_eq!(model.predict_track(track, Inference::Offline).unwrap(), expected);
        assert_eq!(model.predict(raw.view()).unwrap(), expected);

        let mut streaming = Streaming::new(model).unwrap();
        let raw = raw.clone();
        let streamed = std::thread::spawn(move || {
            let rows = (0..).zip(raw.rows());
            let push = |(frame, row): (u8, ArrayView1<f32>)| {
                streaming.push(f64::from(frame) / 25.0, &row.to_vec(), None)
            };
            rows.map(push).collect::<Result<Vec<_>, _>>().unwrap()
        });
        assert_eq!(streamed.join().unwrap()[19], Some(expected.frames[19]));
    }
}

#[test]
fn weights_from_a_bare_state_dict_get_no_new_scaling() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.safetensors");
    Model::load(&fixture("bigru.safetensors")).unwrap().save(&saved).unwrap();
    for path in [fixture("bigru.safetensors"), saved] {
        let model = Model::load(&path).unwrap();
        let features = Array2::from_shape_fn((40, model.schema().width), |(frame, _)| {
            1.0 + frame as f32 / 80.0
        });
        let before = model.predict(features.view()).unwrap().overall();
        let labels = Av { arousal: vec![0.1; 40], valence: vec![0.2; 40] };
        let clip = Clip::new(Origin::new("a", "p"), features.clone(), labels).unwrap();
        let mut training = Training::bigru();
        training.epochs = 1;
        training.rate = 1e-9;
        training.standardise = true;
        let tuned = Trainer::new(model, training, vec![clip].into()).unwrap().run(|_| ()).unwrap();
        let after = tuned.model.predict(features.view()).unwrap().overall();
        assert_abs_diff_eq!(after.valence, before.valence, epsilon = 1e-5);
    }
}

#[test]
fn streaming_equals_offline_prediction_on_the_same_window() {
    let mut input = motion(70, 25.0, 0.0);
    input.slice_mut(s![30..33, ..]).fill(f32::NAN);
    input[(40, 0)] = -90.0;
    let stored = Model::load(&fixture("model-1.safetensors")).unwrap();
    for model in
        [stored, preparing(Network::bigru()), preparing(Network::aggregator())].map(Arc::new)
    {
        let mut streaming = Streaming::new(model.clone()).unwrap();
        for (frame, features) in input.rows().into_iter().enumerate() {
            let found = streaming
                .push(100.0 + frame as f64 / 25.0, features.as_slice().unwrap(), None)
                .unwrap();
            let offline =
                model.predict(input.slice(s![frame.saturating_sub(24)..=frame, ..])).unwrap();
            assert_eq!(
                text(&[found.unwrap_or(Av::NAN)]),
                text(&offline.frames[offline.frames.len() - 1..]),
                "frame {frame}"
            );
        }
        assert!(
            streaming.push(0.0, &[0.0; 3], None).is_err()
                && streaming.push(200.0, &[0.0; 2], None).is_err()
        );
        assert_eq!(
            streaming.push(1e9, &[0.5; 3], None).unwrap(),
            Some(model.predict(Array2::from_elem((1, 3), 0.5).view()).unwrap().frames[0])
        );
    }
}

#[test]
fn streams_at_15_30_and_50_fps_agree() {
    let model = Arc::new(Model::load(&fixture("model-1.safetensors")).unwrap());
    let traces = [15, 30, 50].map(|fps| {
        let mut streaming = Streaming::new(model.clone()).unwrap();
        let input = motion(10 * fps, fps as f64, 0.0);
        let all: Vec<Av> = input
            .rows()
            .into_iter()
            .zip(0..)
            .map(|(row, frame)| {
                streaming
                    .push(f64::from(frame) / fps as f64, row.as_slice().unwrap(), None)
                    .unwrap()
                    .unwrap()
            })
            .collect();
        all.into_iter().step_by(fps / 5).collect::<Av<Vec<f32>>>()
    });
    for (first, second) in [(0, 1), (0, 2), (1, 2)] {
        traces[first]
            .as_ref()
            .zip(traces[second].as_ref())
            .map(|(a, b)| assert!(Scores::of(a, b).unwrap().ccc().unwrap() > 0.95));
    }
}

#[test]
fn fine_tuning_that_does_not_help_leaves_the_model_as_it_was() {
    let weights = Av { arousal: vec![1.0], valence: vec![-1.0] };
    let linear = || {
        Model::linear(Schema::new(1), &weights, Av::default(), &[1.0], 1.try_into().unwrap())
            .unwrap()
    };
    let bags = |subject: &str, sign: f32| {
        let bag = |value: f32| {
            let label = Av { arousal: sign * value.tanh(), valence: -sign * value.tanh() };
            Bag::new(
                Origin::new(format!("{subject}{value}"), subject),
                Array2::from_elem((1, 1), value),
                label,
            )
        };
        Samples::Bags([-0.6, -0.2, 0.1, 0.5].map(bag).into())
    };
    let tuned = |validation| {
        let mut training = Training::tuning();
        training.rate = 0.05;
        let trainer = Trainer::new(linear(), training, bags("p", -1.0)).unwrap();
        trainer.validation(validation).unwrap().run(|_| ()).unwrap()
    };
    let estimate =
        |model: &Model| model.predict(Array2::from_elem((1, 1), 0.4).view()).unwrap().overall();
    let misled = tuned(bags("q", 1.0));
    assert_eq!((misled.kept_epoch, estimate(&misled.model)), (0, estimate(&linear())));
    assert!(estimate(&tuned(bags("q", -1.0)).model).arousal < 0.0);
}
