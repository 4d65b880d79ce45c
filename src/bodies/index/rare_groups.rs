//! When a group gets an index of its own, and how that is laid out. In a layer's main index the
//! members of a rare group are far apart, so a search for the closest would read many other cells.
//!
//! Such an index serves only the queries whose answers have no order of their own, so a save need
//! not hold it.

use super::group_lists::GroupLists;
use super::size_level::LevelKey;
use crate::geometry::{Aabb2, Groups};
use crate::grid::{Axes, Layout};
use crate::support::float::greater;
use crate::support::memory::{bytes, reusing_clone};

/// A group is rare with at most one body in this many.
const RARITY: u64 = 64;

/// A group that has an index keeps it down to this many members.
const FEWEST_KEPT: u64 = 8;

/// If a member shares its cell with more than this many on average, the main index serves better.
const MAX_CROWDING: u64 = 64;

/// The groups that should have an index. Those that are `kept` have one already, and keep it well
/// past the limits, because starting one takes a scan of everyone.
pub(crate) fn rare_groups(lists: &GroupLists, population: usize, kept: Groups) -> Groups {
    let is_rare = |&group: &Groups| match (lists.count(group), kept.intersects(group)) {
        (count, false) => count * RARITY <= population as u64,
        (count, true) => count * RARITY <= 2 * population as u64 && count >= FEWEST_KEPT,
    };
    let candidates = (lists.many() | kept).numbers().map(|number| Groups::bit(number as u32));
    candidates.filter(is_rare).fold(Groups::NONE, Groups::union)
}

/// How many members an index has filed, and how many pairs of them share a cell.
pub(crate) struct Crowding {
    pub members: usize,
    pub pairs: u64,
}

/// A layer's index for each of its rare groups.
pub(crate) struct RareIndexes<I> {
    /// The groups whose index is up to date and worth a search.
    usable: Groups,
    /// By group number, each made when it is first needed.
    indexes: Vec<Option<Box<I>>>,
}

reusing_clone!([I: Clone] RareIndexes<I> { usable, indexes });

impl<I> Default for RareIndexes<I> {
    fn default() -> Self {
        Self { usable: Groups::NONE, indexes: Vec::new() }
    }
}

impl<I> RareIndexes<I> {
    /// The index for a query to search, if `groups` is one rare group.
    #[inline(always)]
    pub fn usable_for(&self, groups: Groups) -> Option<&I> {
        if !self.usable.intersects(groups) || !groups.bits().is_power_of_two() {
            return None;
        }
        self.indexes.get(groups.bits().ilog2() as usize)?.as_deref()
    }

    pub fn get_mut(&mut self, number: usize) -> Option<&mut I> {
        self.indexes.get_mut(number)?.as_deref_mut()
    }

    pub fn get_or_insert_with(&mut self, number: usize, new: impl FnOnce() -> I) -> &mut I {
        self.indexes.resize_with(32, || None);
        self.indexes[number].get_or_insert_with(|| Box::new(new()))
    }

    /// Files a group's members afresh. Its index is then used, unless strays have stretched its
    /// cells so far that crowds share them.
    pub fn rebuild(&mut self, number: usize, file: impl FnOnce(&mut I) -> Crowding) {
        let Some(Crowding { members, pairs }) = self.get_mut(number).map(file) else { return };
        let group = Groups::bit(number as u32);
        self.stop_using(group);
        if 2 * pairs <= MAX_CROWDING * members as u64 {
            self.usable |= group;
        }
    }

    /// Leaves these groups to the main index, until they are rebuilt.
    pub fn stop_using(&mut self, groups: Groups) {
        self.usable &= !groups;
    }

    /// `owned` gives what one index has allocated.
    pub fn bytes(&self, owned: impl Fn(&I) -> usize) -> usize {
        let each = self.indexes.iter().flatten().map(|index| size_of::<I>() + owned(index));
        bytes(&self.indexes) + each.sum::<usize>()
    }
}

/// Cells over those of the positions that are in a sector, with two to a cell on average. `None` if
/// there are none.
pub(crate) fn layout_around(
    positions: impl ExactSizeIterator<Item = [f32; 2]>,
    sectors: &Axes,
) -> Option<Layout> {
    let len = positions.len() as f32;
    let inside = positions.filter(|&position| sectors.contains(position));
    let area = inside.fold(Aabb2::EMPTY, |area, position| area.union(&Aabb2::point(position)));
    let [width, height] = area.size();
    let spacing = greater((2.0 * width * height / len).sqrt(), width.max(height) / len);
    let size = greater(spacing, 2.0 * LevelKey::base_radius(sectors));
    let count = [(width / size) as u32 + 1, (height / size) as u32 + 1];
    (width >= 0.0).then(|| Layout::unchecked(area.min, [size; 2], count))
}
