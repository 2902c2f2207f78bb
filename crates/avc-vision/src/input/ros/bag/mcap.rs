//! The MCAP container, ROS 2's default from Iron on.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use mcap::McapError;
use mcap::read::ChunkReader;
use mcap::records::{Channel, Record};
use mcap::sans_io::linear_reader::{LinearReadEvent, LinearReader, LinearReaderOptions};

use super::messages::{LONGEST_RECORD, Recorded, Stop, Visit, open};
use crate::RosMessage;

const READ_BYTES: usize = 1 << 20;

impl From<McapError> for Stop {
    fn from(cause: McapError) -> Self {
        match cause {
            McapError::UnexpectedEof => Self::CutOff,
            other => Self::Damaged(other.to_string()),
        }
    }
}

#[derive(Default)]
struct Channels {
    schemas: HashMap<u16, String>,
    channels: HashMap<u16, Channel>,
}

impl Channels {
    fn learn(&mut self, record: &Record) {
        match record {
            Record::Schema { header, .. } => {
                _ = self.schemas.insert(header.id, header.name.clone())
            }
            Record::Channel(channel) => _ = self.channels.insert(channel.id, channel.clone()),
            _ => {}
        }
    }

    fn take(&mut self, record: &Record, visit: Visit) -> Result<(), Stop> {
        self.learn(record);
        let Record::Message { header, data } = record else { return Ok(()) };
        self.tell(header.channel_id, header.log_time, data, visit)
    }

    fn tell(&self, channel: u16, log_time: u64, bytes: &[u8], visit: Visit) -> Result<(), Stop> {
        let channel =
            self.channels.get(&channel).ok_or(Stop::Damaged("a message has no topic".into()))?;
        let is_cdr = channel.message_encoding == "cdr";
        let is_ros = is_cdr || channel.message_encoding == "ros1";
        let Some(kind) = self.schemas.get(&channel.schema_id).filter(|_| is_ros) else {
            return Ok(());
        };
        let message = RosMessage { kind, is_cdr, bytes };
        visit(Recorded { topic: &channel.topic, log_time: log_time.cast_signed(), message })
    }
}

/// A chunk that fails its checksum is counted, and its index tells which messages it held.
pub(super) fn read(path: &Path, visit: Visit, bad_chunks: &mut usize) -> Result<(), Stop> {
    let mut channels = Channels::default();
    let mut is_after_bad_chunk = false;
    for_each_record(path, |record| {
        match record {
            Record::Chunk { header, data } => {
                let is_small = header.uncompressed_size <= LONGEST_RECORD as u64;
                let chunk = ChunkReader::new(header, &data).ok().filter(|_| is_small);
                let records: Option<Vec<Record>> =
                    chunk.and_then(|chunk| chunk.map(Result::ok).collect());
                is_after_bad_chunk = records.is_none();
                *bad_chunks += usize::from(is_after_bad_chunk);
                if is_after_bad_chunk && *bad_chunks == 1 {
                    // It may have named the topics, which the end of a whole file repeats.
                    _ = for_each_record(path, |record| {
                        channels.learn(&record);
                        Ok(())
                    });
                }
                records.iter().flatten().try_for_each(|record| channels.take(record, visit))
            }
            Record::MessageIndex(index) if is_after_bad_chunk => index
                .records
                .iter()
                .try_for_each(|lost| channels.tell(index.channel_id, lost.log_time, &[], visit)),
            other => channels.take(&other, visit),
        }
    })
}

/// The outermost records. It needs no index, which a file that was cut off lacks.
fn for_each_record(
    path: &Path,
    mut visit: impl FnMut(Record) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let options = LinearReaderOptions::default()
        .with_emit_chunks(true)
        .with_record_length_limit(LONGEST_RECORD);
    let mut reader = LinearReader::new_with_options(options);
    let mut file = open(path)?;
    let mut has_begun = false;
    while let Some(event) = reader.next_event() {
        match event {
            Ok(LinearReadEvent::ReadRequest(wanted)) => {
                let read = file.read(reader.insert(wanted.min(READ_BYTES)))?;
                reader.notify_read(read);
            }
            Ok(LinearReadEvent::Record { opcode, data }) => {
                has_begun = true;
                visit(mcap::parse_record(opcode, data)?)?;
            }
            Err(McapError::BadMagic) if !has_begun => return Err(Stop::Foreign("MCAP")),
            Err(cause) => return Err(cause.into()),
        }
    }
    Ok(())
}
