//! Opening users' files and folders, and naming ours.

use std::fmt::Write;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::{Error, ErrorKind, limits};

/// How the names start that a folder's listing leaves out.
const LITTER: [&str; 5] = [".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini"];

/// The file and its size. Devices and pipes, which may never end, are refused.
pub(crate) fn open(path: &Path, limit: u64) -> Result<(File, u64), Error> {
    let metadata = fs::metadata(path).map_err(Error::io(path))?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, path, "not a plain file"));
    }
    if metadata.len() > limit {
        let cause =
            format!("{} bytes are past the limit of {limit}; split the file", metadata.len());
        return Err(Error::new(ErrorKind::TooLarge, path, cause));
    }
    Ok((File::open(path).map_err(Error::io(path))?, metadata.len()))
}

/// Reads text in the encoding that it was saved in: UTF-8, UTF-16 with its byte order mark, or an older one such
/// as Windows-1252.
///
/// # Errors
/// If it is no plain file, cannot be read, or is past [`limits::TEXT_BYTES`].
pub fn read_text(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let (mut file, _) = open(path, limits::TEXT_BYTES)?;
    file.read_to_end(&mut bytes).map_err(Error::io(path))?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Lines of ASCII tell nothing, and would take most of the time.
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    let (text, _encoding, _had_errors) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
    Ok(text.into_owned())
}

/// A folder's entries with their names, sorted, without hidden files and the litter of archivers and
/// office programs.
///
/// # Errors
/// If the folder cannot be listed.
pub fn list_folder(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::io(folder))? {
        let entry = entry.map_err(Error::io(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !LITTER.iter().any(|litter| name.starts_with(litter)) {
            entries.push((name, entry.path()));
        }
    }
    entries.sort();
    Ok(entries)
}

/// A name for an id's file that stays inside its folder. Anything but letters, digits, spaces and
/// `-_@.` is percent-encoded, as is a first character that would hide the file or start a formula.
pub fn safe_file_name(id: &str) -> String {
    let mut name = String::new();
    for (place, character) in id.char_indices() {
        if character.is_alphanumeric()
            || character == '_'
            || (place > 0 && "-@. ".contains(character))
        {
            name.push(character);
        } else {
            for byte in character.to_string().bytes() {
                _ = write!(name, "%{byte:02X}");
            }
        }
    }
    if name.len() > 200 {
        name.truncate(name.floor_char_boundary(180));
        _ = write!(name, "~{:016x}", avc_core::SeededRng::new(0, id, 0).bits());
    }
    name
}

/// Whether a path ends with this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
