//! Google's face models, from TFLite to ONNX. The field numbers are those of TFLite's `schema.fbs`.

use std::collections::HashMap;

use avc_core::ndarray::ArrayView4;

use super::flatbuffer::{Table, unsigned};
use super::graph::{Attribute, Graph, Value};
use super::{Network, Runtime};
use crate::Error;
use crate::weights::OpenModel;

const ADD: usize = 0;
const CONCATENATION: usize = 2;
const CONV_2D: usize = 3;
const DEPTHWISE_CONV_2D: usize = 4;
const DEPTH_TO_SPACE: usize = 5;
const DEQUANTIZE: usize = 6;
const MAX_POOL_2D: usize = 17;
const RELU: usize = 19;
const RESHAPE: usize = 22;
const RESIZE_BILINEAR: usize = 23;
const PAD: usize = 34;
const PRELU: usize = 54;
const DENSIFY: usize = 124;
/// Far more than any tensor of these models has.
const MOST_VALUES: usize = 1 << 22;

pub(crate) fn load(model: OpenModel, runtime: Runtime) -> Result<Network, Error> {
    let onnx = to_onnx(&model.cached()?).ok_or_else(|| {
        Error::Network("the face model has a layer that cannot be converted".into())
    })?;
    Network::load(onnx, runtime)
}

struct Converter<'a> {
    tensors: Vec<Table<'a>>,
    buffers: Vec<Table<'a>>,
    graph: Graph,
    /// Those of four dimensions have their channels first.
    values: HashMap<usize, Value>,
    /// The stored tensor behind a dequantised or densified one.
    stored: HashMap<usize, usize>,
}

fn to_onnx(file: &[u8]) -> Option<Vec<u8>> {
    let model = Table::root(file)?;
    let codes: Vec<usize> =
        model.tables(1)?.into_iter().map(|code| code.number(3).max(code.byte(0).into())).collect();
    let main = *model.tables(2)?.first()?;
    let (tensors, input) = (main.tables(0)?, *main.numbers(1, 4)?.first()?);
    let (graph, image) = Graph::new(*tensors.get(input)?.numbers(0, 4)?.get(1)?);
    let mut converter = Converter {
        tensors,
        buffers: model.tables(4)?,
        graph,
        values: HashMap::from([(input, image)]),
        stored: HashMap::new(),
    };
    for operator in main.tables(3)? {
        let (code, inputs, output) = (
            *codes.get(operator.number(0))?,
            operator.numbers(1, 4)?,
            *operator.numbers(2, 4)?.first()?,
        );
        if [DEQUANTIZE, DENSIFY].contains(&code) {
            converter.stored.insert(output, converter.source(*inputs.first()?));
        } else {
            let value = converter.convert(code, &inputs, output, operator.table(4))?;
            converter.values.insert(output, value);
        }
    }
    let outputs: Option<Vec<Value>> =
        main.numbers(2, 4)?.iter().map(|output| converter.values.get(output).copied()).collect();
    Some(converter.graph.finish(&outputs?))
}

impl<'a> Converter<'a> {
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

    /// SAME padding puts the odd pixel at the bottom and the right.
    fn pads(
        &self,
        input: usize,
        output: usize,
        (kernel, stride): (usize, usize),
    ) -> Option<[usize; 4]> {
        let total = ((self.shape(output)?.get(1)? - 1) * stride + kernel)
            .saturating_sub(*self.shape(input)?.get(1)?);
        Some([total / 2, total / 2, total - total / 2, total - total / 2])
    }

    fn activated(&mut self, value: Value, activation: u8) -> Option<Value> {
        (activation <= 1).then(|| if activation == 1 { self.graph.relu(value) } else { value })
    }

    fn convolution(
        &mut self,
        is_depthwise: bool,
        [input, weights, bias]: [usize; 3],
        output: usize,
        options: Table,
    ) -> Option<Value> {
        let (shape, values): ([usize; 4], _) =
            (self.shape(weights)?.try_into().ok()?, self.floats(weights)?);
        let filters = ArrayView4::from_shape(shape, &values).ok()?.permuted_axes(if is_depthwise {
            [3, 0, 1, 2]
        } else {
            [0, 3, 1, 2]
        });
        let (window, bias) = ((shape[1], options.number(1)), self.floats(bias)?);
        let inputs = [
            *self.values.get(&input)?,
            self.graph.floats(filters.shape(), &filters.iter().copied().collect::<Vec<_>>()),
            self.graph.floats(&[bias.len()], &bias),
        ];
        let value = self.graph.windowed(
            "Conv",
            &inputs,
            window,
            self.pads(input, output, window)?,
            is_depthwise.then_some(shape[3]),
        );
        self.activated(value, options.byte(if is_depthwise { 4 } else { 3 }))
    }

    fn convert(
        &mut self,
        code: usize,
        inputs: &[usize],
        output: usize,
        options: Option<Table>,
    ) -> Option<Value> {
        let (first, second) = (*inputs.first()?, inputs.get(1).copied());
        let value = *self.values.get(&first)?;
        let all = || {
            inputs.iter().map(|input| self.values.get(input).copied()).collect::<Option<Vec<_>>>()
        };
        Some(match code {
            CONV_2D | DEPTHWISE_CONV_2D => self.convolution(
                code == DEPTHWISE_CONV_2D,
                inputs.try_into().ok()?,
                output,
                options?,
            )?,
            RELU => self.graph.relu(value),
            ADD => {
                let sum = self.graph.op("Add", &all()?, &[]);
                self.activated(sum, options.map_or(0, |options| options.byte(0)))?
            }
            PRELU => {
                let slopes = self.floats(second?)?;
                let slopes = self.graph.floats(&[slopes.len(), 1, 1], &slopes);
                self.graph.op("PRelu", &[value, slopes], &[])
            }
            MAX_POOL_2D => {
                let window = (options?.number(3), options?.number(1));
                self.graph.windowed(
                    "MaxPool",
                    &[value],
                    window,
                    self.pads(first, output, window)?,
                    None,
                )
            }
            PAD => {
                let [_, _, top, bottom, left, right, front, back] =
                    unsigned(self.data(second?)?, 4).try_into().ok()?;
                let pads = self.graph.integers(&[0, front, top, left, 0, back, bottom, right]);
                self.graph.op("Pad", &[value, pads], &[])
            }
            RESHAPE => {
                let (last, shape) = (
                    self.graph.op(
                        "Transpose",
                        &[value],
                        &[("perm", Attribute::Ints(&[0, 2, 3, 1]))],
                    ),
                    self.shape(output)?,
                );
                let shape = self.graph.integers(&shape);
                self.graph.op("Reshape", &[last, shape], &[])
            }
            CONCATENATION => {
                self.graph.op("Concat", &all()?, &[("axis", Attribute::Int(options?.number(0)))])
            }
            RESIZE_BILINEAR => self.graph.enlarge(
                value,
                *self.shape(output)?.get(1)? as f32 / *self.shape(first)?.get(1)? as f32,
                "linear",
            ),
            DEPTH_TO_SPACE => self.graph.op(
                "DepthToSpace",
                &[value],
                &[
                    ("blocksize", Attribute::Int(options?.number(0))),
                    ("mode", Attribute::Text("DCR")),
                ],
            ),
            _ => return None,
        })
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
                to_onnx(&file[..stream.below(file.len())]);
                to_onnx(&altered).is_none()
            });
            assert!(refused.count() > 0 && to_onnx(&file).is_some());
        }
    }
}
