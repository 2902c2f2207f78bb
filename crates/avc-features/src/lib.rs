#![doc = include_str!("../README.md")]

mod arrays;
mod columns;
mod crowding;
mod emoca;
mod error;
mod files;
mod front_end;
mod labels;
pub mod limits;
mod names;
mod npy;
mod pose;
mod rate;
mod schema;
mod table;
mod table_track;
mod time;
mod track;

pub use avc_core::ndarray;
pub use columns::Counter;
pub use columns::names::squeezed;
pub use columns::{AngleUnit, Column, Columns, Reason, Role, Roles, TimeUnit};
pub use error::{Error, ErrorKind};
pub use files::{has_extension, list_folder, read_text, safe_file_name};
pub use front_end::{Arrival, FrameStream, FrameWindow, FrontEnd, Preparation, Scaling};
pub use names::person_key;
pub use npy::{read_npy, write_npy};
pub use pose::{head_angle_from_axis_angle, head_angle_from_euler};
pub use schema::Schema;
pub use table::{Cell, Table, table_text, write_table};
pub use time::{Numbering, Timeline, usual_rate};
pub use track::{FeatureChoice, Track};
