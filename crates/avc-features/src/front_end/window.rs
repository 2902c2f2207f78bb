//! The latest frames of a stream.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use avc_core::ndarray::ArrayView2;

use super::{Arrival, FrameStream};
use crate::Error;

/// The latest frames of one face's [`FrameStream`], in constant memory.
///
/// ```
/// use avc_features::{FrontEnd, Schema, ndarray::array};
///
/// let schema = Schema::new(1);
/// let mut window = FrontEnd::new(&schema).window(2.try_into()?).expect("not for each person");
/// for (time, smile) in [(0.0, 0.1), (0.04, 0.2), (0.08, 0.3)] {
///     window.push(time, &[smile], None)?;
/// }
/// assert_eq!(window.frames(), array![[0.2], [0.3]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct FrameWindow {
    stream: FrameStream,
    width: usize,
    length: usize,
    frames: VecDeque<f32>,
}

impl FrameWindow {
    pub(super) fn new(stream: FrameStream, width: usize, length: NonZeroUsize) -> Self {
        Self { stream, width, length: length.get(), frames: VecDeque::new() }
    }

    /// Adds the row at `time`, in seconds, and says whether that gave any new frame. A NaN in it stands
    /// for no face. After a pause longer than the window, it starts anew.
    ///
    /// # Errors
    /// If the row has another width, or if its time is not finite or runs backwards.
    pub fn push(&mut self, time: f64, row: &[f32], head_angle: Option<f32>) -> Result<bool, Error> {
        let mut has_new_frames = false;
        self.stream.push(time, row, head_angle, |arrival| match arrival {
            Arrival::Start => self.frames.clear(),
            Arrival::Frame(frame) => {
                self.frames.extend(frame);
                has_new_frames = true;
            }
        })?;
        let kept = self.length.saturating_mul(self.width);
        self.frames.drain(..self.frames.len().saturating_sub(kept));
        Ok(has_new_frames)
    }

    /// Frames x width, the oldest first.
    pub fn frames(&mut self) -> ArrayView2<'_, f32> {
        let shape = (self.frames.len() / self.width.max(1), self.width);
        ArrayView2::from_shape(shape, self.frames.make_contiguous()).expect("it holds whole frames")
    }
}
