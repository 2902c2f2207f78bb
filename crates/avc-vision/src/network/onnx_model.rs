//! ONNX files, on rten or on ONNX Runtime.

#[cfg(feature = "ort")]
use std::sync::{LazyLock, Mutex};

use rten::{RunOptions, ValueView};

use super::{POOL, Runtime, failed, start_threads};
use crate::Error;

/// ONNX Runtime's environment, of which a process may have only one.
#[cfg(feature = "ort")]
static ORT: LazyLock<Result<ort::environment::Environment, String>> = LazyLock::new(|| {
    let library = std::env::var_os("ORT_DYLIB_PATH")
        .ok_or("set ORT_DYLIB_PATH to ONNX Runtime's shared library")?;
    let builder = ort::init_from(library).map_err(|cause| cause.to_string())?;
    builder.with_telemetry(false).build().map_err(|cause| cause.to_string())
});

/// A graph with one input.
#[derive(Debug)]
pub(crate) enum OnnxModel {
    Rten(Box<rten::Model>),
    #[cfg(feature = "ort")]
    Ort(Mutex<ort::session::Session>),
}

impl OnnxModel {
    pub(crate) fn load(onnx: Vec<u8>, runtime: Runtime) -> Result<Self, Error> {
        start_threads();
        match runtime {
            Runtime::Rten | Runtime::F32 | Runtime::Int8 => {
                let model = rten::ModelOptions::with_all_ops().prepack_weights(true).load(onnx);
                Ok(Self::Rten(Box::new(model.map_err(failed)?)))
            }
            #[cfg(feature = "ort")]
            Runtime::Ort => {
                let builder = ort::session::Session::builder(ORT.as_ref().map_err(failed)?)
                    .map_err(failed)?
                    .with_intra_threads(rayon::current_num_threads())
                    .map_err(failed)?;
                let session = builder
                    .with_intra_op_spinning(false)
                    .map_err(failed)?
                    .commit_from_memory(&onnx)
                    .map_err(failed)?;
                Ok(Self::Ort(session.into()))
            }
            #[cfg(not(feature = "ort"))]
            Runtime::Ort => Err(failed("ONNX Runtime needs a build with the `ort` feature")),
        }
    }

    /// The first `count` outputs, flattened.
    pub(crate) fn run(
        &self,
        shape: &[usize],
        values: &[f32],
        count: usize,
    ) -> Result<Vec<Vec<f32>>, Error> {
        let mut outputs = Vec::new();
        match self {
            Self::Rten(model) => {
                let input = *model.input_ids().first().ok_or_else(|| failed("it has no input"))?;
                let values = ValueView::from_shape(shape, values).map_err(failed)?;
                let wanted = model.output_ids().get(..count).unwrap_or_default();
                let options = RunOptions::default().with_thread_pool(Some(POOL.clone()));
                let results = model.run(vec![(input, values.into())], wanted, Some(options));
                for result in results.map_err(failed)? {
                    let Some(tensor) = result.into_tensor::<f32>() else {
                        return Err(failed("its output is not float32"));
                    };
                    outputs.push(tensor.into_data());
                }
            }
            #[cfg(feature = "ort")]
            Self::Ort(session) => {
                let mut session = session.lock().map_err(failed)?;
                let input = ort::value::TensorRef::from_array_view((shape.to_vec(), values));
                let results = session.run(ort::inputs![input.map_err(failed)?]).map_err(failed)?;
                for result in results.values().take(count) {
                    let (_, values) = result.try_extract_tensor::<f32>().map_err(failed)?;
                    outputs.push(values.to_vec());
                }
            }
        }
        if outputs.len() < count {
            return Err(failed("it has too few outputs"));
        }
        Ok(outputs)
    }
}
