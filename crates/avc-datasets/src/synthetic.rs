//! Synthetic data with a real signal, for trying things out. No face is behind it.

use std::path::Path;

use avc_core::ndarray::Array2;
use avc_core::{Av, Bag, Clip, LabelScale, Origin, SeededRng};
use avc_features::{Schema, write_npy, write_table};
use avc_jobs::{FileError, Job, NO_INPUTS, Outputs};
use serde::{Deserialize, Serialize};

use crate::Dataset;

const WIDTH: usize = 50;
const BAG_WIDTH: usize = 32;
const KEY_FRAMES: usize = 3;
/// The people whom the HRI-AVC paper keeps.
const BAG_PEOPLE: [usize; 8] = [1, 2, 4, 6, 7, 8, 9, 12];

/// How one dimension of a clip's labels drifts.
#[derive(Clone, Copy)]
struct Wave {
    centre: f64,
    pace: f64,
    phase: f64,
}

impl Wave {
    fn draw(rng: &mut SeededRng, is_rare: bool) -> Self {
        let centre = if is_rare { rng.uniform(-0.7, 0.6) } else { 0.2 + 0.1 * rng.normal() };
        let pace = rng.uniform(0.01, 0.05);
        let phase = rng.uniform(0.0, 6.3);
        Self { centre, pace, phase }
    }

    fn at(self, frame: usize) -> f32 {
        let swing = 0.2 * (self.pace * frame as f64 + self.phase).sin();
        (self.centre + swing).clamp(-1.0, 1.0) as f32
    }
}

/// Arousal is drawn first.
fn draw_both<T>(mut draw: impl FnMut() -> T) -> Av<T> {
    Av { arousal: draw(), valence: draw() }
}

/// How arousal and valence show in the features: the same for everyone.
fn directions(width: usize) -> Vec<Av> {
    let mut rng = SeededRng::new(0, "synthetic directions", width as u64);
    (0..width).map(|_| draw_both(|| rng.normal() as f32)).collect()
}

fn neutral_face(seed: u64, person: usize, width: usize, spread: f64) -> Vec<f32> {
    let mut rng = SeededRng::new(seed, "synthetic person", person as u64);
    (0..width).map(|_| (spread * rng.normal()) as f32).collect()
}

/// Clips of 50 noisy coefficients at 50 fps, named like SEWA's segments. Labels drift smoothly in
/// -1..1, and four clips in five are mildly positive.
///
/// ```
/// let data = avc_datasets::synthetic::clips(3, 2, 100, 0);
/// assert_eq!(data.samples().len(), 6);
/// assert_eq!(data.samples().clips()[0].features().dim(), (100, 50));
/// ```
pub fn clips(people: usize, clips_each: usize, frames: usize, seed: u64) -> Dataset {
    let directions = directions(WIDTH);
    let clip = |index: usize| {
        let person = index / clips_each;
        let take = index % clips_each;
        let mut rng = SeededRng::new(seed, "synthetic clip", index as u64);
        let is_rare = rng.below(5) == 0;
        let waves = draw_both(|| Wave::draw(&mut rng, is_rare));
        let labels: Vec<Av> = (0..frames).map(|frame| waves.map(|wave| wave.at(frame))).collect();
        let neutral = neutral_face(seed, person, WIDTH, 0.25);
        let features = Array2::from_shape_fn((frames, WIDTH), |(frame, column)| {
            let label = labels[frame];
            let direction = directions[column];
            neutral[column]
                + 0.7 * (label.arousal * direction.arousal + label.valence * direction.valence)
                + 0.8 * rng.normal() as f32
        });
        let session = format!("S{:03}", person / 2 + 1);
        let subject = format!("P{:03}", person + 1);
        let id = format!(
            "SAH_C{}_{session}_{subject}_VC1_{:06}_{:06}",
            person / 2 % 6 + 1,
            take * frames + 1,
            (take + 1) * frames
        );
        let origin = Origin::new(id, subject).in_trial(session);
        Clip::new(origin, features, labels.into_iter().collect()).ok()
    };
    let mut schema = Schema::new(WIDTH);
    schema.fps = Some(50.0);
    Dataset::new((0..people * clips_each).filter_map(clip).collect::<Vec<_>>(), schema)
}

