//! The commands for whole videos and images.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use avc_jobs::Message;
use avc_pipeline::{Extraction, PredictionJob};
use avc_vision::{Media, SetupSettings};
use serde_json::json;

use super::{Command, FEATURES, OPTIONS, READING_LABELS, one, print_unfinished, several};
use crate::console::Console;
use crate::flag::{Flag, Kind, flag, number, path, switch, text};
use crate::invocation::Invocation;
use crate::shared_flags::{INFERENCE, NEUTRAL_SECONDS, PEOPLE, ROLE, SHARD, TOPIC};

pub const SETUP: Command = Command {
    name: "setup",
    about: "Get the open networks ahead of time, for a machine that will be offline",
    arguments: &[],
    flags: &[(OPTIONS, SETUP_FLAGS)],
    usual: "all from",
    example: "--all",
    run: setup,
};

const SETUP_FLAGS: &[Flag] = &[
    switch("all", "Also get the weights of the blendshapes and dinov2 extractors (92 MB)"),
    path(
        "from",
        "PATH",
        "Google's mediapipe 0.10.21 wheel, SigLIP's or DINOv2's model.safetensors, \
         face_landmarker.task, or a folder with any of them; it may be repeated. Only with --all \
         is the rest downloaded [default: they are downloaded]",
    )
    .repeating(),
];

fn setup(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let settings: SetupSettings = invocation.settings()?;
    let folder = settings.run(&invocation.paths("from"), &console.observer())?;
    let folder = folder.display().to_string();
    console.print_either(format!("The face models are in {folder}"), json!({"folder": folder}))
}

pub const PREDICT: Command = Command {
    name: "predict",
    about: "Estimate arousal and valence in a photo, a video or a whole study",
    arguments: &[several(
        "INPUT",
        "A model file, `general` or `starter`, which may be left out for `general`. Then a video, \
         a ROS bag, an image, a folder of images, a feature file or an EMOCA folder; or several \
         videos, or folders of them",
    )],
    flags: &[(OPTIONS, PREDICT_FLAGS), (OPTIONS, PEOPLE), (OPTIONS, INFERENCE), FEATURES],
    usual: "out everyone summary events compare report annotate",
    example: "videos --everyone --out tables --summary summary.csv",
    run: predict,
};

const OFFSET: Flag =
    number("offset", "SECONDS", "Add this to the table's times, to put them on the video's clock");

const PREDICT_FLAGS: &[Flag] = &[
    path(
        "out",
        "FILE.csv|DIR",
        "The table to write, or a folder for those of several videos; run again, it resumes there",
    ),
    path("summary", "FILE.csv", "Write a row of statistics for each file, person and event"),
    path(
        "events",
        "TABLE",
        "Who, when and what: a table of file,person,subject,start,end,event and any other columns, \
         a folder of logs that are named after the videos, or a bag's topic of marks [default: the whole file]",
    ),
    OFFSET,
    text(
        "compare",
        "COLUMN",
        "Compare the levels of `event` or of another column of --events, with the subject as the unit",
    ),
    flag(
        "with",
        Kind::List,
        "pose,movements",
        "Add the head's yaw, pitch and roll, or the 52 blendshapes, to the table and the summary",
    ),
    number("start", "SECONDS", "Predict from this time on"),
    number("end", "SECONDS", "Predict up to this time"),
    number(
        "step",
        "SECONDS",
        "Predict one frame in each stretch of this length [default: every frame]",
    ),
    text(
        "baseline",
        "EVENT",
        "Subtract each person's mean in this event from the summary's levels",
    ),
    path(
        "annotate",
        "OUT.mp4",
        "Write the video with each person's box, number, name and values; for several videos, name a \
         folder",
    ),
    switch(
        "hide-faces",
        "With --annotate: show 3D faces on a plain ground, with no pixel or sound of the recording",
    ),
    path(
        "report",
        "FILE.html",
        "Write one page with each person's curves, the events and the gaps",
    ),
    number("fps", "FPS", "The rate of an input that states none [default: the model's]"),
    TOPIC,
    path("pose", "FILE", "The head poses, for a model that uses the jaw or the head angle"),
    path(
        "neutral",
        "PHOTO_OR_VIDEO",
        "Make the estimates relative to this photo, video or feature file of the same person's \
         neutral face",
    ),
    switch("same-person", "With --neutral: all the videos show that person"),
    NEUTRAL_SECONDS,
    ROLE,
];

fn predict(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let mut job: PredictionJob = invocation.settings()?;
    job.out = invocation.path("out");
    let (model, inputs) = model_and_inputs(invocation.arguments("INPUT"));
    let predicted = job.run(&model, &inputs, &console.observer())?;
    console.print(&predicted)?;
    all_done(&predicted.left_out)
}

/// The first of several arguments is the model, unless it is a recording or a folder.
fn model_and_inputs(mut arguments: Vec<PathBuf>) -> (PathBuf, Vec<PathBuf>) {
    let is_input =
        |path: &Path| path.is_dir() || Media::at(path).is_ok_and(|media| media.is_some());
    let is_built_in = |path: &Path| path == "general" || path == "starter";
    let names_model = match &arguments[..] {
        [only] => is_built_in(only),
        [first, ..] => is_built_in(first) || !is_input(first),
        [] => false,
    };
    let model = if names_model { arguments.remove(0) } else { "general".into() };
    (model, arguments)
}

pub const EXTRACT: Command = Command {
    name: "extract",
    about: "Turn videos or images into a dataset; run again, it resumes",
    arguments: &[one(
        "INPUT",
        "A video, a ROS bag, a folder of those or of images, a SEWA folder or an HRI-AVC folder",
    )],
    flags: &[(OPTIONS, EXTRACT_FLAGS), (OPTIONS, PEOPLE), READING_LABELS, FEATURES],
    usual: "out labels everyone label-range",
    example: "videos --labels labels.csv --out data",
    run: extract,
};

const EXTRACT_FLAGS: &[Flag] = &[
    path("out", "DIR", "The dataset to write"),
    path(
        "labels",
        "TABLE",
        "A table of file,subject,arousal,valence; add start,end for stretches, time for \
         continuous ratings, or person with --everyone. Or a bag's topic of marks",
    ),
    OFFSET,
    number("fps", "FPS", "The rate of image folders, and the rate that clips are resampled to"),
    switch(
        "contact-sheets",
        "Write each recording's faces with their numbers into the dataset's folder `people`",
    ),
    TOPIC,
    SHARD,
];

fn extract(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let extraction: Extraction = invocation.settings()?;
    let summary =
        extraction.run(&invocation.argument("INPUT"), &invocation.out()?, &console.observer())?;
    let Some(summary) = summary else { return print_unfinished(console) };
    console.print(&summary)?;
    all_done(&summary.left_out)
}

/// A script must not go on as if nobody were missing.
fn all_done(left_out: &[Message]) -> anyhow::Result<()> {
    ensure!(
        left_out.is_empty(),
        "the rest is done, but {} could not be; the warnings say why",
        left_out.len()
    );
    Ok(())
}
