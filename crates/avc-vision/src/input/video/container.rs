//! Whether a video file is as long as its container says. ffmpeg reads many cut-off files without a word.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// Headers lie within so many bytes, and an Ogg page is shorter.
const WINDOW: usize = 1 << 16;

const ASF: &[u8] = b"\x30\x26\xB2\x75\x8E\x66\xCF\x11";
const ASF_FILE_PROPERTIES: &[u8] = b"\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11";
const MATROSKA: &[u8] = b"\x1A\x45\xDF\xA3";
const MATROSKA_SEGMENT: &[u8] = b"\x18\x53\x80\x67";
const MXF: &[u8] = b"\x06\x0E\x2B\x34\x02\x05\x01\x01";
const OGG_PAGE: &[u8] = b"OggS\0";

/// `None` if its container states neither a size nor an end, as those that were streamed do not.
pub(super) fn is_whole(path: &Path) -> Option<bool> {
    let size = path.metadata().ok().filter(|found| found.is_file())?.len();
    let mut file = File::open(path).ok()?;
    let head = read_at(&mut file, 0, WINDOW).ok()?;
    let tail = read_at(&mut file, size.saturating_sub(WINDOW as u64), WINDOW).ok()?;
    if head.starts_with(OGG_PAGE) {
        return Some(ends_an_ogg_stream(&tail));
    }
    if head.starts_with(b"GIF8") {
        return Some(tail.windows(2).rev().take(64).any(|bytes| bytes == b"\0;"));
    }
    let stated = if head.starts_with(b"RIFF") {
        end_of_chunks(&mut file, size, riff_length)?
    } else if head.get(4..8) == Some(b"ftyp") {
        end_of_chunks(&mut file, size, mp4_length)?
    } else {
        stated_size(&head).filter(|&stated| stated > 0)?
    };
    Some(size >= stated)
}

fn stated_size(head: &[u8]) -> Option<u64> {
    let after =
        |mark: &[u8]| Some(head.windows(mark.len()).position(|bytes| bytes == mark)? + mark.len());
    if head.starts_with(ASF) {
        let properties = after(ASF_FILE_PROPERTIES)?;
        let is_broadcast = head.get(properties + 80)? & 1 == 1;
        return bytes_at(head, properties + 32).map(u64::from_le_bytes).filter(|_| !is_broadcast);
    }
    if head.starts_with(b"FLV") {
        return Some(f64::from_be_bytes(bytes_at(head, after(b"filesize\0")?)?) as u64);
    }
    if head.starts_with(MXF) {
        let length = *head.get(16)?;
        let pack = 17 + if length < 0x80 { 0 } else { usize::from(length & 0x7F) };
        let footer = u64::from_be_bytes(bytes_at(head, pack + 24)?);
        return Some(footer);
    }
    if head.starts_with(MATROSKA) {
        // The first set bit ends the number's own length. All ones after it stand for "unknown".
        let start = after(MATROSKA_SEGMENT)?;
        let width = (head.get(start)?.leading_zeros() as usize + 1).min(8);
        let unknown = (1 << (7 * width)) - 1;
        let length = (u64::from_be_bytes(bytes_at(head, start)?) >> (64 - 8 * width)) & unknown;
        return (length != unknown).then_some((start + width) as u64 + length);
    }
    None
}

/// Walks chunks that each state their length, up to one that states none.
fn end_of_chunks(file: &mut File, size: u64, length_of: fn(&[u8]) -> Option<u64>) -> Option<u64> {
    let mut end: u64 = 0;
    while end < size {
        let length = length_of(&read_at(file, end, 16).ok()?).filter(|&length| length >= 8)?;
        end = end.checked_add(length)?;
    }
    Some(end)
}

fn riff_length(header: &[u8]) -> Option<u64> {
    let length = u32::from_le_bytes(bytes_at(header, 4)?);
    (header.starts_with(b"RIFF") && length != u32::MAX).then_some(8 + u64::from(length))
}

/// Only of the boxes that hold media, since cameras append data of their own.
fn mp4_length(header: &[u8]) -> Option<u64> {
    let known = [b"ftyp", b"free", b"wide", b"uuid", b"moov", b"mdat", b"moof", b"sidx"];
    if !known.contains(&&bytes_at(header, 4)?) {
        return None;
    }
    match u32::from_be_bytes(bytes_at(header, 0)?) {
        1 => bytes_at(header, 8).map(u64::from_be_bytes),
        length => Some(length.into()),
    }
}

/// Whether the last page is whole, and has the flag that ends a stream.
fn ends_an_ogg_stream(tail: &[u8]) -> bool {
    let is_whole_last_page = |page: &[u8]| {
        let segments = usize::from(*page.get(26)?);
        let body: usize =
            page.get(27..27 + segments)?.iter().map(|&length| usize::from(length)).sum();
        Some(page[5] & 4 != 0 && page.len() >= 27 + segments + body)
    };
    let last = tail.windows(OGG_PAGE.len()).rposition(|bytes| bytes == OGG_PAGE);
    last.and_then(|start| is_whole_last_page(&tail[start..])).unwrap_or(false)
}

fn bytes_at<const N: usize>(bytes: &[u8], start: usize) -> Option<[u8; N]> {
    bytes.get(start..)?.first_chunk().copied()
}

fn read_at(file: &mut File, start: u64, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
