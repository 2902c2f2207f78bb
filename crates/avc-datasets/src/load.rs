//! From a listing to clips or bags, collecting every problem on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use avc_core::{AsClip, Av, Bag, Clip, Origin, Samples};
use avc_features::{FeatureChoice, FrontEnd, Reason, Schema, Track, limits};
use avc_jobs::{Message, message, set, setting};

use crate::layouts::Target;
use crate::{Dataset, Delay, Entry, ErrorKind, Labels, Listing, Options, Problem, TURNED_AWAY};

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
    track: Track,
    /// Empty for a bag.
    labels: Vec<Av>,
}

struct Loader<'a> {
    listing: &'a Listing,
    /// With only the delay that the labels are yet to get.
    options: Options,
    schema: Schema,
    first: Option<PathBuf>,
    /// The names of the columns that were given a role.
    with_roles: BTreeSet<String>,
    warnings: Vec<Message>,
    problems: Vec<Problem>,
    tally: Tally,
}

pub(crate) fn load(path: &Path, listing: &Listing, options: &Options) -> Result<Loaded, Problem> {
    if let Some(fps) = options.fps {
        limits::check_rate(path, fps)?;
    }
    let reading = listing.reading(path, options)?;
    let mut loader = Loader {
        listing,
        options: Options {
            delay: Some(Delay::Seconds(reading.delay)),
            hold_labels: options.hold_labels.or(reading.schema.hold_labels.then_some(true)),
            roles: reading.schema.roles.clone(),
            ..options.clone()
        },
        schema: reading.schema,
        first: None,
        with_roles: BTreeSet::new(),
        warnings: [listing.warnings.clone(), reading.warnings].concat(),
        problems: listing.problems.clone(),
        tally: Tally::default(),
    };
    let mut samples = loader.read_all();
    if samples.is_empty() && loader.problems.is_empty() {
        let cause = "no usable frames: the dataset is empty";
        loader.problems.push(Problem::new(ErrorKind::NoUsableFrames, path, cause));
    }

    loader.warn_of_idle_settings(path, &samples);
    loader.choose_rate(&samples);

    let mut people: BTreeMap<&str, Vec<&mut Track>> = BTreeMap::new();
    for sample in &mut samples {
        people.entry(sample.entry.origin.subject()).or_default().push(&mut sample.track);
    }
    for tracks in people.into_values() {
        FrontEnd::new(&loader.schema).standardise_person(tracks);
    }
    Ok(loader.finish(samples))
}

