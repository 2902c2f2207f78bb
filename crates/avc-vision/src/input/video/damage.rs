//! Which frames ffmpeg has patched up. It fills a damaged part with a guess, which later frames inherit until a key frame.

/// Complaints that leave the picture whole. Some cameras cause one in every frame, and some cuts cause the last two.
const NOT_OF_THE_PICTURE: [&str; 4] = ["APP fields", "SEI", "mmco", "co located POCs"];
/// What decoders say of a stream that starts between two key frames.
const OF_A_LATE_START: [&str; 6] = [
    "PPS",
    "decode_slice_header",
    "no frame!",
    "Invalid frame dimensions",
    "Could not find ref",
    "no keyframe",
];

/// Follows the complaints and the frames in the order of the log.
#[derive(Debug, Default)]
pub(super) struct Damage {
    /// A complaint may come so many frames before the one that it is about.
    lead: usize,
    decoded: usize,
    /// While there is damage: the number of the first frame that ends it if it is a key frame.
    ends_from: Option<usize>,
}

impl Damage {
    pub(super) fn new(lead: usize) -> Self {
        Self { lead, ..Self::default() }
    }

    pub(super) fn hear_complaint(&mut self, text: &str) {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        if says(&NOT_OF_THE_PICTURE) {
            return;
        }
        let starts_late = self.decoded == 0 && says(&OF_A_LATE_START);
        let ends_from = if starts_late { 0 } else { self.decoded + self.lead };
        self.ends_from = self.ends_from.max(Some(ends_from));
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The damaged ones among 12 frames, of which every fourth is a key frame.
    fn damaged_after(complaint: &str, before_frame: usize) -> Vec<usize> {
        let mut damage = Damage::new(3);
        let mut damaged = Vec::new();
        for frame in 0..12 {
            if frame == before_frame {
                damage.hear_complaint(complaint);
            }
            damage.hear_frame(frame % 4 == 0);
            damaged.extend(damage.lasts().then_some(frame));
        }
        damaged
    }

    #[test]
    fn damage_lasts_until_a_key_frame_that_the_complaint_cannot_be_about() {
        assert_eq!(damaged_after("error while decoding MB 7 5", 1), [1, 2, 3]);
        assert_eq!(damaged_after("error while decoding MB 7 5", 3), [3, 4, 5, 6, 7]);
        assert_eq!(damaged_after("error while decoding MB 7 5", 0), [0, 1, 2, 3]);
        assert!(damaged_after("non-existing PPS 0 referenced", 0).is_empty());
        assert!(damaged_after("unable to decode APP fields: Invalid data", 5).is_empty());
    }
}
