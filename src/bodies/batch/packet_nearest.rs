//! A packet query for the nearest body: points that lie close together each get a lane, and the
//! bodies around them are tested against all lanes at once.

use crate::bodies::index::{AnyReader, Cursor, IndexView, Reader, SizeLevel};
use crate::geometry::{Aabb2, BodyLanes, Groups, Hit, LIMIT, ROUNDING};
use crate::support::bits::ones;
use crate::support::float::lesser;
use crate::support::simd::{first_lanes, load, with_simd};
use fearless_simd::prelude::*;

/// A packet's points are within this many cell heights of its first, along x and y.
const MAX_SPREAD: [f32; 2] = [24.0, 2.0];

/// Fewer points than this are quicker one by one.
const MIN_PACKET: usize = 3;

/// So are points with more cells than this around them, which thin cells or rounding can cause.
const MAX_CELLS: u64 = 4096;

impl IndexView<'_> {
    /// `nearest` for as many points as there are `hits`. `points` is padded, and sorted by cell.
    #[inline(never)]
    pub(super) fn nearest_for_each(
        &self,
        points: &[[f32; 2]],
        range: f32,
        groups: Groups,
        hits: &mut [Option<Hit<u32>>],
    ) {
        if let Some(list) = self.summary.group_lists.only_list(groups) {
            let nearest =
                |&point: &[f32; 2]| self.nearest_in_lists([list].into_iter(), point, range);
            return hits.iter_mut().zip(points).for_each(|(hit, point)| *hit = nearest(point));
        }
        if range < 0.0 || range.is_nan() || self.are_small_groups(groups) {
            return hits
                .iter_mut()
                .zip(points)
                .for_each(|(hit, &point)| *hit = self.nearest(point, range, groups));
        }
        let summary = self.summary;
        let mut other_levels = summary.levels_in_use().filter(|&key| key != summary.fullest);
        let is_only_level = other_levels.all(|key| summary.level_with(key, groups).is_none());
        with_simd!(|simd| self.nearest_by_packets(
            simd,
            points,
            (range, groups),
            is_only_level,
            hits
        ));
    }

    #[inline(always)]
    fn nearest_by_packets<S: Simd>(
        &self,
        simd: S,
        points: &[[f32; 2]],
        (range, groups): (f32, Groups),
        is_only_level: bool,
        hits: &mut [Option<Hit<u32>>],
    ) {
        let recent = Default::default();
        let (reader, level) =
            (self.reader(self.summary.fullest, groups, &recent), self.summary.fullest_level());
        let mut at = 0;
        while at < hits.len() {
            let mut packet = Packet::new(simd, &points[at..], hits.len() - at, level);
            let mut ranges = S::f32s::splat(simd, range);
            let mut unanswered = (1 << packet.len) - 1;
            if packet.len >= MIN_PACKET {
                let (distances, are_final) =
                    packet.search(simd, &reader, level, range, &mut hits[at..]);
                ranges = distances.min(ranges);
                if is_only_level {
                    unanswered &= !are_final;
                }
            }
            for lane in ones(unanswered) {
                let (point, mut range) = (points[at + lane], ranges.as_slice()[lane]);
                // The last point is close to this one, so its answer bounds a long search well.
                if let Some(Some(last)) = hits[..at + lane].last()
                    && last.distance > 8.0 * level.first_range
                {
                    range = lesser(self.body(last.id).distance_to(point), range);
                }
                hits[at + lane] = self.nearest(point, range, groups);
            }
            at += packet.len;
        }
    }
}

/// For each point, the two least squared distances to a centre. Comparing centres spares a square
/// root for each body, and the second shows whether the closest centre is surely the closest edge.
struct Packet<S: Simd> {
    len: usize,
    x: S::f32s,
    y: S::f32s,
    best: S::f32s,
    second: S::f32s,
    /// Of the body with the closest centre.
    radius: S::f32s,
    indices: S::u32s,
}

