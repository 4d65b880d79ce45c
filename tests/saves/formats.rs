//! The serde formats that games save in.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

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
        match self {
            Self::Postcard => crate::through_postcard(state),
            Self::Json => crate::through_json(state),
            Self::Bincode => bincode::deserialize(&bincode::serialize(state).unwrap()).unwrap(),
            Self::Ron => ron::from_str(&ron::to_string(state).unwrap()).unwrap(),
            Self::MessagePack => rmp_serde::from_slice(&rmp_serde::to_vec(state).unwrap()).unwrap(),
            Self::Cbor => from_cbor(state),
            Self::FlattenedCbor => {
                from_cbor::<Flattened<T>>(&Flattened { game: Game { layer: state } }).game.layer
            }
        }
    }
}

fn from_cbor<T: DeserializeOwned>(state: &impl Serialize) -> T {
    let mut bytes = Vec::new();
    ciborium::into_writer(state, &mut bytes).unwrap();
    ciborium::from_reader(&bytes[..]).unwrap()
}
