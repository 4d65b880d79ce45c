//! Where groups go, and how they get there.

use super::*;
use crate::common::random::Random;
use glam::vec2;

#[test]
fn on_open_ground_a_lone_agent_walks_a_straight_line_to_the_very_point() {
    let mut random = Random::new(1);
    for has_walls in [false, true].repeat(6) {
        let mut crowd =
            crowd_on([200, 150], |x, y| u8::from(!has_walls || x % 199 != 0 && y % 149 != 0));
        let [from, to] =
            [(); 2].map(|()| vec2(random.between(2.0, 198.0), random.between(2.0, 148.0)));
        let id = add(&mut crowd, from);
        crowd.send([id], to).unwrap();
        let time = arrive_watched(&mut crowd, &[id], 80.0, |crowd| {
            assert!((at(crowd, id) - from).perp_dot((to - from).normalize()).abs() < 0.01);
        });
        assert!((0.0..0.7).contains(&(time - from.distance(to) / SPEED)), "{time}");
        assert!(at(&crowd, id).distance(to) < 0.01 && !crowd.stopped_short(id));
    }
}

/// Walls and patches of dear ground, at an origin and a sector size that `f32` does not hold.
fn random_map(random: &mut Random, has_costs: bool) -> NavGrid {
    let layout = Layout::new([-31.7, 100.1], [2.3; 2], [70, 50]).unwrap();
    let mut map = NavGrid::new(layout, 3.0).unwrap();
    for _ in 0..45 {
        let half =
            [(); 2].map(|()| if random.chance(0.5) { 1.0 } else { random.between(1.0, 16.0) });
        let cost = if has_costs && random.chance(0.5) { 2 + random.below(8) as u8 } else { 0 };
        map.fill(Aabb2::around(spot(random), half), cost).unwrap();
    }
    map
}

fn spot(random: &mut Random) -> [f32; 2] {
    [random.between(-31.0, 129.0), random.between(101.0, 215.0)]
}

#[test]
fn an_agent_of_any_size_ends_at_the_nearest_reachable_place_by_nearly_the_cheapest_way() {
    let (mut random, mut finder, mut totals) = (Random::new(2), PathFinder::new(), [0.0; 2]);
    for round in 0..120 {
        let mut crowd = Crowd::new(random_map(&mut random, round % 2 == 1));
        let (radius, goal) = ([0.9, 0.2, 1.15, 1.5, 2.3, 3.0][round / 2 % 6], spot(&mut random));
        let id = crowd.insert(Agent::new(spot(&mut random), radius, 12.0), ()).unwrap();
        let (mut last, mut cost) = (at(&crowd, id), 0.0);
        let Some(end) = crowd.map().nearest_reachable(last, goal, radius) else { continue };
        let cheapest = finder.find(crowd.map(), last, end, radius).unwrap().cost();
        let is_reachable = crowd.map().is_reachable(last, goal, radius);

        crowd.send([id], goal).unwrap();
        arrive_watched(&mut crowd, &[id], 4.0 + cheapest / 6.0, |crowd| {
            let ground = *crowd.map().grid().sector_at(last).unwrap();
            cost += f32::from(ground) * at(crowd, id).distance(last);
            last = at(crowd, id);
        });
        assert!(last.distance(end.into()) < 0.3 * radius + 0.01, "round {round}: {last} {end:?}");
        assert_eq!(crowd.stopped_short(id), !is_reachable, "round {round}");
        assert!(cost < 1.25 * cheapest + 20.0, "round {round}: {cost} for {cheapest}");
        totals = [totals[0] + cost, totals[1] + cheapest];
    }
    assert!(totals[0] < 1.02 * totals[1], "{totals:?}");
}

