//! Long calls without the GIL, and our errors and warnings as Python's.

use std::ffi::{CString, OsString};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use avc_cli::embedded::Session;
use avc_core::Cancel;
use pyo3::exceptions::{PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

/// How often a long call looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pyo3::create_exception!(
    avc,
    AvcWarning,
    PyUserWarning,
    "What the program would print as a warning."
);

/// An `OSError` for what the system refused, and a `ValueError` for all else.
pub fn exception(error: impl Into<anyhow::Error>) -> PyErr {
    let message = for_python(&format!("{:#}", error.into()));
    match os_error_number(&message) {
        Some(number) => PyOSError::new_err((number, message)),
        None => PyValueError::new_err(message),
    }
}

/// It is read from the message, since several of our errors keep only the text of their cause.
fn os_error_number(message: &str) -> Option<i32> {
    let (_, rest) = message.split_once("(os error ")?;
    let (number, _) = rest.split_once(')')?;
    number.parse().ok()
}

/// The libraries' settings have the keywords' names already.
fn for_python(message: &str) -> String {
    message
        .replace("`avc_vision::setup_all`", "`avc.setup(all=True)`")
        .replace("`avc_vision::setup`", "`avc.setup()`")
}

/// Does the work on another thread. Ctrl-C cancels it, and is raised once it has stopped.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Session) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    let cancel = Cancel::default();
    let session = Session::new(cancel.clone());
    let (working, ended) = channel::<()>();
    let ended = Mutex::new(ended);
    let outcome = std::thread::scope(|scope| {
        let worker = scope.spawn(|| {
            // Dropped, it ends the wait.
            let _working = working;
            work(&session)
        });
        let mut signal = Ok(());
        while signal.is_ok() && py.detach(|| is_still_working(&ended)) {
            signal = py.check_signals().inspect_err(|_| cancel.cancel());
        }
        let outcome =
            py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        signal.map(|()| outcome)
    })?;
    for warning in session.take_warnings() {
        warn(py, &warning)?;
    }
    outcome.map_err(exception)
}

fn is_still_working(ended: &Mutex<Receiver<()>>) -> bool {
    let Ok(ended) = ended.lock() else { return false };
    ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout)
}

/// It points at the caller of the package's Python function.
pub fn warn(py: Python<'_>, warning: &str) -> PyResult<()> {
    let text = CString::new(for_python(warning).replace('\0', " "))?;
    PyErr::warn(py, &py.get_type::<AvcWarning>(), &text, 2)
}

/// Runs one of the program's commands, and gives its JSON.
#[pyfunction]
pub fn run(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<String> {
    interruptibly(py, |session| session.run(arguments))
}
