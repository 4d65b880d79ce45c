//! Saving floats bit for bit.

use super::list::Tuple;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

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
