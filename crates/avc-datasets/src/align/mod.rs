//! The one rule that matches labels to frames or to other labels: by key, else by time, else in order.

use std::path::Path;

use avc_core::Av;
use avc_features::{Counter, Track};

use crate::labels::Key;
use crate::{ErrorKind, Labels, Options, Problem};

/// What one of two files has to place its rows by.
struct Side<'a> {
    path: &'a Path,
    rows: usize,
    /// `rows` or `frames`.
    noun: &'a str,
    times: Option<&'a [f64]>,
    unknown_clock: Option<&'a Counter>,
    keys: &'a [Key],
    blank_rows: usize,
}

impl Labels {
    /// A label for each frame of `track`: by time where both have times or a rate, else row by row.
    /// The track may be cut or extended to fit, and `warnings` say what was tolerated.
    pub fn align(
        mut self,
        track: &mut Track,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Av>, Problem> {
        if let Some(disorder) = self.disorder {
            return Err(disorder);
        }
        warnings.append(&mut self.notes);
        let by_time = self.times.is_some() && track.times().is_some();
        if !by_time {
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
        if by_time {
            self.check_times(&times, track.path(), warnings)?;
            warnings.extend(self.other_end(&times, track.path()));
        }
        let delayed: Vec<f64> = times.iter().map(|time| time + options.delay).collect();
        Ok(self.sample_at(&delayed)?.unwrap_or_default())
    }

    /// Like [`matched_with`](Self::matched_with), without its warnings.
    pub fn matched_to(&self, truth: &Labels, trim: bool) -> Result<Vec<Av>, Problem> {
        self.matched_with(truth, trim, &mut Vec::new())
    }

    /// A value of `self` for each of `truth`'s: by key if both have one, else by time, else row by row.
    /// With `trim`, a key or a row that `self` lacks gives NaN.
    ///
    /// # Errors
    /// If it lacks one otherwise, or if both have a key or a time that cannot be matched.
    pub fn matched_with(
        &self,
        truth: &Labels,
        trim: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Av>, Problem> {
        if let Some(values) = self.by_key(truth, true, trim, warnings)? {
            return Ok(values);
        }
        if let Some(disorder) = self.disorder.as_ref().or(truth.disorder.as_ref()) {
            return Err(disorder.clone());
        }
        let first_rows = |values: &[Av]| {
            values
                .iter()
                .copied()
                .chain(std::iter::repeat(Av::NAN))
                .take(truth.values.len())
                .collect()
        };
        if let Some((own, wanted)) = self.times().zip(truth.times()) {
            if !self.holds
                && own.iter().zip(wanted).all(|(own, wanted)| (own - wanted).abs() <= 1e-3)
            {
                return Ok(first_rows(&self.values));
            }
            self.check_times(wanted, &truth.path, warnings)?;
            return Ok(self.sample_at(wanted)?.unwrap_or_default());
        }
        if let Some(values) = self.by_key(truth, false, trim, warnings)? {
            return Ok(values);
        }
        check_row_order(&self.side(), &truth.side(), trim, warnings)?;
        Ok(first_rows(&self.values))
    }

    /// The same labels with a row at each of these times, as a log of changes needs before it is scored.
    /// Labels without times stay as they are.
    pub fn at_times(self, times: Vec<f64>) -> Result<Self, Problem> {
        Ok(match self.sample_at(&times)? {
            Some(values) => {
                Self { values, times: Some(times), keys: Vec::new(), leading: 0, ..self }
            }
            None => self,
        })
    }

    /// A warning, if its rows are so uneven that it may be a log of changes.
    pub fn uneven_rows(&self) -> Option<String> {
        let times = self.times().filter(|_| !self.holds)?;
        let mut steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        steps.sort_by(f64::total_cmp);
        let usual = *steps.get(steps.len().checked_sub(1)? / 2)?;
        let gaps: Vec<f64> =
            steps.iter().copied().filter(|&step| !Track::bridges(step, usual)).collect();
        let longest = gaps.last()?;
        Some(format!(
            "{}: its rows have {} gaps of up to {longest:.2} s, {:.2} s in all, which get no value; if it has a row only when a value changes, set `hold_labels`",
            self.path.display(),
            gaps.len(),
            gaps.iter().sum::<f64>()
        ))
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

    /// By the pair of columns that has the most in common. Columns that only look like keys must share most of theirs.
    fn by_key(
        &self,
        truth: &Labels,
        known: bool,
        trim: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Vec<Av>>, Problem> {
        let count = |places: &[Option<usize>]| places.iter().flatten().count();
        let mut pairs = Vec::new();
        for own in self.keys.iter().filter(|key| key.is_distinct) {
            for wanted in truth.keys.iter().filter(|key| key.is_distinct) {
                let are_alike =
                    (own.is_text && wanted.is_text) || own.name.eq_ignore_ascii_case(&wanted.name);
                if (own.is_known && wanted.is_known) != known || !(known || are_alike) {
                    continue;
                }
                let places = own.places_of(wanted);
                if known || 2 * count(&places) > places.len().min(own.values.len()) {
                    pairs.push((own, wanted, places));
                }
            }
        }
        // Numbers in order say no more than the rows do, so names go first.
        let best = pairs
            .into_iter()
            .rev()
            .max_by_key(|(own, _, places)| (count(places) > 0, own.is_text, count(places)));
        let Some((own, wanted, places)) = best else { return Ok(None) };

        let mismatch = |cause: String| Err(Problem::new(ErrorKind::Mismatch, &self.path, cause));
        let truth_path = truth.path.display();
        let missing: Vec<&String> = wanted
            .values
            .iter()
            .zip(&places)
            .filter(|(key, place)| place.is_none() && !key.is_empty())
            .map(|(key, _)| key)
            .collect();
        if count(&places) == 0 {
            return mismatch(format!(
                "its `{}`, such as `{}`, has nothing in common with `{}` of {truth_path}, such as `{}`; spell them alike, or give one the role `ignored` with the setting `roles`",
                own.name,
                own.values[own.values.len() - 1],
                wanted.name,
                wanted.values[wanted.values.len() - 1]
            ));
        }
        if let Some(first) = missing.first().filter(|_| !trim) {
            return mismatch(format!(
                "no row for `{first}` of {truth_path}, or for {} in all; set `trim` to score the others",
                missing.len()
            ));
        }
        if let extra @ 1.. =
            own.values.iter().filter(|key| !key.is_empty()).count() - count(&places)
        {
            warnings.push(format!(
                "{}: {extra} of its rows are not in {truth_path}, and are left out",
                self.path.display()
            ));
        }
        Ok(Some(
            places
                .into_iter()
                .map(|place| place.map_or(Av::NAN, |place| self.values[place]))
                .collect(),
        ))
    }

    /// Refuses two clocks that cannot be the same.
    fn check_times(
        &self,
        times: &[f64],
        other: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<(), Problem> {
        let ends = |times: &[f64]| Some((*times.first()?, *times.last()?));
        let Some(((start, end), (other_start, other_end))) =
            self.times().and_then(ends).zip(ends(times))
        else {
            return Ok(());
        };
        let lengths = (end - start) / (other_end - other_start);
        let is_thousandfold = |ratio: f64| (500.0..2000.0).contains(&ratio);
        let step = |times: &[f64], length: f64| length / (times.len() - 1).max(1) as f64;
        let longest_step = step(times, other_end - other_start)
            .max(step(self.times().unwrap_or(times), end - start));
        let advice = if (is_thousandfold(lengths) || is_thousandfold(1.0 / lengths))
            && longest_step > 5.0
        {
            "if one is in milliseconds, give its column the role `time-ms` with the setting `roles`"
        } else if start > other_end + 0.5 || (other_start > end + 0.5 && !self.holds) {
            "they share no time, so count both from the start of the recording"
        } else {
            warnings.extend(self.uneven_rows());
            return Ok(());
        };
        let cause = format!(
            "its times run from {start:.2} to {end:.2} s, and those of {} from {other_start:.2} to {other_end:.2} s; {advice}",
            other.display()
        );
        Err(Problem::new(ErrorKind::Mismatch, &self.path, cause))
    }

    fn other_end(&self, times: &[f64], other: &Path) -> Option<String> {
        let (labelled, filmed) = (*self.times()?.last()?, *times.last()?);
        let tolerance = (0.05 * (filmed - times[0])).max(0.5);
        let is_held = self.holds && labelled < filmed;
        ((labelled - filmed).abs() > tolerance && !is_held).then(|| {
            format!(
                "{}: its labels end at {labelled:.2} s, but {} ends at {filmed:.2} s; check the frame rate, and that the times are in seconds",
                self.path.display(),
                other.display()
            )
        })
    }

    fn match_rows(
        &mut self,
        track: &mut Track,
        trim: bool,
        warnings: &mut Vec<String>,
    ) -> Result<(), Problem> {
        if self.values.len() - self.leading == track.frames() {
            self.values.drain(..self.leading);
            if let Some(times) = &mut self.times {
                times.drain(..self.leading);
            }
        }
        let (rows, frames) = (self.values.len(), track.frames());
        if !trim && track.may_end_early() && rows > frames && rows - frames <= rows / 10 {
            let missing = rows - frames;
            warnings.push(format!(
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

/// Row order is the last resort. It is refused where both files say that it may be wrong.
fn check_row_order(
    own: &Side,
    other: &Side,
    trim: bool,
    warnings: &mut Vec<String>,
) -> Result<(), Problem> {
    let refusal = |cause: String| Err(Problem::new(ErrorKind::Mismatch, own.path, cause));
    let other_path = other.path.display();
    if let Some((name, other_name)) =
        unmatched_clocks(own, other).or_else(|| unmatched_keys(own, other))
    {
        return refusal(format!(
            "its {name} and {other_name} of {other_path} both seem to place their rows, but do not match; say what they are with the setting `roles`, such as `time-s`, `key` or `ignored`"
        ));
    }
    if own.rows == other.rows {
        return Ok(());
    }
    let shared = own.rows.min(other.rows);
    let counts = format!("{} rows, but {other_path} has {} {}", own.rows, other.rows, other.noun);
    match (trim, other_cause(own, other)) {
        (false, Some(cause)) => return refusal(format!("{counts}; {cause}")),
        (false, None) => return refusal(format!("{counts}; set `trim` to use the first {shared}")),
        (true, Some(cause)) => warnings.push(format!(
            "{}: {counts}; the first {shared} are used, but {cause}",
            own.path.display()
        )),
        (true, None) => {
            warnings.push(format!("{}: {counts}; the first {shared} are used", own.path.display()))
        }
    }
    Ok(())
}

/// Two clocks agree with row order if one is a multiple of the other.
fn unmatched_clocks(own: &Side, other: &Side) -> Option<(String, String)> {
    fn clock<'a>(side: &Side<'a>) -> Option<(String, &'a [f64])> {
        let unknown = || {
            side.unknown_clock
                .map(|counter| (format!("`{}`", counter.name), counter.values.as_slice()))
        };
        side.times.map(|times| ("times".to_owned(), times)).or_else(unknown)
    }
    let ((name, values), (other_name, other_values)) = clock(own).zip(clock(other))?;
    let last = values.len().min(other_values.len()).checked_sub(1)?;
    let factor = other_values[last] / values[last];
    let half_a_step = (other_values[last] - other_values[0]) / (2 * last.max(1)) as f64;
    let are_proportional = values
        .iter()
        .zip(other_values)
        .all(|(value, other)| (value * factor - other).abs() <= half_a_step);
    // Clocks of two rates are proportional too, but then their lengths differ or their ends do.
    let is_change_of_unit = (factor.log10() - factor.log10().round()).abs() < 0.005;
    let agree = are_proportional
        && (is_change_of_unit
            || values.len() == other_values.len() && factor.max(1.0 / factor) > 9.0);
    (!agree).then_some((name, other_name))
}

fn unmatched_keys(own: &Side, other: &Side) -> Option<(String, String)> {
    fn keys<'a>(side: &Side<'a>) -> impl Iterator<Item = &'a Key> {
        side.keys.iter().filter(|key| key.is_known || key.is_text)
    }
    let agree = |a: &Key, b: &Key| a.values.iter().zip(&b.values).all(|(a, b)| a == b);
    if keys(own).any(|a| keys(other).any(|b| agree(a, b))) {
        return None;
    }
    Some((format!("`{}`", keys(own).next()?.name), format!("`{}`", keys(other).next()?.name)))
}

/// Why two lengths differ, if it is not that one file ends a little early.
fn other_cause(own: &Side, other: &Side) -> Option<String> {
    let (shorter, longer) = if own.rows < other.rows { (own, other) } else { (other, own) };
    let difference = longer.rows - shorter.rows;
    if shorter.blank_rows > 0 && shorter.blank_rows <= difference {
        return Some(format!(
            "if the {} empty rows of {} are frames, write NaN in them",
            shorter.blank_rows,
            shorter.path.display()
        ));
    }
    if difference <= (shorter.rows / 10).max(2) {
        return None;
    }
    if let Some(counter) = own.unknown_clock.or(other.unknown_clock) {
        return Some(format!(
            "if `{}` is a time, say so with the setting `roles`, and give both files times",
            counter.name
        ));
    }
    if let Some(key) = longer.keys.iter().find(|key| !key.is_distinct) {
        return Some(format!(
            "`{}` repeats its values in {}; keep one row for each, or add a `rater` column",
            key.name,
            longer.path.display()
        ));
    }
    if own.times.is_some() && other.noun == "frames" {
        return Some("to align them by time, set `fps`".into());
    }
    let ratio = longer.rows as f64 / shorter.rows.max(1) as f64;
    let is_multiple = ratio > 1.5 && (ratio / ratio.round() - 1.0).abs() < 0.05;
    (is_multiple || own.times.is_some() != other.times.is_some())
        .then(|| "they may be at different rates, so give both a `time` column".into())
}
