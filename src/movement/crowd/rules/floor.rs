//! Finding room round a goal, by a flood fill of its blocks.
//!
//! In the open, places lie on a hexagonal lattice, which packs discs best. Beside a wall they lie
//! square with it.

use crate::grid::{Coord, Rect, without_corner_cuts};
use crate::movement::crowd::orders::Spot;
use crate::movement::crowd::settings::{AVOIDED_COST, PLACE_SPACING};
use crate::movement::crowd::storage::{DiscHash, Entry, Slot};
use crate::movement::nav_grid::{ConfigSpace, NavGrid};
use crate::support::bits::{ones, pack};
use crate::support::float::{greater, lesser};
use crate::support::memory::bytes;
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::{SQRT_2, TAU};

/// A flood goes at most so many blocks from the goal, along either axis.
const REACH: i32 = 128;

/// Steps in 8 directions are up to this many times longer than the straight line.
const OCTILE_ERROR: f32 = 1.0824;

/// More than the distance from a block's centre to a position in it, and as much again for the goal.
const BLOCK_ERROR: f32 = 1.42;

/// The rows of a hexagonal lattice are this share of its spacing apart.
const ROW_HEIGHT: f32 = 0.866_025_4;

/// In sectors.
const MIN_SPACING: f32 = 1.0 / 16.0;

/// What places are wanted.
pub(super) struct Plan<'a> {
    pub space: &'a ConfigSpace<'a>,
    /// It is in a free block, and the disc fits there.
    pub centre: Vec2,
    pub radius: f32,
    pub count: usize,
    pub is_free: &'a dyn Fn(Vec2) -> bool,
}

pub(super) struct Survey {
    /// The walk from the centre to the nearest free place.
    pub rim: f32,
    /// Whether the flood met no wall, and no other ground.
    pub is_open: bool,
}

#[derive(Default)]
pub(super) struct Floor {
    /// The blocks that a flood may reach, and the walk to each. That is infinite between floods.
    window: Option<Rect>,
    walks: Vec<f32>,
    reached: Vec<u32>,
    /// The bits of a walk, with the index of a block or a candidate.
    front: BinaryHeap<Reverse<u64>>,
    nearest: BinaryHeap<Reverse<u64>>,
    candidates: Vec<Vec2>,
    chosen: DiscHash,
    /// How many blocks and candidates have been looked at since the last plan began.
    pub work: i64,
}

impl Floor {
    pub fn reserve(&mut self, map: &NavGrid, members: usize) {
        let sides = [map.layout().columns(), map.layout().rows()]
            .map(|side| side.min(2 * REACH as u32 + 1));
        self.walks.resize(self.walks.len().max((sides[0] * sides[1]) as usize), f32::INFINITY);
        let room = 4 * members + 512;
        self.reached.reserve(room.saturating_sub(self.reached.len()));
        self.candidates.reserve(room.saturating_sub(self.candidates.len()));
        for heap in [&mut self.front, &mut self.nearest] {
            heap.reserve(room.saturating_sub(heap.len()));
        }
        self.chosen.reserve(2 * members + 64);
    }

    fn index(&self, block: Coord) -> Option<usize> {
        let window = self.window.filter(|window| window.contains(block))?;
        Some(
            ((block.y - window.bottom) * (window.right - window.left + 1) + block.x - window.left)
                as usize,
        )
    }

    fn begin(&mut self, start: Coord) {
        self.reached.drain(..).for_each(|index| self.walks[index as usize] = f32::INFINITY);
        self.front.clear();
        self.reach(start, 0.0);
    }

    fn reach(&mut self, block: Coord, walk: f32) {
        let Some(index) = self.index(block).filter(|&index| walk < self.walks[index]) else {
            return;
        };
        if std::mem::replace(&mut self.walks[index], walk) == f32::INFINITY {
            self.reached.push(index as u32);
        }
        self.front.push(Reverse(pack(walk.to_bits(), index as u32)));
    }

    /// The next block, its walk, and whether all around it is free and costs `ground`.
    fn next(&mut self, space: &ConfigSpace, ground: u8) -> Option<(Coord, f32, bool)> {
        let (window, costs) = (self.window?, &space.blocks.costs);
        let (index, walk) = loop {
            let Reverse(key) = self.front.pop()?;
            if self.walks[key as u32 as usize].to_bits() == (key >> 32) as u32 {
                break (key as u32 as i32, self.walks[key as u32 as usize]);
            }
        };
        let columns = window.right - window.left + 1;
        let block = Coord::new(window.left + index % columns, window.bottom + index / columns);
        let around = costs.beside(block);
        let free = (0..8).fold(0, |free, way| free | u64::from(around[way] != 0) << way);
        for way in ones(without_corner_cuts(free)) {
            let is_avoided = u16::from(around[way]) >= AVOIDED_COST * u16::from(ground);
            let weight = if is_avoided { f32::from(around[way]) / f32::from(ground) } else { 1.0 };
            self.reach(block.stepped(way, 1), walk + [1.0, SQRT_2][way / 4] * weight);
        }
        self.work += 2;
        Some((
            block,
            walk,
            around
                .iter()
                .all(|&cost| cost != 0 && u16::from(cost) < AVOIDED_COST * u16::from(ground)),
        ))
    }

