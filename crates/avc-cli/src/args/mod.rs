//! Flags that several commands share.

mod augment;
mod columns;
mod data;
mod everyone;
mod inference;
mod recipe;
mod vision;

use std::path::PathBuf;

use avc_experiments::Device;
use clap::builder::{PossibleValuesParser, TypedValueParser};

pub use augment::AugmentArgs;
pub use columns::RoleArgs;
pub use data::{CorpusArgs, DataArgs, LabelArgs};
pub use everyone::EveryoneArgs;
pub use inference::InferenceArgs;
pub use recipe::{RecipeArgs, recipe_name};
pub use vision::VisionArgs;

/// Parses one of a library enum's serialised names.
pub fn one_of<T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &[&'static str],
) -> impl TypedValueParser<Value = T> + use<T> {
    PossibleValuesParser::new(names.iter().copied())
        .try_map(|name| serde_json::from_value(name.into()))
}

pub fn finite(text: &str) -> Result<f64, &'static str> {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err("write a number, such as 0.5"),
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "General")]
pub struct Common {
    /// Fixes all that is drawn at random
    #[arg(long, global = true, default_value_t = 0)]
    pub seed: u64,
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Where models run; cuda and metal need a build with that feature
    #[arg(
        long,
        global = true,
        default_value = "cpu",
        value_parser = one_of::<Device>(&["cpu", "plain", "cuda", "metal"])
    )]
    pub device: Device,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Read flags from a TOML file, as in `epochs = 10`
    #[arg(long, global = true, value_name = "FILE.toml")]
    pub config: Option<PathBuf>,
    /// The whole command, for a report.
    #[arg(skip)]
    pub command_line: Option<String>,
}
