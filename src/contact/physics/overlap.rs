//! Undoing overlap.
//!
//! A load causes a little, and the solver's spring holds that. The rest comes from a spawn, a
//! teleport or a blow. It is undone by moving the bodies directly, so it leaves no velocity.

use super::simulation::Simulation;
use crate::broadphase::ProxyId;
use crate::contact::contacts::PersistentContact;
use crate::contact::solver::{BodyPair, Timing};
use crate::support::arena::slot;
use crate::support::float::{greater, lesser};
use glam::Vec2;

/// The spring sees this many times the depth that a contact's load would press it to. A deep pile
/// needs the slack, since one pass a substep leaves it far from converged.
const SPRING_SLACK: f32 = 16.0;

/// The most that the spring sees, and the least that is pushed out, as shares of a pair's size.
const MAX_SPRING_DEPTH: f32 = 0.25;
const MIN_OVERLAP: f32 = 0.005;

/// How far a body is pushed in a step at most, as a share of its inner radius.
const MAX_PUSH: f32 = 0.2;

impl PersistentContact<ProxyId> {
    /// Decides how much of its overlap is hidden from the solver. Returns whether that needs a
    /// push.
    #[inline(always)]
    pub(super) fn split_overlap(&mut self, timing: &Timing) -> bool {
        let pressed = SPRING_SLACK * timing.depth_per_load() * self.warm_start[0];
        let held = lesser(pressed, MAX_SPRING_DEPTH * self.size);
        self.excess_depth = greater(self.touch.contact.depth - held, 0.0);
        self.excess_depth > MIN_OVERLAP * self.size
    }
}

impl Simulation {
    /// Adds to the bodies' displacements what parts them, after the solver.
    pub(super) fn push_apart(&mut self, timing: &Timing) {
        let Self { contacts, overlapping, pushes, solver, movers, shapes, .. } = self;
        pushes.resize(movers.len(), Vec2::ZERO);
        let overlapping = overlapping.iter().map(|&index| {
            let contact = &contacts.persistent[index as usize];
            (contact, [contact.touch.pair.0, contact.touch.pair.1].map(|id| slot(id) as usize))
        });
        for (contact, [a, b]) in overlapping.clone() {
            let (normal, depth) =
                (Vec2::from(contact.touch.contact.normal), contact.touch.contact.depth);
            let bodies = BodyPair::new([a, b], movers);
            let parted = bodies.relative(&solver.states).displacement.dot(normal);
            let left = lesser(contact.excess_depth, depth - parted)
                - (pushes[b] - pushes[a]).dot(normal)
                - 0.5 * MIN_OVERLAP * contact.size;
            if left > 0.0 {
                for (body, share) in [(a, -bodies.mass_ratios[0]), (b, bodies.mass_ratios[1])] {
                    // By its radius alone, a point would never leave a wall.
                    let size = greater(shapes[body].inner_radius, depth / 16.0);
                    let push = (pushes[body] + normal * (left * share)).as_dvec2();
                    let limit = MAX_PUSH * size * timing.shortness;
                    pushes[body] = push.clamp_length_max(limit.into()).as_vec2();
                }
            }
        }
        for body in overlapping.flat_map(|(_, bodies)| bodies) {
            solver.states[body].displacement += std::mem::take(&mut pushes[body]);
        }
    }
}
