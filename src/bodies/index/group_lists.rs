//! How many bodies each group has, and who they are if they are few. The one king in a huge map is
//! then found without a search.

use crate::geometry::Groups;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::work;

/// Testing this many bodies is as quick as a search across the map.
pub(crate) const MAX_SMALL_GROUP: u32 = 48;

/// A list is dropped only well above [`MAX_SMALL_GROUP`], because making it again takes a scan.
const LONGEST_LIST: u32 = 256;

pub(crate) struct GroupLists {
    counts: [u32; 32],
    /// The sorted indices of each group in `listed`.
    lists: Vec<Vec<u32>>,
    listed: Groups,
    present: Groups,
    /// The groups with more than [`MAX_SMALL_GROUP`] bodies.
    many: Groups,
}

reusing_clone!([] GroupLists { counts, lists, listed, present, many });

impl GroupLists {
    pub fn new() -> Self {
        let (listed, none) = (Groups::ALL, Groups::NONE);
        Self { counts: [0; 32], lists: vec![Vec::new(); 32], listed, present: none, many: none }
    }

    /// The groups that have a body.
    #[inline(always)]
    pub fn present(&self) -> Groups {
        self.present
    }

    /// The groups that are not small.
    #[inline(always)]
    pub fn many(&self) -> Groups {
        self.many
    }

    /// How many bodies these groups have, counting a body once for each.
    #[inline]
    pub fn count(&self, groups: Groups) -> u64 {
        (groups & self.present).numbers().map(|group| u64::from(self.counts[group])).sum()
    }

    /// Whether these groups have at most [`MAX_SMALL_GROUP`] bodies between them, and so are all
    /// listed.
    #[inline(always)]
    pub fn are_few(&self, groups: Groups) -> bool {
        !groups.intersects(self.many) && self.count(groups) <= MAX_SMALL_GROUP.into()
    }

    /// The lists of groups that [are few](Self::are_few), each with the groups of the lists before
    /// it.
    #[inline(always)]
    pub fn lists(&self, groups: Groups) -> impl Iterator<Item = (&[u32], Groups)> {
        let groups = groups & self.present;
        let earlier = move |group: usize| groups & Groups::from_bits((1 << group) - 1);
        groups.numbers().map(move |group| (&self.lists[group][..], earlier(group)))
    }

    /// The members, if just one of these groups has any, and they are few.
    #[inline(always)]
    pub fn only_list(&self, groups: Groups) -> Option<&[u32]> {
        let bits = (groups & self.present).bits();
        (!groups.intersects(self.many) && bits.is_power_of_two())
            .then(|| &self.lists[bits.ilog2() as usize][..])
    }

    pub fn add(&mut self, index: u32, groups: Groups) {
        for group in groups.numbers() {
            self.set_count(group, self.counts[group] + 1);
            if self.counts[group] > LONGEST_LIST {
                self.listed &= !Groups::bit(group as u32);
            }
        }
        for group in (groups & self.listed).numbers() {
            let list = &mut self.lists[group];
            list.insert(list.partition_point(|&other| other < index), index);
        }
    }

    /// Call [`Self::restore_lists`] afterwards.
    pub fn remove(&mut self, index: u32, groups: Groups) {
        groups.numbers().for_each(|group| self.set_count(group, self.counts[group] - 1));
        for group in (groups & self.listed).numbers() {
            self.lists[group].retain(|&other| other != index);
        }
    }

    /// Starts afresh from each group's count. Call [`Self::restore_lists`] afterwards.
    pub fn reset(&mut self, counts: [u32; 32]) {
        (0..32).for_each(|group| self.set_count(group, counts[group]));
        self.listed = Groups::NONE;
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.lists) + self.lists.iter().map(bytes).sum::<usize>()
    }

    fn set_count(&mut self, group: usize, count: u32) {
        let bit = |is_set: bool| Groups::from_bits(u32::from(is_set) << group);
        self.counts[group] = count;
        self.present = self.present & !bit(true) | bit(count > 0);
        self.many = self.many & !bit(true) | bit(count > MAX_SMALL_GROUP);
    }

    /// Makes the lists of the groups that have become few, from every index and its groups in turn.
    #[inline]
    pub fn restore_lists(&mut self, everyone: impl Iterator<Item = (usize, Groups)>) {
        let missing = !self.listed & !self.many;
        self.listed |= missing;
        missing.numbers().for_each(|group| self.lists[group].clear());
        if !missing.intersects(self.present) {
            return;
        }
        for (index, groups) in everyone {
            work::add(1);
            for group in (groups & missing).numbers() {
                let list = &mut self.lists[group];
                list.reserve((MAX_SMALL_GROUP as usize).saturating_sub(list.len()));
                list.push(index as u32);
            }
        }
    }
}
