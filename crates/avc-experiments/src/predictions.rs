//! Predicting one input into a table.

use std::path::{Path, PathBuf};

use avc_features::{Cell, Track, write_table};
use avc_models::{Model, Prediction};

use crate::{Error, Event, Observer};

/// Predicts one input into a table. Start from [`new`](Self::new) and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Predictor<'a> {
    /// The model.
    pub model: &'a Model,
    /// The rate of an input that states none.
    pub fps: Option<f64>,
    /// The head poses of a feature file, for a model that uses them.
    pub pose: Option<PathBuf>,
}

impl<'a> Predictor<'a> {
    /// With nothing optional.
    pub fn new(model: &'a Model) -> Self {
        Self { model, fps: None, pose: None }
    }

    /// Predicts a feature file or an EMOCA folder into a table at `out`, and gives the prediction.
    pub fn features(
        &self,
        input: &Path,
        out: &Path,
        observer: Observer,
    ) -> Result<Prediction, Error> {
        let schema = self.model.schema();
        let mut found = schema.clone();
        found.extractor = avc_datasets::recorded_extractor(input)?;
        if let Some(conflict) = schema.conflict(&found) {
            return Err(Error::Unsuitable(format!("{}: it has {conflict}", input.display())));
        }
        let mut track = Track::read_columns(input, schema.columns())?;
        self.pose.as_ref().map_or(Ok(()), |pose| track.read_pose(pose))?;
        track
            .notes()
            .iter()
            .for_each(|note| observer(Event::Warning(&format!("{}: {note}", input.display()))));
        self.track(track, None, out)
    }

    pub(crate) fn track(
        &self,
        mut track: Track,
        images: Option<&[String]>,
        out: &Path,
    ) -> Result<Prediction, Error> {
        if out
            .canonicalize()
            .is_ok_and(|out| track.path().canonicalize().is_ok_and(|input| input == out))
        {
            return Err(Error::Unsuitable(format!(
                "{}: it is the input; name another file with --out",
                out.display()
            )));
        }
        track.fps().or(self.fps).map_or(Ok(()), |fps| track.set_fps(fps))?;
        let times = track.times();
        let prediction = self.model.predict_track(track)?;
        write_prediction(out, &prediction, times.as_deref(), images).map(|()| prediction)
    }
}

/// Writes the columns `frame`, `time` and `image` if given, `arousal`, `valence`, and `attention` if the model has it.
fn write_prediction(
    out: &Path,
    prediction: &Prediction,
    times: Option<&[f64]>,
    images: Option<&[String]>,
) -> Result<(), Error> {
    let attention = Some(&prediction.attention).filter(|attention| !attention.is_empty());
    let header = [
        Some("frame"),
        times.map(|_| "time"),
        images.map(|_| "image"),
        Some("arousal"),
        Some("valence"),
        attention.map(|_| "attention"),
    ];
    let rows = prediction.frames.iter().enumerate().map(|(frame, label)| {
        let (time, image) = (
            times.map(|times| Cell::from(times.get(frame).copied())),
            images.map(|images| images.get(frame).map(String::as_str).into()),
        );
        [
            Some(frame.into()),
            time,
            image,
            Some(label.arousal.into()),
            Some(label.valence.into()),
            attention.map(|weights| weights.get(frame).copied().into()),
        ]
        .into_iter()
        .flatten()
        .collect()
    });
    Ok(write_table(out, &header.into_iter().flatten().collect::<Vec<_>>(), rows)?)
}
