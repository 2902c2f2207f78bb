//! Browsers share one encoding of the state, and wait between two.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// One answer serves all browsers for at least this long.
pub(super) const REFRESH: Duration = Duration::from_millis(50);
/// Encoding rests this many times as long as it took, so that watching costs the estimates little.
const REST: u32 = 10;

/// The latest state, as it is sent.
#[derive(Default)]
pub(super) struct Encoded {
    bytes: Vec<u8>,
    started: Option<Instant>,
    took: Duration,
}

/// A state no older than the request. Requests that wait together share one.
pub(super) fn shared_state(encoded: &Mutex<Encoded>, encode: impl Fn() -> Vec<u8>) -> Vec<u8> {
    let asked = Instant::now();
    let mut encoded = encoded.lock().unwrap_or_else(PoisonError::into_inner);
    if encoded.started.is_none_or(|started| started < asked) {
        let pause = REFRESH.max(REST * encoded.took);
        let rested = encoded.started.map_or(pause, |started| started.elapsed());
        std::thread::sleep(pause.saturating_sub(rested));
        let started = Instant::now();
        *encoded = Encoded { bytes: encode(), started: Some(started), took: started.elapsed() };
    }
    encoded.bytes.clone()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU8, Ordering};

    use super::*;

    #[test]
    fn many_pages_share_few_encodings() {
        let encoded = Mutex::new(Encoded::default());
        let encodings = AtomicU8::new(0);
        let together = std::sync::Barrier::new(40);
        std::thread::scope(|scope| {
            for _ in 0..40 {
                scope.spawn(|| {
                    together.wait();
                    shared_state(&encoded, || vec![encodings.fetch_add(1, Ordering::Relaxed)])
                });
            }
        });
        let count = encodings.load(Ordering::Relaxed);
        assert!(count < 10, "{count}");
        assert_eq!(shared_state(&encoded, || vec![99]), [99]);
    }
}
