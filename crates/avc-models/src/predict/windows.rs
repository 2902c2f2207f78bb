//! Prediction window by window, for the networks that carry no state.

use std::num::NonZeroUsize;

use avc_core::ndarray::{ArrayView2, Axis};
use avc_core::{Av, usable_rows};

use crate::kinds::Batch;
use crate::{Error, Model, Prediction};

/// Frames in one pass: enough to share the loads of the weights, and few enough to stay in the cache.
/// Twelve of the paper's windows are two whole tiles of the product.
const PASS_FRAMES: usize = 1200;

impl Model {
    /// The features are prepared, and no `window` stands for all of them. A network that sees gaps has
    /// outputs for invalid frames, and they are still in this.
    pub(super) fn in_windows(
        &self,
        features: ArrayView2<'_, f32>,
        window: Option<NonZeroUsize>,
    ) -> Result<Prediction, Error> {
        self.check_width(features.ncols())?;
        let network = self.network();
        let window = if network.labels_frames() && !network.architecture.keeps_time() {
            PASS_FRAMES
        } else {
            window.map_or(features.nrows().max(1), NonZeroUsize::get)
        };
        let mut prediction = Prediction::of_frames(Vec::with_capacity(features.nrows()));
        let windows_in_pass = (PASS_FRAMES / window).max(1);
        for pass in features.axis_chunks_iter(Axis(0), windows_in_pass * window) {
            let mut batch = Batch::default();
            for piece in pass.axis_chunks_iter(Axis(0), window) {
                self.add_to(&mut batch, piece);
            }
            let (outputs, attention) = if batch.lengths.is_empty() {
                (Vec::new(), Vec::new())
            } else {
                self.backend.predict(&batch)?
            };
            let labels: Result<Vec<Av>, Error> =
                outputs.into_iter().map(|pair| self.to_label(pair)).collect();
            let mut labels = labels?.into_iter();
            let mut attention = attention.into_iter();
            for piece in pass.axis_chunks_iter(Axis(0), window) {
                self.spread(piece, &mut labels, &mut attention, &mut prediction);
            }
        }
        Ok(prediction)
    }

    /// Runs a second set of windows, half a window later, and fades between the two. Each window's
    /// weight falls to 0 at its borders, so they leave no jump.
    pub(super) fn in_overlapping_windows(
        &self,
        features: ArrayView2<'_, f32>,
        window: NonZeroUsize,
    ) -> Result<Prediction, Error> {
        let mut prediction = self.in_windows(features, Some(window))?;
        let length = window.get();
        let half = length / 2;
        if features.nrows() <= length {
            return Ok(prediction);
        }
        let (_, later_features) = features.split_at(Axis(0), half);
        let later = self.in_windows(later_features, Some(window))?;
        let distance_from_border = |frame: usize| {
            let place = (frame % length) as f32 + 0.5;
            place.min(length as f32 - place)
        };
        for (frame, other) in (half..).zip(later.frames) {
            let own = &mut prediction.frames[frame];
            let other_weight = distance_from_border(frame - half);
            let share = other_weight / (other_weight + distance_from_border(frame));
            *own = own.zip(other).map(|(own, other)| own + share * (other - own));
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
        let frames = piece.nrows();
        let mut next_output = || outputs.next().unwrap_or(Av::NAN);
        let network = self.network();
        if network.architecture.keeps_time() {
            let mut own: Vec<Av> = (0..frames).map(|_| next_output()).collect();
            if !network.labels_frames() {
                let valid = own.iter().zip(usable_rows(piece)).filter(|(_, usable)| *usable);
                let mean = Av::mean(valid.map(|(label, _)| *label)).unwrap_or(own[0]);
                own.fill(mean);
            }
            prediction.frames.extend(own);
        } else if network.labels_frames() {
            for usable in usable_rows(piece) {
                prediction.frames.push(if usable { next_output() } else { Av::NAN });
            }
        } else {
            let has_valid_frame = usable_rows(piece).any(|usable| usable);
            let pooled = if has_valid_frame { next_output() } else { Av::NAN };
            prediction.frames.extend(std::iter::repeat_n(pooled, frames));
            for usable in usable_rows(piece) {
                let weight = if usable { attention.next().unwrap_or(0.0) } else { 0.0 };
                prediction.attention.push(weight);
            }
        }
    }
}
