//! Google's face networks.
//!
//! They are mostly depthwise convolutions, which rten computes one value at a time. So by default we
//! walk their layers ourselves, with the channels last, and give rten only the matrix products.

mod convolution;
mod direct;
mod flatbuffer;
mod mixer;
mod onnx;
mod tflite;

use super::{Network, Runtime};
use crate::Error;
use crate::input::planes;
pub(crate) use mixer::Mixer;

/// A square window, and the padding at the top and the left.
#[derive(Clone, Copy, Debug)]
struct Window {
    side: usize,
    stride: usize,
    before: usize,
    after: usize,
}

#[derive(Debug)]
enum Operation {
    /// Weights are `[out, row, column, in]`, or `[row, column, channel]` if it is depthwise.
    Convolution {
        is_depthwise: bool,
        window: Window,
        weights: Vec<f32>,
        bias: Vec<f32>,
    },
    Add,
    Relu,
    Prelu(Vec<f32>),
    MaxPool(Window),
    /// Zeros before and after the rows, the columns and the channels.
    Pad([[usize; 2]; 3]),
    Reshape,
    Concatenate {
        axis: usize,
    },
    Resize,
    DepthToSpace {
        block: usize,
    },
}

#[derive(Debug)]
struct Layer {
    operation: Operation,
    /// 0 is the image, and n the output of the nth layer.
    inputs: Vec<usize>,
}

/// A network as a list, in which each layer comes after its inputs.
#[derive(Debug)]
pub(crate) struct Plan {
    layers: Vec<Layer>,
    /// Those of the image and of each layer's output.
    shapes: Vec<Vec<usize>>,
    outputs: [usize; 2],
}

/// A network from one square image to two outputs.
#[derive(Debug)]
pub(crate) enum FaceNet {
    Direct(direct::Direct),
    Onnx(Network),
}

fn unconvertible() -> Error {
    Error::Network("the face model has a layer that cannot be converted".into())
}

impl FaceNet {
    pub(crate) fn load(tflite: &[u8], runtime: Runtime) -> Result<Self, Error> {
        // Not at its first use, which may be inside a worker's small pool.
        std::sync::LazyLock::force(&super::POOL);
        let plan = tflite::read(tflite).ok_or_else(unconvertible)?;
        match runtime {
            Runtime::Rten => Ok(Self::Direct(direct::Direct::new(plan))),
            _ => Network::load(onnx::write(&plan), runtime).map(Self::Onnx),
        }
    }

    pub(crate) fn run(&self, pixels: Vec<[f32; 3]>) -> Result<[Vec<f32>; 2], Error> {
        match self {
            Self::Direct(network) => network.run(pixels.into_flattened()),
            Self::Onnx(network) => network.run(&planes(&pixels)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::{FULL_RANGE, MESH, SHORT_RANGE};

    #[test]
    #[ignore = "needs the face models"]
    fn our_layers_agree_with_rtens_own_within_a_hundredth() {
        let mut stream = avc_core::Stream::new(0, "pixels", 0);
        for model in [SHORT_RANGE, FULL_RANGE, MESH] {
            let plan = tflite::read(&model.cached().unwrap()).unwrap();
            let pixels: Vec<[f32; 3]> = (0..plan.shapes[0][1].pow(2))
                .map(|_| [(); 3].map(|()| stream.uniform(0.0, 1.0) as f32))
                .collect();
            let expected = FaceNet::Onnx(Network::load(onnx::write(&plan), Runtime::Rten).unwrap())
                .run(pixels.clone())
                .unwrap();
            let direct = FaceNet::Direct(direct::Direct::new(plan));
            // The second run reuses the first one's memory.
            for _ in 0..2 {
                approx::assert_relative_eq!(
                    &direct.run(pixels.clone()).unwrap().concat()[..],
                    &expected.concat()[..],
                    epsilon = 1e-2,
                    max_relative = 1e-4
                );
            }
        }
    }
}
