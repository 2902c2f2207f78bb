//! The page of a training run.

use avc_core::{Av, Dimension, Part};
use avc_report::{self as report, Figure, Page, Scorecard, figure, score_lines};

use super::run_details::{BASELINE, ClipCurve};
use super::score_row::{self, ScoreRow};
use super::stored::{Headline, Run, Stored};
use super::{listed, mean_of_both, people, title_of};

/// A difference in CCC that is worth a word.
const CLEAR_GAP: f64 = 0.1;
/// Below this CCC on its own training data, a model has fitted nothing that it could overfit.
const LITTLE_LEARNED: f64 = 0.2;

pub(super) fn page(stored: &Stored, run: &Run) -> Page {
    let mut page = Page::new("Training run");
    page.answer(&answer(stored, run));
    for warning in warnings(stored, run) {
        page.warning(&warning);
    }
    page.table("Scores", &score_row::with_intervals("part", &run.rows));
    page.note(&format!(
        "These are of epoch {} of {}, over all labels joined. The 95% intervals of the CCC are \
         from a bootstrap over people, or over a single person's recordings. The baseline always \
         predicts the mean training label, and is scored on the held-out part.",
        run.kept_epoch,
        run.losses.len()
    ));
    if let Some(verdict) = overfitting(run) {
        page.note(&verdict);
    }
    if run.kept_epoch == 0 {
        page.note("No epoch beat the initial model on the validation part, so it stays as it was.");
    }
    if let Some(delay) = run.delay {
        page.note(&format!("Delay: {delay}."));
    }

    let details = stored.run_details();
    if let Some(details) = details {
        let part = details.part.to_lowercase();
        let lines = score_lines("person", details.people.rows_and_summary());
        page.table(&format!("Each person of the {part} part"), &lines);
        let fps = stored.settings["schema"]["fps"].as_f64();
        let curves = details.clips.iter().flat_map(|clip| stored.of_labelled(curves_of(clip, fps)));
        page.figures("The best and the worst clips", curves.collect());
    }
    page.figures("Learning curves", learning_curves(run));
    if let Some(details) = details {
        let agreement = stored.of_labelled(report::agreement(&details.pairs, stored.scale));
        page.figures(&format!("{}: predicted against true", details.part), agreement);
        let attention =
            details.attention.iter().map(|(id, weights)| report::attention(id, weights));
        page.figures("Attention over time", attention.collect());
    }
    page
}

fn answer(stored: &Stored, run: &Run) -> String {
    let Some(Headline { part, row, people: tested }) = run.headline() else {
        return "Nothing was held out, so the run has no scores.".into();
    };
    let whom = format!("{} ({})", people(tested.len()), listed(tested, 4));
    let whom = match part {
        Part::Train => format!("its own training data, of {whom}"),
        Part::Validation => format!("the validation part, of {whom}"),
        Part::Test if known_people(stored, run, tested).is_empty() => {
            format!("{whom} whom it never trained on")
        }
        Part::Test => format!("held-out recordings of {whom}"),
    };
    let cccs = row.dimensions.map(|own| figure(own.figures.ccc));
    let cccs = match stored.only {
        Some(only) => format!("{} for {only}", only.of(cccs)),
        None => format!("{} for arousal and {} for valence", cccs.arousal, cccs.valence),
    };
    let mut answer = format!(
        "On {whom}, the model scores a CCC of {cccs}. Predicting the training mean scores 0"
    );
    if let Some(baseline) = run.rows.iter().find(|row| row.name == BASELINE) {
        let mean_rmse = |row: &ScoreRow| {
            let errors = row.dimensions.map(|own| own.figures.rmse);
            figure(stored.only.map_or(mean_of_both(errors), |only| only.of(errors)))
        };
        let [baseline, model] = [baseline, row].map(mean_rmse);
        answer += &format!(", with a mean RMSE of {baseline} against the model's {model}");
    }
    answer + "."
}

