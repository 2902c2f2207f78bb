//! The front end for rows as they arrive.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::ndarray::{ArrayViewMut2, aview_mut1, aview1};

use super::interpolation::{TimedRow, fill_gaps, median_step, value_at};
use crate::{Error, ErrorKind, Preparation, Schema};

/// The usual step of the rows is the median of this many.
const RECENT_STEPS: usize = 15;
/// Containers round their timestamps to this many seconds at worst.
const ROUNDING: f64 = 1e-3;

/// Turns one face's rows into frames that are prepared and at the model's rate. Once its buffers have
/// grown, it allocates nothing.
///
/// The frames equal those that [`FrontEnd`](crate::FrontEnd) gives for the whole track. One appears once
/// the row at or after its time has come, and a gap that may still be filled once it has ended.
#[derive(Clone, Debug)]
pub struct FrameStream {
    width: usize,
    preparation: Preparation,
    latest_time: f64,
    /// The last valid row and the invalid ones since, while they may still be filled.
    gap: Vec<f32>,
    /// The time of each of those invalid rows, and whether its head is turned away.
    waiting: Vec<(f64, bool)>,
    no_face: Vec<f32>,
    /// Without a rate, each row is a frame.
    clock: Option<Clock>,
}

/// What a [`FrameStream`] passes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival<'a> {
    /// What follows has nothing to do with any earlier frames.
    Start,
    /// The next frame; NaN without a usable face.
    Frame(&'a [f32]),
}

/// The even grid of the model's frames, and the rows that led up to it.
#[derive(Clone, Debug)]
struct Clock {
    fps: f64,
    pause_frames: usize,
    start: f64,
    next_frame: u64,
    /// Whether each row so far was itself a frame of the grid.
    is_on_grid: bool,
    previous_time: f64,
    previous: Vec<f32>,
    steps: VecDeque<f64>,
    interpolated: Vec<f32>,
}

impl FrameStream {
    pub(super) fn new(schema: &Schema, pause_frames: NonZeroUsize) -> Self {
        Self {
            width: schema.width,
            preparation: schema.preparation.clone(),
            latest_time: f64::NEG_INFINITY,
            gap: Vec::new(),
            waiting: Vec::new(),
            no_face: vec![f32::NAN; schema.width],
            clock: schema.fps.map(|fps| Clock::new(fps, pause_frames.get(), schema.width)),
        }
    }

    /// Takes the row at `time`, in seconds, and tells `receive` of all that is final now. A NaN in the
    /// row stands for no face.
    ///
    /// # Errors
    /// If the row has another width, or if its time is not finite or runs backwards.
    pub fn push(
        &mut self,
        time: f64,
        row: &[f32],
        head_angle: Option<f32>,
        mut receive: impl FnMut(Arrival),
    ) -> Result<(), Error> {
        self.check(time, row)?;
        self.latest_time = time;
        let is_valid = is_usable(row);
        let may_be_filled = !self.gap.is_empty() && self.waiting.len() < self.preparation.fill_gaps;
        let row_start = self.gap.len();
        self.gap.extend(row);
        self.preparation.clip(&mut self.gap[row_start..]);
        let is_turned = head_angle.is_some_and(|angle| self.preparation.is_turned_away(angle));
        self.waiting.push((time, is_turned));
        if !is_valid && may_be_filled {
            return Ok(());
        }

        let rows = self.gap.len() / self.width;
        if self.waiting.len() > 1 {
            let gap = ArrayViewMut2::from_shape((rows, self.width), &mut self.gap);
            fill_gaps(gap.expect("it holds whole rows"), self.preparation.fill_gaps);
        }
        let new_rows = self.gap.chunks(self.width).skip(rows - self.waiting.len());
        for ((time, is_turned), row) in self.waiting.drain(..).zip(new_rows) {
            let row = if is_turned { &self.no_face } else { row };
            match &mut self.clock {
                Some(clock) => clock.advance(time, row, &mut receive),
                None => receive(Arrival::Frame(row)),
            }
        }
        // A valid row stays, as the start of the next gap.
        let finished = if is_valid { row_start } else { self.gap.len() };
        self.gap.drain(..finished);
        Ok(())
    }

    fn check(&self, time: f64, row: &[f32]) -> Result<(), Error> {
        let error = |kind, cause| Err(Error::new(kind, Path::new("the stream"), cause));
        if row.len() != self.width || row.is_empty() {
            let cause =
                format!("{} features in a frame, where {} are needed", row.len(), self.width);
            return error(ErrorKind::Mismatch, cause);
        }
        if !time.is_finite() || time < self.latest_time {
            let cause = format!("the time {time} is not finite, or runs backwards");
            return error(ErrorKind::Value, cause);
        }
        Ok(())
    }
}

impl Clock {
    fn new(fps: f64, pause_frames: usize, width: usize) -> Self {
        Self {
            fps,
            pause_frames,
            start: 0.0,
            next_frame: 0,
            is_on_grid: true,
            previous_time: f64::NEG_INFINITY,
            previous: vec![0.0; width],
            steps: VecDeque::with_capacity(RECENT_STEPS),
            interpolated: vec![0.0; width],
        }
    }

    /// Passes on the model's frames up to `time`.
    fn advance(&mut self, time: f64, row: &[f32], receive: &mut impl FnMut(Arrival)) {
        let step = time - self.previous_time;
        if step * self.fps > self.pause_frames as f64 {
            self.start = time;
            self.next_frame = 0;
            self.is_on_grid = true;
            self.steps.clear();
            receive(Arrival::Start);
        } else if step > 0.0 {
            self.steps.truncate(RECENT_STEPS - 1);
            self.steps.push_front(step);
        }
        let tolerance = ROUNDING.min(0.3 / self.fps);
        self.is_on_grid &= (time - self.next_time()).abs() <= tolerance;
        if self.is_on_grid {
            receive(Arrival::Frame(row));
            self.next_frame += 1;
        } else {
            self.interpolate(time, row, receive);
        }
        self.previous_time = time;
        self.previous.copy_from_slice(row);
    }

    fn interpolate(&mut self, time: f64, row: &[f32], receive: &mut impl FnMut(Arrival)) {
        let step = self.usual_step();
        let previous = timed(self.previous_time, &self.previous);
        let present = timed(time, row);
        // A frame that rounding puts a hair after this row does not wait for the next.
        while self.next_frame as f64 <= (time - self.start) * self.fps + 1e-3 {
            let at = self.next_time();
            let frame = aview_mut1(&mut self.interpolated);
            if at < time {
                value_at(at, Some(previous), Some(present), step, frame);
            } else {
                value_at(at, Some(present), None, step, frame);
            }
            receive(Arrival::Frame(&self.interpolated));
            self.next_frame += 1;
        }
    }

    fn next_time(&self) -> f64 {
        self.start + self.next_frame as f64 / self.fps
    }

    fn usual_step(&self) -> Option<f64> {
        let mut steps = [0.0; RECENT_STEPS];
        for (copy, &step) in steps.iter_mut().zip(&self.steps) {
            *copy = step;
        }
        median_step(&mut steps[..self.steps.len()])
    }
}

fn timed(time: f64, row: &[f32]) -> TimedRow<'_> {
    TimedRow { time, values: aview1(row), usable: is_usable(row) }
}

fn is_usable(row: &[f32]) -> bool {
    row.iter().all(|value| value.is_finite())
}
