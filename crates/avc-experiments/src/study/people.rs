//! The HRI-AVC paper's three studies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use avc_core::{Av, Bag, Clip, LabelScale, Origin, Part, Samples, Split};
use avc_datasets::{Dataset, Labels, SplitBy, folds, hold_out};
use avc_features::safe_file_name;
use avc_jobs::{Call, Cancel, Job, JobFolder, Observer, Outputs, Shard, message, setting, warn};
use avc_models::{Aggregation, Architecture, Model, Trained, fingerprint};
use serde::Serialize;
use serde_json::json;

use super::finished::run_all;
use crate::delays::{self, FoundDelay};
use crate::results::{NOT_ADAPTED, Outcome, StudyKind, StudyReport};
use crate::suitability::{
    BAG_FRAMES, as_learned, check_fits, trained_subjects, warn_of_unmodelled_labels,
};
use crate::{Error, Evaluation, TrainingRecipe, reports, splits};

/// A way to give a bag its pair.
#[derive(Clone, Copy)]
struct Method {
    name: &'static str,
    /// `None` for the baseline that trains no model.
    aggregation: Option<Aggregation>,
}

const ATTENTION: Method = Method { name: "attention", aggregation: Some(Aggregation::Attention) };
const METHODS: [Method; 4] = [
    ATTENTION,
    Method { name: "mean pooling", aggregation: Some(Aggregation::Mean) },
    Method { name: "per-frame head", aggregation: Some(Aggregation::PerFrame) },
    Method { name: "training mean", aggregation: None },
];
const PAPER_FOLD: [(Part, [u32; 4]); 2] =
    [(Part::Train, [1, 4, 6, 8]), (Part::Test, [2, 7, 9, 12])];

/// A study of the aggregator beside its baselines. Every model keeps its last epoch, so nothing is
/// chosen on test data. Start from [`new`](Self::new) and set fields.
///
/// ```
/// use avc_experiments::{Study, StudyKind};
///
/// # let folder = tempfile::tempdir()?;
/// let mut study = Study::new(StudyKind::Universal);
/// study.paper_fold = true;
/// study.recipe.network.hidden = 8;
/// study.recipe.training.epochs = 1;
/// let data = avc_datasets::synthetic::bags(2, 2, 0);
/// let report = study.run(&data, folder.path(), &|_| ())?.expect("it is the only shard");
/// let (method, people) = report.tables().next().expect("there are four methods");
/// assert_eq!(method, "attention");
/// assert_eq!(people.rows().count(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Study {
    /// Which study.
    pub kind: StudyKind,
    /// The individual or universal model's recipe.
    pub recipe: TrainingRecipe,
    /// How a person's bags are divided.
    pub split_by: SplitBy,
    /// The number of folds of people.
    pub folds: usize,
    /// Uses the paper's one fold instead: people 1, 4, 6 and 8 train, and 2, 7, 9 and 12 are tested.
    pub paper_fold: bool,
    /// The epochs of fine-tuning.
    pub finetune_epochs: usize,
    /// The rate of fine-tuning.
    pub finetune_rate: f64,
    /// The model that each person fine-tunes, in place of those that are trained on the other people.
    #[serde(skip)]
    pub init: Option<Arc<Model>>,
    /// A folder with a label file for each bag: an extractor's own estimate for each frame, in -1..1.
    /// Each is scored against its bag's label, as in the paper's Table I.
    #[serde(skip)]
    pub estimates: Option<PathBuf>,
    /// Estimates the labels' delay from each fold's or person's training part, and applies it to all of that one's data.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub finds_delay: bool,
    /// The command line that repeats it, for the report.
    #[serde(skip)]
    pub command: Option<String>,
    /// This process's share of the work.
    #[serde(skip)]
    pub shard: Shard,
    /// Starts anew in a folder that holds other work.
    #[serde(skip)]
    pub overwrite: bool,
    /// Stops it from another thread. What is finished is kept.
    #[serde(skip)]
    pub cancel: Cancel,
}

/// Each person's own data.
type People<'a> = BTreeMap<&'a str, Dataset>;

/// How a study divides the data.
#[derive(Default)]
struct Splits {
    /// Each method has a job for each of these. They are named after a fold, or after a person.
    of_jobs: Vec<(String, Split)>,
    /// The split of each tested person's own data, where they are fine-tuned.
    for_adapting: BTreeMap<String, Split>,
}

