/// How programs and people write that there is no value, in lower case.
const MISSING: [&str; 15] = [
    "",
    "na",
    "n/a",
    "#n/a",
    "<na>",
    "null",
    "none",
    "missing",
    "?",
    ".",
    "-",
    "not analyzed",
    "#value!",
    "#div/0!",
    "#num!",
];

/// Also Microsoft's `-nan(ind)` and `1.#QNAN`, and FaceReader's `FIT_FAILED`.
fn is_missing(text: &str) -> bool {
    let text = text.to_lowercase();
    let unsigned = text.trim_start_matches('-');
    MISSING.contains(&text.as_str())
        || unsigned.starts_with("nan(")
        || ["1.#", "1,#"].iter().any(|start| unsigned.starts_with(start))
        || ["find_failed", "fit_failed"].contains(&unsigned)
}

/// The numbers of a cell such as `[0.1, 0.2]` or `[[0.1 0.2]]`.
pub(super) fn parse_list(text: &str) -> Option<Vec<f64>> {
    let items = text.strip_prefix('[')?.strip_suffix(']')?.split(['[', ']', ',', ';', ' ', '\n']);
    items.filter(|item| !item.is_empty()).map(parse).collect()
}

/// NaN for a missing value; `None` for anything else that is not a number.
pub(super) fn parse(text: &str) -> Option<f64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    if is_missing(text) {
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
