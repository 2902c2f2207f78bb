//! What every job needs: its outputs, its folder, its workers and its progress.

mod files;
mod folder;
mod outputs;
mod progress;
mod workers;

pub(crate) use files::{hex, read_json, read_versioned_json, write_json, write_text};
pub(crate) use folder::{JobFolder, SettingsFile};
pub(crate) use outputs::{DatasetFiles, Job, Outputs, SETTINGS};
pub use progress::{Event, Observer, Shard};
pub(crate) use workers::side_by_side;
