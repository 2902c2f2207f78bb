//! A message that ends a stretch of an interaction.

use super::RosMessage;
use super::fields::Fields;

/// What a mark says of the stretch that it ends. A message of any type is a mark, and most types say nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RosMark {
    /// Names and values, as in a row of a table. A `std_msgs/String` is the `event`, or holds them as a JSON object. A
    /// `hri_msgs/Expression` gives `event`, `valence` and `arousal`.
    pub cells: Vec<(String, String)>,
}

impl RosMark {
    /// `None` if the message ends early.
    pub fn parse(message: RosMessage) -> Option<Self> {
        let mut fields = Fields::of(message)?;
        let mut cells = Vec::new();
        if message.is("std_msgs", "String") {
            let text = fields.text()?;
            match serde_json::from_str::<serde_json::Map<_, _>>(text) {
                Ok(object) => {
                    cells.extend(object.into_iter().map(|(name, value)| (name, cell_of(value))))
                }
                Err(_) => cells.push(("event".into(), text.into())),
            }
        } else if message.is("hri_msgs", "Expression") {
            fields.header()?;
            cells.push(("event".into(), fields.text()?.into()));
            for name in ["valence", "arousal"] {
                cells.push((name.into(), f32::from_bits(fields.number()?).to_string()));
            }
        }
        cells.retain(|(_, value)| !value.is_empty());
        Some(Self { cells })
    }

    /// The stretch's name, if it has one.
    pub fn event(&self) -> Option<&str> {
        self.cells.iter().find(|(name, _)| name == "event").map(|(_, value)| value.as_str())
    }
}

fn cell_of(value: serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text,
        serde_json::Value::Null => String::new(),
        other => other.to_string(),
    }
}
