//! Approaching, chasing and blocking.

use super::*;
use sectorgrid::{ErrorKind, Shape};

const OWN: Groups = Groups::bit(0);
const ENEMY: Groups = Groups::bit(1);

fn gap(crowd: &Crowd<()>, id: AgentId, target: impl Into<Shape>) -> f32 {
    target.into().distance_to(at(crowd, id)) - crowd.agent(id).unwrap().radius()
}

fn add_enemy(crowd: &mut Crowd<()>, at: [f32; 2]) -> AgentId {
    crowd.insert(Agent::new(at, RADIUS, SPEED).in_groups(ENEMY).blocking(OWN), ()).unwrap()
}

fn with_building() -> (Crowd<()>, Aabb2) {
    let (mut crowd, building) = (open([64; 2]), Aabb2::new([30.0; 2], [35.0; 2]));
    crowd.fill(building, 0).unwrap();
    (crowd, building)
}

#[test]
fn idle_enemies_hold_a_ramp_and_let_their_friends_by() {
    let mut crowd =
        crowd_on([60, 40], |x, y| u8::from(!(28..33).contains(&x) || (18..22).contains(&y)));
    let guards = [0, 1, 2, 3, 4].map(|nth| add_enemy(&mut crowd, [30.5, 18.4 + 0.8 * nth as f32]));
    let (posts, ids) = (guards.map(|id| at(&crowd, id)), squad(&mut crowd, [12.0, 17.0], 30));
    crowd.send(ids.iter().copied(), [50.0, 20.0]).unwrap();
    run(&mut crowd, 30.0);
    assert!(ids.iter().all(|&id| at(&crowd, id).x < 30.5 && crowd.is_blocked(id)));
    let waiting = Vec::from_iter(ids.iter().map(|&id| at(&crowd, id)));
    run(&mut crowd, 10.0);
    assert!(
        ids.iter()
            .zip(waiting)
            .all(|(&id, was)| at(&crowd, id).distance(was) < 0.05 && was.x > 20.0)
    );
    assert_eq!(guards.map(|id| at(&crowd, id)), posts);

    ids.iter().for_each(|&id| crowd.set_groups(id, ENEMY).unwrap());
    arrive(&mut crowd, &ids, 25.0);
    assert!(!crowd.is_blocked(ids[0]));
}

#[test]
fn enemies_who_meet_in_a_corridor_for_one_do_not_pass_and_come_to_rest() {
    let mut crowd = crowd_on([60, 20], |x, y| u8::from(!(20..40).contains(&x) || y == 10));
    let (own, enemies) = (squad(&mut crowd, [8.0, 8.0], 25), squad(&mut crowd, [48.0, 8.0], 9));
    own.iter().for_each(|&id| crowd.set_blocks(id, ENEMY).and(crowd.set_mass(id, 9.0)).unwrap());
    enemies
        .iter()
        .for_each(|&id| crowd.set_groups(id, ENEMY).and(crowd.set_blocks(id, OWN)).unwrap());
    crowd
        .send(own.iter().copied(), [55.0, 10.0])
        .and(crowd.send(enemies.iter().copied(), [5.0, 10.0]))
        .unwrap();
    run(&mut crowd, 40.0);
    assert!(own.iter().all(|&id| at(&crowd, id).x < 33.0 && crowd.is_blocked(id)));
    assert!(enemies.iter().all(|&id| at(&crowd, id).x > 28.0 && crowd.is_blocked(id)));
    enemies.iter().for_each(|&id| crowd.remove(id).unwrap());
    arrive(&mut crowd, &own, 30.0);
}

