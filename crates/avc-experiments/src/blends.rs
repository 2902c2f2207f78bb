use std::num::NonZeroUsize;
use std::path::Path;

use avc_augment::{Augmenter, Balance};
use avc_core::Part;
use avc_datasets::{Dataset, ManifestRow, ManifestWriter};

use crate::folder::{lock, write_json, write_text};
use crate::{Error, Event, Observer, Shard, recipe, report};

/// Blends all the clips of `data`, so pass training clips only. Writes the blends, one at a time, as a
/// manifest dataset, with their `plan.json` and the label space before and after as `balance.svg`.
pub fn write_blends(
    data: &Dataset,
    augmenter: &Augmenter,
    clip_frames: Option<NonZeroUsize>,
    out: &Path,
    observer: Observer,
) -> Result<Balance, Error> {
    let _lock = lock(out, &["features", "labels"], Shard::WHOLE)?;
    let mut writer = ManifestWriter::create(out)?;
    let parents = recipe::parents(data.samples(), clip_frames)?;
    let plan = augmenter.plan(&parents)?;
    if plan.shortfall() > 0 {
        observer(Event::Warning(&format!(
            "there are too few clips for {} of the blends",
            plan.shortfall()
        )));
    }
    for (index, recipe) in plan.recipes().iter().enumerate() {
        let clip = plan.clip(index, &parents)?;
        let mut row = ManifestRow::new(clip.origin().clone());
        (row.part, row.weight) = (Some(Part::Train), Some(recipe.weight()));
        writer.add_clip(&row, &clip)?;
        observer(Event::Progress { done: index + 1, total: plan.recipes().len(), note: "" });
    }
    let balance = plan.balance(&parents)?;
    write_json(&out.join("plan.json"), &plan)?;
    write_text(&out.join("balance.svg"), &report::balance(&balance, data.schema().scale))?;
    writer.finish(data.schema())?;
    Ok(balance)
}
