//! Where video comes from.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use avc_jobs::given;
use serde::{Deserialize, Serialize};

use super::probe;
use crate::Media;

/// Where video comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A file, or the folder of a ROS 2 bag.
    File(PathBuf),
    /// A camera, by its name for ffmpeg: `/dev/video0` on Linux, `0` on macOS, `video=NAME` on Windows.
    Camera(String),
    /// A URL that ffmpeg reads, such as `rtsp://...`.
    Stream(String),
    /// A stream that ffmpeg reads from this process's standard input. Its frames keep their own times.
    StandardInput,
    /// The images on this topic of a ROS 2 network.
    Topic(String),
}

impl Source {
    /// A number or a camera's name, a URL, `ros2:TOPIC`, `-` for standard input, or else a file.
    ///
    /// ```
    /// use avc_vision::Source;
    ///
    /// assert!(matches!(Source::named("0"), Source::Camera(_)));
    /// assert!(matches!(Source::named("rtsp://localhost/room"), Source::Stream(_)));
    /// assert_eq!(Source::named("talk.mp4"), Source::File("talk.mp4".into()));
    /// ```
    pub fn named(name: impl Into<OsString>) -> Self {
        let name = name.into();
        let text = name.to_str().unwrap_or_default();
        let is_number = text.parse::<u8>().is_ok();
        let is_camera =
            ["/dev/video", "/dev/v4l/", "video="].iter().any(|start| text.starts_with(start));
        if text == "-" {
            Self::StandardInput
        } else if let Some(topic) = text.strip_prefix("ros2:") {
            Self::Topic(format!("/{}", topic.trim_start_matches('/')))
        } else if text.contains("://") {
            Self::Stream(text.into())
        } else if is_number && cfg!(target_os = "linux") {
            Self::Camera(format!("/dev/video{text}"))
        } else if is_number || is_camera {
            Self::Camera(text.into())
        } else {
            Self::File(name.into())
        }
    }

    /// Its files, if it is a ROS bag.
    pub(super) fn ros_bag_files(&self) -> Option<Vec<PathBuf>> {
        let Self::File(path) = self else { return None };
        let Ok(Some(Media::RosBag { files, .. })) = Media::at(path) else { return None };
        Some(files)
    }

    /// What messages call it.
    pub(super) fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Camera(name) | Self::Stream(name) | Self::Topic(name) => Path::new(name),
            Self::StandardInput => Path::new("standard input"),
        }
    }

    /// Whether it is all there already, unlike a camera, a stream or a named pipe.
    pub(super) fn is_stored(&self) -> bool {
        matches!(self, Self::File(path) if path.is_file())
    }
}

/// How an RTSP stream's packets travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RtspTransport {
    /// None is lost, and firewalls let them pass.
    Tcp,
    /// With less delay.
    Udp,
}

/// What a camera, a stream or a file is asked for. Start from the default, which leaves it to them, and set fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Capture {
    /// A camera's frames a second. On macOS, which needs one, the default is 30. For standard input or a file, the
    /// rate of frames that have no timestamps.
    pub camera_fps: Option<f64>,
    /// A camera's width and height.
    pub camera_size: Option<(u32, u32)>,
    /// A camera's format, by its name for ffmpeg. On Linux the default is `mjpeg` where raw frames would not fit through USB 2.
    pub camera_format: Option<String>,
    /// How the packets of an `rtsp://` stream travel.
    pub rtsp_transport: Option<RtspTransport>,
    /// The topic of a ROS bag's images, if it has several.
    pub topic: Option<String>,
    /// Plays a file again and again. Its frames' numbers and times go on rising.
    #[serde(rename = "loop")]
    pub repeats: bool,
}

impl Capture {
    /// Whether raw frames of the size and rate that it asks for are more than the 24 MB/s that such a camera gets.
    pub(super) fn is_past_usb_2(&self) -> bool {
        let pixels =
            self.camera_size.map_or(0.0, |(width, height)| f64::from(width) * f64::from(height));
        2.0 * pixels * self.camera_fps.unwrap_or(30.0) > 24e6
    }

    /// The names of the settings that are given, and have no effect on this source.
    pub fn idle_settings(&self, source: &Source) -> Vec<&'static str> {
        let is_camera = matches!(source, Source::Camera(_));
        let is_rtsp = matches!(source, Source::Stream(url) if url.starts_with("rtsp"));
        let is_ros_bag = source.ros_bag_files().is_some();
        let takes_fps = match source {
            Source::File(path) => {
                !source.is_stored() && !is_ros_bag || probe::lacks_rate(path).unwrap_or(true)
            }
            other => is_camera || *other == Source::StandardInput,
        };
        given([
            ("camera_fps", self.camera_fps.is_some() && !takes_fps),
            ("camera_size", self.camera_size.is_some() && !is_camera),
            ("camera_format", self.camera_format.is_some() && !is_camera),
            ("rtsp_transport", self.rtsp_transport.is_some() && !is_rtsp),
            ("topic", self.topic.is_some() && !is_ros_bag),
            ("loop", self.repeats && !source.is_stored() && !is_ros_bag),
        ])
    }
}