impl Study {
    /// The paper's settings: 50 epochs for an individual model, and 100 for a universal one.
    pub fn new(kind: StudyKind) -> Self {
        let mut recipe = TrainingRecipe::paper(Architecture::Aggregator);
        recipe.training.epochs = if kind == StudyKind::Individual { 50 } else { 100 };
        Self {
            kind,
            recipe,
            split_by: SplitBy::Trial,
            folds: 4,
            paper_fold: false,
            finetune_epochs: 50,
            finetune_rate: 1e-4,
            init: None,
            estimates: None,
            finds_delay: false,
            command: None,
            shard: Shard::WHOLE,
            overwrite: false,
            cancel: Cancel::default(),
        }
    }

    /// Runs in `folder`, or resumes there, and writes the reports. Clips are cut into bags. Gives
    /// `None` while other shards are unfinished.
    ///
    /// # Errors
    /// If the settings do not suit the data, the folder is another job's or is in use, or a run fails.
    pub fn run(
        &self,
        data: &Dataset,
        folder: &Path,
        observer: Observer,
    ) -> Result<Option<StudyReport>, Error> {
        if self.recipe.network.architecture != Architecture::Aggregator
            || self.recipe.augment.is_some()
        {
            return Err(Error::Unsuitable(message!(
                "this study trains the aggregator, without augmentation; {} \
                 takes any recipe",
                Call::CompareRecipes
            )));
        }
        self.recipe.check(data)?;
        splits::for_job_in(folder, Job::Study, self.overwrite, data).check_subjects()?;
        warn_of_unmodelled_labels(data, observer);
        if self.kind == StudyKind::Finetune && self.adapting().training.check().is_err() {
            return Err(Error::Unsuitable(message!(
                "{} and {} must be above 0",
                setting("finetune_epochs"),
                setting("finetune_rate")
            )));
        }
        let had_bags = data.samples().clips().is_empty();
        let known_warnings = data.warnings().len();
        let network = self.recipe.network_for(data);
        let uncut =
            self.without_known_people(data, observer)?.filter(|origin| origin.parents().is_empty());
        let data = as_learned(&network, uncut.clone());
        for warning in &data.warnings()[known_warnings..] {
            warn(observer, warning);
        }
        let people = data.by_subject();
        let splits = self.splits(&data, &people, observer)?;
        let delays = self.delays(&uncut, &splits.of_jobs, observer)?;
        let mut settings = json!({
        "study": self,
        "schema": data.schema(),
        "data_sha256": fingerprint(data.samples()),
        });
        if let Some(init) = &self.init {
            settings["initial model_sha256"] = init.fingerprint().into();
        }
        let sources = data.sources().iter().map(PathBuf::as_path);
        let outputs = Outputs::new(
            Job::Study,
            sources.chain(self.init.as_deref().and_then(Model::file)),
            self.overwrite,
        );
        let folder = JobFolder::claim(folder, &outputs, &settings, self.shard)?;

        let mut names = Vec::new();
        let mut jobs = Vec::new();
        for (place, (name, _)) in splits.of_jobs.iter().enumerate() {
            for method in self.methods() {
                names.push(format!("{name} {}", method.name));
                jobs.push((place, method));
            }
        }
        let job = |index: usize| {
            let (place, method) = jobs[index];
            let Some(found) = delays.get(place) else {
                return self.job(&data, &people, &splits, place, method);
            };
            let data = as_learned(&network, uncut.delayed(found.delay.seconds)?);
            self.job(&data, &data.by_subject(), &splits, place, method)
        };
        let Some(outcomes) = run_all(&folder, &names, self.shard, observer, job)? else {
            return Ok(None);
        };
        let mut outcomes = outcomes.concat();
        if had_bags && let Some(estimates) = &self.estimates {
            outcomes.extend(own_estimates(estimates, &outcomes, data.schema().scale)?);
        }
        let report = StudyReport::new(self.kind, &outcomes, delays);
        report.write(&folder)?;
        reports::write_study(&folder, &data, self.command.as_deref(), &splits.of_jobs)?;
        Ok(Some(report))
    }

    /// With an initial model, only its own aggregation and the baseline.
    fn methods(&self) -> impl Iterator<Item = Method> {
        let own = self.init.as_ref().map(|init| init.network().aggregation);
        METHODS.into_iter().filter(move |method| {
            own.is_none() || method.aggregation.is_none() || method.aggregation == own
        })
    }

