//! The way out for a body that is so deep in walls that it meets only their buried faces.

use super::shape_pair::ShapePair;
use super::simulation::Simulation;
use crate::support::float::greater;
use glam::{DVec2, Vec2, dvec2};
use std::f64::consts::FRAC_1_SQRT_2 as HALF_ROOT;

/// The axes come first and in the narrow phase's order, so a tie goes as it would in one box.
const DIRECTIONS: [DVec2; 8] = [
    DVec2::X,
    DVec2::NEG_X,
    DVec2::Y,
    DVec2::NEG_Y,
    dvec2(HALF_ROOT, HALF_ROOT),
    dvec2(-HALF_ROOT, HALF_ROOT),
    dvec2(HALF_ROOT, -HALF_ROOT),
    dvec2(-HALF_ROOT, -HALF_ROOT),
];

impl Simulation {
    /// The direction in which a body is soonest clear of every wall, and how far it must go. `None`
    /// if walls that hold it shut every way.
    pub(super) fn nearest_exit(&self, body: usize) -> Option<(DVec2, f64)> {
        // Best first: only the direction that has got least far goes on.
        let mut distances = [0.0; DIRECTIONS.len()];
        loop {
            let nearer = |best: usize, way: usize| distances[way] < distances[best];
            let way = (1..distances.len())
                .fold(0, |best, way| if nearer(best, way) { way } else { best });
            if distances[way] == f64::INFINITY {
                return None;
            }
            let next = self.distance_past_walls(body, DIRECTIONS[way], distances[way]);
            if next <= distances[way] {
                return Some((DIRECTIONS[way], distances[way]));
            }
            let is_shut =
                !self.spawned.contains(body) && self.is_stopped(body, DIRECTIONS[way] * next);
            distances[way] = if is_shut { f64::INFINITY } else { next };
        }
    }

    /// How far along a direction a body leaves those walls that it would be in at `distance`.
    fn distance_past_walls(&self, body: usize, direction: DVec2, distance: f64) -> f64 {
        let moved = direction * distance;
        let position = (self.movers[body].exact_position() + moved).as_vec2();
        let walls = self.walls_near(body, self.shapes[body].swept(position.into(), Vec2::ZERO));
        walls.fold(distance, |furthest, wall| {
            let pair = ShapePair::new(self, wall, body);
            if pair.manifold(moved).separation >= -pair.wall_slop() {
                return furthest;
            }
            // Where it would first touch the wall if it came back from beyond it.
            let beyond = -pair.separation_along(direction, DVec2::ZERO);
            let back = pair.time_of_impact(direction * beyond, direction * -beyond, 0.0);
            greater(beyond * (1.0 - back.map_or(0.0, |(time, _)| time)), furthest)
        })
    }
}
