//! Two bodies, as the narrow phase sees them.

use super::simulation::{BodyShape, Simulation};
use crate::contact::narrow::{Manifold, time_of_impact};
use crate::support::float::{greater, lesser};
use glam::DVec2;

/// The linear slop, as a share of a pair's size. A graze that is no deeper catches on no corner.
const SLOP: f64 = 0.02;

/// How deep a body may end a step in a wall at rest, as a share of the pair's size.
const WALL_SLOP: f64 = 0.05;

/// A body that is deeper than this share of the pair's size is inside a wall, and not just sunk into
/// its face. It is under 1, so that a body on the seam of two walls is inside both.
const INSIDE: f64 = 0.75;

/// Positions are in the frame of the first body, and a motion is that of the second.
pub(super) struct ShapePair<'a> {
    /// If one is a wall, which is any immovable body, it is the first.
    pub slots: [usize; 2],
    pub shapes: [&'a BodyShape; 2],
    pub has_wall: bool,
    /// From the first body's position to the second's.
    pub offset: DVec2,
    /// What every tolerance is a share of: the smaller inner radius. A wall's does not count, so
    /// that tiles behave as a slab does.
    pub size: f64,
    /// The most that a position near both can be rounded by.
    pub rounding: f64,
    /// How much larger the second is taken to be. Without it, rounding could put a very thin body
    /// inside a wall, or let it slip between two.
    pub skin: f64,
}

impl<'a> ShapePair<'a> {
    #[inline(always)]
    pub fn new(world: &'a Simulation, a: usize, b: usize) -> Self {
        let [a, b] = if world.movers[b].is_immovable() { [b, a] } else { [a, b] };
        let (first, second) = (&world.movers[a], &world.movers[b]);
        let shapes = [&world.shapes[a], &world.shapes[b]];
        let mut pair = Self {
            slots: [a, b],
            shapes,
            has_wall: first.is_immovable(),
            offset: second.exact_position() - first.exact_position(),
            size: lesser(shapes[0].inner_radius, shapes[1].inner_radius).into(),
            rounding: 0.0,
            skin: 0.0,
        };
        if pair.has_wall {
            let magnitude = |slot: usize| world.proxies.proxy(slot as u32).aabb().magnitude();
            let radius = f64::from(shapes[1].inner_radius);
            pair.rounding = (f32::EPSILON * lesser(magnitude(a), magnitude(b))).into();
            pair.size = greater(radius, 4.0 * pair.rounding);
            pair.skin = pair.size - radius;
        }
        pair
    }

    #[inline(always)]
    pub fn slop(&self) -> f64 {
        greater(SLOP * self.size, self.rounding)
    }

    pub fn wall_slop(&self) -> f64 {
        greater(WALL_SLOP * self.size, 2.0 * self.rounding)
    }

    /// Whether the body is inside the wall, at this separation.
    pub fn is_inside(&self, separation: f64) -> bool {
        separation < -INSIDE * self.size
    }

    /// After the second has moved so far.
    #[inline(always)]
    pub fn manifold(&self, moved: DVec2) -> Manifold<2> {
        let manifold = self.shapes[0].shape.manifold(&self.shapes[1].shape, self.offset + moved);
        Manifold { separation: manifold.separation - self.skin, ..manifold }
    }

    /// The share of `motion`, from `moved` on, after which they are `depth` into each other.
    #[inline(never)]
    pub fn time_of_impact(
        &self,
        moved: DVec2,
        motion: DVec2,
        depth: f64,
    ) -> Option<(f64, Manifold<2>)> {
        time_of_impact(motion.into(), depth, |more| self.manifold(moved + DVec2::from(more)))
    }

    /// The gap between them along a unit vector, after the second has moved so far.
    pub fn separation_along(&self, direction: DVec2, moved: DVec2) -> f64 {
        let [first, second] = self.shapes.map(|body| body.shape.extent(direction));
        second.0 + (self.offset + moved).dot(direction) - first.1 - self.skin
    }
}
