use std::str::FromStr;

use crate::Error;

/// What a job tells of itself while it runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something that the user should know, which does not stop the job.
    Warning(&'a str),
    /// An epoch, a fold or a file is finished.
    #[non_exhaustive]
    Progress {
        /// How many are, those of an earlier attempt included.
        done: usize,
        /// How many there are.
        total: usize,
        /// A few words on the last one.
        note: &'a str,
    },
}

/// Hears a job's events, from any thread. `&|_| ()` ignores them.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);

/// One of several processes that share a job, written `I/N` with `I` from 0.
///
/// ```
/// use avc_experiments::Shard;
///
/// assert_eq!("0/1".parse::<Shard>()?, Shard::WHOLE);
/// assert!("4/4".parse::<Shard>().is_err());
/// # Ok::<(), avc_experiments::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some((index, count)) = text.split_once('/')
            && let Ok(index) = index.parse::<usize>()
            && let Ok(count) = count.parse::<usize>()
            && index < count
        {
            return Ok(Self { index, count });
        }
        Err(Error::Unsuitable(format!(
            "`{text}` is no shard; write I/N with I from 0 to N-1, such as 0/4"
        )))
    }
}
