//! Predicting each person of a video or images.

use std::path::Path;

use avc_core::Av;
use avc_features::{ErrorKind, Track};
use avc_models::{Architecture, Inference, Neutral, Prediction, Streaming};
use avc_vision::{Extractor, FaceFinder, FaceStream, Follow, GroupRecording};

use super::{Estimates, Observation};
use crate::extract::{Everyone, follow_everyone};
use crate::suitability::idle_overlap;
use crate::{Error, Event, Observer, Predictor};

/// A person's features are predicted in pieces of about so many values, which bounds the memory.
const PIECE_VALUES: usize = 1 << 20;
/// The first so many frames tell a video's rate.
const RATE_FRAMES: usize = 1000;

impl Predictor<'_> {
    /// Predicts each person of a video or of images. As in a live pipeline, the slow parts of a joined extractor
    /// [rest](FaceStream::rest_slow_parts) between frames.
    ///
    /// ```no_run
    /// use avc_experiments::{Everyone, Model, Predictor};
    /// use avc_vision::{FaceFinder, FaceModel, Runtime};
    ///
    /// let model = Model::starter();
    /// let finder = FaceFinder::load(Runtime::default())?;
    /// let extractor = FaceModel::built_in();
    /// let video = "talk.mp4".as_ref();
    /// let predictor = Predictor::new(&model);
    /// let estimates = predictor.everyone(video, &finder, &extractor, Everyone::default(), &|_| ())?;
    /// println!("{} people", estimates.people().len());
    /// # Ok::<(), avc_experiments::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the input cannot be read or shows nobody, or if the extractor is not the model's.
    pub fn everyone(
        &self,
        input: &Path,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        everyone: Everyone,
        observer: Observer,
    ) -> Result<Estimates, Error> {
        if let Some(Neutral::Estimate(_)) = self.neutral {
            return Err(Error::Unsuitable(
                "the setting `neutral` is one person's face; with the setting `everyone`, \
                 set `neutral_seconds`"
                    .into(),
            ));
        }
        let warn =
            |warning: &str| observer(Event::Warning(&format!("{}: {warning}", input.display())));
        if let Some(warning) = idle_overlap(self.model, self.inference) {
            observer(Event::Warning(&warning));
        }
        let stream =
            FaceStream::new(finder, extractor, Follow::Everyone { max_angle: f32::INFINITY });
        let (media, mut stream) = self.prepare(input, stream, observer)?;
        stream.rest_slow_parts();
        let mut group =
            follow_everyone(input, &media, stream, everyone.settings(self.fps), observer)?;
        for doubt in group.doubts() {
            warn(doubt);
        }

        let mut opening = group.recording(0, 0..RATE_FRAMES)?.track(input)?;
        if media.is_video() {
            self.declare_rate(&mut opening, observer)?;
        }
        let piece = self.piece_frames(opening.fps()).unwrap_or(group.frames());
        let mut people = Vec::new();
        let mut unrelated = Vec::new();
        for person in 0..group.people() {
            let mut seen = self.observe(input, &mut group, person, piece)?;
            if let Err(cause) = self.relate_to_rest(&mut seen, group.times()) {
                for observation in &mut seen {
                    observation.estimate = Av::NAN;
                }
                unrelated.push((person, cause));
            }
            people.push(seen);
        }
        if unrelated.len() == people.len()
            && let Some((_, cause)) = unrelated.first()
        {
            return Err(Error::Unsuitable(format!("{}: {cause}", input.display())));
        }
        for (person, cause) in unrelated {
            warn(&format!("person {person} has no estimates: {cause}"));
        }
        Ok(Estimates {
            frames: group.frames(),
            times: group.times().map(<[f64]>::to_vec),
            images: self.image_names(&media, group.frames()),
            first_stamp: group.first_stamp(),
            topic: self.topic.clone(),
            people,
        })
    }

    /// Whole windows, so that the pieces' borders are the windows'. `None` if the model needs all frames at once.
    fn piece_frames(&self, fps: Option<f64>) -> Option<usize> {
        let schema = self.model.schema();
        if schema.preparation.per_person || fps.is_none() {
            return None;
        }
        let window = self.model.window_at(fps)?.get();
        Some((PIECE_VALUES / schema.width / window).max(1) * window)
    }

    fn observe(
        &self,
        input: &Path,
        group: &mut GroupRecording,
        person: usize,
        piece: usize,
    ) -> Result<Vec<Observation>, Error> {
        let has_pieces = piece < group.frames();
        let looks_only_back = self.inference == Inference::Streaming
            || self.model.network().architecture == Architecture::Causal;
        let mut past =
            if has_pieces && looks_only_back { Some(Streaming::new(self.model)?) } else { None };
        let mut has_begun = false;
        let mut observations = Vec::new();
        for start in (0..group.frames()).step_by(piece) {
            let frames = start..start + piece;
            if !group.shows(person, frames.clone()) {
                continue;
            }
            let recording = group.recording(person, frames)?;
            let track = recording.track(input)?;
            let (estimates, attention) = match &mut past {
                Some(past) => (stream_piece(past, &mut has_begun, &track)?, Vec::new()),
                None => self.predict_piece(track)?,
            };
            for (place, face) in recording.qualities().into_iter().enumerate() {
                let mut seen = Observation::of_face(start + place, face);
                seen.estimate = estimates.get(place).copied().unwrap_or(Av::NAN);
                seen.attention = attention.get(place).copied().unwrap_or(f32::NAN);
                if seen.shows_someone() {
                    observations.push(seen);
                }
            }
        }
        Ok(observations)
    }

    /// The estimates and the attention, which are empty if the face is never usable.
    fn predict_piece(&self, track: Track) -> Result<(Vec<Av>, Vec<f32>), Error> {
        match self.model.predict_track_with(track, self.inference) {
            Ok(Prediction { frames, attention, .. }) => Ok((frames, attention)),
            Err(avc_models::Error::Track(problem))
                if problem.kind() == ErrorKind::NoUsableFrames =>
            {
                Ok(Default::default())
            }
            Err(error) => Err(error.into()),
        }
    }

    fn relate_to_rest(
        &self,
        seen: &mut [Observation],
        times: Option<&[f64]>,
    ) -> Result<(), avc_models::Error> {
        let Some(neutral) = self.neutral else { return Ok(()) };
        let times: Option<Vec<f64>> =
            times.map(|times| seen.iter().map(|seen| times[seen.frame]).collect());
        let mut prediction = Prediction::of_frames(seen.iter().map(|seen| seen.estimate).collect());
        self.make_relative(&mut prediction, times.as_deref(), neutral)?;
        for (seen, estimate) in seen.iter_mut().zip(prediction.frames) {
            seen.estimate = estimate;
        }
        Ok(())
    }
}

/// Pushes the next piece into a person's stream, which begins with their first face.
fn stream_piece(
    past: &mut Streaming,
    has_begun: &mut bool,
    track: &Track,
) -> Result<Vec<Av>, Error> {
    let times = track.times().unwrap_or_default();
    let angles = track.head_angles().unwrap_or_default();
    let mut estimates = vec![Av::NAN; track.frames()];
    for (frame, row) in track.features().rows().into_iter().enumerate() {
        *has_begun |= row.iter().all(|value| value.is_finite());
        if *has_begun {
            let estimate = past.push_at_angle(times[frame], &row.to_vec(), Some(angles[frame]))?;
            estimates[frame] = estimate.unwrap_or(Av::NAN);
        }
    }
    Ok(estimates)
}
