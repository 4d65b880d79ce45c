//! The nearest of 4,000 items on foot, for 1,000 haulers at new places in each frame.

use crate::common::random::Random;
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant};
use crate::strategy::{DIAGONAL, STRAIGHT, open_spot};
use sectorgrid::{Search, prelude::*};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

#[derive(Clone, Copy, Default)]
struct Tile {
    cost: u8,
    items: u16,
}

impl Sector for Tile {}

#[derive(Clone)]
struct Frame {
    walls: Rc<Grid<bool>>,
    haulers: Vec<Coord>,
    random: Random,
}

impl Frame {
    fn spot(&mut self) -> Coord {
        self.walls.layout().coord_of(open_spot(&self.walls, &mut self.random)).unwrap()
    }
}

impl Frames for Frame {
    fn step(&mut self) {
        self.haulers = (0..1000).map(|_| self.spot()).collect();
    }

    fn population(&self) -> usize {
        self.walls.layout().sector_count()
    }
}

pub fn race(track: &mut Track, walls: &Grid<bool>) {
    let mut frame =
        Frame { walls: walls.clone().into(), haulers: Vec::new(), random: Random::new(3) };
    let mut tiles = walls.map(|&wall| Tile { cost: u8::from(!wall), items: 0 });
    (0..4000).for_each(|_| tiles[frame.spot()].items += 1);
    frame.step();
    let entrants =
        vec![ours(tiles.clone()), crate_peer(Map::new(&tiles)), hand_written(Map::new(&tiles))];
    track.race("the nearest item on foot", Timed::Queries, || frame, entrants);
}

fn for_each_hauler(frame: &Frame, nearest: impl FnMut(&Coord) -> Option<f32>) -> Answer {
    let mut answer = Answer::default();
    frame.haulers.iter().filter_map(nearest).for_each(|distance| answer.add_distance(distance));
    answer
}

fn ours(tiles: Grid<Tile>) -> Entrant<Frame> {
    let ask = |(tiles, search): &mut (Grid<Tile>, Search), frame: &Frame| {
        for_each_hauler(frame, |&from| {
            let mut sectors = search.outward(tiles, [from], |tile| tile.cost);
            sectors.find(|&(at, _)| tiles[at].items > 0).map(|(_, distance)| distance)
        })
    };
    entrant("Search", |_| (tiles, Search::new()), |_, _| {}, ask).ours()
}

/// The peers' nodes are numbers in a map with a rim of walls.
struct Map {
    side: i32,
    tiles: Vec<Tile>,
}

impl Map {
    fn new(tiles: &Grid<Tile>) -> Self {
        let side = tiles.layout().columns() as i32 + 2;
        let tile = |n: i32| tiles.get([n % side - 1, n / side - 1]).copied().unwrap_or_default();
        Self { side, tiles: (0..side * side).map(tile).collect() }
    }

    fn node(&self, at: Coord) -> i32 {
        (at.y + 1) * self.side + at.x + 1
    }

    #[inline(always)]
    fn for_each_step(&self, node: i32, mut visit: impl FnMut(i32, u32)) {
        let (side, cost) = (self.side, |node: i32| u32::from(self.tiles[node as usize].cost));
        for (step, turn) in [(1, side), (side, -1), (-1, -side), (-side, 1)] {
            let (straight, diagonal) = (node + step, node + step + turn);
            if cost(straight) > 0 {
                visit(straight, STRAIGHT * (cost(node) + cost(straight)) / 2);
                if cost(node + turn) > 0 && cost(diagonal) > 0 {
                    visit(diagonal, DIAGONAL * (cost(node) + cost(diagonal)) / 2);
                }
            }
        }
    }
}

fn crate_peer(map: Map) -> Entrant<Frame> {
    let ask = |map: &mut Map, frame: &Frame| {
        let steps = |&node: &i32| {
            let (mut next, mut len) = ([(0, 0); 8], 0);
            map.for_each_step(node, |to, cost| (next[len], len) = ((to, cost), len + 1));
            next.into_iter().take(len)
        };
        for_each_hauler(frame, |&from| {
            let has_items = |&node: &i32| map.tiles[node as usize].items > 0;
            let (_, cost) = pathfinding::prelude::dijkstra(&map.node(from), steps, has_items)?;
            Some(cost as f32 / STRAIGHT as f32)
        })
    };
    entrant("pathfinding", |_| map, |_, _| {}, ask)
}

/// A binary heap, and a stamp on each distance so that nothing needs clearing.
struct Dijkstra {
    map: Map,
    /// The search that set it, and the distance.
    best: Vec<(u32, u32)>,
    search: u32,
    heap: BinaryHeap<Reverse<u64>>,
}

impl Dijkstra {
    fn nearest(&mut self, from: Coord) -> Option<f32> {
        let Self { map, best, search, heap } = self;
        *search += 1;
        heap.clear();
        heap.push(Reverse(map.node(from) as u64));
        best[map.node(from) as usize] = (*search, 0);
        while let Some(Reverse(key)) = heap.pop() {
            let (distance, node) = ((key >> 32) as u32, key as i32);
            if distance > best[node as usize].1 {
                continue;
            }
            if map.tiles[node as usize].items > 0 {
                return Some(distance as f32 / STRAIGHT as f32);
            }
            map.for_each_step(node, |next, cost| {
                let (known, further) = (&mut best[next as usize], distance + cost);
                if known.0 != *search || further < known.1 {
                    *known = (*search, further);
                    heap.push(Reverse(u64::from(further) << 32 | next as u64));
                }
            });
        }
        None
    }
}

fn hand_written(map: Map) -> Entrant<Frame> {
    entrant(
        "hand-written",
        |_| Dijkstra {
            best: vec![(0, 0); map.tiles.len()],
            map,
            search: 0,
            heap: BinaryHeap::new(),
        },
        |_, _| {},
        |dijkstra, frame| for_each_hauler(frame, |&from| dijkstra.nearest(from)),
    )
}
