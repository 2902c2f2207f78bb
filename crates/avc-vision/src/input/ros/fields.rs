//! A message's fields, one after another.

use serde::Serialize;

use super::RosMessage;

const SECOND: i64 = 1_000_000_000;

/// A `std_msgs/Header`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct RosHeader {
    /// The whole seconds of its stamp.
    pub seconds: i32,
    /// The rest of its stamp.
    pub nanoseconds: u32,
    /// The name of the sensor's coordinate frame.
    pub frame_id: String,
}

impl RosHeader {
    /// Its stamp in seconds, mostly since 1970.
    pub fn stamp(&self) -> f64 {
        f64::from(self.seconds) + f64::from(self.nanoseconds) / SECOND as f64
    }

    pub(super) fn stamp_in_nanoseconds(&self) -> i64 {
        i64::from(self.seconds) * SECOND + i64::from(self.nanoseconds)
    }
}

/// Each reading gives `None` if the message ends early.
pub(super) struct Fields<'a> {
    bytes: &'a [u8],
    place: usize,
    is_cdr: bool,
    is_big_endian: bool,
}

impl<'a> Fields<'a> {
    pub(super) fn of(RosMessage { bytes, is_cdr, .. }: RosMessage<'a>) -> Option<Self> {
        if !is_cdr {
            return Some(Self { bytes, place: 0, is_cdr, is_big_endian: false });
        }
        let (opening, bytes) = bytes.split_first_chunk::<4>()?;
        Some(Self { bytes, place: 0, is_cdr, is_big_endian: opening[1] % 2 == 0 })
    }

    pub(super) fn header(&mut self) -> Option<RosHeader> {
        if !self.is_cdr {
            let _counter = self.number()?;
        }
        Some(RosHeader {
            seconds: self.number()?.cast_signed(),
            nanoseconds: self.number()?,
            frame_id: self.text()?.to_owned(),
        })
    }

    pub(super) fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.place..)?.get(..count)?;
        self.place += count;
        Some(taken)
    }

    pub(super) fn number(&mut self) -> Option<u32> {
        if self.is_cdr {
            self.place = self.place.next_multiple_of(4);
        }
        let bytes = *self.take(4)?.first_chunk()?;
        Some(if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
    }

    pub(super) fn list(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.take(length as usize)
    }

    pub(super) fn text(&mut self) -> Option<&'a str> {
        Some(str::from_utf8(self.list()?).ok()?.trim_end_matches('\0'))
    }
}
