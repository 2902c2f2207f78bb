//! Writes an ONNX model. The field numbers are those of `onnx.proto`.

const FLOAT: u64 = 1;
const INT64: u64 = 7;
const OPSET: u64 = 13;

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

    fn described(self, shape: Option<[usize; 4]>) -> Message {
        let dimensions = shape.map(|shape| {
            shape.into_iter().fold(Message::default(), |all, size| {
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
        (
            Self {
                body: Message::default()
                    .bytes(2, "avc")
                    .bytes(11, Value(1).described(Some([1, 3, side, side]))),
                values: 1,
            },
            Value(1),
        )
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

    /// Enlarges by `factor`, with half-pixel centres. `mode` is `nearest` or `linear`.
    pub(crate) fn enlarge(&mut self, input: Value, factor: f32, mode: &str) -> Value {
        let scales = self.floats(&[4], &[1.0, 1.0, factor, factor]);
        self.op("Resize", &[input, Value::ABSENT, scales], &[("mode", Attribute::Text(mode))])
    }

    pub(crate) fn finish(self, outputs: &[Value]) -> Vec<u8> {
        let graph =
            outputs.iter().fold(self.body, |graph, output| graph.bytes(12, output.described(None)));
        Message::default()
            .number(1, 7)
            .bytes(8, Message::default().bytes(1, "").number(2, OPSET))
            .bytes(7, graph)
            .0
    }
}
