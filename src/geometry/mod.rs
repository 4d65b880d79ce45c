//! Shapes and the exact tests between them. Knows nothing of grids.

mod aabb;
mod body;
mod cast;
mod groups;
mod hit;
pub(crate) mod limits;
mod ray;
mod shape;
mod sphere;
mod targeting;

pub use aabb::{Aabb, Aabb2, Aabb3};
pub use body::Body;
pub(crate) use cast::Path;
pub use groups::Groups;
pub use hit::Hit;
pub use ray::{Ray, Ray2, Ray3};
pub(crate) use shape::Rounded;
pub use shape::Shape;
pub use sphere::{Ball, Disc, Sphere};
pub use targeting::{Cone, Ring};
