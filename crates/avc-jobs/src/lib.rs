#![doc = include_str!("../README.md")]

mod atomic;
mod cancel;
mod draft;
mod error;
mod files;
mod folder;
mod job;
mod mark;
mod message;
mod outputs;
mod progress;
mod settings;
mod shareable;
mod unfinished;
mod workers;

pub use atomic::write_atomically;
pub use cancel::Cancel;
pub use draft::Draft;
pub use error::{Error, FileError};
pub use files::{hex, read_json, read_versioned_json, sha256_of, write_json, write_text};
pub use folder::{JobFolder, SettingsFile};
pub use job::{Job, SETTINGS};
pub use message::{Call, Message, Piece, set, set_to, setting};
pub use outputs::{NO_INPUTS, Output, Outputs};
pub use progress::{Event, Observer, Shard, collecting_warnings, warn};
pub use settings::{given, setting_names, settings_from, text_or_value, warn_of_idle};
pub use shareable::shareable_path;
pub use unfinished::Unfinished;
pub use workers::side_by_side;
