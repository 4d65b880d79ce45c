//! Both preludes can be imported whole. A name that is in both would fail to compile here.
#![allow(unused_imports)]
#![deny(ambiguous_glob_imports)]

mod both {
    pub use bevy::prelude::*;
    pub use sectorgrid::prelude::*;
}

use both::{
    Aabb2, Aabb3, Algorithm, AllianceStrengths, AnyArea, ArmySector, Batch, Body, BodyId,
    BroadPhase2, BroadPhase3, Contact2, Contact3, Contacts, Coord, CrowdSector, Disc, Falloff,
    FlowField, Fog, FogSector, Grid, GridLayout, Ground, Groups, Hazard, HazardGrid, HazardId,
    HazardSector, Hit, Impact2, Impact3, InfluenceSector, LayerStats, Layout, Mover, OpenGrid,
    PackedGrid, Physics, PreciseGrid, PreciseSector, Proxy, ProxyId, Ray2, Ray3, RayGrid, RayGrid3,
    RayId, RaySector, Sector, SectorChange, SectorIndex, Sight, Soldier, Solver, Source,
    SparseGrid, StampGrid, StampId, StampSector, Tether, Viewer, ViewerId, Zone, ZoneGrid, ZoneId,
    ZoneSector,
};
