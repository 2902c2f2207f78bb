//! Reads a face network from its TFLite file. The field numbers are those of TFLite's `schema.fbs`.

use std::collections::HashMap;

use super::flatbuffer::{Table, unsigned};
use super::{Layer, Operation, Plan, Window};

const ADD: usize = 0;
const CONCATENATION: usize = 2;
const CONV_2D: usize = 3;
const DEPTHWISE_CONV_2D: usize = 4;
const DEPTH_TO_SPACE: usize = 5;
const DEQUANTIZE: usize = 6;
const LOGISTIC: usize = 14;
const MAX_POOL_2D: usize = 17;
const MUL: usize = 18;
const RELU: usize = 19;
const RESHAPE: usize = 22;
const RESIZE_BILINEAR: usize = 23;
const PAD: usize = 34;
const PRELU: usize = 54;
const RSQRT: usize = 76;
const DENSIFY: usize = 124;
/// Far more than any tensor of these models has.
const MOST_VALUES: usize = 1 << 22;

struct Reader<'a> {
    tensors: Vec<Table<'a>>,
    buffers: Vec<Table<'a>>,
    /// The stored tensor behind a dequantised or densified one.
    stored: HashMap<usize, usize>,
}

struct Operator<'a> {
    code: usize,
    inputs: Vec<usize>,
    output: usize,
    options: Option<Table<'a>>,
}

/// The main graph, a reader of its tensors, and its operators without those that only decode weights.
fn open(file: &[u8]) -> Option<(Table<'_>, Reader<'_>, Vec<Operator<'_>>)> {
    let model = Table::root(file)?;
    let codes: Vec<usize> =
        model.tables(1)?.into_iter().map(|code| code.number(3).max(code.byte(0).into())).collect();
    let main = *model.tables(2)?.first()?;
    let mut reader =
        Reader { tensors: main.tables(0)?, buffers: model.tables(4)?, stored: HashMap::new() };
    let mut operators = Vec::new();
    for table in main.tables(3)? {
        let operator = Operator {
            code: *codes.get(table.number(0))?,
            inputs: table.numbers(1, 4)?,
            output: *table.numbers(2, 4)?.first()?,
            options: table.table(4),
        };
        if [DEQUANTIZE, DENSIFY].contains(&operator.code) {
            reader.stored.insert(operator.output, reader.source(*operator.inputs.first()?));
        } else {
            operators.push(operator);
        }
    }
    Some((main, reader, operators))
}

/// The weights of an MLP-Mixer, each kind in the order of its use.
#[derive(Default)]
pub(super) struct MixerWeights {
    /// Each linear layer's weights and bias.
    pub(super) dense: Vec<[Vec<f32>; 2]>,
    /// Each layer norm's gains.
    pub(super) gains: Vec<Vec<f32>>,
    /// The learned token that gathers the result.
    pub(super) token: Vec<f32>,
}

pub(super) fn read_mixer(file: &[u8]) -> Option<MixerWeights> {
    let (_, reader, operators) = open(file)?;
    let mut weights = MixerWeights::default();
    let mut inverse_deviation = None;
    for Operator { code, inputs, output, .. } in operators {
        let constant = |place: usize| reader.floats(*inputs.get(place)?);
        match code {
            CONV_2D => weights.dense.push([constant(1)?, constant(2)?]),
            CONCATENATION => weights.token = constant(0)?,
            RSQRT => inverse_deviation = Some(output),
            MUL if inputs.first() == inverse_deviation.as_ref() => weights.gains.push(constant(1)?),
            _ => {}
        }
    }
    Some(weights)
}

/// A convolutional network, up to its first two outputs.
pub(super) fn read(file: &[u8]) -> Option<Plan> {
    let (main, reader, operators) = open(file)?;
    let image = *main.numbers(1, 4)?.first()?;
    let (mut layers, mut shapes, mut values) =
        (Vec::new(), vec![reader.shape(image)?], HashMap::from([(image, 0)]));
    for Operator { code, inputs, output, options } in operators {
        // The mesh with irises has a third output, which starts with a sigmoid and is not used.
        if code == LOGISTIC || !inputs.iter().any(|input| values.contains_key(input)) {
            continue;
        }
        let (operation, activation) = reader.operation(code, &inputs, output, options)?;
        layers.push(Layer {
            operation,
            inputs: inputs.iter().filter_map(|input| values.get(input).copied()).collect(),
        });
        match activation {
            0 => {}
            1 => layers.push(Layer { operation: Operation::Relu, inputs: vec![layers.len()] }),
            _ => return None,
        }
        shapes.resize(layers.len() + 1, reader.shape(output)?);
        values.insert(output, layers.len());
    }
    let outputs: Option<Vec<usize>> =
        main.numbers(2, 4)?.iter().take(2).map(|output| values.get(output).copied()).collect();
    Some(Plan { layers, shapes, outputs: outputs?.try_into().ok()? })
}

