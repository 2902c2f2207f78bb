//! The page that draws the raters' traces.

use std::path::Path;

use avc_core::Av;
use avc_datasets::raters::Panel;
use avc_jobs::Message;
use avc_report::{Page, traces};

use super::RaterReport;

/// Of a study, the first so many recordings are drawn.
const MOST_RECORDINGS: usize = 50;

pub(super) fn page(report: &RaterReport, input: &Path, panel: &Panel, fused: Av<&[f32]>) -> String {
    let mut page = Page::new("Raters");
    page.answer(&report.verdict());
    page.note(&report.headline());
    let shareable = |warning: &Message| warning.without_folders_of(&[input]).to_string();
    page.paragraphs("Warnings", &Vec::from_iter(report.warnings().iter().map(shareable)));
    for (title, lines) in report.sections() {
        page.table(&title, &lines);
    }
    if panel.is_timeless {
        return page.finish();
    }
    let mut figures = Vec::new();
    for recording in panel.recordings.iter().take(MOST_RECORDINGS) {
        let samples = || recording.samples.clone();
        let times: Vec<f64> =
            samples().map(|sample| recording.time_of(sample, panel.fps)).collect();
        for (dimension, (raters, fused)) in panel.raters.as_ref().zip(fused).named() {
            let mut own: Vec<(&str, &[f32])> =
                raters.iter().map(|(name, own)| (name.as_str(), &own[samples()])).collect();
            own.retain(|(_, values)| values.iter().any(|value| !value.is_nan()));
            if !own.is_empty() {
                let name = recording.rated.name();
                let title = if name.is_empty() { dimension } else { &name };
                figures.push(traces(title, dimension, &times, &own, &fused[samples()]));
            }
        }
    }
    let is_cut = panel.recordings.len() > MOST_RECORDINGS;
    let title = if is_cut {
        format!("Traces of the first {MOST_RECORDINGS} recordings")
    } else {
        "Traces".into()
    };
    page.figures(&title, figures);
    page.finish()
}
