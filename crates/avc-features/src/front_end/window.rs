//! The front end for rows as they arrive.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::ndarray::{ArrayView2, ArrayViewMut2, aview_mut1, aview1};

use super::interpolation::{TimedRow, fill_gaps, median_step, value_at};
use crate::{Error, ErrorKind, Preparation, Schema};

/// The usual step of the rows is the median of this many.
const RECENT_STEPS: usize = 15;
/// Containers round their timestamps to this many seconds at worst.
const ROUNDING: f64 = 1e-3;

/// The latest frames of one face, prepared and at the model's rate, in constant memory.
///
/// They equal those that [`FrontEnd`](crate::FrontEnd) gives for the whole track. A frame appears once
/// the row at or after its time has come, and a gap that may still be filled once it has ended.
#[derive(Clone, Debug)]
pub struct FrameWindow {
    width: usize,
    length: usize,
    fps: Option<f64>,
    preparation: Preparation,
    latest_time: f64,
    /// The last valid row and the invalid ones since, while they may still be filled.
    gap: Vec<f32>,
    /// The time of each of those invalid rows, and whether its head is turned away.
    waiting: Vec<(f64, bool)>,
    clock: Option<Clock>,
    frames: VecDeque<f32>,
}

/// The even grid of the model's frames, and the rows that led up to it.
#[derive(Clone, Debug)]
struct Clock {
    start: f64,
    next_frame: u64,
    /// Whether each row so far was itself a frame of the grid.
    is_on_grid: bool,
    previous_time: f64,
    previous: Vec<f32>,
    steps: VecDeque<f64>,
}

impl FrameWindow {
    pub(super) fn new(schema: &Schema, length: NonZeroUsize) -> Self {
        Self {
            width: schema.width,
            length: length.get(),
            fps: schema.fps,
            preparation: schema.preparation.clone(),
            latest_time: f64::NEG_INFINITY,
            gap: Vec::new(),
            waiting: Vec::new(),
            clock: None,
            frames: VecDeque::new(),
        }
    }

    /// Adds the row at `time`, in seconds, and says whether that gave any new frame. A NaN in it stands
    /// for no face. After a pause longer than the window, it starts anew.
    ///
    /// # Errors
    /// If the row has another width, or if its time is not finite or runs backwards.
    pub fn push(&mut self, time: f64, row: &[f32], head_angle: Option<f32>) -> Result<bool, Error> {
        let error = |kind, cause| Err(Error::new(kind, Path::new("the stream"), cause));
        if row.len() != self.width || row.is_empty() {
            let cause =
                format!("{} features in a frame, where {} are needed", row.len(), self.width);
            return error(ErrorKind::Mismatch, cause);
        }
        if !time.is_finite() || time < self.latest_time {
            return error(
                ErrorKind::Value,
                format!("the time {time} is not finite, or runs backwards"),
            );
        }
        self.latest_time = time;
        let mut row = row.to_vec();
        self.preparation.clip(&mut row);
        let is_turned = head_angle.is_some_and(|angle| self.preparation.is_turned_away(angle));
        let mut has_new_frames = false;
        for (time, row) in self.with_gaps_filled(time, row, is_turned) {
            has_new_frames |= self.resample(time, row);
        }
        let kept = self.length.saturating_mul(self.width);
        self.frames.drain(..self.frames.len().saturating_sub(kept));
        Ok(has_new_frames)
    }

    /// Frames x width, the oldest first.
    pub fn frames(&mut self) -> ArrayView2<'_, f32> {
        let shape = (self.frames.len() / self.width.max(1), self.width);
        ArrayView2::from_shape(shape, self.frames.make_contiguous()).expect("it holds whole frames")
    }

    /// The rows that are final now, with those of a turned head made invalid.
    fn with_gaps_filled(
        &mut self,
        time: f64,
        row: Vec<f32>,
        is_turned: bool,
    ) -> Vec<(f64, Vec<f32>)> {
        let is_valid = is_usable(&row);
        let may_be_filled = !self.gap.is_empty() && self.waiting.len() < self.preparation.fill_gaps;
        self.gap.extend(&row);
        self.waiting.push((time, is_turned));
        if !is_valid && may_be_filled {
            return Vec::new();
        }
        let shape = (self.gap.len() / self.width, self.width);
        let rows = ArrayViewMut2::from_shape(shape, &mut self.gap).expect("it holds whole rows");
        fill_gaps(rows, self.preparation.fill_gaps);
        let new_rows = self.gap.chunks(self.width).skip(shape.0 - self.waiting.len());
        let finished = self.waiting.drain(..).zip(new_rows).map(|((time, is_turned), values)| {
            (time, if is_turned { vec![f32::NAN; values.len()] } else { values.to_vec() })
        });
        let finished = finished.collect();
        self.gap = if is_valid { row } else { Vec::new() };
        finished
    }

    /// Adds the model's frames up to `time`, and says whether there were any.
    fn resample(&mut self, time: f64, row: Vec<f32>) -> bool {
        let Some(fps) = self.fps else {
            self.frames.extend(row);
            return true;
        };
        let is_recent =
            |clock: &&mut Clock| (time - clock.previous_time) * fps <= self.length as f64;
        let Some(clock) = self.clock.as_mut().filter(is_recent) else {
            self.frames = row.iter().copied().collect();
            self.clock = Some(Clock::starting_at(time, row));
            return true;
        };
        let before = self.frames.len();
        clock.advance(time, row, fps, &mut self.frames);
        self.frames.len() > before
    }
}

impl Clock {
    fn starting_at(time: f64, row: Vec<f32>) -> Self {
        Self {
            start: time,
            next_frame: 1,
            is_on_grid: true,
            previous_time: time,
            previous: row,
            steps: VecDeque::new(),
        }
    }

    fn advance(&mut self, time: f64, row: Vec<f32>, fps: f64, frames: &mut VecDeque<f32>) {
        let step = self.usual_step(time - self.previous_time);
        let start = self.start;
        let time_of = |frame: u64| start + frame as f64 / fps;
        self.is_on_grid &= (time - time_of(self.next_frame)).abs() <= ROUNDING.min(0.3 / fps);
        if self.is_on_grid {
            frames.extend(&row);
            self.next_frame += 1;
        }
        let previous = timed(self.previous_time, &self.previous);
        let present = timed(time, &row);
        // A frame that rounding puts a hair after this row does not wait for the next.
        while !self.is_on_grid && self.next_frame as f64 <= (time - start) * fps + 1e-3 {
            let at = time_of(self.next_frame);
            let (before, after) =
                if at < time { (previous, Some(present)) } else { (present, None) };
            let mut frame = vec![0.0; row.len()];
            value_at(at, Some(before), after, step, aview_mut1(&mut frame));
            frames.extend(frame);
            self.next_frame += 1;
        }
        self.previous_time = time;
        self.previous = row;
    }

    fn usual_step(&mut self, latest: f64) -> Option<f64> {
        if latest > 0.0 {
            self.steps.truncate(RECENT_STEPS - 1);
            self.steps.push_front(latest);
        }
        median_step(self.steps.clone().make_contiguous())
    }
}

fn timed(time: f64, row: &[f32]) -> TimedRow<'_> {
    TimedRow { time, values: aview1(row), usable: is_usable(row) }
}

fn is_usable(row: &[f32]) -> bool {
    row.iter().all(|value| value.is_finite())
}
