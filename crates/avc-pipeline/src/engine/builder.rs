//! Finding and checking an engine's parts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::neutral_is_one_persons;
use avc_features::Schema;
use avc_jobs::{Cancel, Observer, collecting_warnings, message, setting, warn};
use avc_models::{Model, Neutral};
use avc_vision::{Extractor, Extractors, Extras, FaceFinder, Media};

use super::Engine;
use crate::faces::FaceReader;
use crate::{Error, Pipeline, Settings};

/// Gives an [`Engine`] its settings.
#[derive(Debug)]
#[must_use]
pub struct EngineBuilder {
    model: ModelChoice,
    settings: Settings,
    cancel: Cancel,
    own_faces: Option<FaceReader>,
    reads_pixels: bool,
}

#[derive(Debug)]
enum ModelChoice {
    Named(PathBuf),
    Loaded(Arc<Model>),
}

impl Engine {
    /// Starts from a built-in model's name, or a model file.
    pub fn builder(model: impl AsRef<Path>) -> EngineBuilder {
        EngineBuilder::of(ModelChoice::Named(model.as_ref().into()))
    }

    /// Starts from a model in memory.
    pub fn builder_for(model: impl Into<Arc<Model>>) -> EngineBuilder {
        EngineBuilder::of(ModelChoice::Loaded(model.into()))
    }
}

impl Pipeline {
    /// The stream of an engine with copies of these parts.
    ///
    /// # Errors
    /// If the extractor is not the model's, a setting is out of its range, or the model cannot stream.
    pub fn new(
        finder: &FaceFinder,
        extractor: &(impl Extractor + Clone + 'static),
        model: &Model,
        settings: Settings,
    ) -> Result<Self, Error> {
        let builder = Engine::builder_for(model.on_device(model.device())?).settings(settings);
        builder.networks(finder.clone(), Arc::new(extractor.clone())).build()?.stream().checked()
    }
}

impl EngineBuilder {
    fn of(model: ModelChoice) -> Self {
        Self {
            model,
            settings: Settings::default(),
            cancel: Cancel::default(),
            own_faces: None,
            reads_pixels: true,
        }
    }

    /// Replaces all settings.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Keeps every person of a recording.
    pub fn everyone(mut self) -> Self {
        self.settings.faces.everyone = true;
        self
    }

    /// Names the extractor's checkpoint, for one whose weights are not open.
    pub fn weights(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.faces.extractor.weights = Some(path.into());
        self
    }

    /// Takes networks that are loaded already, such as an extractor of your own.
    pub fn networks(self, finder: FaceFinder, extractor: Arc<dyn Extractor>) -> Self {
        Self {
            own_faces: Some(FaceReader { finder, extractor, extras: Extras::default() }),
            ..self
        }
    }

    /// Loads no networks, so that it predicts only feature files.
    pub fn for_features(self) -> Self {
        Self { reads_pixels: false, ..self }
    }

    /// Lets another thread stop a prediction between two frames.
    pub fn cancelled_by(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Loads the model, and the extractor and weights that it records. Open weights that the cache lacks are downloaded.
    ///
    /// # Errors
    /// If a file cannot be loaded or fetched, the extractor is not the model's, or the settings contradict each other.
    pub fn build(self) -> Result<Engine, Error> {
        self.build_observed(&|_| ())
    }

    /// Like [`build`](Self::build). The observer hears of downloads, and the engine's warnings.
    ///
    /// # Errors
    /// Those of [`build`](Self::build).
    pub fn build_observed(self, observer: Observer) -> Result<Engine, Error> {
        let (mut engine, warnings) =
            collecting_warnings(observer, |observer| self.assemble(observer))?;
        engine.warnings = warnings;
        Ok(engine)
    }

    fn assemble(self, observer: Observer) -> Result<Engine, Error> {
        let Self { model, settings, cancel, own_faces, reads_pixels } = self;
        check(&settings)?;
        let mut model = match model {
            ModelChoice::Named(name) => Arc::new(Model::named(name)?),
            ModelChoice::Loaded(model) => model,
        };
        if let Some(device) = settings.device {
            model = Arc::new(model.on_device(device)?);
        }
        let schema = &settings.schema_of(&model);

        let is_media = |path: &PathBuf| Media::at(path).is_ok_and(|media| media.is_some());
        let needs_faces = reads_pixels || settings.neutral.as_ref().is_some_and(is_media);
        let mut faces = match (own_faces, settings.faces.extractor.kinds(schema)) {
            (None, Some(Extractors(kinds))) if needs_faces => Some(FaceReader::load(
                &settings.faces,
                &kinds,
                schema.extractor.as_deref(),
                observer,
            )?),
            (own_faces, _) => own_faces,
        };
        if let Some(faces) = &mut faces {
            faces.load_extras(&settings.with, &settings.faces, observer)?;
            faces.extractor.check_suits(schema)?;
            let mut made = Schema::new(schema.width);
            made.extractor = Some(faces.extractor.name().into());
            made.names = faces.extractor.feature_names();
            let has_learned = model.training().is_some();
            if let Some(conflict) = schema.unrecorded_extractor(&made).filter(|_| has_learned) {
                return Err(avc_vision::Error::OtherFeatures(conflict).into());
            }
        }
        if let Some((given, learned)) = settings.max_angle.zip(schema.preparation.max_angle)
            && given > learned
        {
            warn(
                observer,
                message!(
                    "the model learned from heads within {learned}°, less than {}",
                    setting("max_angle")
                ),
            );
        }

        let inference = settings.inference.for_model(&model, observer)?;
        let neutral = settings.neutral_seconds.map(Neutral::FirstSeconds);
        let mut engine =
            Engine { model, faces, settings, inference, neutral, cancel, warnings: Vec::new() };
        if let Some(path) = &engine.settings.neutral {
            engine.neutral = Some(Neutral::Estimate(engine.estimate_of_neutral(path, observer)?));
        }
        Ok(engine)
    }
}

fn check(settings: &Settings) -> Result<(), Error> {
    let has_neutral = settings.neutral.is_some();
    let cause = if settings.max_angle.is_some_and(|degrees| degrees.is_nan() || degrees <= 0.0) {
        message!("{} must be above 0", setting("max_angle"))
    } else if settings.hold.is_some_and(|seconds| !(0.0..f64::INFINITY).contains(&seconds)) {
        message!("{} must be at least 0", setting("hold"))
    } else if let Some(fault) = settings.excerpt.fault() {
        fault
    } else if has_neutral && settings.neutral_seconds.is_some() {
        message!("{} cannot be used with {}", setting("neutral"), setting("neutral_seconds"))
    } else if has_neutral && settings.faces.everyone {
        neutral_is_one_persons()
    } else {
        return Ok(());
    };
    Err(Error::Unsuitable(cause))
}
