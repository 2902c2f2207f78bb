use avc_core::Part;
use avc_jobs::{Call, FileError, Message, message, set_to};

use crate::{Problem, SplitBy};

/// Why a dataset cannot be read, split or written.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something is wrong with one file or more. The message gives the first few.
    #[error("{}", first_few(.0))]
    Files(Vec<Problem>),
    /// Two datasets cannot be joined.
    #[error("the datasets cannot be joined: {0}")]
    Unjoinable(Message),
    /// The labels' delay cannot be found or applied.
    #[error("{0}")]
    Delay(Message),
    /// There are too few people, trials or samples to divide.
    #[error(
        "a split by {by} needs {needed} of them, but the data has {found}{}",
        split_advice(*by)
    )]
    TooFewGroups {
        /// What is kept together.
        by: SplitBy,
        /// How many there must be.
        needed: usize,
        /// How many there are.
        found: usize,
    },
    /// Nobody said who is in this recording, so a split could test on someone whom it trains on.
    #[error(
        "nothing says who is in `{}` but its own name, so one person could be both trained on and \
         tested; name the people as `subject` (for videos, in the labels, and run {} again), or if \
         each recording shows someone else, {}",
        .0,
        Call::Extract,
        set_to("split_by", "subject")
    )]
    UnnamedSubject(String),
    /// A part that is needed holds nothing.
    #[error("the {0} split is empty; check the manifest's `split` column")]
    EmptyPart(Part),
    /// A blend would carry held-out data into training, or training data into a score.
    #[error(
        "the blend `{blend}` is made of `{parent}`, whose data is in the {part} split; blend \
         training clips only, and split with the same seed"
    )]
    Leak {
        /// The blend's id.
        blend: String,
        /// Its parent's id.
        parent: String,
        /// Where the parent, or the parent's subject, is.
        part: Part,
    },
}

fn split_advice(by: SplitBy) -> Message {
    if by == SplitBy::Sample {
        Message::default()
    } else {
        message!("; you could {}", set_to("split_by", "sample"))
    }
}

fn first_few(problems: &[Problem]) -> Message {
    let mut lines: Vec<Message> = problems.iter().take(5).map(Message::of).collect();
    if problems.len() > 5 {
        lines.push(message!(
            "and {} more problems; {} lists all",
            problems.len() - 5,
            Call::Inspect
        ));
    }
    lines.into_iter().reduce(|earlier, line| message!("{earlier}\n{line}")).unwrap_or_default()
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Files(vec![problem])
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Problem::from(error).into()
    }
}
