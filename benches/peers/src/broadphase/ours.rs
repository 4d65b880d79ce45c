//! sectorgrid's entrants, through its public API.

use super::ledger::digest;
use super::questions::Questions;
use crate::common::scenes::boxes::Boxes;
use crate::race::{Answer, Entrant, entrant};
use sectorgrid::prelude::*;
use sectorgrid::{Aabb, BroadPhase};

/// `new` exists for each dimension, but not for any `N`.
pub type Make<const N: usize> = fn(Algorithm) -> BroadPhase<u32, N>;

pub struct World<const N: usize> {
    broad: BroadPhase<u32, N>,
    movers: Vec<ProxyId>,
}

impl<const N: usize> World<N> {
    pub fn new(broad: BroadPhase<u32, N>, scene: &Boxes<N>) -> Self {
        Self::with_fixed_from(scene.moving, broad, &scene.boxes)
    }

    fn with_fixed_from(first: usize, mut broad: BroadPhase<u32, N>, boxes: &[Aabb<N>]) -> Self {
        let mut movers = Vec::with_capacity(first);
        for (&aabb, number) in boxes.iter().zip(0..) {
            if movers.len() < first {
                movers.push(broad.insert(Proxy::moving(aabb), number).unwrap());
            } else {
                broad.insert(Proxy::fixed(aabb), number).unwrap();
            }
        }
        Self { broad, movers }
    }

    fn set_boxes(&mut self, scene: &Boxes<N>) {
        for (&id, &aabb) in self.movers.iter().zip(&scene.boxes[..scene.moving]) {
            self.broad.set_aabb(id, aabb).unwrap();
        }
    }

    pub fn update(&mut self, scene: &Boxes<N>) {
        let boxes = scene.boxes[..scene.moving].iter().copied();
        self.broad.set_aabbs(self.movers.iter().copied().zip(boxes)).unwrap();
        self.broad.update_pairs();
    }

    fn answer(&self) -> Answer {
        let (pairs, mut answer) = (self.broad.pairs(), Answer::default());
        // Not `ledger::pair`, which would hide a pair that had its higher id first.
        let packed = |&(a, b): &_| u64::from(self.broad[a]) << 32 | u64::from(self.broad[b]);
        for list in [pairs.current(), pairs.began(), pairs.ended()] {
            digest(&mut answer, list.iter().map(packed));
        }
        answer
    }

    fn ask(&self, questions: &Questions<N>) -> Answer {
        let mut answer = Answer::default();
        for &area in &questions.areas {
            let found = self.broad.touching(area, Groups::ALL);
            found.for_each(|id| answer.add_id(self.broad[id] as usize));
        }
        for shot in &questions.shots {
            let ray = sectorgrid::Ray::new(shot.origin, shot.direction).up_to(shot.length);
            if let Some(hit) = self.broad.first_hit(ray, Groups::ALL) {
                answer.add_distance(hit.distance);
            }
        }
        answer
    }
}

pub fn pairs<const N: usize>(make: Make<N>, algorithm: Algorithm) -> Entrant<Boxes<N>> {
    let entrant = entrant(
        algorithm.name(),
        move |scene| World::new(make(algorithm), scene),
        World::update,
        |world, _| world.answer(),
    );
    if algorithm == Algorithm::Auto { entrant.ours() } else { entrant }
}

/// With a `set_aabb` for each mover, in place of one `set_aabbs`.
pub fn pairs_moved_singly<const N: usize>(make: Make<N>) -> Entrant<Boxes<N>> {
    let update = |world: &mut World<N>, scene: &Boxes<N>| {
        world.set_boxes(scene);
        world.broad.update_pairs();
    };
    let load = move |scene: &Boxes<N>| World::new(make(Algorithm::Auto), scene);
    entrant("set_aabb", load, update, |world, _| world.answer()).ours()
}

/// With one `update_pairs` after loading.
pub fn queries<const N: usize>(make: Make<N>) -> Entrant<Questions<N>> {
    asking("auto", make, BroadPhase::update_pairs)
}

pub fn queries_untidied<const N: usize>(make: Make<N>) -> Entrant<Questions<N>> {
    asking("auto untidied", make, |_| ())
}

fn asking<const N: usize>(
    name: &'static str,
    make: Make<N>,
    after_loading: fn(&mut BroadPhase<u32, N>),
) -> Entrant<Questions<N>> {
    let load = move |Questions { scene, first_fixed, .. }: &Questions<N>| {
        let mut world = World::with_fixed_from(*first_fixed, make(Algorithm::Auto), &scene.boxes);
        after_loading(&mut world.broad);
        world
    };
    let upkeep = |world: &mut World<N>, frame: &Questions<N>| world.set_boxes(&frame.scene);
    entrant(name, load, upkeep, |world, frame| world.ask(frame)).ours()
}
