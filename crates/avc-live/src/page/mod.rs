//! A page that shows the video, the people and their curves.

mod movements;
mod server;

use std::collections::VecDeque;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use avc_core::{Av, LabelScale};
use avc_vision::{Frame, Image};
use serde_json::json;

use crate::{Error, Reading};
use movements::Movements;
use server::Server;

const TRACE_SECONDS: f64 = 30.0;
const TRACE_STEP: f64 = 0.05;
const PREVIEW_PIXELS: u16 = 960;
const SHOWN_FEATURES: usize = 50;
/// A source that sends no frame for this long has stalled.
const STALLED: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
struct Shown {
    latest: Option<Arc<(Reading, Image)>>,
    trace: VecDeque<Moment>,
    movements: Movements,
    arrived: Option<Instant>,
    /// Once the source has ended: why, if it failed.
    end: Option<Option<String>>,
    /// Whether a browser has asked for anything, and whether one has been told of the end.
    is_watched: bool,
    is_end_told: bool,
}

/// What the curves keep of a reading.
#[derive(Clone, Debug)]
struct Moment {
    frame: usize,
    time: f64,
    group: Option<Av>,
    /// Each one's id, arousal and valence, and whether those are held.
    people: Vec<(u64, f32, f32, bool)>,
}

impl Shown {
    fn status(&self) -> serde_json::Value {
        let silence = self.arrived.map(|arrived| arrived.elapsed()).unwrap_or_default();
        match &self.end {
            Some(Some(cause)) => json!({"source": "failed", "cause": cause}),
            Some(None) => json!({"source": "ended"}),
            None if silence > STALLED => json!({"source": "stalled", "seconds": silence.as_secs()}),
            None => json!({"source": "live"}),
        }
    }
}

fn locked(shown: &Mutex<Shown>) -> MutexGuard<'_, Shown> {
    shown.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One answer serves all browsers for at least this long.
const REFRESH: Duration = Duration::from_millis(50);
/// Encoding rests this many times as long as it took, so that watching costs the estimates little.
const REST: u32 = 6;

/// The latest state, as it is sent.
#[derive(Default)]
struct Encoded {
    bytes: Vec<u8>,
    started: Option<Instant>,
    took: Duration,
}

/// Serves the page on the loopback interface until it is dropped. Browsers ask for each picture, so
/// a slow one delays nothing, and nothing is encoded while nobody watches.
///
/// ```
/// use avc_live::{Model, Page};
///
/// let page = Page::serve(0, Model::starter().schema().scale)?;
/// assert!(page.address().starts_with("127.0.0.1:"));
/// # Ok::<(), avc_live::Error>(())
/// ```
#[derive(Debug)]
pub struct Page {
    server: Server,
    shown: Arc<Mutex<Shown>>,
}

impl Page {
    /// Listens on `127.0.0.1`; port 0 takes any free one. `scale` is that of the model's labels.
    ///
    /// # Errors
    /// If the port cannot be opened.
    pub fn serve(port: u16, scale: LabelScale) -> Result<Self, Error> {
        let shown = Arc::new(Mutex::new(Shown::default()));
        let for_server = shown.clone();
        let encoded = Mutex::new(Encoded::default());
        let route = move |path: &str| match path {
            "/" => Some(("text/html; charset=utf-8", include_bytes!("index.html").to_vec())),
            "/live.js" => {
                Some(("text/javascript; charset=utf-8", include_bytes!("live.js").to_vec()))
            }
            "/state" => {
                let body = shared_state(&encoded, || state(&for_server, scale));
                Some(("application/octet-stream", body))
            }
            _ => None,
        };
        let server = Server::start(port, route).map_err(|cause| Error::Port { port, cause })?;
        Ok(Self { server, shown })
    }

    /// What follows `http://` in its address. It holds a random secret, without which nothing is shown.
    pub fn address(&self) -> String {
        self.server.address()
    }

    /// Takes the extractor's names of the features. If they include blendshapes, the page shows bars such
    /// as "smile" and "brow down" in place of the first 50 features.
    pub(crate) fn name_features(&self, names: &[String]) {
        locked(&self.shown).movements = Movements::among(names);
    }

    /// Makes this the frame that browsers get.
    pub fn show(&self, frame: Frame, reading: Reading) {
        let mut shown = locked(&self.shown);
        shown.trace.retain(|moment| (0.0..=TRACE_SECONDS).contains(&(reading.time - moment.time)));
        if shown.trace.back().is_none_or(|last| reading.time - last.time >= TRACE_STEP) {
            let people = reading.people.iter().map(|person| {
                (person.id, person.estimate.arousal, person.estimate.valence, person.held)
            });
            shown.trace.push_back(Moment {
                frame: reading.frame,
                time: reading.time,
                group: reading.group,
                people: people.collect(),
            });
        }
        shown.latest = Some(Arc::new((reading, frame.image)));
        shown.arrived = Some(Instant::now());
    }

    /// Tells browsers that the source has ended, or failed for this cause. If one was watching, it waits for up to
    /// a second until that has heard it.
    pub fn end(&self, failure: Option<&str>) {
        locked(&self.shown).end = Some(failure.map(str::to_owned));
        let started = Instant::now();
        let is_waiting = |shown: MutexGuard<Shown>| shown.is_watched && !shown.is_end_told;
        while started.elapsed() < Duration::from_secs(1) && is_waiting(locked(&self.shown)) {
            std::thread::sleep(REFRESH);
        }
        // The answer is still on its way.
        if locked(&self.shown).is_watched {
            std::thread::sleep(5 * REFRESH);
        }
    }
}

/// A state no older than the request. Requests that wait together share one.
fn shared_state(encoded: &Mutex<Encoded>, encode: impl Fn() -> Vec<u8>) -> Vec<u8> {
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

/// A line of JSON and then a JPEG picture, so that the boxes always belong to the picture. Empty before the first frame.
fn state(shown: &Mutex<Shown>, scale: LabelScale) -> Vec<u8> {
    let mut shown = locked(shown);
    shown.is_watched = true;
    shown.is_end_told = shown.end.is_some();
    let latest = shown.latest.clone();
    let moments = shown.trace.clone();
    let movements = shown.movements.clone();
    let status = shown.status();
    drop(shown);
    let Some((reading, image)) = latest.as_deref() else { return Vec::new() };
    let features: Vec<&[f32]> = reading
        .people
        .iter()
        .map(|person| &person.features[..person.features.len().min(SHOWN_FEATURES)])
        .collect();
    let movements: Vec<_> =
        reading.people.iter().map(|person| movements.of(&person.features)).collect();
    let trace: Vec<_> = moments.iter().map(|moment| (moment.time, moment.group)).collect();
    let trails: Vec<_> =
        moments.iter().map(|moment| (moment.frame, moment.time, &moment.people)).collect();
    let state = json!({
        "reading": reading,
        "status": status,
        "features": features,
        "movements": movements,
        "trace": trace,
        "trails": trails,
        "seconds": TRACE_SECONDS,
        "scale": scale,
        "width": image.width(),
    });
    [format!("{state}\n").into_bytes(), image.preview(PREVIEW_PIXELS)].concat()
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
