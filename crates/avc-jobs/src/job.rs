//! The kinds of job, and what each keeps in its folder.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::read_json;

/// The file in which a job that resumes records its settings.
pub const SETTINGS: &str = "settings.json";

/// What may own a file or a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Job {
    /// A training run.
    Train,
    /// A study of many runs.
    Study,
    /// Recordings to a dataset.
    Extract,
    /// Recordings or feature files to estimates.
    Predict,
    /// A dataset to blends.
    Augment,
    /// A model's predictions for a dataset.
    Evaluate,
    /// Raters' traces to labels.
    Raters,
    /// The page of finished runs or studies.
    Report,
    /// A model to another file.
    Export,
    /// The synthetic data.
    Sample,
}

impl Job {
    /// The files and folders that it writes beside its [`SETTINGS`]. A job that does not resume has none.
    pub(crate) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Train => &[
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
                "finished",
                "report.txt",
                "report.csv",
                "report.json",
                "details.json",
                "report.html",
                "report",
            ],
            Self::Extract => &[
                "tracks",
                "manifest.csv",
                "dataset.toml",
                "features",
                "labels",
                "estimates",
                "faces",
            ],
            Self::Predict => &["finished"],
            _ => &[],
        }
    }

    /// Of its names, those that hold the work which it resumes from.
    pub(crate) fn work(self) -> &'static [&'static str] {
        match self {
            Self::Train => &["model.safetensors", "checkpoint.safetensors"],
            Self::Study | Self::Predict => &["finished"],
            Self::Extract => &["tracks", "manifest.csv"],
            _ => &[],
        }
    }

    /// Whether the folder holds work that this kind of job would resume from.
    pub fn has_worked_in(self, folder: &Path) -> bool {
        self.work().iter().any(|name| folder.join(name).exists())
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Train => "a training run",
            Self::Study => "a study",
            Self::Extract => "an extraction",
            Self::Predict => "a prediction",
            Self::Augment => "a dataset of blends",
            Self::Evaluate => "an evaluation",
            Self::Raters => "a fusion of raters",
            Self::Report => "a report",
            Self::Export => "an export",
            Self::Sample => "the synthetic sample",
        }
    }

    /// The kind that wrote a folder's settings. `None` if it has none of ours.
    pub fn of_folder(folder: &Path) -> Option<Self> {
        let stored: Value = read_json(&folder.join(SETTINGS)).ok()?;
        let kinds = [
            ("recipe", Self::Train),
            ("study", Self::Study),
            ("comparison", Self::Study),
            ("extractor", Self::Extract),
            ("prediction", Self::Predict),
        ];
        let (_, job) = kinds.into_iter().find(|(key, _)| stored["settings"].get(key).is_some())?;
        Some(job)
    }

    /// The job that has this resolved path among its names, or directly inside one.
    pub(crate) fn holding(path: &Path) -> Option<Self> {
        path.ancestors().take(2).find_map(|entry| {
            let name = entry.file_name()?.to_str()?;
            let job = Self::of_folder(entry.parent()?)?;
            job.names().contains(&name).then_some(job)
        })
    }
}
