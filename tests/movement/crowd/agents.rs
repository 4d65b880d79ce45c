//! What a game can do to one agent, and ask about all of them.

use super::*;
use crate::common::random::Random;
use glam::vec2;

#[test]
fn a_steered_agent_answers_at_once_up_to_its_speed_and_slides_along_a_wall() {
    let mut crowd = two_rooms(&[]);
    let id = add(&mut crowd, [20.0, 5.0]);
    crowd.steer(id, [3.0, 0.0]).unwrap();
    run(&mut crowd, 1.0);
    assert!(
        at(&crowd, id).abs_diff_eq(vec2(23.0, 5.0), 1e-3)
            && crowd.status(id) == Some(Status::Steered)
    );

    crowd.steer_each([(id, [40.0, 30.0])]).unwrap();
    run(&mut crowd, 5.0);
    assert!(at(&crowd, id).abs_diff_eq(vec2(29.6, 17.0), 1e-2), "{}", at(&crowd, id));
    crowd.set_speed(id, 1.0).unwrap();
    run(&mut crowd, 1.0);
    assert!(Vec2::from(crowd.agent(id).unwrap().velocity()).abs_diff_eq(vec2(0.0, 0.6), 1e-2));
}

#[test]
fn a_steered_agent_makes_the_idle_walk_ahead_through_a_door() {
    let mut crowd = two_rooms(&[20]);
    let player = add(&mut crowd, [22.0, 20.5]);
    squad(&mut crowd, [25.5, 18.5], 25);
    for _ in 0..400 {
        crowd
            .steer(
                player,
                (vec2(at(&crowd, player).x + 2.0, 20.5) - at(&crowd, player)).normalize() * SPEED,
            )
            .unwrap();
        crowd.step(STEP).unwrap();
    }
    assert!(at(&crowd, player).x > 32.0);
}

#[test]
fn an_agent_is_put_beside_a_wall_that_it_is_inserted_in_moved_into_or_covered_by() {
    let mut crowd = two_rooms(&[]);
    let id = add(&mut crowd, [30.3, 5.0]);
    assert!(at(&crowd, id).abs_diff_eq(vec2(29.6, 5.0), 1e-4));
    crowd.move_to(id, [99.0, 7.0]).unwrap();
    assert!(at(&crowd, id).abs_diff_eq(vec2(59.6, 7.0), 1e-4));
    crowd.set_radius(id, 1.5).unwrap();
    assert!(at(&crowd, id).abs_diff_eq(vec2(58.5, 7.0), 1e-4));
    crowd.hold(id).and(crowd.fill(Aabb2::new([50.0, 0.0], [60.0, 9.0]), 0)).unwrap();
    assert!(at(&crowd, id).abs_diff_eq(vec2(58.5, 10.5), 1e-4));
    assert_eq!(crowd.nearest([58.5, 10.5], 0.0, Groups::ALL).unwrap().id, id);
}

#[test]
fn a_shove_goes_its_length_in_its_time_unless_something_hard_is_in_the_way() {
    let mut crowd = two_rooms(&[]);
    let [free, walled, stopped, guard] =
        [5.0, 15.0, 25.0, 35.0].map(|y| add(&mut crowd, [20.0, y]));
    let post = add(&mut crowd, [24.0, 25.0]);
    crowd.hold(post).and(crowd.hold(guard)).and(crowd.shove(free, [0.0, 1.0], 0.0)).unwrap();
    for (id, length) in [(free, 6.0), (walled, 600.0), (stopped, 6.0), (guard, 6.0)] {
        crowd.shove(id, [length, 0.0], 0.5).unwrap();
    }
    run(&mut crowd, 0.25);
    assert!(at(&crowd, free).abs_diff_eq(vec2(24.5, 6.0), 1e-3), "{}", at(&crowd, free));
    run(&mut crowd, 1.0);
    for (id, end) in [
        (free, [26.0, 6.0]),
        (walled, [29.6, 15.0]),
        (stopped, [23.2, 25.0]),
        (guard, [20.0, 35.0]),
    ] {
        assert!(at(&crowd, id).abs_diff_eq(end.into(), 0.02), "{} is not {end:?}", at(&crowd, id));
    }
}

