//! An index of its own for each rare group that is too large for a list. In the main index its
//! members are far apart, so a search for the closest would read many other bodies on the way.

use super::sorted_index::SortedIndex;
use crate::geometry::{Aabb2, Body, BodyBits, Groups};
use crate::grid::Layout;
use crate::sectors::bodies::index::LevelKey;
use crate::support::float::greater;
use crate::support::memory::{bytes, reusing_clone};

/// A group is rare with at most one body in this many.
const RARITY: u64 = 64;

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
        let inside = positions.filter(|&position| main.axes.contains(position));
        let area = inside.fold(Aabb2::EMPTY, |area, position| area.union(&Aabb2::point(position)));
        // Two members to a sector, on average.
        let ([width, height], len) = (area.size(), bodies.len() as f32);
        let spacing = greater((2.0 * width * height / len).sqrt(), width.max(height) / len);
        let size = greater(spacing, 2.0 * LevelKey::base_radius(&main.axes));
        let count = [(width / size) as u32 + 1, (height / size) as u32 + 1];
        self.index.layout =
            if width >= 0.0 { Layout::unchecked(area.min, [size; 2], count) } else { *main };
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
