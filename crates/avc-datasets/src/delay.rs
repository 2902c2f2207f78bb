//! How much later a dataset's labels are than its faces.

use std::fmt;

use avc_core::ndarray::{Array1, Array2, ArrayView2, Axis, aview2, s};
use avc_core::{AsClip, Clip, Samples, SeededRng};
use avc_jobs::{message, set};
use serde::{Deserialize, Serialize};

use crate::write::labels_of;
use crate::{Dataset, Error};

/// The seconds that are searched.
const EARLIEST: f64 = -2.0;
const LATEST: f64 = 8.0;
/// Frames are averaged down to about this rate.
const RATE: f64 = 10.0;
/// Wider features are projected at random onto so many.
const MOST_FEATURES: usize = 128;
const RIDGE: f64 = 1e-3;
/// The best delay must explain this much more of the labels' variance than the delays far from it do.
const LEAST_GAIN: f64 = 0.01;
const LEAST_RATIO: f64 = 1.25;

/// The delay at which a ridge regression from single frames explains most of how the labels vary within clips.
///
/// With X the features and y one dimension's labels, both at about 10 Hz and less their clip's
/// means, and s those labels shifted and padded with 0, the explained share is
/// `s'X (X'X + 0.001 diag(X'X))⁻¹ X's / y'y`. Its mean over the dimensions counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LabelDelay {
    /// By how much the labels lag, to 0.01 s; 0 if it is not clear.
    pub seconds: f64,
    /// Whether one delay between -2 and 8 s stood out.
    pub is_clear: bool,
    /// The share of the variance that is explained at that delay.
    pub explained: f64,
    /// The share of the variance that is explained without a delay.
    pub explained_unshifted: f64,
}

impl fmt::Display for LabelDelay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_clear {
            return write!(
                f,
                "no delay between {EARLIEST} and {LATEST} s stands out in the training data, so \
                 the labels get none"
            );
        }
        write!(
            f,
            "the labels lag by {:.2} s in the training data; single frames explain {:.0}% of them \
             at that delay, and {:.0}% at none",
            self.seconds,
            100.0 * self.explained,
            100.0 * self.explained_unshifted
        )
    }
}

impl Dataset {
    /// Estimates the labels' delay from all its clips, so call it on the training part.
    ///
    /// # Errors
    /// If it has no clips or no frame rate, or if its labels have had a delay already.
    pub fn estimate_delay(&self) -> Result<LabelDelay, Error> {
        let fps = self.rate_for_delay()?;
        let span = (fps / RATE).round().max(1.0);
        let step = span / fps;
        let projection = projection(self.samples.clips(), self.schema.width);
        let clips: Vec<Coarse> = self
            .samples
            .clips()
            .iter()
            .map(|clip| Coarse::of(clip, span as usize, &projection))
            .collect();
        let regression = Regression::over(&clips, projection.ncols());
        let earliest = (EARLIEST / step).floor() as isize;
        let latest = (LATEST / step).ceil() as isize;
        let shifts: Vec<isize> = (earliest..=latest).collect();
        let explained: Vec<f64> =
            shifts.iter().map(|&shift| regression.explained(&clips, shift)).collect();

        let best =
            (0..shifts.len()).max_by(|&a, &b| explained[a].total_cmp(&explained[b])).unwrap_or(0);
        let least = explained.iter().copied().fold(f64::INFINITY, f64::min);
        let unshifted = explained[earliest.unsigned_abs()];
        let mut delay = LabelDelay {
            seconds: 0.0,
            is_clear: false,
            explained: unshifted,
            explained_unshifted: unshifted,
        };
        let threshold = (least + LEAST_GAIN).max(LEAST_RATIO * least).max(regression.chance);
        if best > 0
            && let Some(&[before, peak, after]) = explained.get(best - 1..=best + 1)
            && peak > threshold
        {
            // The top of the parabola through the three.
            let curvature = (before - 2.0 * peak + after).min(-1e-12);
            let between = 0.5 * (before - after) / curvature;
            let hundredths = ((shifts[best] as f64 + between) * step * 100.0).round() as i32;
            delay.seconds = f64::from(hundredths) / 100.0;
            delay.is_clear = true;
            delay.explained = peak;
        }
        Ok(delay)
    }

    /// Gives each frame the label from so many seconds later, as [`Options::delay`](crate::Options::delay) does.
    ///
    /// # Errors
    /// If it has no clips or no frame rate, or if its labels have had a delay already.
    pub fn delayed(&self, seconds: f64) -> Result<Self, Error> {
        let fps = self.rate_for_delay()?;
        let delayed = |clip: &Clip| {
            let later: Vec<f64> =
                (0..clip.frames()).map(|frame| frame as f64 / fps + seconds).collect();
            Ok(clip.relabelled(labels_of(clip, Some(fps)).sample_at(&later)?.unwrap_or_default()))
        };
        let mut data = self.clone();
        if seconds != 0.0 {
            let clips = self.samples.clips().iter().map(delayed).collect::<Result<_, Error>>()?;
            data.samples = Samples::Clips(clips);
            data.schema.delay = seconds;
        }
        Ok(data)
    }

