//! Every proxy, sorted into sets so that those which cannot collide are never searched together.

use super::algorithms::Maker;
use super::proxy::Filter;
use super::records::{Home, Records};
use super::set::{Set, WAITING};
use super::shelf::Shelf;
use crate::geometry::limits::ROUNDING;
use crate::support::bytes::bytes;
use crate::support::reuse::reusing_clone;
use crate::{Aabb, Groups};

/// With this many sets, a proxy joins one of its [`kind`] even if that costs tests.
const MANY_SETS: usize = 32;

pub(super) struct Store<const N: usize> {
    pub records: Records<N>,
    pub sets: Vec<Set<N>>,
    pub maker: Maker<N>,
    /// Whether a proxy was removed since the last update. Sets count the other changes.
    pub has_lost: bool,
}

reusing_clone!([const N: usize] Store<N> { records, sets, maker, has_lost });

/// Filters of one kind all share a group. Either all collide with it, and so with each other, or
/// none does. There are 130 kinds.
fn kind(filter: &Filter) -> (bool, bool, u32) {
    let is_aloof = filter.own_kind() == Groups::NONE;
    let shared = if is_aloof { filter.groups } else { filter.own_kind() };
    (filter.is_fixed, is_aloof, shared.bits().trailing_zeros())
}

impl<const N: usize> Store<N> {
    pub fn new(maker: Maker<N>) -> Self {
        Self { records: Records::default(), sets: Vec::new(), maker, has_lost: false }
    }

    /// The shelves that may hold a proxy of these groups, with their sets.
    #[inline(always)]
    pub fn shelves(&self, groups: Groups) -> impl Iterator<Item = (&Set<N>, &Shelf<N>)> {
        let sets = self.sets.iter().filter(move |set| set.filter.groups.intersects(groups));
        sets.flat_map(|set| set.shelves_in_use().map(move |shelf| (set, shelf)))
    }

    pub fn insert(&mut self, slot: u32, aabb: Aabb<N>, filter: Filter) {
        self.records.reset(slot as usize, aabb, filter);
        let set = self.set_for(&filter);
        self.sets[set].add(slot, &mut self.records, self.maker);
    }

    fn set_for(&mut self, filter: &Filter) -> usize {
        let is_aloof = filter.own_kind() == Groups::NONE;
        let fits = |set: &Set<N>| {
            let (all, is_kin) = (set.filter.union(filter), kind(&set.founder) == kind(filter));
            if is_aloof {
                return is_kin && (all.own_kind() == Groups::NONE || self.sets.len() >= MANY_SETS);
            }
            let all_collide =
                all.groups & set.all_collide_with & filter.collides_with == all.groups;
            let is_alike = kind(&set.founder).0 == filter.is_fixed && !kind(&set.founder).1;
            is_kin || (all_collide && is_alike)
        };
        let in_use = self.sets.iter().position(|set| set.len > 0 && fits(set));
        in_use.or_else(|| self.sets.iter().position(|set| set.len == 0)).unwrap_or_else(|| {
            self.sets.push(Set::new(self.sets.len() as u8));
            self.sets.len() - 1
        })
    }

    pub fn remove(&mut self, slot: u32) {
        let Home { set, shelf } = self.records.places[slot as usize].home;
        self.forget(slot);
        self.sets[usize::from(set)].remove(slot, shelf.into(), &mut self.records, self.maker);
    }

    /// Frees a slot without telling its set.
    pub fn forget(&mut self, slot: u32) {
        self.records.reset(slot as usize, Aabb::EMPTY, Filter::NOBODY);
        self.has_lost = true;
    }

    #[inline(always)]
    pub fn set_aabb(&mut self, slot: u32, aabb: Aabb<N>) {
        let shift = self.records.set_aabb(slot as usize, aabb);
        if shift == 0.0 {
            return;
        }
        let place = &mut self.records.places[slot as usize];
        place.drift = (place.drift + shift) * (1.0 + ROUNDING);
        let set = &mut self.sets[usize::from(place.home.set)];
        set.writes += 1;
        if place.drift > set.shelves[usize::from(place.home.shelf)].drift {
            self.follow_drift(slot);
        }
    }

    /// Widens the shelf's searches to reach a proxy, or takes it off the shelf.
    #[inline(never)]
    fn follow_drift(&mut self, slot: u32) {
        let place = &mut self.records.places[slot as usize];
        let set = &mut self.sets[usize::from(place.home.set)];
        let number = usize::from(place.home.shelf);
        let (is_worn, shelf) = (set.is_worn(), &mut set.shelves[number]);
        if number == WAITING {
            place.drift = 0.0;
        } else if is_worn && place.drift > 0.125 * shelf.grain {
            set.tidy(&mut self.records, self.maker);
        // One lift should not widen the search among all the walls.
        } else if place.drift <= shelf.grain && !set.filter.is_fixed {
            shelf.drift = place.drift;
        } else {
            place.home.shelf = u8::MAX;
            set.remove(slot, number, &mut self.records, self.maker);
            set.add(slot, &mut self.records, self.maker);
            set.writes -= 1;
        }
    }

    pub fn bytes(&self) -> usize {
        self.records.bytes() + bytes(&self.sets) + self.sets.iter().map(Set::bytes).sum::<usize>()
    }
}
