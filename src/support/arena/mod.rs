//! A generational arena: the store behind every layer's ids.
//!
//! An id is a slot and a version. Removing a value frees its slot, and the next id in that slot has
//! a higher version, so a stale id names nothing. Layers keep further arrays beside the arena,
//! indexed by [`slot`].
//!
//! The ids are slotmap's keys, in the order that a `SlotMap` would issue them. A `SlotMap` cannot
//! stand in: it neither saves the order of its free slots nor finds an id by its slot.

mod methods;
#[cfg(feature = "serde")]
mod save;
mod store;

pub(crate) use methods::{id_methods, index_by_id, payload_methods};
#[cfg(feature = "serde")]
pub(crate) use save::SavedArena;
pub(crate) use store::{Arena, slot};
