//! The queries of the exact layers, written once over the [`Store`] that each provides.
//!
//! Bodies are filed by their centres into the cells of a [`Tier`], and a query is widened by the
//! tier's largest radius. Inside this folder a body is named by a *tag*: a small number that sorts
//! as its id does.

mod api;
mod gauge;
mod judge;
mod pairs;
mod pyramid;
mod queries;
mod roster;
mod search;
mod store;
mod sweep;
mod tier;
mod touching;

pub(super) use api::exact_queries;
pub(super) use judge::Shortlist;
pub(super) use pyramid::Pyramid;
pub(super) use queries::Queries;
pub(super) use roster::Roster;
pub(super) use store::{Catalogue, Cells, Run, Store};
pub(super) use tier::{Tier, TierKey};
pub(super) use touching::Touching;
