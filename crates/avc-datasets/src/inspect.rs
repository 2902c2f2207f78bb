use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use avc_core::{Av, Dimension, LabelScale, Origin, Part, usable_rows};
use avc_jobs::{Message, message};
use serde::Serialize;

use crate::load::{Loaded, load};
use crate::wording::some_of;
use crate::{Error, Layout, Listing, Options, TURNED_AWAY, check_leaks};

const BINS: usize = 10;

#[derive(Clone, Debug, Default, Serialize)]
struct Spread {
    min: Option<f32>,
    max: Option<f32>,
    mean: Option<f32>,
    histogram: [usize; BINS],
}

/// What a dataset holds, and everything that is wrong with it. Print it, or serialise it.
///
/// ```
/// use avc_datasets::{Inspection, Options};
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
///
/// let manifest = "id,subject,features,labels\na,p1,lost.npy,lost.csv\n";
/// std::fs::write(folder.join("manifest.csv"), manifest)?;
/// let inspection = Inspection::of(folder, &Options::default())?;
/// assert!(inspection.problems().iter().any(|problem| problem.to_string().contains("lost.npy")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Inspection {
    layout: Layout,
    people: usize,
    clips: usize,
    bags: usize,
    frames: usize,
    width: usize,
    feature_names: Vec<String>,
    rates: Vec<f64>,
    extractor: Option<String>,
    /// Frames without a face or without a label.
    invalid_frames: usize,
    frames_without_face: usize,
    frames_turned_away: Option<usize>,
    outliers: usize,
    split: Vec<(Part, usize)>,
    label_range: LabelScale,
    #[serde(flatten)]
    labels: Av<Spread>,
    warnings: Vec<Message>,
    problems: Vec<Message>,
}

impl Inspection {
    /// Reads all that can be read.
    ///
    /// # Errors
    /// Only if the folder cannot be listed as a dataset at all, if `fps` is no possible rate, or if
    /// the options contradict what the dataset records. Anything else is among its `problems`.
    pub fn of(path: &Path, options: &Options) -> Result<Self, Error> {
        let mut listing = Listing::require(path, options)?;
        listing.unify_subjects(&mut Default::default());
        let Loaded { dataset, problems, tally } = load(path, &listing, options)?;
        let samples = dataset.samples();
        let schema = dataset.schema();
        let mut warnings = dataset.warnings().to_vec();
        let mut problems: Vec<Message> = problems.iter().map(Message::of).collect();
        if !dataset.declared.is_empty() {
            match dataset.split(None, 0).and_then(|split| check_leaks(samples, &split)) {
                Ok(people) if people.is_empty() => {}
                Ok(people) => warnings
                    .push(message!("in both the train and the test split: {}", people.join(", "))),
                Err(leak @ Error::Leak { .. }) => problems.push(Message::of(leak)),
                Err(other) => warnings.push(Message::of(other)),
            }
        }

        let mut labels = Av::<Spread>::default();
        let mut labelled = 0;
        for label in samples.labels() {
            labels.arousal.add(label.arousal, schema.scale);
            labels.valence.add(label.valence, schema.scale);
            labelled += 1;
        }
        if let Some(mean) = Av::mean(samples.labels()) {
            labels.arousal.mean = Some(mean.arousal);
            labels.valence.mean = Some(mean.valence);
        }
        match schema.only {
            Some(Dimension::Arousal) => labels.valence = Spread::default(),
            Some(Dimension::Valence) => labels.arousal = Spread::default(),
            None => {}
        }
        let frames: usize = samples.features().map(|features| features.nrows()).sum();
        let frames_without_face =
            samples.features().flat_map(usable_rows).filter(|usable| !usable).count();
        let declared =
            |part| (part, dataset.declared.values().filter(|&&declared| declared == part).count());
        Ok(Self {
            layout: listing.layout,
            people: samples.origins().map(Origin::subject).collect::<BTreeSet<_>>().len(),
            clips: samples.clips().len(),
            bags: samples.bags().len(),
            frames,
            width: schema.width,
            feature_names: schema.names.clone(),
            rates: tally.rates,
            extractor: schema.extractor.clone(),
            invalid_frames: if samples.clips().is_empty() {
                frames_without_face
            } else {
                frames - labelled
            },
            frames_without_face,
            frames_turned_away: tally.turned_away,
            outliers: tally.outliers,
            split: Part::ALL.into_iter().map(declared).filter(|(_, count)| *count > 0).collect(),
            label_range: schema.scale,
            labels,
            warnings,
            problems,
        })
    }

    /// Everything that keeps [`Dataset::open`](crate::Dataset::open) or training from working.
    pub fn problems(&self) -> &[Message] {
        &self.problems
    }
}

impl Spread {
    fn add(&mut self, value: f32, scale: LabelScale) {
        self.min = Some(value.min(self.min.unwrap_or(value)));
        self.max = Some(value.max(self.max.unwrap_or(value)));
        let share = scale.convert(value, LabelScale::UNIT);
        let bin = (share * BINS as f32) as usize;
        self.histogram[bin.min(BINS - 1)] += 1;
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.clips + self.bags;
        let kind = if self.bags > 0 { "bags" } else { "clips" };
        writeln!(
            f,
            "{} dataset: {} people, {count} {kind}, {} frames of {} features",
            self.layout, self.people, self.frames, self.width
        )?;
        let rates: Vec<String> = self.rates.iter().map(|rate| format!("{rate} fps")).collect();
        if rates.is_empty() {
            writeln!(f, "rate       not stated")?;
        } else {
            writeln!(f, "rate       {}", rates.join(", "))?;
        }
        if !self.feature_names.is_empty() {
            writeln!(f, "features   {}", some_of(&self.feature_names))?;
        }
        if let Some(extractor) = &self.extractor {
            writeln!(f, "extractor  {extractor}")?;
        }
        writeln!(
            f,
            "invalid    {} frames, {} of them without a usable face",
            self.invalid_frames, self.frames_without_face
        )?;
        if let Some(frames) = self.frames_turned_away {
            writeln!(f, "turned     {frames} frames beyond {TURNED_AWAY}°")?;
        }
        writeln!(f, "outliers   {} values beyond ±4", self.outliers)?;
        for (part, count) in &self.split {
            writeln!(f, "{part:11}{count} {kind}")?;
        }
        for (name, spread) in self.labels.as_ref().named() {
            let Spread { min: Some(min), max: Some(max), mean: Some(mean), .. } = spread else {
                continue;
            };
            writeln!(
                f,
                "\n{name}: {min:.3} to {max:.3}, mean {mean:.3}, on the scale {}",
                self.label_range
            )?;
            let most = spread.histogram.into_iter().max().unwrap_or(1);
            for (bin, count) in spread.histogram.into_iter().enumerate() {
                let from = LabelScale::UNIT.convert(bin as f32 / BINS as f32, self.label_range);
                let bar = "#".repeat((40 * count).div_ceil(most));
                writeln!(f, "  from {from:7.2} {count:9} {bar}")?;
            }
        }
        write_findings(f, &self.warnings, &self.problems)
    }
}

pub(crate) fn write_findings(
    f: &mut fmt::Formatter<'_>,
    warnings: &[Message],
    problems: &[Message],
) -> fmt::Result {
    writeln!(f)?;
    for warning in warnings {
        writeln!(f, "warning: {warning}")?;
    }
    for problem in problems {
        writeln!(f, "problem: {problem}")?;
    }
    write!(f, "{} problems", problems.len())
}
