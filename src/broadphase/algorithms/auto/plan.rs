//! Choosing a level's strips and buckets from a sample of its boxes.

use super::quantiser::AxisQuantiser;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::geometry::Aabb;
use crate::support::counting_sort::sort_keys;
use crate::support::float::{from_sort_key, greater, sort_key};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::vector::per_axis;

/// What a build and a sweep cost, in about nanoseconds: for listing a box in a strip, for each box
/// that it must then be tested against, and for a bucket. They are the same on every CPU, since
/// they decide the order of results.
const COST_PER_LISTING: f32 = 16.0;
const COST_PER_TEST: f32 = 1.1;
const COST_PER_BUCKET: f32 = 1.2;

/// Up to this many boxes share one bucket.
const ONE_BUCKET_BOXES: usize = 24;

/// A level takes boxes up to this many times the width that nine in ten are within.
const WIDTH_ALLOWANCE: f32 = 3.0;

/// Axis 0 is cut into buckets, and the others into strips.
pub(super) struct Plan<const N: usize> {
    pub quantisers: [AxisQuantiser; N],
    /// A box that ends more buckets than this after its first is too large.
    pub max_bucket_span: u32,
}

reusing_clone!([const N: usize] Plan<N> { quantisers, max_bucket_span });

impl<const N: usize> Plan<N> {
    pub fn new() -> Self {
        Self {
            quantisers: std::array::from_fn(|_| AxisQuantiser::default()),
            max_bucket_span: u32::MAX,
        }
    }

    /// How far apart the numbers of neighbouring buckets are along each axis, and how many there
    /// are.
    #[inline(always)]
    pub fn strides(&self) -> ([u32; N], u32) {
        let mut total = 1;
        let strides = per_axis(|axis| {
            let stride = total;
            total *= self.quantisers[axis].steps();
            stride
        });
        (strides, total)
    }
}

/// The buffers for making a plan.
#[derive(Default)]
pub(super) struct Planner<const N: usize> {
    sample: Vec<Aabb<N>>,
    values: Vec<f32>,
    gaps: Vec<f32>,
    keys: Vec<u64>,
}

impl<const N: usize> Planner<N> {
    /// The last level must take every box, so it gets a single strip. Boxes count as grown by
    /// `margin`.
    #[inline(never)]
    pub fn plan(&mut self, plan: &mut Plan<N>, items: ProxySlice<N>, is_last: bool, margin: f32) {
        let len = items.len();
        plan.max_bucket_span = u32::MAX;
        if len <= ONE_BUCKET_BOXES {
            return plan.quantisers.iter_mut().for_each(|quantiser| quantiser.cut(1));
        }
        // Close pairs in a sample grow as its square over the population, so this keeps them
        // steady.
        self.sample.clear();
        self.sample.extend(items.sample(5 * len.isqrt()).map(|aabb| aabb.grown(margin)));
        let sizes: [_; N] = per_axis(|axis| self.fit_axis(&mut plan.quantisers[axis], axis));
        let (mut counts, mut best) = ([1; N], (f32::INFINITY, [1; N]));
        loop {
            let (cost, buckets, candidates) =
                self.cost_of(plan, counts, sizes.map(|(usual, _)| usual), len);
            if cost < best.0 {
                best = (cost, counts);
                best.1[0] = buckets;
            }
            // Cut the axis whose strips are roomiest, while they stay higher than most boxes.
            let longest =
                plan.quantisers.iter().fold(0.0, |most, quantiser| greater(most, quantiser.length));
            let room = |axis: usize| {
                plan.quantisers[axis].length
                    / counts[axis] as f32
                    / (sizes[axis].1 + longest * 1e-6)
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
        plan.quantisers.iter_mut().zip(best.1).for_each(|(quantiser, count)| quantiser.cut(count));
        if !is_last {
            let bucket = plan.quantisers[0].length / best.1[0] as f32;
            plan.max_bucket_span =
                ((WIDTH_ALLOWANCE * sizes[0].1 / bucket) as u32).saturating_add(2);
        }
    }

    /// Fits a quantiser to the sample. Returns the median size along its axis, and that which nine
    /// in ten are within.
    fn fit_axis(&mut self, quantiser: &mut AxisQuantiser, axis: usize) -> (f32, f32) {
        let Self { sample, values, gaps, keys } = self;
        values.clear();
        values.extend(sample.iter().map(|aabb| aabb.size()[axis]));
        let [usual, large] = [5, 9].map(|tenths| {
            *values.select_nth_unstable_by(sample.len() * tenths / 10, f32::total_cmp).1
        });
        keys.clear();
        keys.extend(sample.iter().map(|aabb| u64::from(sort_key(aabb.min[axis]))));
        sort_keys(keys);
        values.clear();
        values.extend(keys.iter().map(|&key| from_sort_key(key as u32)));
        quantiser.find_intervals(values, large, gaps);
        (usual, large)
    }

    /// Estimates what these numbers of strips cost, with the better of two numbers of buckets.
    /// Returns the cost for each box, that number of buckets, and how many others a box is tested
    /// against.
    fn cost_of(
        &mut self,
        plan: &mut Plan<N>,
        mut counts: [u32; N],
        sizes: [f32; N],
        len: usize,
    ) -> (f32, u32, f32) {
        let strips: u32 = counts[1..].iter().product();
        counts[0] = ((2 * len as u32).min(1 << 28) / strips).clamp(4, 1 << 24);
        plan.quantisers.iter_mut().zip(counts).for_each(|(quantiser, count)| quantiser.cut(count));
        let (strides, _) = plan.strides();
        let key = |aabb: &Aabb<N>| {
            (0..N)
                .map(|i| u64::from(plan.quantisers[i].step(aabb.min[i]) * strides[i]))
                .sum::<u64>()
        };
        self.keys.clear();
        self.keys.extend(self.sample.iter().map(key));
        sort_keys(&mut self.keys);
        let in_steps = |axis: usize| {
            sizes[axis] * counts[axis] as f32 / greater(plan.quantisers[axis].length, 1e-30)
        };
        let listings: f32 =
            (1..N).map(|axis| 1.0 + in_steps(axis) * (1.0 - 1.0 / counts[axis] as f32)).product();
        // How many boxes share a bucket with the average one, from the sample's close pairs.
        let near = in_steps(0).min(counts[0] as f32) as u64 + 3;
        let (mut close, mut end) = (0.0, 0);
        for (index, &key) in self.keys.iter().enumerate() {
            end += self.keys[end..].iter().take_while(|&&other| other <= key + near).count();
            close += (end - index - 1) as f32;
        }
        let share = self.keys.len() as f32 / len as f32;
        let density = listings * close / (self.keys.len() as f32 * share * (near as f32 + 0.5));
        let options = [1, 4].map(|width: u32| {
            let (buckets, candidates) =
                (counts[0] / width, density * (in_steps(0) + 0.5 * width as f32));
            let cost = listings * (COST_PER_LISTING + COST_PER_TEST * candidates)
                + COST_PER_BUCKET * (buckets * strips) as f32 / len as f32;
            (cost, buckets, candidates)
        });
        options[usize::from(options[1].0 < options[0].0)]
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.sample) + bytes(&self.values) + bytes(&self.gaps) + bytes(&self.keys)
    }
}
