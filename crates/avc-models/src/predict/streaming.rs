//! Prediction as frames arrive.

use std::num::NonZeroUsize;
use std::sync::Arc;

use avc_core::Av;
use avc_core::ndarray::ArrayView2;
use avc_features::{FrameStream, FrameWindow, FrontEnd, Preparation, Track};
use avc_jobs::Message;

use super::carried::Carried;
use crate::{Error, Model, Prediction};

/// The window of a model that was trained on whole bags.
pub(crate) const DEFAULT_WINDOW: NonZeroUsize = NonZeroUsize::new(100).unwrap();

/// One person's recent past, in constant memory. Push timestamped features, and get the present pair.
///
/// Frames are interpolated to the model's rate, which delays them by less than one of its frames. The
/// causal model then takes one step, which allocates nothing. A bi-GRU runs its whole window, and gives
/// the last frame. Any other model describes its whole window, and so lags by about half of it. If the
/// model has no rate, each push is a frame.
///
/// ```
/// use avc_models::{Model, Network, Schema, Streaming};
///
/// let model = Model::new(Network::causal(), Schema::new(2), 0)?;
/// let mut person = Streaming::new(model)?;
/// assert!(person.push(0.00, &[0.3, -0.1], None)?.is_some());
/// assert!(person.push(0.04, &[f32::NAN; 2], None)?.is_none());
/// # Ok::<(), avc_models::Error>(())
/// ```
#[derive(Debug)]
pub struct Streaming {
    model: Arc<Model>,
    past: Past,
}

impl Streaming {
    /// For one person. Several can share a model through an `Arc`.
    ///
    /// # Errors
    /// If the model standardises each person, which needs frames that have not come yet.
    pub fn new(model: impl Into<Arc<Model>>) -> Result<Self, Error> {
        let model = model.into();
        Ok(Self { past: Past::new(&model, &model.schema().preparation)?, model })
    }

    /// Adds the frame at `time`, in seconds, and predicts. Features with a NaN are a frame without a
    /// face, and give `None`. Push those too: frames that are only missing are interpolated for up to
    /// 0.25 s. A `head_angle` in degrees beyond the model's limit gives `None` as well.
    ///
    /// # Errors
    /// If the frame has another number of features than the model takes, if its time runs backwards,
    /// or if its features are so large that the model's output is not finite.
    pub fn push(
        &mut self,
        time: f64,
        features: &[f32],
        head_angle: Option<f32>,
    ) -> Result<Option<Av>, Error> {
        let is_usable = self.past.remember(&self.model, time, features, head_angle)?;
        let estimate = if is_usable { self.past.estimate(&self.model)? } else { None };
        Ok(estimate.map(|pair| self.model.schema().alone(pair)))
    }

    /// Pushes each frame of the next piece of a recording, and gives NaN for `None`.
    ///
    /// # Errors
    /// If [`push`](Self::push) refuses one of its frames.
    pub fn push_track(&mut self, track: &Track) -> Result<Prediction, Error> {
        let Self { model, past } = self;
        let angles = track.head_angles();
        let prediction =
            past.replay(model, track.features(), track.times(), angles, NonZeroUsize::MIN)?;
        Ok(prediction.of_learned(model.schema()))
    }
}

impl Model {
    /// Refuses a model that cannot predict as frames arrive.
    ///
    /// # Errors
    /// If it standardises each person, which needs frames that have not come yet.
    pub fn check_streams(&self) -> Result<(), Error> {
        Past::new(self, &self.schema().preparation).map(drop)
    }
}

/// What is kept of one person's frames. It begins with their first face.
#[derive(Debug)]
pub(super) struct Past {
    memory: Memory,
    has_begun: bool,
}

#[derive(Debug)]
enum Memory {
    Window {
        window: FrameWindow,
        /// The pair for the window as it is, once that was asked for.
        latest: Option<Av>,
    },
    State {
        stream: FrameStream,
        carried: Box<Carried>,
    },
}

impl Past {
    /// `preparation` is what the rows are still to get.
    pub(super) fn new(model: &Model, preparation: &Preparation) -> Result<Self, Error> {
        let mut schema = model.schema().clone();
        schema.preparation = preparation.clone();
        let front_end = FrontEnd::new(&schema);
        let frames = model.network().window.unwrap_or(DEFAULT_WINDOW);
        let memory = if model.network().architecture.carries_state() {
            let carried = Box::new(Carried::new(frames.get()));
            front_end.stream(frames).map(|stream| Memory::State { stream, carried })
        } else {
            front_end.window(frames).map(|window| Memory::Window { window, latest: None })
        };
        let cause =
            "a model that standardises each person needs whole recordings, and cannot stream";
        Ok(Self { memory: memory.ok_or_else(|| Error::Data(cause.into()))?, has_begun: false })
    }

    /// Adds each row, and predicts one in `every`. Without `times`, the rows are at the model's own rate.
    pub(super) fn replay(
        &mut self,
        model: &Model,
        features: ArrayView2<'_, f32>,
        times: Option<Vec<f64>>,
        head_angles: Option<&[f32]>,
        every: NonZeroUsize,
    ) -> Result<Prediction, Error> {
        let own_rate = model.schema().fps.unwrap_or(1.0);
        let mut estimates = vec![Av::NAN; features.nrows()];
        let mut values = Vec::new();
        for (frame, row) in features.rows().into_iter().enumerate() {
            values.clear();
            values.extend(row);
            let time = times.as_ref().map_or(frame as f64 / own_rate, |times| times[frame]);
            let head_angle = head_angles.map(|angles| angles[frame]);
            if self.remember(model, time, &values, head_angle)? && frame % every == 0 {
                estimates[frame] = self.estimate(model)?.unwrap_or(Av::NAN);
            }
        }
        Ok(Prediction::of_frames(estimates))
    }

    /// Adds a frame without running a window, and says whether its face is usable.
    fn remember(
        &mut self,
        model: &Model,
        time: f64,
        features: &[f32],
        head_angle: Option<f32>,
    ) -> Result<bool, Error> {
        model.check_width(features.len())?;
        let has_face = features.iter().all(|value| value.is_finite());
        self.has_begun |= has_face;
        if !self.has_begun {
            return Ok(false);
        }
        let refused = |cause: avc_features::Error| Error::Data(Message::of(cause));
        match &mut self.memory {
            Memory::Window { window, latest } => {
                if window.push(time, features, head_angle).map_err(refused)? {
                    *latest = None;
                }
            }
            Memory::State { stream, carried } => {
                let mut outcome = Ok(());
                let pushed = stream.push(time, features, head_angle, |arrival| {
                    if let Err(error) = carried.receive(model, arrival) {
                        outcome = Err(error);
                    }
                });
                pushed.map_err(refused)?;
                outcome?;
            }
        }
        let preparation = &model.schema().preparation;
        Ok(has_face && !head_angle.is_some_and(|angle| preparation.is_turned_away(angle)))
    }

    fn estimate(&mut self, model: &Model) -> Result<Option<Av>, Error> {
        match &mut self.memory {
            Memory::State { carried, .. } => Ok(carried.latest),
            Memory::Window { window, latest } => {
                if latest.is_none() {
                    *latest = predict_window(model, window)?;
                }
                Ok(*latest)
            }
        }
    }
}

fn predict_window(model: &Model, window: &mut FrameWindow) -> Result<Option<Av>, Error> {
    let prediction = model.as_one_bag(window.frames())?;
    let last = prediction.frames.iter().copied().rfind(|label| label.is_valid());
    if model.network().architecture.keeps_time() {
        Ok(last)
    } else {
        Ok(last.map(|_| prediction.overall()))
    }
}
