use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use avc_core::ndarray::{Array2, ArrayView2, Axis, aview1, s};
use avc_core::usable_rows;
use avc_jobs::Message;

use crate::files::has_extension;
use crate::front_end::{JAW_NAMES, interpolation};
use crate::{
    Column, Columns, Counter, Error, ErrorKind, Preparation, Roles, Schema, arrays, emoca,
    head_angle_from_axis_angle, limits, table_track, time,
};

/// Which of a table's columns become features. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FeatureChoice {
    /// These, in this order, whatever their roles. A name that ends in `*` stands for all that start
    /// with it. With none, they are the columns whose role is [`Feature`](crate::Role::Feature).
    pub names: Vec<String>,
    /// Roles in place of those that the columns would get.
    pub roles: Roles,
    /// How many a model takes. A table without a header gives all its numbers, if there are that many.
    pub width: Option<usize>,
}

impl FeatureChoice {
    /// What a model with this schema learned from.
    pub fn of(schema: &Schema) -> Self {
        Self {
            names: schema.columns().to_vec(),
            roles: schema.roles.clone(),
            width: Some(schema.width),
        }
    }

    /// Reads a track with these columns. Arrays have no names, and are read whole.
    ///
    /// # Errors
    /// If [`Track::read`] would fail, or if a table's header lacks one of the names.
    pub fn read(&self, path: &Path) -> Result<Track, Error> {
        let track = if path.is_dir() {
            emoca::from_folder(path)?
        } else if has_extension(path, "npy") {
            arrays::from_npy(path)?
        } else if has_extension(path, "npz") {
            arrays::from_npz(path)?
        } else {
            table_track::from_columns(&Columns::read(path, &self.roles)?, self)?
        };
        track.check_usable()?;
        Ok(track)
    }
}

/// One face's features over time, with its head pose where that is known.
///
/// ```
/// use avc_features::{Track, ndarray::array};
///
/// let mut track = Track::named("memory".as_ref(), array![[0.0], [1.0]])?;
/// track.set_fps(8.0)?;
/// track.resample(16.0)?;
/// assert_eq!(track.features(), array![[0.0], [0.5], [1.0]]);
/// # Ok::<(), avc_features::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Track {
    pub(crate) path: PathBuf,
    pub(crate) features: Array2<f32>,
    pub(crate) names: Vec<String>,
    pub(crate) times: Option<Vec<f64>>,
    pub(crate) fps: Option<f64>,
    pub(crate) head_angles: Option<Vec<f32>>,
    pub(crate) jaw: Option<Array2<f32>>,
    pub(crate) may_end_early: bool,
    pub(crate) warnings: Vec<Message>,
    pub(crate) applied: Preparation,
    pub(crate) columns: Vec<Column>,
    pub(crate) unknown_clock: Option<Counter>,
    pub(crate) numbering: Option<crate::Numbering>,
}

impl Track {
    /// Reads an EMOCA or INFERNO folder, a `.npy` or `.npz` file, or a table. A table's features
    /// are those that [`Columns`] finds.
    ///
    /// # Errors
    /// If the file cannot be read, is ambiguous, has no usable frame, or is past the
    /// [`limits`](crate::limits). The error names the place.
    pub fn read(path: &Path) -> Result<Self, Error> {
        FeatureChoice::default().read(path)
    }

    /// Frames x width from memory. Messages call it `source`.
    ///
    /// # Errors
    /// If the array is empty.
    pub fn named(source: &Path, features: Array2<f32>) -> Result<Self, Error> {
        if features.is_empty() {
            return Err(Error::new(
                ErrorKind::NoUsableFrames,
                source,
                "no usable frames: it holds no values",
            ));
        }
        Ok(Self {
            path: source.to_owned(),
            features,
            names: Vec::new(),
            times: None,
            fps: None,
            head_angles: None,
            jaw: None,
            may_end_early: false,
            warnings: Vec::new(),
            applied: Preparation::default(),
            columns: Vec::new(),
            unknown_clock: None,
            numbering: None,
        })
    }

    /// Adds the head pose from a file with a row for each frame: axis-angle rotation and, if it has 6
    /// values, jaw; or OpenFace's Euler angles.
    ///
    /// # Errors
    /// If the file cannot be read, has another number of frames, or has no head
    /// angles and neither 3 nor 6 values a frame.
    pub fn read_pose(&mut self, path: &Path) -> Result<(), Error> {
        let pose = Self::read(path)?;
        if pose.head_angles.is_none() {
            return self.set_axis_angles(path, pose.features());
        }
        self.check_frames(path, pose.frames())?;
        self.head_angles = pose.head_angles;
        self.jaw = pose.jaw;
        Ok(())
    }

