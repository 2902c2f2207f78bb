//! A model that is a file at an address, or some stretches of one.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use avc_jobs::{Event, Observer, hex, message, setting, write_atomically};
use sha2::{Digest, Sha256};

use super::transfer::Transfer;
use super::{DINOV2, LANDMARKER, OpenModel, SIGLIP, cache, hub};
use crate::Error;

const LANDMARKER_URL: &str = "https://storage.googleapis.com/mediapipe-models/face_landmarker/\
                              face_landmarker/float16/1/face_landmarker.task";

const PIECE_BYTES: u64 = 1 << 16;

pub(super) struct Hosted {
    pub(super) model: OpenModel,
    /// The size of the file at the address.
    bytes: u64,
    /// The bytes of it that are never used, and so are neither downloaded nor kept.
    unused: Range<u64>,
    url: String,
    /// Its repository, if it is on Hugging Face's hub.
    repository: Option<&'static str>,
}

impl Hosted {
    pub(super) fn landmarker() -> Self {
        let url = std::env::var("AVC_LANDMARKER_URL").unwrap_or(LANDMARKER_URL.into());
        Self { model: LANDMARKER, bytes: 3_758_596, unused: 0..0, url, repository: None }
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

    fn on_the_hub(model: OpenModel, repository: &'static str, bytes: u64) -> Self {
        Self {
            model,
            bytes,
            unused: 0..0,
            url: hub::url_of(repository),
            repository: Some(repository),
        }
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
        let copies = self.repository.map(hub::cached_copies).unwrap_or_default();
        if copies.iter().any(|copy| self.has_size_of(copy) && self.take_from(copy).is_ok()) {
            return Ok(());
        }
        let failure = |cause: String| {
            let Self { url, model, .. } = self;
            Error::Setup(message!(
                "{url}: {cause}, or get that file another way and give it to {} as {}",
                model.getter,
                setting("source")
            ))
        };
        if self.repository.is_some() && hub::is_offline() {
            return Err(failure("HF_HUB_OFFLINE forbids its download; unset that".into()));
        }
        let token = self.repository.and_then(|_| hub::token());
        self.store(
            |stretch| Ok(Box::new(Transfer::new(&self.url, token.clone(), stretch.clone()))),
            observer,
        )
        .map_err(|cause| failure(format!("the download failed ({cause}); try again")))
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
}
