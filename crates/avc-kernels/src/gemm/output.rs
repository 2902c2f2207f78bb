//! Where a product goes: a block of a matrix, which can be split between threads either way.

use std::marker::PhantomData;
use std::ops::Range;

use crate::layout::{product, total};

/// It alone has the `columns` values of each of its `rows`, which start `stride` apart.
pub(crate) struct Output<'a> {
    first: *mut f32,
    rows: usize,
    columns: usize,
    stride: usize,
    borrow: PhantomData<&'a mut [f32]>,
}

// SAFETY: it stands for a `&mut [f32]` for each row.
unsafe impl Send for Output<'_> {}

impl<'a> Output<'a> {
    pub(crate) fn new(values: &'a mut [f32], columns: usize) -> Self {
        Self::with_stride(values, values.len() / columns, columns, columns)
    }

    pub(crate) fn with_stride(
        values: &'a mut [f32],
        rows: usize,
        columns: usize,
        stride: usize,
    ) -> Self {
        if let Some(last) = rows.checked_sub(1) {
            assert!(columns <= stride && total([product([last, stride]), columns]) <= values.len());
        }
        Self { first: values.as_mut_ptr(), rows, columns, stride, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    #[inline(always)]
    pub(crate) fn row(&mut self, row: usize) -> &mut [f32] {
        assert!(row < self.rows);
        // SAFETY: the row is one of its own, and `self` stays borrowed while the slice lives.
        unsafe { std::slice::from_raw_parts_mut(self.at(row, 0), self.columns) }
    }

    /// The address of a value, which may be used only if the row and the column are its own.
    #[inline(always)]
    pub(crate) fn at(&self, row: usize, column: usize) -> *mut f32 {
        self.first.wrapping_add(row * self.stride + column)
    }

    pub(crate) fn block(&mut self, rows: Range<usize>, columns: Range<usize>) -> Output<'_> {
        self.part(rows, columns)
    }

    pub(crate) fn first_columns(self, count: usize) -> Self {
        self.part(0..self.rows, 0..count)
    }

    pub(crate) fn split_at_row(self, row: usize) -> (Self, Self) {
        (self.part(0..row, 0..self.columns), self.part(row..self.rows, 0..self.columns))
    }

    pub(crate) fn split_at_column(self, column: usize) -> (Self, Self) {
        (self.part(0..self.rows, 0..column), self.part(0..self.rows, column..self.columns))
    }

    /// Callers give up `self` for as long as the part lives, and make no two parts that overlap.
    fn part(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= self.rows && columns.end <= self.columns);
        let first = self.at(rows.start, columns.start);
        Self { first, rows: rows.len(), columns: columns.len(), ..*self }
    }
}