#[test]
fn a_scattered_group_of_mixed_sizes_arrives_while_the_map_changes() {
    for seed in 0..8 {
        let mut random = Random::new(seed);
        let (mut crowd, goal) =
            (Crowd::new(random_map(&mut random, seed % 2 == 1)), spot(&mut random));
        let ids: Vec<_> = (0..40)
            .map(|nth| Agent::new(spot(&mut random), if nth % 8 == 0 { 2.0 } else { 0.8 }, 12.0))
            .map(|agent| crowd.insert(agent, ()).unwrap())
            .collect();
        crowd.send(ids.clone(), goal).unwrap();
        for _ in 0..20 {
            run(&mut crowd, 0.25);
            crowd.fill(Aabb2::around(spot(&mut random), [4.0; 2]), random.below(2) as u8).unwrap();
            assert!(crowd.iter().all(|(_, agent, ())| crowd.map().fits(agent.body().disc())));
        }
        arrive(&mut crowd, &ids, 90.0);
        for (id, agent, ()) in crowd.iter().filter(|&(id, ..)| !crowd.stopped_short(id)) {
            assert!(at(&crowd, id).distance(goal.into()) < 40.0, "seed {seed}: {agent:?}");
        }
    }
}

#[test]
fn a_group_starts_at_once_however_small_the_budget_and_still_gets_there() {
    let mut crowd = crowd_on([200, 200], |x, y| u8::from(x % 20 != 10 || y % 40 == 3));
    crowd.set_route_budget(0);
    let ids: Vec<_> = (0..9)
        .map(|nth| add(&mut crowd, [3.0 + 20.0 * nth as f32, 190.0 - 21.0 * nth as f32]))
        .collect();
    crowd.send(ids.clone(), [195.0, 100.0]).unwrap();
    crowd.step(STEP).unwrap();
    assert!(crowd.velocities().all(|(_, velocity)| velocity != [0.0; 2]));
    arrive(&mut crowd, &ids, 130.0);
    assert!(furthest(&crowd, &ids, [195.0, 100.0]) < 2.5);
}

#[test]
fn an_order_follows_a_door_that_shuts_and_one_that_opens() {
    let mut crowd = two_rooms(&[25]);
    let ids = squad(&mut crowd, [5.5, 22.5], 16);
    crowd.send(ids.clone(), [50.0, 25.0]).unwrap();
    run(&mut crowd, 2.0);
    crowd.set_cost([30, 25], 0).unwrap();
    run(&mut crowd, 1.0);
    crowd.set_costs([([30, 45], 1)]).unwrap();
    arrive(&mut crowd, &ids, 30.0);
    assert!(furthest(&crowd, &ids, [50.0, 25.0]) < 3.0 && !crowd.stopped_short(ids[0]));
}

#[test]
fn a_group_that_stopped_short_stays_when_a_way_opens_unless_it_follows_a_goal() {
    for follows in [false, true] {
        let mut crowd = two_rooms(&[]);
        let (ids, goal) =
            (squad(&mut crowd, [5.5, 5.5], 16), crowd.insert_goal([[50.0, 25.2]]).unwrap());
        if follows {
            crowd.follow(ids.clone(), goal)
        } else {
            crowd.send(ids.clone(), [50.0, 25.2])
        }
        .unwrap();
        arrive(&mut crowd, &ids, 20.0);
        assert!(
            ids.iter().all(|&id| crowd.stopped_short(id))
                && furthest(&crowd, &ids, [29.5, 25.5]) < 4.0
        );

        crowd.set_cost([30, 35], 1).unwrap();
        run(&mut crowd, 25.0);
        let end = if follows { [50.0, 25.2] } else { [29.5, 25.5] };
        assert!(have_arrived(&crowd, &ids) && furthest(&crowd, &ids, end) < 4.0);
        assert!(ids.iter().all(|&id| crowd.stopped_short(id) != follows));
    }
}

#[test]
fn a_tank_goes_round_by_the_gate_while_its_squad_takes_the_door() {
    let mut crowd = two_rooms(&[5, 40, 41, 42]);
    let mut ids = squad(&mut crowd, [20.5, 3.5], 9);
    ids.push(crowd.insert(Agent::new([15.0, 5.0], 1.4, SPEED), ()).unwrap());
    crowd.send(ids.clone(), [40.0, 5.0]).unwrap();
    assert!(arrive(&mut crowd, &ids[..9], 12.0) < arrive(&mut crowd, &ids, 25.0));
    assert!(furthest(&crowd, &ids, [40.0, 5.0]) < 5.0 && !crowd.stopped_short(ids[9]));
}

