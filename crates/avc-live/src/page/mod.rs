//! A page that shows the video, the people and their curves.

mod log;
mod movements;
mod server;
mod sharing;
mod state;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use avc_core::LabelScale;
use avc_vision::Frame;
use serde_json::{Value, json};

use crate::{Error, Reading};
use log::Log;
use movements::Movements;
use server::{Answer, Server};
use sharing::{Encoded, REFRESH, shared_state};
use state::{Latest, State};

/// Without a new frame for this long, the page says why.
const STALLED: Duration = Duration::from_secs(2);
/// A request for rows waits this long, so that a browser needs no timer. It would slow those of a hidden tab.
const ROWS_WAIT: Duration = Duration::from_millis(500);
const LONGEST_FAREWELL: Duration = Duration::from_secs(3);

macro_rules! scripts {
    ($($name:literal),*) => { [$((concat!("/", $name), include_str!(concat!("scripts/", $name)))),*] };
}
const SCRIPTS: [(&str, &str); 9] = scripts!(
    "colours.js",
    "curves.js",
    "download.js",
    "main.js",
    "people.js",
    "plane.js",
    "status.js",
    "svg.js",
    "video.js"
);

/// Why a page gets no more frames.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The source has no more.
    Ended,
    /// The user stopped the run.
    Stopped,
    /// The source or the engine failed, for this cause.
    Failed(String),
}

#[derive(Debug, Default)]
struct Shown {
    state: State,
    log: Log,
    hides_faces: bool,
    arrived: Option<Instant>,
    /// Whether a frame has come whose reading is not shown yet.
    is_working: bool,
    end: Option<Ending>,
    /// Whether a browser has asked for rows, and whether one has all of them and knows of the end.
    is_watched: bool,
    is_end_told: bool,
}

impl Shown {
    fn status(&self) -> Value {
        let silence = self.arrived.map(|arrived| arrived.elapsed()).unwrap_or_default();
        match &self.end {
            Some(Ending::Failed(cause)) => json!({"source": "failed", "cause": cause}),
            Some(Ending::Stopped) => json!({"source": "stopped"}),
            Some(Ending::Ended) => json!({"source": "ended"}),
            None if silence > STALLED && self.is_working => {
                json!({"source": "slow", "seconds": silence.as_secs()})
            }
            None if silence > STALLED => json!({"source": "stalled", "seconds": silence.as_secs()}),
            None if self.arrived.is_none() => json!({"source": "waiting"}),
            None => json!({"source": "live"}),
        }
    }
}

fn locked(shown: &Mutex<Shown>) -> MutexGuard<'_, Shown> {
    shown.lock().unwrap_or_else(PoisonError::into_inner)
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
        let routes = Routes {
            shown: shown.clone(),
            encoded: Mutex::default(),
            scale,
            run: std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis(),
        };
        let server = Server::start(port, move |path| routes.answer(path))
            .map_err(|cause| Error::Port { port, cause })?;
        Ok(Self { server, shown })
    }

    /// What follows `http://` in its address. It holds a random secret, without which nothing is shown.
    pub fn address(&self) -> String {
        self.server.address()
    }

    /// From now on it keeps no frame's pixels, and shows 3D faces on a plain ground.
    pub fn hide_faces(&self) {
        locked(&self.shown).hides_faces = true;
    }

    /// Takes the extractor's names of the features. If they include blendshapes, the page shows bars such
    /// as "smile" and "brow down" in place of the first 50 features.
    pub(crate) fn name_features(&self, names: &[String]) {
        locked(&self.shown).state.movements = Movements::among(names);
    }

    /// Says that a frame has come, so that a long wait is not blamed on the source.
    pub(crate) fn expect_reading(&self) {
        locked(&self.shown).is_working = true;
    }

    /// Makes this the frame that browsers get.
    pub fn show(&self, Frame { image, .. }: Frame, reading: Reading) {
        let mut shown = locked(&self.shown);
        shown.log.add(&reading);
        let size = [image.width(), image.height()];
        let image = (!shown.hides_faces).then_some(image);
        shown.state.advance(Latest { reading, size, image });
        shown.arrived = Some(Instant::now());
        shown.is_working = false;
    }

    /// Tells browsers that no more frames come. If one was watching, it waits a few seconds until that has all rows.
    pub fn end(&self, ending: Ending) {
        locked(&self.shown).end = Some(ending);
        let started = Instant::now();
        let is_waiting = |shown: MutexGuard<Shown>| shown.is_watched && !shown.is_end_told;
        while started.elapsed() < LONGEST_FAREWELL && is_waiting(locked(&self.shown)) {
            std::thread::sleep(REFRESH);
        }
        // The answer is still on its way.
        if locked(&self.shown).is_watched {
            std::thread::sleep(5 * REFRESH);
        }
    }
}

struct Routes {
    shown: Arc<Mutex<Shown>>,
    encoded: Mutex<Encoded>,
    scale: LabelScale,
    /// The milliseconds since 1970 at its start, which name its download.
    run: u128,
}

impl Routes {
    fn answer(&self, path: &str) -> Option<Answer> {
        if let Some((_, script)) = SCRIPTS.iter().find(|(name, _)| *name == path) {
            return Some(("text/javascript; charset=utf-8", script.as_bytes().to_vec()));
        }
        match path {
            "/" => Some(("text/html; charset=utf-8", include_bytes!("index.html").to_vec())),
            "/state" => {
                Some(("application/octet-stream", shared_state(&self.encoded, || self.state())))
            }
            _ => Some(("application/json", self.rows(path.strip_prefix("/rows/")?.parse().ok()?))),
        }
    }

    fn state(&self) -> Vec<u8> {
        let shown = locked(&self.shown);
        let (state, status) = (shown.state.clone(), shown.status());
        drop(shown);
        state.encode(status, self.scale)
    }

    /// The download's text after its first `known` letters.
    fn rows(&self, known: usize) -> Vec<u8> {
        locked(&self.shown).is_watched = true;
        let asked = Instant::now();
        let is_quiet = |shown: MutexGuard<Shown>| {
            shown.end.is_none() && shown.log.after(known).len() < 1 << 16
        };
        while known > 0 && asked.elapsed() < ROWS_WAIT && is_quiet(locked(&self.shown)) {
            std::thread::sleep(REFRESH);
        }
        let mut shown = locked(&self.shown);
        let text = shown.log.after(known).to_owned();
        let is_last = shown.end.is_some() && shown.log.after(known + text.len()).is_empty();
        shown.is_end_told |= is_last;
        let end = is_last.then(|| shown.status());
        json!({"run": self.run, "text": text, "isFull": shown.log.is_full(), "end": end})
            .to_string()
            .into_bytes()
    }
}
