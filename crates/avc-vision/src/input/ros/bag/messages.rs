//! The messages of a bag's files, whatever their container.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use avc_jobs::FileError;

use super::parts::Container;
use super::{mcap, ros1, sqlite};
use crate::input::is_one_of;
use crate::{Error, RosMessage};

/// Bytes in one record: more than an image of the most pixels has.
pub(super) const LONGEST_RECORD: usize = 1 << 30;
const ZSTD_FRAME: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// One message in a bag. It has no bytes if they were damaged.
#[derive(Clone, Copy)]
pub(super) struct Recorded<'a> {
    pub(super) topic: &'a str,
    /// When it was recorded, in nanoseconds.
    pub(super) log_time: i64,
    pub(super) message: RosMessage<'a>,
}

/// Why the reading of one file ends before the file does.
pub(super) enum Stop {
    /// The visitor has seen enough.
    Enough,
    CutOff,
    Damaged(String),
    /// It is not of its container, which has this name.
    Foreign(&'static str),
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Self {
        if cause.kind() == io::ErrorKind::UnexpectedEof {
            Self::CutOff
        } else {
            Self::Damaged(cause.to_string())
        }
    }
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(Recorded) -> Result<(), Stop>;

/// What was wrong with a bag's files.
#[derive(Debug, Default)]
pub(super) struct Damage {
    /// Why each file ended early that did.
    pub(super) endings: Vec<String>,
    /// The files that had damaged chunks, with sound ones after them.
    pub(super) holes: Vec<String>,
}

/// Visits the messages whose topic and type it `wants`. A damaged file ends where the damage is, and the next one follows.
pub(super) fn for_each_message(
    files: &[PathBuf],
    wants: impl Fn(&str, &str) -> bool,
    mut visit: impl FnMut(Recorded) -> Result<(), Stop>,
) -> Result<Damage, Error> {
    let mut visit_wanted = |recorded: Recorded| {
        let RosMessage { kind, is_cdr, bytes } = recorded.message;
        if !wants(recorded.topic, kind) {
            return Ok(());
        }
        // rosbag2 may compress each message. CDR itself starts with a zero.
        if is_cdr && bytes.starts_with(&ZSTD_FRAME) {
            let plain = zstd::Decoder::new(bytes).and_then(read_record).unwrap_or_default();
            return visit(Recorded {
                message: RosMessage { kind, is_cdr, bytes: &plain },
                ..recorded
            });
        }
        visit(recorded)
    };
    let mut damage = Damage::default();
    for path in files {
        if !std::fs::metadata(path).map_err(FileError::at(path))?.is_file() {
            return Err(Error::media(path, "not a plain file"));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut bad_chunks = 0;
        let outcome = match Container::of(path) {
            Some(Container::Sqlite) => sqlite::read(path, &mut visit_wanted),
            Some(Container::Ros1) => ros1::read(path, &mut visit_wanted),
            Some(Container::Mcap) | None => mcap::read(path, &mut visit_wanted, &mut bad_chunks),
        };
        if bad_chunks > 0 {
            damage.holes.push(format!(
                "{name} has {bad_chunks} damaged chunks, whose messages are not used"
            ));
        }
        match outcome {
            Ok(()) => {}
            Err(Stop::Enough) => break,
            Err(Stop::CutOff) => damage.endings.push(format!("{name} is cut off")),
            Err(Stop::Damaged(cause)) => {
                damage.endings.push(format!("{name} is cut off or damaged ({cause})"))
            }
            Err(Stop::Foreign(container)) => {
                return Err(Error::media(path, format!("it is no {container} file")));
            }
        }
    }
    Ok(damage)
}

/// A file's contents, without rosbag2's compression of whole files.
pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = File::open(path)?;
    Ok(if is_one_of(path, &["zstd"]) {
        Box::new(zstd::Decoder::new(file)?)
    } else {
        Box::new(BufReader::new(file))
    })
}

/// All that a decompressor gives, within the limit of a record.
pub(super) fn read_record(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(LONGEST_RECORD as u64).read_to_end(&mut bytes)? == LONGEST_RECORD {
        return Err(io::Error::other("a record is past the limit of 1 GiB"));
    }
    Ok(bytes)
}