/// Bags of 20 to 40 frames of 32 features for the HRI-AVC paper's 8 people, with labels in 0..1.
/// Three frames of a bag show its label, and their first feature is above 1. The others show
/// unrelated labels.
pub fn bags(trials: usize, iterations: usize, seed: u64) -> Dataset {
    let directions = directions(BAG_WIDTH);
    let bag = |index: usize| {
        let person = BAG_PEOPLE[index / iterations / trials];
        let trial = index / iterations % trials;
        let iteration = index % iterations + 1;
        let mut rng = SeededRng::new(seed, "synthetic bag", index as u64);
        let draw = |rng: &mut SeededRng| {
            draw_both(|| (rng.uniform(0.1, 0.9) * 100.0).round() as f32 / 100.0)
        };
        let label = draw(&mut rng);
        let length = 20 + rng.below(21);
        // For each frame, whether it is a key frame, and the label that it shows.
        let mut frames = vec![(true, label); KEY_FRAMES];
        for _ in KEY_FRAMES..length {
            frames.push((false, draw(&mut rng)));
        }
        rng.shuffle(&mut frames);
        let neutral = neutral_face(seed, person, BAG_WIDTH, 0.15);
        let features = Array2::from_shape_fn((frames.len(), BAG_WIDTH), |(frame, column)| {
            let (is_key, shown) = frames[frame];
            if column == 0 {
                let mark = if is_key { 3.0 } else { 0.0 };
                return (mark + rng.uniform(-0.5, 0.5)) as f32;
            }
            let direction = directions[column];
            neutral[column]
                + (shown.arousal - 0.5) * direction.arousal
                + (shown.valence - 0.5) * direction.valence
                + 0.1 * rng.normal() as f32
        });
        let id = format!("P{person:02}_T{trial:02}_I{iteration:02}");
        let origin = Origin::new(id, format!("P{person:02}")).in_trial(format!("T{trial:02}"));
        Bag::new(origin, features, label)
            .with_comfort(Some((label.valence + 1.0 - label.arousal) / 2.0))
    };
    let mut schema = Schema::new(BAG_WIDTH);
    schema.scale = LabelScale::UNIT;
    let count = BAG_PEOPLE.len() * trials * iterations;
    Dataset::new((0..count).map(bag).collect::<Vec<_>>(), schema)
}

/// Writes `sewa` and `hri-avc` into a folder, in the two corpora's layouts.
///
/// # Errors
/// If either is there and is not an earlier sample, or if a file cannot be written.
pub fn write_sample(folder: &Path, seed: u64) -> Result<(), avc_jobs::Error> {
    SampleSettings { seed: Some(seed), overwrite: false }.run(folder)
}

/// The settings of [`write_sample`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SampleSettings {
    /// Fixes all that is drawn. The default is 0.
    pub seed: Option<u64>,
    /// Replaces whatever has the two folders' names.
    pub overwrite: bool,
}

impl SampleSettings {
    /// Writes the sample.
    ///
    /// # Errors
    /// If a folder may not be replaced, or if a file cannot be written.
    pub fn run(&self, folder: &Path) -> Result<(), avc_jobs::Error> {
        let seed = self.seed.unwrap_or(0);
        let outputs = Outputs::new(Job::Sample, NO_INPUTS, self.overwrite);
        outputs.write_together(folder, &["sewa", "hri-avc"], NO_INPUTS, |draft| {
            write_sewa(&draft.join("sewa"), &clips(12, 5, 300, seed))?;
            Ok(write_hri(&draft.join("hri-avc"), &bags(6, 10, seed))?)
        })
    }
}

fn write_sewa(folder: &Path, data: &Dataset) -> Result<(), FileError> {
    for clip in data.samples().clips() {
        let id = clip.origin().id();
        write_npy(&folder.join(format!("features/{id}.npy")), clip.features())?;
        let titles = Av { arousal: "Arousal", valence: "Valence" };
        for (name, (values, title)) in clip.labels().zip(titles).named() {
            for rating in ["A", "V", "AV"] {
                let path = folder.join(format!("{id}/{id}_{title}_{rating}_Aligned.csv"));
                let row = |(frame, &value): (usize, &f32)| vec![frame.into(), value.into()];
                write_table(&path, &["frame_idx", name], values.iter().enumerate().map(row))?;
            }
        }
    }
    Ok(())
}

fn write_hri(folder: &Path, data: &Dataset) -> Result<(), FileError> {
    let mut rows = Vec::new();
    for bag in data.samples().bags() {
        let id = bag.origin().id();
        let reported = bag.label().map(|value| 2.0 * value);
        write_npy(&folder.join(format!("features/{id}.npy")), bag.features())?;
        std::fs::create_dir_all(folder.join(id)).map_err(FileError::at(folder))?;
        rows.push(vec![
            id.into(),
            reported.arousal.into(),
            reported.valence.into(),
            bag.comfort().map(|value| 2.0 * value).into(),
        ]);
    }
    write_table(&folder.join("reference.csv"), &["folder", "arousal", "valence", "comfort"], rows)
}
