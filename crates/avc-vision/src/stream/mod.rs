//! From pictures to tracked faces with their features.

mod extras;
mod reuse;

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::network::on_network_threads;
use crate::people::{Grouping, Identity, People};
use crate::{Error, Extractor, Face, FaceFinder, Features, Image, Moment, Tracker, Unreadable};
pub use extras::{Extra, Extras};
use reuse::{Extracted, Recent};

/// With fewer pixels than this, the estimates of a face drift from those at full size.
const SMALLEST_READABLE: f32 = 30.0;

/// One face in one picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackedFace {
    /// Who it is, by place, motion and appearance. This survives crossing someone, and up to five minutes away. It
    /// is `None` in a still image, and for up to 1.5 s while a face may be someone who was here.
    pub person: Option<u64>,
    /// Its landmarks.
    pub face: Face,
    /// Degrees between its direction and the camera's axis.
    pub head_angle: f32,
    /// The extractor's features, or why the face cannot be read.
    pub features: Result<Features, Unreadable>,
    /// The values of the stream's [`Extras`].
    pub extras: Vec<f32>,
    /// The [`Tracker`]'s id.
    id: u64,
    /// The number of its unbroken stretch. In a still image, its rank from the left.
    pub(crate) tracklet: usize,
}

impl TrackedFace {
    fn new((id, face): (u64, Face), Identity { person, tracklet }: Identity) -> Self {
        Self {
            person,
            head_angle: face.head_angle(),
            face,
            features: Err(Unreadable::Unusable),
            extras: Vec::new(),
            id,
            tracklet,
        }
    }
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

/// Finds, follows and describes the faces in pictures from any source. It keeps no pixels.
///
/// The slow parts of a [`Joined`](crate::Joined) extractor run for each person in every sixth frame, and at least
/// every half second. In between, their latest features stand beside the new ones of the fast parts.
pub struct FaceStream {
    finder: FaceFinder,
    extractor: Arc<dyn Extractor>,
    max_angle: Option<f32>,
    extras: Extras,
    tracker: Tracker,
    people: People,
    /// What the extractor remembers of each tracklet in view.
    recent: HashMap<usize, Recent>,
    times: StreamTimes,
}

impl FaceStream {
    /// A head that is turned by more than `max_angle` degrees gets no features.
    pub fn new(finder: &FaceFinder, extractor: Arc<dyn Extractor>, max_angle: Option<f32>) -> Self {
        Self {
            finder: finder.clone(),
            extractor,
            max_angle,
            extras: Extras::default(),
            tracker: Tracker::new(finder),
            people: People::default(),
            recent: HashMap::new(),
            times: StreamTimes::default(),
        }
    }

    /// Also measures these.
    #[must_use]
    pub fn with_extras(self, extras: Extras) -> Self {
        Self { extras, ..self }
    }

    /// The names of each face's `extras`.
    pub fn extra_names(&self) -> Vec<&'static str> {
        self.extras.names()
    }

    /// The faces in the next frame, which is at `time` seconds.
    ///
    /// # Errors
    /// If a network fails, or if the extractor gives another number of features than it states.
    pub fn push(&mut self, time: f64, image: &Image) -> Result<Vec<TrackedFace>, Error> {
        let start = Instant::now();
        let faces = self.tracker.push(time, image)?;
        let identities = self.people.push(time, image, &faces);
        self.times.detect += start.elapsed();
        let tracked = faces.into_iter().zip(identities);
        let tracked = tracked.map(|(face, identity)| TrackedFace::new(face, identity)).collect();
        self.with_features(tracked, Some(time), image)
    }

    /// The `most` largest faces of an image that has nothing to do with the picture before, and the
    /// number of its other faces.
    pub(crate) fn still(
        &mut self,
        image: &Image,
        most: usize,
    ) -> Result<(Vec<TrackedFace>, usize), Error> {
        let mut faces = self.finder.find(image)?;
        let others = faces.len().saturating_sub(most);
        faces.truncate(most);
        faces.sort_by(|a, b| a.bounds().x.total_cmp(&b.bounds().x));
        let ranked =
            |(tracklet, face)| TrackedFace::new((0, face), Identity { tracklet, person: None });
        let tracked = faces.into_iter().enumerate().map(ranked).collect();
        Ok((self.with_features(tracked, None, image)?, others))
    }

    /// Whether this [`person`](TrackedFace::person) may still come back.
    pub fn remembers(&self, person: u64) -> bool {
        self.people.remembers(person)
    }

    /// The time spent so far.
    pub fn times(&self) -> StreamTimes {
        self.times
    }

    pub(crate) fn width(&self) -> usize {
        self.extractor.width()
    }

    /// Begins a recording whose people are to be grouped at its end.
    pub(crate) fn keep_history(&mut self) {
        self.people = People::with_history();
    }

    pub(crate) fn into_grouping(self, expected: Option<NonZeroUsize>) -> Grouping {
        self.people.into_grouping(expected)
    }

    fn with_features(
        &mut self,
        mut faces: Vec<TrackedFace>,
        time: Option<f64>,
        image: &Image,
    ) -> Result<Vec<TrackedFace>, Error> {
        let start = Instant::now();
        let extractor = &*self.extractor;
        let count = faces.len();
        let mut memories: Vec<Recent> = faces
            .iter()
            .map(|tracked| {
                self.recent
                    .remove(&tracked.tracklet)
                    .unwrap_or_else(|| Recent::new(extractor, tracked.id))
            })
            .collect();
        let max_angle = self.max_angle;
        let describe =
            |(tracked, recent): (&mut TrackedFace, &mut Recent)| -> Result<Duration, Error> {
                let face = &tracked.face;
                if let Some(reason) = plainly_unreadable(tracked, max_angle) {
                    tracked.features = Err(reason);
                    return Ok(Duration::ZERO);
                }
                let Extracted { features, cropping } = match time {
                    Some(time) => {
                        recent.extract(extractor, Moment { time, image, face, faces: count })?
                    }
                    None => reuse::in_stages(extractor, image, face)?,
                };
                let found = features.values.len();
                let width = extractor.width();
                if found != width {
                    return Err(Error::Network(format!(
                        "it gave {found} features, and not its width of {width}"
                    )));
                }
                tracked.features = match features.unreadable {
                    Some(reason) => Err(reason),
                    None => Ok(features),
                };
                Ok(cropping)
            };
        let cropping: Result<Duration, Error> =
            on_network_threads(|| faces.par_iter_mut().zip(&mut memories).map(describe).sum());
        let cropping = cropping?;
        for tracked in &mut faces {
            tracked.extras = self.extras.measure(image, tracked)?;
        }
        self.recent = faces.iter().map(|tracked| tracked.tracklet).zip(memories).collect();
        self.times.crop += cropping;
        self.times.features += start.elapsed().saturating_sub(cropping);
        Ok(faces)
    }
}

fn plainly_unreadable(tracked: &TrackedFace, max_angle: Option<f32>) -> Option<Unreadable> {
    if tracked.face.size() < SMALLEST_READABLE {
        Some(Unreadable::TooSmall)
    } else if max_angle.is_some_and(|limit| tracked.head_angle > limit) {
        Some(Unreadable::TurnedAway)
    } else {
        None
    }
}

impl std::fmt::Debug for FaceStream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FaceStream")
            .field("extractor", &self.extractor.name())
            .finish_non_exhaustive()
    }
}
