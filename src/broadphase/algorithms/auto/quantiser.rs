//! Cuts one axis into equal steps, and skips the gaps between far-apart clusters.
//!
//! Only one thing matters for the answers: the step never falls as the coordinate rises.

use crate::support::float::{greater, lesser};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::simd::with_baseline;
use fearless_simd::{f32x4, i32x4, prelude::*};

const MAX_INTERVALS: usize = 64;

#[derive(Default)]
pub(super) struct AxisQuantiser {
    /// The intervals that hold boxes, from and to.
    first: (f32, f32),
    others: Vec<(f32, f32)>,
    /// The sum of their lengths.
    pub length: f32,
    scale: f32,
    last_step: f32,
}

reusing_clone!([] AxisQuantiser { first, others, length, scale, last_step });

impl AxisQuantiser {
    /// Fits the intervals to the low edges of a sample of boxes of about this size. `edges` is
    /// sorted, and `gaps` is scratch.
    pub fn find_intervals(&mut self, edges: &[f32], size: f32, gaps: &mut Vec<f32>) {
        gaps.clear();
        gaps.extend(edges.windows(2).map(|pair| pair[1] - pair[0]));
        let mut widest_kept = f32::INFINITY;
        if let Some(wide_gaps) = (gaps.len() / 4).min(MAX_INTERVALS).checked_sub(1) {
            let narrow = gaps.len() - wide_gaps - 1;
            let widest_narrow = *gaps.select_nth_unstable_by(narrow, f32::total_cmp).1;
            let gaps = edges.windows(2).map(|pair| pair[1] - pair[0]);
            let occupied: f32 = gaps.filter(|&gap| gap <= widest_narrow).sum();
            widest_kept = greater(greater(occupied * 0.25, 8.0 * size), widest_narrow);
        }
        let clusters = edges.chunk_by(|a, b| b - a <= widest_kept);
        let mut intervals = clusters.map(|edges| (edges[0], edges[edges.len() - 1] + size));
        self.first = intervals.next().unwrap_or_default();
        self.others.clear();
        self.others.extend(intervals);
        self.length = [self.first].iter().chain(&self.others).map(|(from, to)| to - from).sum();
        self.cut(1);
    }

    /// At most 2^24, which `f32` counts exactly.
    pub fn cut(&mut self, steps: u32) {
        self.scale = lesser(steps as f32 / self.length, f32::MAX);
        self.last_step = (steps - 1) as f32;
    }

    #[inline(always)]
    pub fn steps(&self) -> u32 {
        self.last_step as u32 + 1
    }

    #[inline(always)]
    pub fn step(&self, position: f32) -> u32 {
        self.steps_of(position, position)[0]
    }

    /// [`Self::step`] for two positions.
    #[inline(always)]
    pub fn steps_of(&self, low: f32, high: f32) -> [u32; 2] {
        let steps = with_baseline!(|simd| {
            *self.scaled(f32x4::simd_from(simd, [low, high, low, high])).to_int::<i32x4<_>>()
        });
        [steps[0] as u32, steps[1] as u32]
    }

    /// [`Self::step`], lane by lane.
    #[inline(always)]
    pub fn step_lanes<S: Simd>(&self, positions: S::f32s) -> S::u32s {
        self.scaled(positions).to_int::<S::i32s>().bitcast()
    }

    #[inline(always)]
    fn scaled<S: Simd, V: SimdFloat<S, Element = f32>>(&self, positions: V) -> V {
        let (from, to) = self.first;
        let mut along = positions.max(from).min(to) - from;
        for &(from, to) in &self.others {
            along += positions.max(from).min(to) - from;
        }
        (along * self.scale).min(self.last_step)
    }

    /// About where a step starts.
    pub fn edge(&self, step: u32) -> f32 {
        let (mut rest, mut edge) = (step as f32 / self.scale, self.first.0);
        for &(from, to) in [self.first].iter().chain(&self.others) {
            edge = if rest >= 0.0 { lesser(from + rest, to) } else { edge };
            rest -= to - from;
        }
        edge
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.others)
    }
}
