//! Prediction as frames arrive.

use std::num::NonZeroUsize;
use std::sync::Arc;

use avc_core::{Av, Held};
use avc_features::{FrameStream, FrameWindow, FrontEnd};

use super::carried::Carried;
use crate::{Error, Model};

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
/// let mut person = Streaming::new(&model)?;
/// assert!(person.push(0.00, &[0.3, -0.1])?.is_some());
/// assert!(person.push(0.04, &[f32::NAN; 2])?.is_none());
/// # Ok::<(), avc_models::Error>(())
/// ```
#[derive(Debug)]
pub struct Streaming<'a> {
    model: Held<'a, Model>,
    past: Past,
}

#[derive(Debug)]
enum Past {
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

impl Model {
    /// The head angle in degrees beyond which a face is not used live: the model's own limit, or else 50.
    pub fn live_max_angle(&self) -> f32 {
        self.schema().preparation.max_angle.unwrap_or(50.0)
    }
}

impl Streaming<'static> {
    /// Like [`new`](Self::new), but it keeps the model alive, so it can live in a struct or a thread.
    ///
    /// # Errors
    /// Those of [`new`](Self::new).
    pub fn owning(model: impl Into<Arc<Model>>) -> Result<Self, Error> {
        Self::holding(Held::Shared(model.into()))
    }
}

impl<'a> Streaming<'a> {
    /// Borrows the model.
    ///
    /// # Errors
    /// If the model standardises each person, which needs frames that have not come yet.
    pub fn new(model: &'a Model) -> Result<Self, Error> {
        Self::holding(Held::Borrowed(model))
    }

    #[doc(hidden)]
    pub fn holding(model: Held<'a, Model>) -> Result<Self, Error> {
        let past = Past::new(&model, model.front_end())?;
        Ok(Self { model, past })
    }

    /// For rows that have had the model's preparation already.
    pub(super) fn of_prepared(model: &'a Model) -> Result<Self, Error> {
        let mut schema = model.schema().clone();
        schema.preparation = Default::default();
        let past = Past::new(model, FrontEnd::new(&schema))?;
        Ok(Self { model: Held::Borrowed(model), past })
    }

    /// Adds the frame at `time`, in seconds, and predicts. Features with a NaN are a frame without a
    /// face, and give `None`. Push those too: frames that are only missing are interpolated for up to
    /// 0.25 s. Time must not run backwards.
    ///
    /// # Errors
    /// If the frame has another number of features than the model takes, if its time runs backwards,
    /// or if its features are so large that the model's output is not finite.
    pub fn push(&mut self, time: f64, features: &[f32]) -> Result<Option<Av>, Error> {
        self.push_at_angle(time, features, None)
    }

    /// Like [`push`](Self::push), with the head angle in degrees. A head that is turned further than
    /// the model allows gives `None`.
    ///
    /// # Errors
    /// Those of [`push`](Self::push).
    pub fn push_at_angle(
        &mut self,
        time: f64,
        features: &[f32],
        head_angle: Option<f32>,
    ) -> Result<Option<Av>, Error> {
        self.remember(time, features, head_angle)?;
        let preparation = &self.model.schema().preparation;
        let is_turned = head_angle.is_some_and(|angle| preparation.is_turned_away(angle));
        if is_turned || !features.iter().all(|value| value.is_finite()) {
            return Ok(None);
        }
        match &mut self.past {
            Past::State { carried, .. } => Ok(carried.latest),
            Past::Window { window, latest } => {
                if latest.is_none() {
                    *latest = predict_window(&self.model, window)?;
                }
                Ok(*latest)
            }
        }
    }

    /// Adds a frame, and runs no window.
    pub(super) fn remember(
        &mut self,
        time: f64,
        features: &[f32],
        head_angle: Option<f32>,
    ) -> Result<(), Error> {
        self.model.check_width(features.len())?;
        let refused = |cause: avc_features::Error| Error::Data(cause.to_string());
        match &mut self.past {
            Past::Window { window, latest } => {
                if window.push(time, features, head_angle).map_err(refused)? {
                    *latest = None;
                }
                Ok(())
            }
            Past::State { stream, carried } => {
                let mut outcome = Ok(());
                let pushed = stream.push(time, features, head_angle, |arrival| {
                    if let Err(error) = carried.receive(&self.model, arrival) {
                        outcome = Err(error);
                    }
                });
                pushed.map_err(refused)?;
                outcome
            }
        }
    }
}

impl Past {
    fn new(model: &Model, front_end: FrontEnd) -> Result<Self, Error> {
        let frames = model.network().window.unwrap_or(DEFAULT_WINDOW);
        let past = if model.network().kind().carries_state() {
            let carried = Box::new(Carried::new(frames.get()));
            front_end.stream(frames).map(|stream| Self::State { stream, carried })
        } else {
            front_end.window(frames).map(|window| Self::Window { window, latest: None })
        };
        let cause =
            "a model that standardises each person needs whole recordings, and cannot stream";
        past.ok_or_else(|| Error::Data(cause.into()))
    }
}

fn predict_window(model: &Model, window: &mut FrameWindow) -> Result<Option<Av>, Error> {
    let prediction = model.as_one_bag(window.frames())?;
    let last = prediction.frames.iter().copied().rfind(|label| label.is_valid());
    if model.network().kind().keeps_time() {
        Ok(last)
    } else {
        Ok(last.map(|_| prediction.overall()))
    }
}
