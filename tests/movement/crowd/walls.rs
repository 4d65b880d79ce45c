//! Nothing takes an agent into a wall or through one, and rounding takes nothing from its moves.

use super::*;
use crate::common::random::Random;
use glam::vec2;

#[test]
fn an_agent_that_presses_into_a_door_too_narrow_for_it_still_fits() {
    let mut random = Random::new(1);
    for case in 0..200 {
        let mut crowd = crowd_on([16, 16], |x, y| u8::from(x != 8 || y == 8));
        let (radius, velocity) = match case {
            0 => (0.6, [3.0, 1.0]),
            _ => (random.between(0.5, 1.5), [random.between(1.0, 4.0), random.between(0.5, 2.0)]),
        };
        let id = crowd.insert(Agent::new([4.0, 5.0], radius, SPEED), ()).unwrap();
        crowd.steer(id, velocity).unwrap();
        let mut hero = Disc::new([4.0, 5.0], radius);
        for _ in 0..67 {
            crowd.step(STEP).unwrap();
            hero = Disc::new(crowd.map().slide(hero, Vec2::from(velocity) * STEP), radius);
            assert!(crowd.map().fits(crowd.body(id).unwrap().disc()) && crowd.map().fits(hero));
        }
        crowd.send([id], [2.0, 2.0]).unwrap();
        arrive(&mut crowd, &[id], 8.0);
    }
}

#[test]
fn a_new_building_moves_nobody_through_an_old_wall() {
    // Sealed, with a far door, and with a slit that a tank cannot pass.
    for (door, radius, end) in [(-1, 0.4, 7.6), (28, 0.4, 7.6), (10, 1.0, 7.0)] {
        let mut crowd = crowd_on([30, 30], |x, y| u8::from(x != 10 || y == door));
        let start = [11.1 + radius, 10.4];
        let id = crowd.insert(Agent::new(start, radius, SPEED), ()).unwrap();
        crowd.fill(Aabb2::new([11.0, 8.0], [17.0, 13.0]), 0).unwrap();
        assert!(at(&crowd, id).abs_diff_eq(vec2(start[0], end), 1e-4), "{}", at(&crowd, id));
    }
}

#[test]
fn under_random_edits_everyone_stays_where_they_could_have_walked() {
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let mut crowd = crowd_on([24, 24], |x, y| u8::from(x % 8 != 7 && y % 12 != 11));
        let spot = |random: &mut Random| [(); 2].map(|()| random.between(0.0, 24.0));
        for _ in 0..30 {
            let radius = [0.1, 0.4, 0.5, 1.0, 1.5][random.below(5)];
            crowd.insert(Agent::new(spot(&mut random), radius, SPEED), ()).unwrap();
        }
        for _ in 0..8 {
            let (before, half) = (crowd.clone(), [(); 2].map(|()| random.between(0.3, 3.0)));
            crowd.fill(Aabb2::around(spot(&mut random), half), 0).unwrap();
            for (id, agent, ()) in crowd.iter() {
                let (from, to) = (at(&before, id), at(&crowd, id));
                assert!(from == to || before.map().is_reachable(from, to, 0.0), "seed {seed}");
                // One that is left in a wall had no free block to walk to.
                let radius = agent.radius();
                let mut centres =
                    (0..48 * 48).map(|n| vec2((n % 48) as f32, (n / 48) as f32) * 0.5);
                let had_room = |spot| {
                    before.map().is_reachable(from, spot, radius)
                        && crowd.map().is_reachable(spot, spot, radius)
                };
                assert!(
                    crowd.map().fits(agent.body().disc())
                        || !before.map().fits(agent.body().disc())
                        || !centres.any(had_room),
                    "seed {seed}: {agent:?}"
                );
            }
        }
    }
}

#[test]
fn an_agent_whose_room_is_filled_waits_until_that_is_opened() {
    let mut crowd = crowd_on([30, 9], |x, _| u8::from(x != 3 && x != 20));
    let id = add(&mut crowd, [2.5, 4.5]);
    crowd.fill(Aabb2::new([0.0, 0.0], [3.0, 9.0]), 0).and(crowd.set_cost([20, 4], 1)).unwrap();
    run(&mut crowd, 1.0);
    assert_eq!(at(&crowd, id), vec2(2.5, 4.5));
    crowd.set_cost([0, 4], 1).unwrap();
    assert!(at(&crowd, id).abs_diff_eq(vec2(0.6, 4.5), 1e-4));
}

#[test]
fn an_agent_that_grows_in_a_passage_goes_along_it_or_is_refused() {
    // The passage is the column x = 11, and opens at y = 20.
    let walls = |x, y| u8::from(x != 10 && (x != 12 || y >= 20));
    let mut crowd = crowd_on([30, 30], walls);
    let id = add(&mut crowd, [11.5, 10.5]);
    let mut sealed = crowd.clone();
    crowd.set_radius(id, 1.0).unwrap();
    assert!(at(&crowd, id).distance(vec2(12.5, 20.0)) < 1.5, "{}", at(&crowd, id));

    sealed.set_cost([11, 15], 0).unwrap();
    let error = sealed.set_radius(id, 1.0).unwrap_err();
    assert_eq!(error.to_string(), "agent has radius 1: it fits nowhere on its side of the walls");
    assert_eq!(sealed.body(id), Some(Body::new([11.5, 10.5], RADIUS)));
}

#[test]
fn a_slow_agent_far_from_the_origin_goes_at_its_speed() {
    for (origin, x, y, speed) in
        [(0.0, 300.0, 4.5, 0.2), (0.0, 300.0, 0.4, 0.2), (9700.0, 1e4, 4.5, 0.025)]
    {
        for is_sent in [false, true] {
            let layout = Layout::new([origin, 0.0], [1.0; 2], [400, 9]).unwrap();
            let mut crowd = Crowd::new(NavGrid::new(layout, 0.5).unwrap());
            let id = crowd.insert(Agent::new([x, y], RADIUS, speed), ()).unwrap();
            if is_sent { crowd.send([id], [x + 90.0, y]) } else { crowd.steer(id, [speed, 0.0]) }
                .unwrap();
            let mut walk = |length: f32| {
                (0..(60.0 * length / speed) as usize).for_each(|_| crowd.step(1.0 / 60.0).unwrap());
                at(&crowd, id).x
            };
            let (from, to) = (walk(4.0), walk(1.0));
            assert!((to - from - 1.0).abs() < 0.01, "{x} {y} {is_sent}: {from} to {to}");
        }
    }
}
