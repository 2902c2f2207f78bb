//! Google's face networks, from their TFLite files.

mod convolutional;
mod flatbuffer;
mod mixer;
mod tflite;

use super::{Network, Runtime};
use crate::Error;
use convolutional::Converted;
pub(crate) use mixer::Mixer;

/// A network from one square image to two outputs.
#[derive(Debug)]
pub(crate) struct FaceNet {
    network: Network,
    /// An output may be several tensors, one after another. This many make the first.
    first_parts: usize,
}

fn unconvertible() -> Error {
    Error::Network("the face model has a layer that cannot be converted".into())
}

impl FaceNet {
    pub(crate) fn load(tflite: &[u8], runtime: Runtime) -> Result<Self, Error> {
        let Converted { plan, outputs } = convolutional::read(tflite).ok_or_else(unconvertible)?;
        let network = Network::new(plan, &outputs.concat(), runtime)?;
        Ok(Self { network, first_parts: outputs[0].len() })
    }

    pub(crate) fn run(&self, pixels: &[[f32; 3]]) -> Result<[Vec<f32>; 2], Error> {
        let parts = self.network.run_here(pixels.as_flattened())?;
        let (first, second) = parts.split_at(self.first_parts);
        Ok([first.concat(), second.concat()])
    }
}

#[cfg(test)]
mod tests {
    use avc_kernels::frozen::Value;

    use super::*;
    use crate::weights::{FULL_RANGE, MESH, SHORT_RANGE};

    #[test]
    #[ignore = "needs the face models"]
    fn our_layers_agree_with_rtens_within_a_hundredth() {
        let mut rng = avc_core::SeededRng::new(0, "pixels", 0);
        for model in [SHORT_RANGE, FULL_RANGE, MESH] {
            let Converted { plan, outputs } =
                convolutional::read(&model.cached().unwrap()).unwrap();
            let size = plan.shape(Value::INPUT).size();
            let image: Vec<f32> = (0..size).map(|_| rng.uniform(0.0, 1.0) as f32).collect();
            let rten = Network::through_onnx(&plan, &outputs.concat(), Runtime::Rten).unwrap();
            let ours = Network::new(plan, &outputs.concat(), Runtime::Rten).unwrap();
            approx::assert_relative_eq!(
                &ours.run_here(&image).unwrap().concat()[..],
                &rten.run_here(&image).unwrap().concat()[..],
                epsilon = 1e-2,
                max_relative = 1e-4
            );
        }
    }

    #[test]
    #[ignore = "needs the face models"]
    fn a_cut_or_altered_model_never_panics() {
        let mut rng = avc_core::SeededRng::new(0, "damage", 0);
        for model in [SHORT_RANGE, FULL_RANGE, MESH] {
            let file = model.cached().unwrap();
            let refused = (0..200).filter(|_| {
                let mut altered = file.clone();
                for _ in 0..8 {
                    altered[rng.below(file.len())] = rng.bits() as u8;
                }
                convolutional::read(&file[..rng.below(file.len())]);
                convolutional::read(&altered).is_none()
            });
            assert!(refused.count() > 0 && convolutional::read(&file).is_some());
        }
    }
}
