use std::time::{Duration, Instant};

use avc_core::Av;
use avc_models::Model;
use avc_vision::{Extractor, FaceFinder, Frame, Tracker};

use crate::group::{Group, Sighting};
use crate::timing::Totals;
use crate::{Error, Reading, Settings, StageTimes};

/// Detection, tracking, features and prediction, one frame at a time. It keeps no pixels.
pub struct Pipeline<'a> {
    tracker: Tracker<'a>,
    extractor: &'a dyn Extractor,
    group: Group<'a>,
    max_angle: f32,
    totals: Totals,
}

impl<'a> Pipeline<'a> {
    /// Refuses an extractor that is not the model's.
    pub fn new(
        finder: &'a FaceFinder,
        extractor: &'a dyn Extractor,
        model: &'a Model,
        settings: Settings,
    ) -> Result<Self, Error> {
        if !(settings.max_angle > 0.0 && settings.hold >= 0.0 && settings.hold.is_finite()) {
            return Err(Error::Unsuitable("`max-angle` must be above 0, and `hold` at least 0"));
        }
        extractor.check_suits(model.schema())?;
        Ok(Self {
            tracker: Tracker::new(finder),
            extractor,
            group: Group::new(model, settings.hold)?,
            max_angle: settings.max_angle,
            totals: Totals::default(),
        })
    }

    /// Reads the next frame. Its time must not be before the previous one's.
    pub fn push(&mut self, frame: &Frame) -> Result<Reading, Error> {
        let (start, totals) = (Instant::now(), &mut self.totals);
        let faces = timed(&mut totals.detect, || self.tracker.push(frame.time, &frame.image))?;
        let mut sightings = Vec::new();
        for (id, face) in &faces {
            let head_angle = face.head_angle();
            let crop = (head_angle <= self.max_angle)
                .then(|| timed(&mut totals.crop, || self.extractor.crop(&frame.image, face)));
            let features = crop
                .map(|crop| timed(&mut totals.features, || self.extractor.features(&crop)))
                .transpose()?;
            sightings.push(Sighting {
                id: *id,
                bounds: face.bounds(),
                head_angle,
                features: features.map(|features| features.values),
            });
        }
        let people = timed(&mut totals.model, || {
            self.group.update(frame.time, sightings, |id| self.tracker.remembers(id))
        })?;
        totals.count(frame.index, faces.len(), start.elapsed());
        Ok(Reading {
            frame: frame.index,
            time: frame.time,
            group: Av::mean(people.iter().map(|person| person.estimate)),
            people,
        })
    }

    /// The mean time of each stage so far.
    pub fn stage_times(&self) -> StageTimes {
        self.totals.means()
    }
}

impl std::fmt::Debug for Pipeline<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipeline")
            .field("extractor", &self.extractor.name())
            .finish_non_exhaustive()
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), work());
    *total += start.elapsed();
    result
}
