//! Writes an ONNX model. The field numbers are those of `onnx.proto`.

const FLOAT: u64 = 1;
const INT64: u64 = 7;
const OPSET: u64 = 20;
const FILE_VERSION: u64 = 9;

#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn varint(mut self, mut value: u64) -> Self {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
        self
    }

    fn number(self, field: u64, value: u64) -> Self {
        self.varint(field << 3).varint(value)
    }

    fn float(self, field: u64, value: f32) -> Self {
        let mut message = self.varint(field << 3 | 5);
        message.0.extend(value.to_le_bytes());
        message
    }

    fn bytes(self, field: u64, bytes: impl AsRef<[u8]>) -> Self {
        let mut message = self.varint(field << 3 | 2).varint(bytes.as_ref().len() as u64);
        message.0.extend_from_slice(bytes.as_ref());
        message
    }
}

impl AsRef<[u8]> for Message {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Attribute<'a> {
    Float(f32),
    Int(usize),
    Ints(&'a [usize]),
    Text(&'a str),
}

/// A tensor in a graph.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value(usize);

impl Value {
    /// Stands for an optional input that is left out.
    pub(crate) const ABSENT: Self = Self(0);

    fn name(self) -> String {
        if self.0 == 0 { String::new() } else { format!("t{}", self.0) }
    }

    fn described(self, shape: Option<&[usize]>) -> Message {
        let dimensions = shape.map(|shape| {
            shape.iter().fold(Message::default(), |all, &size| {
                all.bytes(1, Message::default().number(1, size as u64))
            })
        });
        let tensor = dimensions
            .into_iter()
            .fold(Message::default().number(1, FLOAT), |tensor, dimensions| {
                tensor.bytes(2, dimensions)
            });
        Message::default().bytes(1, self.name()).bytes(2, Message::default().bytes(1, tensor))
    }
}

pub(crate) struct Graph {
    body: Message,
    values: usize,
}

impl Graph {
    /// With its input: one image as three planes of `side` x `side`.
    pub(crate) fn new(side: usize) -> (Self, Value) {
        Self::taking(&[1, 3, side, side])
    }

    /// With an input of any shape.
    pub(crate) fn taking(shape: &[usize]) -> (Self, Value) {
        let input = Value(1);
        let body = Message::default().bytes(2, "avc").bytes(11, input.described(Some(shape)));
        (Self { body, values: 1 }, input)
    }

    fn add(&mut self, field: u64, make: impl FnOnce(String) -> Message) -> Value {
        self.values += 1;
        self.body = std::mem::take(&mut self.body).bytes(field, make(Value(self.values).name()));
        Value(self.values)
    }

    fn constant(&mut self, kind: u64, shape: &[usize], data: &[u8]) -> Value {
        self.add(5, |name| {
            shape
                .iter()
                .fold(Message::default(), |tensor, &size| tensor.number(1, size as u64))
                .number(2, kind)
                .bytes(8, name)
                .bytes(9, data)
        })
    }

    pub(crate) fn floats(&mut self, shape: &[usize], values: &[f32]) -> Value {
        self.constant(
            FLOAT,
            shape,
            values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        )
    }

    pub(crate) fn integers(&mut self, values: &[usize]) -> Value {
        self.constant(
            INT64,
            &[values.len()],
            values
                .iter()
                .map(|&value| (value as u64).to_le_bytes())
                .collect::<Vec<_>>()
                .as_flattened(),
        )
    }

    pub(crate) fn op(
        &mut self,
        kind: &str,
        inputs: &[Value],
        attributes: &[(&str, Attribute)],
    ) -> Value {
        let encoded = attributes.iter().map(|(name, attribute)| {
            let named = Message::default().bytes(1, name);
            match *attribute {
                Attribute::Float(value) => named.float(2, value).number(20, 1),
                Attribute::Int(value) => named.number(3, value as u64).number(20, 2),
                Attribute::Text(text) => named.bytes(4, text).number(20, 3),
                Attribute::Ints(values) => values
                    .iter()
                    .fold(named, |all, &value| all.number(8, value as u64))
                    .number(20, 7),
            }
        });
        let node =
            inputs.iter().fold(Message::default(), |node, input| node.bytes(1, input.name()));
        self.add(1, |name| {
            encoded.fold(node.bytes(2, &name).bytes(3, &name).bytes(4, kind), |node, attribute| {
                node.bytes(5, attribute)
            })
        })
    }

    /// A convolution or a pooling. `pads` are top, left, bottom and right.
    pub(crate) fn windowed(
        &mut self,
        kind: &str,
        inputs: &[Value],
        (kernel, stride): (usize, usize),
        pads: [usize; 4],
        groups: Option<usize>,
    ) -> Value {
        let (kernel, strides) = ([kernel; 2], [stride; 2]);
        let mut attributes = vec![
            ("kernel_shape", Attribute::Ints(&kernel)),
            ("strides", Attribute::Ints(&strides)),
            ("pads", Attribute::Ints(&pads)),
        ];
        attributes.extend(groups.map(|groups| ("group", Attribute::Int(groups))));
        self.op(kind, inputs, &attributes)
    }

    pub(crate) fn relu(&mut self, input: Value) -> Value {
        self.op("Relu", &[input], &[])
    }

    pub(crate) fn transpose(&mut self, input: Value, order: &[usize]) -> Value {
        self.op("Transpose", &[input], &[("perm", Attribute::Ints(order))])
    }

    pub(crate) fn reshape(&mut self, input: Value, shape: &[usize]) -> Value {
        let shape = self.integers(shape);
        self.op("Reshape", &[input, shape], &[])
    }

    /// A linear layer along the last axis. `weights` has a row for each output, as in PyTorch.
    pub(crate) fn dense(&mut self, input: Value, weights: &[f32], bias: &[f32]) -> Value {
        let (outputs, inputs) = (bias.len(), weights.len() / bias.len());
        // Runtimes pack a plain product's constant once, and a transposed one in each run.
        let columns: Vec<f32> = (0..inputs)
            .flat_map(|input| weights[input..].iter().step_by(inputs))
            .copied()
            .collect();
        let columns = self.floats(&[inputs, outputs], &columns);
        let product = self.op("MatMul", &[input, columns], &[]);
        let bias = self.floats(&[outputs], bias);
        self.op("Add", &[product, bias], &[])
    }

    /// Standardises along the last axis, then scales and shifts.
    pub(crate) fn layer_norm(
        &mut self,
        input: Value,
        gains: &[f32],
        shifts: &[f32],
        epsilon: f32,
    ) -> Value {
        let gains = self.floats(&[gains.len()], gains);
        let shifts = self.floats(&[shifts.len()], shifts);
        self.op(
            "LayerNormalization",
            &[input, gains, shifts],
            &[("epsilon", Attribute::Float(epsilon))],
        )
    }

    /// Enlarges by `factor`, with half-pixel centres. `mode` is `nearest` or `linear`.
    pub(crate) fn enlarge(&mut self, input: Value, factor: f32, mode: &str) -> Value {
        let scales = self.floats(&[4], &[1.0, 1.0, factor, factor]);
        self.op("Resize", &[input, Value::ABSENT, scales], &[("mode", Attribute::Text(mode))])
    }

    pub(crate) fn finish(self, outputs: &[Value]) -> Vec<u8> {
        let graph =
            outputs.iter().fold(self.body, |graph, output| graph.bytes(12, output.described(None)));
        Message::default()
            .number(1, FILE_VERSION)
            .bytes(8, Message::default().bytes(1, "").number(2, OPSET))
            .bytes(7, graph)
            .0
    }
}
