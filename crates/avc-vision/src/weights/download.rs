//! Getting all of the open models, from disk where they are there and else from their makers.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use avc_jobs::{FileError, message, setting};
use ureq::tls::{RootCerts, TlsConfig};

use super::wheel::{IN_WHEEL, is_mediapipe_wheel, is_wheel};
use super::{DINOV2, HUB_FILE, LANDMARKER, OpenModel, find_in, read, setup};
use crate::Error;

const LANDMARKER_URL: &str = "https://storage.googleapis.com/mediapipe-models/face_landmarker/\
                              face_landmarker/float16/1/face_landmarker.task";
const LANDMARKER_BYTES: u64 = 3_758_596;
const HUB: &str = "https://huggingface.co";
const DINOV2_REPOSITORY: &str = "facebook/dinov2-small";
const DINOV2_BYTES: u64 = 88_249_960;
const PIECE_BYTES: u64 = 1 << 16;

/// How far one download has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DownloadProgress {
    /// The file's name in the cache.
    pub name: &'static str,
    /// The bytes that have arrived.
    pub done: u64,
    /// The bytes of the whole file.
    pub total: u64,
}

/// A model that is one file at an address.
struct Hosted {
    model: OpenModel,
    bytes: u64,
    url: String,
    /// Where another tool may already keep it.
    local_copy: Option<PathBuf>,
}

/// Like [`setup`], and also gets Google's `face_landmarker.task` and `facebook/dinov2-small`, which the
/// `general` model needs. Each of `sources` is one of those files, the `mediapipe` wheel, or a folder with
/// any of them. What is neither there nor in the cache is downloaded, and all is checked by its SHA-256.
///
/// Hugging Face's own cache is used if it has DINOv2. The environment variables `HF_ENDPOINT` and
/// `AVC_LANDMARKER_URL` name mirrors. It needs the `download` feature.
///
/// # Errors
/// If a source has none of the models or a damaged one, or if a download fails. What has arrived whole is kept.
pub fn setup_all(
    sources: &[PathBuf],
    progress: impl Fn(DownloadProgress),
) -> Result<PathBuf, Error> {
    let hosted = [landmarker(), dinov2()];
    for source in sources {
        take_all_from(source, &hosted)?;
    }
    // One host that cannot be reached does not keep the others' files away.
    let cache = setup(None);
    let fetched = hosted.map(|hosted| hosted.fetch(&progress));
    for outcome in fetched {
        outcome?;
    }
    cache
}

fn landmarker() -> Hosted {
    let url = std::env::var("AVC_LANDMARKER_URL").unwrap_or(LANDMARKER_URL.into());
    Hosted { model: LANDMARKER, bytes: LANDMARKER_BYTES, url, local_copy: None }
}

fn dinov2() -> Hosted {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or(HUB.into());
    let url = format!("{}/{DINOV2_REPOSITORY}/resolve/main/{HUB_FILE}", hub.trim_end_matches('/'));
    // Without a home folder, `from_env` panics.
    let hub_cache = dirs::home_dir().map(|_| hf_hub::Cache::from_env());
    let local_copy =
        hub_cache.and_then(|cache| cache.model(DINOV2_REPOSITORY.into()).get(HUB_FILE));
    Hosted { model: DINOV2, bytes: DINOV2_BYTES, url, local_copy }
}

