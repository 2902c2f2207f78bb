//! Frozen networks: ONNX graphs, and what runs them.

mod face_nets;

use std::sync::{Arc, LazyLock};

use rten::{RunOptions, ThreadPool, ValueView};

use crate::Error;
pub(crate) use face_nets::{FaceNet, Mixer};

/// What runs the frozen networks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Runtime {
    /// Pure Rust, with nothing to set up.
    #[default]
    Rten,
    /// ONNX Runtime, from the library that `ORT_DYLIB_PATH` names. It needs the `ort` feature.
    Ort,
}

/// As large as rayon's pool where the first network is loaded.
static POOL: LazyLock<Arc<ThreadPool>> =
    LazyLock::new(|| Arc::new(ThreadPool::with_num_threads(rayon::current_num_threads())));

/// A process may have only one.
#[cfg(feature = "ort")]
static ORT: LazyLock<Result<ort::environment::Environment, String>> = LazyLock::new(|| {
    let library = std::env::var_os("ORT_DYLIB_PATH")
        .ok_or("set ORT_DYLIB_PATH to ONNX Runtime's shared library")?;
    let builder = ort::init_from(library).map_err(|cause| cause.to_string())?;
    builder.with_telemetry(false).build().map_err(|cause| cause.to_string())
});

/// Runs `work` on the networks' threads, so that its parallel parts share them with the layers'.
pub(crate) fn on_network_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.run(work)
}

fn failed(cause: impl ToString) -> Error {
    Error::Network(cause.to_string())
}

/// A network with one input: mostly a square image, as three planes.
pub(crate) enum Network {
    Rten(Box<rten::Model>),
    #[cfg(feature = "ort")]
    Ort(std::sync::Mutex<ort::session::Session>),
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Network")
    }
}

impl Network {
    pub(crate) fn load(onnx: Vec<u8>, runtime: Runtime) -> Result<Self, Error> {
        LazyLock::force(&POOL);
        match runtime {
            Runtime::Rten => {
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

    /// The first `N` outputs, flattened.
    pub(crate) fn run<const N: usize>(&self, planes: &[f32]) -> Result<[Vec<f32>; N], Error> {
        let side = (planes.len() / 3).isqrt();
        self.run_shaped([1, 3, side, side], planes)
    }

    pub(crate) fn run_shaped<const N: usize, const RANK: usize>(
        &self,
        shape: [usize; RANK],
        values: &[f32],
    ) -> Result<[Vec<f32>; N], Error> {
        let outputs: Result<Vec<Vec<f32>>, Error> = match self {
            Self::Rten(model) => {
                let input = (
                    *model.input_ids().first().ok_or_else(|| failed("it has no input"))?,
                    ValueView::from_shape(shape, values).map_err(failed)?.into(),
                );
                let options = RunOptions::default().with_thread_pool(Some(POOL.clone()));
                let outputs = model
                    .run(
                        vec![input],
                        model.output_ids().get(..N).unwrap_or_default(),
                        Some(options),
                    )
                    .map_err(failed)?;
                outputs
                    .into_iter()
                    .map(|output| {
                        Ok(output
                            .into_tensor::<f32>()
                            .ok_or_else(|| failed("its output is not float32"))?
                            .into_data())
                    })
                    .collect()
            }
            #[cfg(feature = "ort")]
            Self::Ort(session) => {
                let mut session = session.lock().map_err(failed)?;
                let outputs = session
                    .run(ort::inputs![
                        ort::value::TensorRef::from_array_view((shape, values)).map_err(failed)?
                    ])
                    .map_err(failed)?;
                outputs
                    .values()
                    .take(N)
                    .map(|output| {
                        Ok(output.try_extract_tensor::<f32>().map_err(failed)?.1.to_vec())
                    })
                    .collect()
            }
        };
        outputs?.try_into().map_err(|_| failed("it has too few outputs"))
    }
}
