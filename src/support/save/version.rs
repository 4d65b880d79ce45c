//! The number of a save's format. Each type of container counts its own.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The first field of a container that has had the formats from 1 to `NEWEST`. It reads them all,
/// and writes only the newest.
pub(crate) struct Format<const NEWEST: u32>(pub u32);

/// The first field of a container that has had one format.
pub(crate) struct Version;

impl<const NEWEST: u32> Format<NEWEST> {
    pub const NEWEST: Self = Self(NEWEST);

    /// From 0.
    pub fn index(&self) -> usize {
        self.0 as usize - 1
    }
}

impl<const NEWEST: u32> Serialize for Format<NEWEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, const NEWEST: u32> Deserialize<'de> for Format<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            0 => Err(de::Error::custom("the save is damaged: there is no format 0")),
            known if known <= NEWEST => Ok(Self(known)),
            newer => Err(de::Error::custom(format_args!(
                "the save has format {newer}, which is newer than this sectorgrid's {NEWEST}: update it"
            ))),
        }
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Format::<1>::NEWEST.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Format::<1>::deserialize(deserializer).map(|_| Self)
    }
}
