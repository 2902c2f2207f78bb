//! Images, folders of images, and video.

mod crop;
mod image;
mod video;

use std::path::{Path, PathBuf};

use avc_features::list_folder;

use crate::Error;
pub(crate) use crop::{Edge, Region, planes};
pub use image::Image;
pub use video::{Frame, Source, Stopper, Video};

const VIDEOS: [&str; 16] = [
    "3gp", "avi", "flv", "gif", "m2ts", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "mts", "ogv",
    "ts", "webm", "wmv",
];
const IMAGES: [&str; 3] = ["jpeg", "jpg", "png"];

fn is_one_of(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
    })
}

/// One recording on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Media {
    /// A video file.
    Video(PathBuf),
    /// One JPEG or PNG image, or those of a folder, with numbers in their names sorted as numbers.
    Images(Vec<PathBuf>),
}

impl Media {
    /// What `path` is, by the extensions; `None` if it is neither a video, an image nor a folder with images.
    pub fn at(path: &Path) -> Result<Option<Self>, Error> {
        if !path.is_dir() {
            let image = is_one_of(path, &IMAGES).then(|| Self::Images(vec![path.to_owned()]));
            return Ok(
                image.or_else(|| is_one_of(path, &VIDEOS).then(|| Self::Video(path.to_owned())))
            );
        }
        let mut images: Vec<(String, PathBuf)> =
            list_folder(path)?.into_iter().filter(|(_, path)| is_one_of(path, &IMAGES)).collect();
        images.sort_by_cached_key(|(name, _)| {
            let runs = name
                .as_bytes()
                .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
                .map(String::from_utf8_lossy);
            runs.map(|run| run.parse::<u128>().map_err(|_| run.to_lowercase())).collect::<Vec<_>>()
        });
        Ok((!images.is_empty())
            .then(|| Self::Images(images.into_iter().map(|(_, path)| path).collect())))
    }

    /// Decodes it, and gives `visit` each picture with its time, which a still image does not have. One of
    /// several images that is damaged goes to `on_bad_image`, and is visited as no picture.
    pub(crate) fn for_each_picture(
        &self,
        on_bad_image: impl Fn(&Error),
        mut visit: impl FnMut(Option<f64>, Option<&Image>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self {
            Self::Video(path) => {
                for frame in Video::open(&Source::File(path.clone()))? {
                    let frame = frame?;
                    visit(Some(frame.time), Some(&frame.image))?;
                }
            }
            Self::Images(paths) => {
                for path in paths {
                    match Image::open(path) {
                        Ok(image) => visit(None, Some(&image))?,
                        Err(error @ Error::Media { .. }) if paths.len() > 1 => {
                            on_bad_image(&error);
                            visit(None, None)?;
                        }
                        Err(error) => return Err(error),
                    }
                }
            }
        }
        Ok(())
    }

    /// Its files.
    pub fn files(&self) -> &[PathBuf] {
        match self {
            Self::Video(path) => std::slice::from_ref(path),
            Self::Images(paths) => paths,
        }
    }
}
