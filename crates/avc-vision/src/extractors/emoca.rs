use std::ops::Range;
use std::path::Path;

use avc_kernels::frozen::{Operation, Value, Window};

use super::{Crop, Extractor, Features, pixels_of};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::layers::Layers;
use crate::network::Network;
use crate::{Error, Face, Image, Runtime};

const SIDE: usize = 224;
/// The name, where the tensors are, and which outputs are the expression. EMOCA's checkpoints hold both networks.
const LAYOUTS: [(&str, &str, Range<usize>); 2] =
    [("emoca", "deca.E_expression.", 0..50), ("deca", "deca.E_flame.", 150..200)];

/// The 50 expression coefficients of EMOCA or DECA: a ResNet-50 and two linear layers.
#[derive(Debug)]
pub struct Emoca {
    network: Network,
    name: String,
    crop: Crop,
    expression: Range<usize>,
}

impl Emoca {
    /// With this crop, which becomes part of its name. As loaded it has [`Crop::Authors`].
    #[must_use]
    pub fn with_crop(self, crop: Crop) -> Self {
        Self { name: crop.in_name(&self.name), crop, ..self }
    }

    /// Reads the user's checkpoint, or finds it in the model's folder. No code in it is run.
    ///
    /// # Errors
    /// If it cannot be read, or is no checkpoint of EMOCA or DECA.
    pub fn load(path: &Path, runtime: Runtime) -> Result<Self, Error> {
        let checkpoint = Checkpoint::open(path)?;
        let layout = LAYOUTS
            .into_iter()
            .find(|(_, prefix, _)| checkpoint.has(&format!("{prefix}layers.2.weight")));
        let (name, prefix, expression) = layout.ok_or_else(|| {
            checkpoint.error(
                "it is no checkpoint of EMOCA or DECA: it has neither `E_expression` nor `E_flame`",
            )
        })?;
        let mut layers = Layers::new(&checkpoint, prefix, SIDE);
        layers.in_bytes = runtime.takes_bytes(false);
        let code = resnet(&mut layers)?;
        let hidden = layers.linear(code, "layers.0", None)?;
        let hidden = layers.relu(hidden)?;
        let output = layers.linear(hidden, "layers.2", None)?;
        let (network, name) = layers.finish(name, &[output], runtime)?;
        let extractor =
            Self { network, name: Crop::Authors.in_name(&name), crop: Crop::Authors, expression };
        let trial = extractor.features(&vec![0.0; 3 * SIDE * SIDE]);
        checkpoint.check_finite(&trial.map_err(|cause| checkpoint.error(cause))?.values)?;
        Ok(extractor)
    }
}

fn resnet(layers: &mut Layers) -> Result<Value, Error> {
    let stem = layers.convolution(Value::INPUT, "encoder.conv1", 2, Some("encoder.bn1"))?;
    let stem = layers.relu(stem)?;
    let mut value = layers.add(Operation::MaxPool(Window::padded(3, 2)), &[stem])?;
    for (stage, blocks) in (1..).zip([3, 4, 6, 3]) {
        for block in 0..blocks {
            let name = format!("encoder.layer{stage}.{block}");
            let stride = if block == 0 && stage > 1 { 2 } else { 1 };
            value = bottleneck(layers, value, &name, stride, block == 0)?;
        }
    }
    layers.add(Operation::MeanPool, &[value])
}

fn bottleneck(
    layers: &mut Layers,
    input: Value,
    name: &str,
    stride: usize,
    widens: bool,
) -> Result<Value, Error> {
    let normed = |layers: &mut Layers, input: Value, layer: &str, norm: &str, stride: usize| {
        let norm = format!("{name}.{norm}");
        layers.convolution(input, &format!("{name}.{layer}"), stride, Some(&norm))
    };
    let mut skip = input;
    if widens {
        skip = normed(layers, input, "downsample.0", "downsample.1", stride)?;
    }
    let value = normed(layers, input, "conv1", "bn1", 1)?;
    let value = layers.relu(value)?;
    let value = normed(layers, value, "conv2", "bn2", stride)?;
    let value = layers.relu(value)?;
    let value = normed(layers, value, "conv3", "bn3", 1)?;
    let value = layers.sum(value, skip)?;
    layers.relu(value)
}

impl Extractor for Emoca {
    fn name(&self) -> &str {
        &self.name
    }

    fn width(&self) -> usize {
        self.expression.len()
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn crop(&self, image: &Image, face: &Face) -> Vec<f32> {
        self.crop.bounds(face).square(1.25 * 1.1).crop(image, SIDE)
    }

    fn features(&self, crop: &[f32]) -> Result<Features, Error> {
        let [output] = self.network.run(&pixels_of(crop, SIDE)?)?;
        let values = output
            .get(self.expression.clone())
            .ok_or_else(|| Error::Network(format!("it has only {} outputs", output.len())))?;
        Ok(values.to_vec().into())
    }
}
