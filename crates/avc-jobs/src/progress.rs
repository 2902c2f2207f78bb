use std::fmt::Display;
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::Message;

/// What a job tells of itself while it runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something that the user should know, which does not stop the job.
    Warning(&'a Message),
    /// An epoch, a fold or a file is finished.
    Progress {
        /// How many are, those of an earlier attempt included.
        done: usize,
        /// How many there are.
        total: usize,
        /// A few words on the last one.
        note: &'a str,
    },
    /// One more frame of a recording is being read.
    Frame,
    /// More of a network's weights have arrived. The first such event of a file has 0 bytes done.
    Download {
        /// The file's name.
        name: &'a str,
        /// The bytes that have arrived.
        done: u64,
        /// The bytes in all.
        total: u64,
    },
}

/// Hears a job's events, from any thread. `&|_| ()` ignores them.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);

/// Tells an observer of a warning.
pub fn warn(observer: Observer, warning: impl Display) {
    observer(Event::Warning(&Message::of(warning)));
}

/// Does the work, and also gives the warnings that the observer heard.
///
/// # Errors
/// The work's own.
pub fn collecting_warnings<T, E>(
    observer: Observer,
    work: impl FnOnce(Observer) -> Result<T, E>,
) -> Result<(T, Vec<Message>), E> {
    let warnings = Mutex::new(Vec::new());
    let result = work(&|event| {
        if let Event::Warning(warning) = event {
            warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning.clone());
        }
        observer(event);
    })?;
    Ok((result, warnings.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

/// One of several processes that share a job, written `I/N` with `I` from 0.
///
/// ```
/// use avc_jobs::Shard;
///
/// assert_eq!("0/1".parse::<Shard>()?, Shard::WHOLE);
/// assert!("4/4".parse::<Shard>().is_err());
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// The only process.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub(crate) fn takes(self, item: usize) -> bool {
        item % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((index, count)) = text.split_once('/')
            && let Ok(index) = index.parse::<usize>()
            && let Ok(count) = count.parse::<usize>()
            && index < count
        {
            return Ok(Self { index, count });
        }
        Err(format!("`{text}` is no shard; write I/N with I from 0 to N-1, such as 0/4"))
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        format!("{}/{}", shard.index, shard.count)
    }
}
