//! Reads a pickle as plain data. Nothing in it is ever imported or called.

use std::collections::HashMap;

/// Far more than any checkpoint has.
const MOST_NODES: usize = 1 << 22;

/// The opcodes that are read, by their names in Python's `pickle` module.
mod op {
    pub(super) const MARK: u8 = b'(';
    pub(super) const STOP: u8 = b'.';
    pub(super) const POP: u8 = b'0';
    pub(super) const POP_MARK: u8 = b'1';
    pub(super) const PROTO: u8 = 0x80;
    pub(super) const FRAME: u8 = 0x95;

    pub(super) const NONE: u8 = b'N';
    pub(super) const NEWTRUE: u8 = 0x88;
    pub(super) const NEWFALSE: u8 = 0x89;
    pub(super) const BININT1: u8 = b'K';
    pub(super) const BININT2: u8 = b'M';
    pub(super) const BININT: u8 = b'J';
    pub(super) const LONG1: u8 = 0x8a;
    pub(super) const LONG4: u8 = 0x8b;
    pub(super) const BINFLOAT: u8 = b'G';

    pub(super) const SHORT_BINSTRING: u8 = b'U';
    pub(super) const BINSTRING: u8 = b'T';
    pub(super) const SHORT_BINUNICODE: u8 = 0x8c;
    pub(super) const BINUNICODE: u8 = b'X';
    pub(super) const BINUNICODE8: u8 = 0x8d;
    pub(super) const SHORT_BINBYTES: u8 = b'C';
    pub(super) const BINBYTES: u8 = b'B';
    pub(super) const BINBYTES8: u8 = 0x8e;
    pub(super) const BYTEARRAY8: u8 = 0x96;

    pub(super) const EMPTY_TUPLE: u8 = b')';
    pub(super) const TUPLE: u8 = b't';
    pub(super) const TUPLE1: u8 = 0x85;
    pub(super) const TUPLE2: u8 = 0x86;
    pub(super) const TUPLE3: u8 = 0x87;
    pub(super) const EMPTY_LIST: u8 = b']';
    pub(super) const LIST: u8 = b'l';
    pub(super) const APPEND: u8 = b'a';
    pub(super) const APPENDS: u8 = b'e';
    pub(super) const EMPTY_DICT: u8 = b'}';
    pub(super) const DICT: u8 = b'd';
    pub(super) const SETITEM: u8 = b's';
    pub(super) const SETITEMS: u8 = b'u';
    pub(super) const EMPTY_SET: u8 = 0x8f;
    pub(super) const ADDITEMS: u8 = 0x90;
    pub(super) const FROZENSET: u8 = 0x91;

    pub(super) const GLOBAL: u8 = b'c';
    pub(super) const STACK_GLOBAL: u8 = 0x93;
    pub(super) const REDUCE: u8 = b'R';
    pub(super) const NEWOBJ: u8 = 0x81;
    pub(super) const NEWOBJ_EX: u8 = 0x92;
    pub(super) const BUILD: u8 = b'b';
    pub(super) const BINPERSID: u8 = b'Q';

    pub(super) const BINPUT: u8 = b'q';
    pub(super) const LONG_BINPUT: u8 = b'r';
    pub(super) const MEMOIZE: u8 = 0x94;
    pub(super) const BINGET: u8 = b'h';
    pub(super) const LONG_BINGET: u8 = b'j';
}

enum Kind {
    Integer(u64),
    /// A string, or a class or function as `module name`.
    Text(String),
    /// A tuple, list or dictionary, or something of no interest.
    Other,
    /// What calling the first node on the second would give.
    Call(usize, usize),
}

