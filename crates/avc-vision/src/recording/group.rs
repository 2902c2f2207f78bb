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
use super::{LEADING, Recording, row};
use crate::drawing::{Portrait, contact_sheet};
use crate::people::Grouping;
use crate::{Error, FaceStream, Frames, Image, Media, TrackedFace};

/// A portrait is taken again when it would have this many times the merit.
const BETTER_PORTRAIT: f32 = 1.1;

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
    face_size: f32,
}

/// Each person's features in each frame. People are numbered from 0 in order of first appearance, and then
/// from the left. The features wait in an unnamed temporary file, so a long video takes little memory.
#[derive(Debug)]
pub struct GroupRecording {
    file: File,
    width: usize,
    frames: Frames,
    people: Vec<Vec<Stored>>,
    portraits: Vec<Portrait>,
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
        let most_faces = if settings.everyone { usize::MAX } else { 1 };
        let mut store = Store::new(width, settings.keeps_portraits).map_err(in_temporary_file)?;
        let mut crowded_images = 0;
        stream.keep_history();
        let add_faces = |frame, time: Option<f64>, image: &Image| {
            let (faces, others) = match time {
                Some(time) => (stream.push(time, image)?, 0),
                None => stream.still(image, most_faces)?,
            };
            crowded_images += usize::from(others > 0);
            let time = time.unwrap_or(f64::NAN);
            faces
                .iter()
                .try_for_each(|face| store.add(frame, time, image, face))
                .map_err(in_temporary_file)
        };
        let frames =
            media.for_each_picture(settings.image_fps, &settings.cancel, observer, add_faces)?;

        let Grouping { people: tracklets, mut warnings } = match frames.times {
            Some(_) => stream.into_grouping(settings.people),
            None => by_rank(store.tracklets.len(), frames.count, crowded_images),
        };
        let mut people: Vec<_> =
            tracklets.iter().map(|own| (store.take_rows(own), store.take_portrait(own))).collect();
        if people.is_empty() {
            return Err(nobody_in(source, &warnings));
        }
        if !settings.everyone {
            let sizes = |(rows, _): &(Vec<Stored>, _)| {
                rows.iter().map(|own| (own.frame, own.face_size)).collect()
            };
            let (main, warning) = main_person(people.iter().map(sizes).collect(), frames.count);
            people = vec![people.swap_remove(main)];
            warnings.extend(warning);
        }
        for warning in warnings {
            warn(observer, message!("{}: {warning}", source.display()));
        }
        let (people, portraits): (Vec<_>, Vec<_>) = people.into_iter().unzip();
        let portraits = portraits.into_iter().flatten().collect();
        let file = store.file.into_inner().map_err(|cause| in_temporary_file(cause.into()))?;
        Ok(Self { file, width, frames, people, portraits })
    }

    /// The number of people.
    pub fn people(&self) -> usize {
        self.people.len()
    }

    /// When each frame is.
    pub fn frames(&self) -> &Frames {
        &self.frames
    }

    /// Whether this person is in any of these frames.
    pub fn shows(&self, person: usize, frames: Range<usize>) -> bool {
        !rows_within(&self.people, person, frames).is_empty()
    }

    /// One person in those of these frames that there are.
    ///
    /// # Errors
    /// If the temporary file cannot be read, or the features are past the limits of a track.
    pub fn recording(&mut self, person: usize, frames: Range<usize>) -> Result<Recording, Error> {
        let end = frames.end.min(self.frames.count);
        let frames = frames.start.min(end)..end;
        let pictures = self
            .frames
            .images
            .as_ref()
            .map_or(frames.len(), |names| names.iter().filter(|name| !name.is_empty()).count());
        limits::check_spread(Path::new("one person"), pictures, frames.len(), self.width)?;
        let mut rows = Array2::zeros((frames.len(), self.width));
        for (mut empty, frame) in rows.rows_mut().into_iter().zip(frames.clone()) {
            let time = self.frames.times.as_ref().map_or(f64::NAN, |times| times[frame]);
            empty.assign(&aview1(&row(time, None, self.width)));
        }
        let mut bytes = vec![0; size_of::<f32>() * self.width];
        for stored in rows_within(&self.people, person, frames.clone()) {
            let start = SeekFrom::Start((stored.row * bytes.len()) as u64);
            self.file.seek(start).map_err(in_temporary_file)?;
            self.file.read_exact(&mut bytes).map_err(in_temporary_file)?;
            let mut own = rows.row_mut(stored.frame - frames.start);
            for (value, bytes) in own.iter_mut().zip(bytes.as_chunks().0) {
                *value = f32::from_ne_bytes(*bytes);
            }
        }
        Ok(Recording::of_rows(rows))
    }

    /// Writes a PNG that shows who has which number. It is empty unless the portraits were kept.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_contact_sheet(&self, out: &Path) -> Result<(), Error> {
        contact_sheet(&self.portraits, out)
    }
}

fn rows_within(people: &[Vec<Stored>], person: usize, frames: Range<usize>) -> &[Stored] {
    let own = people.get(person).map(Vec::as_slice).unwrap_or_default();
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

/// The faces so far, by tracklet.
struct Store {
    file: BufWriter<File>,
    width: usize,
    rows: usize,
    tracklets: BTreeMap<usize, Vec<Stored>>,
    portraits: Option<BTreeMap<usize, Portrait>>,
}

impl Store {
    fn new(width: usize, keeps_portraits: bool) -> io::Result<Self> {
        Ok(Self {
            file: BufWriter::new(tempfile::tempfile()?),
            width,
            rows: 0,
            tracklets: BTreeMap::new(),
            portraits: keeps_portraits.then(BTreeMap::new),
        })
    }

    fn add(
        &mut self,
        frame: usize,
        time: f64,
        image: &Image,
        face: &TrackedFace,
    ) -> io::Result<()> {
        for value in row(time, Some(face), self.width) {
            self.file.write_all(&value.to_ne_bytes())?;
        }
        self.tracklets.entry(face.tracklet).or_default().push(Stored {
            frame,
            row: self.rows,
            face_size: face.face.size(),
        });
        self.rows += 1;
        if let Some(portraits) = &mut self.portraits {
            let is_outdone =
                |kept: &Portrait| Portrait::merit_of(face) > BETTER_PORTRAIT * kept.merit;
            if portraits.get(&face.tracklet).is_none_or(is_outdone) {
                portraits.insert(face.tracklet, Portrait::of(image, face));
            }
        }
        Ok(())
    }

    fn take_rows(&mut self, tracklets: &[usize]) -> Vec<Stored> {
        tracklets.iter().filter_map(|number| self.tracklets.remove(number)).flatten().collect()
    }

    fn take_portrait(&mut self, tracklets: &[usize]) -> Option<Portrait> {
        let portraits = self.portraits.as_mut()?;
        let own = tracklets.iter().filter_map(|number| portraits.remove(number));
        own.max_by(|a, b| a.merit.total_cmp(&b.merit))
    }
}
