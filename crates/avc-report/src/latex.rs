//! Tables for LaTeX, which need no package and fit the text of an article.

use std::fmt::Write;

use super::page::columns_of_words;
use super::text::printable;

/// The width of an article's text, and that of a digit and of the gap between columns in `\small`, in points.
const LINE: f64 = 340.0;
const DIGIT: f64 = 4.7;
const GAP: f64 = 8.0;
/// Text is wrapped past so many digits' width.
const WIDEST_WORDS: usize = 26;
/// Latin letters that pdfLaTeX's default fonts lack.
const MISSING: &str = "ÐðÞþĄąĘęĮįŲųĐđĦħĸĿŀŉŊŋŦŧſ";

/// One `tabular`, or several below each other that each repeat the first column.
pub fn latex(lines: &[Vec<String>]) -> String {
    let has_words = columns_of_words(lines);
    let widths = Vec::from_iter(
        (0..has_words.len()).map(|column| width_of(lines, column, has_words[column])),
    );
    let mut parts: Vec<Vec<usize>> = vec![Vec::from_iter(0..widths.len().min(1))];
    for column in 1..widths.len() {
        let last = parts.len() - 1;
        let taken: f64 = parts[last].iter().map(|&own| widths[own] + GAP).sum();
        if parts[last].len() > 1 && taken + widths[column] + GAP > LINE {
            parts.push(vec![0, column]);
        } else {
            parts[last].push(column);
        }
    }

    let tabular = |columns: &Vec<usize>| {
        let mut text =
            format!("\\noindent\\begin{{tabular}}{{{}}}\n\\hline\n", "l".repeat(columns.len()));
        for (row, line) in lines.iter().enumerate() {
            let cell = |&column: &usize| {
                let side = if has_words[column] { "raggedright" } else { "raggedleft" };
                let content = cell(line.get(column).map_or("", String::as_str));
                format!(
                    "\\parbox[t]{{{:.0}pt}}{{\\{side}\\strut {content}\\strut}}",
                    widths[column]
                )
            };
            let rule = if row == 0 { "\n\\hline" } else { "" };
            _ = writeln!(
                text,
                "{} \\\\{rule}",
                Vec::from_iter(columns.iter().map(cell)).join(" & ")
            );
        }
        text + "\\hline\n\\end{tabular}\n"
    };
    let tabulars = Vec::from_iter(parts.iter().map(tabular)).join("\\par\\medskip\n");
    format!("{{\\small\\setlength{{\\tabcolsep}}{{{}pt}}%\n{tabulars}\\par}}\n", GAP / 2.0)
}

/// A heading wraps at its spaces.
fn width_of(lines: &[Vec<String>], column: usize, has_words: bool) -> f64 {
    let digits = |text: &str| -> f64 {
        let width = |letter: char| match letter {
            'A'..='Z' | 'm' | 'w' | '-' | '+' | '%' => 1.7,
            _ if letter.is_ascii() => 1.05,
            _ => 2.0,
        };
        text.chars().map(width).sum()
    };
    let mut cells = lines.iter().map(|line| line.get(column).map_or("", String::as_str));
    let heading = cells.next().unwrap_or_default().split(' ');
    let widest = cells.chain(heading).map(digits).fold(2.0, f64::max);
    let most = if has_words { WIDEST_WORDS } else { WIDEST_WORDS + 6 };
    (DIGIT * widest.min(most as f64)).ceil()
}

fn cell(text: &str) -> String {
    match text.strip_prefix('-') {
        Some(size) if size.parse::<f64>().is_ok_and(f64::is_finite) => format!("$-${size}"),
        _ => Vec::from_iter(printable(text).split(' ').map(word)).join(" "),
    }
}

/// A long word may break anywhere.
fn word(word: &str) -> String {
    let is_long = word.chars().count() > 12;
    let mut escaped = String::new();
    for letter in word.chars() {
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            // Beside their like they would be ligatures.
            '`' => escaped += "{`}",
            '-' if escaped.ends_with('-') => escaped += "{-}",
            _ if letter.is_ascii()
                || (('À'..='ſ').contains(&letter) && !MISSING.contains(letter)) =>
            {
                escaped.push(letter)
            }
            // XeLaTeX and LuaLaTeX take any letter. pdfLaTeX gets its number.
            _ => {
                _ = write!(
                    escaped,
                    r"\ifdefined\Umathchar {letter}\else {{\tiny U+{:04X}}}\fi\allowbreak{{}}",
                    u32::from(letter)
                )
            }
        }
        if is_long {
            escaped += r"\penalty500{}";
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_gets_no_command() {
        assert_eq!(cell("a_1 \\input{x} 5%--\n"), r"a\_1 \textbackslash{}input\{x\} 5\%-{-} ");
    }
}
