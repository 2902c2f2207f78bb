//! Reads a pickle as plain data. Nothing in it is ever imported or called.

use std::collections::HashMap;

/// Far more than any checkpoint has.
const MOST_NODES: usize = 1 << 22;

#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    Integer(u64),
    Text(String),
    /// `module name`.
    Global(String),
    /// A tuple, list or dictionary, or something of no interest.
    Other,
    /// What calling the first node on the second would give.
    Call(usize, usize),
}

/// Nodes refer to each other by index, so sharing and cycles cost nothing.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) kind: Kind,
    /// A sequence's items, or keys and values in turn.
    pub(super) items: Vec<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Pickle {
    pub(super) nodes: Vec<Node>,
    pub(super) root: usize,
    /// The persistent ids, which describe PyTorch's storages.
    pub(super) persistent: Vec<usize>,
}

fn number(input: &mut &[u8], bytes: usize) -> Option<u64> {
    Some(
        input.split_off(..bytes)?.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)),
    )
}

fn counted<'a>(input: &mut &'a [u8], count_bytes: usize) -> Option<&'a [u8]> {
    let count = number(input, count_bytes)?.try_into().ok()?;
    input.split_off(..count)
}

fn line<'a>(input: &mut &'a [u8]) -> Option<&'a str> {
    let end = input.iter().position(|&byte| byte == b'\n')?;
    std::str::from_utf8(&input.split_off(..=end)?[..end]).ok()
}

impl Pickle {
    /// Reads one pickle of protocol 2 to 5 off the front of `input`.
    pub(super) fn read(input: &mut &[u8]) -> Option<Self> {
        let (mut pickle, mut stack, mut marks, mut memo) =
            (Self::default(), Vec::new(), Vec::new(), HashMap::new());
        while pickle.nodes.len().max(stack.len()).max(marks.len()).max(memo.len()) < MOST_NODES {
            let code = *input.split_off_first()?;
            let mut items = match code {
                b't' | b'l' | b'd' | b'e' | b'u' | b'1' | 0x90 | 0x91 => {
                    stack.split_off(marks.pop().filter(|&mark| mark <= stack.len())?)
                }
                b'a' | b'b' | b'0' | 0x85 => stack.split_off(stack.len().checked_sub(1)?),
                b's' | b'R' | 0x81 | 0x86 | 0x93 => stack.split_off(stack.len().checked_sub(2)?),
                0x87 | 0x92 => stack.split_off(stack.len().checked_sub(3)?),
                _ => Vec::new(),
            };
            let kind = match code {
                b'K' => Kind::Integer(number(input, 1)?),
                b'M' => Kind::Integer(number(input, 2)?),
                b'J' => Kind::Integer(number(input, 4)?),
                0x8a => counted(input, 1)
                    .and_then(|mut bytes| {
                        Some((bytes.len(), &mut bytes))
                            .and_then(|(count, bytes)| number(bytes, count))
                    })
                    .map(Kind::Integer)?,
                b'U' | 0x8c => Kind::Text(String::from_utf8_lossy(counted(input, 1)?).into()),
                b'T' | b'X' => Kind::Text(String::from_utf8_lossy(counted(input, 4)?).into()),
                b'c' => Kind::Global(format!("{} {}", line(input)?, line(input)?)),
                0x93 => Kind::Global(format!(
                    "{:.200} {:.200}",
                    pickle.text(items[0])?,
                    pickle.text(items[1])?
                )),
                b'R' | 0x81 => Kind::Call(items.remove(0), items.remove(0)),
                b'G' => input.split_off(..8).map(|_| Kind::Other)?,
                b'C' => counted(input, 1).map(|_| Kind::Other)?,
                b'B' | 0x8b => counted(input, 4).map(|_| Kind::Other)?,
                0x8d | 0x8e | 0x96 => counted(input, 8).map(|_| Kind::Other)?,
                b't'
                | b'l'
                | b'd'
                | b'N'
                | b')'
                | b']'
                | b'}'
                | 0x85..=0x89
                | 0x8f
                | 0x91
                | 0x92 => Kind::Other,
                _ => {
                    match code {
                        b'.' => return stack.pop().map(|root| Self { root, ..pickle }),
                        b'(' => marks.push(stack.len()),
                        b'a' | b'e' | b's' | b'u' | 0x90 => pickle
                            .nodes
                            .get_mut(*stack.last()?)
                            .map(|node: &mut Node| node.items.extend(items))?,
                        b'Q' => pickle.persistent.push(*stack.last()?),
                        b'q' | b'r' => {
                            _ = memo.insert(
                                number(input, if code == b'q' { 1 } else { 4 })?,
                                *stack.last()?,
                            )
                        }
                        0x94 => _ = memo.insert(memo.len() as u64, *stack.last()?),
                        b'h' | b'j' => stack
                            .push(*memo.get(&number(input, if code == b'h' { 1 } else { 4 })?)?),
                        0x80 | 0x95 => _ = number(input, if code == 0x80 { 1 } else { 8 })?,
                        b'b' | b'0' | b'1' => {}
                        _ => return None,
                    }
                    continue;
                }
            };
            stack.push(pickle.nodes.len());
            pickle.nodes.push(Node { kind, items });
        }
        None
    }

    pub(super) fn text(&self, node: usize) -> Option<&str> {
        if let Kind::Text(text) | Kind::Global(text) = &self.nodes[node].kind {
            Some(text)
        } else {
            None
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
        let listed = self
            .call(node)
            .and_then(|(_, arguments)| arguments.first())
            .map_or(&[][..], |&list| self.items(list));
        let pairs = self.items(node).chunks(2).chain(listed.iter().map(|&pair| self.items(pair)));
        pairs.filter_map(|pair| Some((self.text(*pair.first()?)?, *pair.get(1)?)))
    }
}