#[test]
fn an_arrival_is_reported_once_and_one_that_is_pushed_away_drifts_back() {
    let mut crowd = two_rooms(&[25]);
    let (ids, mut reported) = (squad(&mut crowd, [5.5, 20.5], 25), Vec::new());
    crowd.send(ids.clone(), [20.0, 25.0]).unwrap();
    arrive_watched(&mut crowd, &ids, 15.0, |crowd| reported.extend_from_slice(crowd.arrived()));
    reported.sort();
    assert_eq!(reported, ids);

    run(&mut crowd, 3.0);
    crowd.shove(ids[0], [-9.0, 0.0], 0.3).and(crowd.move_to(ids[1], [40.0, 20.0])).unwrap();
    for _ in 0..400 {
        crowd.step(STEP).unwrap();
        assert!(crowd.arrived().is_empty() && have_arrived(&crowd, &ids));
    }
    assert!(furthest(&crowd, &ids, [20.0, 25.0]) < 3.6);
    assert!(crowd.velocities().all(|(_, velocity)| velocity == [0.0; 2]));
}

#[test]
fn groups_that_are_sent_to_one_place_share_it_and_come_to_rest() {
    for apart in [0.0, 0.01] {
        let mut crowd = two_rooms(&[]);
        let ids = squad(&mut crowd, [3.5, 3.5], 64);
        for (nth, group) in ids.chunks(if apart == 0.0 { 1 } else { 8 }).enumerate() {
            crowd.send(group.to_vec(), [18.0 + apart * nth as f32, 30.0]).unwrap();
        }
        arrive(&mut crowd, &ids, 25.0);
        run(&mut crowd, 30.0);
        assert!(furthest(&crowd, &ids, [18.0, 30.0]) < 6.0);
        assert!(crowd.velocities().all(|(_, velocity)| velocity == [0.0; 2]));
    }
}

#[test]
fn a_gathering_fills_a_corner_or_a_corridor_without_waiting() {
    for (size, goal) in [([40, 40], [0.0, 0.0]), ([90, 2], [0.5, 1.0])] {
        let mut crowd = crowd_on(size, |_, _| 1);
        let rows = size[1].min(10);
        let ids: Vec<_> = (0..100)
            .map(|nth| add(&mut crowd, [(25 + nth / rows) as f32, (nth % rows) as f32 + 0.5]))
            .collect();
        crowd.send(ids.clone(), goal).unwrap();
        arrive(&mut crowd, &ids, 20.0);
    }
}

#[test]
fn each_goes_to_the_goal_that_is_nearest_on_foot() {
    let mut crowd = two_rooms(&[48]);
    let (west, east) = (squad(&mut crowd, [26.5, 5.5], 9), squad(&mut crowd, [50.5, 20.5], 9));
    let goals = [[33.0, 5.0], [5.0, 25.0], [30.5, 6.0], [-9.0, 0.0]];
    let all = [west.clone(), east.clone()].concat();
    crowd.send_to_nearest(all.clone(), goals).unwrap();
    arrive(&mut crowd, &all, 15.0);
    assert!(furthest(&crowd, &west, goals[1]) < 2.5 && furthest(&crowd, &east, goals[0]) < 2.5);
}

#[test]
fn a_horde_keeps_after_a_goal_that_moves_in_every_step() {
    for is_sent_again in [false, true] {
        let mut crowd = two_rooms(&[10, 11, 40, 41]);
        let (ids, lure) =
            (squad(&mut crowd, [3.5, 30.5], 49), crowd.insert_goal([[10.0, 10.9]]).unwrap());
        crowd.follow(ids.clone(), lure).unwrap();
        for step in 0..700 {
            let walked = 10.0 + step as f32 * 0.1;
            let player = if walked < 50.0 { [walked, 10.9] } else { [50.0, walked - 39.1] };
            if is_sent_again {
                crowd.send(ids.clone(), player)
            } else {
                crowd.move_goal(lure, [player])
            }
            .unwrap();
            crowd.step(STEP).unwrap();
        }
        assert!(
            furthest(&crowd, &ids, [50.0, 40.8]) < 10.0,
            "{}",
            furthest(&crowd, &ids, [50.0, 40.8])
        );
        arrive(&mut crowd, &ids, 6.0);

        assert!(crowd.remove_goal(lure) && !crowd.remove_goal(lure));
        assert_eq!(
            crowd.status(ids[0]),
            Some(if is_sent_again { Status::Arrived } else { Status::Idle })
        );
    }
}

