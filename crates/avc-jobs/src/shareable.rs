//! Paths for files that people share, which tell no user's name or folders.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::outputs::resolved;
use crate::{Message, Piece};

/// The path from the working folder, or only its last name if it lies elsewhere.
pub fn shareable_path(path: &Path) -> PathBuf {
    if !path.has_root() && !path.starts_with("..") {
        return path.to_owned();
    }
    let real = resolved(path);
    match real.strip_prefix(resolved(Path::new("."))) {
        Ok(below) if below.file_name().is_some() && !is_above_homes() => below.to_owned(),
        _ => real.file_name().unwrap_or_default().into(),
    }
}

/// From there, the way to a file may pass the folder that has its owner's name.
fn is_above_homes() -> bool {
    resolved(Path::new(".")).components().count() <= 2
}

impl Message {
    /// A copy whose paths at or below these `inputs` begin with the input's own name.
    #[must_use]
    pub fn without_folders_of(&self, inputs: &[impl AsRef<Path>]) -> Self {
        let spellings =
            inputs.iter().flat_map(|path| [path.as_ref().to_owned(), resolved(path.as_ref())]);
        let parents = spellings.filter_map(|path| Some(path.parent()?.display().to_string()));
        let mut folders: Vec<String> = parents.filter(|folder| folder.len() > 1).collect();
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
        folders.dedup();
        let mut copy = self.clone();
        for piece in &mut copy.0 {
            let Piece::Text(text) = piece else { continue };
            for folder in &folders {
                *text = text.replace(&format!("{folder}{MAIN_SEPARATOR}"), "");
            }
        }
        copy
    }
}
