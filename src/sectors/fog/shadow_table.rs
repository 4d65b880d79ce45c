//! Sight over short ranges, from a table of every wall's shadow. It agrees with shadowcasting, and
//! is quicker among scattered walls.

use super::disc::SectorDisc;
use crate::grid::{BitGrid, Coord, Rect};
use crate::support::bits::ones;

/// The longest range, in sectors. A row of a view then fits a word.
pub(super) const REACH: i32 = 31;
const SIDE: usize = REACH as usize + 1;

/// The viewer's row and those above it, or their mirror image below. On the left the viewer's
/// column is the highest bit, and on the right the lowest.
type Quadrant = [u32; SIDE];

/// For the left and the right, and by a wall's row and bit: the sectors whose line of sight crosses
/// it or ends in it.
static SHADOWS: [[Quadrant; SIDE * SIDE]; 2] = [shadows(false), shadows(true)];

const fn shadows(is_right: bool) -> [Quadrant; SIDE * SIDE] {
    let mut table = [[0; SIDE]; SIDE * SIDE];
    let (mirror, mut target) = (if is_right { 0 } else { SIDE - 1 }, 0);
    while target < SIDE * SIDE {
        let (across, row, mut x, mut y) = (target % SIDE, target / SIDE, 0, 0);
        // Negative if the line next crosses into a column. At an exact corner it passes on the side
        // with greater x, as a trace does.
        let mut error = row as i32 - across as i32 - is_right as i32;
        let (bit, per_column, per_row) =
            (1 << (across ^ mirror), 2 * row as i32, 2 * across as i32);
        while x + y < across + row {
            if error < 0 {
                x += 1;
                error += per_column;
            } else {
                y += 1;
                error -= per_row;
            }
            table[y * SIDE + (x ^ mirror)][row] |= bit;
        }
        target += 1;
    }
    table
}

/// Replaces `seen` with what is seen of `rect` from a sector. The disc is within [`REACH`].
/// Returns whether it is free of walls.
pub(super) fn cast(
    from: Coord,
    disc: &SectorDisc,
    rect: Rect,
    walls: &BitGrid,
    seen: &mut BitGrid,
) -> bool {
    // With a fixed number of rows, a quadrant stays in registers.
    match disc.half_widths.len() {
        ..=12 => cast_rows::<12>(from, disc, rect, walls, seen),
        13..=20 => cast_rows::<20>(from, disc, rect, walls, seen),
        _ => cast_rows::<SIDE>(from, disc, rect, walls, seen),
    }
}

fn cast_rows<const ROWS: usize>(
    from: Coord,
    disc: &SectorDisc,
    rect: Rect,
    walls: &BitGrid,
    seen: &mut BitGrid,
) -> bool {
    let first = from.x - REACH;
    let inside = u64::MAX >> (63 - (rect.right - rect.left));
    let mut all_walls = 0;
    seen.reset(rect);
    for (way, rows) in [(-1, from.y - rect.bottom + 1), (1, rect.top - from.y + 1)] {
        let (mut in_range, mut near) = ([0; ROWS], [0; ROWS]);
        for (row, &half) in disc.half_widths[..ROWS.min(rows as usize)].iter().enumerate() {
            in_range[row] = ((2 << (2 * half)) - 1) << (REACH - half);
            near[row] = walls.bits_from(first, from.y + way * row as i32) & in_range[row];
            all_walls |= near[row];
        }
        let (left, right) = (shade(0, &near, rows), shade(1, &near, rows));
        let mut inner = 0;
        for row in 0..ROWS.min(rows as usize) {
            let lit = in_range[row] & !(u64::from(left[row]) | u64::from(right[row]) << REACH);
            // A wall is seen if it is one step outwards from what is lit.
            let both = lit | std::mem::replace(&mut inner, lit);
            let outwards = both | both >> REACH << (REACH + 1) | u64::from(both as u32 >> 1);
            *seen.word_mut(0, from.y + way * row as i32) =
                (lit | outwards & near[row]) >> (rect.left - first) & inside;
        }
    }
    all_walls == 0
}

/// All the shadows on one side of the viewer, which is in bit [`REACH`] of the rows of walls.
#[inline(never)]
fn shade<const ROWS: usize>(side: usize, walls: &[u64; ROWS], rows: i32) -> [u32; ROWS] {
    let (table, mut shaded) = (&SHADOWS[side], [0; ROWS]);
    let part = |row: u64| u64::from((row >> (side * REACH as usize)) as u32);
    // Taking two rows at once halves the mispredicted ends of loops.
    let pairs = walls.as_chunks().0.iter().take((rows as usize).div_ceil(2));
    for (&[low, high], shadows) in pairs.zip(table.as_chunks::<64>().0) {
        for bit in ones(part(low) | part(high) << 32) {
            shaded.iter_mut().zip(&shadows[bit]).for_each(|(row, shadow)| *row |= shadow);
        }
    }
    shaded
}
