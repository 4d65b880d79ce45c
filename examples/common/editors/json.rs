//! JSON files, whose errors name the file.

use serde::de::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::super::failure::Failure;
use super::super::text::Text;

/// `what` is what the file should be.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a Text, what: &str) -> Result<T, Failure> {
    // The error may quote a value of any length.
    serde_json::from_str(text.content())
        .map_err(|error| text.failure(format!("it is not {what}: {:.200}", error.to_string())))
}

/// A string's contents, or the text between an array's brackets.
pub fn string_or_list<'a, D: Deserializer<'a>>(from: D) -> Result<String, D::Error> {
    let raw = <&RawValue>::deserialize(from)?.get();
    Ok(serde_json::from_str(raw).unwrap_or_else(|_| raw.trim_matches(['[', ']']).into()))
}
