//! The tensors and operators of a TFLite file. Codes and field numbers are those of its `schema.fbs`.

use std::collections::HashMap;

use super::flatbuffer::Table;

pub(super) mod code {
    pub const ADD: usize = 0;
    pub const CONCATENATION: usize = 2;
    pub const CONV_2D: usize = 3;
    pub const DEPTHWISE_CONV_2D: usize = 4;
    pub const DEPTH_TO_SPACE: usize = 5;
    pub const DEQUANTIZE: usize = 6;
    pub const LOGISTIC: usize = 14;
    pub const MAX_POOL_2D: usize = 17;
    pub const MUL: usize = 18;
    pub const RELU: usize = 19;
    pub const RESHAPE: usize = 22;
    pub const RESIZE_BILINEAR: usize = 23;
    pub const PAD: usize = 34;
    pub const PRELU: usize = 54;
    pub const RSQRT: usize = 76;
    pub const DENSIFY: usize = 124;
}

const MODEL_CODES: usize = 1;
const MODEL_GRAPHS: usize = 2;
const MODEL_BUFFERS: usize = 4;
const CODE_AS_BYTE: usize = 0;
const CODE_AS_NUMBER: usize = 3;
const GRAPH_TENSORS: usize = 0;
const GRAPH_INPUTS: usize = 1;
const GRAPH_OUTPUTS: usize = 2;
const GRAPH_OPERATORS: usize = 3;
const OPERATOR_CODE: usize = 0;
const OPERATOR_INPUTS: usize = 1;
const OPERATOR_OUTPUTS: usize = 2;
const OPERATOR_OPTIONS: usize = 4;
const TENSOR_SHAPE: usize = 0;
const TENSOR_TYPE: usize = 1;
const TENSOR_BUFFER: usize = 2;
const TENSOR_SPARSITY: usize = 6;
const BUFFER_DATA: usize = 0;
const SPARSITY_DIMENSIONS: usize = 2;
const DIMENSION_STARTS: usize = 2;
const DIMENSION_INDICES: usize = 4;

const FLOAT32: u8 = 0;
const FLOAT16: u8 = 1;
const INT32_BYTES: usize = 4;
/// Far more than any tensor of these models has.
const MOST_VALUES: usize = 1 << 22;

pub(super) struct Operator<'a> {
    pub(super) code: usize,
    pub(super) inputs: Vec<usize>,
    pub(super) output: usize,
    pub(super) options: Option<Table<'a>>,
}

/// A file's main graph.
pub(super) struct Model<'a> {
    pub(super) inputs: Vec<usize>,
    pub(super) outputs: Vec<usize>,
    /// Its operators, without those that only decode weights.
    pub(super) operators: Vec<Operator<'a>>,
    tensors: Vec<Table<'a>>,
    buffers: Vec<Table<'a>>,
    /// The stored tensor behind a dequantised or densified one.
    stored: HashMap<usize, usize>,
}

impl<'a> Model<'a> {
    pub(super) fn read(file: &'a [u8]) -> Option<Self> {
        let root = Table::root(file)?;
        let code_of = |code: Table| code.number(CODE_AS_NUMBER).max(code.byte(CODE_AS_BYTE).into());
        let codes: Vec<usize> = root.tables(MODEL_CODES)?.into_iter().map(code_of).collect();
        let graph = *root.tables(MODEL_GRAPHS)?.first()?;
        let mut model = Self {
            inputs: graph.numbers(GRAPH_INPUTS, INT32_BYTES)?,
            outputs: graph.numbers(GRAPH_OUTPUTS, INT32_BYTES)?,
            operators: Vec::new(),
            tensors: graph.tables(GRAPH_TENSORS)?,
            buffers: root.tables(MODEL_BUFFERS)?,
            stored: HashMap::new(),
        };
        for table in graph.tables(GRAPH_OPERATORS)? {
            let operator = Operator {
                code: *codes.get(table.number(OPERATOR_CODE))?,
                inputs: table.numbers(OPERATOR_INPUTS, INT32_BYTES)?,
                output: *table.numbers(OPERATOR_OUTPUTS, INT32_BYTES)?.first()?,
                options: table.table(OPERATOR_OPTIONS),
            };
            if [code::DEQUANTIZE, code::DENSIFY].contains(&operator.code) {
                model.stored.insert(operator.output, model.source(*operator.inputs.first()?));
            } else {
                model.operators.push(operator);
            }
        }
        Some(model)
    }

    fn source(&self, tensor: usize) -> usize {
        self.stored.get(&tensor).copied().unwrap_or(tensor)
    }

    pub(super) fn shape(&self, tensor: usize) -> Option<Vec<usize>> {
        let shape = self.tensors.get(tensor)?.numbers(TENSOR_SHAPE, INT32_BYTES)?;
        let count = shape.iter().copied().fold(1, usize::saturating_mul);
        (1..=MOST_VALUES).contains(&count).then_some(shape)
    }

    fn data(&self, tensor: usize) -> Option<&'a [u8]> {
        let buffer = self.tensors.get(self.source(tensor))?.number(TENSOR_BUFFER);
        self.buffers.get(buffer)?.bytes(BUFFER_DATA)
    }

    pub(super) fn integers(&self, tensor: usize) -> Option<Vec<usize>> {
        Some(super::flatbuffer::unsigned(self.data(tensor)?, INT32_BYTES))
    }

    pub(super) fn floats(&self, tensor: usize) -> Option<Vec<f32>> {
        let table = *self.tensors.get(self.source(tensor))?;
        let data = self.data(tensor)?;
        let of_half = |&bytes| half::f16::from_le_bytes(bytes).to_f32();
        let values: Vec<f32> = match table.byte(TENSOR_TYPE) {
            FLOAT32 => data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
            FLOAT16 => data.as_chunks().0.iter().map(of_half).collect(),
            _ => return None,
        };
        match table.table(TENSOR_SPARSITY) {
            Some(sparsity) => densified(&values, sparsity, &self.shape(tensor)?),
            None => Some(values),
        }
    }
}

/// Only the last dimension is compressed, as row starts and column indices.
fn densified(values: &[f32], sparsity: Table, shape: &[usize]) -> Option<Vec<f32>> {
    let last = *sparsity.tables(SPARSITY_DIMENSIONS)?.last()?;
    // A list is two fields: the type of its numbers, and a table that holds them.
    let list = |field: usize| {
        let bytes = match last.byte(field) {
            1 => 4,
            2 => 2,
            3 => 1,
            _ => return None,
        };
        last.table(field + 1)?.numbers(0, bytes)
    };
    let starts = list(DIMENSION_STARTS)?;
    let columns = list(DIMENSION_INDICES)?;
    let mut dense = vec![0.0; shape.iter().product()];
    for (row, ends) in dense.chunks_mut(*shape.last()?).zip(starts.windows(2)) {
        for entry in ends[0]..ends[1] {
            *row.get_mut(*columns.get(entry)?)? = *values.get(entry)?;
        }
    }
    Some(dense)
}
