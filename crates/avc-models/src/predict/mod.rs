//! Prediction: of whole inputs here, and as frames arrive in `streaming`.

mod carried;
mod replay;
mod streaming;
mod windows;

use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::ndarray::ArrayView2;
use avc_core::{Av, Samples, usable_rows};
use avc_features::{ErrorKind, Preparation, Schema, Track};
use avc_jobs::{Observer, message, setting, warn};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Architecture, Error, Model};
pub(crate) use streaming::DEFAULT_WINDOW;
pub use streaming::Streaming;

/// What a model sees of a recording when it predicts a frame. The causal model always sees just the past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inference {
    /// The recording is cut into windows, and a frame is predicted from its own.
    #[default]
    Offline,
    /// For the bi-GRU, two windows that overlap by half, so that their borders leave no jumps. It takes
    /// twice as long. Other models predict as offline.
    Overlapping,
    /// Only the past: what [`Streaming`] gives for each frame.
    Streaming,
}

/// The settings that choose an [`Inference`]. With neither, it is offline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct InferenceSettings {
    /// The model sees only the past, as it does live.
    pub streaming: bool,
    /// A bi-GRU's windows overlap by half.
    pub overlap: bool,
}

impl InferenceSettings {
    /// What they ask of this model. The observer hears if `overlap` has no effect on it.
    ///
    /// # Errors
    /// If both are set.
    pub fn for_model(self, model: &Model, observer: Observer) -> Result<Inference, Error> {
        let architecture = model.network().architecture;
        let overlap = setting("overlap");
        match (self.streaming, self.overlap) {
            (true, true) => Err(Error::Setting(message!(
                "{overlap} cannot be used with {}",
                setting("streaming")
            ))),
            (true, false) => Ok(Inference::Streaming),
            (false, false) => Ok(Inference::Offline),
            (false, true) => {
                if architecture != Architecture::BiGru {
                    let name = architecture.name();
                    let warning =
                        message!("{overlap} is for the bi-GRU, and has no effect on `{name}`");
                    warn(observer, warning);
                }
                Ok(Inference::Overlapping)
            }
        }
    }
}

/// What a model says of a track or a bag, on its labels' scale and held within it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// A pair for each frame: its own, or that of its window or bag. NaN for an invalid frame.
    pub frames: Vec<Av>,
    /// Each frame's attention weight; they sum to 1 in a window or bag. Empty if the model pools nothing.
    pub attention: Vec<f32>,
}

impl Prediction {
    /// The pair for the whole input: the mean over its valid frames, or NaN if it has none.
    pub fn overall(&self) -> Av {
        Av::mean_of_each(self.frames.iter().copied())
    }

    /// With NaN for a dimension that the model did not learn.
    fn of_learned(mut self, schema: &Schema) -> Self {
        if schema.only.is_some() {
            self.frames.iter_mut().for_each(|pair| *pair = schema.alone(*pair));
        }
        self
    }

    fn of_frames(frames: Vec<Av>) -> Self {
        Self { frames, attention: Vec::new() }
    }

    fn masked(mut self, features: ArrayView2<'_, f32>) -> Self {
        for (label, usable) in self.frames.iter_mut().zip(usable_rows(features)) {
            if !usable {
                *label = Av::NAN;
            }
        }
        self
    }
}

impl Model {
    /// Predicts one person's frames x width, at the model's own rate. They get all the preparation that the model
    /// records: where it standardises each person, these frames are all that it knows of them. An array has no head
    /// pose, so a frame that is turned too far must be NaN, and a jaw must be among the features.
    ///
    /// # Errors
    /// If the frames do not suit the model, as with another number of features.
    pub fn predict(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        let Preparation { clip_outliers, fill_gaps, per_person, .. } = self.schema().preparation;
        if clip_outliers || fill_gaps > 0 || per_person {
            return self.predict_track(self.track_of(features)?, Inference::Offline);
        }
        Ok(self.at_rate(features, None, Inference::Offline)?.of_learned(self.schema()))
    }

    /// The array that [`predict`](Self::predict) takes as a track, which can be given times or a rate.
    ///
    /// # Errors
    /// If it is empty.
    pub fn track_of(&self, features: ArrayView2<'_, f32>) -> Result<Track, Error> {
        let mut track = Track::named(Path::new("the features"), features.to_owned())?;
        let mut applied = Preparation::default();
        applied.jaw = self.schema().preparation.jaw;
        track.set_applied(applied);
        Ok(track)
    }

    /// Predicts a track as it was read: matches its features by name, prepares them as in training,
    /// and resamples by time. Gives a pair for each of its frames.
    ///
    /// # Errors
    /// If the track lacks one of the model's features, or cannot be prepared as in training, or if the
    /// model cannot stream and is asked to.
    pub fn predict_track(
        &self,
        mut track: Track,
        inference: Inference,
    ) -> Result<Prediction, Error> {
        if inference == Inference::Streaming {
            return Ok(self.replay_track(track)?.of_learned(self.schema()));
        }
        self.front_end().prepare(&mut track)?;
        self.check_track(&track)?;
        self.front_end().standardise_person([&mut track]);
        Ok(self.by_time(track, inference)?.of_learned(self.schema()))
    }

