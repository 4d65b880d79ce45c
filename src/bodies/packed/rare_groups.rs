//! The indexes of the rare groups, which are sorted afresh with everyone else.

use super::sorted_index::SortedIndex;
use crate::bodies::index::{Crowding, RareIndexes, layout_around, rare_groups};
use crate::geometry::{Body, BodyBits, Groups};
use crate::grid::Layout;
use crate::support::memory::{bytes, reusing_clone};

#[derive(Default)]
pub(super) struct RareGroups {
    indexes: RareIndexes<RareGroup>,
    /// The bodies of one group.
    bodies: Vec<BodyBits>,
}

reusing_clone!([] RareGroups { indexes } scratch { bodies });

struct RareGroup {
    index: SortedIndex,
    /// Its members' indices among all bodies.
    members: Vec<u32>,
}

reusing_clone!([] RareGroup { index } scratch { members });

impl RareGroups {
    pub fn clear(&mut self) {
        self.indexes.stop_using(Groups::ALL);
    }

    /// Leaves these groups to the main index, until the next rebuild.
    pub fn drop_indexes(&mut self, groups: Groups) {
        self.indexes.stop_using(groups);
    }

    pub fn rebuild(&mut self, main: &SortedIndex, bodies: &[BodyBits]) {
        self.clear();
        let rare = rare_groups(&main.summary.group_lists, main.len(), Groups::NONE);
        if rare == Groups::NONE {
            return;
        }
        for number in rare.numbers() {
            let new = || RareGroup { index: SortedIndex::new(main.layout), members: Vec::new() };
            self.indexes.get_or_insert_with(number, new).members.clear();
        }
        for (&bits, index) in bodies.iter().zip(0..) {
            for number in (Body::from_bits(bits).groups & rare).numbers() {
                if let Some(group) = self.indexes.get_mut(number) {
                    group.members.push(index);
                }
            }
        }
        for number in rare.numbers() {
            self.indexes.rebuild(number, |group| {
                self.bodies.clear();
                self.bodies.extend(group.members.iter().map(|&index| bodies[index as usize]));
                group.build(&mut self.bodies, &main.layout)
            });
        }
    }

    /// The index of `groups`, if that is one rare group.
    #[inline(always)]
    pub fn view_for(&self, groups: Groups) -> Option<&SortedIndex> {
        self.indexes.usable_for(groups).map(|group| &group.index)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.bodies)
            + self.indexes.bytes(|group| group.index.bytes() + bytes(&group.members))
    }
}

impl RareGroup {
    fn build(&mut self, bodies: &mut [BodyBits], main: &Layout) -> Crowding {
        let positions = bodies.iter().map(|&bits| Body::from_bits(bits).position);
        self.index.layout = layout_around(positions, &main.axes).unwrap_or(*main);
        // None is bad, since a bad body is in no group.
        self.index.build(bodies);
        let sort = &mut self.index.cells.sort;
        // Queries are to get each body's index in the whole layer.
        for index in &mut sort.order[..bodies.len()] {
            *index = self.members[*index as usize];
        }
        let counts = sort.starts.windows(2).map(|cell| u64::from(cell[1] - cell[0]));
        let pairs = counts.map(|count| count * count.saturating_sub(1) / 2).sum();
        Crowding { members: bodies.len(), pairs }
    }
}
