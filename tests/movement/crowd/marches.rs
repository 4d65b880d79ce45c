//! Waypoints, patrols and formations.

use super::*;
use glam::vec2;

fn middle(crowd: &Crowd<()>, ids: &[AgentId]) -> Vec2 {
    ids.iter().map(|&id| at(crowd, id)).sum::<Vec2>() / ids.len() as f32
}

fn spread(crowd: &Crowd<()>, ids: &[AgentId]) -> f32 {
    furthest(crowd, ids, middle(crowd, ids).into())
}

/// Whether someone stands on each place of so many ranks and files, facing along a unit vector.
fn is_in_ranks(
    crowd: &Crowd<()>,
    centre: Vec2,
    facing: Vec2,
    [ranks, files]: [usize; 2],
    spacing: f32,
) -> bool {
    (0..ranks * files).all(|nth| {
        let offset = vec2(
            (nth / files) as f32 - 0.5 * (ranks - 1) as f32,
            (nth % files) as f32 - 0.5 * (files - 1) as f32,
        );
        let place = centre + facing.rotate(offset * spacing);
        crowd.iter().any(|(id, ..)| at(crowd, id).distance(place) < 0.4 * spacing)
    })
}

#[test]
fn a_block_goes_round_a_square_as_a_group() {
    let mut crowd = open([50; 2]);
    let ids = squad(&mut crowd, [7.0; 2], 49);
    let (corners, start) = ([[40.0, 10.0], [40.0, 40.0], [10.0, 40.0]], spread(&crowd, &ids));
    crowd.order(ids.iter().copied(), Order::to([10.0; 2]).via(corners)).unwrap();
    let (mut passed, mut steps) = (0, 0);
    arrive_watched(&mut crowd, &ids, 750.0 * STEP, |crowd| {
        passed += usize::from(
            corners
                .get(passed)
                .is_some_and(|&corner| middle(crowd, &ids).distance(corner.into()) < 2.0),
        );
        steps += 1;
        assert!(spread(crowd, &ids) < 1.4 * start && (steps > 560 || crowd.arrived().is_empty()));
    });
    assert_eq!(passed, 3);
}

#[test]
fn a_patrol_goes_round_for_ever_even_if_it_is_given_in_every_step() {
    for (count, formation) in
        [(1, None), (16, None), (12, Some(Formation::rows(4))), (9, Some(Formation::keep()))]
    {
        let mut crowd = two_rooms(&[23, 24, 25, 26]);
        let (ids, points) = (squad(&mut crowd, [10.0, 10.0], count), [[10.0, 25.0], [50.0, 25.0]]);
        let (order, mut visits) =
            (formation.into_iter().fold(Order::patrol(points), Order::in_formation), 0);
        for _ in 0..1600 {
            crowd.order(ids.iter().copied(), order.clone()).and(crowd.step(STEP)).unwrap();
            visits += usize::from(middle(&crowd, &ids).distance(points[visits % 2].into()) < 3.0);
            assert!(crowd.arrived().is_empty());
        }
        assert!(visits >= 7, "{visits} by {count}");
    }
}

#[test]
fn soldiers_and_slower_tanks_round_a_corner_together_and_in_shape() {
    let mut crowd = crowd_on([80; 2], |x, y| u8::from(x > 50 || y < 25));
    let mut ids = squad(&mut crowd, [8.0, 10.0], 20);
    ids.extend(
        (0..4).map(|nth| {
            crowd.insert(Agent::new([5.0, 9.0 + 2.0 * nth as f32], 0.9, 2.0), ()).unwrap()
        }),
    );
    let order = Order::to([65.0; 2]).in_formation(Formation::rows(6)).facing([0.0, 1.0]);
    crowd.order(ids.iter().copied(), order).unwrap();
    let (mut time, mut first) = (0.0, None);
    let last = arrive_watched(&mut crowd, &ids, 1.25 * 92.0 / 2.0, |crowd| {
        time += STEP;
        first = first.or((!crowd.arrived().is_empty()).then_some(time));
        // The outer tanks are 4.4 from the middle, and the outer flank fans out as it wheels.
        assert!(spread(crowd, &ids) < 8.0, "at {time}");
    });
    // Four ranks 1 apart, of which the last has two, and then one of tanks 2.25 apart.
    let ranks = [(1.625_f32, [3, 6], 1.0), (-0.375, [1, 2], 1.0), (-2.0, [1, 4], 2.25)];
    let is_there = |(ahead, size, spacing)| {
        is_in_ranks(&crowd, vec2(65.0, 65.0 + ahead), Vec2::Y, size, spacing)
    };
    assert!(last - first.unwrap() < 4.0 && ranks.into_iter().all(is_there));
    assert!(ids.iter().all(|&id| crowd.agent(id).unwrap().facing() == [0.0, 1.0]));
}

