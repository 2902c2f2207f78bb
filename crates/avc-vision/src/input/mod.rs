//! Images, folders of images, and video.

mod crop;
mod image;
mod numbering;
mod video;

use std::path::{Path, PathBuf};

use avc_features::list_folder;

use crate::Error;
pub(crate) use crop::{Edge, Region};
pub use image::Image;
pub(crate) use video::Encoder;
pub use video::{Capture, Frame, RtspTransport, Source, Stopper, Video};

const VIDEOS: &[&str] = &[
    "264", "265", "3g2", "3gp", "asf", "avi", "divx", "dv", "f4v", "flv", "gif", "h264", "h265",
    "hevc", "m2ts", "m2v", "m4v", "mjpeg", "mjpg", "mkv", "mod", "mov", "mp4", "mpeg", "mpg",
    "mts", "mxf", "nut", "ogv", "qt", "rm", "ts", "vob", "webm", "wmv", "y4m",
];
const BAGS: &[&str] = &["mcap"];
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

pub(crate) fn is_one_of(path: &Path, extensions: &[&str]) -> bool {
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
    Bag {
        /// One `.mcap` file, or those of a ROS 2 bag's folder in order.
        files: Vec<PathBuf>,
        /// It is needed if several topics have images.
        topic: Option<String>,
    },
}

impl Media {
    /// The formats that are read, for messages.
    pub const FORMATS: &str = "JPEG, PNG, BMP, WebP, TIFF and PNM images, videos such as MP4, \
                               MOV, MKV, WebM, AVI and MXF, and ROS bags as MCAP";

    /// Whether a file may be a recording in a format that is not read, by its extension.
    pub fn is_unknown(path: &Path) -> bool {
        path.extension().is_some()
            && path.is_file()
            && ![VIDEOS, IMAGES, BAGS, OTHER_FILES].iter().any(|known| is_one_of(path, known))
    }

    /// For images that are the numbered frames of one recording and skip some: each one's frame, from 0.
    pub fn frame_numbers(&self) -> Option<Vec<usize>> {
        match self {
            Self::Images(paths) => numbering::frames_with_gaps(paths),
            Self::Video(_) | Self::Bag { .. } => None,
        }
    }

    /// What `path` is, by the extensions; `None` if it is neither a video, a ROS bag, an image nor a folder with images.
    ///
    /// # Errors
    /// If it is a folder that cannot be listed.
    pub fn at(path: &Path) -> Result<Option<Self>, Error> {
        if !path.is_dir() {
            let file = path.to_owned();
            let media = if is_one_of(path, BAGS) {
                Some(Self::Bag { files: vec![file], topic: None })
            } else if is_one_of(path, IMAGES) {
                Some(Self::Images(vec![file]))
            } else if is_one_of(path, VIDEOS) {
                Some(Self::Video(file))
            } else {
                None
            };
            return Ok(media);
        }
        let files = in_order(path, BAGS)?;
        if !files.is_empty() && path.join("metadata.yaml").exists() {
            return Ok(Some(Self::Bag { files, topic: None }));
        }
        let images = in_order(path, IMAGES)?;
        Ok((!images.is_empty()).then_some(Self::Images(images)))
    }

    /// Decodes it, and gives `visit` each picture with its time, which a still image does not have. Damage
    /// that leaves the rest readable goes to `on_damage`; such an image is visited as no picture. It gives
    /// the stamp of a ROS bag's first frame.
    pub(crate) fn for_each_picture(
        &self,
        on_damage: impl Fn(&Error),
        mut visit: impl FnMut(Option<f64>, Option<&Image>) -> Result<(), Error>,
    ) -> Result<Option<f64>, Error> {
        let mut first_stamp = None;
        match self {
            Self::Video(_) | Self::Bag { .. } => {
                let mut video = Video::of_media(self)?;
                video.for_each_ahead(|frame| {
                    first_stamp = first_stamp.or(frame.stamp);
                    visit(Some(frame.time), Some(&frame.image))
                })?;
                if let Some(warning) = video.take_warning() {
                    on_damage(&warning);
                }
            }
            Self::Images(paths) => {
                for path in paths {
                    match Image::open(path) {
                        Ok(image) => visit(None, Some(&image))?,
                        Err(Error::Media { path, cause }) if paths.len() > 1 => {
                            let cause = format!("{cause}; it counts as a frame without a face");
                            on_damage(&Error::media(&path, cause));
                            visit(None, None)?;
                        }
                        Err(error) => return Err(error),
                    }
                }
            }
        }
        Ok(first_stamp)
    }

    /// Its files.
    pub fn files(&self) -> &[PathBuf] {
        match self {
            Self::Video(path) => std::slice::from_ref(path),
            Self::Images(paths) | Self::Bag { files: paths, .. } => paths,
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
        if let Self::Bag { topic, .. } = &mut self {
            *topic = wanted.map(str::to_owned);
        }
        self
    }
}
