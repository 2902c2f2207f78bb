//! Pieces of messages.

/// The first few names, and how many more there are.
pub(crate) fn some_of(names: &[String]) -> String {
    let more =
        if names.len() > 8 { format!(" and {} more", names.len() - 8) } else { String::new() };
    names[..names.len().min(8)].join(", ") + &more
}
