use avc_core::ndarray::{Axis, concatenate};
use serde::{Deserialize, Serialize};

use super::interpolation;
use crate::{Error, ErrorKind, Track};

pub(crate) const JAW_NAMES: [&str; 3] = ["jaw_x", "jaw_y", "jaw_z"];

/// What is done to features between reading and modelling. A model records it, so that new input gets
/// the same. The default does nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Preparation {
    /// Makes frames invalid whose head angle is above this many degrees, where the pose is known.
    pub max_angle: Option<f32>,
    /// Appends the 3 jaw rotations to the features.
    pub jaw: bool,
    /// Holds values within ±4.
    pub clip_outliers: bool,
    /// Interpolates runs of up to this many invalid frames.
    pub fill_gaps: usize,
    /// Standardises each person's features by their own mean and deviation. A dataset does this over
    /// all of a person's tracks, so [`Track::prepare`] leaves it out.
    pub per_person: bool,
}

impl Preparation {
    /// 3DMM coefficients have about unit variance, so a value beyond this is most likely a failed fit.
    pub const OUTLIER: f32 = 4.0;

    /// Holds finite values within ±4, if `clip_outliers` is set.
    pub(super) fn clip<'a>(&self, values: impl IntoIterator<Item = &'a mut f32>) {
        if self.clip_outliers {
            for value in values.into_iter().filter(|value| value.is_finite()) {
                *value = value.clamp(-Self::OUTLIER, Self::OUTLIER);
            }
        }
    }

    /// Whether a frame with this head angle is made invalid.
    pub fn is_turned_away(&self, head_angle: f32) -> bool {
        self.max_angle.is_some_and(|limit| head_angle > limit)
    }

    /// What features have had in all, if they get this after `earlier`.
    #[must_use]
    pub fn after(&self, earlier: &Self) -> Self {
        Self {
            // Stored features have no pose any more, so their limit stands.
            max_angle: earlier.max_angle.or(self.max_angle),
            jaw: self.jaw || earlier.jaw,
            clip_outliers: earlier.clip_outliers || (self.clip_outliers && !earlier.per_person),
            fill_gaps: self.fill_gaps.max(earlier.fill_gaps),
            per_person: self.per_person || earlier.per_person,
        }
    }
}

impl Track {
    /// Applies those steps of a preparation that it has not had.
    ///
    /// # Errors
    /// If the jaw is asked for and it has none, or if no usable frame is left.
    pub fn prepare(&mut self, preparation: &Preparation) -> Result<(), Error> {
        if preparation.jaw && !self.applied.jaw {
            self.append_jaw()?;
        }
        // The limit is for the extractor's values, not for standardised ones.
        if !self.applied.per_person {
            preparation.clip(&mut self.features);
        }
        // Stored without its turned frames, it cannot tell those from the gaps that may be filled.
        let hides_turned_frames = self.applied.max_angle.is_some() && self.head_angles.is_none();
        if preparation.fill_gaps > self.applied.fill_gaps && !hides_turned_frames {
            self.fill_gaps(preparation.fill_gaps);
        }
        if let Some(angles) = &self.head_angles {
            for (mut row, &angle) in self.features.rows_mut().into_iter().zip(angles) {
                if preparation.is_turned_away(angle) {
                    row.fill(f32::NAN);
                }
            }
        }
        let done = Preparation {
            max_angle: if self.head_angles.is_some() { preparation.max_angle } else { None },
            per_person: false,
            ..preparation.clone()
        };
        self.applied = done.after(&self.applied);
        self.check_usable()
    }

    /// What has been done to its features.
    pub fn applied(&self) -> &Preparation {
        &self.applied
    }

    /// Declares what was done to its features before they were stored, so that it is not done again.
    pub fn set_applied(&mut self, applied: Preparation) {
        self.applied = applied;
    }

    /// The number of values beyond ±4.
    pub fn outliers(&self) -> usize {
        self.features.iter().filter(|value| value.abs() > Preparation::OUTLIER).count()
    }

    /// Interpolates each run of up to `longest` invalid frames between two valid ones.
    pub fn fill_gaps(&mut self, longest: usize) {
        interpolation::fill_gaps(self.features.view_mut(), longest);
    }

    fn append_jaw(&mut self) -> Result<(), Error> {
        let jaw = self.jaw.take();
        let joined = jaw.and_then(|jaw| concatenate(Axis(1), &[self.features(), jaw.view()]).ok());
        let Some(joined) = joined else {
            let cause = "it has no jaw pose; give a pose with 6 values a frame";
            return Err(Error::new(ErrorKind::Mismatch, &self.path, cause));
        };
        self.features = joined.as_standard_layout().into_owned();
        if !self.names.is_empty() {
            self.names.extend(JAW_NAMES.map(String::from));
        }
        Ok(())
    }
}