fn take_all_from(source: &Path, hosted: &[Hosted]) -> Result<(), Error> {
    let is_folder = std::fs::metadata(source).map_err(FileError::at(source))?.is_dir();
    let files = if is_folder { find_in(source, &Path::is_file) } else { vec![source.to_owned()] };
    let mut is_used = false;
    // In a folder, other packages' wheels are passed over.
    let is_mediapipe =
        |file: &Path| if is_folder { is_mediapipe_wheel(file) } else { is_wheel(file) };
    for model in IN_WHEEL {
        let candidates =
            files.iter().filter(|file| file.ends_with(model.name) || is_mediapipe(file));
        is_used |= store_first_whole(model, candidates)?;
    }
    for Hosted { model, bytes, .. } in hosted {
        let has_its_name = |file: &Path| {
            file.ends_with(model.name) || (model.name == DINOV2.name && file.ends_with(HUB_FILE))
        };
        // A browser may have renamed it.
        let has_its_size = |file: &Path| file.metadata().is_ok_and(|file| file.len() == *bytes);
        let candidates = files.iter().filter(|file| has_its_name(file) || has_its_size(file));
        is_used |= store_first_whole(*model, candidates)?;
    }
    if !is_used {
        let cause = format!(
            "it has none of the models: {}, {HUB_FILE} of {DINOV2_REPOSITORY}, or the mediapipe \
             wheel",
            LANDMARKER.name
        );
        return Err(Error::weights(source, cause));
    }
    Ok(())
}

/// Whether there was a candidate. If none is whole, the first one's fault is the error.
fn store_first_whole<'a>(
    model: OpenModel,
    candidates: impl Iterator<Item = &'a PathBuf>,
) -> Result<bool, Error> {
    let mut first_fault = None;
    for file in candidates {
        let bytes = if is_wheel(file) {
            model.taken_from(file)
        } else {
            read(file).and_then(|bytes| model.checked(file, bytes, "get it again"))
        };
        match bytes {
            Ok(bytes) => {
                model.store(&bytes)?;
                return Ok(true);
            }
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    match first_fault {
        Some(fault) => Err(fault),
        None => Ok(false),
    }
}

impl Hosted {
    fn fetch(&self, progress: &dyn Fn(DownloadProgress)) -> Result<(), Error> {
        if self.model.cached().is_ok() {
            return Ok(());
        }
        if let Ok(true) = store_first_whole(self.model, self.local_copy.iter()) {
            return Ok(());
        }
        let advice = message!(
            "try again, or get that file another way and name it with {}",
            setting("source")
        );
        let bytes = self.download(progress).map_err(|cause| {
            Error::Setup(message!("{}: the download failed ({cause}); {advice}", self.url))
        })?;
        let bytes = self.model.checked(Path::new(&self.url), bytes, advice)?;
        self.model.store(&bytes)
    }

    fn download(&self, progress: &dyn Fn(DownloadProgress)) -> Result<Vec<u8>, ureq::Error> {
        #[allow(
            deprecated,
            reason = "the other provider is slow to build, and these public files are checked by \
                      their hash"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let request = ureq::get(&self.url)
            .config()
            .tls_config(tls.build())
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_recv_response(Some(Duration::from_secs(120)))
            .timeout_recv_body(Some(Duration::from_secs(3600)))
            .build();
        // One byte too many is enough to fail the check.
        let mut body = request.call()?.into_body().into_reader().take(self.bytes + 1);
        let mut bytes = Vec::new();
        while body.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes)? > 0 {
            progress(DownloadProgress {
                name: self.model.name,
                done: bytes.len() as u64,
                total: self.bytes,
            });
        }
        Ok(bytes)
    }
}

/// The settings that choose between [`setup`](crate::setup) and [`setup_all`].
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SetupSettings {
    /// Also gets the extractors' weights.
    pub all: bool,
}

impl SetupSettings {
    /// Gets the models from these `sources`, or else downloads them, and gives their folder.
    ///
    /// # Errors
    /// If one cannot be found or fetched, or if there are several sources without `all`.
    pub fn run(
        &self,
        sources: &[PathBuf],
        progress: impl Fn(DownloadProgress),
    ) -> Result<PathBuf, Error> {
        match sources {
            _ if self.all => setup_all(sources, progress),
            [] | [_] => crate::setup(sources.first().map(PathBuf::as_path)),
            _ => Err(Error::Setting(message!(
                "only with {} can {} be given more than once",
                setting("all"),
                setting("source")
            ))),
        }
    }
}
