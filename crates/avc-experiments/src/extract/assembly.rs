//! Joins the kept features with their labels.

use std::path::Path;

use avc_core::ndarray::{Array2, Axis};
use avc_core::{Av, Clip, usable_rows};
use avc_datasets::{Entry, Labels, ManifestRow, ManifestWriter, Options, clip_at_rate};
use avc_features::{Cell, ErrorKind, FrontEnd, Track, safe_file_name, write_table};
use avc_vision::{Extractor, FaceQuality, Media, Recording};

use super::cache::Cache;
use super::draft::Draft;
use super::inputs::{Inputs, Sample};
use super::{ExtractionSummary, picking};
use crate::{Error, Event, Observer};

type Problem = avc_features::Error;

/// Times within this many seconds of a stretch's border count as on it.
const TOLERANCE: f64 = 1e-6;

enum Content {
    Bag { features: Array2<f32>, label: Av, estimates: Vec<Av> },
    Clip(Clip),
    Unlabelled(Array2<f32>),
}

struct Assembled {
    row: ManifestRow,
    content: Content,
    /// How well the face was seen, for each row of the features.
    faces: Vec<FaceQuality>,
}

pub(super) fn write(
    out: &Path,
    inputs: &Inputs,
    cache: &Cache,
    extractor: &dyn Extractor,
    options: &Options,
    observer: Observer,
) -> Result<ExtractionSummary, Error> {
    let draft = Draft::new(out)?;
    let mut assembly = Assembly {
        inputs,
        options,
        observer,
        out,
        folder: &draft.folder,
        writer: ManifestWriter::create(&draft.folder)?,
        summary: ExtractionSummary { left_out: inputs.left_out.clone(), ..Default::default() },
        warnings: Vec::new(),
        times: None,
    };
    for samples in inputs.samples.chunk_by(|a, b| a.media == b.media) {
        assembly.add_recording(samples, cache)?;
    }
    if assembly.summary.samples == 0 {
        let first_cause =
            assembly.summary.left_out.first().map_or("there are no labels", String::as_str);
        return Err(Error::Unsuitable(format!("nothing could be extracted: {first_cause}")));
    }
    let mut schema = inputs.schema.clone();
    schema.width = extractor.width();
    schema.extractor = Some(extractor.name().into());
    schema.names = extractor.feature_names();
    schema.fps = options.fps;
    // That step needs all of a person's recordings, so it waits until the dataset is read.
    schema.preparation.per_person = false;
    let Assembly { writer, summary, .. } = assembly;
    writer.finish(&schema)?;
    draft.publish(observer)?;
    Ok(summary)
}

/// Where time matters, a numbered frame that has no image keeps its place.
fn with_missing_frames(
    recording: Recording,
    sample: &Sample,
    options: &Options,
    observer: Observer,
) -> Result<Recording, String> {
    let is_whole_bag = sample
        .entry
        .as_ref()
        .is_some_and(|entry| entry.bag_label().is_some() && entry.stretch().is_none());
    let is_timed = !is_whole_bag && (sample.entry.is_some() || options.fps.is_some());
    if !is_timed {
        return Ok(recording);
    }
    let Ok(Some(media)) = Media::at(&sample.media) else { return Ok(recording) };
    let Some(frames) = media.frame_numbers() else { return Ok(recording) };
    observer(Event::Warning(&super::missing_frames(&sample.media, &frames)));
    // Everyone's recordings have their frames in place already.
    if recording.times().is_some() {
        return Ok(recording);
    }
    recording.at_frames(&sample.media, &frames).map_err(|error| error.to_string())
}

fn add(
    writer: &mut ManifestWriter,
    out: &Path,
    row: &ManifestRow,
    content: Content,
) -> Result<(), Error> {
    match content {
        Content::Clip(clip) => writer.add_clip(row, &clip)?,
        Content::Unlabelled(features) => writer.add_unlabelled(row, features.view())?,
        Content::Bag { features, label, estimates } => {
            writer.add_bag(row, features.view(), label)?;
            if estimates.iter().any(|estimate| estimate.is_valid()) {
                let path = out.join("estimates").join(safe_file_name(row.origin.id()) + ".csv");
                Labels::named(&path, estimates, None).write(&path)?;
            }
        }
    }
    Ok(())
}