#[test]
fn a_heavy_agent_shoulders_a_light_one_back_and_one_that_passes_through_meets_nobody() {
    let meet = |west: Agent| {
        let mut crowd = crowd_on([40, 1], |_, _| 1);
        let (west, east) = (
            crowd.insert(west, ()).unwrap(),
            crowd.insert(Agent::new([25.0, 0.5], 0.5, SPEED), ()).unwrap(),
        );
        crowd.steer(east, [-SPEED, 0.0]).and(crowd.send([west], [39.0, 0.5])).unwrap();
        run(&mut crowd, 5.0);
        [west, east].map(|id| at(&crowd, id).x)
    };
    let west = Agent::new([15.0, 0.5], 0.5, SPEED);
    assert!(meet(west.with_mass(5.0))[0] > 24.0 && meet(west.with_mass(0.01))[0] < 16.0);
    let [ghost, other] = meet(west.passing_through(Groups::bit(0)));
    assert!(ghost > 34.0 && (other - 5.0).abs() < 1e-3);
}

#[test]
fn queries_see_every_change_and_give_what_a_packed_grid_does() {
    let (mut crowd, mut random) = (two_rooms(&[9, 10, 11]), Random::new(3));
    let (mut packed, mut ids) = (PackedGrid::new(crowd.map().layout()), Vec::new());
    let spot = |random: &mut Random| [random.between(0.0, 60.0), random.between(0.0, 50.0)];
    for round in 0..400 {
        let radius = if round % 20 == 0 { 1.5 } else { RADIUS };
        let agent = Agent::new(spot(&mut random), radius, SPEED).in_groups(Groups::bit(round % 3));
        ids.push(crowd.insert(agent, ()).unwrap());
        let some = ids[random.below(ids.len())];
        match random.below(6) {
            0 => crowd.remove(ids.swap_remove(random.below(ids.len()))).unwrap(),
            1 => crowd.move_to(some, spot(&mut random)).unwrap(),
            2 => crowd.set_groups(some, Groups::ALL).unwrap(),
            3 => crowd.send([some], spot(&mut random)).unwrap(),
            _ => crowd.step(STEP).unwrap(),
        }
        let order: Vec<_> = crowd.positions().map(|(id, _)| id).collect();
        packed.rebuild(crowd.iter().map(|(_, agent, ())| agent.body())).unwrap();
        let (point, groups) = (spot(&mut random), Groups::bit(round % 3));
        let (disc, ray) = (Disc::new(point, 7.0), Ray2::between(point, spot(&mut random)));
        let named = |hit: Hit<usize>| (order[hit.id], hit.distance);
        let pair = |hit: Hit<AgentId>| (hit.id, hit.distance);
        assert_eq!(
            crowd.nearest(point, 20.0, groups).map(pair),
            packed.nearest(point, 20.0, groups).map(named)
        );
        assert_eq!(
            crowd.first_hit(ray, groups).map(pair),
            packed.first_hit(ray, groups).map(named)
        );
        assert_eq!(crowd.touching(disc, groups).count(), packed.touching(disc, groups).count());

        let mut lowest = (Batch::new(), Batch::new());
        crowd.map_neighbours(groups, Groups::ALL, 3.0, &mut lowest.0, |_, ids| {
            ids.iter().min().copied()
        });
        packed.map_neighbours(groups, Groups::ALL, 3.0, &mut lowest.1, |_, ids| {
            ids.iter().min().map(|&id| order[id])
        });
        assert_eq!(*lowest.0, *lowest.1);
    }
    assert_eq!(crowd.len(), ids.len());
    crowd.clear();
    assert!(crowd.is_empty() && crowd.status(ids[0]).is_none());
}
