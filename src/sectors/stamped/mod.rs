//! Layers of shapes that bodies ask about: any area in a `stamp_grid`, the hazards that are made of
//! that, `zones` and rays. All keep their shapes in a `store`.
//!
//! A shape is *stamped*: its id is written into every cell that a body which touches it could have
//! its centre in. That is a conservative rasterisation. A body then tests only the shapes that its
//! own cells list.
//!
//! The cells form a hierarchical grid, whose first `level` is the sectors. A shape goes into the
//! first level in which it reaches a bounded number of cells, so its memory does not grow with its
//! size. Shapes that reach beyond the layout are also kept in `outside`, for the bodies there. The
//! public sectors are a `mirror`.

mod hazards;
mod level;
mod merge;
mod mirror;
mod outline;
mod outside;
mod rays;
#[cfg(feature = "serde")]
mod save;
mod search;
mod sector;
mod stamp;
mod stamp_grid;
mod store;
mod zones;

pub use hazards::{Hazard, HazardGrid, HazardId, HazardSector};
pub use rays::{Ground, RayGrid, RayGrid3, RayId, RaySector};
pub use sector::StampKey;
pub use stamp_grid::{StampGrid, StampId, StampSector};
pub use zones::{Zone, ZoneGrid, ZoneId, ZoneSector};
