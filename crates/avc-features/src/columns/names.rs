//! The general rules: what a column's name says, whichever tool wrote it.

use avc_core::Dimension;

use super::{AngleUnit, Role, TimeUnit};

/// Of several columns with one role, that of the earlier name is taken.
const NAMES: [(Role, &[&str]); 12] = [
    (
        Role::Frame,
        &[
            "frame",
            "frameidx",
            "frameindex",
            "framenumber",
            "frameid",
            "frameno",
            "framenr",
            "framenum",
            "framecount",
            "framecounter",
        ],
    ),
    (Role::Face, &["faceid", "face", "faceindex", "faceidx", "facenumber", "trackid"]),
    (
        Role::Key,
        &[
            "image", "file", "id", "filename", "video", "name", "path", "input", "img", "key",
            "clip",
        ],
    ),
    (
        Role::Key,
        &[
            "*filepath",
            "image*name",
            "imagepath",
            "imageid",
            "imagelocation",
            "imgpath",
            "imgname",
            "videoname",
            "videopath",
            "videoid",
            "clipid",
        ],
    ),
    (
        Role::Rater,
        &["rater", "raterid", "annotator", "annotatorid", "coder", "coderid", "workerid", "judge"],
    ),
    (
        Role::Validity,
        &[
            "success",
            "valid",
            "isvalid",
            "detected",
            "facedetected",
            "facefound",
            "facepresent",
            "hasface",
            "tracked",
            "istracked",
            "nooffaces",
            "numfaces",
            "numberoffaces",
            "nfaces",
            "facecount",
            "isface",
            "facevisible",
            "found",
            "tracking",
            "*success",
        ],
    ),
    (
        Role::Confidence,
        &[
            "confidence",
            "facescore",
            "conf",
            "detectionconfidence",
            "detectionscore",
            "detscore",
            "faceconfidence",
            "trackingconfidence",
        ],
    ),
    (Role::Pitch(AngleUnit::Radians), &["poserx", "pitchrad*", "headpitchrad*"]),
    (Role::Yaw(AngleUnit::Radians), &["posery", "yawrad*", "headyawrad*"]),
    (Role::Pitch(AngleUnit::Degrees), &["pitchdeg*", "headpitchdeg*"]),
    (Role::Yaw(AngleUnit::Degrees), &["yawdeg*", "headyawdeg*"]),
    (Role::Rating, &["value", "rating", "rater#", "annotator#", "coder#"]),
];

/// Who the person is, where their face is, and how the recording was made. None of it is expression.
const BOOKKEEPING: &[&str] = &[
    "",
    "index",
    "unnamed#",
    "row",
    "idx",
    "status",
    "eventsource",
    "identity*",
    "arcface*",
    "facenet*",
    "faceid#",
    "faceidentity*",
    "idembedding*",
    "age",
    "gender",
    "sex",
    "subject",
    "subjectid",
    "subjid",
    "participant*",
    "person",
    "personid",
    "session*",
    "trial*",
    "segment*",
    "facerect*",
    "bbox*",
    "boundingbox*",
    "facebox*",
    "facex",
    "facey",
    "facewidth",
    "faceheight",
    "width",
    "height",
    "imagewidth",
    "imageheight",
    "framewidth",
    "frameheight",
    "fps",
    "framerate",
    "date",
    "exportdate",
    "*time",
    "*timestamp",
    "*timems",
    "blendshapecount",
    "rolldeg*",
    "rollrad*",
    "split",
    "label",
    "comfort",
    "liking",
    "dominance",
];

const CLOCKS: [&str; 10] = [
    "time",
    "timestamp",
    "frametime",
    "timecode",
    "t",
    "ts",
    "stamp",
    "pts",
    "elapsed",
    "datetime",
];
/// What may stand before a clock's name. Anything else, as in `reaction_time`, is another thing's time.
const CLOCK_OWNERS: [&str; 11] = [
    "",
    "video",
    "media",
    "frame",
    "elapsed",
    "playback",
    "recording",
    "relative",
    "unix",
    "ros",
    "pos",
];
const UNITS: [(TimeUnit, &[&str]); 6] = [
    (TimeUnit::Unstated, &[""]),
    (TimeUnit::Seconds, &["s", "sec", "secs", "second", "seconds"]),
    (TimeUnit::Milliseconds, &["ms", "msec", "millis", "millisecond", "milliseconds"]),
    (TimeUnit::Microseconds, &["us", "\u{b5}s", "\u{3bc}s", "usec", "micros", "microseconds"]),
    (TimeUnit::Nanoseconds, &["ns", "nsec", "nanos", "nanoseconds"]),
    (TimeUnit::Minutes, &["min", "minutes"]),
];

