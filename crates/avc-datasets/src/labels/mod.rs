//! Label files: a pair for each frame.

mod cells;
mod holding;
mod json;
mod keys;
mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_core::{Av, Dimension, LabelScale};
use avc_features::{
    Cell, Column, Columns, Counter, Numbering, Role, Track, has_extension, write_table,
};
use avc_jobs::{Message, message, setting};

use crate::{ErrorKind, Options, Problem};
pub(crate) use cells::{LabelCells, MARKS};
pub(crate) use keys::Key;

pub(crate) const NAMES: Av<&str> = Av { arousal: "arousal", valence: "valence" };

/// Arousal and valence over time. NaN marks a frame without a label.
///
/// ```
/// use avc_datasets::{Av, LabelScale, Labels};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("s01.csv");
///
/// std::fs::write(&path, "valence,arousal\n-0.25,0.5\n-5,-5\n")?;
/// let labels = Labels::read(&path, Some(LabelScale::SIGNED), &Default::default())?;
/// assert_eq!(labels.values()[0], Av { arousal: 0.5, valence: -0.25 });
/// assert!(!labels.values()[1].is_valid());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Labels {
    pub(crate) path: PathBuf,
    pub(crate) values: Vec<Av>,
    pub(crate) times: Option<Vec<f64>>,
    pub(crate) numbering: Option<Numbering>,
    pub(crate) blank_rows: usize,
    pub(crate) keys: Vec<Key>,
    pub(crate) unknown_clock: Option<Counter>,
    /// Why its rows are no one recording in order, if they are not.
    pub(crate) disorder: Option<Problem>,
    /// Whether each label holds until the next.
    pub(crate) holds: bool,
    pub(crate) only: Option<Dimension>,
    pub(crate) subject: Option<String>,
    pub(crate) columns: Vec<Column>,
    pub(crate) warnings: Vec<Message>,
}

/// The dimension that a file's name mentions, or else its folder's.
pub fn dimension_of_path(path: &Path) -> Option<Dimension> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    if name.contains(NAMES.arousal) || name.contains(NAMES.valence) {
        return Dimension::named_in(&name);
    }
    Dimension::named_in(&path.parent()?.file_name()?.to_string_lossy())
}

impl Labels {
    /// Reads a table with arousal and valence (Aff-Wild2's and AVEC's among them), or AFEW-VA's JSON. A label
    /// outside `scale` is an error, except marks such as Aff-Wild2's -5 for a frame without one. With no
    /// scale, they are marks if all other values lie in -1..1.
    /// Of the options it uses `roles`, `hold_labels` and `dimension`. The file may have [`only`](Self::only) one dimension.
    ///
    /// # Errors
    /// If the file cannot be read or has no rows, if its label columns are missing or ambiguous, if
    /// a label is no number or is outside `scale`, or if its frames or times run backwards or,
    /// without `hold_labels`, repeat. Rows that each have their own key may come in any order; they
    /// are then matched only by key.
    pub fn read(
        path: &Path,
        scale: Option<LabelScale>,
        options: &Options,
    ) -> Result<Self, Problem> {
        if has_extension(path, "json") {
            json::read(path, scale)
        } else {
            table::read(path, scale, options, None)
        }
    }

    /// Reads a file that may have a `person` column, as the tables of estimates do. Without one, its person's name is empty.
    ///
    /// # Errors
    /// If [`read`](Self::read) would fail on one person's rows.
    pub fn read_people(
        path: &Path,
        scale: Option<LabelScale>,
        options: &Options,
    ) -> Result<BTreeMap<String, Self>, Problem> {
        if has_extension(path, "json") {
            return Ok([(String::new(), json::read(path, scale)?)].into());
        }
        let columns = Columns::read(path, &options.roles)?;
        let all = Vec::from_iter(0..columns.table().rows());
        let people = table::people_in(&columns, &all)?;
        // Where each row is another image or trial, its `person` only says who is in it.
        let has_series = columns.find(Role::Frame).is_some() || columns.clock().is_some();
        if people.is_empty() || !has_series {
            return Ok(
                [(String::new(), table::of_rows(&columns, &all, scale, options, None)?)].into()
            );
        }
        let read = |(person, rows): (String, Vec<usize>)| {
            Ok((person, table::of_rows(&columns, &rows, scale, options, None)?))
        };
        people.into_iter().map(read).collect()
    }

    /// Reads a file for each dimension. Valence is matched to arousal as predictions are to labels.
    ///
    /// # Errors
    /// If a file cannot be read or holds only the other dimension, or if their rows cannot be matched.
    pub fn read_apart(
        paths: Av<&Path>,
        scale: Option<LabelScale>,
        options: &Options,
    ) -> Result<Self, Problem> {
        Self::read_each(paths, scale, options, None)?.joined(options.trim)
    }

    /// SEWA's first row is the first frame, whatever its number, and its rows are its clock.
    pub(crate) fn read_sewa(
        paths: Av<&Path>,
        scale: LabelScale,
        options: &Options,
        fps: f64,
    ) -> Result<Self, Problem> {
        let Apart(apart) = Self::read_each(paths, Some(scale), options, Some(usize::MAX))?;
        let by_rows = Apart(apart.map(|labels| Self {
            times: None,
            numbering: None,
            keys: Vec::new(),
            ..labels
        }));
        let mut labels = by_rows.joined(options.trim)?;
        labels.times = Some((0..labels.values.len()).map(|frame| frame as f64 / fps).collect());
        Ok(labels)
    }

