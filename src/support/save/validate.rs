//! Refusing a damaged save.

use crate::error::{Error, ErrorKind};
use serde::{Deserialize, Deserializer, de};

/// Reads a save, and then checks it and rebuilds what it leaves out.
pub(crate) fn load_with<'de, D: Deserializer<'de>, S: Deserialize<'de>, T>(
    deserializer: D,
    rebuild: impl FnOnce(S) -> Result<T, Error>,
) -> Result<T, D::Error> {
    rebuild(S::deserialize(deserializer)?).map_err(damaged)
}

pub(crate) fn damaged<E: de::Error>(error: Error) -> E {
    E::custom(format_args!("the save is damaged: {error}"))
}

pub(crate) fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::new(ErrorKind::Setting, fault, format_args!(""))) }
}
