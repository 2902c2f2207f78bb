//! A model that is a file at an address, or some stretches of one.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use avc_jobs::{Event, Observer, hex, message, setting, write_atomically};
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use super::{DINOV2, HUB_FILE, LANDMARKER, OpenModel, SIGLIP, cache};
use crate::Error;

const LANDMARKER_URL: &str = "https://storage.googleapis.com/mediapipe-models/face_landmarker/\
                              face_landmarker/float16/1/face_landmarker.task";
const HUB: &str = "https://huggingface.co";
const PIECE_BYTES: u64 = 1 << 16;

pub(super) struct Hosted {
    pub(super) model: OpenModel,
    /// The size of the file at the address.
    bytes: u64,
    /// The bytes of it that are never used, and so are neither downloaded nor kept.
    unused: Range<u64>,
    url: String,
    /// Where another tool may already keep it.
    local_copy: Option<PathBuf>,
}

impl Hosted {
    pub(super) fn landmarker() -> Self {
        let url = std::env::var("AVC_LANDMARKER_URL").unwrap_or(LANDMARKER_URL.into());
        Self { model: LANDMARKER, bytes: 3_758_596, unused: 0..0, url, local_copy: None }
    }

    pub(super) fn dinov2() -> Self {
        Self::on_the_hub(DINOV2, "facebook/dinov2-small", 88_249_960)
    }

    /// The network for text lies between the header and the network for pictures.
    pub(super) fn siglip() -> Self {
        Self {
            unused: 48_440..441_135_424,
            ..Self::on_the_hub(SIGLIP, "google/siglip-base-patch16-224", 812_672_320)
        }
    }

    fn on_the_hub(model: OpenModel, repository: &str, bytes: u64) -> Self {
        let hub = std::env::var("HF_ENDPOINT").unwrap_or(HUB.into());
        let url = format!("{}/{repository}/resolve/main/{HUB_FILE}", hub.trim_end_matches('/'));
        // Without a home folder, `from_env` panics.
        let hub_cache = dirs::home_dir().map(|_| hf_hub::Cache::from_env());
        let local_copy = hub_cache.and_then(|cache| cache.model(repository.into()).get(HUB_FILE));
        Self { model, bytes, unused: 0..0, url, local_copy }
    }

    fn kept_bytes(&self) -> u64 {
        self.bytes - (self.unused.end - self.unused.start)
    }

    fn kept_stretches(&self) -> Vec<Range<u64>> {
        [0..self.unused.start, self.unused.end..self.bytes]
            .into_iter()
            .filter(|stretch| !stretch.is_empty())
            .collect()
    }

    /// Whether a file has the size of the published one or of ours. A browser may have renamed it.
    pub(super) fn has_size_of(&self, file: &Path) -> bool {
        file.metadata().is_ok_and(|file| [self.bytes, self.kept_bytes()].contains(&file.len()))
    }

    /// Takes it from a copy of the published file, or of the one in a cache of ours.
    pub(super) fn take_from(&self, path: &Path) -> Result<(), Error> {
        let is_cut_already = path.metadata().is_ok_and(|file| file.len() == self.kept_bytes());
        let open = |stretch: &Range<u64>| -> io::Result<Box<dyn Read>> {
            let mut file = File::open(path)?;
            let start =
                if is_cut_already { stretch.start.min(self.unused.start) } else { stretch.start };
            file.seek(SeekFrom::Start(start))?;
            Ok(Box::new(file))
        };
        self.store(open, &|_| ())
            .map_err(|cause| Error::weights(path, message!("it cannot be taken ({cause})")))
    }

    /// Puts it in the cache, from another tool's copy if that is whole.
    pub(super) fn fetch(&self, observer: Observer) -> Result<(), Error> {
        if self.local_copy.as_ref().is_some_and(|copy| self.take_from(copy).is_ok()) {
            return Ok(());
        }
        self.store(|stretch| self.request(stretch), observer).map_err(|cause| {
            Error::Setup(message!(
                "{}: the download failed ({cause}); try again, or get that file another way and \
                 give it to {} as {}",
                self.url,
                self.model.getter,
                setting("source")
            ))
        })
    }

    /// Nothing is kept unless its hash is right. `open` gives the file from the start of a stretch on.
    fn store(
        &self,
        open: impl Fn(&Range<u64>) -> io::Result<Box<dyn Read>>,
        observer: Observer,
    ) -> Result<(), Error> {
        let name = self.model.name;
        let total = self.kept_bytes();
        let copy = |file: &mut dyn Write| {
            let mut hash = Sha256::new();
            let mut done = 0;
            let mut piece = Vec::new();
            observer(Event::Download { name, done, total });
            for stretch in self.kept_stretches() {
                let mut source = open(&stretch)?.take(stretch.end - stretch.start);
                while source.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)? > 0 {
                    hash.update(&piece);
                    file.write_all(&piece)?;
                    done += piece.len() as u64;
                    observer(Event::Download { name, done, total });
                    piece.clear();
                }
            }
            if hex(hash) != self.model.sha256 {
                return Err(io::Error::other(
                    "it is damaged or of another version: its SHA-256 is wrong",
                ));
            }
            Ok(())
        };
        Ok(write_atomically(&cache()?.join(name), copy)?)
    }

    fn request(&self, stretch: &Range<u64>) -> io::Result<Box<dyn Read>> {
        #[allow(
            deprecated,
            reason = "the other provider is slow to build, and these public files are checked by their hash"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let request = ureq::get(&self.url)
            .header("Range", format!("bytes={}-{}", stretch.start, stretch.end - 1))
            .config()
            .tls_config(tls.build())
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_recv_response(Some(Duration::from_secs(120)))
            .timeout_recv_body(Some(Duration::from_secs(3 * 3600)))
            .build();
        let response = request.call().map_err(io::Error::other)?;
        let is_whole_file = response.status() != ureq::http::StatusCode::PARTIAL_CONTENT;
        let mut body = response.into_body().into_reader();
        if is_whole_file {
            io::copy(&mut body.by_ref().take(stretch.start), &mut io::sink())?;
        }
        Ok(Box::new(body))
    }
}
