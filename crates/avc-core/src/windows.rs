use std::num::NonZeroUsize;
use std::ops::Range;

/// Ranges of `length` frames that cover `0..frames` exactly once. The last may be shorter.
///
/// ```
/// let windows: Vec<_> = avc_core::windows(250, 100.try_into().unwrap()).collect();
/// assert_eq!(windows, [0..100, 100..200, 200..250]);
/// ```
pub fn windows(frames: usize, length: NonZeroUsize) -> impl Iterator<Item = Range<usize>> {
    (0..frames)
        .step_by(length.get())
        .map(move |start| start..frames.min(start.saturating_add(length.get())))
}
