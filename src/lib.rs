#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod broadphase;
mod error;
mod geometry;
mod grid;
#[cfg(test)]
mod same_bits;
mod sectors;
mod support;

pub use broadphase::{
    Algorithm, BroadPhase, BroadPhase2, BroadPhase3, BroadPhaseStats, CellSize, Margin, Pairs,
    Proxy, ProxyId, Regions, TreeLimits,
};
pub use error::{Error, ErrorKind};
pub use geometry::{
    Aabb, Aabb2, Aabb3, Ball, Body, Disc, Groups, Hit, Ray, Ray2, Ray3, Shape, Sphere,
};
pub use grid::{Coord, Grid, Layout, Sector, SectorIndex, SectorKey, SparseGrid, Step};
pub use sectors::{
    ArmySector, Batch, BodyId, CrowdSector, Ground, Hazard, HazardGrid, HazardId, HazardSector,
    LookAhead, PackedGrid, PreciseGrid, PreciseSector, RayGrid, RayGrid3, RayId, RaySector,
    Soldier,
};

/// The names that most programs need. It can be glob-imported beside Bevy's and macroquad's.
pub mod prelude {
    pub use crate::{
        Aabb2, Aabb3, Algorithm, ArmySector, Batch, Body, BodyId, BroadPhase2, BroadPhase3, Coord,
        CrowdSector, Disc, Grid, Ground, Groups, Hazard, HazardGrid, HazardId, HazardSector, Hit,
        Layout, PackedGrid, PreciseGrid, PreciseSector, Proxy, ProxyId, Ray2, Ray3, RayGrid,
        RayGrid3, RayId, RaySector, Sector, SectorIndex, Soldier, SparseGrid,
    };
}
