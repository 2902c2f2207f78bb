//! Which recording a cell of a table means.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) const FILE_NAMES: [&str; 4] = ["file", "filename", "video", "image"];

// The spellings of a recording, from the strictest to the loosest.
const EXACT: usize = 0;
const LOWER_CASE: usize = 1;
const WITHOUT_EXTENSION: usize = 2;
const WITHOUT_FOLDERS: usize = 3;

/// Finds a recording as people write it: by its path or its name, in any case, with or without extension.
pub(crate) struct Names<'a> {
    root: &'a Path,
    /// For each spelling, the recordings that have a name.
    spellings: [HashMap<String, Vec<usize>>; 4],
}

impl<'a> Names<'a> {
    pub(crate) fn new(root: &'a Path, recordings: &[(String, PathBuf)]) -> Self {
        let mut spellings: [HashMap<String, Vec<usize>>; 4] = Default::default();
        for (index, (_, path)) in recordings.iter().enumerate() {
            let whole =
                path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
            let lower = whole.to_lowercase();
            let bare = match lower.rsplit_once('.') {
                Some((stem, _)) if path.is_file() => stem,
                _ => lower.as_str(),
            };
            let last = |name: &str| name.rsplit('/').next().unwrap_or_default().to_owned();
            let mut names = vec![
                (LOWER_CASE, lower.clone()),
                (WITHOUT_EXTENSION, bare.to_owned()),
                (WITHOUT_FOLDERS, last(&lower)),
                (WITHOUT_FOLDERS, last(bare)),
                (EXACT, whole),
            ];
            names.dedup();
            for (spelling, name) in names {
                spellings[spelling].entry(name).or_default().push(index);
            }
        }
        Self { root, spellings }
    }

    /// The recording that another computer's path means, or a file that is named after it, such as `talk.eaf`.
    pub(crate) fn find_loosely(&self, written: &str) -> Option<Result<usize, String>> {
        let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
        let is_absolute = written.starts_with(['/', '\\']) || written.contains(':');
        let mut spellings = vec![written];
        if is_absolute {
            spellings.push(name);
        }
        if let Some((stem, "eaf" | "boris")) = name.rsplit_once('.') {
            spellings.push(stem);
        }
        let known = spellings.into_iter().find(|name| self.matches(name).is_some())?;
        Some(self.find(known))
    }

    fn matches(&self, written: &str) -> Option<&Vec<usize>> {
        let name = written.replace('\\', "/");
        let root = std::path::absolute(self.root).unwrap_or_default();
        let root_name = Path::new(root.file_name().unwrap_or_default());
        let mut candidates = vec![name.trim_end_matches('/')];
        for start in [self.root, &root, root_name, Path::new(".")] {
            if let Ok(within) = Path::new(&name).strip_prefix(start) {
                candidates.extend(within.to_str());
            }
        }
        candidates.into_iter().find_map(|name| self.in_strictest_spelling(name))
    }

    fn in_strictest_spelling(&self, name: &str) -> Option<&Vec<usize>> {
        if let Some(found) = self.spellings[EXACT].get(name) {
            return Some(found);
        }
        let lower = name.to_lowercase();
        self.spellings[LOWER_CASE..].iter().find_map(|names| names.get(&lower))
    }

    pub(crate) fn find(&self, written: &str) -> Result<usize, String> {
        match self.matches(written).map(Vec::as_slice) {
            _ if written.is_empty() => Err("`file` is empty".into()),
            Some(&[one]) => Ok(one),
            Some(several) => Err(format!(
                "`{written}` fits {} files in {}; write its whole path there",
                several.len(),
                self.root.display()
            )),
            None => {
                Err(format!("there is no video or image `{written}` in {}", self.root.display()))
            }
        }
    }
}
