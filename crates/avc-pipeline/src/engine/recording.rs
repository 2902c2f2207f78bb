//! Predicting each person of a video or of images.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use avc_features::{ErrorKind, Track, usual_rate};
use avc_jobs::{Observer, given, message, setting, warn, warn_of_idle};
use avc_models::{Architecture, Inference, Prediction, Streaming};
use avc_vision::{GroupRecording, Media, Presence, main_person, nobody_in, pictures_among};

use super::Engine;
use crate::faces::warn_of_other_files;
use crate::stream::Observed;
use crate::{Error, Estimates, Observation, Settings};

/// A person's features are predicted in pieces of about so many values, which bounds the memory.
const PIECE_VALUES: usize = 1 << 20;

impl Engine {
    pub(super) fn predict_recording(
        &self,
        input: &Path,
        events: &[Range<f64>],
        observer: Observer,
    ) -> Result<Estimates, Error> {
        let settings = &self.settings;
        let media = settings.faces.media_at(input)?;
        let streams =
            self.inference == Inference::Streaming && (media.is_video() || settings.fps.is_some());
        let idle = given([
            ("pose", settings.pose.is_some()),
            ("topic", settings.faces.topic.is_some() && !matches!(media, Media::RosBag { .. })),
        ]);
        warn_of_idle(observer, idle, format_args!("on {}", input.display()));
        if input.is_dir() && !media.is_video() {
            warn_of_other_files(input, observer)?;
        }
        if streams {
            return self.as_if_live(input, &media, observer);
        }

        let mut grouping = settings.faces.grouping(settings.fps);
        grouping.cancel = self.cancel.clone();
        grouping.excerpt = settings.excerpt;
        let mut group = self.faces()?.read(input, &media, &grouping, self.max_angle(), observer)?;
        let mut estimates = Estimates::new(input, group.frames().clone());
        estimates.pictures = group.pictures();
        estimates.extra_names = self.extra_names();
        if media.is_video() && settings.excerpt.step.is_none() {
            self.warn_of_idle_fps(input, estimates.times().and_then(usual_rate), observer);
        }
        for person in 0..group.people() {
            let observations = self.observations_of(input, &mut group, person)?;
            let mut extras = Vec::with_capacity(observations.len() * estimates.extra_names.len());
            for seen in &observations {
                extras.extend(group.extras(person, seen.frame)?);
            }
            estimates.people.push(observations);
            estimates.extras.push(extras);
            if self.pools_events(events) {
                let track = group.recording(person, 0..estimates.frames.count)?.track(input)?;
                estimates.pooled.push(self.pool_each_event(track, &estimates, events)?);
            }
        }
        Ok(estimates)
    }

    /// What a stream gives for each frame, without the estimates that it holds.
    fn as_if_live(
        &self,
        input: &Path,
        media: &Media,
        observer: Observer,
    ) -> Result<Estimates, Error> {
        warn_of_idle(
            observer,
            given([("people", self.settings.faces.people.is_some())]),
            message!("with {}", setting("streaming")),
        );
        // The estimates are made relative afterwards, as for every other input.
        let mut pipeline = Self { neutral: None, ..self.clone() }.stream();
        let mut people: BTreeMap<u64, Vec<Observed>> = BTreeMap::new();
        let read = |frame, time: Option<f64>, image: &_| -> Result<(), Error> {
            for (id, observed) in pipeline.observe(frame, time.unwrap_or_default(), image)? {
                people.entry(id).or_default().push(observed);
            }
            Ok(())
        };
        let Settings { fps, excerpt, .. } = self.settings;
        let frames = media.for_each_picture(fps, excerpt, &self.cancel, observer, read)?;

        let Some(&last_id) = people.keys().last() else { return Err(nobody_in(input, &[]).into()) };
        let mut people: Vec<Vec<Observed>> =
            (0..=last_id).map(|id| people.remove(&id).unwrap_or_default()).collect();
        let presence = |own: &Vec<Observed>| {
            Presence(own.iter().map(|seen| (seen.observation.frame, seen.posture)).collect())
        };
        let presences: Vec<Presence> = people.iter().map(presence).collect();
        let mut estimates = Estimates::new(input, frames);
        if self.settings.faces.everyone {
            estimates.pictures = pictures_among(&presences);
        } else {
            let (main, warning) = main_person(&presences, estimates.frames.count);
            people = vec![people.swap_remove(main)];
            if let Some(warning) = warning {
                warn(observer, message!("{}: {warning}", input.display()));
            }
        }
        estimates.extra_names = self.extra_names();
        for own in people {
            estimates.people.push(own.iter().map(|seen| seen.observation).collect());
            estimates.extras.push(own.into_iter().flat_map(|seen| seen.extras).collect());
        }
        Ok(estimates)
    }

    /// The frames that show one person, with their estimates.
    fn observations_of(
        &self,
        input: &Path,
        group: &mut GroupRecording,
        person: usize,
    ) -> Result<Vec<Observation>, Error> {
        let count = group.frames().count;
        let fps = group.frames().times.as_deref().and_then(usual_rate);
        let piece = self.piece_frames(fps).unwrap_or(count);
        let is_causal = self.model.network().architecture == Architecture::Causal;
        let mut carried =
            (is_causal && piece < count).then(|| Streaming::new(self.model.clone())).transpose()?;

        let mut observations = Vec::new();
        for start in (0..count).step_by(piece) {
            let frames = start..start + piece;
            if !group.shows(person, frames.clone()) {
                continue;
            }
            let recording = group.recording(person, frames)?;
            let mut track = recording.track(input)?;
            if let Some(fps) = fps {
                track.set_fps(fps)?;
            }
            let prediction = match &mut carried {
                Some(past) => past.push_track(&track)?,
                None => self.predict_piece(track)?,
            };
            observations.extend(Observation::all_in(start, &prediction, &recording.qualities()));
        }
        for seen in &mut observations {
            seen.unreadable = group.unreadable(person, seen.frame);
        }
        Ok(observations)
    }

    /// Whole windows, so that the pieces' borders are the windows'. `None` if the model needs all frames at once.
    fn piece_frames(&self, fps: Option<f64>) -> Option<usize> {
        let schema = self.model.schema();
        let looks_across_windows = schema.preparation.per_person
            || schema.preparation.fill_gaps > 0
            || self.inference == Inference::Overlapping;
        if looks_across_windows || fps.is_none() {
            return None;
        }
        let window = self.model.window_at(fps)?.get();
        Some((PIECE_VALUES / schema.width / window).max(1) * window)
    }

    /// It is empty if the face is never usable.
    pub(super) fn predict_piece(&self, track: Track) -> Result<Prediction, Error> {
        match self.model.predict_track(track, self.inference) {
            Err(avc_models::Error::Track(problem))
                if problem.kind() == ErrorKind::NoUsableFrames =>
            {
                Ok(Prediction::default())
            }
            outcome => Ok(outcome?),
        }
    }
}
