//! Putting a congestion cost on the doors where agents queue.
//!
//! The cost is on the door alone. One on the ground under the queue would send those at the back
//! wandering round it, to no gain.

use crate::grid::{Coord, Rect};
use crate::movement::crowd::scale::cell_at;
use crate::movement::crowd::settings::{
    CONGESTION_INTERVAL, CONGESTION_STEP, CONGESTION_TILES, QUEUE_AREA, QUEUE_RANGE, QUEUE_TIME,
};
use crate::movement::crowd::storage::{Agents, Flags, OrderSlot};
use crate::movement::nav_grid::{
    Door, NavGrid, TILE, Tiling, blocks_of, corner_of, corner_of_tile, tile_of,
};
use crate::movement::routes::{Router, TileCongestion};
use crate::support::bits::BitSet;
use crate::support::float::lesser;
use crate::support::memory::{bytes, reusing_clone};
use glam::Vec2;

/// Those who queue are summed over patches of this many sectors a side.
const PATCH: f32 = 4.0;
const PATCHES: usize = (TILE + 2 * QUEUE_RANGE) as usize / PATCH as usize;

/// The stalled agents of a patch. The sums are whole numbers, so that their order does not matter.
#[derive(Clone, Copy, Default)]
struct Queue {
    /// In 1/65,536 of a sector.
    area: u64,
    heading: [i64; 2],
}

type Patches = [[Queue; PATCHES]; PATCHES];

pub(crate) struct Queues {
    /// The tiles whose costs may be wrong, and the next one to look at in this sweep.
    pub stale_tiles: BitSet,
    pub next_tile: Option<u32>,
    /// The steps from one sweep to the next.
    pub period: u8,
    tiling: Tiling,
}

reusing_clone!([] Queues { stale_tiles, next_tile, period, tiling });

impl Queues {
    pub fn new(map: &NavGrid) -> Self {
        let (tiling, mut stale_tiles) = (Tiling::of(map.layout().rect()), BitSet::default());
        stale_tiles.grow_to(tiling.count());
        Self { stale_tiles, next_tile: None, period: 8, tiling }
    }

    /// An agent is stalled, perhaps before a door. It walks its radius in so many steps.
    pub fn note_stall(&mut self, position: Vec2, radius_time: f32) {
        self.mark(Rect::of(cell_at(position)).grown(QUEUE_RANGE / 2));
        self.period = ((CONGESTION_INTERVAL * radius_time) as u8).clamp(8, 64);
    }

    fn mark(&mut self, sectors: Rect) {
        for tile in self.tiling.tiles_over(sectors).coords() {
            self.stale_tiles.insert(self.tiling.index_of(tile));
        }
    }

    pub fn measure(&mut self, map: &NavGrid, agents: &Agents, router: &mut Router) {
        if self.next_tile.is_none() && router.now.is_multiple_of(self.period.into()) {
            self.next_tile = Some(0);
        }
        for _ in 0..CONGESTION_TILES {
            let next = self.next_tile.and_then(|from| self.stale_tiles.next_from(from as usize));
            self.next_tile = next.map(|index| index as u32 + 1);
            let Some(index) = next else { return };
            let tile = self.tiling.tile_at(index);
            let costs = measure_tile(tile, map, agents, router);
            // Nobody reports that a queue has cleared, so its tile is measured until it has.
            if costs == TileCongestion::default() {
                self.stale_tiles.remove(index);
            } else if costs != *router.congestion(tile) {
                // A door may run on into the next tiles.
                let corner = corner_of_tile(tile);
                self.mark(Rect::of(corner).including(corner.stepped(4, TILE)));
            }
            router.set_congestion(map, tile, &costs);
        }
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.stale_tiles.words)
    }
}

fn measure_tile(tile: Coord, map: &NavGrid, agents: &Agents, router: &Router) -> TileCongestion {
    let (mut costs, mut patches) = (TileCongestion::default(), None);
    let (corner, sectors) = (corner_of_tile(tile), blocks_of(tile, &map.layout().rect()));
    let mut classes = [false; 256];
    router.surfaces.iter().for_each(|surface| classes[surface.key.class.index()] = true);
    let in_use = map.classes().map(|(id, _)| id).filter(|id| classes[id.index()]);
    let walls =
        in_use.filter_map(|id| map.for_class(id).walls()).filter(|walls| !walls.0.is_even());
    // Where classes have different doors on one sector, the last one's cost stands.
    let doors = walls
        .flat_map(|walls| sectors.coords().filter_map(move |at| Some((at, walls.door_at(at)?))));
    for (sector, door @ Door { start, .. }) in doors {
        let last =
            router.congestion(tile_of(start))[(start.y % TILE) as usize][(start.x % TILE) as usize];
        // A door must cost the same all across, so the tile in which it starts decides.
        let mut wait =
            || wait_at(&door, patches.get_or_insert_with(|| count_stalled(corner, agents)), corner);
        costs[(sector.y - corner.y) as usize][(sector.x - corner.x) as usize] =
            if sectors.contains(start) { next_cost(last, wait()) } else { last };
    }
    costs
}

/// In and around the tile that has this corner.
fn count_stalled(corner: Coord, agents: &Agents) -> Patches {
    let (side, mut patches) = (PATCH * PATCHES as f32, Patches::default());
    let low = corner_of(corner).as_vec2() - QUEUE_RANGE as f32;
    agents.for_each_near(low + 0.5 * side, 0.6 * side, &mut |row| {
        let (circle, heading) = (agents.circles[row], agents.motions[row].heading * 256.0);
        let is_queueing =
            agents.progress[row].stalled > QUEUE_TIME && circle.flags.any(Flags::WALKING);
        if is_queueing && agents.ranks[row].order != OrderSlot::NONE {
            let [x, y] = ((circle.position - low) / PATCH)
                .to_array()
                .map(|at| (at as usize).min(PATCHES - 1));
            let queue = &mut patches[y][x];
            queue.area += (QUEUE_AREA * circle.radius * circle.radius * 65_536.0) as u64;
            queue.heading = [0, 1].map(|axis| queue.heading[axis] + heading[axis] as i64);
        }
    });
    patches
}

/// How far an agent could walk in the time that the queue at a door takes to pass.
fn wait_at(door: &Door, patches: &Patches, corner: Coord) -> u8 {
    let middle = (door.middle() - corner_of(corner)).as_vec2() + QUEUE_RANGE as f32;
    let mut area = 0;
    for (index, queue) in
        patches.as_flattened().iter().enumerate().filter(|(_, queue)| queue.area > 0)
    {
        let offset =
            middle - (Vec2::new((index % PATCHES) as f32, (index / PATCHES) as f32) + 0.5) * PATCH;
        let faces = offset.dot(Vec2::from(queue.heading.map(|part| part as f32))) > 0.0;
        if offset.length() < if faces { QUEUE_RANGE as f32 + PATCH / 2.0 } else { PATCH } {
            area += queue.area;
        }
    }
    lesser(area as f32 / 65_536.0 / door.width as f32, 240.0) as u8
}

/// A cost follows the wait slowly, so that a queue turns to another door from its edge inwards.
fn next_cost(last: u8, wait: u8) -> u8 {
    if wait >= last.saturating_add(CONGESTION_STEP + last / 4) {
        last + CONGESTION_STEP
    } else if wait < last / 2 {
        last.saturating_sub(CONGESTION_STEP.max(last / 8))
    } else {
        last
    }
}
