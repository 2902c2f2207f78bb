//! Everyone's features over a whole video or set of images.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;

use avc_core::ndarray::{Array2, aview1};
use avc_features::limits;
use avc_jobs::{Cancel, FileError, Observer, message, set, warn};

use super::main_person::{main_person, nobody_in, other_faces};
use super::{LEADING, Posture, Presence, Recording, pictures_among, row};
use crate::drawing::{Portrait, contact_sheet};
use crate::people::Grouping;
use crate::{Error, Excerpt, FaceStream, Frames, Image, Media, Unreadable};

/// How a [`GroupRecording`] tells its people apart. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GroupSettings {
    /// Keeps every person. Otherwise it keeps the [main person](main_person), or each separate image's largest face.
    pub everyone: bool,
    /// How many people there are, if that is known.
    pub people: Option<NonZeroUsize>,
    /// Makes images the frames of one recording. Without it, each image's faces are numbered from its left.
    pub image_fps: Option<f64>,
    /// The frames to read.
    pub excerpt: Excerpt,
    /// Whether a small portrait of each person is kept, for the contact sheet.
    pub keeps_portraits: bool,
    /// Stops it between two frames.
    pub cancel: Cancel,
}

/// Where the row of one face in one frame is.
#[derive(Clone, Copy, Debug)]
struct Stored {
    frame: usize,
    row: usize,
    posture: Posture,
    unreadable: Option<Unreadable>,
}

/// The faces of a tracklet or of a person, in the order of their frames.
#[derive(Debug, Default)]
struct Seen {
    rows: Vec<Stored>,
    portrait: Option<Portrait>,
}

impl Seen {
    fn presence(&self) -> Presence {
        Presence(self.rows.iter().map(|own| (own.frame, own.posture)).collect())
    }
}

/// Each person's features in each frame. People are numbered from 0 in order of first appearance, and then
/// from the left. The features wait in an unnamed temporary file, so a long video takes little memory.
#[derive(Debug)]
pub struct GroupRecording {
    file: File,
    width: usize,
    /// The values of the stream's extras, which follow each row in the file.
    extras: usize,
    frames: Frames,
    people: Vec<Seen>,
}

impl GroupRecording {
    /// Decodes the media one frame at a time, and tells its people apart. The observer hears of damage that leaves
    /// the rest readable, and of what is uncertain about the people. Messages call it `source`.
    ///
    /// # Errors
    /// If the media cannot be read or shows nobody, a network fails, the temporary folder is full, or it is cancelled.
    pub fn read(
        source: &Path,
        media: &Media,
        mut stream: FaceStream,
        settings: &GroupSettings,
        observer: Observer,
    ) -> Result<Self, Error> {
        let width = LEADING + stream.width();
        let extras = stream.extra_names().len();
        let most_faces = if settings.everyone { usize::MAX } else { 1 };
        let mut file = BufWriter::new(tempfile::tempfile().map_err(in_temporary_file)?);
        let mut rows_written = 0;
        let mut tracklets: BTreeMap<usize, Seen> = BTreeMap::new();
        let mut crowded_images = 0;
        stream.keep_history();
        let add_faces = |frame, time: Option<f64>, image: &Image| -> Result<(), Error> {
            let (faces, others) = match time {
                Some(time) => (stream.push(time, image)?, 0),
                None => stream.still(image, most_faces)?,
            };
            crowded_images += usize::from(others > 0);
            for face in &faces {
                for value in
                    row(time.unwrap_or(f64::NAN), Some(face), width).iter().chain(&face.extras)
                {
                    file.write_all(&value.to_ne_bytes()).map_err(in_temporary_file)?;
                }
                let seen = tracklets.entry(face.tracklet).or_default();
                seen.rows.push(Stored {
                    frame,
                    row: rows_written,
                    posture: Posture::of(&face.face),
                    unreadable: face.features.as_ref().err().copied(),
                });
                rows_written += 1;
                let is_outdone = |kept: &Portrait| kept.is_outdone_by(face);
                if settings.keeps_portraits && seen.portrait.as_ref().is_none_or(is_outdone) {
                    seen.portrait = Some(Portrait::of(image, face));
                }
            }
            Ok(())
        };
        let GroupSettings { image_fps, excerpt, cancel, .. } = settings;
        let frames = media.for_each_picture(*image_fps, *excerpt, cancel, observer, add_faces)?;

        let Grouping { people, mut warnings } = match frames.times {
            Some(_) => stream.into_grouping(settings.people),
            None => by_rank(tracklets.len(), frames.count, crowded_images),
        };
        let mut people: Vec<Seen> =
            people.iter().map(|own| take_person(&mut tracklets, own)).collect();
        if people.is_empty() {
            return Err(nobody_in(source, &warnings));
        }
        if !settings.everyone {
            let presences = Vec::from_iter(people.iter().map(Seen::presence));
            let (main, warning) = main_person(&presences, frames.count);
            people = vec![people.swap_remove(main)];
            warnings.extend(warning);
        }
        for warning in warnings {
            warn(observer, message!("{}: {warning}", source.display()));
        }
        let file = file.into_inner().map_err(|cause| in_temporary_file(cause.into()))?;
        Ok(Self { file, width, extras, frames, people })
    }

