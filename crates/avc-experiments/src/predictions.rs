//! Predicting one input into a table.

use std::path::Path;

use avc_features::{Cell, Track, write_table};
use avc_models::{Model, Prediction};

use crate::{Error, Event, Observer};

/// Predicts a feature file into a table at `out`, and gives the prediction. `fps` is the rate of a file
/// that states none, and `pose` a file of head poses for a model that uses them.
pub fn predict_file(
    model: &Model,
    input: &Path,
    pose: Option<&Path>,
    fps: Option<f64>,
    out: &Path,
    observer: Observer,
) -> Result<Prediction, Error> {
    let mut found = model.schema().clone();
    found.extractor = avc_datasets::recorded_extractor(input)?;
    if let Some(conflict) = model.schema().conflict(&found) {
        return Err(Error::Unsuitable(format!("{}: it has {conflict}", input.display())));
    }
    let mut track = Track::read_columns(input, model.schema().columns())?;
    pose.map_or(Ok(()), |pose| track.read_pose(pose))?;
    track.fps().or(fps).map_or(Ok(()), |fps| track.set_fps(fps))?;
    track
        .notes()
        .iter()
        .for_each(|note| observer(Event::Warning(&format!("{}: {note}", input.display()))));
    let times = track.times();
    let prediction = model.predict_track(track)?;
    write_prediction(out, &prediction, times.as_deref(), None).map(|()| prediction)
}

/// Writes the columns `frame`, `time` and `image` if given, `arousal`, `valence`, and `attention` if the model has it.
pub(crate) fn write_prediction(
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
