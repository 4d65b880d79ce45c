//! The layers that stand on a grid.
//!
//! `crowd`, `army` and `influence` are sector types with methods on their grids. The others own
//! their storage: `bodies` for who is where, `stamped` for rays, hazards and zones, `fog` and
//! `flow`.

mod army;
mod balance;
mod bodies;
mod crowd;
mod flow;
mod fog;
mod influence;
mod sector_size;
mod stamped;

pub use army::{ArmySector, Soldier};
pub use balance::AllianceStrengths;
#[cfg(feature = "serde")]
pub(crate) use bodies::SavedPrecise;
pub use bodies::{Batch, BodyId, OpenGrid, PackedGrid, PreciseGrid, PreciseSector, SectorChange};
pub(crate) use bodies::{KeyedIds, NearQuery, NeighbourQuery, QueryContext, body_queries};
pub use crowd::{CrowdSector, LookAhead};
pub use flow::FlowField;
pub use fog::{Fog, FogSector, Sight, Viewer, ViewerId};
pub use influence::{Falloff, InfluenceSector, Source};
pub use stamped::{
    Ground, Hazard, HazardGrid, HazardId, HazardSector, RayGrid, RayGrid3, RayId, RaySector,
    StampGrid, StampId, StampKey, StampSector, Zone, ZoneGrid, ZoneId, ZoneSector,
};
