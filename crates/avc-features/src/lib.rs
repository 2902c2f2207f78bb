//! Reads and prepares tracks of facial expression features and head pose.
//!
//! [`Track::read`] takes EMOCA and INFERNO output folders, `.npy` and `.npz` arrays, and tables,
//! whose [`Columns`] each get a role. A frame without a face keeps its place, as a row of NaN.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("face.csv");
//! std::fs::write(&path, "frame;smile;brow\n0;0,5;0,1\n2;0,7;0,3\n")?;
//! let mut track = avc_features::Track::read(&path)?;
//! assert_eq!((track.frames(), track.invalid_frames()), (3, 1));
//! track.fill_gaps(5);
//! assert_eq!(track.features()[(1, 0)], 0.6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrays;
mod columns;
mod emoca;
mod error;
mod files;
mod front_end;
mod labels;
pub mod limits;
mod npy;
mod pose;
mod rate;
mod schema;
mod table;
mod table_track;
mod time;
mod track;

pub use avc_core::{Dimension, FileError, LabelScale, ndarray};
#[doc(hidden)]
pub use columns::Counter;
pub use columns::{AngleUnit, Column, Columns, Reason, Role, Roles, TimeUnit};
pub use error::{Error, ErrorKind};
#[doc(hidden)]
pub use files::{list_folder, read_text, safe_file_name};
pub use front_end::{Arrival, FrameStream, FrameWindow, FrontEnd, Preparation, Scaling};
pub use npy::{read_npy, write_npy};
pub use pose::{head_angle_from_axis_angle, head_angle_from_euler};
pub use schema::Schema;
pub use table::{Cell, Table, write_table};
#[doc(hidden)]
pub use time::{Numbering, Timeline, usual_rate};
pub use track::{FeatureChoice, Track};
