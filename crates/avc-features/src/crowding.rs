//! Frames with several faces, in other tools' output that does not say who is who.

use avc_jobs::{Message, message};

/// With this many frames of one face for each of several, the others are passers-by or false detections.
const MOSTLY_ALONE: usize = 9;

/// Whether the frames of one face can be taken for one person's.
pub(crate) fn is_mostly_alone(alone: usize, crowded: usize) -> bool {
    crowded <= alone / MOSTLY_ALONE
}

pub(crate) fn warning(crowded: usize) -> Option<Message> {
    (crowded > 0).then(|| message!("{crowded} frames have several faces, and count as having none"))
}