#[test]
fn melee_surrounds_a_building() {
    let (mut crowd, building) = with_building();
    let ids = squad(&mut crowd, [14.0, 30.0], 24);
    crowd.order(ids.iter().copied(), Order::approach(building, 0.2)).unwrap();
    arrive(&mut crowd, &ids, 20.0);
    run(&mut crowd, 3.0);
    for &id in &ids {
        let agent = crowd.agent(id).unwrap();
        let ahead = at(&crowd, id) + Vec2::from(agent.facing());
        assert!(
            gap(&crowd, id, building) <= 0.2 && building.distance_to(ahead) == 0.0,
            "{agent:?}"
        );
    }
}

#[test]
fn those_for_whom_there_is_no_room_wait_behind_and_move_up() {
    let (mut crowd, building) = with_building();
    let mut ids = squad(&mut crowd, [12.0, 28.0], 50);
    crowd.order(ids.iter().copied(), Order::approach(building, 0.2)).unwrap();
    run(&mut crowd, 30.0);
    let (front, rest): (Vec<_>, Vec<_>) = ids.iter().partition(|&&id| have_arrived(&crowd, &[id]));
    assert!(
        front.len() >= 26 && front.iter().all(|&id| gap(&crowd, id, building) <= 0.2),
        "{}",
        front.len()
    );
    assert!(
        rest.iter()
            .all(|&id| crowd.is_blocked(id) && crowd.agent(id).unwrap().velocity() == [0.0; 2])
    );
    ids.retain(|id| !front.contains(id) || crowd.remove(*id).is_none());
    arrive(&mut crowd, &ids, 20.0);
}

#[test]
fn shooters_keep_their_range() {
    let mut crowd = open([64; 2]);
    let (target, ids) = (add(&mut crowd, [40.0, 32.0]), squad(&mut crowd, [14.0, 30.0], 25));
    crowd.order(ids.iter().copied(), Order::chase(target, 6.0)).unwrap();
    arrive(&mut crowd, &ids, 12.0);
    run(&mut crowd, 5.0);
    assert!(ids.iter().all(|&id| (5.0..=6.0).contains(&gap(
        &crowd,
        id,
        crowd.body(target).unwrap()
    ))));
    assert_eq!(at(&crowd, target), [40.0, 32.0].into());
}

#[test]
fn archers_stop_at_the_bank_and_swordsmen_stop_short() {
    let mut crowd = crowd_on([60, 40], |x, _| u8::from(!(28..32).contains(&x)));
    let (target, archer, swordsman) =
        (Disc::new([33.0, 20.0], 0.5), add(&mut crowd, [5.0, 30.0]), add(&mut crowd, [5.0, 9.0]));
    crowd
        .order([archer], Order::approach(target, 6.0))
        .and(crowd.order([swordsman], Order::approach(target, 0.2)))
        .unwrap();
    arrive(&mut crowd, &[archer, swordsman], 9.0);
    assert!((5.7..=6.0).contains(&gap(&crowd, archer, target)) && !crowd.stopped_short(archer));
    assert!(gap(&crowd, swordsman, target) < 5.0 && crowd.stopped_short(swordsman));
}

#[test]
fn creeps_leave_at_the_base_as_fast_as_they_come() {
    let (mut crowd, base) = (open([64; 2]), Disc::new([55.0, 32.0], 1.0));
    let mut arrivals = 0;
    for step in 0..1800 {
        for nth in step * 3 / 2..(step + 1) * 3 / 2 {
            let id = add(&mut crowd, [3.0, 26.0 + (nth * 5 % 12) as f32]);
            crowd.order([id], Order::approach(base, 2.0)).unwrap();
        }
        crowd.step(STEP).unwrap();
        for id in crowd.arrived().to_vec() {
            assert!(gap(&crowd, id, base) <= 2.0);
            crowd.remove(id);
            arrivals += usize::from(step >= 1200);
        }
    }
    assert!((891..=909).contains(&arrivals), "{arrivals}");
}

