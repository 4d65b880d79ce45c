//! Sorting the working set, so that an agent's neighbours are in a few runs.
//!
//! Agents fall into levels by radius, so that a giant widens nobody's search but its own. Each
//! level is cut into horizontal strips, as tall as its agents look, and each strip is sorted by x.

use super::snapshot::Quad;
use crate::support::counting_sort::CountingSort;
use crate::support::float::{greater, lesser};
use crate::support::memory::{bytes, reserve, set_len};
use crate::support::simd::MAX_LANES;
use crate::support::work;
use glam::Vec2;
use std::ops::Range;

/// One for each power of two, from the smallest radius to the largest.
const LEVELS: usize = 16;

/// In a heap, only this many times the agents that would fit are seen by the others, who are still
/// pushed by them. Otherwise its cost would grow with the square of its size.
const MAX_CROWDING: f32 = 4.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub len: u32,
    pub max_radius: f32,
    max_sight: f32,
    pub first_strip: u32,
    pub last_row: u32,
    pub rows_per_sector: f32,
}

impl Level {
    #[inline(always)]
    pub fn row_of(&self, y: f32) -> u32 {
        ((y * self.rows_per_sector) as i32).clamp(0, self.last_row as i32) as u32
    }
}

/// A bucket of more agents than this is searched, and a smaller one taken whole.
const SMALL_BUCKET: u32 = 8;

#[derive(Default)]
pub(super) struct Strips {
    /// Those that have an agent.
    pub levels: Vec<Level>,
    column_width: f32,
    columns_per_sector: f32,
    last_column: i32,
    /// A *bucket* is 2 to this power columns of one strip, and a strip has this many.
    bucket_shift: u32,
    buckets: u32,
    /// The strips after those of the levels hold the agents that nobody sees.
    sort: CountingSort,
    /// Where each strip ends, for those that have an agent.
    ends: Vec<u32>,
    /// For each strip: the last column in which it had an agent, how many, and how many are seen.
    tallies: Vec<[u32; 3]>,
    /// For each agent of the working set, its place in the sorted order.
    pub places: Vec<u32>,
}

#[inline(always)]
fn level_of(radius: f32) -> usize {
    (radius.to_bits() >> 23) as usize % LEVELS
}

impl Strips {
    /// For each place, the agent's index in the working set.
    pub fn order(&self) -> &[u32] {
        &self.sort.order[..self.places.len()]
    }

    /// Where the strip ends that holds this place.
    #[inline(always)]
    pub fn strip_end(&self, place: usize) -> usize {
        self.ends[self.ends.partition_point(|&end| end as usize <= place)] as usize
    }

    #[inline(always)]
    fn column_of(&self, x: f32) -> u32 {
        ((x * self.columns_per_sector) as i32).clamp(0, self.last_column) as u32
    }

    /// The places in a strip of all agents between two values of x, and of a few more.
    #[inline(always)]
    pub fn run(&self, discs: &[Quad], strip: u32, [low, high]: [f32; 2]) -> Range<u32> {
        let bucket = |x: f32| {
            let number = (strip * self.buckets + (self.column_of(x) >> self.bucket_shift)) as usize;
            (self.sort.starts[number], self.sort.starts[number + 1])
        };
        // Within a column, agents are in no order.
        let search = |(start, end): (u32, u32), x: f32| {
            let all = &discs[start as usize..end as usize];
            start + all.partition_point(|disc| f32::from_bits(disc[0]) < x) as u32
        };
        let (first, last, slack) = (bucket(low), bucket(high), 1.01 * self.column_width);
        let start =
            if first.1 - first.0 > SMALL_BUCKET { search(first, low - slack) } else { first.0 };
        start..if last.1 - last.0 > SMALL_BUCKET { search(last, high + slack) } else { last.1 }
    }

    /// Makes room for this many agents.
    pub fn reserve(&mut self, len: usize) {
        for list in [&mut self.sort.keys, &mut self.sort.order, &mut self.places] {
            reserve(list, len + MAX_LANES);
        }
        reserve(&mut self.sort.starts, (4 * len + 4 * LEVELS).min(8192).max(2 * len + 3));
        reserve(&mut self.ends, (len + LEVELS).min(1024));
        reserve(&mut self.tallies, (len + LEVELS).min(1024));
    }

