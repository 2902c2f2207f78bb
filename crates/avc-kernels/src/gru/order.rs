//! The order in which a batch of unequal sequences is processed.

use std::ops::Range;

/// Rows go time step by time step, longest sequence first. A step has a row only for the sequences
/// that reach it, so there is no padding for either direction to see.
#[derive(Debug, Default)]
pub(super) struct Order {
    /// The first row of each step, and then the number of rows.
    starts: Vec<usize>,
    /// For each row, its frame among the caller's joined sequences.
    frames: Vec<usize>,
    sequences: Vec<Range<usize>>,
}

impl Order {
    pub(super) fn arrange(&mut self, lengths: &[usize]) {
        self.sequences.clear();
        self.sequences.extend(lengths.iter().scan(0, |end, length| {
            *end += length;
            Some(*end - length..*end)
        }));
        self.sequences.sort_by_key(|sequence| std::cmp::Reverse(sequence.len()));
        self.starts.clear();
        self.frames.clear();
        for step in 0..self.sequences.first().map_or(0, Range::len) {
            self.starts.push(self.frames.len());
            let running = self.sequences.iter().take_while(|sequence| step < sequence.len());
            self.frames.extend(running.map(|sequence| sequence.start + step));
        }
        self.starts.push(self.frames.len());
    }

    pub(super) fn batch(&self) -> usize {
        self.sequences.len()
    }

    pub(super) fn frames(&self) -> &[usize] {
        &self.frames
    }

    /// The rows of each time step, forwards or in reverse.
    pub(super) fn steps(&self, reverse: bool) -> impl Iterator<Item = Range<usize>> {
        let count = self.starts.len().saturating_sub(1);
        (0..count).map(move |index| {
            let step = if reverse { count - 1 - index } else { index };
            self.starts[step]..self.starts[step + 1]
        })
    }
}
