//! An order lasts until arrival, whatever happens to the map and however often it is given.

use super::*;
use crate::common::allocator::live_bytes;
use crate::common::random::Random;
use glam::vec2;

/// Rooms of 15 × 15, with a door in each wall.
fn rooms(side: u32) -> Crowd<()> {
    let layout = Layout::new([0.0; 2], [1.0; 2], [side; 2]).unwrap();
    let is_open = |at: Coord| at.x % 16 != 0 && at.y % 16 != 0 || at.x % 16 == 11 || at.y % 16 == 3;
    Crowd::new(NavGrid::from_fn(layout, 0.5, |at| is_open(at).into()).unwrap())
}

#[test]
fn a_gate_that_shuts_for_a_moment_changes_nothing() {
    for count in [1, 20] {
        let mut crowd = two_rooms(&[25]);
        let ids = squad(&mut crowd, [4.0, 25.0], count);
        crowd.send(ids.clone(), [55.0, 8.0]).unwrap();
        for (seconds, cost) in [(0.25, 0), (0.5, 1)] {
            run(&mut crowd, seconds);
            crowd.set_cost([30, 25], cost).unwrap();
        }
        arrive(&mut crowd, &ids, 30.0);
        assert!(
            furthest(&crowd, &ids, [55.0, 8.0]) < 3.5
                && !ids.iter().any(|&id| crowd.stopped_short(id))
        );
    }
}

#[test]
fn one_who_is_sent_into_a_wall_stops_on_its_own_side() {
    let fence = crowd_on([64, 64], |x, y| u8::from(x != 32 || y == 60));
    let house =
        crowd_on([64, 64], |x, y| u8::from(!(30..35).contains(&x) || !(8..13).contains(&y)));
    for (empty, edge) in [(fence, 1.0), (house, 3.0)] {
        for side in [1.0, -1.0] {
            let mut crowd = empty.clone();
            let id = add(&mut crowd, [32.5 + 5.0 * side, 10.5]);
            let nearest = vec2(32.5 + edge * side, 10.5);
            let answer =
                crowd.map().nearest_reachable(at(&crowd, id), [32.5, 10.5], RADIUS).unwrap();
            crowd.send([id], [32.5, 10.5]).unwrap();
            arrive(&mut crowd, &[id], 1.6);
            assert!(
                at(&crowd, id).distance(nearest) < 0.2 && nearest.distance(answer.into()) < 0.2
            );
        }
    }
}

#[test]
fn an_order_in_every_tick_is_as_good_as_one() {
    for count in [1, 12] {
        let left_after = |order: fn(&mut Crowd<()>, Vec<AgentId>, usize)| {
            let mut crowd = rooms(400);
            let ids = squad(&mut crowd, [3.0, 3.0], count);
            for tick in 0..600 {
                order(&mut crowd, ids.clone(), tick);
                crowd.step(STEP).unwrap();
            }
            furthest(&crowd, &ids, [392.0; 2])
        };
        let once = left_after(|crowd, ids, tick| {
            crowd.send(ids.into_iter().filter(|_| tick == 0), [392.0; 2]).unwrap()
        });
        let same = left_after(|crowd, ids, _| {
            crowd.send_to_nearest(ids, [[392.0; 2], [393.0; 2]]).unwrap()
        });
        let drifting = left_after(|crowd, ids, tick| {
            crowd.send(ids, [392.0 - tick as f32 / 100.0, 392.0]).unwrap()
        });
        // The corners are 550 apart, and they could walk 120.
        assert!(
            once < 490.0 && same < once + 10.0 && drifting < once + 10.0,
            "{once} {same} {drifting}"
        );
    }
}

#[test]
fn on_a_vast_map_an_agent_is_on_its_way_within_a_second() {
    let mut crowd = rooms(2048);
    let (id, goal) = (add(&mut crowd, [5.0, 5.0]), [2040.0; 2]);
    let mut finder = PathFinder::new();
    let mut left =
        |crowd: &Crowd<()>| finder.find(crowd.map(), at(crowd, id), goal, RADIUS).unwrap().cost();
    let before = left(&crowd);
    crowd.send([id], goal).unwrap();
    run(&mut crowd, 10.0);
    assert!(before - left(&crowd) > 9.0 * SPEED * 0.9);
}

#[test]
fn memory_levels_off_under_orders_and_edits() {
    let (mut crowd, mut random) = (rooms(112), Random::new(1));
    let ids: Vec<_> =
        (0..6).flat_map(|nth| squad(&mut crowd, [3.0 + 16.0 * nth as f32, 20.0], 10)).collect();
    let before = live_bytes();
    let peaks = [(); 3].map(|()| {
        let mut building = Aabb2::around([8.0; 2], [1.0; 2]);
        let steps = (0..4000).map(|step| {
            let point = [(); 2].map(|()| random.between(0.0, 112.0));
            if step % 8 == 0 {
                crowd
                    .send(ids[random.below(50)..][..1 + random.below(10)].to_vec(), point)
                    .unwrap();
            } else if step % 40 == 1 {
                crowd.fill(building, 1).unwrap();
                building =
                    Aabb2::around(point.map(|at| (at / 16.0).floor() * 16.0 + 8.0), [2.0; 2]);
                crowd.fill(building, 0).unwrap();
            }
            crowd.step(STEP).unwrap();
            live_bytes() - before
        });
        steps.max().unwrap()
    });
    assert!(peaks[2] - peaks[1] <= peaks[0] / 20, "{peaks:?}");
}

#[test]
fn agents_with_goals_of_their_own_take_little_memory() {
    let (before, mut random) = (live_bytes(), Random::new(1));
    let mut crowd = rooms(250);
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| [(); 2].map(|()| random.between(0.0, 250.0)));
        let id = add(&mut crowd, from);
        crowd.send([id], to).unwrap();
    }
    run(&mut crowd, 20.0);
    assert!(live_bytes() - before < 3_000_000, "{}", live_bytes() - before);
}
