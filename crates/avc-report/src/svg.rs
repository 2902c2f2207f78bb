//! A plot with axes, as SVG text.

use std::fmt::Write;

pub(crate) const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 320.0;
const TOP: f64 = 30.0;
const BOTTOM: f64 = 44.0;
const ROW: f64 = 22.0;
/// Okabe and Ito's colours, which the colour-blind can tell apart.
pub(crate) const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];

/// Text that stays text in HTML and SVG. XML has no way to write most control characters.
pub(crate) fn escape(text: &str) -> String {
    let printable = text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    );
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() > most {
        text.chars().take(most - 1).chain(['…']).collect()
    } else {
        text.to_owned()
    }
}

/// An axis's title and range.
#[derive(Clone, Copy)]
pub(crate) struct Axis<'a>(pub(crate) &'a str, pub(crate) f64, pub(crate) f64);

impl<'a> Axis<'a> {
    pub(crate) fn around(title: &'a str, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values
            .fold((f64::NAN, f64::NAN), |(low, high), value| (low.min(value), high.max(value)));
        match high - low {
            span if span > 0.0 && span.is_finite() => {
                Self(title, low - span / 25.0, high + span / 25.0)
            }
            0.0 => Self(title, low - 0.5, low + 0.5),
            _ => Self(title, 0.0, 1.0),
        }
    }

    fn share(self, value: f64) -> f64 {
        ((value - self.1) / (self.2 - self.1)).clamp(0.0, 1.0)
    }

    /// Round values, with their text.
    fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let rough = (self.2 - self.1) / 6.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * power);
        let digits = (-step.log10()).ceil().clamp(0.0, 12.0) as usize;
        ((self.1 / step).ceil() as i64..=(self.2 / step).floor() as i64)
            .take(12)
            .map(move |tick| (tick as f64 * step, format!("{:.digits$}", tick as f64 * step)))
    }
}

pub(crate) struct Plot<'a> {
    x: Axis<'a>,
    y: Axis<'a>,
    left: f64,
    right: f64,
    width: f64,
    height: f64,
    keys: usize,
    body: String,
}

impl<'a> Plot<'a> {
    /// `has_keys` leaves room on the right for [`key`](Self::key).
    pub(crate) fn new(title: &str, x: Axis<'a>, y: Axis<'a>, has_keys: bool) -> Self {
        Self::of_size(title, x, y, has_keys, [WIDTH, HEIGHT])
    }

    pub(crate) fn of_size(
        title: &str,
        x: Axis<'a>,
        y: Axis<'a>,
        has_keys: bool,
        size: [f64; 2],
    ) -> Self {
        let mut plot = Self::framed(title, x, y, (64.0, if has_keys { 88.0 } else { 16.0 }), size);
        for (value, text) in y.ticks() {
            plot.line([(x.1, value), (x.2, value)], "#e6e6e6", 1.0);
            plot.text(plot.left - 6.0, plot.at((0.0, value)).1 + 4.0, "end", &text);
        }
        _ = write!(
            plot.body,
            r#"<text transform="translate(14 {}) rotate(-90)" text-anchor="middle">{}</text>"#,
            (TOP + plot.height - BOTTOM) / 2.0,
            escape(y.0)
        );
        plot
    }

    /// Named rows from the top down, the first at y = 0.
    pub(crate) fn with_rows(title: &str, x: Axis<'a>, names: &[&str]) -> Self {
        let rows = names.len() as f64;
        let mut plot = Self::framed(
            title,
            x,
            Axis("", rows - 0.5, -0.5),
            (120.0, 16.0),
            [WIDTH, TOP + BOTTOM + ROW * rows.max(3.0)],
        );
        for (row, name) in names.iter().enumerate() {
            plot.text(
                plot.left - 6.0,
                plot.at((0.0, row as f64)).1 + 4.0,
                "end",
                &shortened(name, 17),
            );
        }
        plot
    }

