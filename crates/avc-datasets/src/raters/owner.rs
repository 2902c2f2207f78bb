//! Whose trace it is, by its table and its path.

use super::folder::{File, SEPARATORS, names_a_rater};
use super::table::Found;
use super::{Owner, Rated};

impl Found {
    /// What the table does not name, the file's path does.
    pub(super) fn owner(&self, file: &File) -> Owner {
        let mut folders: Vec<&str> = file.folders.iter().map(String::as_str).collect();
        let rater_folder = folders.iter().position(|folder| names_a_rater(folder));
        let mut rater = file.name.as_str();
        if let Some(place) = rater_folder
            && !names_a_rater(&file.name)
        {
            rater = folders.remove(place);
            folders.push(&file.name);
        } else if self.rater.is_some() && !file.is_the_input && !self.is_one_rater {
            folders.push(&file.name);
        } else if let Some(folder) = folders.last()
            && let Some(rest) = rater.strip_prefix(folder)
            && let Some(rest) = rest.strip_prefix(SEPARATORS)
        {
            rater = rest;
        }
        Owner {
            recording: Rated {
                file: self.recording.clone().unwrap_or(folders.join("/")),
                person: self.person.clone(),
            },
            dimension: self.dimension,
            rater: self.rater.clone().unwrap_or(rater.to_owned()),
        }
    }
}
