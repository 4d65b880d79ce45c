//! Writing and reading a struct as a tuple of named fields.
//!
//! One visitor serves all structs with as many fields.

use serde::de::value::UnitDeserializer;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// What a struct and its fields are called in a save.
#[derive(Clone, Copy)]
pub(crate) struct Names {
    pub name: &'static str,
    pub fields: &'static [&'static str],
}

/// A tuple of references to a struct's fields.
pub(crate) trait WriteFields {
    /// Writes the first `count` of them.
    fn write<S: Serializer>(
        self,
        names: Names,
        count: usize,
        serializer: S,
    ) -> Result<S::Ok, S::Error>;
}

/// A tuple of a struct's fields. One that is unknown, missing or there twice is an error.
pub(crate) trait ReadFields<'de>: Sized {
    type First;

    /// `count` says from the first field how many the save has. The others are options, and come
    /// out as `None`.
    fn read<D: Deserializer<'de>>(
        names: Names,
        count: fn(&Self::First) -> usize,
        deserializer: D,
    ) -> Result<Self, D::Error>;
}

struct StructVisitor<'de, T: ReadFields<'de>> {
    names: Names,
    count: fn(&T::First) -> usize,
}

macro_rules! tuples {
    ($((A 0 $(, $T:ident $i:tt)*))*) => {$(
        impl<A: Serialize, $($T: Serialize),*> WriteFields for (&A, $(&$T,)*) {
            fn write<S: Serializer>(self, names: Names, count: usize, writer: S) -> Result<S::Ok, S::Error> {
                let mut fields = writer.serialize_struct(names.name, count)?;
                fields.serialize_field(names.fields[0], self.0)?;
                $(if $i < count {
                    fields.serialize_field(names.fields[$i], self.$i)?;
                })*
                fields.end()
            }
        }

        impl<'de, A: Deserialize<'de>, $($T: Deserialize<'de>),*> ReadFields<'de> for (A, $($T,)*) {
            type First = A;

            fn read<R: Deserializer<'de>>(
                names: Names,
                count: fn(&A) -> usize,
                reader: R,
            ) -> Result<Self, R::Error> {
                let visitor = StructVisitor::<Self> { names, count };
                reader.deserialize_struct(names.name, names.fields, visitor)
            }
        }

        #[allow(unused_variables, reason = "a tuple of one has no use for the count")]
        impl<'de, A: Deserialize<'de>, $($T: Deserialize<'de>),*> Visitor<'de>
            for StructVisitor<'de, (A, $($T,)*)>
        {
            type Value = (A, $($T,)*);

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "a struct with the fields {:?}", self.names.fields)
            }

            fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<Self::Value, S::Error> {
                let first = self.names.take::<_, S::Error>(0, 1, list.next_element()?)?;
                let count = (self.count)(&first);
                Ok((first, $({
                    let field = if $i < count { list.next_element::<$T>()? } else { None };
                    self.names.take::<_, S::Error>($i, count, field)?
                },)*))
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                let mut fields = (None::<A>, $(None::<$T>,)*);
                while let Some(index) = map.next_key_seed(self.names)? {
                    match index {
                        0 if fields.0.is_none() => fields.0 = Some(map.next_value()?),
                        $($i if fields.$i.is_none() => fields.$i = Some(map.next_value()?),)*
                        _ => return Err(de::Error::duplicate_field(self.names.fields[index])),
                    }
                }
                let first = self.names.take::<_, M::Error>(0, 1, fields.0)?;
                let count = (self.count)(&first);
                Ok((first, $(self.names.take::<_, M::Error>($i, count, fields.$i)?,)*))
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
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9)
}

impl Names {
    /// A field must be there exactly if it is among the first `count`.
    fn take<'de, T: Deserialize<'de>, E: de::Error>(
        self,
        index: usize,
        count: usize,
        field: Option<T>,
    ) -> Result<T, E> {
        match (field, index < count) {
            (Some(field), true) => Ok(field),
            (None, true) => Err(E::missing_field(self.fields[index])),
            (Some(_), false) => Err(E::unknown_field(self.fields[index], &self.fields[..count])),
            (None, false) => T::deserialize(UnitDeserializer::new()),
        }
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