#[test]
fn a_mixed_group_chases_without_pushing_and_is_idle_when_the_target_dies() {
    let mut crowd = two_rooms(&[22, 23, 24, 25]);
    let (target, mut ids) = (add(&mut crowd, [20.0, 20.0]), squad(&mut crowd, [5.0, 5.0], 3));
    ids.push(crowd.insert(Agent::new([5.0, 12.0], 0.9, 3.0).with_mass(99.0), ()).unwrap());
    crowd.order(ids.iter().copied(), Order::chase(target, 0.3)).unwrap();
    arrive(&mut crowd, &ids, 10.0);
    assert_eq!((at(&crowd, target), crowd.goal(ids[0])), ([20.0; 2].into(), Some([20.0; 2])));

    crowd.send([target], [50.0, 40.0]).unwrap();
    arrive(&mut crowd, &[target], 20.0);
    let place = at(&crowd, target);
    arrive(&mut crowd, &ids, 12.0);
    assert!(ids.iter().all(|&id| gap(&crowd, id, crowd.body(target).unwrap()) <= 0.3));
    assert_eq!(at(&crowd, target), place);
    crowd.remove(target);
    assert!(
        ids.iter().all(|&id| crowd.status(id) == Some(Status::Idle) && crowd.goal(id).is_none())
    );
}

#[test]
fn a_target_flies_off_and_comes_back_or_is_built_over() {
    let mut crowd = crowd_on([60, 40], |x, _| u8::from(x < 30));
    let flyers = crowd.add_class(MoveClass::new(|_| 1)).unwrap();
    let hawk = crowd.insert(Agent::new([20.0, 20.0], RADIUS, 9.0).in_class(flyers), ()).unwrap();
    let ids = squad(&mut crowd, [5.0, 5.0], 9);
    crowd
        .order(ids.iter().copied(), Order::chase(hawk, 3.0))
        .and(crowd.send([hawk], [50.0, 20.0]))
        .unwrap();
    run(&mut crowd, 15.0);
    assert!(
        ids.iter().all(|&id| crowd.stopped_short(id)) && furthest(&crowd, &ids, [30.0, 20.0]) < 4.0
    );
    crowd.send([hawk], [12.0, 33.0]).unwrap();
    run(&mut crowd, 15.0);
    let is_in_range = |&id: &AgentId| {
        !crowd.stopped_short(id) && gap(&crowd, id, crowd.body(hawk).unwrap()) <= 3.0
    };
    assert!(have_arrived(&crowd, &ids) && ids.iter().all(is_in_range));

    crowd.order(ids.iter().copied(), Order::approach(Disc::new([15.0, 8.0], 0.5), 1.0)).unwrap();
    run(&mut crowd, 4.0);
    crowd.fill(Aabb2::new([11.0, 4.0], [19.0, 12.0]), 0).unwrap();
    arrive(&mut crowd, &ids, 12.0);
    assert!(
        ids.iter().all(|&id| crowd.stopped_short(id)) && furthest(&crowd, &ids, [15.0, 8.0]) < 8.0
    );
}

#[test]
fn a_bad_order_names_its_fault_and_the_old_one_stands() {
    let mut crowd = open([20; 2]);
    let (id, other, gone) =
        (add(&mut crowd, [2.0; 2]), add(&mut crowd, [2.0, 9.0]), add(&mut crowd, [9.0; 2]));
    crowd.remove(gone);
    crowd.send([id], [15.0; 2]).unwrap();
    let (to, none) = (|| Order::to([5.0; 2]), [[0.0; 2]; 0]);
    let bad = [
        (Order::to([f32::NAN, 1.0]).facing([1.0, 0.0]), ErrorKind::Coordinate, "the goal"),
        (to().via([[1.0; 2], [f32::NAN; 2]]), ErrorKind::Coordinate, "waypoint 1"),
        (to().via(std::iter::repeat([1.0; 2])), ErrorKind::Capacity, "1024"),
        (to().facing([0.0; 2]), ErrorKind::Direction, "facing"),
        (to().in_formation(Formation::rows(0)), ErrorKind::Setting, "no columns"),
        (to().in_formation(Formation::from_offsets(none)), ErrorKind::Setting, "no offsets"),
        (
            to().in_formation(Formation::from_offsets([[f32::INFINITY; 2]])),
            ErrorKind::Coordinate,
            "offset 0",
        ),
        (Order::patrol(none).via([[1.0; 2]]), ErrorKind::Capacity, "no points"),
        (Order::approach(Disc::new([1.0; 2], -1.0), 1.0), ErrorKind::Extent, "the target"),
        (Order::chase(other, f32::NAN), ErrorKind::Extent, "range"),
        (Order::chase(gone, 1.0), ErrorKind::StaleId, "the target"),
        (Order::chase(id, 1.0), ErrorKind::Setting, "its own target"),
    ];
    for (order, kind, words) in bad {
        let error = crowd.order([id], order).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
        assert_eq!(crowd.goal(id), Some([15.0; 2]));
    }
    assert_eq!(crowd.order([gone, id], Order::chase(other, 1.0)).unwrap_err().index(), Some(0));
    assert_eq!(crowd.goal(id), Some([2.0, 9.0]));
}

