use std::path::PathBuf;

use anyhow::ensure;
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
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let init = self.init.map(|path| load_model(&path, common)).transpose()?;
        let data = self.reading.open(&self.data, init.as_ref().map(Model::schema), console)?;
        let network = init.as_ref().map(Model::network);
        let mut recipe = self.settings.recipe.recipe(
            network.map_or(self.settings.architecture(&data), |network| network.architecture),
        );
        recipe.network = network.cloned().unwrap_or(recipe.network);
        let mut run = TrainingRun::new(self.settings.over(recipe, common)?);
        let unchanged = network.is_none_or(|network| {
            *network == run.recipe.network
                && self.settings.model.is_none_or(|asked| asked == network.architecture)
        });
        ensure!(
            unchanged,
            "--init keeps its model's network; leave out the flags that change it, such as --model and --hidden"
        );
        (run.split_by, run.init) = (self.split_by, init);
        console.print(&run.run(&data, &self.out, &console.observer())?)
    }
}
