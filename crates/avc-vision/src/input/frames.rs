//! The one loop over a recording's pictures.

use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;

use avc_features::limits;
use avc_jobs::{Cancel, Event, Observer, message, warn};

use super::ros::RosBag;
use super::{Excerpt, Frame, Image, Media, Video};
use crate::Error;

/// When each frame of a recording is, and where it came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frames {
    /// The number of frames, with those that are missing or damaged.
    pub count: usize,
    /// Each frame's time in seconds; `None` for separate images.
    pub times: Option<Vec<f64>>,
    /// Each frame's file name, if they are images. It is empty for a missing frame.
    pub images: Option<Vec<String>>,
    /// Each message's own time, if they are from a ROS bag.
    pub stamps: Option<Vec<f64>>,
    /// Each frame's number in the whole recording, if these are an [`Excerpt`] of it.
    pub numbers: Option<Vec<usize>>,
    /// The first picture's width and height.
    pub size: Option<[u32; 2]>,
}

impl Frames {
    /// The number in the whole recording of the frame at this place.
    pub fn number(&self, place: usize) -> usize {
        self.numbers.as_ref().map_or(place, |numbers| numbers[place])
    }

    /// Only those that an excerpt takes.
    ///
    /// # Errors
    /// If they have no times, or it takes none. Messages call them `source`.
    pub fn within(self, excerpt: Excerpt, source: &Path) -> Result<Self, Error> {
        if excerpt.is_whole() {
            return Ok(self);
        }
        let times = self.times.ok_or_else(|| Error::media(source, Excerpt::needs_times()))?;
        let numbers = excerpt.frames_among(&times);
        if numbers.is_empty() {
            return Err(Error::media(source, Excerpt::takes_nothing()));
        }
        let names_at =
            |names: Vec<String>| numbers.iter().map(|&frame| names[frame].clone()).collect();
        Ok(Self {
            count: numbers.len(),
            times: Some(numbers.iter().map(|&frame| times[frame]).collect()),
            images: self.images.map(names_at),
            stamps: self.stamps.map(|stamps| numbers.iter().map(|&frame| stamps[frame]).collect()),
            numbers: Some(numbers),
            size: self.size,
        })
    }
}

impl Media {
    /// Decodes it, and gives `visit` each picture of the excerpt with its place and its time. `fps` makes images the frames
    /// of one recording, and is the rate of a video that states none. The observer hears of damage that leaves the rest readable.
    ///
    /// # Errors
    /// If it cannot be read or is past the limits of a track, if `visit` fails, or if it is cancelled.
    pub fn for_each_picture<E: From<Error>>(
        &self,
        fps: Option<f64>,
        excerpt: Excerpt,
        cancel: &Cancel,
        observer: Observer,
        mut visit: impl FnMut(usize, Option<f64>, &Image) -> Result<(), E>,
    ) -> Result<Frames, E> {
        let mut size = None;
        let visit = |frame: usize, time, image: &Image| {
            observer(Event::Frame);
            size.get_or_insert([image.width(), image.height()]);
            if cancel.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            limits::check_spread(self.name(), frame + 1, frame + 1, 1).map_err(Error::from)?;
            visit(frame, time, image)
        };
        let frames = match self {
            Self::Images(paths) => self.for_each_image(paths, fps, excerpt, observer, visit),
            Self::RosBag { files, topic } => self.for_each_message(
                RosBag::open(files, topic.as_deref(), false)?,
                excerpt,
                observer,
                visit,
            ),
            Self::Video(_) => self.for_each_frame(fps, excerpt, observer, visit),
        }?;
        Ok(Frames { size, ..frames })
    }

    fn for_each_message<E: From<Error>>(
        &self,
        mut ros_bag: RosBag,
        excerpt: Excerpt,
        observer: Observer,
        mut visit: impl FnMut(usize, Option<f64>, &Image) -> Result<(), E>,
    ) -> Result<Frames, E> {
        let all = Frames {
            count: ros_bag.timeline.times.len(),
            times: Some(ros_bag.timeline.times.clone()),
            stamps: Some(ros_bag.timeline.stamps.clone()),
            ..Frames::default()
        };
        let frames = all.within(excerpt, self.name())?;
        ros_bag.wanted.clone_from(&frames.numbers);
        for frame in &mut ros_bag {
            let Frame { index, time, image, .. } = frame?;
            let place = frames
                .numbers
                .as_ref()
                .map_or(index, |all| all.partition_point(|&own| own < index));
            visit(place, Some(time), &image)?;
        }
        if let Some(warning) = ros_bag.take_warning() {
            warn(observer, warning);
        }
        Ok(frames)
    }

