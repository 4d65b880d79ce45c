//! Which sector owns a position. Every layer gets its answer from here.

use super::coord::Coord;
use super::rect::Rect;
use crate::error::{Error, ErrorKind};
use crate::geometry::{Aabb2, DisplayVector, LIMIT, rounding_margin};
use crate::support::float::{greater, lesser};
use crate::support::simd::with_baseline;
use fearless_simd::{SimdCvtTruncate, f32x4, i32x4, prelude::*};

/// A position further away than this many sectors is taken to be this far, so that sums of columns
/// and rows fit in an `i64`.
pub(crate) const FURTHEST_SECTOR: f64 = (1u64 << 61) as f64;

/// The columns, or the rows: sectors `first..=last`, which own `near..far` between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis {
    /// The low edge of sector 0.
    pub origin: f32,
    pub size: f32,
    pub near: f32,
    pub far: f32,
    pub first: i32,
    pub last: i32,
}

/// The columns and the rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axes {
    pub x: Axis,
    pub y: Axis,
}

impl Axis {
    pub fn bounded(origin: f32, size: f32, count: u32) -> Self {
        let far = origin + count as f32 * size;
        Self { origin, size, near: origin, far, first: 0, last: count as i32 - 1 }
    }

    /// Has a sector for every `i32`.
    pub fn endless(size: f32) -> Self {
        Self::around_zero(size, i32::MAX)
    }

    /// Has sectors from `-last - 1` to `last`.
    pub fn around_zero(size: f32, last: i32) -> Self {
        let far = size * (last as f32 + 1.0);
        Self { origin: 0.0, size, near: -far, far, first: -last - 1, last }
    }

    #[inline(always)]
    pub fn contains(&self, position: f32) -> bool {
        self.near <= position && position < self.far
    }

    /// The sector that owns `position`, or the nearest one. Never falls as `position` rises.
    #[inline(always)]
    pub fn clamped(&self, position: f32) -> i32 {
        // Only an axis with negative sectors needs the slower rounding towards minus infinity.
        if self.first < 0 {
            let scaled = self.scaled(position);
            let floor = (scaled as i32).saturating_sub(i32::from(scaled < scaled as i32 as f32));
            return floor.min(self.last).max(self.first);
        }
        self.floor(lesser(greater(self.scaled(position), 0.0), (1 << 27) as f32))
    }

    /// The sector that owns a position from `near` to `far` on a bounded axis.
    #[inline(always)]
    pub fn owner(&self, position: f32) -> i32 {
        self.floor(self.scaled(position))
    }

    #[inline(always)]
    fn floor(&self, scaled: f32) -> i32 {
        // This is `floor`, which is a library call on baseline x86-64, while a cast spends six
        // instructions on saturating. Adding 2^28 leaves the whole part in bits 24 and up.
        let bits = (f64::from(scaled) + f64::from(1 << 28)).to_bits();
        // The subtraction can round up to the far edge, which has no sector.
        ((bits >> 24) as i32 & ((1 << 28) - 1)).min(self.last)
    }

    #[inline(always)]
    fn scaled(&self, position: f32) -> f32 {
        (position - self.origin) / self.size
    }

    /// [`Self::owner`] for a vector of positions. Those outside give any number.
    #[inline(always)]
    pub fn owner_lanes<S: Simd>(&self, positions: S::f32s) -> S::i32s {
        let offsets = positions - self.origin;
        // Dividing by a power of two is the same as multiplying, which is quicker.
        let is_power_of_two = self.size.to_bits().trailing_zeros() >= f32::MANTISSA_DIGITS - 1;
        let scaled =
            if is_power_of_two { offsets * self.size.recip() } else { offsets / self.size };
        scaled.to_int::<S::i32s>().min(self.last)
    }

    /// [`Self::clamped`] for a vector of positions on any axis but an endless one. A NaN gives any
    /// number.
    #[inline(always)]
    pub fn clamped_lanes<S: Simd>(&self, simd: S, positions: S::f32s) -> S::i32s {
        if self.first < 0 {
            let floor = (positions / self.size).min(1e9).max(-1e9).floor();
            return floor.to_int::<S::i32s>().min(self.last).max(self.first);
        }
        clamped((positions - self.origin) / self.size, S::i32s::splat(simd, self.last))
    }

    /// A position just short of the far edge, up to which rounding takes none past the last sector.
    pub fn highest_in_last(&self) -> f32 {
        let (mut position, mut step) = (self.far.next_down(), self.far - self.far.next_down());
        while f64::from(self.scaled(position)) >= f64::from(self.last) + 1.0 {
            (position, step) = (position - step, 2.0 * step);
        }
        position
    }

