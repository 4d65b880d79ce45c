//! A layer's bodies as a query sees them, however the layer stores them.

use super::cell_layout::BoundedOrOpen;
use super::listed_cells::ListedCells;
use super::reader::{AnyReader, ListedReader, SortedReader};
use super::sorted_cells::SortedCells;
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
    Listed(&'a ListedCells),
}

impl<'a> IndexView<'a> {
    #[inline(always)]
    pub fn body(&self, index: u32) -> Body {
        Body::from_bits(match self.storage {
            Storage::Sorted(_, bodies) => bodies[index as usize],
            Storage::Listed(cells) => cells.records[index as usize].body,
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
    pub fn reader(&self, key: usize, groups: Groups) -> AnyReader<'a> {
        let level = &self.summary.levels[key];
        let (lists, records) = match (self.storage, &level.cells) {
            (Storage::Sorted(cells, _), BoundedOrOpen::Bounded(_)) => {
                return AnyReader::Sorted(SortedReader { cells: cells.level(key, level), groups });
            }
            (Storage::Sorted(SortedCells { hashed, .. }, _), _) => {
                (&hashed.levels[key], &hashed.records)
            }
            (Storage::Listed(cells), _) => (cells.level(key), &cells.records),
        };
        AnyReader::Listed(ListedReader {
            key,
            lists,
            tree: &level.tree,
            records,
            max_radius: level.max_radius,
            groups,
        })
    }
}
