//! Saving, loading and rolling back, for every type that holds state.
#![cfg(feature = "serde")]

#[allow(dead_code)]
#[path = "../../examples/common"]
mod common {
    pub mod allocator;
    pub mod checksum;
    pub mod golden;
    pub mod plays;
    pub mod random;
}
mod answers;
mod damage;
mod format;
mod formats;
mod limit;
mod lockstep;
mod panics;
mod physics_formats;
mod plain_values;
mod query_order;
mod tiles;

use common::plays::{Dice, Play, each_play};
use common::{allocator, golden};
use sectorgrid::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

fn through_postcard<T: Serialize + DeserializeOwned>(state: &T) -> T {
    postcard::from_bytes(&postcard::to_stdvec(state).unwrap()).unwrap()
}

fn through_json<T: Serialize + DeserializeOwned>(state: &T) -> T {
    serde_json::from_str(&serde_json::to_string(state).unwrap()).unwrap()
}

#[test]
fn a_rollback_replays_the_same_and_allocates_nothing() {
    fn check<P: Play>() {
        let mut dice = Dice::new(2, 150);
        let (mut state, mut snapshot) = (P::played(20, &mut dice), P::start());
        for round in 0..6 {
            let (start, mut logs) = (dice.clone(), Vec::new());
            snapshot.clone_from(&state);
            for replay in 0..3 {
                let before = allocator::allocations();
                state.clone_from(&snapshot);
                snapshot.clone_from(&state);
                assert!(
                    replay < 2 || allocator::allocations() == before,
                    "{}, round {round}",
                    P::NAME
                );
                dice = start.clone();
                (0..3).for_each(|_| state.turn(&mut dice));
                logs.push(dice.log);
            }
            let mut fresh = (snapshot.clone(), start);
            (0..3).for_each(|_| fresh.0.turn(&mut fresh.1));
            assert_eq!(logs, [fresh.1.log; 3], "{}", P::NAME);
        }
    }
    each_play!(check());
}

#[test]
fn every_algorithm_is_saved_and_rolled_back() {
    let mut snapshot = BroadPhase2::start();
    for algorithm in Algorithm::all() {
        let (mut broad, mut dice) = (BroadPhase2::new(algorithm), Dice::new(3, 150));
        (0..12).for_each(|_| broad.turn(&mut dice));
        snapshot.clone_from(&broad);
        let logs = [through_json(&broad), snapshot.clone(), broad.clone()].map(|mut copy| {
            let mut dice = dice.clone();
            copy.turn(&mut dice);
            (copy.algorithm(), dice.log)
        });
        let before = allocator::allocations();
        broad.clone_from(&snapshot);
        assert_eq!((logs, allocator::allocations()), ([(algorithm, logs[2].1); 3], before));
    }
}

#[test]
fn the_next_id_is_the_same_after_a_load() {
    macro_rules! check {
        ($layer:expr, |$own:ident| $insert:expr) => {{
            let mut $own = $layer;
            let [a, _, c] = [(); 3].map(|()| $insert.unwrap());
            $own.remove(c).and($own.remove(a)).unwrap();
            let ids = [through_postcard(&$own), through_json(&$own), $own]
                .map(|mut $own| $insert.unwrap());
            assert!(ids == [ids[2]; 3] && ids[2] != a && ids[2] != c);
        }};
    }
    let (disc, body) = (Disc::new([5.0, 5.0], 1.0), Body::new([5.0, 5.0], 1.0));
    check!(PreciseGrid::<u8>::start(), |layer| layer.insert(body, 0));
    check!(OpenGrid::start(), |layer| layer.insert(body, 0));
    check!(RayGrid::<u8>::start(), |layer| layer.put(Ray2::new([0.0, 0.0], [1.0, 0.0]), 0));
    check!(HazardGrid::start(), |layer| layer.add(Hazard::bomb(disc, 3), 0));
    check!(ZoneGrid::start(), |layer| layer.insert(Zone::new(disc), 0));
    check!(Fog::start(), |layer| layer.insert(Viewer::new([5.0, 5.0], 0, 9.0)));
    check!(Physics::start(), |layer| layer.insert(disc, Mover::new([0.0, 0.0], 1.0), 0));
    for algorithm in Algorithm::all() {
        check!(BroadPhase2::new(algorithm), |layer| layer.insert(Proxy::moving(disc.aabb()), 0));
    }
}

#[test]
fn the_golden_scene_has_its_checksum() {
    struct OneThread;
    impl golden::Batches for OneThread {
        fn batch<R>() -> Batch<R> {
            Batch::new()
        }
    }
    assert_eq!(golden::checksum::<OneThread>(), golden::CHECKSUM);
}
