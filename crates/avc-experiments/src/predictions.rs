//! Predicting one input into a table.

use std::path::{Path, PathBuf};

use avc_core::Cancel;
use avc_features::{Cell, FeatureChoice, Roles, Track, write_table};
use avc_models::{Inference, Model, Neutral, Prediction, RestingFace};

use crate::jobs::Outputs;
use crate::suitability::idle_overlap;
use crate::{Error, Event, Observer};

/// Predicts one input, into a table or in memory. Start from [`new`](Self::new) and set fields.
///
/// ```
/// use avc_experiments::{Architecture, Model, Predictor, TrainingRecipe};
///
/// # let folder = tempfile::tempdir()?;
/// # let input = folder.path().join("features.npy");
/// let data = avc_datasets::synthetic::clips(1, 1, 20, 0);
/// avc_features::write_npy(&input, data.samples().clips()[0].features())?;
/// let network = TrainingRecipe::paper(Architecture::BiGru).network;
/// let untrained = Model::new(network, data.schema().clone(), 0)?;
///
/// let mut predictor = Predictor::new(&untrained);
/// predictor.fps = Some(50.0);
/// let table = predictor.table_of_features(&input, &|_| ())?;
/// assert_eq!(table.prediction.frames.len(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Predictor<'a> {
    /// The model.
    pub model: &'a Model,
    /// The rate of an input that states none.
    pub fps: Option<f64>,
    /// The head poses of a feature file, for a model that uses them.
    pub pose: Option<PathBuf>,
    /// Roles for a table's columns, beside those that the model records.
    pub roles: Roles,
    /// Further files that the caller has read, such as an extractor's weights. No table replaces them.
    pub also_read: Vec<PathBuf>,
    /// Makes the estimates relative to the person's resting face.
    pub neutral: Option<Neutral>,
    /// What the model sees of the recording.
    pub inference: Inference,
    /// The topic of a ROS bag's images, if it has several.
    pub topic: Option<String>,
    /// Stops it between two frames of a video or images.
    pub cancel: Cancel,
}

/// The rows that a [`Predictor`] writes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PredictionTable {
    /// A pair for each frame.
    pub prediction: Prediction,
    /// Each frame's time in seconds, if the input has times or a rate.
    pub times: Option<Vec<f64>>,
    /// Each frame's file name, if the input is images.
    pub images: Option<Vec<String>>,
    /// How surely each frame's face was detected, in 0..1, if the input is a video or images.
    pub detection_scores: Option<Vec<f32>>,
    /// The mean side of each frame's face in pixels, if the input is a video or images.
    pub face_sizes: Option<Vec<f32>>,
    /// The messages' own time at the time 0, if the input is a ROS bag.
    pub first_stamp: Option<f64>,
}