    /// The sector that owns `position`, with one more at each end for everything beyond.
    #[inline]
    pub fn locate(&self, position: f32) -> i64 {
        if position < self.near {
            i64::from(self.first) - 1
        } else if position >= self.far {
            i64::from(self.last) + 1
        } else {
            self.clamped(position).into()
        }
    }

    /// The sector that owns `position`, or would own it if the axis went on for ever.
    #[inline]
    pub fn unbounded(&self, position: f32) -> f64 {
        let scaled = (f64::from(position) - f64::from(self.origin)) / f64::from(self.size);
        match self.locate(position) {
            before if before < self.first.into() => scaled.floor().min(before as f64),
            inside if inside <= self.last.into() => inside as f64,
            after => scaled.floor().max(after as f64),
        }
    }

    /// The low edge of a sector. Rounding can give a position close to it to either side.
    #[inline(always)]
    pub fn edge(&self, sector: i64) -> f32 {
        self.origin + sector as f32 * self.size
    }

    /// How far the true boundary between two sectors may be from this [edge](Self::edge), or from
    /// the next one.
    #[inline(always)]
    pub fn edge_error(&self, edge: f32) -> f32 {
        rounding_margin(edge.abs() + self.origin.abs() + self.size)
    }

    /// Whether a position is a sector's centre, or as near to it as another way of computing that
    /// could come.
    #[inline]
    pub fn is_centre(&self, position: f32, sector: i64) -> bool {
        let (low, high) = (self.edge(sector), self.edge(sector + 1));
        // Far from the origin a few roundings are a good part of a sector, and are no near miss.
        let tolerance = lesser(self.edge_error(low), self.size / 1024.0);
        (position - (low + high) * 0.5).abs() <= tolerance
    }

    /// The lowest and the highest position that a sector owns.
    pub fn owned(&self, sector: i64) -> (f32, f32) {
        (self.lowest_from(sector), self.lowest_from(sector + 1).next_down())
    }

    /// The lowest position that belongs to `sector` or a later one.
    fn lowest_from(&self, sector: i64) -> f32 {
        let reaches = |position: f32| self.locate(position) >= sector;
        let edge = self.edge(sector);
        if reaches(edge) && !reaches(edge.next_down()) {
            return edge;
        }
        let margin = self.edge_error(edge);
        let (mut below, mut above) = (edge - margin, edge + margin);
        loop {
            let middle = below * 0.5 + above * 0.5;
            if middle <= below || middle >= above {
                return above;
            }
            *(if reaches(middle) { &mut above } else { &mut below }) = middle;
        }
    }

    /// The sectors that own a point of `low..=high`, if any does.
    #[inline]
    pub fn span(&self, low: f32, high: f32) -> Option<(i32, i32)> {
        (low <= high && low < self.far && high >= self.near)
            .then(|| (self.clamped(low), self.clamped(high)))
    }
}

impl Axes {
    pub fn check_size(subject: &'static str, size: [f32; 2]) -> Result<(), Error> {
        if size.iter().all(|side| (f32::MIN_POSITIVE..=LIMIT).contains(side)) {
            return Ok(());
        }
        let rule = "each side must be above 0 and at most 1e18";
        let detail = format_args!("has sector size {}: {rule}", DisplayVector(size));
        Err(Error::new(ErrorKind::Layout, subject, detail))
    }

    #[inline(always)]
    pub fn contains(&self, [x, y]: [f32; 2]) -> bool {
        self.x.contains(x) && self.y.contains(y)
    }

    #[inline(always)]
    pub fn contains_lanes<S: Simd>(&self, x: S::f32s, y: S::f32s) -> S::mask32s {
        x.simd_ge(self.x.near)
            & x.simd_lt(self.x.far)
            & y.simd_ge(self.y.near)
            & y.simd_lt(self.y.far)
    }

    #[inline(always)]
    pub fn clamped(&self, [x, y]: [f32; 2]) -> Coord {
        Coord::new(self.x.clamped(x), self.y.clamped(y))
    }

    /// [`Self::clamped`] for both corners of a box that has no NaN, on any axes but endless ones.
    #[inline(always)]
    pub fn clamped_rect(&self, &Aabb2 { min, max }: &Aabb2) -> Rect {
        let Self { x, y } = self;
        let [left, bottom, right, top] = with_baseline!(|simd| {
            let both = |x: f32, y: f32| f32x4::simd_from(simd, [x, y, x, y]);
            let corners = f32x4::simd_from(simd, [min[0], min[1], max[0], max[1]]);
            let scaled =
                ((corners - both(x.origin, y.origin)) / both(x.size, y.size)).min(1e9).max(-1e9);
            let both = |x: i32, y: i32| i32x4::simd_from(simd, [x, y, x, y]);
            *floor(scaled).min(both(x.last, y.last)).max(both(x.first, y.first))
        });
        Rect { left, right, bottom, top }
    }

