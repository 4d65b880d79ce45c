//! Layers of shapes that bodies ask about: rays, hazards and zones.
//!
//! A shape is *stamped*: its id is written into every sector that a body which touches it could
//! have its centre in. That is a conservative rasterisation. A body then tests only the shapes
//! that its own sector lists. A shape is listed in a bounded number of sectors, and a larger one in
//! none. Shapes that reach beyond the layout are also kept in `outside`, for the bodies there.

mod hazards;
mod outside;
mod rays;
#[cfg(feature = "serde")]
mod save;
mod search;
mod sector;
mod store;
mod zones;

pub use hazards::{Hazard, HazardGrid, HazardId, HazardSector};
pub use rays::{Ground, RayGrid, RayGrid3, RayId, RaySector};
pub use zones::{Zone, ZoneGrid, ZoneId, ZoneSector};
