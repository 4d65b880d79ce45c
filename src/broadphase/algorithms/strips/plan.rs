//! Choosing a level's strips and buckets from a sample of its boxes.

use super::ruler::Ruler;
use crate::Aabb;
use crate::broadphase::finder::Items;
use crate::support::bytes::bytes;
use crate::support::order::greater;
use crate::support::reuse::reusing_clone;
use std::array::from_fn;

/// What a build and a sweep cost, in about nanoseconds: for listing a box in a strip, for each box
/// that it must then be tested against, and for a bucket. They are the same on every CPU, since they
/// decide the order of results.
const LISTING: f32 = 16.0;
const CANDIDATE: f32 = 1.1;
const BUCKET: f32 = 1.2;

/// So few boxes share one bucket.
const HANDFUL: usize = 24;

/// A level takes boxes up to this many times the width that nine in ten are within.
const WIDTH_ALLOWANCE: f32 = 3.0;

/// Axis 0 is cut into buckets, and the others into strips.
pub(super) struct Plan<const N: usize> {
    pub rulers: [Ruler; N],
    /// A box that ends more buckets than this after its first is too large.
    pub widest: u32,
}

reusing_clone!([const N: usize] Plan<N> { rulers, widest });

impl<const N: usize> Plan<N> {
    pub fn new() -> Self {
        Self { rulers: from_fn(|_| Ruler::default()), widest: u32::MAX }
    }

    /// How far apart the numbers of neighbouring buckets are along each axis, and how many there are.
    #[inline(always)]
    pub fn strides(&self) -> ([u32; N], u32) {
        let mut total = 1;
        let strides = from_fn(|axis| {
            let stride = total;
            total *= self.rulers[axis].steps();
            stride
        });
        (strides, total)
    }
}

/// Scratch.
#[derive(Default)]
pub(super) struct Planner<const N: usize> {
    sample: Vec<Aabb<N>>,
    values: Vec<f32>,
    gaps: Vec<f32>,
    keys: Vec<u32>,
}

impl<const N: usize> Planner<N> {
    /// The last level must take every box, so it gets a single strip.
    pub fn plan(&mut self, plan: &mut Plan<N>, items: Items<N>, is_last: bool) {
        let len = items.len();
        plan.widest = u32::MAX;
        if len <= HANDFUL {
            return plan.rulers.iter_mut().for_each(|ruler| ruler.cut(1));
        }
        // The number of close pairs in a sample of this size does not depend on the population.
        self.sample.clear();
        self.sample.extend(items.sample(5 * len.isqrt()));
        let sizes: [_; N] = from_fn(|axis| self.fit(&mut plan.rulers[axis], axis));
        let (mut counts, mut best) = ([1; N], (f32::INFINITY, [1; N]));
        loop {
            let (cost, buckets, candidates) =
                self.price(plan, counts, sizes.map(|(usual, _)| usual), len);
            if cost < best.0 {
                best = (cost, counts);
                best.1[0] = buckets;
            }
            // Cut the axis whose strips are roomiest, while they stay higher than most boxes.
            let longest = plan.rulers.iter().fold(0.0, |most, ruler| greater(most, ruler.length));
            let room = |axis: usize| {
                plan.rulers[axis].length / counts[axis] as f32 / (sizes[axis].1 + longest * 1e-6)
            };
            let axis =
                (2..N).fold(1, |best, axis| if room(axis) > room(best) { axis } else { best });
            let has_room =
                room(axis) >= 2.0 && counts.iter().product::<u32>() < len.min(1 << 22) as u32 / 4;
            if is_last || !has_room || candidates < 1.5 {
                break;
            }
            counts[axis] += counts[axis]
                .div_ceil(if counts[axis] < 16 { 1 } else { 2 })
                .min((counts[axis] as f32 * (room(axis) / 1.25 - 1.0)) as u32)
                .max(1);
        }
        plan.rulers.iter_mut().zip(best.1).for_each(|(ruler, count)| ruler.cut(count));
        if !is_last {
            let bucket = plan.rulers[0].length / best.1[0] as f32;
            plan.widest = ((WIDTH_ALLOWANCE * sizes[0].1 / bucket) as u32).saturating_add(2);
        }
    }

    /// Returns the median size along the axis, and that which nine in ten are within.
    fn fit(&mut self, ruler: &mut Ruler, axis: usize) -> (f32, f32) {
        let Self { sample, values, gaps, .. } = self;
        values.clear();
        values.extend(sample.iter().map(|aabb| aabb.size()[axis]));
        let [usual, large] = [5, 9].map(|tenths| {
            *values.select_nth_unstable_by(sample.len() * tenths / 10, f32::total_cmp).1
        });
        values.clear();
        values.extend(sample.iter().map(|aabb| aabb.min[axis]));
        values.sort_unstable_by(f32::total_cmp);
        ruler.fit(values, large, gaps);
        (usual, large)
    }

    /// For these numbers of strips: the cost for each box with the better of two numbers of
    /// buckets, that number, and the candidates of a box.
    fn price(
        &mut self,
        plan: &mut Plan<N>,
        mut counts: [u32; N],
        sizes: [f32; N],
        len: usize,
    ) -> (f32, u32, f32) {
        let strips: u32 = counts[1..].iter().product();
        counts[0] = ((2 * len as u32).min(1 << 28) / strips).clamp(4, 1 << 24);
        plan.rulers.iter_mut().zip(counts).for_each(|(ruler, count)| ruler.cut(count));
        let (strides, _) = plan.strides();
        let key = |aabb: &Aabb<N>| {
            (0..N).map(|i| plan.rulers[i].step(aabb.min[i]) * strides[i]).sum::<u32>()
        };
        self.keys.clear();
        self.keys.extend(self.sample.iter().map(key));
        self.keys.sort_unstable();
        let in_steps = |axis: usize| {
            sizes[axis] * counts[axis] as f32 / greater(plan.rulers[axis].length, 1e-30)
        };
        let listings: f32 =
            (1..N).map(|axis| 1.0 + in_steps(axis) * (1.0 - 1.0 / counts[axis] as f32)).product();
        // How many boxes share a bucket with the average one, from the sample's close pairs.
        let near = in_steps(0).min(counts[0] as f32) as u32 + 3;
        let later = |(place, &key): (usize, &u32)| {
            self.keys[place + 1..].partition_point(|&other| other <= key + near)
        };
        let close: f32 = self.keys.iter().enumerate().map(|key| later(key) as f32).sum();
        let share = self.keys.len() as f32 / len as f32;
        let density = listings * close / (self.keys.len() as f32 * share * (near as f32 + 0.5));
        let options = [1, 4].map(|width: u32| {
            let (buckets, candidates) =
                (counts[0] / width, density * (in_steps(0) + 0.5 * width as f32));
            let cost = listings * (LISTING + CANDIDATE * candidates)
                + BUCKET * (buckets * strips) as f32 / len as f32;
            (cost, buckets, candidates)
        });
        options[usize::from(options[1].0 < options[0].0)]
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.sample) + bytes(&self.values) + bytes(&self.gaps) + bytes(&self.keys)
    }
}
