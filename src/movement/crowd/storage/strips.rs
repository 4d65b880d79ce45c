//! Sorting rows, so that an agent's neighbours are in a few runs of them.
//!
//! Agents fall into levels by radius, so that a giant widens nobody's search but its own. Each level
//! is cut into horizontal strips, about as tall as its agents look, and each strip is sorted by x.
//! The order depends on nothing but each agent's own disc, and on the order before where two tie.

use super::columns::{Circle, Words};
use super::flags::Flags;
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::float::{greater, lesser};
use crate::support::memory::{bytes, reserve, reusing_clone, set_len};
use crate::support::threads::run_parts;
use crate::support::work;
use bytemuck::cast_slice_mut;
use std::ops::Range;

/// One for each power of two, from the smallest radius to the largest.
const LEVELS: usize = 13;

/// A strip is this many times as tall as its level's largest radius, and a level has at most this
/// many.
const STRIP_HEIGHT: f32 = 4.8;
const MAX_STRIPS: f32 = 2048.0;

/// In a heap, only this many are seen by the others in each stretch of a strip as wide as an agent.
/// The rest are still pushed by them. Otherwise a heap's cost would grow with the square of its size.
const MAX_SEEN: usize = 24;

/// The next strip is read before its own turn, so it is fetched this many rows ahead.
pub(crate) const READ_AHEAD: usize = 1024;

/// A bucket of more rows than this is searched, and a smaller one taken whole.
const SMALL_BUCKET: u32 = 4;

/// With more rows than this in a bucket, an insertion sort could be slow.
const FULL_BUCKET: u32 = 64;

/// Radii from just over 2^(n - 9) sectors to 2^(n - 8) are in level n.
#[inline(always)]
pub(crate) fn level_of(radius: f32) -> usize {
    (((radius.to_bits() - 1) >> 23) as usize).saturating_sub(118).min(LEVELS - 1)
}

fn largest_radius(level: usize) -> f32 {
    (1 << level) as f32 / 256.0
}

/// The whole part of a number, within 0 and `last`, or now and then one less where it is whole. A
/// cast would be exact, but takes several instructions, and keeps a loop from being vectorised.
#[inline(always)]
fn bin(number: f32, last: f32) -> u32 {
    (lesser(greater(number - 0.5, 0.0), last) + WHOLE).to_bits() - WHOLE.to_bits()
}

/// From here to twice as much, floats are the whole numbers.
const WHOLE: f32 = (1 << 23) as f32;

#[derive(Clone, Copy, Default)]
pub(crate) struct Level {
    pub max_radius: f32,
    strips_per_sector: f32,
    /// The strips that it has, counted from the map's edge, and the number of the first among all.
    lowest: i32,
    highest: i32,
    first: i32,
}

impl Level {
    #[inline(always)]
    fn strip_at(&self, y: f32) -> i32 {
        bin(y * self.strips_per_sector, MAX_STRIPS) as i32
    }

    /// The numbers of its strips between two values of y.
    #[inline(always)]
    pub fn strips(&self, low: f32, high: f32) -> Range<usize> {
        let (low, high) =
            (self.strip_at(low).max(self.lowest), self.strip_at(high).min(self.highest));
        let number = |strip: i32| (strip - self.lowest + self.first) as usize;
        if low <= high { number(low)..number(high) + 1 } else { 0..0 }
    }
}

/// It is cut into as many buckets of equal width as it has rows.
#[derive(Clone, Copy, Default)]
struct Strip {
    start: u32,
    end: u32,
    left: f32,
    buckets_per_sector: f32,
    last_bucket: f32,
}

impl Strip {
    #[inline(always)]
    fn bucket_at(&self, x: f32) -> usize {
        bin((x - self.left) * self.buckets_per_sector, self.last_bucket) as usize
    }
}

#[derive(Default)]
pub(crate) struct Strips {
    /// Those that have an agent.
    pub levels: Vec<Level>,
    /// Those of the levels, and then as many again for the agents that nobody sees.
    strips: Vec<Strip>,
    /// Where each bucket ends. A strip's buckets have the same numbers as its rows.
    bucket_ends: Vec<u32>,
    /// Where each strip ends that has an agent.
    ends: Vec<u32>,
    /// The row that all these are counted from.
    base: u32,
}

reusing_clone!([] Strips { levels, strips, bucket_ends, ends, base });

/// The bits of an x, and a row.
type Key = u64;

/// The same in two words, which need less alignment.
type Unsorted = [u32; 2];

fn x_of(key: Key) -> f32 {
    f32::from_bits((key >> 32) as u32)
}

impl Strips {
    /// Where the strip ends that holds a row. `number` is that of the strip of an earlier row, or 0,
    /// and is moved on to this one's.
    #[inline(always)]
    pub fn strip_end(&self, row: usize, number: &mut usize) -> Option<usize> {
        loop {
            let end = (self.ends.get(*number)? + self.base) as usize;
            if end > row {
                return Some(end);
            }
            *number += 1;
        }
    }

