//! What is particular to a tool, as data. Names are squeezed patterns, as in the general rules.

use super::AngleUnit::{Degrees, Radians};
use super::names::fits;
use super::{Role, TimeUnit};

#[derive(Debug)]
pub(super) struct Tool {
    pub(super) name: &'static str,
    /// A table is this tool's if it has all of these.
    signature: &'static [&'static str],
    /// Where the general rules would go wrong.
    pub(super) roles: &'static [(&'static str, Role)],
    /// If a table has any of these, they are its only features.
    pub(super) features: &'static [&'static str],
    /// The number of its first frame, where the general rule would not tell.
    pub(super) first_frame: Option<usize>,
    /// Whether its times are milliseconds, though others use the same names for seconds.
    pub(super) may_count_milliseconds: bool,
    /// The column that numbers its frames, if rows without one are other devices' events.
    pub(super) sample_number: Option<&'static str>,
}

const PLAIN: Tool = Tool {
    name: "",
    signature: &[],
    roles: &[],
    features: &[],
    first_frame: None,
    may_count_milliseconds: false,
    sample_number: None,
};
const POSE_IN_DEGREES: &[(&str, Role)] =
    &[("pitch", Role::Pitch(Degrees)), ("yaw", Role::Yaw(Degrees))];
const IMOTIONS: Tool = Tool {
    name: "iMotions",
    roles: &[
        ("timestamp", Role::Time(TimeUnit::Milliseconds)),
        ("duration", Role::Ignored),
        ("samplenumber", Role::Ignored),
    ],
    features: &["au#evidence"],
    sample_number: Some("samplenumber"),
    ..PLAIN
};

/// The first that fits is taken.
static TOOLS: &[Tool] = &[
    Tool { signature: &["timestamp", "eventsource"], ..IMOTIONS },
    Tool { signature: &["timestamp", "au#evidence"], ..IMOTIONS },
    Tool {
        name: "OpenFace 2",
        signature: &["au#r", "success"],
        features: &["au#r"],
        first_frame: Some(1),
        ..PLAIN
    },
    Tool { name: "AVEC", signature: &["name", "frametime"], features: &["au#r"], ..PLAIN },
    Tool { name: "OpenFace 2", signature: &["au#r", "confidence"], features: &["au#r"], ..PLAIN },
    // Its clock, like OpenSeeFace's, is that of the processing and not of the video.
    Tool {
        name: "OpenFace 3",
        signature: &["actionunits", "gazeyaw"],
        roles: &[("timestamp", Role::Ignored)],
        features: &["actionunits"],
        ..PLAIN
    },
    Tool {
        name: "OpenSeeFace",
        signature: &["success3d", "pnperror"],
        roles: &[
            ("time", Role::Ignored),
            ("success3d", Role::Validity),
            ("averageconfidence", Role::Confidence),
        ],
        features: &["eyel", "eyer", "eyebrow*", "mouth*"],
        first_frame: Some(1),
        ..PLAIN
    },
    // The versions that give the head's place in space give its angles in radians.
    Tool {
        name: "py-feat",
        signature: &["facerectx", "facescore", "x", "y", "z"],
        roles: &[("pitch", Role::Pitch(Radians)), ("yaw", Role::Yaw(Radians))],
        features: &["au#"],
        ..PLAIN
    },
    Tool {
        name: "py-feat",
        signature: &["facerectx", "facescore"],
        roles: POSE_IN_DEGREES,
        features: &["au#"],
        ..PLAIN
    },
    Tool {
        name: "LibreFace",
        signature: &["au#intensity", "au#"],
        roles: POSE_IN_DEGREES,
        features: &["au#intensity"],
        ..PLAIN
    },
    Tool {
        name: "FaceReader",
        signature: &["videotime", "neutral", "scared"],
        features: &[
            "neutral",
            "happy",
            "sad",
            "angry",
            "surprised",
            "scared",
            "disgusted",
            "contempt",
        ],
        ..PLAIN
    },
    Tool {
        name: "ARKit",
        signature: &["blendshapecount", "jawopen"],
        roles: &[("blendshapecount", Role::Validity)],
        features: &[
            "eye*left",
            "eye*right",
            "jaw*",
            "mouth*",
            "brow*",
            "cheek*",
            "nose*",
            "tongueout",
        ],
        ..PLAIN
    },
    Tool {
        name: "MuSe",
        signature: &["timestamp", "segmentid"],
        may_count_milliseconds: true,
        ..PLAIN
    },
    Tool { name: "ABAW", signature: &["imagelocation", "valence"], ..PLAIN },
    Tool {
        name: "AffectNet",
        signature: &["subdirectoryfilepath"],
        roles: &[("expression", Role::Ignored), ("faciallandmarks", Role::Ignored)],
        ..PLAIN
    },
    Tool {
        name: "RECOLA",
        signature: &["time", "fm1", "ff1"],
        roles: &[("fm#", Role::Rating), ("ff#", Role::Rating)],
        ..PLAIN
    },
    Tool { name: "DARMA", signature: &["second", "b"], roles: &[("b", Role::Ignored)], ..PLAIN },
    Tool {
        name: "PAGAN",
        signature: &["timestamp", "videotime", "value"],
        roles: &[("videotime", Role::Time(TimeUnit::Milliseconds))],
        ..PLAIN
    },
    Tool {
        name: "a face box",
        signature: &["x", "y", "w", "h"],
        roles: &[
            ("x", Role::Ignored),
            ("y", Role::Ignored),
            ("w", Role::Ignored),
            ("h", Role::Ignored),
        ],
        ..PLAIN
    },
    Tool { name: "CARMA", signature: &["second", "rating"], ..PLAIN },
];

pub(super) fn of(names: &[String]) -> Option<&'static Tool> {
    let has = |pattern: &&str| names.iter().any(|name| fits(pattern, name));
    TOOLS.iter().find(|tool| tool.signature.iter().all(has))
}
