//! Blends of the training clips, in memory or as a dataset.

use std::num::NonZeroUsize;
use std::path::Path;

use avc_augment::{Augmenter, Balance, Plan};
use avc_core::{Clip, Part, Samples};
use avc_datasets::{Dataset, ManifestRow, ManifestWriter};
use avc_jobs::{Event, Observer, message, setting, warn, write_json, write_text};

use crate::Error;

/// What [`write_blends`] writes. The manifest comes last, since it makes a folder a dataset.
pub(crate) const BLEND_FILES: [&str; 6] =
    ["features", "labels", "plan.json", "balance.svg", "dataset.toml", "manifest.csv"];

/// Blends all the clips of `data`, one at a time, into a manifest dataset in an empty folder.
pub(crate) fn write_blends(
    data: &Dataset,
    augmenter: &Augmenter,
    clip_frames: Option<NonZeroUsize>,
    folder: &Path,
    observer: Observer,
) -> Result<Balance, Error> {
    let mut writer = ManifestWriter::create(folder)?.with_only(data.schema().only);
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
    let figure =
        avc_report::balance(balance.originals(), balance.blends(), entropies, data.schema().scale);
    write_json(&folder.join("plan.json"), &plan)?;
    write_text(&folder.join("balance.svg"), &figure.svg())?;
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
        warn(observer, warning);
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
        return Err(Error::Unsuitable(message!(
            "no training clip has {frames} frames; lower {}",
            setting("clip_frames")
        )));
    }
    Ok(parents)
}
