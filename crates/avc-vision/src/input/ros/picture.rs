//! `sensor_msgs/Image` and `sensor_msgs/CompressedImage`.

use super::fields::Fields;
use super::pixels::Raw;
use super::{RosHeader, RosMessage};
use crate::Image;

/// A camera's message, whose pixels are not decoded yet.
#[derive(Debug)]
pub struct RosImage<'a> {
    /// When it was taken.
    pub header: RosHeader,
    content: Content<'a>,
}

#[derive(Debug)]
enum Content<'a> {
    Raw(Raw<'a>),
    Compressed { format: &'a str, bytes: &'a [u8] },
}

impl<'a> RosImage<'a> {
    /// Whether messages of this type are images.
    pub fn is_kind(kind: &str) -> bool {
        let message = RosMessage { kind, is_cdr: true, bytes: &[] };
        message.is("sensor_msgs", "Image") || message.is("sensor_msgs", "CompressedImage")
    }

    /// Reads its fields.
    ///
    /// # Errors
    /// If the message ends early.
    pub fn parse(message: RosMessage<'a>) -> Result<Self, String> {
        Self::fields_of(message).ok_or_else(|| "the message is damaged or ends early".into())
    }

    fn fields_of(message: RosMessage<'a>) -> Option<Self> {
        let mut fields = Fields::of(message)?;
        let header = fields.header()?;
        let content = if message.is("sensor_msgs", "CompressedImage") {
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
        Some(Self { header, content })
    }

    /// Whether it is a depth camera's, in which no face is found.
    pub(super) fn is_depth(&self) -> bool {
        let name = match &self.content {
            Content::Raw(raw) => raw.encoding,
            Content::Compressed { format, .. } => format,
        };
        name.starts_with("16UC1") || name.starts_with("32FC1") || name.contains("compressedDepth")
    }

    /// Its pixels.
    ///
    /// # Errors
    /// If its encoding is not read, or does not fit its bytes.
    pub fn decode(&self) -> Result<Image, String> {
        match &self.content {
            Content::Raw(raw) => raw.to_image(),
            Content::Compressed { bytes, .. } => Image::decode(bytes),
        }
    }
}
