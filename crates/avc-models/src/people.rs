//! Whom a model has seen. Its file holds hashes in place of their names.

use std::collections::BTreeSet;

use avc_core::{Origin, Part, Split};
use avc_features::person_key;
use avc_jobs::hex;
use sha2::{Digest, Sha256};

use crate::Model;
use crate::model::Record;

/// What a model knows of the people and the recordings of its training. It can answer for a name, and lists none.
#[derive(Clone, Debug)]
pub struct KnownPeople {
    split: Split,
    earlier_subjects: BTreeSet<String>,
}

impl KnownPeople {
    /// Whether it trained on someone whose name reads like this, also before it was fine-tuned.
    pub fn trained_on(&self, subject: &str) -> bool {
        let subject = hashed_subject(subject);
        self.split.subjects(Part::Train).contains(&subject)
            || self.earlier_subjects.contains(&subject)
    }

    /// Whether it records nobody whom it trained on, as a bare state dict does.
    pub fn is_empty(&self) -> bool {
        self.split.subjects(Part::Train).is_empty() && self.earlier_subjects.is_empty()
    }

    /// The part that held this sample in its last training, or else the recording that it was cut from.
    pub fn part_of(&self, origin: &Origin) -> Option<Part> {
        let part_of = |id: &str| self.split.part_of(&Origin::new(hashed(id), ""));
        part_of(origin.id()).or_else(|| part_of(origin.recording()))
    }
}

impl Model {
    /// Whom it has seen.
    pub fn people(&self) -> KnownPeople {
        let Record { split, earlier_subjects, .. } = self.record.with_names_hashed();
        KnownPeople { split, earlier_subjects }
    }

    /// Records the split, with the test part that a trainer never sees.
    pub fn set_split(&mut self, split: &Split) {
        self.record = self.record.with_names_hashed();
        self.record.split = split.renamed(hashed, hashed_subject);
    }
}

impl Record {
    /// Files before version 3 have the names in clear. They stay so in memory, since stored runs hold their fingerprints.
    pub(crate) fn with_names_hashed(&self) -> Self {
        let mut record = self.clone();
        if !record.names_are_hashed {
            record.names_are_hashed = true;
            record.split = self.split.renamed(hashed, hashed_subject);
            record.earlier_subjects =
                self.earlier_subjects.iter().map(|name| hashed_subject(name)).collect();
        }
        record
    }
}

fn hashed(name: &str) -> String {
    format!("{:.20}", hex(Sha256::new_with_prefix(format!("avc-name:{name}"))))
}

fn hashed_subject(name: &str) -> String {
    hashed(&person_key(name))
}
