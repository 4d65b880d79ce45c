//! Spatial layers for games with many entities. One [`Layout`] cuts the world into sectors, and
//! each question gets a layer that holds just what it needs. Answers are exact and deterministic.
//!
//! ```
//! use sectorgrid::prelude::*;
//!
//! let layout = Layout::covering(Aabb2::new([0.0, 0.0], [1000.0, 1000.0]), 16.0)?;
//! let mut horde = PackedGrid::new(layout);
//! horde.rebuild([[40.0, 40.0], [52.0, 45.0]].map(|position| Body::new(position, 0.5)))?;
//!
//! let target = horde.nearest([60.0, 45.0], 50.0, Groups::ALL).unwrap();
//! assert_eq!((target.id, target.distance), (1, 7.5));
//! # Ok::<(), sectorgrid::Error>(())
//! ```
//!
//! | the question | where to look |
//! |---|---|
//! | Who is near, who is nearest, and whom does this ray meet? | [`PackedGrid`] for a horde, [`PreciseGrid`] for lasting ids, [`OpenGrid`] without edges |
//! | What hits me? | [`RayGrid`], [`HazardGrid`] |
//! | Who entered, and who left? | [`ZoneGrid`] |
//! | Is it crowded, who is winning, and is it safe? | [`CrowdSector`], [`ArmySector`], [`InfluenceSector`] |
//! | What can be seen, and which way is the goal? | [`Grid::line_of_sight`], [`Fog`], [`FlowField`] |
//! | What is nearest on foot, and which room is this? | [`Search`], [`Components`] |
//! | How do I get there, and can I? | [`movement::NavGrid`], [`movement::PathFinder`] |
//! | How do armies go where they are told? | [`movement::Crowd`] |
//! | Anything else about a place | your own [`Sector`], in a [`Grid`] or a [`SparseGrid`]; your own [`Area`], in a [`StampGrid`] |
//! | The same, on hexagons or in a world that wraps | [`HexLayout`], [`Wrapping`] |
//! | Which boxes overlap? | [`BroadPhase`] |
//! | Where do shapes touch, and how are they kept apart? | [`Contact`], [`Physics`] |
//!
//! Vectors go in as anything that turns into `[f32; N]`, which any version of glam does, and come
//! out as arrays. A write with a bad value gives an [`Error`] and changes nothing. The manual is in
//! the package's `docs` folder.
//!
//! # Features
//!
//! The grids, searches, the counters, fog, flow fields, rays, hazards and zones are always there. All
//! of these but `rayon` are on by default:
//!
//! | feature | what it adds |
//! |---|---|
//! | `bodies` | [`PackedGrid`], [`PreciseGrid`] and [`OpenGrid`] |
//! | `movement` | the module [`movement`], and `bodies` |
//! | `broadphase` | [`BroadPhase`] |
//! | `physics` | [`Contact`], [`Solver`] and [`Physics`], and `broadphase` |
//! | `serde` | saving and loading of everything that holds state, and `load_within` |
//! | `rayon` | `Batch::parallel` and `Crowd::set_parallel`, which spread the work over threads |

#![cfg_attr(docsrs, feature(doc_cfg))]
// The lower rooms hold pieces that only some features use. The default build finds what none does.
#![cfg_attr(
    not(all(feature = "movement", feature = "physics", feature = "serde")),
    allow(dead_code, unused_imports, unused_macros)
)]
#![cfg_attr(
    not(all(feature = "movement", feature = "physics")),
    allow(rustdoc::broken_intra_doc_links, reason = "the docs name what other features add")
)]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "bodies")]
mod bodies;
#[cfg(feature = "broadphase")]
mod broadphase;
#[cfg(feature = "physics")]
mod contact;
#[cfg(test)]
mod cost_tests;
mod error;
mod geometry;
mod grid;
#[cfg(doctest)]
mod manual_tests;
#[cfg(feature = "movement")]
pub mod movement;
mod sectors;
#[cfg(test)]
mod simd_tests;
mod support;

#[cfg(feature = "bodies")]
pub use bodies::{Batch, BodyId, OpenGrid, PackedGrid, PreciseGrid, PreciseSector, SectorChange};
#[cfg(feature = "broadphase")]
pub use broadphase::{
    Algorithm, BroadPhase, BroadPhase2, BroadPhase3, BroadPhaseStats, CellSize, Margin, Pairs,
    Proxy, ProxyId, Regions, TreeLimits,
};
#[cfg(feature = "physics")]
pub use contact::{
    Collider, Contact, Contact2, Contact3, Contacts, Impact, Impact2, Impact3, Mover, Physics,
    Solver, Tether, Touch,
};
pub use error::{Error, ErrorKind};
pub use geometry::{
    Aabb, Aabb2, Aabb3, AnyArea, Area, Ball, Body, Cone, Disc, Groups, Hit, Polygon, Ray, Ray2,
    Ray3, Ring, Shape, Sphere,
};
pub use grid::{
    ComponentChange, ComponentId, Components, Coord, Field, FieldMut, Grid, GridLayout, HexLayout,
    InRange, LayerStats, Layout, Neighbourhood, Search, Sector, SectorIndex, SectorKey, Sectors,
    SectorsMut, SparseGrid, Step, Wrapping,
};
pub use sectors::{
    AllianceStrengths, ArmySector, CrowdSector, Falloff, FlowField, FlowGoal, Fog, FogSector,
    Ground, Hazard, HazardGrid, HazardId, HazardSector, InfluenceSector, LookAhead, RayGrid,
    RayGrid3, RayId, RaySector, Sight, Soldier, Source, StampGrid, StampId, StampKey, StampSector,
    Viewer, ViewerId, Zone, ZoneGrid, ZoneId, ZoneSector,
};
#[cfg(feature = "serde")]
pub use support::save::load_within;

/// The names that most programs need. It can be glob-imported beside a game's own, Bevy's and
/// macroquad's, and so leaves out such names as [`Area`], [`Ball`], [`Collider`] and [`Cone`].
pub mod prelude {
    pub use crate::{
        Aabb2, Aabb3, AllianceStrengths, AnyArea, ArmySector, Body, Coord, CrowdSector, Disc,
        Falloff, FlowField, Fog, FogSector, Grid, GridLayout, Ground, Groups, Hazard, HazardGrid,
        HazardId, HazardSector, Hit, InfluenceSector, LayerStats, Layout, Ray2, Ray3, RayGrid,
        RayGrid3, RayId, RaySector, Sector, SectorIndex, Sight, Soldier, Source, SparseGrid,
        StampGrid, StampId, StampSector, Viewer, ViewerId, Zone, ZoneGrid, ZoneId, ZoneSector,
    };
    #[cfg(feature = "broadphase")]
    pub use crate::{Algorithm, BroadPhase2, BroadPhase3, Proxy, ProxyId};
    #[cfg(feature = "bodies")]
    pub use crate::{
        Batch, BodyId, OpenGrid, PackedGrid, PreciseGrid, PreciseSector, SectorChange,
    };
    #[cfg(feature = "physics")]
    pub use crate::{
        Contact2, Contact3, Contacts, Impact2, Impact3, Mover, Physics, Solver, Tether,
    };
}
