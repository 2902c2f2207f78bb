//! The commands that make and describe datasets and labels.

use anyhow::bail;
use avc_datasets::synthetic::SampleSettings;
use avc_datasets::{FileInspection, Inspection, Options};
use avc_experiments::{AugmentSettings, RaterFusion};
use avc_vision::Avatar;
use serde_json::json;

use super::{BLENDS, Command, OPTIONS, READING_DATA, READING_LABELS, one};
use crate::console::Console;
use crate::flag::{Flag, Kind, choice, flag, number, path, switch};
use crate::invocation::Invocation;
use crate::shared_flags::{DIMENSION, HOLD_LABELS, ROLE};

pub const SAMPLE: Command = Command {
    name: "sample",
    about: "Write synthetic data to DIR/sewa and DIR/hri-avc",
    arguments: &[],
    flags: &[(OPTIONS, &[path("out", "DIR", "The folder to write to")])],
    usual: "out",
    example: "--out data",
    run: sample,
};

fn sample(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let out = invocation.out()?;
    invocation.settings::<SampleSettings>()?.run(&out)?;
    let [sewa, hri] = ["sewa", "hri-avc"].map(|name| out.join(name).display().to_string());
    let text = format!("Synthetic clips are in {sewa}, and synthetic bags in {hri}");
    console.print_either(text, json!({"sewa": sewa, "hri-avc": hri}))
}

pub const INSPECT: Command = Command {
    name: "inspect",
    about: "Describe a dataset or one file, and list all its problems",
    arguments: &[one("DATA", "A dataset's folder, or one feature or label file")],
    flags: &[(OPTIONS, &[DIMENSION]), READING_DATA, READING_LABELS],
    usual: "role",
    example: "data",
    run: inspect,
};

fn inspect(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let options: Options = invocation.settings()?;
    let data = invocation.argument("DATA");
    let problems = if FileInspection::suits(&data) {
        let inspection = FileInspection::of(&data, &options)?;
        console.print(&inspection)?;
        inspection.problems
    } else {
        let inspection = Inspection::of(&data, &options)?;
        console.print(&inspection)?;
        inspection.problems().to_vec()
    };
    match problems.into_iter().next() {
        Some(first) => bail!(first),
        None => Ok(()),
    }
}

pub const AUGMENT: Command = Command {
    name: "augment",
    about: "Write blends of the training clips as a manifest dataset",
    arguments: &[one("DATA", "A manifest dataset or a SEWA folder")],
    flags: &[(OPTIONS, AUGMENT_FLAGS), BLENDS, READING_DATA, READING_LABELS],
    usual: "out preview",
    example: "data --out blends --preview blends.html",
    run: augment,
};

const AUGMENT_FLAGS: &[Flag] = &[
    path("out", "DIR", "The folder for the blends"),
    path(
        "preview",
        "FILE.html",
        "Write a page that shows a few blends as 3D faces; --out may then be left out",
    ),
    choice(
        "split-by",
        &["subject", "sample", "trial"],
        "Draw the split this way, as `avc train` does with the same seed",
    ),
    switch("all", "Blend all clips, not only the train split"),
];

fn augment(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let settings: AugmentSettings = invocation.settings()?;
    let data = invocation.argument("DATA");
    if let Some(page) = invocation.path("preview") {
        settings.preview(&data, &page, &Avatar::jpeg_of, &console.observer())?;
        if invocation.path("out").is_none() {
            let page = page.display().to_string();
            return console.print_either(format!("The page is {page}"), json!({"page": page}));
        }
    }
    let out = invocation.out()?;
    let balance = settings.run(&data, &out, &console.observer())?;
    let clips = balance.originals().len();
    let blends = balance.blends().len();
    let entropy = json!({"before": balance.before().entropy(), "after": balance.after().entropy()});
    let text = format!(
        "{balance}\n{blends} blends of {clips} clips are in {}, with balance.svg",
        out.display()
    );
    console.print_either(text, json!({"clips": clips, "blends": blends, "entropy": entropy}))
}

pub const RATERS: Command = Command {
    name: "raters",
    about: "Fuse several raters' traces into labels, and say how well they agree",
    arguments: &[one(
        "INPUT",
        "A folder with a file for each rater, a table with a column for each, or a table with a \
         `rater` column. Subfolders or a `file` column tell recordings apart",
    )],
    flags: &[(OPTIONS, RATERS_FLAGS)],
    usual: "out dimension method report",
    example: "ratings --dimension valence --out fused.csv",
    run: raters,
};

const RATERS_FLAGS: &[Flag] = &[
    path("out", "FUSED.csv", "The table to write, or DIR/ for a table of each recording"),
    DIMENSION,
    number(
        "fps",
        "FPS",
        "Rows in a second of the output, and of an input without times [default: the raters' usual \
         rate]",
    ),
    choice(
        "method",
        &["mean", "median", "ewe", "aligned"],
        "ewe weighs each rater by their agreement; aligned shifts them to each other first \
         [default: mean]",
    ),
    choice(
        "subfolders",
        &["recordings", "raters"],
        "What the subfolders' names are; the files' names are the other [default: recordings]",
    ),
    flag("drop", Kind::List, "NAMES", "Leave these raters out"),
    switch("keep-inverted", "Also fuse raters who run against the others"),
    number("max-delay", "SECONDS", "The largest delay between raters to search [default: 5]"),
    path("report", "FILE.html", "Write one page with the figures and the traces"),
    HOLD_LABELS,
    ROLE,
];

fn raters(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let fusion: RaterFusion = invocation.settings()?;
    console.print(&fusion.run(
        &invocation.argument("INPUT"),
        &invocation.out()?,
        &console.observer(),
    )?)
}
