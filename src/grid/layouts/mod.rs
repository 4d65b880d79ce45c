//! The ways to cut the world into sectors: `square` and `hexagonal` ones, and either `wrapping`.
//!
//! `traits` says what a grid asks of its layout, and so each algorithm is written once. Flat squares
//! answer with code of their own, which works a row at a time. The others test each sector in the
//! `vicinity` of a range or an area.

mod hex_line;
mod hexagonal;
mod lanes;
mod neighbourhood;
mod square;
mod traits;
mod vicinity;
mod wrapping;

pub use hexagonal::HexLayout;
pub(crate) use neighbourhood::FromWindow;
pub use neighbourhood::Neighbourhood;
pub use square::Layout;
pub(super) use square::is_seen;
pub use traits::GridLayout;
pub(super) use traits::{Plane, Ranged};
pub use wrapping::Wrapping;
