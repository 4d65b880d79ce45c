//! The serde formats that games save in.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Postcard,
    Json,
    Bincode,
    Ron,
    MessagePack,
    Cbor,
    /// `#[serde(flatten)]` reads through a buffer of its own, which treats some values differently.
    FlattenedCbor,
}

#[derive(Serialize, Deserialize)]
struct Flattened<T> {
    #[serde(flatten)]
    game: Game<T>,
}

#[derive(Serialize, Deserialize)]
struct Game<T> {
    layer: T,
}

/// Reads a `T` through a trait object, so that its loader is compiled once and not for each format.
pub struct Erased<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Erased<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut erased = <dyn erased_serde::Deserializer>::erase(deserializer);
        erased_serde::deserialize(&mut erased).map(Self).map_err(Error::custom)
    }
}

impl Format {
    pub const ALL: [Self; 7] = [
        Self::Postcard,
        Self::Json,
        Self::Bincode,
        Self::Ron,
        Self::MessagePack,
        Self::Cbor,
        Self::FlattenedCbor,
    ];

    /// Saves and loads.
    pub fn reload<T: Serialize + DeserializeOwned>(self, state: &T) -> T {
        let erased: &dyn erased_serde::Serialize = state;
        let Erased(loaded) = match self {
            Self::Postcard => return crate::through_postcard(state),
            Self::Json => return crate::through_json(state),
            Self::Bincode => bincode::deserialize(&bincode::serialize(erased).unwrap()).unwrap(),
            Self::Ron => ron::from_str(&ron::to_string(erased).unwrap()).unwrap(),
            Self::MessagePack => {
                rmp_serde::from_slice(&rmp_serde::to_vec(erased).unwrap()).unwrap()
            }
            Self::Cbor => from_cbor(&erased),
            Self::FlattenedCbor => {
                from_cbor::<Flattened<_>>(&Flattened { game: Game { layer: erased } }).game.layer
            }
        };
        loaded
    }
}

fn from_cbor<T: DeserializeOwned>(state: &impl Serialize) -> T {
    let mut bytes = Vec::new();
    ciborium::into_writer(state, &mut bytes).unwrap();
    ciborium::from_reader(&bytes[..]).unwrap()
}
