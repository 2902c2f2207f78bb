//! Everyone's features over a whole video or set of images.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;

use avc_core::FileError;
use avc_core::ndarray::{Array2, aview1};
use avc_features::limits;

use super::{LEADING, Recording, row};
use crate::drawing::{Portrait, contact_sheet};
use crate::people::Grouping;
use crate::{Error, FaceStream, Image, Media, TrackedFace};

/// A portrait is taken again when it would have this many times the merit.
const BETTER_PORTRAIT: f32 = 1.1;

/// How a [`GroupRecording`] tells its people apart. Start from the default and set fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GroupSettings {
    /// How many people there are, if that is known.
    pub people: Option<NonZeroUsize>,
    /// Makes images the frames of one recording. Without it, each image's faces are numbered from its left.
    pub image_fps: Option<f64>,
    /// Whether a small portrait of each person is kept, for the contact sheet.
    pub keeps_portraits: bool,
}

/// Where the row of one face in one frame is.
#[derive(Clone, Copy, Debug)]
struct Stored {
    frame: usize,
    row: usize,
}

/// Each person's features in each frame. People are numbered from 0 in order of first appearance, and then
/// from the left. The features wait in an unnamed temporary file, so a long video takes little memory.
///
/// ```no_run
/// use avc_vision::{FaceFinder, FaceModel, FaceStream, Follow, GroupRecording, GroupSettings, Media, Runtime};
///
/// let finder = FaceFinder::load(Runtime::default())?;
/// let extractor = FaceModel::built_in();
/// let stream = FaceStream::new(&finder, &extractor, Follow::Everyone { max_angle: 90.0 });
/// let media = Media::Video("talk.mp4".into());
/// let mut group = GroupRecording::of_stream(&media, stream, GroupSettings::default(), |_| ())?;
/// for person in 0..group.people() {
///     let recording = group.recording(person, 0..group.frames())?;
///     println!("{:?}", recording.qualities()[0].bounds);
/// }
/// # Ok::<(), avc_vision::Error>(())
/// ```
#[derive(Debug)]
pub struct GroupRecording {
    file: File,
    width: usize,
    /// NaN for separate images.
    times: Vec<f64>,
    first_stamp: Option<f64>,
    people: Vec<Vec<Stored>>,
    portraits: Vec<Portrait>,
    doubts: Vec<String>,
}

impl GroupRecording {
    /// Decodes the media one frame at a time, through a stream that follows everyone. `on_bad_image` hears of
    /// damage that leaves the rest readable.
    ///
    /// # Errors
    /// If the media cannot be read, a network fails, or the temporary folder is full.
    pub fn of_stream(
        media: &Media,
        mut stream: FaceStream,
        settings: GroupSettings,
        on_bad_image: impl Fn(&Error),
    ) -> Result<Self, Error> {
        let source = media.name();
        let width = LEADING + stream.extractor().width();
        let numbers = settings.image_fps.and_then(|_| media.frame_numbers());
        if let Some(&last) = numbers.as_ref().and_then(|numbers| numbers.last()) {
            limits::check_spread(source, media.files().len(), last.saturating_add(1), width)?;
        }
        let mut numbers = numbers.into_iter().flatten();
        let image_time = |frame: usize| settings.image_fps.map(|fps| frame as f64 / fps);
        let mut store = Store::new(width, settings.keeps_portraits).map_err(in_temporary_file)?;
        let mut times = Vec::new();
        stream.keep_history();
        let first_stamp = media.for_each_picture(on_bad_image, |time, image| {
            let frame = numbers.next().unwrap_or(times.len());
            limits::check_spread(source, frame + 1, frame + 1, 1)?;
            times.extend((times.len()..frame).filter_map(image_time));
            let time = time.or(image_time(frame));
            times.push(time.unwrap_or(f64::NAN));
            let Some(image) = image else { return Ok(()) };
            for face in stream.push(time, image)? {
                store.add(frame, times[frame], image, &face).map_err(in_temporary_file)?;
            }
            Ok(())
        })?;

        let grouping = if times.iter().any(|time| time.is_nan()) {
            by_rank(store.tracklets.len(), times.len())
        } else {
            stream.into_grouping(settings.people)
        };
        let people = grouping.people.iter().map(|own| store.take_rows(own)).collect();
        let portraits = grouping.people.iter().filter_map(|own| store.take_portrait(own)).collect();
        let file = store.file.into_inner().map_err(|cause| in_temporary_file(cause.into()))?;
        Ok(Self { file, width, times, first_stamp, people, portraits, doubts: grouping.doubts })
    }

    /// The number of people, which may be 0.
    pub fn people(&self) -> usize {
        self.people.len()
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.times.len()
    }

    /// Each frame's time in seconds; `None` for separate images.
    pub fn times(&self) -> Option<&[f64]> {
        self.times.iter().all(|time| time.is_finite()).then_some(&self.times)
    }

    /// The [stamp](crate::Frame::stamp) at the time 0, if it is of a ROS bag.
    pub fn first_stamp(&self) -> Option<f64> {
        self.first_stamp
    }

    /// What a user should know of how the people were told apart.
    pub fn doubts(&self) -> &[String] {
        &self.doubts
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
        let end = frames.end.min(self.frames());
        let frames = frames.start.min(end)..end;
        limits::check_spread(Path::new("one person"), frames.len(), frames.len(), self.width)?;
        let mut rows = Array2::zeros((frames.len(), self.width));
        for (mut empty, &time) in rows.rows_mut().into_iter().zip(&self.times[frames.clone()]) {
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

/// In separate images, the tracklets are ranks from the left.
fn by_rank(ranks: usize, images: usize) -> Grouping {
    let mut doubts = Vec::new();
    if images > 1 {
        let doubt = "these are separate images, so each one's faces are numbered from its left; \
                     if they are the frames of one recording, set `fps`";
        doubts.push(doubt.to_owned());
    }
    Grouping { people: (0..ranks).map(|rank| vec![rank]).collect(), doubts }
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
        self.tracklets.entry(face.tracklet).or_default().push(Stored { frame, row: self.rows });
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
