//! The one loop over a recording's pictures.

use std::path::PathBuf;
use std::sync::mpsc::sync_channel;

use avc_features::limits;
use avc_jobs::{Cancel, Observer, message, warn};

use super::{Image, Media, Video};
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
    /// The messages' own time at the time 0, if they are from a ROS bag.
    pub first_stamp: Option<f64>,
}

impl Media {
    /// Decodes it, and gives `visit` each picture with its frame and its time. `image_fps` makes images the frames
    /// of one recording; without it they have no times. The observer hears of damage that leaves the rest readable.
    ///
    /// # Errors
    /// If it cannot be read or is past the limits of a track, if `visit` fails, or if it is cancelled.
    pub fn for_each_picture<E: From<Error>>(
        &self,
        image_fps: Option<f64>,
        cancel: &Cancel,
        observer: Observer,
        mut visit: impl FnMut(usize, Option<f64>, &Image) -> Result<(), E>,
    ) -> Result<Frames, E> {
        let mut visit = |frame: usize, time, image: &Image| {
            if cancel.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            limits::check_spread(self.name(), frame + 1, frame + 1, 1).map_err(Error::from)?;
            visit(frame, time, image)
        };
        if let Self::Images(paths) = self {
            return self.for_each_image(paths, image_fps, observer, visit);
        }
        let mut video = Video::of_media(self)?;
        let mut times = Vec::new();
        let mut first_stamp = None;
        // The next frame is read while this one is visited.
        let (sender, frames) = sync_channel(0);
        let reader = &mut video;
        std::thread::scope(|scope| -> Result<(), E> {
            scope.spawn(move || reader.try_for_each(|frame| sender.send(frame)).is_ok());
            for frame in frames {
                let frame = frame?;
                first_stamp = first_stamp.or(frame.stamp);
                times.push(frame.time);
                visit(times.len() - 1, Some(frame.time), &frame.image)?;
            }
            Ok(())
        })?;
        if let Some(warning) = video.take_warning() {
            warn(observer, warning);
        }
        Ok(Frames { count: times.len(), times: Some(times), images: None, first_stamp })
    }

    fn for_each_image<E: From<Error>>(
        &self,
        paths: &[PathBuf],
        fps: Option<f64>,
        observer: Observer,
        mut visit: impl FnMut(usize, Option<f64>, &Image) -> Result<(), E>,
    ) -> Result<Frames, E> {
        // Without a rate they are separate images, whose numbers are no times.
        let numbered = fps.and_then(|_| self.frame_numbers(observer));
        let numbers = numbered.unwrap_or_else(|| (0..paths.len()).collect());
        let count = numbers.last().map_or(0, |last| last.saturating_add(1));
        limits::check_spread(self.name(), paths.len(), count, 1).map_err(Error::from)?;

        let mut names = vec![String::new(); count];
        for (frame, path) in numbers.into_iter().zip(paths) {
            names[frame] = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match Image::open(path) {
                Ok(image) => visit(frame, fps.map(|fps| frame as f64 / fps), &image)?,
                Err(damage @ Error::Media { .. }) if paths.len() > 1 => {
                    warn(observer, message!("{damage}; it counts as a frame without a face"));
                }
                Err(error) => return Err(error.into()),
            }
        }
        let times = fps.map(|fps| (0..count).map(|frame| frame as f64 / fps).collect());
        Ok(Frames { count, times, images: Some(names), first_stamp: None })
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
        Some(Video::of_media(self).ok()?.next()?.ok()?.time)
    }
}
