//! The shipped layers.

mod army;
mod crowd;
mod exact;
mod flow;
mod fog;
mod hazards;
mod influence;
mod packed;
mod precise;
mod rays;
mod round;
mod stamps;
mod suggestion;
mod tally;
mod walls;
mod zones;

pub use army::{ArmySector, Soldier};
pub use crowd::{CrowdSector, LookAhead};
pub use exact::Batch;
pub use flow::FlowField;
pub use fog::{Fog, FogSector, Sight, Viewer, ViewerId};
pub use hazards::{Hazard, HazardGrid, HazardId, HazardSector};
pub use influence::{Falloff, InfluenceSector, Source};
pub use packed::PackedGrid;
pub use precise::{BodyId, OpenGrid, PreciseGrid, PreciseSector};
pub use rays::{Ground, RayGrid, RayGrid3, RayId, RaySector};
pub use zones::{Zone, ZoneGrid, ZoneId, ZoneSector};
