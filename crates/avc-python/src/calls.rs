//! Long calls without the GIL, and our errors and warnings as Python's.

use std::convert::Infallible;
use std::ffi::CString;
use std::fmt::Display;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use avc_jobs::{Call, Cancel, Message, Observer, Piece, collecting_warnings, message};
use pyo3::exceptions::{PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

use crate::progress::Progress;

/// How often a long call looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pyo3::create_exception!(
    avc,
    AvcWarning,
    PyUserWarning,
    "What the program would print as a warning."
);

/// An `OSError` for what the system refused, and a `ValueError` for all else.
pub fn exception(error: impl Display) -> PyErr {
    let message = message!("{error:#}");
    match message.os_error() {
        Some(number) => PyOSError::new_err((number, for_python(&message))),
        None => PyValueError::new_err(for_python(&message)),
    }
}

/// The libraries' settings have the keywords' names already.
pub fn for_python(message: &Message) -> String {
    message.spelled(|piece| match piece {
        Piece::Call(Call::Setup) => "`avc.setup()`".into(),
        Piece::Call(Call::SetupAll) => "`avc.setup(all=True)`".into(),
        Piece::Call(Call::Predict) => "`avc.predict`".into(),
        Piece::Call(Call::Extract) => "`avc.extract`".into(),
        Piece::Call(Call::Inspect) => "`avc.inspect`".into(),
        Piece::Call(Call::FuseRaters) => "`avc.raters`".into(),
        Piece::Call(Call::CompareRecipes) => "`avc.study('folds')`".into(),
        other => other.to_string(),
    })
}

/// Like [`interruptibly`], in a pool of so many threads.
pub fn on_threads<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&Cancel, Observer) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    interruptibly(py, |cancel, observer| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?
            .install(|| work(cancel, observer))
    })
}

/// Does the work on another thread. Ctrl-C cancels it, and is raised once it has stopped.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Cancel, Observer) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    let cancel = Cancel::default();
    let progress = Progress::start();

    let (working, ended) = channel::<()>();
    let ended = Mutex::new(ended);
    let Ok((outcome, warnings)) = std::thread::scope(|scope| {
        let worker = scope.spawn(|| {
            // Dropped, it ends the wait.
            let _working = working;
            // The warnings are raised also where the work then fails.
            collecting_warnings(&|event| progress.hear(event), |observer| {
                Ok::<_, Infallible>(work(&cancel, observer))
            })
        });
        let mut signal = Ok(());
        while signal.is_ok() && py.detach(|| is_still_working(&ended)) {
            signal = progress
                .show(py)
                .and_then(|()| py.check_signals())
                .inspect_err(|_| cancel.cancel());
        }
        let outcome =
            py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        progress.end(py);
        signal.map(|()| outcome)
    })?;
    warnings.iter().try_for_each(|warning| warn(py, warning))?;
    outcome.map_err(exception)
}

fn is_still_working(ended: &Mutex<Receiver<()>>) -> bool {
    let Ok(ended) = ended.lock() else { return false };
    ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout)
}

/// It points at the caller of the package's Python function.
pub fn warn(py: Python<'_>, warning: &Message) -> PyResult<()> {
    let text = CString::new(for_python(warning).replace('\0', " "))?;
    PyErr::warn(py, &py.get_type::<AvcWarning>(), &text, 2)
}
