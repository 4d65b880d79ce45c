//! The queries of the exact layers, written once over the [`Store`] that each provides.
//!
//! Bodies are filed by their centres into the cells of a [`Tier`], and a query is widened by the
//! tier's largest radius. Inside this folder a body is named by a *tag*: a small number that sorts
//! as its id does.

mod api;
mod askers;
mod batch;
mod batched;
mod descent;
mod front;
mod gauge;
mod huddle;
mod judge;
mod neighbours;
mod pairs;
mod pyramid;
mod queries;
mod ranking;
mod roster;
mod search;
mod store;
mod sweep;
mod tier;
mod touching;

pub(super) use api::names;
pub use batch::Batch;
use pyramid::Pyramid;
pub(super) use queries::Queries;
use roster::Roster;
pub(super) use store::{Catalogue, Cells, Run, Store};
pub(super) use tier::{Tier, TierKey};
