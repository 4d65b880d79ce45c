//! One array for each field, sorted by tier and cell, so that a row of cells is one run.

use crate::sectors::exact::{Catalogue, Cells, Queries, Run, Store, TierKey};
use crate::support::bytes::bytes;
use crate::support::counting_sort::{CountingSort, make_room, set_len};
use crate::support::lanes::{Lanes, Words, lane_numbers, load};
use crate::support::reuse::reusing_clone;
use crate::support::simd::{MAX_LANES, with_simd};
use crate::{Coord, Error, Groups, Layout};
use fearless_simd::prelude::*;

pub(super) struct Sorted {
    pub layout: Layout,
    /// The bodies as given. One that was refused has a NaN radius and no groups.
    pub input: Vec<Words>,
    pub catalogue: Catalogue,
    /// The number of each tier's first cell.
    pub first_cells: [u32; TierKey::COUNT],
    /// The tags, by cell. The sort is stable, so a cell's bodies are in the order of their ids.
    pub sort: CountingSort,
    // These are padded, so that a kernel masks the end of a run instead of looping over it.
    x: Vec<f32>,
    y: Vec<f32>,
    radius: Vec<f32>,
    groups: Vec<u32>,
    /// The groups of every body, if they are all the same.
    shared_groups: Option<u32>,
}

reusing_clone!(
    [] Sorted { layout, input, catalogue, first_cells, sort, x, y, radius, groups, shared_groups }
);

impl Sorted {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            input: Vec::new(),
            catalogue: Catalogue::new(&layout),
            first_cells: [0; TierKey::COUNT],
            sort: CountingSort::default(),
            x: Vec::new(),
            y: Vec::new(),
            radius: Vec::new(),
            groups: Vec::new(),
            shared_groups: None,
        }
    }

    #[inline(never)] // The kernels are compiled wherever this is.
    pub fn queries(&self) -> &dyn Queries {
        self
    }

    /// For the next [`Self::sort`].
    pub fn set_layout(&mut self, layout: Layout) {
        self.layout = layout;
        for tier in self.catalogue.tiers.iter_mut() {
            tier.hole = tier.hole.and(Some(layout.bounds()));
        }
    }

    pub fn len(&self) -> usize {
        self.catalogue.tiers_in_use().map(|key| self.catalogue.tiers[key].len).sum()
    }

    pub fn bytes(&self) -> usize {
        let floats: usize = [&self.x, &self.y, &self.radius].map(bytes).iter().sum();
        bytes(&self.input)
            + self.catalogue.bytes()
            + self.sort.bytes()
            + floats
            + bytes(&self.groups)
    }

    /// Empties the layer, and lends out its buffer for the next input.
    pub fn take_input(&mut self) -> Vec<Words> {
        self.catalogue.in_use = 0;
        self.catalogue.roster.reset([0; 32]);
        self.input.clear();
        std::mem::take(&mut self.input)
    }

    pub fn sort(&mut self, input: Vec<Words>) -> Result<(), Error> {
        self.input = input;
        let (cells, outcome) = with_simd!(simd => self.file(simd));
        make_room(&mut self.sort.starts, cells.room + 3);
        // Refused bodies go into one more cell, after all the others.
        self.sort.sort(cells.used);
        self.gather();
        with_simd!(simd => {
            self.count_groups();
            self.build_pyramids(simd);
        });
        outcome
    }

    fn gather(&mut self) {
        let len = self.input.len();
        for floats in [&mut self.x, &mut self.y, &mut self.radius] {
            set_len(floats, len + MAX_LANES);
        }
        set_len(&mut self.groups, len + MAX_LANES);
        let (xs, ys, radii) = (&mut self.x[..len], &mut self.y[..len], &mut self.radius[..len]);
        let (all_groups, tags) = (&mut self.groups[..len], &self.sort.order[..len]);
        let input = &self.input[..];
        for place in 0..len {
            let [x, y, radius, groups] = input[tags[place] as usize];
            (xs[place], ys[place]) = (f32::from_bits(x), f32::from_bits(y));
            (radii[place], all_groups[place]) = (f32::from_bits(radius), groups);
        }
    }

    #[inline(always)]
    fn count_groups(&mut self) {
        let groups = &self.groups[..self.len()];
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
        self.shared_groups = (any == every).then_some(any);
        self.catalogue.roster.reset(counts);
        self.catalogue.roster.relist(self.input.iter().map(|body| Groups::from_bits(body[3])));
    }

    #[inline(always)]
    fn build_pyramids<S: Simd>(&mut self, simd: S) {
        for key in self.catalogue.tiers_in_use() {
            let window = self.catalogue.tiers[key].layout.window();
            let last_cell = Coord::new(window.right, window.top);
            let last = self.catalogue.tiers[key].pyramid.node_of(0, last_cell);
            for y in 0..last.y + 1 {
                for x in 0..last.x + 1 {
                    let leaf = Coord::new(x, y);
                    let leaf_cells =
                        self.catalogue.tiers[key].pyramid.cells_of(0, leaf).intersection(&window);
                    let (cells, mut held) = (self.cells(key), S::u32s::splat(simd, 0));
                    for row in leaf_cells.bottom..leaf_cells.top + 1 {
                        let mut run = cells.run(row, leaf_cells.left, leaf_cells.right);
                        while let Some(lanes) = cells.take(simd, &mut run) {
                            held |= lanes.groups;
                        }
                    }
                    let held = held.as_slice().iter().fold(0, |all, bits| all | bits);
                    self.catalogue.tiers[key].pyramid.add(leaf, Groups::from_bits(held));
                }
            }
        }
    }
}