/// Nodes refer to each other by index, so sharing and cycles cost nothing.
struct Node {
    kind: Kind,
    /// A sequence's items, or keys and values in turn.
    items: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Pickle {
    nodes: Vec<Node>,
    pub(super) root: usize,
    /// The persistent ids, which describe PyTorch's storages.
    pub(super) persistent: Vec<usize>,
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn number(input: &mut &[u8], bytes: usize) -> Option<u64> {
    input.split_off(..bytes).map(little_endian)
}

/// The bytes after a count of them, which itself takes `count_bytes`.
fn counted<'a>(input: &mut &'a [u8], count_bytes: usize) -> Option<&'a [u8]> {
    let count = number(input, count_bytes)?.try_into().ok()?;
    input.split_off(..count)
}

fn counted_text(input: &mut &[u8], count_bytes: usize) -> Option<String> {
    let bytes = counted(input, count_bytes)?;
    Some(String::from_utf8_lossy(bytes).into_owned())
}

fn line<'a>(input: &mut &'a [u8]) -> Option<&'a str> {
    let end = input.iter().position(|&byte| byte == b'\n')?;
    std::str::from_utf8(&input.split_off(..=end)?[..end]).ok()
}

/// The stack machine that a pickle is a program for. Its stack and memo hold nodes.
#[derive(Default)]
struct Machine {
    pickle: Pickle,
    stack: Vec<usize>,
    /// The stack's height at each open mark.
    marks: Vec<usize>,
    memo: HashMap<u64, usize>,
}

impl Machine {
    fn is_within_limits(&self) -> bool {
        let sizes = [self.pickle.nodes.len(), self.stack.len(), self.marks.len(), self.memo.len()];
        sizes.iter().all(|&size| size < MOST_NODES)
    }

    fn top(&self) -> Option<usize> {
        self.stack.last().copied()
    }

    /// Takes the nodes that an opcode works on off the stack.
    fn pop_operands(&mut self, code: u8) -> Option<Vec<usize>> {
        let height = self.stack.len();
        let start = match code {
            op::TUPLE
            | op::LIST
            | op::DICT
            | op::FROZENSET
            | op::APPENDS
            | op::SETITEMS
            | op::ADDITEMS
            | op::POP_MARK => self.marks.pop().filter(|&mark| mark <= height)?,
            op::TUPLE1 | op::APPEND | op::BUILD | op::POP => height.checked_sub(1)?,
            op::TUPLE2 | op::SETITEM | op::REDUCE | op::NEWOBJ | op::STACK_GLOBAL => {
                height.checked_sub(2)?
            }
            op::TUPLE3 | op::NEWOBJ_EX => height.checked_sub(3)?,
            _ => return Some(Vec::new()),
        };
        Some(self.stack.split_off(start))
    }

    /// Runs one opcode. `None` if it is unknown, or if the input or the stack lacks what it needs.
    fn step(&mut self, code: u8, input: &mut &[u8]) -> Option<()> {
        let operands = self.pop_operands(code)?;
        match code {
            op::MARK => self.marks.push(self.stack.len()),
            op::APPEND | op::APPENDS | op::SETITEM | op::SETITEMS | op::ADDITEMS => {
                let collection = self.top()?;
                self.pickle.nodes.get_mut(collection)?.items.extend(operands);
            }
            op::BINPERSID => self.pickle.persistent.push(self.top()?),
            op::BINPUT => self.remember(number(input, 1)?)?,
            op::LONG_BINPUT => self.remember(number(input, 4)?)?,
            op::MEMOIZE => self.remember(self.memo.len() as u64)?,
            op::BINGET => self.recall(number(input, 1)?)?,
            op::LONG_BINGET => self.recall(number(input, 4)?)?,
            op::PROTO => _ = number(input, 1)?,
            op::FRAME => _ = number(input, 8)?,
            op::BUILD | op::POP | op::POP_MARK => {}
            _ => {
                let node = self.new_node(code, operands, input)?;
                self.stack.push(self.pickle.nodes.len());
                self.pickle.nodes.push(node);
            }
        }
        Some(())
    }

    fn remember(&mut self, key: u64) -> Option<()> {
        self.memo.insert(key, self.top()?);
        Some(())
    }

    fn recall(&mut self, key: u64) -> Option<()> {
        self.stack.push(*self.memo.get(&key)?);
        Some(())
    }

