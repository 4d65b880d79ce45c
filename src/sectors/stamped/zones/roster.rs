//! The bodies of an update, in the order of their ids.

use crate::geometry::{Body, BodyBits};
use crate::support::memory::bytes;

/// A rank has to leave a bit to spare.
const MAX_BODIES: usize = 1 << 30;

pub(super) struct Roster<B> {
    pub ids: Vec<B>,
    pub bodies: Vec<BodyBits>,
    /// The ids as they came the last time that they had to be sorted, and each with its place among
    /// those, sorted. A game lists most bodies where it did before, and only the rest are sorted.
    last_ids: Vec<B>,
    order: Vec<(B, u32)>,
    newcomers: Vec<(B, u32)>,
    unsorted: Vec<BodyBits>,
}

impl<B> Default for Roster<B> {
    fn default() -> Self {
        let (ids, bodies, last_ids, order, newcomers, unsorted) = Default::default();
        Self { ids, bodies, last_ids, order, newcomers, unsorted }
    }
}

impl<B: Copy + Ord> Roster<B> {
    pub fn clear(&mut self) {
        self.ids.clear();
        self.bodies.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, id: B, body: Body) {
        self.ids.push(id);
        self.bodies.push(body.to_bits());
    }

    /// Fills an empty roster. Taking everyone and then dropping the bad is quicker than pushing each.
    #[inline(always)]
    pub fn fill(
        &mut self,
        everyone: impl IntoIterator<Item = (B, Body)>,
        mut is_good: impl FnMut(&Body) -> bool,
    ) {
        let mut lists = (std::mem::take(&mut self.ids), std::mem::take(&mut self.bodies));
        let mut are_good = true;
        lists.extend(everyone.into_iter().map(|(id, body)| {
            are_good &= is_good(&body);
            (id, body.to_bits())
        }));
        (self.ids, self.bodies) = lists;
        if !are_good {
            let is_valid = |bits: &BodyBits| Body::from_bits(*bits).is_valid();
            let mut bodies = self.bodies.iter();
            self.ids.retain(|_| bodies.next().is_some_and(is_valid));
            self.bodies.retain(is_valid);
        }
    }

    /// Returns whether any two bodies share an id.
    pub fn sort(&mut self) -> bool {
        assert!(self.ids.len() <= MAX_BODIES, "an update of zones takes at most 2^30 bodies");
        if self.ids.is_sorted_by(|a, b| a < b) {
            return false;
        }
        self.update_order();
        std::mem::swap(&mut self.bodies, &mut self.unsorted);
        self.clear();
        self.ids.extend(self.order.iter().map(|&(id, _)| id));
        self.bodies.extend(self.order.iter().map(|&(_, place)| self.unsorted[place as usize]));
        !self.ids.is_sorted_by(|a, b| a < b)
    }

    fn update_order(&mut self) {
        if self.ids == self.last_ids {
            return;
        }
        // Taken out, so that a comparison which panics leaves the two in agreement.
        let (mut last_ids, mut order) =
            (std::mem::take(&mut self.last_ids), std::mem::take(&mut self.order));
        let Self { ids, newcomers, .. } = self;
        order.retain(|(id, place)| ids.get(*place as usize) == Some(id));
        newcomers.clear();
        let is_new = |(id, place): &(B, u32)| last_ids.get(*place as usize) != Some(id);
        newcomers.extend(ids.iter().copied().zip(0..).filter(is_new));
        newcomers.sort_unstable_by_key(|&(id, _)| id);

        // A merge from the back, which needs no second buffer.
        let mut old = order.len();
        order.extend_from_slice(newcomers);
        for (before, &newcomer) in newcomers.iter().enumerate().rev() {
            while old > 0 && order[old - 1].0 > newcomer.0 {
                order[old + before] = order[old - 1];
                old -= 1;
            }
            order[old + before] = newcomer;
        }
        last_ids.clone_from(ids);
        (self.last_ids, self.order) = (last_ids, order);
    }

    /// The rank of the first body with an id, which stands for all that have it.
    pub fn rank_of(&self, id: B) -> u32 {
        self.ids.partition_point(|&other| other < id) as u32
    }

    /// The ranks of the bodies that share their id with another.
    pub fn namesakes(&self) -> impl Iterator<Item = usize> {
        let repeats = (1..self.ids.len()).filter(|&rank| self.ids[rank - 1] == self.ids[rank]);
        repeats.flat_map(|rank| [rank - 1, rank])
    }

    pub fn bytes(&self) -> usize {
        let sorting = bytes(&self.last_ids) + bytes(&self.order) + bytes(&self.newcomers);
        bytes(&self.ids) + bytes(&self.bodies) + sorting + bytes(&self.unsorted)
    }
}
