//! Images, folders of images, and video.

mod crop;
mod excerpt;
mod frames;
mod image;
mod numbering;
mod ros;
mod video;

use std::path::{Path, PathBuf};

use avc_features::list_folder;

use crate::Error;
pub(crate) use crop::{Edge, Region};
pub use excerpt::Excerpt;
pub use frames::Frames;
pub use image::Image;
pub use ros::{MarkedStretch, RosHeader, RosImage, RosMark, RosMessage, marked_stretches};
pub(crate) use video::Encoder;
pub use video::{Capture, Frame, RtspTransport, Source, Stopper, Video, container_of};

const VIDEOS: &[&str] = &[
    "264", "265", "3g2", "3gp", "asf", "avi", "divx", "dv", "f4v", "flv", "gif", "h264", "h265",
    "hevc", "m2ts", "m2v", "m4v", "mjpeg", "mjpg", "mkv", "mod", "mov", "mp4", "mpeg", "mpg",
    "mts", "mxf", "nut", "ogv", "qt", "rm", "ts", "vob", "webm", "wmv", "y4m",
];
/// Videos without a container, which need not state their rate.
const BARE_STREAMS: &[&str] = &["264", "265", "h264", "h265", "hevc", "mjpeg", "mjpg"];
const IMAGES: &[&str] = &["bmp", "jfif", "jpeg", "jpg", "pgm", "png", "ppm", "tif", "tiff", "webp"];
/// What lies beside recordings, and is none.
const OTHER_FILES: &[&str] = &[
    "aac",
    "csv",
    "doc",
    "docx",
    "eaf",
    "flac",
    "hog",
    "htm",
    "html",
    "ini",
    "json",
    "log",
    "m",
    "m4a",
    "mat",
    "md",
    "mp3",
    "npy",
    "npz",
    "onnx",
    "pdf",
    "pkl",
    "pts",
    "py",
    "r",
    "safetensors",
    "sh",
    "srt",
    "svg",
    "toml",
    "tsv",
    "txt",
    "vtt",
    "wav",
    "xls",
    "xlsx",
    "xml",
    "yaml",
    "yml",
    "zip",
];

fn is_one_of(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
    })
}

/// A folder's files with these extensions. Numbers in their names are sorted as numbers.
fn in_order(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let mut files = list_folder(folder)?;
    files.retain(|(_, path)| is_one_of(path, extensions));
    files.sort_by_cached_key(|(name, _)| natural_key(name));
    Ok(files.into_iter().map(|(_, path)| path).collect())
}

/// A run of digits or of other characters in a name. Numbers sort before text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NamePart {
    Number(u128),
    Text(String),
}

fn natural_key(name: &str) -> Vec<NamePart> {
    let part = |run: &[u8]| {
        let run = String::from_utf8_lossy(run);
        match run.parse() {
            Ok(number) => NamePart::Number(number),
            Err(_) => NamePart::Text(run.to_lowercase()),
        }
    };
    numbering::runs(name).into_iter().map(part).collect()
}

/// One recording on disk.
///
/// ```
/// use avc_vision::Media;
///
/// assert_eq!(Media::at("talk.mp4".as_ref())?, Some(Media::Video("talk.mp4".into())));
/// assert_eq!(Media::at("notes.txt".as_ref())?, None);
/// # Ok::<(), avc_vision::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Media {
    /// A video file.
    Video(PathBuf),
    /// One image, or those of a folder, with numbers in their names sorted as numbers.
    Images(Vec<PathBuf>),
    /// The images of a ROS bag.
    #[non_exhaustive]
    RosBag {
        /// One file, or the parts of a split bag in order.
        files: Vec<PathBuf>,
        /// The topic of its images, which is needed if several have some.
        topic: Option<String>,
    },
}

impl Media {
    /// The formats that are read, for messages.
    pub const FORMATS: &str = "JPEG, PNG, BMP, WebP, TIFF and PNM images, videos such as MP4, \
                               MOV, MKV, WebM, AVI and MXF, and ROS bags as .mcap, .db3 and .bag";

    /// Whether a file may be a recording in a format that is not read, by its extension.
    pub fn is_unknown(path: &Path) -> bool {
        path.extension().is_some()
            && path.is_file()
            && !ros::is_ros_bag_file(path)
            && ![VIDEOS, IMAGES, OTHER_FILES].iter().any(|known| is_one_of(path, known))
    }

    /// How to make such a file readable, if its format is a common one.
    pub fn advice_for(path: &Path) -> Option<&'static str> {
        is_one_of(path, &["heic", "heif", "hif"]).then_some(
            "HEIC photos are not read; `heif-convert IN.heic OUT.jpg`, or on macOS `sips -s format jpeg IN.heic \
             --out OUT.jpg`, converts them",
        )
    }

    /// Whether a file is a video without a container, whose times may depend on the rate that is given for it.
    pub fn is_bare_stream(path: &Path) -> bool {
        is_one_of(path, BARE_STREAMS)
    }

    /// What `path` is, by the extensions; `None` if it is neither a video, a ROS bag, an image nor a folder with images.
    ///
    /// # Errors
    /// If it is a folder that cannot be listed.
    pub fn at(path: &Path) -> Result<Option<Self>, Error> {
        if !path.is_dir() {
            let file = path.to_owned();
            if ros::is_ros_bag_file(path) {
                return Ok(Some(Self::RosBag { files: vec![file], topic: None }));
            }
            if is_one_of(path, IMAGES) {
                return Ok(Some(Self::Images(vec![file])));
            }
            return Ok(is_one_of(path, VIDEOS).then_some(Self::Video(file)));
        }
        if let Some(files) = ros::parts_in(path)? {
            return Ok(Some(Self::RosBag { files, topic: None }));
        }
        let images = in_order(path, IMAGES)?;
        Ok((!images.is_empty()).then_some(Self::Images(images)))
    }

    /// Its files.
    pub fn files(&self) -> &[PathBuf] {
        match self {
            Self::Video(path) => std::slice::from_ref(path),
            Self::Images(paths) | Self::RosBag { files: paths, .. } => paths,
        }
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> &Path {
        self.files().first().map_or(Path::new(""), |file| file)
    }

    /// Whether its frames have times: a video or a ROS bag.
    pub fn is_video(&self) -> bool {
        !matches!(self, Self::Images(_))
    }

    /// Chooses a ROS bag's topic. Other media stay as they are.
    #[must_use]
    pub fn with_topic(mut self, wanted: Option<&str>) -> Self {
        if let Self::RosBag { topic, .. } = &mut self {
            *topic = wanted.map(str::to_owned);
        }
        self
    }
}