impl<'a> Predictor<'a> {
    /// With nothing optional.
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            fps: None,
            pose: None,
            roles: Roles::default(),
            also_read: Vec::new(),
            neutral: None,
            inference: Inference::Offline,
            topic: None,
            cancel: Cancel::default(),
        }
    }

    /// Predicts a feature file or an EMOCA folder into a table at `out`, and gives the prediction.
    ///
    /// # Errors
    /// Those of [`table_of_features`](Self::table_of_features), and if `out` is an input or another
    /// job's file, or cannot be written.
    pub fn features(
        &self,
        input: &Path,
        out: &Path,
        observer: Observer,
    ) -> Result<Prediction, Error> {
        self.check_output(out, &[input.to_owned()])?;
        let table = self.table_of_features(input, observer)?;
        table.write(out)?;
        Ok(table.prediction)
    }

    /// Like [`features`](Self::features), but writes nothing.
    ///
    /// # Errors
    /// If the input or the poses cannot be read, if the features do not suit the model or have no
    /// usable frame, or if `neutral` or `inference` cannot be used with them.
    pub fn table_of_features(
        &self,
        input: &Path,
        observer: Observer,
    ) -> Result<PredictionTable, Error> {
        let warn =
            |warning: &str| observer(Event::Warning(&format!("{}: {warning}", input.display())));
        let schema = self.model.schema();
        let unsuitable =
            |conflict| Err(Error::Unsuitable(format!("{}: it has {conflict}", input.display())));
        let mut found = schema.clone();
        found.extractor = avc_datasets::recorded_extractor(input)?;
        if let Some(conflict) = schema.conflict(&found) {
            return unsuitable(conflict);
        }
        let mut track = self.read(input)?;
        for note in track.notes() {
            warn(note);
        }

        let columns = track.columns().iter().map(|column| column.name.as_str());
        for name in self.roles.unmatched(columns) {
            warn(&format!("it has no column `{name}`, so its role has no effect"));
        }
        found.names = track.names().to_vec();
        found.preparation = schema.preparation.after(track.applied());
        if let Some(conflict) = schema.preparation_conflict(&found) {
            return unsuitable(conflict);
        }
        // A model of bags has a limit by default, whether or not it ever met a pose.
        let default_limit = avc_datasets::Options::default().for_bags().max_angle;
        let has_default_limit = self.model.network().architecture.learns_from_bags()
            && schema.preparation.max_angle == default_limit;
        if track.head_angles().is_none() && !has_default_limit {
            found.preparation.max_angle = track.applied().max_angle;
        }
        for difference in schema.preparation_differences(&found) {
            warn(&format!("it differs from what the model learned from: it has {difference}"));
        }
        let uses_pose = schema.preparation.max_angle.is_some() || schema.preparation.jaw;
        if self.pose.is_some() && !uses_pose {
            warn(
                "the model uses neither the jaw nor the head angle, so the setting `pose` has no \
                 effect",
            );
        }
        self.declare_rate(&mut track, observer)?;
        self.table(track, None, observer)
    }

    fn read(&self, input: &Path) -> Result<Track, Error> {
        let mut choice = FeatureChoice::of(self.model.schema());
        choice.roles = self.roles.over(&choice.roles);
        let mut track = Track::read_with(input, &choice)?;
        track.settle_rate(self.fps)?;
        avc_datasets::note_recorded_preparation(&mut track)?;
        if let Some(pose) = &self.pose {
            track.read_pose(pose)?;
        }
        Ok(track)
    }

    pub(crate) fn check_output(&self, out: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
        self.outputs_beside(inputs).check_file(out)
    }

    pub(crate) fn outputs_beside<'p>(
        &'p self,
        inputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Outputs {
        let files =
            inputs.into_iter().chain(&self.pose).chain(&self.also_read).map(PathBuf::as_path);
        Outputs::beside(files.chain(self.model.file()))
    }

    pub(crate) fn declare_rate(&self, track: &mut Track, observer: Observer) -> Result<(), Error> {
        match (track.fps(), self.fps) {
            (None, Some(given)) => track.set_fps(given)?,
            (Some(own), Some(given)) if own != given => observer(Event::Warning(&format!(
                "{}: it is at {own} fps, so the setting `fps` ({given}) has no effect",
                track.path().display()
            ))),
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn table(
        &self,
        track: Track,
        images: Option<Vec<String>>,
        observer: Observer,
    ) -> Result<PredictionTable, Error> {
        if let Some(warning) = idle_overlap(self.model, self.inference) {
            observer(Event::Warning(&warning));
        }
        let times = track.times();
        let source = track.path().to_owned();
        let mut prediction = self.model.predict_track_with(track, self.inference)?;
        if let Some(neutral) = self.neutral {
            self.make_relative(&mut prediction, times.as_deref(), neutral)
                .map_err(|cause| Error::Unsuitable(format!("{}: {cause}", source.display())))?;
        }
        Ok(PredictionTable {
            prediction,
            times,
            images,
            detection_scores: None,
            face_sizes: None,
            first_stamp: None,
        })
    }

    pub(crate) fn make_relative(
        &self,
        prediction: &mut Prediction,
        times: Option<&[f64]>,
        neutral: Neutral,
    ) -> Result<(), avc_models::Error> {
        let Some(times) = times.filter(|_| self.inference == Inference::Streaming) else {
            return self.model.make_relative(prediction, times, neutral);
        };
        // Live, the first seconds are relative to what is known of them so far.
        let mut resting = RestingFace::new(self.model, neutral)?;
        for (&time, estimate) in times.iter().zip(&mut prediction.frames) {
            resting.observe(time, *estimate);
            *estimate = resting.relative(*estimate);
        }
        Ok(())
    }
}

impl PredictionTable {
    /// Writes the columns `frame`, `time` and `image` if it has them, `arousal`, `valence`, `attention`
    /// if the model has it, and `detection_score`, `face_size` and `stamp` if it has them.
    pub(crate) fn write(&self, out: &Path) -> Result<(), Error> {
        let Prediction { frames, attention, .. } = &self.prediction;
        let mut header = vec!["frame"];
        if self.times.is_some() {
            header.push("time");
        }
        if self.images.is_some() {
            header.push("image");
        }
        header.extend(["arousal", "valence"]);
        if !attention.is_empty() {
            header.push("attention");
        }
        if self.detection_scores.is_some() {
            header.push("detection_score");
        }
        if self.face_sizes.is_some() {
            header.push("face_size");
        }
        if self.first_stamp.is_some() {
            header.push("stamp");
        }
        let rows = (0..frames.len()).map(|frame| self.row(frame));
        // Tidying must not fail a prediction, as it would where the folder is still to be made.
        _ = avc_core::remove_abandoned_files(out);
        Ok(write_table(out, &header, rows)?)
    }

    fn row(&self, frame: usize) -> Vec<Cell> {
        let mut row = vec![Cell::from(frame)];
        if let Some(times) = &self.times {
            row.push(times[frame].into());
        }
        if let Some(images) = &self.images {
            row.push(images[frame].as_str().into());
        }
        let estimate = self.prediction.frames[frame];
        row.push(estimate.arousal.into());
        row.push(estimate.valence.into());
        if let Some(&weight) = self.prediction.attention.get(frame) {
            row.push(weight.into());
        }
        if let Some(scores) = &self.detection_scores {
            row.push(scores[frame].into());
        }
        if let Some(sizes) = &self.face_sizes {
            row.push(sizes[frame].into());
        }
        if let Some(stamp) = stamp_cell(self.first_stamp, self.times.as_deref(), frame) {
            row.push(stamp);
        }
        row
    }
}

/// A frame's time on a ROS bag's own clock.
pub(crate) fn stamp_cell(
    first_stamp: Option<f64>,
    times: Option<&[f64]>,
    frame: usize,
) -> Option<Cell> {
    Some((first_stamp? + times?[frame]).into())
}
