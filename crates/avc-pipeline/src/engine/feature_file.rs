//! Predicting the one person of a feature file or an EMOCA folder.

use std::ops::Range;
use std::path::Path;

use avc_datasets::{TURNED_AWAY, recorded_extractor, set_recorded_preparation};
use avc_features::{ErrorKind, FeatureChoice, Track};
use avc_jobs::{Message, Observer, given, message, setting, warn, warn_of_idle};
use avc_vision::{Frames, Media};

use super::Engine;
use crate::{Error, Estimates, Observation};

impl Engine {
    pub(super) fn predict_feature_file(
        &self,
        input: &Path,
        events: &[Range<f64>],
        observer: Observer,
    ) -> Result<Estimates, Error> {
        let faces = &self.settings.faces;
        if let [name, ..] =
            given([("everyone", faces.everyone), ("with", !self.settings.with.is_empty())])[..]
        {
            let cause = message!("it is no video and has no images, which {} needs", setting(name));
            return Err(Error::Unsuitable(message!("{}: {cause}", input.display())));
        }
        if self.faces.is_none() {
            let mut idle = faces.extractor.idle_settings(&[]);
            idle.extend(given([("min_face", faces.min_face.is_some())]));
            warn_of_idle(observer, idle, "on a feature file");
        }
        let track = self.read_features(input).map_err(with_formats)?;
        self.check_features(&track, observer)?;
        self.warn_of_idle_fps(input, track.fps(), observer);

        let frames = Frames { count: track.frames(), times: track.times(), ..Frames::default() };
        let mut estimates = Estimates::new(input, frames);
        if self.pools_events(events) {
            estimates.pooled.push(self.pool_each_event(track.clone(), &estimates, events)?);
        }
        let prediction = self.model.predict_track(track, self.inference)?;
        estimates.people.push(Observation::all_in(0, &prediction, &[]));
        estimates.within(self.settings.excerpt)
    }

    fn read_features(&self, input: &Path) -> Result<Track, avc_features::Error> {
        let mut choice = FeatureChoice::of(self.model.schema());
        choice.roles = self.settings.roles.over(&choice.roles);
        let mut track = choice.read(input)?;
        track.settle_rate(self.settings.fps)?;
        track.check_clock(self.settings.fps)?;
        if let Some(fps) = self.settings.fps.filter(|_| track.fps().is_none()) {
            track.set_fps(fps)?;
        }
        set_recorded_preparation(&mut track)?;
        if let Some(pose) = &self.settings.pose {
            track.read_pose(pose)?;
        }
        Ok(track)
    }

    /// Refuses features that are not the model's, and warns of lesser differences.
    fn check_features(&self, track: &Track, observer: Observer) -> Result<(), Error> {
        let input = track.path().display();
        let tell = |warning: Message| warn(observer, message!("{input}: {warning}"));
        let learned = &self.settings.schema_of(&self.model);
        let mut found = learned.clone();
        let declared = self.settings.faces.extractor.extractor.clone().map(String::from);
        found.extractor =
            recorded_extractor(track.path())?.or(self.settings.features_from.clone()).or(declared);
        let conflict = learned.conflict(&found);
        found.names = track.names().to_vec();
        let has_learned = self.model.training().is_some();
        let conflict = conflict.or(learned.unrecorded_extractor(&found).filter(|_| has_learned));
        found.preparation = learned.preparation.after(track.applied());
        if let Some(conflict) = conflict.or_else(|| learned.preparation_conflict(&found)) {
            return Err(Error::Unsuitable(message!("{input}: it has {conflict}")));
        }

        track.warnings().iter().cloned().for_each(tell);
        let columns = track.columns().iter().map(|column| column.name.as_str());
        for name in self.settings.roles.unmatched(columns) {
            tell(message!("it has no column `{name}`, so its role has no effect"));
        }
        // A model of bags has a limit by default, whether or not it ever met a pose.
        let has_default_limit = self.model.network().architecture.learns_from_bags()
            && learned.preparation.max_angle == Some(TURNED_AWAY);
        if track.head_angles().is_none() && !has_default_limit {
            found.preparation.max_angle = track.applied().max_angle;
        }
        for difference in learned.preparation_differences(&found) {
            tell(message!("it differs from what the model learned from: it has {difference}"));
        }
        let uses_pose = learned.preparation.max_angle.is_some() || learned.preparation.jaw;
        if self.settings.pose.is_some() && !uses_pose {
            tell(message!(
                "the model uses neither the jaw nor the head angle, so {} has no effect",
                setting("pose")
            ));
        }
        Ok(())
    }
}

/// What is no feature file may be a recording in a format that we do not know.
fn with_formats(problem: avc_features::Error) -> avc_features::Error {
    let path = problem.path();
    if let Some(advice) = Media::advice_for(path) {
        return avc_features::Error::new(problem.kind(), path, advice);
    }
    let cause = match problem.kind() {
        ErrorKind::Format if Media::is_unknown(path) => "it is in no format that is read",
        ErrorKind::NoUsableFrames if path.is_dir() => {
            "it has no usable frames in a format that is read"
        }
        _ => return problem,
    };
    let formats = format!("tables, .npy arrays, EMOCA's output, {}", Media::FORMATS);
    avc_features::Error::new(problem.kind(), path, format!("{cause}. Those are {formats}"))
}
