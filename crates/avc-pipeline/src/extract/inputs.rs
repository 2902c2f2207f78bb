//! Which recordings there are, and which samples they give.

use std::path::{Path, PathBuf};

use avc_core::Origin;
use avc_datasets::{Entry, Layout, Listing, Pick, Schema};
use avc_jobs::{FileError, Message, Observer, message, setting, warn};

use super::Extraction;
use crate::marks::MarksTable;
use crate::{Error, recordings};

#[derive(Clone)]
pub(super) struct Sample {
    pub(super) origin: Origin,
    pub(super) media: PathBuf,
    /// `None` if it has no label.
    pub(super) entry: Option<Entry>,
}

impl Sample {
    /// The person whom its label is for, if it names one.
    pub(super) fn pick(&self) -> Option<Pick> {
        self.entry.as_ref()?.pick()
    }

    /// Its subject, unless an id stands in for one.
    pub(super) fn named_subject(&self) -> Option<&str> {
        self.entry.as_ref()?.has_subject().then(|| self.origin.subject())
    }
}

pub(super) struct Inputs {
    pub(super) root: PathBuf,
    pub(super) samples: Vec<Sample>,
    /// What the samples will have had once they are stored.
    pub(super) schema: Schema,
    pub(super) left_out: Vec<Message>,
    /// Whether a sample stands for each of its recording's people, unless its label picks or names one.
    pub(super) everyone: bool,
}

impl Inputs {
    pub(super) fn find(
        input: &Path,
        out: &Path,
        extraction: &Extraction,
        observer: Observer,
    ) -> Result<Self, Error> {
        let is_folder = std::fs::metadata(input).map_err(FileError::at(input))?.is_dir();
        let root = if is_folder { input } else { input.parent().unwrap_or(Path::new("")) };
        let options = &extraction.options;
        let everyone = extraction.faces.everyone;
        let contact_sheets = out.join(super::CONTACT_SHEETS);
        let find = |single_images| -> Result<Vec<(String, PathBuf)>, Error> {
            let paths =
                recordings::search(input, &[out, &contact_sheets], single_images, observer)?;
            Ok(recordings::with_ids(root, paths))
        };
        let listing = match &extraction.labels {
            Some(table) => {
                let recordings = find(true)?;
                let marks = MarksTable::named(table, &recordings, &extraction.faces)?;
                Some(Listing::of_ratings(
                    marks.as_ref().map_or(table, |marks| &marks.path),
                    root,
                    &recordings,
                    options,
                    everyone,
                    extraction.offset,
                )?)
            }
            None if is_folder => Listing::find(input, options)?
                .filter(|listing| listing.layout() != Layout::Manifest),
            None => None,
        };
        let mut schema = Schema::new(0);
        schema.scale = options.label_range.unwrap_or_default();
        schema.preparation = options.preparation();
        let mut inputs = Self {
            root: root.to_owned(),
            samples: Vec::new(),
            schema,
            left_out: Vec::new(),
            everyone,
        };
        let Some(listing) = listing else {
            for (id, media) in find(false)? {
                inputs.samples.push(Sample { origin: Origin::new(&id, &id), media, entry: None });
            }
            warn(
                observer,
                message!(
                    "there are no labels: to train, name a table with {}, or add the label files \
                     and subjects to the manifest",
                    setting("labels")
                ),
            );
            return Ok(inputs);
        };
        inputs.schema = listing.media_schema(options);
        inputs.left_out = listing.problems().iter().map(Message::of).collect();
        for entry in listing.entries() {
            match entry.media() {
                Some(media) => inputs.samples.push(Sample {
                    origin: entry.origin().clone(),
                    media: media.to_owned(),
                    entry: Some(entry.clone()),
                }),
                None => inputs.left_out.push(message!(
                    "{}: `{}` has no video or images",
                    input.display(),
                    entry.origin().id()
                )),
            }
        }
        for warning in listing.warnings().iter().chain(&inputs.left_out) {
            warn(observer, warning);
        }
        Ok(inputs)
    }
}
