//! One line that tells how far a long call has come.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use avc_jobs::Event;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

/// A shorter call says nothing.
const QUIET: Duration = Duration::from_secs(2);
const INTERVAL: Duration = Duration::from_millis(500);
const MEGABYTE: u64 = 1_000_000;

struct State {
    step: String,
    frames: usize,
    next_showing: Instant,
    /// The letters of the line that is shown.
    shown: usize,
}

pub struct Progress(Mutex<State>);

impl Progress {
    pub fn start() -> Self {
        Self(Mutex::new(State {
            step: String::new(),
            frames: 0,
            next_showing: Instant::now() + QUIET,
            shown: 0,
        }))
    }

    pub fn hear(&self, event: Event) {
        let mut state = self.state();
        match event {
            Event::Frame => state.frames += 1,
            Event::Progress { done, total, note } => state.step = format!("{done}/{total} {note}"),
            Event::Download { done, total, .. } if done == total => state.step.clear(),
            Event::Download { name, done, total } => {
                state.step = format!(
                    "downloading {name}, once: {} of {} MB",
                    done / MEGABYTE,
                    total / MEGABYTE
                );
            }
            _ => {}
        }
    }

    /// Fails only if Ctrl-C comes while it writes.
    pub fn show(&self, py: Python<'_>) -> PyResult<()> {
        let mut state = self.state();
        if Instant::now() < state.next_showing {
            return Ok(());
        }
        let frames = if state.frames > 0 {
            format!("{} frames read; ", state.frames)
        } else {
            String::new()
        };
        let line =
            format!("{:1$}", (frames + &state.step).trim_end_matches([';', ' ']), state.shown);
        state.shown = line.chars().count();
        state.next_showing = Instant::now() + INTERVAL;
        drop(state);
        match write(py, &format!("\r{line}")) {
            Err(error) if error.is_instance_of::<PyKeyboardInterrupt>(py) => Err(error),
            // Without a standard error, there is nobody to tell.
            _ => Ok(()),
        }
    }

    pub fn end(&self, py: Python<'_>) {
        let shown = self.state().shown;
        if shown > 0 {
            _ = write(py, &format!("\r{:shown$}\r", ""));
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// To Python's own standard error, which a notebook shows.
fn write(py: Python<'_>, text: &str) -> PyResult<()> {
    let stream = py.import("sys")?.getattr("stderr")?;
    stream.call_method1("write", (text,))?;
    stream.call_method0("flush").map(drop)
}