    /// The initial model would be tested on what it has learned.
    fn without_known_people(&self, data: &Dataset, observer: Observer) -> Result<Dataset, Error> {
        let Some(init) = &self.init else { return Ok(data.clone()) };
        check_fits(init, data)?;
        let known = trained_subjects(init, data);
        for person in &known {
            warn(observer, message!("the initial model trained on {person}, who is left out"));
        }
        Ok(data.filter(|origin| !known.contains(origin.subject())))
    }

    /// The recipe for fine-tuning. The fine-tuned model's network replaces its own.
    fn adapting(&self) -> TrainingRecipe {
        let mut recipe = self.recipe.clone();
        recipe.training.epochs = self.finetune_epochs;
        recipe.training.rate = self.finetune_rate;
        recipe
    }

    /// A delay for each split, from the frames of its training bags; none if they are not asked for.
    fn delays(
        &self,
        uncut: &Dataset,
        splits: &[(String, Split)],
        observer: Observer,
    ) -> Result<Vec<FoundDelay>, Error> {
        if !self.finds_delay {
            return Ok(Vec::new());
        }
        let frames = self.recipe.network_for(uncut).window.unwrap_or(BAG_FRAMES);
        let pieces: Vec<Clip> =
            uncut.samples().clips().iter().flat_map(|clip| clip.cut(frames)).collect();
        let pieces = Dataset::new(Samples::Clips(pieces), uncut.schema().clone());
        delays::of_splits(&pieces, splits, observer)
    }

    fn splits(&self, data: &Dataset, people: &People, observer: Observer) -> Result<Splits, Error> {
        let own_split = |person: &str| {
            let split = self.own_split(&people[person], person, observer)?;
            Some((person.to_owned(), split))
        };
        let mut splits = Splits::default();
        if self.kind == StudyKind::Individual || self.init.is_some() {
            splits.of_jobs = people.keys().filter_map(|person| own_split(person)).collect();
            splits.for_adapting = splits.of_jobs.iter().cloned().collect();
        } else {
            let folds = if self.paper_fold {
                vec![paper_fold(data)?]
            } else {
                let count = self.folds.min(people.len());
                folds(data.samples(), SplitBy::Subject, count, self.recipe.training.seed)?
            };
            for (fold, number) in folds.into_iter().zip(1..) {
                if self.kind == StudyKind::Finetune {
                    let tested = fold.subjects(Part::Test).iter();
                    let own: Vec<_> = tested.filter_map(|person| own_split(person)).collect();
                    if own.is_empty() {
                        continue;
                    }
                    splits.for_adapting.extend(own);
                }
                splits.of_jobs.push((format!("fold {number}"), fold));
            }
        }
        if splits.of_jobs.is_empty() {
            return Err(Error::Unsuitable("nobody has two recordings or bags to divide".into()));
        }
        Ok(splits)
    }

    /// Splits one person's data. The individual and the fine-tuning study train on the same two thirds.
    fn own_split(&self, own: &Dataset, person: &str, observer: Observer) -> Option<Split> {
        let thirds =
            |by| hold_out(own.samples(), by, 1.0 / 3.0, Part::Test, self.recipe.training.seed).ok();
        if let Some(split) = thirds(self.split_by) {
            return Some(split);
        }
        let split = thirds(SplitBy::Sample);
        let outcome = if split.is_some() { "is split by sample" } else { "is left out" };
        let by = self.split_by;
        warn(observer, message!("{person} has too little data for a split by {by}, and {outcome}"));
        split
    }

