//! One tick: the broad phase, the narrow phase, the solver in substeps, and integration.

use super::simulation::{MARGIN, Simulation};
use crate::broadphase::ProxyId;
use crate::contact::contacts::{Contacts, PersistentContact, Touch, skip_to};
use crate::contact::mover::{Mover, clamp_to_limit};
use crate::contact::narrow::{ColliderShape, Contact2, Manifold, time_of_impact};
use crate::contact::solver::{BodyState, Softness};
use crate::geometry::Disc;
use crate::support::arena::slot;
use crate::support::bits::pack;
use crate::support::float::lesser;
use crate::support::vector::{to_dvec2, to_f32};
use glam::{DVec2, Vec2};

/// The stiffest spring that stays stable with one pass in each substep.
const SOFTNESS: Softness = Softness::new(2.0, 4.0);

/// The linear slop, as a share of a body's inner radius. A graze that is no deeper does not catch
/// on a corner, such as the seam between two tiles.
const SLOP: f32 = 0.02;

impl Simulation {
    /// `ids` is by slot, with null for a free one.
    pub fn step(&mut self, ids: &[ProxyId], time_step: f32) {
        let is_live = |id: ProxyId| ids.get(slot(id) as usize) == Some(&id);
        self.tethers.retain(|tether| is_live(tether.ends.0) && is_live(tether.ends.1));
        self.sweep_proxies(time_step);
        self.pairs.update(&mut self.proxies, ids);
        self.find_contacts();
        self.solve(time_step);
        for contact in &mut self.contacts.persistent {
            contact.is_touching |= contact.touch.impulse > 0.0;
        }
        self.contacts.update_events();
        self.move_bodies();
    }

    /// Gives each non-static body the box around where it would go if nothing were in its way.
    /// Until the solver starts, its state's displacement is that motion.
    fn sweep_proxies(&mut self, time_step: f32) {
        let states = &mut self.solver.states;
        states.resize(self.movers.len(), BodyState::default());
        // Zero the last step's states. `clone_from` does not copy the solver, so a body that is
        // static now could keep an old velocity.
        for (slot, _) in self.moving.drain(..) {
            if let Some(state) = states.get_mut(slot as usize) {
                *state = BodyState::default();
            }
        }
        let gravity_scale = |slot: usize| f32::from(!self.movers[slot].is_immovable());
        self.moving.extend(self.non_static.iter().map(|slot| (slot as u32, gravity_scale(slot))));
        self.moving.retain(|&(slot, gravity_scale)| {
            let Mover { position, velocity, .. } = self.movers[slot as usize];
            let velocity = Vec2::from(velocity);
            let displacement =
                (velocity + Vec2::from(self.gravity) * (gravity_scale * time_step)) * time_step;
            states[slot as usize] = BodyState { velocity, displacement };
            self.proxies.set_aabb(slot, self.shapes[slot as usize].swept(position, displacement));
            let may_move = gravity_scale > 0.0 || velocity != Vec2::ZERO;
            if !may_move {
                self.non_static.remove(slot as usize);
            }
            may_move
        });
    }

    /// The narrow phase. A pair that had a contact in the last step keeps its warm start.
    fn find_contacts(&mut self) {
        let Contacts { persistent, next, .. } = &mut self.contacts;
        let (mut old, states) = (&persistent[..], &self.solver.states);
        next.clear();
        self.deeply_overlapping.clear();
        for &pair in self.pairs.tracker.current() {
            let key = |(a, b): (ProxyId, ProxyId)| pack(slot(a), slot(b));
            let old = skip_to(&mut old, |&other| key(other).cmp(&key(pair)))
                .filter(|old| old.touch.pair == pair);
            let (warm_start, was_touching) =
                old.map_or(([0.0; 2], false), |old| (old.warm_start, old.is_touching));

            let (a, b) = (slot(pair.0) as usize, slot(pair.1) as usize);
            let (first, second) = (&self.shapes[a], &self.shapes[b]);
            let origin = to_dvec2(self.movers[a].position);
            let offset = to_dvec2(self.movers[b].position) - origin;
            let slop = f64::from(SLOP * lesser(first.inner_radius, second.inner_radius));
            let mut manifold = first.shape.manifold(&second.shape, offset);
            let speculative_distance = slop * f64::from(2.0 * MARGIN / SLOP);
            let is_near = manifold.separation <= speculative_distance;
            // A new, shallow contact with a corner may be a ghost collision at a seam between
            // tiles, so the time of impact has to confirm it.
            let may_be_seam =
                manifold.face_width < slop && manifold.separation > -slop && warm_start[0] == 0.0;
            if !is_near || may_be_seam {
                let motion = states[b].displacement.as_dvec2() - states[a].displacement.as_dvec2();
                let velocity = states[b].velocity.as_dvec2() - states[a].velocity.as_dvec2();
                let manifold_at = |moved: [f64; 2]| {
                    first.shape.manifold(&second.shape, offset + DVec2::from(moved))
                };
                match speculative_contact(manifold, motion, velocity, slop, manifold_at) {
                    Some(speculative) => manifold = speculative,
                    None => continue,
                }
            }
            if manifold.separation < -10.0 * slop {
                self.deeply_overlapping.insert(a);
                self.deeply_overlapping.insert(b);
            }
            let point = (origin + DVec2::from(manifold.point)).as_vec2().into();
            let contact = Contact2 {
                point,
                normal: to_f32(manifold.normal),
                depth: -manifold.separation as f32,
            };
            let is_touching = manifold.separation <= if was_touching { slop } else { 0.0 };
            next.push(PersistentContact {
                touch: Touch { pair, contact, impulse: 0.0 },
                warm_start,
                is_touching,
            });
        }
        std::mem::swap(persistent, next);
    }

