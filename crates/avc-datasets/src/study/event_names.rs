//! The columns that say what happened.

use avc_features::{Table, squeezed};

use crate::Problem;

/// Of several such columns, the earliest name here is the event.
pub(super) const EVENT_NAMES: [&str; 14] = [
    "event",
    "trial_type",
    "behavior",
    "behaviour",
    "event_name",
    "marker",
    "annotation",
    "condition",
    "phase",
    "label",
    "name",
    "message",
    "trigger",
    "event_type",
];

/// The one column that names each row's event, or ELAN's column for each tier. None if the table has no text but in
/// the columns that are `taken`.
pub(super) fn find(table: &Table, taken: impl Fn(usize) -> bool) -> Result<Vec<usize>, Problem> {
    if let Some(column) = table.find(&EVENT_NAMES)? {
        return Ok(vec![column]);
    }
    let is_filled =
        |column: usize| (0..table.rows()).any(|row| !table.text(row, column).is_empty());
    let has_text = |&column: &usize| {
        (0..table.rows())
            .any(|row| table.seconds(row, column, avc_features::TimeUnit::Unstated).is_err())
    };
    let mut free = (0..table.width()).filter(|&column| !taken(column) && is_filled(column));
    let has_tiers = table.names().iter().any(|name| squeezed(name).starts_with("begintime"));
    Ok(if has_tiers {
        free.collect()
    } else if table.names().is_empty() {
        // The tier's name comes first, and the annotation last.
        Vec::from_iter(free.rfind(has_text))
    } else {
        Vec::from_iter(free.find(has_text))
    })
}
