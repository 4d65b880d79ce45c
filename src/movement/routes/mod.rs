//! Routes for whole groups: flow fields in tiles, built only where someone stands.
//!
//! A route runs on a `surface`: the blocks of one width, less those that obstacles cover. Those are
//! cut into tiles of 16 × 16. A `portal_graph` joins the openings between tiles, and all routes on
//! the surface share it. Each `route` has a `portal_search` on that graph, which runs backwards from
//! the goals of its `destination` and goes on whenever a new tile is asked for. `fast_marching` from
//! a tile's exits then fills in its `flow_tile`, as `flow_builder` directs.
//!
//! `congestion` makes jammed ground dearer, and `terrain` adds that to the map's costs. The `router`
//! does all this on request within a budget, and keeps the tiles in a `tile_cache`. After a change
//! the old tiles serve until new ones are built.
//!
//! Positions and lengths are in sectors.

mod congestion;
mod destination;
mod fast_marching;
mod flow_builder;
mod flow_tile;
mod portal;
mod portal_graph;
mod portal_search;
mod route;
mod router;
#[cfg(feature = "serde")]
mod save;
mod surface;
mod terrain;
mod tile_cache;

pub(super) use congestion::TileCongestion;
pub(super) use destination::{Destination, GoalKind, MAX_GOALS};
pub(super) use flow_tile::Heading;
pub(super) use router::{Router, Service};
#[cfg(feature = "serde")]
pub(super) use save::{SavedDestination, SavedRouter};
pub(super) use surface::{Filter, SurfaceId, SurfaceKey};
pub(super) use tile_cache::Flow;