fn write_faces(out: &Path, row: &ManifestRow, faces: &[FaceQuality]) -> Result<(), Error> {
    let path = out.join("faces").join(safe_file_name(row.origin.id()) + ".csv");
    let rows = faces.iter().enumerate().map(|(frame, face)| {
        vec![Cell::from(frame), face.detection_score.into(), face.face_size.into()]
    });
    Ok(write_table(&path, &["frame", "detection_score", "face_size"], rows)?)
}

/// For each of a track's rows, what belongs to the recording's frame that is nearest in time.
fn nearest(faces: &[FaceQuality], recorded: Option<Vec<f64>>, track: &Track) -> Vec<FaceQuality> {
    let Some((recorded, wanted)) = recorded.zip(track.times()) else {
        return faces.iter().copied().take(track.frames()).collect();
    };
    let borders: Vec<f64> = recorded.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    wanted.iter().map(|time| faces[borders.partition_point(|border| border < time)]).collect()
}

struct Assembly<'a> {
    inputs: &'a Inputs,
    options: &'a Options,
    observer: Observer<'a>,
    out: &'a Path,
    /// The draft's.
    folder: &'a Path,
    writer: ManifestWriter,
    summary: ExtractionSummary,
    warnings: Vec<String>,
    /// Of the present recording's frames.
    times: Option<Vec<f64>>,
}

