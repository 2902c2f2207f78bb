//! Paints a face's triangles, with a depth buffer and one light.

use image::{Rgb, RgbImage};

use super::surface::{EYES, Part, TRIANGLES};

type Point = [f32; 3];

/// Towards the light, which is above, to the left and in front.
const LIGHT: Point = [-0.3, -0.4, -0.866];
/// Clay, which is nobody's skin.
const SKIN: Point = [186.0, 196.0, 208.0];
const LIP: Point = [176.0, 112.0, 122.0];
const DARK: Point = [40.0, 32.0, 44.0];
const BROW: Point = [72.0, 74.0, 88.0];
const WHITE: Point = [250.0; 3];
/// An iris's radius, in widths of its eye.
const IRIS: f32 = 0.22;

fn minus(one: Point, other: Point) -> Point {
    [0, 1, 2].map(|axis| one[axis] - other[axis])
}

fn dot(one: Point, other: Point) -> f32 {
    (0..3).map(|axis| one[axis] * other[axis]).sum()
}

fn cross([a, b, c]: Point, [x, y, z]: Point) -> Point {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}

/// Each landmark's brightness, by the mean direction of its triangles.
fn brightness(points: &[Point]) -> Vec<f32> {
    let mut normals = vec![[0.0; 3]; points.len()];
    for triangle in TRIANGLES.iter() {
        let [first, second, third] = triangle.corners.map(|corner| points[corner]);
        let normal = cross(minus(second, first), minus(third, first));
        for corner in triangle.corners {
            normals[corner] = [0, 1, 2].map(|axis| normals[corner][axis] + normal[axis]);
        }
    }
    let lit =
        |normal: Point| 0.35 + 0.7 * (dot(normal, LIGHT) / dot(normal, normal).sqrt()).max(0.0);
    normals.into_iter().map(lit).collect()
}

/// The `points` are in pixels, with their depth.
pub(super) fn paint(image: &mut RgbImage, points: &[Point]) {
    let brightness = brightness(points);
    let irises = EYES.map(|ring| {
        let [corner, other] = [ring[0], ring[8]].map(|corner| points[corner]);
        let centre = [0, 1]
            .map(|axis| ring.iter().map(|&own| points[own][axis]).sum::<f32>() / ring.len() as f32);
        (centre, IRIS * dot(minus(corner, other), minus(corner, other)).sqrt())
    });
    let [columns, rows] = pixels_around(points, image);
    let mut depths = vec![f32::INFINITY; columns.len() * rows.len()];

    for triangle in TRIANGLES.iter() {
        let corners = triangle.corners.map(|corner| points[corner]);
        let [own_columns, own_rows] = pixels_around(&corners, image);
        for (x, y) in own_rows.flat_map(|y| own_columns.clone().map(move |x| (x, y))) {
            let pixel = [x as f32 + 0.5, y as f32 + 0.5];
            let Some(shares) = shares_at(pixel, corners) else { continue };
            let depth = dot(shares, corners.map(|[_, _, depth]| depth));
            let nearest = &mut depths
                [(y - rows.start) as usize * columns.len() + (x - columns.start) as usize];
            if depth > *nearest {
                continue;
            }
            *nearest = depth;
            let light = dot(shares, triangle.corners.map(|corner| brightness[corner]));
            let colour = match triangle.part {
                Part::Skin => SKIN.map(|value| light * value),
                Part::Lip => LIP.map(|value| light * value),
                Part::Brow => BROW,
                Part::Mouth => DARK,
                Part::Eye(eye) => {
                    let ([across, down], radius) = irises[eye];
                    if (pixel[0] - across).hypot(pixel[1] - down) < radius { DARK } else { WHITE }
                }
            };
            image[(x, y)] = Rgb(colour.map(|value| value as u8));
        }
    }
}

/// The columns and the rows of the image that these points span.
fn pixels_around(points: &[Point], image: &RgbImage) -> [std::ops::Range<u32>; 2] {
    [(0, image.width()), (1, image.height())].map(|(axis, side)| {
        let places = || points.iter().map(|point| point[axis]);
        let first = places().fold(f32::INFINITY, f32::min) as u32;
        let end = places().fold(0.0, f32::max).ceil() as u32;
        first.min(side)..end.min(side)
    })
}

/// Each corner's share in a pixel, if that lies in their triangle.
fn shares_at([x, y]: [f32; 2], [first, second, third]: [Point; 3]) -> Option<Point> {
    let area = |from: Point, to: Point| (from[0] - x) * (to[1] - y) - (to[0] - x) * (from[1] - y);
    let areas = [area(second, third), area(third, first), area(first, second)];
    let whole: f32 = areas.iter().sum();
    let shares = areas.map(|own| own / whole);
    shares.iter().all(|share| (-1e-4..=1.001).contains(share)).then_some(shares)
}
