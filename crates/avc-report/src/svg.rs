//! A plot with axes, as SVG text. Its title, legend and names are wrapped, and never cut off.

use std::fmt::Write;

use super::Figure;
use super::text::{escape, width_of, wrapped};

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 230.0;
const LINE: f64 = 17.0;
/// The room left of the drawing area, and around it elsewhere.
const LEFT: f64 = 68.0;
const MARGIN: f64 = 18.0;
const BELOW: f64 = 46.0;
/// The height of a row's mark, below its name.
const MARK: f64 = 28.0;
const GRID: &str = "#e0e0e0";
pub(crate) const INK: &str = "black";
/// Okabe and Ito's colours, which the colour-blind can tell apart.
pub(crate) const COLOURS: [&str; 6] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// These tell the series apart in grey print.
const DASHES: [&str; 5] = ["none", "7 4", "1 4", "10 4 1 4", "3 3"];

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    colour: &'static str,
    dashes: &'static str,
    pub(crate) width: f64,
}

impl Pen {
    pub(crate) fn solid(colour: &'static str, width: f64) -> Self {
        Self { colour, dashes: DASHES[0], width }
    }

    /// A different pen for each of 30 series.
    pub(crate) fn of_series(series: usize) -> Self {
        Self {
            colour: COLOURS[series % COLOURS.len()],
            dashes: DASHES[series % DASHES.len()],
            width: 1.7,
        }
    }

    fn draw(self, path: &str) -> String {
        let Self { colour, dashes, width } = self;
        format!(
            "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" \
             stroke-dasharray=\"{dashes}\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/>"
        )
    }
}

/// How a point is drawn.
#[derive(Clone, Copy)]
pub(crate) enum Marker {
    Dot(f64),
    Cross,
}

impl Marker {
    fn draw(self, places: impl Iterator<Item = (f64, f64)>) -> String {
        match self {
            Self::Dot(radius) => {
                let dots: String = places
                    .map(|(x, y)| format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#))
                    .collect();
                format!(
                    r#"<g fill="{}" fill-opacity="{}">{dots}</g>"#,
                    COLOURS[0],
                    (radius / 4.0).min(1.0)
                )
            }
            Self::Cross => {
                let crosses: String = places
                    .map(|(x, y)| format!("M{:.1} {:.1}l5 5m0 -5l-5 5", x - 2.5, y - 2.5))
                    .collect();
                Pen::solid(COLOURS[1], 1.0).draw(&crosses)
            }
        }
    }
}

/// An axis's title, with its unit, and its range.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    title: String,
    pub(crate) low: f64,
    pub(crate) high: f64,
    /// Whether only whole numbers are marked.
    counts: bool,
    /// What stands at 0, 1 and so on, in place of numbers.
    names: Vec<String>,
}

impl Axis {
    pub(crate) fn new(title: &str, low: f64, high: f64) -> Self {
        Self {
            title: title.to_owned(),
            low,
            high: if high > low { high } else { low + 1.0 },
            counts: false,
            names: Vec::new(),
        }
    }

    /// A name that is too long for its place is cut.
    pub(crate) fn of_names(title: &str, names: &[String]) -> Self {
        let room = (300.0 / names.len() as f64).max(96.0);
        let fitted = |name: &String| match &wrapped(name, room)[..] {
            [first, _, ..] => format!("{}…", first.trim_end()),
            _ => name.clone(),
        };
        Self {
            names: names.iter().map(fitted).collect(),
            ..Self::new(title, -0.5, names.len() as f64 - 0.5)
        }
    }

    pub(crate) fn counting(title: &str, low: f64, high: f64) -> Self {
        Self { counts: true, ..Self::new(title, low, high) }
    }

    pub(crate) fn around(title: &str, values: impl Iterator<Item = f64>) -> Self {
        let mut low = f64::NAN;
        let mut high = f64::NAN;
        for value in values {
            low = low.min(value);
            high = high.max(value);
        }
        match high - low {
            span if span > 0.0 && span.is_finite() => {
                Self::new(title, low - span / 25.0, high + span / 25.0)
            }
            0.0 => Self::new(title, low - 0.5, low + 0.5),
            _ => Self::new(title, 0.0, 1.0),
        }
    }

    fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Round values, with their text.
    fn ticks(&self) -> Vec<(f64, String)> {
        if !self.names.is_empty() {
            return (0..).map(f64::from).zip(self.names.iter().cloned()).collect();
        }
        let finest = if self.counts { 1.0 } else { 0.0 };
        let rough = ((self.high - self.low) / 5.0).max(finest);
        let power = 10f64.powf(rough.log10().floor());
        let round_steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        let step = round_steps.into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let digits = (-step.log10()).ceil().clamp(0.0, 12.0) as usize;
        let first = (self.low / step).ceil() as i64;
        let last = (self.high / step).floor() as i64;
        let values = (first..=last).take(12).map(|tick| tick as f64 * step);
        values.map(|value| (value, format!("{value:.digits$}"))).collect()
    }
}

