//! The same bits on any number of threads and after a load, and what a step allocates.

use super::*;
use crate::common::allocator::{allocations, live_bytes};
use crate::common::scenes::crowds::stages::{self, Gait};
use crate::common::scenes::crowds::{Ours, Walkers};

fn rooms(side: u32) -> Grid<bool> {
    let layout = Layout::new([0.0; 2], [1.0; 2], [side; 2]).unwrap();
    Grid::from_fn(layout, |at| {
        (at.x % 19 == 0 || at.y % 19 == 0) && at.x % 19 != 4 && at.y % 19 != 9
    })
}

#[cfg(feature = "rayon")]
#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let stage = stages::horde(Gait::UNITS, &rooms(150), 7000);
    let after = |threads: usize| {
        let mut ours = Ours::start(&stage);
        ours.crowd.set_parallel(threads > 1);
        ours.ids.iter().step_by(97).for_each(|&id| ours.crowd.hold(id).unwrap());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..40).for_each(|_| ours.step(STEP)));
        ours.crowd.iter().map(|(id, agent, _)| (agent, ours.crowd.status(id))).collect::<Vec<_>>()
    };
    let alone = after(1);
    assert!(alone == after(2) && alone == after(3));
}

#[cfg(feature = "serde")]
#[test]
fn a_load_or_a_rollback_among_queues_and_half_built_routes_changes_nothing() {
    let mut running = Ours::start(&stages::squads(Gait::UNITS, &rooms(100), 5, 1)).crowd;
    running.set_route_budget(600);
    let (mut loaded, mut rolled_back) = (running.clone(), running.clone());
    for round in 0..40 {
        loaded = postcard::from_bytes(&postcard::to_stdvec(&loaded).unwrap()).unwrap();
        (0..5).for_each(|_| rolled_back.step(STEP).unwrap());
        rolled_back.clone_from(&running);
        for crowd in [&mut running, &mut loaded, &mut rolled_back] {
            crowd
                .fill(
                    Aabb2::around([(round * 37 % 100) as f32, (round * 11 % 100) as f32], [1.0; 2]),
                    0,
                )
                .unwrap();
            (0..3 + round % 7 * 5).for_each(|_| crowd.step(STEP).unwrap());
        }
        let [a, b, c] =
            [&running, &loaded, &rolled_back].map(|crowd| postcard::to_stdvec(crowd).unwrap());
        assert!(a == b && a == c, "round {round}");
    }
}

#[test]
fn a_step_allocates_nothing_while_groups_walk_queue_and_arrive() {
    let stages = [
        stages::door(Gait::UNITS, 150, 3, 60),
        stages::swap(Gait::UNITS, 30, 1, 1),
        stages::gather(Gait::UNITS, 400, 40.0),
    ];
    for (number, stage) in stages.iter().enumerate() {
        let mut ours = Ours::start(stage);
        (0..10).for_each(|_| ours.step(STEP));
        let before = allocations();
        (0..1000).for_each(|_| ours.step(STEP));
        assert_eq!(allocations() - before, 0, "stage {number}");
        assert!((0..ours.ids.len()).all(|agent| ours.has_arrived(agent)));
    }
}

#[test]
fn a_stream_of_orders_leaves_no_trail_of_memory() {
    let Ours { mut crowd, ids } = Ours::start(&stages::squads(Gait::UNITS, &rooms(150), 4, 1));
    let mut play = |steps: std::ops::Range<usize>| {
        for step in steps {
            let goal = [step * 37 % 150, step * 59 % 149].map(|at| at as f32);
            crowd.send(ids[step % 30 * 10..][..10].to_vec(), goal).and(crowd.step(STEP)).unwrap();
        }
        live_bytes()
    };
    let (before, early) = (live_bytes(), play(0..300));
    assert!(play(300..900) - early < (early - before) / 2);
}

/// Makes the same calls on a crowd and on its loaded copy.
#[cfg(feature = "serde")]
fn assert_a_load_changes_nothing(mut crowd: Crowd<()>, play: impl Fn(&mut Crowd<()>)) {
    let mut loaded = postcard::from_bytes(&postcard::to_stdvec(&crowd).unwrap()).unwrap();
    let [a, b] = [&mut crowd, &mut loaded].map(|crowd| {
        play(crowd);
        postcard::to_stdvec(crowd).unwrap()
    });
    assert!(a == b);
}

#[cfg(feature = "serde")]
#[test]
fn a_load_changes_nothing_after_the_cheapest_ground_has_changed() {
    let mut crowd = crowd_on([96, 48], |_, _| 2);
    for y in 0..40 {
        let holder = add(&mut crowd, [40.5, y as f32 + 0.5]);
        crowd.hold(holder).unwrap();
    }
    run(&mut crowd, 2.0);
    let ids = squad(&mut crowd, [5.0, 5.0], 16);
    crowd.send(ids.clone(), [70.0, 8.0]).unwrap();
    run(&mut crowd, 2.0);
    crowd.set_cost([95, 47], 1).unwrap();
    assert_a_load_changes_nothing(crowd, |crowd| {
        crowd.send(ids.clone(), [70.0, 28.0]).unwrap();
        run(crowd, 5.0);
    });
}

#[cfg(feature = "serde")]
#[test]
fn an_order_that_has_ended_leaves_no_trace_in_later_saves() {
    let mut crowd = two_rooms(&[]);
    let id = add(&mut crowd, [5.0, 5.0]);
    crowd.send([id], [9.0, 5.0]).unwrap();
    arrive(&mut crowd, &[id], 5.0);
    crowd.stop(id).unwrap();
    assert_a_load_changes_nothing(crowd, |crowd| crowd.send([id], [20.0, 20.0]).unwrap());
}

#[cfg(feature = "serde")]
#[test]
fn a_load_changes_nothing_among_thousands_who_sleep_wake_and_leave() {
    let mut crowd = crowd_on([90, 70], |_, _| 1);
    let (sleepers, walkers) =
        (squad(&mut crowd, [20.0, 5.0], 2500), squad(&mut crowd, [5.0, 25.0], 30));
    crowd.send(walkers, [85.0, 30.0]).unwrap();
    for round in 0..12 {
        let play = |crowd: &mut Crowd<()>| {
            run(crowd, 1.0);
            crowd.remove(sleepers[round * 201]);
            crowd.move_to(sleepers[round * 7 + 1], at(crowd, sleepers[2499 - round])).unwrap();
            run(crowd, 0.5);
        };
        assert_a_load_changes_nothing(crowd.clone(), play);
        play(&mut crowd);
    }
}
