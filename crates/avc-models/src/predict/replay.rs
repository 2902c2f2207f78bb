//! Whole recordings, pushed through a [`Streaming`](crate::Streaming) row by row.

use std::num::NonZeroUsize;

use avc_core::Samples;
use avc_core::ndarray::ArrayView2;
use avc_features::{Preparation, Schema, Track};

use super::streaming::Past;
use crate::{Error, Model, Prediction};

impl Model {
    /// What [`Streaming`](crate::Streaming) gives for each clip or bag. Only one frame in `every` is predicted, and the
    /// others are NaN, which saves a bi-GRU that much time.
    ///
    /// # Errors
    /// If the samples do not suit the model, or if the model cannot stream.
    pub fn stream_samples(
        &self,
        samples: &Samples,
        schema: &Schema,
        every: NonZeroUsize,
    ) -> Result<Vec<Prediction>, Error> {
        self.check_streams()?;
        self.each_prepared(samples, schema, |features| {
            let times = schema
                .fps
                .map(|fps| (0..features.nrows()).map(|frame| frame as f64 / fps).collect());
            self.replay_prepared(features, times, every)
        })
    }

    pub(super) fn replay_track(&self, mut track: Track) -> Result<Prediction, Error> {
        let mut past = Past::new(self, &self.schema().preparation)?;
        // The other steps are the stream's, which does them without looking ahead.
        let mut columns_only = self.schema().clone();
        columns_only.preparation = Preparation::default();
        columns_only.preparation.jaw = self.schema().preparation.jaw;
        avc_features::FrontEnd::new(&columns_only).prepare(&mut track)?;
        self.check_track(&track)?;
        past.replay(self, track.features(), track.times(), track.head_angles(), NonZeroUsize::MIN)
    }

    /// Without `times`, the rows are at the model's own rate.
    pub(super) fn replay_prepared(
        &self,
        features: ArrayView2<'_, f32>,
        times: Option<Vec<f64>>,
        every: NonZeroUsize,
    ) -> Result<Prediction, Error> {
        self.check_width(features.ncols())?;
        let mut past = Past::new(self, &Preparation::default())?;
        past.replay(self, features, times, None, every)
    }
}