    /// The rows of a strip that are between two values of x, and a few more.
    #[inline(always)]
    pub fn run(&self, circles: &[Circle], strip: usize, [low, high]: [f32; 2]) -> Range<u32> {
        let strip = &self.strips[strip];
        if strip.start == strip.end {
            return 0..0;
        }
        let bucket = |x: f32| {
            let (number, ends) = (strip.start as usize + strip.bucket_at(x), &self.bucket_ends);
            (
                number.checked_sub(1).map_or(0, |before| ends[before]) + self.base,
                ends[number] + self.base,
            )
        };
        let search = |(start, end): (u32, u32), x: f32| {
            let all = &circles[start as usize..end as usize];
            start + all.partition_point(|circle| circle.position.x < x) as u32
        };
        let (first, last) = (bucket(low), bucket(high));
        let start = if first.1 - first.0 > SMALL_BUCKET { search(first, low) } else { first.0 };
        start..if last.1 - last.0 > SMALL_BUCKET { search(last, high) } else { last.1 }
    }

    /// Makes room for this many agents, on a map of this height.
    pub fn reserve(&mut self, len: usize, height: f32, radius: f32) {
        let strips = (height / Self::strip_height(level_of(radius), height)) as usize + 1;
        reserve(&mut self.bucket_ends, len);
        reserve(&mut self.strips, 2 * strips);
        reserve(&mut self.ends, strips.min(len));
        self.levels.reserve(LEVELS - self.levels.len());
    }

    fn strip_height(level: usize, map_height: f32) -> f32 {
        greater(STRIP_HEIGHT * largest_radius(level), map_height / MAX_STRIPS)
    }

    /// Finds the order of the rows from `base` on, which are these. The low half of each key is then
    /// the row that belongs there, counted from `base`. `spare` is scratch, and as long as `keys`.
    pub fn sort(
        &mut self,
        (base, circles): (usize, &[Circle]),
        map_height: f32,
        (keys, spare): (&mut [Key], &mut [Words]),
        threads: usize,
    ) {
        self.base = base as u32;
        let (strips, unsorted) = cast_slice_mut::<_, u32>(spare).split_at_mut(circles.len());
        let unsorted = cast_slice_mut(&mut unsorted[..2 * circles.len()]);
        let count = self.assign_strips(circles, map_height, strips);
        self.sort_into(count, circles, (keys, unsorted), strips, threads);
        if self.hide_heaps(circles, keys, strips) {
            self.sort_into(2 * count, circles, (keys, unsorted), strips, threads);
        }
        self.ends.clear();
        self.ends.extend(
            self.strips.iter().filter(|strip| strip.start < strip.end).map(|strip| strip.end),
        );
        work::add(circles.len() + count / 16);
    }

    /// Lays out the levels, and writes each agent's strip. Returns the number of strips.
    fn assign_strips(&mut self, circles: &[Circle], map_height: f32, strips: &mut [u32]) -> usize {
        let mut levels: [Level; LEVELS] = std::array::from_fn(|level| Level {
            strips_per_sector: Self::strip_height(level, map_height).recip(),
            lowest: i32::MAX,
            highest: -1,
            ..Level::default()
        });
        for (circle, strip) in circles.iter().zip(&mut *strips) {
            let number = level_of(circle.radius);
            let level = &mut levels[number];
            let own = level.strip_at(circle.position.y);
            // This is seldom so, and a store for each agent would hold up the next.
            if own < level.lowest || own > level.highest || circle.radius > level.max_radius {
                (level.lowest, level.highest) = (own.min(level.lowest), own.max(level.highest));
                level.max_radius = greater(circle.radius, level.max_radius);
            }
            *strip = (number << 16) as u32 | own as u32;
        }
        let mut count = 0;
        self.levels.clear();
        for level in levels.iter_mut().filter(|level| level.highest >= 0) {
            (level.first, count) = (count, count + level.highest - level.lowest + 1);
            self.levels.push(*level);
        }
        let offsets = levels.map(|level| level.first.wrapping_sub(level.lowest));
        for strip in &mut strips[..circles.len()] {
            *strip = ((*strip & 0xffff) as i32 + offsets[(*strip >> 16) as usize]) as u32;
        }
        count as usize
    }

