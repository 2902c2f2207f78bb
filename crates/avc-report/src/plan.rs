//! A plan of the picture that says who is where, and shows no face.

use std::fmt::Write;

use super::Figure;
use super::svg::COLOURS;
use super::text::{escape, width_of, wrapped};

/// The largest width and height of the plan.
const ROOM: [f64; 2] = [420.0, 300.0];
const MARGIN: f64 = 12.0;
const TOP: f64 = 28.0;
const LINE: f64 = 17.0;

/// One person's box, in the picture's pixels.
#[derive(Clone, Debug)]
pub struct Place {
    /// What stands by it.
    pub name: String,
    /// Its left and its top.
    pub corner: [f64; 2],
    /// Its width and its height.
    pub size: [f64; 2],
}

/// The picture's outline with each box. Names that would overlap move down.
pub fn plan(title: &str, picture: [u32; 2], places: &[Place]) -> Figure {
    let [across, down] = picture.map(f64::from);
    let scale = (ROOM[0] / across).min(ROOM[1] / down);
    let width = ROOM[0] + 2.0 * MARGIN;
    let origin = [(width - scale * across) / 2.0, TOP];
    let mut body = format!(
        r#"<text x="{}" y="{LINE}" text-anchor="middle" font-weight="bold">{}</text><rect x="{:.1}" y="{TOP}" width="{:.1}" height="{:.1}" fill="none" stroke="black"/>"#,
        width / 2.0,
        escape(title),
        origin[0],
        scale * across,
        scale * down
    );
    let mut names: Vec<[f64; 3]> = Vec::new();
    for (place, colour) in places.iter().zip(COLOURS.iter().cycle()) {
        let [x, y] = [0, 1].map(|axis| origin[axis] + scale * place.corner[axis].max(0.0));
        let [wide, high] = place.size.map(|side| scale * side);
        let name = wrapped(&place.name, 200.0).swap_remove(0);
        let half = width_of(&name) / 2.0;
        let centre = (x + wide / 2.0).clamp(half, width - half);
        let mut baseline = y + high + LINE;
        while names.iter().any(|[other, reach, line]| {
            (other - centre).abs() < reach + half && (line - baseline).abs() < LINE
        }) {
            baseline += LINE;
        }
        names.push([centre, half, baseline]);
        _ = write!(
            body,
            r#"<g fill="{colour}" stroke="{colour}"><rect x="{x:.1}" y="{y:.1}" width="{wide:.1}" height="{high:.1}" fill-opacity="0.2"/><path d="M{:.1} {:.1}L{centre:.1} {:.1}"/></g><text x="{centre:.1}" y="{baseline:.1}" text-anchor="middle">{}</text>"#,
            x + wide / 2.0,
            y + high,
            baseline - 12.0,
            escape(&name)
        );
    }
    let height =
        names.iter().map(|[_, _, baseline]| *baseline).fold(TOP + scale * down, f64::max) + MARGIN;
    let body =
        format!(r#"<rect class="paper" width="{width}" height="{height:.0}" fill="white"/>{body}"#);
    Figure {
        title: title.to_owned(),
        width,
        height: height.round(),
        body,
        has_data: !places.is_empty(),
    }
}
