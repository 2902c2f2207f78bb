//! Several runs or studies on one page.

use std::collections::{BTreeMap, BTreeSet};

use avc_core::Av;
use avc_report::parts::{self as report, Figure, Lines, Page, figure, mean};

use super::methods::settings_of;
use super::score_row::{self, ScoreRow};
use super::stored::{Results, Run, Stored};
use super::{line, listed, mean_of_both, run_page};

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
    let runs: Vec<(&Stored, &Run)> = all
        .iter()
        .filter_map(
            |own| if let Results::Run(run) = &own.results { Some((own, &**run)) } else { None },
        )
        .collect();
    let entries: Vec<Entry> = all.iter().flat_map(entries_of).collect();
    let doubt = doubt(all);
    page.answer(&answer(&entries, doubt.is_none()));
    doubt.inspect(|doubt| page.warning(doubt));
    let mut warned: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (stored, run) in &runs {
        for warning in run_page::warnings(stored, run) {
            warned.entry(warning).or_default().push(name_of(stored));
        }
    }
    for (warning, names) in warned {
        page.warning(&format!("{}: {warning}", listed(&names, 10)));
    }

    let entry_line = |own: &Entry| {
        let scores = [own.mean_ccc(), own.ccc.arousal, own.ccc.valence].map(figure);
        [own.name.clone(), own.scored_on.clone()].into_iter().chain(scores).collect()
    };
    let header = line(["run", "scored on", "mean CCC", "arousal CCC", "valence CCC"]);
    page.table(
        "Scores",
        &Vec::from_iter([header].into_iter().chain(entries.iter().map(entry_line))),
    );
    let headline = |(stored, run): &(&Stored, &Run)| {
        Some(ScoreRow { name: name_of(stored), ..run.headline()?.0.clone() })
    };
    let rows: Vec<ScoreRow> = runs.iter().filter_map(headline).collect();
    if !rows.is_empty() {
        page.table("The runs with their intervals", &score_row::with_intervals("run", &rows));
        page.figures("CCC with its 95% interval", intervals(&rows));
        page.table("Mean CCC of each person", &by_person(&runs));
        page.figures("Learning curves", learning_curves(&runs));
    }
    page.table("Settings that differ", &differences(all));
    for stored in all {
        if let Some(command) = stored.details.as_ref().and_then(|details| details.command.as_ref())
        {
            page.command(&format!("The command of {}", name_of(stored)), command);
        }
    }
    page
}

fn name_of(stored: &Stored) -> String {
    stored.folder.display().to_string()
}

fn entries_of(stored: &Stored) -> Vec<Entry> {
    let name = name_of(stored);
    match &stored.results {
        Results::Run(run) => {
            let (scored_on, ccc) = match run.headline() {
                Some((row, people)) => (
                    format!("{}: {}", row.name.to_lowercase(), listed(people, 6)),
                    row.dimensions.map(|own| own.figures.ccc),
                ),
                None => ("nothing".into(), Av::default()),
            };
            vec![Entry { name, scored_on, ccc }]
        }
        Results::Comparison(comparison) => {
            let entry = |arm: &crate::ArmResult| {
                let runs: Av<Vec<f64>> = arm
                    .runs
                    .iter()
                    .map(|run| run.scores.map(|own| own.ccc().unwrap_or(0.0)))
                    .collect();
                let scored_on = format!("{} folds of new people", comparison.folds);
                Entry {
                    name: format!("{name}: {}", arm.name),
                    scored_on,
                    ccc: runs.map(|runs| mean(&runs)),
                }
            };
            comparison.arms().iter().map(entry).collect()
        }
        Results::People(study) => {
            let entry = |(method, table): (&str, &crate::ScoreTable)| Entry {
                name: format!("{name}: {method}"),
                scored_on: format!("each of {}", super::people(table.rows().count())),
                ccc: table.mean().map(|own| own.ccc),
            };
            study.tables().map(entry).collect()
        }
    }
}

