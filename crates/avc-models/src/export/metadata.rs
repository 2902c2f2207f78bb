//! What an exported model says of how to use it.

use serde_json::json;

use crate::Model;

/// Clipping comes before a person's standardisation, which happens outside.
pub(super) fn clips_inside(model: &Model) -> bool {
    let preparation = &model.schema().preparation;
    preparation.clip_outliers && !preparation.per_person
}

/// Sentences under `outside` and `windows`, and facts as JSON under the other keys.
pub(super) fn of(model: &Model) -> Vec<(&'static str, String)> {
    let schema = model.schema();
    vec![
        ("format", "avc-onnx-1".into()),
        ("model", model.network().architecture.name().into()),
        ("outside", steps_outside(model).join(" ")),
        ("windows", windows(model)),
        ("window", json!(model.network().window).to_string()),
        ("fps", json!(schema.fps).to_string()),
        ("extractor", json!(schema.extractor).to_string()),
        ("feature_names", json!(schema.names).to_string()),
        ("preparation", json!(schema.preparation).to_string()),
        ("label_range", json!([schema.scale.low(), schema.scale.high()]).to_string()),
    ]
}

fn steps_outside(model: &Model) -> Vec<String> {
    let schema = model.schema();
    let preparation = &schema.preparation;
    let source = schema.extractor.as_deref().unwrap_or("the tool that made its training data");
    let mut steps = vec![format!(
        "Give the {} features of {source}, unscaled and in their order, with NaN for a frame \
         without a face.",
        schema.width
    )];
    if preparation.jaw {
        steps.push("The last 3 are the jaw's rotations.".into());
    }
    if preparation.clip_outliers && (preparation.per_person || preparation.fill_gaps > 0) {
        steps.push("Hold them within -4..4.".into());
    }
    if preparation.fill_gaps > 0 {
        steps.push(format!(
            "Fill gaps of up to {} frames by linear interpolation.",
            preparation.fill_gaps
        ));
    }
    if let Some(angle) = preparation.max_angle {
        steps.push(format!("Make a frame NaN whose head is turned by more than {angle} degrees."));
    }
    if preparation.per_person {
        steps.push(
            "Standardise each feature by the person's own mean and deviation (per_person).".into(),
        );
    }
    if let Some(fps) = schema.fps
        && model.network().architecture.keeps_time()
    {
        steps.push(format!("Resample to {fps} frames a second, by linear interpolation."));
    }
    steps
}

fn windows(model: &Model) -> String {
    let network = model.network();
    let gives = if network.labels_frames() {
        "Each frame gets its own pair."
    } else {
        "Each frame gets its window's pair."
    };
    match network.window {
        _ if network.architecture.carries_state() => format!(
            "No windows: give any number of frames at a time. Start with a state of zeros, and \
             pass next_state on. A NaN frame leaves the state as it is; after more than {} in a \
             row, start with zeros again.",
            network.window.unwrap_or(crate::predict::DEFAULT_WINDOW)
        ),
        _ if network.labels_frames() && !network.architecture.keeps_time() => {
            "No windows: each frame is judged alone.".into()
        }
        None => format!("One window is the whole recording or bag. {gives}"),
        Some(window) => {
            let rate =
                model.schema().fps.map_or(String::new(), |fps| format!(" at {fps} a second"));
            format!(
                "Cut a recording into windows of {window} frames{rate}, from its first frame and \
                 without overlap; run the last, shorter one as it is. {gives}"
            )
        }
    }
}
