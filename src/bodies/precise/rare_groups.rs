//! The indexes of the rare groups, which follow each change. One has a single level, whose cells are
//! sized to the members now and then.

use crate::bodies::index::{
    BoundedOrOpen, Crowding, GappedCells, GroupLists, IS_RARE, IndexSummary, IndexView, LevelKey,
    Place, PlacedBodies, RareIndexes, Storage, layout_around, rare_groups,
};
use crate::geometry::{Body, Groups};
use crate::grid::{Axes, Layout};
use crate::support::bits::BitSet;
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use crate::support::work;

/// A group's cells are sized anew when it has had this many changes for each member.
const CHANGES_PER_REBUILD: usize = 32;

pub(super) struct RareGroups {
    /// The groups whose index follows their members.
    kept: Groups,
    indexes: RareIndexes<RareGroup>,
}

reusing_clone!([] RareGroups { kept, indexes });

struct RareGroup {
    summary: IndexSummary,
    cells: GappedCells,
    /// By slot.
    places: ReusedMap<u32, Place>,
    changes_left: usize,
    /// During a rebuild.
    members: Vec<(u32, Body)>,
}

reusing_clone!([] RareGroup { summary, cells, places, changes_left } scratch { members });

impl RareGroups {
    pub fn new() -> Self {
        Self { kept: Groups::NONE, indexes: RareIndexes::default() }
    }

    /// The index of `groups`, if that is one rare group.
    #[inline(always)]
    pub fn view_for<'a>(
        &'a self,
        groups: Groups,
        bodies: &'a PlacedBodies,
    ) -> Option<IndexView<'a>> {
        let group = self.indexes.usable_for(groups)?;
        Some(IndexView { summary: &group.summary, storage: Storage::Rare(&group.cells, bodies) })
    }

    /// Drops the indexes that are no longer worth keeping, and returns the groups that should get
    /// one.
    pub fn review(&mut self, lists: &GroupLists, population: usize) -> Groups {
        let rare = rare_groups(lists, population, self.kept);
        self.indexes.stop_using(!rare);
        self.kept &= rare;
        rare & !self.kept
    }

    #[inline(never)]
    pub fn start(
        &mut self,
        groups: Groups,
        live: &BitSet,
        bodies: &mut PlacedBodies,
        sectors: &Axes,
    ) {
        for number in groups.numbers() {
            let group = self.indexes.get_or_insert_with(number, || RareGroup::new(number));
            group.members.clear();
            for slot in live.iter() {
                work::add(1);
                let body = Body::from_bits(bodies.body(slot as u32));
                if body.groups.intersects(Groups::bit(number as u32)) {
                    group.members.push((slot as u32, body));
                    bodies.places[slot].cell |= IS_RARE;
                }
            }
            self.indexes.rebuild(number, |group| group.build(sectors));
        }
        self.kept |= groups;
    }

    /// Replaces an old body, if there was one, with a new one, if there is one. Returns whether
    /// that is in an index.
    #[inline]
    pub fn change(&mut self, slot: u32, old_new: [Option<Body>; 2], sectors: &Axes) -> bool {
        let [old_groups, groups] =
            old_new.map(|body| body.map_or(Groups::NONE, |body| body.groups & self.kept));
        for number in (old_groups | groups).numbers() {
            let Some(group) = self.indexes.get_mut(number) else { continue };
            group.change(
                slot,
                old_new[1].filter(|_| groups.intersects(Groups::bit(number as u32))),
                sectors,
            );
            if group.changes_left == 0 {
                group.members.clear();
                let members = group
                    .cells
                    .places()
                    .map(|(slot, place)| (slot, Body::from_bits(group.cells.body(place))));
                group.members.extend(members);
                self.indexes.rebuild(number, |group| group.build(sectors));
            }
        }
        groups != Groups::NONE
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.indexes.bytes(|group| {
            let index = group.summary.bytes() + group.cells.bytes();
            index + group.places.allocation_size() + bytes(&group.members)
        })
    }
}

impl RareGroup {
    fn new(number: usize) -> Self {
        let one_cell = Layout::unchecked([0.0; 2], [1.0; 2], [1; 2]);
        let mut summary = IndexSummary::new(BoundedOrOpen::Bounded(one_cell));
        // It has no lists, so to a query the group is never small.
        summary
            .group_lists
            .reset(std::array::from_fn(|own| if own == number { u32::MAX } else { 0 }));
        summary.in_use = 1;
        summary.group_bounds.forget(Groups::ALL);
        let (cells, places, members) = Default::default();
        Self { summary, cells, places, changes_left: 0, members }
    }

    /// Files `members` in new cells.
    fn build(&mut self, sectors: &Axes) -> Crowding {
        let members = std::mem::take(&mut self.members);
        let level = &mut self.summary.levels[0];
        if let Some(layout) = layout_around(members.iter().map(|(_, body)| body.position), sectors)
        {
            level.cells = BoundedOrOpen::Bounded(layout);
        }
        level.clear();
        level.tree.reset(&level.cells, 4);
        self.cells.reset(&level.cells);
        self.places.clear();
        let pairs =
            members.iter().map(|(slot, body)| u64::from(self.file(*slot, body, sectors))).sum();
        (self.changes_left, self.members) = (CHANGES_PER_REBUILD * members.len().max(1), members);
        Crowding { members: self.members.len(), pairs }
    }

    fn change(&mut self, slot: u32, new: Option<Body>, sectors: &Axes) {
        let old = self.places.remove(&slot);
        if let Some(place) = old {
            self.cells.swap_remove(place, &mut follow(&mut self.places));
        }
        if let Some(body) = new {
            self.file(slot, &body, sectors);
        }
        // Coming and going count for more, so that it is sized anew by the time it has doubled.
        let weight = if old.is_some() && new.is_some() { 1 } else { CHANGES_PER_REBUILD };
        self.changes_left = self.changes_left.saturating_sub(weight);
    }

    /// The level's bounds and its tree only grow, until the next rebuild. Returns how many others
    /// its cell has.
    fn file(&mut self, slot: u32, body: &Body, sectors: &Axes) -> u32 {
        let level = &mut self.summary.levels[0];
        if body.radius > level.max_radius || !level.centres.contains(body.position) {
            level.include(body);
            level.refresh(LevelKey::BASE, sectors);
        }
        let cell = level.cells.axes().clamped(body.position);
        level.tree.add(level.tree.node_of(0, cell), body.groups);
        let place = self.cells.push(cell, body.to_bits(), slot, &mut follow(&mut self.places));
        self.places.insert(slot, place);
        self.cells.rank(place)
    }
}

/// Keeps the places of the bodies that the cells move.
fn follow(places: &mut ReusedMap<u32, Place>) -> impl FnMut(u32, u32) {
    |slot, entry| _ = places.entry(slot).and_modify(|place| place.entry = entry)
}
