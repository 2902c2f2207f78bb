//! A study's jobs, each kept in a file once it is finished.

use avc_features::safe_file_name;
use avc_jobs::{JobFolder, Observer, Shard, read_json, side_by_side, write_json};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::results::FINISHED;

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
    let is_finished = |index: usize| file(index).exists();
    let run_and_keep = |index: usize| -> Result<(), Error> {
        let result = job(index)?;
        Ok(write_json(&file(index), &result)?)
    };
    side_by_side(names, shard, is_finished, observer, run_and_keep)?;
    if !(0..names.len()).all(is_finished) {
        return Ok(None);
    }
    let results = (0..names.len()).map(|index| read_json(&file(index)));
    Ok(Some(results.collect::<Result<_, _>>()?))
}
