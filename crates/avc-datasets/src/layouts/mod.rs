//! What a dataset's folder holds, before its features are read.

mod arrays;
mod hri;
mod manifest;
mod metadata;
mod ratings;
mod sewa;
mod subjects;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::wording::some_of;
use avc_core::{Av, LabelScale, Origin, Part};
use avc_features::{Track, list_folder, person_key};
use avc_jobs::{Call, Message, message, setting};
use serde::Serialize;

use crate::{ErrorKind, Labels, Options, Pick, Problem};
pub use arrays::{ArrayLabels, ArraySample};
pub(crate) use manifest::{MANIFEST, PARENT_SEPARATOR, is_manifest};
pub(crate) use metadata::{Applied, Metadata};
pub use metadata::{recorded_extractor, set_recorded_preparation};
pub use sewa::SewaName;
pub use subjects::subjects_of_label_files;

/// Each subject's name, by its [`person_key`].
pub(crate) type Spellings = HashMap<String, String>;

/// How a dataset's folder is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Layout {
    /// A `manifest.csv` names the files.
    Manifest,
    /// SEWA's label files, in segment folders or flat.
    Sewa,
    /// `Person_Trial_Iteration` folders and a reference table.
    HriAvc,
    /// Videos or images, and one table of their labels.
    Ratings,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Manifest => "manifest",
            Self::Sewa => "SEWA",
            Self::HriAvc => "HRI-AVC",
            Self::Ratings => "ratings",
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    File(PathBuf),
    /// A file for each dimension.
    Apart(Av<PathBuf>),
    /// A file for each dimension, at SEWA's rate.
    Sewa(Av<PathBuf>),
    Series(Box<Labels>),
    Bag {
        label: Av,
        comfort: Option<f32>,
    },
}

/// One clip or bag of a [`Listing`].
#[derive(Clone, Debug)]
pub struct Entry {
    pub(crate) origin: Origin,
    pub(crate) part: Option<Part>,
    pub(crate) features: Result<PathBuf, Problem>,
    pub(crate) pose: Option<PathBuf>,
    pub(crate) fps: Option<f64>,
    pub(crate) target: Target,
    pub(crate) media: Option<PathBuf>,
    pub(crate) stretch: Option<Range<f64>>,
    pub(crate) pick: Option<Pick>,
    pub(crate) has_subject: bool,
    /// Features that come from no file.
    pub(crate) in_memory: Option<Box<Track>>,
}

impl Entry {
    /// With nothing optional.
    fn new(origin: Origin, features: Result<PathBuf, Problem>, target: Target) -> Self {
        Self {
            origin,
            features,
            target,
            part: None,
            pose: None,
            fps: None,
            media: None,
            stretch: None,
            pick: None,
            has_subject: true,
            in_memory: None,
        }
    }

    /// Its id, subject and trial.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Its video or its folder of images, if the dataset has one.
    pub fn media(&self) -> Option<&Path> {
        self.media.as_deref()
    }

    /// The seconds of its video that a bag covers, if not all.
    pub fn stretch(&self) -> Option<Range<f64>> {
        self.stretch.clone()
    }

    /// The person of its recording whom its labels are for, if it names one.
    pub fn pick(&self) -> Option<Pick> {
        self.pick
    }

    /// Whether the dataset names its subject, so that its id need not stand in.
    pub fn has_subject(&self) -> bool {
        self.has_subject
    }

    /// Its `split`, if it has one.
    pub fn part(&self) -> Option<Part> {
        self.part
    }

    /// A bag's label and comfort; `None` for a clip.
    pub fn bag_label(&self) -> Option<(Av, Option<f32>)> {
        if let Target::Bag { label, comfort } = self.target { Some((label, comfort)) } else { None }
    }

    /// Reads a clip's labels; `None` for a bag. SEWA's get the times of their 50 Hz.
    ///
    /// # Errors
    /// If a label file cannot be read.
    pub fn read_labels(
        &self,
        scale: LabelScale,
        options: &Options,
    ) -> Result<Option<Labels>, Problem> {
        fn borrowed(paths: &Av<PathBuf>) -> Av<&Path> {
            paths.as_ref().map(PathBuf::as_path)
        }
        match &self.target {
            Target::File(path) => Labels::read(path, Some(scale), options).map(Some),
            Target::Apart(paths) => {
                Labels::read_apart(borrowed(paths), Some(scale), options).map(Some)
            }
            Target::Sewa(paths) => {
                Labels::read_sewa(borrowed(paths), scale, options, sewa::RATE).map(Some)
            }
            Target::Series(labels) => Ok(Some(Labels::clone(labels))),
            Target::Bag { .. } => Ok(None),
        }
    }
}

