//! A layer's bodies as a query sees them, however the layer stores them.

use super::cell_layout::BoundedOrOpen;
use super::gapped_cells::GappedCells;
use super::placed_bodies::PlacedBodies;
use super::reader::{AnyReader, GappedReader, SortedReader};
use super::sorted_cells::SortedCells;
use super::strip_table::RecentStrips;
use super::summary::IndexSummary;
use crate::geometry::{Body, BodyBits, Groups};

/// All that a query needs of a layer.
#[derive(Clone, Copy)]
pub(crate) struct IndexView<'a> {
    pub summary: &'a IndexSummary,
    pub storage: Storage<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Storage<'a> {
    /// With the same bodies by index.
    Sorted(&'a SortedCells, &'a [BodyBits]),
    Gapped(&'a PlacedBodies),
    /// The one level of a rare group's index, with the layer's bodies.
    Rare(&'a GappedCells, &'a PlacedBodies),
}

impl<'a> IndexView<'a> {
    #[inline(always)]
    pub fn body(&self, index: u32) -> Body {
        Body::from_bits(match self.storage {
            Storage::Sorted(_, bodies) => bodies[index as usize],
            Storage::Gapped(bodies) | Storage::Rare(_, bodies) => bodies.body(index),
        })
    }

    /// Whether these groups have so few bodies that a query should go through
    /// [`Self::for_each_in_small_groups`], and read no cells.
    #[inline(always)]
    pub fn are_small_groups(&self, groups: Groups) -> bool {
        self.summary.group_lists.are_few(groups)
    }

    /// Visits each body of groups that [are small](Self::are_small_groups), once.
    #[inline(always)]
    pub fn for_each_in_small_groups(&self, groups: Groups, mut visit: impl FnMut(u32, Body)) {
        for (list, earlier) in self.summary.group_lists.lists(groups) {
            for &index in list {
                let body = self.body(index);
                if !body.groups.intersects(earlier) {
                    visit(index, body);
                }
            }
        }
    }

    /// For the bodies of one level that are in any of `groups`.
    #[inline(always)]
    pub fn reader<'b>(
        &'b self,
        key: usize,
        groups: Groups,
        recent: &'b RecentStrips,
    ) -> AnyReader<'b> {
        let level = &self.summary.levels[key];
        let cells = match (self.storage, &level.cells) {
            (Storage::Sorted(cells, _), BoundedOrOpen::Bounded(_)) => {
                return AnyReader::Sorted(SortedReader { cells: cells.level(key, level), groups });
            }
            (Storage::Sorted(cells, _), _) => &cells.hashed.levels[key],
            (Storage::Gapped(bodies), _) => bodies.level(key),
            (Storage::Rare(cells, _), _) => cells,
        };
        AnyReader::Gapped(GappedReader { cells, tree: &level.tree, groups, recent })
    }
}
