//! A study's jobs, each kept in a file once it is finished.

use avc_features::safe_file_name;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::jobs::side_by_side;
use crate::jobs::{JobFolder, read_json, write_json};
use crate::{Error, Observer, Shard};

const FINISHED: &str = "finished";

/// Runs this shard's missing jobs. Gives all results, or `None` while other shards' are missing.
pub(super) fn run_all<R: Serialize + DeserializeOwned>(
    folder: &JobFolder,
    names: &[String],
    shard: Shard,
    observer: Observer,
    job: impl Fn(usize) -> Result<R, Error> + Sync,
) -> Result<Option<Vec<R>>, Error> {
    let file = |index: usize| {
        folder.file(FINISHED).join(format!("{index:03}-{}.json", safe_file_name(&names[index])))
    };
    side_by_side(
        names,
        shard,
        |index| file(index).exists(),
        observer,
        |index| Ok(write_json(&file(index), &job(index)?)?),
    )?;
    let all = || (0..names.len()).map(file);
    Ok(all()
        .all(|file| file.exists())
        .then(|| all().map(|file| read_json(&file)).collect())
        .transpose()?)
}
