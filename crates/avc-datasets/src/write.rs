//! Writing manifest datasets.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use avc_core::ndarray::ArrayView2;
use avc_core::{Av, Clip, Dimension, Origin, Part};
use avc_features::{Cell, Schema, safe_file_name, write_npy, write_table};

use crate::layouts::{Applied, MANIFEST, Metadata, PARENT_SEPARATOR};
use crate::{Error, ErrorKind, Labels, Problem};

/// What a manifest says of a sample beside its files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ManifestRow {
    /// Its id, subject, trial and parents.
    pub origin: Origin,
    /// Whether its subject is a person's name, and not that of its file.
    pub has_subject: bool,
    /// Its `split`.
    pub part: Option<Part>,
    /// Its own rate.
    pub fps: Option<f64>,
    /// A blend's weight of its source.
    pub weight: Option<f32>,
    /// A bag's comfort.
    pub comfort: Option<f32>,
}

impl ManifestRow {
    /// A row with nothing optional.
    pub fn new(origin: Origin) -> Self {
        Self { origin, has_subject: true, part: None, fps: None, weight: None, comfort: None }
    }
}

/// Writes a manifest dataset, sample by sample. The manifest comes last, so an unfinished folder is no dataset.
///
/// ```
/// use avc_datasets::{Dataset, ManifestRow, ManifestWriter, Options, synthetic};
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
///
/// let data = synthetic::clips(2, 1, 20, 0);
/// let mut writer = ManifestWriter::create(folder)?;
/// for clip in data.samples().clips() {
///     writer.add_clip(&ManifestRow::new(clip.origin().clone()), clip)?;
/// }
/// writer.finish(data.schema())?;
/// assert_eq!(Dataset::open(folder, &Options::default())?.samples().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ManifestWriter {
    folder: PathBuf,
    only: Option<Dimension>,
    names: HashSet<String>,
    unnamed_subjects: BTreeSet<String>,
    rows: Vec<Vec<(&'static str, Cell)>>,
}

impl ManifestWriter {
    /// Writes nothing yet.
    ///
    /// # Errors
    /// If the folder already holds a `manifest.csv`.
    pub fn create(folder: &Path) -> Result<Self, Error> {
        if folder.join(MANIFEST).exists() {
            let cause = "it already holds a dataset; name another folder, or delete this one";
            return Err(Problem::new(ErrorKind::Io, folder, cause).into());
        }
        Ok(Self {
            folder: folder.to_owned(),
            only: None,
            names: HashSet::new(),
            unnamed_subjects: BTreeSet::new(),
            rows: Vec::new(),
        })
    }

    /// For samples whose labels have [`only`](Schema::only) one dimension. The other is written as NaN.
    #[must_use]
    pub fn with_only(self, only: Option<Dimension>) -> Self {
        Self { only, ..self }
    }

    fn as_written(&self, label: Av) -> Av {
        self.only.map_or(label, |only| only.alone(label))
    }

    /// Adds a clip, with what `row` says of it.
    ///
    /// # Errors
    /// If its files cannot be written.
    pub fn add_clip(&mut self, row: &ManifestRow, clip: &Clip) -> Result<(), Error> {
        let name = self.file_name(row);
        let path = format!("labels/{name}.csv");
        let mut labels = labels_of(clip, row.fps);
        labels.values = labels.values.iter().map(|&label| self.as_written(label)).collect();
        labels.write(&self.folder.join(&path))?;
        self.add(row, &name, clip.features(), vec![("labels", path.as_str().into())])
    }

    /// Adds a clip whose label file, `labels/ID.csv`, someone else will write.
    ///
    /// # Errors
    /// If its feature file cannot be written.
    pub fn add_unlabelled(
        &mut self,
        row: &ManifestRow,
        features: ArrayView2<'_, f32>,
    ) -> Result<(), Error> {
        let name = self.file_name(row);
        let path = format!("labels/{name}.csv");
        self.add(row, &name, features, vec![("labels", path.as_str().into())])
    }

    /// Adds a bag.
    ///
    /// # Errors
    /// If its feature file cannot be written.
    pub fn add_bag(
        &mut self,
        row: &ManifestRow,
        features: ArrayView2<'_, f32>,
        label: Av,
    ) -> Result<(), Error> {
        let name = self.file_name(row);
        self.add(row, &name, features, self.as_written(label).map(Cell::from).named().into())
    }

