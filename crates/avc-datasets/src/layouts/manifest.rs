//! A folder with a `manifest.csv`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use avc_core::{Av, Origin, Part};
use avc_features::{Columns, Table, limits, list_folder};
use avc_jobs::{Call, message, setting};

use super::{Entry, Layout, Listing, Metadata, Target, metadata, subjects};
use crate::labels::{LabelCells, NAMES};
use crate::{Options, Problem};

pub(crate) const MANIFEST: &str = "manifest.csv";
/// Between the targets of a frame-based blend, and between their subjects.
pub(crate) const PARENT_SEPARATOR: &str = " | ";

const COLUMNS: [&str; 6] = ["id", "subject", "features", "labels", NAMES.arousal, NAMES.valence];
const APART: Av<&str> = Av { arousal: "arousal_labels", valence: "valence_labels" };

/// Where a manifest has its labels.
enum LabelSource<'a> {
    /// One file, in the column of this name.
    File(&'static str),
    /// A file for each dimension, in the columns of these names.
    Apart(Av<&'static str>),
    Bags(LabelCells<'a>),
}

impl<'a> LabelSource<'a> {
    fn of(columns: &'a Columns, listing: &mut Listing) -> Result<Self, Problem> {
        let table = columns.table();
        if table.find(&["labels"])?.is_some() {
            return Ok(Self::File("labels"));
        }
        if table.find(&[APART.arousal, APART.valence])?.is_some() {
            return Self::in_files(table, APART);
        }
        let Some(column) = table.find(&[NAMES.arousal, NAMES.valence])? else {
            return table.require(&["labels"]).map(|_| Self::File("labels"));
        };
        let extension =
            Path::new(table.text(0, column)).extension().and_then(|extension| extension.to_str());
        if let Some(extension) = extension
            && !extension.is_empty()
            && extension.chars().all(char::is_alphabetic)
        {
            return Self::in_files(table, NAMES);
        }
        let cells = LabelCells::find(columns, Some(listing.scale()), None)?;
        listing.warnings.extend(cells.warnings());
        Ok(Self::Bags(cells))
    }

    /// The table has a column of one of these names, or of both.
    fn in_files(table: &Table, names: Av<&'static str>) -> Result<Self, Problem> {
        Ok(match names.try_map(|name| table.find(&[name]))? {
            Av { arousal: None, .. } => Self::File(names.valence),
            Av { valence: None, .. } => Self::File(names.arousal),
            _ => Self::Apart(names),
        })
    }
}

/// Whether a file lists a dataset, and is no one recording's features or labels.
pub(crate) fn is_manifest(path: &Path) -> bool {
    let is_named_so = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("manifest"));
    let has = |table: &Table, name| table.find(&[name]).is_ok_and(|found| found.is_some());
    is_named_so
        || Table::read(path, &COLUMNS)
            .is_ok_and(|table| has(&table, "id") && has(&table, "features"))
}

pub(super) fn find(path: &Path) -> Result<Option<PathBuf>, Problem> {
    if path.is_file() {
        return Ok(Some(path.to_owned()));
    }
    let files = list_folder(path)?;
    for wanted in [MANIFEST, "manifest.tsv", "manifest.xlsx"] {
        if let Some((_, path)) = files.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)) {
            return Ok(Some(path.clone()));
        }
    }
    Ok(None)
}

pub(super) fn list(manifest: &Path, options: &Options) -> Result<Listing, Problem> {
    let folder = manifest.parent().unwrap_or(Path::new(""));
    let mut listing = Listing::new(Layout::Manifest, Metadata::read(folder)?);
    listing.files = vec![manifest.to_owned(), folder.join(metadata::FILE)];
    if let Some((given, recorded)) = options.label_range.zip(listing.metadata.label_range)
        && given != recorded
    {
        listing.warnings.push(message!(
            "dataset.toml gives the label range {recorded}, and {} \
             replaces it with {given}",
            setting("label_range")
        ));
    }
    listing.metadata.label_range = options.label_range.or(listing.metadata.label_range);
    for key in listing.metadata.unknown.keys() {
        listing
            .warnings
            .push(message!("dataset.toml: `{key}` is no known setting, and is ignored"));
    }

    let columns = Columns::of(Table::read(manifest, &COLUMNS)?, &options.roles);
    let table = columns.table();
    if table.find(&["features"])?.is_none() && table.find(&["file"])?.is_some() {
        return Err(Problem::new(
            crate::ErrorKind::Column,
            manifest,
            message!(
                "no column `features`; if this table labels videos, run {} on them, and give it \
                 this table as {}",
                Call::Extract,
                setting("labels")
            ),
        ));
    }
    let labels = LabelSource::of(&columns, &mut listing)?;
    for name in ["id", "subject", "features"] {
        table.require(&[name])?;
    }
    let mut ids = HashSet::new();
    for row in 0..table.rows() {
        match (Row { table, row, folder }).entry(&labels, options) {
            Ok(entry) if ids.insert(entry.origin.id().to_owned()) => listing.entries.push(entry),
            Ok(entry) => {
                let cause = format!("the id `{}` is there twice", entry.origin.id());
                listing.problems.push(table.error(row, cause));
            }
            Err(problem) => listing.problems.push(problem),
        }
    }
    let recorded = listing.metadata.unnamed_subjects.as_ref();
    let unnamed = subjects::unnamed(recorded, folder, &listing.entries);
    for entry in &mut listing.entries {
        entry.has_subject = !unnamed.contains(entry.origin.subject());
    }
    Ok(listing)
}

