//! Symmetric shadowcasting, with exact slopes.
//!
//! A sector is lit if its centre is, which is what makes it symmetric. The textbook's walls are
//! diamonds, between whose corners light slips. Here a wall shades its whole square, and a line
//! through an exact corner passes on the side with greater x, as a trace does.

use crate::grid::{BitGrid, Coord, Rect, Region, SectorRange};
use crate::support::memory::bytes;

/// A fraction: steps to the side over steps ahead.
#[derive(Clone, Copy)]
struct Slope(i64, i64);

impl Slope {
    /// Has the sign of the difference.
    #[inline(always)]
    fn compare(self, other: Self) -> i64 {
        self.0 * other.1 - other.0 * self.1
    }
}

/// The buffers of a cast.
#[derive(Default)]
pub(super) struct Shadowcaster {
    /// The wedges of light that reach a depth, and the next.
    wedges: [Vec<(Slope, Slope)>; 2],
    in_range: BitGrid,
    lit: BitGrid,
}

impl Shadowcaster {
    /// Replaces `seen` with what is seen from a sector, which is the middle of `range_sectors`.
    #[inline(never)]
    pub fn cast(
        &mut self,
        from: Coord,
        range_sectors: &SectorRange,
        walls: &BitGrid,
        seen: &mut BitGrid,
    ) {
        let (rect, mut walls_in_range) = (range_sectors.rect(), 0);
        seen.reset(rect);
        for row in range_sectors.rows() {
            for (block, bits) in seen.blocks(&row) {
                *seen.word_mut(block, row.top) = bits;
                walls_in_range |= bits & walls.bits_from(rect.left + block * 64, row.top);
            }
        }
        if walls_in_range == 0 {
            return;
        }
        self.in_range.clone_from(seen);
        self.lit.reset(rect);
        self.lit.flip(from);
        for way in from.neighbours8().map(|next| [next.x - from.x, next.y - from.y]) {
            self.light_line(from, way, walls);
        }
        for (ahead, aside) in [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|[x, y]| ([x, 0], [0, y])) {
            self.light_octant(from, ahead, aside, walls);
            self.light_octant(from, aside, ahead, walls);
        }
        self.add_walls(from, walls, seen);
    }

    pub fn bytes(&self) -> usize {
        self.wedges.iter().map(bytes).sum::<usize>() + self.in_range.bytes() + self.lit.bytes()
    }

    /// Lights the sectors along an axis or a diagonal, up to the first wall.
    fn light_line(&mut self, mut at: Coord, [x, y]: [i32; 2], walls: &BitGrid) {
        loop {
            let next = Coord::new(at.x + x, at.y + y);
            let passed = if x > 0 { Coord::new(next.x, at.y) } else { Coord::new(at.x, next.y) };
            let is_diagonal = x != 0 && y != 0;
            if !self.in_range.contains(next)
                || walls.contains(next)
                || (is_diagonal && walls.contains(passed))
            {
                return;
            }
            self.lit.flip(next);
            at = next;
        }
    }

    /// Lights the sectors strictly between an axis and a diagonal, one depth at a time. Only walls
    /// at a lesser depth can shade such a sector.
    #[inline(never)]
    fn light_octant(&mut self, from: Coord, ahead: [i32; 2], aside: [i32; 2], walls: &BitGrid) {
        // A line through an exact corner steps along x first if x rises. If that is ahead, a wedge
        // includes its high edge and not its low one. Otherwise it is the other way round.
        let steps_ahead_first = ahead[0] > aside[0];
        let is_above = |a: Slope, edge: Slope| a.compare(edge) >= i64::from(steps_ahead_first);
        let [wedges, next] = &mut self.wedges;
        wedges.clear();
        wedges.push((Slope(0, 1), Slope(1, 1)));
        let mut depth = 0;
        while !wedges.is_empty() {
            depth += 1;
            next.clear();
            for &(mut low, high) in wedges.iter() {
                // The first sector whose shadow ends above `low`.
                let mut side = (low.0 * (2 * depth - 1) + low.1) / (2 * low.1);
                loop {
                    let shadow =
                        (Slope(2 * side - 1, 2 * depth + 1), Slope(2 * side + 1, 2 * depth - 1));
                    let [x, y] = [0, 1].map(|i| depth as i32 * ahead[i] + side as i32 * aside[i]);
                    let at = Coord::new(from.x + x, from.y + y);
                    if side > depth || shadow.0.compare(high) >= 0 {
                        next.push((low, high));
                        break;
                    }
                    // All that is behind a sector out of range is out of range too.
                    let is_beyond = !self.in_range.contains(at);
                    if is_beyond || walls.contains(at) {
                        if shadow.0.compare(low) > 0 {
                            next.push((low, shadow.0));
                        }
                        low = shadow.1;
                        if is_beyond || low.compare(high) >= 0 {
                            break;
                        }
                    } else if 0 < side && side < depth {
                        let centre = Slope(side, depth);
                        if is_above(centre, low) && !is_above(centre, high) {
                            self.lit.flip(at);
                        }
                    }
                    side += 1;
                }
            }
            std::mem::swap(wedges, next);
        }
    }

    /// Keeps of `seen` what is lit, and the walls that are one step outwards from that.
    fn add_walls(&self, from: Coord, walls: &BitGrid, seen: &mut BitGrid) {
        let rect = seen.rect;
        let to_right = Rect { left: from.x, ..rect };
        for (block, _) in self.lit.blocks(&rect) {
            let bits_of = |part: &Rect| {
                self.lit.blocks(part).find(|&(other, _)| other == block).map_or(0, |(_, bits)| bits)
            };
            let (right, left) =
                (bits_of(&Rect { left: from.x + 1, ..to_right }), !bits_of(&to_right));
            for y in rect.bottom..rect.top + 1 {
                let inner_row = y - (y - from.y).signum();
                let [before, own, after] = [-1, 0, 1].map(|step| {
                    self.lit.word(block + step, y) | self.lit.word(block + step, inner_row)
                });
                let outwards =
                    own | (own << 1 | before >> 63) & right | (own >> 1 | after << 63) & left;
                *seen.word_mut(block, y) &=
                    self.lit.word(block, y) | outwards & walls.bits_from(rect.left + block * 64, y);
            }
        }
    }
}
