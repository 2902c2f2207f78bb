//! The page of one of the attention paper's studies.

use crate::results::NOT_ADAPTED;
use avc_core::Av;
use avc_features::list_folder;
use avc_jobs::read_json;
use avc_report::{self as report, Page, Scorecard, figure};

use super::people;
use super::stored::Stored;
use crate::results::{FINISHED, Outcome};
use crate::{Error, StudyKind, StudyReport};

const SHOWN_BAGS: usize = 12;

pub(super) fn page(stored: &Stored, study: &StudyReport) -> Result<Page, Error> {
    let mut page = Page::new(match study.kind() {
        StudyKind::Individual => "Individual study",
        StudyKind::Universal => "Universal study",
        StudyKind::Finetune => "Finetune study",
    });
    let Some((method, table)) = study.tables().next() else { return Ok(page) };
    let count = table.rows().count();
    page.answer(&answer(study, count));
    if study.kind() != StudyKind::Universal {
        page.warning(
            "The people overlap by design: each is tested on a model that learned from their \
             other bags, so these scores are not for new people.",
        );
    }
    if count < Scorecard::ENOUGH_PEOPLE {
        let whom = people(count);
        page.warning(&format!("The scores rest on {whom}, who are too few to name a winner."));
    }
    let mut sections = study.sections();
    // The means over people go first, then the first method. The figures precede the others.
    sections.rotate_right(1);
    let (first, others) = sections.split_at(2.min(sections.len()));
    for (title, lines) in first {
        page.table(&capitalised(title), lines);
    }

    let outcomes = outcomes_of(stored, method)?;
    let curve = |own: &Outcome| {
        let name = if study.kind() == StudyKind::Universal {
            format!("fold {}", own.fold)
        } else {
            own.person.clone()
        };
        (name, own.losses.clone())
    };
    let mut curves: Vec<_> = outcomes.iter().map(curve).collect();
    curves.dedup();
    let losses = report::learning_curves("Training loss", "loss (no unit)", &curves);
    page.figures("Learning curves", vec![losses]);
    let pairs: Vec<(Av, Av)> = outcomes.iter().flat_map(Outcome::pairs).collect();
    page.figures(
        "Attention: predicted against true",
        stored.of_labelled(report::agreement(&pairs, stored.scale)),
    );
    let mut attention = Vec::new();
    for outcome in outcomes.iter().take(SHOWN_BAGS) {
        if let Some((id, _, _)) = outcome.bags.first() {
            attention.push(report::attention(id, &outcome.attention));
        }
    }
    page.figures("Attention over time", attention);
    for (title, lines) in others {
        page.table(&capitalised(title), lines);
    }
    Ok(page)
}

fn capitalised(title: &str) -> String {
    let mut letters = title.chars();
    let Some(first) = letters.next() else { return String::new() };
    first.to_uppercase().chain(letters).collect()
}

fn answer(study: &StudyReport, count: usize) -> String {
    let whom = people(count);
    let whom = match study.kind() {
        StudyKind::Individual => format!("held-out bags of {whom}, each with a model of their own"),
        StudyKind::Universal => format!("{whom}, each tested in a fold that did not train on them"),
        StudyKind::Finetune => format!("held-out bags of {whom}, after adapting to each"),
    };
    let mean_cccs = |method: &str| {
        let cccs = match study.tables().find(|(name, _)| *name == method) {
            Some((_, table)) => table.mean().map(|figures| figures.ccc),
            None => Av::default(),
        };
        cccs.map(figure)
    };
    let methods: Vec<&str> = study.tables().map(|(name, _)| name).collect();
    let first = methods.first().copied().unwrap_or_default();
    // A study of one initial model has no other poolings.
    let has_poolings = first == "attention" && methods.contains(&"mean pooling");
    let rival = if has_poolings { "mean pooling".into() } else { format!("{first}{NOT_ADAPTED}") };
    let own = mean_cccs(first);
    let other = mean_cccs(&rival);
    format!(
        "On {whom}, {first} scores a mean CCC of {} for arousal and {} for valence, against {} and \
         {} for {rival}. Predicting the training mean scores 0.",
        own.arousal, own.valence, other.arousal, other.valence
    )
}

/// A method's stored outcomes, in the order of their jobs.
fn outcomes_of(stored: &Stored, method: &str) -> Result<Vec<Outcome>, Error> {
    let mut files = list_folder(&stored.folder.join(FINISHED))?;
    files.retain(|(name, _)| name.ends_with(".json"));
    files.sort_by_key(|(name, _)| {
        name.split('-').next().and_then(|number| number.parse::<usize>().ok())
    });
    let mut outcomes = Vec::new();
    for (_, path) in files {
        let of_job: Vec<Outcome> = read_json(&path)?;
        outcomes.extend(of_job.into_iter().filter(|outcome| outcome.method == method));
    }
    Ok(outcomes)
}
