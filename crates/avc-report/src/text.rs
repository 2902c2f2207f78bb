//! Users' text, as it stays text in HTML and SVG.

/// XML has no way to write most control characters.
pub(crate) fn printable(text: &str) -> String {
    let is_unprintable =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unprintable, " ")
}

/// Escapes text for HTML and SVG.
pub(crate) fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// An upper bound of the text's width in the plots' font, in pixels.
pub(crate) fn width_of(text: &str) -> f64 {
    let width = |letter: char| match letter {
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '.' | ',' | ':' | '(' | ')' => 5.5,
        'W' | 'M' | 'm' | 'w' | '@' | '%' => 13.0,
        'a'..='z' | '0'..='9' | '-' | '_' => 8.3,
        _ if letter.is_ascii() => 11.0,
        _ => 13.5,
    };
    text.chars().map(width).sum()
}

/// Breaks text into lines of at most this width, at spaces where it can. Past 400 letters it is cut.
pub(crate) fn wrapped(text: &str, width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let ellipsis = text.chars().nth(400).map(|_| '…');
    for letter in text.chars().take(400).chain(ellipsis) {
        line.push(letter);
        if width_of(&line) > width {
            let last = line.len() - letter.len_utf8();
            let cut = line[..last].rfind(' ').map_or(last, |space| space + 1);
            let next = line.split_off(cut);
            lines.push(std::mem::replace(&mut line, next));
        }
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_nothing() {
        let name = "a participant with the name WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW 参加者";
        let lines = wrapped(name, 150.0);
        assert!(lines.concat() == name && lines.iter().all(|line| width_of(line) <= 150.0));
    }
}