/// Whether the model fits its training data much better than new data, in words.
fn overfitting(run: &Run) -> Option<String> {
    let train = run.rows.iter().find(|row| row.name == title_of(Part::Train))?.mean_ccc?;
    let held_out = run.headline().filter(|headline| headline.part != Part::Train)?.row.mean_ccc?;
    let scores = format!(
        "its mean CCC is {train:.2} on the training data and {held_out:.2} on the held-out data"
    );
    let mut verdict = if train < LITTLE_LEARNED {
        format!("The model has not overfitted, but it has learned little: {scores}.")
    } else if train - held_out > CLEAR_GAP {
        format!("The model has overfitted: {scores}. More people in the training data help most.")
    } else {
        format!("There is no clear sign of overfitting: {scores}.")
    };
    let epochs = run.validation.arousal.iter().zip(&run.validation.valence);
    let means = Vec::from_iter(epochs.map(|(arousal, valence)| arousal.midpoint(*valence)));
    let fall = means.iter().copied().fold(f64::NAN, f64::max) - means.last().unwrap_or(&f64::NAN);
    if fall > CLEAR_GAP && run.kept_epoch < means.len() {
        verdict += &format!(
            " Later epochs, which were not kept, did overfit: the validation CCC fell by {fall:.2}."
        );
    }
    Some(verdict)
}

/// The tested people whom the model learned from, in this run or before it was fine-tuned.
fn known_people(stored: &Stored, run: &Run, tested: &[String]) -> Vec<String> {
    let recorded = stored.run_details().map_or(&[][..], |details| &details.known_people);
    let is_known =
        |name: &&String| run.split.train.binary_search(name).is_ok() || recorded.contains(name);
    tested.iter().filter(is_known).cloned().collect()
}

pub(super) fn warnings(stored: &Stored, run: &Run) -> Vec<String> {
    let Some(Headline { part, row, people: tested }) = run.headline() else { return Vec::new() };
    let mut warnings = Vec::new();
    let known = known_people(stored, run, tested);
    match part {
        Part::Train => {
            warnings.push("Nothing was held out, so these scores say nothing of new data.".into())
        }
        Part::Validation => warnings.push(
            "There is no test part. The validation part chose the epoch, so its scores are too \
             high."
                .into(),
        ),
        Part::Test => {}
    }
    if part != Part::Train && !known.is_empty() {
        warnings.push(format!(
            "The people overlap: the model trained on {} too, so these scores are not for new \
             people.",
            listed(&known, 20)
        ));
    }
    let mut chose_the_epoch = run.split.test.clone();
    chose_the_epoch.retain(|name| run.split.validation.contains(name) && !known.contains(name));
    if !chose_the_epoch.is_empty() {
        warnings.push(format!(
            "The people overlap: both the validation and the test part have {}.",
            listed(&chose_the_epoch, 20)
        ));
    }
    if tested.len() < Scorecard::ENOUGH_PEOPLE {
        let warning = if row.has_interval() {
            "Their intervals are likely too narrow"
        } else {
            "They have no interval"
        };
        warnings.push(format!(
            "The scores rest on {}. {warning}; it takes {} people to trust one.",
            people(tested.len()),
            Scorecard::ENOUGH_PEOPLE
        ));
    }
    warnings
}

fn curves_of(clip: &ClipCurve, fps: Option<f64>) -> Av<Figure> {
    let rank = if clip.is_best { "Best" } else { "Worst" };
    let pairs = || clip.pairs.iter().map(|pair| pair.unwrap_or((Av::NAN, Av::NAN)));
    let truth: Av<Vec<f64>> = pairs().map(|(truth, _)| truth.map(f64::from)).collect();
    let predicted: Av<Vec<f64>> = pairs().map(|(_, predicted)| predicted.map(f64::from)).collect();
    // In seconds if the rate is known, and else in frames.
    let step = clip.step as f64 / fps.unwrap_or(1.0);
    Dimension::BOTH.map(Dimension::name).zip(truth.zip(predicted)).map(
        |(name, (truth, predicted))| {
            let title = format!("{rank}, {name}: {} (mean CCC {:.2})", clip.id, clip.mean_ccc);
            report::over_time(&title, name, step, fps.is_some(), [&truth, &predicted])
        },
    )
}

fn learning_curves(run: &Run) -> Vec<Figure> {
    let losses = [(String::new(), run.losses.clone())];
    let mut figures = vec![report::learning_curves("Training loss", "loss (no unit)", &losses)];
    if run.validation.arousal.iter().chain(&run.validation.valence).any(|ccc| ccc.is_finite()) {
        let series = run.validation.clone().named().map(|(name, values)| (name.to_owned(), values));
        figures.push(report::learning_curves("Validation CCC", "CCC (no unit)", &series));
    }
    figures
}
