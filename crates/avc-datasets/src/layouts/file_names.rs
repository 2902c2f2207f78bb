//! Which recording a cell of a table means.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) const FILE_NAMES: [&str; 4] = ["file", "filename", "video", "image"];

/// Finds a recording as people write it: by its path or its name, in any case, with or without extension.
pub(super) struct Names<'a> {
    root: &'a Path,
    /// From the strictest spelling to the loosest.
    spellings: [HashMap<String, Vec<usize>>; 4],
}

impl<'a> Names<'a> {
    pub(super) fn new(root: &'a Path, recordings: &[(String, PathBuf)]) -> Self {
        let mut spellings: [HashMap<String, Vec<usize>>; 4] = Default::default();
        for (index, (_, path)) in recordings.iter().enumerate() {
            let whole =
                path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
            let lower = whole.to_lowercase();
            let bare = lower
                .rsplit_once('.')
                .filter(|_| path.is_file())
                .map_or(lower.as_str(), |(stem, _)| stem);
            let last = |name: &str| name.rsplit('/').next().unwrap_or_default().to_owned();
            let mut names = vec![
                (1, lower.clone()),
                (2, bare.to_owned()),
                (3, last(&lower)),
                (3, last(bare)),
                (0, whole),
            ];
            names.dedup();
            names
                .into_iter()
                .for_each(|(level, name)| spellings[level].entry(name).or_default().push(index));
        }
        Self { root, spellings }
    }

    /// Whether it names a file, and none of these.
    pub(super) fn is_unknown(&self, written: &str) -> bool {
        !written.is_empty() && self.matches(written).is_none()
    }

    fn matches(&self, written: &str) -> Option<&Vec<usize>> {
        let name = written.replace('\\', "/");
        let root = std::path::absolute(self.root).unwrap_or_default();
        let within =
            [self.root, &root, Path::new(root.file_name().unwrap_or_default()), Path::new(".")]
                .map(|start| Path::new(&name).strip_prefix(start).ok().and_then(Path::to_str));
        [name.trim_end_matches('/')].into_iter().chain(within.into_iter().flatten()).find_map(
            |name| {
                self.spellings[0].get(name).or_else(|| {
                    self.spellings[1..]
                        .iter()
                        .find_map(|spellings| spellings.get(&name.to_lowercase()))
                })
            },
        )
    }

    pub(super) fn find(&self, written: &str) -> Result<usize, String> {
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
