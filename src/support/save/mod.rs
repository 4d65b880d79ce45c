//! What every save is made with.
//!
//! A save holds a version and logical state. The names and the order of its fields are the format,
//! and the fixtures among the tests pin them.

#[cfg(feature = "serde")]
mod parts;

#[cfg(feature = "serde")]
pub(crate) use parts::*;

/// Implements serde's traits for a plain value, from its fields and the types that they are saved
/// as. With `checked by`, a loaded value is handed to a function that may mend or refuse it.
macro_rules! save_fields {
    ([$($generics:tt)*] $Type:ident $(<$($argument:ident),*>)? { $($field:ident: $Saved:ty),* $(,)? } $(checked by $check:expr)?) => {
        #[cfg(feature = "serde")]
        const _: () = {
            #[allow(unused_imports)]
            use $crate::support::save::{Exact, Tuple as Each};
            use serde::{Deserialize, Deserializer, Serialize, Serializer};

            #[derive(Serialize, Deserialize)]
            #[serde(deny_unknown_fields)]
            struct Saved<$($generics)*> { $($field: $Saved),* }

            impl<$($generics)*> Serialize for $Type $(<$($argument),*>)? where Saved$(<$($argument),*>)?: Serialize, $($Saved: Clone),* {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let saved: Saved$(<$($argument),*>)? = Saved { $($field: self.$field.clone().into()),* };
                    saved.serialize(serializer)
                }
            }

            impl<'de, $($generics)*> Deserialize<'de> for $Type $(<$($argument),*>)? where Saved$(<$($argument),*>)?: Deserialize<'de> {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    $crate::support::save::load(deserializer, |saved: Saved$(<$($argument),*>)?| {
                        Ok(Self { $($field: saved.$field.into()),* })$(.and_then($check))?
                    })
                }
            }
        };
    };
}

/// Implements serde's traits for a container, through its `save` method and the `load` method of
/// what that returns. The parameters before the brackets are those that are saved.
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
                $crate::support::save::load(deserializer, <$Saved>::load)
            }
        }
    };
}

pub(crate) use save_fields;
#[cfg(feature = "serde")]
pub(crate) use save_through;
