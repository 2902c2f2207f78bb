//! One way from a recording, single frames or a feature file to each person's estimates.

mod builder;
mod events;
mod feature_file;
mod recording;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use avc_core::Av;
use avc_datasets::TURNED_AWAY;
use avc_features::ErrorKind;
use avc_jobs::{Cancel, Message, Observer, collecting_warnings, message, setting, warn};
use avc_models::{Inference, Model, Neutral};
use avc_vision::Media;

use crate::faces::FaceReader;
use crate::{Error, Estimates, Pipeline, Settings};
pub use builder::EngineBuilder;

/// A model with the networks that make its features. Clones share them, and it can be sent to any thread.
#[derive(Clone, Debug)]
pub struct Engine {
    model: Arc<Model>,
    /// `None` if it predicts only feature files.
    faces: Option<FaceReader>,
    settings: Settings,
    inference: Inference,
    neutral: Option<Neutral>,
    cancel: Cancel,
    warnings: Vec<Message>,
}

impl Engine {
    /// Loads `general`, `starter` or a model file, with the extractor and the weights that the model records.
    ///
    /// # Errors
    /// If the model cannot be read, or its networks' weights are missing or damaged.
    pub fn load(model: impl AsRef<Path>) -> Result<Self, Error> {
        Self::builder(model).build()
    }

    /// Predicts a video, a ROS bag, an image, a folder of images, a feature file or an EMOCA folder.
    ///
    /// # Errors
    /// If the input cannot be read, has no usable face, or does not suit the model or the settings.
    pub fn predict(&self, input: impl AsRef<Path>) -> Result<Estimates, Error> {
        self.predict_events(input.as_ref(), &[], &|_| ())
    }

    /// Takes frames one by one, as they arrive. Each stream has its own people.
    pub fn stream(&self) -> Pipeline {
        let limit = self.max_angle();
        let faces =
            self.faces.as_ref().map(|faces| faces.stream(Some(limit.unwrap_or(TURNED_AWAY))));
        Pipeline::of_parts(faces, self.model.clone(), self.settings.hold, self.neutral)
    }

    /// Its model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The names of its extractor's features; none if they have no names.
    pub fn feature_names(&self) -> Vec<String> {
        self.faces.as_ref().map(|faces| faces.extractor.feature_names()).unwrap_or_default()
    }

