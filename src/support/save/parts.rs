//! The parts that saves share.

use crate::{Error, ErrorKind};
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// Reads a save, and then checks it and rebuilds what it leaves out.
pub(crate) fn load<'de, D: Deserializer<'de>, S: Deserialize<'de>, T>(
    deserializer: D,
    rebuild: impl FnOnce(S) -> Result<T, Error>,
) -> Result<T, D::Error> {
    let damaged = |error| de::Error::custom(format_args!("the save is damaged: {error}"));
    rebuild(S::deserialize(deserializer)?).map_err(damaged)
}

pub(crate) fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::new(ErrorKind::Setting, fault, format_args!(""))) }
}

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

/// Floats that come back with the same bits from a text format too. JSON has no infinity, so that
/// is a string there, and an `f32` is written as the `f64` that it equals, so it is rounded once.
#[derive(Clone, Copy)]
pub(crate) struct Exact<T>(pub T);

impl<T> From<T> for Exact<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl From<Exact<f32>> for f32 {
    fn from(value: Exact<f32>) -> Self {
        value.0
    }
}

impl<const N: usize> From<Exact<[f32; N]>> for [f32; N] {
    fn from(value: Exact<[f32; N]>) -> Self {
        value.0
    }
}

impl Serialize for Exact<f32> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (serializer.is_human_readable(), self.0.is_finite()) {
            (false, _) => serializer.serialize_f32(self.0),
            (true, true) => serializer.serialize_f64(self.0.into()),
            (true, false) => serializer.collect_str(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Exact<f32> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(AnyFloat).map(Self),
            false => f32::deserialize(deserializer).map(Self),
        }
    }
}

struct AnyFloat;

impl Visitor<'_> for AnyFloat {
    type Value = f32;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a number, "inf", "-inf" or "NaN""#)
    }

    fn visit_f64<E>(self, value: f64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_i64<E>(self, value: i64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_u64<E>(self, value: u64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f32, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

impl<const N: usize> Serialize for Exact<[f32; N]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Tuple(self.0.map(Exact)).serialize(serializer)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Exact<[f32; N]> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Tuple::<Exact<f32>, N>::deserialize(deserializer).map(|parts| Self(parts.0.map(f32::from)))
    }
}

/// An array of any length. serde's own stop at 32.
#[derive(Clone, Copy)]
pub(crate) struct Tuple<T, const N: usize>([T; N]);

impl<T, const N: usize> From<[T; N]> for Tuple<T, N> {
    fn from(parts: [T; N]) -> Self {
        Self(parts)
    }
}

impl<T, const N: usize> From<Tuple<T, N>> for [T; N] {
    fn from(tuple: Tuple<T, N>) -> Self {
        tuple.0
    }
}

impl<T: Serialize, const N: usize> Serialize for Tuple<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(N)?;
        self.0.iter().try_for_each(|part| tuple.serialize_element(part))?;
        tuple.end()
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Tuple<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = || Items::<T> { most: N, item: PhantomData };
        let parts = deserializer.deserialize_tuple(N, items())?;
        let short = |parts: Vec<T>| de::Error::invalid_length(parts.len(), &items());
        parts.try_into().map(Self).map_err(short)
    }
}

/// For a list whose items may take no bytes, so that the end of the input would not stop it.
pub(crate) fn at_most<'de, const MOST: usize, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(Items { most: MOST, item: PhantomData })
}

struct Items<T> {
    most: usize,
    item: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of up to {} items", self.most)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            if items.len() == self.most {
                return Err(de::Error::invalid_length(self.most + 1, &self));
            }
            items.push(item);
        }
        Ok(items)
    }
}
