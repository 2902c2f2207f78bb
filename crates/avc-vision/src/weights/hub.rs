//! The conventions of Hugging Face's hub, as its own client keeps them.

use std::path::PathBuf;

use super::HUB_FILE;

const HUB: &str = "https://huggingface.co";

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub(super) fn url_of(repository: &str) -> String {
    let hub = variable("HF_ENDPOINT").unwrap_or(HUB.into());
    format!("{}/{repository}/resolve/main/{HUB_FILE}", hub.trim_end_matches('/'))
}

pub(super) fn is_offline() -> bool {
    variable("HF_HUB_OFFLINE")
        .is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&value.to_uppercase().as_str()))
}

pub(super) fn token() -> Option<String> {
    variable("HF_TOKEN").map(|token| token.trim().to_owned())
}

/// The weights of each of a repository's revisions in the hub's own cache.
pub(super) fn cached_copies(repository: &str) -> Vec<PathBuf> {
    let folder = |name: &str| variable(name).map(PathBuf::from);
    let caches = folder("XDG_CACHE_HOME").or_else(|| Some(dirs::home_dir()?.join(".cache")));
    let home = folder("HF_HOME").or(caches.map(|caches| caches.join("huggingface")));
    let cache = folder("HF_HUB_CACHE")
        .or(folder("HUGGINGFACE_HUB_CACHE"))
        .or(home.map(|home| home.join("hub")));
    let own = cache
        .map(|cache| cache.join(format!("models--{}/snapshots", repository.replace('/', "--"))));
    let revisions = own.and_then(|own| own.read_dir().ok()).into_iter().flatten().flatten();
    revisions.map(|revision| revision.path().join(HUB_FILE)).collect()
}