/// How many cells there are, and how many to have memory for.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub used: usize,
    pub room: usize,
}

impl Store for Sorted {
    type Cells<'a> = SortedCells<'a>;

    #[inline(always)]
    fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    #[inline(always)]
    fn cells(&self, tier: usize) -> SortedCells<'_> {
        // With one length for all, one bounds check serves every load.
        let len = self.sort.order.len();
        SortedCells {
            starts: &self.sort.starts[self.first_cells[tier] as usize..],
            columns: self.catalogue.tiers[tier].layout.columns(),
            x: &self.x[..len],
            y: &self.y[..len],
            radius: &self.radius[..len],
            groups: &self.groups[..len],
            tags: &self.sort.order,
            shared_groups: self.shared_groups,
        }
    }

    #[inline(always)]
    fn body(&self, tag: u32) -> Words {
        self.input[tag as usize]
    }
}

#[derive(Clone, Copy)]
pub(super) struct SortedCells<'a> {
    starts: &'a [u32],
    columns: u32,
    x: &'a [f32],
    y: &'a [f32],
    radius: &'a [f32],
    groups: &'a [u32],
    tags: &'a [u32],
    shared_groups: Option<u32>,
}

impl Cells for SortedCells<'_> {
    #[inline(always)]
    fn run(&self, row: i32, left: i32, right: i32) -> Run {
        let start = |column: i32| self.starts[(row as u32 * self.columns + column as u32) as usize];
        Run { at: start(left), end: start(right + 1), ..Run::default() }
    }

    #[inline(always)]
    fn take<S: Simd>(&self, simd: S, run: &mut Run) -> Option<Lanes<S>> {
        if run.at >= run.end {
            return None;
        }
        let (at, live) = (run.at as usize, lane_numbers(simd).simd_lt(run.end - run.at));
        run.at += Lanes::<S>::LEN as u32;
        let groups = match self.shared_groups {
            Some(groups) => S::u32s::splat(simd, groups),
            None => load(simd, self.groups, at),
        };
        Some(Lanes {
            x: load(simd, self.x, at),
            y: load(simd, self.y, at),
            radius: load(simd, self.radius, at),
            groups: live.select(groups, S::u32s::splat(simd, 0)),
            tags: load(simd, self.tags, at),
        })
    }
}
