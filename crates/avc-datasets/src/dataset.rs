use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::layouts::Spellings;
use avc_core::{Av, Bag, Clip, LabelScale, Origin, Part, Samples};
use avc_features::{Schema, Track};
use avc_jobs::{Call, Message, Observer, message, set_to, setting, warn};

use crate::load::{clip_at_rate, load};
use crate::{ArraySample, Error, ErrorKind, Listing, Options, Problem};

const MOST_WARNINGS: usize = 10;

/// Clips or bags in memory, all of one width, rate and label scale. Clones share the arrays.
///
/// ```
/// use avc_datasets::{Dataset, Options};
/// use std::fs::write;
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
///
/// write(folder.join("manifest.csv"), "id,subject,features,labels\na,p1,face.csv,labels.csv\n")?;
/// write(folder.join("face.csv"), "smile,brow\n0.5,0.1\n0.7,0.3\n")?;
/// write(folder.join("labels.csv"), "arousal,valence\n0.1,0.4\n0.2,0.6\n")?;
/// let data = Dataset::open(folder, &Options::default())?;
/// assert_eq!(data.schema().names, ["smile", "brow"]);
/// assert_eq!(data.samples().clips()[0].frames(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) samples: Samples,
    pub(crate) schema: Schema,
    pub(crate) declared: Arc<BTreeMap<String, Part>>,
    /// The subjects that are called after their file or array.
    pub(crate) unnamed_subjects: Arc<BTreeSet<String>>,
    pub(crate) warnings: Vec<Message>,
    pub(crate) sources: Arc<[PathBuf]>,
    /// What the user says of features whose extractor is not recorded.
    pub(crate) features_from: Option<String>,
}

