//! The races on a level's fixed boxes: loading them, and box queries. The peer is
//! packed_spatial_index, a packed Hilbert R-tree.

use crate::common::scenes::boxes::{Boxes, Kind};
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant, tuned};
use packed_spatial_index::{Box2D, Index2DBuilder, SearchWorkspace, SimdIndex2D};
use sectorgrid::prelude::*;

const NODE_SIZES: &[usize] = &[8, 16, 32];

#[derive(Clone)]
struct Level {
    scene: Boxes<2>,
    areas: Vec<Aabb2>,
    width: f32,
}

impl Level {
    fn new(count: usize, queries: usize, width: f32) -> Self {
        let areas = vec![Aabb2::new([0.0; 2], [0.0; 2]); queries];
        let mut level = Self { scene: Boxes::new(Kind::Uniform, count), areas, width };
        level.step();
        level
    }

    fn walls(&self) -> impl Iterator<Item = (Proxy, u32)> {
        self.scene.boxes.iter().map(|&aabb| Proxy::fixed(aabb)).zip(0..)
    }
}

impl Frames for Level {
    /// The boxes stay, and the queries are new.
    fn step(&mut self) {
        let Boxes { world, random, .. } = &mut self.scene;
        for area in &mut self.areas {
            let centre = world.map(|side| random.between(0.0, side));
            *area = Aabb2::around(centre, [self.width / 2.0; 2]);
        }
    }

    fn population(&self) -> usize {
        self.scene.boxes.len()
    }
}

type Load = fn(&Level) -> BroadPhase2<u32>;

fn load_in_bulk(level: &Level) -> BroadPhase2<u32> {
    let mut broad = BroadPhase2::default();
    broad.insert_each(level.walls(), &mut Vec::new()).unwrap();
    broad
}

fn load_singly(level: &Level) -> BroadPhase2<u32> {
    let mut broad = BroadPhase2::default();
    level.walls().for_each(|(proxy, number)| _ = broad.insert(proxy, number).unwrap());
    broad
}

fn ask(broad: &mut BroadPhase2<u32>, level: &Level) -> Answer {
    let mut answer = Answer::default();
    for &area in &level.areas {
        broad.touching(area, Groups::ALL).for_each(|id| answer.add_id(broad[id] as usize));
    }
    answer
}

struct Packed {
    index: SimdIndex2D,
    workspace: SearchWorkspace,
    node_size: usize,
}

fn widen(aabb: &Aabb2) -> Box2D {
    let ([left, bottom], [right, top]) = (aabb.min().map(f64::from), aabb.max().map(f64::from));
    Box2D::new(left, bottom, right, top)
}

impl Packed {
    fn new(level: &Level, node_size: usize) -> Self {
        let mut builder = Index2DBuilder::new(level.population()).node_size(node_size);
        level.scene.boxes.iter().for_each(|aabb| builder.add(widen(aabb)));
        Self { index: builder.finish_simd().unwrap(), workspace: Default::default(), node_size }
    }

    fn reload(&mut self, level: &Level) {
        *self = Self::new(level, self.node_size);
    }

    fn ask(&mut self, level: &Level) -> Answer {
        let mut answer = Answer::default();
        for area in &level.areas {
            let found = self.index.search_with(widen(area), &mut self.workspace);
            found.iter().for_each(|&number| answer.add_id(number));
        }
        answer
    }
}

pub fn race(track: &mut Track, count: usize, queries: usize) {
    const PEER: &str = "packed_spatial_index";
    let ours = [("insert_each", load_in_bulk as Load), ("insert", load_singly)];

    let loading = |(name, load): (_, Load)| -> Entrant<Level> {
        entrant(name, load, move |broad, level| *broad = load(level), ask).ours()
    };
    let mut entrants = Vec::from(ours.map(loading));
    entrants.push(tuned(PEER, Timed::Upkeep, NODE_SIZES, Packed::new, Packed::reload, Packed::ask));
    track.race("broad level, loading", Timed::Upkeep, || Level::new(count, 100, 20.0), entrants);

    for width in [20.0, 200.0] {
        let mut entrants =
            Vec::from(ours.map(|(name, load)| entrant(name, load, |_, _| (), ask).ours()));
        entrants.push(tuned(PEER, Timed::Queries, NODE_SIZES, Packed::new, |_, _| (), Packed::ask));
        let title = format!("broad level, queries {width} wide");
        track.race(&title, Timed::Queries, || Level::new(count, queries, width), entrants);
    }
}