    fn read_each(
        paths: Av<&Path>,
        scale: Option<LabelScale>,
        options: &Options,
        base: Option<usize>,
    ) -> Result<Apart, Problem> {
        let read = |(dimension, path): (Dimension, &Path)| {
            let options = Options { dimension: Some(dimension), ..options.clone() };
            let labels = table::read(path, scale, &options, base)?;
            match labels.only {
                Some(found) if found != dimension => Err(Problem::new(
                    ErrorKind::Column,
                    path,
                    format!("it holds {found}, where {dimension} is needed"),
                )),
                _ => Ok(labels),
            }
        };
        Dimension::BOTH.zip(paths).try_map(read).map(Apart)
    }

    /// Refuses labels that have other dimensions than a dataset's, which has `only` one or both.
    ///
    /// # Errors
    /// If they do.
    pub fn check_dimensions(&self, only: Option<Dimension>) -> Result<(), Problem> {
        let in_words = |only: Option<Dimension>| {
            only.map_or("both dimensions".into(), |own| format!("only {own}"))
        };
        if self.only == only {
            return Ok(());
        }
        let cause = format!(
            "it holds {}, and the labels before it {}. If each dimension has its own file, name \
             them in the manifest as `arousal_labels` and `valence_labels`",
            in_words(self.only),
            in_words(only)
        );
        Err(Problem::new(ErrorKind::Column, &self.path, cause))
    }

    /// Labels from memory, with their times in seconds if known. Messages call them `source`.
    pub fn named(source: &Path, values: Vec<Av>, times: Option<Vec<f64>>) -> Self {
        Self {
            path: source.to_owned(),
            only: Dimension::lone_among(values.iter().copied()),
            values,
            times,
            numbering: None,
            blank_rows: 0,
            keys: Vec::new(),
            unknown_clock: None,
            disorder: None,
            holds: false,
            subject: None,
            columns: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The name in its `subject` column, if all rows have the same.
    pub fn subject(&self) -> Option<&str> {
        self.subject.as_deref()
    }

    /// The dimension, if the file has only one. The other is NaN.
    pub fn only(&self) -> Option<Dimension> {
        self.only
    }

    /// The columns of the table that it was read from.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// What the reader concluded or left out, each with the file's name.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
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

    /// The labels at other times; `None` if it has no times. They are interpolated, and gaps are not
    /// bridged, unless each holds until the next.
    ///
    /// # Errors
    /// If it has times but no labels, or if its times are not one for each label, are not finite or
    /// run backwards.
    pub fn sample_at(&self, times: &[f64]) -> Result<Option<Vec<Av>>, Problem> {
        let Some(own) = &self.times else { return Ok(None) };
        // A frame counts only if both its values do, so a lone dimension stands in for the other.
        let whole = |&label: &Av| self.only.map_or(label, |only| only.in_both(label));
        let values: Vec<Av> = self.values.iter().map(whole).collect();
        let mut track = Track::of_labels(&self.path, &values)?;
        track.set_times(own.clone())?;
        if self.holds {
            let held = |time: &f64| {
                let rows_so_far = own.partition_point(|known| *known <= time + 1e-9);
                if rows_so_far == 0 { Av::NAN } else { self.values[rows_so_far - 1] }
            };
            return Ok(Some(times.iter().map(held).collect()));
        }
        let lone = |label: Av| self.only.map_or(label, |only| only.alone(label));
        Ok(track.labels_at(times).map(|labels| labels.into_iter().map(lone).collect()))
    }

    /// Writes `frame`, `time` if known, `arousal` and `valence`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        let mut header = vec!["frame"];
        if self.times.is_some() {
            header.push("time");
        }
        header.extend(["arousal", "valence"]);
        let rows = self.values.iter().enumerate().map(|(frame, label)| {
            let mut row = Vec::with_capacity(header.len());
            row.push(Cell::from(frame));
            if let Some(times) = &self.times {
                row.push(Cell::from(times.get(frame).copied()));
            }
            row.push(Cell::from(label.arousal));
            row.push(Cell::from(label.valence));
            row
        });
        Ok(write_table(path, &header, rows)?)
    }
}

/// The labels of each dimension's own file.
struct Apart(Av<Labels>);

impl Apart {
    fn joined(self, trim: bool) -> Result<Labels, Problem> {
        let Av { mut arousal, mut valence } = self.0;
        arousal.warnings.append(&mut valence.warnings);
        arousal.columns.append(&mut valence.columns);
        if arousal.holds
            && let Some(own) = arousal.times()
            && let Some(other) = valence.times()
        {
            // Each log has rows only where its own value changed.
            let mut times = [own, other].concat();
            times.sort_by(f64::total_cmp);
            times.dedup();
            arousal = arousal.at_times(times)?;
        }
        let mut warnings = Vec::new();
        let matched = valence.matched_to(&arousal, trim, &mut warnings)?;
        arousal.warnings.append(&mut warnings);
        for (label, other) in arousal.values.iter_mut().zip(matched) {
            label.valence = other.valence;
        }
        if arousal.times.is_none()
            && arousal.numbering.is_none()
            && !arousal.keys.iter().any(|key| key.is_distinct)
        {
            arousal.values.truncate(valence.values.len());
        }
        Ok(Labels { only: None, ..arousal })
    }
}

/// The value, or what is wrong with it.
pub(crate) fn in_range(name: &str, value: f64, scale: Option<LabelScale>) -> Result<f32, Message> {
    let label = value as f32;
    if label.is_infinite() {
        return Err(message!("the {name} {value:e} is too large"));
    }
    if let Some(scale) = scale
        && !label.is_nan()
        && !scale.contains(label)
    {
        return Err(message!(
            "the {name} {value} is outside the label range {scale}; declare the range with \
             {}",
            setting("label_range")
        ));
    }
    Ok(label)
}
