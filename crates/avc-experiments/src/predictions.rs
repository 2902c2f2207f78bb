//! Predicting one input into a table.

use std::path::{Path, PathBuf};

use avc_core::Cancel;
use avc_features::{Cell, FeatureChoice, Roles, Track, write_table};
use avc_models::{Inference, Model, Neutral, Prediction, RestingFace};

use crate::jobs::Outputs;
use crate::suitability::idle_overlap;
use crate::{Error, Event, Observer};

/// Predicts one input, into a table or in memory. Start from [`new`](Self::new) and set fields.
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
        track.notes().iter().for_each(|note| warn(note));

        for name in self.roles.unmatched(track.columns().iter().map(|column| column.name.as_str()))
        {
            warn(&format!("it has no column `{name}`, so its role has no effect"));
        }
        found.names = track.names().to_vec();
        found.preparation = schema.preparation.after(track.applied());
        if let Some(conflict) = schema.preparation_conflict(&found) {
            return unsuitable(conflict);
        }
        // A model of bags has a limit by default, whether or not it ever met a pose.
        let has_default_limit = self.model.network().architecture.learns_from_bags()
            && schema.preparation.max_angle
                == avc_datasets::Options::default().for_bags().max_angle;
        if track.head_angles().is_none() && !has_default_limit {
            found.preparation.max_angle = track.applied().max_angle;
        }
        for difference in schema.preparation_differences(&found) {
            warn(&format!("it differs from what the model learned from: it has {difference}"));
        }
        if self.pose.is_some() && schema.preparation.max_angle.is_none() && !schema.preparation.jaw
        {
            warn(
                "the model uses neither the jaw nor the head angle, so the setting `pose` has no effect",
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
        header.extend(self.times.is_some().then_some("time"));
        header.extend(self.images.is_some().then_some("image"));
        header.extend(["arousal", "valence"]);
        header.extend((!attention.is_empty()).then_some("attention"));
        header.extend(self.detection_scores.is_some().then_some("detection_score"));
        header.extend(self.face_sizes.is_some().then_some("face_size"));
        header.extend(self.first_stamp.map(|_| "stamp"));
        let rows = frames.iter().enumerate().map(|(frame, label)| {
            let mut row = vec![Cell::from(frame)];
            row.extend(self.times.as_ref().map(|times| times[frame].into()));
            row.extend(self.images.as_ref().map(|images| images[frame].as_str().into()));
            row.extend([label.arousal, label.valence].map(Cell::from));
            row.extend(attention.get(frame).map(|&weight| weight.into()));
            row.extend(self.detection_scores.as_ref().map(|scores| scores[frame].into()));
            row.extend(self.face_sizes.as_ref().map(|sizes| sizes[frame].into()));
            row.extend(stamp_cell(self.first_stamp, self.times.as_deref(), frame));
            row
        });
        // Tidying must not fail a prediction, as it would where the folder is still to be made.
        _ = avc_core::remove_abandoned_files(out);
        Ok(write_table(out, &header, rows)?)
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
