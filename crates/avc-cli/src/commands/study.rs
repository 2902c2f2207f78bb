use std::fmt::Display;
use std::path::PathBuf;

use anyhow::ensure;
use avc_experiments::{
    Architecture, Dataset, RecipeChanges, RecipeComparison, RecipeName, Shard, SplitBy, StudyKind,
};
use serde::Serialize;

use crate::args::{Common, DataArgs, RecipeArgs, finite, one_of, recipe_name};
use crate::console::Console;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// An aggregator for each person
    Individual,
    /// One aggregator, cross-validated over people
    Universal,
    /// The universal aggregator, adapted to each held-out person
    Finetune,
    /// One recipe over folds of people and seeds
    Folds,
    /// Each variant of the augmentation against none
    Ablation,
}

#[derive(clap::Args)]
pub struct Study {
    /// Which study
    kind: Kind,
    /// A manifest dataset, a SEWA folder or an HRI-AVC folder
    data: PathBuf,
    /// The folder for finished runs and reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Folds of people [default: 3 for folds and ablation, else 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    folds: Option<u16>,
    /// Do only share I of N, with I from 0; the last to finish writes the reports
    #[arg(long, value_name = "I/N", default_value = "0/1")]
    shard: Shard,
    /// folds, ablation: seeds for each fold [default: 3]
    #[arg(long, value_name = "N")]
    seeds: Option<usize>,
    /// folds: compare with this recipe, as it is
    #[arg(long, value_name = "RECIPE", value_parser = recipe_name())]
    baseline: Option<RecipeName>,
    /// folds, ablation: use the manifest's test split too
    #[arg(long)]
    include_test: bool,
    /// individual, finetune: how a person's bags are divided [default: trial]
    #[arg(long, value_parser = one_of::<SplitBy>(&["trial", "sample"]))]
    split_by: Option<SplitBy>,
    /// universal, finetune: train on people 1, 4, 6, 8 and test 2, 7, 9, 12
    #[arg(long)]
    paper_fold: bool,
    /// finetune: epochs of adapting [default: 50]
    #[arg(long, value_name = "N")]
    finetune_epochs: Option<usize>,
    /// finetune: its learning rate [default: 0.0001]
    #[arg(long, value_name = "RATE", value_parser = finite)]
    finetune_rate: Option<f64>,
    #[command(flatten)]
    settings: RecipeArgs,
    #[command(flatten)]
    reading: DataArgs,
}

impl Study {
    pub fn run(mut self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let finds_delay = self.reading.take_auto_delay();
        let changes = self.settings.changes(common)?;
        self.warn_of_other_studies_flags(&changes, console);
        let data = self.reading.open(&[&self.data], None, console)?;
        let kind = match self.kind {
            Kind::Individual => StudyKind::Individual,
            Kind::Universal => StudyKind::Universal,
            Kind::Finetune => StudyKind::Finetune,
            Kind::Folds | Kind::Ablation => {
                let mut comparison = self.comparison(&changes, &data, console)?;
                comparison.command = common.command_line.clone();
                comparison.finds_delay = finds_delay;
                return self.show(comparison.run(&data, &self.out, &console.observer())?, console);
            }
        };
        ensure!(
            changes.architecture.is_none_or(|asked| asked == Architecture::Aggregator),
            "this study trains the aggregator; `avc study folds` takes any model"
        );
        let mut study = avc_experiments::Study::new(kind);
        study.recipe = changes.over(study.recipe);
        console.warn_all(&changes.without_effect(&study.recipe, false));
        study.split_by = self.split_by.unwrap_or(study.split_by);
        study.paper_fold = self.paper_fold;
        study.command = common.command_line.clone();
        study.shard = self.shard;
        study.finds_delay = finds_delay;
        study.finetune_epochs = self.finetune_epochs.unwrap_or(study.finetune_epochs);
        study.finetune_rate = self.finetune_rate.unwrap_or(study.finetune_rate);
        study.folds = self.folds.map_or(study.folds, usize::from);
        let estimates = self.data.join("estimates");
        if estimates.is_dir() {
            study.estimates = Some(estimates);
        }
        self.show(study.run(&data, &self.out, &console.observer())?, console)
    }

    fn warn_of_other_studies_flags(&self, changes: &RecipeChanges, console: &Console) {
        use Kind::{Ablation, Finetune, Folds, Individual, Universal};
        let flags: [(&str, bool, &[Kind]); 10] = [
            ("--folds", self.folds.is_some(), &[Universal, Finetune, Folds, Ablation]),
            ("--seeds", self.seeds.is_some(), &[Folds, Ablation]),
            ("--baseline", self.baseline.is_some(), &[Folds]),
            ("--include-test", self.include_test, &[Folds, Ablation]),
            ("--split-by", self.split_by.is_some(), &[Individual, Finetune]),
            ("--paper-fold", self.paper_fold, &[Universal, Finetune]),
            ("--finetune-epochs", self.finetune_epochs.is_some(), &[Finetune]),
            ("--finetune-rate", self.finetune_rate.is_some(), &[Finetune]),
            ("--aggregation", changes.aggregation.is_some(), &[Folds, Ablation]),
            ("--train-on-validation", changes.train_on_validation, &[Folds, Ablation]),
        ];
        let idle =
            flags.map(|(flag, is_given, kinds)| (flag, is_given && !kinds.contains(&self.kind)));
        console.warn_of_idle(&idle, "in this study");
    }

    fn comparison(
        &self,
        changes: &RecipeChanges,
        data: &Dataset,
        console: &Console,
    ) -> anyhow::Result<RecipeComparison> {
        let recipe = changes.recipe_for(data, None)?;
        let mut comparison = match self.kind {
            Kind::Ablation => RecipeComparison::ablation(&recipe),
            _ if recipe.network.architecture == Architecture::Causal => {
                RecipeComparison::new([(Architecture::Causal.name().to_owned(), recipe)])
            }
            _ => RecipeComparison::new([(changes.recipe.name().to_owned(), recipe)]),
        };
        if let Some((_, last)) = comparison.arms.last() {
            console.warn_all(&changes.without_effect(last, false));
        }
        if self.kind == Kind::Folds
            && let Some(baseline) = self.baseline
        {
            comparison = comparison.with_baseline(baseline);
        }
        comparison.seeds = self.seeds.unwrap_or(comparison.seeds);
        comparison.include_test = self.include_test;
        comparison.shard = self.shard;
        comparison.folds = self.folds.map_or(comparison.folds, usize::from);
        Ok(comparison)
    }

    fn show(
        &self,
        report: Option<impl Display + Serialize>,
        console: &Console,
    ) -> anyhow::Result<()> {
        match report {
            Some(report) => console.print_either(
                &format!("{report}\nThe page is {}", self.out.join("report.html").display()),
                &report,
            ),
            None => console.print_either(
                &"This shard is finished; the last one to finish writes the reports",
                &serde_json::json!({"finished": false}),
            ),
        }
    }
}
