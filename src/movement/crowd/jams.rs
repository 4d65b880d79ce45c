//! Putting tolls on the ground where agents hold, and on doors where they queue.
//!
//! A queue's toll is on its door alone. One on the ground under it would send those at the back
//! wandering round it, to no gain.

use super::gathering::floor_area;
use super::motion::JAM_BEATS;
use super::record::{Record, Scale, State};
use super::simulation::Simulation;
use crate::geometry::{Aabb2, Groups, Shape};
use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{Door, TILE, blocks_of, corner_of, corner_of_tile, tile_of};
use crate::movement::routes::TileTolls;
use crate::support::float::lesser;
use glam::Vec2;

/// A sweep over the tiles starts once in about this many beats, and measures so many in a step.
const SWEEP_BEATS: f32 = 8.0;
const TILES_A_STEP: usize = 4;

/// A door's queue is those who are stuck within this many sectors, and face it.
const QUEUE_REACH: i32 = 8;

/// They are summed over patches of this many sectors a side.
const PATCH: f32 = 4.0;
const PATCHES: usize = (TILE + 2 * QUEUE_REACH) as usize / PATCH as usize;

/// A toll changes by no less than this, since each change makes routes plan again.
const TOLL_STEP: u8 = 8;
const HOLDER_TOLL: u8 = 255;

/// The stuck agents of a patch. The sums are whole numbers, so that their order does not matter.
#[derive(Clone, Copy, Default)]
struct Queue {
    /// In 1/65,536 of a sector.
    area: u64,
    heading: [i64; 2],
}

type Queues = [[Queue; PATCHES]; PATCHES];

impl Simulation {
    pub fn measure_jams(&mut self, scale: &Scale) {
        if self.next_jammed_tile == u32::MAX
            && self.router.now.is_multiple_of(self.jam_period.into())
        {
            self.next_jammed_tile = 0;
        }
        for _ in 0..TILES_A_STEP {
            let Some(index) = self.jammed_tiles.next_from(self.next_jammed_tile as usize) else {
                self.next_jammed_tile = u32::MAX;
                return;
            };
            self.next_jammed_tile = index as u32 + 1;
            let tile = self.router.tiling.tile_at(index);
            let tolls = self.measure_tile(tile, scale);
            // Nobody reports that a jam has cleared, so its tile is measured until it has.
            if tolls.as_flattened().iter().all(|&toll| toll == 0 || toll == HOLDER_TOLL) {
                self.jammed_tiles.remove(index);
            } else if tolls != *self.router.tolls(tile) {
                // A door may run on into the next tiles.
                let corner = corner_of_tile(tile);
                self.note_jammed(Rect::of(corner).including(corner.stepped(4, TILE)));
            }
            self.router.set_tolls(&self.map, tile, &tolls, self.orders.destinations());
        }
    }

    fn measure_tile(&self, tile: Coord, scale: &Scale) -> TileTolls {
        let (mut tolls, queues) = self.count_agents(tile, scale);
        let (walls, corner) = (self.map.config_space_of_width(1).walls, corner_of_tile(tile));
        let old = |at: Coord| {
            self.router.tolls(tile_of(at))[(at.y % TILE) as usize][(at.x % TILE) as usize]
        };
        let sectors = blocks_of(tile, &self.map.layout().rect());
        for sector in sectors.coords() {
            let toll = &mut tolls[(sector.y - corner.y) as usize][(sector.x - corner.x) as usize];
            if let (0, Some(door)) = (*toll, walls.door_at(sector)) {
                let last = Some(old(door.start)).filter(|&toll| toll != HOLDER_TOLL).unwrap_or(0);
                // A door must cost the same all across, so the tile in which it starts decides.
                let is_own = sectors.contains(door.start);
                *toll =
                    if is_own { next_toll(last, wait_at(&door, &queues, corner)) } else { last };
            }
        }
        tolls
    }

