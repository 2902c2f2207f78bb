//! Which recordings there are, and which samples they give.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use avc_core::{FileError, Origin};
use avc_datasets::{Entry, Layout, Listing, Schema};
use avc_features::{ErrorKind, list_folder};
use avc_vision::Media;

use super::Extraction;
use crate::{Error, Event, Observer};

/// Folders below the input that are searched.
const DEPTH: usize = 4;

pub(super) struct Sample {
    pub(super) origin: Origin,
    pub(super) media: PathBuf,
    /// `None` if it has no label.
    pub(super) entry: Option<Entry>,
}

pub(super) struct Inputs {
    pub(super) root: PathBuf,
    pub(super) samples: Vec<Sample>,
    /// What the samples will have had once they are stored.
    pub(super) schema: Schema,
    pub(super) left_out: Vec<String>,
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
        let listing = match &extraction.labels {
            Some(table) => Some(Listing::of_ratings(
                table,
                root,
                &recordings(input, root, out, true, observer)?,
                options,
            )?),
            None if is_folder => Listing::find(input, options)?
                .filter(|listing| listing.layout() != Layout::Manifest),
            None => None,
        };
        let mut schema = Schema::new(0);
        schema.scale = options.label_range.unwrap_or_default();
        schema.preparation = options.preparation.clone();
        let mut inputs =
            Self { root: root.to_owned(), samples: Vec::new(), schema, left_out: Vec::new() };
        let Some(listing) = listing else {
            let unlabelled = |(id, media): (String, PathBuf)| Sample {
                origin: Origin::new(&id, &id),
                media,
                entry: None,
            };
            inputs.samples = recordings(input, root, out, false, observer)?
                .into_iter()
                .map(unlabelled)
                .collect();
            observer(Event::Warning(
                "there are no labels: to train, name a table with the setting `labels`, or add the label files and subjects to the manifest",
            ));
            return Ok(inputs);
        };
        inputs.schema = listing.media_schema(options);
        inputs.left_out = listing.problems().iter().map(ToString::to_string).collect();
        for entry in listing.entries() {
            match entry.media() {
                Some(media) => inputs.samples.push(Sample {
                    origin: entry.origin().clone(),
                    media: media.to_owned(),
                    entry: Some(entry.clone()),
                }),
                None => inputs.left_out.push(format!(
                    "{}: `{}` has no video or images",
                    input.display(),
                    entry.origin().id()
                )),
            }
        }
        listing
            .warnings()
            .iter()
            .chain(&inputs.left_out)
            .for_each(|warning| observer(Event::Warning(warning)));
        Ok(inputs)
    }
}

/// Videos and folders of images, and on request single images, each with its id: its path below `root`
/// without the extension, unless another would have the same.
fn recordings(
    input: &Path,
    root: &Path,
    out: &Path,
    single_images: bool,
    observer: Observer,
) -> Result<Vec<(String, PathBuf)>, Error> {
    let (mut found, mut level, out) = (Vec::new(), vec![input.to_owned()], out.canonicalize().ok());
    let mut others = Vec::new();
    for _ in 0..=DEPTH {
        for path in std::mem::take(&mut level) {
            let (is_folder, media) = match Media::at(&path) {
                Err(error) if path != input => {
                    observer(Event::Warning(&format!("{error}; the folder is left out")));
                    continue;
                }
                media => (path.is_dir(), media?),
            };
            if is_folder && (path == input || path.canonicalize().ok() != out) {
                level.extend(list_folder(&path)?.into_iter().map(|(_, path)| path));
            }
            if matches!(media, Some(Media::Video(_)))
                || (media.is_some() && (is_folder || single_images || path == input))
            {
                found.push(path);
            } else if media.is_none() {
                others.push(path);
            }
        }
    }
    if found.is_empty() {
        let cause =
            format!("it has no videos or images; the formats that are read are {}", Media::FORMATS);
        return Err(avc_features::Error::new(ErrorKind::Format, input, cause).into());
    }
    if let Some(warning) = super::unknown_formats(&others) {
        observer(Event::Warning(&warning));
    }
    found.sort();
    let own_name = PathBuf::from(
        input.canonicalize().unwrap_or_default().file_name().unwrap_or("images".as_ref()),
    );
    let id = |path: &Path, bare: bool| {
        let name = path
            .strip_prefix(root)
            .ok()
            .filter(|name| !name.as_os_str().is_empty())
            .unwrap_or(&own_name);
        let name = if bare && path.is_file() { name.with_extension("") } else { name.to_owned() };
        name.to_string_lossy().replace('\\', "/")
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    found.iter().for_each(|path| *uses.entry(id(path, true)).or_default() += 1);
    Ok(found.into_iter().map(|path| (id(&path, uses[&id(&path, true)] == 1), path)).collect())
}
