//! Building an index over bodies in one go.

use super::binning::assign_cells;
use crate::bodies::index::{BoundedOrOpen, IndexSummary, LevelKey, SortedCells};
use crate::geometry::{Aabb2, Body, BodyBits, BodyLanes, BoundsLanes, Groups, rounding_margin};
use crate::grid::{Coord, Layout, Rect};
use crate::support::memory::reusing_clone;
use crate::support::simd::{first_lanes, with_simd};
use fearless_simd::prelude::*;

/// From about this many bodies to a cell, finer cells repay the cost of hashing them.
const MAX_CROWDING: usize = 256;

/// Unless they would be finer by less than this, in area.
const MIN_STRETCH: f32 = 8.0;

pub(super) struct SortedIndex {
    /// The layer's sectors. Each level's cells are sized from them.
    pub layout: Layout,
    pub summary: IndexSummary,
    pub cells: SortedCells,
}

reusing_clone!([] SortedIndex { layout, summary, cells });

impl SortedIndex {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            summary: IndexSummary::new(BoundedOrOpen::Bounded(layout)),
            cells: SortedCells::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.summary.levels_in_use().map(|key| self.summary.levels[key].len).sum()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.summary.bytes() + self.cells.bytes()
    }

    pub fn clear(&mut self) {
        self.summary.in_use = 0;
        self.summary.group_bounds.clear();
        self.summary.group_lists.reset([0; 32]);
    }

    /// Indexes the good bodies, and gives each bad one a NaN radius and no groups. It counts the
    /// groups, and leaves their lists to the caller. Returns the first bad body.
    pub fn build(&mut self, bodies: &mut [BodyBits]) -> Option<(usize, Body)> {
        self.clear();
        self.cells.hashed.release(&mut self.summary.levels, BoundedOrOpen::Bounded(self.layout));
        let (cell_count, first_bad) =
            assign_cells(bodies, &self.layout, &mut self.summary, &mut self.cells);
        // Refused bodies go into one more cell, after all the others.
        self.cells.sort.sort(cell_count);
        self.cells.columns.gather(bodies, &self.cells.sort.order);
        with_simd!(|simd| {
            self.count_groups();
            let widespread = self.fill_trees(simd);
            self.bound_groups(simd, widespread);
        });
        first_bad
    }

    /// Whether a level's cells have been stretched over so much ground that crowds share them.
    /// `sectors` are the layer's.
    pub fn is_overcrowded(&self, key: usize, sectors: &Layout) -> bool {
        let (level, sort) = (&self.summary.levels[key], &self.cells.sort);
        if level.len <= MAX_CROWDING || LevelKey(key).is_largest() {
            return false;
        }
        let (size, wanted) =
            (level.cells.axes().sector_size(), LevelKey(key).cell_size(&sectors.axes));
        if size[0] / wanted[0] * (size[1] / wanted[1]) < MIN_STRETCH {
            return false;
        }
        // A cell that this stride can miss is too small to matter.
        let sample =
            sort.order[self.cells.members(key, level.len)].iter().step_by(level.len.isqrt());
        let cells = sample.map(|&index| sort.keys[index as usize] as usize);
        let most = (MAX_CROWDING * cells.len()) as u64;
        cells.map(|cell| sort.run(cell, cell).len() as u64).sum::<u64>() > most
    }

    /// Gives each overcrowded level the cells that it should have, in a hash map.
    pub fn hash_overcrowded_levels(&mut self, bodies: &[BodyBits]) {
        self.hash_levels(bodies, |index, key| index.is_overcrowded(key, &index.layout));
    }

    /// The same for each level that `is_chosen` picks by its key.
    pub fn hash_levels(&mut self, bodies: &[BodyBits], is_chosen: fn(&Self, usize) -> bool) {
        for key in self.summary.levels_in_use() {
            let is_sorted = matches!(self.summary.levels[key].cells, BoundedOrOpen::Bounded(_));
            if is_sorted && is_chosen(self, key) {
                let (level, sectors) = (&mut self.summary.levels[key], &self.layout.axes);
                let members = &self.cells.sort.order[self.cells.members(key, level.len)];
                let size = LevelKey(key).cell_size(sectors);
                self.cells.hashed.take_over((key, level), size, members, bodies);
                level.refresh(LevelKey(key), sectors);
            }
        }
    }

    /// Plain loops, which the compiler vectorises for the instruction set of the caller.
    #[inline(always)]
    fn count_groups(&mut self) {
        let groups = &self.cells.columns.groups[..self.len()];
        let (mut any, mut every, mut counts) = (0, u32::MAX, [0; 32]);
        for &bits in groups {
            (any, every) = (any | bits, every & bits);
        }
        for group in Groups::from_bits(any).numbers() {
            if every >> group & 1 == 1 {
                counts[group] = groups.len() as u32;
                continue;
            }
            for &bits in groups {
                counts[group] += bits >> group & 1;
            }
        }
        self.cells.shared_groups = (any == every).then_some(any);
        self.summary.group_lists.reset(counts);
    }

    /// Finds the box around each large group, but for those that are `widespread` or have everyone.
    #[inline(always)]
    fn bound_groups<S: Simd>(&mut self, simd: S, widespread: Groups) {
        let (len, cells) = (self.len(), &self.cells);
        let (columns, lists) =
            (cells.columns.view(&cells.sort.order, cells.shared_groups), &self.summary.group_lists);
        let mut others = Aabb2::EMPTY;
        for group in lists.present().numbers().map(|number| Groups::bit(number as u32)) {
            if !group.intersects(lists.many() & !widespread) || lists.count(group) == len as u64 {
                self.summary.group_bounds.forget(group);
                others = self.layout.bounds();
                continue;
            }
            let mut bounds = BoundsLanes::new(simd);
            for at in (0..len).step_by(BodyLanes::<S>::LEN) {
                let bodies = columns.load(simd, at);
                let members = first_lanes(simd, len - at) & bodies.in_groups(group.bits());
                let BodyLanes { x, y, radius, .. } = bodies;
                bounds.include(members, [x - radius, y - radius], [x + radius, y + radius]);
            }
            let aabb = bounds.aabb();
            self.summary
                .group_bounds
                .include(group, &aabb.grown(rounding_margin(aabb.magnitude())));
        }
        self.summary.group_bounds.review(lists.present(), others);
    }

    /// Returns the groups that reach all four sides of the base level.
    #[inline(always)]
    fn fill_trees<S: Simd>(&mut self, simd: S) -> Groups {
        let mut sides = [0; 4];
        let nothing = S::u32s::splat(simd, 0);
        for key in self.summary.levels_in_use() {
            let level = &mut self.summary.levels[key];
            let (cells, all) = (self.cells.level(key, level), level.cells.axes().all_sectors());
            let last = level.tree.node_of(0, Coord::new(all.right, all.top));
            for y in 0..last.y + 1 {
                for x in 0..last.x + 1 {
                    let (leaf, mut held) = (Coord::new(x, y), nothing);
                    let rect = level.tree.cells_of(0, leaf).intersection(&all);
                    for row in rect.bottom..rect.top + 1 {
                        let (mut at, end) = cells.run(Rect { bottom: row, ..rect });
                        while at < end {
                            held |= first_lanes(simd, end - at)
                                .select(cells.bodies.load_groups(simd, at), nothing);
                            at += BodyLanes::<S>::LEN;
                        }
                    }
                    let held = held.as_slice().iter().fold(0, |all, bits| all | bits);
                    level.tree.add(leaf, Groups::from_bits(held));
                    let is_beside = [x == 0, y == 0, x == last.x, y == last.y];
                    for (side, is_beside) in sides.iter_mut().zip(is_beside) {
                        *side |= if is_beside && key == LevelKey::BASE.0 { held } else { 0 };
                    }
                }
            }
        }
        Groups::from_bits(sides[0] & sides[1] & sides[2] & sides[3])
    }
}
