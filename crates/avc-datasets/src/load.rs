//! From a listing to clips or bags, collecting every problem on the way.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_core::ndarray::Array2;
use avc_core::{Av, Bag, Clip, Origin, Samples};
use avc_features::{Scaling, Schema, Track, limits};

use crate::labels::{as_track, from_rows};
use crate::layouts::Target;
use crate::{Dataset, Entry, ErrorKind, Listing, Options, Problem};

/// The HRI-AVC paper removes frames whose head angle is above this.
pub(crate) const TURNED_AWAY: f32 = 50.0;

/// Counts of what the files held, before any preparation.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(crate) turned_away: Option<usize>,
    pub(crate) outliers: usize,
    pub(crate) rates: Vec<f64>,
}

pub(crate) struct Loaded {
    pub(crate) dataset: Dataset,
    pub(crate) problems: Vec<Problem>,
    pub(crate) tally: Tally,
}

struct Sample<'a> {
    entry: &'a Entry,
    path: PathBuf,
    features: Array2<f32>,
    /// Empty for a bag.
    labels: Vec<Av>,
    fps: Option<f64>,
}

struct Loader<'a> {
    listing: &'a Listing,
    options: &'a Options,
    schema: Schema,
    first: Option<PathBuf>,
    warnings: Vec<String>,
    problems: Vec<Problem>,
    tally: Tally,
}

pub(crate) fn load(path: &Path, listing: &Listing, options: &Options) -> Result<Loaded, Problem> {
    options.fps.map(|fps| limits::check_rate(path, fps)).transpose()?;
    let has_bags = listing.entries.iter().any(|entry| entry.bag_label().is_some());
    let mut schema = Schema::new(0);
    (schema.scale, schema.extractor) = (listing.scale(), listing.metadata.extractor.clone());
    schema.preparation = if has_bags { options.for_bags() } else { options.preparation.clone() };
    let mut loader = Loader {
        listing,
        options,
        schema,
        first: None,
        warnings: listing.warnings.clone(),
        problems: listing.problems.clone(),
        tally: Tally::default(),
    };

    let mut samples = Vec::new();
    for entry in &listing.entries {
        match loader.read(entry) {
            Ok(sample) => samples.push(sample),
            Err(problem) if has_bags && problem.kind() == ErrorKind::NoUsableFrames => {
                loader.warnings.push(format!("{problem}; the bag is left out"))
            }
            Err(problem) => loader.problems.push(problem),
        }
    }
    let Loader { mut schema, mut warnings, mut problems, mut tally, .. } = loader;
    if samples.is_empty() && problems.is_empty() {
        problems.push(Problem::new(
            ErrorKind::NoUsableFrames,
            path,
            "no usable frames: the dataset is empty",
        ));
    }
    let mut spellings = BTreeMap::new();
    let mut subjects = samples.iter().map(|sample| sample.entry.origin.subject());
    if let Some((first, other)) = subjects.find_map(|subject| {
        Some((*spellings.entry(subject.to_lowercase()).or_insert(subject), subject))
            .filter(|(first, other)| first != other)
    }) {
        warnings.push(format!("the subjects `{first}` and `{other}` count as two people; if they are one, spell them alike"));
    }
    tally.rates = samples.iter().filter_map(|sample| sample.fps).collect();
    tally.rates.sort_by(f64::total_cmp);
    let usual =
        tally.rates.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0]);
    schema.fps = options.fps.or(usual);
    if let (Some(fps), unknown @ 1..) = (schema.fps, samples.len() - tally.rates.len()) {
        warnings.push(format!(
            "{unknown} feature files state no rate, and are taken to be at {fps} fps"
        ));
    }
    tally.rates.dedup();
    if options.preparation.per_person {
        standardise_each_person(&mut samples);
    }

    let (mut clips, mut bags, mut declared) = (Vec::new(), Vec::new(), BTreeMap::new());
    for Sample { entry, path, features, labels, fps } in samples {
        let origin = entry.origin.clone();
        declared.extend(entry.part.map(|part| (origin.id().to_owned(), part)));
        match entry.bag_label() {
            Some((label, comfort)) => {
                bags.push(Bag::new(origin, features, label).with_comfort(comfort))
            }
            None => match clip_at_rate(&path, origin, features, &labels, fps.zip(schema.fps)) {
                Ok(clip) => clips.push(clip),
                Err(problem) => problems.push(problem),
            },
        }
    }
    let samples = if has_bags { Samples::Bags(bags) } else { Samples::Clips(clips) };
    Ok(Loaded { dataset: Dataset { samples, schema, declared, warnings }, problems, tally })
}

