//! What is known of a layer's bodies without reading them.

use super::cell_layout::CellLayout;
use super::group_bounds::GroupBounds;
use super::group_lists::GroupLists;
use super::size_level::{LevelKey, SizeLevel};
use crate::geometry::{Aabb2, Groups};
use crate::support::bits::{Ones, ones};
use crate::support::memory::{bytes, reusing_clone};

pub(crate) struct IndexSummary {
    /// One for each [`LevelKey`].
    pub levels: Vec<SizeLevel>,
    /// A bit for each level that holds a body.
    pub in_use: u32,
    /// The level with the most bodies, where searches start.
    pub fullest: usize,
    pub group_lists: GroupLists,
    pub group_bounds: GroupBounds,
}

reusing_clone!([] IndexSummary { levels, in_use, fullest, group_lists, group_bounds });

impl IndexSummary {
    pub fn new(sectors: CellLayout) -> Self {
        let mut levels = Vec::with_capacity(LevelKey::COUNT);
        levels.resize_with(LevelKey::COUNT, || SizeLevel::new(sectors));
        Self {
            levels,
            in_use: 0,
            fullest: 0,
            group_lists: GroupLists::new(),
            group_bounds: GroupBounds::new(),
        }
    }

    #[inline(always)]
    pub fn levels_in_use(&self) -> Ones {
        ones(self.in_use.into())
    }

    /// To be called when a level's `len` has changed.
    pub fn note_len(&mut self, key: usize) {
        self.in_use = self.in_use & !(1 << key) | u32::from(self.levels[key].len > 0) << key;
        self.fullest = self.levels_in_use().max_by_key(|&key| self.levels[key].len).unwrap_or(0);
    }

    #[inline(always)]
    pub fn fullest_level(&self) -> &SizeLevel {
        &self.levels[self.fullest]
    }

    /// A box around the whole of every body of these groups, if one is known.
    #[inline(always)]
    pub fn bounds_of(&self, groups: Groups) -> Option<Aabb2> {
        self.group_bounds.around(groups & self.group_lists.present())
    }

    /// The level, if it may hold a body of these groups.
    #[inline(always)]
    pub fn level_with(&self, key: usize, groups: Groups) -> Option<&SizeLevel> {
        Some(&self.levels[key]).filter(|level| level.tree.groups().intersects(groups))
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let trees: usize = self.levels.iter().map(|level| level.tree.bytes()).sum();
        bytes(&self.levels) + trees + self.group_lists.bytes() + self.group_bounds.bytes()
    }
}
