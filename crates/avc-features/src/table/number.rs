/// NaN for a missing value; `None` for anything else that is not a number.
pub(super) fn parse(text: &str) -> Option<f64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    if ["", "na", "n/a", "#n/a", "<na>", "null", "none"]
        .iter()
        .any(|missing| text.eq_ignore_ascii_case(missing))
    {
        return Some(f64::NAN);
    }
    text.replace(',', ".").replace('\u{2212}', "-").parse().ok()
}

/// Such as `1,234`, which beside decimal points has two readings.
pub(super) fn may_group_thousands(text: &str) -> bool {
    text.trim_start_matches('-').split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}
