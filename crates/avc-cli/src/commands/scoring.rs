//! The commands that score a model, or anyone's predictions.

use avc_experiments::{EvaluateSettings, ScoreSettings};

use super::{Command, DATASET, MODEL, OPTIONS, READING_DATA, READING_LABELS, one};
use crate::console::Console;
use crate::flag::{Flag, number, path, switch, text};
use crate::invocation::Invocation;
use crate::shared_flags::{DIMENSION, HOLD_LABELS, INFERENCE, POOLING, ROLE};

pub const EVALUATE: Command = Command {
    name: "evaluate",
    about: "Score a model on the people of a dataset who are new to it",
    arguments: &[MODEL, DATASET],
    flags: &[(OPTIONS, EVALUATE_FLAGS), (OPTIONS, INFERENCE), READING_DATA, READING_LABELS],
    usual: "split predictions",
    example: "run/model.safetensors data",
    run: evaluate,
};

const EVALUATE_FLAGS: &[Flag] = &[
    text(
        "split",
        "PART",
        "Score only train, validation or test, by the manifest or else the model's record",
    ),
    switch(
        "include-trained",
        "Also score people who have the name of someone whom the model trained on",
    ),
    path("predictions", "DIR", "Write the predictions to this folder"),
    POOLING,
];

fn evaluate(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let settings: EvaluateSettings = invocation.settings()?;
    let [model, data] = ["MODEL", "DATA"].map(|name| invocation.argument(name));
    console.print(&settings.run(&model, &data, &console.observer())?)
}

pub const SCORE: Command = Command {
    name: "score",
    about: "Score anyone's predictions against true labels",
    arguments: &[
        one("TRUTH", "A label file, or a folder of them"),
        one("PREDICTED", "A label file, or a folder with files of the same names"),
    ],
    flags: &[(OPTIONS, SCORE_FLAGS)],
    usual: "against find-delay label-range",
    example: "truth.csv predicted.csv",
    run: score,
};

const SCORE_FLAGS: &[Flag] = &[
    path("against", "OTHER", "Other predictions of the same labels, to compare with"),
    switch("trim", "Where two files differ in length, use the rows that both have"),
    text("label-range", "LO..HI", "Check that the true labels lie in this range"),
    DIMENSION,
    switch(
        "find-delay",
        "Also give the shift in time at which the two agree best, and the scores there",
    ),
    number("fps", "FPS", "With --find-delay: the rate of labels without times"),
    HOLD_LABELS,
    ROLE,
    POOLING,
];

fn score(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let settings: ScoreSettings = invocation.settings()?;
    let [truth, predicted] = ["TRUTH", "PREDICTED"].map(|name| invocation.argument(name));
    console.print(&settings.run(&truth, &predicted, &console.observer())?)
}
