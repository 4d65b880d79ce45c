//! Discs against the wall sectors, in units of one sector. Everything outside the map is wall.

use super::block_costs::BlockCosts;
use super::units::{corner_of, floor, sector_of};
use crate::grid::{Coord, Rect};
use crate::support::float::{greater, lesser};
use glam::DVec2;

/// The sectors' costs.
#[derive(Clone, Copy)]
pub(crate) struct Walls<'a>(pub &'a BlockCosts);

/// Where a disc meets a wall.
#[derive(Clone, Copy)]
pub(crate) struct WallContact {
    pub sector: Coord,
    pub distance: f64,
    /// Out of the wall. It is zero for a centre in the wall or on its edge.
    pub normal: DVec2,
}

/// A straight motion.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub start: DVec2,
    /// A unit vector, or zero if there is no length.
    pub direction: DVec2,
    pub length: f64,
}

impl Segment {
    pub fn new(start: DVec2, motion: DVec2) -> Self {
        let length = motion.length();
        Self { start, direction: if length > 0.0 { motion / length } else { DVec2::ZERO }, length }
    }

    /// The rows, or the columns, that a disc sweeps, in its order. Each is cut to hold little more
    /// than the swept sectors, and comes with the distance at which the disc can first touch it. A
    /// negative radius leaves out the sectors that the line only touches.
    #[inline(always)]
    pub fn lines(self, radius: f64) -> impl Iterator<Item = (Rect, f64)> {
        let Self { start, direction, length } = self;
        let is_steep = direction.y.abs() > direction.x.abs();
        let major_first = |v: DVec2| if is_steep { DVec2::new(v.y, v.x) } else { v };
        let (start, direction) = (major_first(start), major_first(direction));
        // Mirrored, so that the major coordinate rises.
        let is_falling = direction.x < 0.0;
        let from = if is_falling { -start.x } else { start.x };
        let (to, per_line) =
            (from + direction.x.abs() * length, greater(direction.x.abs(), 0.5).recip());
        (floor(from - radius)..floor(to + radius) + 1).map(move |line| {
            let enter = greater(f64::from(line) - radius - from, 0.0) * per_line;
            let leave = lesser((f64::from(line + 1) + radius - from) * per_line, length);
            let (a, b) = (start.y + direction.y * enter, start.y + direction.y * leave);
            let low = floor(lesser(a, b) - radius);
            let high = floor(greater(a, b) + radius).max(low);
            let line = if is_falling { -1 - line } else { line };
            let rect = match is_steep {
                true => Rect { left: low, right: high, bottom: line, top: line },
                false => Rect { left: line, right: line, bottom: low, top: high },
            };
            (rect, enter)
        })
    }
}

impl Walls<'_> {
    #[inline(always)]
    pub fn is_wall(self, sector: Coord) -> bool {
        self.0.get(sector) == 0
    }

    /// The walls of a rectangle, as far as the first ones outside the map.
    #[inline(always)]
    fn for_each_in(self, rect: Rect, mut visit: impl FnMut(Coord)) {
        let rect = rect.intersection(&self.0.rect.grown(1));
        for y in rect.bottom..rect.top + 1 {
            for x in rect.left..rect.right + 1 {
                if self.0[Coord::new(x, y)] == 0 {
                    visit(Coord::new(x, y));
                }
            }
        }
    }

    /// The nearest wall, if it is nearer than `reach`.
    pub fn nearest(self, position: DVec2, reach: f64) -> Option<WallContact> {
        let own = sector_of(position);
        if self.is_wall(own) {
            return Some(WallContact { sector: own, distance: 0.0, normal: DVec2::ZERO });
        }
        let (mut least, mut nearest) = (reach * reach, None);
        self.for_each_in(square_around(position, reach), |sector| {
            let offset = position - position.clamp(corner_of(sector), corner_of(sector) + 1.0);
            if offset.length_squared() < least {
                (least, nearest) = (offset.length_squared(), Some((sector, offset)));
            }
        });
        let (sector, offset) = nearest?;
        let Segment { direction: normal, length: distance, .. } = Segment::new(position, offset);
        Some(WallContact { sector, distance, normal })
    }

    /// Whether a point of the lattice is the corner of a wall that neither neighbour continues.
    pub fn is_convex_corner(self, Coord { x, y }: Coord) -> bool {
        let is_wall = |dx: i32, dy: i32| self.is_wall(Coord::new(x - dx, y - dy));
        let (rising, falling) = (is_wall(0, 0) || is_wall(1, 1), is_wall(0, 1) || is_wall(1, 0));
        rising != falling
    }

    /// Where a disc that starts in the map first meets a wall that it is moving towards.
    pub fn sweep(self, mut segment: Segment, radius: f64) -> Option<WallContact> {
        // No longer way stays in the map.
        segment.length = lesser(segment.length, f64::from(self.0.rect.right + self.0.rect.top + 2));
        let mut first = None;
        for (rect, enter) in segment.lines(radius) {
            if enter > segment.length {
                break;
            }
            self.for_each_in(rect, |sector| {
                if let Some(contact) = self.time_of_impact(segment, radius, sector) {
                    (segment.length, first) = (contact.distance, Some(contact));
                }
            });
        }
        first
    }

    /// Where a disc meets one wall, if that is before the segment's end. Faces and corners that
    /// another wall covers are left out, so a row of walls has no seams.
    #[inline(never)]
    pub fn time_of_impact(
        self,
        segment: Segment,
        radius: f64,
        sector: Coord,
    ) -> Option<WallContact> {
        let Segment { start, direction, mut length } = segment;
        let (start, mut normal) = (start - corner_of(sector), None);
        let is_open = |x: i32, y: i32| !self.is_wall(Coord::new(sector.x + x, sector.y + y));
        for (along, across) in [(0, 1), (1, 0)] {
            let (speed, is_low) = (direction[along].abs(), direction[along] > 0.0);
            let gap = if is_low { -start[along] } else { start[along] - 1.0 };
            if speed == 0.0 || gap < 0.0 {
                continue;
            }
            let distance = greater(gap - radius, 0.0) / speed;
            let mut outward = DVec2::ZERO;
            outward[along] = if is_low { -1.0 } else { 1.0 };
            if distance < length
                && (0.0..=1.0).contains(&(start[across] + direction[across] * distance))
                && is_open(outward.x as i32, outward.y as i32)
            {
                (length, normal) = (distance, Some(outward));
            }
        }
        for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let offset = start - corner_of(Coord::new(x, y));
            let (ahead, aside) = (-offset.dot(direction), offset.perp_dot(direction));
            // A motion that was just turned along this corner may still approach it by a rounding.
            if ahead > 1e-9
                && aside.abs() < radius
                && is_open(2 * x - 1, 0)
                && is_open(0, 2 * y - 1)
            {
                let distance = greater(ahead - (radius * radius - aside * aside).sqrt(), 0.0);
                if distance < length {
                    let outward = Segment::new(start, offset + direction * distance).direction;
                    (length, normal) = (distance, Some(outward));
                }
            }
        }
        Some(WallContact { sector, distance: length, normal: normal? })
    }
}

/// The sectors under the box of a disc.
#[inline(always)]
pub(crate) fn square_around(position: DVec2, radius: f64) -> Rect {
    let (low, high) = (sector_of(position - radius), sector_of(position + radius));
    Rect { left: low.x, right: high.x, bottom: low.y, top: high.y }
}
