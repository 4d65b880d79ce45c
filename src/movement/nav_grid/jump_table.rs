//! Where jump point search stops, kept as bits so that an edit can repair it.
//!
//! Each of the 8 directions has an array of bits in which the blocks along that direction follow
//! one another. A jump is then a count of trailing zeros, as quick as reading a stored distance
//! (JPS+), in an eighth of the memory.
//!
//! A straight jump stops at a wall, at a block with a forced neighbour, and at an *uneven* block:
//! one beside a free block of another cost. A diagonal jump stops where it cannot go on, at an
//! uneven block, and where a straight jump along either of its sides would find a jump point.

use crate::grid::{BitGrid, Coord, NEIGHBOUR_OFFSETS, PaddedGrid, Rect};
use crate::support::bits::ones;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::vector::per_axis;

/// The straight directions that make up a diagonal one.
#[inline(always)]
pub(crate) const fn sides_of(diagonal: usize) -> [usize; 2] {
    [diagonal - 4, (diagonal + 1) % 4]
}

/// Of one block. For each straight direction, the low half says whether a jump from here finds a
/// jump point, and the high half whether a jump stops here.
#[derive(Clone, Copy)]
pub(crate) struct Flags(u8);

impl Flags {
    /// A block that stops every jump is expanded by single steps, so its low half is free to tell a
    /// wall from the others.
    const ALL_STOPS: u8 = 0xf0;
    const WALL: u8 = 0xff;

    #[inline(always)]
    pub fn is_wall(self) -> bool {
        self.0 == Self::WALL
    }

    /// A bit for each straight direction in which a jump finds a jump point.
    #[inline(always)]
    pub fn jumps(self) -> u8 {
        self.0 & 0x0f
    }

    #[inline(always)]
    fn stops(self, way: usize) -> bool {
        self.0 & 0x10 << way != 0
    }

    /// True of walls and uneven blocks, and of a few between corners. A search that prunes nothing
    /// at these is right whatever the costs.
    #[inline(always)]
    pub fn stops_all(self) -> bool {
        self.0 >= Self::ALL_STOPS
    }
}

pub(crate) struct JumpTable {
    flags: PaddedGrid,
    /// The free blocks that stop a straight jump. A taut path bends only at these.
    pub bends: BitGrid,
    /// The 8 arrays of bits, one after another, and then padding for a read of 8 bytes.
    stops: Vec<u8>,
    orders: [BitOrder; 8],
}

reusing_clone!([] JumpTable { flags, bends, stops, orders });

/// A numbering of the blocks, with their rim, that rises by 1 with each step in one direction.
#[derive(Clone, Copy, Default)]
struct BitOrder {
    per_x: i32,
    per_y: i32,
    at_origin: i32,
}

impl BitOrder {
    fn new(rect: Rect, [dx, dy]: [i32; 2]) -> Self {
        let (width, height) = (rect.right + 3, rect.top + 3);
        // First for a direction that rises. Diagonals run along the shorter side, so that a number
        // is negative by less than the area, and wraps round to a place that is free.
        let (per_x, per_y) = match (dx, dy) {
            (_, 0) => (1, width),
            (0, _) => (height, 1),
            _ if height <= width => (height, 1 - height),
            _ => (1 - width, width),
        };
        let mirrored = |per_step: i32, step: i32, last: i32| {
            if step < 0 { (-per_step, per_step * (last + 1)) } else { (per_step, per_step) }
        };
        let (x, y) = (mirrored(per_x, dx, rect.right), mirrored(per_y, dy, rect.top));
        Self { per_x: x.0, per_y: y.0, at_origin: x.1 + y.1 }
    }
}

impl JumpTable {
    /// All walls.
    pub fn new(rect: Rect) -> Self {
        let (flags, mut bends) = (PaddedGrid::new(rect, Flags::WALL), BitGrid::new());
        bends.reset(rect);
        let stops = vec![u8::MAX; flags.values.len() + 8];
        let orders = per_axis(|way| BitOrder::new(rect, NEIGHBOUR_OFFSETS[way]));
        Self { flags, bends, stops, orders }
    }

    /// `index` is the block's in any [`PaddedGrid`].
    #[inline(always)]
    pub fn flags(&self, index: usize) -> Flags {
        Flags(self.flags.values[index])
    }

    #[inline(always)]
    fn bit(&self, Coord { x, y }: Coord, way: usize) -> usize {
        let (order, area) = (self.orders[way], self.flags.values.len());
        let number = x * order.per_x + y * order.per_y + order.at_origin;
        (number + (number >> 31 & area as i32)) as usize + way * area
    }

