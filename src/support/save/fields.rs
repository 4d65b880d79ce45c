//! Writing and reading a struct as a tuple of named fields.
//!
//! serde's derive would do the same, but it writes a visitor for each of some forty structs, and
//! those are slow to compile. This has one for each length of tuple.

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// What a struct and its fields are called in a save.
#[derive(Clone, Copy)]
pub(crate) struct Names {
    pub name: &'static str,
    pub fields: &'static [&'static str],
}

/// A tuple of references to a struct's fields.
pub(crate) trait WriteFields {
    fn write<S: Serializer>(self, names: Names, serializer: S) -> Result<S::Ok, S::Error>;
}

/// A tuple of a struct's fields. One that is unknown, missing or there twice is an error.
pub(crate) trait ReadFields<'de>: Sized {
    fn read<D: Deserializer<'de>>(names: Names, deserializer: D) -> Result<Self, D::Error>;
}

struct StructVisitor<T>(Names, PhantomData<T>);

macro_rules! tuples {
    ($(($($T:ident $i:tt),*))*) => {$(
        impl<$($T: Serialize),*> WriteFields for ($(&$T,)*) {
            fn write<S: Serializer>(self, names: Names, serializer: S) -> Result<S::Ok, S::Error> {
                let mut fields = serializer.serialize_struct(names.name, names.fields.len())?;
                $(fields.serialize_field(names.fields[$i], self.$i)?;)*
                fields.end()
            }
        }

        impl<'de, $($T: Deserialize<'de>),*> ReadFields<'de> for ($($T,)*) {
            fn read<R: Deserializer<'de>>(names: Names, reader: R) -> Result<Self, R::Error> {
                let visitor = StructVisitor::<Self>(names, PhantomData);
                reader.deserialize_struct(names.name, names.fields, visitor)
            }
        }

        impl<'de, $($T: Deserialize<'de>),*> Visitor<'de> for StructVisitor<($($T,)*)> {
            type Value = ($($T,)*);

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "a struct with the fields {:?}", self.0.fields)
            }

            fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<Self::Value, S::Error> {
                Ok(($(self.0.require($i, list.next_element::<$T>())?,)*))
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                let mut fields = ($(None::<$T>,)*);
                while let Some(index) = map.next_key_seed(self.0)? {
                    match index {
                        $($i if fields.$i.is_none() => fields.$i = Some(map.next_value()?),)*
                        _ => return Err(de::Error::duplicate_field(self.0.fields[index])),
                    }
                }
                Ok(($(self.0.require::<_, M::Error>($i, Ok(fields.$i))?,)*))
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
}

impl Names {
    fn require<T, E: de::Error>(self, index: usize, field: Result<Option<T>, E>) -> Result<T, E> {
        field?.ok_or_else(|| E::missing_field(self.fields[index]))
    }
}

/// Reads the name of a field as its index.
impl<'de> DeserializeSeed<'de> for Names {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Names {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "one of the fields {:?}", self.fields)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        let index = self.fields.iter().position(|&field| field == name);
        index.ok_or_else(|| E::unknown_field(name, self.fields))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<usize, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    /// Some binary formats number the fields.
    fn visit_u64<E: de::Error>(self, index: u64) -> Result<usize, E> {
        if index < self.fields.len() as u64 {
            return Ok(index as usize);
        }
        Err(E::invalid_value(de::Unexpected::Unsigned(index), &self))
    }
}