#[test]
fn ranks_narrow_at_a_gate_and_form_again_beyond() {
    let mut crowd = crowd_on([90, 40], |x, y| u8::from(x != 30 || (19..22).contains(&y)));
    let ids = squad(&mut crowd, [8.0, 17.0], 48);
    crowd
        .order(ids.iter().copied(), Order::to([80.0, 20.5]).in_formation(Formation::rows(8)))
        .unwrap();
    let mut has_formed = false;
    arrive_watched(&mut crowd, &ids, 32.0, |crowd| {
        let centre = middle(crowd, &ids);
        has_formed |=
            (40.0..65.0).contains(&centre.x) && is_in_ranks(crowd, centre, Vec2::X, [6, 8], 1.0);
    });
    assert!(has_formed && is_in_ranks(&crowd, vec2(80.0, 20.5), Vec2::X, [6, 8], 1.0));
}

#[test]
fn a_shape_is_kept_or_taken_from_offsets_and_leaves_a_wall() {
    let mut crowd = crowd_on([60, 40], |x, y| u8::from(x < 52 || y < 30));
    let wedge =
        [vec2(2.0, 0.0), vec2(0.0, 1.5), vec2(0.0, -1.5), vec2(-1.0, 3.0), vec2(-1.0, -3.0)];
    let ids = wedge.map(|offset| add(&mut crowd, vec2(10.0, 10.0) + offset));
    crowd.order(ids, Order::to([40.0, 10.0]).in_formation(Formation::keep())).unwrap();
    arrive(&mut crowd, &ids, 9.5);
    assert!(
        ids.iter()
            .zip(wedge)
            .all(|(&id, offset)| at(&crowd, id).distance(vec2(40.0, 10.0) + offset) < 0.1)
    );

    let order =
        Order::to([50.0, 34.0]).in_formation(Formation::from_offsets(wedge)).facing([0.0, 2.0]);
    crowd.order(ids, order).unwrap();
    arrive(&mut crowd, &ids, 10.0);
    for offset in wedge {
        let place = (vec2(50.0, 34.0) + offset.perp()).min(vec2(52.0 - RADIUS, 99.0));
        assert!(ids.iter().any(|&id| at(&crowd, id).distance(place) < 0.6), "{place}");
    }
}

#[test]
fn a_formation_outlasts_members_who_pause_die_and_join() {
    let mut crowd = open([100, 40]);
    let mut ids = squad(&mut crowd, [8.0, 18.0], 16);
    let order = Order::to([90.0, 20.0]).via([[50.0, 20.0]]).in_formation(Formation::rows(4));
    crowd.order(ids.iter().copied(), order.clone()).unwrap();
    run(&mut crowd, 3.0);
    crowd.remove(ids.swap_remove(5));
    run(&mut crowd, 2.0);
    ids.push(add(&mut crowd, [30.0, 27.0]));
    crowd.order([ids[15]], order).unwrap();
    run(&mut crowd, 4.0);
    crowd.pause(ids[6]).unwrap();
    let (stood, others) = (at(&crowd, ids[6]), [&ids[..6], &ids[7..]].concat());
    arrive(&mut crowd, &others, 17.0);
    assert_eq!((at(&crowd, ids[6]), crowd.status(ids[6])), (stood, Some(Status::Moving)));
    crowd.resume(ids[6]).unwrap();
    arrive(&mut crowd, &ids, 18.0);
    run(&mut crowd, 5.0);
    assert!(is_in_ranks(&crowd, vec2(90.0, 20.0), Vec2::X, [4, 4], 1.0));
}

#[test]
fn a_formation_follows_a_point_that_drifts_and_breaks_ranks_at_a_target() {
    let mut crowd = open([100, 40]);
    let ids = squad(&mut crowd, [8.0, 18.0], 12);
    for step in 0..300 {
        let order = Order::to([60.0, 14.0 + 0.02 * step as f32])
            .in_formation(Formation::rows(4))
            .facing([1.0, 0.0]);
        crowd.order(ids.iter().copied(), order).and(crowd.step(STEP)).unwrap();
    }
    arrive(&mut crowd, &ids, 3.0);
    assert!(is_in_ranks(&crowd, vec2(60.0, 20.0), Vec2::X, [3, 4], 1.0));
    let target = Disc::new([90.0, 20.0], 2.0);
    crowd
        .order(ids.iter().copied(), Order::approach(target, 0.5).in_formation(Formation::rows(4)))
        .unwrap();
    run(&mut crowd, 3.0);
    assert!(is_in_ranks(&crowd, middle(&crowd, &ids), Vec2::X, [3, 4], 1.0));
    arrive(&mut crowd, &ids, 10.0);
    assert!(furthest(&crowd, &ids, target.centre()) <= 2.9);
}

