//! The shipped layers.

mod army;
mod crowd;
mod exact;
mod hazards;
mod packed;
mod precise;
mod rays;
mod stamps;
mod tally;

pub use army::{ArmySector, Soldier};
pub use crowd::{CrowdSector, LookAhead};
pub use exact::Batch;
pub use hazards::{Hazard, HazardGrid, HazardId, HazardSector};
pub use packed::PackedGrid;
pub use precise::{BodyId, PreciseGrid, PreciseSector};
pub use rays::{Ground, RayGrid, RayGrid3, RayId, RaySector};
