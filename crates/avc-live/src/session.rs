//! All that a live run needs, from its settings.

use std::path::{Path, PathBuf};

use avc_jobs::{FileError, Observer, given, message, setting, warn, warn_of_idle};
use avc_pipeline::{Engine, Pipeline, Reading, Settings, StageTimes, StretchEstimate};
use avc_vision::{Capture, Frame, Source, Stopper};
use serde::{Deserialize, Serialize};

use crate::ros::Node;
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
    /// That page shows 3D faces on a plain ground, and gets no pixel of the source.
    pub hide_faces: bool,
    /// Reads every frame, as fast as it can, in place of keeping to the clock.
    pub every_frame: bool,
    /// The ROS 2 topic on which a message ends a stretch. The default is `/avc/marks`.
    pub marks: Option<String>,
}

/// What a [`Session`] has just found.
#[derive(Debug)]
pub enum Update {
    /// The people in a frame.
    Frame(Frame, Reading),
    /// A mark on the ROS 2 network has ended a stretch.
    Stretch(MarkedEstimates),
}

/// Everyone's estimate for the stretch that a mark ends.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MarkedEstimates {
    /// The mark's text, which may be empty.
    pub event: String,
    /// The frames that were read in it.
    pub frames: usize,
    /// Those who had a usable face in any of them.
    pub people: Vec<StretchEstimate>,
}

/// A live run that has begun.
#[derive(Debug)]
pub struct Session {
    /// What it predicts with.
    pub engine: Engine,
    /// The page, if a port was named.
    pub page: Option<Page>,
    pipeline: Pipeline,
    frames: Frames,
}

#[derive(Debug)]
enum Frames {
    Feed(Feed),
    Node(Box<Node>),
}

impl Session {
    /// Waits for the next frame or mark, and reads it. On a ROS 2 network it also publishes the result. It gives `None` once
    /// the source has ended or was stopped.
    ///
    /// # Errors
    /// If the source or the engine fails.
    pub fn step(&mut self, observer: Observer) -> Result<Option<Update>, Error> {
        let page = self.page.as_ref();
        let feed = match &mut self.frames {
            Frames::Node(node) => return node.step(&mut self.pipeline, page, observer),
            Frames::Feed(feed) => feed,
        };
        let Some(frame) = feed.next().transpose()? else {
            if let Some(warning) = feed.take_warning() {
                warn(observer, warning);
            }
            return Ok(None);
        };
        page.inspect(|page| page.expect_reading());
        let reading = self.pipeline.push(&frame)?;
        Ok(Some(Update::Frame(frame, reading)))
    }

    /// A handle that ends it from another thread.
    pub fn stopper(&self) -> Stopper {
        match &self.frames {
            Frames::Feed(feed) => feed.stopper(),
            Frames::Node(node) => node.stopper(),
        }
    }

    /// The mean time of each stage so far.
    pub fn stage_times(&self) -> StageTimes {
        self.pipeline.stage_times()
    }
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
        let is_node = matches!(source, Source::Topic(_));
        let mut idle = self.capture.idle_settings(source);
        idle.extend(given([
            ("marks", self.marks.is_some() && !is_node),
            ("every_frame", self.every_frame && is_node),
        ]));
        warn_of_idle(observer, idle, "on this source");
        let mut pipeline = engine.stream().checked()?;

        let page =
            self.serve.map(|port| Page::serve(port, engine.model().schema().scale)).transpose()?;
        if let Some(page) = &page {
            page.name_features(&engine.feature_names());
            if self.hide_faces {
                page.hide_faces();
            }
        }
        warn_of_idle(
            observer,
            given([("hide_faces", self.hide_faces && page.is_none())]),
            message!("without {}", setting("serve")),
        );
        let frames = if let Source::Topic(images) = source {
            pipeline.next_stretch()?;
            let marks = self.marks.as_deref().unwrap_or("/avc/marks");
            Frames::Node(Box::new(Node::start(images, marks, engine.model().schema().scale)?))
        } else {
            let pace = if self.every_frame { Pace::EveryFrame } else { Pace::Live };
            Frames::Feed(Feed::capturing(source, pace, &self.capture)?)
        };
        Ok(Session { engine, page, pipeline, frames })
    }
}
