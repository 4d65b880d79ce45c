//! Impacts, resolved one pair at a time and at the moment when they happen.
//!
//! Before each substep, bodies that would meet in it exchange an impulse, and their displacements
//! are corrected for the part of the substep before they met. This repeats until none is closing. A
//! collision of two never gains energy, and a full bounce loses none, so neither does any sequence.
//! These impulses are never warm started, which would make bodies rebound that have no bounce.

use super::body_pair::{BodyPair, BodyState};
use super::contact_batch::{ContactBatch, LANES};
use super::islands::Islands;
use super::timing::Timing;
use crate::contact::contacts::{Approach, PersistentContact};
use crate::contact::mover::Mover;
use crate::geometry::ROUNDING;
use crate::support::bits::pack;
use crate::support::counting_sort::{CountingSort, sort_keys};
use crate::support::float::{greater, lesser};
use crate::support::memory::bytes;
use crate::support::work;
use glam::Vec2;

/// In an island of up to this many contacts, a blow is passed on through all of them. In a larger
/// one it is left to the solver.
const SMALL_ISLAND: u32 = 32;

/// An island gets this many tests in a substep, or else this many passes. A heavy body that traps a
/// light one against a wall takes about seven passes for each time that it is heavier.
const MAX_TESTS: usize = 16_384;
const MIN_PASSES: usize = 4;

/// An island is done when what closes fastest is down to this share of where it began.
const TOLERANCE: f32 = 1e-3;

/// Where two bodies meet.
#[derive(Clone, Copy)]
pub(crate) struct ContactPlane {
    /// From the first body to the second.
    pub normal: Vec2,
    /// Along it, before the bodies moved.
    pub separation: f32,
}

/// Given a contact's index and the relative state of its bodies, the plane on which they meet in
/// this substep.
pub(crate) type Confirm<'a> = &'a dyn Fn(usize, BodyState) -> Option<ContactPlane>;

/// A contact that may see an impact.
#[derive(Clone, Copy)]
struct Candidate {
    /// When it is expected. It only sets the order.
    time: f32,
    batch: u32,
    lane: u8,
    /// Copied from the batch, which most tests then need not read.
    bodies: BodyPair,
    normal: Vec2,
    /// Its bodies are not together, so its lane is switched off.
    is_pending: bool,
    separation: f32,
    restitution: f32,
    /// Bodies that close no faster are at rest, and pressed together by gravity or a load.
    rest_speed: f32,
}

#[derive(Default)]
pub(super) struct Impacts {
    /// By island, and then by time.
    candidates: Vec<Candidate>,
    /// The same in the order of their lanes, and where each island starts among the sorted ones.
    unsorted: Vec<Candidate>,
    sort: CountingSort,
    island_count: usize,
    /// For each of the sorted ones, its time and its index in `unsorted`.
    by_time: Vec<u64>,
    islands: Islands,
    gravity: Vec2,
}

impl Impacts {
    /// Picks the contacts that are predicted, that bounce, or that a blow may pass through.
    pub fn prepare<Id>(
        &mut self,
        batches: &mut [ContactBatch],
        contacts: &[PersistentContact<Id>],
        movers: &[Mover],
        gravity: Vec2,
        timing: &Timing,
    ) {
        (self.island_count, self.gravity) = (0, gravity);
        if batches.iter().all(|batch| batch.impacts | batch.candidates == 0) {
            return;
        }
        self.find_islands(batches, movers.len());
        self.unsorted.clear();
        self.sort.set_len(batches.len() * LANES);
        let fall = gravity.abs().element_sum();
        for (number, batch) in batches.iter_mut().enumerate() {
            for lane in batch.lanes() {
                let island = self.islands.root(batch.dynamic_bodies(lane)[0]);
                if batch.candidates >> lane & 1 == 0
                    && !self.islands.has_impact(island, 2..=SMALL_ISLAND)
                {
                    continue;
                }
                let contact = &contacts[batch.source[lane] as usize];
                let [a, b] = batch.bodies(lane).indices.map(|index| &movers[index as usize]);
                let closing =
                    (Vec2::from(a.velocity) - Vec2::from(b.velocity)).dot(batch.normal(lane));
                let (separation, restitution) =
                    (batch.separation[lane], greater(a.bounce, b.bounce));
                let is_pending = contact.approach == Approach::Predicted
                    || restitution > 0.0 && separation > 0.0;
                if is_pending {
                    batch.separation[lane] = f32::INFINITY;
                }
                self.sort.keys[self.unsorted.len()] =
                    self.islands.number(island, &mut self.island_count);
                self.unsorted.push(Candidate {
                    time: if separation > 0.0 { separation / greater(closing, 0.0) } else { 0.0 },
                    batch: number as u32,
                    lane: lane as u8,
                    bodies: batch.bodies(lane),
                    normal: batch.normal(lane),
                    is_pending,
                    separation,
                    restitution,
                    rest_speed: (fall + contact.warm_start[0]) * timing.step,
                });
            }
        }
        self.sort_candidates();
    }

