//! Where a grid's cells are, and which number each has.

use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::geometry::Aabb;
use crate::grid::Axis;
use crate::support::float::greater;
use crate::support::memory::ReusedMap;

/// An enum and not a trait, so that the grid's code is compiled once for both.
pub(crate) enum Numbering<const N: usize> {
    /// Cells in rows over most of the boxes, with this many along each axis. The rim takes in
    /// whatever is beyond.
    Dense([u32; N]),
    /// Cells without bounds, of which only those that hold a box exist. They are numbered as they
    /// are met, so nothing depends on the order of the map.
    Hashed(ReusedMap<[i32; N], u32>),
}

impl<const N: usize> Numbering<N> {
    pub fn dense() -> Self {
        Self::Dense([1; N])
    }

    pub fn hashed() -> Self {
        Self::Hashed(ReusedMap::default())
    }

    /// Forgets its numbers, and cuts the world into cells of this side, or larger ones.
    pub fn reset(&mut self, mut side: f32, items: ProxySlice<N>) -> [Axis; N] {
        let mut axes = [Axis::endless(side); N];
        match self {
            Self::Hashed(numbers) => numbers.clear(),
            Self::Dense(counts) => {
                let area = sampled_area(items);
                let count =
                    |side: f32, axis: usize| greater((area.size()[axis] / side).ceil(), 1.0);
                let most = (4.0 * items.len() as f64).min(f64::from(1 << 26));
                while (0..N).map(|axis| f64::from(count(side, axis))).product::<f64>() > most {
                    side *= 2.0;
                }
                for axis in 0..N {
                    counts[axis] = count(side, axis) as u32;
                    axes[axis] = Axis::bounded(area.min[axis], side, counts[axis]);
                }
            }
        }
        axes
    }

    /// A cell's number, which it is given if it has none.
    #[inline(always)]
    pub fn issue(&mut self, cell: [i32; N]) -> u32 {
        match self {
            Self::Dense(counts) => row_major(counts, cell),
            Self::Hashed(numbers) => {
                let next = numbers.len() as u32;
                *numbers.entry(cell).or_insert(next)
            }
        }
    }

    #[inline(always)]
    pub fn find(&self, cell: [i32; N]) -> Option<u32> {
        match self {
            Self::Dense(counts) => Some(row_major(counts, cell)),
            Self::Hashed(numbers) => numbers.get(&cell).copied(),
        }
    }

    /// Every number is below this.
    pub fn count(&self) -> usize {
        match self {
            Self::Dense(counts) => counts.iter().product::<u32>() as usize,
            Self::Hashed(numbers) => numbers.len(),
        }
    }

    pub fn bytes(&self) -> usize {
        if let Self::Hashed(numbers) = self { numbers.allocation_size() } else { 0 }
    }
}

#[inline(always)]
fn row_major<const N: usize>(counts: &[u32; N], cell: [i32; N]) -> u32 {
    (0..N).rev().fold(0, |number, i| number * counts[i] + cell[i] as u32)
}

/// The box around the centres of a sample, which a giant or a stray seldom stretches.
pub(crate) fn sampled_area<const N: usize>(items: ProxySlice<N>) -> Aabb<N> {
    items.sample(256).fold(Aabb::EMPTY, |area, aabb| area.union(&Aabb::point(aabb.centre())))
}

impl<const N: usize> Clone for Numbering<N> {
    fn clone(&self) -> Self {
        match self {
            Self::Dense(counts) => Self::Dense(*counts),
            Self::Hashed(numbers) => Self::Hashed(numbers.clone()),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Hashed(own), Self::Hashed(other)) => own.clone_from(other),
            (own, other) => *own = other.clone(),
        }
    }
}
