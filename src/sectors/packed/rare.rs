//! A small index of its own for each rare group. In the main one its members are far apart, and a
//! search for the closest would pass many others.

use super::sorted::Sorted;
use crate::sectors::exact::{Queries, TierKey};
use crate::support::bytes::bytes;
use crate::support::order::greater;
use crate::support::reuse::reusing_clone;
use crate::{Aabb2, Body, Groups, Layout};

/// A group is rare with at most one body in this many.
const RARITY: u64 = 64;

#[derive(Default)]
pub(super) struct RareGroups {
    in_use: u32,
    /// By group number, made when first needed.
    indices: Vec<Option<Box<Index>>>,
}

reusing_clone!([] RareGroups { in_use, indices });

struct Index {
    sorted: Sorted,
    /// The id that each of its tags stands for.
    ids: Vec<u32>,
}

reusing_clone!([] Index { sorted, ids });

impl RareGroups {
    pub fn clear(&mut self) {
        self.in_use = 0;
    }

    pub fn rebuild(&mut self, all: &Sorted) {
        let roster = &all.catalogue.roster;
        let is_rare = |group: Groups| {
            !roster.are_few(group) && roster.count(group) * RARITY <= all.len() as u64
        };
        let groups = roster.present().numbers().map(|number| Groups::bit(number as u32));
        let rare = groups.filter(|&group| is_rare(group)).fold(Groups::NONE, Groups::union);
        if rare == Groups::NONE {
            return;
        }
        self.indices.resize_with(32, || None);
        for number in rare.numbers() {
            let new = || Box::new(Index { sorted: Sorted::new(all.layout), ids: Vec::new() });
            self.indices[number].get_or_insert_with(new).ids.clear();
        }
        for (words, id) in all.input.iter().zip(0..) {
            for number in (Body::from_words(*words).groups & rare).numbers() {
                self.indices[number].iter_mut().for_each(|index| index.ids.push(id));
            }
        }
        for number in rare.numbers() {
            self.indices[number].iter_mut().for_each(|index| index.sort(all));
        }
        self.in_use = rare.bits();
    }

    pub fn bytes(&self) -> usize {
        let of = |index: &Index| size_of::<Index>() + index.sorted.bytes() + bytes(&index.ids);
        bytes(&self.indices) + self.indices.iter().flatten().map(|index| of(index)).sum::<usize>()
    }

    /// The index of `groups`, and its ids, if that is one rare group.
    #[inline(always)]
    pub fn find(&self, groups: Groups) -> Option<(&dyn Queries, &[u32])> {
        if self.in_use & groups.bits() == 0 || !groups.bits().is_power_of_two() {
            return None;
        }
        let index = self.indices.get(groups.bits().ilog2() as usize)?.as_ref()?;
        Some((index.sorted.queries(), &index.ids))
    }
}

impl Index {
    fn sort(&mut self, all: &Sorted) {
        let mut input = self.sorted.take_input();
        input.extend(self.ids.iter().map(|&id| all.input[id as usize]));
        let positions = input.iter().map(|&words| Body::from_words(words).position);
        let inside = positions.filter(|&position| all.layout.lattice.holds(position));
        let area = inside.fold(Aabb2::EMPTY, |area, position| area.union(&Aabb2::point(position)));
        // Two members to a sector, on average.
        let [width, height] = area.size();
        let spacing = greater(
            (2.0 * width * height / input.len() as f32).sqrt(),
            width.max(height) / input.len() as f32,
        );
        let size = greater(spacing, 2.0 * TierKey::ordinary_radius(&all.layout));
        let count = [width, height].map(|side| (side / size) as u32 + 1);
        let layout =
            if width >= 0.0 { Layout::unchecked(area.min, [size; 2], count) } else { all.layout };
        self.sorted.set_layout(layout);
        self.sorted.sort(input).expect("the main index has refused the bad bodies");
    }
}