/// The clips or bags in a dataset's folder, with all that is wrong with the folder itself.
#[derive(Clone, Debug)]
pub struct Listing {
    pub(crate) layout: Layout,
    pub(crate) metadata: Metadata,
    /// The corpus's own rate, for features of which nothing else tells it.
    pub(crate) usual_fps: Option<f64>,
    /// The files that describe it, such as its manifest.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) warnings: Vec<Message>,
}

impl Listing {
    /// Lists a manifest dataset (its folder or its manifest), a SEWA folder or an HRI-AVC folder.
    /// `None` if the folder is none of these.
    ///
    /// # Errors
    /// If a folder, `dataset.toml`, the manifest or the reference table cannot be read, or a column
    /// is missing. What is wrong with one entry is among the `problems` instead.
    pub fn find(path: &Path, options: &Options) -> Result<Option<Self>, Problem> {
        let mut listing = match manifest::find(path)? {
            Some(manifest) => Some(manifest::list(&manifest, options)?),
            None => Self::find_corpus(path, options)?,
        };
        if let Some(listing) = &mut listing {
            listing.warn_of_idle_settings(options);
        }
        Ok(listing)
    }

    fn find_corpus(path: &Path, options: &Options) -> Result<Option<Self>, Problem> {
        let files = walk(path, 3)?;
        match sewa::list(path, &files, options)? {
            Some(listing) => Ok(Some(listing)),
            None => hri::list(path, &files, options),
        }
    }

    /// Lists what a table of `file,subject,arousal,valence` says of the `recordings` below `root`, each
    /// an id and a path: a bag for each file, a bag for each stretch if it has `start` and `end`, or a
    /// clip for each file if it has `time`. A file that is not among them is one of the `problems`.
    /// If it `picks_people`, a `person` column says which of a recording's people a row is about. `offset` is added to its times.
    ///
    /// # Errors
    /// If the table cannot be read, if its columns are missing or contradict each other, or if a
    /// row has a bad value or repeats another.
    pub fn of_ratings(
        table: &Path,
        root: &Path,
        recordings: &[(String, PathBuf)],
        options: &Options,
        picks_people: bool,
        offset: Option<f64>,
    ) -> Result<Self, Problem> {
        let mut listing = ratings::list(table, root, recordings, options, picks_people, offset)?;
        listing.files.push(table.to_owned());
        listing.warn_of_idle_settings(options);
        Ok(listing)
    }

    pub(crate) fn require(path: &Path, options: &Options) -> Result<Self, Problem> {
        let cause = message!(
            "not a dataset: it has no manifest.csv, no SEWA label files such as \
             *_Arousal_V_Aligned.csv, and no HRI-AVC folders such as P01_T01_I01. For videos or \
             images, run {} first. For AVEC, Aff-Wild2, AFEW-VA or your own files, write a \
             manifest.csv with the columns id,subject,features,labels",
            Call::Extract
        );
        Self::find(path, options)?.ok_or_else(|| Problem::new(ErrorKind::Format, path, cause))
    }

