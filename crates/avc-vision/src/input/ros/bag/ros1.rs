//! The container of ROS 1: wiki.ros.org/Bags/Format/2.0. The `rosbag` crate panics on a killed recorder's file.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;

use super::messages::{Recorded, Stop, Visit, open, read_record};
use crate::RosMessage;

const MAGIC: &[u8; 13] = b"#ROSBAG V2.0\n";
const MESSAGE: u8 = 2;
const CHUNK: u8 = 5;
/// It is written only when the recorder ends in order.
const CHUNK_INFO: u8 = 6;
const CONNECTION: u8 = 7;

/// Each connection's topic and type, by its number.
type Connections = HashMap<Vec<u8>, (String, String)>;

pub(super) fn read(path: &Path, visit: Visit) -> Result<(), Stop> {
    let mut file = open(path)?;
    let mut magic = [0; MAGIC.len()];
    file.read_exact(&mut magic)?;
    if magic != *MAGIC {
        return Err(Stop::Foreign("ROS 1 bag"));
    }
    let last_kind = read_records(&mut file, &mut Connections::new(), visit, false)?;
    if last_kind == Some(CHUNK_INFO) { Ok(()) } else { Err(Stop::CutOff) }
}

/// Gives the kind of the last record. Each is a header and data, and a chunk's data are more records.
fn read_records(
    source: &mut dyn Read,
    connections: &mut Connections,
    visit: Visit,
    is_in_chunk: bool,
) -> Result<Option<u8>, Stop> {
    let mut kind = None;
    while let Some(header) = block(source)? {
        let data = block(source)?.ok_or(Stop::CutOff)?;
        kind = field(&header, "op")?.first().copied();
        match kind {
            // The chunk that a killed recorder left open has no length, and its records follow it.
            Some(CHUNK) if !is_in_chunk && !data.is_empty() => {
                let records = match field(&header, "compression")? {
                    b"bz2" => read_record(bzip2::read::BzDecoder::new(&data[..]))?,
                    b"lz4" => read_record(lz4::Decoder::new(&data[..])?)?,
                    _ => data,
                };
                read_records(&mut &records[..], connections, visit, true)?;
            }
            Some(CONNECTION) => {
                let [topic, kind] = [field(&header, "topic")?, field(&data, "type")?]
                    .map(|text| String::from_utf8_lossy(text).into_owned());
                connections.insert(field(&header, "conn")?.to_vec(), (topic, kind));
            }
            Some(MESSAGE) => {
                let (topic, kind) =
                    connections.get(field(&header, "conn")?).ok_or_else(|| lacks("topic"))?;
                let &[seconds, nanoseconds] = field(&header, "time")?.as_chunks().0 else {
                    return Err(lacks("time"));
                };
                let [seconds, nanoseconds] =
                    [seconds, nanoseconds].map(|part| i64::from(u32::from_le_bytes(part)));
                let message = RosMessage { kind, is_cdr: false, bytes: &data };
                visit(Recorded {
                    topic,
                    log_time: seconds * 1_000_000_000 + nanoseconds,
                    message,
                })?;
            }
            _ => {}
        }
    }
    Ok(kind)
}

/// Bytes that follow their number; `None` at the end.
fn block(source: &mut dyn Read) -> io::Result<Option<Vec<u8>>> {
    let start = read_record(source.take(4))?;
    if start.is_empty() {
        return Ok(None);
    }
    let length = u32::from_le_bytes(*start.first_chunk().ok_or(io::ErrorKind::UnexpectedEof)?);
    let bytes = read_record(source.take(length.into()))?;
    if bytes.len() == length as usize {
        Ok(Some(bytes))
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

/// A header is a run of `NAME=VALUE`, each after its length.
fn field<'a>(mut header: &'a [u8], name: &str) -> Result<&'a [u8], Stop> {
    while let Some((length, rest)) = header.split_first_chunk()
        && let Some((field, rest)) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)
    {
        if let Some([b'=', value @ ..]) = field.strip_prefix(name.as_bytes()) {
            return Ok(value);
        }
        header = rest;
    }
    Err(lacks(name))
}

fn lacks(name: &str) -> Stop {
    Stop::Damaged(format!("a record has no `{name}`"))
}
