#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod broadphase;
mod contact;
mod error;
mod geometry;
mod grid;
#[cfg(doctest)]
mod manual;
#[cfg(test)]
mod same_bits;
mod sectors;
mod support;

pub use broadphase::{
    Algorithm, BroadPhase, BroadPhase2, BroadPhase3, BroadPhaseStats, CellSize, Margin, Pairs,
    Proxy, ProxyId, Regions, TreeLimits,
};
pub use contact::{
    Collider, Contact, Contact2, Contact3, Contacts, Impact, Impact2, Impact3, Mover, Physics,
    Polygon, Solver, Tether, Touch,
};
pub use error::{Error, ErrorKind};
pub use geometry::{
    Aabb, Aabb2, Aabb3, Ball, Body, Cone, Disc, Groups, Hit, Ray, Ray2, Ray3, Ring, Shape, Sphere,
};
pub use grid::{Coord, Grid, LayerStats, Layout, Sector, SectorIndex, SectorKey, SparseGrid, Step};
pub use sectors::{
    ArmySector, Batch, BodyId, CrowdSector, Falloff, FlowField, Fog, FogSector, Ground, Hazard,
    HazardGrid, HazardId, HazardSector, InfluenceSector, LookAhead, OpenGrid, PackedGrid,
    PreciseGrid, PreciseSector, RayGrid, RayGrid3, RayId, RaySector, Sight, Soldier, Source,
    Viewer, ViewerId, Zone, ZoneGrid, ZoneId,
};

/// The names that most programs need. It can be glob-imported beside Bevy's and macroquad's, and so
/// leaves out [`Ball`], [`Collider`], [`Cone`], [`Polygon`] and [`Ring`].
pub mod prelude {
    pub use crate::{
        Aabb2, Aabb3, Algorithm, ArmySector, Batch, Body, BodyId, BroadPhase2, BroadPhase3,
        Contact2, Contact3, Contacts, Coord, CrowdSector, Disc, Falloff, FlowField, Fog, FogSector,
        Grid, Ground, Groups, Hazard, HazardGrid, HazardId, HazardSector, Hit, Impact2, Impact3,
        InfluenceSector, Layout, Mover, OpenGrid, PackedGrid, Physics, PreciseGrid, PreciseSector,
        Proxy, ProxyId, Ray2, Ray3, RayGrid, RayGrid3, RayId, RaySector, Sector, SectorIndex,
        Sight, Soldier, Solver, Source, SparseGrid, Tether, Viewer, ViewerId, Zone, ZoneGrid,
        ZoneId,
    };
}
