//! A short path among discs and walls, by A* on a small grid that is much finer than the agent.

use crate::grid::Coord;
use crate::movement::crowd::orders::Waypoints;
use crate::movement::crowd::scale::{cell_at, corner_at};
use crate::movement::nav_grid::ConfigSpace;
use crate::support::float::{greater, lesser};
use crate::support::memory::bytes;
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The grid has this many points a side.
const SIDE: i32 = 48;
const POINTS: usize = (SIDE * SIDE) as usize;

/// The cost of a straight step and of a diagonal one, on open ground.
const STEPS: [u32; 2] = [10, 14];

/// A point's weight multiplies the cost of a step to it. Nothing enters one that has this.
pub(super) const SOLID: u8 = u8::MAX;

/// Dear ground weighs no more than this, so it is crossed where there is no other way.
const MAX_GROUND_WEIGHT: u8 = 8;

const NO_WAY: u8 = 8;

#[derive(Clone, Copy)]
struct Point {
    cost: u32,
    /// What the discs add to its weight, and what its ground weighs, which is 0 until it is known.
    discs: u8,
    ground: u8,
    /// The direction of the step that led here.
    way: u8,
    is_closed: bool,
}

const UNREACHED: Point =
    Point { cost: u32::MAX, discs: 0, ground: 0, way: NO_WAY, is_closed: false };

pub(super) struct ShortPath {
    points: [Point; POINTS],
    open: BinaryHeap<Reverse<u64>>,
    /// The obstacles beside the start, each with the distance to keep from it.
    beside: Vec<(Vec2, f32)>,
    /// The lines between those of them that are too close to pass between. The grid is too coarse
    /// to tell that of a gap that nearly fits, and an agent that is wedged in one would try it for ever.
    barriers: Vec<[Vec2; 2]>,
    /// In sectors: where the first point is, the distance between two, and where the agent is.
    origin: Vec2,
    spacing: f32,
    start: Vec2,
    /// How many points the last search reached.
    pub work: i64,
}

impl Default for ShortPath {
    fn default() -> Self {
        let open = BinaryHeap::with_capacity(POINTS);
        Self {
            points: [UNREACHED; POINTS],
            open,
            beside: Vec::with_capacity(16),
            barriers: Vec::with_capacity(64),
            origin: Vec2::ZERO,
            spacing: 1.0,
            start: Vec2::ZERO,
            work: 0,
        }
    }
}

/// Where a search is to end. It takes a point within a disc only if it finds no other.
pub(super) struct Target<'a> {
    pub accepts: &'a dyn Fn(Vec2) -> bool,
    /// A position that draws the search.
    pub aim: Option<Vec2>,
    /// Failing that, any point will do that is this much nearer to the aim than the start is.
    pub least_gain: f32,
}

fn index(at: Coord) -> Option<usize> {
    (at.x.min(at.y) >= 0 && at.x.max(at.y) < SIDE).then(|| (at.y * SIDE + at.x) as usize)
}

fn coordinates(index: usize) -> Coord {
    Coord::new(index as i32 % SIDE, index as i32 / SIDE)
}

impl ShortPath {
    /// The distance between points for an agent. It is a power of two, so the middle of every passage
    /// between walls is on the grid.
    pub fn spacing_for(radius: f32) -> f32 {
        lesser(f32::from_bits(greater(radius, 0.125).to_bits() & 0x7f80_0000), 0.5)
    }

    /// How far from its middle the grid reaches.
    pub fn reach_for(radius: f32) -> f32 {
        Self::spacing_for(radius) * (SIDE / 2) as f32
    }

    /// Clears the grid, and puts its middle at a position.
    pub fn begin(&mut self, start: Vec2, radius: f32, middle: Vec2) {
        (self.start, self.spacing) = (start, Self::spacing_for(radius));
        self.origin =
            (corner_at(cell_at(middle / self.spacing)) - (SIDE / 2) as f32) * self.spacing;
        self.points.fill(UNREACHED);
        self.beside.clear();
        self.barriers.clear();
        self.work = 32;
    }

    /// Adds weight to the points within a distance of a centre. One that the start is within reaches
    /// only up to that.
    pub fn add_disc(&mut self, centre: Vec2, distance: f32, weight: u8) {
        let (centre, distance) = (
            (centre - self.origin) / self.spacing,
            lesser(distance, centre.distance(self.start)) / self.spacing,
        );
        let [low, high] = [centre - distance + 1.0, centre + distance]
            .map(|at| cell_at(at.clamp(Vec2::ZERO, Vec2::splat((SIDE - 1) as f32))));
        for y in low.y..high.y + 1 {
            for x in low.x..high.x + 1 {
                if corner_at(Coord::new(x, y)).distance_squared(centre) < distance * distance {
                    let discs = &mut self.points[(y * SIDE + x) as usize].discs;
                    *discs = weight.max(*discs);
                }
            }
        }
        self.work += 2;
    }

    /// A disc that does not yield at all.
    pub fn add_obstacle(&mut self, centre: Vec2, distance: f32) {
        self.add_disc(centre, distance, SOLID);
        if centre.distance(self.start) < distance + self.spacing {
            let joined =
                self.beside.iter().filter(|(at, own)| at.distance(centre) < own + distance);
            self.barriers.extend(joined.map(|&(at, _)| [at, centre]));
            self.beside.push((centre, distance));
        }
    }

