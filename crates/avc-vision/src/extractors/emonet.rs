use std::path::Path;

use avc_core::Av;

use super::{Crop, Extractor, Features};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::layers::Layers;
use crate::network::Network;
use crate::{Error, Face, Image, Runtime};
use avc_onnx::{Attribute, Value};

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
    /// With this crop, which becomes part of its name. As loaded it has [`Crop::Mesh`], so new datasets
    /// should ask for [`Crop::Authors`].
    #[must_use]
    pub fn with_crop(self, crop: Crop) -> Self {
        Self { name: crop.in_name(&self.name), crop, ..self }
    }

    /// Reads the user's checkpoint, in either of PyTorch's formats. No code in it is run.
    pub fn load(path: &Path, runtime: Runtime) -> Result<Self, Error> {
        let checkpoint = Checkpoint::open(path)?;
        if !checkpoint.has("emo_fc_2.3.weight") {
            return Err(
                checkpoint.error("it is no checkpoint of EmoNet: it has no `emo_fc_2.3.weight`")
            );
        }
        let (mut layers, image) = Layers::new(&checkpoint, "", SIDE);
        let embedding = embedding(&mut layers, image)?;
        let hidden = layers
            .linear(embedding, "emo_fc_2.0", Some("emo_fc_2.1"))
            .map(|hidden| layers.graph.relu(hidden))?;
        let output = layers.linear(hidden, "emo_fc_2.3", None)?;
        let (network, name) = layers.finish("emonet", &[embedding, output], runtime)?;
        let extractor = Self { network, name, crop: Crop::Mesh };
        extractor
            .features(&vec![0.0; 3 * SIDE * SIDE])
            .map(|_| extractor)
            .map_err(|cause| checkpoint.error(cause))
    }
}

fn halved(layers: &mut Layers, input: Value) -> Value {
    layers.graph.windowed("MaxPool", &[input], (2, 2), [0; 4], None)
}

fn joined(layers: &mut Layers, parts: &[Value]) -> Value {
    layers.graph.op("Concat", parts, &[("axis", Attribute::Int(1))])
}

/// Norm, ReLU, convolution.
fn stage(layers: &mut Layers, input: Value, norm: &str, convolution: &str) -> Result<Value, Error> {
    let active = layers.norm(input, norm).map(|normal| layers.graph.relu(normal))?;
    layers.convolution(active, convolution, 1, None)
}

fn block(layers: &mut Layers, input: Value, name: &str) -> Result<Value, Error> {
    let mut parts = vec![input];
    for step in 1..=3 {
        parts.push(stage(
            layers,
            parts[step - 1],
            &format!("{name}.bn{step}"),
            &format!("{name}.conv{step}"),
        )?);
    }
    let widen = format!("{name}.downsample.2");
    let skip = if layers.has(&widen) {
        stage(layers, input, &format!("{name}.downsample.0"), &widen)?
    } else {
        input
    };
    let parts = joined(layers, &parts[1..]);
    Ok(layers.graph.op("Add", &[parts, skip], &[]))
}

fn hourglass(layers: &mut Layers, input: Value, name: &str, level: usize) -> Result<Value, Error> {
    let (upper, small) =
        (block(layers, input, &format!("{name}.b1_{level}"))?, halved(layers, input));
    let down = block(layers, small, &format!("{name}.b2_{level}"))?;
    let inner = if level > 1 {
        hourglass(layers, down, name, level - 1)?
    } else {
        block(layers, down, &format!("{name}.b2_plus_1"))?
    };
    let lower = block(layers, inner, &format!("{name}.b3_{level}"))
        .map(|lower| layers.graph.enlarge(lower, 2.0, "nearest"))?;
    Ok(layers.graph.op("Add", &[upper, lower], &[]))
}

/// The features and the heat maps of one stack.
fn stack(layers: &mut Layers, input: Value, index: usize) -> Result<(Value, Value), Error> {
    let value = hourglass(layers, input, &format!("m{index}"), 4)?;
    let value = block(layers, value, &format!("top_m_{index}"))?;
    let features = layers
        .convolution(value, &format!("conv_last{index}"), 1, Some(&format!("bn_end{index}")))
        .map(|value| layers.graph.relu(value))?;
    Ok((features, layers.convolution(features, &format!("l{index}"), 1, None)?))
}

fn embedding(layers: &mut Layers, image: Value) -> Result<Value, Error> {
    let stem =
        layers.convolution(image, "conv1", 2, Some("bn1")).map(|stem| layers.graph.relu(stem))?;
    let stem = block(layers, stem, "conv2").map(|stem| halved(layers, stem))?;
    let stem =
        ["conv3", "conv4"].into_iter().try_fold(stem, |value, name| block(layers, value, name))?;

    let (features, maps) = stack(layers, stem, 0)?;
    let (first, maps) =
        (layers.convolution(features, "bl0", 1, None)?, layers.convolution(maps, "al0", 1, None)?);
    let sum =
        [first, maps].into_iter().fold(stem, |sum, term| layers.graph.op("Add", &[sum, term], &[]));
    let (second, maps) = stack(layers, sum, 1)?;

    let (both, channels) = (joined(layers, &[first, second]), layers.graph.integers(&[1]));
    let mask = layers.graph.op("ReduceSum", &[maps, channels], &[]);
    let masked = layers.graph.op("Mul", &[both, mask], &[]);
    let all = joined(layers, &[stem, masked]);
    let mut value = layers.convolution(all, "conv1x1_input_emo_2", 1, None)?;
    for index in [0, 2, 4, 6] {
        value = block(layers, value, &format!("emo_net_2.{index}"))
            .map(|value| halved(layers, value))?;
    }
    Ok(layers.pooled(value))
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
        let [values, output] = self.network.run(crop)?;
        match output[..] {
            [.., valence, arousal] if values.len() == EMBEDDING => {
                Ok(Features { values, estimate: Some(Av { arousal, valence }) })
            }
            _ => Err(Error::Network("its outputs have other sizes than EmoNet's".into())),
        }
    }
}
