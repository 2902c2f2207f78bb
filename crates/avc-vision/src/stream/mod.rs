//! The one loop from pictures to tracked faces with their features.

mod resting;

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use avc_core::{Cancel, Held};
use rayon::prelude::*;

use crate::network::on_network_threads;
use crate::people::{Grouping, Identity, People};
use crate::{Error, Extractor, Face, FaceFinder, Features, Image, Tracker};
use resting::{Extracted, Recent};

/// Another face takes over if it is this many times as large.
const TAKEOVER: f32 = 1.5;

/// Whose features a [`FaceStream`] extracts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Follow {
    /// Those of everyone whose head is turned by at most these degrees.
    Everyone {
        /// The largest head angle.
        max_angle: f32,
    },
    /// In a still image, the largest face's. In a video the largest at first, and then the same person's,
    /// until they have been away for 5 s or another face is 1.5 times as large.
    OnePerson,
}

/// One face in one picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackedFace {
    /// The [`Tracker`]'s id. In a still image, its rank by size.
    pub id: u64,
    /// Who it is, by place, motion and appearance. Unlike `id`, this survives crossing someone, and up to five
    /// minutes away. It is `None` in a still image, and for up to 1.5 s while a face may be someone who was here.
    pub person: Option<u64>,
    /// Its landmarks.
    pub face: Face,
    /// Degrees between its direction and the camera's axis.
    pub head_angle: f32,
    /// `None` if it is not followed.
    pub features: Option<Features>,
    /// The number of its unbroken stretch. In a still image, its rank from the left.
    pub(crate) tracklet: usize,
}

/// The time that a [`FaceStream`] has spent on each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamTimes {
    /// Detection, landmarks and tracking.
    pub detect: Duration,
    /// The extractor's input.
    pub crop: Duration,
    /// The extractor.
    pub features: Duration,
}

/// Not a [`Held`], whose shared form would make borrowers outlive the stream's drop.
enum HeldExtractor<'a> {
    Borrowed(&'a dyn Extractor),
    Shared(Arc<dyn Extractor>),
}

/// Finds, follows and describes the faces in pictures from any source. It keeps no pixels.
///
/// ```no_run
/// use avc_vision::{FaceFinder, FaceModel, FaceStream, Follow, Runtime, Source, Video};
///
/// let finder = FaceFinder::load(Runtime::default())?;
/// let extractor = FaceModel::built_in();
/// let mut stream = FaceStream::new(&finder, &extractor, Follow::Everyone { max_angle: 50.0 });
/// for frame in Video::open(&Source::named("talk.mp4"))? {
///     let frame = frame?;
///     println!("{} faces", stream.push(Some(frame.time), &frame.image)?.len());
/// }
/// # Ok::<(), avc_vision::Error>(())
/// ```
pub struct FaceStream<'a> {
    tracker: Tracker<'a>,
    people: People,
    extractor: HeldExtractor<'a>,
    follow: Follow,
    /// The id and the latest size of the one person.
    followed: Option<(u64, f32)>,
    max_angle: f32,
    rests_slow_parts: bool,
    /// By tracklet, for those who had features in the picture before.
    recent: HashMap<usize, Recent>,
    times: StreamTimes,
    cancel: Cancel,
}

impl FaceStream<'static> {
    /// Like [`new`](Self::new), but it keeps its networks alive, so it can live in a struct or a thread.
    pub fn owning(
        finder: impl Into<Arc<FaceFinder>>,
        extractor: Arc<dyn Extractor>,
        follow: Follow,
    ) -> Self {
        Self::holding(Held::Shared(finder.into()), HeldExtractor::Shared(extractor), follow)
    }
}

impl<'a> FaceStream<'a> {
    /// Nobody is known yet.
    pub fn new(finder: &'a FaceFinder, extractor: &'a dyn Extractor, follow: Follow) -> Self {
        Self::holding(Held::Borrowed(finder), HeldExtractor::Borrowed(extractor), follow)
    }

    fn holding(finder: Held<'a, FaceFinder>, extractor: HeldExtractor<'a>, follow: Follow) -> Self {
        let tracker = Tracker::holding(finder);
        Self {
            tracker,
            people: People::default(),
            extractor,
            follow,
            followed: None,
            max_angle: match follow {
                Follow::Everyone { max_angle } => max_angle,
                Follow::OnePerson => f32::INFINITY,
            },
            rests_slow_parts: false,
            recent: HashMap::new(),
            times: StreamTimes::default(),
            cancel: Cancel::default(),
        }
    }

    /// From now on, in a video, the slow parts of a [`Joined`](crate::Joined) extractor run for each person
    /// in every sixth frame, and at least every half second. In between, their latest features stand
    /// beside the new ones of the fast parts. It changes nothing for other extractors.
    pub fn rest_slow_parts(&mut self) {
        self.rests_slow_parts = resting::can_rest(self.extractor());
    }

    /// From now on, a head that is turned by more degrees gets no features.
    pub fn limit_angle(&mut self, max_angle: f32) {
        self.max_angle = max_angle;
    }

    /// From now on, [`push`](Self::push) fails once this is cancelled.
    pub fn stop_on(&mut self, cancel: Cancel) {
        self.cancel = cancel;
    }

    /// The id of the one person, who may be out of view.
    pub(crate) fn followed(&self) -> Option<u64> {
        self.followed.map(|(id, _)| id)
    }