#[test]
fn a_game_can_ask_how_far_where_to_and_by_which_way() {
    for count in [1, 16] {
        let mut crowd = two_rooms(&[40, 41, 42]);
        let ids = squad(&mut crowd, [10.0, 10.0], count);
        let (id, waypoint, goal) = (ids[0], [50.0, 10.0], [10.0, 5.0]);
        assert_eq!(
            (crowd.distance_left(id), crowd.goal(id), crowd.route(id).count()),
            (None, None, 0)
        );
        crowd.order(ids.iter().copied(), Order::to(goal).via([waypoint])).unwrap();
        run(&mut crowd, 0.5);
        let (route, door): (Vec<Vec2>, _) =
            (crowd.route(id).map(Vec2::from).collect(), vec2(30.5, 40.5));
        let on_foot = at(&crowd, id).distance(door)
            + 2.0 * door.distance(waypoint.into())
            + door.distance(goal.into());
        let drawn: f32 = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        for length in [crowd.distance_left(id).unwrap(), drawn] {
            assert!((length / on_foot - 1.0).abs() < 0.04, "{length} of {on_foot}");
        }
        assert_eq!(
            (route[0], route[route.len() - 1], crowd.goal(id)),
            (at(&crowd, id), goal.into(), Some(waypoint))
        );
        assert!(
            route
                .windows(2)
                .all(|leg| crowd.map().first_wall(Ray2::between(leg[0], leg[1])).is_none())
        );
        arrive(&mut crowd, &ids, 50.0);
        assert_eq!(
            (crowd.distance_left(id), crowd.goal(id), crowd.route(id).count()),
            (Some(0.0), Some(goal), 0)
        );

        crowd.send_to_nearest(ids.iter().copied(), [[32.0, 5.0], [10.0, 35.0]]).unwrap();
        run(&mut crowd, 0.5);
        assert_eq!(crowd.goal(id), Some([10.0, 35.0]));
    }
}

#[test]
fn the_rear_of_a_formation_passes_a_waypoint_behind_a_building_too() {
    let (mut crowd, waypoint) = (open([64; 2]), Vec2::new(16.0, 3.0));
    crowd.fill(Aabb2::new([19.0, 3.0], [29.0, 12.0]), 0).unwrap();
    let ids = squad(&mut crowd, [52.0, 20.0], 40);
    let order = Order::to([35.0, 40.0]).via([waypoint]).in_formation(Formation::rows(6));
    crowd.order(ids.iter().copied(), order).unwrap();
    let mut nearest = vec![f32::INFINITY; ids.len()];
    arrive_watched(&mut crowd, &ids, 60.0, |crowd| {
        for (least, &id) in nearest.iter_mut().zip(&ids) {
            *least = least.min(at(crowd, id).distance(waypoint));
        }
    });
    // The building's near side is 13 away.
    assert!(nearest.iter().all(|&least| least < 8.0), "{nearest:?}");
}

#[test]
fn a_waypoint_can_be_added_on_the_way_and_a_patrol_taken_up_again() {
    let [a, b, c, d] = [[40.0, 10.0], [40.0, 40.0], [10.0, 40.0], [10.0, 20.0]];
    for formation in [None, Some(Formation::rows(3))] {
        let (mut crowd, shaped) =
            (open([50; 2]), |order| formation.iter().cloned().fold(order, Order::in_formation));
        let ids = squad(&mut crowd, [9.0; 2], 9);
        let left = |crowd: &Crowd<()>| Vec::from_iter(crowd.waypoints_left(ids[4]));
        crowd.send(ids.clone(), a).unwrap();
        for next in [b, c] {
            crowd.order(ids.clone(), shaped(Order::to(next).via(left(&crowd)))).unwrap();
        }
        assert_eq!(left(&crowd), [a, b, c]);
        run(&mut crowd, 12.0);
        assert_eq!(left(&crowd), [b, c]);
        crowd.order(ids.clone(), shaped(Order::to(d).via(left(&crowd)))).unwrap();
        arrive_watched(&mut crowd, &ids, 25.0, |crowd| assert!(middle(crowd, &ids).y > 17.0));
        assert!(middle(&crowd, &ids).distance(d.into()) < 1.0 && left(&crowd).is_empty());

        crowd.order(ids.clone(), shaped(Order::patrol([a, b, c]).via([[15.0, 15.0]]))).unwrap();
        assert_eq!(left(&crowd), [[15.0, 15.0], a, b, c]);
        run(&mut crowd, 13.0);
        assert_eq!(left(&crowd), [b, c, a]);
    }
}
