//! An index of its own for each rare group that is too large for a list. In the main index its
//! members are far apart, so a search for the closest would read many other bodies on the way.

use super::sorted_index::SortedIndex;
use crate::bodies::index::{RARITY, layout_around};
use crate::geometry::{Body, BodyBits, Groups};
use crate::grid::Layout;
use crate::support::memory::{bytes, reusing_clone};

#[derive(Default)]
pub(super) struct RareGroups {
    /// A bit for each group that has an index now.
    in_use: u32,
    /// By group number, each made when it is first needed.
    groups: Vec<Option<Box<RareGroup>>>,
    /// The bodies of one group.
    bodies: Vec<BodyBits>,
}

reusing_clone!([] RareGroups { in_use, groups } scratch { bodies });

struct RareGroup {
    index: SortedIndex,
    /// Its members' indices among all bodies.
    members: Vec<u32>,
}

reusing_clone!([] RareGroup { index } scratch { members });

impl RareGroups {
    pub fn clear(&mut self) {
        self.in_use = 0;
    }

    pub fn rebuild(&mut self, main: &SortedIndex, bodies: &[BodyBits]) {
        let lists = &main.summary.group_lists;
        let is_rare = |&group: &Groups| {
            !lists.are_few(group) && lists.count(group) * RARITY <= main.len() as u64
        };
        let present = lists.present().numbers().map(|number| Groups::bit(number as u32));
        let rare = present.filter(is_rare).fold(Groups::NONE, Groups::union);
        self.in_use = rare.bits();
        if rare == Groups::NONE {
            return;
        }
        self.groups.resize_with(32, || None);
        for number in rare.numbers() {
            let new = || {
                Box::new(RareGroup { index: SortedIndex::new(main.layout), members: Vec::new() })
            };
            self.groups[number].get_or_insert_with(new).members.clear();
        }
        for (&bits, index) in bodies.iter().zip(0..) {
            for number in (Body::from_bits(bits).groups & rare).numbers() {
                if let Some(group) = &mut self.groups[number] {
                    group.members.push(index);
                }
            }
        }
        for number in rare.numbers() {
            if let Some(group) = &mut self.groups[number] {
                self.bodies.clear();
                self.bodies.extend(group.members.iter().map(|&index| bodies[index as usize]));
                if !group.build(&mut self.bodies, &main.layout) {
                    self.in_use &= !(1 << number);
                }
            }
        }
    }

    /// The index of `groups`, if that is one rare group.
    #[inline(always)]
    pub fn view_for(&self, groups: Groups) -> Option<&SortedIndex> {
        if self.in_use & groups.bits() == 0 || !groups.bits().is_power_of_two() {
            return None;
        }
        Some(&self.groups.get(groups.bits().ilog2() as usize)?.as_ref()?.index)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let groups = self.groups.iter().flatten();
        let owned = groups
            .map(|group| size_of::<RareGroup>() + group.index.bytes() + bytes(&group.members));
        bytes(&self.groups) + bytes(&self.bodies) + owned.sum::<usize>()
    }
}

impl RareGroup {
    /// Returns false if strays have stretched its cells so far that the main index serves better.
    fn build(&mut self, bodies: &mut [BodyBits], main: &Layout) -> bool {
        let positions = bodies.iter().map(|&bits| Body::from_bits(bits).position);
        self.index.layout = layout_around(positions, &main.axes).unwrap_or(*main);
        self.index.build(bodies).expect("a bad body is in no group");
        if self.index.summary.levels_in_use().any(|key| self.index.is_overcrowded(key, main)) {
            return false;
        }
        // Queries are to get each body's index in the whole layer.
        for index in &mut self.index.cells.sort.order[..bodies.len()] {
            *index = self.members[*index as usize];
        }
        true
    }
}