/// A row's cell in the column of this name. `None` if there is no such column, or the cell is empty.
pub(super) fn optional_text<'a>(
    table: &'a Table,
    row: usize,
    name: &str,
) -> Result<Option<&'a str>, Problem> {
    let Some(column) = table.find(&[name])? else { return Ok(None) };
    let text = table.text(row, column);
    Ok(if text.is_empty() { None } else { Some(text) })
}

/// A row's `split`, if it has one.
pub(super) fn declared_part(table: &Table, row: usize) -> Result<Option<Part>, Problem> {
    let Some(text) = optional_text(table, row, "split")? else { return Ok(None) };
    let part = text.parse().map_err(|cause| table.error(row, cause))?;
    Ok(Some(part))
}

struct Row<'a> {
    table: &'a Table,
    row: usize,
    folder: &'a Path,
}

impl Row<'_> {
    fn optional(&self, name: &str) -> Result<Option<&str>, Problem> {
        optional_text(self.table, self.row, name)
    }

    fn required(&self, name: &str) -> Result<&str, Problem> {
        self.optional(name)?.ok_or_else(|| self.table.error(self.row, format!("`{name}` is empty")))
    }

    fn entry(&self, labels: &LabelSource, options: &Options) -> Result<Entry, Problem> {
        let Self { table, row, folder } = *self;
        let within = |folder: &Path, path: &str| folder.join(path.replace('\\', "/"));
        let of_features = options.features.as_deref().unwrap_or(folder);
        let target = match labels {
            LabelSource::File(name) => Target::File(within(folder, self.required(name)?)),
            LabelSource::Apart(names) => Target::Apart(
                names.try_map(|name| self.required(name))?.map(|path| within(folder, path)),
            ),
            LabelSource::Bags(cells) => {
                Target::Bag { label: cells.label(row)?, comfort: cells.comfort(row)? }
            }
        };
        let fps = match table.find(&["fps"])? {
            Some(column) => Some(table.number(row, column)?),
            None => None,
        };
        let fps = fps.filter(|fps| !fps.is_nan());
        let origin = self.origin()?;
        let part = declared_part(table, row)?;
        let features = within(of_features, self.required("features")?);
        let pose = self.optional("pose")?.map(|pose| within(of_features, pose));
        if let Some(fps) = fps
            && limits::check_rate(table.path(), fps).is_err()
        {
            return Err(table.error(row, format!("{fps} is no frame rate")));
        }
        Ok(Entry { part, pose, fps, ..Entry::new(origin, Ok(features), target) })
    }

    fn origin(&self) -> Result<Origin, Problem> {
        let subject = self.required("subject")?;
        let mut origin = Origin::new(self.required("id")?, subject);
        if let Some(trial) = self.optional("trial")? {
            origin = origin.in_trial(trial);
        }
        // A `source` column alone may mean anything, such as where a video came from.
        let Some((source, _)) = self.optional("source")?.zip(self.optional("weight")?) else {
            return Ok(origin);
        };
        let list = |name| {
            self.optional(name)
                .map(|text| text.into_iter().flat_map(|text| text.split(PARENT_SEPARATOR)))
        };
        let targets = list("target")?;
        let mut target_subjects = list("target_subject")?;
        let source_subject = self.optional("source_subject")?.unwrap_or(subject);
        let mut parents = vec![Origin::new(source, source_subject)];
        for target in targets {
            parents.push(Origin::new(target, target_subjects.next().unwrap_or(subject)));
        }
        Ok(origin.blended_from(parents))
    }
}
