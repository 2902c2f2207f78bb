//! Offline prediction.

use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::ndarray::{ArrayView2, Axis};
use avc_core::{Av, usable_rows};
use avc_features::{ErrorKind, Scaling, Track};

use crate::engine::Batch;
use crate::{Architecture, Error, Model};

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
    pub fn predict(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        Ok(self.run(features, self.network().window)?.masked(features))
    }

    /// Predicts all the frames as one bag or window.
    pub fn predict_bag(&self, features: ArrayView2<'_, f32>) -> Result<Prediction, Error> {
        Ok(self.run(features, None)?.masked(features))
    }

    /// Like [`predict`](Self::predict), for frames at another rate: they are resampled to the model's,
    /// and the predictions back. If either rate is unknown, nothing is resampled.
    pub fn predict_at(
        &self,
        features: ArrayView2<'_, f32>,
        fps: Option<f64>,
    ) -> Result<Prediction, Error> {
        match fps.zip(self.schema().fps) {
            Some((fps, own)) if fps != own && !features.is_empty() => {
                let mut track = Track::named(Path::new("the features"), features.to_owned())?;
                track.set_fps(fps)?;
                self.predict_timed(track)
            }
            _ => self.predict(features),
        }
    }

    /// Predicts a track as it was read: matches its features by name, prepares them as in training,
    /// and resamples by time. Gives a pair for each of its frames.
    pub fn predict_track(&self, mut track: Track) -> Result<Prediction, Error> {
        let schema = self.schema();
        track.arrange(schema.columns())?;
        track.prepare(&schema.preparation)?;
        self.check_width(track.features().ncols())
            .map_err(|cause| avc_features::Error::new(ErrorKind::Mismatch, track.path(), cause))?;
        if let Some(scaling) =
            schema.preparation.per_person.then(|| Scaling::fit([track.features()])).flatten()
        {
            scaling.apply(track.features_mut());
        }
        self.predict_timed(track)
    }

    fn predict_timed(&self, track: Track) -> Result<Prediction, Error> {
        let (Some(times), Some(own)) = (track.times(), self.schema().fps) else {
            return self.predict(track.features());
        };
        if self.network().architecture == Architecture::Aggregator {
            // It ignores order and pace, so its window only has to last as long.
            let stretch = track.fps().map_or(1.0, |fps| fps / own);
            let window = self.network().window.and_then(|window| {
                NonZeroUsize::new((window.get() as f64 * stretch).round().max(1.0) as usize)
            });
            return Ok(self.run(track.features(), window)?.masked(track.features()));
        }
        let mut even = track.clone();
        even.resample(own)?;
        let mut prediction = self.run(even.features(), self.network().window)?;
        if even.times() != Some(times.clone()) {
            let at = |time: &f64| {
                let place = ((time - times[0]) * own).min((even.frames() - 1) as f64);
                let (before, after) =
                    (prediction.frames[place as usize], prediction.frames[place.ceil() as usize]);
                before
                    .zip(after)
                    .map(|(before, after)| before + place.fract() as f32 * (after - before))
            };
            prediction.frames = times.iter().map(at).collect();
        }
        Ok(prediction.masked(track.features()))
    }

    /// The bi-GRU's outputs for invalid frames are still in this.
    fn run(
        &self,
        features: ArrayView2<'_, f32>,
        window: Option<NonZeroUsize>,
    ) -> Result<Prediction, Error> {
        self.check_width(features.ncols())?;
        let network = self.network();
        let window = if network.labels_frames() && network.architecture == Architecture::Aggregator
        {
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
        match (self.network().architecture, self.network().labels_frames()) {
            (Architecture::BiGru, true) => {
                prediction.frames.extend((0..frames).map(|_| next_if(true)))
            }
            (Architecture::BiGru, false) => {
                let own: Vec<Av> = (0..frames).map(|_| next_if(true)).collect();
                let valid =
                    own.iter().zip(usable()).filter_map(|(label, usable)| usable.then_some(*label));
                prediction
                    .frames
                    .extend(std::iter::repeat_n(Av::mean(valid).unwrap_or(own[0]), frames));
            }
            (Architecture::Aggregator, true) => prediction.frames.extend(usable().map(next_if)),
            (Architecture::Aggregator, false) => {
                prediction
                    .frames
                    .extend(std::iter::repeat_n(next_if(usable().any(|usable| usable)), frames));
                prediction.attention.extend(
                    usable()
                        .map(|usable| usable.then(|| attention.next()).flatten().unwrap_or(0.0)),
                );
            }
        }
    }
}
