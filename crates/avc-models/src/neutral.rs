//! Estimates relative to a person's own neutral face.

use avc_core::{Av, LabelScale};
use avc_jobs::{Message, message, set, setting};

use crate::{Error, Inference, Model};

/// Where a person's neutral face comes from. Its estimate is moved to the middle of the scale, and all
/// their other estimates move with it: relative = estimate - neutral + middle, held within the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Neutral {
    /// What the model says of it, such as of a photo.
    Estimate(Av),
    /// The mean over this many seconds from the first frame with their face.
    FirstSeconds(f64),
}

/// One person's neutral face, as far as it is known.
///
/// ```
/// use avc_models::{Av, Model, Neutral, NeutralFace};
///
/// let mut face = NeutralFace::new(&Model::starter(), Neutral::FirstSeconds(1.0))?;
/// face.observe(0.0, Av { arousal: 0.0, valence: -0.25 });
/// let smile = Av { arousal: 0.25, valence: 0.25 };
/// face.observe(2.0, smile);
/// assert_eq!(face.relative(smile), Av { arousal: 0.25, valence: 0.5 });
/// # Ok::<(), avc_models::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NeutralFace {
    scale: LabelScale,
    seconds: f64,
    start: Option<f64>,
    sum: Av<f64>,
    frames: usize,
}

impl NeutralFace {
    /// For the estimates of this model.
    ///
    /// # Errors
    /// If the seconds are not above 0 or the estimate is NaN, or if the model already standardises each person.
    pub fn new(model: &Model, neutral: Neutral) -> Result<Self, Error> {
        if model.schema().preparation.per_person {
            let cause = "the model already standardises each person, so it takes no neutral face";
            return Err(Error::Data(cause.into()));
        }
        let unknown = Self {
            scale: model.schema().scale,
            seconds: 0.0,
            start: None,
            sum: Av { arousal: 0.0, valence: 0.0 },
            frames: 0,
        };
        match neutral {
            Neutral::Estimate(estimate) if estimate.has_value() => {
                Ok(Self { sum: estimate.map(f64::from), frames: 1, ..unknown })
            }
            Neutral::FirstSeconds(seconds) if seconds > 0.0 => Ok(Self { seconds, ..unknown }),
            Neutral::Estimate(_) => Err(Error::Data("the neutral face has no estimate".into())),
            Neutral::FirstSeconds(_) => {
                Err(Error::Data(message!("{} must be above 0", setting("neutral_seconds"))))
            }
        }
    }

    /// Takes the estimate at `time`, in seconds, and says whether it is one of those that define the neutral face.
    pub fn observe(&mut self, time: f64, estimate: Av) -> bool {
        if !estimate.has_value() {
            return false;
        }
        let elapsed = time - *self.start.get_or_insert(time);
        let is_neutral = (0.0..self.seconds).contains(&elapsed);
        if is_neutral {
            self.sum = self.sum.zip(estimate).map(|(sum, value)| sum + f64::from(value));
            self.frames += 1;
        }
        is_neutral
    }

    /// The estimate relative to the neutral face; NaN before any was observed.
    pub fn relative(&self, estimate: Av) -> Av {
        let low = self.scale.low();
        let high = self.scale.high();
        estimate.zip(self.sum).map(|(value, sum)| {
            let neutral = (sum / self.frames as f64) as f32;
            (value - neutral + low.midpoint(high)).clamp(low, high)
        })
    }
}

impl Model {
    /// Makes one person's estimates relative to their neutral face, and gives that. `times` are those of the estimates. Streaming,
    /// the first seconds are relative to what is known of them so far.
    ///
    /// # Errors
    /// If [`NeutralFace::new`] fails. The first seconds also need times; offline, also a face after them, and a
    /// model that tells one stretch from another.
    pub fn make_relative(
        &self,
        estimates: &mut [Av],
        times: Option<&[f64]>,
        neutral: Neutral,
        inference: Inference,
    ) -> Result<NeutralFace, Error> {
        let mut face = NeutralFace::new(self, neutral)?;
        if let Neutral::FirstSeconds(seconds) = neutral {
            let refused = |cause: Message| {
                Error::Data(message!("{} cannot be used: {cause}", setting("neutral_seconds")))
            };
            let times = times
                .ok_or_else(|| refused(message!("the frames have no times, so {}", set("fps"))))?;
            if inference == Inference::Streaming {
                for (&time, estimate) in times.iter().zip(estimates) {
                    face.observe(time, *estimate);
                    *estimate = face.relative(*estimate);
                }
                return Ok(face);
            }
            if !self.network().labels_frames() && self.network().window.is_none() {
                return Err(refused(message!(
                    "the model gives one pair for a whole recording, so {} instead",
                    set("neutral")
                )));
            }
            let mut has_later_face = false;
            for (&time, &estimate) in times.iter().zip(&*estimates) {
                let is_neutral = face.observe(time, estimate);
                has_later_face |= !is_neutral && estimate.has_value();
            }
            if !has_later_face {
                return Err(refused(message!("no face is seen after the first {seconds} s")));
            }
        }
        for estimate in estimates {
            *estimate = face.relative(*estimate);
        }
        Ok(face)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Network, Schema};

    fn relative(model: &Model, values: &[f32], neutral: Neutral) -> Result<Vec<f32>, Error> {
        let mut estimates: Vec<Av> =
            values.iter().map(|&value| Av { arousal: value, valence: value }).collect();
        let times: Vec<f64> = (0..values.len()).map(|frame| frame as f64).collect();
        model.make_relative(&mut estimates, Some(&times), neutral, Inference::Offline)?;
        Ok(estimates.iter().map(|label| label.valence).collect())
    }

    #[test]
    fn the_first_seconds_count_from_the_first_face_and_move_to_the_middle() {
        let mut schema = Schema::new(1);
        schema.scale = LabelScale::new(1.0, 9.0).unwrap();
        let model = Model::new(Network::bigru(), schema, 0).unwrap();
        let found =
            relative(&model, &[f32::NAN, 2.0, 4.0, 6.0, 8.0], Neutral::FirstSeconds(2.0)).unwrap();
        assert!(found[0].is_nan());
        assert_eq!(found[1..], [4.0, 6.0, 8.0, 9.0]);
        let photo = Neutral::Estimate(Av { arousal: 7.0, valence: 7.0 });
        assert_eq!(relative(&model, &[7.0, 8.0, 2.0], photo).unwrap(), [5.0, 6.0, 1.0]);
    }

    #[test]
    fn what_would_always_give_the_middle_is_refused() {
        let pooling = Model::new(Network::aggregator(), Schema::new(1), 0).unwrap();
        for (model, seconds, cause) in [
            (&pooling, 1.0, "one pair for a whole recording"),
            (&Model::starter(), 5.0, "no face is seen after"),
            (&Model::starter(), 0.0, "above 0"),
        ] {
            let error =
                relative(model, &[0.1, 0.2, 0.3], Neutral::FirstSeconds(seconds)).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