    fn new_node(&self, code: u8, mut items: Vec<usize>, input: &mut &[u8]) -> Option<Node> {
        let kind = match code {
            op::BININT1 => Kind::Integer(number(input, 1)?),
            op::BININT2 => Kind::Integer(number(input, 2)?),
            op::BININT => Kind::Integer(number(input, 4)?),
            op::LONG1 => Kind::Integer(little_endian(counted(input, 1)?)),
            op::SHORT_BINSTRING | op::SHORT_BINUNICODE => Kind::Text(counted_text(input, 1)?),
            op::BINSTRING | op::BINUNICODE => Kind::Text(counted_text(input, 4)?),
            op::GLOBAL => {
                let module = line(input)?;
                let name = line(input)?;
                Kind::Text(format!("{module} {name}"))
            }
            op::STACK_GLOBAL => {
                let module = self.pickle.text(items[0])?;
                let name = self.pickle.text(items[1])?;
                Kind::Text(format!("{module:.200} {name:.200}"))
            }
            op::REDUCE | op::NEWOBJ => {
                let function = items.remove(0);
                let arguments = items.remove(0);
                Kind::Call(function, arguments)
            }
            // These values are of no interest, and are only skipped.
            op::BINFLOAT => input.split_off(..8).map(|_| Kind::Other)?,
            op::SHORT_BINBYTES => counted(input, 1).map(|_| Kind::Other)?,
            op::BINBYTES | op::LONG4 => counted(input, 4).map(|_| Kind::Other)?,
            op::BINUNICODE8 | op::BINBYTES8 | op::BYTEARRAY8 => {
                counted(input, 8).map(|_| Kind::Other)?
            }
            op::NONE | op::NEWTRUE | op::NEWFALSE | op::NEWOBJ_EX => Kind::Other,
            // A collection's operands are its items.
            op::EMPTY_TUPLE | op::TUPLE | op::TUPLE1 | op::TUPLE2 | op::TUPLE3 => Kind::Other,
            op::EMPTY_LIST | op::LIST | op::EMPTY_DICT | op::DICT => Kind::Other,
            op::EMPTY_SET | op::FROZENSET => Kind::Other,
            _ => return None,
        };
        Some(Node { kind, items })
    }
}

impl Pickle {
    /// Reads one pickle of protocol 2 to 5 off the front of `input`.
    pub(super) fn read(input: &mut &[u8]) -> Option<Self> {
        let mut machine = Machine::default();
        while machine.is_within_limits() {
            let code = *input.split_off_first()?;
            if code == op::STOP {
                let root = machine.top()?;
                return Some(Self { root, ..machine.pickle });
            }
            machine.step(code, input)?;
        }
        None
    }

    pub(super) fn text(&self, node: usize) -> Option<&str> {
        match &self.nodes[node].kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn integer(&self, node: usize) -> Option<usize> {
        if let Kind::Integer(value) = self.nodes[node].kind { value.try_into().ok() } else { None }
    }

    pub(super) fn items(&self, node: usize) -> &[usize] {
        &self.nodes[node].items
    }

    /// The name of a called function, and its arguments.
    pub(super) fn call(&self, node: usize) -> Option<(&str, &[usize])> {
        let Kind::Call(function, arguments) = self.nodes[node].kind else { return None };
        Some((self.text(function)?, self.items(arguments)))
    }

    /// A dictionary's entries with text keys. Python 2 passed an `OrderedDict`'s as a list of pairs.
    pub(super) fn entries(&self, node: usize) -> impl Iterator<Item = (&str, usize)> {
        let listed = match self.call(node) {
            Some((_, &[list, ..])) => self.items(list),
            _ => &[],
        };
        let pairs = self.items(node).chunks(2).chain(listed.iter().map(|&pair| self.items(pair)));
        pairs.filter_map(|pair| {
            let &[key, value, ..] = pair else { return None };
            Some((self.text(key)?, value))
        })
    }
}
