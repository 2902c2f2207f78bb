//! The parsers that we wrote, under libFuzzer. Any input must give a result or an error, never a panic.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;

use avc_datasets::{FileInspection, Inspection, Labels, Listing, Options};
use avc_experiments::ScoreSettings;
use avc_features::Track;
use avc_models::Model;
use avc_vision::{Dinov2, EmoNet, Emoca, Runtime, Siglip};

#[allow(dead_code)]
#[path = "../../crates/avc-vision/src/input/video/damage.rs"]
mod damage;
#[allow(dead_code)]
#[path = "../../crates/avc-vision/src/input/video/log.rs"]
mod ffmpeg_log;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("AVC_FUZZ").expect("AVC_FUZZ names the target"));
static FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::var_os("AVC_FUZZ_FOLDER").expect("a folder is named").into());

fn file(name: &str, bytes: &[u8]) -> PathBuf {
    std::fs::write(FOLDER.join(name), bytes).unwrap();
    FOLDER.join(name)
}

/// One input stands for several files, with a zero byte between them.
fn files<const N: usize>(names: [&str; N], bytes: &[u8]) -> [PathBuf; N] {
    let mut parts = bytes.splitn(N, |&byte| byte == 0);
    names.map(|name| file(name, parts.next().unwrap_or_default()))
}

/// The input's length picks them, so that every seed stays a plain file.
fn options(bytes: &[u8]) -> Options {
    let mut options = Options::default();
    options.trim = bytes.len() & 1 > 0;
    options.hold_labels = (bytes.len() & 2 > 0).then_some(true);
    options.fps = (bytes.len() & 4 > 0).then_some(25.0);
    options.dimension = (bytes.len() & 8 > 0).then_some(avc_core::Dimension::Valence);
    options
}

fn run(bytes: &[u8]) {
    let options = options(bytes);
    match TARGET.as_str() {
        "table" => {
            let path = file("table.csv", bytes);
            _ = Track::read(&path);
            _ = FileInspection::of(&path, &options).map(|found| found.to_string());
        }
        "score" => {
            let [truth, predicted] = files(["truth.csv", "predicted.csv"], bytes);
            let mut settings = ScoreSettings::default();
            settings.labels = options;
            settings.against = Some(predicted.clone());
            _ = settings.run(&truth, &predicted, &|_| ()).map(|scored| scored.to_string());
        }
        "dataset" => {
            files(["features.csv", "labels.csv", "dataset.toml"], bytes);
            file("manifest.csv", b"id,subject,features,labels\na,p,features.csv,labels.csv");
            _ = Inspection::of(&FOLDER, &options).map(|found| found.to_string());
        }
        "manifest" => {
            let path = file("manifest.csv", bytes);
            _ = Listing::find(&path, &options);
            _ = Listing::of_ratings(
                &path,
                &FOLDER,
                &[("clip".into(), FOLDER.join("clip"))],
                &options,
                false,
                None,
            );
            _ = avc_datasets::Events::read(
                &path,
                &FOLDER,
                &[("clip".into(), FOLDER.join("clip"))],
                true,
                None,
            );
        }
        "json" => _ = Labels::read(&file("labels.json", bytes), None, &options),
        "xlsx" => _ = Track::read(&file("table.xlsx", bytes)),
        "array" => {
            _ = Track::read(&file(if bytes.starts_with(b"PK") { "a.npz" } else { "a.npy" }, bytes))
        }
        "model" => _ = Model::from_bytes("model".as_ref(), bytes),
        "checkpoint" => {
            let path = file("weights.pth", bytes);
            _ = Emoca::load(&path, Runtime::Rten);
            _ = Dinov2::load(&path, Runtime::Rten);
            _ = Siglip::load(&path, Runtime::Rten);
            _ = EmoNet::load(&path, Runtime::Rten);
        }
        "log" => {
            let mut log =
                ffmpeg_log::Log::new("marker", "a\nb.mp4", damage::Damage::of(damage::Input::File));
            String::from_utf8_lossy(bytes).lines().for_each(|line| _ = log.read(line));
            _ = log.cut_off().or(log.late_complaint());
        }
        other => panic!("there is no target `{other}`"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| run(bytes));
