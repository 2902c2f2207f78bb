use avc_core::Av;
use avc_vision::{Avatar, Bounds, Unreadable};
use serde::Serialize;

/// The people in one frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The frame's number in the source, from 0. Dropped frames leave gaps.
    pub frame: usize,
    /// The frame's time in seconds.
    pub time: f64,
    /// From ROS, the message's own time in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<f64>,
    /// Everyone with a present or a held estimate, by rising id.
    pub people: Vec<Person>,
    /// The other faces in view.
    pub unread: Vec<UnreadFace>,
    /// The mean of the people's estimates, if there is anyone.
    pub group: Option<Av>,
    /// The built-in model that was used, such as `general-2`; `None` for any other.
    pub model: Option<&'static str>,
}

/// One person's state.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Person {
    /// It stays theirs while they are in view, and for five minutes after if they look the same on their return.
    pub id: u64,
    /// On the scale of the model's labels.
    #[serde(flatten)]
    pub estimate: Av,
    /// Whether the face is hidden or turned away, so that the estimate is an earlier frame's.
    pub held: bool,
    /// Why it is held.
    pub reason: Option<Unreadable>,
    /// Where the face was last seen.
    pub bounds: Bounds,
    /// Degrees between the face's direction and the camera's axis, when it was last seen.
    pub head_angle: f32,
    /// How surely the face was detected when it was last seen, in 0..1.
    pub detection_score: f32,
    /// The mean side of `bounds`, in pixels.
    pub face_size: f32,
    /// Whether their neutral face is still being measured, so that the estimate is relative to the mean so far.
    pub calibrating: bool,
    /// The features of the estimate's frame.
    #[serde(skip)]
    pub features: Vec<f32>,
    /// Their expression and pose when they were last seen, on the mean face.
    #[serde(skip)]
    pub avatar: Option<Avatar>,
}

/// A face in view that has no estimate, not even a held one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnreadFace {
    /// The id that its estimates will have.
    pub id: u64,
    /// Why it has none.
    pub reason: Unreadable,
    /// Where it is.
    pub bounds: Bounds,
    /// How surely it was detected, in 0..1.
    pub detection_score: f32,
}