#[test]
fn the_last_go_round_to_the_far_side_of_a_building() {
    for offset in 0..6 {
        let (mut crowd, building) = (open([64; 2]), Aabb2::new([30.0; 2], [36.0; 2]));
        crowd.fill(building, 0).unwrap();
        // A column comes straight at the middle of a side. The ring has room for 32.
        let places = (0..30)
            .map(|nth| [24.0 - 0.7 * nth as f32, 32.0 + 0.2 * offset as f32 + (nth % 2) as f32]);
        let ids = Vec::from_iter(places.map(|at| add(&mut crowd, at)));
        crowd.order(ids.iter().copied(), Order::approach(building, 0.2)).unwrap();
        arrive(&mut crowd, &ids, 40.0);
        assert!(ids.iter().all(|&id| gap(&crowd, id, building) <= 0.2));
    }
}

#[test]
fn a_chaser_comes_in_range_of_any_slower_target_and_is_told_so_exactly() {
    for (speed, range, count) in
        [(0.5, 0.2, 1), (2.0, 0.2, 1), (3.5, 0.2, 1), (3.5, 5.0, 1), (3.0, 0.2, 4)]
    {
        let mut crowd = open([99, 20]);
        let ids = squad(&mut crowd, [5.0, 10.0], count);
        let target = crowd.insert(Agent::new([8.0 + range, 10.0], RADIUS, speed), ()).unwrap();
        crowd.send([target], [95.0, 10.0]).unwrap();
        crowd.order(ids.iter().copied(), Order::chase(target, range)).unwrap();
        let mut blows = 0;
        for _ in 0..400 {
            crowd.step(STEP).unwrap();
            for &id in &ids {
                let beyond = gap(&crowd, id, Disc::new(at(&crowd, target), RADIUS)) - range;
                assert!(crowd.is_in_range(id) == (beyond < 0.0) || beyond.abs() < 1e-3);
                blows += u32::from(crowd.is_in_range(id));
            }
        }
        assert!(blows >= 10 && !crowd.is_in_range(target), "{blows} at {speed}, by {count}");
    }
}

#[test]
fn a_chase_that_a_wall_has_stopped_goes_on_through_a_breach() {
    for count in [1, 12] {
        let mut crowd = two_rooms(&[]);
        let (ids, target) = (squad(&mut crowd, [20.0, 20.0], count), add(&mut crowd, [50.0, 20.0]));
        crowd.order(ids.iter().copied(), Order::chase(target, 3.0)).unwrap();
        run(&mut crowd, 30.0);
        assert!(ids.iter().all(|&id| crowd.stopped_short(id) && !crowd.is_in_range(id)));
        crowd.set_cost([30, 40], 1).unwrap();
        run(&mut crowd, 30.0);
        assert!(ids.iter().all(|&id| !crowd.stopped_short(id) && crowd.is_in_range(id)));
    }
}