impl<'a> Loader<'a> {
    fn read_all(&mut self) -> Vec<Sample<'a>> {
        let mut samples = Vec::new();
        for entry in &self.listing.entries {
            match self.read(entry) {
                Ok(sample) => samples.push(sample),
                Err(problem)
                    if entry.bag_label().is_some()
                        && problem.kind() == ErrorKind::NoUsableFrames =>
                {
                    self.warnings.push(message!("{problem}; the bag is left out"));
                }
                Err(problem) => self.problems.push(problem),
            }
        }
        samples
    }

    fn read(&mut self, entry: &'a Entry) -> Result<Sample<'a>, Problem> {
        let track = self.read_track(entry);
        let labels = entry.read_labels(self.schema.scale, &self.options);
        if let (Err(problem), Err(_)) = (&track, &labels) {
            self.problems.push(problem.clone());
        }
        let labels = labels?;
        let mut track = track?;
        let columns = track.columns().iter().chain(labels.iter().flat_map(Labels::columns));
        for column in columns {
            if column.reason == Reason::Given {
                self.with_roles.insert(column.name.clone());
            }
        }
        if entry.bag_label().is_some_and(|(label, _)| !self.schema.doubled(label).is_valid()) {
            let cause = format!("`{}` has no label", entry.origin.id());
            return Err(Problem::new(ErrorKind::NoUsableFrames, track.path(), cause));
        }
        // Labels with times show whether the features are on their clock.
        if labels.as_ref().is_none_or(|labels| labels.times.is_none()) {
            track.check_clock(self.stated_rate(entry))?;
        }
        let mut labels = match labels {
            Some(labels) => self.align(entry, labels, &mut track)?,
            None => Vec::new(),
        };
        self.tally.outliers += track.outliers();
        if let Some(angles) = track.head_angles() {
            let turned_away = angles.iter().filter(|&&angle| angle > TURNED_AWAY).count();
            *self.tally.turned_away.get_or_insert(0) += turned_away;
        }
        FrontEnd::new(&self.schema).prepare(&mut track)?;
        self.match_first(&track)?;
        if !labels.is_empty()
            && let Some(fps) = track.fps()
        {
            labels = resample_together(&mut track, &labels, fps)?;
        }
        let warnings = track
            .warnings()
            .iter()
            .map(|warning| message!("{}: {warning}", track.path().display()));
        self.warnings.extend(warnings);
        Ok(Sample { entry, track, labels })
    }

    fn read_track(&self, entry: &Entry) -> Result<Track, Problem> {
        let metadata = &self.listing.metadata;
        let applied = metadata.applied.clone().unwrap_or_default();
        let wanted = &self.options.columns;
        let mut choice = FeatureChoice::default();
        // The first file settles the columns, whatever the cells of a later one look like.
        let names = [wanted.as_slice(), &metadata.feature_names, self.schema.columns()];
        choice.names =
            names.into_iter().find(|names| !names.is_empty()).unwrap_or_default().to_vec();
        choice.roles = self.options.roles.clone();
        if let Some(followed) = &self.options.followed {
            choice.width = Some(followed.width);
        } else if self.first.is_some() {
            choice.width = Some(self.schema.width);
        }
        let mut track = match &entry.in_memory {
            Some(track) => Track::clone(track),
            None => choice.read(&entry.features.clone()?)?,
        };
        track.set_names(&metadata.feature_names)?;
        track.set_applied(applied.features);
        if track.columns().is_empty() && !wanted.iter().any(|name| name.ends_with('*')) {
            track.arrange(wanted)?;
        }
        if let Some(pose) = &entry.pose {
            track.read_pose(pose)?;
        }
        track.settle_rate(self.stated_rate(entry))?;
        if let Some(fps) = entry.fps.or(track.fps()).or(self.listing.usual_fps) {
            track.set_fps(fps)?;
        }
        Ok(track)
    }

    fn stated_rate(&self, entry: &Entry) -> Option<f64> {
        entry.fps.or(self.listing.metadata.fps).or(self.options.fps)
    }

    fn align(
        &mut self,
        entry: &Entry,
        mut labels: Labels,
        track: &mut Track,
    ) -> Result<Vec<Av>, Problem> {
        if self.first.is_none() {
            self.schema.only = labels.only();
        }
        labels.check_dimensions(self.schema.only)?;
        // At SEWA's own rate, a difference in length is a mistake that aligning by time would hide.
        if matches!(entry.target, Target::Sewa(_)) && track.fps() == self.listing.usual_fps {
            labels.times = None;
        }

        // A model's delay is in seconds, and input that states no rate is taken to be at the model's.
        if self.options.delay_seconds() != 0.0
            && track.times().is_none()
            && labels.times.is_none()
            && let Some(fps) = self.options.followed.as_ref().and_then(|schema| schema.fps)
        {
            track.set_fps(fps)?;
        }
        labels.align(track, &self.options, &mut self.warnings)
    }

    /// The first track sets the width and the order of the names.
    fn match_first(&mut self, track: &Track) -> Result<(), Problem> {
        let width = track.features().ncols();
        let Some(first) = &self.first else {
            self.schema.width = width;
            self.schema.names = track.names().to_vec();
            self.first = Some(track.path().to_owned());
            return Ok(());
        };
        if width == self.schema.width {
            return Ok(());
        }
        let cause = format!(
            "{width} features in a frame, but {} has {}",
            first.display(),
            self.schema.width
        );
        Err(Problem::new(ErrorKind::Mismatch, track.path(), cause))
    }

    fn warn_of_idle_settings(&mut self, path: &Path, samples: &[Sample]) {
        let path = path.display();
        let is_own = self.options.followed.is_none();
        if let Some(only) = self.schema.only {
            self.warnings.push(message!(
                "{path}: its labels have only {only}, so {} is neither learned nor scored",
                only.other()
            ));
        }
        if is_own && !self.listing.has_bags() {
            for name in self.options.roles.unmatched(self.with_roles.iter().map(String::as_str)) {
                self.warnings.push(message!(
                    "{path}: no file has a column `{name}`, so its role has no effect"
                ));
            }
        }
        let without_pose =
            samples.iter().filter(|sample| sample.track.applied().max_angle.is_none()).count();
        // Bags have a limit by default, so their models have one whether or not they met a pose.
        if let Some(limit) = self.options.preparation().max_angle
            && without_pose > 0
            && (is_own || !self.listing.has_bags())
        {
            self.warnings.push(message!(
                "{path}: {without_pose} feature files have no head pose, so \
                 {} ({limit}°) has no effect on them; give the manifest a \
                 `pose` column",
                setting("max_angle")
            ));
        }
        if is_own
            && !self.options.columns.is_empty()
            && self.schema.names.is_empty()
            && !samples.is_empty()
        {
            self.warnings.push(message!(
                "{path}: its features have no names, so {} has no effect",
                setting("columns")
            ));
        }
    }

    /// The one that was asked for, or else the most common.
    fn choose_rate(&mut self, samples: &[Sample]) {
        let mut rates: Vec<f64> = samples.iter().filter_map(|sample| sample.track.fps()).collect();
        rates.sort_by(f64::total_cmp);
        let usual = rates.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0]);
        self.schema.fps = self.options.fps.or(usual);
        // A bag is never resampled, and needs no rate.
        if let Some(usual) = usual
            && !self.listing.has_bags()
            && let Some(sample) = samples.iter().find(|sample| sample.track.fps().is_none())
        {
            let cause = message!(
                "it states no rate, and other files have {usual} fps; give the manifest an `fps` \
                 column, or {}",
                set("fps")
            );
            self.problems.push(Problem::new(ErrorKind::Mismatch, sample.track.path(), cause));
        }
        rates.dedup();
        self.tally.rates = rates;
    }

    fn finish(self, samples: Vec<Sample>) -> Loaded {
        let Self { listing, options, schema, warnings, mut problems, tally, .. } = self;
        let mut clips = Vec::new();
        let mut bags = Vec::new();
        let mut declared = BTreeMap::new();
        let mut unnamed_subjects = BTreeSet::new();
        for Sample { entry, track, labels } in samples {
            let origin = entry.origin.clone();
            if let Some(part) = entry.part {
                declared.insert(origin.id().to_owned(), part);
            }
            if !entry.has_subject {
                unnamed_subjects.insert(origin.subject().to_owned());
            }
            match entry.bag_label() {
                Some((label, comfort)) => {
                    let label = schema.doubled(label);
                    bags.push(Bag::new(origin, track.into_features(), label).with_comfort(comfort))
                }
                None => match clip_at_rate(origin, track, labels, schema.fps) {
                    Ok(clip) => clips.push(clip),
                    Err(problem) => problems.push(problem),
                },
            }
        }
        let samples = if listing.has_bags() { Samples::Bags(bags) } else { Samples::Clips(clips) };
        let sources = listing.sources().into();
        Loaded {
            dataset: Dataset {
                samples,
                schema,
                declared: declared.into(),
                unnamed_subjects: unnamed_subjects.into(),
                warnings,
                sources,
                features_from: options.features_from,
            },
            problems,
            tally,
        }
    }
}

