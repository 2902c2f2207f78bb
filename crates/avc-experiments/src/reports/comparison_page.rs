//! The page of recipes over folds of people.

use avc_report::parts::{self as report, Lines, Page, figure, mean, quartiles};

use super::stored::Stored;
use super::{line, listed, people};
use crate::{ArmResult, ComparisonReport, Scorecard};

pub(super) fn page(stored: &Stored, comparison: &ComparisonReport) -> Page {
    let mut page = Page::new("Recipes over folds of people");
    let arms = comparison.arms();
    page.answer(&answer(comparison));
    comparison.doubt().inspect(|doubt| page.warning(&format!("{doubt}.")));

    let spread = |arm: &ArmResult| quartiles(arm.runs.iter().map(|run| run.mean_ccc).collect());
    let mut sections = comparison.sections();
    let (_, mut overall) = sections.remove(0);
    let medians = arms.iter().map(|arm| figure(spread(arm).map(|[_, _, median, ..]| median)));
    for (line, median) in overall.iter_mut().zip(["median".to_owned()].into_iter().chain(medians)) {
        line.insert(2, median);
    }
    page.table("Scores on new people", &overall);
    page.note("Mean, median and deviation are over all of an arm's runs. A difference is from the first arm, paired by fold and seed. Its interval is Student's over the folds' means.");
    page.table("Each fold", &folds(stored, comparison));

    let mut figures = Vec::new();
    let difference = |arm: &ArmResult| {
        arm.difference.map(|found| (arm.name.clone(), [found.low, found.estimate, found.high]))
    };
    let differences: Vec<_> = arms.iter().filter_map(difference).collect();
    if let Some(baseline) = arms.first().filter(|_| !differences.is_empty()) {
        let title = format!("Against {}, with 95% intervals", baseline.name);
        figures.push(report::intervals(&title, "difference in mean CCC (no unit)", &differences));
    }
    let boxes: Vec<_> =
        arms.iter().filter_map(|arm| Some((arm.name.clone(), spread(arm)?))).collect();
    figures.push(report::boxes("All runs", "mean CCC (no unit)", &boxes));
    page.figures("Arms", figures);
    page.table("Each run", &runs(arms));
    for (title, lines) in sections {
        page.table(&title, &lines);
    }
    page
}

fn answer(comparison: &ComparisonReport) -> String {
    let Some((baseline, others)) = comparison.arms().split_first() else { return String::new() };
    let whom = comparison.people.map_or("people".into(), people);
    let whom = format!("On {whom}, each tested in a fold that did not train on them,");
    let best = others.iter().max_by(|a, b| a.mean_ccc.total_cmp(&b.mean_ccc));
    let Some((best, found)) = best.and_then(|best| Some((best, best.difference?))) else {
        return format!(
            "{whom} {} scores a mean CCC of {:.3}. Predicting the training mean scores 0.",
            baseline.name, baseline.mean_ccc
        );
    };
    let verdict = if comparison.people.is_none_or(|count| count < Scorecard::ENOUGH_PEOPLE) {
        "That names no winner."
    } else if found.low > 0.0 && others.len() > 1 {
        "It is ahead, but was picked as the best of several, so its lead is likely smaller."
    } else if found.low > 0.0 {
        "It is ahead."
    } else if found.high < 0.0 {
        "The baseline is ahead."
    } else {
        "Neither is clearly better."
    };
    format!(
        "{whom} {} scores a mean CCC of {:.3}, against {:.3} for {}: a difference of {:+.3}, with a 95% interval of {:+.3} to {:+.3}. {verdict}",
        best.name,
        best.mean_ccc,
        baseline.mean_ccc,
        baseline.name,
        found.estimate,
        found.low,
        found.high
    )
}

/// Each fold's tested people, and each arm's mean CCC over the seeds.
fn folds(stored: &Stored, comparison: &ComparisonReport) -> Lines {
    let mut header = line(["fold", "tested people"]);
    header.extend(comparison.arms().iter().map(|arm| arm.name.clone()));
    let count = comparison.arms().first().map_or(0, |arm| arm.runs.len().min(comparison.folds));
    let fold_line = |fold: usize| {
        let tested = stored
            .folds()
            .get(fold - 1)
            .map_or("not recorded".into(), |own| listed(&own.test, usize::MAX));
        let scores = comparison.arms().iter().map(|arm| {
            let runs = arm.runs.iter().filter(|run| run.fold == fold);
            figure(mean(&Vec::from_iter(runs.map(|run| run.mean_ccc))))
        });
        [fold.to_string(), tested].into_iter().chain(scores).collect()
    };
    [header].into_iter().chain((1..=count).map(fold_line)).collect()
}

fn runs(arms: &[ArmResult]) -> Lines {
    let mut lines =
        vec![line(["arm", "fold", "seed", "kept epoch", "mean CCC", "arousal CCC", "valence CCC"])];
    for arm in arms {
        for run in &arm.runs {
            let mut line = vec![arm.name.clone()];
            line.extend([run.fold, run.seed, run.kept_epoch].map(|number| number.to_string()));
            line.extend(
                [Some(run.mean_ccc), run.scores.arousal.ccc(), run.scores.valence.ccc()]
                    .map(figure),
            );
            lines.push(line);
        }
    }
    lines
}