    /// The faces in the next picture, by rising id. `time` is in seconds; a still image has none, and
    /// has nothing to do with the picture before.
    ///
    /// # Errors
    /// If a network fails, if the extractor gives another number of features than it states, or if it
    /// was [cancelled](Self::stop_on).
    pub fn push(&mut self, time: Option<f64>, image: &Image) -> Result<Vec<TrackedFace>, Error> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let start = Instant::now();
        let faces = match time {
            Some(time) => self.tracker.push(time, image)?,
            None => (0..).zip(self.tracker.finder().find(image)?).collect(),
        };
        let identities = match time {
            Some(time) => self.people.push(time, image, &faces),
            None => from_the_left(&faces),
        };
        self.times.detect += start.elapsed();
        let known = self.followed.filter(|(id, _)| time.is_some() && self.tracker.remembers(*id));
        self.followed = choose(&faces, known);

        let unextracted = |((id, face), identity): ((u64, Face), Identity)| TrackedFace {
            id,
            person: identity.person,
            tracklet: identity.tracklet,
            head_angle: face.head_angle(),
            face,
            features: None,
        };
        let mut tracked: Vec<TrackedFace> =
            faces.into_iter().zip(identities).map(unextracted).collect();
        let followed = tracked.iter_mut().filter(|tracked| self.is_followed(tracked)).collect();
        self.extract_all(time, image, followed)?;
        Ok(tracked)
    }

    /// Whether this id may still come back.
    pub fn remembers(&self, id: u64) -> bool {
        self.tracker.remembers(id)
    }

    /// Whether this [`person`](TrackedFace::person) may still come back.
    pub fn remembers_person(&self, person: u64) -> bool {
        self.people.remembers(person)
    }

    /// Begins a recording whose people are to be grouped at its end.
    pub(crate) fn keep_history(&mut self) {
        self.people = People::with_history();
    }

    pub(crate) fn into_grouping(self, expected: Option<NonZeroUsize>) -> Grouping {
        self.people.into_grouping(expected)
    }

    /// What makes its features.
    pub fn extractor(&self) -> &dyn Extractor {
        match &self.extractor {
            HeldExtractor::Borrowed(extractor) => *extractor,
            HeldExtractor::Shared(extractor) => &**extractor,
        }
    }

    /// The time spent so far.
    pub fn times(&self) -> StreamTimes {
        self.times
    }

    fn is_followed(&self, tracked: &TrackedFace) -> bool {
        let is_wanted = self.follow != Follow::OnePerson || self.followed() == Some(tracked.id);
        is_wanted && tracked.head_angle <= self.max_angle
    }

    fn extract_all(
        &mut self,
        time: Option<f64>,
        image: &Image,
        faces: Vec<&mut TrackedFace>,
    ) -> Result<(), Error> {
        let start = Instant::now();
        let extract = |tracked: &&mut TrackedFace| self.extract(time, image, tracked);
        let extracted: Result<Vec<Extracted>, Error> = if self.rests_slow_parts {
            on_network_threads(|| faces.par_iter().map(extract).collect())
        } else {
            faces.iter().map(extract).collect()
        };
        self.recent.clear();
        let mut cropping = Duration::ZERO;
        for (tracked, extracted) in faces.into_iter().zip(extracted?) {
            let found = extracted.features.values.len();
            let width = self.extractor().width();
            if found != width {
                return Err(Error::Network(format!(
                    "it gave {found} features, and not its width of {width}"
                )));
            }
            cropping += extracted.cropping;
            tracked.features = Some(extracted.features);
            if let Some(recent) = extracted.recent {
                self.recent.insert(tracked.tracklet, recent);
            }
        }
        self.times.crop += cropping;
        self.times.features += start.elapsed().saturating_sub(cropping);
        Ok(())
    }

    fn extract(
        &self,
        time: Option<f64>,
        image: &Image,
        tracked: &TrackedFace,
    ) -> Result<Extracted, Error> {
        let TrackedFace { id, tracklet, face, .. } = tracked;
        if let Some(time) = time
            && self.rests_slow_parts
        {
            let earlier = self.recent.get(tracklet);
            return resting::with_rests(self.extractor(), image, *id, face, time, earlier);
        }
        if self.follow == Follow::OnePerson {
            // An extractor may do both stages its own way, and only a live group's are timed apart.
            let features = self.extractor().extract(image, face)?;
            return Ok(Extracted { features, cropping: Duration::ZERO, recent: None });
        }
        resting::in_stages(self.extractor(), image, face)
    }
}

impl std::fmt::Debug for FaceStream<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FaceStream")
            .field("extractor", &self.extractor().name())
            .finish_non_exhaustive()
    }
}

fn from_the_left(faces: &[(u64, Face)]) -> Vec<Identity> {
    let places: Vec<(f32, u64)> = faces.iter().map(|(id, face)| (face.bounds().x, *id)).collect();
    let rank = |own| places.iter().filter(|&other| other < own).count();
    places.iter().map(|own| Identity { tracklet: rank(own), person: None }).collect()
}

/// The id and the latest size of the face to follow.
fn choose(faces: &[(u64, Face)], followed: Option<(u64, f32)>) -> Option<(u64, f32)> {
    let sizes = || faces.iter().map(|(id, face)| (*id, face.bounds().size()));
    let largest = sizes().max_by(|(_, one), (_, other)| one.total_cmp(other));
    let Some((id, last_size)) = followed else { return largest };
    // Out of view, they keep the size that they had.
    let size = sizes().find(|&(other, _)| other == id).map_or(last_size, |(_, size)| size);
    match largest {
        Some((_, largest_size)) if largest_size > TAKEOVER * size => largest,
        _ => Some((id, size)),
    }
}
