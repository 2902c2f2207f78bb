//! Blends of the training clips, in memory or as a dataset.

use std::num::NonZeroUsize;
use std::path::Path;

use avc_augment::{Augmenter, Balance, Plan};
use avc_core::{Clip, Part, Samples};
use avc_datasets::{Dataset, ManifestRow, ManifestWriter};

use crate::jobs::{Job, JobFolder, Outputs, write_json, write_text};
use crate::{Error, Event, Observer, Shard};

/// Blends all the clips of `data`, so pass training clips only. Writes the blends, one at a time, as a
/// manifest dataset, with their `plan.json` and the label space before and after as `balance.svg`.
///
/// # Errors
/// If the data has bags or no clip of `clip_frames`, or the augmenter cannot blend its clips; if
/// `out` holds a dataset already, is another job's or is in use; or if a file cannot be written.
pub fn write_blends(
    data: &Dataset,
    augmenter: &Augmenter,
    clip_frames: Option<NonZeroUsize>,
    out: &Path,
    observer: Observer,
) -> Result<Balance, Error> {
    let mut writer = ManifestWriter::create(out)?;
    let outputs = Outputs::beside(data.sources());
    let folder = JobFolder::claim(out, Job::Blends, &outputs, Shard::WHOLE)?;
    let parents = parents(data.samples(), clip_frames)?;
    let plan = plan(augmenter, &parents, observer)?;
    for (index, recipe) in plan.recipes().iter().enumerate() {
        let clip = plan.clip(index, &parents)?;
        let mut row = ManifestRow::new(clip.origin().clone());
        row.part = Some(Part::Train);
        row.weight = Some(recipe.weight());
        writer.add_clip(&row, &clip)?;
        observer(Event::Progress { done: index + 1, total: plan.recipes().len(), note: "" });
    }
    let balance = plan.balance(&parents)?;
    let entropies = [balance.before().entropy(), balance.after().entropy()];
    let figure = avc_report::parts::balance(
        balance.originals(),
        balance.blends(),
        entropies,
        data.schema().scale,
    );
    write_json(&folder.file("plan.json"), &plan)?;
    write_text(&folder.file("balance.svg"), &figure.svg())?;
    writer.finish(data.schema())?;
    Ok(balance)
}

pub(crate) fn plan(
    augmenter: &Augmenter,
    parents: &[Clip],
    observer: Observer,
) -> Result<Plan, Error> {
    let plan = augmenter.plan(parents)?;
    if plan.shortfall() > 0 {
        let warning = format!("there are too few clips for {} of the blends", plan.shortfall());
        observer(Event::Warning(&warning));
    }
    Ok(plan)
}

/// The clips that may be blended: recordings, cut if a length is given.
pub(crate) fn parents(
    train: &Samples,
    clip_frames: Option<NonZeroUsize>,
) -> Result<Vec<Clip>, Error> {
    if !train.bags().is_empty() {
        return Err(Error::Unsuitable(
            "blending needs clips with a label for each frame, and this dataset has bags".into(),
        ));
    }
    let recordings = train.clips().iter().filter(|clip| clip.origin().parents().is_empty());
    let Some(frames) = clip_frames else { return Ok(recordings.cloned().collect()) };
    let parents: Vec<Clip> = recordings.flat_map(|clip| clip.cut(frames)).collect();
    if parents.is_empty() {
        return Err(Error::Unsuitable(format!(
            "no training clip has {frames} frames; lower the setting `clip_frames`"
        )));
    }
    Ok(parents)
}
