//! Which frames ffmpeg has patched up. It fills a damaged part with a guess, which later frames inherit until a key frame.

/// Decoders hold fewer frames than this. So a complaint is about one of the next so many, or else about the end.
pub(super) const HELD_FRAMES: usize = 40;
/// A camera's frames are decoded one by one, as they come.
const CAMERA_HELD_FRAMES: usize = 2;
/// ffmpeg reads up to 7 s of a file before it starts, which at 60 fps are so many frames.
const PROBED_FRAMES: usize = 420;

/// Complaints that leave the picture whole. Some cameras cause one in every frame.
const NOT_OF_THE_PICTURE: [&str; 2] = ["APP fields", "SEI"];
/// It is said when a packet is read ahead, and in other words again when its turn comes.
const SAID_AGAIN: &str = "Packet corrupt";
/// What H.264's decoder says just after a cut or a jump, of frames that it does not show. Later it means that some are lost.
const OF_A_CUT: [&str; 3] = ["mmco", "co located POCs", "number of reference frames"];
/// What decoders say of a stream that starts between two key frames.
const OF_A_LATE_START: [&str; 7] = [
    "PPS",
    "frame RPS",
    "decode_slice_header",
    "no frame!",
    "Invalid frame dimensions",
    "Could not find ref",
    "no keyframe",
];

/// What decides how far damage may reach.
#[derive(Clone, Copy, Debug)]
pub(super) enum Input {
    Camera,
    Stream,
    File,
    /// Its times come from counting frames, so after a lost one none is right again.
    FileWithoutStamps,
}

/// Follows the log's complaints and frames in their order. A complaint comes some frames before the one that it is about.
#[derive(Debug, Default)]
pub(super) struct Damage {
    /// How many frames early a complaint may be, and one from before the decoding.
    lead: usize,
    lead_of_probing: usize,
    /// The container's name, and the number of the stream that we read.
    format: String,
    stream: Option<usize>,
    /// Who said what while ffmpeg tried all streams, which it does before it names those two.
    probed: Vec<(String, String)>,
    decoded: usize,
    /// While there is damage: the number of the first frame that ends it if it is a key frame.
    ends_from: Option<usize>,
    /// The first complaint that counted.
    pub(super) cause: Option<String>,
}

impl Damage {
    pub(super) fn of(input: Input) -> Self {
        let (lead, lead_of_probing) = match input {
            Input::Camera => (CAMERA_HELD_FRAMES, CAMERA_HELD_FRAMES),
            Input::Stream => (HELD_FRAMES, HELD_FRAMES),
            Input::File => (HELD_FRAMES, PROBED_FRAMES),
            Input::FileWithoutStamps => (usize::MAX, usize::MAX),
        };
        Self { lead, lead_of_probing, ..Self::default() }
    }

    pub(super) fn hear_format(&mut self, format: &str) {
        format.clone_into(&mut self.format);
    }

    /// The decoding starts. Decoders will repeat what they said before, and the container's reader will not.
    pub(super) fn hear_stream(&mut self, number: usize) {
        self.stream = Some(number);
        // MP4 has an index, so its reader loses no frame.
        let may_lose_frames = !self.format.starts_with("mov,");
        for (speaker, text) in std::mem::take(&mut self.probed) {
            if may_lose_frames && speaker.ends_with(&self.format) {
                self.judge(&text, self.lead_of_probing);
            }
        }
    }

    pub(super) fn hear_complaint(&mut self, speaker: &str, text: &str) {
        if self.stream.is_some() {
            self.judge(text, self.lead);
        } else {
            self.probed.push((speaker.to_owned(), text.to_owned()));
        }
    }

    fn judge(&mut self, text: &str, lead: usize) {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        let is_of_the_sound = stream_named_in(text).is_some_and(|named| Some(named) != self.stream);
        let is_at_the_start = self.decoded == 0;
        let is_harmless = says(&NOT_OF_THE_PICTURE) || (is_at_the_start && says(&OF_A_CUT));
        if is_of_the_sound || is_harmless || text.contains(SAID_AGAIN) {
            return;
        }
        let starts_late = is_at_the_start && says(&OF_A_LATE_START);
        let ends_from = if starts_late { 0 } else { self.decoded.saturating_add(lead) };
        self.ends_from = self.ends_from.max(Some(ends_from));
        self.cause.get_or_insert_with(|| text.to_owned());
    }

    pub(super) fn hear_frame(&mut self, is_key: bool) {
        if is_key && self.ends_from.is_some_and(|first| first <= self.decoded) {
            self.ends_from = None;
        }
        self.decoded += 1;
    }

    /// Whether the latest frame may be damaged.
    pub(super) fn lasts(&self) -> bool {
        self.ends_from.is_some()
    }
}

/// Reads `corrupt input packet in stream 1`.
fn stream_named_in(text: &str) -> Option<usize> {
    let (_, number) = text.split_once("packet in stream ")?;
    number.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BROKEN: &str = "error while decoding MB 7 5";

    fn open(input: Input, format: &str, probed: &[(&str, &str)]) -> Damage {
        let mut damage = Damage::of(input);
        for (speaker, text) in probed {
            damage.hear_complaint(speaker, text);
        }
        damage.hear_format(format);
        damage.hear_stream(0);
        damage
    }

    /// How many of 1,000 frames count as damaged. Every fiftieth is a key frame.
    fn damaged(mut damage: Damage, complaint: &str, before_frame: usize) -> usize {
        let mut count = 0;
        for frame in 0..1000 {
            if frame == before_frame {
                damage.hear_complaint("h264", complaint);
            }
            damage.hear_frame(frame % 50 == 0);
            count += usize::from(damage.lasts());
        }
        count
    }

    #[test]
    fn damage_lasts_until_a_key_frame_that_the_complaint_cannot_be_about() {
        for (complaint, frame, expected) in [
            (BROKEN, 0, 50),
            (BROKEN, 10, 40),
            (BROKEN, 20, 80),
            ("non-existing PPS 0 referenced", 0, 0),
            ("co located POCs unavailable", 0, 0),
            ("co located POCs unavailable", 60, 40),
            ("unable to decode APP fields: Invalid data", 60, 0),
            ("corrupt input packet in stream 1", 60, 0),
            ("corrupt input packet in stream 0", 60, 40),
        ] {
            assert_eq!(
                damaged(open(Input::File, "mpegts", &[]), complaint, frame),
                expected,
                "{complaint}"
            );
        }
        assert_eq!(damaged(open(Input::FileWithoutStamps, "h264", &[]), BROKEN, 60), 940);
    }

    #[test]
    fn of_the_probing_only_the_containers_complaints_count() {
        let after =
            |speaker| damaged(open(Input::File, "flv", &[(speaker, "Packet mismatch")]), "", 1000);
        assert_eq!(["flv", "in#0/flv", "aac"].map(after), [450, 450, 0]);
    }
}
