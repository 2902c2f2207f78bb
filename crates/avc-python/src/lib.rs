//! The native part of the Python package. `python/avc` gives keywords as JSON, and checks the arrays' types.
#![cfg(feature = "python")]

mod augment;
mod calls;
mod jobs;
mod model;
mod pipeline;
mod progress;
mod scores;
mod settings;
mod train;
mod video;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::augment::Plan;
    #[pymodule_export]
    use crate::calls::AvcWarning;
    #[pymodule_export]
    use crate::jobs::{
        evaluate, extract, inspect, predict, raters, report, sample, score, study, write_blends,
    };
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::pipeline::{Person, Pipeline, Reading};
    #[pymodule_export]
    use crate::scores::{Scores, scores};
    #[pymodule_export]
    use crate::train::train;
    #[pymodule_export]
    use crate::video::{predict_video, setup};
}
