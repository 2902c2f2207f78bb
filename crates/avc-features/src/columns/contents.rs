//! What a column's cells say of it, where its name says nothing.

use super::clock;
use crate::Table;
use crate::front_end::interpolation::median_step;

/// Fewer rows than this show no pattern.
const FEWEST_ROWS: usize = 8;

pub(super) enum Contents {
    Empty,
    Text,
    /// Such as `[0.1, 0.2]`, of this length.
    Lists(usize),
    Counter,
    Numbers,
}

pub(super) fn of(table: &Table, column: usize) -> Contents {
    if counts_up(table, column) {
        return Contents::Counter;
    }
    let mut contents = Contents::Empty;
    for row in 0..table.rows() {
        match table.number_or_none(row, column) {
            Some(number) if number.is_nan() => {}
            Some(_) => return Contents::Numbers,
            None => match table.list(row, column) {
                Some(list) if !list.is_empty() => return Contents::Lists(list.len()),
                _ => contents = Contents::Text,
            },
        }
    }
    contents
}

/// A smile may grow for a while too, but not evenly, and not for long.
pub(super) fn counts_up(table: &Table, column: usize) -> bool {
    let Some(values) = rising_values(table, column) else { return false };
    if values.len() < FEWEST_ROWS {
        return false;
    }
    let mut steps: Vec<f64> =
        values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0).collect();
    let Some(usual) = median_step(&mut steps) else { return false };
    let even = steps.iter().filter(|&&step| (step / usual - 1.0).abs() <= 0.2).count();
    let is_even = steps.len() + 1 >= FEWEST_ROWS && 10 * even >= 8 * steps.len();
    let is_numbering =
        steps.len() >= 2 && values[0].fract() == 0.0 && steps.iter().all(|&step| step == 1.0);
    is_even || is_numbering || steps.len() >= 30
}

/// Each row's number or time, if it has one and they never fall.
pub(super) fn rising_values(table: &Table, column: usize) -> Option<Vec<f64>> {
    let mut values: Vec<f64> = Vec::new();
    for row in 0..table.rows() {
        let value = match table.number_or_none(row, column) {
            Some(number) => number,
            None => clock::spelled_seconds(table.text(row, column))?,
        };
        if !value.is_finite() || values.last().is_some_and(|&before| value < before) {
            return None;
        }
        values.push(value);
    }
    Some(values)
}
