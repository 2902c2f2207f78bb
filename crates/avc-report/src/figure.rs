//! A finished drawing.

use super::text::escape;

/// A finished plot.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(crate) title: String,
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) body: String,
    /// A page leaves out a plot that has nothing but its axes.
    pub(crate) has_data: bool,
}

impl Figure {
    /// The SVG text, for a file or for part of a page.
    pub fn svg(&self) -> String {
        let Self { title, width, height, body, .. } = self;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"13\" \
             role=\"img\"><title>{}</title>{body}</svg>",
            escape(title)
        )
    }

    /// Joins it with another figure below it.
    pub(crate) fn above(self, lower: Self) -> Self {
        let body = format!(
            r#"{}<g transform="translate(0 {})">{}</g>"#,
            self.body, self.height, lower.body
        );
        Self { body, height: self.height + lower.height, ..self }
    }

    /// Joins it with another figure on its right.
    pub(crate) fn beside(self, right: Self) -> Self {
        Self {
            title: format!("{}; {}", self.title, right.title),
            body: format!(
                r#"{}<g transform="translate({})">{}</g>"#,
                self.body, self.width, right.body
            ),
            width: self.width + right.width,
            height: self.height.max(right.height),
            has_data: self.has_data || right.has_data,
        }
    }
}
