//! A job's settings from names and values, as flags, a TOML file and Python's keywords give them.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Observer, message, setting, warn};

/// Fills a struct of settings. What is missing or null is not given.
///
/// # Errors
/// If a name is none of the struct's, whatever its value, or if a value does not suit its setting.
pub fn settings_from<T: Default + Serialize + DeserializeOwned>(
    given: impl IntoIterator<Item = (String, Value)>,
) -> Result<T, Error> {
    // serde cannot refuse unknown names where one struct is flattened into another.
    let known = setting_names::<T>();
    let mut accepted = Map::new();
    let mut settings = T::default();
    for (name, value) in given {
        if !known.contains(&name) {
            return Err(Error::UnknownSetting(name));
        }
        if value.is_null() {
            continue;
        }
        // One more at a time, so that an error can name its setting.
        accepted.insert(name.clone(), value);
        settings = T::deserialize(&accepted)
            .map_err(|cause| Error::BadSetting { name, cause: cause.to_string() })?;
    }
    Ok(settings)
}

/// The names that [`settings_from`] takes for a struct.
pub fn setting_names<T: Default + Serialize>() -> Vec<String> {
    let defaults = serde_json::json!(T::default());
    defaults.as_object().into_iter().flat_map(Map::keys).cloned().collect()
}

/// For `deserialize_with`: takes a setting as it is typed, such as `"1..9"`, or as its value, such as `[1, 9]`.
///
/// # Errors
/// If it is neither.
pub fn text_or_value<'de, D, T>(source: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + FromStr<Err: Display>,
{
    match Value::deserialize(source)? {
        Value::String(text) => text.parse().map(Some).map_err(D::Error::custom),
        value => Option::deserialize(value).map_err(D::Error::custom),
    }
}

/// The names of those settings that are given.
pub fn given<'a>(settings: impl IntoIterator<Item = (&'a str, bool)>) -> Vec<&'a str> {
    settings.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect()
}

/// Warns that each of these settings has no effect in a `place`, such as "on this source".
pub fn warn_of_idle(observer: Observer, names: Vec<&str>, place: impl Display) {
    for name in names {
        warn(observer, message!("{} has no effect {place}", setting(name)));
    }
}