    /// Replaces `spots` with the free places that are nearest on foot, each with its walk as its
    /// lateness. Round places that are taken, there is a ring more than the plan counts.
    pub fn find_spots(&mut self, plan: &Plan, spots: &mut Vec<Spot>) -> Survey {
        let (space, spacing) = (plan.space, greater(PLACE_SPACING * plan.radius, MIN_SPACING));
        let mut survey = Survey { rim: 0.0, is_open: true };
        spots.clear();
        self.work = 0;
        let Some(start) = space.block_near(plan.centre.as_dvec2()) else { return survey };
        let window = Rect::of(start).grown(REACH).intersection(&space.blocks.costs.rect);
        self.walks.resize(self.walks.len().max(window.area() as usize), f32::INFINITY);
        self.window = Some(window);
        self.begin(start);
        self.chosen.clear();
        self.nearest.clear();
        self.candidates.clear();
        self.offer(plan.centre, 0.0);
        // A coarse lattice would leave wide gaps round those who are there already.
        let has_lattice = spacing < 1.5 || (plan.is_free)(plan.centre);
        let mut wanted = plan.count;
        loop {
            let next = self.next(space, space.blocks.costs[start]);
            // No later block has a candidate that is nearer than this.
            let sure = next.map_or(f32::INFINITY, |(_, walk, _)| {
                greater(walk / OCTILE_ERROR - BLOCK_ERROR, 0.0)
            });
            while let Some(&Reverse(key)) =
                self.nearest.peek().filter(|key| f32::from_bits((key.0 >> 32) as u32) <= sure)
            {
                self.nearest.pop();
                let (position, walk) =
                    (self.candidates[key as u32 as usize], f32::from_bits((key >> 32) as u32));
                self.work += 2;
                if (plan.is_free)(position)
                    && !self.chosen.any_near(position, 0.99 * plan.radius, &mut |_| true)
                {
                    if spots.is_empty() {
                        (survey.rim, wanted) = (walk, wanted + (TAU * walk / spacing) as usize);
                    }
                    self.chosen.insert(Entry { position, radius: plan.radius, owner: Slot(0) });
                    spots.push(Spot { position, lateness: walk });
                    if spots.len() == wanted {
                        return survey;
                    }
                }
            }
            let Some((block, walk, is_open)) = next else { return survey };
            survey.is_open &= is_open;
            self.offer_block(
                plan,
                block,
                walk / OCTILE_ERROR - BLOCK_ERROR,
                is_open && has_lattice,
                spacing,
            );
        }
    }

    fn offer(&mut self, position: Vec2, walk: f32) {
        self.nearest.push(Reverse(pack(walk.to_bits(), self.candidates.len() as u32)));
        self.candidates.push(position);
    }

    /// None of its candidates is nearer on foot than `least`.
    fn offer_block(&mut self, plan: &Plan, block: Coord, least: f32, is_open: bool, spacing: f32) {
        let low = plan.space.centre_of(block).as_vec2() - 0.5;
        let mut offer =
            |position: Vec2| self.offer(position, greater(position.distance(plan.centre), least));
        if !is_open {
            let side = (spacing.recip() as u32).max(1);
            let at = |n: u32| Vec2::new((n % side) as f32, (n / side) as f32) + 0.5;
            return (0..side * side).for_each(|n| offer(low + at(n) / side as f32));
        }
        let span = |low: f32, step: f32| ceil(low / step)..ceil((low + 1.0) / step);
        for row in span(low.y - plan.centre.y, spacing * ROW_HEIGHT) {
            let shift = 0.5 * spacing * (row & 1) as f32;
            for column in span(low.x - plan.centre.x - shift, spacing) {
                offer(
                    plan.centre
                        + Vec2::new(
                            column as f32 * spacing + shift,
                            row as f32 * spacing * ROW_HEIGHT,
                        ),
                );
            }
        }
    }

    /// Visits the spots of the last plan, each with its walk from a position.
    pub fn visit_walks(
        &mut self,
        space: &ConfigSpace,
        from: Vec2,
        is_open: bool,
        spots: &mut [Spot],
        visit: impl Fn(&mut Spot, f32),
    ) {
        let start = space
            .block_near(from.as_dvec2())
            .filter(|&start| !is_open && self.index(start).is_some());
        let Some(start) = start else {
            return spots.iter_mut().for_each(|spot| visit(spot, spot.position.distance(from)));
        };
        self.begin(start);
        for spot in spots {
            let straight = spot.position.distance(from);
            let index = space
                .block_near(spot.position.as_dvec2())
                .and_then(|block| self.index(block))
                .unwrap_or(0);
            while self.walks[index] == f32::INFINITY && self.next(space, u8::MAX).is_some() {}
            visit(
                spot,
                greater(straight, lesser(self.walks[index], 1e4) / OCTILE_ERROR - BLOCK_ERROR),
            );
        }
    }

    pub fn bytes(&self) -> usize {
        let heaps = 8 * (self.front.capacity() + self.nearest.capacity());
        bytes(&self.walks)
            + bytes(&self.reached)
            + bytes(&self.candidates)
            + heaps
            + self.chosen.bytes()
    }
}

fn ceil(value: f32) -> i32 {
    value as i32 + i32::from((value as i32 as f32) < value)
}
