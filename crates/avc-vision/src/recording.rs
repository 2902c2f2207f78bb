//! One person's features over a whole video or set of images.

use std::path::Path;

use avc_core::Av;
use avc_core::ndarray::{Array2, s};
use avc_features::{Track, limits, write_npy};

use crate::{Error, Extractor, Face, FaceFinder, Image, Media, Source, Tracker, Video};

/// Columns before the features: whole seconds, their fraction, head angle, and the extractor's own
/// arousal and valence. One `f32` would lose milliseconds after a few hours.
const LEADING: usize = 5;
/// Another face takes over if it is this many times as large.
const TAKEOVER: f32 = 1.5;

/// The features of one face in each frame, with NaN where it is not seen.
///
/// In an image that is the largest face. In a video it is the largest at first, and then the same
/// person, until they have been away for 5 s or another face is 1.5 times as large.
#[derive(Clone, Debug)]
pub struct Recording {
    rows: Array2<f32>,
}

impl Recording {
    /// Decodes the media one frame at a time. One of several images that is damaged is given to
    /// `on_bad_image`, and counts as a frame without a face.
    pub fn extract(
        media: &Media,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        on_bad_image: impl Fn(&Error),
    ) -> Result<Self, Error> {
        let (width, mut values) = (LEADING + extractor.width(), Vec::new());
        let mut add = |time: f64, found: Option<(&Image, &Face)>| {
            let end = values.len() + width;
            limits::check_spread(
                media.files().first().map_or(Path::new(""), |file| file),
                end / width,
                end / width,
                width,
            )?;
            values.extend([time.trunc() as f32, time.fract() as f32]);
            if let Some((image, face)) = found {
                let features = extractor.extract(image, face)?;
                if features.values.len() != extractor.width() {
                    return Err(Error::Network(format!(
                        "it gave {} features, and not its width of {}",
                        features.values.len(),
                        extractor.width()
                    )));
                }
                let Av { arousal, valence } = features.estimate.unwrap_or(Av::NAN);
                values.extend(
                    [face.head_angle(), arousal, valence].into_iter().chain(features.values),
                );
            }
            values.resize(end, f32::NAN);
            Ok::<_, Error>(())
        };
        match media {
            Media::Images(paths) => {
                for path in paths {
                    match Image::open(path) {
                        Ok(image) => {
                            add(f64::NAN, finder.find(&image)?.first().map(|face| (&image, face)))?
                        }
                        Err(error @ Error::Media { .. }) if paths.len() > 1 => {
                            add(f64::NAN, None).map(|()| on_bad_image(&error))?
                        }
                        Err(error) => return Err(error),
                    }
                }
            }
            Media::Video(path) => {
                let (mut tracker, mut followed) = (Tracker::new(finder), None);
                for frame in Video::open(&Source::File(path.clone()))? {
                    let frame = frame?;
                    let faces = tracker.push(frame.time, &frame.image)?;
                    followed = choose(&faces, followed.filter(|(id, _)| tracker.remembers(*id)));
                    add(
                        frame.time,
                        faces
                            .iter()
                            .find(|(id, _)| followed.is_some_and(|(own, _)| own == *id))
                            .map(|(_, face)| (&frame.image, face)),
                    )?;
                }
            }
        }
        Ok(Self {
            rows: Array2::from_shape_vec((values.len() / width, width), values)
                .map_err(|cause| Error::Network(cause.to_string()))?,
        })
    }

    /// Writes it as a `.npy` file, to be [`load`](Self::load)ed instead of extracted again.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Ok(write_npy(path, self.rows.view())?)
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let rows: Option<Array2<f32>> = avc_features::read_npy(path)?.into_dimensionality().ok();
        rows.filter(|rows| rows.ncols() > LEADING)
            .map(|rows| Self { rows })
            .ok_or_else(|| Error::media(path, "it holds no extracted features; delete it"))
    }

    /// The features with their head angles and, from a video, their times. Messages call it `source`.
    pub fn track(&self, source: &Path) -> Result<Track, Error> {
        let mut track = Track::named(source, self.rows.slice(s![.., LEADING..]).to_owned())?;
        track.set_head_angles(self.rows.column(2).to_vec())?;
        self.times().map_or(Ok(()), |times| track.set_times(times))?;
        Ok(track)
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.rows.nrows()
    }

    /// Each frame's time in seconds; `None` for images.
    pub fn times(&self) -> Option<Vec<f64>> {
        let times = self
            .rows
            .rows()
            .into_iter()
            .map(|row| ((f64::from(row[0]) + f64::from(row[1])) * 1e6).round() / 1e6);
        times.map(|time| time.is_finite().then_some(time)).collect()
    }

    /// Those of these frames that it has.
    #[must_use]
    pub fn part(&self, frames: std::ops::Range<usize>) -> Self {
        let end = frames.end.min(self.frames());
        Self { rows: self.rows.slice(s![frames.start.min(end)..end, ..]).to_owned() }
    }

    /// The extractor's own estimate for each frame; NaN if it has none.
    pub fn estimates(&self) -> Vec<Av> {
        self.rows.rows().into_iter().map(|row| Av { arousal: row[3], valence: row[4] }).collect()
    }
}

/// The id and the latest size of the face to follow.
fn choose(faces: &[(u64, Face)], followed: Option<(u64, f32)>) -> Option<(u64, f32)> {
    let sizes = || faces.iter().map(|(id, face)| (*id, face.bounds().size()));
    let followed =
        followed.map(|(id, size)| sizes().find(|(other, _)| *other == id).unwrap_or((id, size)));
    let largest = sizes().max_by(|a, b| a.1.total_cmp(&b.1));
    largest.filter(|(_, size)| followed.is_none_or(|(_, own)| *size > TAKEOVER * own)).or(followed)
}
