//! Matches labels to a track's frames, or to other labels.

use std::collections::HashMap;

use avc_core::Av;
use avc_features::Track;

use crate::{ErrorKind, Labels, Options, Problem};

impl Labels {
    /// A label for each frame of `track`: by time where both have times or a rate, else row by row.
    /// The track may be cut or extended to fit, and `warnings` say what was tolerated.
    pub fn align(
        mut self,
        track: &mut Track,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Av>, Problem> {
        if self.times.is_none() || track.times().is_none() {
            self.match_rows(track, options.trim, warnings)?;
            if options.delay == 0.0 {
                return Ok(self.values);
            }
            self.times = self.times.or_else(|| track.times());
        }
        let Some(times) = track.times().or_else(|| self.times.clone()) else {
            return Err(Problem::new(
                ErrorKind::Mismatch,
                track.path(),
                "a delay needs a frame rate; set `fps`",
            ));
        };
        if let Some(own) = &self.times {
            let (labelled, filmed) =
                (own[own.len().saturating_sub(1)..].iter().sum::<f64>(), times[times.len() - 1]);
            if (labelled - filmed).abs() > (0.05 * filmed).max(0.5) {
                warnings.push(format!("{}: its labels end at {labelled:.2} s, but {} ends at {filmed:.2} s; check the frame rate, and that the times are in seconds", self.path.display(), track.path().display()));
            }
        }
        let delayed: Vec<f64> = times.iter().map(|time| time + options.delay).collect();
        Ok(self.sample_at(&delayed)?.unwrap_or_default())
    }

    /// A value of `self` for each of `truth`'s: by `image`, `file` or `id` if both have one, by time if
    /// their times differ, else row by row. With `trim`, what `self` lacks is NaN; else it is an error.
    pub fn matched_to(&self, truth: &Labels, trim: bool) -> Result<Vec<Av>, Problem> {
        let mismatch = |cause: String| Problem::new(ErrorKind::Mismatch, &self.path, cause);
        if let Some((own, wanted)) = self.keys.as_ref().zip(truth.keys.as_ref()) {
            let rows: HashMap<&String, Av> = own.iter().zip(self.values.iter().copied()).collect();
            let value = |key| {
                rows.get(key).copied().or(trim.then_some(Av::NAN)).ok_or_else(|| {
                    mismatch(format!(
                        "no row for `{key}` of {}; set `trim` to score the others",
                        truth.path.display()
                    ))
                })
            };
            return wanted.iter().map(value).collect();
        }
        let differ =
            |own: &[f64], wanted: &[f64]| own.iter().zip(wanted).any(|(a, b)| (a - b).abs() > 1e-3);
        if let Some((_, wanted)) =
            self.times().zip(truth.times()).filter(|(own, wanted)| differ(own, wanted))
        {
            return Ok(self.sample_at(wanted)?.unwrap_or_default());
        }
        let (rows, wanted) = (self.values.len(), truth.values.len());
        if rows != wanted && !trim {
            return Err(mismatch(format!(
                "{rows} rows, but {} has {wanted}; set `trim` to use the first {}",
                truth.path.display(),
                rows.min(wanted)
            )));
        }
        Ok(self.values.iter().copied().chain(std::iter::repeat(Av::NAN)).take(wanted).collect())
    }

    fn match_rows(
        &mut self,
        track: &mut Track,
        trim: bool,
        warnings: &mut Vec<String>,
    ) -> Result<(), Problem> {
        if self.values.len() - self.leading == track.frames() {
            self.values.drain(..self.leading);
            self.times.iter_mut().for_each(|times| drop(times.drain(..self.leading)));
        }
        let (rows, frames) = (self.values.len(), track.frames());
        if rows == frames {
            return Ok(());
        }
        if trim {
            self.values.truncate(frames);
            self.times.iter_mut().for_each(|times| times.truncate(frames));
        } else if track.may_end_early() && rows > frames && rows - frames <= rows / 10 {
            warnings.push(format!(
                "{}: its last {} frames have no folder, and count as frames without a face",
                track.path().display(),
                rows - frames
            ));
        } else {
            let mut cause = format!(
                "{rows} rows, but {} has {frames} frames; set `trim` to use the first {}",
                track.path().display(),
                rows.min(frames)
            );
            if self.blank_rows > 0 {
                cause += &format!(
                    ", or write NaN in its {} empty rows if they are frames",
                    self.blank_rows
                );
            }
            if self.times.is_some() {
                cause += ", or set `fps` to align them by time";
            }
            return Err(Problem::new(ErrorKind::Mismatch, &self.path, cause));
        }
        track.resize(self.values.len());
        Ok(())
    }
}
