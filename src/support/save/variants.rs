//! Reading an enum whose variants each hold one value or none.

use super::fields::Names;
use serde::Deserializer;
use serde::de::{self, DeserializeSeed, EnumAccess, VariantAccess, Visitor};
use std::fmt;
use std::marker::PhantomData;

pub(crate) trait ReadVariant<'de>: Sized {
    /// The `fields` are the variants.
    const NAMES: Names;

    /// `index` is that of one of the names.
    fn read_variant<A: VariantAccess<'de>>(index: usize, variant: A) -> Result<Self, A::Error>;

    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Names { name, fields } = Self::NAMES;
        deserializer.deserialize_enum(name, fields, EnumVisitor(PhantomData))
    }
}

struct EnumVisitor<T>(PhantomData<T>);

impl<'de, T: ReadVariant<'de>> Visitor<'de> for EnumVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "enum {}", T::NAMES.name)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<T, A::Error> {
        let (index, variant) = data.variant_seed(Variants(T::NAMES.fields))?;
        T::read_variant(index, variant)
    }
}

/// Reads the name or the number of a variant as its index.
struct Variants(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Variants {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Variants {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "one of the variants {:?}", self.0)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        let index = self.0.iter().position(|&variant| variant == name);
        index.ok_or_else(|| E::unknown_variant(name, self.0))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<usize, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<usize, E> {
        if index < self.0.len() as u64 {
            return Ok(index as usize);
        }
        Err(E::invalid_value(de::Unexpected::Unsigned(index), &self))
    }
}
