//! A packed grid that also takes single writes, each at a constant cost.
//!
//! A write strikes the body's old entry from the sorted cells, and files the new one in hashed
//! cells. Those are the size levels for bodies outside the layout, of which there are hardly any.
//! Once the writes have cost about as much as a sort, all are sorted afresh.

use super::packed_grid::PackedGrid;
use crate::bodies::index::{BoundedOrOpen, IndexView, LevelKey};
use crate::geometry::{Body, BodyBits, Disc, Groups};
use crate::grid::{LayerStats, Layout};
use crate::support::memory::{bytes, reserve, reusing_clone};
use crate::support::simd::prefetch;

/// So many writes are always worth more than a sort.
const MIN_WRITES: usize = 64;

/// The log keeps room for at least so many.
const KEPT_WRITES: usize = 4096;

/// An index, and the body that it had before a write.
pub(crate) type Overwritten = (u32, Option<Body>);

pub(crate) struct EditableGrid {
    packed: PackedGrid,
    /// Since the last sort. The order of unsorted answers depends on it, so a save holds it.
    log: Vec<Overwritten>,
    /// How many bodies there are, and how many bodies and indices there were at the last sort.
    len: usize,
    sorted_len: usize,
    sorted_indices: usize,
}

reusing_clone!([] EditableGrid { packed, log, len, sorted_len, sorted_indices });

fn absent() -> BodyBits {
    Body::new([0.0; 2], f32::NAN).in_groups(Groups::NONE).to_bits()
}

impl EditableGrid {
    pub fn new(layout: Layout) -> Self {
        Self {
            packed: PackedGrid::new(layout),
            log: Vec::new(),
            len: 0,
            sorted_len: 0,
            sorted_indices: 0,
        }
    }

