//! Pulling a chain of blocks taut, in whole numbers.
//!
//! A bend is held if a wall's corner lies inside it, or if the ground changes beside it. Any other
//! is replaced by the convex hull of the corners in the triangle that it spans, which may be none.
//! The result is the shortest line that the unit's block can slide along and that passes every
//! wall, and all other ground, on the same side as the chain.

use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::Blocks;
use crate::support::bits::ones;
use crate::support::float::{greater, lesser};

#[derive(Default)]
pub(super) struct StringPuller {
    /// The points that are still to be added, with the next one last.
    pending: Vec<Coord>,
    corners: Vec<Coord>,
}

impl StringPuller {
    /// Makes room for a short chain.
    pub fn reserve(&mut self) {
        self.corners.clear();
        self.corners.reserve(64);
        self.pending.reserve(256);
    }

    /// Two points that follow each other in the result either have ground of one cost all the way
    /// between them, or are one step apart.
    pub fn pull(&mut self, blocks: &Blocks, chain: &mut Vec<Coord>) {
        self.pending.extend(chain.drain(..).rev());
        while let Some(&next) = self.pending.last() {
            // The bends of a straight run are dropped first, which spares a triangle for each.
            if let ([.., after, _], Some(&last)) = (&self.pending[..], chain.last())
                && is_straight_on(blocks, [last, next, *after])
            {
                self.pending.pop();
                continue;
            }
            match chain[..] {
                [.., from, bend] if !is_held(blocks, [from, bend, next]) => {
                    chain.pop();
                    self.find_corners(blocks, [from, bend, next]);
                    self.wrap([from, bend, next]);
                }
                _ => chain.extend(self.pending.pop()),
            }
        }
    }

    /// Lists the bends that may be on the hull: each row's outermost in the triangle, but for its
    /// apex and its base.
    fn find_corners(&mut self, blocks: &Blocks, triangle @ [from, apex, to]: [Coord; 3]) {
        self.corners.clear();
        let sign = turn(from, apex, to).signum();
        if sign == 0 {
            return;
        }
        let counts = |at: Coord| {
            at != apex
                && sign * turn(from, apex, at) >= 0
                && sign * turn(apex, to, at) >= 0
                && sign * turn(to, from, at) > 0
        };
        let bends = &blocks.jumps.bends;
        for_each_row(triangle, |row| {
            let first = self.corners.len();
            for (word, mask) in bends.blocks(&row) {
                for bit in ones(bends.word(word, row.bottom) & mask) {
                    let at = Coord::new(word * 64 + bit as i32, row.bottom);
                    if counts(at) {
                        self.corners.truncate(first + 1);
                        self.corners.push(at);
                    }
                }
            }
        });
    }

    /// Adds the hull of the corners to the pending points, by gift wrapping from `to` back.
    fn wrap(&mut self, [from, apex, to]: [Coord; 3]) {
        let (sign, mut current) = (turn(from, apex, to).signum(), to);
        loop {
            let reach = |at: Coord| at.x.abs_diff(current.x) + at.y.abs_diff(current.y);
            let outermost = self.corners.iter().fold(from, |best, &at| {
                let outward = sign * turn(current, best, at);
                if outward > 0 || outward == 0 && reach(at) > reach(best) { at } else { best }
            });
            if outermost == from {
                return;
            }
            self.pending.push(outermost);
            current = outermost;
        }
    }
}

/// Twice the area of a triangle, which is positive if it turns left.
#[inline(always)]
fn turn(a: Coord, b: Coord, c: Coord) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x)
}

#[inline(always)]
fn is_straight_on(blocks: &Blocks, [from, bend, to]: [Coord; 3]) -> bool {
    let costs = &blocks.costs;
    turn(from, bend, to) == 0 && costs[from] == costs[bend] && costs[bend] == costs[to]
}

fn is_held(blocks: &Blocks, points @ [from, bend, to]: [Coord; 3]) -> bool {
    let (own, around) = (blocks.costs[bend], blocks.costs.beside(bend));
    if around.iter().any(|&cost| cost != own && cost != 0) {
        return !is_straight_on(blocks, points);
    }
    let sign = turn(from, bend, to).signum();
    (4..8).any(|way| {
        let corner = bend.stepped(way, 1);
        around[way] == 0 && sign * turn(from, bend, corner) > 0 && sign * turn(bend, to, corner) > 0
    })
}

/// Visits the part of each row that a triangle covers, and at most a block more at either end.
#[inline(always)]
fn for_each_row(triangle: [Coord; 3], mut visit: impl FnMut(Rect)) {
    let [a, b, c] = triangle;
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let middle = Coord::new(a.x + b.x + c.x - low.x - high.x, a.y + b.y + c.y - low.y - high.y);
    let slope =
        |from: Coord, to: Coord| f64::from(to.x - from.x) / f64::from((to.y - from.y).max(1));
    let (long, below, above) = (slope(low, high), slope(low, middle), slope(middle, high));
    let last_column = a.x.max(b.x).max(c.x);
    for y in low.y..high.y + 1 {
        let on_long = f64::from(low.x) + long * f64::from(y - low.y);
        let short = if y < middle.y { below } else { above };
        let on_short = f64::from(middle.x) + short * f64::from(y - middle.y);
        let (left, right) =
            (lesser(on_long, on_short) as i32, greater(on_long, on_short) as i32 + 1);
        visit(Rect { left, right: right.min(last_column), bottom: y, top: y });
    }
}
