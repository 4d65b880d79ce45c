//! One tick: the broad phase, the narrow phase, the solver in substeps, and integration.

use super::continuous::Slide;
use super::simulation::Simulation;
use crate::broadphase::ProxyId;
use crate::contact::mover::{Mover, clamp_to_limit};
use crate::contact::solver::{BodyState, Softness, Timing};
use crate::support::arena::slot;
use glam::Vec2;

impl Simulation {
    /// `ids` is by slot, with null for a free one.
    pub fn step(&mut self, ids: &[ProxyId], time_step: f32) {
        let usual_step = self.usual_step.unwrap_or(time_step);
        let timing = Timing::new(time_step, usual_step, self.substeps);
        self.usual_step = Some(Timing::adapt(usual_step, time_step));

        self.tethers.compact(|id| ids.get(slot(id) as usize) == Some(&id));
        self.sweep_proxies(time_step);
        self.pairs.update(&mut self.proxies, ids);
        self.find_contacts(&timing);
        self.find_exits(&timing);
        self.solve(timing);
        self.push_apart(&timing);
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

    /// Each substep applies gravity, resolves impacts, solves softly, moves the bodies, and then
    /// relaxes, which takes back the speed that the springs gave them.
    fn solve(&mut self, timing: Timing) {
        // Taken out, so that confirming an impact can read everything else.
        let mut solver = std::mem::take(&mut self.solver);
        let (substep, gravity) = (timing.substep, Vec2::from(self.gravity));
        for &(slot, _) in &self.moving {
            solver.states[slot as usize].displacement = Vec2::ZERO;
        }
        let (contacts, tethers) = (&self.contacts.persistent, self.tethers.as_slice());
        solver.prepare(&self.movers, contacts, tethers, |id| slot(id) as usize, gravity, timing);
        for _ in 0..self.substeps {
            if gravity != Vec2::ZERO {
                for &(slot, gravity_scale) in &self.moving {
                    solver.states[slot as usize].velocity += gravity * (gravity_scale * substep);
                }
            }
            solver.warm_start();
            solver.resolve_impacts(&|contact, relative| self.confirm(contact, relative, substep));
            solver.solve(timing.softness(), false);
            for &(slot, _) in &self.moving {
                let state = &mut solver.states[slot as usize];
                state.displacement += state.velocity * substep;
            }
            solver.solve(Softness::RELAX, true);
        }
        solver.finish(&self.movers, &mut self.contacts.persistent, self.tethers.as_mut_slice());
        self.solver = solver;
    }

    /// Walls move last, since the other bodies are swept against them from where they began.
    fn move_bodies(&mut self) {
        let mut has_moving_wall = false;
        for index in 0..self.moving.len() {
            let (slot, gravity_scale) = self.moving[index];
            if gravity_scale > 0.0 {
                self.move_dynamic_body(slot);
            } else {
                has_moving_wall = true;
            }
        }
        if has_moving_wall {
            for index in 0..self.moving.len() {
                let (slot, gravity_scale) = self.moving[index];
                if gravity_scale == 0.0 {
                    let motion = self.solver.states[slot as usize].displacement.as_dvec2();
                    self.place(slot, self.movers[slot as usize].moved_by(motion));
                }
            }
        }
    }

    #[inline(always)]
    fn move_dynamic_body(&mut self, slot: u32) {
        let (body, state) = (slot as usize, self.solver.states[slot as usize]);
        let start = &self.movers[body];
        let end = start.moved_by(state.displacement.as_dvec2());
        // Any wall that it could meet inside its proxy was paired with it.
        if !self.near_wall.contains(body) && self.is_in_proxy(slot, end.position) {
            self.movers[body] = end.with_velocity(clamp_to_limit(state.velocity));
        } else {
            let Slide { motion, velocity } = self.slide_on_walls(body, state);
            self.place(
                slot,
                start.moved_by(motion).with_velocity(clamp_to_limit(velocity.as_vec2())),
            );
        }
    }

    /// Keeps the body inside its proxy, for the queries between steps.
    #[inline(never)]
    fn place(&mut self, slot: u32, mover: Mover) {
        self.movers[slot as usize] = mover;
        if !self.is_in_proxy(slot, mover.position) {
            self.proxies
                .set_aabb(slot, self.shapes[slot as usize].swept(mover.position, Vec2::ZERO));
        }
    }

    #[inline(always)]
    fn is_in_proxy(&self, slot: u32, position: [f32; 2]) -> bool {
        self.proxies.proxy(slot).aabb().surrounds(&self.shapes[slot as usize].placed(position))
    }
}
