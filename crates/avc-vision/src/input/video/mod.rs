//! Frames with their true times, from whatever ffmpeg reads or from a ROS bag.

mod command;
mod container;
mod damage;
mod decoder;
mod encoder;
mod log;
mod probe;
mod seek;
mod source;
mod stopper;

use avc_jobs::{message, set};

use super::ros::RosBag;
use super::{Excerpt, Image, Media};
use crate::Error;
use decoder::Decoder;
pub(crate) use encoder::Encoder;
pub use encoder::container_of;

use seek::Seek;
pub use source::{Capture, RtspTransport, Source};
pub use stopper::Stopper;

/// One frame of a video.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Its number, from 0.
    pub index: usize,
    /// Seconds on a file's own clock, as a player shows them, or on that of standard input. For a
    /// camera, a stream or a ROS bag they count from the first frame. They never run backwards.
    pub time: f64,
    /// From ROS, the message's own time in seconds, mostly since 1970.
    pub stamp: Option<f64>,
    /// Its pixels, upright. A frame that may be damaged is black, so that no face is read from it.
    pub image: Image,
}

impl Frame {
    /// A frame from a camera of your own.
    pub fn new(index: usize, time: f64, image: Image) -> Self {
        Self { index, time, stamp: None, image }
    }
}

/// An iterator over the frames of a source. Its last item is an error if ffmpeg failed, or if the source
/// was cut off. Dropping it stops ffmpeg.
#[derive(Debug)]
pub struct Video(Reader);

#[derive(Debug)]
enum Reader {
    Ffmpeg(Box<Decoder>),
    RosBag(Box<RosBag>),
}

impl Video {
    /// Starts reading, with what a camera, a stream or a ROS bag is asked for.
    ///
    /// # Errors
    /// If a file is missing, ffmpeg cannot be started, a camera's name does not suit the system, or a ROS
    /// bag cannot be read or it is unclear which topic has its images. What ffmpeg finds wrong comes later, as
    /// the last item.
    pub fn open(source: &Source, capture: &Capture) -> Result<Self, Error> {
        if let Some(files) = source.ros_bag_files() {
            let ros_bag = RosBag::open(&files, capture.topic.as_deref(), capture.repeats)?;
            return Ok(Self(Reader::RosBag(Box::new(ros_bag))));
        }
        let capture = Capture { repeats: capture.repeats && source.is_stored(), ..capture.clone() };
        Self::of_ffmpeg(source, capture, set("camera_fps"), None)
    }

    /// `advice` says how to give the rate of a file that states none.
    fn of_ffmpeg(
        source: &Source,
        mut capture: Capture,
        advice: impl std::fmt::Display,
        seek: Option<Seek>,
    ) -> Result<Self, Error> {
        let mut warning = None;
        match source {
            Source::File(path) if !source.is_stored() || probe::lacks_rate(path)? => {
                let is_guessed = source.is_stored() && capture.camera_fps.is_none();
                warning = is_guessed
                    .then(|| message!("it states no frame rate, so 25 is a guess; {advice}"));
            }
            Source::File(_) => capture.camera_fps = None,
            Source::Camera(name) if capture.camera_format.is_none() && capture.is_past_usb_2() => {
                capture.camera_format = probe::offers_mjpeg(name)?.then(|| "mjpeg".into());
            }
            _ => {}
        }
        let mut decoder = Decoder::open(source, &capture, seek)?;
        decoder.warning = warning.map(|warning| Error::media(source.name(), warning));
        Ok(Self(Reader::Ffmpeg(Box::new(decoder))))
    }

    /// It has at least the frames of the excerpt. `fps` is the rate of a video that states none.
    pub(crate) fn of_media(
        media: &Media,
        fps: Option<f64>,
        excerpt: Excerpt,
    ) -> Result<Self, Error> {
        if let Media::RosBag { files, topic } = media {
            let ros_bag = RosBag::open(files, topic.as_deref(), false)?;
            return Ok(Self(Reader::RosBag(Box::new(ros_bag))));
        }
        if !excerpt.is_whole() {
            media.check_times_are_known(fps)?;
        }
        let source = Source::File(media.name().to_owned());
        let capture = Capture { camera_fps: fps, ..Capture::default() };
        Self::of_ffmpeg(&source, capture, set("fps"), Seek::plan(media.name(), excerpt)?)
    }

    /// A handle that ends it.
    pub fn stopper(&self) -> Stopper {
        match &self.0 {
            Reader::Ffmpeg(decoder) => decoder.stopper(),
            Reader::RosBag(ros_bag) => ros_bag.stopper.clone(),
        }
    }

    /// After the last frame: what was amiss with a source that could still be read to its end.
    pub fn take_warning(&mut self) -> Option<Error> {
        match &mut self.0 {
            Reader::Ffmpeg(decoder) => decoder.take_warning(),
            Reader::RosBag(ros_bag) => ros_bag.take_warning(),
        }
    }

    /// Seconds from the start of the file, and so of its sound, to the first frame, once that was read.
    pub(crate) fn first_frame_delay(&self) -> f64 {
        match &self.0 {
            Reader::Ffmpeg(decoder) => decoder.first_frame_delay(),
            Reader::RosBag(_) => 0.0,
        }
    }
}

impl Media {
    /// Checks that its times can be matched with the user's, such as those of events or labels. `fps` is the rate
    /// of a video that states none.
    ///
    /// # Errors
    /// If it is such a video, and there is no `fps`.
    pub fn check_times_are_known(&self, fps: Option<f64>) -> Result<(), Error> {
        if matches!(self, Self::Video(_)) && fps.is_none() && probe::lacks_rate(self.name())? {
            let cause =
                message!("it states no frame rate, so its times are unknown; {}", set("fps"));
            return Err(Error::media(self.name(), cause));
        }
        Ok(())
    }
}

impl Iterator for Video {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Reader::Ffmpeg(decoder) => decoder.next(),
            Reader::RosBag(ros_bag) => ros_bag.next(),
        }
    }
}