    /// Each substep applies gravity, solves softly, moves the bodies, and then relaxes, which takes
    /// back the speed that undoing overlap gave them.
    fn solve(&mut self, time_step: f32) {
        let Self { solver, movers, contacts, tethers, moving, .. } = self;
        let (substep, gravity) = (time_step / self.substeps as f32, Vec2::from(self.gravity));
        for &(slot, _) in &*moving {
            solver.states[slot as usize].displacement = Vec2::ZERO;
        }
        solver.prepare(movers, &contacts.persistent, tethers, |id| slot(id) as usize, substep);
        for _ in 0..self.substeps {
            for &(slot, gravity_scale) in &*moving {
                solver.states[slot as usize].velocity += gravity * (gravity_scale * substep);
            }
            solver.warm_start();
            solver.solve(SOFTNESS);
            for &(slot, _) in &*moving {
                let state = &mut solver.states[slot as usize];
                state.displacement += state.velocity * substep;
            }
            solver.solve(Softness::RELAX);
            solver.end_substep();
        }
        solver.finish(movers, &mut contacts.persistent, tethers);
    }

    fn move_bodies(&mut self) {
        for &(slot, _) in &self.moving {
            let BodyState { velocity, displacement } = self.solver.states[slot as usize];
            let (shape, mover) = (&self.shapes[slot as usize], &self.movers[slot as usize]);
            let is_fast = displacement.abs().element_sum() > 0.5 * shape.inner_radius;
            let may_tunnel = (is_fast || self.deeply_overlapping.contains(slot as usize))
                && !mover.is_immovable();
            let fraction =
                if may_tunnel { self.fraction_before_wall(slot, displacement) } else { 1.0 };
            let mover = &mut self.movers[slot as usize];
            mover.position = clamp_to_limit(Vec2::from(mover.position) + displacement * fraction);
            mover.velocity = clamp_to_limit(velocity);
        }
    }

    /// Continuous collision: a blow may send a body towards a wall that it had no contact with, and
    /// a crush may force it into one. This is how much of its displacement it can make before a
    /// small disc at its centroid meets a wall at rest.
    fn fraction_before_wall(&self, slot: u32, displacement: Vec2) -> f32 {
        let (body, mover) = (&self.shapes[slot as usize], &self.movers[slot as usize]);
        let [groups, collides_with] = self.groups(slot);
        let core = ColliderShape::Simple(
            Disc::new(body.shape.centroid(), 0.25 * body.inner_radius).into(),
        );
        let (motion, mut fraction) = (displacement.as_dvec2(), 1.0);
        for wall in self.proxies.touching(
            body.swept(mover.position, displacement).into(),
            collides_with,
            true,
        ) {
            let Mover { position, velocity, .. } = self.movers[wall as usize];
            if velocity != [0.0; 2] || !self.groups(wall)[1].intersects(groups) {
                continue;
            }
            let (shape, offset) =
                (&self.shapes[wall as usize].shape, to_dvec2(mover.position) - to_dvec2(position));
            let manifold_at = |moved: [f64; 2]| shape.manifold(&core, offset + DVec2::from(moved));
            // A core that starts in the wall may move out, and no further in.
            if let Some((time, manifold)) = time_of_impact(motion.into(), 0.0, manifold_at)
                && motion.dot(manifold.normal.into()) < 0.0
            {
                fraction = lesser(fraction, time as f32);
            }
        }
        fraction
    }
}

/// For two bodies that are apart, the contact that their motion will bring about, if any. It comes
/// from the time of impact, since the plane between their nearest points now would also stop bodies
/// that pass each other.
#[inline(always)]
fn speculative_contact(
    now: Manifold<2>,
    mut motion: DVec2,
    velocity: DVec2,
    slop: f64,
    manifold_at: impl Fn([f64; 2]) -> Manifold<2>,
) -> Option<Manifold<2>> {
    if now.separation + motion.dot(now.normal.into()) > 0.0 {
        return None;
    }
    let (mut time, mut then) = time_of_impact(motion.into(), 0.0, &manifold_at)?;
    if then.face_width < slop {
        // A corner counts only if the body is heading well into it. That is decided without
        // gravity, which a floor may be about to cancel.
        let speed = velocity.length();
        if speed == 0.0 {
            return None;
        }
        motion = velocity / speed * (motion.length() + 8.0 * slop);
        (time, then) = time_of_impact(motion.into(), slop, &manifold_at)?;
    }
    Some(Manifold { separation: then.separation - time * motion.dot(then.normal.into()), ..then })
}
