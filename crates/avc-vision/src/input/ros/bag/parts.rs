//! Which files make one bag.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_features::list_folder;
use yaml_rust2::YamlLoader;

use crate::Error;
use crate::input::{VIDEOS, is_one_of};

/// What rosbag2 adds to a part that it has compressed, and ROS 1 to one that it is still writing.
const SUFFIXES: [&str; 2] = ["zstd", "active"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Mcap,
    Sqlite,
    Ros1,
}

impl Container {
    pub(super) fn of(path: &Path) -> Option<Self> {
        let kinds = [("mcap", Self::Mcap), ("db3", Self::Sqlite), ("bag", Self::Ros1)];
        let path = without_suffix(path);
        kinds
            .into_iter()
            .find(|(extension, _)| is_one_of(&path, &[extension]))
            .map(|(_, kind)| kind)
    }
}

pub(in crate::input) fn is_ros_bag_file(path: &Path) -> bool {
    Container::of(path).is_some()
}

fn without_suffix(path: &Path) -> PathBuf {
    if is_one_of(path, &SUFFIXES) { path.with_extension("") } else { path.to_owned() }
}

/// The parts of the bag that a folder is, in order; `None` if it is none. A part that is missing is listed all the same,
/// so that reading it fails.
pub(in crate::input) fn parts_in(folder: &Path) -> Result<Option<Vec<PathBuf>>, Error> {
    let files: Vec<PathBuf> = list_folder(folder)?.into_iter().map(|(_, path)| path).collect();
    // A part whose compression was interrupted is still there as it was.
    let mut present: BTreeMap<PathBuf, &PathBuf> = BTreeMap::new();
    for file in files.iter().filter(|file| is_ros_bag_file(file)) {
        let plain = without_suffix(file);
        if plain == *file || !present.contains_key(&plain) {
            present.insert(plain, file);
        }
    }
    let has_videos = files.iter().any(|file| is_one_of(file, VIDEOS));
    let parts = listed_parts(folder)
        .or_else(|| numbered_parts(folder, present.keys()).filter(|_| !has_videos));
    let on_disk =
        |part: PathBuf| present.get(&without_suffix(&part)).map_or(part, |&file| file.clone());
    Ok(parts.map(|parts| parts.into_iter().map(on_disk).collect()))
}

/// rosbag2 writes `metadata.yaml` only when it ends in order.
fn listed_parts(folder: &Path) -> Option<Vec<PathBuf>> {
    let text = avc_features::read_text(&folder.join("metadata.yaml")).ok()?;
    let documents = YamlLoader::load_from_str(&text).ok()?;
    let names =
        documents.first()?["rosbag2_bagfile_information"]["relative_file_paths"].as_vec()?;
    // Its first versions put the folder's name before each.
    let parts = names.iter().filter_map(|name| Path::new(name.as_str()?).file_name());
    Some(Vec::from_iter(parts.map(|name| folder.join(name)))).filter(|parts| !parts.is_empty())
}

/// `NAME_0`, `NAME_1` and so on, if all the files are named so, and start at 0 or have their folder's name.
fn numbered_parts<'a>(
    folder: &Path,
    files: impl Iterator<Item = &'a PathBuf>,
) -> Option<Vec<PathBuf>> {
    let mut numbered = BTreeMap::new();
    let mut common = None;
    for file in files {
        let (name, number) = file.file_stem()?.to_str()?.rsplit_once('_')?;
        let is_plain_number = number == "0" || !number.starts_with('0');
        if !is_plain_number || *common.get_or_insert(name) != name {
            return None;
        }
        numbered.insert(number.parse::<u16>().ok()?, file);
    }
    let name = common?;
    let (&last, last_file) = numbered.last_key_value()?;
    if !numbered.contains_key(&0) && !is_named_after_folder(last_file) {
        return None;
    }
    let extension = last_file.extension()?.to_string_lossy();
    Some((0..=last).map(|number| folder.join(format!("{name}_{number}.{extension}"))).collect())
}

/// Whether a recorder says that these files belong together: it lists them, or named them after their folder.
pub(super) fn are_vouched_for(files: &[PathBuf]) -> bool {
    files
        .iter()
        .all(|file| is_named_after_folder(file) || file.with_file_name("metadata.yaml").exists())
}

fn is_named_after_folder(file: &Path) -> bool {
    let folder = file.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    let start = format!("{}_", folder.file_name().unwrap_or_default().to_string_lossy());
    file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&start))
}