    fn crosses_barrier(&self, from: Vec2, to: Vec2) -> bool {
        let parts = |[a, b]: [Vec2; 2], ends: [Vec2; 2]| {
            let [first, second] = ends.map(|end| (b - a).perp_dot(end - a) > 0.0);
            first != second
        };
        self.barriers
            .iter()
            .any(|&barrier| parts(barrier, [from, to]) && parts([from, to], barrier))
    }

    fn position(&self, at: Coord) -> Vec2 {
        self.origin + corner_at(at) * self.spacing
    }

    /// `own` is the cost of the ground at the start.
    fn weight(&mut self, space: &ConfigSpace, own: u8, at: Coord) -> u8 {
        let Some(index) = index(at).filter(|&index| self.points[index].discs != SOLID) else {
            return SOLID;
        };
        if self.points[index].ground == 0 {
            let position = self.position(at).as_dvec2();
            let dearness =
                (space.walls.0.get(cell_at(self.position(at))) / own).clamp(1, MAX_GROUND_WEIGHT);
            self.points[index].ground = if space.fits(position) { dearness } else { SOLID };
        }
        self.points[index].ground.saturating_add(self.points[index].discs)
    }

    pub fn search(&mut self, space: &ConfigSpace, target: &Target) -> Option<Waypoints> {
        let own = space.walls.0.get(cell_at(self.start)).max(1);
        let per_sector = STEPS[0] as f32 / self.spacing;
        let to_aim = |position: Vec2| target.aim.map_or(0.0, |aim| aim.distance(position));
        let first = cell_at((self.start - self.origin) / self.spacing);
        self.open.clear();
        for at in
            [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| Coord::new(first.x + x, first.y + y))
        {
            let position = self.position(at);
            if self.crosses_barrier(self.start, position) {
                continue;
            }
            // Wedged between two discs, the start may have no point round it that is outside both.
            index(at).into_iter().for_each(|index| {
                self.points[index].discs = self.points[index].discs.min(MAX_GROUND_WEIGHT)
            });
            if let (Some(index), true) = (index(at), self.weight(space, own, at) != SOLID) {
                self.points[index].cost = (position.distance(self.start) * per_sector) as u32;
                self.open.push(Reverse(
                    u64::from(self.points[index].cost + (to_aim(position) * per_sector) as u32)
                        << 32
                        | index as u64,
                ));
            }
        }
        let (mut least, mut nearest) = (to_aim(self.start) - target.least_gain, None);
        while let Some(Reverse(entry)) = self.open.pop() {
            let (current, at) = (entry as u32 as usize, coordinates(entry as u32 as usize));
            if std::mem::replace(&mut self.points[current].is_closed, true) {
                continue;
            }
            let position = self.position(at);
            self.work += 1;
            let is_vacant = self.points[current].discs == 0;
            if (is_vacant || nearest.is_none()) && (target.accepts)(position) {
                if is_vacant {
                    return Some(self.pull_taut(space, own, at));
                }
                nearest = Some(at);
            } else if to_aim(position) < least {
                (least, nearest) = (to_aim(position), Some(at));
            }
            for way in 0..8 {
                let next = at.stepped(way, 1);
                let Some(index) = index(next).filter(|&index| !self.points[index].is_closed) else {
                    continue;
                };
                let weight = self.weight(space, own, next);
                let cost = self.points[current].cost + STEPS[way / 4] * u32::from(weight);
                if weight != SOLID
                    && cost < self.points[index].cost
                    && !self.crosses_barrier(position, self.position(next))
                {
                    (self.points[index].cost, self.points[index].way) = (cost, way as u8);
                    let estimate = cost + (to_aim(self.position(next)) * per_sector) as u32;
                    self.open.push(Reverse(u64::from(estimate) << 32 | index as u64));
                }
            }
        }
        nearest.map(|at| self.pull_taut(space, own, at))
    }

    /// Each bend is the furthest point of the chain to `end` that the last can see.
    fn pull_taut(&mut self, space: &ConfigSpace, own: u8, end: Coord) -> Waypoints {
        let (mut chain, mut len, mut next) = ([Coord::new(0, 0); 4 * SIDE as usize], 0, Some(end));
        while let Some(at) = next {
            // A chain that is too long loses its far end.
            (chain[len % chain.len()], len) = (at, len + 1);
            let way = self.points[index(at).unwrap_or(0)].way;
            next = (way != NO_WAY).then(|| at.stepped(way.into(), -1));
        }
        let (count, mut waypoints) = (len.min(chain.len()), Waypoints::default());
        let nth = |steps: usize| chain[(len - 1 - steps) % chain.len()];
        let mut from = 0;
        loop {
            let (mut to, mut heaviest) =
                ((from + 1).min(count - 1), self.weight(space, own, nth(from)));
            while to + 1 < count {
                heaviest = heaviest.max(self.weight(space, own, nth(to)));
                if !self.has_line(space, own, [nth(from), nth(to + 1)], heaviest) {
                    break;
                }
                to += 1;
            }
            if !waypoints.push(self.position(nth(to))) || to + 1 == count {
                return waypoints;
            }
            from = to;
        }
    }

    fn has_line(
        &mut self,
        space: &ConfigSpace,
        own: u8,
        [from, to]: [Coord; 2],
        heaviest: u8,
    ) -> bool {
        let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
        !self.crosses_barrier(self.position(from), self.position(to))
            && (1..steps + 1).all(|step| {
                let at = corner_at(from)
                    + (corner_at(to) - corner_at(from)) * (step as f32 / steps as f32)
                    + 0.5;
                self.weight(space, own, cell_at(at)) <= heaviest
            })
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 8 * self.open.capacity() + bytes(&self.beside) + bytes(&self.barriers)
    }
}