/// Resamples a track, and gives its labels at the new frames.
fn resample_together(track: &mut Track, labels: &[Av], fps: f64) -> Result<Vec<Av>, Problem> {
    let mut of_labels = Track::of_labels(track.path(), labels)?;
    if let Some(times) = track.times() {
        of_labels.set_times(times)?;
    }
    track.resample(fps)?;
    of_labels.resample(fps)?;
    Ok(of_labels.labels())
}

/// Makes a clip of evenly spaced frames and their labels, at `fps` if both rates are known.
///
/// # Errors
/// If no frame has both a face and a label.
pub fn clip_at_rate(
    origin: Origin,
    mut track: Track,
    mut labels: Vec<Av>,
    fps: Option<f64>,
) -> Result<Clip, Problem> {
    let path = track.path().to_owned();
    if let Some(own) = track.fps()
        && let Some(fps) = fps
        && own != fps
    {
        track = Track::named(&path, track.into_features())?;
        track.set_fps(own)?;
        labels = resample_together(&mut track, &labels, fps)?;
    }
    let clip = Clip::new(origin, track.into_features(), labels.into_iter().collect())
        .map_err(|cause| Problem::new(ErrorKind::Mismatch, &path, cause))?;
    if !clip.as_clip().valid_labels().any(Av::is_valid) {
        let cause = "no usable frames: none has both a face and a label";
        return Err(Problem::new(ErrorKind::NoUsableFrames, &path, cause));
    }
    Ok(clip)
}
