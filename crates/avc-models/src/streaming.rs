//! Prediction as frames arrive.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use avc_core::Av;
use avc_core::ndarray::ArrayView2;

use crate::{Architecture, Error, Model};

/// The window of a model that was trained on whole bags.
const DEFAULT_WINDOW: usize = 100;
/// Seconds between two frames beyond which nothing is interpolated.
const LONGEST_BRIDGE: f64 = 0.25;

/// One person's recent frames, in constant memory. Push timestamped features, and get the present pair.
///
/// Frames are interpolated to the model's rate, which delays them by less than one of its frames. A
/// bi-GRU then gives the last frame of its window, with no further delay. Any other model describes
/// its whole window, and so lags by about half of it. If the model has no rate, each push is a frame.
#[derive(Debug)]
pub struct Streaming<'a> {
    model: &'a Model,
    window: VecDeque<f32>,
    /// The time of frame 0, and the number of the next frame.
    grid: (f64, u64),
    previous: Option<(f64, Vec<f32>)>,
    latest: Option<Av>,
}

impl<'a> Streaming<'a> {
    /// Refuses a model whose preparation needs frames that have not come yet.
    pub fn new(model: &'a Model) -> Result<Self, Error> {
        if model.schema().preparation.per_person {
            return Err(Error::Data(
                "a model that standardises each person needs whole recordings, and cannot stream"
                    .into(),
            ));
        }
        Ok(Self { model, window: VecDeque::new(), grid: (0.0, 0), previous: None, latest: None })
    }

    /// Adds the frame at `time`, in seconds, and predicts. Features with a NaN are a frame without a
    /// face, and give `None`. Time must not run backwards.
    pub fn push(&mut self, time: f64, features: &[f32]) -> Result<Option<Av>, Error> {
        self.model.check_width(features.len())?;
        if !time.is_finite() || self.previous.as_ref().is_some_and(|(before, _)| time < *before) {
            return Err(Error::Data(format!("the time {time} is not finite, or runs backwards")));
        }
        let mut features = features.to_vec();
        self.model.schema().preparation.clip(&mut features);
        let (usable, added) =
            (features.iter().all(|value| value.is_finite()), self.advance(time, &features));
        self.previous = Some((time, features));
        if added {
            self.latest = None;
        }
        if usable && self.latest.is_none() {
            self.latest = self.predict()?;
        }
        Ok(self.latest.filter(|_| usable))
    }

    fn frames(&self) -> usize {
        self.model.network().window.map_or(DEFAULT_WINDOW, NonZeroUsize::get)
    }

    /// Adds the model's frames up to `time`, and says whether there were any.
    fn advance(&mut self, time: f64, features: &[f32]) -> bool {
        let before = self.window.len();
        match (self.model.schema().fps, &self.previous) {
            (Some(fps), Some((then, earlier))) if (time - then) * fps <= self.frames() as f64 => {
                let bridged = time - then <= LONGEST_BRIDGE.max(1.5 / fps);
                while (time - self.grid.0) * fps + 1e-3 >= self.grid.1 as f64 {
                    let behind = time - self.grid.0 - self.grid.1 as f64 / fps;
                    let between =
                        earlier.iter().zip(features).map(|(&earlier, &now)| {
                            match (behind / (time - then)) as f32 {
                                _ if behind * fps < 1e-3 => now,
                                share if bridged && earlier.is_finite() => {
                                    now + share * (earlier - now)
                                }
                                _ if behind * fps < 1.0 => now,
                                _ => f32::NAN,
                            }
                        });
                    self.window.extend(between);
                    self.grid.1 += 1;
                }
            }
            (fps, _) => {
                // After a pause longer than the window, nothing in it is recent.
                self.window.drain(..if fps.is_some() { before } else { 0 });
                self.window.extend(features);
                self.grid = (time, 1);
                self.latest = None;
            }
        }
        let added = self.window.len() != before;
        self.window.drain(
            ..self.window.len().saturating_sub(self.frames().saturating_mul(features.len())),
        );
        added
    }

    fn predict(&mut self) -> Result<Option<Av>, Error> {
        let (width, network) = (self.model.schema().width, self.model.network());
        let values = &*self.window.make_contiguous();
        let window = ArrayView2::from_shape((values.len() / width, width), values)
            .map_err(|cause| Error::Data(cause.to_string()))?;
        let prediction = self.model.predict_bag(window)?;
        let last = prediction.frames.iter().copied().rfind(|label| label.is_valid());
        Ok(last.map(|last| {
            if network.architecture == Architecture::BiGru { last } else { prediction.overall() }
        }))
    }
}
