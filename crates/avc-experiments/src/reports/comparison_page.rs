//! The page of recipes over folds of people.

use avc_report::{self as report, Figure, Lines, Page, Scorecard, figure, mean, quartiles};

use super::stored::Stored;
use super::{line, listed, people};
use crate::{ArmResult, ComparisonReport};

/// In the table of scores, the median stands after the arm's name and its mean.
const MEDIAN_COLUMN: usize = 2;

pub(super) fn page(stored: &Stored, comparison: &ComparisonReport) -> Page {
    let mut page = Page::new("Recipes over folds of people");
    let arms = comparison.arms();
    page.answer(&answer(comparison));
    if let Some(warning) = comparison.warning() {
        page.warning(&format!("{warning}."));
    }

    let mut sections = comparison.sections();
    let (_, mut overall) = sections.remove(0);
    let mut medians = line(["median"]);
    for arm in arms {
        medians.push(figure(spread(arm).map(|[_, _, median, ..]| median)));
    }
    for (line, median) in overall.iter_mut().zip(medians) {
        line.insert(MEDIAN_COLUMN, median);
    }
    page.table("Scores on new people", &overall);
    page.note(
        "Mean, median and deviation are over all of an arm's runs. A difference is from the first \
         arm, paired by fold and seed. Its interval is Student's over the folds' means.",
    );
    page.table("Each fold", &folds(stored, comparison));

    page.figures("Arms", figures(arms));
    page.table("Each run", &runs(arms));
    for (title, mut lines) in sections {
        // In a CSV file, a heading that starts with a sign would need an apostrophe.
        for heading in lines[0].iter_mut().filter(|heading| heading.starts_with(['-', '+'])) {
            *heading = heading
                .replace('-', "low ")
                .replace('+', "high ")
                .replace('A', "arousal,")
                .replace('V', "valence");
        }
        page.table(&title, &lines);
    }
    page
}

/// The quartiles of its runs' mean CCCs, between the lowest and the highest.
fn spread(arm: &ArmResult) -> Option<[f64; 5]> {
    quartiles(arm.runs.iter().map(|run| run.mean_ccc).collect())
}

fn figures(arms: &[ArmResult]) -> Vec<Figure> {
    let mut differences = Vec::new();
    let mut boxes = Vec::new();
    for arm in arms {
        if let Some(found) = arm.difference {
            differences.push((arm.name.clone(), [found.low, found.estimate, found.high]));
        }
        if let Some(spread) = spread(arm) {
            boxes.push((arm.name.clone(), spread));
        }
    }
    let mut figures = Vec::new();
    if let Some(baseline) = arms.first()
        && !differences.is_empty()
    {
        let title = format!("Against {}, with 95% intervals", baseline.name);
        figures.push(report::intervals(&title, "difference in mean CCC (no unit)", &differences));
    }
    figures.push(report::boxes("All runs", "mean CCC (no unit)", &boxes));
    figures
}

fn answer(comparison: &ComparisonReport) -> String {
    let Some((baseline, others)) = comparison.arms().split_first() else { return String::new() };
    let whom = comparison.people.map_or("people".into(), people);
    let whom = format!("On {whom}, each tested in a fold that did not train on them,");
    let best = others.iter().max_by(|a, b| a.mean_ccc.total_cmp(&b.mean_ccc));
    let Some(best @ ArmResult { difference: Some(found), .. }) = best else {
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
        "{whom} {} scores a mean CCC of {:.3}, against {:.3} for {}: a difference of {:+.3}, with \
         a 95% interval of {:+.3} to {:+.3}. {verdict}",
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
    let mut lines = vec![header];
    for fold in 1..=count {
        let tested = match stored.folds().get(fold - 1) {
            Some(split) => listed(&split.test, usize::MAX),
            None => "not recorded".into(),
        };
        let mut line = vec![fold.to_string(), tested];
        for arm in comparison.arms() {
            let runs = arm.runs.iter().filter(|run| run.fold == fold);
            let cccs: Vec<f64> = runs.map(|run| run.mean_ccc).collect();
            line.push(figure(mean(&cccs)));
        }
        lines.push(line);
    }
    lines
}

fn runs(arms: &[ArmResult]) -> Lines {
    let mut lines =
        vec![line(["arm", "fold", "seed", "kept epoch", "mean CCC", "arousal CCC", "valence CCC"])];
    for arm in arms {
        for run in &arm.runs {
            lines.push(vec![
                arm.name.clone(),
                run.fold.to_string(),
                run.seed.to_string(),
                run.kept_epoch.to_string(),
                figure(Some(run.mean_ccc)),
                figure(run.scores.arousal.ccc()),
                figure(run.scores.valence.ccc()),
            ]);
        }
    }
    lines
}
