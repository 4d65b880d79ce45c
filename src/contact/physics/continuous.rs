//! Continuous collision against walls at rest.
//!
//! A blow may send a body towards a wall that it had no contact with, and a crush may force it into
//! one. So the body's whole shape is swept along what the solver gave it, and slides on what it
//! meets.

use super::shape_pair::ShapePair;
use super::simulation::Simulation;
use crate::contact::solver::BodyState;
use crate::support::float::{greater, lesser};
use glam::DVec2;

/// After this many slides the body stops at the next wall.
const MAX_SLIDES: usize = 4;

/// The first wall on a body's way.
struct WallHit {
    time: f64,
    wall: usize,
    /// What the wall allows of a motion.
    plane: HalfPlane,
    /// Whether the body began the step against it.
    was_touching: bool,
}

/// The motions that go at least `least` along `normal`. To stay put is always among them.
#[derive(Clone, Copy)]
struct HalfPlane {
    normal: DVec2,
    least: f64,
}

impl HalfPlane {
    fn shortfall(&self, motion: DVec2) -> f64 {
        self.least - motion.dot(self.normal)
    }

    /// The motion nearest to one outside it, of those that `other` allows too.
    fn nearest(&self, motion: DVec2, other: Option<Self>) -> DVec2 {
        let on_plane = motion + self.normal * self.shortfall(motion);
        let Some(other) = other.filter(|other| other.shortfall(on_plane) > 0.0) else {
            return on_plane;
        };
        let tangent = self.normal.perp();
        let corner = on_plane + tangent * (other.shortfall(on_plane) / tangent.dot(other.normal));
        // Planes that are all but parallel meet far away, or nowhere.
        if corner.length_squared() <= motion.length_squared() { corner } else { on_plane }
    }
}

impl Simulation {
    /// What the walls leave of a body's displacement.
    ///
    /// The velocity towards a wall that it newly meets stays, so that the next step has the impact,
    /// with its bounce, its friction and its event.
    #[inline(never)]
    pub(super) fn slide_on_walls(&self, body: usize, state: BodyState) -> (DVec2, DVec2) {
        let (mut motion, mut velocity) = (state.displacement.as_dvec2(), state.velocity.as_dvec2());
        let mut last_plane = None;
        for slide in 0..=MAX_SLIDES {
            let Some(hit) = self.first_wall(body, motion) else { break };
            if hit.was_touching {
                velocity -= hit.plane.normal * lesser(velocity.dot(hit.plane.normal), 0.0);
            }
            motion = match slide {
                MAX_SLIDES => motion * hit.time,
                _ => hit.plane.nearest(motion, last_plane.replace(hit.plane)),
            };
        }
        (motion, velocity)
    }

    fn first_wall(&self, body: usize, motion: DVec2) -> Option<WallHit> {
        let swept = self.shapes[body].swept(self.movers[body].position, motion.as_vec2());
        let walls = self.walls_near(body, swept);
        let hits = walls
            .filter(|&wall| self.movers[wall].velocity == [0.0; 2])
            .filter_map(|wall| self.hit(&ShapePair::new(self, wall, body), motion));
        hits.min_by(|a, b| a.time.total_cmp(&b.time).then(a.wall.cmp(&b.wall)))
    }

    fn hit(&self, pair: &ShapePair, motion: DVec2) -> Option<WallHit> {
        let [wall, body] = pair.slots;
        let limit = pair.wall_slop();
        let (time, mut manifold) = pair.time_of_impact(DVec2::ZERO, motion, limit)?;
        // Only a body that is already too deep can reach a buried face, and it needs to get out.
        if time == 0.0 || self.embedded.contains(body) {
            manifold = self.exposed_contact(pair, manifold, motion * time)?;
        }
        let normal = DVec2::from(manifold.normal);
        let approach = motion.dot(normal);
        if approach >= -1e-9 * motion.abs().element_sum() {
            return None;
        }
        // It is left a little short of the limit, so that it can slide on to the next tile.
        let separation = manifold.separation - time * approach;
        let depth = limit - greater(0.1 * limit, pair.rounding);
        let plane = HalfPlane { normal, least: lesser(-separation - depth, 0.0) };
        Some(WallHit { time, wall, plane, was_touching: separation <= 0.0 })
    }
}