impl<S: Simd> Packet<S> {
    /// Takes the first point, and those that follow while they are close to it, up to `most`.
    #[inline(always)]
    fn new(simd: S, points: &[[f32; 2]], most: usize, level: &SizeLevel) -> Self {
        let low: S::f32s = load(simd, points.as_flattened(), 0);
        let high: S::f32s = load(simd, points.as_flattened(), BodyLanes::<S>::LEN);
        let ((x, y), [first_x, first_y]) = (low.deinterleave(high), points[0]);
        let height = level.cells.axes().y.size;
        let is_close = (x - first_x).abs().simd_le(MAX_SPREAD[0] * height)
            & (y - first_y).abs().simd_le(MAX_SPREAD[1] * height)
            & (x.abs() + y.abs()).simd_le(LIMIT);
        let len = (is_close.to_bitmask().trailing_ones() as usize).min(most).max(1);
        // The spare lanes repeat the first point, so that they do not widen the search.
        let is_member = first_lanes(simd, len);
        let x = is_member.select(x, S::f32s::splat(simd, first_x));
        let y = is_member.select(y, S::f32s::splat(simd, first_y));
        let (far, zero) = (S::f32s::splat(simd, f32::INFINITY), S::f32s::splat(simd, 0.0));
        Self { len, x, y, best: far, second: far, radius: zero, indices: zero.bitcast() }
    }

    /// Reads the cells around the points, and writes the nearest bodies there. Returns their
    /// distances, and a bit for each point whose answer no other body of this level can change.
    #[inline(always)]
    fn search(
        &mut self,
        simd: S,
        reader: &AnyReader,
        level: &SizeLevel,
        range: f32,
        hits: &mut [Option<Hit<u32>>],
    ) -> (S::f32s, u64) {
        let searched = lesser(range, level.first_range);
        let around = Aabb2 {
            min: [self.x.reduce_min(), self.y.reduce_min()],
            max: [self.x.reduce_max(), self.y.reduce_max()],
        };
        let rect = level.rect(simd, around.grown(searched * (1.0 + ROUNDING)));
        if rect.area() > MAX_CELLS {
            return (S::f32s::splat(simd, f32::INFINITY), 0);
        }
        let mut cursor = Cursor::new(rect);
        while let Some((bodies, wanted)) = reader.next(simd, &mut cursor) {
            self.add(simd, &bodies, wanted);
        }
        let distances = (self.best.sqrt() - self.radius).max(0.0);
        for (lane, hit) in hits[..self.len].iter_mut().enumerate() {
            let (id, distance) = (self.indices.as_slice()[lane], distances.as_slice()[lane]);
            *hit = (distance <= searched).then_some(Hit { id, distance });
        }
        let has_clear_winner =
            distances.simd_le(searched) & distances.simd_lt(self.second.sqrt() - level.max_radius);
        let has_nobody_in_range = (self.best.sqrt() - level.max_radius).simd_gt(range)
            & S::mask32s::splat(simd, range <= searched);
        (distances, (has_clear_winner | has_nobody_in_range).to_bitmask())
    }

    #[inline(always)]
    fn add(&mut self, simd: S, bodies: &BodyLanes<S>, wanted: S::mask32s) {
        for lane in ones(wanted.to_bitmask()).map(|lane| lane % BodyLanes::<S>::LEN) {
            let [x, y] = bodies.position(lane);
            let (dx, dy) = (self.x - x, self.y - y);
            let squared = dx * dx + dy * dy;
            let is_best = squared.simd_lt(self.best);
            self.second = self.second.min(self.best.max(squared));
            self.best = self.best.min(squared);
            self.radius =
                is_best.select(S::f32s::splat(simd, bodies.radius.as_slice()[lane]), self.radius);
            self.indices =
                is_best.select(S::u32s::splat(simd, bodies.indices.as_slice()[lane]), self.indices);
        }
    }
}
