//! Offline prediction.

use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::ndarray::{ArrayView2, Axis};
use avc_core::{Av, Samples, usable_rows};
use avc_features::{ErrorKind, Schema, Track};
use rayon::prelude::*;

use crate::engine::Batch;
use crate::{Error, Model};

/// Frames in one pass: enough to share the loads of the weights, and few enough to stay in the cache.
const PASS_FRAMES: usize = 800;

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

    fn masked(mut self, features: ArrayView2<'_, f32>) -> Self {
        self.frames
            .iter_mut()
            .zip(usable_rows(features))
            .filter(|(_, usable)| !usable)
            .for_each(|(label, _)| *label = Av::NAN);
        self
    }
}

impl Model {
    /// Predicts frames x width at the model's own rate, window by window. Each frame is in exactly one.
    /// They are prepared as [`FrontEnd::prepare_array`](crate::FrontEnd::prepare_array) describes.
    pub fn predict(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        self.predict_at(features, None)
    }

    /// Predicts all the frames as one bag or window.
    pub fn predict_bag(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        self.in_windows(self.front_end().prepare_array(features).view(), None)
    }

    /// Like [`predict`](Self::predict), for frames at another rate: they are resampled to the model's,
    /// and the predictions back. If either rate is unknown, nothing is resampled.
    pub fn predict_at(
        &self,
        features: ArrayView2<'_, f32>,
        fps: Option<f64>,
    ) -> Result<Prediction, Error> {
        self.at_rate(self.front_end().prepare_array(features).view(), fps)
    }

    /// Predicts a track as it was read: matches its features by name, prepares them as in training,
    /// and resamples by time. Gives a pair for each of its frames.
    pub fn predict_track(&self, mut track: Track) -> Result<Prediction, Error> {
        self.front_end().prepare(&mut track)?;
        self.check_width(track.features().ncols())
            .map_err(|cause| avc_features::Error::new(ErrorKind::Mismatch, track.path(), cause))?;
        self.front_end().standardise_person([&mut track]);
        self.by_time(track)
    }

    /// Predicts each clip or bag of a dataset, side by side. `schema` says what they have had.
    pub fn predict_samples(
        &self,
        samples: &Samples,
        schema: &Schema,
    ) -> Result<Vec<Prediction>, Error> {
        let is_prepared = schema.preparation == self.schema().preparation;
        let features: Vec<_> = samples.features().collect();
        let predict = |features: ArrayView2<'_, f32>| match (samples, is_prepared) {
            (Samples::Clips(_), true) => self.at_rate(features, schema.fps),
            (Samples::Clips(_), false) => self.predict_at(features, schema.fps),
            (Samples::Bags(_), true) => self.in_windows(features, None),
            (Samples::Bags(_), false) => self.predict_bag(features),
        };
        features.into_par_iter().map(predict).collect()
    }

    /// From here on, the features are prepared. No `window` stands for all of them.
    pub(crate) fn in_windows(
        &self,
        features: ArrayView2<'_, f32>,
        window: Option<NonZeroUsize>,
    ) -> Result<Prediction, Error> {
        Ok(self.run(features, window)?.masked(features))
    }

    fn at_rate(
        &self,
        features: ArrayView2<'_, f32>,
        fps: Option<f64>,
    ) -> Result<Prediction, Error> {
        match fps.zip(self.schema().fps) {
            Some((fps, own)) if fps != own && !features.is_empty() => {
                let mut track = Track::named(Path::new("the features"), features.to_owned())?;
                track.set_fps(fps)?;
                self.by_time(track)
            }
            _ => self.in_windows(features, self.network().window),
        }
    }

    fn by_time(&self, track: Track) -> Result<Prediction, Error> {
        let window = self.network().window;
        let (Some(times), Some(own)) = (track.times(), self.schema().fps) else {
            return self.in_windows(track.features(), window);
        };
        if !self.network().kind().keeps_time() {
            // It ignores order and pace, so its window only has to last as long.
            let stretch = track.fps().map_or(1.0, |fps| fps / own);
            let stretched =
                |window: NonZeroUsize| (window.get() as f64 * stretch).round().max(1.0) as usize;
            return self
                .in_windows(track.features(), window.map(stretched).and_then(NonZeroUsize::new));
        }
        let mut even = track.clone();
        self.front_end().resample(&mut even)?;
        let mut prediction = self.run(even.features(), window)?;
        if let Some(grid) = even.times().filter(|grid| *grid != times) {
            let mut outputs = Track::of_labels(track.path(), &prediction.frames)?;
            outputs.set_times(grid)?;
            prediction.frames = outputs.labels_at(&times).unwrap_or_default();
        }
        Ok(prediction.masked(track.features()))
    }

    /// A network that keeps time has outputs for invalid frames, and they are still in this.
    fn run(
        &self,
        features: ArrayView2<'_, f32>,
        window: Option<NonZeroUsize>,
    ) -> Result<Prediction, Error> {
        self.check_width(features.ncols())?;
        let network = self.network();
        let window = if network.labels_frames() && !network.kind().keeps_time() {
            PASS_FRAMES
        } else {
            window.map_or(features.nrows().max(1), NonZeroUsize::get)
        };
        let mut prediction =
            Prediction { frames: Vec::with_capacity(features.nrows()), attention: Vec::new() };
        for pass in features.axis_chunks_iter(Axis(0), (PASS_FRAMES / window).max(1) * window) {
            let mut batch = Batch::default();
            pass.axis_chunks_iter(Axis(0), window)
                .for_each(|piece| _ = self.add_to(&mut batch, piece));
            let (outputs, attention) = if batch.lengths.is_empty() {
                Default::default()
            } else {
                self.engine.predict(&batch)?
            };
            if !outputs.as_flattened().iter().all(|output| output.is_finite()) {
                return Err(Error::Data(
                    "the features are so large that the model's output is not finite".into(),
                ));
            }
            let (mut outputs, mut attention) =
                (outputs.into_iter().map(|pair| self.to_label(pair)), attention.into_iter());
            for piece in pass.axis_chunks_iter(Axis(0), window) {
                self.spread(piece, &mut outputs, &mut attention, &mut prediction);
            }
        }
        Ok(prediction)
    }

    /// Takes one window's outputs, and gives each of its frames a pair.
    fn spread(
        &self,
        piece: ArrayView2<'_, f32>,
        outputs: &mut impl Iterator<Item = Av>,
        attention: &mut impl Iterator<Item = f32>,
        prediction: &mut Prediction,
    ) {
        let (frames, usable) = (piece.nrows(), || usable_rows(piece));
        let mut next_if =
            |usable: bool| usable.then(|| outputs.next()).flatten().unwrap_or(Av::NAN);
        let network = self.network();
        if network.kind().keeps_time() {
            let mut own: Vec<Av> = (0..frames).map(|_| next_if(true)).collect();
            if !network.labels_frames() {
                let valid =
                    own.iter().zip(usable()).filter_map(|(label, usable)| usable.then_some(*label));
                let mean = Av::mean(valid).unwrap_or(own[0]);
                own.fill(mean);
            }
            prediction.frames.extend(own);
        } else if network.labels_frames() {
            prediction.frames.extend(usable().map(next_if));
        } else {
            let pooled = next_if(usable().any(|usable| usable));
            prediction.frames.extend(std::iter::repeat_n(pooled, frames));
            let weight = |usable: bool| if usable { attention.next().unwrap_or(0.0) } else { 0.0 };
            prediction.attention.extend(usable().map(weight));
        }
    }
}