    /// Predicts each clip or bag of a dataset, side by side. `schema` says what they have had.
    ///
    /// # Errors
    /// If the samples do not suit the model, or if the model cannot stream and is asked to.
    pub fn predict_samples(
        &self,
        samples: &Samples,
        schema: &Schema,
        inference: Inference,
    ) -> Result<Vec<Prediction>, Error> {
        if inference == Inference::Streaming {
            return self.stream_samples(samples, schema, NonZeroUsize::MIN);
        }
        self.each_prepared(samples, schema, |features| match samples {
            Samples::Clips(_) => self.at_rate(features, schema.fps, inference),
            Samples::Bags(_) => self.as_one_bag(features),
        })
    }

    /// How many frames at `fps` last as long as its window.
    pub fn window_at(&self, fps: Option<f64>) -> Option<NonZeroUsize> {
        let stretch = match (fps, self.schema().fps) {
            (Some(fps), Some(own)) => fps / own,
            _ => 1.0,
        };
        let frames = self.network().window?.get() as f64 * stretch;
        NonZeroUsize::new(frames.round().max(1.0) as usize)
    }

    fn each_prepared(
        &self,
        samples: &Samples,
        schema: &Schema,
        predict: impl Fn(ArrayView2<'_, f32>) -> Result<Prediction, Error> + Sync,
    ) -> Result<Vec<Prediction>, Error> {
        if let Some(conflict) = self.schema().preparation_conflict(schema) {
            return Err(Error::Data(message!(
                "the data does not suit the model: it has {conflict}"
            )));
        }
        let is_prepared = schema.preparation == self.schema().preparation;
        let features: Vec<_> = samples.features().collect();
        let prepare_and_predict = |features: ArrayView2<'_, f32>| {
            let prediction = if is_prepared {
                predict(features)?
            } else {
                predict(self.front_end().prepare_array(features).view())?
            };
            Ok(prediction.of_learned(self.schema()))
        };
        features.into_par_iter().map(prepare_and_predict).collect()
    }

    fn check_track(&self, track: &Track) -> Result<(), Error> {
        let mismatch = |cause| avc_features::Error::new(ErrorKind::Mismatch, track.path(), cause);
        Ok(self.check_width(track.features().ncols()).map_err(mismatch)?)
    }

    /// All frames as one window. The features are prepared, here and in the methods below.
    fn as_one_bag(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        if self.network().architecture.carries_state() {
            return self.replay_prepared(features, None, NonZeroUsize::MIN);
        }
        Ok(self.in_windows(features, None)?.masked(features))
    }

    fn at_rate(
        &self,
        features: ArrayView2<'_, f32>,
        fps: Option<f64>,
        inference: Inference,
    ) -> Result<Prediction, Error> {
        match (fps, self.schema().fps) {
            (Some(fps), Some(own)) if fps != own && !features.is_empty() => {
                let mut track = Track::named(Path::new("the features"), features.to_owned())?;
                track.set_fps(fps)?;
                self.by_time(track, inference)
            }
            _ => Ok(self.at_own_rate(features, inference)?.masked(features)),
        }
    }

    fn by_time(&self, track: Track, inference: Inference) -> Result<Prediction, Error> {
        let features = track.features();
        let (Some(times), Some(_)) = (track.times(), self.schema().fps) else {
            return Ok(self.at_own_rate(features, inference)?.masked(features));
        };
        if self.network().architecture.carries_state() {
            return self.replay_prepared(features, Some(times), NonZeroUsize::MIN);
        }
        if !self.network().architecture.keeps_time() {
            // It ignores order and pace, so its window only has to last as long.
            let window = self.window_at(track.fps());
            return Ok(self.in_windows(features, window)?.masked(features));
        }
        let mut even = track.clone();
        self.front_end().resample(&mut even)?;
        let mut prediction = self.at_own_rate(even.features(), inference)?;
        if let Some(grid) = even.times()
            && grid != times
        {
            let mut outputs = Track::of_labels(track.path(), &prediction.frames)?;
            outputs.set_times(grid)?;
            prediction.frames = outputs.labels_at(&times).unwrap_or_default();
        }
        Ok(prediction.masked(features))
    }

    fn at_own_rate(
        &self,
        features: ArrayView2<'_, f32>,
        inference: Inference,
    ) -> Result<Prediction, Error> {
        let network = self.network();
        if network.architecture.carries_state() {
            return self.replay_prepared(features, None, NonZeroUsize::MIN);
        }
        match network.window {
            Some(window)
                if inference == Inference::Overlapping && network.architecture.keeps_time() =>
            {
                self.in_overlapping_windows(features, window)
            }
            window => self.in_windows(features, window),
        }
    }
}