impl<'a> Reader<'a> {
    fn source(&self, tensor: usize) -> usize {
        self.stored.get(&tensor).copied().unwrap_or(tensor)
    }

    fn shape(&self, tensor: usize) -> Option<Vec<usize>> {
        let shape = self.tensors.get(tensor)?.numbers(0, 4)?;
        shape
            .iter()
            .try_fold(1usize, |count, &size| {
                count.checked_mul(size).filter(|count| (1..=MOST_VALUES).contains(count))
            })
            .map(|_| shape)
    }

    fn data(&self, tensor: usize) -> Option<&'a [u8]> {
        self.buffers.get(self.tensors.get(self.source(tensor))?.number(2))?.bytes(0)
    }

    fn floats(&self, tensor: usize) -> Option<Vec<f32>> {
        let (table, data, shape) =
            (*self.tensors.get(self.source(tensor))?, self.data(tensor)?, self.shape(tensor)?);
        let values: Vec<f32> = match table.byte(1) {
            0 => data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            1 => data
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| half::f16::from_le_bytes(bytes).to_f32())
                .collect(),
            _ => return None,
        };
        let Some(sparsity) = table.table(6) else { return Some(values) };
        // Only the last dimension is compressed, as row starts and column indices.
        let last = *sparsity.tables(2)?.last()?;
        let list = |field: usize| {
            last.table(field + 1)?
                .numbers(0, *[4, 2, 1].get(usize::from(last.byte(field)).checked_sub(1)?)?)
        };
        let (starts, columns, mut dense) = (list(2)?, list(4)?, vec![0.0; shape.iter().product()]);
        for (row, span) in dense.chunks_mut(*shape.last()?).zip(starts.windows(2)) {
            for (&column, &value) in
                columns.get(span[0]..span[1])?.iter().zip(values.get(span[0]..span[1])?)
            {
                *row.get_mut(column)? = value;
            }
        }
        Some(dense)
    }

    /// The operation, and the code of the activation that is fused into it.
    fn operation(
        &self,
        code: usize,
        inputs: &[usize],
        output: usize,
        options: Option<Table>,
    ) -> Option<(Operation, u8)> {
        let input = |place: usize| inputs.get(place).copied();
        // SAME padding puts the odd pixel at the bottom and the right.
        let window = |side: usize| {
            let stride = options?.number(1);
            let total = ((self.shape(output)?.get(1)? - 1) * stride + side)
                .saturating_sub(*self.shape(input(0)?)?.get(1)?);
            Some(Window { side, stride, before: total / 2, after: total - total / 2 })
        };
        let operation = match code {
            CONV_2D | DEPTHWISE_CONV_2D => Operation::Convolution {
                is_depthwise: code == DEPTHWISE_CONV_2D,
                window: window(*self.shape(input(1)?)?.get(1)?)?,
                weights: self.floats(input(1)?)?,
                bias: self.floats(input(2)?)?,
            },
            RELU => Operation::Relu,
            ADD => Operation::Add,
            PRELU => Operation::Prelu(self.floats(input(1)?)?),
            MAX_POOL_2D => Operation::MaxPool(window(options?.number(3))?),
            PAD => Operation::Pad(
                unsigned(self.data(input(1)?)?, 4).as_chunks().0.get(1..)?.try_into().ok()?,
            ),
            RESHAPE => Operation::Reshape,
            CONCATENATION => Operation::Concatenate { axis: options?.number(0) },
            RESIZE_BILINEAR => Operation::Resize,
            DEPTH_TO_SPACE => Operation::DepthToSpace { block: options?.number(0) },
            _ => return None,
        };
        let field = [(ADD, 0), (CONV_2D, 3), (DEPTHWISE_CONV_2D, 4)]
            .into_iter()
            .find(|&(fusing, _)| fusing == code);
        Some((operation, field.zip(options).map_or(0, |((_, field), options)| options.byte(field))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::{FULL_RANGE, MESH, SHORT_RANGE};

    #[test]
    #[ignore = "needs the face models"]
    fn a_cut_or_altered_model_never_panics() {
        let mut stream = avc_core::Stream::new(0, "damage", 0);
        for model in [SHORT_RANGE, FULL_RANGE, MESH] {
            let file = model.cached().unwrap();
            let refused = (0..200).filter(|_| {
                let mut altered = file.clone();
                (0..8).for_each(|_| altered[stream.below(file.len())] = stream.bits() as u8);
                read(&file[..stream.below(file.len())]);
                read(&altered).is_none()
            });
            assert!(refused.count() > 0 && read(&file).is_some());
        }
    }
}