/// What may stand beside `arousal` to tell raters apart, as in `arousal.1` or `rater_a_arousal`.
const RATER_TAGS: [&str; 7] = ["#", "r#", "a#", "rater*", "annotator*", "coder*", "judge*"];

/// `Frame idx`, `frame-idx` and `FrameIdx` are one name.
pub fn squeezed(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// In a pattern, `*` stands for any letters and `#` for a number.
pub(super) fn fits(pattern: &str, name: &str) -> bool {
    let wildcard = pattern.bytes().position(|letter| letter == b'*' || letter == b'#');
    let Some(place) = wildcard else { return pattern == name };
    let Some(name) = name.strip_prefix(&pattern[..place]) else { return false };
    let rest = &pattern[place + 1..];
    if pattern[place..].starts_with('#') {
        let after = name.trim_start_matches(|letter: char| letter.is_ascii_digit());
        return after.len() < name.len() && fits(rest, after);
    }
    // The earliest place for each middle piece leaves the most for the rest.
    match rest.split_once('*') {
        Some((piece, _)) => {
            name.split_once(piece).is_some_and(|(_, after)| fits(&rest[piece.len()..], after))
        }
        None => name.ends_with(rest),
    }
}

pub(super) fn fits_any(patterns: &[&str], name: &str) -> bool {
    patterns.iter().any(|pattern| fits(pattern, name))
}

/// The role of a squeezed name, and its rank among the names of that role.
pub(super) fn role_of(name: &str) -> Option<(Role, usize)> {
    if let Some(found) = time_role(name) {
        return Some(found);
    }
    for (role, patterns) in NAMES {
        if let Some(rank) = patterns.iter().position(|pattern| fits(pattern, name)) {
            return Some((role, rank));
        }
    }
    if name.contains("arousal") || name.contains("valence") {
        // Whatever else mentions a label is at least no feature: a model must not be given its answer.
        return Some((label_role(name).unwrap_or(Role::Ignored), 0));
    }
    fits_any(BOOKKEEPING, name).then_some((Role::Ignored, 0))
}

fn label_role(name: &str) -> Option<Role> {
    let dimension = Dimension::named_in(name)?;
    let tag = name.replacen(dimension.name(), "", 1);
    (tag.is_empty() || fits_any(&RATER_TAGS, &tag)).then_some(Role::Label(dimension))
}

fn time_role(name: &str) -> Option<(Role, usize)> {
    for (unit, spellings) in UNITS {
        for spelling in spellings {
            let Some(stem) = name.strip_suffix(spelling) else { continue };
            let stem = stem.strip_suffix("in").unwrap_or(stem);
            let is_unit_alone =
                stem.is_empty() && (spelling.len() > 3 || ["ms", "sec"].contains(spelling));
            if let Some(rank) = clock_rank(stem) {
                return Some((Role::Time(unit), rank));
            }
            if is_unit_alone {
                return Some((Role::Time(unit), CLOCKS.len()));
            }
        }
    }
    None
}

impl TimeUnit {
    /// The unit that a [`squeezed`] word names, such as `ms`. No word at all is `Unstated`.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.strip_prefix("in").unwrap_or(word);
        UNITS.iter().find(|(_, spellings)| spellings.contains(&word)).map(|(unit, _)| *unit)
    }
}

/// By its owner first, and then by the clock's own name.
fn clock_rank(name: &str) -> Option<usize> {
    for (owner, word) in CLOCK_OWNERS.iter().enumerate() {
        if let Some(clock) = name.strip_prefix(word)
            && let Some(place) = CLOCKS.iter().position(|known| *known == clock)
        {
            return Some(owner * CLOCKS.len() + place);
        }
    }
    None
}

/// Whether a row with this cell is likely the header. Titles name files and people too, so those do not count.
pub(super) fn marks_a_header(cell: &str) -> bool {
    let name = squeezed(cell);
    let is_telling =
        |(role, _)| !matches!(role, Role::Key | Role::Rater | Role::Rating | Role::Ignored);
    // The cells below `dimension` would otherwise pass for the header.
    name == "dimension" || (name.len() > 2 && role_of(&name).is_some_and(is_telling))
}
