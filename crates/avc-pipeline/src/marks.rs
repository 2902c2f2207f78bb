//! A ROS bag's topic of marks, in place of a table of events or labels.

use std::path::{Path, PathBuf};

use avc_features::{Cell, write_table};
use avc_jobs::FileError;
use avc_vision::{MarkedStretch, marked_stretches};
use tempfile::TempDir;

use crate::{Error, FaceSettings};

/// The name of a stretch whose mark gives none.
const UNNAMED: &str = "stretch";

/// The marks as a temporary table, with a row for each stretch.
pub(crate) struct MarksTable {
    pub(crate) path: PathBuf,
    _folder: TempDir,
}

impl MarksTable {
    /// `None` unless `name` is `ros2:TOPIC`, or a topic and no file. Each of the `recordings` is an id and a path.
    pub(crate) fn named(
        name: &Path,
        recordings: &[(String, PathBuf)],
        settings: &FaceSettings,
    ) -> Result<Option<Self>, Error> {
        let text = name.to_string_lossy();
        let may_be_topic = text.starts_with('/') && name.extension().is_none() && !name.exists();
        let Some(topic) = text.strip_prefix("ros2:").or(may_be_topic.then_some(&text)) else {
            return Ok(None);
        };
        let mut stretches = Vec::new();
        for (id, path) in recordings {
            let own = marked_stretches(&settings.media_at(path)?, topic)?;
            stretches.extend(
                own.into_iter().filter(|own| !own.seconds.is_empty()).map(|own| (id.as_str(), own)),
            );
        }
        if stretches.is_empty() {
            return Ok(None);
        }
        let folder = tempfile::tempdir().map_err(FileError::at(&std::env::temp_dir()))?;
        let path = folder.path().join("marks.csv");
        write(&path, &stretches)?;
        Ok(Some(Self { path, _folder: folder }))
    }
}

fn write(path: &Path, stretches: &[(&str, MarkedStretch)]) -> Result<(), FileError> {
    let mut header = vec!["file", "start", "end", "event"];
    let fixed = header.len();
    for (name, _) in stretches.iter().flat_map(|(_, stretch)| &stretch.mark.cells) {
        if !header.contains(&name.as_str()) {
            header.push(name);
        }
    }
    let row = |(file, MarkedStretch { seconds, mark, .. }): &(&str, MarkedStretch)| {
        let mut cells: Vec<Cell> = vec![(*file).into(), seconds.start.into(), seconds.end.into()];
        cells.push(mark.event().unwrap_or(UNNAMED).into());
        for column in &header[fixed..] {
            let found = mark.cells.iter().find(|(name, _)| name == column);
            cells.push(found.map(|(_, text)| Cell::of_number_or_text(text)).unwrap_or_default());
        }
        cells
    };
    write_table(path, &header, stretches.iter().map(row))
}
