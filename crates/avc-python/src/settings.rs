//! A call's keywords as a job's settings.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::Context;
use avc_jobs::{message, setting_names, settings_from};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::calls::{exception, warn};

/// Flags whose setting has another name.
const RENAMED: [(&str, &str); 3] = [("with_", "with"), ("role", "roles"), ("bag_frames", "window")];

/// `keywords` is a JSON object. They go over those in the TOML file that `config` names.
pub fn settings<T: Default + Serialize + DeserializeOwned>(
    py: Python<'_>,
    keywords: &str,
) -> PyResult<T> {
    let mut keywords: Map<String, Value> = serde_json::from_str(keywords).map_err(exception)?;
    let mut given = Vec::new();
    if let Some(Value::String(file)) = keywords.remove("config") {
        for (name, value) in renamed(read(Path::new(&file)).map_err(exception)?) {
            if setting_names::<T>().contains(&name) {
                given.push((name, value));
            } else {
                warn(
                    py,
                    &message!("{file}: `{name}` is no setting of this call, and is left out"),
                )?;
            }
        }
    }
    given.extend(renamed(keywords));
    settings_from(given).map_err(exception)
}

/// Also gives the keyword `threads`, which is 0 for all cores.
pub fn job_settings<T: Default + Serialize + DeserializeOwned>(
    py: Python<'_>,
    keywords: &str,
) -> PyResult<(T, usize)> {
    let mut keywords: Map<String, Value> = serde_json::from_str(keywords).map_err(exception)?;
    let threads =
        Option::<NonZeroUsize>::deserialize(keywords.remove("threads").unwrap_or_default());
    let threads = threads.context("`threads`").map_err(exception)?;
    Ok((settings(py, &Value::Object(keywords).to_string())?, threads.map_or(0, usize::from)))
}

fn read(file: &Path) -> anyhow::Result<Map<String, Value>> {
    toml::from_str(&avc_features::read_text(file)?).with_context(|| file.display().to_string())
}

fn renamed(values: Map<String, Value>) -> impl Iterator<Item = (String, Value)> {
    values.into_iter().map(|(name, value)| {
        let name = name.replace('-', "_");
        let renamed = RENAMED.iter().find(|(flag, _)| *flag == name);
        (renamed.map_or(name, |(_, setting)| (*setting).into()), value)
    })
}