    /// Sets each frame's time in seconds. They give it a rate, if it has none.
    ///
    /// # Errors
    /// If there is not one for each frame, or if they are not finite or run backwards.
    pub fn set_times(&mut self, times: Vec<f64>) -> Result<(), Error> {
        self.check_frames(&self.path, times.len())?;
        if !(times.is_sorted() && times.iter().all(|time| time.is_finite())) {
            return Err(Error::new(
                ErrorKind::Value,
                &self.path,
                "its times are not finite, or run backwards",
            ));
        }
        self.fps = self.fps.or_else(|| time::usual_rate(&times));
        self.times = Some(times);
        Ok(())
    }

    /// Sets each frame's head angle in degrees.
    ///
    /// # Errors
    /// If there is not one for each frame.
    pub fn set_head_angles(&mut self, angles: Vec<f32>) -> Result<(), Error> {
        self.check_frames(&self.path, angles.len())?;
        self.head_angles = Some(angles);
        Ok(())
    }

    /// Declares the frame rate. Times, if it has them, still say when each frame is.
    ///
    /// # Errors
    /// If the rate is outside the [`limits`].
    pub fn set_fps(&mut self, fps: f64) -> Result<(), Error> {
        self.fps = Some(limits::check_rate(&self.path, fps)?);
        Ok(())
    }

    /// Names the features of an array. A table keeps its own names.
    ///
    /// # Errors
    /// If it takes the names, and there is not one for each feature.
    pub fn set_names(&mut self, names: &[String]) -> Result<(), Error> {
        if !self.names.is_empty() || names.is_empty() {
            return Ok(());
        }
        if names.len() != self.features.ncols() {
            let cause = format!(
                "{} features in a frame, but {} feature names",
                self.features.ncols(),
                names.len()
            );
            return Err(Error::new(ErrorKind::Mismatch, &self.path, cause));
        }
        self.names = names.to_vec();
        Ok(())
    }

