//! Shares a layer between the threads of rayon's current pool. No result depends on how.

use std::ops::Range;

use crate::gemm::Output;

/// Less work than this many multiplications does not pay for waking a thread.
const LEAST_WORK: usize = 2_000_000;

/// Where a result may be cut.
#[derive(Clone, Copy)]
pub(super) enum Cut {
    /// At multiples of this many rows.
    Rows(usize),
    /// At multiples of this many columns.
    Columns(usize),
}

/// A block of a layer's result.
pub(super) struct Part<'a> {
    pub(super) first_row: usize,
    pub(super) first_column: usize,
    pub(super) output: Output<'a>,
}

impl Part<'_> {
    pub(super) fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.output.rows()
    }

    pub(super) fn columns(&self) -> Range<usize> {
        self.first_column..self.first_column + self.output.columns()
    }
}

/// Calls `compute` on parts that cover `output`, whose cost in all is `work` multiplications.
pub(super) fn share(output: Output, cut: Cut, work: usize, compute: &(dyn Fn(Part) + Sync)) {
    let whole = Part { first_row: 0, first_column: 0, output };
    match work / LEAST_WORK {
        0 | 1 => compute(whole),
        most => divide(whole, cut, most.min(rayon::current_num_threads()), compute),
    }
}

fn divide(part: Part, cut: Cut, threads: usize, compute: &(dyn Fn(Part) + Sync)) {
    let (length, unit) = match cut {
        Cut::Rows(unit) => (part.output.rows(), unit),
        Cut::Columns(unit) => (part.output.columns(), unit),
    };
    let units = length.div_ceil(unit);
    let threads = threads.min(units);
    if threads < 2 {
        return compute(part);
    }
    let half = threads / 2;
    let at = units * half / threads * unit;
    let Part { first_row, first_column, output } = part;
    let (first, second) = match cut {
        Cut::Rows(_) => {
            let (upper, lower) = output.split_at_row(at);
            (upper, Part { first_row: first_row + at, first_column, output: lower })
        }
        Cut::Columns(_) => {
            let (left, right) = output.split_at_column(at);
            (left, Part { first_row, first_column: first_column + at, output: right })
        }
    };
    let first = Part { first_row, first_column, output: first };
    rayon::join(
        || divide(first, cut, half, compute),
        || divide(second, cut, threads - half, compute),
    );
}

/// The range in pieces of at most `size`.
pub(super) fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range.step_by(size).map(move |start| start..end.min(start + size))
}
