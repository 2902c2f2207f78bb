//! A model that gives many frames one pair must not pool across an event's borders.

use std::ops::Range;

use avc_features::Track;
use avc_models::Inference;

use super::Engine;
use crate::estimates::Steps;
use crate::{Error, Estimates};

impl Engine {
    pub(crate) fn pools_events(&self, events: &[Range<f64>]) -> bool {
        !events.is_empty()
            && !self.model.network().labels_frames()
            && self.inference != Inference::Streaming
    }

    /// One person's estimates in each event, from that event's frames alone.
    pub(super) fn pool_each_event(
        &self,
        mut track: Track,
        whole: &Estimates,
        events: &[Range<f64>],
    ) -> Result<Vec<Steps>, Error> {
        // These steps need the whole recording. A face that is never usable has no estimates in any event.
        let front_end = self.model.front_end();
        if front_end.prepare(&mut track).is_err() {
            return Ok(vec![Steps::new(); events.len()]);
        }
        front_end.standardise_person([&mut track]);

        let mut of_events = Vec::new();
        for seconds in events {
            let frames = whole.frames_within(seconds);
            let prediction = self.predict_piece(track.part(frames.clone()))?;
            let mut steps: Steps = frames
                .zip(prediction.frames)
                .filter(|(_, estimate)| estimate.has_value())
                .collect();
            steps.dedup_by_key(|(_, estimate)| *estimate);
            of_events.push(steps);
        }
        Ok(of_events)
    }
}
