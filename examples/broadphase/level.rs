//! A scene from a map: its walls, and boxes that bounce about its open ground.

use std::path::Path;
use std::rc::Rc;

use sectorgrid::prelude::*;

use crate::common::failure::Failure;
use crate::common::map::Map;
use crate::common::random::Random;
use crate::scene::Scene;

/// Movers are this far apart on average, as in the generated scenes, or further.
const SPACING: f32 = 20.0;
const MOST_WALLS: usize = 1_000_000;

#[derive(Clone)]
pub struct Level {
    map: Rc<Map>,
    /// The side of a map's cell.
    tile: f32,
    walls: Rc<[Aabb2]>,
    movers: Vec<Aabb2>,
    motions: Vec<Motion>,
}

#[derive(Clone)]
struct Motion {
    position: [f32; 2],
    velocity: [f32; 2],
    half: [f32; 2],
}

impl Level {
    pub fn read(path: &Path, movers: usize) -> Result<Self, Failure> {
        let map = Map::read(path)?;
        let cells = (0..).zip(map.rows().rev().flatten());
        let open: Vec<u32> = cells.filter(|(_, is_wall)| !**is_wall).map(|cell| cell.0).collect();
        if open.is_empty() {
            return Err(Failure::in_file(path.display(), "the map has no open ground"));
        }
        // A small map is enlarged, or a crowd would be nothing but pairs.
        let tile = SPACING * (movers as f32 / open.len() as f32).sqrt().max(1.0);
        let walls: Rc<[_]> = walls(&map, tile).take(MOST_WALLS + 1).collect();
        if walls.len() > MOST_WALLS {
            let cause = format!("the map has over {MOST_WALLS} runs of wall: use a smaller one");
            return Err(Failure::in_file(path.display(), cause));
        }
        let mut random = Random::new(movers as u64);
        let motion = |_| {
            let cell = open[random.below(open.len())];
            let corner = [cell % map.width(), cell / map.width()];
            Motion {
                position: corner.map(|low| (low as f32 + random.fraction()) * tile),
                velocity: [(); 2].map(|()| random.between(-0.5, 0.5)),
                half: [(); 2].map(|()| random.between(2.5, 7.5)),
            }
        };
        let motions: Vec<_> = (0..movers).map(motion).collect();
        let movers = motions.iter().map(|m| Aabb2::around(m.position, m.half)).collect();
        Ok(Self { map: Rc::new(map), tile, walls, movers, motions })
    }
}

/// A box for each run of walls in a row. The file's last row is at y = 0.
fn walls(map: &Map, tile: f32) -> impl Iterator<Item = Aabb2> {
    map.rows().rev().enumerate().flat_map(move |(y, row)| {
        let corner = move |x: usize, y: usize| [x as f32 * tile, y as f32 * tile];
        let mut end = 0;
        row.chunk_by(|a, b| a == b).filter_map(move |run| {
            end += run.len();
            run[0].then(|| Aabb2::new(corner(end - run.len(), y), corner(end, y + 1)))
        })
    })
}

fn is_open(map: &Map, [x, y]: [f32; 2]) -> bool {
    let is_wall = map.rows().nth_back(y as usize).and_then(|row| row.get(x as usize));
    x >= 0.0 && y >= 0.0 && is_wall == Some(&false)
}

impl Scene<2> for Level {
    fn movers(&self) -> &[Aabb2] {
        &self.movers
    }

    fn fixed(&self) -> &[Aabb2] {
        &self.walls
    }

    /// Only a mover's centre is kept out of the walls, so its box does touch them.
    fn step(&mut self) {
        for (aabb, motion) in self.movers.iter_mut().zip(&mut self.motions) {
            for axis in 0..2 {
                let mut ahead = motion.position;
                ahead[axis] += motion.velocity[axis];
                if is_open(&self.map, ahead.map(|value| value / self.tile)) {
                    motion.position = ahead;
                } else {
                    motion.velocity[axis] *= -1.0;
                }
            }
            *aabb = Aabb2::around(motion.position, motion.half);
        }
    }
}