/// A figure that is being drawn. Its heights count from the top of the drawing area.
pub(crate) struct Plot {
    title: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    left: f64,
    width: f64,
    height: f64,
    body: String,
    /// Whether anything but its grid is drawn.
    has_data: bool,
    /// Where the next entry of the legend starts.
    key_x: f64,
    key_line: usize,
}

impl Plot {
    pub(crate) fn new(title: &str, x: Axis, y: Axis) -> Self {
        Self::of_size(title, x, y, [WIDTH, HEIGHT])
    }

    /// `size` is the whole width, and the drawing area's height.
    pub(crate) fn of_size(title: &str, x: Axis, y: Axis, size: [f64; 2]) -> Self {
        let mut plot = Self::framed(title, x, y, LEFT, size);
        for (value, text) in plot.y.ticks() {
            plot.rule([(plot.x.low, value), (plot.x.high, value)], Pen::solid(GRID, 1.0));
            plot.text(LEFT - 6.0, plot.y_pixel(value) + 4.0, "end", &text);
        }
        let middle = plot.height / 2.0;
        let title = escape(&plot.y.title);
        _ = write!(
            plot.body,
            "<text transform=\"translate(15 {middle}) rotate(-90)\" \
             text-anchor=\"middle\">{title}</text>"
        );
        plot
    }

    /// A plot with a row for each name, which stands above it. Gives each row's y, on an axis of pixels.
    pub(crate) fn with_rows(title: &str, x: Axis, names: &[&str]) -> (Self, Vec<f64>) {
        let names: Vec<Vec<String>> =
            names.iter().map(|name| wrapped(name, WIDTH - 2.0 * MARGIN)).collect();
        let height: f64 = names.iter().map(|lines| LINE * lines.len() as f64 + MARK).sum();
        let mut plot = Self::framed(title, x, Axis::new("", -height, 0.0), MARGIN, [WIDTH, height]);
        let mut rows = Vec::new();
        let mut depth = 0.0;
        for lines in names {
            for line in lines {
                depth += LINE;
                plot.text(MARGIN, depth - 3.0, "start", &line);
            }
            // Nearer to its own name than to the next.
            rows.push(-depth - MARK / 3.0);
            depth += MARK;
        }
        (plot, rows)
    }

    fn framed(title: &str, x: Axis, y: Axis, left: f64, [width, height]: [f64; 2]) -> Self {
        let title = title.to_owned();
        let mut plot = Self {
            title,
            x,
            y,
            left,
            width,
            height,
            body: String::new(),
            has_data: false,
            key_x: MARGIN,
            key_line: 0,
        };
        for (value, text) in plot.x.ticks() {
            plot.rule([(value, plot.y.low), (value, plot.y.high)], Pen::solid(GRID, 1.0));
            let half = width_of(&text) / 2.0;
            let centre = plot.x_pixel(value).min(width - half).max(half);
            plot.text(centre, height + LINE, "middle", &text);
        }
        let centre = (left + width - MARGIN) / 2.0;
        plot.text(centre, height + BELOW - 9.0, "middle", &plot.x.title.clone());
        plot
    }

    fn x_pixel(&self, x: f64) -> f64 {
        self.left + self.x.share(x) * (self.width - MARGIN - self.left)
    }

    fn y_pixel(&self, y: f64) -> f64 {
        (1.0 - self.y.share(y)) * self.height
    }

    fn at(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (self.x_pixel(x), self.y_pixel(y))
    }

    fn text(&mut self, x: f64, y: f64, anchor: &str, text: &str) {
        _ = write!(
            self.body,
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#,
            escape(text)
        );
    }

    /// A line that helps to read the plot, and is none of its data.
    pub(crate) fn rule(&mut self, ends: [(f64, f64); 2], pen: Pen) {
        let had_data = self.has_data;
        self.line(ends, pen);
        self.has_data = had_data;
    }