    fn sort_candidates(&mut self) {
        let Self { candidates, unsorted, sort, island_count, .. } = self;
        sort.set_len(unsorted.len());
        sort.sort(*island_count);
        // Within an island they are in the order of their lanes, which breaks a tie.
        self.by_time.clear();
        let key = |&index: &u32| pack(unsorted[index as usize].time.to_bits(), index);
        self.by_time.extend(sort.order[..unsorted.len()].iter().map(key));
        for number in 0..*island_count {
            let island = &mut self.by_time[sort.run(number, number)];
            if island.len() > 1 {
                sort_keys(island);
            }
        }
        candidates.clear();
        candidates.extend(self.by_time.iter().map(|&key| unsorted[key as u32 as usize]));
    }

    fn find_islands(&mut self, batches: &[ContactBatch], movers: usize) {
        self.islands.resize(movers);
        for batch in batches {
            batch.indices.as_flattened().iter().for_each(|&body| self.islands.reset(body));
        }
        for batch in batches {
            for lane in batch.lanes() {
                self.islands.join(batch.dynamic_bodies(lane), batch.impacts >> lane & 1 != 0);
            }
        }
    }

    /// Resolves those of the coming substep.
    pub fn resolve(
        &mut self,
        batches: &mut [ContactBatch],
        states: &mut [BodyState],
        substep: f32,
        confirm: Confirm,
    ) {
        for number in 0..self.island_count {
            let island = &mut self.candidates[self.sort.run(number, number)];
            let mut fastest = 0.0;
            for _ in 0..MIN_PASSES.max(MAX_TESTS / island.len()) {
                let mut left = 0.0;
                work::add(island.len());
                for candidate in &mut *island {
                    let closing =
                        candidate.resolve(batches, states, self.gravity, substep, confirm);
                    left = greater(closing, left);
                }
                fastest = greater(left, fastest);
                if left <= TOLERANCE * fastest {
                    break;
                }
            }
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.candidates)
            + bytes(&self.unsorted)
            + self.sort.bytes()
            + bytes(&self.by_time)
            + self.islands.bytes()
    }
}

impl Candidate {
    /// Returns the speed at which its bodies met, or 0 if they do not in this substep.
    #[inline(always)]
    fn resolve(
        &mut self,
        batches: &mut [ContactBatch],
        states: &mut [BodyState],
        gravity: Vec2,
        substep: f32,
        confirm: Confirm,
    ) -> f32 {
        let (bodies, relative) = (self.bodies, self.bodies.relative(states));
        // The closing speed and the gap, if they meet. One branch, since each test is a coin toss.
        let meeting = |own: &Self| {
            let closing = -relative.velocity.dot(own.normal);
            let gap = own.separation + relative.displacement.dot(own.normal);
            let least = greater(own.rest_speed * f32::from(!own.is_pending), 0.0);
            let passed = u8::from(closing > least) + u8::from(gap < closing * substep);
            (passed == 2).then_some((closing, gap))
        };
        let Some((mut closing, mut gap)) = meeting(self) else { return 0.0 };
        let (batch, lane) = (&mut batches[self.batch as usize], usize::from(self.lane));
        if self.is_pending {
            let Some(plane) = confirm(batch.source[lane] as usize, relative) else { return 0.0 };
            batch.set_normal(lane, plane.normal);
            (self.normal, self.separation) = (plane.normal, plane.separation);
            let Some(confirmed) = meeting(self) else { return 0.0 };
            (closing, gap) = confirmed;
        }
        // The share of the substep that passes before they meet.
        let (normal, before) = (self.normal, greater(gap / (closing * substep), 0.0));

        // Euler's steps have given them the speed of the substep's middle, not of the moment
        // itself.
        let falls = bodies.mass_ratios.map(|ratio| f32::from(ratio > 0.0));
        let pull = gravity.dot(normal) * (falls[0] - falls[1]);
        let speed = closing + pull * substep * (2.0 * before - 1.0);
        let parting = if closing > self.rest_speed { self.restitution * speed } else { 0.0 };
        self.is_pending = parting > 0.0;
        batch.separation[lane] = if self.is_pending { f32::INFINITY } else { self.separation };

        let impulse = closing + greater(parting, 0.0);
        let grip = batch.friction[lane] * impulse;
        let friction = lesser(greater(-relative.velocity.dot(normal.perp()), -grip), grip);
        let change = normal.rotate(Vec2::new(impulse, friction));
        bodies.apply_after(states, change, before * substep);
        batch.total_impulse[lane] += impulse;

        // No number of passes removes what is only the rounding of the velocities.
        let [a, b] = bodies.indices.map(|body| states[body as usize].velocity.abs().element_sum());
        if closing > ROUNDING * (a + b) { closing } else { 0.0 }
    }
}