    #[inline(always)]
    pub fn sector_size(&self) -> [f32; 2] {
        [self.x.size, self.y.size]
    }

    /// The box around all sectors.
    #[inline(always)]
    pub fn extent(&self) -> Aabb2 {
        Aabb2 { min: [self.x.near, self.y.near], max: [self.x.far, self.y.far] }
    }

    /// Every sector.
    #[inline(always)]
    pub fn all_sectors(&self) -> Rect {
        Rect { left: self.x.first, right: self.x.last, bottom: self.y.first, top: self.y.last }
    }

    /// The sectors that own a point of the box.
    #[inline]
    pub fn rect(&self, aabb: &Aabb2) -> Rect {
        match (self.x.span(aabb.min[0], aabb.max[0]), self.y.span(aabb.min[1], aabb.max[1])) {
            (Some((left, right)), Some((bottom, top))) => Rect { left, right, bottom, top },
            _ => Rect::EMPTY,
        }
    }

    /// The box of exactly the positions that a sector owns.
    pub fn owned(&self, coord: Coord) -> Aabb2 {
        let (x, y) = (self.x.owned(coord.x.into()), self.y.owned(coord.y.into()));
        Aabb2 { min: [x.0, y.0], max: [x.1, y.1] }
    }

    /// A box around every disc of this radius whose centre a sector owns.
    #[inline(always)]
    pub fn around(&self, coord: Coord, radius: f32) -> Aabb2 {
        let sector = self.bounds(coord);
        let error = self.x.edge_error(sector.min[0]) + self.y.edge_error(sector.min[1]);
        sector.grown(radius + 2.0 * error + rounding_margin(radius))
    }

    #[inline]
    pub fn bounds(&self, coord: Coord) -> Aabb2 {
        let (x, y) = (i64::from(coord.x), i64::from(coord.y));
        Aabb2 {
            min: [self.x.edge(x), self.y.edge(y)],
            max: [self.x.edge(x + 1), self.y.edge(y + 1)],
        }
    }
}

/// Bounded axes, laid out so that one vector finds the sectors of both corners of a box.
#[derive(Clone, Copy)]
pub(crate) struct SimdAxes {
    origin: [f32; 4],
    scale: [f32; 4],
    last: [i32; 4],
}

impl SimdAxes {
    /// `None` for sectors so small that their number to a unit overflows.
    pub fn new(Axes { x, y }: &Axes) -> Option<Self> {
        let scale = [x.size, y.size, x.size, y.size].map(f32::recip);
        scale.iter().all(|scale| scale.is_finite()).then_some(Self {
            origin: [x.origin, y.origin, x.origin, y.origin],
            scale,
            last: [x.last, y.last, x.last, y.last],
        })
    }

    /// The sectors of a box, clamped to the axes. The low corner is in the first two lanes. It
    /// multiplies where all else divides, so the box needs a margin for rounding at the axes' ends.
    #[inline(always)]
    pub fn rect<S: Simd>(&self, corners: f32x4<S>) -> Rect {
        let lanes = |values: [f32; 4]| f32x4::simd_from(corners.simd, values);
        let scaled = (corners - lanes(self.origin)) * lanes(self.scale);
        let [left, bottom, right, top] =
            *clamped(scaled, i32x4::simd_from(corners.simd, self.last));
        Rect { left, right, bottom, top }
    }
}

/// Of numbers within the range of `i32`. Baseline x86-64 has no instruction for it.
#[inline(always)]
pub(super) fn floor<S: Simd>(values: f32x4<S>) -> i32x4<S> {
    let whole = values.to_int::<i32x4<S>>();
    values.simd_lt(whole.to_float::<f32x4<S>>()).select(whole - 1, whole)
}

/// [`Axis::clamped`], lane by lane, for positions in sectors from the origin.
#[inline(always)]
fn clamped<S, F, I>(scaled: F, last: I) -> I
where
    S: Simd,
    F: SimdFloat<S, Element = f32>,
    I: SimdInt<S, Element = i32> + SimdCvtTruncate<F>,
{
    // CPUs differ on what a conversion out of range gives, so stay in range.
    I::truncate_from(scaled.min(1e9).max(0.0)).min(last)
}
