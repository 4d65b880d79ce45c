//! Sight over short ranges, from a table of every wall's shadow. It agrees with shadowcasting, and
//! is several times quicker.

use crate::grid::{BitGrid, Coord, Layout, Rect, SectorRange};
use crate::support::bits::ones;

/// The longest range, in sectors.
const REACH: usize = 15;

/// The viewer's row and those to one side of it, with the viewer in bit `REACH`. The other side is
/// its mirror image.
type Half = [u32; REACH + 1];

/// By a wall's row and bit, the sectors whose line of sight crosses it or ends in it.
static SHADOWS: [[Half; 32]; REACH + 1] = shadows();

const fn shadows() -> [[Half; 32]; REACH + 1] {
    let mut table = [[[0; REACH + 1]; 32]; REACH + 1];
    let mut target = 0;
    while target < (2 * REACH + 1) * (REACH + 1) {
        let (bit, row) = (target / (REACH + 1), target % (REACH + 1));
        let (across, mut x, mut y) = (bit.abs_diff(REACH), 0, 0);
        while x < across || y < row {
            // At an exact corner the line passes on the side with greater x, as a trace does.
            if (2 * x + 1) * row < (2 * y + 1) * across + (bit > REACH) as usize {
                x += 1;
            } else {
                y += 1;
            }
            table[y][if bit > REACH { REACH + x } else { REACH - x }][row] |= 1 << bit;
        }
        target += 1;
    }
    table
}

/// The shadows, with the sectors that are within one range.
#[derive(Clone)]
pub(super) struct ShadowTable {
    range: f32,
    /// In columns and rows. `None` if the range is too long.
    reach: Option<[i32; 2]>,
    disc: Half,
}

impl ShadowTable {
    pub fn new(layout: &Layout, range: f32) -> Self {
        let mut table = Self { range, reach: None, disc: [0; REACH + 1] };
        let range_sectors = SectorRange::new(&layout.axes, layout.origin(), range);
        if range >= 0.0 && range_sectors.reach().iter().all(|&steps| steps < (REACH + 1) as f64) {
            let reach = range_sectors.reach().map(|steps| steps as i32);
            for (bits, row) in table.disc.iter_mut().zip(0..reach[1] + 1) {
                let half = range_sectors.half_width(row.into()) as usize;
                *bits = ((2 << (2 * half)) - 1) << (REACH - half);
            }
            table.reach = Some(reach);
        }
        table
    }

    pub fn range(&self) -> f32 {
        self.range
    }

    /// Replaces `seen` with what is seen from a sector, unless the range is too long.
    #[inline]
    pub fn cast(&self, from: Coord, walls: &BitGrid, has_walls: bool, seen: &mut BitGrid) -> bool {
        let Some([across, up]) = self.reach else { return false };
        let (Coord { x, y }, first) = (from, from.x - REACH as i32);
        let rect = Rect { left: x - across, right: x + across, bottom: y - up, top: y + up }
            .intersection(&walls.rect);
        let mut halves = [self.disc; 2];
        if has_walls {
            for (half, way) in halves.iter_mut().zip([-1, 1]) {
                let mut near = [0; REACH + 1];
                for ((bits, disc), row) in near.iter_mut().zip(self.disc).zip(0..up + 1) {
                    *bits = walls.bits_from(first, y + way * row) as u32 & disc;
                }
                shade(half, &near, up as usize + 1);
            }
        }
        let inside = u64::MAX >> (63 - (rect.right - rect.left));
        let rows = (rect.bottom - y..rect.top - y + 1).map(|row| {
            let bits = halves[usize::from(row > 0)][row.unsigned_abs() as usize % (REACH + 1)];
            u64::from(bits) >> (rect.left - first) & inside
        });
        seen.set_rows(rect, rows);
        true
    }
}

/// Keeps what is in no shadow, and the walls that are one step outwards from that.
#[inline(always)]
fn shade(seen: &mut Half, walls: &Half, rows: usize) {
    let mut lit = *seen;
    for (shadows, &walls) in SHADOWS.iter().zip(walls).take(rows) {
        for bit in ones(walls.into()) {
            lit = std::array::from_fn(|row| lit[row] & !shadows[bit % 32][row]);
        }
    }
    let (left, right) = ((1 << REACH) - 1, u32::MAX << (REACH + 1));
    *seen = std::array::from_fn(|row| {
        let near = lit[row] | lit[row.saturating_sub(1)];
        lit[row] | (near | near << 1 & right | near >> 1 & left) & walls[row]
    });
}
