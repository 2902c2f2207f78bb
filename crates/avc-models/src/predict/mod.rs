//! Prediction: of whole inputs here, and as frames arrive in `streaming`.

mod carried;
mod replay;
mod streaming;
mod windows;

use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::ndarray::ArrayView2;
use avc_core::{Av, Samples, usable_rows};
use avc_features::{ErrorKind, Schema, Track};
use rayon::prelude::*;

use crate::{Error, Model};
pub(crate) use streaming::DEFAULT_WINDOW;
pub use streaming::Streaming;

/// What a model sees of a recording when it predicts a frame. The causal model always sees just the past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inference {
    /// The frame's window, of those that the recording is cut into.
    #[default]
    Offline,
    /// For the bi-GRU, two windows that overlap by half, so that their borders leave no jumps. It takes
    /// twice as long. Other models predict as offline.
    Overlapping,
    /// Only the past: what [`Streaming`] gives for each frame.
    Streaming,
}

/// What a model says of a track or a bag, on its labels' scale and held within it.
#[derive(Clone, Debug, PartialEq)]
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
        Av::mean(self.frames.iter().copied()).unwrap_or(Av::NAN)
    }

    #[doc(hidden)]
    pub fn of_frames(frames: Vec<Av>) -> Self {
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
    /// Predicts frames x width at the model's own rate: window by window, or with the causal model's state.
    /// They are prepared as [`FrontEnd::prepare_array`](crate::FrontEnd::prepare_array) describes.
    ///
    /// # Errors
    /// If the frames do not suit the model, as with another number of features.
    pub fn predict(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        self.predict_at(features, None)
    }

    /// Predicts all the frames as one bag or window.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict).
    pub fn predict_bag(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        self.as_one_bag(self.front_end().prepare_array(features).view())
    }

    /// Like [`predict`](Self::predict), for frames at another rate: they are resampled to the model's,
    /// and the predictions back. If either rate is unknown, nothing is resampled.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict), and if the frames cannot be resampled from `fps`.
    pub fn predict_at(
        &self,
        features: ArrayView2<'_, f32>,
        fps: Option<f64>,
    ) -> Result<Prediction, Error> {
        let prepared = self.front_end().prepare_array(features);
        self.at_rate(prepared.view(), fps, Inference::Offline)
    }

    /// Predicts a track as it was read: matches its features by name, prepares them as in training,
    /// and resamples by time. Gives a pair for each of its frames.
    ///
    /// # Errors
    /// If the track lacks one of the model's features, or cannot be prepared as in training.
    pub fn predict_track(&self, track: Track) -> Result<Prediction, Error> {
        self.predict_track_with(track, Inference::Offline)
    }

    /// Like [`predict_track`](Self::predict_track), with a choice of what the model sees.
    ///
    /// # Errors
    /// If the track does not suit the model, or if the model cannot stream and is asked to.
    pub fn predict_track_with(
        &self,
        mut track: Track,
        inference: Inference,
    ) -> Result<Prediction, Error> {
        if inference == Inference::Streaming {
            return self.replay_track(track);
        }
        self.front_end().prepare(&mut track)?;
        self.check_track(&track)?;
        self.front_end().standardise_person([&mut track]);
        self.by_time(track, inference)
    }

    /// Predicts each clip or bag of a dataset, side by side. `schema` says what they have had.
    ///
    /// # Errors
    /// If the samples do not suit the model, as with another number of features.
    pub fn predict_samples(
        &self,
        samples: &Samples,
        schema: &Schema,
    ) -> Result<Vec<Prediction>, Error> {
        self.predict_samples_with(samples, schema, Inference::Offline)
    }

    /// Like [`predict_samples`](Self::predict_samples), with a choice of what the model sees.
    ///
    /// # Errors
    /// If the samples do not suit the model, or if the model cannot stream and is asked to.
    pub fn predict_samples_with(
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
    #[doc(hidden)]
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
        let is_prepared = schema.preparation == self.schema().preparation;
        let features: Vec<_> = samples.features().collect();
        let prepare_and_predict = |features: ArrayView2<'_, f32>| {
            if is_prepared {
                predict(features)
            } else {
                predict(self.front_end().prepare_array(features).view())
            }
        };
        features.into_par_iter().map(prepare_and_predict).collect()
    }

    fn check_track(&self, track: &Track) -> Result<(), Error> {
        let mismatch = |cause| avc_features::Error::new(ErrorKind::Mismatch, track.path(), cause);
        Ok(self.check_width(track.features().ncols()).map_err(mismatch)?)
    }

    /// From here on, the features are prepared.
    fn as_one_bag(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        if self.network().kind().carries_state() {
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
        if self.network().kind().carries_state() {
            return self.replay_prepared(features, Some(&times), NonZeroUsize::MIN);
        }
        if !self.network().kind().keeps_time() {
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
        if network.kind().carries_state() {
            return self.replay_prepared(features, None, NonZeroUsize::MIN);
        }
        match network.window {
            Some(window) if inference == Inference::Overlapping && network.kind().keeps_time() => {
                self.in_overlapping_windows(features, window)
            }
            window => self.in_windows(features, window),
        }
    }
}
