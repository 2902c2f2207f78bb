//! The record of who wrote a file. It lies beside the file, in a hidden folder.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, FileError, Job, hex, read_versioned_json, sha256_of, write_json};

const FOLDER: &str = ".avc";
const VERSION: u64 = 1;
/// How the name of the temporary folder begins in which Python hands over a DataFrame.
const HANDED_OVER: &str = "avc-handed-over-";

#[derive(Serialize, Deserialize)]
pub(crate) struct Mark {
    version: u64,
    pub(crate) job: Job,
    /// See [`source_hash`].
    pub(crate) source: String,
    /// The hash of the contents, as they were written.
    pub(crate) sha256: String,
}

impl Mark {
    /// `None` if the output has none.
    pub(crate) fn read(output: &Path) -> Result<Option<Self>, Error> {
        let path = Self::path(output);
        path.exists().then(|| read_versioned_json(&path, VERSION)).transpose()
    }

    pub(crate) fn write(output: &Path, job: Job, source: String) -> Result<(), FileError> {
        let mark = Self { version: VERSION, job, source, sha256: sha256_of(output)? };
        write_json(&Self::path(output), &mark)
    }

    /// Each output has a file of its own, so that jobs side by side need no lock.
    pub(crate) fn path(output: &Path) -> PathBuf {
        output.with_file_name(FOLDER).join(output.file_name().unwrap_or_default())
    }
}

/// A hash of the way from an output to what it is made from; all paths are resolved. It stays the same when a
/// project's folder is moved, and tells no folder's name.
pub(crate) fn source_hash(output: &Path, sources: &[PathBuf]) -> String {
    let mut ways = Vec::new();
    for source in sources {
        if let Some(contents) = contents_if_handed_over(source) {
            ways.push(contents);
            continue;
        }
        let shared = output.iter().zip(source).take_while(|(own, other)| own == other).count();
        let up = output.iter().skip(shared + 1).map(|_| "..".into());
        let down = source.iter().skip(shared).map(|name| name.to_string_lossy());
        ways.push(Vec::from_iter(up.chain(down)).join("/"));
    }
    ways.sort();
    ways.dedup();
    hex(Sha256::new_with_prefix(ways.join("\0")))
}

/// Such a table has another path in each call, so it is known by its contents.
fn contents_if_handed_over(source: &Path) -> Option<String> {
    let folder = source.parent()?.file_name()?.to_str()?;
    folder.starts_with(HANDED_OVER).then(|| sha256_of(source).ok())?
}
