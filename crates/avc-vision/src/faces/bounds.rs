use serde::Serialize;

use crate::input::Region;

/// An upright box, in pixels from the image's top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    /// Its left edge.
    pub x: f32,
    /// Its top edge.
    pub y: f32,
    /// Its width.
    pub width: f32,
    /// Its height.
    pub height: f32,
}

impl Bounds {
    /// The box of a face that is not seen.
    pub const NAN: Self = Self { x: f32::NAN, y: f32::NAN, width: f32::NAN, height: f32::NAN };

    pub(crate) fn around(points: impl Iterator<Item = [f32; 2]>) -> Self {
        // `min` and `max` pass over NaN, so the first point sets all four.
        let [mut left, mut top, mut right, mut bottom] = [f32::NAN; 4];
        for [x, y] in points {
            left = left.min(x);
            top = top.min(y);
            right = right.max(x);
            bottom = bottom.max(y);
        }
        Self { x: left, y: top, width: right - left, height: bottom - top }
    }

    pub(crate) fn centre(self) -> [f32; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    /// The mean of its sides.
    pub fn size(self) -> f32 {
        (self.width + self.height) / 2.0
    }

    /// The distance between the centres, in sizes of the larger.
    pub(crate) fn distance(self, other: Self) -> f32 {
        let [x, y] = self.centre();
        let [other_x, other_y] = other.centre();
        (x - other_x).hypot(y - other_y) / self.size().max(other.size())
    }

    /// Intersection over union.
    pub(crate) fn overlap(self, other: Self) -> f32 {
        let across = (self.x + self.width).min(other.x + other.width) - self.x.max(other.x);
        let down = (self.y + self.height).min(other.y + other.height) - self.y.max(other.y);
        let shared = across.max(0.0) * down.max(0.0);
        shared / (self.width * self.height + other.width * other.height - shared)
    }

    /// An upright square about its centre, of `factor` times its size.
    pub(crate) fn square(self, factor: f32) -> Region {
        Region { centre: self.centre(), side: factor * self.size(), angle: 0.0 }
    }

    /// Face Mesh's crop: 1.5 times the longer side, turned so that the eyes are level.
    pub(crate) fn levelled(self, [right_eye, left_eye]: [[f32; 2]; 2]) -> Region {
        let [right_x, right_y] = right_eye;
        let [left_x, left_y] = left_eye;
        Region {
            centre: self.centre(),
            side: 1.5 * self.width.max(self.height),
            angle: (left_y - right_y).atan2(left_x - right_x),
        }
    }
}
