//! Resuming: all of a trainer's state in one file.

use std::path::Path;

use avc_core::Samples;
use avc_features::Scaling;
use avc_jobs::hex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Epoch, Trainer};
use crate::file::container;
use crate::{Error, Model};

const FORMAT: &str = "avc-checkpoint";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Progress {
    /// A hash of the data, the settings and the initial model.
    run: String,
    steps: u64,
    passes: u64,
    history: Vec<Epoch>,
}

fn add_values<'a>(digest: &mut Sha256, values: impl IntoIterator<Item = &'a f32>) {
    let bytes: Vec<[u8; 4]> = values
        .into_iter()
        .map(|value| if value.is_nan() { [0xff; 4] } else { value.to_le_bytes() })
        .collect();
    digest.update(bytes.as_flattened());
}

/// A SHA-256 of the ids, subjects, trials, features and labels, in hexadecimal.
pub fn fingerprint(samples: &Samples) -> String {
    let mut digest = Sha256::new();
    for (origin, features) in samples.origins().zip(samples.features()) {
        let heading =
            serde_json::json!([origin.id(), origin.subject(), origin.trial(), features.shape()]);
        digest.update(heading.to_string());
        add_values(&mut digest, features);
    }
    for clip in samples.clips() {
        add_values(&mut digest, clip.labels().arousal);
        add_values(&mut digest, clip.labels().valence);
    }
    for bag in samples.bags() {
        add_values(&mut digest, [&bag.label().arousal, &bag.label().valence]);
    }
    hex(digest)
}

impl Model {
    /// A SHA-256 of its weights and of what its file records, in hexadecimal.
    pub fn fingerprint(&self) -> String {
        // Stored runs and checkpoints hold fingerprints without these, and hash the labels themselves.
        let mut record = self.record.clone();
        record.schema.delay = 0.0;
        record.schema.rating = None;
        record.imported = false;
        let mut digest = Sha256::new_with_prefix(serde_json::json!(record).to_string());
        add_values(&mut digest, &self.weights);
        hex(digest)
    }
}

impl Trainer {
    /// Saves its state to `path` after each epoch, and goes on from that file if it exists. Call
    /// this last, before any epoch.
    ///
    /// # Errors
    /// If the file exists and cannot be read, is damaged, or is from other data or settings.
    pub fn checkpoint(mut self, path: &Path) -> Result<Self, Error> {
        let data = [&self.training_set.samples, &self.validation].map(fingerprint);
        let run_of = |model: &Model| {
            let identity = serde_json::json!([model.fingerprint(), model.device, data]);
            hex(Sha256::new_with_prefix(identity.to_string()))
        };
        let mut run = run_of(&self.model);
        if path.exists() {
            let mut restored = self.restore(path, &run);
            // The first release fitted a scaling for a bare state dict too, and the stored weights have learned with it.
            if matches!(restored, Err(Error::OtherRun(_)))
                && self.model.record.imported
                && self.training.standardise
            {
                self.model.record.scaling = Scaling::fit(self.training_set.samples.features());
                run = run_of(&self.model);
                restored = self.restore(path, &run);
            }
            restored?;
        }
        self.checkpoint = Some((path.to_owned(), run));
        Ok(self)
    }

    fn state(&mut self) -> [(&'static str, &mut Vec<f32>); 5] {
        let stepper = &mut self.stepper;
        [
            ("weights", &mut self.model.weights),
            ("means", &mut stepper.means),
            ("squares", &mut stepper.squares),
            ("average", &mut stepper.average),
            ("best", &mut self.best),
        ]
    }

    fn restore(&mut self, path: &Path, run: &str) -> Result<(), Error> {
        let bytes = container::read_bytes(path)?;
        let (progress, mut tensors) = container::parse::<Progress>(path, &bytes, FORMAT, VERSION)?;
        let progress = match progress {
            Some(progress) if progress.run == run => progress,
            _ => return Err(Error::OtherRun(path.to_owned())),
        };
        for (name, values) in self.state() {
            match tensors.remove(name) {
                Some((_, stored)) if stored.len() == values.len() => *values = stored,
                _ => {
                    let cause = format!("`{name}` is missing, or has another size");
                    return Err(Error::damaged(path, cause));
                }
            }
        }
        self.stepper.steps = progress.steps;
        self.passes = progress.passes;
        self.history = progress.history;
        self.model.backend.load(&self.model.weights)
    }

    pub(super) fn save_checkpoint(&mut self) -> Result<(), Error> {
        let Some((path, run)) = self.checkpoint.clone() else { return Ok(()) };
        let progress = Progress {
            run,
            steps: self.stepper.steps,
            passes: self.passes,
            history: self.history.clone(),
        };
        let state = self.state().map(|(name, values)| (name, [values.len()], &values[..]));
        let tensors = state.each_ref().map(|(name, shape, values)| (*name, &shape[..], *values));
        container::write(&path, FORMAT, VERSION, &progress, &tensors)
    }
}