/// Why their scores cannot be compared, if they cannot.
fn doubt(all: &[Stored]) -> Option<&'static str> {
    let tested = |own: &Stored| match &own.results {
        Results::Run(run) => {
            format!("{:?}", run.headline().map(|(row, people)| (&row.name, row.n, people)))
        }
        Results::Comparison(_) | Results::People(_) => {
            format!(
                "{} {:?}",
                own.settings["study"]["kind"],
                Vec::from_iter(own.folds().iter().map(|fold| &fold.test))
            )
        }
    };
    let differ = |key: &dyn Fn(&Stored) -> String| all.iter().any(|own| key(own) != key(&all[0]));
    if differ(&tested) {
        Some(
            "They were not scored on the same people and labels, so their scores cannot be compared.",
        )
    } else if differ(&|own| own.settings["data_sha256"].to_string()) {
        Some(
            "Their features or labels differ, so compare their scores only if that was the purpose.",
        )
    } else {
        None
    }
}

fn answer(entries: &[Entry], are_comparable: bool) -> String {
    let mut ranked: Vec<(f64, &Entry)> =
        entries.iter().filter_map(|own| Some((own.mean_ccc()?, own))).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    match ranked[..] {
        [(best, first), (next, second), ..] if are_comparable => format!(
            "{} has the highest mean CCC, {best:.3}, and {} the next, {next:.3}. That is no test of the difference, which takes a study over folds.",
            first.name, second.name
        ),
        [(best, _), .., (worst, _)] => {
            format!("Their mean CCCs lie between {worst:.3} and {best:.3}.")
        }
        _ => "Fewer than two of them have a score.".into(),
    }
}

fn intervals(rows: &[ScoreRow]) -> Vec<Figure> {
    let figure = |dimension: avc_core::Dimension| {
        let interval = |row: &ScoreRow| {
            let own = dimension.of(row.dimensions);
            let ccc = own.figures.ccc?;
            Some((
                row.name.clone(),
                own.ccc_interval.map_or([ccc; 3], |found| [found.low, ccc, found.high]),
            ))
        };
        report::intervals(
            &format!("CCC of {dimension}"),
            "CCC (no unit)",
            &Vec::from_iter(rows.iter().filter_map(interval)),
        )
    };
    avc_core::Dimension::BOTH.named().map(|(_, dimension)| figure(dimension)).into()
}

fn by_person(runs: &[(&Stored, &Run)]) -> Lines {
    let mut lines: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (place, (stored, _)) in runs.iter().enumerate() {
        for (person, own) in
            stored.run_details().into_iter().flat_map(|details| details.people.rows())
        {
            let mean = mean_of_both(own.map(|figures| figures.ccc));
            lines.entry(person).or_insert_with(|| vec![String::new(); runs.len()])[place] =
                figure(mean);
        }
    }
    let header = ["person".to_owned()]
        .into_iter()
        .chain(runs.iter().map(|(stored, _)| name_of(stored)))
        .collect();
    let lines =
        lines.into_iter().map(|(person, scores)| [vec![person.to_owned()], scores].concat());
    [header].into_iter().chain(lines).collect()
}

fn learning_curves(runs: &[(&Stored, &Run)]) -> Vec<Figure> {
    let series = |values: fn(&Run) -> Vec<f64>| {
        let named = runs.iter().map(|(stored, run)| (name_of(stored), values(run)));
        Vec::from_iter(named.filter(|(_, values)| values.iter().any(|value| value.is_finite())))
    };
    let mean_ccc = |run: &Run| {
        run.validation
            .arousal
            .iter()
            .zip(&run.validation.valence)
            .map(|(arousal, valence)| arousal.midpoint(*valence))
            .collect()
    };
    vec![
        report::learning_curves(
            "Training loss",
            "loss (no unit)",
            &series(|run| run.losses.clone()),
        ),
        report::learning_curves("Validation CCC", "mean CCC (no unit)", &series(mean_ccc)),
    ]
}

fn differences(all: &[Stored]) -> Lines {
    let settings: Vec<BTreeMap<String, String>> =
        all.iter().map(|own| settings_of(own).into_iter().collect()).collect();
    let names: BTreeSet<&String> = settings.iter().flat_map(BTreeMap::keys).collect();
    let mut lines =
        vec![["setting".to_owned()].into_iter().chain(all.iter().map(name_of)).collect()];
    for name in names {
        let values: Vec<String> =
            settings.iter().map(|own| own.get(name).cloned().unwrap_or_default()).collect();
        if values.iter().any(|value| *value != values[0]) {
            lines.push([vec![name.clone()], values].concat());
        }
    }
    lines
}
