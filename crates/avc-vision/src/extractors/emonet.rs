use std::path::Path;

use avc_core::Av;
use avc_kernels::frozen::{Operation, Value, Window};

use super::{Crop, Extractor, Features, pixels_of};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::layers::Layers;
use crate::network::Network;
use crate::{Error, Face, Image, Runtime};

const SIDE: usize = 256;
const EMBEDDING: usize = 256;

/// EmoNet's 256-value embedding, with its own arousal and valence.
#[derive(Debug)]
pub struct EmoNet {
    network: Network,
    name: String,
    crop: Crop,
}

impl EmoNet {
    /// With this crop, which becomes part of its name. As loaded it has [`Crop::Authors`].
    #[must_use]
    pub fn with_crop(self, crop: Crop) -> Self {
        Self { name: crop.in_name(&self.name), crop, ..self }
    }

    /// Reads the user's checkpoint, in either of PyTorch's formats. No code in it is run.
    ///
    /// # Errors
    /// If it cannot be read, or is no checkpoint of EmoNet.
    pub fn load(path: &Path, runtime: Runtime) -> Result<Self, Error> {
        let checkpoint = Checkpoint::open(path)?;
        if !checkpoint.has("emo_fc_2.3.weight") {
            return Err(
                checkpoint.error("it is no checkpoint of EmoNet: it has no `emo_fc_2.3.weight`")
            );
        }
        let mut layers = Layers::new(&checkpoint, "", SIDE);
        let embedding = embedding(&mut layers)?;
        let hidden = layers.linear(embedding, "emo_fc_2.0", Some("emo_fc_2.1"))?;
        let hidden = layers.relu(hidden)?;
        let output = layers.linear(hidden, "emo_fc_2.3", None)?;
        let (network, name) = layers.finish("emonet", &[embedding, output], runtime)?;
        let extractor = Self { network, name: Crop::Authors.in_name(&name), crop: Crop::Authors };
        let trial = extractor.features(&vec![0.0; 3 * SIDE * SIDE]);
        checkpoint.check_finite(&trial.map_err(|cause| checkpoint.error(cause))?.values)?;
        Ok(extractor)
    }
}

fn halved(layers: &mut Layers, input: Value) -> Result<Value, Error> {
    layers.add(Operation::MaxPool(Window::tiling(2)), &[input])
}

/// A convolution outside the blocks, where each has a bias.
fn biased(
    layers: &mut Layers,
    input: Value,
    layer: &str,
    stride: usize,
    norm: Option<&str>,
) -> Result<Value, Error> {
    layers.require_bias(layer)?;
    layers.convolution(input, layer, stride, norm)
}

/// Norm, ReLU, convolution.
fn stage(layers: &mut Layers, input: Value, norm: &str, convolution: &str) -> Result<Value, Error> {
    let normed = layers.norm(input, norm)?;
    let active = layers.relu(normed)?;
    layers.convolution(active, convolution, 1, None)
}

fn block(layers: &mut Layers, input: Value, name: &str) -> Result<Value, Error> {
    let mut parts = Vec::new();
    let mut value = input;
    for step in 1..=3 {
        value = stage(layers, value, &format!("{name}.bn{step}"), &format!("{name}.conv{step}"))?;
        parts.push(value);
    }
    let mut skip = input;
    let widen = format!("{name}.downsample.2");
    if layers.has(&widen) {
        skip = stage(layers, input, &format!("{name}.downsample.0"), &widen)?;
    }
    let joined = layers.add(Operation::Join, &parts)?;
    layers.sum(joined, skip)
}

fn hourglass(layers: &mut Layers, input: Value, name: &str, level: usize) -> Result<Value, Error> {
    let upper = block(layers, input, &format!("{name}.b1_{level}"))?;
    let small = halved(layers, input)?;
    let down = block(layers, small, &format!("{name}.b2_{level}"))?;
    let inner = if level > 1 {
        hourglass(layers, down, name, level - 1)?
    } else {
        block(layers, down, &format!("{name}.b2_plus_1"))?
    };
    let lower = block(layers, inner, &format!("{name}.b3_{level}"))?;
    let lower = layers.add(Operation::EnlargeNearest, &[lower])?;
    layers.sum(upper, lower)
}

/// The features and the heat maps of one stack.
fn stack(layers: &mut Layers, input: Value, index: usize) -> Result<(Value, Value), Error> {
    let value = hourglass(layers, input, &format!("m{index}"), 4)?;
    let value = block(layers, value, &format!("top_m_{index}"))?;
    let norm = format!("bn_end{index}");
    let value = biased(layers, value, &format!("conv_last{index}"), 1, Some(&norm))?;
    let features = layers.relu(value)?;
    let maps = biased(layers, features, &format!("l{index}"), 1, None)?;
    Ok((features, maps))
}

fn embedding(layers: &mut Layers) -> Result<Value, Error> {
    let stem = biased(layers, Value::INPUT, "conv1", 2, Some("bn1"))?;
    let stem = layers.relu(stem)?;
    let stem = block(layers, stem, "conv2")?;
    let stem = halved(layers, stem)?;
    let stem = block(layers, stem, "conv3")?;
    let stem = block(layers, stem, "conv4")?;

    let (features, maps) = stack(layers, stem, 0)?;
    let first = biased(layers, features, "bl0", 1, None)?;
    let of_maps = biased(layers, maps, "al0", 1, None)?;
    let sum = layers.sum(stem, first)?;
    let sum = layers.sum(sum, of_maps)?;
    let (second, maps) = stack(layers, sum, 1)?;

    let both = layers.add(Operation::Join, &[first, second])?;
    let masked = layers.add(Operation::ScaleBySum, &[both, maps])?;
    let all = layers.add(Operation::Join, &[stem, masked])?;
    let mut value = biased(layers, all, "conv1x1_input_emo_2", 1, None)?;
    for index in [0, 2, 4, 6] {
        value = block(layers, value, &format!("emo_net_2.{index}"))?;
        value = halved(layers, value)?;
    }
    layers.add(Operation::MeanPool, &[value])
}

impl Extractor for EmoNet {
    fn name(&self) -> &str {
        &self.name
    }

    fn width(&self) -> usize {
        EMBEDDING
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn crop(&self, image: &Image, face: &Face) -> Vec<f32> {
        self.crop.bounds(face).square(2.0 * 200.0 / 220.0).crop(image, SIDE)
    }

    fn features(&self, crop: &[f32]) -> Result<Features, Error> {
        let [values, output] = self.network.run(&pixels_of(crop, SIDE)?)?;
        match output[..] {
            [.., valence, arousal] if values.len() == EMBEDDING => {
                Ok(Features { values, estimate: Some(Av { arousal, valence }), unreadable: None })
            }
            _ => Err(Error::Network("its outputs have other sizes than EmoNet's".into())),
        }
    }
}