#[test]
fn a_queue_spills_over_to_a_door_that_is_near() {
    let time_with = |doors: &[i32]| {
        let mut crowd = two_rooms(doors);
        let ids = squad(&mut crowd, [10.5, 3.5], 144);
        crowd.send(ids.clone(), [45.0, 9.5]).unwrap();
        arrive(&mut crowd, &ids, 80.0)
    };
    let (one, two) = (time_with(&[9]), time_with(&[9, 27]));
    assert!(two < 0.8 * one, "{two} with a second door, and {one} without");
}

#[test]
fn a_holder_in_a_door_sends_others_round_or_keeps_them_moving() {
    for doors in [&[9, 40][..], &[9]] {
        let mut crowd = two_rooms(doors);
        let (guard, ids) = (add(&mut crowd, [30.5, 9.5]), squad(&mut crowd, [20.5, 8.5], 9));
        crowd.hold(guard).and(crowd.send(ids.clone(), [40.0, 9.5])).unwrap();
        run(&mut crowd, 35.0);
        let expected = if doors.len() == 2 { Status::Arrived } else { Status::Moving };
        assert!(ids.iter().all(|&id| crowd.status(id) == Some(expected)));
        assert_eq!(at(&crowd, guard), vec2(30.5, 9.5));

        crowd.stop(guard).unwrap();
        arrive(&mut crowd, &ids, 15.0);
    }
}

#[test]
fn a_crowd_moves_alike_in_any_units_and_a_fast_agent_finds_its_door() {
    let trip = |size: f32, beat: f32, speed: f32| {
        let layout = Layout::new([-7.0 * size; 2], [size; 2], [60, 50]).unwrap();
        let map = NavGrid::from_fn(layout, size, |at| u8::from(at.x != 30 || at.y == 40)).unwrap();
        let mut crowd = Crowd::new(map);
        let agent = |nth: u32| {
            Agent::new(
                [(nth / 4) as f32 * size, (nth % 4) as f32 * size],
                0.375 * size,
                speed * size / beat,
            )
        };
        let ids: Vec<_> = (0..16).map(|nth| crowd.insert(agent(nth), ()).unwrap()).collect();
        crowd.send(ids.clone(), [40.0 * size, 0.0]).unwrap();
        let has_arrived = |_: &usize| crowd.step(beat / 16.0).is_ok() && have_arrived(&crowd, &ids);
        (0..1000).find(has_arrived).unwrap()
    };
    // Powers of two change no rounding.
    assert_eq!(trip(1.0, 1.0, 4.0), trip(32.0, 16.0, 4.0));
    assert_eq!(trip(1.0, 1.0, 4.0), trip(1.0 / 64.0, 1024.0, 4.0));
    assert!(trip(1.0, 1.0, 50.0) < trip(1.0, 1.0, 4.0) / 2);
}

#[test]
fn minus_zero_is_the_same_goal_as_zero() {
    let ends = [0.0, -0.0].map(|zero| {
        let layout = Layout::new([-20.0; 2], [1.0; 2], [40, 40]).unwrap();
        let mut crowd = Crowd::new(NavGrid::new(layout, 0.5).unwrap());
        let ids = squad(&mut crowd, [9.0, 9.0], 36);
        crowd.send(ids[..18].iter().copied(), [0.0, 0.0]).unwrap();
        crowd.send(ids[18..].iter().copied(), [zero, 0.0]).unwrap();
        arrive(&mut crowd, &ids, 30.0);
        crowd.positions().collect::<Vec<_>>()
    });
    assert_eq!(ends[0], ends[1]);
}
