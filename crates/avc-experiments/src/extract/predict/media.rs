//! What predicting one face and predicting everyone have in common.

use std::path::{Path, PathBuf};

use avc_features::{Error as Problem, ErrorKind, list_folder};
use avc_models::Inference;
use avc_vision::{FaceStream, Media};

use crate::extract::{missing_frames, unknown_formats};
use crate::{Error, Event, Observer, Predictor};

impl Predictor<'_> {
    /// Checks the input and the extractor, and sets the stream up for this kind of inference.
    pub(super) fn prepare<'s>(
        &self,
        input: &Path,
        mut stream: FaceStream<'s>,
        observer: Observer,
    ) -> Result<(Media, FaceStream<'s>), Error> {
        stream.extractor().check_suits(self.model.schema())?;
        if let Some(fps) = self.fps {
            avc_features::limits::check_rate(input, fps)?;
        }
        let media = media_at(input)?.with_topic(self.topic.as_deref());
        stream.stop_on(self.cancel.clone());
        let beside =
            if input.is_dir() && !media.is_video() { list_folder(input)? } else { Vec::new() };
        let warn = |warning: &str| observer(Event::Warning(warning));
        if self.pose.is_some() {
            warn("video and images show their own pose, so the setting `pose` has no effect");
        }
        if let Some(frames) = self.frame_numbers(&media) {
            warn(&missing_frames(input, &frames));
        }
        if self.topic.is_some() && !matches!(media, Media::Bag { .. }) {
            warn(&format!(
                "{}: it is no ROS bag, so the setting `topic` has no effect",
                input.display()
            ));
        }
        if let Some(warning) = unknown_formats(beside.iter().map(|(_, path)| path)) {
            warn(&warning);
        }
        let videos = beside.iter().filter(|(_, path)| is_video(path)).count();
        if videos > 0 {
            warn(&format!(
                "{}: its images are predicted, and not its {videos} videos; for those, give a \
                 folder as the setting `out`",
                input.display()
            ));
        }
        if self.inference == Inference::Streaming {
            stream.rest_slow_parts();
            stream.limit_angle(self.model.live_max_angle());
        }
        Ok((media, stream))
    }

    /// Without a rate they are separate images, whose numbers are no times.
    pub(super) fn frame_numbers(&self, media: &Media) -> Option<Vec<usize>> {
        self.fps.and_then(|_| media.frame_numbers())
    }

    /// For each of so many frames; empty where a number was skipped.
    pub(super) fn image_names(&self, media: &Media, frames: usize) -> Option<Vec<String>> {
        let Media::Images(paths) = media else { return None };
        let name =
            |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let numbers = self.frame_numbers(media).unwrap_or_else(|| (0..frames).collect());
        let mut names = vec![String::new(); frames];
        for (frame, path) in numbers.into_iter().zip(paths) {
            names[frame] = name(path);
        }
        Some(names)
    }
}

pub(super) fn is_video(path: &Path) -> bool {
    Media::at(path).ok().flatten().is_some_and(|media| media.is_video())
}

pub(super) fn media_at(input: &Path) -> Result<Media, Error> {
    let neither = || {
        let cause = format!(
            "it is no video, and has no images; the formats that are read are {}",
            Media::FORMATS
        );
        Problem::new(ErrorKind::Format, input, cause)
    };
    Ok(Media::at(input)?.ok_or_else(neither)?)
}
