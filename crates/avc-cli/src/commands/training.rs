//! The commands that train models, and those that pass on what they made.

use avc_experiments::{Data, ExportSettings, Model, ReportSettings, StudySettings, TrainSettings};

use serde_json::json;

use super::{
    BLENDS, Command, DATASET, MODEL, OPTIONS, READING_DATA, READING_LABELS, TRAINING, one,
    print_unfinished, several,
};
use crate::console::Console;
use crate::flag::{Flag, choice, number, path, switch};
use crate::invocation::Invocation;
use crate::repeat::command_line;
use crate::shared_flags::SHARD;

pub const TRAIN: Command = Command {
    name: "train",
    about: "Train a model into RUN/model.safetensors; run again, it resumes",
    arguments: &[several("DATA", "Manifest datasets, SEWA folders or HRI-AVC folders")],
    flags: &[(OPTIONS, TRAIN_FLAGS), TRAINING, BLENDS, READING_DATA, READING_LABELS],
    usual: "out init model recipe epochs augment",
    example: "data --init general --out run",
    run: train,
};

const TRAIN_FLAGS: &[Flag] = &[
    path("out", "RUN", "The run's folder"),
    path("init", "MODEL", "Fine-tune this model file, `general` or `starter`"),
    choice(
        "split-by",
        &["subject", "sample", "trial"],
        "Draw an 80/10/10 split this way [default: the manifest's split, or else by subject]",
    ),
];

fn train(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let out = invocation.out()?;
    let observer = &console.observer();
    let settings: TrainSettings = invocation.settings()?;
    let (mut run, data) =
        settings.prepare(Data::Folders(invocation.arguments("DATA")), None, observer)?;
    run.command = Some(command_line(invocation));
    console.print(&run.run(&data, &out, observer)?)
}

pub const STUDY: Command = Command {
    name: "study",
    about: "Run many trainings and summarise them; run again, it resumes",
    arguments: &[one("KIND", STUDIES), DATASET],
    flags: &[(OPTIONS, STUDY_FLAGS), TRAINING, BLENDS, READING_DATA, READING_LABELS],
    usual: "out folds seeds init",
    example: "folds data --out study",
    run: study,
};

const STUDIES: &str = "\
individual: an aggregator for each person
universal:  one aggregator, cross-validated over people
finetune:   the universal aggregator, adapted to each held-out person
folds:      one recipe over folds of people and seeds
ablation:   each variant of the augmentation against none";

const STUDY_FLAGS: &[Flag] = &[
    path("out", "DIR", "The folder for finished runs and reports"),
    number("folds", "N", "Folds of people [default: 3 for folds and ablation, else 4]"),
    SHARD,
    number("seeds", "N", "folds, ablation: seeds for each fold [default: 3]"),
    choice("baseline", &["paper", "recommended"], "folds: compare with this recipe, as it is"),
    switch("include-test", "folds, ablation: use the manifest's test split too"),
    choice(
        "split-by",
        &["trial", "sample", "subject"],
        "individual, finetune: how a person's bags are divided [default: trial]. Any study: `subject` if unnamed people all differ",
    ),
    switch("paper-fold", "universal, finetune: train on people 1, 4, 6, 8 and test 2, 7, 9, 12"),
    path(
        "init",
        "MODEL",
        "finetune: adapt this model, and none that is trained on the other people",
    ),
    number("finetune-epochs", "N", "finetune: epochs of adapting [default: 50]"),
    number("finetune-rate", "RATE", "finetune: its learning rate [default: 0.0001]"),
];

fn study(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let out = invocation.out()?;
    let mut settings: StudySettings = invocation.settings()?;
    settings.command = Some(command_line(invocation));
    let kind = invocation.argument("KIND");
    let report = settings.run(
        &kind.to_string_lossy(),
        &invocation.argument("DATA"),
        &out,
        &console.observer(),
    )?;
    let Some(report) = report else { return print_unfinished(console) };
    console.print_either(
        format!("{report}\nThe page is {}", out.join("report.html").display()),
        &report,
    )
}

pub const REPORT: Command = Command {
    name: "report",
    about: "Write the report of a run or a study again, or set several side by side",
    arguments: &[several("RUN_OR_STUDY", "Folders of finished runs or studies")],
    flags: &[(
        OPTIONS,
        &[path(
            "out",
            "FILE.html|DIR",
            "The page to write, or a folder for it [default: the run's own, or comparison.html]",
        )],
    )],
    usual: "out",
    example: "first-run second-run",
    run: report,
};

fn report(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let settings: ReportSettings = invocation.settings()?;
    let page =
        settings.run(&invocation.arguments("RUN_OR_STUDY"), invocation.path("out").as_deref())?;
    let files = page.with_extension("").display().to_string();
    let page = page.display().to_string();
    let text = format!("The page is {page}; its figures and tables are in {files}");
    console.print_either(text, json!({"page": page, "files": files}))
}

pub const EXPORT: Command = Command {
    name: "export",
    about: "Write a model as an ONNX file, for any runtime",
    arguments: &[MODEL],
    flags: &[(OPTIONS, &[path("out", "FILE.onnx", "The file to write")])],
    usual: "out",
    example: "run/model.safetensors --out model.onnx",
    run: export,
};

fn export(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let out = invocation.out()?;
    let model = Model::named(invocation.argument("MODEL"))?;
    invocation.settings::<ExportSettings>()?.run(&model, &out)?;
    let file = out.display().to_string();
    let width = model.schema().width;
    let text = format!(
        "{file} takes `features` of (batch, frames, {width}); its metadata says how to prepare \
         them and cut windows"
    );
    console.print_either(text, json!({"file": file, "width": width}))
}
