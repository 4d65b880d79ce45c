//! Symmetric shadowcasting, which is exact at any range.
//!
//! A sector is lit if its centre is, which is what makes it symmetric. The textbook's walls are
//! diamonds, between whose corners light slips. Here a wall shades its whole square, and a line
//! through an exact corner passes on the side with greater x, as a trace does.
//!
//! Each quadrant is scanned by rows, so a run of walls or of lit sectors is one operation on bits.
//! The cost then follows the edges of the shadows, and not the area in view. Columns and rows are
//! counted outwards from the viewer, and a slope is columns over rows.

use super::disc::SectorDisc;
use crate::grid::{BitGrid, Coord, Rect};
use crate::support::float::lesser;
use crate::support::memory::bytes;

/// The light between two slopes.
type Wedge = (f64, f64);

/// The buffers of a cast.
#[derive(Default)]
pub(super) struct Shadowcaster {
    /// The wedges that reach this row, and the next.
    wedges: [Vec<Wedge>; 2],
    /// These have a bit for each column: the walls in this row,
    walls: Vec<u64>,
    /// where its runs of lit sectors start and end,
    edges: Vec<u64>,
    /// and what was lit in the row before.
    inner: Vec<u64>,
}

impl Shadowcaster {
    /// Replaces `seen` with what is seen of `rect` from a sector.
    #[inline(never)]
    pub fn cast(
        &mut self,
        from: Coord,
        disc: &SectorDisc,
        rect: Rect,
        walls: &BitGrid,
        seen: &mut BitGrid,
    ) {
        seen.reset(rect);
        for way in [[-1, -1], [1, -1], [-1, 1], [1, 1]] {
            self.cast_quadrant(from, way, disc, walls, seen);
        }
    }

    pub fn bytes(&self) -> usize {
        let rows = bytes(&self.walls) + bytes(&self.edges) + bytes(&self.inner);
        rows + self.wedges.iter().map(bytes).sum::<usize>()
    }

    #[inline(never)]
    fn cast_quadrant(
        &mut self,
        from: Coord,
        [way_x, way_y]: [i32; 2],
        disc: &SectorDisc,
        walls: &BitGrid,
        seen: &mut BitGrid,
    ) {
        let (rect, is_left) = (seen.rect, way_x < 0);
        let last_column = if is_left { from.x - rect.left } else { rect.right - from.x };
        let last_row = if way_y < 0 { from.y - rect.bottom } else { rect.top - from.y };
        for bits in [&mut self.walls, &mut self.edges, &mut self.inner] {
            bits.clear();
            bits.resize((last_column as usize + 1) / 64 + 1, 0);
        }
        // A slope's denominator is at most twice the rows, so an edge that misses a corner or a
        // centre does so by more than this. With 2^28 sectors at most, rounding is far less.
        let tolerance = 1.0 / (16.0 * f64::from(last_row + 1));
        let mirror = |bits: u64| if is_left { bits.reverse_bits() } else { bits };
        let x_of = |block: i32| from.x + if is_left { -63 - 64 * block } else { 64 * block };
        for row in 0..last_row + 1 {
            let (y, columns) = (from.y + way_y * row, disc.half_width(row).min(last_column) + 1);
            for (bits, block) in self.walls.iter_mut().zip(0..) {
                let beyond = u64::MAX.unbounded_shl((columns - 64 * block).max(0) as u32);
                *bits = mirror(walls.bits_from(x_of(block), y)) & !beyond;
            }
            let is_dark = row > 0 && self.wedges[0].is_empty();
            if row == 0 {
                // The viewer's own sector never blocks its view.
                let wall = find(&self.walls, true, 1, columns);
                flip_edges(&mut self.edges, 0, wall);
                self.wedges[0].clear();
                self.wedges[0].push((-2.0 * tolerance, f64::from(2 * wall - 1)));
            } else {
                self.light_row(row, columns, is_left, tolerance);
            }
            self.reveal_row(|block, bits| seen.insert_bits(x_of(block), y, mirror(bits)));
            if is_dark {
                return;
            }
        }
    }

    /// Finds the lit runs among the columns in range, and cuts the walls' shadows from the wedges.
    #[inline(always)]
    fn light_row(&mut self, row: i32, columns: i32, is_left: bool, tolerance: f64) {
        let ([wedges, next], row) = (&mut self.wedges, f64::from(row));
        // Adding this rounds to the nearest whole number, which is quicker than a saturating cast.
        let round = 1.5 * (1u64 << 52) as f64;
        let column = |at: f64| (lesser(at, columns.into()) + round).to_bits() as i32;
        // A centre that is on an edge belongs to the side with greater x.
        let round_up = if is_left { 0.5 + tolerance } else { 0.5 - tolerance };
        next.clear();
        for &(mut low, high) in wedges.iter() {
            // The wedge crosses `start..end`.
            let mut start = column(low * (row - 0.5) + tolerance);
            let end = column(high * (row + 0.5) + (1.0 - tolerance));
            let lit_end = column(high * row + round_up);
            // All that is behind a sector out of range is out of range too.
            while start < columns && low < high {
                let wall = find(&self.walls, true, start, end);
                let stop = wall.min(lit_end);
                flip_edges(&mut self.edges, column(low * row + round_up).min(stop), stop);
                if wall == end {
                    next.push((low, high));
                    break;
                }
                let shadow_start = (f64::from(wall) - 0.5) / (row + 0.5);
                if low < shadow_start {
                    next.push((low, shadow_start));
                }
                start = find(&self.walls, false, wall + 1, end);
                low = (f64::from(start) - 0.5) / (row - 0.5);
            }
        }
        std::mem::swap(wedges, next);
    }

    /// Hands over each word of what is lit, with the walls that are one step outwards from that.
    #[inline(always)]
    fn reveal_row(&mut self, mut reveal: impl FnMut(i32, u64)) {
        let (mut last_lit, mut last_near) = (0, 0);
        let words = self.edges.iter_mut().zip(&mut self.inner).zip(&self.walls);
        for (((edges, inner), walls), block) in words.zip(0..) {
            // A prefix XOR fills each run from its start to its end.
            let edges = std::mem::take(edges) ^ last_lit;
            let lit = [1, 2, 4, 8, 16, 32].iter().fold(edges, |bits, by| bits ^ bits << by);
            let near = lit | std::mem::replace(inner, lit);
            reveal(block, lit | (near | near << 1 | last_near) & walls);
            (last_lit, last_near) = (lit >> 63, near >> 63);
        }
    }
}

/// The first bit from `start` on that has this value, or else `end`.
#[inline(always)]
fn find(words: &[u64], is_set: bool, mut start: i32, end: i32) -> i32 {
    loop {
        let word = words[start as usize / 64];
        let rest = (if is_set { word } else { !word }) >> (start & 63);
        if start | 63 >= end || rest != 0 {
            return (start + rest.trailing_zeros() as i32).min(end);
        }
        start = (start | 63) + 1;
    }
}

#[inline(always)]
fn flip_edges(edges: &mut [u64], start: i32, end: i32) {
    edges[start as usize / 64] ^= 1 << (start & 63);
    edges[end as usize / 64] ^= 1 << (end & 63);
}
