//! Joins the kept features with their labels.

use std::path::Path;

use avc_core::ndarray::{Array2, Axis};
use avc_core::{Av, Clip, usable_rows};
use avc_datasets::{Entry, Labels, ManifestRow, ManifestWriter, Options, clip_at_rate};
use avc_features::{Cell, ErrorKind, FrontEnd, Track, safe_file_name, write_table};
use avc_jobs::{Draft, Message, Observer, message, set, warn};
use avc_vision::{Extractor, FaceQuality, Media, Recording};

use super::cache::Cache;
use super::inputs::{Inputs, Sample};
use super::publish::publish;
use super::{ExtractionSummary, picking};
use crate::Error;
use crate::recordings::frames_within;

type Problem = avc_features::Error;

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
        failed: Vec::new(),
        folder: draft.path(),
        writer: ManifestWriter::create(draft.path())?.with_only(inputs.schema.only),
        summary: ExtractionSummary { left_out: inputs.left_out.clone(), ..Default::default() },
        warnings: Vec::new(),
        times: None,
    };
    for samples in inputs.samples.chunk_by(|a, b| a.media == b.media) {
        assembly.add_recording(samples, cache)?;
    }
    if assembly.summary.samples == 0 {
        let first_cause =
            assembly.summary.left_out.first().cloned().unwrap_or("there are no labels".into());
        return Err(Error::Unsuitable(message!("nothing could be extracted: {first_cause}")));
    }
    let mut schema = inputs.schema.clone();
    schema.width = extractor.width();
    schema.extractor = Some(extractor.name().into());
    schema.names = extractor.feature_names();
    schema.fps = options.fps;
    // That step needs all of a person's recordings, so it waits until the dataset is read.
    schema.preparation.per_person = false;
    let Assembly { writer, summary, failed, .. } = assembly;
    writer.finish(&schema)?;
    publish(draft.path(), out, &failed, observer)?;
    Ok(summary)
}

/// Where time matters, a rate must be known, and a numbered frame that has no image keeps its place.
fn with_true_times(
    recording: Recording,
    sample: &Sample,
    fps: Option<f64>,
    observer: Observer,
) -> Result<Recording, Error> {
    let is_whole_bag = |entry: &Entry| entry.bag_label().is_some() && entry.stretch().is_none();
    if sample.entry.as_ref().is_some_and(is_whole_bag) {
        return Ok(recording);
    }
    let Ok(Some(media)) = Media::at(&sample.media) else { return Ok(recording) };
    media.check_times_are_known(fps)?;
    // Images with a rate have their frames in place already.
    if sample.entry.is_none() || recording.times().is_some() {
        return Ok(recording);
    }
    let Some(frames) = media.frame_numbers(observer) else { return Ok(recording) };
    Ok(recording.at_frames(&sample.media, &frames)?)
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
        vec![Cell::from(frame), face.detection_score.into(), face.bounds.size().into()]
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
    /// The ids of the samples whose recording could not be read.
    failed: Vec<String>,
    /// The draft's.
    folder: &'a Path,
    writer: ManifestWriter,
    summary: ExtractionSummary,
    warnings: Vec<Message>,
    /// The times of the present recording's frames.
    times: Option<Vec<f64>>,
}

impl Assembly<'_> {
    /// The samples share their recording.
    fn add_recording(&mut self, samples: &[Sample], cache: &Cache) -> Result<(), Error> {
        let media = &samples[0].media;
        let people = cache.people(media)?;
        if people.count == 0 {
            for sample in samples {
                self.failed.push(sample.origin.id().into());
                self.leave_out(sample, people.warnings.first().cloned().unwrap_or_default());
            }
            return Ok(());
        }
        people.warnings.iter().for_each(|warning| warn(self.observer, warning));
        let picked = if self.inputs.everyone {
            picking::among_everyone(samples, &people, cache)?
        } else {
            picking::followed(samples, &people)
        };
        if let Some(warning) = picked.warning {
            warn(self.observer, message!("{}: {warning}", media.display()));
        }
        for (sample, cause) in picked.unclear {
            self.leave_out(&sample, cause);
        }
        for (person, samples) in picked.of_people {
            self.add_samples(&samples, cache.recording(media, person)?)?;
        }
        Ok(())
    }

    fn add_samples(&mut self, samples: &[Sample], recording: Recording) -> Result<(), Error> {
        let recording = with_true_times(recording, &samples[0], self.options.fps, self.observer);
        self.times = recording.as_ref().ok().and_then(Recording::times);
        for sample in samples {
            let made = match &recording {
                Ok(recording) => self.sample(sample, recording).map_err(Message::of),
                Err(cause) => Err(Message::of(cause)),
            };
            for warning in self.warnings.drain(..) {
                warn(self.observer, warning);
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

    fn leave_out(&mut self, sample: &Sample, cause: Message) {
        warn(self.observer, message!("{cause}; `{}` is left out", sample.origin.id()));
        self.summary.left_out.push(cause);
    }

    fn sample(&mut self, sample: &Sample, recording: &Recording) -> Result<Assembled, Error> {
        let entry = sample.entry.as_ref();
        let recording = self.stretch(sample, recording)?;
        let mut track = self.prepared(recording.track(&sample.media)?)?;
        let qualities = recording.qualities();
        let recorded_times = track.times();
        let mut row = ManifestRow::new(sample.origin.clone());
        row.has_subject = entry.is_some_and(Entry::has_subject);
        row.part = entry.and_then(Entry::part);
        if let Some((label, comfort)) = entry.and_then(Entry::bag_label) {
            let label = self.inputs.schema.doubled(label);
            if !label.is_valid() {
                let cause = "its label is empty";
                return Err(Problem::new(ErrorKind::NoUsableFrames, &sample.media, cause).into());
            }
            let kept: Vec<usize> = usable_rows(track.features())
                .enumerate()
                .filter_map(|(frame, usable)| usable.then_some(frame))
                .collect();
            let estimates = recording.extractor_estimates();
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
            Some(entry) => entry.read_labels(self.inputs.schema.scale, self.options)?,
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
        labels.check_dimensions(self.inputs.schema.only)?;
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
        let mismatch = |cause: Message| Problem::new(ErrorKind::Mismatch, &sample.media, cause);
        let times = self.times.as_ref().ok_or_else(|| {
            mismatch(message!("images have no times for `start` and `end`; {}", set("fps")))
        })?;
        let frames = frames_within(times, &stretch);
        let last = times.last().copied().unwrap_or_default();
        if frames.is_empty() {
            let cause = message!(
                "no frame lies between {} s and {} s; its last is at {last:.2} s",
                stretch.start,
                stretch.end
            );
            return Err(mismatch(cause).into());
        }
        if stretch.end.is_finite() && stretch.end > last + 1.0 {
            let cause = message!(
                "a stretch ends at {} s, after its last frame at {last:.2} s",
                stretch.end
            );
            self.warnings.push(Message::of(mismatch(cause)));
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
