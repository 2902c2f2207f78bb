//! Independent jobs, side by side.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Error, Event, Observer, Shard};

/// Runs those of this shard's jobs that are not finished, until one fails.
///
/// # Errors
/// The first that a job gives.
pub fn side_by_side<E: From<Error> + Send>(
    names: &[String],
    shard: Shard,
    is_finished: impl Fn(usize) -> bool,
    observer: Observer,
    job: impl Fn(usize) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let own: Vec<usize> = (0..names.len()).filter(|&index| shard.takes(index)).collect();
    let missing: Vec<usize> = own.iter().copied().filter(|&index| !is_finished(index)).collect();
    let done_earlier = own.len() - missing.len();
    observer(Event::Progress { done: done_earlier, total: own.len(), note: "" });
    let done = AtomicUsize::new(done_earlier);
    let next = AtomicUsize::new(0);

    // A pool for each worker, so that one that waits for half a layer never picks up a whole other job.
    let threads = rayon::current_num_threads();
    let workers = threads.min(missing.len());
    let work = || {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads / workers)
            .build()
            .map_err(Error::from)?;
        while let Some(&index) = missing.get(next.fetch_add(1, Ordering::Relaxed)) {
            if let Err(error) = pool.install(|| job(index)) {
                // The other workers take no further job.
                next.store(missing.len(), Ordering::Relaxed);
                return Err(error);
            }
            observer(Event::Progress {
                done: done.fetch_add(1, Ordering::Relaxed) + 1,
                total: own.len(),
                note: &names[index],
            });
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            match worker.join() {
                Ok(outcome) => outcome?,
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        Ok(())
    })
}
