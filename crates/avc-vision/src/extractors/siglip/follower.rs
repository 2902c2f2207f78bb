//! One face in a video: the network looks now and then, and the landmarks follow the face in between.
//!
//! A look runs in the background, and is used from a fixed time of the video on. So no frame waits for it while
//! the machine keeps up, and the features do not depend on the machine's speed.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};

use avc_core::ndarray::{Array1, aview1, s};

use super::{Siglip, reading, region};
use crate::extractors::{Follower, Moment};
use crate::network::in_the_background;
use crate::{Error, Extractor, FaceModel, Features};

/// The leading `mesh` coefficients that follow the face. Later ones mostly hold its turns.
pub(super) const FOLLOWED: usize = 20;

/// Seconds from one look at a face to the next. Past `FACES` in view, they share the looks of that many.
const INTERVAL: f64 = 0.5;
const FACES: usize = 2;
/// Seconds of the video from a look's frame to its first use.
const DELAY: f64 = 0.3;
/// In speech, the mouth closes at least once in so many seconds.
const SYLLABLES: f64 = 0.6;
/// If the mouth's brightness changes by more than this logarithm, and Face Mesh's confidence by more than this logit,
/// something may have come before the face or left it. Then a look cannot wait.
const SUDDEN_SHADE: f32 = 0.12;
const SUDDEN_LOGIT: f32 = 6.0;
/// Times are rounded, so what is due this much later is due now.
const ROUNDING: f64 = 1e-4;

/// What the landmarks and a few pixels say of the face in one frame.
#[derive(Clone)]
struct Glance {
    time: f64,
    coefficients: Array1<f32>,
    mouth_opening: f32,
    presence_logit: f32,
    /// The logarithms of the brightness of some patches on the mouth, against that around the eyes.
    mouth_shades: Array1<f32>,
}

impl Glance {
    fn of(moment: Moment, face_model: &FaceModel) -> Self {
        // Only the middle of the crop is sampled, from the eyes to the mouth.
        const MIDDLE: f32 = 0.6;
        const SAMPLES: usize = 24;
        const PATCH: usize = 4;
        let mut middle = region(moment.face);
        middle.side *= MIDDLE;
        // The constant keeps the noise of dark pixels small.
        let grey = Array1::from(middle.grey(moment.image, SAMPLES)) + 0.05;
        let grey = grey.into_shape_with_order((SAMPLES, SAMPLES)).expect("it is a square");
        let eyes = grey.slice(s![0..12, 4..20]).mean().unwrap_or(1.0);
        let mouth = grey.slice(s![16..24, 4..20]);
        let patches = mouth.exact_chunks((PATCH, PATCH)).into_iter();
        Self {
            time: moment.time,
            coefficients: aview1(&face_model.coefficients(moment.face)[..FOLLOWED]).to_owned(),
            mouth_opening: moment.face.mouth_opening(),
            presence_logit: moment.face.presence_logit,
            mouth_shades: patches.map(|patch| (patch.mean().unwrap_or(1.0) / eyes).ln()).collect(),
        }
    }

    fn differs_suddenly_from(&self, other: &Self) -> bool {
        (&self.mouth_shades - &other.mouth_shades).abs().mean() > Some(SUDDEN_SHADE)
            && (self.presence_logit - other.presence_logit).abs() > SUDDEN_LOGIT
    }
}

struct Look {
    glance: Glance,
    features: Features,
}

pub(super) struct LookFollower {
    siglip: Siglip,
    face_model: FaceModel,
    /// The share of an interval by which its second look comes early, so that faces who appear together take turns.
    head_start: f64,
    next_look: f64,
    latest: Option<Look>,
    running: Option<(Glance, Receiver<Result<Features, Error>>)>,
    /// The glances of the last `SYLLABLES` seconds.
    recent: VecDeque<Glance>,
}

impl LookFollower {
    pub(super) fn new(siglip: Siglip, turn: u64) -> Self {
        Self {
            siglip,
            face_model: FaceModel::built_in(),
            head_start: [0.0, 0.33, 0.67][(turn % 3) as usize],
            next_look: f64::NEG_INFINITY,
            latest: None,
            running: None,
            recent: VecDeque::new(),
        }
    }

    /// The look that holds for this frame.
    fn look(&mut self, moment: Moment, now: &Glance) -> Result<Look, Error> {
        let interval = INTERVAL * moment.faces.max(FACES) as f64 / FACES as f64;
        let time = now.time + ROUNDING;
        if let Some((glance, result)) =
            self.running.take_if(|(glance, _)| time >= glance.time + DELAY)
        {
            let features = result.recv().map_err(|cause| Error::Network(cause.to_string()))??;
            self.latest = Some(Look { glance, features });
        }
        // After a pause, or with few frames a second, it is too old to wait for another.
        let still_holds = |look: &Look| {
            time < look.glance.time + 2.0 * interval && !now.differs_suddenly_from(&look.glance)
        };
        let Some(look) = self.latest.take().filter(still_holds) else {
            self.running = None;
            self.next_look = now.time + interval * (1.0 - std::mem::take(&mut self.head_start));
            return Ok(Look {
                glance: now.clone(),
                features: self.siglip.extract(moment.image, moment.face)?,
            });
        };
        if time >= self.next_look && self.running.is_none() {
            self.next_look = now.time + interval;
            let (sender, result) = channel();
            let siglip = self.siglip.clone();
            let crop = siglip.crop(moment.image, moment.face);
            // Nobody waits for it if the face has gone by then.
            in_the_background(move || _ = sender.send(siglip.features_here(&crop)));
            self.running = Some((now.clone(), result));
        }
        Ok(look)
    }
}

impl Follower for LookFollower {
    fn features(&mut self, moment: Moment) -> Result<Features, Error> {
        let now = Glance::of(moment, &self.face_model);
        let look = self.look(moment, &now)?;
        let mut features = look.features.clone();
        // The landmarks of a covered face are guesses.
        let is_readable = features.unreadable.is_none();
        self.recent.retain(|glance| is_readable && now.time - glance.time < SYLLABLES - ROUNDING);
        let by_opening = |a: &&Glance, b: &&Glance| a.mouth_opening.total_cmp(&b.mouth_opening);
        let most_closed = self.recent.iter().chain([&now]).min_by(by_opening).unwrap_or(&now);
        let changes =
            [&now, most_closed].map(|glance| &glance.coefficients - &look.glance.coefficients);
        for (feature, change) in
            features.values.iter_mut().skip(reading::words().count()).zip(changes.iter().flatten())
        {
            *feature = *change;
        }
        if is_readable {
            self.recent.push_back(now);
        }
        self.latest = Some(look);
        Ok(features)
    }
}
