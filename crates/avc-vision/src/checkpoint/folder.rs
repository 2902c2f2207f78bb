//! Which of the checkpoints in a model's folder is meant.

use std::path::{Path, PathBuf};

use crate::{Error, weights};

/// The checkpoints of a model's `detail` stage, or else all in its folder.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let search = |folder: &Path| {
        weights::find_in(folder, &|path| {
            path.extension().is_some_and(|extension| extension == "ckpt")
        })
    };
    let of_detail = search(&folder.join("detail"));
    if of_detail.is_empty() { search(folder) } else { of_detail }
}

/// As EMOCA chooses: the lowest loss in a name such as `epoch=03-val_loss=9.1.ckpt`. A file stands for itself.
pub(super) fn choose(path: &Path) -> Result<PathBuf, Error> {
    let files = files_in(path);
    let with_loss = files.iter().filter_map(|file| Some((file, loss_in_name(file)?)));
    if let Some((best, _)) = with_loss.min_by(|(_, one), (_, other)| one.total_cmp(other)) {
        return Ok(best.clone());
    }
    match files.as_slice() {
        [] => Ok(path.to_owned()),
        [only] => Ok(only.clone()),
        several => {
            let cause = format!(
                "it has {} checkpoints, and no loss in their names to choose by; name one",
                several.len()
            );
            Err(Error::weights(path, cause))
        }
    }
}

fn loss_in_name(file: &Path) -> Option<f64> {
    let (key, value) = file.file_stem()?.to_str()?.rsplit_once('=')?;
    if key.ends_with("step") || key.ends_with("epoch") {
        return None;
    }
    value.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_loss_is_chosen_and_never_a_guess() {
        let folder = tempfile::tempdir().unwrap();
        let add = |name: &str| {
            let path = folder.path().join("detail/checkpoints").join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, "").unwrap();
            path
        };
        let last = add("last.ckpt");
        assert_eq!(choose(folder.path()).unwrap(), last);
        add("model-step=1.ckpt");
        assert!(choose(folder.path()).unwrap_err().to_string().contains("2 checkpoints"));
        add("deca-epoch=01-val_loss/dataloader_idx_0=10.5.ckpt");
        let best = add("deca-epoch=03-val_loss/dataloader_idx_0=9.4.ckpt");
        assert_eq!(choose(folder.path()).unwrap(), best);
    }
}