    /// The number of people.
    pub fn people(&self) -> usize {
        self.people.len()
    }

    /// The numbers of those who are only [pictures](pictures_among).
    pub fn pictures(&self) -> Vec<usize> {
        if self.frames.times.is_none() {
            return Vec::new();
        }
        pictures_among(&Vec::from_iter(self.people.iter().map(Seen::presence)))
    }

    /// When each frame is.
    pub fn frames(&self) -> &Frames {
        &self.frames
    }

    /// Whether this person is in any of these frames.
    pub fn shows(&self, person: usize, frames: Range<usize>) -> bool {
        !rows_within(&self.people, person, frames).is_empty()
    }

    /// Why this person's face has no features in a frame that shows it.
    pub fn unreadable(&self, person: usize, frame: usize) -> Option<Unreadable> {
        rows_within(&self.people, person, frame..frame + 1).first()?.unreadable
    }

    /// One person in those of these frames that there are.
    ///
    /// # Errors
    /// If the temporary file cannot be read, or the features are past the limits of a track.
    pub fn recording(&mut self, person: usize, frames: Range<usize>) -> Result<Recording, Error> {
        let end = frames.end.min(self.frames.count);
        let frames = frames.start.min(end)..end;
        let pictures = match &self.frames.images {
            Some(names) => names.iter().filter(|name| !name.is_empty()).count(),
            None => frames.len(),
        };
        limits::check_spread(Path::new("one person"), pictures, frames.len(), self.width)?;
        let mut rows = Array2::zeros((frames.len(), self.width));
        for (mut empty, frame) in rows.rows_mut().into_iter().zip(frames.clone()) {
            let time = self.frames.times.as_ref().map_or(f64::NAN, |times| times[frame]);
            empty.assign(&aview1(&row(time, None, self.width)));
        }
        for stored in rows_within(&self.people, person, frames.clone()) {
            let values = self.read_row(stored.row)?;
            rows.row_mut(stored.frame - frames.start).assign(&aview1(&values[..self.width]));
        }
        Ok(Recording { rows })
    }

    /// The values of the stream's [`Extras`](crate::Extras) for this person, in a frame that shows them.
    ///
    /// # Errors
    /// If the temporary file cannot be read.
    pub fn extras(&mut self, person: usize, frame: usize) -> Result<Vec<f32>, Error> {
        match rows_within(&self.people, person, frame..frame + 1) {
            [stored] if self.extras > 0 => Ok(self.read_row(stored.row)?[self.width..].to_vec()),
            _ => Ok(vec![f32::NAN; self.extras]),
        }
    }

    fn read_row(&self, row: usize) -> Result<Vec<f32>, Error> {
        let mut bytes = vec![0; size_of::<f32>() * (self.width + self.extras)];
        let mut file = &self.file;
        file.seek(SeekFrom::Start((row * bytes.len()) as u64)).map_err(in_temporary_file)?;
        file.read_exact(&mut bytes).map_err(in_temporary_file)?;
        Ok(bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect())
    }

    /// Writes a PNG that shows who has which number. It is empty unless the portraits were kept.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_contact_sheet(&self, out: &Path) -> Result<(), Error> {
        let portraits = self.people.iter().filter_map(|seen| seen.portrait.as_ref());
        contact_sheet(&Vec::from_iter(portraits), out)
    }
}

fn rows_within(people: &[Seen], person: usize, frames: Range<usize>) -> &[Stored] {
    let Some(Seen { rows: own, .. }) = people.get(person) else { return &[] };
    let later = &own[own.partition_point(|stored| stored.frame < frames.start)..];
    &later[..later.partition_point(|stored| stored.frame < frames.end)]
}

/// In separate images, the tracklets are ranks from the left. In the `crowded` ones, faces were left out.
fn by_rank(ranks: usize, images: usize, crowded: usize) -> Grouping {
    let mut warnings = Vec::from_iter(other_faces(crowded, images));
    if images > 1 && ranks > 1 {
        warnings.push(message!(
            "these are separate images, so each one's faces are numbered from its left; if they \
             are the frames of one recording, {}",
            set("fps")
        ));
    }
    Grouping { people: (0..ranks).map(|rank| vec![rank]).collect(), warnings }
}

fn in_temporary_file(cause: io::Error) -> Error {
    FileError::at(&std::env::temp_dir())(cause).into()
}

/// Takes the tracklets of these numbers out, as one person with the best of their portraits.
fn take_person(tracklets: &mut BTreeMap<usize, Seen>, numbers: &[usize]) -> Seen {
    let mut rows = Vec::new();
    let mut portraits = Vec::new();
    for seen in numbers.iter().filter_map(|number| tracklets.remove(number)) {
        rows.extend(seen.rows);
        portraits.extend(seen.portrait);
    }
    let portrait = portraits.into_iter().max_by(|a, b| a.merit.total_cmp(&b.merit));
    Seen { rows, portrait }
}