    fn for_each_frame<E: From<Error>>(
        &self,
        fps: Option<f64>,
        excerpt: Excerpt,
        observer: Observer,
        mut visit: impl FnMut(usize, Option<f64>, &Image) -> Result<(), E>,
    ) -> Result<Frames, E> {
        let mut video = Video::of_media(self, fps, excerpt)?;
        let mut times = Vec::new();
        let mut numbers = Vec::new();

        // The next frame is read while this one is visited.
        let (sender, frames) = sync_channel(0);
        let reader = &mut video;
        std::thread::scope(|scope| -> Result<(), E> {
            scope.spawn(move || reader.try_for_each(|frame| sender.send(frame)).is_ok());
            for frame in frames {
                let frame = frame?;

                if excerpt.ends_before(frame.time) {
                    break;
                }
                if !excerpt.takes(frame.time, times.last().copied()) {
                    continue;
                }
                times.push(frame.time);
                numbers.push(frame.index);
                visit(times.len() - 1, Some(frame.time), &frame.image)?;
            }
            Ok(())
        })?;
        if let Some(warning) = video.take_warning() {
            warn(observer, warning);
        }
        if times.is_empty() && !excerpt.is_whole() {
            return Err(Error::media(self.name(), Excerpt::takes_nothing()).into());
        }
        let numbers = (!excerpt.is_whole()).then_some(numbers);
        Ok(Frames { count: times.len(), times: Some(times), numbers, ..Frames::default() })
    }

    fn for_each_image<E: From<Error>>(
        &self,
        paths: &[PathBuf],
        fps: Option<f64>,
        excerpt: Excerpt,
        observer: Observer,
        mut visit: impl FnMut(usize, Option<f64>, &Image) -> Result<(), E>,
    ) -> Result<Frames, E> {
        // Without a rate they are separate images, whose numbers are no times.
        let numbered = fps.and_then(|_| self.frame_numbers(observer));
        let numbers = numbered.unwrap_or_else(|| (0..paths.len()).collect());
        let count = numbers.last().map_or(0, |last| last.saturating_add(1));
        limits::check_spread(self.name(), paths.len(), count, 1).map_err(Error::from)?;

        let mut names = vec![String::new(); count];
        for (&frame, path) in numbers.iter().zip(paths) {
            names[frame] = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        }
        let times = fps.map(|fps| (0..count).map(|frame| frame as f64 / fps).collect());
        let all = Frames { count, times, images: Some(names), ..Frames::default() };
        let frames = all.within(excerpt, self.name())?;

        for place in 0..frames.count {
            let frame = frames.number(place);
            let Ok(found) = numbers.binary_search(&frame) else { continue };
            match Image::open(&paths[found]) {
                Ok(image) => visit(place, fps.map(|fps| frame as f64 / fps), &image)?,
                Err(damage @ Error::Media { .. }) if paths.len() > 1 => {
                    warn(observer, message!("{damage}; it counts as a frame without a face"));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(frames)
    }

    /// For images that are the numbered frames of one recording and skip some: each one's frame, from 0. The
    /// observer hears how many are missing.
    pub fn frame_numbers(&self, observer: Observer) -> Option<Vec<usize>> {
        let Self::Images(paths) = self else { return None };
        let frames = super::numbering::frames_with_gaps(paths)?;
        let missing = frames.last()? - (frames.len() - 1);
        let folder = self.name().parent()?.display();
        let warning = message!(
            "{folder}: its images' numbers skip {missing} frames, which count as frames without a \
             face"
        );
        warn(observer, warning);
        Some(frames)
    }

    /// The time of a video's first frame.
    pub(crate) fn first_time(&self) -> Option<f64> {
        Some(Video::of_media(self, None, Excerpt::default()).ok()?.next()?.ok()?.time)
    }
}
