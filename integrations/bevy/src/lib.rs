//! [sectorgrid]'s layers as Bevy plugins, each of which works alone.
//!
//! | add | and give an entity | then |
//! |---|---|---|
//! | [`CrowdPlugin`] | [`CrowdAgent`], [`Obstacle`] | It walks where its [`Order`] says, or is walked round. |
//! | [`SectorgridPlugin`] | [`Tracked`], [`Trigger`] | [`Bodies`] finds it, or it is told who comes and goes. |
//! | [`FogPlugin`] | [`FogViewer`] | [`FogOfWar`] knows what its team sees. |
//!
//! [`Sectors`] makes a resource of a grid of your own, and [`GroundPlane`] chooses 2D or 3D.
#![warn(missing_docs)]

#[cfg(feature = "bodies")]
mod bodies;
#[cfg(feature = "movement")]
mod crowd;
mod fog;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hierarchy;
mod membership;
mod plane;
mod refusal;
mod schedule;
mod sectors;

pub use sectorgrid;

#[cfg(feature = "bodies")]
pub use bodies::{Bodies, Entered, Left, SectorgridPlugin, Tracked, Trigger, Zones};
#[cfg(feature = "movement")]
pub use crowd::{
    Arrived, Crowd, CrowdAgent, CrowdPlugin, FacesForward, MoveAgents, Obstacle, Order, Paused,
    Plan,
};
pub use fog::{FogOfWar, FogPlugin, FogViewer};
#[cfg(feature = "gizmos")]
pub use gizmos::*;
pub use plane::GroundPlane;
pub use refusal::Refused;
pub use schedule::Follow;
pub use sectors::Sectors;

#[cfg(all(doctest, feature = "movement"))]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

#[cfg(all(doctest, feature = "movement"))]
#[doc = include_str!("../README.md")]
mod readme {}
