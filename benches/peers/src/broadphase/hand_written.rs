//! The grid that a careful programmer would write: a counting sort into every cell that a box
//! covers, with the fixed boxes in a grid of their own.

use super::ledger::{Ledger, Pair, pair};
use crate::common::scenes::boxes::Boxes;
use crate::race::{Entrant, Timed, tuned};
use sectorgrid::Aabb;
use std::array::from_fn;
use std::fmt;

#[derive(Clone, Copy)]
struct Side(f32);

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cells of {}", self.0)
    }
}

const SIDES: &[Side] = &[
    Side(16.0),
    Side(24.0),
    Side(32.0),
    Side(48.0),
    Side(64.0),
    Side(96.0),
    Side(128.0),
    Side(192.0),
];

/// An entry's tag holds its id above this many bits, one for each axis.
const AXIS_BITS: u32 = 3;

/// A copy of a box, so that a cell's tests read one run of memory.
#[derive(Clone, Copy)]
struct Entry<const N: usize> {
    aabb: Aabb<N>,
    /// An axis's bit is set if the box starts in this cell along it.
    tag: u32,
}

/// Whether two boxes touch, in one branch: comparisons joined by `&` may compile to one each.
#[inline(always)]
pub fn touch<const N: usize>(a: &Aabb<N>, b: &Aabb<N>) -> bool {
    // `f32::max` pays for handling NaN.
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let gap = |axis: usize| larger(a.min()[axis] - b.max()[axis], b.min()[axis] - a.max()[axis]);
    (1..N).map(gap).fold(gap(0), larger) <= 0.0
}

#[inline(always)]
fn test<const N: usize>(a: &Entry<N>, others: &[Entry<N>], pairs: &mut Vec<Pair>) {
    let every_axis = (1 << N) - 1;
    for b in others {
        if touch(&a.aabb, &b.aabb) {
            // Of the cells that they share, only the first keeps the pair.
            let is_first = (a.tag | b.tag) & every_axis == every_axis;
            pairs.push(pair(a.tag >> AXIS_BITS, b.tag >> AXIS_BITS));
            pairs.truncate(pairs.len() - usize::from(!is_first));
        }
    }
}

/// The cells over the world. Those at the rim also take what is outside.
#[derive(Clone, Copy)]
struct Cells<const N: usize> {
    scale: f32,
    counts: [usize; N],
}

impl<const N: usize> Cells<N> {
    /// Visits each cell that a box covers, with the axes along which it is the first.
    #[inline(always)]
    fn cover(&self, aabb: &Aabb<N>, mut visit: impl FnMut(usize, u32)) {
        let cell = |point: [f32; N]| -> [usize; 3] {
            from_fn(|axis| match point.get(axis) {
                Some(value) => ((value * self.scale) as u32 as usize).min(self.counts[axis] - 1),
                None => 0,
            })
        };
        let (low, high) = (cell(aabb.min()), cell(aabb.max()));
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                let row = (z * self.counts[1] + y) * self.counts[0];
                let firsts = u32::from(z == low[2]) << 2 | u32::from(y == low[1]) << 1;
                for x in low[0]..high[0] + 1 {
                    visit(row + x, firsts | u32::from(x == low[0]));
                }
            }
        }
    }
}

#[derive(Default)]
struct Lists<const N: usize> {
    starts: Vec<u32>,
    entries: Vec<Entry<N>>,
}

impl<const N: usize> Lists<N> {
    fn fill(&mut self, cells: Cells<N>, boxes: &[Aabb<N>], first_id: u32) {
        self.starts.clear();
        self.starts.resize(cells.counts.iter().product::<usize>() + 1, 0);
        let starts = &mut self.starts[..];
        boxes.iter().for_each(|aabb| cells.cover(aabb, |cell, _| starts[cell] += 1));
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        let blank = Entry { aabb: Aabb::new([0.0; N], [0.0; N]), tag: 0 };
        self.entries.resize(total as usize, blank);
        let entries = &mut self.entries[..];
        for (&aabb, id) in boxes.iter().zip(first_id..) {
            cells.cover(&aabb, |cell, firsts| {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = Entry { aabb, tag: id << AXIS_BITS | firsts };
            });
        }
    }

    #[inline(always)]
    fn cell(&self, cell: usize) -> &[Entry<N>] {
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }
}

struct Grid<const N: usize> {
    cells: Cells<N>,
    moving: Lists<N>,
    fixed: Lists<N>,
    ledger: Ledger,
}

impl<const N: usize> Grid<N> {
    fn new(scene: &Boxes<N>, Side(side): Side) -> Self {
        let counts = scene.world.map(|length| (length / side).ceil() as usize);
        let (cells, mut fixed) = (Cells { scale: 1.0 / side, counts }, Lists::default());
        if scene.moving < scene.boxes.len() {
            fixed.fill(cells, &scene.boxes[scene.moving..], scene.moving as u32);
        }
        Self { cells, moving: Lists::default(), fixed, ledger: Ledger::new(scene.boxes.len()) }
    }

    fn update(&mut self, scene: &Boxes<N>) {
        self.moving.fill(self.cells, &scene.boxes[..scene.moving], 0);
        let pairs = self.ledger.open();
        for cell in 0..self.moving.starts.len() - 1 {
            let mut movers = self.moving.cell(cell);
            while let [mover, later @ ..] = movers {
                test(mover, later, pairs);
                if !self.fixed.entries.is_empty() {
                    test(mover, self.fixed.cell(cell), pairs);
                }
                movers = later;
            }
        }
        self.ledger.close();
    }
}

pub fn pairs<const N: usize>() -> Entrant<Boxes<N>> {
    tuned("hand-written", Timed::Upkeep, SIDES, Grid::new, Grid::update, |grid, _| {
        grid.ledger.answer()
    })
}
