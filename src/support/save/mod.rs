//! What every save is made with.
//!
//! A save holds a version and logical state, and a load rebuilds the indexes. Every name in a
//! format is written out beside its serde code, so renaming a Rust field or type changes no save.
//! The fixtures among the tests pin the names and their order.

#[cfg(feature = "serde")]
mod fields;
#[cfg(feature = "serde")]
mod float;
#[cfg(feature = "serde")]
mod limit;
#[cfg(feature = "serde")]
mod list;
mod macros;
#[cfg(feature = "serde")]
mod pairs;
#[cfg(feature = "serde")]
mod unit;
#[cfg(feature = "serde")]
mod validate;
#[cfg(feature = "serde")]
mod variants;
#[cfg(feature = "serde")]
mod version;

#[cfg(feature = "serde")]
pub(crate) use fields::{Names, ReadFields, WriteFields};
#[cfg(feature = "serde")]
pub(crate) use float::Exact;
#[cfg(feature = "serde")]
pub(crate) use limit::charge;
#[cfg(feature = "serde")]
pub use limit::load_within;
#[cfg(feature = "serde")]
pub(crate) use list::{AtMost, Tuple};
#[cfg(feature = "serde")]
pub(crate) use macros::save_through;
pub(crate) use macros::{save_fields, save_transparent, save_variants};
#[cfg(feature = "serde")]
pub(crate) use pairs::SavedPairs;
#[cfg(feature = "serde")]
pub(crate) use unit::Unit;
#[cfg(feature = "serde")]
pub(crate) use validate::{damaged, load_with, require};
#[cfg(feature = "serde")]
pub(crate) use variants::ReadVariant;
#[cfg(feature = "serde")]
pub(crate) use version::{Format, Version};
