//! The narrow phase and the time of impact.
//!
//! Both stand on `manifold`, which gives the separation, the normal and one point for any two
//! convex shapes. Bodies never spin, so one point is enough.

mod collider;
mod contact;
mod manifold;
mod support;
mod time_of_impact;

pub use collider::Collider;
pub(crate) use collider::ColliderShape;
pub use contact::{Contact, Contact2, Contact3};
pub(crate) use manifold::Manifold;
pub(crate) use time_of_impact::time_of_impact;
pub use time_of_impact::{Impact, Impact2, Impact3};
