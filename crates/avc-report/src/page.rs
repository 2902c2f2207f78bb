//! One HTML file that needs nothing else.

use std::fmt::Write;

use super::Figure;
use super::text::escape;

/// A wider figure scrolls in a narrow window, where it would else shrink until nobody could read it.
const WIDEST_SHRINKING: f64 = 450.0;

/// A table's lines, of which the first is the header.
pub type Lines = Vec<Vec<String>>;

/// A page that is being written. It keeps its tables and figures, so that each can be a file too.
#[derive(Debug)]
pub struct Page {
    html: String,
    tables: Vec<(String, Lines)>,
    figures: Vec<Figure>,
}

impl Page {
    /// An empty page, whose title is also its heading.
    pub fn new(title: &str) -> Self {
        let head = "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">\
                    <meta name=\"viewport\" content=\"width=device-width\">";
        let title = escape(title);
        let style = include_str!("page.css");
        let html =
            format!("{head}<title>{title}</title><style>{style}</style><main><h1>{title}</h1>\n");
        Self { html, tables: Vec::new(), figures: Vec::new() }
    }

    /// The result in a sentence.
    pub fn answer(&mut self, text: &str) {
        _ = writeln!(self.html, r#"<p class="answer">{}</p>"#, escape(text));
    }

    /// What a reader must not miss.
    pub fn warning(&mut self, text: &str) {
        let text = escape(text);
        _ = writeln!(self.html, r#"<p class="warning"><strong>Warning:</strong> {text}</p>"#);
    }

    /// A remark on what stands above it.
    pub fn note(&mut self, text: &str) {
        _ = writeln!(self.html, "<p>{}</p>", escape(text));
    }

    /// A command to copy.
    pub fn command(&mut self, title: &str, line: &str) {
        self.heading(title);
        _ = writeln!(self.html, "<pre>{}</pre>", escape(line));
    }

    /// A section of plain sentences, unless there are none.
    pub fn paragraphs(&mut self, title: &str, paragraphs: &[String]) {
        if !paragraphs.is_empty() {
            self.heading(title);
            for text in paragraphs {
                self.note(text);
            }
        }
    }

    /// A section with one table, unless that has only its header.
    pub fn table(&mut self, title: &str, lines: &[Vec<String>]) {
        if lines.len() < 2 {
            return;
        }
        self.heading(title);
        self.begin_scrolling(title);
        self.html += "<table>";
        let has_words = columns_of_words(lines);
        for (row, line) in lines.iter().enumerate() {
            let tag = if row == 0 { "th" } else { "td" };
            self.html += "<tr>";
            for (cell, &has_words) in line.iter().zip(&has_words) {
                let class = if has_words { r#" class="words""# } else { "" };
                _ = write!(self.html, "<{tag}{class}>{}</{tag}>", escape(cell));
            }
        }
        self.html += "</table></div>\n";
        self.tables.push((title.to_owned(), lines.to_vec()));
    }

    /// A section of figures, unless there are none.
    pub fn figures(&mut self, title: &str, mut figures: Vec<Figure>) {
        figures.retain(|figure| figure.has_data);
        if !figures.is_empty() {
            self.heading(title);
        }
        for figure in &figures {
            let scrolls = figure.width > WIDEST_SHRINKING;
            if scrolls {
                self.begin_scrolling(&figure.title);
            }
            self.html += &figure.svg();
            self.html += if scrolls { "</div>\n" } else { "\n" };
        }
        self.figures.extend(figures);
    }

    /// Each table so far, with its title.
    pub fn tables(&self) -> &[(String, Lines)] {
        &self.tables
    }

    /// Each figure so far, with its title.
    pub fn drawn(&self) -> impl Iterator<Item = (&str, &Figure)> {
        self.figures.iter().map(|figure| (figure.title.as_str(), figure))
    }

    /// The whole HTML.
    pub fn finish(self) -> String {
        self.html
            + "</main><footer><p>These estimates describe facial expression, not what a person \
               feels.</p></footer></html>\n"
    }

    fn heading(&mut self, title: &str) {
        _ = write!(self.html, "<h2>{}</h2>", escape(title));
    }

    /// Opens a region that the keyboard can reach, and then scroll.
    fn begin_scrolling(&mut self, name: &str) {
        _ = write!(
            self.html,
            r#"<div class="scroll" tabindex="0" role="region" aria-label="{}">"#,
            escape(name)
        );
    }
}

/// For each column, whether it is the first or has long text. The others stand to the right, on one line.
pub(crate) fn columns_of_words(lines: &[Vec<String>]) -> Vec<bool> {
    let is_long = |cell: &String| cell.chars().count() > 18;
    let has_words = |column: usize| {
        column == 0 || lines.iter().skip(1).filter_map(|line| line.get(column)).any(is_long)
    };
    (0..lines.first().map_or(0, Vec::len)).map(has_words).collect()
}
