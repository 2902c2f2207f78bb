//! Frozen networks, and what runs them.

mod face_nets;
mod onnx_model;
mod to_onnx;

use std::sync::{Arc, LazyLock};

use avc_kernels::Isa;
use avc_kernels::frozen::{self, ByteWeights, Plan, Value};
use rten::ThreadPool;

use crate::Error;
pub(crate) use face_nets::{FaceNet, Mixer};
pub(crate) use onnx_model::OnnxModel;

/// What runs the frozen networks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Runtime {
    /// Pure Rust, with nothing to set up: our own kernels, and rten for the user's ONNX files. SigLIP runs in 8 bits.
    #[default]
    Rten,
    /// The same, with every network in `f32`.
    F32,
    /// The same, with EMOCA's network in 8 bits too. That is unchecked on its released weights.
    Int8,
    /// ONNX Runtime, from the library that `ORT_DYLIB_PATH` names. It needs the `ort` feature.
    Ort,
}

impl Runtime {
    /// Whether a network runs in 8 bits, given whether it is known to stay right in them.
    pub(crate) fn takes_bytes(self, is_checked: bool) -> bool {
        let is_wanted = self == Self::Int8 || (self == Self::Rten && is_checked);
        is_wanted && ByteWeights::are_faster_on(Isa::best())
    }
}

/// The networks' threads: as many as rayon's pool has where the first network is loaded.
static POOL: LazyLock<Arc<ThreadPool>> =
    LazyLock::new(|| Arc::new(ThreadPool::with_num_threads(rayon::current_num_threads())));

/// As many again, for work that no frame waits for yet. On the others, it would keep the frames waiting.
static BACKGROUND: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    let threads = POOL.run(rayon::current_num_threads);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()
});

/// Starts `work`, and does not wait for it.
pub(crate) fn in_the_background(work: impl FnOnce() + Send + 'static) {
    match &*BACKGROUND {
        Some(pool) => pool.spawn(work),
        None => work(),
    }
}

/// Called on loading, since the first run may be inside a worker's small pool.
fn start_threads() {
    LazyLock::force(&POOL);
}

/// Runs `work` on the networks' threads, so that its parallel parts share them with the layers'.
pub(crate) fn on_network_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.run(work)
}

fn failed(cause: impl ToString) -> Error {
    Error::Network(cause.to_string())
}

/// A [`Plan`] on a [`Runtime`]. Its input and its outputs have their channels last.
#[derive(Debug)]
pub(crate) enum Network {
    Kernels(frozen::Network),
    Onnx { model: OnnxModel, input: Vec<usize>, outputs: usize },
}

impl Network {
    pub(crate) fn new(plan: Plan, outputs: &[Value], runtime: Runtime) -> Result<Self, Error> {
        start_threads();
        match runtime {
            Runtime::Rten | Runtime::F32 | Runtime::Int8 => {
                Ok(Self::Kernels(frozen::Network::new(Isa::best(), plan, outputs)))
            }
            Runtime::Ort => Self::through_onnx(&plan, outputs, runtime),
        }
    }

    fn through_onnx(plan: &Plan, outputs: &[Value], runtime: Runtime) -> Result<Self, Error> {
        Ok(Self::Onnx {
            model: OnnxModel::load(to_onnx::write(plan, outputs)?, runtime)?,
            input: to_onnx::dimensions(plan.shape(Value::INPUT)),
            outputs: outputs.len(),
        })
    }

    /// Runs it on the calling thread's pool, which suits a network of a millisecond.
    pub(crate) fn run_here(&self, values: &[f32]) -> Result<Vec<Vec<f32>>, Error> {
        match self {
            Self::Kernels(network) => network.run(values).map_err(failed),
            Self::Onnx { model, input, outputs } => model.run(input, values, *outputs),
        }
    }

    /// Runs it on the networks' threads. `N` is the number of its outputs.
    pub(crate) fn run<const N: usize>(&self, values: &[f32]) -> Result<[Vec<f32>; N], Error> {
        let outputs = on_network_threads(|| self.run_here(values))?;
        outputs.try_into().map_err(|_| failed("it has another number of outputs"))
    }
}