    fn new(layout: Layout, metadata: Metadata) -> Self {
        Self {
            layout,
            metadata,
            usual_fps: None,
            files: Vec::new(),
            entries: Vec::new(),
            problems: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Spells each subject as the first name that reads the same is spelled, here or in the datasets before.
    pub(crate) fn unify_subjects(&mut self, spellings: &mut Spellings) {
        let mut merged = BTreeSet::new();
        let mut first_spelling = |subject: &str| {
            let first = spellings.entry(person_key(subject)).or_insert_with(|| subject.to_owned());
            if first != subject {
                merged.insert(format!("`{subject}` as `{first}`"));
            }
            first.clone()
        };
        for entry in &mut self.entries {
            entry.origin.rename_subjects(&mut first_spelling);
        }
        if !merged.is_empty() {
            let names = some_of(&Vec::from_iter(merged));
            self.warnings
                .push(message!("subjects that read the same count as one person: {names}"));
        }
    }

    /// Warns of the settings that are for another corpus.
    fn warn_of_idle_settings(&mut self, options: &Options) {
        let stored = self.metadata.applied.as_ref().and_then(|applied| applied.rating.clone());
        let has_rating = options.rating.is_some_and(|rating| rating.recorded() != stored);
        let settings = [
            ("rating", has_rating && options.followed.is_none(), Layout::Sewa),
            ("keep_excluded", options.keep_excluded, Layout::HriAvc),
            ("drop_warm_up", options.drop_warm_up, Layout::HriAvc),
        ];
        for (name, is_set, own) in settings {
            if is_set && own != self.layout {
                self.warnings.push(message!(
                    "{} is for {own} folders, and has no effect on a {} dataset",
                    setting(name),
                    self.layout
                ));
            }
        }
    }

    /// How the folder is laid out.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The range of the entries' labels.
    pub fn scale(&self) -> LabelScale {
        self.metadata.label_range.unwrap_or_default()
    }

    /// The clips or bags that could be listed.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Every file or folder that it names, its own manifest or table included.
    pub fn sources(&self) -> Vec<PathBuf> {
        let mut sources = self.files.clone();
        for entry in &self.entries {
            sources.extend(entry.features.iter().chain(&entry.pose).chain(&entry.media).cloned());
            match &entry.target {
                Target::File(path) => sources.push(path.clone()),
                Target::Apart(paths) | Target::Sewa(paths) => {
                    sources.extend([paths.arousal.clone(), paths.valence.clone()])
                }
                Target::Series(_) | Target::Bag { .. } => {}
            }
        }
        sources
    }

    /// Why others could not be listed.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// What was left out on purpose, or looks odd.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }
}

/// Files and folders down to `depth`. Folders of frames, which are many, are not entered.
fn walk(folder: &Path, depth: usize) -> Result<Vec<(String, PathBuf)>, Problem> {
    let mut found = Vec::new();
    for (name, path) in list_folder(folder)? {
        if depth > 0 && name != "features" && hri::Key::parse(&name).is_none() && path.is_dir() {
            found.extend(walk(&path, depth - 1)?);
        }
        found.push((name, path));
    }
    Ok(found)
}

/// The empty one is for a folder of EMOCA's output.
const FEATURE_EXTENSIONS: [&str; 7] = ["", "npy", "npz", "csv", "tsv", "txt", "xlsx"];

/// The second folder that holds a corpus's features, a file or a folder for each entry.
struct FeatureFolder<K> {
    path: PathBuf,
    metadata: Metadata,
    files: HashMap<K, Vec<PathBuf>>,
}

impl<K: std::hash::Hash + Eq> FeatureFolder<K> {
    /// The output of `avc extract`, with its own `features` inside, will do too.
    fn open(
        root: &Path,
        options: &Options,
        key: impl Fn(&str) -> Option<K>,
    ) -> Result<Self, Problem> {
        let path = options.features.clone().unwrap_or_else(|| root.join("features"));
        let mut folder =
            Self { metadata: Metadata::read(&path)?.of_features(), files: HashMap::new(), path };
        if options.features.is_some() || folder.path.is_dir() {
            let inner = Some(folder.path.join("features")).filter(|inner| inner.is_dir());
            for (name, path) in list_folder(inner.as_ref().unwrap_or(&folder.path))? {
                let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
                let is_readable = FEATURE_EXTENSIONS.contains(&extension.to_lowercase().as_str());
                if is_readable && let Some(key) = key(stem) {
                    folder.files.entry(key).or_default().push(path);
                }
            }
        }
        Ok(folder)
    }

    fn get(&self, key: &K, id: &str) -> Result<PathBuf, Problem> {
        match self.files.get(key).map(Vec::as_slice).unwrap_or_default() {
            [path] => Ok(path.clone()),
            [] => Err(Problem::new(
                ErrorKind::Io,
                &self.path,
                message!(
                    "no features for `{id}`; name their folder with {}, or \
                     make them with {}",
                    setting("features"),
                    Call::Extract
                ),
            )),
            [first, second, ..] => Err(Problem::new(
                ErrorKind::Mismatch,
                first,
                format!("{} holds features of `{id}` too; keep one", second.display()),
            )),
        }
    }
}
