//! `ZoneGrid` against what a server would write on `PackedGrid`: a query for each zone, and a mark
//! for each body to tell who is new. Zones follow the first bodies, and everyone moves.

use crate::common::scenes::{Scene, Spread};
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant, tuned};
use sectorgrid::prelude::*;

const ZONES: usize = 500;
const BODIES: usize = 50_000;
const SIDE: f32 = 4000.0;

#[derive(Clone)]
struct World {
    scene: Scene,
    bodies: Vec<Body>,
    radii: Vec<f32>,
    /// The game's own id for each body.
    ids: Vec<usize>,
}

impl World {
    fn new(spread: Spread, count: usize, [least, most]: [f32; 2]) -> Self {
        let mut scene = Scene::new(spread, count, 0.0);
        let radii = (0..ZONES).map(|_| scene.random.between(least, most)).collect();
        let mut world = Self { scene, bodies: Vec::new(), radii, ids: (0..count).collect() };
        world.step();
        world
    }

    fn shuffled(mut self) -> Self {
        for last in 1..self.ids.len() {
            self.ids.swap(last, self.scene.random.below(last + 1));
        }
        self
    }

    fn views(&self) -> impl Iterator<Item = Disc> {
        self.bodies.iter().zip(&self.radii).map(|(body, &far)| Disc::new(body.position(), far))
    }
}

impl Frames for World {
    fn step(&mut self) {
        self.scene.step();
        let scale = SIDE / self.scene.side();
        let stretched = |at: &[f32; 2]| Body::new(at.map(|value| value * scale), 0.0);
        self.bodies = self.scene.positions.iter().map(stretched).collect();
    }

    fn population(&self) -> usize {
        self.bodies.len()
    }
}

fn layout(sector: f32) -> Layout {
    Layout::covering(Aabb2::new([0.0; 2], [SIDE; 2]), sector).unwrap()
}

/// The number of those inside, and a sum in which it matters who entered and who left.
fn weigh(
    inside: usize,
    entered: impl Iterator<Item = usize>,
    left: impl Iterator<Item = usize>,
) -> Answer {
    let ids = entered.sum::<usize>() + 3 * left.sum::<usize>();
    Answer { count: inside as u64, ids: ids as u64, distance: 0.0 }
}

/// Without a sector size it takes the one that `stats` suggests.
fn ours(name: &'static str, sector: Option<f32>) -> Entrant<World> {
    let filled = |world: &World, sector: f32| {
        let mut zones = ZoneGrid::new(layout(sector), 0.0).unwrap();
        let ids = world.views().map(|view| zones.insert(Zone::new(view), ()).unwrap()).collect();
        (zones, ids)
    };
    let suggested = move |world: &World| filled(world, SIDE).0.stats().suggested_sector_size;
    let make = move |world: &World| filled(world, sector.or_else(|| suggested(world)).unwrap());
    let upkeep = |(zones, ids): &mut (ZoneGrid<()>, Vec<ZoneId>), world: &World| {
        for (&id, view) in ids.iter().zip(world.views()) {
            zones.move_to(id, view.centre()).unwrap();
        }
    };
    entrant(name, make, upkeep, |(zones, _), world| {
        zones.update(world.ids.iter().copied().zip(world.bodies.iter().copied())).unwrap();
        let [entered, left] = [zones.entered(), zones.left()].map(|all| all.iter().map(|at| at.1));
        weigh(zones.inside().len(), entered, left)
    })
    .ours()
}

struct Marks {
    grid: PackedGrid,
    /// By zone, the bodies in it.
    seen: Vec<Vec<u32>>,
    now: Vec<u32>,
    /// By body, the last turn in which a zone had it.
    marks: Vec<u32>,
    turn: u32,
    entered: Vec<(u32, u32)>,
    left: Vec<(u32, u32)>,
}

impl Marks {
    fn new(world: &World, sector: f32) -> Self {
        let (grid, seen) = (PackedGrid::new(layout(sector)), vec![Vec::new(); ZONES]);
        let (now, entered, left) = Default::default();
        Self { grid, seen, now, marks: vec![0; world.population()], turn: 0, entered, left }
    }

    fn update(&mut self, world: &World) -> Answer {
        let Self { grid, seen, now, marks, turn, entered, left } = self;
        entered.clear();
        left.clear();
        for ((view, seen), zone) in world.views().zip(seen.iter_mut()).zip(0..) {
            let (was_inside, is_inside) = (*turn + 1, *turn + 2);
            *turn = is_inside;
            seen.iter().for_each(|&id| marks[id as usize] = was_inside);
            now.clear();
            for id in grid.touching(view, Groups::ALL) {
                if std::mem::replace(&mut marks[id], is_inside) != was_inside {
                    entered.push((zone, id as u32));
                }
                now.push(id as u32);
            }
            let gone = seen.iter().filter(|&&id| marks[id as usize] == was_inside);
            left.extend(gone.map(|&id| (zone, id)));
            std::mem::swap(seen, now);
        }
        let id = |&(_, index): &(u32, u32)| world.ids[index as usize];
        let [entered, left] = [entered, left].map(|all| all.iter().map(id));
        weigh(seen.iter().map(Vec::len).sum(), entered, left)
    }
}

fn entrants() -> Vec<Entrant<World>> {
    let rebuild = |marks: &mut Marks, world: &World| {
        marks.grid.rebuild(world.bodies.iter().copied()).unwrap();
    };
    let sizes = &[16.0, 32.0, 64.0, 128.0];
    let marks = tuned("packed, and marks", Timed::Both, sizes, Marks::new, rebuild, Marks::update);
    vec![ours("zones", None), ours("sectors of 16", Some(16.0)), marks]
}

pub fn race(track: &mut Track) {
    let count = if track.is_timed { BODIES } else { BODIES / 10 };
    for (spread, name) in [(Spread::Uniform, "uniform"), (Spread::Clustered, "clustered")] {
        let mut race = |job: &str, world: &dyn Fn() -> World| {
            track.race(&format!("{name} zones: {job}"), Timed::Both, world, entrants());
        };
        let views = || World::new(spread, count, [100.0, 200.0]);
        race("radius 100 to 200", &views);
        race("the same, with ids in no order", &|| views().shuffled());
        race("radius 10 to 20", &|| World::new(spread, count, [10.0, 20.0]));
    }
}