    fn rate_for_delay(&self) -> Result<f64, Error> {
        if self.samples.clips().is_empty() {
            let cause = "a bag has one label in all, so it has no delay to find";
            return Err(Error::Delay(cause.into()));
        }
        if self.schema.delay != 0.0 {
            let cause = message!(
                "the labels have had a delay of {} s already, and get no second one",
                self.schema.delay
            );
            return Err(Error::Delay(cause));
        }
        self.schema
            .fps
            .ok_or_else(|| Error::Delay(message!("a delay needs a frame rate; {}", set("fps"))))
    }
}

/// Features x at most `MOST_FEATURES`. It gives each feature the same weight.
fn projection(clips: &[Clip], width: usize) -> Array2<f32> {
    let mut changes = Array1::<f32>::zeros(width);
    for clip in clips {
        for (total, column) in changes.iter_mut().zip(clip.features().columns()) {
            let known = || column.iter().step_by(7).filter(|value| value.is_finite());
            let mean = known().sum::<f32>() / known().count().max(1) as f32;
            *total += known().map(|value| (value - mean).powi(2)).sum::<f32>();
        }
    }
    let scales = changes.mapv(|squares| if squares > 0.0 { squares.sqrt().recip() } else { 0.0 });
    if width <= MOST_FEATURES {
        return Array2::from_diag(&scales);
    }
    let mut rng = SeededRng::new(0, "delay", 0);
    Array2::from_shape_fn((width, MOST_FEATURES), |(feature, _)| {
        scales[feature] * rng.normal() as f32
    })
}

/// A clip at a lower rate, less its own means. What is missing is 0, and so adds nothing to any product.
struct Coarse {
    features: Array2<f64>,
    labels: Array2<f64>,
}

impl Coarse {
    fn of(clip: &Clip, span: usize, projection: &Array2<f32>) -> Self {
        let labels: Vec<[f32; 2]> =
            clip.as_clip().valid_labels().map(|label| [label.arousal, label.valence]).collect();
        let features = averaged(clip.features(), span).dot(projection);
        Self { features: centred(features), labels: centred(averaged(aview2(&labels), span)) }
    }
}

/// The mean of the whole rows among each `span`; NaN where there are none.
fn averaged(rows: ArrayView2<'_, f32>, span: usize) -> Array2<f32> {
    let mut means = Array2::zeros((rows.nrows().div_ceil(span), rows.ncols()));
    let blocks = rows.axis_chunks_iter(Axis(0), span);
    for (mut mean, block) in means.rows_mut().into_iter().zip(blocks) {
        let mut count = 0.0;
        for row in block.rows() {
            if row.iter().all(|value| value.is_finite()) {
                mean += &row;
                count += 1.0;
            }
        }
        mean /= count;
    }
    means
}

fn centred(rows: Array2<f32>) -> Array2<f64> {
    let mean = averaged(rows.view(), rows.nrows().max(1)).mapv(f64::from);
    (rows.mapv(f64::from) - mean).mapv(|value| if value.is_finite() { value } else { 0.0 })
}

struct Regression {
    /// The Cholesky factor of the features' products.
    factor: Array2<f64>,
    label_squares: Array1<f64>,
    /// About the most that it explains of labels that are noise.
    chance: f64,
}

impl Regression {
    fn over(clips: &[Coarse], width: usize) -> Self {
        let mut factor = Array2::<f64>::zeros((width, width));
        let mut label_squares = Array1::zeros(2);
        for clip in clips {
            factor += &clip.features.t().dot(&clip.features);
            label_squares += &clip.labels.pow2().sum_axis(Axis(0));
        }
        factor.diag_mut().mapv_inplace(|squares| (1.0 + RIDGE) * squares + f64::MIN_POSITIVE);
        for row in 0..width {
            for column in 0..=row {
                let known =
                    factor.slice(s![row, ..column]).dot(&factor.slice(s![column, ..column]));
                let residual = factor[[row, column]] - known;
                factor[[row, column]] = if row == column {
                    residual.sqrt()
                } else {
                    residual / factor[[column, column]]
                };
            }
        }
        let rows: usize = clips.iter().map(|clip| clip.labels.nrows()).sum();
        Self { factor, label_squares, chance: (2.0 * width as f64 + 10.0) / rows as f64 }
    }

    /// The explained share, averaged over the dimensions, with the labels from `shift` rows later.
    fn explained(&self, clips: &[Coarse], shift: isize) -> f64 {
        let mut products = Array2::<f64>::zeros((2, self.factor.nrows()));
        for clip in clips {
            let Some(length) = clip.labels.nrows().checked_sub(shift.unsigned_abs()) else {
                continue;
            };
            let first_face = (-shift).max(0) as usize;
            let first_label = shift.max(0) as usize;
            let labels = clip.labels.slice(s![first_label..first_label + length, ..]);
            let features = clip.features.slice(s![first_face..first_face + length, ..]);
            products += &labels.t().dot(&features);
        }
        let mut explained = 0.0;
        for (mut own, &squares) in products.rows_mut().into_iter().zip(&self.label_squares) {
            for row in 0..own.len() {
                let known = self.factor.slice(s![row, ..row]).dot(&own.slice(s![..row]));
                own[row] = (own[row] - known) / self.factor[[row, row]];
            }
            if squares > 0.0 {
                explained += own.dot(&own) / squares / 2.0;
            }
        }
        explained
    }
}
