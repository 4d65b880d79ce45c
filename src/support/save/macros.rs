//! Implementing serde's traits for values and containers.
//!
//! The library does not use serde's derive. That cannot read a struct whose number of fields depends
//! on its format, and it writes a visitor for each type, which is slow to compile.

/// Implements serde's traits for a struct, from the names that it and its fields have in a save.
///
/// The parameters before the brackets are those that are saved. A field that is followed by a type
/// is saved as that type. With `checked by`, a loaded value is handed to a function that may mend
/// or refuse it.
///
/// `counts` gives the number of fields in each format, from 1 up. The first field is then a
/// `Format` called `version`, and those that later formats added are options.
macro_rules! save_fields {
    (
        $($Payload:ident),* [$($generics:tt)*] $Type:ty as $name:literal {
            $($key:literal => $field:ident $(as $Saved:ty)?),* $(,)?
        } $(counts [$($count:literal),*])? $(checked by $check:expr)?
    ) => {
        #[cfg(feature = "serde")]
        #[allow(unused_imports, unused_parens, reason = "it depends on the fields")]
        const _: () = {
            use serde::{Deserialize, Deserializer, Serialize, Serializer};
            use $crate::support::save::{Exact, Format, Names, ReadFields, Tuple, WriteFields, damaged};

            const NAMES: Names = Names { name: $name, fields: &[$($key),*] };

            impl<$($generics)*> Serialize for $Type where $($Payload: Serialize),* {
                fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
                    let count = NAMES.fields.len();
                    ($(&$(<$Saved>::from)?(self.$field),)*).write(NAMES, count, serializer)
                }
            }

            impl<'de, $($generics)*> Deserialize<'de> for $Type
            where
                $($Payload: Deserialize<'de>),*
            {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let count: fn(&_) -> usize = |_first| {
                        NAMES.fields.len() $(.min([$($count),*][Format::index(_first)]))?
                    };
                    let ($($field,)*) = ReadFields::read(NAMES, count, deserializer)?;
                    Ok(Self { $($field: $(<$Saved>::into)?($field)),* })
                        $(.and_then($check).map_err(damaged))?
                }
            }
        };
    };
}

/// Implements serde's traits for an enum, from the names that it and its variants have in a save.
/// Binary formats number the variants in the order given here, so a new one goes last.
macro_rules! save_variants {
    (
        [$($generics:tt)*] $Type:ty as $name:literal {
            $($key:literal => $Variant:ident $(($value:ident))?),* $(,)?
        }
    ) => {
        #[cfg(feature = "serde")]
        const _: () = {
            use serde::de::VariantAccess;
            use serde::{Deserialize, Deserializer, Serialize, Serializer};
            use $crate::support::save::{Names, ReadVariant, save_variants};

            enum Tag {
                $($Variant),*
            }

            impl<$($generics)*> Serialize for $Type {
                fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
                    match self {
                        $(Self::$Variant $(($value))? => {
                            save_variants!(@write serializer, $name, Tag::$Variant, $key $(, $value)?)
                        })*
                    }
                }
            }

            impl<'de, $($generics)*> ReadVariant<'de> for $Type {
                const NAMES: Names = Names { name: $name, fields: &[$($key),*] };

                fn read_variant<A: VariantAccess<'de>>(index: usize, variant: A) -> Result<Self, A::Error> {
                    match [$(Tag::$Variant),*][index] {
                        $(Tag::$Variant => save_variants!(@read variant, $Variant $(, $value)?),)*
                    }
                }
            }

            impl<'de, $($generics)*> Deserialize<'de> for $Type {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    ReadVariant::read(deserializer)
                }
            }
        };
    };
    (@write $serializer:ident, $name:literal, $tag:expr, $key:literal) => {
        $serializer.serialize_unit_variant($name, $tag as u32, $key)
    };
    (@write $serializer:ident, $name:literal, $tag:expr, $key:literal, $value:ident) => {
        $serializer.serialize_newtype_variant($name, $tag as u32, $key, $value)
    };
    (@read $variant:ident, $Variant:ident) => {
        $variant.unit_variant().map(|()| Self::$Variant)
    };
    (@read $variant:ident, $Variant:ident, $value:ident) => {
        $variant.newtype_variant().map(Self::$Variant)
    };
}

/// Implements serde's traits for a struct that is saved as its only field.
macro_rules! save_transparent {
    ($Type:ty { $field:tt }) => {
        #[cfg(feature = "serde")]
        impl serde::Serialize for $Type {
            fn serialize<Z: serde::Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
                serde::Serialize::serialize(&self.$field, serializer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $Type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(Self { $field: serde::Deserialize::deserialize(deserializer)? })
            }
        }
    };
}

/// Implements serde's traits for a container, through its `save` method and the `load` method of
/// what that returns. The parameters before the brackets are those that are saved.
///
/// Mark both methods `#[inline]` where they are not generic, so that only a game that saves the
/// type compiles them.
#[cfg(feature = "serde")]
macro_rules! save_through {
    ($($Payload:ident),* [$($generics:tt)*] $Type:ty as $Saved:ty) => {
        impl<$($generics)*> serde::Serialize for $Type where $($Payload: serde::Serialize),* {
            fn serialize<Z: serde::Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
                self.save().serialize(serializer)
            }
        }

        impl<'de, $($generics)*> serde::Deserialize<'de> for $Type where $($Payload: serde::Deserialize<'de>),* {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::support::save::load_with(deserializer, <$Saved>::load)
            }
        }
    };
}

#[cfg(feature = "serde")]
pub(crate) use save_through;
pub(crate) use {save_fields, save_transparent, save_variants};
