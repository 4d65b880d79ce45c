//! The passes of the solver over all contacts and tethers.
//!
//! A tick is `prepare`; then for each substep `warm_start`, some calls of `solve`, and
//! `end_substep`; and last `finish`.

use super::body_pair::{BodyPair, BodyState};
use super::contact_batch::{ContactBatch, LANES};
use super::softness::Softness;
use super::tether::Tether;
use super::tether_constraint::TetherConstraint;
use crate::contact::contacts::PersistentContact;
use crate::contact::mover::{Mover, clamp_to_limit};
use crate::contact::narrow::Contact2;
use crate::geometry::{LIMIT, ValidRange};
use crate::support::float::{greater, lesser};
use crate::support::memory::bytes;
use crate::support::simd::with_simd;
use crate::support::vector::per_axis;
use glam::Vec2;

/// How many passes or substeps a tick may have.
pub(crate) const ITERATIONS: ValidRange<u32> = ValidRange::setting(1, 1000, "from 1 to 1000");

/// It holds nothing between ticks but its buffers.
#[derive(Default)]
pub(crate) struct ContactSolver {
    /// By the index of a mover. The caller fills them in.
    pub states: Vec<BodyState>,
    batches: Vec<ContactBatch>,
    /// By the index of a mover, 1 more than the index of its latest batch, or 0. `finish` zeroes
    /// only the entries that were used, so that no tick has to visit every wall.
    last_batch_of: Vec<u32>,
    bounces: Vec<Bounce>,
    tethers: Vec<TetherConstraint>,
    substep: f32,
}

/// A contact with restitution.
struct Bounce {
    batch: usize,
    lane: usize,
    parting_speed: f32,
}

impl ContactSolver {
    /// Turns contacts and tethers into constraints. `index` finds a body among the movers.
    pub fn prepare<Id: Copy>(
        &mut self,
        movers: &[Mover],
        contacts: &[PersistentContact<Id>],
        tethers: &[Tether<Id>],
        index: impl Fn(Id) -> usize,
        substep: f32,
    ) {
        self.substep = substep;
        self.batches.clear();
        self.last_batch_of.resize(movers.len(), 0);
        self.bounces.clear();
        // Neighbours in the sorted list tend to share a body, which would end a batch. Taking one
        // contact from each quarter of the list in turn fills the lanes.
        let quarter = contacts.len().div_ceil(4);
        for first in 0..quarter {
            for source in (first..contacts.len()).step_by(quarter) {
                let (a, b) = contacts[source].touch.pair;
                self.add_contact(movers, &contacts[source], [index(a), index(b)], source);
            }
        }
        self.tethers.clear();
        self.tethers.extend(tethers.iter().map(|tether| {
            TetherConstraint::new(
                tether,
                [index(tether.ends.0), index(tether.ends.1)],
                movers,
                substep,
            )
        }));
    }

    #[inline(always)]
    fn add_contact<Id>(
        &mut self,
        movers: &[Mover],
        contact: &PersistentContact<Id>,
        indices: [usize; 2],
        source: usize,
    ) {
        let (a, b) = (&movers[indices[0]], &movers[indices[1]]);
        let is_in_last_batch =
            |index: usize| self.last_batch_of[index] == self.batches.len() as u32;
        if self.batches.last().is_none_or(|batch| batch.len as usize == LANES)
            || is_in_last_batch(indices[0])
            || is_in_last_batch(indices[1])
        {
            self.batches.push(ContactBatch::default());
        }
        let last = self.batches.len() - 1;
        for (index, mover) in [(indices[0], a), (indices[1], b)] {
            // No impulse changes an immovable body, so it may be in several lanes.
            self.last_batch_of[index] = if mover.is_immovable() { 0 } else { last as u32 + 1 };
        }
        let (batch, Contact2 { normal, depth, .. }) =
            (&mut self.batches[last], contact.touch.contact);
        let (lane, restitution) = (batch.len as usize % LANES, greater(a.bounce, b.bounce));
        // A contact that bore a load in the last tick does not bounce, or it would never settle.
        if restitution > 0.0 && contact.warm_start[0] == 0.0 {
            let speed = |mover: &Mover| Vec2::from(mover.velocity).dot(normal.into());
            let closing = speed(a) - speed(b);
            if closing > 0.0 {
                self.bounces.push(Bounce {
                    batch: last,
                    lane,
                    parting_speed: restitution * closing,
                });
            }
        }
        batch.set(
            lane,
            BodyPair::new(indices, movers),
            normal,
            -depth,
            (a.friction * b.friction).sqrt(),
        );
        batch.normal_impulse[lane] = contact.warm_start[0] * self.substep;
        batch.tangent_impulse[lane] = contact.warm_start[1] * self.substep;
        batch.source[lane] = source as u32;
        batch.len += 1;
    }

