//! Blendshapes as a few bars with everyday names.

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

/// The bars that these features have, each with its columns.
#[derive(Clone, Debug, Default)]
pub(super) struct Movements(Vec<(&'static str, Vec<usize>)>);

impl Movements {
    pub(super) fn among(names: &[String]) -> Self {
        let mut bars = Vec::new();
        for (label, start) in BARS {
            let columns: Vec<usize> =
                (0..names.len()).filter(|&column| names[column].starts_with(start)).collect();
            if !columns.is_empty() {
                bars.push((label, columns));
            }
        }
        Self(bars)
    }

    /// Each bar's name and value.
    pub(super) fn of(&self, features: &[f32]) -> Vec<(&'static str, f32)> {
        let mean = |columns: &[usize]| {
            let sum: f32 = columns.iter().filter_map(|&column| features.get(column)).sum();
            sum / columns.len() as f32
        };
        self.0.iter().map(|(label, columns)| (*label, mean(columns))).collect()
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
    }
}
