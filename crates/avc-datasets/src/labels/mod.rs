//! Label files: a pair for each frame.

mod json;
mod table;

use std::path::{Path, PathBuf};

use avc_core::{Av, LabelScale};
use avc_features::{Cell, Track, write_table};

use crate::{ErrorKind, Problem};
pub(crate) use table::NAMES;

/// Arousal and valence over time. NaN marks a frame without a label.
#[derive(Clone, Debug)]
pub struct Labels {
    pub(crate) path: PathBuf,
    pub(crate) values: Vec<Av>,
    pub(crate) times: Option<Vec<f64>>,
    /// Frames before the first row's number, which may be a gap or just where the numbers start.
    pub(crate) leading: usize,
    pub(crate) blank_rows: usize,
    pub(crate) keys: Option<Vec<String>>,
}

impl Labels {
    /// Reads a table with `arousal` and `valence` columns (Aff-Wild2 and AVEC 2019 among them), a
    /// headerless AVEC 2018 file, or AFEW-VA's JSON. A label outside `scale` is an error, except
    /// Aff-Wild2's -5, which marks a frame without one. With no scale, -5 does so if all other
    /// values lie in -1..1.
    pub fn read(path: &Path, scale: Option<LabelScale>) -> Result<Self, Problem> {
        let is_json =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if is_json { json::read(path, scale) } else { table::read_pair(path, scale) }
    }

    /// Labels from memory, with their times in seconds if known. Messages call them `source`.
    pub fn named(source: &Path, values: Vec<Av>, times: Option<Vec<f64>>) -> Self {
        Self { path: source.to_owned(), values, times, leading: 0, blank_rows: 0, keys: None }
    }

    /// Reads SEWA's two files.
    pub(crate) fn read_apart(
        paths: Av<&Path>,
        scale: LabelScale,
        trim: bool,
    ) -> Result<Self, Problem> {
        let (arousal, valence) = (
            table::read_one(paths.arousal, "arousal", scale)?,
            table::read_one(paths.valence, "valence", scale)?,
        );
        if arousal.len() != valence.len() && !trim {
            let cause = format!(
                "{} rows, but {} has {}; set `trim` to use the first {}",
                arousal.len(),
                paths.valence.display(),
                valence.len(),
                arousal.len().min(valence.len())
            );
            return Err(Problem::new(ErrorKind::Mismatch, paths.arousal, cause));
        }
        let values =
            arousal.into_iter().zip(valence).map(|(arousal, valence)| Av { arousal, valence });
        Ok(Self::named(paths.arousal, values.collect(), None))
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A pair for each frame.
    pub fn values(&self) -> &[Av] {
        &self.values
    }

    /// Each frame's time in seconds, if the file has times.
    pub fn times(&self) -> Option<&[f64]> {
        self.times.as_deref()
    }

    /// The labels at other times, interpolated; `None` if it has no times. Gaps are not bridged.
    pub fn sample_at(&self, times: &[f64]) -> Result<Option<Vec<Av>>, Problem> {
        let mut track = Track::of_labels(&self.path, &self.values)?;
        if let Some(own) = &self.times {
            track.set_times(own.clone())?;
        }
        Ok(track.labels_at(times))
    }

    /// Writes `frame`, `time` if known, `arousal` and `valence`.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        let header: Vec<&str> = ["frame"]
            .into_iter()
            .chain(self.times.as_ref().map(|_| "time"))
            .chain(["arousal", "valence"])
            .collect();
        let rows = self.values.iter().enumerate().map(|(frame, label)| {
            let time = self.times.as_ref().map(|times| Cell::from(times.get(frame).copied()));
            [frame.into()]
                .into_iter()
                .chain(time)
                .chain([label.arousal.into(), label.valence.into()])
                .collect()
        });
        Ok(write_table(path, &header, rows)?)
    }
}

/// The value, or what is wrong with it.
pub(crate) fn in_range(name: &str, value: f64, scale: Option<LabelScale>) -> Result<f32, String> {
    match (value as f32, scale) {
        (label, _) if label.is_infinite() => Err(format!("the {name} {value:e} is too large")),
        (label, Some(scale)) if !label.is_nan() && !scale.contains(label) => Err(format!(
            "the {name} {value} is outside the label range {scale}; declare the range with the setting `label_range`"
        )),
        (label, _) => Ok(label),
    }
}
