//! Several runs or studies on one page.

use std::collections::{BTreeMap, BTreeSet};

use avc_core::{Av, Dimension, Part};
use avc_features::Table;
use avc_jobs::shareable_path;
use avc_report::{self as report, Figure, Lines, Page, figure, mean};
use serde_json::Value;

use super::methods::settings_of;
use super::score_row::{self, ScoreRow};
use super::stored::{Headline, Results, Run, Stored};
use super::{line, listed, mean_of_both, people, run_page};

/// One run, or one arm or method of a study.
struct Entry {
    name: String,
    scored_on: String,
    ccc: Av<Option<f64>>,
}

impl Entry {
    fn mean_ccc(&self) -> Option<f64> {
        mean_of_both(self.ccc)
    }
}

pub(super) fn page(all: &[Stored]) -> Page {
    let mut page = Page::new("Runs side by side");
    let mut runs: Vec<(&Stored, &Run)> = Vec::new();
    for stored in all {
        if let Results::Run(run) = &stored.results {
            runs.push((stored, run));
        }
    }
    let entries: Vec<Entry> = all.iter().flat_map(entries_of).collect();
    let warning = warning(all);
    page.answer(&answer(&entries, warning.is_none()));
    if let Some(warning) = warning {
        page.warning(warning);
    }
    let mut warned: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (stored, run) in &runs {
        for warning in run_page::warnings(stored, run) {
            warned.entry(warning).or_default().push(name_of(stored));
        }
    }
    for (warning, names) in warned {
        page.warning(&format!("{}: {warning}", listed(&names, 10)));
    }

    page.table("Scores", &scores(&entries));
    let mut rows = Vec::new();
    for (stored, run) in &runs {
        if let Some(headline) = run.headline() {
            rows.push(ScoreRow { name: name_of(stored), ..headline.row.clone() });
        }
    }
    if !rows.is_empty() {
        page.table("The runs with their intervals", &score_row::with_intervals("run", &rows));
        page.figures("CCC with its 95% interval", intervals(&rows));
        if warning.is_none() {
            page.table("Mean CCC of each person", &by_person(&runs));
        }
        page.figures("Learning curves", learning_curves(&runs));
    }
    page.table("Settings that differ", &differences(all));
    for stored in all {
        if let Some(command) = stored.command() {
            page.command(&format!("The command of {}", name_of(stored)), &command);
        }
    }
    page
}

fn name_of(stored: &Stored) -> String {
    shareable_path(&stored.folder).display().to_string()
}

fn scores(entries: &[Entry]) -> Lines {
    let mut lines = vec![line(["run", "scored on", "mean CCC", "arousal CCC", "valence CCC"])];
    for entry in entries {
        lines.push(vec![
            entry.name.clone(),
            entry.scored_on.clone(),
            figure(entry.mean_ccc()),
            figure(entry.ccc.arousal),
            figure(entry.ccc.valence),
        ]);
    }
    lines
}

fn entries_of(stored: &Stored) -> Vec<Entry> {
    let name = name_of(stored);
    let mut entries = Vec::new();
    match &stored.results {
        Results::Run(run) => entries.push(match run.headline() {
            Some(Headline { part, row, people }) => Entry {
                name,
                scored_on: format!("{part}: {}", listed(people, 6)),
                ccc: row.dimensions.map(|scores| scores.figures.ccc),
            },
            None => Entry { name, scored_on: "nothing".into(), ccc: Av::default() },
        }),
        Results::Comparison(comparison) => {
            for arm in comparison.arms() {
                let cccs: Av<Vec<f64>> = arm
                    .runs
                    .iter()
                    .map(|run| run.scores.map(|scores| scores.ccc().unwrap_or(0.0)))
                    .collect();
                entries.push(Entry {
                    name: format!("{name}: {}", arm.name),
                    scored_on: format!("{} folds of new people", comparison.folds),
                    ccc: cccs.map(|cccs| mean(&cccs)),
                });
            }
        }
        Results::People(study) => {
            for (method, table) in study.tables() {
                entries.push(Entry {
                    name: format!("{name}: {method}"),
                    scored_on: format!("each of {}", people(table.rows().count())),
                    ccc: table.mean().map(|figures| figures.ccc),
                });
            }
        }
    }
    entries
}

/// What a job was scored on. Scores compare only where this is the same.
#[derive(PartialEq)]
enum ScoredOn<'a> {
    Nothing,
    Part { part: Part, labels: u64, people: &'a [String], samples: BTreeSet<String> },
    Folds { study_kind: &'a Value, tested: Vec<&'a [String]> },
}

impl<'a> ScoredOn<'a> {
    fn of(stored: &'a Stored) -> Self {
        match &stored.results {
            Results::Run(run) => match run.headline() {
                Some(Headline { part, row, people }) => Self::Part {
                    part,
                    labels: row.n,
                    people,
                    samples: samples_in(stored, part).unwrap_or_default(),
                },
                None => Self::Nothing,
            },
            Results::Comparison(_) | Results::People(_) => Self::Folds {
                study_kind: &stored.job_settings()["kind"],
                tested: stored.folds().iter().map(|fold| fold.people(Part::Test)).collect(),
            },
        }
    }
}

