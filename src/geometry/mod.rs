//! Shapes and the exact tests between them. Nothing here knows of grids.
//!
//! Discs, balls and boxes are all a box with rounded corners, so each test is written once, for any
//! dimension. Every query's answer is defined by these tests.

mod aabb;
#[cfg(feature = "broadphase")]
pub(crate) mod aabb_simd;
mod any_area;
mod area;
mod body;
mod body_simd;
mod cone;
mod groups;
mod hit;
mod limits;
mod polygon;
mod ray;
mod ray_cast;
mod ring;
#[cfg(feature = "serde")]
mod save;
mod shape;
mod sphere;
mod sweep;

pub use aabb::{Aabb, Aabb2, Aabb3};
pub use any_area::AnyArea;
pub use area::Area;
pub(crate) use area::area_touches;
pub use body::Body;
pub(crate) use body_simd::{BodyBits, BodyLanes, BoundsLanes};
pub use cone::Cone;
pub use groups::Groups;
pub use hit::Hit;
pub(crate) use limits::{
    DisplayVector, EXTENT, LIMIT, Number, ROUNDING, SHARE, TIME_STEP, UNDERFLOW, ValidRange,
    check_direction, check_point, is_unit, is_valid_point, rounding_margin,
};
pub use polygon::Polygon;
pub use ray::{Ray, Ray2, Ray3};
pub(crate) use ray_cast::PreparedRay;
pub use ring::Ring;
#[cfg(feature = "serde")]
pub(crate) use save::ShapeOrArea;
pub(crate) use shape::RoundedBox;
pub use shape::Shape;
pub use sphere::{Ball, Disc, Sphere};
pub(crate) use sweep::sweep_touches;
