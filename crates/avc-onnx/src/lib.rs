#![doc = include_str!("../README.md")]

mod layers;

use std::cell::RefCell;

use rten_onnx::onnx::{
    AttributeProto, AttributeType, DataType, Dimension, GraphProto, ModelProto, NodeProto,
    OperatorSetIdProto, StringStringEntryProto, TensorProto, TensorShapeProto, TypeProto,
    TypeProtoTensor, ValueInfoProto,
};

/// The operator set and the file version of our own frozen networks, which need `Gelu`.
const RECENT: (i64, i64) = (20, 9);
/// The operator set and the file version for other people's runtimes.
const WIDELY_READ: (i64, i64) = (14, 7);
/// ONNX's checker wants the graph to have a name, which rten-onnx cannot write. This is a graph field with only
/// the name `avc`, into which Protobuf merges the real one that follows.
const GRAPH_NAME: &[u8] = b"\x3a\x05\x12\x03avc";

/// A setting of an operator.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Attribute<'a> {
    Float(f32),
    Int(usize),
    Ints(&'a [usize]),
    Text(&'a str),
}

/// The size of one axis of an input or an output.
#[derive(Clone, Copy, Debug)]
pub enum Size {
    /// Always this.
    Fixed(usize),
    /// Any, but the same wherever this name stands.
    Free(&'static str),
}

/// A tensor in a graph.
#[derive(Clone, Copy, Debug)]
pub struct Value(usize);

impl Value {
    /// Stands for an optional input that is left out.
    pub const ABSENT: Self = Self(0);
}

/// A graph that is being built.
pub struct Graph {
    proto: GraphProto,
    /// Each value's name.
    names: Vec<String>,
}

impl Default for Graph {
    fn default() -> Self {
        Self { proto: GraphProto::default(), names: vec![String::new()] }
    }
}

impl Graph {
    /// A graph with one input of this shape.
    pub fn taking(shape: &[usize]) -> (Self, Value) {
        let mut graph = Self::default();
        let input = graph.input("input", &Vec::from_iter(shape.iter().copied().map(Size::Fixed)));
        (graph, input)
    }

    /// Adds an input.
    pub fn input(&mut self, name: &str, shape: &[Size]) -> Value {
        self.proto.input.push(described(name, Some(shape)));
        self.names.push(name.to_owned());
        Value(self.names.len() - 1)
    }

    /// Makes a value an output of this name.
    pub fn output(&mut self, name: &str, value: Value, shape: &[Size]) {
        let [output] = self.ops("Identity", &[value], &[]);
        self.names[output.0] = name.to_owned();
        if let Some(node) = self.proto.node.last_mut() {
            node.output = vec![name.to_owned()];
        }
        self.proto.output.push(described(name, Some(shape)));
    }

    /// A constant.
    pub fn floats(&mut self, shape: &[usize], values: &[f32]) -> Value {
        let bytes: Vec<[u8; 4]> = values.iter().map(|value| value.to_le_bytes()).collect();
        self.constant(DataType::FLOAT, shape, bytes.into_flattened())
    }

    /// A constant list of sizes or axes.
    pub fn integers(&mut self, values: &[usize]) -> Value {
        let bytes = values.iter().flat_map(|&value| (value as u64).to_le_bytes());
        self.constant(DataType::INT64, &[values.len()], bytes.collect())
    }

    /// An operator with one output.
    pub fn op(&mut self, kind: &str, inputs: &[Value], attributes: &[(&str, Attribute)]) -> Value {
        let [output] = self.ops(kind, inputs, attributes);
        output
    }

    /// An operator with several outputs.
    pub fn ops<const N: usize>(
        &mut self,
        kind: &str,
        inputs: &[Value],
        attributes: &[(&str, Attribute)],
    ) -> [Value; N] {
        let outputs = [(); N].map(|()| self.new_value());
        let names =
            |values: &[Value]| values.iter().map(|value| self.names[value.0].clone()).collect();
        let node = NodeProto {
            name: self.names.last().cloned(),
            input: names(inputs),
            output: names(&outputs),
            op_type: Some(kind.to_owned()),
            attribute: attributes
                .iter()
                .map(|&(name, attribute)| encoded(name, attribute))
                .collect(),
            domain: None,
        };
        self.proto.node.push(node);
        outputs
    }

    /// The file of one of our frozen networks, with these outputs.
    pub fn finish(mut self, outputs: &[Value]) -> Vec<u8> {
        self.proto
            .output
            .extend(outputs.iter().map(|output| described(&self.names[output.0], None)));
        self.into_file(RECENT, &[])
    }

    /// A file for any runtime, with these keys and values as its metadata.
    pub fn publish(self, metadata: &[(&str, String)]) -> Vec<u8> {
        [GRAPH_NAME, &self.into_file(WIDELY_READ, metadata)].concat()
    }

    fn into_file(self, (operators, version): (i64, i64), metadata: &[(&str, String)]) -> Vec<u8> {
        let entry = |(key, value): &(&str, String)| StringStringEntryProto {
            key: Some((*key).to_owned()),
            value: Some(value.clone()),
        };
        let model = ModelProto {
            ir_version: Some(version),
            graph: Some(self.proto),
            opset_import: vec![OperatorSetIdProto {
                domain: Some(String::new()),
                version: Some(operators),
            }],
            metadata_props: metadata.iter().map(entry).collect(),
            producer_name: Some("avc".into()),
            producer_version: Some(env!("CARGO_PKG_VERSION").into()),
        };
        model.write_buf().expect("writing to memory cannot fail")
    }

    fn new_value(&mut self) -> Value {
        self.names.push(format!("t{}", self.names.len()));
        Value(self.names.len() - 1)
    }

    fn constant(&mut self, kind: DataType, shape: &[usize], bytes: Vec<u8>) -> Value {
        let value = self.new_value();
        self.proto.initializer.push(TensorProto {
            dims: shape.iter().map(|&size| size as i64).collect(),
            data_type: Some(kind),
            raw_data: Some(RefCell::new(bytes)),
            name: Some(self.names[value.0].clone()),
            ..TensorProto::default()
        });
        value
    }
}

fn encoded(name: &str, attribute: Attribute) -> AttributeProto {
    let mut proto = AttributeProto { name: Some(name.to_owned()), ..AttributeProto::default() };
    proto.r#type = Some(match attribute {
        Attribute::Float(value) => {
            proto.f = Some(value);
            AttributeType::FLOAT
        }
        Attribute::Int(value) => {
            proto.i = Some(value as i64);
            AttributeType::INT
        }
        Attribute::Ints(values) => {
            proto.ints = values.iter().map(|&value| value as i64).collect();
            AttributeType::INTS
        }
        Attribute::Text(text) => {
            proto.s = Some(text.to_owned());
            AttributeType::STRING
        }
    });
    proto
}

fn described(name: &str, shape: Option<&[Size]>) -> ValueInfoProto {
    let dimension = |size: &Size| match *size {
        Size::Fixed(size) => Dimension { dim_value: Some(size as i64), dim_param: None },
        Size::Free(name) => Dimension { dim_value: None, dim_param: Some(name.to_owned()) },
    };
    let shape = shape.map(|shape| TensorShapeProto { dim: shape.iter().map(dimension).collect() });
    let tensor_type = Some(TypeProtoTensor { elem_type: Some(DataType::FLOAT), shape });
    ValueInfoProto {
        name: Some(name.to_owned()),
        r#type: Some(TypeProto { tensor_type, sequence: None }),
    }
}
