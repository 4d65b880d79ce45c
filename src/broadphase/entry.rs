//! A box as an algorithm lists it.

use crate::Aabb;

/// Slots are below this, which leaves a tag three bits for its [`COPY`] marks.
pub(super) const MOST_PROXIES: u32 = 1 << 29;

/// Where a box is listed in several cells, all but the lowest along an axis are marked as copies on
/// that axis. Of the cells that two boxes share, just one has no axis on which both are copies.
pub(super) const COPY: [u32; 3] = [1 << 29, 1 << 30, 1 << 31];

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<const N: usize> {
    pub aabb: Aabb<N>,
    /// A slot, and perhaps [`COPY`] marks.
    pub tag: u32,
}

impl<const N: usize> Entry<N> {
    pub const EMPTY: Self = Self { aabb: Aabb::EMPTY, tag: 0 };

    #[inline(always)]
    pub fn probe(aabb: &Aabb<N>) -> Self {
        Self { aabb: *aabb, tag: 0 }
    }

    /// The same, marked so that it meets no copies.
    #[inline(always)]
    pub fn original_only(&self) -> Self {
        Self { tag: self.tag | !(MOST_PROXIES - 1), ..*self }
    }

    #[inline(always)]
    pub fn slot(&self) -> u32 {
        self.tag % MOST_PROXIES
    }

    /// Whether they overlap, and this is the cell to say so.
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        super::quads::overlap(&self.aabb, &other.aabb) & (self.tag & other.tag < MOST_PROXIES)
    }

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