    /// Each agent is its x, y, radius and sight. The map has this size. `spare` is scratch.
    pub fn sort(&mut self, agents: &[Quad], size: Vec2, spare: &mut [u32]) {
        let (mut levels, mut min_radius) = ([Level::default(); LEVELS], f32::INFINITY);
        for &[_, _, radius, sight] in agents {
            let (radius, sight) = (f32::from_bits(radius), f32::from_bits(sight));
            let level = &mut levels[level_of(radius)];
            (level.len, min_radius) = (level.len + 1, lesser(radius, min_radius));
            // This is seldom so, and a store for each agent would hold up the next.
            if radius > level.max_radius || sight > level.max_sight {
                level.max_radius = greater(radius, level.max_radius);
                level.max_sight = greater(sight, level.max_sight);
            }
        }
        // There are never many more strips or columns than agents.
        let mut strips = 0;
        for level in levels.iter_mut().filter(|level| level.len > 0) {
            let height = greater(level.max_sight + level.max_radius, size.y / level.len as f32);
            (level.first_strip, level.last_row) = (strips, (size.y / height) as u32);
            (level.rows_per_sector, strips) = (height.recip(), strips + level.last_row + 1);
        }
        self.levels.clear();
        self.levels.reserve_exact(LEVELS);
        self.levels.extend(levels.iter().filter(|level| level.len > 0));
        self.column_width = greater(2.0 * min_radius, size.x / (2 * agents.len()) as f32);
        self.columns_per_sector = self.column_width.recip();
        self.last_column = (size.x / self.column_width) as i32;
        let most_buckets = (2 * agents.len() as u32 / strips).max(1);
        self.bucket_shift =
            (self.last_column as u32 / most_buckets + 1).next_power_of_two().ilog2();
        self.buckets = (self.last_column as u32 >> self.bucket_shift) + 1;

        self.sort.set_len(agents.len());
        set_len(&mut self.places, agents.len());
        for (index, agent) in agents.iter().enumerate() {
            let [x, y, radius, _] = agent.map(f32::from_bits);
            let level = &levels[level_of(radius)];
            (self.sort.keys[index], self.places[index]) =
                (self.column_of(x), level.first_strip + level.row_of(y));
        }
        self.reset_tallies();
        let cells =
            spare.get_mut(..(strips as usize).saturating_mul(self.last_column as usize + 1));
        if !cells.is_some_and(|cells| self.sort_by_cell(cells)) {
            strips = self.radix_sort(strips);
        }
        self.ends.clear();
        self.ends
            .extend((1..strips + 1).map(|strip| self.sort.starts[(strip * self.buckets) as usize]));
        self.ends.dedup();
    }

    fn reset_tallies(&mut self) {
        self.tallies.clear();
        for level in &self.levels {
            let cell = self.column_width / level.rows_per_sector;
            let room = (MAX_CROWDING * cell / (3.0 * level.max_radius * level.max_radius)) as u32;
            self.tallies
                .resize((level.first_strip + level.last_row + 1) as usize, [0, 0, room.max(16)]);
        }
    }

    /// One counting sort, with a count for each column of each strip. The agents come nearly in
    /// order, so unlike the radix sort it goes through memory in order. It gives up at a heap.
    fn sort_by_cell(&mut self, cells: &mut [u32]) -> bool {
        let (CountingSort { keys, order, starts }, columns) =
            (&mut self.sort, self.last_column as usize + 1);
        cells.fill(0);
        for (&column, &strip) in keys.iter().zip(&self.places) {
            cells[strip as usize * columns + column as usize] += 1;
        }
        let mut total = 0;
        starts.clear();
        for (counts, &[_, _, room]) in cells.chunks_exact_mut(columns).zip(&self.tallies) {
            let mut most = 0;
            for count in &mut *counts {
                (most, *count, total) = (most.max(*count), total, total + *count);
            }
            if most > room {
                return false;
            }
            starts.extend(counts.iter().step_by(1 << self.bucket_shift));
        }
        starts.push(total);
        for ((&column, place), index) in keys.iter().zip(&mut self.places).zip(0..) {
            let next = &mut cells[*place as usize * columns + column as usize];
            (order[*next as usize], *place) = (index, *next);
            *next += 1;
        }
        work::add(self.places.len() + cells.len());
        true
    }

    /// By column, and then by bucket. Returns the number of strips, with any for those unseen.
    fn radix_sort(&mut self, strips: u32) -> u32 {
        let len = self.places.len();
        self.sort.sort(self.last_column as usize);
        let strips = if self.find_buckets(strips) { 2 * strips } else { strips };
        self.places.copy_from_slice(&self.sort.order[..len]);
        self.sort.sort_values((strips * self.buckets) as usize, self.places.iter().copied());
        for (&index, place) in self.sort.order[..len].iter().zip(0..) {
            self.places[index as usize] = place;
        }
        strips
    }

    /// Writes the keys of the agents, which are sorted by column and have their strips in `places`.
    /// Returns whether any is in a heap, and unseen.
    fn find_buckets(&mut self, strips: u32) -> bool {
        let mut has_heap = false;
        for column in 0..self.last_column as u32 + 1 {
            for at in self.sort.run(column as usize, column as usize) {
                let strip = self.places[self.sort.order[at] as usize];
                let [last_column, count, room] = &mut self.tallies[strip as usize];
                (*count, *last_column) = (*count * u32::from(*last_column == column) + 1, column);
                has_heap |= count > room;
                let strip = if count > room { strip + strips } else { strip };
                self.sort.keys[at] = strip * self.buckets + (column >> self.bucket_shift);
            }
        }
        has_heap
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.levels)
            + self.sort.bytes()
            + bytes(&self.places)
            + bytes(&self.ends)
            + bytes(&self.tallies)
    }
}
