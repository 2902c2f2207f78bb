//! Errors and warnings that keep the settings which they mention apart from their words.

use std::cell::Cell;
use std::fmt::{self, Display, Write};
use std::io;

use serde::{Deserialize, Serialize, Serializer};

/// A library call that a message recommends. The program and the Python package have their own names for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Turning recordings into a dataset.
    Extract,
    /// Describing a dataset or a file.
    Inspect,
    /// Fusing raters' traces.
    FuseRaters,
    /// Predicting a recording or a feature file.
    Predict,
    /// Comparing recipes over folds of people.
    CompareRecipes,
    /// Getting the face models.
    Setup,
    /// Getting the face models and the extractors' weights.
    SetupAll,
}

/// One part of a [`Message`]. It prints as it reads in Rust.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// Words, or a user's text.
    Text(String),
    /// A setting's name, as a noun.
    Setting(String),
    /// The advice to give a setting.
    Set(String),
    /// The advice to give a setting this value.
    SetTo(String, String),
    /// The name of a call.
    Call(Call),
    /// The operating system's number for an error.
    OsError(i32),
}

/// Prints as "the setting `name`".
pub fn setting(name: &str) -> Piece {
    Piece::Setting(name.into())
}

/// Prints as "set `name`".
pub fn set(name: &str) -> Piece {
    Piece::Set(name.into())
}

/// Prints as "set `name` to `value`".
pub fn set_to(name: &str, value: impl Display) -> Piece {
    Piece::SetTo(name.into(), value.to_string())
}

thread_local! {
    /// A formatter passes on only text, so a piece waits here while its text is written. That lets it reach a
    /// [`Message`] through any number of errors that print each other.
    static BEING_PRINTED: Cell<Option<Piece>> = const { Cell::new(None) };
}

impl Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Text(text) => return f.write_str(text),
            Self::Setting(name) => format!("the setting `{name}`"),
            Self::Set(name) => format!("set `{name}`"),
            Self::SetTo(name, value) => format!("set `{name}` to `{value}`"),
            Self::Call(Call::Extract) => "an `Extraction`".into(),
            Self::Call(Call::Inspect) => "an `Inspection`".into(),
            Self::Call(Call::FuseRaters) => "a `RaterFusion`".into(),
            Self::Call(Call::Predict) => "an `Engine`".into(),
            Self::Call(Call::CompareRecipes) => "a `RecipeComparison`".into(),
            Self::Call(Call::Setup) => "`avc_vision::setup`".into(),
            Self::Call(Call::SetupAll) => "`avc_vision::setup_all`".into(),
            Self::OsError(number) => io::Error::from_raw_os_error(*number).to_string(),
        };
        BEING_PRINTED.set(Some(self.clone()));
        let outcome = f.write_str(&text);
        BEING_PRINTED.set(None);
        outcome
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Piece::Call(*self).fmt(f)
    }
}

/// The text of an error or a warning. Make one with [`message!`](crate::message). It serialises as a string.
///
/// ```
/// use avc_jobs::{Piece, message, set};
///
/// let cause = message!("it has no times; {}", set("fps"));
/// let whole = message!("a.csv: {cause}");
/// assert_eq!(whole.to_string(), "a.csv: it has no times; set `fps`");
/// assert!(whole.settings().eq(["fps"]));
///
/// let with_flags = whole.spelled(|piece| match piece {
///     Piece::Set(name) => format!("pass --{name}"),
///     other => other.to_string(),
/// });
/// assert_eq!(with_flags, "a.csv: it has no times; pass --fps");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Stored")]
pub struct Message(pub(crate) Vec<Piece>);

/// Like `format!`, but gives a [`Message`].
#[macro_export]
macro_rules! message {
    ($($arguments:tt)*) => { $crate::Message::of(format_args!($($arguments)*)) };
}

impl Message {
    /// What this prints, such as an error or a summary, with the pieces of the messages inside it.
    pub fn of(printed: impl Display) -> Self {
        let mut message = Self::default();
        // Writing to a message cannot fail.
        _ = write!(message, "{printed}");
        message
    }

    /// A value's line of JSON, with the pieces of the messages inside it.
    ///
    /// # Errors
    /// If the value has no form in JSON.
    pub fn of_json(value: &impl Serialize) -> Result<Self, serde_json::Error> {
        let mut writer = JsonWriter(Self::default());
        serde_json::to_writer(&mut writer, value)?;
        Ok(writer.0)
    }

    /// Its text, with each piece as `spell` gives it.
    pub fn spelled(&self, spell: impl Fn(&Piece) -> String) -> String {
        self.0.iter().map(spell).collect()
    }

    /// The names of the settings that it is about.
    pub fn settings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Setting(name) | Piece::Set(name) | Piece::SetTo(name, _) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The operating system's number for the error, if that is the cause.
    pub fn os_error(&self) -> Option<i32> {
        self.0.iter().find_map(|piece| match piece {
            Piece::OsError(number) => Some(*number),
            _ => None,
        })
    }

    /// For `serialize_with`: stores messages as their pieces, so that they are read back whole.
    ///
    /// # Errors
    /// If the serialiser fails.
    pub fn store_all<S: Serializer>(messages: &[Self], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(messages.iter().map(|message| &message.0))
    }
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match (BEING_PRINTED.take(), self.0.last_mut()) {
            (Some(piece), _) => self.0.push(piece),
            (None, Some(Piece::Text(last))) => last.push_str(text),
            (None, _) => self.0.push(Piece::Text(text.into())),
        }
        Ok(())
    }
}

struct JsonWriter(Message);

impl io::Write for JsonWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_str(&String::from_utf8_lossy(bytes)).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| piece.fmt(f))
    }
}

impl std::error::Error for Message {}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::of(text)
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Pieces(Vec<Piece>),
}

impl From<Stored> for Message {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Text(text) => Self::of(text),
            Stored::Pieces(pieces) => Self(pieces),
        }
    }
}
