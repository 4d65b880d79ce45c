//! Keeping the box around each group true as bodies move.
//!
//! A box holds the whole of each member's sector, so a move within one changes nothing. A box only
//! grows. So that it also follows a group that has moved on, a second set is gathered a few bodies at
//! a time, and then takes the place of the first.

use crate::bodies::index::{GroupBounds, IndexSummary, PlacedBodies};
use crate::geometry::{Aabb2, Body};
use crate::grid::Axes;
use crate::support::memory::reusing_clone;
use crate::support::work;

/// After this many changes, that many slots are gathered, so that their cache misses overlap.
const CHANGES_PER_TURN: u32 = 256;
const SLOTS_PER_TURN: usize = 32;

/// The summary that has the boxes, the bodies, and the sectors.
type Layer<'a> = (&'a mut IndexSummary, &'a PlacedBodies, &'a Axes);

pub(super) struct BoundsUpkeep {
    /// Around the bodies before `slot`, and those that have changed since it was 0.
    next: GroupBounds,
    slot: usize,
    changes: u32,
}

reusing_clone!([] BoundsUpkeep { next, slot, changes });

impl BoundsUpkeep {
    pub fn new() -> Self {
        Self { next: GroupBounds::new(), slot: 0, changes: 0 }
    }

    /// To be called when a body has come, or has changed in any way but by a move within its sector.
    #[inline(never)]
    pub fn note(&mut self, body: &Body, (summary, bodies, sectors): Layer) {
        let room = room(body, sectors);
        summary.group_bounds.include(body.groups, &room);
        self.next.include(body.groups, &room);
        self.count_change((summary, bodies, sectors));
    }

    /// [`Self::note`] for a move, which gives up the boxes that would narrow no search.
    #[inline(always)]
    pub fn note_move(&mut self, body: &Body, layer: Layer) {
        if !layer.0.group_bounds.are_widespread(body.groups) {
            return self.note(body, layer);
        }
        layer.0.group_bounds.forget(body.groups);
        self.next.forget(body.groups);
        self.count_change(layer);
    }

    #[inline(always)]
    fn count_change(&mut self, layer: Layer) {
        self.changes += 1;
        if self.changes == CHANGES_PER_TURN {
            self.take_turn(layer);
        }
    }

    /// Gathers the next few slots.
    #[cold]
    #[inline(never)]
    fn take_turn(&mut self, (summary, bodies, sectors): Layer) {
        let bounds = &mut summary.group_bounds;
        let end = bodies.places.len().min(self.slot + SLOTS_PER_TURN);
        work::add(SLOTS_PER_TURN / 8);
        for slot in (self.slot..end).filter(|&slot| !bodies.places[slot].is_vacant()) {
            let body = Body::from_bits(bodies.body(slot as u32));
            self.next.include(body.groups, &room(&body, sectors));
        }
        (self.slot, self.changes) = (end, 0);
        if end == bodies.places.len() {
            std::mem::swap(bounds, &mut self.next);
            self.next.clear();
            self.slot = 0;
        }
        bounds.review(summary.group_lists.present(), Aabb2::EMPTY);
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.next.bytes()
    }
}

/// A box that a body stays in until it changes sector.
fn room(body: &Body, sectors: &Axes) -> Aabb2 {
    if sectors.contains(body.position) {
        sectors.around(sectors.clamped(body.position), body.radius)
    } else {
        Aabb2::point(body.position).grown_for_culling(body.radius)
    }
}
