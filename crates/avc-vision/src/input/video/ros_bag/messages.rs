//! The image messages of `.mcap` files, one after another.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use avc_jobs::FileError;
use mcap::McapError;
use mcap::records::Record;
use mcap::sans_io::linear_reader::{LinearReadEvent, LinearReader, LinearReaderOptions};

use super::picture::Layout;
use crate::Error;

/// Bytes in one record: more than an image of the most pixels has.
const LONGEST_RECORD: usize = 1 << 30;
const READ_BYTES: usize = 1 << 20;

/// One message, as it is stored.
pub(super) struct Message<'a> {
    pub(super) topic: &'a str,
    pub(super) layout: Layout,
    /// When it was recorded, in nanoseconds.
    pub(super) log_time: u64,
    pub(super) bytes: &'a [u8],
}

struct OpenFile {
    path: PathBuf,
    file: BufReader<File>,
    reader: LinearReader,
    schemas: HashMap<u16, String>,
    /// The topic and layout of each channel that has images.
    channels: HashMap<u16, (String, Layout)>,
}

pub(super) struct Messages {
    waiting: std::vec::IntoIter<PathBuf>,
    open: Option<OpenFile>,
    /// Why each file ended early that did.
    pub(super) damage: Vec<String>,
}

impl Messages {
    pub(super) fn of(files: &[PathBuf]) -> Self {
        Self { waiting: Vec::from(files).into_iter(), open: None, damage: Vec::new() }
    }

    /// Goes on until `take` makes something of a message. A damaged file ends where the damage is.
    pub(super) fn find_map<T>(
        &mut self,
        mut take: impl FnMut(Message) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        loop {
            let Some(open) = &mut self.open else {
                let Some(path) = self.waiting.next() else { return Ok(None) };
                self.open = Some(OpenFile::at(&path)?);
                continue;
            };
            let name = open.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match open.find_map(&mut take) {
                Ok(Some(taken)) => return Ok(Some(taken)),
                Ok(None) => {}
                Err(McapError::UnexpectedEof) => self.damage.push(format!("{name} is cut off")),
                Err(McapError::BadMagic) if open.schemas.is_empty() => {
                    return Err(Error::media(&open.path, "it is no MCAP file"));
                }
                Err(cause) => self.damage.push(format!("{name} is cut off or damaged ({cause})")),
            }
            self.open = None;
        }
    }
}

impl OpenFile {
    fn at(path: &Path) -> Result<Self, Error> {
        if !std::fs::metadata(path).map_err(FileError::at(path))?.is_file() {
            return Err(Error::media(path, "not a plain file"));
        }
        let options = LinearReaderOptions::default()
            .with_validate_chunk_crcs(true)
            .with_record_length_limit(LONGEST_RECORD);
        Ok(Self {
            path: path.to_owned(),
            file: BufReader::new(File::open(path).map_err(FileError::at(path))?),
            reader: LinearReader::new_with_options(options),
            schemas: HashMap::new(),
            channels: HashMap::new(),
        })
    }

    fn find_map<T>(
        &mut self,
        take: &mut impl FnMut(Message) -> Option<T>,
    ) -> Result<Option<T>, McapError> {
        while let Some(event) = self.reader.next_event() {
            let record = match event? {
                LinearReadEvent::ReadRequest(wanted) => {
                    let read = self.file.read(self.reader.insert(wanted.min(READ_BYTES)))?;
                    self.reader.notify_read(read);
                    continue;
                }
                LinearReadEvent::Record { opcode, data } => mcap::parse_record(opcode, data)?,
            };
            match record {
                Record::Schema { header, .. } => _ = self.schemas.insert(header.id, header.name),
                Record::Channel(channel) => {
                    let schema = self.schemas.get(&channel.schema_id);
                    let layout =
                        schema.and_then(|name| Layout::of(name, &channel.message_encoding));
                    if let Some(layout) = layout {
                        self.channels.insert(channel.id, (channel.topic, layout));
                    }
                }
                Record::Message { header, data } => {
                    let Some((topic, layout)) = self.channels.get(&header.channel_id) else {
                        continue;
                    };
                    let message =
                        Message { topic, layout: *layout, log_time: header.log_time, bytes: &data };
                    if let Some(taken) = take(message) {
                        return Ok(Some(taken));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
