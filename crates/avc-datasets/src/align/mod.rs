//! The one rule that matches labels to frames or to other labels: by key, else by time, else in order.

mod by_key;
mod clocks;
mod row_order;

use std::path::Path;

use avc_core::Av;
use avc_features::{Numbering, Track};
use avc_jobs::{Message, message, set};

use crate::{ErrorKind, Labels, Options, Problem};
use row_order::{Side, check_row_order};

impl Labels {
    /// A label for each frame of `track`: by time where both have times or a rate, else row by row.
    /// The track may be cut or extended to fit, and `warnings` say what was tolerated. A lone dimension fills both fields.
    ///
    /// # Errors
    /// If the rows are out of order, if their keys, times or number do not fit the track's, or if a
    /// delay is asked for and neither has times or a rate.
    pub fn align(
        mut self,
        track: &mut Track,
        options: &Options,
        warnings: &mut Vec<Message>,
    ) -> Result<Vec<Av>, Problem> {
        if let Some(disorder) = self.disorder {
            return Err(disorder);
        }
        warnings.append(&mut self.warnings);
        if let Some(only) = self.only.take() {
            self.values = self.values.iter().map(|&label| only.in_both(label)).collect();
        }
        let by_time = self.times.is_some() && track.times().is_some();
        if !by_time {
            self.order_by_key(track, options, warnings)?;
            self.match_rows(track, options.trim, warnings)?;
            if options.delay_seconds() == 0.0 {
                return Ok(self.values);
            }
            self.times = self.times.or_else(|| track.times());
        }
        let Some(times) = track.times().or_else(|| self.times.clone()) else {
            return Err(Problem::new(
                ErrorKind::Mismatch,
                track.path(),
                message!("a delay needs a frame rate; {}", set("fps")),
            ));
        };
        if by_time {
            self.check_times(&times, track.path(), options.trim, warnings)?;
            if !options.trim {
                self.check_stated_rate(track)?;
            }
            warnings.extend(self.other_end(&times, track.path()));
        }
        let delayed: Vec<f64> = times.iter().map(|time| time + options.delay_seconds()).collect();
        Ok(self.sample_at(&delayed)?.unwrap_or_default())
    }

    /// A value of `self` for each of `truth`'s: by key if both have one, else by time, else row by row.
    /// With `trim`, a key or a row that `self` lacks gives NaN.
    ///
    /// # Errors
    /// If it lacks one otherwise, or if both have a key or a time that cannot be matched.
    pub fn matched_to(
        &self,
        truth: &Labels,
        trim: bool,
        warnings: &mut Vec<Message>,
    ) -> Result<Vec<Av>, Problem> {
        if let Some(values) = self.by_key(truth, true, trim, warnings)? {
            return Ok(values);
        }
        if let Some(disorder) = self.disorder.as_ref().or(truth.disorder.as_ref()) {
            return Err(disorder.clone());
        }
        let first_rows = |values: &[Av]| {
            let padded = values.iter().copied().chain(std::iter::repeat(Av::NAN));
            padded.take(truth.values.len()).collect()
        };
        if let Some((own, wanted)) = self.times().zip(truth.times()) {
            let are_same_times =
                own.iter().zip(wanted).all(|(own, wanted)| (own - wanted).abs() <= 1e-3);
            if !self.holds && are_same_times {
                return Ok(first_rows(&self.values));
            }
            self.check_times(wanted, &truth.path, trim, warnings)?;
            return Ok(self.sample_at(wanted)?.unwrap_or_default());
        }
        if let Some(values) = self.by_key(truth, false, trim, warnings)? {
            return Ok(values);
        }
        let mut own = self.clone();
        own.number_like(truth.numbering, truth.values.len(), &truth.path, warnings);
        if own.numbering.is_some() && truth.numbering.is_some_and(|frames| frames.is_sparse) {
            own.values.truncate(truth.values.len());
        }
        check_row_order(&own.side(), &truth.side(), trim, warnings)?;
        Ok(first_rows(&own.values))
    }

    /// The same labels with a row at each of these times, as a log of changes needs before it is scored.
    /// Labels without times stay as they are.
    pub(crate) fn at_times(self, times: Vec<f64>) -> Result<Self, Problem> {
        let Some(values) = self.sample_at(&times)? else { return Ok(self) };
        Ok(Self { values, times: Some(times), keys: Vec::new(), numbering: None, ..self })
    }

    fn side(&self) -> Side<'_> {
        Side {
            path: &self.path,
            rows: self.values.len(),
            noun: "rows",
            times: self.times(),
            unknown_clock: self.unknown_clock.as_ref(),
            keys: &self.keys,
            blank_rows: self.blank_rows,
        }
    }

    fn drop_first(&mut self, frames: usize) {
        self.values.drain(..frames);
        if let Some(times) = &mut self.times {
            times.drain(..frames);
        }
    }

    /// Gives each frame the place that its number has in another file. Two whole files of one length
    /// stay as they are, since one tool counts from 0 and another from 1.
    fn number_like(
        &mut self,
        other: Option<Numbering>,
        frames: usize,
        other_path: &Path,
        warnings: &mut Vec<Message>,
    ) {
        let Some((own, other)) = self.numbering.zip(other) else { return };
        let are_whole = own.first == own.base && other.first == other.base;
        if own.base != other.base && !(are_whole && self.values.len() == frames) {
            if are_whole {
                warnings.push(message!(
                    "{}: its frames start at {}, and those of {} at {}; equal numbers are taken \
                     for the same frame",
                    self.path.display(),
                    own.first,
                    other_path.display(),
                    other.first
                ));
            }
            self.keys.clear();
            if own.base < other.base {
                self.drop_first(1);
            } else {
                self.values.insert(0, Av::NAN);
                if let Some(times) = &mut self.times {
                    times.insert(0, 2.0 * times[0] - times[1]);
                }
            }
        }
        if own.is_sparse && self.times.is_none() && self.values.len() < frames {
            let last = self.values.last().copied().filter(|_| self.holds);
            self.values.resize(frames, last.unwrap_or(Av::NAN));
        }
    }

    fn match_rows(
        &mut self,
        track: &mut Track,
        trim: bool,
        warnings: &mut Vec<Message>,
    ) -> Result<(), Problem> {
        // The frames before the first row's number may be a gap, or just where the numbers start.
        let leading = self.numbering.map_or(0, |frames| frames.first - frames.base);
        if track.numbering().is_none() && self.values.len() - leading == track.frames() {
            self.drop_first(leading);
        }
        self.number_like(track.numbering(), track.frames(), track.path(), warnings);
        let rows = self.values.len();
        let frames = track.frames();
        if !trim && track.may_end_early() && rows > frames && rows - frames <= rows / 10 {
            let missing = rows - frames;
            warnings.push(message!(
                "{}: its last {missing} frames have no folder, and count as frames without a face",
                track.path().display()
            ));
        } else {
            let times = track.times();
            let of_track = Side {
                path: track.path(),
                rows: frames,
                noun: "frames",
                times: times.as_deref(),
                unknown_clock: track.unknown_clock(),
                keys: &[],
                blank_rows: 0,
            };
            check_row_order(&self.side(), &of_track, trim, warnings)?;
            self.values.truncate(frames);
            if let Some(times) = &mut self.times {
                times.truncate(frames);
            }
        }
        if self.values.len() != frames {
            track.resize(self.values.len());
        }
        Ok(())
    }
}
