//! Prediction as frames arrive.

use std::num::NonZeroUsize;
use std::sync::Arc;

use avc_core::{Av, Held};
use avc_features::FrameWindow;

use crate::{Error, Model};

/// The window of a model that was trained on whole bags.
const DEFAULT_WINDOW: NonZeroUsize = NonZeroUsize::new(100).unwrap();

/// One person's recent frames, in constant memory. Push timestamped features, and get the present pair.
///
/// Frames are interpolated to the model's rate, which delays them by less than one of its frames. A
/// bi-GRU then gives the last frame of its window, with no further delay. Any other model describes
/// its whole window, and so lags by about half of it. If the model has no rate, each push is a frame.
#[derive(Debug)]
pub struct Streaming<'a> {
    model: Held<'a, Model>,
    window: FrameWindow,
    /// The pair for the window as it is, once that was asked for.
    latest: Option<Av>,
}

impl Streaming<'static> {
    /// Like [`new`](Self::new), but it keeps the model alive, so it can live in a struct or a thread.
    pub fn owning(model: impl Into<Arc<Model>>) -> Result<Self, Error> {
        Self::holding(Held::Shared(model.into()))
    }
}

impl<'a> Streaming<'a> {
    /// Refuses a model whose preparation needs frames that have not come yet.
    pub fn new(model: &'a Model) -> Result<Self, Error> {
        Self::holding(Held::Borrowed(model))
    }

    #[doc(hidden)]
    pub fn holding(model: Held<'a, Model>) -> Result<Self, Error> {
        let frames = model.network().window.unwrap_or(DEFAULT_WINDOW);
        let Some(window) = model.front_end().window(frames) else {
            let cause =
                "a model that standardises each person needs whole recordings, and cannot stream";
            return Err(Error::Data(cause.into()));
        };
        Ok(Self { model, window, latest: None })
    }

    /// Adds the frame at `time`, in seconds, and predicts. Features with a NaN are a frame without a
    /// face, and give `None`. Push those too: frames that are only missing are interpolated for up to
    /// 0.25 s. Time must not run backwards.
    pub fn push(&mut self, time: f64, features: &[f32]) -> Result<Option<Av>, Error> {
        self.push_at_angle(time, features, None)
    }

    /// Like [`push`](Self::push), with the head angle in degrees. A head that is turned further than
    /// the model allows gives `None`.
    pub fn push_at_angle(
        &mut self,
        time: f64,
        features: &[f32],
        head_angle: Option<f32>,
    ) -> Result<Option<Av>, Error> {
        self.model.check_width(features.len())?;
        let has_new_frames = self
            .window
            .push(time, features, head_angle)
            .map_err(|cause| Error::Data(cause.to_string()))?;
        if has_new_frames {
            self.latest = None;
        }
        let preparation = &self.model.schema().preparation;
        let is_turned = head_angle.is_some_and(|angle| preparation.is_turned_away(angle));
        if is_turned || !features.iter().all(|value| value.is_finite()) {
            return Ok(None);
        }
        if self.latest.is_none() {
            self.latest = self.predict()?;
        }
        Ok(self.latest)
    }

    fn predict(&mut self) -> Result<Option<Av>, Error> {
        let prediction = self.model.in_windows(self.window.frames(), None)?;
        let last = prediction.frames.iter().copied().rfind(|label| label.is_valid());
        if self.model.network().kind().keeps_time() {
            Ok(last)
        } else {
            Ok(last.map(|_| prediction.overall()))
        }
    }
}
