//! Walkers, and those who stand in their way: corners, holders, the idle and those who have arrived.

use super::*;
use glam::vec2;

fn sent(crowd: &mut Crowd<()>, agent: Agent, to: [f32; 2]) -> [AgentId; 1] {
    let id = crowd.insert(agent, ()).unwrap();
    crowd.send([id], to).unwrap();
    [id]
}

fn walker(at: [f32; 2]) -> Agent {
    Agent::new(at, RADIUS, SPEED)
}

fn lattice(
    crowd: &mut Crowd<()>,
    centre: [f32; 2],
    side: usize,
    spacing: f32,
    speed: f32,
) -> Vec<AgentId> {
    let offset = |nth: usize| {
        (vec2((nth % side) as f32, (nth / side) as f32) - (side - 1) as f32 / 2.0) * spacing
    };
    let agents =
        (0..side * side).map(|nth| Agent::new(Vec2::from(centre) + offset(nth), RADIUS, speed));
    agents.map(|agent| crowd.insert(agent, ()).unwrap()).collect()
}

#[test]
fn a_lone_agent_rounds_a_corner_that_is_dead_ahead() {
    let mut crowd = crowd_on([8, 8], |x, y| u8::from([x, y] != [3, 3]));
    let ids = sent(&mut crowd, walker([0.5, 0.5]), [6.5, 6.5]);
    arrive(&mut crowd, &ids, 4.0);
    for y in [5.0, 14.3, 21.0, 33.7, 45.0] {
        let mut crowd = two_rooms(&[24, 25, 26]);
        let ids = sent(&mut crowd, Agent::new([22.0, y], 1.4, SPEED), [40.0, 50.0 - y]);
        arrive(&mut crowd, &ids, 20.0);
        assert!(furthest(&crowd, &ids, [40.0, 50.0 - y]) < 0.1);
    }
}

#[test]
fn those_of_speed_0_are_walked_round() {
    let mut crowd = open([64, 64]);
    for y in [29.5, 30.5, 31.5] {
        crowd.insert(Agent::new([32.5, y], RADIUS, 0.0), ()).unwrap();
    }
    let ids = sent(&mut crowd, walker([20.5, 30.0]), [44.5, 30.5]);
    arrive(&mut crowd, &ids, 8.0);
}

#[test]
fn a_holder_that_is_passed_through_turns_nobody_to_another_door() {
    let mut crowd = two_rooms(&[5, 45]);
    let ghost = crowd.insert(walker([30.5, 5.5]).in_groups(Groups::bit(1)), ()).unwrap();
    crowd.hold(ghost).unwrap();
    run(&mut crowd, 2.0);
    let ids = sent(&mut crowd, walker([19.5, 5.5]).passing_through(Groups::bit(1)), [41.5, 5.5]);
    arrive(&mut crowd, &ids, 22.0 / SPEED + 0.7);
}

#[test]
fn one_who_is_sent_to_a_holder_arrives_beside_it() {
    let mut crowd = open([64, 48]);
    let holder = add(&mut crowd, [40.0, 24.0]);
    crowd.hold(holder).unwrap();
    let ids = sent(&mut crowd, walker([20.0, 24.0]), [40.0, 24.0]);
    arrive(&mut crowd, &ids, 7.0);
    let place = at(&crowd, ids[0]);
    run(&mut crowd, 5.0);
    assert!(at(&crowd, ids[0]) == place && furthest(&crowd, &ids, [40.0, 24.0]) < 2.0);
    assert!(!crowd.stopped_short(ids[0]));
}

#[test]
fn one_whom_holders_shut_out_waits_still_and_goes_on_when_they_leave() {
    let mut crowd = two_rooms(&[25]);
    let guard = add(&mut crowd, [30.5, 25.5]);
    crowd.hold(guard).unwrap();
    let ids = sent(&mut crowd, walker([10.0, 10.0]), [50.0, 25.0]);
    run(&mut crowd, 12.0);
    let place = at(&crowd, ids[0]);
    run(&mut crowd, 10.0);
    assert!(at(&crowd, ids[0]) == place && place.distance(vec2(30.5, 25.5)) < 1.5);
    assert_eq!(crowd.status(ids[0]), Some(Status::Moving));
    crowd.remove(guard);
    arrive(&mut crowd, &ids, 7.0);
}

