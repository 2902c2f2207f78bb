//! Input past these limits is refused before it is read.

use std::path::Path;

use crate::{Error, ErrorKind};

/// Bytes in a text file or a spreadsheet: 1 GiB.
pub const TEXT_BYTES: u64 = 1 << 30;
/// Frames in a track: 55 hours at 50 frames a second.
pub const FRAMES: usize = 10_000_000;
/// Features in a frame.
pub const WIDTH: usize = 65_536;
/// Values in a track: 2 GiB as `f32`.
pub const VALUES: usize = 1 << 29;
/// Frames a second.
pub const RATE: f64 = 10_000.0;

pub(crate) fn check_shape(path: &Path, frames: usize, width: usize) -> Result<(), Error> {
    if frames <= FRAMES && width <= WIDTH && frames.saturating_mul(width) <= VALUES {
        return Ok(());
    }
    let cause = format!(
        "{frames} frames of {width} values are past the limits of {FRAMES} frames, {WIDTH} values \
         in a frame and {VALUES} in all; split the file"
    );
    Err(Error::new(ErrorKind::TooLarge, path, cause))
}

/// Checks that a few rows with far-apart frame numbers or times do not fill the memory with gaps.
///
/// # Errors
/// If there are over 1,000 frames for each row and over 10 million values in all, or if the
/// shape is past [`FRAMES`], [`WIDTH`] or [`VALUES`].
pub fn check_spread(path: &Path, rows: usize, frames: usize, width: usize) -> Result<(), Error> {
    if frames > rows.saturating_mul(1000) && frames.saturating_mul(width) > 10_000_000 {
        let cause = format!(
            "its {rows} rows are spread over {frames} frames; check the frame numbers, times and \
             rate"
        );
        return Err(Error::new(ErrorKind::TooLarge, path, cause));
    }
    check_shape(path, frames, width)
}

/// Checks that `fps`, which `path` declares or uses, is a possible frame rate.
///
/// # Errors
/// Unless it lies between 1 / [`RATE`] and [`RATE`].
pub fn check_rate(path: &Path, fps: f64) -> Result<f64, Error> {
    if (1.0 / RATE..=RATE).contains(&fps) {
        return Ok(fps);
    }
    Err(Error::new(
        ErrorKind::Value,
        path,
        format!("{fps} is no frame rate; it must be above 0 and at most {RATE}"),
    ))
}
