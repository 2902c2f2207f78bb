//! Whole recordings, pushed through a [`Streaming`] row by row.

use std::num::NonZeroUsize;

use avc_core::ndarray::ArrayView2;
use avc_core::{Av, Samples, usable_rows};
use avc_features::{Preparation, Schema, Track};

use crate::{Error, Model, Prediction, Streaming};

impl Model {
    /// What [`Streaming`] gives for each clip or bag. Only one frame in `every` is predicted, and the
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
        Streaming::new(self)?;
        self.each_prepared(samples, schema, |features| {
            let times = schema.fps.map(|fps| even_times(features.nrows(), fps));
            self.replay_prepared(features, times.as_deref(), every)
        })
    }

    pub(super) fn replay_track(&self, mut track: Track) -> Result<Prediction, Error> {
        let streaming = Streaming::new(self)?;
        // The other steps are the stream's, which does them without looking ahead.
        let mut columns_only = self.schema().clone();
        columns_only.preparation = Preparation::default();
        columns_only.preparation.jaw = self.schema().preparation.jaw;
        avc_features::FrontEnd::new(&columns_only).prepare(&mut track)?;
        self.check_track(&track)?;
        let times = track.times().unwrap_or_else(|| self.own_times(track.frames()));
        replay(streaming, track.features(), &times, track.head_angles(), NonZeroUsize::MIN)
    }

    /// Without `times`, the rows are at the model's own rate.
    pub(super) fn replay_prepared(
        &self,
        features: ArrayView2<'_, f32>,
        times: Option<&[f64]>,
        every: NonZeroUsize,
    ) -> Result<Prediction, Error> {
        self.check_width(features.ncols())?;
        let streaming = Streaming::of_prepared(self)?;
        match times {
            Some(times) => replay(streaming, features, times, None, every),
            None => replay(streaming, features, &self.own_times(features.nrows()), None, every),
        }
    }

    fn own_times(&self, frames: usize) -> Vec<f64> {
        even_times(frames, self.schema().fps.unwrap_or(1.0))
    }
}

fn even_times(frames: usize, fps: f64) -> Vec<f64> {
    (0..frames).map(|frame| frame as f64 / fps).collect()
}

fn replay(
    mut streaming: Streaming,
    features: ArrayView2<'_, f32>,
    times: &[f64],
    head_angles: Option<&[f32]>,
    every: NonZeroUsize,
) -> Result<Prediction, Error> {
    // Live, a person's stream begins with their first face.
    let first = usable_rows(features).take_while(|usable| !usable).count();
    let mut frames = vec![Av::NAN; features.nrows()];
    let mut values = Vec::new();
    for (frame, row) in features.rows().into_iter().enumerate().skip(first) {
        values.clear();
        values.extend(row);
        let head_angle = head_angles.map(|angles| angles[frame]);
        if frame % every == 0 {
            let estimate = streaming.push_at_angle(times[frame], &values, head_angle)?;
            frames[frame] = estimate.unwrap_or(Av::NAN);
        } else {
            streaming.remember(times[frame], &values, head_angle)?;
        }
    }
    Ok(Prediction::of_frames(frames))
}