impl Assembly<'_> {
    /// The samples share their recording.
    fn add_recording(&mut self, samples: &[Sample], cache: &Cache) -> Result<(), Error> {
        let media = &samples[0].media;
        let observer = self.observer;
        let warn =
            |warning: &str| observer(Event::Warning(&format!("{}: {warning}", media.display())));
        if let Some(cause) = cache.failure(media)? {
            for sample in samples {
                self.leave_out(sample, cause.clone());
            }
            return Ok(());
        }
        let Some(cast) = cache.cast(media)? else {
            let recording = cache.recording(media, None)?;
            if let Some(warning) = super::company_warning(media, &recording) {
                observer(Event::Warning(&warning));
            }
            return self.add_samples(samples, recording);
        };
        for doubt in &cast.doubts {
            warn(doubt);
        }
        let picks_nobody = samples[0].entry.as_ref().is_some_and(|entry| entry.pick().is_none());
        if cast.people > 1 && picks_nobody {
            warn(
                "each of its people gets its labels; a `person` column in the labels' table picks \
                 one",
            );
        }
        // It goes straight to its place, since a user needs it most when no label could be matched.
        cache.copy_contact_sheet(media, self.out)?;
        let picked = picking::pick(samples, cast.people, cache)?;
        for (sample, cause) in picked.unclear {
            self.leave_out(&sample, cause);
        }
        for (person, samples) in picked.of_people {
            self.add_samples(&samples, cache.recording(media, Some(person))?)?;
        }
        Ok(())
    }

    fn add_samples(&mut self, samples: &[Sample], recording: Recording) -> Result<(), Error> {
        let recording = with_missing_frames(recording, &samples[0], self.options, self.observer);
        self.times = recording.as_ref().ok().and_then(|recording| self.times_of(recording));
        for sample in samples {
            let made = match &recording {
                Ok(recording) => self.sample(sample, recording).map_err(|error| error.to_string()),
                Err(cause) => Err(cause.clone()),
            };
            for warning in self.warnings.drain(..) {
                (self.observer)(Event::Warning(&warning));
            }
            match made {
                Ok(Assembled { row, content, faces }) => {
                    add(&mut self.writer, self.folder, &row, content)?;
                    write_faces(self.folder, &row, &faces)?;
                    self.summary.samples += 1;
                }
                Err(cause) => self.leave_out(sample, cause),
            }
        }
        Ok(())
    }

    /// Its own, or else even ones at the given rate.
    fn times_of(&self, recording: &Recording) -> Option<Vec<f64>> {
        if let Some(times) = recording.times() {
            return Some(times);
        }
        let fps = self.options.fps?;
        Some((0..recording.frames()).map(|frame| frame as f64 / fps).collect())
    }

    fn leave_out(&mut self, sample: &Sample, cause: String) {
        (self.observer)(Event::Warning(&format!("{cause}; `{}` is left out", sample.origin.id())));
        self.summary.left_out.push(cause);
    }

    fn sample(&mut self, sample: &Sample, recording: &Recording) -> Result<Assembled, Error> {
        let entry = sample.entry.as_ref();
        let recording = self.stretch(sample, recording)?;
        let mut track = self.prepared(recording.track(&sample.media)?)?;
        let qualities = recording.qualities();
        let recorded_times = track.times();
        let mut row = ManifestRow::new(sample.origin.clone());
        row.part = entry.and_then(Entry::part);
        if let Some((label, comfort)) = entry.and_then(Entry::bag_label) {
            if !label.is_valid() {
                let cause = "its label is empty";
                return Err(Problem::new(ErrorKind::NoUsableFrames, &sample.media, cause).into());
            }
            let kept: Vec<usize> = usable_rows(track.features())
                .enumerate()
                .filter_map(|(frame, usable)| usable.then_some(frame))
                .collect();
            let estimates = recording.estimates();
            row.comfort = comfort;
            row.fps = track.fps();
            return Ok(Assembled {
                row,
                faces: kept.iter().map(|&frame| qualities[frame]).collect(),
                content: Content::Bag {
                    features: track.features().select(Axis(0), &kept),
                    label,
                    estimates: kept.iter().map(|&frame| estimates[frame]).collect(),
                },
            });
        }
        row.fps = self.options.fps.or(track.fps());
        if let Some(fps) = row.fps {
            track.resample(fps)?;
        }
        let labels = match entry {
            Some(entry) => entry.read_labels_with(self.inputs.schema.scale, self.options)?,
            None => None,
        };
        let Some(labels) = labels else {
            let faces = nearest(&qualities, recorded_times, &track);
            return Ok(Assembled {
                row,
                content: Content::Unlabelled(track.into_features()),
                faces,
            });
        };
        let labels = labels.align(&mut track, self.options, &mut self.warnings)?;
        let faces = nearest(&qualities, recorded_times, &track);
        let clip = clip_at_rate(sample.origin.clone(), track, labels, None)?;
        Ok(Assembled { row, content: Content::Clip(clip), faces })
    }

    /// The frames from a bag's `start` up to its `end`.
    fn stretch(&mut self, sample: &Sample, recording: &Recording) -> Result<Recording, Error> {
        let Some(stretch) = sample.entry.as_ref().and_then(Entry::stretch) else {
            return Ok(recording.clone());
        };
        let mismatch = |cause: String| Problem::new(ErrorKind::Mismatch, &sample.media, cause);
        let times = self.times.as_ref().ok_or_else(|| {
            mismatch("images have no times for `start` and `end`; set `fps`".into())
        })?;
        let first_from = |border: f64| times.partition_point(|&time| time < border - TOLERANCE);
        let frames = first_from(stretch.start)..first_from(stretch.end);
        let last = times.last().copied().unwrap_or_default();
        if frames.is_empty() {
            let cause = format!(
                "no frame lies between {} s and {} s; its last is at {last:.2} s",
                stretch.start, stretch.end
            );
            return Err(mismatch(cause).into());
        }
        if stretch.end.is_finite() && stretch.end > last + 1.0 {
            let cause =
                format!("a stretch ends at {} s, after its last frame at {last:.2} s", stretch.end);
            self.warnings.push(mismatch(cause).to_string());
        }
        Ok(recording.part(frames))
    }

    /// Counts the frames, and makes those invalid that are turned away.
    fn prepared(&mut self, mut track: Track) -> Result<Track, Problem> {
        if let Some(fps) = track.fps().or(self.options.fps) {
            track.set_fps(fps)?;
        }
        let schema = &self.inputs.schema;
        let angles = track.head_angles().unwrap_or_default();
        self.summary.frames += track.frames();
        self.summary.without_face += track.invalid_frames();
        self.summary.turned_away +=
            angles.iter().filter(|&&angle| schema.preparation.is_turned_away(angle)).count();
        FrontEnd::new(schema).prepare(&mut track)?;
        Ok(track)
    }
}
