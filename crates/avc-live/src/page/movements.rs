//! Blendshapes, or the shares of SigLIP's words, as a few bars with everyday names.

/// Each bar is the mean of the features whose names start like this, which joins left and right.
const BARS: [(&str, &str); 12] = [
    ("brow down", "browDown"),
    ("inner brow up", "browInnerUp"),
    ("outer brow up", "browOuterUp"),
    ("eyes wide", "eyeWide"),
    ("squint", "eyeSquint"),
    ("blink", "eyeBlink"),
    ("smile", "mouthSmile"),
    ("frown", "mouthFrown"),
    ("jaw open", "jawOpen"),
    ("upper lip up", "mouthUpperUp"),
    ("lips pressed", "mouthPress"),
    ("pucker", "mouthPucker"),
];

/// Each bar is the sum of these words' shares.
const WORD_BARS: [(&str, &[&str]); 8] = [
    (
        "neutral",
        &["neutral", "calm", "blank", "serious", "relaxed", "thoughtful", "expressionless"],
    ),
    (
        "smile",
        &[
            "happy",
            "smiling",
            "slightly_smiling",
            "laughing",
            "excited",
            "content",
            "cheerful",
            "pleased",
        ],
    ),
    ("surprised", &["surprised", "shocked", "amazed"]),
    (
        "sad",
        &[
            "sad",
            "unhappy",
            "crying",
            "depressed",
            "disappointed",
            "gloomy",
            "tearful",
            "sorrowful",
        ],
    ),
    ("angry", &["angry", "furious", "annoyed", "frowning"]),
    ("afraid", &["scared", "terrified", "anxious", "worried"]),
    ("disgusted", &["disgusted"]),
    ("tired", &["bored", "tired", "sleepy"]),
];

/// The bars that these features have, each with its columns and their weight.
#[derive(Clone, Debug, Default)]
pub(super) struct Movements(Vec<(&'static str, Vec<usize>, f32)>);

impl Movements {
    pub(super) fn among(names: &[String]) -> Self {
        let columns_where = |test: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..names.len()).filter(|&column| test(&names[column])))
        };
        let mut bars = Vec::new();
        for (label, start) in BARS {
            let columns = columns_where(&|name| name.starts_with(start));
            let weight = (columns.len() as f32).recip();
            bars.push((label, columns, weight));
        }
        for (label, words) in WORD_BARS {
            let is_own =
                |name: &str| name.strip_prefix("siglip_").is_some_and(|word| words.contains(&word));
            bars.push((label, columns_where(&is_own), 1.0));
        }
        bars.retain(|(_, columns, _)| !columns.is_empty());
        Self(bars)
    }

    /// Each bar's name and value.
    pub(super) fn of(&self, features: &[f32]) -> Vec<(&'static str, f32)> {
        let sum = |columns: &[usize]| -> f32 {
            columns.iter().filter_map(|&column| features.get(column)).sum()
        };
        self.0.iter().map(|(label, columns, weight)| (*label, weight * sum(columns))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn left_and_right_make_one_bar_and_other_features_none() {
        let names = ["mesh_0", "mouthSmileLeft", "mouthSmileRight", "jawOpen"].map(String::from);
        let bars = Movements::among(&names).of(&[9.0, 0.25, 0.75, 0.125]);
        assert_eq!(bars, [("smile", 0.5), ("jaw open", 0.125)]);
        let names = ["siglip_sad", "siglip_crying", "siglip_0"].map(String::from);
        assert_eq!(Movements::among(&names).of(&[0.25, 0.5, 9.0]), [("sad", 0.75)]);
    }
}
