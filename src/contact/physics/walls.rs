//! Walls that are flush with each other act as one.
//!
//! A contact with a face or corner that another wall buries is a *ghost collision*. It is dropped,
//! or snapped to an exposed face of the same wall. The neighbours come from the broad phase, so
//! nothing is stored, and any wall may come, go or move.

use super::shape_pair::ShapePair;
use super::simulation::Simulation;
use crate::contact::narrow::Manifold;
use crate::geometry::{Aabb2, ROUNDING};
use crate::support::float::{greater, lesser};
use crate::support::vector::to_dvec2;
use glam::{DVec2, Vec2};

/// Walls are flush if they are this near, as a share of the smaller inner radius of a wall and the
/// body that meets it, or within rounding.
const FLUSH: f32 = 1e-3;

impl Simulation {
    /// The walls that a body collides with, whose proxies touch a box. They come in any order.
    pub(super) fn walls_near(&self, body: usize, aabb: Aabb2) -> impl Iterator<Item = usize> {
        let [groups, collides_with] = self.groups(body as u32);
        let walls = self.proxies.fixed_touching(aabb.grown_for_culling(0.0), collides_with);
        walls.filter(move |&wall| self.groups(wall)[1].intersects(groups)).map(|wall| wall as usize)
    }

    /// The contact that stands for `manifold`, which was found after the body had `moved`: itself
    /// unless it is a ghost, and otherwise that of an exposed face which the body's centre is in
    /// front of.
    #[inline(never)]
    pub(super) fn exposed_contact(
        &self,
        pair: &ShapePair,
        manifold: Manifold<2>,
        moved: DVec2,
    ) -> Option<Manifold<2>> {
        if !pair.has_wall || !self.is_buried(pair, manifold.normal.into(), moved) {
            return Some(manifold);
        }
        pair.shapes[0].shape.with_hull(|hull| {
            let mut best: Option<Manifold<2>> = None;
            for normal in hull.normals.iter().map(|&normal| to_dvec2(normal)) {
                let separation = pair.separation_along(normal, moved);
                let least = best.map_or(-pair.size, |best| best.separation);
                if separation > least && !self.is_buried(pair, normal, moved) {
                    best = Some(Manifold { separation, normal: normal.into(), ..manifold });
                }
            }
            best
        })
    }

    /// Whether a wall has moved onto a pair's body, which is still outside the pair's own wall. It
    /// then buries nothing of that one, so the floor under a press still bears the body.
    fn is_pressing(&self, wall: usize, pair: &ShapePair) -> bool {
        let body = pair.slots[1];
        let is_inside = |pair: &ShapePair| pair.is_inside(pair.manifold(DVec2::ZERO).separation);
        let was_spawned = self.was_spawned.contains(wall) || self.was_spawned.contains(body);
        !was_spawned && is_inside(&ShapePair::new(self, wall, body)) && !is_inside(pair)
    }

    /// Whether other walls cover the wall's corner or face with this normal, as far as the body is
    /// across from it.
    fn is_buried(&self, pair: &ShapePair, normal: DVec2, moved: DVec2) -> bool {
        let ([slot, body_slot], [wall, body], tangent) = (pair.slots, pair.shapes, normal.perp());
        let (origin, velocity) = (self.movers[slot].exact_position(), self.movers[slot].velocity);
        let magnitude =
            Aabb2::point(self.movers[slot].position).magnitude() + wall.aabb.magnitude();
        let flush = FLUSH * lesser(wall.inner_radius, body.inner_radius);
        let tolerance = greater(flush, ROUNDING * magnitude);
        let (height, (start, end)) = (wall.shape.extent(normal).1, wall.shape.feature(normal));

        // Each neighbour that may hold a point, with its position in the wall's frame.
        let neighbours = |point: DVec2| {
            let centre = (origin + point).as_vec2();
            self.walls_near(body_slot, Aabb2::around(centre, Vec2::splat(4.0 * tolerance)))
                .filter(move |&other| other != slot && self.movers[other].velocity == velocity)
                .filter(move |&other| !self.is_pressing(other, pair))
                .map(move |other| {
                    (&self.shapes[other].shape, self.movers[other].exact_position() - origin)
                })
        };
        let tolerance = f64::from(tolerance);
        if end <= start {
            // A convex neighbour that holds the corner and reaches further must rise from it.
            let corner = normal * height + tangent * start;
            return neighbours(corner).any(|(shape, position)| {
                shape.extent(normal).1 + position.dot(normal) > height + tolerance
                    && shape.distance_to_exit(corner - position, tangent, tolerance).is_some()
            });
        }

        // Walk just above the face, from one neighbour to the next.
        let (across, shift) = (body.shape.extent(tangent), (pair.offset + moved).dot(tangent));
        let on_face = |along: f64| lesser(greater(along + shift, start), end);
        let beyond = pair.skin + 4.0 * tolerance;
        let (mut from, to) = (on_face(across.0 - beyond), on_face(across.1 + beyond));
        loop {
            let point = normal * (height + 2.0 * tolerance) + tangent * from;
            let exits = neighbours(point).filter_map(|(shape, position)| {
                shape.distance_to_exit(point - position, tangent, tolerance)
            });
            match exits.reduce(greater).map(|distance| from + distance) {
                Some(next) if next >= to => return true,
                Some(next) if next > from + 0.5 * tolerance => from = next,
                _ => return false,
            }
        }
    }
}
