//! The split for adapting a model to one or two people.

use avc_core::{Part, Split};
use avc_datasets::{Dataset, SplitBy, hold_out};
use avc_jobs::{Observer, message, warn};

use crate::Error;

/// As in the attention paper's fine-tuning.
const TEST_SHARE: f64 = 1.0 / 3.0;
/// With this many recordings left to train on, some of them can be spared to choose the epoch.
const ENOUGH_FOR_VALIDATION: usize = 4;
const VALIDATION_SHARE: f64 = 0.15;

/// Holds out some of their trials, or else recordings, and says which.
pub(crate) fn split(data: &Dataset, seed: u64, observer: Observer) -> Result<Split, Error> {
    let samples = data.samples();
    let split_by = |by| {
        let split = hold_out(samples, by, TEST_SHARE, Part::Test, seed).ok()?;
        Some((by, split))
    };
    let tested = split_by(SplitBy::Trial).or_else(|| split_by(SplitBy::Sample));
    let Some((by, mut split)) = tested else {
        return Err(Error::Unsuitable(
            "adapting to a person takes at least 2 recordings, so that one can show whether it \
             helped; cut the recording in two, or mark it `train` in the manifest's `split` \
             column"
                .into(),
        ));
    };
    let rest = samples.part(&split, Part::Train);
    if rest.len() >= ENOUGH_FOR_VALIDATION
        && let Ok(mut with_validation) =
            hold_out(&rest, by, VALIDATION_SHARE, Part::Validation, seed)
    {
        for origin in samples.part(&split, Part::Test).origins() {
            with_validation.insert(origin, Part::Test);
        }
        split = with_validation;
    }
    let [train, validation, test] = Part::ALL.map(|part| split.ids(part).len());
    warn(
        observer,
        message!(
            "there are too few people for a split by subject, so their recordings are split: {train} \
         to train, {validation} to validate and {test} held out to test. split.csv lists them"
        ),
    );
    Ok(split)
}
