//! Sorting bodies into cells, for the layers that take them all at once.
//!
//! One SIMD pass finds each body's cell, a counting sort orders them, and they are then gathered into
//! columns. A row of cells is one run of those.

use super::axis::Axes;
use super::layouts::Layout;
use crate::geometry::{Aabb2, Body, BodyBits, BodyLanes, BoundsLanes, Groups};
use crate::support::memory::{bytes, reusing_clone, set_len};
use crate::support::simd::{MAX_LANES, count, first_lanes, load, prefetch, store, with_simd};
use fearless_simd::prelude::*;

/// In place of the cell of a body that is not [`Binned`].
pub(crate) const UNBINNED: u32 = u32::MAX;

/// Which bodies are binned: those with their centre in a sector, up to a radius. No bad body is.
#[derive(Clone, Copy)]
pub(crate) struct Binned {
    pub sectors: Axes,
    pub max_radius: f32,
}

impl Binned {
    /// The box around their centres.
    pub fn bounds(&self, bodies: &[BodyBits]) -> Aabb2 {
        with_simd!(|simd| self.bounds_in_lanes(simd, bodies))
    }

    /// Writes the cell of each of them, and [`UNBINNED`] for the others. Returns how many others
    /// there are, and the largest radius that is binned. `keys` is padded.
    pub fn find_cells(self, bodies: &[BodyBits], cells: Layout, keys: &mut [u32]) -> (usize, f32) {
        with_simd!(|simd| self.find_cells_in_lanes(simd, bodies, cells, keys))
    }

    #[inline(always)]
    fn includes<S: Simd>(&self, lanes: &BodyLanes<S>) -> S::mask32s {
        self.sectors.contains_lanes::<S>(lanes.x, lanes.y)
            & lanes.radius.simd_ge(0.0)
            & lanes.radius.simd_le(self.max_radius)
    }

    #[inline(always)]
    fn bounds_in_lanes<S: Simd>(&self, simd: S, bodies: &[BodyBits]) -> Aabb2 {
        let mut bounds = BoundsLanes::new(simd);
        for at in (0..bodies.len()).step_by(BodyLanes::<S>::LEN) {
            let lanes = lanes_at(simd, bodies, at);
            bounds.include(self.includes(&lanes), [lanes.x, lanes.y], [lanes.x, lanes.y]);
        }
        bounds.aabb()
    }

    #[inline(always)]
    fn find_cells_in_lanes<S: Simd>(
        self,
        simd: S,
        bodies: &[BodyBits],
        cells: Layout,
        keys: &mut [u32],
    ) -> (usize, f32) {
        let (mut max_radius, mut unbinned) = (S::f32s::splat(simd, 0.0), 0);
        for at in (0..bodies.len()).step_by(BodyLanes::<S>::LEN) {
            let lanes = lanes_at(simd, bodies, at);
            let is_binned = self.includes(&lanes);
            let cell = cells.clamped_lanes(simd, lanes.x, lanes.y);
            store(is_binned.select(cell, S::u32s::splat(simd, UNBINNED)), keys, at);
            max_radius = is_binned.select(lanes.radius, max_radius).max(max_radius);
            unbinned += count::<S>(!is_binned & first_lanes(simd, bodies.len() - at));
        }
        (unbinned, max_radius.reduce_max())
    }
}

/// The bodies from `at` on. Lanes past the end repeat the last body.
#[inline(always)]
fn lanes_at<S: Simd>(simd: S, bodies: &[BodyBits], at: usize) -> BodyLanes<S> {
    let padded;
    let bodies = match bodies.get(at..at + BodyLanes::<S>::LEN) {
        Some(bodies) => bodies,
        None => {
            padded = pad(&bodies[at..]);
            &padded
        }
    };
    BodyLanes::transposed(simd, bodies, S::u32s::splat(simd, 0))
}

#[cold]
#[inline(never)]
fn pad(bodies: &[BodyBits]) -> [BodyBits; MAX_LANES] {
    let mut padded = [bodies[bodies.len() - 1]; MAX_LANES];
    padded[..bodies.len()].copy_from_slice(bodies);
    padded
}

/// Bodies in one array for each field. They are padded, so that a kernel masks the end of a run
/// instead of looping over it.
#[derive(Default)]
pub(crate) struct BodyColumns {
    x: Vec<f32>,
    y: Vec<f32>,
    radius: Vec<f32>,
    pub groups: Vec<u32>,
}

reusing_clone!([] BodyColumns { x, y, radius, groups });

impl BodyColumns {
    /// Fills them with the bodies that have these indices.
    pub fn gather(&mut self, bodies: &[BodyBits], order: &[u32]) {
        let len = bodies.len();
        for floats in [&mut self.x, &mut self.y, &mut self.radius] {
            set_len(floats, len + MAX_LANES);
        }
        set_len(&mut self.groups, len + MAX_LANES);
        let (xs, ys, radii) = (&mut self.x[..len], &mut self.y[..len], &mut self.radius[..len]);
        let (all_groups, order) = (&mut self.groups[..len], &order[..len]);
        for at in 0..len {
            let [x, y, radius, groups] = bodies[order[at] as usize];
            (xs[at], ys[at]) = (f32::from_bits(x), f32::from_bits(y));
            (radii[at], all_groups[at]) = (f32::from_bits(radius), groups);
        }
    }

    /// `order` is what they were gathered by, with its padding. `shared_groups` are those of every
    /// body, if they are known to be the same, which spares a kernel one array.
    #[inline(always)]
    pub fn view<'a>(&'a self, order: &'a [u32], shared_groups: Option<u32>) -> ColumnView<'a> {
        // With one length for all, one bounds check serves every load.
        let len = order.len();
        ColumnView {
            x: &self.x[..len],
            y: &self.y[..len],
            radius: &self.radius[..len],
            groups: &self.groups[..len],
            indices: order,
            shared_groups,
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.x) + bytes(&self.y) + bytes(&self.radius) + bytes(&self.groups)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ColumnView<'a> {
    x: &'a [f32],
    y: &'a [f32],
    radius: &'a [f32],
    groups: &'a [u32],
    indices: &'a [u32],
    shared_groups: Option<u32>,
}

impl ColumnView<'_> {
    #[inline(always)]
    pub fn body(&self, at: usize) -> Body {
        let groups = Groups::from_bits(self.groups[at]);
        Body::new([self.x[at], self.y[at]], self.radius[at]).in_groups(groups)
    }

    /// Prefetches both ends of a run.
    #[inline(always)]
    pub fn prefetch(&self, (start, end): (usize, usize)) {
        for at in [start, end] {
            prefetch(self.x, at);
            prefetch(self.y, at);
            prefetch(self.indices, at);
            prefetch(self.radius, at);
            if self.shared_groups.is_none() {
                prefetch(self.groups, at);
            }
        }
    }

    /// The bodies from `at` on, of which any past the end of the run are to be masked.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> BodyLanes<S> {
        BodyLanes {
            x: load(simd, self.x, at),
            y: load(simd, self.y, at),
            radius: load(simd, self.radius, at),
            groups: self.load_groups(simd, at),
            indices: load(simd, self.indices, at),
        }
    }

    #[inline(always)]
    pub fn load_groups<S: Simd>(&self, simd: S, at: usize) -> S::u32s {
        match self.shared_groups {
            Some(groups) => S::u32s::splat(simd, groups),
            None => load(simd, self.groups, at),
        }
    }
}