    fn sort_into(
        &mut self,
        count: usize,
        circles: &[Circle],
        (keys, unsorted): (&mut [Key], &mut [Unsorted]),
        strips: &[u32],
        threads: usize,
    ) {
        let (strips, mut total) = (&strips[..circles.len()], 0);
        self.strips.clear();
        self.strips.resize(count, Strip::default());
        let all = &mut self.strips[..];
        strips.iter().for_each(|&strip| all[strip as usize].end += 1);
        for strip in &mut *all {
            (strip.start, strip.end, total) = (total, total, total + strip.end);
        }
        for ((circle, &strip), row) in circles.iter().zip(strips).zip(0..) {
            let end = &mut all[strip as usize].end;
            unsorted[*end as usize] = [greater(circle.position.x, 0.0).to_bits(), row];
            *end += 1;
        }
        set_len(&mut self.bucket_ends, circles.len());
        let (mut keys, mut ends) = (&mut keys[..circles.len()], &mut self.bucket_ends[..]);
        let parts = self.strips.chunks_mut(count.div_ceil(4 * threads).max(1)).map(move |strips| {
            let len = ..(strips[strips.len() - 1].end - strips[0].start) as usize;
            (
                strips,
                keys.split_off_mut(len).unwrap_or_default(),
                ends.split_off_mut(len).unwrap_or_default(),
            )
        });
        run_parts(threads, parts, |(strips, keys, ends)| {
            let first = strips[0].start;
            for strip in strips.iter_mut().filter(|strip| strip.start < strip.end) {
                let own = (strip.start - first) as usize..(strip.end - first) as usize;
                let unsorted = &unsorted[strip.start as usize..strip.end as usize];
                sort_strip(strip, unsorted, &mut keys[own.clone()], &mut ends[own]);
            }
        });
    }

    /// Moves those who are too deep in a heap to strips that nobody searches. Returns whether there
    /// are any. Those who sleep do not search, and so need no hiding.
    fn hide_heaps(&self, circles: &[Circle], keys: &[Key], strips: &mut [u32]) -> bool {
        let mut has_heap = false;
        for strip in
            self.strips.iter().filter(|strip| (strip.end - strip.start) as usize > MAX_SEEN)
        {
            let keys = &keys[strip.start as usize..strip.end as usize];
            let width = 2.0 * largest_radius(level_of(circles[keys[0] as u32 as usize].radius));
            let is_dense = |(&left, &right): (&Key, &Key)| x_of(right) - x_of(left) < width;
            // Every other stretch would do, since a few too many cost little.
            if !keys.iter().zip(&keys[MAX_SEEN..]).step_by(8).any(is_dense) {
                continue;
            }
            for stretch in
                keys.chunk_by(|&a, &b| (x_of(a) / width) as u32 == (x_of(b) / width) as u32)
            {
                for row in stretch.iter().skip(MAX_SEEN).map(|&key| key as u32 as usize) {
                    if !circles[row].flags.any(Flags::ASLEEP | Flags::OBSTACLE) {
                        (strips[row], has_heap) = (strips[row] + self.strips.len() as u32, true);
                    }
                }
            }
        }
        has_heap
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.levels) + bytes(&self.strips) + bytes(&self.bucket_ends) + bytes(&self.ends)
    }
}

/// A counting sort into its buckets, which leaves little for an insertion sort to do.
fn sort_strip(strip: &mut Strip, unsorted: &[Unsorted], keys: &mut [Key], bucket_ends: &mut [u32]) {
    let xs = || unsorted.iter().map(|&[x, _]| x as i32);
    let [left, right] = [xs().min(), xs().max()].map(|x| f32::from_bits(x.unwrap_or(0) as u32));
    let buckets = lesser(keys.len() as f32, WHOLE);
    (strip.left, strip.last_bucket) = (left, buckets - 1.0);
    strip.buckets_per_sector = buckets / greater(right - left, 1e-3);
    let strip = *strip;
    bucket_ends.fill(0);
    unsorted.iter().for_each(|&[x, _]| bucket_ends[strip.bucket_at(f32::from_bits(x))] += 1);
    let (mut total, mut fullest) = (strip.start, 0);
    for end in &mut *bucket_ends {
        (fullest, total, *end) = (fullest.max(*end), total + *end, total);
    }
    // A read may have to wait until the address of every earlier write is known, so the places of
    // several are found before any is written.
    for some in unsorted.chunks(8) {
        let mut places = [0; 8];
        for (place, &[x, _]) in places.iter_mut().zip(some) {
            let end = &mut bucket_ends[strip.bucket_at(f32::from_bits(x))];
            (*place, *end) = (*end - strip.start, *end + 1);
        }
        places.iter().zip(some).for_each(|(&place, &[x, row])| keys[place as usize] = pack(x, row));
    }
    if fullest > FULL_BUCKET {
        return sort_keys(keys);
    }
    for next in 1..keys.len() {
        let (key, mut place) = (keys[next], next);
        if keys[next - 1] < key {
            continue;
        }
        while place > 0 && keys[place - 1] > key {
            (keys[place], place) = (keys[place - 1], place - 1);
        }
        keys[place] = key;
    }
}
