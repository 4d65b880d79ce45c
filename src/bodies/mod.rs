//! The layers that hold bodies, and answer exactly who is where.
//!
//! `packed` sorts everyone afresh each tick, and `precise` keeps membership as bodies move. Both
//! file a body under the cell that owns its centre, in the structures of `index`, and widen a query
//! by the largest radius. So the single queries in `query`, and those for many at once in `batch`,
//! are written and compiled once for both.
//!
//! Below the public methods a body is named by its *index*: a `u32` that sorts as its id does.

mod batch;
mod index;
mod packed;
mod precise;
mod query;

pub use batch::Batch;
pub(crate) use batch::NeighbourQuery;
pub use index::{BodyId, PreciseSector};
pub(crate) use packed::EditableGrid;
pub use packed::PackedGrid;
pub use precise::{OpenGrid, PreciseGrid, SectorChange};
pub(crate) use query::{KeyedIds, NearQuery, QueryContext, body_queries};
