//! People's names as a reader compares them.

use unicode_normalization::UnicodeNormalization;

/// A name without what a reader does not tell apart: letter case, Unicode forms, spacing and invisible marks.
///
/// ```
/// use avc_features::person_key;
///
/// assert_eq!(person_key("Zo\u{eb}  B"), person_key("ZOE\u{308}\u{a0}b\u{200b}"));
/// assert_ne!(person_key("p1"), person_key("p11"));
/// ```
pub fn person_key(name: &str) -> String {
    let is_invisible = |letter: &char| {
        matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    };
    let visible: String = name.nfkc().filter(|letter| !is_invisible(letter)).collect();
    // Through upper case, "ß" meets "SS".
    let folded = visible.to_uppercase().to_lowercase();
    folded.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}
