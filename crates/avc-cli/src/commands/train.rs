use std::path::PathBuf;

use avc_datasets::SplitBy;
use avc_experiments::TrainingRun;
use avc_models::Model;

use super::load_model;
use crate::args::{Common, DataArgs, RecipeArgs, one_of};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Train {
    /// Manifest datasets, SEWA folders or HRI-AVC folders
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The run's folder
    #[arg(long, value_name = "RUN")]
    out: PathBuf,
    /// Fine-tune this model
    #[arg(long, value_name = "MODEL")]
    init: Option<PathBuf>,
    /// Draw an 80/10/10 split this way [default: the manifest's split, or else by subject]
    #[arg(long, value_parser = one_of::<SplitBy>(&["subject", "sample", "trial"]))]
    split_by: Option<SplitBy>,
    #[command(flatten)]
    settings: RecipeArgs,
    #[command(flatten)]
    reading: DataArgs,
}

impl Train {
    pub fn run(mut self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let finds_delay = self.reading.take_auto_delay();
        let init = self.init.map(|path| load_model(&path, common)).transpose()?;
        let data = self.reading.open(&self.data, init.as_ref().map(Model::schema), console)?;
        let changes = self.settings.changes(common)?;
        let mut run = TrainingRun::new(changes.recipe_for(&data, init.as_ref())?);
        console.warn_all(&changes.without_effect(&run.recipe, init.is_some()));
        run.split_by = self.split_by;
        run.init = init;
        run.command = common.command_line.clone();
        run.cancel = console.cancel.clone();
        run.finds_delay = finds_delay;
        let summary = run.run(&data, &self.out, &console.observer())?;
        console.print(&summary)
    }
}
