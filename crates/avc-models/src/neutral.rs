//! Estimates relative to a person's own resting face.

use avc_core::{Av, LabelScale};

use crate::{Error, Model, Prediction};

/// Where a person's resting face comes from. Its estimate is moved to the middle of the scale, and all
/// their other estimates move with it: relative = estimate - resting + middle, held within the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Neutral {
    /// What the model says of it, such as of a photo.
    Estimate(Av),
    /// The mean over this many seconds from the first frame with their face.
    FirstSeconds(f64),
}

/// One person's resting face, as far as it is known.
///
/// ```
/// use avc_models::{Av, Model, Neutral, RestingFace};
///
/// let mut resting = RestingFace::new(&Model::starter(), Neutral::FirstSeconds(1.0))?;
/// resting.observe(0.0, Av { arousal: 0.0, valence: -0.25 });
/// let smile = Av { arousal: 0.25, valence: 0.25 };
/// resting.observe(2.0, smile);
/// assert_eq!(resting.relative(smile), Av { arousal: 0.25, valence: 0.5 });
/// # Ok::<(), avc_models::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RestingFace {
    scale: LabelScale,
    seconds: f64,
    start: Option<f64>,
    sum: Av<f64>,
    frames: usize,
}

impl RestingFace {
    /// For the estimates of this model.
    ///
    /// # Errors
    /// If the seconds are not above 0 or the estimate is NaN, or if the model already standardises each person.
    pub fn new(model: &Model, neutral: Neutral) -> Result<Self, Error> {
        if model.schema().preparation.per_person {
            let cause = "the model already standardises each person, so it takes no resting face";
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
            Neutral::Estimate(estimate) if estimate.is_valid() => {
                Ok(Self { sum: estimate.map(f64::from), frames: 1, ..unknown })
            }
            Neutral::FirstSeconds(seconds) if seconds > 0.0 => Ok(Self { seconds, ..unknown }),
            Neutral::Estimate(_) => Err(Error::Data("the resting face has no estimate".into())),
            Neutral::FirstSeconds(_) => {
                Err(Error::Data("the setting `neutral_seconds` must be above 0".into()))
            }
        }
    }

    /// Takes the estimate at `time`, in seconds, and says whether it is one of those that define the resting face.
    pub fn observe(&mut self, time: f64, estimate: Av) -> bool {
        if !estimate.is_valid() {
            return false;
        }
        let elapsed = time - *self.start.get_or_insert(time);
        let is_resting = (0.0..self.seconds).contains(&elapsed);
        if is_resting {
            self.sum = self.sum.zip(estimate).map(|(sum, value)| sum + f64::from(value));
            self.frames += 1;
        }
        is_resting
    }

    /// The estimate relative to the resting face; NaN before any was observed.
    pub fn relative(&self, estimate: Av) -> Av {
        let low = self.scale.low();
        let high = self.scale.high();
        estimate.zip(self.sum).map(|(value, sum)| {
            let resting = (sum / self.frames as f64) as f32;
            (value - resting + low.midpoint(high)).clamp(low, high)
        })
    }
}

impl Model {
    /// Makes one person's prediction relative to their resting face. `times` are those of its frames.
    ///
    /// # Errors
    /// Those of [`RestingFace::new`]. The first seconds also need times, a face after them, and a model
    /// that tells one stretch from another.
    pub fn make_relative(
        &self,
        prediction: &mut Prediction,
        times: Option<&[f64]>,
        neutral: Neutral,
    ) -> Result<(), Error> {
        let mut resting = RestingFace::new(self, neutral)?;
        if let Neutral::FirstSeconds(seconds) = neutral {
            let refused = |cause: &str| {
                Error::Data(format!("the setting `neutral_seconds` cannot be used: {cause}"))
            };
            let times = times.ok_or_else(|| refused("the frames have no times, so set `fps`"))?;
            if !self.network().labels_frames() && self.network().window.is_none() {
                return Err(refused(
                    "the model gives one pair for a whole recording, so set `neutral` instead",
                ));
            }
            let mut has_later_face = false;
            for (&time, &estimate) in times.iter().zip(&prediction.frames) {
                let is_resting = resting.observe(time, estimate);
                has_later_face |= !is_resting && estimate.is_valid();
            }
            if !has_later_face {
                return Err(refused(&format!("no face is seen after the first {seconds} s")));
            }
        }
        for estimate in &mut prediction.frames {
            *estimate = resting.relative(*estimate);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Network, Schema};

    fn relative(model: &Model, values: &[f32], neutral: Neutral) -> Result<Vec<f32>, Error> {
        let frames = values.iter().map(|&value| Av { arousal: value, valence: value }).collect();
        let mut prediction = Prediction { frames, attention: Vec::new() };
        let times: Vec<f64> = (0..values.len()).map(|frame| frame as f64).collect();
        model.make_relative(&mut prediction, Some(&times), neutral)?;
        Ok(prediction.frames.iter().map(|label| label.valence).collect())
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
