//! The one kind of table that says who, when and what in a study's recordings. Labels and events are both read so.

mod event_names;
mod event_table;
mod events;
mod file_names;
mod logs;
mod markers;
mod people;
mod pick;
mod times;

pub use events::{Events, StudyEvent};
pub(crate) use file_names::{FILE_NAMES, Names};
pub use logs::bids_subject;
pub(crate) use people::{PeopleColumns, one_subject};
pub use pick::Pick;
pub(crate) use times::{Stretch, TimeColumns, check_minutes, seconds};
