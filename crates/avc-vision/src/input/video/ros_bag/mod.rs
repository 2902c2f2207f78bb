//! One topic's images from a ROS bag of `.mcap` files, at the messages' own times.

mod messages;
mod picture;
mod pixels;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{Frame, Stopper};
use crate::Error;
use avc_jobs::{message, setting};
use messages::Messages;
use picture::Picture;

const SECOND: u64 = 1_000_000_000;
/// Seconds from the last frame to the first, when it repeats.
const PAUSE: f64 = 0.1;

/// How one of a topic's two clocks runs.
#[derive(Default)]
struct Clock {
    first: Option<u64>,
    latest: u64,
    /// Messages that are from before an earlier one.
    late: usize,
}

impl Clock {
    /// Nanoseconds since the first message; `None` for a late one.
    fn advance(&mut self, time: u64) -> Option<u64> {
        let first = *self.first.get_or_insert(time);
        if time < self.latest {
            self.late += 1;
            return None;
        }
        self.latest = time;
        Some(time - first)
    }

    fn span(&self) -> u64 {
        self.latest - self.first.unwrap_or(0)
    }
}

/// What a first pass finds of a topic.
#[derive(Default)]
struct Topic {
    images: usize,
    headers: Clock,
    recorder: Clock,
}

impl Topic {
    /// Some drivers leave the stamps empty, or set their clock while they run.
    fn has_sound_stamps(&self) -> bool {
        let moves = self.headers.span() > 0 || (self.images == 1 && self.headers.latest > 0);
        let leaps = self.headers.span() / 1000 > self.recorder.span().max(100 * SECOND);
        moves && !leaps && 10 * self.headers.late <= self.images
    }
}

pub(super) struct RosBag {
    name: PathBuf,
    topic: String,
    uses_stamps: bool,
    messages: Messages,
    clock: Clock,
    frames: usize,
    /// How many images could not be read, and the first cause.
    unreadable: Option<(usize, String)>,
    has_ended: bool,
    files: Vec<PathBuf>,
    repeats: bool,
    /// Seconds that the earlier repeats took.
    played: f64,
    pub(super) stopper: Stopper,
}

impl RosBag {
    /// Reads through the files once, for their topics and clocks. A file that is cut off has no index.
    pub(super) fn open(
        files: &[PathBuf],
        wanted: Option<&str>,
        repeats: bool,
    ) -> Result<Self, Error> {
        let name = files.first().map_or(Path::new(""), |file| file);
        let mut topics: BTreeMap<String, Topic> = BTreeMap::new();
        let mut messages = Messages::of(files);
        messages.find_map(|message| {
            let picture = Picture::parse(message.layout, message.bytes)?;
            if picture.is_depth() {
                return None;
            }
            let topic = topics.entry(message.topic.to_owned()).or_default();
            topic.images += 1;
            topic.headers.advance(picture.stamp);
            topic.recorder.advance(message.log_time);
            None::<()>
        })?;

        let known: Vec<String> = topics.keys().map(|topic| format!("`{topic}`")).collect();
        let known = known.join(", ");
        let is_wanted = |topic: &str| {
            wanted.is_none_or(|wanted| {
                wanted.trim_start_matches('/') == topic.trim_start_matches('/')
            })
        };
        let chosen: Vec<(&String, &Topic)> =
            topics.iter().filter(|(topic, _)| is_wanted(topic)).collect();
        let cause = match (&chosen[..], wanted) {
            ([(topic, found)], _) => {
                return Ok(Self {
                    name: name.to_owned(),
                    topic: (*topic).clone(),
                    uses_stamps: found.has_sound_stamps(),
                    messages: Messages::of(files),
                    clock: Clock::default(),
                    frames: 0,
                    unreadable: None,
                    has_ended: false,
                    files: files.to_vec(),
                    repeats,
                    played: 0.0,
                    stopper: Stopper::of(None),
                });
            }
            _ if topics.is_empty() => {
                let damage: String =
                    messages.damage.iter().map(|damage| format!("; {damage}")).collect();
                message!("it has no colour or grey sensor_msgs/Image or CompressedImage{damage}")
            }
            (_, Some(wanted)) => {
                message!("it has no images on the topic `{wanted}`, but on {known:.500}")
            }
            (_, None) => message!(
                "it has images on several topics, {known:.500}; choose one with {}",
                setting("topic")
            ),
        };
        Err(Error::media(name, cause))
    }

    pub(super) fn take_warning(&mut self) -> Option<Error> {
        let mut warnings: Vec<String> = Vec::new();
        if !std::mem::replace(&mut self.uses_stamps, true) {
            let warning =
                "its images' stamps are empty or jump, so the times are those of the recorder";
            warnings.push(warning.into());
        }
        let late = std::mem::take(&mut self.clock.late);
        if late > 0 {
            warnings
                .push(format!("{late} images are older than one before them, and are left out"));
        }
        if let Some((count, cause)) = self.unreadable.take() {
            warnings.push(format!("{count} images cannot be read, and are left out: {cause}"));
        }
        (!warnings.is_empty()).then(|| Error::media(&self.name, warnings.join("; ")))
    }

    fn frame(&mut self) -> Result<Option<Frame>, Error> {
        let frame = self.messages.find_map(|message| {
            if message.topic != self.topic {
                return None;
            }
            let decoded = match Picture::parse(message.layout, message.bytes) {
                Some(picture) => picture.decode().map(|image| (picture.stamp, image)),
                None => Err("the message ends early".to_owned()),
            };
            let (stamp, image) = match decoded {
                Ok(decoded) => decoded,
                Err(cause) => {
                    let (count, _) = self.unreadable.get_or_insert((0, cause));
                    *count += 1;
                    return None;
                }
            };
            let stamp = if self.uses_stamps { stamp } else { message.log_time };
            let elapsed = self.clock.advance(stamp)?;
            let time = self.played + elapsed as f64 / SECOND as f64;
            let stamp = (stamp / SECOND) as f64 + (stamp % SECOND) as f64 / SECOND as f64;
            Some(Frame { stamp: Some(stamp), ..Frame::new(self.frames, time, image) })
        })?;
        if frame.is_some() {
            self.frames += 1;
        }
        if self.frames == 0
            && let Some((_, cause)) = self.unreadable.take()
        {
            let cause = format!("no image of `{}` can be read: {cause}", self.topic);
            return Err(Error::media(&self.name, cause));
        }
        if frame.is_none() && !self.messages.damage.is_empty() {
            let cause = format!(
                "{}, so only {} frames were read; `mcap recover IN -o OUT.mcap` saves what is \
                 readable",
                self.messages.damage.join("; "),
                self.frames
            );
            return Err(Error::media(&self.name, cause));
        }
        Ok(frame)
    }
}

impl Iterator for RosBag {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended || self.stopper.is_stopped() {
            return None;
        }
        let mut next = self.frame().transpose();
        if next.is_none() && self.repeats {
            let finished = std::mem::take(&mut self.clock);
            self.played += finished.span() as f64 / SECOND as f64 + PAUSE;
            self.messages = Messages::of(&self.files);
            next = self.frame().transpose();
        }
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl fmt::Debug for RosBag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RosBag").field(&self.name).field(&self.topic).finish()
    }
}