    /// The tolls of the holders in a tile, and the queues in and around it.
    fn count_agents(&self, tile: Coord, scale: &Scale) -> (TileTolls, Queues) {
        let (corner, reach) = (corner_of(corner_of_tile(tile)).as_vec2(), QUEUE_REACH as f32);
        let [min, max] = [-reach, TILE as f32 + reach]
            .map(|offset| scale.origin + (corner + offset) * scale.size);
        let (mut tolls, mut queues) = (TileTolls::default(), Queues::default());
        self.bodies.touching(Shape::from(Aabb2::new(min, max)), Groups::ALL).for_each(|id| {
            let record = &self.records[self.row(id)];
            let (at, radius) =
                (scale.position(record.position) - corner, scale.radius(record.radius));
            if record.state == State::Holding {
                cover(&mut tolls, at, radius);
            } else if record.state == State::Moving && record.stuck > 0.5 * JAM_BEATS {
                let [x, y] =
                    ((at + reach) / PATCH).to_array().map(|at| (at as usize).min(PATCHES - 1));
                let (queue, heading) =
                    (&mut queues[y][x], record.wanted.normalize_or_zero() * 256.0);
                queue.area += (floor_area(radius) * 65_536.0) as u64;
                queue.heading = [0, 1].map(|axis| queue.heading[axis] + heading[axis] as i64);
            }
        });
        (tolls, queues)
    }

    /// An agent is stuck, perhaps before a door.
    pub fn note_jam(&mut self, row: usize, scale: &Scale) {
        let Record { position, radius, speed, .. } = self.records[row];
        self.note_jammed(Rect::of(self.map.layout().axes.clamped(position)).grown(QUEUE_REACH / 2));
        let steps = SWEEP_BEATS * scale.radius(radius) / scale.stride(speed);
        self.jam_period = (steps as u8).clamp(8, 64);
    }
}

/// How far an agent could walk in the time that the queue at a door takes to pass.
fn wait_at(door: &Door, queues: &Queues, corner: Coord) -> u8 {
    let middle = (door.middle() - corner_of(corner)).as_vec2() + QUEUE_REACH as f32;
    let mut area = 0;
    for (index, queue) in
        queues.as_flattened().iter().enumerate().filter(|(_, queue)| queue.area > 0)
    {
        let offset =
            middle - (Vec2::new((index % PATCHES) as f32, (index / PATCHES) as f32) + 0.5) * PATCH;
        let faces = offset.dot(Vec2::from(queue.heading.map(|part| part as f32))) > 0.0;
        if offset.length() < if faces { QUEUE_REACH as f32 + PATCH / 2.0 } else { PATCH } {
            area += queue.area;
        }
    }
    lesser(area as f32 / 65_536.0 / door.width as f32, 240.0) as u8
}

/// A toll follows the wait slowly, so that a queue turns to another door from its edge inwards.
fn next_toll(last: u8, wait: u8) -> u8 {
    if wait >= last.saturating_add(TOLL_STEP + last / 4) {
        last + TOLL_STEP
    } else if wait < last / 2 {
        last.saturating_sub(TOLL_STEP.max(last / 8))
    } else {
        last
    }
}

/// Marks the sector that a holder's centre is in, and those whose middle it blocks. One that is
/// much smaller than a sector blocks none.
fn cover(tolls: &mut TileTolls, centre: Vec2, radius: f32) {
    let span =
        |at: f32| (at - radius - 0.5) as usize..((at + radius + 1.5) as usize).min(TILE as usize);
    for (y, x) in span(centre.y).flat_map(|y| span(centre.x).map(move |x| (y, x))) {
        let offset = Vec2::new(x as f32, y as f32) + 0.5 - centre;
        if radius >= 0.2 && (offset.abs().max_element() <= 0.5 || offset.length() < radius + 0.3) {
            tolls[y][x] = HOLDER_TOLL;
        }
    }
}
