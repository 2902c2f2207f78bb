use std::fmt::Display;
use std::path::PathBuf;

use anyhow::ensure;
use avc_datasets::SplitBy;
use avc_experiments::{Architecture, RecipeComparison, Shard, StudyKind};
use serde::Serialize;

use crate::args::{Common, DataArgs, RecipeArgs, RecipeName, finite, one_of};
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
    /// folds, ablation: seeds for each fold
    #[arg(long, value_name = "N", default_value_t = 3)]
    seeds: usize,
    /// folds: compare with this recipe, as it is
    #[arg(long, value_name = "RECIPE")]
    baseline: Option<RecipeName>,
    /// folds, ablation: use the manifest's test split too
    #[arg(long)]
    include_test: bool,
    /// individual, finetune: how a person's bags are divided
    #[arg(long, default_value = "trial", value_parser = one_of::<SplitBy>(&["trial", "sample"]))]
    split_by: SplitBy,
    /// universal, finetune: train on people 1, 4, 6, 8 and test 2, 7, 9, 12
    #[arg(long)]
    paper_fold: bool,
    /// finetune: epochs of adapting
    #[arg(long, value_name = "N", default_value_t = 50)]
    finetune_epochs: usize,
    /// finetune: its learning rate
    #[arg(long, value_name = "RATE", default_value_t = 1e-4, value_parser = finite)]
    finetune_rate: f64,
    #[command(flatten)]
    settings: RecipeArgs,
    #[command(flatten)]
    reading: DataArgs,
}

impl Study {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let data = self.reading.open(&[&self.data], None, console)?;
        let kind = match self.kind {
            Kind::Individual => StudyKind::Individual,
            Kind::Universal => StudyKind::Universal,
            Kind::Finetune => StudyKind::Finetune,
            Kind::Folds | Kind::Ablation => {
                let comparison = self.comparison(self.settings.architecture(&data), common)?;
                return self.show(comparison.run(&data, &self.out, &console.observer())?, console);
            }
        };
        ensure!(
            self.settings.model != Some(Architecture::BiGru),
            "this study trains the aggregator; `avc study folds` takes the bi-GRU"
        );
        let mut study = avc_experiments::Study::new(kind);
        study.recipe = self.settings.over(study.recipe, common)?;
        (study.split_by, study.paper_fold, study.shard) =
            (self.split_by, self.paper_fold, self.shard);
        (study.finetune_epochs, study.finetune_rate) = (self.finetune_epochs, self.finetune_rate);
        study.folds = self.folds.map_or(study.folds, usize::from);
        study.estimates = Some(self.data.join("estimates")).filter(|folder| folder.is_dir());
        self.show(study.run(&data, &self.out, &console.observer())?, console)
    }

    fn comparison(
        &self,
        architecture: Architecture,
        common: &Common,
    ) -> anyhow::Result<RecipeComparison> {
        let recipe = self.settings.over(self.settings.recipe.recipe(architecture), common)?;
        let baseline = self.baseline.map(|name| {
            let mut baseline = name.recipe(architecture);
            (baseline.training.seed, baseline.device) = (common.seed, common.device);
            (format!("{} (baseline)", name.name()), baseline)
        });
        let mut comparison = match self.kind {
            Kind::Ablation => RecipeComparison::ablation(&recipe),
            _ => RecipeComparison::new(
                baseline.into_iter().chain([(self.settings.recipe.name(), recipe)]),
            ),
        };
        (comparison.seeds, comparison.include_test, comparison.shard) =
            (self.seeds, self.include_test, self.shard);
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
