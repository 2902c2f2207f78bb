//! Every frame's estimates, as the text of the page's download.

use std::fmt::Write;

use avc_core::Av;

use crate::Reading;

const HEADER: &str = "frame,time,person,arousal,valence,held\n";
/// About 1.4 million rows, or four hours of three people.
const MOST_BYTES: usize = 64 << 20;
const PIECE_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct Log(String);

impl Default for Log {
    fn default() -> Self {
        Self(HEADER.into())
    }
}

impl Log {
    pub(super) fn add(&mut self, Reading { frame, time, people, .. }: &Reading) {
        if self.is_full() {
            return;
        }
        for person in people {
            let Av { arousal, valence } = person.estimate;
            _ = writeln!(
                self.0,
                "{frame},{time},{},{arousal},{valence},{}",
                person.id, person.held
            );
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() >= MOST_BYTES
    }

    /// The next piece for a browser that has so many of its letters.
    pub(super) fn after(&self, known: usize) -> &str {
        let rest = self.0.get(known..).unwrap_or_default();
        &rest[..rest.len().min(PIECE_BYTES)]
    }
}
