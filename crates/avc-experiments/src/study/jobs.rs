//! Independent jobs, side by side, each kept in a file once it is finished.

use std::sync::atomic::{AtomicUsize, Ordering};

use avc_features::safe_file_name;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::folder::{JobFolder, read_json, write_json};
use crate::{Error, Event, Observer, Shard};

pub(super) const FINISHED: &str = "finished";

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
    let own: Vec<usize> = (0..names.len()).filter(|&index| shard.takes(index)).collect();
    let missing: Vec<usize> = own.iter().copied().filter(|&index| !file(index).exists()).collect();
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(own.len() - missing.len()));
    observer(Event::Progress { done: own.len() - missing.len(), total: own.len(), note: "" });

    // A pool for each worker, so that one that waits for half a layer never picks up a whole other job.
    let threads = rayon::current_num_threads();
    let workers = threads.min(missing.len());
    let work = || {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads / workers)
            .build()
            .map_err(|cause| Error::Unsuitable(cause.to_string()))?;
        while let Some(&index) = missing.get(next.fetch_add(1, Ordering::Relaxed)) {
            let finished = pool
                .install(|| job(index).and_then(|result| Ok(write_json(&file(index), &result)?)));
            finished.inspect_err(|_| next.store(missing.len(), Ordering::Relaxed))?;
            observer(Event::Progress {
                done: done.fetch_add(1, Ordering::Relaxed) + 1,
                total: own.len(),
                note: &names[index],
            });
        }
        Ok::<_, Error>(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    let all = || (0..names.len()).map(file);
    Ok(all()
        .all(|file| file.exists())
        .then(|| all().map(|file| read_json(&file)).collect())
        .transpose()?)
}