impl<'a> Loader<'a> {
    fn read(&mut self, entry: &'a Entry) -> Result<Sample<'a>, Problem> {
        let (track, labels) =
            (self.read_track(entry), entry.read_labels(self.schema.scale, self.options.trim));
        if let (Err(problem), Err(_)) = (&track, &labels) {
            self.problems.push(problem.clone());
        }
        let (mut labels, mut track) = (labels?, track?);
        if entry.bag_label().is_some_and(|(label, _)| !label.is_valid()) {
            return Err(Problem::new(
                ErrorKind::NoUsableFrames,
                track.path(),
                format!("`{}` has no label", entry.origin.id()),
            ));
        }
        // At SEWA's own rate, a difference in length is a mistake that aligning by time would hide.
        if let (Target::Apart(_), Some(labels)) = (&entry.target, &mut labels) {
            labels.times.take_if(|times| {
                times
                    .get(1)
                    .zip(track.fps())
                    .is_none_or(|(step, fps)| (step * fps - 1.0).abs() < 1e-6)
            });
        }
        let mut labels = labels
            .map(|labels| labels.align(&mut track, self.options, &mut self.warnings))
            .transpose()?
            .unwrap_or_default();
        self.tally.outliers += track.outliers();
        if let Some(angles) = track.head_angles() {
            *self.tally.turned_away.get_or_insert(0) +=
                angles.iter().filter(|&&angle| angle > TURNED_AWAY).count();
        }
        track.prepare(&self.schema.preparation)?;
        self.match_first(&mut track)?;
        if let (Some(fps), Some(times), false) = (track.fps(), track.times(), labels.is_empty()) {
            let mut of_labels = as_track(track.path(), &labels)?;
            of_labels.set_times(times)?;
            [&mut track, &mut of_labels].into_iter().try_for_each(|uneven| uneven.resample(fps))?;
            labels = from_rows(&of_labels.into_features());
        }
        self.warnings
            .extend(track.notes().iter().map(|note| format!("{}: {note}", track.path().display())));
        Ok(Sample {
            entry,
            path: track.path().to_owned(),
            fps: track.fps(),
            labels,
            features: track.into_features(),
        })
    }

    fn read_track(&self, entry: &Entry) -> Result<Track, Problem> {
        let (metadata, wanted) = (&self.listing.metadata, &self.options.columns);
        let columns = if wanted.is_empty() { &metadata.feature_names } else { wanted };
        let mut track = Track::read_columns(&entry.features.clone()?, columns)?;
        track.set_names(&metadata.feature_names)?;
        if !wanted.iter().any(|name| name.ends_with('*')) {
            track.arrange(wanted)?;
        }
        entry.pose.as_ref().map_or(Ok(()), |pose| track.read_pose(pose))?;
        entry
            .fps
            .or(track.fps())
            .or(self.options.fps)
            .or(metadata.fps)
            .map_or(Ok(()), |fps| track.set_fps(fps))?;
        Ok(track)
    }

    /// The first track sets the width and the order of the names.
    fn match_first(&mut self, track: &mut Track) -> Result<(), Problem> {
        let Some(first) = &self.first else {
            (self.schema.width, self.schema.names) =
                (track.features().ncols(), track.names().to_vec());
            self.first = Some(track.path().to_owned());
            return Ok(());
        };
        track.arrange(&self.schema.names)?;
        match track.features().ncols() {
            width if width == self.schema.width => Ok(()),
            width => Err(Problem::new(
                ErrorKind::Mismatch,
                track.path(),
                format!(
                    "{width} features in a frame, but {} has {}",
                    first.display(),
                    self.schema.width
                ),
            )),
        }
    }
}

fn standardise_each_person(samples: &mut [Sample]) {
    let mut people: BTreeMap<&str, Vec<&mut Array2<f32>>> = BTreeMap::new();
    for sample in samples {
        people.entry(sample.entry.origin.subject()).or_default().push(&mut sample.features);
    }
    for tracks in people.into_values() {
        if let Some(scaling) = Scaling::fit(tracks.iter().map(|track| track.view())) {
            tracks.into_iter().for_each(|track| scaling.apply(track.view_mut()));
        }
    }
}

/// Makes a clip, resampled from one rate to another if both are known.
pub(crate) fn clip_at_rate(
    path: &Path,
    origin: Origin,
    mut features: Array2<f32>,
    labels: &[Av],
    rates: Option<(f64, f64)>,
) -> Result<Clip, Problem> {
    let mut labels = labels.to_vec();
    if let Some((from, to)) = rates.filter(|(from, to)| from != to) {
        let resampled = |mut track: Track| {
            track.set_fps(from).and_then(|()| track.resample(to)).map(|()| track.into_features())
        };
        features = resampled(Track::named(path, features)?)?;
        labels = from_rows(&resampled(as_track(path, &labels)?)?);
    }
    let clip = Clip::new(origin, features, labels.into_iter().collect())
        .map_err(|cause| Problem::new(ErrorKind::Mismatch, path, cause))?;
    if !avc_core::AsClip::as_clip(&clip).valid_labels().any(Av::is_valid) {
        return Err(Problem::new(
            ErrorKind::NoUsableFrames,
            path,
            "no usable frames: none has both a face and a label",
        ));
    }
    Ok(clip)
}