    /// Trains one method on the split at `fold`, and tests it on each of that split's tested people.
    fn job(
        &self,
        data: &Dataset,
        people: &People,
        splits: &Splits,
        fold: usize,
        method: Method,
    ) -> Result<Vec<Outcome>, Error> {
        let (name, split) = &splits.of_jobs[fold];
        let data = if self.kind == StudyKind::Individual { &people[name.as_str()] } else { data };
        let mut general = Learned::mean_of(data, split);
        match (method.aggregation, &self.init) {
            (None, _) => {}
            (Some(_), Some(init)) => general.model = Some(init.clone()),
            (Some(aggregation), None) => {
                let mut recipe = self.recipe.clone();
                recipe.network.aggregation = aggregation;
                general.take(recipe.fit(data, split, None, None, &self.cancel, &|_| ())?);
            }
        }
        let mut outcomes = Vec::new();
        let tested = split.subjects(Part::Test);
        if self.kind != StudyKind::Finetune {
            for person in tested {
                let own = &people[person.as_str()];
                outcomes.push(general.outcome(method.name, person, fold, own, split)?);
            }
            return Ok(outcomes);
        }
        let recipe = self.adapting();
        let not_adapted = format!("{}{NOT_ADAPTED}", method.name);
        for person in tested {
            let Some(split) = splits.for_adapting.get(person) else { continue };
            let own = &people[person.as_str()];
            let mut adapted = Learned::mean_of(own, split);
            if let Some(model) = &general.model {
                adapted.take(recipe.fit(own, split, Some(model), None, &self.cancel, &|_| ())?);
            }
            outcomes.push(adapted.outcome(method.name, person, fold, own, split)?);
            outcomes.push(general.outcome(&not_adapted, person, fold, own, split)?);
        }
        Ok(outcomes)
    }
}

/// A method's model, or for the baseline only the mean label.
struct Learned {
    model: Option<Arc<Model>>,
    losses: Vec<f64>,
    mean: Av,
}

impl Learned {
    fn mean_of(data: &Dataset, split: &Split) -> Self {
        let mean = Av::mean(data.samples().part(split, Part::Train).labels()).unwrap_or_default();
        Self { model: None, losses: Vec::new(), mean }
    }

    fn take(&mut self, trained: Trained) {
        self.losses = trained.history.iter().map(|epoch| epoch.loss).collect();
        self.model = Some(trained.model.into());
    }

    /// Predicts the test part of one person's data.
    fn outcome(
        &self,
        method: &str,
        person: &str,
        fold: usize,
        own: &Dataset,
        split: &Split,
    ) -> Result<Outcome, Error> {
        let tested = own.part(split, Part::Test);
        let scored = match &self.model {
            Some(model) => Evaluation::of(model, &tested)?.items,
            None => Vec::new(),
        };
        let bag = |(index, bag): (usize, &Bag)| {
            let predicted = scored.get(index).map_or(self.mean, |item| item.predicted[0]);
            (bag.origin().id().to_owned(), bag.label(), own.schema().doubled(predicted))
        };

        Ok(Outcome {
            method: method.to_owned(),
            person: person.to_owned(),
            fold: fold + 1,
            only: own.schema().only,
            bags: tested.samples().bags().iter().enumerate().map(bag).collect(),
            losses: self.losses.clone(),
            attention: scored.first().map(|item| item.attention.clone()).unwrap_or_default(),
        })
    }
}

fn paper_fold(data: &Dataset) -> Result<Split, Error> {
    let number = |origin: &Origin| {
        origin.subject().trim_start_matches(|letter: char| !letter.is_ascii_digit()).parse().ok()
    };
    let mut split = Split::default();
    for (part, people) in PAPER_FOLD {
        for origin in data.samples().origins() {
            if number(origin).is_some_and(|number| people.contains(&number)) {
                split.insert(origin, part);
            }
        }
        if split.ids(part).is_empty() {
            return Err(Error::Unsuitable(message!(
                "the paper's fold needs people numbered {people:?} for its {part} split, and the \
                 data has none"
            )));
        }
    }
    Ok(split)
}

/// The extractor's own estimates for the bags that attention was tested on, a pair for each frame.
fn own_estimates(
    folder: &Path,
    outcomes: &[Outcome],
    scale: LabelScale,
) -> Result<Vec<Outcome>, Error> {
    let estimate = |outcome: &Outcome| {
        let mut frames = Vec::new();
        for (id, label, _) in &outcome.bags {
            let estimates =
                Labels::read(&folder.join(safe_file_name(id) + ".csv"), None, &Default::default())?;
            for estimate in estimates.values().iter().filter(|estimate| estimate.is_valid()) {
                let rescaled = estimate.map(|value| LabelScale::SIGNED.convert(value, scale));
                frames.push((id.clone(), *label, rescaled));
            }
        }
        Ok(Outcome {
            method: "extractor's own, per frame".into(),
            bags: frames,
            losses: Vec::new(),
            attention: Vec::new(),
            ..outcome.clone()
        })
    };
    outcomes.iter().filter(|outcome| outcome.method == ATTENTION.name).map(estimate).collect()
}
