//! The number of a save's format.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The first field of every container.
pub(crate) struct Version;

impl Version {
    const NUMBER: u32 = 1;
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::NUMBER.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            Self::NUMBER => Ok(Self),
            0 => Err(de::Error::custom("the save is damaged: there is no format 0")),
            newer => Err(de::Error::custom(format_args!(
                "the save has format {newer}, which is newer than this sectorgrid's {}: update it",
                Self::NUMBER
            ))),
        }
    }
}