    /// What a user should know of its settings.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// The names of what it measures beside the estimates.
    pub(crate) fn extra_names(&self) -> Vec<&'static str> {
        self.faces.as_ref().map(|faces| faces.extras.names()).unwrap_or_default()
    }

    fn max_angle(&self) -> Option<f32> {
        self.settings.max_angle.or(self.model.schema().preparation.max_angle)
    }

    pub(crate) fn faces(&self) -> Result<&FaceReader, Error> {
        self.faces.as_ref().ok_or_else(crate::error::no_extractor)
    }

    /// The `events` are in seconds. The observer hears the warnings that the estimates keep.
    pub(crate) fn predict_events(
        &self,
        input: &Path,
        events: &[Range<f64>],
        observer: Observer,
    ) -> Result<Estimates, Error> {
        if let Some(fps) = self.settings.fps {
            avc_features::limits::check_rate(input, fps)?;
        }
        let (estimates, warnings) =
            collecting_warnings(observer, |observer| -> Result<_, Error> {
                let mut estimates = match Media::at(input)? {
                    Some(_) => self.predict_recording(input, events, observer)?,
                    None => Estimates {
                        is_of_pixels: false,
                        ..self.predict_feature_file(input, events, observer)?
                    },
                };
                if !estimates.people.iter().flatten().any(|seen| seen.estimate.has_value()) {
                    let mut cause =
                        format!("no usable frames among its {}", estimates.frames.count);
                    if let Some(reason) =
                        estimates.people.iter().flatten().find_map(|seen| seen.unreadable)
                    {
                        cause += &format!(": the face is {reason}");
                    }
                    return Err(
                        avc_features::Error::new(ErrorKind::NoUsableFrames, input, cause).into()
                    );
                }
                self.make_relative(&mut estimates, observer)?;
                Ok(estimates)
            })?;
        Ok(Estimates { warnings, model: self.model.built_in(), ..estimates })
    }

    pub(crate) fn predicts_everyone_offline(&self) -> bool {
        self.settings.faces.everyone && self.inference != Inference::Streaming
    }

    /// All that its estimates of a video depend on. Folders of predictions store these spellings.
    pub(crate) fn stored_settings(&self) -> Result<serde_json::Value, Error> {
        let neutral = self.neutral.map(|neutral| match neutral {
            Neutral::Estimate(Av { arousal, valence }) => {
                format!("Estimate(Av {{ arousal: {arousal:?}, valence: {valence:?} }})")
            }
            Neutral::FirstSeconds(seconds) => format!("FirstSeconds({seconds:?})"),
        });
        let inference = match self.inference {
            Inference::Offline => "Offline",
            Inference::Overlapping => "Overlapping",
            Inference::Streaming => "Streaming",
        };
        let faces = &self.settings.faces;
        let mut stored = serde_json::json!({
            "model_sha256": self.model.fingerprint(),
            "extractor": self.faces()?.extractor.name(),
            "everyone": faces.everyone,
            "people": faces.people,
            "topic": faces.topic,
            "min_face": faces.min_face,
            "neutral": neutral,
            "inference": inference,
            // Stored folders have the limit under this name.
            "head_angle": self.settings.max_angle,
        });
        if !self.settings.excerpt.is_whole() {
            stored["excerpt"] = serde_json::json!(self.settings.excerpt);
        }
        if !self.settings.with.is_empty() {
            stored["with"] = serde_json::json!(self.settings.with);
        }
        Ok(serde_json::json!({"prediction": stored}))
    }

    /// The mean estimate of a recording, without the settings that describe the input.
    fn estimate_of_neutral(&self, path: &Path, observer: Observer) -> Result<Av, Error> {
        let mut settings = Settings::default();
        settings.roles = self.settings.roles.clone();
        settings.faces.extractor = self.settings.faces.extractor.clone();
        let plain = Self { settings, inference: Inference::Offline, ..self.clone() };
        Ok(plain.predict_events(path, &[], observer)?.mean(0))
    }

    /// A person who has no neutral face gets no estimates, unless nobody has one.
    fn make_relative(&self, estimates: &mut Estimates, observer: Observer) -> Result<(), Error> {
        let Some(neutral) = self.neutral else { return Ok(()) };
        let mut failures = Vec::new();
        for (person, observations) in estimates.people.iter_mut().enumerate() {
            let time_of = |times: &Vec<f64>| {
                Vec::from_iter(observations.iter().map(|seen| times[seen.frame]))
            };
            let times = estimates.frames.times.as_ref().map(time_of);
            let mut values = Vec::from_iter(observations.iter().map(|seen| seen.estimate));
            match self.model.make_relative(&mut values, times.as_deref(), neutral, self.inference) {
                Ok(face) => {
                    for (_, estimate) in
                        estimates.pooled.get_mut(person).into_iter().flatten().flatten()
                    {
                        *estimate = face.relative(*estimate);
                    }
                }
                Err(cause) => {
                    values.fill(Av::NAN);
                    failures.push((person, cause));
                }
            }
            for (seen, value) in observations.iter_mut().zip(values) {
                seen.estimate = value;
            }
        }
        let source = estimates.source.display();
        for (person, cause) in &failures {
            if failures.len() == estimates.people.len() {
                return Err(Error::Unsuitable(message!("{source}: {cause}")));
            }
            warn(observer, message!("{source}: person {person} has no estimates: {cause}"));
        }
        Ok(())
    }

    fn warn_of_idle_fps(&self, input: &Path, own: Option<f64>, observer: Observer) {
        if let Some((own, given)) = own.zip(self.settings.fps)
            && (own - given).abs() > 1e-3 * given
        {
            let path = input.display();
            warn(
                observer,
                message!(
                    "{path}: it is at {own} fps, so {} ({given}) has no effect",
                    setting("fps")
                ),
            );
        }
    }
}
