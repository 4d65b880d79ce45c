//! A box as an algorithm lists it.

use crate::geometry::{Aabb, aabb_simd};

/// Slots are below this, which leaves three bits of an entry's index for the [`COPY`] flags.
pub(crate) const MAX_PROXIES: u32 = 1 << 29;

/// A flag for each axis. Where a box is listed in several cells, all but the lowest along an axis
/// are copies on that axis. Of the cells that two boxes share, exactly one has no axis on which
/// both are copies, and only that one reports their pair.
pub(super) const COPY: [u32; 3] = [1 << 29, 1 << 30, 1 << 31];

/// An entry's index without its flags.
#[inline(always)]
pub(crate) fn slot_of(index: u32) -> u32 {
    index % MAX_PROXIES
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<const N: usize> {
    pub aabb: Aabb<N>,
    /// The proxy's slot, with [`COPY`] flags in the high bits.
    pub index: u32,
}

impl<const N: usize> Entry<N> {
    pub const EMPTY: Self = Self { aabb: Aabb::EMPTY, index: 0 };

    #[inline(always)]
    pub fn query(aabb: &Aabb<N>) -> Self {
        Self { aabb: *aabb, index: 0 }
    }

    /// The same with every flag set, so that it overlaps no copy.
    #[inline(always)]
    pub fn skipping_copies(&self) -> Self {
        Self { index: self.index | !(MAX_PROXIES - 1), ..*self }
    }

    #[inline(always)]
    pub fn slot(&self) -> u32 {
        slot_of(self.index)
    }

    /// Whether they overlap, and this is the one cell that reports it.
    #[inline(always)]
    pub fn overlaps_here(&self, other: &Self) -> bool {
        aabb_simd::overlap(&self.aabb, &other.aabb) & (self.index & other.index < MAX_PROXIES)
    }

    #[inline(never)]
    pub fn bounds(entries: &[Self]) -> Aabb<N> {
        entries.iter().fold(Aabb::EMPTY, |all, entry| all.union(&entry.aabb))
    }

    /// The axis along which the centres are most spread out, where they start, and how far they go.
    pub fn widest_spread(entries: &[Self]) -> (usize, f32, f32) {
        let centres = entries.iter().map(|entry| Aabb::point(entry.aabb.centre()));
        let centres = centres.fold(Aabb::EMPTY, |all, centre| all.union(&centre));
        let size = centres.size();
        let axis = (1..N).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
        (axis, centres.min[axis], size[axis])
    }

    /// Puts the half whose centres are lower first, and returns its length.
    pub fn split_at_median(entries: &mut [Self], axis: usize) -> usize {
        let (middle, centre) =
            (entries.len() / 2, |entry: &Self| entry.aabb.min[axis] + entry.aabb.max[axis]);
        entries.select_nth_unstable_by(middle, |a, b| centre(a).total_cmp(&centre(b)));
        middle
    }
}
