//! One topic's images from a ROS bag, at the messages' own times.

mod clock;
mod marks;
mod mcap;
mod messages;
mod parts;
mod ros1;
mod sqlite;
mod survey;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, sync_channel};

use crate::{Error, Frame, Image, RosImage, Stopper};
use clock::Timeline;
pub use marks::{MarkedStretch, marked_stretches};
use messages::{Damage, Stop, for_each_message};
pub(in crate::input) use parts::{is_ros_bag_file, parts_in};
use survey::Survey;

/// Seconds from the last frame to the first, when it repeats.
const PAUSE: f64 = 0.1;

/// A message's number, with its pixels or why it has none.
type Decoded = (usize, Result<Image, String>);

/// A frame's number is its message's. One that cannot be read leaves a gap.
#[derive(Debug)]
pub(in crate::input) struct RosBag {
    files: Vec<PathBuf>,
    topic: String,
    pub(in crate::input) timeline: Timeline,
    damage: Damage,
    /// The numbers of the frames to decode, unless that is all.
    pub(in crate::input) wanted: Option<Vec<usize>>,
    images: Option<Receiver<Result<Decoded, Error>>>,
    frames: usize,
    /// How many images could not be read, and the first cause.
    unreadable: Option<(usize, String)>,
    has_ended: bool,
    repeats: bool,
    rounds: usize,
    pub(in crate::input) stopper: Stopper,
}

impl RosBag {
    pub(in crate::input) fn open(
        files: &[PathBuf],
        topic: Option<&str>,
        repeats: bool,
    ) -> Result<Self, Error> {
        let Survey { topic, ticks, damage } = Survey::of(files, topic)?;
        Ok(Self {
            files: files.to_vec(),
            topic,
            timeline: Timeline::of(&ticks),
            damage,
            wanted: None,
            images: None,
            frames: 0,
            unreadable: None,
            has_ended: false,
            repeats,
            rounds: 0,
            stopper: Stopper::default(),
        })
    }

    pub(in crate::input) fn take_warning(&mut self) -> Option<Error> {
        let mut warnings = std::mem::take(&mut self.timeline.warnings);
        warnings.append(&mut self.damage.holes);
        if let Some((count, cause)) = self.unreadable.take() {
            warnings.push(format!(
                "{count} images cannot be used, and count as frames without a face: {cause}"
            ));
        }
        (!warnings.is_empty()).then(|| Error::media(&self.files[0], warnings.join("; ")))
    }

    /// A thread reads them, until the receiver is dropped.
    fn start_decoding(&self) -> Receiver<Result<Decoded, Error>> {
        let (sender, images) = sync_channel(1);
        let files = self.files.clone();
        let topic = self.topic.clone();
        let wanted = self.wanted.clone();
        std::thread::spawn(move || {
            let mut count = 0;
            let is_own = |own: &str, kind: &str| own == topic && RosImage::is_kind(kind);
            let outcome = for_each_message(&files, is_own, |recorded| {
                let number = count;
                count += 1;
                if wanted.as_ref().is_some_and(|wanted| wanted.binary_search(&number).is_err()) {
                    return Ok(());
                }
                let image = RosImage::parse(recorded.message).and_then(|image| image.decode());
                sender.send(Ok((number, image))).map_err(|_| Stop::Enough)
            });
            if let Err(error) = outcome {
                _ = sender.send(Err(error));
            }
        });
        images
    }

    fn frame(&mut self) -> Result<Option<Frame>, Error> {
        let images = self.images.take().unwrap_or_else(|| self.start_decoding());
        while let Ok(decoded) = images.recv() {
            let (number, image) = decoded?;
            // A bag that is still being recorded has grown since the survey.
            let Some(&is_late) = self.timeline.is_late.get(number) else { break };
            match if is_late { Err("it is older than the one before it".into()) } else { image } {
                Ok(image) => {
                    self.images = Some(images);
                    self.frames += 1;
                    return Ok(Some(self.frame_of(number, image)));
                }
                Err(cause) => self.unreadable.get_or_insert((0, cause)).0 += 1,
            }
        }
        let cause = if self.frames == 0
            && let Some((_, cause)) = &self.unreadable
        {
            format!("no image of `{}` can be read: {cause}", self.topic)
        } else if !self.damage.endings.is_empty() {
            format!(
                "{}, so only {} frames were read; `mcap recover`, `rosbag reindex` or SQLite's `.recover` saves what \
                 is readable",
                self.damage.endings.join("; "),
                self.frames
            )
        } else {
            return Ok(None);
        };
        Err(Error::media(&self.files[0], cause))
    }

    fn frame_of(&self, number: usize, image: Image) -> Frame {
        let Timeline { times, stamps, .. } = &self.timeline;
        let round = times[times.len() - 1] + PAUSE;
        let time = self.rounds as f64 * round + times[number];
        Frame {
            stamp: Some(stamps[number]),
            ..Frame::new(self.rounds * times.len() + number, time, image)
        }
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
            self.rounds += 1;
            next = self.frame().transpose();
        }
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}
