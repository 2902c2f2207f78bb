use avc_jobs::Cancel;
use std::io::Write;
use std::process::Child;
use std::sync::{Arc, Mutex, PoisonError};

/// Ends a [`Video`](super::Video) from another thread.
#[derive(Clone, Debug, Default)]
pub struct Stopper {
    ffmpeg: Arc<Mutex<Option<Child>>>,
    cancel: Cancel,
}

impl Stopper {
    pub(super) fn of(ffmpeg: Child) -> Self {
        Self { ffmpeg: Arc::new(Mutex::new(Some(ffmpeg))), cancel: Cancel::default() }
    }

    /// Stops the reading. The video then ends without an error.
    pub fn stop(&self) {
        self.cancel.cancel();
        self.end(true);
    }

    /// Whether it was asked to stop.
    pub fn is_stopped(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Waits for ffmpeg, and says whether it succeeded. All steps fail only if it has already gone.
    pub(super) fn end(&self, kill: bool) -> bool {
        let mut ffmpeg = self.ffmpeg.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(ffmpeg) = ffmpeg.as_mut() else { return true };
        // This line dismisses the shell that watches over it.
        if let Some(mut watcher) = ffmpeg.stdin.take() {
            _ = watcher.write_all(b"\n");
        }
        if kill {
            _ = ffmpeg.kill();
        }
        ffmpeg.wait().is_ok_and(|status| status.success())
    }
}
