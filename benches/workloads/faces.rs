//! The frozen networks, with synthetic weights that PyTorch writes, and a live frame.

use std::cell::LazyCell;
use std::env;
use std::process::Command;
use std::time::Instant;

use avc_core::SeededRng;
use avc_live::{Model, Pipeline, Settings};
use avc_vision::{
    Capture, Dinov2, EmoNet, Emoca, Extractor, FaceFinder, FaceModel, Frame, Runtime, Siglip,
    Source, Video,
};
use criterion::{Bencher, Criterion};
use tempfile::TempDir;

/// As in `faces.py`.
const FRAMES: usize = 60;
const FRAME_SECONDS: f64 = 1.0 / 30.0;

fn checkpoints() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let python = env::var_os("AVC_BENCH_PYTHON").unwrap_or("python3".into());
    let status = Command::new(python).arg("benches/peers/networks.py").arg(folder.path()).status();
    assert!(status.unwrap().success(), "this needs benches/peers/requirements.txt");
    folder
}

fn one_crop(bencher: &mut Bencher, extractor: &impl Extractor, planes: usize, side: usize) {
    let mut rng = SeededRng::new(0, "crop", 0);
    let crop: Vec<f32> = (0..planes * side * side).map(|_| rng.uniform(0.0, 1.0) as f32).collect();
    bencher.iter(|| extractor.features(&crop).unwrap());
}

/// Each is loaded only if its benchmark is asked for.
pub fn networks(criterion: &mut Criterion) {
    let folder = LazyCell::new(checkpoints);
    let file = |name: &str| folder.path().join(name);
    let runtime = Runtime::default();
    let emoca = LazyCell::new(|| Emoca::load(&file("emoca.ckpt"), runtime).unwrap());
    criterion.bench_function("emoca-1", |bencher| one_crop(bencher, &*emoca, 3, 224));
    let emoca = LazyCell::new(|| Emoca::load(&file("emoca.ckpt"), Runtime::Int8).unwrap());
    criterion.bench_function("emoca-1-int8", |bencher| one_crop(bencher, &*emoca, 3, 224));
    let siglip = LazyCell::new(|| Siglip::cached(runtime).unwrap());
    criterion.bench_function("general-1", |bencher| one_crop(bencher, &*siglip, 1, 160));
    let emonet = LazyCell::new(|| EmoNet::load(&file("emonet.pth"), runtime).unwrap());
    criterion.bench_function("emonet-1", |bencher| one_crop(bencher, &*emonet, 3, 256));
    let dinov2 = LazyCell::new(|| Dinov2::load(&file("dinov2"), runtime).unwrap());
    criterion.bench_function("dinov2-1", |bencher| one_crop(bencher, &*dinov2, 3, 112));
}

/// From a decoded frame to arousal and valence, with `starter`. The frames play to and fro.
pub fn live(criterion: &mut Criterion) {
    let Ok(video) = env::var("AVC_BENCH_VIDEO") else { return };
    let video = Video::open(&Source::named(&video), &Capture::default()).unwrap();
    let mut frames: Vec<Frame> = video.take(FRAMES).map(Result::unwrap).collect();
    let finder = FaceFinder::load(Runtime::default()).unwrap();
    let extractor = FaceModel::built_in();
    let model = Model::starter();
    let mut pipeline = Pipeline::new(&finder, &extractor, &model, Settings::default()).unwrap();
    let mut time = 0.0;
    criterion.bench_function("live-1", |bencher| {
        // Only some frames run the detectors, so a sample is always whole rounds.
        bencher.iter_custom(|wanted| {
            let rounds = wanted.div_ceil(frames.len() as u64);
            let start = Instant::now();
            for _ in 0..rounds {
                for frame in &mut frames {
                    time += FRAME_SECONDS;
                    frame.time = time;
                    pipeline.push(frame).unwrap();
                }
                frames.reverse();
            }
            start.elapsed().mul_f64(wanted as f64 / (rounds as f64 * frames.len() as f64))
        })
    });
}
