//! Runs the snippets in docs/ as doctests.

#[doc = include_str!("../docs/broad-phase.md")]
mod broad_phase {}

#[doc = include_str!("../docs/contacts.md")]
mod contacts {}

#[cfg(feature = "serde")]
#[doc = include_str!("../docs/saves.md")]
mod saves {}

#[doc = include_str!("../docs/layers/flow.md")]
mod flow {}

#[doc = include_str!("../docs/layers/fog.md")]
mod fog {}

#[doc = include_str!("../docs/layers/influence.md")]
mod influence {}

#[doc = include_str!("../docs/layers/open-worlds.md")]
mod open_worlds {}

#[doc = include_str!("../docs/layers/targeting.md")]
mod targeting {}

#[doc = include_str!("../docs/layers/walls.md")]
mod walls {}

#[doc = include_str!("../docs/layers/zones.md")]
mod zones {}
