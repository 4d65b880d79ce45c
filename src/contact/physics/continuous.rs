//! Continuous collision against walls.
//!
//! A blow may send a body towards a wall that it had no contact with, and a crush may force it into
//! one. So the body's whole shape is swept along what the solver gave it, and slides on what it
//! meets.

use super::shape_pair::ShapePair;
use super::simulation::Simulation;
use crate::contact::narrow::Manifold;
use crate::contact::solver::BodyState;
use crate::support::float::{greater, lesser};
use crate::support::vector::to_dvec2;
use glam::{DVec2, Vec2};

/// After this many slides the body stops at the next wall.
const MAX_SLIDES: usize = 4;

/// How a body moves in a step, and its velocity after it.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub motion: DVec2,
    pub velocity: DVec2,
}

/// Which walls a sweep heeds.
#[derive(Clone, Copy, PartialEq)]
enum Walls {
    All,
    AtRest,
}

/// The first wall on a body's way.
struct WallHit {
    time: f64,
    wall: usize,
    /// What the wall allows of a motion.
    plane: HalfPlane,
    /// Whether the body began the step against it.
    was_touching: bool,
}

/// The motions that go at least `least` along `normal`. A wall at rest allows staying put.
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
    /// What the walls leave of a body's displacement and velocity. Where a wall that moves would
    /// press it into one at rest, the one at rest wins.
    ///
    /// The velocity towards a wall that it newly meets stays, so that the next step has the impact,
    /// with its bounce, its friction and its event.
    #[inline(never)]
    pub(super) fn slide_on_walls(&self, body: usize, state: BodyState) -> Slide {
        let free =
            Slide { motion: state.displacement.as_dvec2(), velocity: state.velocity.as_dvec2() };
        if let (slide, None) = self.slide(body, free, Walls::All) {
            return slide;
        }
        let (slide, hit) = self.slide(body, free, Walls::AtRest);
        Slide { motion: slide.motion * hit.map_or(1.0, |hit| hit.time), ..slide }
    }

    /// Whether a wall at rest is in the way of a motion.
    pub(super) fn is_stopped(&self, body: usize, motion: DVec2) -> bool {
        self.first_wall(body, motion, Walls::AtRest).is_some()
    }

    /// Also gives the wall that is still in the way after the last slide, if one is.
    fn slide(&self, body: usize, mut slide: Slide, walls: Walls) -> (Slide, Option<WallHit>) {
        let mut last_plane = None;
        for count in 0..=MAX_SLIDES {
            let Some(hit) = self.first_wall(body, slide.motion, walls) else { break };
            if hit.was_touching {
                let relative = slide.velocity - to_dvec2(self.movers[hit.wall].velocity);
                slide.velocity -= hit.plane.normal * lesser(relative.dot(hit.plane.normal), 0.0);
            }
            if count == MAX_SLIDES {
                return (slide, Some(hit));
            }
            slide.motion = hit.plane.nearest(slide.motion, last_plane.replace(hit.plane));
        }
        (slide, None)
    }

    fn first_wall(&self, body: usize, motion: DVec2, walls: Walls) -> Option<WallHit> {
        let swept = self.shapes[body].swept(self.movers[body].position, motion.as_vec2());
        let hits = self
            .walls_near(body, swept)
            .filter(|&wall| walls == Walls::All || self.movers[wall].velocity == [0.0; 2])
            .filter_map(|wall| self.hit(&ShapePair::new(self, wall, body), motion));
        hits.min_by(|a, b| a.time.total_cmp(&b.time).then(a.wall.cmp(&b.wall)))
    }

    fn hit(&self, pair: &ShapePair, motion: DVec2) -> Option<WallHit> {
        let [wall, body] = pair.slots;
        let wall_motion = self.solver.states[wall].displacement.as_dvec2();
        let (limit, motion) = (pair.wall_slop(), motion - wall_motion);
        let (time, mut manifold) = pair.time_of_impact(DVec2::ZERO, motion, limit)?;
        // Only a body that is already too deep can reach a buried face.
        if time == 0.0 || self.embedded.contains(body) {
            manifold = self.holding_face(pair, manifold, motion * time)?;
        }
        let normal = DVec2::from(manifold.normal);
        let approach = motion.dot(normal);
        if approach >= -1e-9 * (motion.abs() + wall_motion.abs()).element_sum() {
            return None;
        }
        // It is left a little short of the limit, so that it can slide on to the next tile.
        let separation = manifold.separation - time * approach;
        let depth = limit - greater(0.1 * limit, pair.rounding);
        let least = lesser(-separation - depth, 0.0) + wall_motion.dot(normal);
        let plane = HalfPlane { normal, least };
        Some(WallHit { time, wall, plane, was_touching: separation <= 0.0 })
    }

    /// The face that stops a body which is too deep in some wall, and has met `manifold` after it
    /// has `moved`.
    ///
    /// Buried faces let it out of a wall that it is inside, and out of any if it was spawned there.
    /// Otherwise they hold, since what buries them may be a wall that has just come down on the
    /// body. It may only slide along a surface that it has sunk into, from one wall to the next.
    #[inline(never)]
    fn holding_face(
        &self,
        pair: &ShapePair,
        manifold: Manifold<2>,
        moved: DVec2,
    ) -> Option<Manifold<2>> {
        let (exposed, [wall, body]) = (self.exposed_contact(pair, manifold, moved), pair.slots);
        if self.spawned.contains(body) || pair.is_inside(manifold.separation) {
            return exposed;
        }
        let has_sunk_into = |face: &Manifold<2>| {
            let aabb = self.shapes[body].swept(self.movers[body].position, Vec2::ZERO);
            self.walls_near(body, aabb).filter(|&other| other != wall).any(|other| {
                let other = ShapePair::new(self, other, body);
                let step = other.separation_along(face.normal.into(), moved) - face.separation;
                step.abs() <= other.slop()
                    && other.manifold(DVec2::ZERO).separation <= -other.wall_slop()
            })
        };
        let snapped = exposed.filter(|face| face.normal != manifold.normal && has_sunk_into(face));
        Some(snapped.unwrap_or(manifold))
    }
}
