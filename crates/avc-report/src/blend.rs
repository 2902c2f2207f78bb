//! The augmentation paper's Figure 4: a blend below its parents, as faces over the labels' curves.

use std::fmt::Write;

use avc_core::{Av, LabelScale};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Figure;
use super::plots::on_scale;
use super::svg::{Axis, COLOURS, Pen, Plot};
use super::text::{escape, wrapped};

const WIDTH: f64 = 880.0;
/// Where the plots' drawing area is.
const LEFT: f64 = 68.0;
const AREA: f64 = 794.0;
const NAME: f64 = 22.0;
/// Of a frame's features, so many are drawn.
const MOST_BARS: usize = 50;

/// One clip.
#[derive(Clone, Debug)]
pub struct BlendRow {
    /// Such as `source`.
    pub role: &'static str,
    /// What stands above it.
    pub name: String,
    /// Each frame's.
    pub labels: Av<Vec<f32>>,
    /// Evenly spread frames: their features, and their face as a JPEG file if it can be drawn.
    pub frames: Vec<(Vec<f32>, Option<Vec<u8>>)>,
}

/// A row of faces for each clip, or else of bars for its features, and then the labels of all.
pub fn blend(title: &str, rows: &[BlendRow], scale: LabelScale) -> Figure {
    let features = rows
        .iter()
        .flat_map(|row| &row.frames)
        .flat_map(|(features, _)| features.iter().take(MOST_BARS));
    let largest = features.fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    let mut body = String::new();
    let mut top = 0.0;
    for row in rows {
        let name = wrapped(&format!("{}: {}", row.role, row.name), AREA).swap_remove(0);
        _ = write!(body, r#"<text x="{LEFT}" y="{}">{}</text>"#, top + NAME - 6.0, escape(&name));
        top += NAME;
        let side = AREA / row.frames.len().max(1) as f64;
        for (place, (features, face)) in (0..).map(f64::from).zip(&row.frames) {
            let x = LEFT + place * side;
            match face {
                Some(jpeg) => {
                    _ = write!(
                        body,
                        r#"<image x="{x:.1}" y="{top:.1}" width="{side:.1}" height="{side:.1}" href="data:image/jpeg;base64,{}"/>"#,
                        BASE64_STANDARD.encode(jpeg)
                    )
                }
                None => body += &bars(features, largest, [x, top], side),
            }
        }
        top += side;
    }
    let body =
        format!(r#"<rect class="paper" width="{WIDTH}" height="{top}" fill="white"/>{body}"#);
    let mut figure =
        Figure { title: title.to_owned(), width: WIDTH, height: top, body, has_data: true };
    for dimension in [avc_core::Dimension::Valence, avc_core::Dimension::Arousal] {
        let frames = rows.iter().map(|row| row.labels.valence.len()).max().unwrap_or(0);
        let x = Axis::counting("frame (number)", 0.0, frames as f64);
        let mut plot = Plot::of_size(
            &format!("Labels of {dimension}"),
            x,
            on_scale(dimension.name(), scale),
            [WIDTH, 130.0],
        );
        for (series, row) in rows.iter().enumerate() {
            let values = dimension.of(row.labels.as_ref()).iter().map(|&value| f64::from(value));
            plot.line(
                (0..).map(f64::from).zip(values).step_by(super::thinning(frames)),
                Pen::of_series(series),
            );
            plot.key(row.role, Pen::of_series(series));
        }
        figure = figure.above(plot.finish());
    }
    figure
}

fn bars(features: &[f32], largest: f32, [x, y]: [f64; 2], side: f64) -> String {
    let shown = &features[..features.len().min(MOST_BARS)];
    let step = 0.9 * side / shown.len() as f64;
    let middle = y + side / 2.0;
    let mut path = String::new();
    for (place, value) in (0..).map(f64::from).zip(shown).filter(|(_, value)| value.is_finite()) {
        _ = write!(
            path,
            "M{:.1} {middle:.1}v{:.1}",
            x + 0.05 * side + place * step,
            -0.45 * side * f64::from(value / largest)
        );
    }
    format!(
        r##"<rect x="{x:.1}" y="{y:.1}" width="{side:.1}" height="{side:.1}" fill="none" stroke="#e0e0e0"/><path d="{path}" stroke="{}" stroke-width="{:.1}"/>"##,
        COLOURS[0],
        0.8 * step
    )
}
