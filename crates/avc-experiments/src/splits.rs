//! The splits that runs and studies draw, beyond those of a dataset.

use std::path::Path;

use avc_core::{Origin, Part, Samples, Split};
use avc_datasets::{Dataset, SplitBy, hold_out};
use avc_jobs::{Job, Observer, message, warn};
use avc_models::Model;

use crate::Error;

/// As in the attention paper's fine-tuning.
const TEST_SHARE: f64 = 1.0 / 3.0;
/// With this many recordings left to train on, some of them can be spared to choose the epoch.
const ENOUGH_FOR_VALIDATION: usize = 4;
/// Of what is not tested, this share chooses the epoch.
const VALIDATION_SHARE: f64 = 0.15;

/// The data for a job in `folder`. Work that is stored there goes on with the split that it has, even if nobody
/// named its people.
pub(crate) fn for_job_in(folder: &Path, job: Job, overwrite: bool, data: &Dataset) -> Dataset {
    let resumes = job.has_worked_in(folder) && !overwrite;
    if resumes { data.clone().with_files_as_people() } else { data.clone() }
}

/// Moves some of the split's training groups to validation, if there are several.
pub(crate) fn with_validation(samples: &Samples, split: Split, by: SplitBy, seed: u64) -> Split {
    let train = samples.part(&split, Part::Train);
    let held_out = hold_out(&train, by, VALIDATION_SHARE, Part::Validation, seed);
    let Ok(mut divided) = held_out else { return split };
    for origin in samples.part(&split, Part::Test).origins() {
        divided.insert(origin, Part::Test);
    }
    divided
}

/// The split for adapting `model` to one or two people. It holds out some of their trials, or else
/// recordings, and says which.
pub(crate) fn for_adapting(
    model: &Model,
    data: &Dataset,
    seed: u64,
    observer: Observer,
) -> Result<Split, Error> {
    let samples = data.samples();
    let people = model.people();
    let is_known = |origin: &Origin| {
        people.trained_on(origin.subject()) && people.part_of(origin) == Some(Part::Train)
    };
    let unseen = samples.filter(|origin| !is_known(origin));
    let split_by = |by| {
        let split = hold_out(&unseen, by, TEST_SHARE, Part::Test, seed).ok()?;
        Some((by, split))
    };
    let tested = split_by(SplitBy::Trial).or_else(|| split_by(SplitBy::Sample));
    let Some((by, mut split)) = tested else {
        return Err(Error::Unsuitable(
            "adapting to a person takes at least 2 recordings that are new to the model, so that \
             one can show whether it helped; cut the recording in two, or mark it `train` in the \
             manifest's `split` column"
                .into(),
        ));
    };
    if unseen.part(&split, Part::Train).len() >= ENOUGH_FOR_VALIDATION {
        split = with_validation(&unseen, split, by, seed);
    }
    for origin in samples.origins().filter(|origin| is_known(origin)) {
        split.insert(origin, Part::Train);
    }
    let [train, validation, test] = Part::ALL.map(|part| split.ids(part).len());
    let warning = message!(
        "there are too few people for a split by subject, so their recordings are split: {train} \
         to train, {validation} to validate and {test} held out to test. split.csv lists them"
    );
    warn(observer, warning);

    Ok(split)
}