    /// Where it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Frames x width. A frame without a face has NaN.
    pub fn features(&self) -> ArrayView2<'_, f32> {
        self.features.view()
    }

    /// The features, to change in place.
    pub(crate) fn features_mut(&mut self) -> avc_core::ndarray::ArrayViewMut2<'_, f32> {
        self.features.view_mut()
    }

    /// Gives up the features without a copy.
    pub fn into_features(self) -> Array2<f32> {
        self.features
    }

    /// The number of frames, valid or not.
    pub fn frames(&self) -> usize {
        self.features.nrows()
    }

    /// The number of frames without a face.
    pub fn invalid_frames(&self) -> usize {
        usable_rows(self.features()).filter(|usable| !usable).count()
    }

    /// The features' names; none for an array.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The declared rate, or the usual one of its times.
    pub fn fps(&self) -> Option<f64> {
        self.fps
    }

    /// Each frame's time in seconds: its own, or by the rate.
    pub fn times(&self) -> Option<Vec<f64>> {
        if let Some(times) = &self.times {
            return Some(times.clone());
        }
        let fps = self.fps?;
        Some((0..self.frames()).map(|frame| frame as f64 / fps).collect())
    }

    /// Whether its times are its file's own, and do not just follow from its rate.
    pub fn has_own_times(&self) -> bool {
        self.times.is_some()
    }

    /// Degrees between the face's forward direction and the camera's axis, for each frame.
    pub fn head_angles(&self) -> Option<&[f32]> {
        self.head_angles.as_deref()
    }

    /// Whether its format leaves no trace of last frames without a face, as EMOCA's does.
    pub fn may_end_early(&self) -> bool {
        self.may_end_early
    }

    /// The columns of the table that it was read from, features or not.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// A column that counts up like a clock, and whose unit is unknown.
    pub fn unknown_clock(&self) -> Option<&Counter> {
        self.unknown_clock.as_ref()
    }

    /// How its table numbers the frames, if it does.
    pub fn numbering(&self) -> Option<crate::Numbering> {
        self.numbering
    }

    /// Choices that the reader made, such as which of several faces to use.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Cuts it to `frames`, or extends it with invalid frames.
    pub fn resize(&mut self, frames: usize) {
        let resized = |old: &Array2<f32>| {
            Array2::from_shape_fn((frames, old.ncols()), |at| {
                old.get(at).copied().unwrap_or(f32::NAN)
            })
        };
        self.times = match &self.times {
            Some(times) if frames <= times.len() => Some(times[..frames].to_vec()),
            _ => None,
        };
        self.features = resized(&self.features);
        self.jaw = self.jaw.as_ref().map(resized);
        if let Some(angles) = &mut self.head_angles {
            angles.resize(frames, f32::NAN);
        }
    }

    /// A copy of these frames, which must be among its own.
    #[must_use]
    pub fn part(&self, frames: Range<usize>) -> Self {
        let rows = |all: &Array2<f32>| all.slice(s![frames.clone(), ..]).to_owned();
        Self {
            path: self.path.clone(),
            features: rows(&self.features),
            names: self.names.clone(),
            times: self.times().map(|times| times[frames.clone()].to_vec()),
            head_angles: self.head_angles.as_ref().map(|angles| angles[frames.clone()].to_vec()),
            jaw: self.jaw.as_ref().map(rows),
            warnings: Vec::new(),
            applied: self.applied.clone(),
            columns: self.columns.clone(),
            unknown_clock: None,
            ..*self
        }
    }

    /// The features at other times, interpolated linearly; `None` without times or a rate. Invalid
    /// frames, and gaps longer than 0.25 s and 1.5 usual steps, are not bridged.
    pub fn sample_at(&self, times: &[f64]) -> Option<Array2<f32>> {
        Some(interpolation::sample(self.features(), &self.times()?, times))
    }

    /// Puts the frames on an even grid from the first one's time. Without times or a rate, or if they
    /// are already within a third of a frame of that grid, the values stay.
    ///
    /// # Errors
    /// If it has times or a rate, and `fps` is no possible rate or the grid would be past the [`limits`].
    pub fn resample(&mut self, fps: f64) -> Result<(), Error> {
        let Some(times) = self.times().filter(|times| !times.is_empty()) else { return Ok(()) };
        self.set_fps(fps)?;
        let on_grid = |frame: usize| times[0] + frame as f64 / fps;
        let is_near_grid =
            |(frame, time): (usize, &f64)| (time - on_grid(frame)).abs() * fps < 1.0 / 3.0;
        if times.iter().enumerate().all(is_near_grid) {
            return Ok(());
        }
        let duration = times[times.len() - 1] - times[0];
        let frames = ((duration * fps + 0.5) as usize).saturating_add(1);
        limits::check_spread(&self.path, times.len(), frames, self.features.ncols())?;
        let grid: Vec<f64> = (0..frames).map(on_grid).collect();
        let sample = |values: ArrayView2<f32>| interpolation::sample(values, &times, &grid);
        self.features = sample(self.features());
        self.jaw = self.jaw.as_ref().map(|jaw| sample(jaw.view()));
        if let Some(angles) = &mut self.head_angles {
            let sampled = sample(aview1(angles).insert_axis(Axis(1)));
            *angles = sampled.into_iter().collect();
        }
        self.times = Some(grid);
        Ok(())
    }

    /// Puts named features in the order of `names`, and drops the others. Unnamed ones stay, and so
    /// does a jaw that was appended.
    ///
    /// # Errors
    /// If it has named features, and one of `names` is not among them.
    pub fn arrange(&mut self, names: &[String]) -> Result<(), Error> {
        if self.names.is_empty() || names.is_empty() || self.names == names {
            return Ok(());
        }
        let mut names = names.to_vec();
        if self.applied.jaw && !names.ends_with(&JAW_NAMES.map(String::from)) {
            names.extend(JAW_NAMES.map(String::from));
        }
        // Exact spellings come last, and so replace those in lower case.
        let loose = self.names.iter().map(|name| name.to_lowercase()).zip(0..);
        let exact = self.names.iter().cloned().zip(0..);
        let columns: HashMap<String, usize> = loose.chain(exact).collect();
        let column = |name: &String| {
            let found = columns.get(name).or_else(|| columns.get(&name.to_lowercase())).copied();
            found.ok_or_else(|| {
                Error::new(ErrorKind::Column, &self.path, format!("no feature `{name}`"))
            })
        };
        let order = names.iter().map(column).collect::<Result<Vec<_>, _>>()?;
        self.features = self.features.select(Axis(1), &order).as_standard_layout().into_owned();
        self.names = names;
        Ok(())
    }

    pub(crate) fn check_usable(&self) -> Result<(), Error> {
        if usable_rows(self.features()).any(|usable| usable) {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::NoUsableFrames,
            &self.path,
            format!("no usable frames among its {}", self.frames()),
        ))
    }

    pub(crate) fn set_axis_angles(
        &mut self,
        source: &Path,
        pose: ArrayView2<'_, f32>,
    ) -> Result<(), Error> {
        if ![3, 6].contains(&pose.ncols()) {
            return Err(Error::new(
                ErrorKind::Format,
                source,
                format!("a pose has 3 or 6 axis-angle values, not {}", pose.ncols()),
            ));
        }
        self.check_frames(source, pose.nrows())?;
        let mut angles = Vec::with_capacity(pose.nrows());
        for row in pose.rows() {
            let rotation = std::array::from_fn(|axis| row[axis]);
            angles.push(head_angle_from_axis_angle(rotation));
        }
        self.head_angles = Some(angles);
        self.jaw = (pose.ncols() == 6).then(|| pose.slice(s![.., 3..]).to_owned());
        Ok(())
    }

    fn check_frames(&self, other: &Path, rows: usize) -> Result<(), Error> {
        if rows == self.frames() {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Mismatch,
            other,
            format!("{rows} rows, but {} has {} frames", self.path.display(), self.frames()),
        ))
    }
}
