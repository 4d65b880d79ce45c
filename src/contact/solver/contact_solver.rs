//! The passes of the solver over all contacts and tethers.
//!
//! A tick is `prepare`; then for each substep `warm_start`, `resolve_impacts` and some calls of
//! `solve`; and last `finish`.

use super::body_pair::{BodyPair, BodyState};
use super::contact_batch::{ContactBatch, LANES};
use super::impacts::{Confirm, Impacts};
use super::softness::Softness;
use super::tether::Tether;
use super::tether_constraint::TetherConstraint;
use super::timing::Timing;
use crate::contact::contacts::{Approach, PersistentContact};
use crate::contact::mover::{Mover, clamp_to_limit};
use crate::contact::narrow::Contact2;
use crate::geometry::{LIMIT, ValidRange};
use crate::support::float::{greater, lesser};
use crate::support::memory::bytes;
use crate::support::simd::with_narrow_simd;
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
    impacts: Impacts,
    tethers: Vec<TetherConstraint>,
    timing: Timing,
}

impl ContactSolver {
    /// Turns contacts and tethers into constraints. `index` finds a body among the movers.
    pub fn prepare<Id: Copy>(
        &mut self,
        movers: &[Mover],
        contacts: &[PersistentContact<Id>],
        tethers: &[Tether<Id>],
        index: impl Fn(Id) -> usize,
        gravity: Vec2,
        timing: Timing,
    ) {
        self.timing = timing;
        self.batches.clear();
        self.last_batch_of.resize(movers.len(), 0);
        // Neighbours in the sorted list tend to share a body, which would end a batch. Taking one
        // contact from each quarter of the list in turn fills the lanes.
        let quarter = contacts.len().div_ceil(4);
        for first in 0..quarter {
            for source in (first..contacts.len()).step_by(quarter) {
                let (a, b) = contacts[source].touch.pair;
                self.add_contact(movers, &contacts[source], [index(a), index(b)], source);
            }
        }
        self.impacts.prepare(&mut self.batches, contacts, movers, gravity, &timing);
        self.tethers.clear();
        self.tethers.extend(tethers.iter().map(|tether| {
            TetherConstraint::new(
                tether,
                [index(tether.ends.0), index(tether.ends.1)],
                movers,
                timing.warm_start_time,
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
        let lane = batch.len as usize % LANES;
        let is_predicted = contact.approach == Approach::Predicted;
        batch.impacts |= u8::from(contact.approach != Approach::Slow) << lane;
        batch.candidates |= u8::from(is_predicted || a.bounce + b.bounce > 0.0) << lane;
        batch.set(
            lane,
            BodyPair::new(indices, movers),
            normal,
            contact.excess_depth - depth,
            (a.friction * b.friction).sqrt(),
        );
        batch.normal_impulse[lane] = contact.warm_start[0] * self.timing.warm_start_time;
        batch.tangent_impulse[lane] = contact.warm_start[1] * self.timing.warm_start_time;
        batch.source[lane] = source as u32;
        batch.len += 1;
    }

    /// Begins a substep with the impulses that the last one ended with.
    pub fn warm_start(&mut self) {
        let states = &mut self.states[..];
        for tether in &self.tethers {
            tether.warm_start(states);
        }
        with_narrow_simd!(|simd| for batch in &self.batches {
            batch.warm_start(simd, states);
        });
    }

    /// Bounces, and the contacts that come about during this substep.
    pub fn resolve_impacts(&mut self, confirm: Confirm) {
        self.impacts.resolve(&mut self.batches, &mut self.states, self.timing.substep, confirm);
    }

    /// One pass over every constraint.
    pub fn solve(&mut self, softness: Softness, ends_substep: bool) {
        let (states, inverse_substep) = (&mut self.states[..], self.timing.substep.recip());
        for tether in &mut self.tethers {
            tether.solve(states, softness, inverse_substep);
        }
        with_narrow_simd!(|simd| for batch in &mut self.batches {
            batch.solve(simd, states, softness, inverse_substep);
            if ends_substep {
                let ContactBatch { total_impulse, normal_impulse, .. } = batch;
                *total_impulse = per_axis(|lane| total_impulse[lane] + normal_impulse[lane]);
            }
        });
    }

    /// Stores the impulses for the next tick's warm start.
    pub fn finish<Id>(
        &mut self,
        movers: &[Mover],
        contacts: &mut [PersistentContact<Id>],
        tethers: &mut [Tether<Id>],
    ) {
        let timing = self.timing;
        for batch in &self.batches {
            for lane in batch.lanes() {
                let contact = &mut contacts[batch.source[lane] as usize];
                let BodyPair { indices, mass_ratios } = batch.bodies(lane);
                let lighter = usize::from(mass_ratios[1] > mass_ratios[0]);
                let effective_mass =
                    lesser(movers[indices[lighter] as usize].mass, f32::MAX) * mass_ratios[lighter];
                contact.touch.impulse =
                    lesser(batch.total_impulse[lane] * effective_mass, f32::MAX);
                contact.is_touching |= contact.touch.impulse > 0.0;
                contact.touch.contact.normal = batch.normal(lane).into();
                contact.warm_start = clamp_to_limit(Vec2::new(
                    timing.next_load(contact.warm_start[0], batch.normal_impulse[lane]),
                    timing.next_load(contact.warm_start[1], batch.tangent_impulse[lane]),
                ));
                for index in indices {
                    self.last_batch_of[index as usize] = 0;
                }
            }
        }
        for (tether, constraint) in tethers.iter_mut().zip(&self.tethers) {
            let load = timing.next_load(tether.load, constraint.impulse);
            tether.load = lesser(greater(load, -LIMIT), LIMIT);
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let by_mover = bytes(&self.states) + bytes(&self.last_batch_of);
        by_mover + bytes(&self.batches) + self.impacts.bytes() + bytes(&self.tethers)
    }
}
