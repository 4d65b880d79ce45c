//! The layers that stand on a grid.
//!
//! `crowd`, `army` and `influence` are sector types with methods on their grids. The others own
//! their storage: `stamped` for rays, hazards and zones, `fog` and `flow`.

mod army;
mod balance;
mod crowd;
mod flow;
mod fog;
mod influence;
pub(crate) mod sector_size;
mod stamped;

pub use army::{ArmySector, Soldier};
pub use balance::AllianceStrengths;
pub use crowd::{CrowdSector, LookAhead};
pub use flow::{FlowField, FlowGoal};
pub use fog::{Fog, FogSector, Sight, Viewer, ViewerId};
pub use influence::{Falloff, InfluenceSector, Source};
pub use stamped::{
    Ground, Hazard, HazardGrid, HazardId, HazardSector, RayGrid, RayGrid3, RayId, RaySector,
    StampGrid, StampId, StampKey, StampSector, Zone, ZoneGrid, ZoneId, ZoneSector,
};
