use avc_core::ndarray::AsArray;

use crate::error::check_lengths;
use crate::moments::{BLOCK, Moments};
use crate::{Concordance, Divisor, Error, Sample, Scores};

/// Scores a stream in constant memory. Accumulators from other threads, or from other machines
/// through the `serde` feature, merge into what one would have given. A call that fails adds nothing.
///
/// ```
/// # use avc_metrics::Accumulator;
/// let mut first = Accumulator::new();
/// let mut second = Accumulator::new();
/// first.add(&[1.0, 2.0, 3.0], &[2.0, 3.0, 4.0])?;
/// second.push(4.0, 5.0)?;
/// first.merge(&second);
/// assert_eq!(first.scores().ccc(), Some(5.0 / 7.0));
/// # Ok::<(), avc_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Accumulator {
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub(crate) moments: Moments,
    pub(crate) skipped: u64,
    skips_nan: bool,
    pub(crate) divisor: Divisor,
}

impl Accumulator {
    /// An empty accumulator, for which NaN is an error.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out and counts each pair with a NaN. Infinity stays an error.
    #[must_use]
    pub fn skip_nan(mut self) -> Self {
        self.skips_nan = true;
        self
    }

    /// The sums of two series in which NaN is a missing value.
    pub(crate) fn of_known<T: Sample>(truth: &[T], predicted: &[T]) -> Result<Self, Error> {
        let mut sums = Self::new().skip_nan();
        sums.add(truth, predicted)?;
        Ok(sums)
    }

    /// Sets what CCC divides its moments by.
    #[must_use]
    pub fn with_divisor(mut self, divisor: Divisor) -> Self {
        self.divisor = divisor;
        self
    }

    /// Adds one pair. An error's index counts the pairs seen before it.
    ///
    /// # Errors
    /// If a value is infinite, or is NaN without [`skip_nan`](Self::skip_nan).
    pub fn push<T: Sample>(&mut self, truth: T, predicted: T) -> Result<(), Error> {
        let truth: f64 = truth.into();
        let predicted: f64 = predicted.into();
        let index = self.moments.count.saturating_add(self.skipped) as usize;
        if self.admit(index, truth, predicted)? {
            self.moments.merge(&Moments::of_pair(truth, predicted));
        }
        Ok(())
    }

    /// Adds two series: slices, vectors, or ndarray views with any stride.
    ///
    /// # Errors
    /// If the series differ in length, or a value is infinite, or is NaN without [`skip_nan`](Self::skip_nan).
    pub fn add<'a, T: Sample + 'a>(
        &mut self,
        truth: impl AsArray<'a, T>,
        predicted: impl AsArray<'a, T>,
    ) -> Result<(), Error> {
        let truth = truth.into();
        let predicted = predicted.into();
        check_lengths(truth.len(), predicted.len())?;
        let (Some(truth), Some(predicted)) = (truth.as_slice(), predicted.as_slice()) else {
            return self.add_pairs(truth.iter().copied().zip(predicted.iter().copied()));
        };
        let mut next = *self;
        let blocks = truth.chunks(BLOCK).zip(predicted.chunks(BLOCK));
        for (block, (truth, predicted)) in blocks.enumerate() {
            let moments = Moments::of_block(truth, predicted);
            // Any NaN or infinity reaches this sum, so clean blocks need no check of their own.
            if moments.squared_errors.is_finite() {
                next.moments.merge(&moments);
            } else {
                let indices = block * BLOCK..;
                let pairs = truth.iter().copied().zip(predicted.iter().copied());
                next.add_indexed(indices.zip(pairs))?;
            }
        }
        *self = next;
        Ok(())
    }

    /// Adds the pairs whose entry in `keep` is true. The others may hold anything, and count as skipped.
    ///
    /// # Errors
    /// If `keep` has another length than the series, or [`add`](Self::add) would refuse the kept
    /// pairs.
    pub fn add_masked<'a, T: Sample + 'a>(
        &mut self,
        truth: impl AsArray<'a, T>,
        predicted: impl AsArray<'a, T>,
        keep: impl AsArray<'a, bool>,
    ) -> Result<(), Error> {
        let truth = truth.into();
        let predicted = predicted.into();
        let keep = keep.into();
        check_lengths(truth.len(), predicted.len())?;
        if keep.len() != truth.len() {
            return Err(Error::Mask { pairs: truth.len(), mask: keep.len() });
        }
        let pairs = truth.iter().copied().zip(predicted.iter().copied()).enumerate();
        self.add_indexed(pairs.filter(|&(index, _)| keep[index]))?;
        self.skipped += keep.iter().filter(|&&keep| !keep).count() as u64;
        Ok(())
    }

    /// Adds each `(truth, predicted)` of an iterator.
    ///
    /// # Errors
    /// If a value is infinite, or is NaN without [`skip_nan`](Self::skip_nan).
    pub fn add_pairs<T: Sample>(
        &mut self,
        pairs: impl IntoIterator<Item = (T, T)>,
    ) -> Result<(), Error> {
        self.add_indexed(pairs.into_iter().enumerate())
    }

    /// Adds all that `other` has seen. The options of `self` stay.
    pub fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        self.skipped = self.skipped.saturating_add(other.skipped);
    }

    /// The scores so far.
    pub fn scores(&self) -> Scores {
        Scores::joined(self)
    }

    /// Lin's interval at `level`, such as 0.95, and the parts of the CCC. `None` if a series is
    /// constant or there are fewer than 3 pairs.
    ///
    /// # Errors
    /// If the level is not between 0 and 1.
    pub fn concordance(&self, level: f64) -> Result<Option<Concordance>, Error> {
        Concordance::of(&self.moments, level)
    }

    fn add_indexed<T: Sample>(
        &mut self,
        pairs: impl Iterator<Item = (usize, (T, T))>,
    ) -> Result<(), Error> {
        const GATHERED: usize = 256;
        let mut truths = [T::default(); GATHERED];
        let mut predictions = [T::default(); GATHERED];
        let mut filled = 0;
        let mut next = *self;
        for (index, (truth, predicted)) in pairs {
            truths[filled] = truth;
            predictions[filled] = predicted;
            // The next pair overwrites one that is skipped.
            let is_kept = next.admit(index, truth.into(), predicted.into())?;
            filled += usize::from(is_kept);
            if filled == GATHERED {
                next.moments.merge(&Moments::of_block(&truths, &predictions));
                filled = 0;
            }
        }
        next.moments.merge(&Moments::of_block(&truths[..filled], &predictions[..filled]));
        *self = next;
        Ok(())
    }

    #[inline]
    fn admit(&mut self, index: usize, truth: f64, predicted: f64) -> Result<bool, Error> {
        if truth.is_finite() && predicted.is_finite() {
            Ok(true)
        } else if self.skips_nan && (truth.is_nan() || predicted.is_nan()) {
            self.skipped = self.skipped.saturating_add(1);
            Ok(false)
        } else {
            Err(Error::NotFinite { index, truth, predicted })
        }
    }
}