#[test]
fn the_faster_overtakes_without_shivering() {
    let mut crowd = open([128, 40]);
    let slow = lattice(&mut crowd, [16.0, 20.0], 2, 0.9, 2.0);
    crowd.send(slow, [120.0, 20.0]).unwrap();
    let ids = sent(&mut crowd, Agent::new([12.0, 20.0], RADIUS, 6.0), [110.0, 20.0]);
    let (mut side, mut swerves) = (0.0, 0);
    arrive_watched(&mut crowd, &ids, 400.0 * STEP, |crowd| {
        let across = crowd.agent(ids[0]).unwrap().velocity()[1];
        if across.abs() > 0.05 {
            swerves += usize::from(across * side < 0.0);
            side = across;
        }
    });
    assert!(swerves <= 10, "{swerves}");
}

#[test]
fn a_marching_squad_carries_nobody_along() {
    let mut crowd = open([128, 64]);
    let (squad, idle) = (
        lattice(&mut crowd, [15.0, 32.1], 4, 0.84, SPEED),
        lattice(&mut crowd, [35.0, 32.0], 7, 0.84, SPEED),
    );
    let places: Vec<_> = idle.iter().map(|&id| at(&crowd, id)).collect();
    crowd.send(squad.clone(), [115.0, 32.0]).unwrap();
    arrive(&mut crowd, &squad, 60.0);
    let moved = idle
        .iter()
        .zip(places)
        .map(|(&id, place)| at(&crowd, id).distance(place))
        .fold(0.0, f32::max);
    assert!(moved < 4.0, "{moved}");
}

#[test]
fn posts_are_taken_up_again_after_every_crossing() {
    let mut crowd = open([64, 40]);
    let posts = (0..7).map(|nth| [32.0, 17.0 + nth as f32]);
    let guards: Vec<_> = posts.map(|post| (sent(&mut crowd, walker(post), post), post)).collect();
    let crossing = squad(&mut crowd, [10.0, 18.0], 20);
    for x in [52.0, 12.0].repeat(3) {
        crowd.send(crossing.clone(), [x, 20.0]).unwrap();
        arrive(&mut crowd, &crossing, 30.0);
        run(&mut crowd, 5.0);
        assert!(guards.iter().all(|(ids, post)| furthest(&crowd, ids, *post) < RADIUS));
    }
}

#[test]
fn escorts_do_not_bear_off_their_leader() {
    let mut crowd = open([96, 40]);
    let escorts = squad(&mut crowd, [12.0, 18.5], 12);
    let leader = sent(&mut crowd, walker([20.0, 20.0]), [40.0, 20.0]);
    let goal = crowd.insert_goal([[20.0, 20.0]]).unwrap();
    crowd.follow(escorts.clone(), goal).unwrap();
    for _ in 0..800 {
        crowd.move_goal(goal, [at(&crowd, leader[0])]).and(crowd.step(STEP)).unwrap();
    }
    assert!(
        furthest(&crowd, &leader, [40.0, 20.0]) < 1.0
            && furthest(&crowd, &escorts, [40.0, 20.0]) < 4.0
    );
    assert!(have_arrived(&crowd, &escorts));
}

#[test]
fn a_crowd_presses_nobody_onto_ground_that_its_route_avoids() {
    let is_bog = |x: i32, y: i32| (25..35).contains(&x) && !(24..27).contains(&y);
    for offset in 0..10 {
        let mut crowd = crowd_on([60, 50], |x, y| if is_bog(x, y) { 50 } else { 1 });
        let ids = squad(&mut crowd, [5.0, 20.0 + 0.1 * offset as f32], 120);
        crowd.send(ids.clone(), [50.0, 25.0]).unwrap();
        arrive_watched(&mut crowd, &ids, 60.0, |crowd| {
            assert_eq!(crowd.positions().find(|&(_, [x, y])| is_bog(x as i32, y as i32)), None);
        });
    }
}

#[test]
fn a_rank_that_is_too_wide_to_step_out_of_carries_nobody_along() {
    for offset in 0..5 {
        let mut crowd = open([96, 48]);
        let rank = Vec::from_iter((0..30).map(|nth| add(&mut crowd, [8.0, 9.5 + nth as f32])));
        let start = Vec2::new(30.0, 24.0 + 0.2 * offset as f32);
        let ox = crowd.insert(Agent::new(start, 0.9, 2.0), ()).unwrap();
        crowd
            .order(rank.clone(), Order::to([85.0, 24.0]).in_formation(Formation::rows(30)))
            .unwrap();
        arrive(&mut crowd, &rank, 60.0);
        assert!(at(&crowd, ox).distance(start) < 8.0, "{}", at(&crowd, ox));
    }
}
