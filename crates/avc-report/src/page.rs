//! One HTML file that needs nothing else.

use std::fmt::Write;

use super::svg::escape;

const STYLE: &str = "body{font:15px/1.4 sans-serif;color:#222;background:#fff;max-width:920px;margin:2em auto;padding:0 1em}\
h2{font-size:1.15em;margin-top:1.8em}h2::first-letter{text-transform:uppercase}svg{max-width:100%;height:auto;vertical-align:top}\
div{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums}\
td,th{padding:.2em .7em;text-align:right;border-bottom:1px solid #ddd;white-space:nowrap}td:first-child,th:first-child{text-align:left}";

/// A page that is being written.
#[derive(Debug)]
pub struct Page(String);

impl Page {
    /// With this title and heading.
    pub fn new(title: &str) -> Self {
        let head = r#"<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">"#;
        Self(format!("{head}<title>{0}</title><style>{STYLE}</style><h1>{0}</h1>\n", escape(title)))
    }

    /// The first line is the header.
    pub fn table(&mut self, title: &str, lines: &[Vec<String>]) {
        _ = write!(self.0, "<h2>{}</h2><div><table>", escape(title));
        for (row, line) in lines.iter().enumerate() {
            let tag = if row == 0 { "th" } else { "td" };
            self.0 += "<tr>";
            line.iter().for_each(|cell| _ = write!(self.0, "<{tag}>{}</{tag}>", escape(cell)));
        }
        self.0 += "</table></div>\n";
    }

    /// A section of plain sentences, unless there are none.
    pub fn paragraphs(&mut self, title: &str, paragraphs: &[String]) {
        let paragraphs = paragraphs.iter().map(|text| format!("<p>{}</p>", escape(text)));
        self.figures(title, paragraphs.collect());
    }

    /// A section of SVG figures, unless there are none.
    pub fn figures(&mut self, title: &str, figures: Vec<String>) {
        if !figures.is_empty() {
            _ = writeln!(self.0, "<h2>{}</h2>{}", escape(title), figures.join("\n"));
        }
    }

    /// The whole HTML.
    pub fn finish(self) -> String {
        self.0
            + "<p>These estimates describe facial expression, not what a person feels.</p></html>\n"
    }
}
