//! How many bodies each group has, and who they are if they are few. The one king in a huge map is
//! then found without a search.

use super::Store;
use crate::Groups;
use crate::support::bytes::bytes;
use crate::support::lanes::Lanes;
use crate::support::reuse::reusing_clone;
use fearless_simd::prelude::*;

/// Testing this many bodies is as quick as a search across the map.
const FEW: u32 = 48;

/// A list is dropped only well above [`FEW`], because making it again takes a scan.
const LONGEST_LIST: u32 = 256;

pub(crate) struct Roster {
    counts: [u32; 32],
    /// The sorted tags of each group in `listed`.
    lists: Box<[Vec<u32>; 32]>,
    listed: Groups,
    present: Groups,
    /// The groups with more than [`FEW`] bodies.
    many: Groups,
}

reusing_clone!([] Roster { counts, lists, listed, present, many });

impl Roster {
    pub fn new() -> Self {
        let (listed, none) = (Groups::ALL, Groups::NONE);
        Self { counts: [0; 32], lists: Box::default(), listed, present: none, many: none }
    }

    /// The groups that have a body.
    #[inline(always)]
    pub fn present(&self) -> Groups {
        self.present
    }

    /// How many bodies these groups have, counting a body once for each.
    #[inline]
    pub fn count(&self, groups: Groups) -> u64 {
        (groups & self.present).numbers().map(|group| u64::from(self.counts[group])).sum()
    }

    #[inline(always)]
    pub fn are_few(&self, groups: Groups) -> bool {
        !groups.intersects(self.many) && self.count(groups) <= FEW.into()
    }

    /// The tags of these groups, if that is one group with so few that SIMD does not pay.
    #[inline(always)]
    pub fn handful(&self, groups: Groups) -> Option<&[u32]> {
        let bits = (groups & self.present).bits();
        let is_listed = !groups.intersects(self.many) && bits.is_power_of_two();
        is_listed
            .then(|| &self.lists[bits.ilog2() as usize % 32][..])
            .filter(|list| list.len() <= 6)
    }

    pub fn add(&mut self, tag: u32, groups: Groups) {
        for group in groups.numbers() {
            self.set_count(group, self.counts[group] + 1);
            if self.counts[group] > LONGEST_LIST {
                self.listed &= !Groups::bit(group as u32);
            }
        }
        for group in (groups & self.listed).numbers() {
            let list = &mut self.lists[group];
            list.insert(list.partition_point(|&other| other < tag), tag);
        }
    }

    /// Call [`Self::relist`] afterwards.
    pub fn remove(&mut self, tag: u32, groups: Groups) {
        groups.numbers().for_each(|group| self.set_count(group, self.counts[group] - 1));
        for group in (groups & self.listed).numbers() {
            self.lists[group].retain(|&other| other != tag);
        }
    }

    /// Starts afresh from each group's count. Call [`Self::relist`] afterwards.
    pub fn reset(&mut self, counts: [u32; 32]) {
        (0..32).for_each(|group| self.set_count(group, counts[group]));
        self.listed = Groups::NONE;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.lists) + self.lists.iter().map(bytes).sum::<usize>()
    }

    fn set_count(&mut self, group: usize, count: u32) {
        let bit = |is_set: bool| Groups::from_bits(u32::from(is_set) << group);
        self.counts[group] = count;
        self.present = self.present & !bit(true) | bit(count > 0);
        self.many = self.many & !bit(true) | bit(count > FEW);
    }

    /// Makes the lists of the groups that have become few, from the groups of every tag in turn.
    #[inline]
    pub fn relist(&mut self, everyone: impl Iterator<Item = Groups>) {
        let missing = !self.listed & !self.many;
        self.listed |= missing;
        missing.numbers().for_each(|group| self.lists[group].clear());
        if !missing.intersects(self.present) {
            return;
        }
        for (tag, groups) in everyone.enumerate().filter(|(_, groups)| groups.intersects(missing)) {
            for group in (groups & missing).numbers() {
                let list = &mut self.lists[group];
                list.reserve((FEW as usize).saturating_sub(list.len()));
                list.push(tag as u32);
            }
        }
    }
}

/// The bodies of groups that [are few](Roster::are_few), each once.
pub(super) struct Listed<'a, M> {
    store: &'a M,
    tags: &'a [u32],
    current: u32,
    done: u32,
    to_do: u32,
}

impl<'a, M: Store> Listed<'a, M> {
    #[inline(always)]
    pub fn new(store: &'a M, groups: Groups) -> Self {
        let to_do = (groups & store.catalogue().roster.present).bits();
        Self { store, tags: &[], current: 0, done: 0, to_do }
    }

    /// Some bodies, and which of the lanes are new.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S) -> Option<(Lanes<S>, S::mask32s)> {
        if self.tags.is_empty() {
            let group = self.to_do.trailing_zeros();
            self.tags = self.store.catalogue().roster.lists.get(group as usize)?;
            (self.done, self.current) = (self.done | self.current, 1 << group);
            self.to_do &= !self.current;
        }
        let tags = self.tags.split_off(..self.tags.len().min(Lanes::<S>::LEN))?;
        let lanes = Lanes::gathered(simd, tags, |tag| self.store.body(tag));
        Some((lanes, lanes.among(self.current) & !lanes.among(self.done)))
    }
}
