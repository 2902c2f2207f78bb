//! The page of a training run.

use avc_core::Av;
use avc_datasets::Dataset;
use avc_models::Trained;
use avc_report::parts::{Page, agreement, attention, curves, figure, labels};

use crate::{Evaluation, RunSummary};

/// Its plots of predictions show the last part that has any.
pub(crate) fn page(
    data: &Dataset,
    trained: &Trained,
    summary: &RunSummary,
    parts: [(&str, &Evaluation); 2],
) -> String {
    let mut page = Page::new("Training run");
    let parts: Vec<_> =
        parts.into_iter().filter(|(_, evaluation)| !evaluation.items.is_empty()).collect();
    let mut lines = vec![["", "n", "CCC", "PCC", "RMSE", "SAGR"].map(String::from).to_vec()];
    for (part, card) in summary.cards() {
        for (name, scores) in card.scores().named() {
            lines.push(
                [format!("{part}, {name}"), scores.n().to_string()]
                    .into_iter()
                    .chain([scores.ccc(), scores.pcc(), scores.rmse(), scores.sagr()].map(figure))
                    .collect(),
            );
        }
    }
    page.table(&format!("Scores of epoch {}", trained.kept_epoch), &lines);
    page.paragraphs("Delay", &Vec::from_iter(summary.delay.map(|delay| delay.to_string())));

    let over_epochs =
        |title, axis, series: &[(String, Vec<f64>)]| curves(title, "epoch", axis, 1, series);
    let mut learning = vec![over_epochs(
        "Training loss",
        "loss",
        &[(String::new(), trained.history.iter().map(|epoch| epoch.loss).collect())],
    )];
    let validation: Av<Vec<f64>> = trained
        .history
        .iter()
        .filter_map(|epoch| epoch.validation)
        .map(|scores| scores.map(|scores| scores.ccc().unwrap_or(f64::NAN)))
        .collect();
    if !validation.arousal.is_empty() {
        learning.push(over_epochs(
            "Validation CCC",
            "CCC",
            &validation.named().map(|(name, values)| (name.to_owned(), values)),
        ));
    }
    page.figures("Learning curves", learning);
    if let Some((part, evaluation)) = parts.last() {
        page.figures(
            &format!("{part}: predicted against true"),
            agreement(&evaluation.pairs().collect::<Vec<_>>(), data.schema().scale),
        );
        let attended = evaluation.items.iter().filter(|item| !item.attention.is_empty());
        page.figures(
            "Attention over time",
            attended.take(6).map(|item| attention(item.origin.id(), &item.attention)).collect(),
        );
        let traces =
            evaluation.items.iter().filter(|_| !evaluation.has_bags).take(2).flat_map(|item| {
                let [truth, predicted]: [Av<Vec<f64>>; 2] = [&item.truth, &item.predicted]
                    .map(|labels| labels.iter().map(|label| label.map(f64::from)).collect());
                truth.zip(predicted).named().map(|(name, (truth, predicted))| {
                    curves(
                        item.origin.id(),
                        "frame",
                        name,
                        0,
                        &[("true".into(), truth), ("predicted".into(), predicted)],
                    )
                })
            });
        page.figures(&format!("{part}: over time"), traces.collect());
    }
    page.figures("Labels", labels(data.samples(), data.schema().scale));
    page.finish()
}
