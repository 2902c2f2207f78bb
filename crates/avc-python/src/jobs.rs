//! The program's jobs. Each takes paths and keywords, and gives its result as text and as JSON.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Context;
use avc_datasets::synthetic::SampleSettings;
use avc_datasets::{FileInspection, Inspection, Options};
use avc_experiments::{
    AugmentSettings, EvaluateSettings, RaterFusion, ReportSettings, ScoreSettings, StudySettings,
};
use avc_jobs::Message;
use avc_pipeline::{Engine, Extraction, PredictionJob};
use avc_vision::Avatar;
use pyo3::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::calls::{for_python, on_threads};
use crate::model::Model;
use crate::settings::job_settings;

type Printed = (String, String);

const UNFINISHED: &str = "This shard is finished; the last one to finish writes the result";

fn printed(text: impl Display, json: impl Serialize) -> anyhow::Result<Printed> {
    Ok((for_python(&Message::of(text)), for_python(&Message::of_json(&json)?)))
}

fn once_finished(result: Option<impl Display + Serialize>) -> anyhow::Result<Printed> {
    match result {
        Some(result) => printed(&result, &result),
        None => printed(UNFINISHED, json!({"finished": false})),
    }
}

/// Also gives each file's table, and the summary. Those that the keywords do not name go into `scratch`.
#[pyfunction]
pub fn predict(
    py: Python<'_>,
    model: &Model,
    inputs: Vec<PathBuf>,
    scratch: PathBuf,
    keywords: &str,
) -> PyResult<(Printed, Vec<PathBuf>, PathBuf)> {
    let (mut job, threads) = job_settings::<PredictionJob>(py, keywords)?;
    let table = scratch.join(if job.has_several(&inputs) { "tables" } else { "table.csv" });
    job.out.get_or_insert(table);
    let summary = job.summary.get_or_insert(scratch.join("summary.csv")).clone();
    let builder = Engine::builder_for(model.0.clone());
    on_threads(py, threads, |cancel, observer| {
        let found = job.run_with(builder.cancelled_by(cancel.clone()), &inputs, observer)?;
        let tables = found.files.iter().filter_map(|file| file.table.clone()).collect();
        Ok((printed(&found, &found)?, tables, summary))
    })
}

#[pyfunction]
pub fn extract(py: Python<'_>, input: PathBuf, out: PathBuf, keywords: &str) -> PyResult<Printed> {
    let (mut job, threads) = job_settings::<Extraction>(py, keywords)?;
    on_threads(py, threads, |cancel, observer| {
        job.cancel = cancel.clone();
        once_finished(job.run(&input, &out, observer)?)
    })
}

#[pyfunction]
pub fn inspect(py: Python<'_>, data: PathBuf, keywords: &str) -> PyResult<Printed> {
    let (options, threads) = job_settings::<Options>(py, keywords)?;
    on_threads(py, threads, |_, _| {
        if FileInspection::suits(&data) {
            return once_finished(Some(FileInspection::of(&data, &options)?));
        }
        once_finished(Some(Inspection::of(&data, &options)?))
    })
}

#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    model: PathBuf,
    data: PathBuf,
    keywords: &str,
) -> PyResult<Printed> {
    let (job, threads) = job_settings::<EvaluateSettings>(py, keywords)?;
    on_threads(py, threads, |_, observer| once_finished(Some(job.run(&model, &data, observer)?)))
}

#[pyfunction]
pub fn score(
    py: Python<'_>,
    truth: PathBuf,
    predicted: PathBuf,
    keywords: &str,
) -> PyResult<Printed> {
    let (job, threads) = job_settings::<ScoreSettings>(py, keywords)?;
    on_threads(py, threads, |_, observer| {
        once_finished(Some(job.run(&truth, &predicted, observer)?))
    })
}

#[pyfunction]
pub fn raters(py: Python<'_>, input: PathBuf, out: PathBuf, keywords: &str) -> PyResult<Printed> {
    let (job, threads) = job_settings::<RaterFusion>(py, keywords)?;
    on_threads(py, threads, |_, observer| once_finished(Some(job.run(&input, &out, observer)?)))
}

#[pyfunction]
pub fn study(
    py: Python<'_>,
    kind: &str,
    data: PathBuf,
    out: PathBuf,
    keywords: &str,
) -> PyResult<Printed> {
    let (mut job, threads) = job_settings::<StudySettings>(py, keywords)?;
    on_threads(py, threads, |cancel, observer| {
        job.cancel = cancel.clone();
        once_finished(job.run(kind, &data, &out, observer)?)
    })
}

#[pyfunction]
pub fn write_blends(
    py: Python<'_>,
    data: PathBuf,
    out: Option<PathBuf>,
    preview: Option<PathBuf>,
    keywords: &str,
) -> PyResult<()> {
    let (job, threads) = job_settings::<AugmentSettings>(py, keywords)?;
    on_threads(py, threads, |_, observer| {
        out.as_ref().or(preview.as_ref()).context("name `out` or `preview`")?;
        if let Some(page) = preview {
            job.preview(&data, &page, &Avatar::jpeg_of, observer)?;
        }
        if let Some(out) = out {
            job.run(&data, &out, observer)?;
        }
        Ok(())
    })
}

#[pyfunction]
pub fn report(
    py: Python<'_>,
    folders: Vec<PathBuf>,
    out: Option<PathBuf>,
    keywords: &str,
) -> PyResult<PathBuf> {
    let (job, threads) = job_settings::<ReportSettings>(py, keywords)?;
    on_threads(py, threads, |_, _| Ok(job.run(&folders, out.as_deref())?))
}

#[pyfunction]
pub fn sample(py: Python<'_>, out: PathBuf, keywords: &str) -> PyResult<()> {
    let (job, threads) = job_settings::<SampleSettings>(py, keywords)?;
    on_threads(py, threads, |_, _| Ok(job.run(&out)?))
}
