//! A broad phase's indexes are not saved, and no query may show it.

use crate::common::random::Random;
use crate::through_postcard;
use sectorgrid::prelude::*;
use sectorgrid::{Aabb, BroadPhase, Ray};
use serde::{Serialize, de::DeserializeOwned};

/// Plays 20 turns, and then ten more beside a loaded copy and a rolled-back one.
fn copies_answer_alike<S: Clone + Serialize + DeserializeOwned, A: PartialEq>(
    mut running: S,
    turn: impl Fn(&mut S, &mut Random),
    ask: impl Fn(&S, &mut Random) -> A,
) {
    let (mut random, mut rolled_back) = (Random::new(1), running.clone());
    (0..20).for_each(|_| turn(&mut running, &mut random));
    turn(&mut rolled_back, &mut random);
    rolled_back.clone_from(&running);
    let mut copies = [through_postcard(&running), rolled_back, running];
    for seed in 0..10 {
        let [loaded, rolled_back, running] = copies.each_mut().map(|copy| {
            let mut random = Random::new(seed);
            let answers: Vec<_> = (0..20).map(|_| ask(copy, &mut random)).collect();
            turn(copy, &mut random);
            (answers, postcard::to_stdvec(copy).unwrap())
        });
        assert!(loaded == running && rolled_back == running);
    }
}

fn point<const N: usize>(random: &mut Random, reach: f32) -> [f32; N] {
    [(); N].map(|()| random.between(-reach, reach))
}

#[test]
fn a_world_answers_in_the_same_order_after_a_load() {
    for algorithm in Algorithm::all() {
        let (mut world, mut random) = (Physics::new(algorithm), Random::new(2));
        for _ in 0..300 {
            let mover = Mover::new(point(&mut random, 15.0), 1.0);
            let mover = mover.with_velocity(point(&mut random, 9.0));
            world.insert(Disc::new([0.0; 2], 0.5), mover, ()).unwrap();
        }
        let ask = |world: &Physics<()>, random: &mut Random| {
            let ray = Ray2::between(point(random, 15.0), point(random, 15.0));
            let found = world.touching(Disc::new(ray.origin(), 3.0), Groups::ALL);
            (found.collect::<Vec<_>>(), world.first_hit(ray, Groups::ALL))
        };
        copies_answer_alike(world, |world, _| world.step(1.0 / 60.0).unwrap(), ask);
    }
}

#[test]
fn a_broad_phase_answers_in_the_same_order_after_a_load() {
    fn check<const N: usize>(broad: BroadPhase<(), N>)
    where
        BroadPhase<(), N>: Serialize + DeserializeOwned,
    {
        let turn = |broad: &mut BroadPhase<(), N>, random: &mut Random| {
            broad.retain(|_, _| random.chance(0.98));
            for number in 0..15 {
                let kind = if number < 3 { Proxy::fixed } else { Proxy::moving };
                broad.insert(kind(Aabb::around(point(random, 15.0), [2.0; N])), ()).unwrap();
            }
            broad.update_pairs();
            let movers = broad.iter().filter(|(_, proxy, _)| !proxy.is_fixed());
            let moves = movers.map(|(id, proxy, _)| {
                let centre = proxy.aabb().centre().map(|x| x + random.between(-0.3, 0.3));
                (id, Aabb::around(centre, [2.0; N]))
            });
            broad.set_aabbs(moves.collect::<Vec<_>>()).unwrap();
        };
        let ask = |broad: &BroadPhase<(), N>, random: &mut Random| {
            let (from, to) = (point(random, 15.0), point(random, 15.0));
            let near = broad.touching(Aabb::around(from, [4.0; N]), Groups::ALL);
            let found: Vec<_> = near.chain(broad.containing(to, Groups::ALL)).collect();
            (found, broad.hits(Ray::between(from, to), Groups::ALL).collect::<Vec<_>>())
        };
        copies_answer_alike(broad, turn, ask);
    }
    for algorithm in Algorithm::all() {
        check(BroadPhase2::new(algorithm));
        check(BroadPhase3::new(algorithm));
    }
}
