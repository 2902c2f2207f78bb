//! The colours of a person's skin and clothes. Many people share them, but they hold while the head turns.

use crate::input::{Edge, Region};
use crate::{Face, Image};

/// Landmarks on the forehead, the nose and the cheeks.
const SKIN: [usize; 9] = [108, 151, 337, 6, 4, 117, 346, 50, 280];
const CHIN: usize = 152;
/// What a difference of 1 in the logarithms of these adds to the distance.
const SKIN_WEIGHT: f32 = 1.5;
const CLOTHES_WEIGHT: f32 = 0.25;
/// In one light, one person's tones stay within this distance.
const STEADY: f32 = 0.45;

/// The logarithms of red, green and blue, so that dimmer light only subtracts a constant.
type Colour = [f32; 3];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tones([f32; 5]);

impl Tones {
    pub(super) fn of(image: &Image, face: &Face, radius: f32) -> Self {
        let skin = median(SKIN.map(|point| colour_at(image, face.point(point), 0.12 * radius)));
        // Straight below the chin, since the body does not turn with the head.
        let [x, y] = face.point(CHIN);
        let places = [[-1.2, 1.2], [0.0, 1.2], [1.2, 1.2], [-1.2, 1.7], [0.0, 1.7], [1.2, 1.7]];
        let clothes = median(places.map(|[across, down]| {
            colour_at(image, [x + across * radius, y + down * radius], 0.4 * radius)
        }));

        let [skin_red, skin_green, skin_blue] = skin;
        let [red, green, blue] = [0, 1, 2].map(|channel| clothes[channel] - skin[channel]);
        Self([
            SKIN_WEIGHT * (skin_red - skin_green),
            SKIN_WEIGHT * (skin_blue - skin_green),
            CLOTHES_WEIGHT * (red + green + blue) / 3.0,
            CLOTHES_WEIGHT * 2.0 * (red - green),
            CLOTHES_WEIGHT * 2.0 * (blue - green),
        ])
    }

    /// Whether they may be one person's, in one light.
    pub(super) fn agree_with(self, other: Self) -> bool {
        let differences = self.0.iter().zip(other.0).map(|(own, other)| (own - other).abs());
        differences.sum::<f32>() <= STEADY
    }
}

fn colour_at(image: &Image, centre: [f32; 2], side: f32) -> Colour {
    let pixels = Region { centre, side, angle: 0.0 }.sample(image, 4, Edge::Repeat, 0.0);
    [0, 1, 2].map(|channel| {
        let mean = pixels.iter().map(|pixel| pixel[channel]).sum::<f32>() / pixels.len() as f32;
        // The constant keeps the noise of dark pixels small.
        (mean + 0.05).ln()
    })
}

fn median<const N: usize>(colours: [Colour; N]) -> Colour {
    [0, 1, 2].map(|channel| {
        let mut values = colours.map(|colour| colour[channel]);
        values.sort_by(f32::total_cmp);
        values[N / 2]
    })
}
