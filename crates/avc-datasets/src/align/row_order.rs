//! When rows may be matched in their order, and why two files may differ in length.

use std::path::Path;

use avc_features::Counter;
use avc_jobs::{Message, message, set, setting};

use crate::labels::Key;
use crate::{ErrorKind, Problem};

/// What one of two files has to place its rows by.
pub(super) struct Side<'a> {
    pub(super) path: &'a Path,
    pub(super) rows: usize,
    /// `rows` or `frames`.
    pub(super) noun: &'a str,
    pub(super) times: Option<&'a [f64]>,
    pub(super) unknown_clock: Option<&'a Counter>,
    pub(super) keys: &'a [Key],
    pub(super) blank_rows: usize,
}

/// Row order is the last resort. It is refused where both files say that it may be wrong.
pub(super) fn check_row_order(
    own: &Side,
    other: &Side,
    trim: bool,
    warnings: &mut Vec<Message>,
) -> Result<(), Problem> {
    let refusal = |cause: Message| Err(Problem::new(ErrorKind::Mismatch, own.path, cause));
    let other_path = other.path.display();
    if let Some((name, other_name)) =
        unmatched_clocks(own, other).or_else(|| unmatched_keys(own, other))
    {
        return refusal(message!(
            "its {name} and {other_name} of {other_path} both seem to place their rows, but do \
             not match; say what they are with {}, such as `time-s`, `key` or \
             `ignored`",
            setting("roles")
        ));
    }
    if own.rows == other.rows {
        return Ok(());
    }
    let shared = own.rows.min(other.rows);
    let counts = format!("{} rows, but {other_path} has {} {}", own.rows, other.rows, other.noun);
    match (trim, other_cause(own, other)) {
        (false, Some(cause)) => return refusal(message!("{counts}; {cause}")),
        (false, None) => {
            return refusal(message!("{counts}; {} to use the first {shared}", set("trim")));
        }
        (true, Some(cause)) => warnings.push(message!(
            "{}: {counts}; the first {shared} are used, but {cause}",
            own.path.display()
        )),
        (true, None) => {
            warnings.push(message!("{}: {counts}; the first {shared} are used", own.path.display()))
        }
    }
    Ok(())
}

/// Two clocks agree with row order if they differ only by a power of ten.
fn unmatched_clocks(own: &Side, other: &Side) -> Option<(String, String)> {
    fn clock<'a>(side: &Side<'a>) -> Option<(String, &'a [f64])> {
        if let Some(times) = side.times {
            return Some(("times".to_owned(), times));
        }
        let counter = side.unknown_clock?;
        Some((format!("`{}`", counter.name), &counter.values))
    }
    let (name, values) = clock(own)?;
    let (other_name, other_values) = clock(other)?;
    let last = values.len().min(other_values.len()).checked_sub(1)?;
    let factor = other_values[last] / values[last];
    let half_a_step = (other_values[last] - other_values[0]) / (2 * last.max(1)) as f64;
    let are_proportional = values
        .iter()
        .zip(other_values)
        .all(|(value, other)| (value * factor - other).abs() <= half_a_step);
    // Clocks of two rates are proportional too, but then their lengths differ or their ends do.
    let is_change_of_unit = (factor.log10() - factor.log10().round()).abs() < 0.005;
    let agree = are_proportional && is_change_of_unit;
    (!agree).then_some((name, other_name))
}

fn unmatched_keys(own: &Side, other: &Side) -> Option<(String, String)> {
    fn keys<'a>(side: &Side<'a>) -> impl Iterator<Item = &'a Key> {
        side.keys.iter().filter(|key| key.is_known || (key.is_text && key.is_distinct))
    }
    let names = |a: &Key, b: &Key| (format!("`{}`", a.name), format!("`{}`", b.name));
    for key in own.keys {
        for other_key in other.keys {
            if key.is_reordering_of(other_key) {
                return Some(names(key, other_key));
            }
        }
    }
    let agree = |a: &Key, b: &Key| a.values.iter().zip(&b.values).all(|(a, b)| a == b);
    if keys(own).any(|a| keys(other).any(|b| agree(a, b))) {
        return None;
    }
    Some(names(keys(own).next()?, keys(other).next()?))
}

/// Why two lengths differ, if it is not that one file ends a little early.
fn other_cause(own: &Side, other: &Side) -> Option<Message> {
    let (shorter, longer) = if own.rows < other.rows { (own, other) } else { (other, own) };
    let difference = longer.rows - shorter.rows;
    if shorter.blank_rows > 0 && shorter.blank_rows <= difference {
        return Some(message!(
            "if the {} empty rows of {} are frames, write NaN in them",
            shorter.blank_rows,
            shorter.path.display()
        ));
    }
    if difference <= (shorter.rows / 10).max(2) {
        return None;
    }
    if let Some(counter) = own.unknown_clock.or(other.unknown_clock) {
        return Some(message!(
            "if `{}` is a time, say so with {}, and give both files times",
            counter.name,
            setting("roles")
        ));
    }
    if let Some(key) = longer.keys.iter().find(|key| key.is_known && !key.is_distinct) {
        return Some(message!(
            "`{}` repeats its values in {}; keep one row for each, or add a `rater` column",
            key.name,
            longer.path.display()
        ));
    }
    if own.times.is_some() && other.noun == "frames" {
        return Some(message!("to align them by time, {}", set("fps")));
    }
    let ratio = longer.rows as f64 / shorter.rows.max(1) as f64;
    let is_multiple = ratio > 1.5 && (ratio / ratio.round() - 1.0).abs() < 0.05;
    (is_multiple || own.times.is_some() != other.times.is_some())
        .then(|| "they may be at different rates, so give both a `time` column".into())
}
