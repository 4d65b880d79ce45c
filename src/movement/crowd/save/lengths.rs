//! Saved points and lengths, and the checks that every part of a save makes on them.

use crate::error::Error;
use crate::movement::crowd::world::World;
use crate::support::save::{Exact, require};
use glam::Vec2;

pub(super) type Point = Exact<[f32; 2]>;

/// A position in sectors, which may be outside the map by a rounding.
#[inline]
pub(super) fn on_map(world: &World, Exact(position): Point) -> Result<Vec2, Error> {
    let layout = world.map.layout();
    let is_inside = |at: f32, side: u32| (-1.0..=side as f32 + 1.0).contains(&at);
    let holds = is_inside(position[0], layout.columns()) && is_inside(position[1], layout.rows());
    require(holds, "an agent or its way is off the map").map(|()| position.into())
}

/// Whether a length in sectors is one that a step can work with.
#[inline]
pub(super) fn is_length(length: f32) -> bool {
    length.abs() < 1e13
}