    /// A NaN breaks the line.
    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = (f64, f64)>, pen: Pen) {
        let mut path = String::new();
        let mut is_drawing = false;
        for point in points {
            let (x, y) = self.at(point);
            match (y.is_finite(), is_drawing) {
                (true, true) => _ = write!(path, "L{x:.1} {y:.1}"),
                (true, false) => _ = write!(path, "M{x:.1} {y:.1}h0"),
                (false, _) => {}
            }
            is_drawing = y.is_finite();
        }
        self.has_data |= !path.is_empty();
        self.body += &pen.draw(&path);
    }

    pub(crate) fn points(&mut self, points: impl IntoIterator<Item = (f64, f64)>, marker: Marker) {
        let places = Vec::from_iter(
            points.into_iter().map(|point| self.at(point)).filter(|(x, y)| (x + y).is_finite()),
        );
        self.has_data |= !places.is_empty();
        self.body += &marker.draw(places.into_iter());
    }

    /// Fills the shape with these corners.
    pub(crate) fn area(
        &mut self,
        corners: impl Iterator<Item = (f64, f64)>,
        colour: &str,
        opacity: f64,
    ) {
        let points: String =
            corners.map(|corner| self.at(corner)).map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        if !points.is_empty() {
            self.has_data = true;
            _ = write!(
                self.body,
                r#"<polygon points="{points}" fill="{colour}" fill-opacity="{opacity}"/>"#
            );
        }
    }

    pub(crate) fn bar(&mut self, corner: (f64, f64), opposite: (f64, f64), colour: &str) {
        self.has_data = true;
        let (x1, y1) = self.at(corner);
        let (x2, y2) = self.at(opposite);
        let x = x1.min(x2);
        let y = y1.min(y2);
        let width = (x1 - x2).abs();
        let height = (y1 - y2).abs();
        _ = write!(
            self.body,
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" \
             fill=\"{colour}\" stroke=\"white\" stroke-width=\"0.5\"/>"
        );
    }

    /// Shades the whole height between two values of x. The name stands in one of the top lines, as far as it fits.
    pub(crate) fn band(&mut self, [from, to]: [f64; 2], colour: &str, name: &str, line: usize) {
        let left = self.x_pixel(from);
        let width = (self.x_pixel(to) - left).max(1.0);
        let height = self.height;
        _ = write!(
            self.body,
            "<rect x=\"{left:.1}\" width=\"{width:.1}\" height=\"{height}\" fill=\"{colour}\" \
             fill-opacity=\"0.2\" stroke=\"{colour}\"><title>{}</title></rect>",
            escape(name)
        );
        if width > 30.0 {
            let lines = wrapped(name, width - 12.0);
            let more = if lines.len() > 1 { "…" } else { "" };
            let baseline = LINE * (line + 1) as f64 - 3.0;
            self.text(left + 3.0, baseline, "start", &format!("{}{more}", lines[0]));
        }
    }

    /// Adds a line to the legend.
    pub(crate) fn key(&mut self, name: &str, pen: Pen) {
        let (x, y) = self.add_key(name);
        self.body += &pen.draw(&format!("M{x:.1} {y}h26"));
    }

    /// Adds a band to the legend.
    pub(crate) fn band_key(&mut self, name: &str, colour: &str) {
        let (x, y) = self.add_key(name);
        let top = y - 6.0;
        _ = write!(
            self.body,
            r#"<rect x="{x:.1}" y="{top}" width="26" height="12" fill="{colour}" fill-opacity="0.2" stroke="{colour}"/>"#
        );
    }

    /// Adds a point to the legend.
    pub(crate) fn marker_key(&mut self, name: &str, marker: Marker) {
        let (x, y) = self.add_key(name);
        self.body += &marker.draw([(x + 20.0, y)].into_iter());
    }

    /// Writes a name into the legend, and gives the place for its line or point.
    fn add_key(&mut self, name: &str) -> (f64, f64) {
        let sample = 32.0;
        let lines = wrapped(name, self.width - 2.0 * MARGIN - sample);
        let mut x = self.key_x;
        let mut line = self.key_line;
        if x > MARGIN && x + sample + width_of(name) > self.width - MARGIN {
            x = MARGIN;
            line += 1;
        }
        let y = self.height + BELOW + LINE * (line as f64 + 0.5);
        for (below, text) in (0..).map(f64::from).zip(&lines) {
            self.text(x + sample, y + 4.0 + LINE * below, "start", text);
        }
        self.key_x = x + sample + width_of(name) + 8.0;
        self.key_line = line + lines.len() - 1;
        (x, y)
    }

    pub(crate) fn finish(self) -> Figure {
        // Bold letters are wider.
        let titles = wrapped(&self.title, 0.87 * (self.width - MARGIN));
        let top = LINE * titles.len() as f64 + 14.0;
        let has_legend = self.key_x > MARGIN;
        let legend = if has_legend { LINE * (self.key_line + 1) as f64 + 4.0 } else { 0.0 };
        let width = self.width;
        let height = top + self.height + BELOW + legend;
        let mut body =
            format!(r#"<rect class="paper" width="{width}" height="{height}" fill="white"/>"#);
        for (line, text) in (1..).map(f64::from).zip(&titles) {
            _ = write!(
                body,
                r#"<text x="{}" y="{}" text-anchor="middle" font-weight="bold">{}</text>"#,
                width / 2.0,
                LINE * line,
                escape(text)
            );
        }
        _ = write!(body, r#"<g transform="translate(0 {top})">{}</g>"#, self.body);
        Figure { title: self.title, width, height, body, has_data: self.has_data }
    }
}
