use avc_core::ndarray::{Axis, concatenate};
use avc_core::usable_rows;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Track};

/// 3DMM coefficients have about unit variance, so a value beyond this is most likely a failed fit.
const OUTLIER: f32 = 4.0;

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
    /// Holds finite values within ±4, if `clip_outliers` is set.
    pub fn clip<'a>(&self, values: impl IntoIterator<Item = &'a mut f32>) {
        if self.clip_outliers {
            values
                .into_iter()
                .filter(|value| value.is_finite())
                .for_each(|value| *value = value.clamp(-OUTLIER, OUTLIER));
        }
    }
}

impl Track {
    /// Applies a preparation. It is an error if no usable frame is left.
    pub fn prepare(&mut self, preparation: &Preparation) -> Result<(), Error> {
        if preparation.jaw {
            self.append_jaw()?;
        }
        preparation.clip(&mut self.features);
        self.fill_gaps(preparation.fill_gaps);
        if let (Some(limit), Some(angles)) = (preparation.max_angle, &self.head_angles) {
            let turned = self
                .features
                .rows_mut()
                .into_iter()
                .zip(angles)
                .filter(|(_, angle)| **angle > limit);
            turned.for_each(|(mut row, _)| row.fill(f32::NAN));
        }
        self.check_usable()
    }

    /// The number of values beyond ±4.
    pub fn outliers(&self) -> usize {
        self.features.iter().filter(|value| value.abs() > OUTLIER).count()
    }

    /// Interpolates each run of up to `longest` invalid frames between two valid ones.
    pub fn fill_gaps(&mut self, longest: usize) {
        if longest == 0 {
            return;
        }
        let valid: Vec<usize> = usable_rows(self.features())
            .enumerate()
            .filter_map(|(frame, usable)| usable.then_some(frame))
            .collect();
        for (&before, &after) in valid
            .iter()
            .zip(valid.iter().skip(1))
            .filter(|(before, after)| *after - *before - 1 <= longest)
        {
            for frame in before + 1..after {
                let share = (frame - before) as f32 / (after - before) as f32;
                let between =
                    &self.features.row(before) * (1.0 - share) + &self.features.row(after) * share;
                self.features.row_mut(frame).assign(&between);
            }
        }
    }

    fn append_jaw(&mut self) -> Result<(), Error> {
        let joined = self
            .jaw
            .take()
            .and_then(|jaw| concatenate(Axis(1), &[self.features(), jaw.view()]).ok());
        let joined = joined.ok_or_else(|| {
            Error::new(
                ErrorKind::Mismatch,
                &self.path,
                "it has no jaw pose; give a pose with 6 values a frame",
            )
        })?;
        self.features = joined.as_standard_layout().into_owned();
        if !self.names.is_empty() {
            self.names.extend(["jaw_x", "jaw_y", "jaw_z"].map(String::from));
        }
        Ok(())
    }
}