    /// The index has a body.
    #[inline(always)]
    pub fn body(&self, index: u32) -> Body {
        Body::from_bits(self.packed.bodies[index as usize])
    }

    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        prefetch(&self.packed.bodies, index as usize);
    }

    /// All that a query needs, which may leave out the bodies of other groups.
    #[inline(always)]
    pub fn view_for(&self, groups: Groups) -> IndexView<'_> {
        self.packed.context_for(groups).index
    }

    #[inline(always)]
    pub fn view(&self) -> IndexView<'_> {
        self.packed.context().index
    }

    /// The index and the body of each that touches a disc.
    #[inline]
    pub fn touching(&self, disc: Disc) -> impl Iterator<Item = (u32, Body)> {
        let indices = self.packed.context().touching(disc.into(), Groups::ALL);
        indices.map(|index| (index as u32, self.body(index as u32)))
    }

    /// Whether writing so many bodies one by one is quicker than [`Self::move_all`].
    pub fn prefers_writes(&self, count: usize) -> bool {
        16 * count + 1024 < self.packed.bodies.len()
    }

    /// Gives new positions to indices that have a body, and sorts everyone afresh.
    pub fn move_all(&mut self, moves: impl Iterator<Item = (u32, [f32; 2])>) {
        for (index, position) in moves {
            self.packed.bodies[index as usize][..2].copy_from_slice(&position.map(f32::to_bits));
        }
        // Filling the grid leaves a long log, which the writes between two steps do not need.
        self.log.shrink_to(KEPT_WRITES.max(16 * self.log.len()));
        self.sort();
    }

    /// The body is valid.
    pub fn set(&mut self, index: u32, body: Option<Body>) {
        self.write(index, body);
        let sort_cost = self.packed.bodies.len() + self.packed.main.cells.sort.starts.len();
        // Queries still pass over the entries that are struck out, and a sort drops the last indices.
        let frees_last = body.is_none() && index as usize + 1 == self.sorted_indices;
        let passed_over = if frees_last { self.sorted_indices } else { self.sorted_len };
        let is_mostly_struck = 8 * self.len + MIN_WRITES < passed_over;
        if self.log.len() > MIN_WRITES + sort_cost / 8 || is_mostly_struck {
            self.sort();
        }
    }

    fn sort(&mut self) {
        let bodies = &mut self.packed.bodies;
        let last = bodies.iter().rposition(|&bits| !Body::from_bits(bits).radius.is_nan());
        bodies.truncate(last.map_or(0, |last| last + 1));
        self.packed.sort();
        self.log.clear();
        let PackedGrid { bodies, main, .. } = &mut self.packed;
        // A rounding may put a body outside, in a level that writes need.
        main.hash_levels(bodies, |_, key| LevelKey(key).outside().0 == key);
        (self.len, self.sorted_len, self.sorted_indices) = (main.len(), main.len(), bodies.len());
    }

    fn write(&mut self, index: u32, new: Option<Body>) {
        let old = self.packed.body(index as usize);
        let PackedGrid { bodies, main, rare } = &mut self.packed;
        if index as usize >= bodies.len() {
            reserve(bodies, index as usize + 1);
            bodies.resize(index as usize + 1, absent());
        }
        bodies[index as usize] = new.map_or(absent(), Body::to_bits);
        self.log.push((index, old));
        self.len = self.len + usize::from(new.is_some()) - usize::from(old.is_some());
        let [before, after] = [old, new].map(|body| body.map_or(Groups::NONE, |body| body.groups));
        rare.drop_indexes(before | after);
        main.summary.group_bounds.forget(after);
        if before != after {
            let lists = &mut main.summary.group_lists;
            lists.remove(index, before & !after);
            lists.add(index, after & !before);
            lists
                .restore_lists(bodies.iter().map(|&bits| Body::from_bits(bits).groups).enumerate());
        }
        if let Some(old) = old {
            self.strike(index, &old);
        }
        if let Some(new) = new {
            self.file(index, &new);
        }
    }

    fn strike(&mut self, index: u32, body: &Body) {
        let main = &mut self.packed.main;
        let sorted = LevelKey::of(body, &main.layout.axes);
        for LevelKey(key) in [sorted.outside(), sorted] {
            let level = &main.summary.levels[key];
            let cell = level.cells.axes().clamped(body.position);
            let is_struck = main.summary.in_use >> key & 1 == 1
                && match &level.cells {
                    BoundedOrOpen::Open(_) => main.cells.hashed.levels[key].remove(cell, index),
                    BoundedOrOpen::Bounded(cells) => {
                        main.cells.strike(key, cells.index_unchecked(cell).get(), index)
                    }
                };
            if is_struck {
                return;
            }
        }
    }

    fn file(&mut self, index: u32, body: &Body) {
        let main = &mut self.packed.main;
        let (sectors, summary) = (&main.layout.axes, &mut main.summary);
        let size_class = LevelKey::of(body, sectors);
        let LevelKey(key) = size_class.outside();
        let (level, hashed) = (&mut summary.levels[key], &mut main.cells.hashed);
        if summary.in_use >> key & 1 == 0 {
            level.clear();
            hashed.take_over((key, level), size_class.cell_size(sectors), &[], &[]);
        }
        hashed.add((key, level), index, body);
        level.include(body);
        level.len += 1;
        level.refresh(size_class, sectors);
        summary.note_len(key);
    }

    /// The writes since the last sort.
    #[cfg(feature = "serde")]
    pub fn log(&self) -> &[Overwritten] {
        &self.log
    }

    /// Makes an empty one as it was when it had these bodies and this [`log`](Self::log).
    #[cfg(feature = "serde")]
    #[inline]
    pub fn restore(&mut self, mut bodies: Vec<Option<Body>>, log: &[Overwritten]) {
        let undo = |&(index, old): &Overwritten| {
            (index, std::mem::replace(&mut bodies[index as usize], old))
        };
        let writes: Vec<_> = log.iter().rev().map(undo).collect();
        self.packed.bodies =
            bodies.iter().map(|body| body.map_or(absent(), Body::to_bits)).collect();
        self.sort();
        writes.into_iter().rev().for_each(|(index, body)| self.write(index, body));
    }

    pub fn stats(&self) -> LayerStats {
        let stats = self.packed.stats();
        LayerStats { bytes: stats.bytes + bytes(&self.log), ..stats }
    }
}