impl Dataset {
    /// Reads a manifest dataset, a SEWA folder or an HRI-AVC folder.
    ///
    /// # Errors
    /// If a file cannot be read, or contradicts another or the options. The error holds every problem.
    pub fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        Self::open_all(&[path], options, None)
    }

    /// Prepares arrays as their files would be. With a `model`, they are prepared as its own data was.
    ///
    /// # Errors
    /// If a label is out of range, or the arrays differ in width or from their labels in length.
    pub fn of_arrays(
        samples: Vec<ArraySample>,
        options: &Options,
        model: Option<&Schema>,
    ) -> Result<Self, Error> {
        // Arrays in memory record nothing, and are taken for what the model needs, as by its own `predict`.
        let features_from =
            options.features_from.clone().or(model.and_then(|model| model.extractor.clone()));
        let options = &Options { features_from, ..options.clone() };
        let listing = Listing::of_arrays(samples, options)?;
        let read = |options: &Options| {
            Self::of_listing(Path::new("the arrays"), listing, options, &mut Spellings::new())
        };
        Ok(Self { sources: Arc::default(), ..Self::for_model(model, options, read)? })
    }

    fn for_model(
        model: Option<&Schema>,
        options: &Options,
        read: impl FnOnce(&Options) -> Result<Self, Error>,
    ) -> Result<Self, Error> {
        let Some(model) = model else { return read(options) };
        let mut data = read(&options.following(model))?;
        data.warnings.splice(..0, options.overruled_by(model));
        Ok(data)
    }

    fn of_listing(
        path: &Path,
        mut listing: Listing,
        options: &Options,
        spellings: &mut Spellings,
    ) -> Result<Self, Error> {
        listing.unify_subjects(spellings);
        let loaded = load(path, &listing, options)?;
        if loaded.problems.is_empty() {
            listing.check_scale(path, &loaded.dataset.samples, options)?;
            return Ok(loaded.dataset);
        }
        // This says more than each file's missing features would.
        if let Some((needed, own)) = options.followed.as_ref().zip(listing.metadata.extractor)
            && let Some(conflict) = needed.extractor_conflict(&own)
        {
            return Err(
                Problem::new(ErrorKind::Mismatch, path, message!("it has {conflict}")).into()
            );
        }
        Err(Error::Files(loaded.problems))
    }

    /// Reads several datasets as one, at the first one's rate and label scale. With a `model`, the features are
    /// chosen and prepared as they were for it.
    ///
    /// # Errors
    /// If one cannot be opened or there are no paths, if the datasets' features or
    /// delays conflict, if two recordings share an id, or if one has clips and another bags.
    pub fn open_all(
        paths: &[impl AsRef<Path>],
        options: &Options,
        model: Option<&Schema>,
    ) -> Result<Self, Error> {
        Self::for_model(model, options, |options| Self::open_and_join(paths, options))
    }

    fn open_and_join(paths: &[impl AsRef<Path>], options: &Options) -> Result<Self, Error> {
        let (first, others) =
            paths.split_first().ok_or(Error::Unjoinable("none is named".into()))?;
        let mut spellings = Spellings::new();
        let mut open = |path: &Path, options: &Options| {
            Self::of_listing(path, Listing::require(path, options)?, options, &mut spellings)
        };
        let mut all = open(first.as_ref(), options)?;
        // The others' columns are matched to the first one's by name.
        let following =
            Options { rating: Some(options.chosen_rating()), ..options.following(&all.schema) };
        if let Some(limit) = all.schema.preparation.max_angle
            && options.preparation().max_angle.is_none()
            && all.samples.bags().is_empty()
            && !others.is_empty()
        {
            all.warnings.push(message!(
                "the first dataset was stored without the frames beyond {limit}°, so the later \
                 ones lose them too"
            ));
        }
        for path in others.iter().map(AsRef::as_ref) {
            Listing::require(path, options)?.check_settings(path, options)?;
            all = all.join(open(path, &following)?)?;
        }
        Ok(all)
    }

    /// Clips or bags from memory.
    pub fn new(samples: impl Into<Samples>, schema: Schema) -> Self {
        Self {
            samples: samples.into(),
            schema,
            declared: Arc::default(),
            unnamed_subjects: Arc::default(),
            warnings: Vec::new(),
            sources: Arc::default(),
            features_from: None,
        }
    }

    /// The clips or bags.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// What its numbers mean.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Why its features cannot stand in for those that a model or another dataset has, if they cannot.
    pub fn conflict_with(&self, needed: &Schema) -> Option<Message> {
        let mut needed = needed.clone();
        needed.extractor = needed.extractor.or(self.features_from.clone());
        let own = &self.schema;
        needed
            .conflict(own)
            .or(needed.unrecorded_extractor(own))
            .or(needed.preparation_conflict(own))
    }

    /// The part that the manifest's `split` column gives a sample, or the recording that it was cut from.
    pub fn declared_part(&self, origin: &Origin) -> Option<Part> {
        self.declared.get(origin.id()).or_else(|| self.declared.get(origin.recording())).copied()
    }

    /// What was left out, tolerated or chosen while reading.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Tells an observer of the first few of its warnings.
    pub fn report_warnings(&self, observer: Observer) {
        for warning in self.warnings.iter().take(MOST_WARNINGS) {
            warn(observer, warning);
        }
        let untold = self.warnings.len().saturating_sub(MOST_WARNINGS);
        if untold > 0 {
            warn(observer, message!("and {untold} more; {} lists all", Call::Inspect));
        }
    }

    /// The files that it was read from.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// Only the samples whose origin passes the test.
    #[must_use]
    pub fn filter(&self, keep: impl Fn(&Origin) -> bool) -> Self {
        Self { warnings: self.warnings.clone(), ..self.with_samples(self.samples.filter(keep)) }
    }

    /// Each person's samples, in one pass.
    pub fn by_subject(&self) -> BTreeMap<&str, Self> {
        fn grouped<T: Clone>(items: &[T], origin: fn(&T) -> &Origin) -> BTreeMap<&str, Vec<T>> {
            let mut groups: BTreeMap<&str, Vec<T>> = BTreeMap::new();
            for item in items {
                groups.entry(origin(item).subject()).or_default().push(item.clone());
            }
            groups
        }
        let mut people = BTreeMap::new();
        for (subject, clips) in grouped(self.samples.clips(), Clip::origin) {
            people.insert(subject, self.with_samples(Samples::Clips(clips)));
        }
        for (subject, bags) in grouped(self.samples.bags(), Bag::origin) {
            people.insert(subject, self.with_samples(Samples::Bags(bags)));
        }
        people
    }

    fn with_samples(&self, samples: Samples) -> Self {
        Self {
            samples,
            schema: self.schema.clone(),
            declared: self.declared.clone(),
            unnamed_subjects: self.unnamed_subjects.clone(),
            warnings: Vec::new(),
            sources: self.sources.clone(),
            features_from: self.features_from.clone(),
        }
    }

    /// Cuts clips into bags of `frames` with their mean label. Bags stay as they are.
    #[must_use]
    pub fn into_bags(mut self, frames: NonZeroUsize) -> Self {
        if let Samples::Clips(clips) = &self.samples {
            let short = clips.iter().filter(|clip| clip.frames() < frames.get()).count();
            if short > 0 {
                self.warnings.push(message!(
                    "{short} clips are shorter than a bag of {frames} frames, and give none; \
                     {} is its length",
                    setting("window")
                ));
            }
            self.samples = Samples::Bags(clips.iter().flat_map(|clip| clip.bags(frames)).collect());
        }
        self
    }

    /// Resamples clips to `fps`, where both rates are known, and maps the labels to `scale`.
    ///
    /// # Errors
    /// If a clip cannot be resampled within the [`limits`](avc_features::limits), or is left
    /// without a frame that has both a face and a label.
    pub fn convert(mut self, fps: Option<f64>, scale: LabelScale) -> Result<Self, Error> {
        let changes_rate = self.schema.fps.zip(fps).is_some_and(|(from, to)| from != to);
        let own = self.schema.scale;
        if !changes_rate && own == scale {
            return Ok(self);
        }
        let rescale = |value| own.convert(value, scale);
        let convert_clip = |clip: &Clip| {
            let pairs = clip.labels().arousal.into_iter().zip(clip.labels().valence);
            let labels: Vec<Av> =
                pairs.map(|(&arousal, &valence)| Av { arousal, valence }.map(rescale)).collect();
            let mut track =
                Track::named(Path::new(clip.origin().id()), clip.features().to_owned())?;
            if let Some(own) = self.schema.fps {
                track.set_fps(own)?;
            }
            clip_at_rate(clip.origin().clone(), track, labels, fps)
        };
        let convert_bag = |bag: &Bag| {
            Bag::new(bag.origin().clone(), bag.features().to_owned(), bag.label().map(rescale))
                .with_comfort(bag.comfort().map(rescale))
        };
        self.samples = match &self.samples {
            Samples::Clips(clips) => {
                Samples::Clips(clips.iter().map(convert_clip).collect::<Result<_, _>>()?)
            }
            Samples::Bags(bags) => Samples::Bags(bags.iter().map(convert_bag).collect()),
        };
        if changes_rate {
            self.schema.fps = fps;
        }
        self.schema.scale = scale;
        Ok(self)
    }

    fn join(mut self, other: Self) -> Result<Self, Error> {
        if let Some(conflict) = other.conflict_with(&self.schema) {
            return Err(Error::Unjoinable(message!("a later one has {conflict}")));
        }
        if self.schema.only != other.schema.only {
            return Err(Error::Unjoinable("their labels have different dimensions".into()));
        }
        if self.schema.delay != other.schema.delay && other.samples.bags().is_empty() {
            return Err(Error::Unjoinable(message!(
                "the labels of a later one were stored with a delay of {} s, and the first one's \
                 have {} s; {}",
                other.schema.delay,
                self.schema.delay,
                set_to("delay", other.schema.delay)
            )));
        }
        let mut differences = self.schema.preparation_differences(&other.schema);
        differences.extend(self.schema.rating_difference(&other.schema));
        for difference in differences {
            self.warnings
                .push(message!("a later dataset differs from the first: it has {difference}"));
        }
        let ids: HashSet<&str> = self.samples.origins().map(Origin::id).collect();
        for origin in other.samples.origins() {
            if origin.parents().is_empty() && ids.contains(origin.id()) {
                return Err(Error::Unjoinable(message!("two have the id `{}`", origin.id())));
            }
        }
        let other = other.convert(self.schema.fps, self.schema.scale)?;
        match (&mut self.samples, other.samples) {
            (Samples::Clips(all), Samples::Clips(more)) => all.extend(more),
            (Samples::Bags(all), Samples::Bags(more)) => all.extend(more),
            _ => return Err(Error::Unjoinable("one has clips and another has bags".into())),
        }
        self.schema.fps = self.schema.fps.or(other.schema.fps);
        self.schema.extractor = self.schema.extractor.or(other.schema.extractor);
        Arc::make_mut(&mut self.declared).extend(Arc::unwrap_or_clone(other.declared));
        Arc::make_mut(&mut self.unnamed_subjects)
            .extend(Arc::unwrap_or_clone(other.unnamed_subjects));
        self.warnings.extend(other.warnings);
        self.sources = [&self.sources[..], &other.sources[..]].concat().into();
        Ok(self)
    }
}
