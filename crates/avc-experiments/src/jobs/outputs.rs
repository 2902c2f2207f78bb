//! The one owner of output paths: no job writes over what it reads, or over another job's files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use avc_datasets::{Layout, Listing, Options};
use serde_json::Value;

use super::read_json;
use crate::Error;

pub(crate) const SETTINGS: &str = "settings.json";

/// What a folder may belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Job {
    Run,
    Study,
    Extraction,
    Predictions,
    Blends,
    /// One that someone else wrote.
    Dataset,
}

impl Job {
    /// Every file and folder that it writes.
    pub(super) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Run => &[
                SETTINGS,
                "model.safetensors",
                "checkpoint.safetensors",
                "split.csv",
                "history.csv",
                "scores.json",
                "details.json",
                "report.html",
                "report",
            ],
            Self::Study => &[
                SETTINGS,
                "finished",
                "report.txt",
                "report.csv",
                "report.json",
                "details.json",
                "report.html",
                "report",
            ],
            Self::Extraction => &[
                "manifest.csv",
                SETTINGS,
                "dataset.toml",
                "tracks",
                "features",
                "labels",
                "estimates",
            ],
            Self::Predictions => &[SETTINGS, "finished"],
            Self::Blends => {
                &["manifest.csv", "dataset.toml", "features", "labels", "plan.json", "balance.svg"]
            }
            Self::Dataset => &["manifest.csv", "dataset.toml", "features", "labels"],
        }
    }

    /// Those that show that work was done.
    pub(super) fn work(self) -> &'static [&'static str] {
        match self {
            Self::Run => &["model.safetensors", "checkpoint.safetensors"],
            Self::Study | Self::Predictions => &["finished"],
            Self::Extraction => &["tracks", "features", "manifest.csv", "dataset.toml", "labels"],
            Self::Blends => &["plan.json"],
            Self::Dataset => &["manifest.csv"],
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Run => "a training run",
            Self::Study => "a study",
            Self::Extraction => "an extraction",
            Self::Predictions => "a folder of predictions",
            Self::Blends => "a dataset of blends",
            Self::Dataset => "a dataset",
        }
    }

    /// The kind that wrote a folder's settings. `None` if they are not ours.
    fn of_settings(folder: &Path) -> Option<Self> {
        let stored: Value = read_json(&folder.join(SETTINGS)).ok()?;
        let kinds = [
            ("recipe", Self::Run),
            ("study", Self::Study),
            ("comparison", Self::Study),
            ("extractor", Self::Extraction),
            ("prediction", Self::Predictions),
        ];
        for (key, job) in kinds {
            if stored["settings"].get(key).is_some() {
                return Some(job);
            }
        }
        None
    }

    /// Those that have done work in a folder. A run and a dataset share no names, so there may be two.
    fn owners_of(folder: &Path) -> Vec<Self> {
        let has_worked = |job: &Self| job.work().iter().any(|name| folder.join(name).exists());
        let mut owners = Vec::new();
        if let Some(job) = Self::of_settings(folder)
            && has_worked(&job)
        {
            owners.push(job);
        }
        if !owners.contains(&Self::Extraction)
            && let Some(job) = [Self::Blends, Self::Dataset].into_iter().find(has_worked)
        {
            owners.push(job);
        }
        owners
    }

    /// The job among whose files this resolved path is.
    fn holding(path: &Path) -> Option<Self> {
        path.ancestors().take(2).find_map(|entry| {
            let name = entry.file_name()?.to_str()?;
            Self::owners_of(entry.parent()?).into_iter().find(|job| job.names().contains(&name))
        })
    }
}

/// Says where a job may write, given what it reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outputs {
    inputs: BTreeSet<PathBuf>,
}

impl Outputs {
    pub(crate) fn beside(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let resolved = inputs.into_iter().filter_map(|path| path.as_ref().canonicalize().ok());
        Self { inputs: resolved.collect() }
    }

    /// A single file may replace any but an input or another job's.
    pub(crate) fn check_file(&self, path: &Path) -> Result<(), Error> {
        self.check_one_of_many(path, &mut DatasetFiles::default())
    }

