//! Watching a crowd as it plays a stage.

use super::Walkers;
use super::stages::Stage;
use glam::{Vec2, vec2};
use sectorgrid::prelude::*;

/// The share of moves that may turn back on the one before.
pub const MAX_JITTER: f32 = 0.08;

/// What a crowd should never do much of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    /// The deepest overlap over the smaller radius: in any step, and in the last.
    pub overlap: f32,
    pub last_overlap: f32,
    /// The deepest that anyone has been in a wall.
    pub wall_entry: f32,
    /// The moves of over a tenth of a stride, and those of them that turned back on such a move.
    pub moves: u64,
    pub reversals: u64,
}

pub struct Watch<'a, W> {
    pub stage: &'a Stage,
    pub walkers: W,
    pub positions: Vec<Vec2>,
    /// In the last step.
    pub moves: Vec<Vec2>,
    pub faults: Faults,
    steps: u32,
    radii: Vec<f32>,
    /// The agents by x.
    sorted: Vec<usize>,
}

impl<'a, W: Walkers> Watch<'a, W> {
    pub fn new(stage: &'a Stage) -> Self {
        let (positions, radii): (Vec<_>, _) =
            stage.agents().map(|(at, squad)| (at, squad.radius)).unzip();
        let (moves, sorted) = (vec![Vec2::ZERO; positions.len()], (0..positions.len()).collect());
        Self {
            stage,
            walkers: W::start(stage),
            positions,
            moves,
            faults: Faults::default(),
            steps: 0,
            radii,
            sorted,
        }
    }

    pub fn time(&self) -> f32 {
        self.steps as f32 * self.stage.gait.time_step
    }

    pub fn count(&self, test: impl Fn(usize) -> bool) -> usize {
        (0..self.positions.len()).filter(|&agent| test(agent)).count()
    }

    /// Steps until `is_done`, and returns the time. That is infinite if it reaches the limit first.
    pub fn until(&mut self, limit: f32, mut is_done: impl FnMut(&Self) -> bool) -> f32 {
        while self.time() < limit {
            self.walkers.step(self.stage.gait.time_step);
            self.steps += 1;
            self.note_moves();
            self.note_overlaps();
            if is_done(self) {
                return self.time();
            }
        }
        f32::INFINITY
    }

    fn note_moves(&mut self) {
        let least = 0.1 * self.stage.gait.speed * self.stage.gait.time_step;
        for agent in 0..self.positions.len() {
            let position = self.walkers.position(agent);
            let (motion, last) = (position - self.positions[agent], self.moves[agent]);
            assert!(motion.is_finite());
            if motion.length() > least {
                self.faults.moves += 1;
                self.faults.reversals += u64::from(last.length() > least && motion.dot(last) < 0.0);
            }
            if motion != Vec2::ZERO {
                let depth = depth_in_walls(&self.stage.walls, position, self.radii[agent]);
                self.faults.wall_entry = self.faults.wall_entry.max(depth);
            }
            (self.positions[agent], self.moves[agent]) = (position, motion);
        }
    }

    fn note_overlaps(&mut self) {
        let (positions, radii) = (&self.positions, &self.radii);
        self.sorted.sort_by(|&a, &b| positions[a].x.total_cmp(&positions[b].x));
        let (widest, mut deepest) = (radii.iter().copied().fold(0.0, f32::max), 0.0f32);
        let discs: Vec<_> =
            self.sorted.iter().map(|&agent| (positions[agent], radii[agent])).collect();
        for (nth, &(a, own)) in discs.iter().enumerate() {
            for &(b, other) in discs[nth + 1..].iter().take_while(|(b, _)| b.x - a.x < own + widest)
            {
                if (a.y - b.y).abs() < own + other {
                    deepest = deepest.max((own + other - a.distance(b)) / own.min(other));
                }
            }
        }
        (self.faults.last_overlap, self.faults.overlap) =
            (deepest, deepest.max(self.faults.overlap));
    }
}

/// Beyond the map, all is wall.
pub fn depth_in_walls(walls: &Grid<bool>, centre: Vec2, radius: f32) -> f32 {
    let (low, high) = ((centre - radius).floor().as_ivec2(), (centre + radius).floor().as_ivec2());
    let tiles = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| [x, y]));
    let corners = tiles
        .filter(|&tile| walls.get(tile) != Some(&false))
        .map(|[x, y]| vec2(x as f32, y as f32));
    corners
        .map(|corner| radius - centre.distance(centre.clamp(corner, corner + 1.0)))
        .fold(0.0, f32::max)
}
