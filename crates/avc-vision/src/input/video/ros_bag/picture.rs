//! The fields of `sensor_msgs/Image` and `sensor_msgs/CompressedImage`.

use super::pixels::Raw;
use crate::Image;

/// How a channel's messages are laid out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    is_compressed: bool,
    /// Whether it is serialised as CDR, as in ROS 2. A converted ROS 1 bag keeps its own serialisation.
    is_cdr: bool,
}

impl Layout {
    /// `None` for other messages than images.
    pub(super) fn of(schema: &str, encoding: &str) -> Option<Self> {
        let is_compressed = match schema.strip_prefix("sensor_msgs/")?.trim_start_matches("msg/") {
            "Image" => false,
            "CompressedImage" => true,
            _ => return None,
        };
        let is_cdr = match encoding {
            "cdr" => true,
            "ros1" => false,
            _ => return None,
        };
        Some(Self { is_compressed, is_cdr })
    }
}

pub(super) struct Picture<'a> {
    /// The time in its header, in nanoseconds.
    pub(super) stamp: u64,
    content: Content<'a>,
}

enum Content<'a> {
    Raw(Raw<'a>),
    Compressed { format: &'a str, bytes: &'a [u8] },
}

impl<'a> Picture<'a> {
    /// `None` if the message ends early.
    pub(super) fn parse(layout: Layout, message: &'a [u8]) -> Option<Self> {
        // CDR starts with its byte order, and ROS 1 with the header's counter.
        let (opening, bytes) = message.split_first_chunk::<4>()?;
        let is_big_endian = layout.is_cdr && opening[1] % 2 == 0;
        let mut fields = Fields { bytes, place: 0, is_aligned: layout.is_cdr, is_big_endian };
        let seconds = fields.number()?;
        let nanoseconds = fields.number()?;
        let stamp = u64::from(seconds) * 1_000_000_000 + u64::from(nanoseconds);
        let _frame_id = fields.list()?;
        let content = if layout.is_compressed {
            Content::Compressed { format: fields.text()?, bytes: fields.list()? }
        } else {
            Content::Raw(Raw {
                height: fields.number()?,
                width: fields.number()?,
                encoding: fields.text()?,
                is_big_endian: fields.take(1)? != [0],
                step: fields.number()?,
                bytes: fields.list()?,
            })
        };
        Some(Self { stamp, content })
    }

    /// Whether it is a depth camera's, in which no face is found.
    pub(super) fn is_depth(&self) -> bool {
        let name = match &self.content {
            Content::Raw(raw) => raw.encoding,
            Content::Compressed { format, .. } => format,
        };
        name.starts_with("16UC1") || name.starts_with("32FC1") || name.contains("compressedDepth")
    }

    /// The pixels, or why there are none.
    pub(super) fn decode(&self) -> Result<Image, String> {
        match &self.content {
            Content::Raw(raw) => raw.to_image(),
            Content::Compressed { bytes, .. } => Image::decode(bytes),
        }
    }
}

struct Fields<'a> {
    bytes: &'a [u8],
    place: usize,
    is_aligned: bool,
    is_big_endian: bool,
}

impl<'a> Fields<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.place..)?.get(..count)?;
        self.place += count;
        Some(taken)
    }

    fn number(&mut self) -> Option<u32> {
        if self.is_aligned {
            self.place = self.place.next_multiple_of(4);
        }
        let bytes = *self.take(4)?.first_chunk()?;
        Some(if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
    }

    fn list(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.take(length as usize)
    }

    fn text(&mut self) -> Option<&'a str> {
        Some(str::from_utf8(self.list()?).ok()?.trim_end_matches('\0'))
    }
}