    /// Writes `dataset.toml` and the manifest. The schema's delay and preparation are recorded as done.
    ///
    /// # Errors
    /// If nothing was added, if both clips and bags were, or if a file cannot be written.
    pub fn finish(self, schema: &Schema) -> Result<(), Error> {
        let metadata = Metadata {
            label_range: Some(schema.scale),
            fps: schema.fps,
            extractor: schema.extractor.clone(),
            feature_names: schema.names.clone(),
            unnamed_subjects: Some(self.unnamed_subjects),
            applied: Some(Applied {
                delay: schema.delay,
                rating: schema.rating.clone(),
                features: schema.preparation.clone(),
            }),
            ..Metadata::default()
        };
        let Some(first) = self.rows.first() else {
            let cause = "no usable frames to write";
            return Err(Problem::new(ErrorKind::NoUsableFrames, &self.folder, cause).into());
        };
        if self.rows.iter().any(|row| row.len() != first.len()) {
            return Err(Error::Unjoinable("one has clips and another has bags".into()));
        }
        if schema.only != self.only {
            let cause = "the labels were written with other dimensions than the schema has";
            return Err(Problem::new(ErrorKind::Mismatch, &self.folder, cause).into());
        }
        metadata.write(&self.folder)?;
        let cell = |row: &[(&str, Cell)], column: usize| {
            let (_, cell) = &row[column];
            cell.clone()
        };
        let mut header = Vec::new();
        let mut used = Vec::new();
        for (column, &(name, _)) in first.iter().enumerate() {
            if self.rows.iter().any(|row| cell(row, column) != Cell::default()) {
                header.push(name);
                used.push(column);
            }
        }
        let rows =
            self.rows.iter().map(|row| used.iter().map(|&column| cell(row, column)).collect());
        Ok(write_table(&self.folder.join(MANIFEST), &header, rows)?)
    }

    /// Ids that differ in letter case only would share a file on some systems.
    fn file_name(&mut self, row: &ManifestRow) -> String {
        let name = safe_file_name(row.origin.id());
        if self.names.insert(name.to_lowercase()) {
            name
        } else {
            format!("{name}~{}", self.rows.len())
        }
    }

    fn add(
        &mut self,
        row: &ManifestRow,
        name: &str,
        features: ArrayView2<'_, f32>,
        labels: Vec<(&'static str, Cell)>,
    ) -> Result<(), Error> {
        let path = format!("features/{name}.npy");
        write_npy(&self.folder.join(&path), features)?;
        let origin = &row.origin;
        if !row.has_subject {
            self.unnamed_subjects.insert(origin.subject().to_owned());
        }
        let source = origin.parents().first();
        let targets = |text: fn(&Origin) -> &str| {
            let texts: Vec<&str> = origin.parents().iter().skip(1).map(text).collect();
            Cell::from(texts.join(PARENT_SEPARATOR).as_str())
        };
        let mut cells = vec![
            ("id", origin.id().into()),
            ("subject", origin.subject().into()),
            ("features", path.as_str().into()),
        ];
        cells.extend(labels);
        cells.extend([
            ("split", row.part.map(|part| part.to_string()).as_deref().into()),
            ("fps", row.fps.into()),
            ("trial", origin.trial().into()),
            ("comfort", row.comfort.into()),
            ("source", source.map(Origin::id).into()),
            ("target", targets(Origin::id)),
            ("weight", source.map(|_| row.weight.unwrap_or(f32::NAN)).into()),
            ("source_subject", source.map(Origin::subject).into()),
            ("target_subject", targets(Origin::subject)),
        ]);
        self.rows.push(cells);
        Ok(())
    }
}

/// A clip's labels as a label file has them, with times if the rate is known.
pub(crate) fn labels_of(clip: &Clip, fps: Option<f64>) -> Labels {
    let pairs = clip.labels().arousal.into_iter().zip(clip.labels().valence);
    let values = pairs.map(|(&arousal, &valence)| Av { arousal, valence }).collect();
    let times = fps.map(|fps| (0..clip.frames()).map(|frame| frame as f64 / fps).collect());
    Labels::named(Path::new(clip.origin().id()), values, times)
}