/// The ids of the clips or bags that a run had in this part.
fn samples_in(stored: &Stored, part: Part) -> Option<BTreeSet<String>> {
    let table = Table::read(&stored.folder.join("split.csv"), &["id", "split"]).ok()?;
    let id = table.require(&["id"]).ok()?;
    let split = table.require(&["split"]).ok()?;
    let rows = (0..table.rows()).filter(|&row| table.text(row, split) == part.to_string());
    Some(rows.map(|row| table.text(row, id).to_owned()).collect())
}

/// Why their scores cannot be compared, if they cannot.
fn warning(all: &[Stored]) -> Option<&'static str> {
    let (first, others) = all.split_first()?;
    if others.iter().any(|other| ScoredOn::of(other) != ScoredOn::of(first)) {
        return Some(
            "They were not scored on the same people and labels, so their scores cannot be \
             compared.",
        );
    }
    let first_data = &first.settings["data_sha256"];
    if others.iter().any(|other| other.settings["data_sha256"] != *first_data) {
        return Some(
            "Their features or labels differ, so compare their scores only if that was the \
             purpose.",
        );
    }
    None
}

fn answer(entries: &[Entry], are_comparable: bool) -> String {
    let mut ranked: Vec<(f64, &Entry)> =
        entries.iter().filter_map(|own| Some((own.mean_ccc()?, own))).collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    match ranked[..] {
        [(best, first), (next, second), ..] if are_comparable => format!(
            "{} has the highest mean CCC, {best:.3}, and {} the next, {next:.3}. That is no test \
             of the difference, which takes a study over folds.",
            first.name, second.name
        ),
        [(best, _), .., (worst, _)] => {
            format!("Their mean CCCs lie between {worst:.3} and {best:.3}.")
        }
        _ => "Fewer than two of them have a score.".into(),
    }
}

fn intervals(rows: &[ScoreRow]) -> Vec<Figure> {
    let mut figures = Vec::new();
    for dimension in [Dimension::Arousal, Dimension::Valence] {
        let mut intervals = Vec::new();
        for row in rows {
            let scores = dimension.of(row.dimensions);
            let Some(ccc) = scores.figures.ccc else { continue };
            let points = match scores.ccc_interval {
                Some(interval) => [interval.low, ccc, interval.high],
                None => [ccc; 3],
            };
            intervals.push((row.name.clone(), points));
        }
        let title = format!("CCC of {dimension}");
        figures.push(report::intervals(&title, "CCC (no unit)", &intervals));
    }
    figures
}

fn by_person(runs: &[(&Stored, &Run)]) -> Lines {
    let mut header = line(["person"]);
    let mut of_people: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (place, (stored, _)) in runs.iter().enumerate() {
        header.push(name_of(stored));
        let Some(details) = stored.run_details() else { continue };
        for (person, figures) in details.people.rows() {
            let scores = of_people.entry(person).or_insert_with(|| vec![String::new(); runs.len()]);
            scores[place] = figure(mean_of_both(figures.map(|figures| figures.ccc)));
        }
    }
    let mut lines = vec![header];
    for (person, scores) in of_people {
        lines.push([line([person]), scores].concat());
    }
    lines
}

fn learning_curves(runs: &[(&Stored, &Run)]) -> Vec<Figure> {
    let has_values = |curve: &[f64]| curve.iter().any(|value| value.is_finite());
    let mut losses = Vec::new();
    let mut cccs = Vec::new();
    for (stored, run) in runs {
        if has_values(&run.losses) {
            losses.push((name_of(stored), run.losses.clone()));
        }
        let epochs = run.validation.arousal.iter().zip(&run.validation.valence);
        let means: Vec<f64> = epochs.map(|(arousal, valence)| arousal.midpoint(*valence)).collect();
        if has_values(&means) {
            cccs.push((name_of(stored), means));
        }
    }
    vec![
        report::learning_curves("Training loss", "loss (no unit)", &losses),
        report::learning_curves("Validation CCC", "mean CCC (no unit)", &cccs),
    ]
}

/// The settings that all of them have. A study stands with those of its first arm, since the scores name the others.
fn differences(all: &[Stored]) -> Lines {
    let settings: Vec<BTreeMap<String, String>> = all.iter().map(comparable_settings).collect();
    let mut header = line(["setting"]);
    header.extend(all.iter().map(name_of));
    let mut lines = vec![header];
    for name in settings[0].keys() {
        let values: Option<Vec<String>> =
            settings.iter().map(|own| own.get(name).cloned()).collect();
        if let Some(values) = values.filter(|values| values.iter().any(|value| *value != values[0]))
        {
            lines.push([vec![name.clone()], values].concat());
        }
    }
    lines
}

fn comparable_settings(stored: &Stored) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    for (name, value) in settings_of(stored) {
        let name = name.rsplit(": ").next().unwrap_or_default().trim_start_matches("recipe.");
        // Beside one without blends, this stands for all the settings of the blending.
        if name.starts_with("augment.") {
            settings.entry("augment".to_owned()).or_insert("blends".to_owned());
        }
        settings.entry(name.to_owned()).or_insert(value);
    }
    settings
}
