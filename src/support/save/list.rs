//! Saving arrays, and lists of a limited length.

use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// An array of any length. serde's own stop at 32.
#[derive(Clone, Copy)]
pub(crate) struct Tuple<T, const N: usize>(pub [T; N]);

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

/// A `Vec` whose length is capped on loading. With items of no size, a damaged length would never
/// run into the end of the input.
pub(crate) struct AtMost<T, const MOST: usize>(pub Vec<T>);

impl<T: Serialize, const MOST: usize> Serialize for AtMost<T, MOST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for AtMost<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Items { most: MOST, item: PhantomData }).map(Self)
    }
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