    /// Likewise, with each manifest read once for all the files.
    pub(crate) fn check_one_of_many(
        &self,
        path: &Path,
        datasets: &mut DatasetFiles,
    ) -> Result<(), Error> {
        let Ok(existing) = path.canonicalize() else { return Ok(()) };
        // Of a folder of arrays, the job reads the arrays.
        let is_array = existing.extension().is_some_and(|extension| extension == "npy");
        let depth = if is_array { usize::MAX } else { 1 };
        if existing.ancestors().take(depth).any(|path| self.inputs.contains(path)) {
            return Err(refusal(path, "it is the input, or one of them; name another file"));
        }
        // An extraction's estimates are predictions too, and it makes them anew.
        let is_estimate = existing.parent().is_some_and(|folder| folder.ends_with("estimates"));
        if !is_estimate && let Some(owner) = Job::holding(&existing) {
            let cause = format!("it belongs to {}; name another file", owner.title());
            return Err(refusal(path, &cause));
        }
        if is_array || datasets.include(&existing) {
            return Err(refusal(path, "it holds features or true labels; name another file"));
        }
        Ok(())
    }

    /// A folder of loose files may be any but one that another job fills.
    pub(crate) fn check_loose_folder(&self, path: &Path) -> Result<(), Error> {
        let Ok(existing) = path.canonicalize() else { return Ok(()) };
        let Some(owner) = Job::holding(&existing) else { return Ok(()) };
        let cause = format!(
            "it belongs to {}, and may hold true labels or results; name another folder",
            owner.title()
        );
        Err(refusal(path, &cause))
    }

    /// A job's folder may hold nothing of the same names from another kind of job, and no input under them.
    pub(super) fn check_folder(&self, folder: &Path, job: Job) -> Result<(), Error> {
        self.check_loose_folder(folder)?;
        let others: Vec<Job> =
            Job::owners_of(folder).into_iter().filter(|&owner| owner != job).collect();
        for name in job.names() {
            let Ok(existing) = folder.join(name).canonicalize() else { continue };
            let other_owner = others.iter().find(|owner| owner.names().contains(name));
            let cause = if let Some(owner) = other_owner {
                format!("it has `{name}` of {}", owner.title())
            } else if self.inputs.iter().any(|input| input.starts_with(&existing)) {
                format!("its `{name}` is or holds an input, and would be written over")
            } else if *name == SETTINGS && Job::of_settings(folder).is_none() {
                format!("its `{name}` is damaged or another program's")
            } else {
                continue;
            };
            return Err(refusal(folder, &format!("{cause}; name another folder")));
        }
        // A manifest would hide the corpus.
        if job == Job::Blends
            && let Ok(Some(corpus)) = Listing::find(folder, &Options::default())
            && corpus.layout() != Layout::Manifest
        {
            return Err(refusal(
                folder,
                &format!("it holds the corpus {}; name another folder", corpus.layout()),
            ));
        }
        Ok(())
    }
}

/// The resolved paths that the manifest in each folder names, once they were asked for.
#[derive(Default)]
pub(crate) struct DatasetFiles(BTreeMap<PathBuf, BTreeSet<PathBuf>>);

impl DatasetFiles {
    /// Whether this resolved path is a label file of SEWA's, or a file that a manifest above it names.
    fn include(&mut self, path: &Path) -> bool {
        if path.to_string_lossy().ends_with("_Aligned.csv") {
            return true;
        }
        for folder in path.ancestors().skip(1) {
            if !folder.join("manifest.csv").exists() {
                continue;
            }
            let listed = self.0.entry(folder.to_owned()).or_insert_with(|| listed_in(folder));
            if listed.contains(path) {
                return true;
            }
        }
        false
    }
}

fn listed_in(folder: &Path) -> BTreeSet<PathBuf> {
    let listing = Listing::find(folder, &Options::default()).ok().flatten();
    listing
        .iter()
        .flat_map(Listing::sources)
        .filter_map(|source| source.canonicalize().ok())
        .collect()
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::Unsuitable(format!("{}: {cause}", path.display()))
}
