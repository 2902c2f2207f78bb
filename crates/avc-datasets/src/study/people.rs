//! The columns that say whom a row is about.

use avc_features::Table;
use avc_jobs::{message, set};

use super::Pick;
use crate::Problem;

pub(super) const SUBJECT_NAMES: [&str; 5] =
    ["subject", "participant", "subject_id", "participant_id", "subj"];
/// What BORIS writes in place of an empty cell.
const NOBODY: &str = "No focal subject";

#[derive(Clone, Copy)]
pub(crate) struct PeopleColumns {
    /// The column that names the participant.
    pub(crate) subject: Option<usize>,
    /// The column that picks one of a recording's faces.
    pub(crate) person: Option<usize>,
}

impl PeopleColumns {
    /// Unless the job `picks_people`, a `person` column is another name for `subject`.
    pub(crate) fn find(table: &Table, picks_people: bool) -> Result<Self, Problem> {
        let person = table.find(&["person"])?;
        let subject = table.find(&SUBJECT_NAMES)?;
        if picks_people {
            return Ok(Self { subject, person });
        }
        let picks_a_face =
            |&row: &usize| match person.and_then(|own| Pick::parse(table.text(row, own))) {
                Some(Pick::Left | Pick::Right) => true,
                Some(Pick::Number(number)) => number > 0 && subject.is_some(),
                None => false,
            };
        if let Some(row) = (0..table.rows()).find(picks_a_face) {
            let cause = message!("its `person` picks one of several faces, so {}", set("everyone"));
            return Err(table.error(row, cause));
        }
        Ok(Self { subject: subject.or(person), person: None })
    }

    /// `None` for an empty cell, which stands for everybody.
    pub(crate) fn pick(self, table: &Table, row: usize) -> Result<Option<Pick>, Problem> {
        let text = self.person.map(|column| table.plain_text(row, column)).unwrap_or_default();
        match Pick::parse(&text) {
            None if !text.is_empty() => {
                let cause = format!(
                    "`person` is `{text}`; write their number, `left` or `right`, and give names in \
                     `subject`"
                );
                Err(table.error(row, cause))
            }
            pick => Ok(pick),
        }
    }

    pub(super) fn subject(self, table: &Table, row: usize) -> Option<String> {
        let name = table.text(row, self.subject?);
        (!["", "n/a", "NA", NOBODY].contains(&name)).then(|| name.to_owned())
    }
}

/// The subject that all of these rows name, if there is one.
pub(crate) fn one_subject(table: &Table, rows: &[usize]) -> Option<String> {
    let columns = PeopleColumns { subject: table.find(&SUBJECT_NAMES).ok()?, person: None };
    let mut names = rows.iter().filter_map(|&row| columns.subject(table, row));
    let first = names.next()?;
    names.all(|name| name == first).then_some(first)
}
