//! Zones: who is inside, who entered and who left.
//!
//! An `update` puts its bodies on a `roster`, where a body's *rank* is its place in the order of ids.
//! If they are many, they are sorted into `bins`, and each zone scans the cells under it. The others
//! ask the stamps, and each answer is a `meeting`. The `ledger` has the rank of every visit of the
//! update before, so a zone `marks` its old visitors, and the scan then sees at once who is new. No
//! list of all visits is ever sorted: only the changes are.

mod bins;
mod ledger;
mod marks;
mod meeting;
mod roster;
#[cfg(feature = "serde")]
mod save;
mod stored_zone;
mod trail;
mod update;
mod zone;
mod zone_grid;

pub use zone::{Zone, ZoneId, ZoneSector};
pub use zone_grid::ZoneGrid;
