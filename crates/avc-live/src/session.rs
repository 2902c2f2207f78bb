//! All that a live run needs, from its settings.

use std::path::{Path, PathBuf};

use avc_jobs::{FileError, Observer, warn_of_idle};
use avc_pipeline::{Engine, Pipeline, Settings};
use avc_vision::{Capture, Source};
use serde::{Deserialize, Serialize};

use crate::{Error, Feed, Pace, Page};

/// The settings of a live run. Start from the default and set fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LiveSettings {
    /// How it predicts.
    #[serde(flatten)]
    pub engine: Settings,
    /// What the source is asked for.
    #[serde(flatten)]
    pub capture: Capture,
    /// A built-in model's name, or a model file. The default is `general`.
    pub model: Option<PathBuf>,
    /// The port of a page.
    pub serve: Option<u16>,
    /// Reads every frame, as fast as it can, in place of keeping to the clock.
    pub every_frame: bool,
}

/// A live run that has begun: push the feed's frames into the pipeline, and show the readings on the page.
#[derive(Debug)]
#[non_exhaustive]
pub struct Session {
    /// What it predicts with.
    pub engine: Engine,
    /// That engine's stream.
    pub pipeline: Pipeline,
    /// The page, if a port was named.
    pub page: Option<Page>,
    /// The source's frames.
    pub feed: Feed,
}

impl LiveSettings {
    /// Loads the engine, serves the page and opens the source.
    ///
    /// # Errors
    /// If one of those fails, or the model cannot stream.
    pub fn start(&self, source: &Source, observer: Observer) -> Result<Session, Error> {
        if let Source::File(path) = source {
            // A slip in its name must not cost a download.
            std::fs::metadata(path)
                .map_err(|cause| avc_pipeline::Error::File(FileError::at(path)(cause)))?;
        }
        let model = self.model.as_deref().unwrap_or(Path::new("general"));
        let engine =
            Engine::builder(model).settings(self.engine.clone()).build_observed(observer)?;
        warn_of_idle(observer, self.capture.idle_settings(source), "on this source");
        let pipeline = engine.stream().checked()?;

        let page =
            self.serve.map(|port| Page::serve(port, engine.model().schema().scale)).transpose()?;
        if let Some(page) = &page {
            page.name_features(&engine.feature_names());
        }
        let pace = if self.every_frame { Pace::EveryFrame } else { Pace::Live };
        Ok(Session { engine, pipeline, page, feed: Feed::capturing(source, pace, &self.capture)? })
    }
}