    /// Begins a substep with the impulses that the last one ended with.
    pub fn warm_start(&mut self) {
        let states = &mut self.states[..];
        for tether in &self.tethers {
            tether.warm_start(states);
        }
        with_simd!(|simd| for batch in &self.batches {
            batch.warm_start(simd, states);
        });
    }

    /// One pass over every constraint.
    pub fn solve(&mut self, softness: Softness) {
        let (states, inverse_substep) = (&mut self.states[..], self.substep.recip());
        for tether in &mut self.tethers {
            tether.solve(states, softness, inverse_substep);
        }
        with_simd!(|simd| for batch in &mut self.batches {
            batch.solve(simd, states, softness, inverse_substep);
        });
    }

    pub fn end_substep(&mut self) {
        for ContactBatch { total_impulse, normal_impulse, .. } in &mut self.batches {
            *total_impulse = per_axis(|lane| total_impulse[lane] + normal_impulse[lane]);
        }
    }

    /// Applies restitution, and stores the impulses for the next tick's warm start.
    pub fn finish<Id>(
        &mut self,
        movers: &[Mover],
        contacts: &mut [PersistentContact<Id>],
        tethers: &mut [Tether<Id>],
    ) {
        self.apply_restitution();
        let inverse_substep = self.substep.recip();
        for batch in &self.batches {
            for lane in 0..LANES.min(batch.len as usize) {
                let contact = &mut contacts[batch.source[lane] as usize];
                let BodyPair { indices, mass_ratios } = batch.bodies(lane);
                let lighter = usize::from(mass_ratios[1] > mass_ratios[0]);
                let effective_mass =
                    lesser(movers[indices[lighter] as usize].mass, f32::MAX) * mass_ratios[lighter];
                contact.touch.impulse =
                    lesser(batch.total_impulse[lane] * effective_mass, f32::MAX);
                let impulses = Vec2::new(batch.normal_impulse[lane], batch.tangent_impulse[lane]);
                contact.warm_start = clamp_to_limit(impulses * inverse_substep);
                for index in indices {
                    self.last_batch_of[index as usize] = 0;
                }
            }
        }
        for (tether, constraint) in tethers.iter_mut().zip(&self.tethers) {
            tether.load = lesser(greater(constraint.impulse * inverse_substep, -LIMIT), LIMIT);
        }
    }

    fn apply_restitution(&mut self) {
        for &Bounce { batch, lane, parting_speed } in &self.bounces {
            let batch = &mut self.batches[batch];
            let (bodies, normal) = (batch.bodies(lane), batch.normal(lane));
            let impulse = parting_speed - bodies.relative(&self.states).velocity.dot(normal);
            // With no impulse so far, it was a speculative contact that never happened.
            if batch.total_impulse[lane] > 0.0 && impulse > 0.0 {
                bodies.apply(&mut self.states, normal, impulse);
                batch.total_impulse[lane] += impulse;
                (batch.normal_impulse[lane], batch.tangent_impulse[lane]) = (0.0, 0.0);
            }
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let by_mover = bytes(&self.states) + bytes(&self.last_batch_of);
        by_mover + bytes(&self.batches) + bytes(&self.bounces) + bytes(&self.tethers)
    }
}