    fn framed(
        title: &str,
        x: Axis<'a>,
        y: Axis<'a>,
        (left, right): (f64, f64),
        [width, height]: [f64; 2],
    ) -> Self {
        let body = format!(
            r#"<title>{}</title><rect width="{width}" height="{height}" fill="white"/><text x="{}" y="18" text-anchor="middle" font-weight="bold">{}</text>"#,
            escape(title),
            width / 2.0,
            escape(&shortened(title, 56))
        );
        let mut plot = Self { x, y, left, right: width - right, width, height, keys: 0, body };
        for (value, text) in x.ticks() {
            plot.line([(value, y.1), (value, y.2)], "#e6e6e6", 1.0);
            plot.text(plot.at((value, 0.0)).0, height - BOTTOM + 16.0, "middle", &text);
        }
        plot.text((plot.left + plot.right) / 2.0, height - 8.0, "middle", x.0);
        plot
    }

    fn at(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (
            self.left + self.x.share(x) * (self.right - self.left),
            TOP + (1.0 - self.y.share(y)) * (self.height - TOP - BOTTOM),
        )
    }

    fn text(&mut self, x: f64, y: f64, anchor: &str, text: &str) {
        _ = write!(
            self.body,
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#,
            escape(text)
        );
    }

    /// A NaN breaks the line.
    pub(crate) fn line(
        &mut self,
        points: impl IntoIterator<Item = (f64, f64)>,
        colour: &str,
        width: f64,
    ) {
        let (mut path, mut drawing) = (String::new(), false);
        for point in points {
            let (x, y) = self.at(point);
            if std::mem::replace(&mut drawing, y.is_finite()) && drawing {
                _ = write!(path, "L{x:.1} {y:.1}");
            } else if drawing {
                _ = write!(path, "M{x:.1} {y:.1}h0");
            }
        }
        _ = write!(
            self.body,
            r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"/>"#
        );
    }

    pub(crate) fn dots(
        &mut self,
        points: impl IntoIterator<Item = (f64, f64)>,
        colour: &str,
        radius: f64,
        opacity: f64,
    ) {
        _ = write!(self.body, r#"<g fill="{colour}" fill-opacity="{opacity}">"#);
        for point in points {
            let (x, y) = self.at(point);
            _ = write!(self.body, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#);
        }
        self.body += "</g>";
    }

    pub(crate) fn bar(&mut self, corner: (f64, f64), opposite: (f64, f64), colour: &str) {
        let (a, b) = (self.at(corner), self.at(opposite));
        _ = write!(
            self.body,
            r#"<rect x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}" fill="{colour}" stroke="white" stroke-width="0.5"/>"#,
            a.0.min(b.0),
            a.1.min(b.1),
            (a.0 - b.0).abs(),
            (a.1 - b.1).abs()
        );
    }

    /// Shades the whole height between two values of x. The name stands in one of the top lines, as far as it fits.
    pub(crate) fn band(&mut self, [from, to]: [f64; 2], colour: &str, name: &str, line: usize) {
        let [left, right] = [from, to].map(|x| self.at((x, 0.0)).0);
        _ = write!(
            self.body,
            r#"<rect x="{left:.1}" y="{TOP}" width="{:.1}" height="{}" fill="{colour}" fill-opacity="0.2"><title>{}</title></rect>"#,
            (right - left).max(1.0),
            self.height - TOP - BOTTOM,
            escape(name)
        );
        let letters = ((right - left) / 7.0) as usize;
        if letters >= 3 {
            self.text(
                left + 3.0,
                TOP + 13.0 * (line + 1) as f64,
                "start",
                &shortened(name, letters),
            );
        }
    }

    /// Adds a line to the legend.
    pub(crate) fn key(&mut self, name: &str, colour: &str) {
        let y = TOP + 8.0 + 16.0 * self.keys as f64;
        _ = write!(
            self.body,
            r#"<circle cx="{}" cy="{y}" r="4" fill="{colour}"/>"#,
            self.right + 10.0
        );
        self.text(self.right + 18.0, y + 4.0, "start", &shortened(name, 10));
        self.keys += 1;
    }

    pub(crate) fn finish(self) -> String {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" role="img">{2}</svg>"#,
            self.width, self.height, self.body
        )
    }
}

/// Two plots of the usual height as one file.
pub(crate) fn side_by_side([left, right]: [String; 2]) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{HEIGHT}">{left}<g transform="translate({WIDTH})">{right}</g></svg>"#,
        2.0 * WIDTH
    )
}