    /// How many steps a jump from a free block takes, up to and including the block that stops it.
    #[inline(always)]
    pub fn jump(&self, from: Coord, way: usize) -> i32 {
        let start = self.bit(from, way);
        let mut next = start + 1;
        loop {
            let bytes = self.stops[next / 8..].first_chunk().expect("the bits are padded");
            let word = u64::from_le_bytes(*bytes) >> (next % 8);
            if word != 0 {
                return (next - start) as i32 + word.trailing_zeros() as i32;
            }
            next += 56;
        }
    }

    #[inline(always)]
    fn set_stop(&mut self, at: Coord, way: usize, stops: bool) {
        let bit = self.bit(at, way);
        let byte = &mut self.stops[bit / 8];
        *byte = *byte & !(1 << (bit % 8)) | u8::from(stops) << (bit % 8);
    }

    /// Follows a change of the costs within some rectangles.
    pub fn repair(&mut self, costs: &PaddedGrid, changed: &[Rect]) {
        let around = |rect: &Rect| rect.grown(1).intersection(&costs.rect);
        for rect in changed {
            around(rect).coords().for_each(|at| self.update_stops(costs, at));
        }
        for rect in changed {
            (0..4).for_each(|way| self.update_jumps(around(rect), way));
        }
    }

    /// All that depends on a block's own neighbours.
    fn update_stops(&mut self, costs: &PaddedGrid, at: Coord) {
        let index = costs.index_of(at);
        let (own, around) = (costs.values[index], costs.around(index));
        let mut stops = 0;
        if own == 0 || around.iter().any(|&cost| cost != own && cost != 0) {
            stops = Flags::ALL_STOPS;
        }
        for diagonal in 4..8 {
            // Just past a wall's corner, a jump along either of its faces may turn.
            let [a, b] = sides_of(diagonal);
            if around[diagonal] == 0 && around[a] != 0 && around[b] != 0 {
                stops |= 0x10 << (a ^ 2) | 0x10 << (b ^ 2);
            }
        }
        let old = self.flags(index);
        self.flags.values[index] = match stops {
            _ if own == 0 => Flags::WALL,
            Flags::ALL_STOPS => stops,
            _ => stops | old.jumps(),
        };
        for way in ones(u64::from((old.0 ^ stops) >> 4)) {
            self.set_stop(at, way, !old.stops(way));
        }
        if self.bends.contains(at) != (own != 0 && stops != 0) {
            self.bends.flip(at);
        }
        for diagonal in 4..8 {
            let [a, b] = sides_of(diagonal);
            self.update_diagonal(at, index, diagonal, (around[a ^ 2] == 0) | (around[b ^ 2] == 0));
        }
    }

    /// `cuts_corner` says whether the diagonal step into the block does.
    #[inline(always)]
    fn update_diagonal(&mut self, at: Coord, index: usize, diagonal: usize, cuts_corner: bool) {
        let ([a, b], flags) = (sides_of(diagonal), self.flags(index));
        let finds_jump_point = flags.jumps() & (1 << a | 1 << b) != 0;
        self.set_stop(at, diagonal, flags.stops_all() | cuts_corner | finds_jump_point);
    }

    /// Whether a straight jump finds a jump point depends on the block ahead. So each line through
    /// the rectangle is walked backwards, and on beyond it for as long as the answer changes.
    fn update_jumps(&mut self, rect: Rect, way: usize) {
        let (front, depth) = match way {
            0 => (Rect { left: rect.right, ..rect }, rect.right - rect.left),
            1 => (Rect { bottom: rect.top, ..rect }, rect.top - rect.bottom),
            2 => (Rect { right: rect.left, ..rect }, rect.right - rect.left),
            _ => (Rect { top: rect.bottom, ..rect }, rect.top - rect.bottom),
        };
        let offsets = self.flags.offsets();
        let [offset, to_left] = [offsets[way], offsets[(way + 1) % 4]];
        let leads_on = |flags: Flags| !flags.is_wall() & (flags.0 & 0x11 << way != 0);
        for mut at in front.coords() {
            let mut index = self.flags.index_of(at);
            let mut finds = leads_on(self.flags(index.wrapping_add_signed(offset)));
            for walked in 0.. {
                let mut flags = self.flags(index);
                if !flags.stops_all() && finds != (flags.jumps() & 1 << way != 0) {
                    flags.0 ^= 1 << way;
                    self.flags.values[index] = flags.0;
                    let is_wall = |offset| self.flags(index.wrapping_add_signed(offset)).is_wall();
                    let (behind, left, right) =
                        (is_wall(-offset), is_wall(to_left), is_wall(-to_left));
                    self.update_diagonal(at, index, 4 + way, behind | right);
                    self.update_diagonal(at, index, 4 + (way + 3) % 4, behind | left);
                } else if walked > depth {
                    break;
                }
                finds = leads_on(flags);
                (at, index) = (at.stepped(way, -1), index.wrapping_add_signed(-offset));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.flags.bytes() + self.bends.bytes() + bytes(&self.stops)
    }
}
