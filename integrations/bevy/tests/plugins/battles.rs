//! The orders for battles, and classes.

use bevy::prelude::*;
use sectorgrid::movement::{Formation, MoveClass, Status};
use sectorgrid::{ErrorKind, prelude::*};
use sectorgrid_bevy::*;

use crate::game::*;

#[test]
fn equal_orders_make_one_formation_that_passes_its_waypoint_and_faces_as_told() {
    let mut game = Game::new();
    let (corner, goal) = (vec2(8.0, -8.0), vec2(8.0, 8.0));
    let march =
        Order::GoTo(goal).via([corner]).in_formation(Formation::rows(3)).facing(Vec2::NEG_X);
    let rank =
        [-9.5, -8.0, -6.5].map(|y| game.spawn((WALKER, FacesForward, at(-12.0, y), march.clone())));
    let mut nearest = f32::INFINITY;
    for _ in 0..320 {
        game.frame(1);
        nearest = nearest.min(game.position(rank[1]).distance(corner));
    }
    assert!(nearest < 3.0, "{nearest}");
    assert_eq!(game.arrivals().len(), 3);
    // Three abreast are 1.25 apart, and a rank that faces along x lies along y.
    let mut places = rank.map(|entity| game.position(entity));
    places.sort_by(|a, b| a.y.total_cmp(&b.y));
    for (place, offset) in places.into_iter().zip([-1.25, 0.0, 1.25]) {
        assert!(place.distance(goal + Vec2::Y * offset) < 0.2, "{places:?}");
    }
    assert_near(game.drawn(rank[0]).right().xy(), Vec2::NEG_X);
}

#[test]
fn a_chase_arrives_each_time_that_it_catches_up_and_ends_with_its_target() {
    let mut game = Game::new();
    let prey = game.spawn((WALKER, at(5.0, 0.0)));
    let hunter = game.spawn((WALKER, Order::Chase(prey, 1.0)));
    for place in [vec2(5.0, 0.0), vec2(5.0, 9.0)] {
        game.entity(prey).insert(at(place.x, place.y));
        game.steps(64);
        assert_eq!(game.arrivals(), [(hunter, place, false)]);
        assert!((1.0..=2.0).contains(&game.position(hunter).distance(place)));
    }
    game.entity(prey).despawn();
    game.steps(2);
    assert_eq!(game.entity(hunter).get(), Some(&Order::Stop));
    assert_eq!((game.status(hunter), game.take::<Refused>()), (Some(Status::Idle), vec![]));
}

#[test]
fn an_agent_approaches_patrols_and_goes_to_the_nearest_point() {
    let mut game = Game::new();
    let (hut, site) = (Obstacle::rectangle(vec2(4.0, 4.0)), vec2(8.0, 0.0));
    game.spawn((hut, at(site.x, site.y)));
    let walker = game.spawn((WALKER, Order::Approach(hut.at(site), 1.0)));
    game.steps(48);
    assert_eq!(game.arrivals(), [(walker, site, false)]);
    assert!((4.5..=5.5).contains(&game.position(walker).x));

    let (near, far) = (vec2(0.0, 3.0), vec2(-12.0, 0.0));
    game.entity(walker).insert(Order::GoToNearest(vec![far, near]));
    game.steps(48);
    assert_eq!(game.arrivals(), [(walker, near, false)]);

    game.entity(walker).insert(Order::Patrol(vec![far, near]));
    let mut sides = Vec::from_iter((0..320).map(|_| {
        game.frame(1);
        game.position(walker).x < -6.0
    }));
    sides.dedup();
    assert!(sides.len() >= 5 && game.arrivals().is_empty(), "{sides:?}");
}

#[test]
fn a_paused_agent_stands_through_a_new_order_until_the_component_goes() {
    let mut game = Game::new();
    let walker = game.spawn((WALKER, Order::GoTo(vec2(9.0, 0.0))));
    game.steps(8);
    let stood = game.position(walker);
    game.entity(walker).insert(Paused);
    game.steps(8);
    game.entity(walker).insert(Order::GoTo(vec2(0.0, 4.0)));
    game.steps(8);
    assert_eq!(game.position(walker), stood);
    game.entity(walker).remove::<Paused>();
    game.steps(32);
    assert_eq!(game.arrivals(), [(walker, vec2(0.0, 4.0), false)]);
}

#[test]
fn a_gate_is_open_to_its_class_alone() {
    const GATE: u8 = 9;
    let mut game = Game::new();
    let [own, other] = [true, false].map(|has_key| {
        let cost = |terrain| if terrain == GATE { has_key.into() } else { terrain };
        game.crowd().add_class(MoveClass::new(cost)).unwrap()
    });
    game.spawn(Obstacle { terrain: GATE, ..Obstacle::rectangle(vec2(2.0, 32.0)) });
    let walkers = [(own, 3.0), (other, -3.0)].map(|(class, y)| {
        game.spawn((CrowdAgent { class, ..WALKER }, at(-4.0, y), Order::GoTo(vec2(4.0, y))))
    });
    game.steps(48);
    assert_eq!(walkers.map(|walker| game.position(walker).x > 1.0), [true, false]);
    let goal = Order::GoTo(vec2(4.0, -3.0));
    game.entity(walkers[1]).insert((CrowdAgent { class: own, ..WALKER }, goal));
    game.steps(48);
    assert_near(game.position(walkers[1]), vec2(4.0, -3.0));
}

#[test]
fn a_target_that_is_no_agent_and_a_plan_for_holding_are_refused() {
    let mut game = Game::new();
    let rock = game.spawn(at(5.0, 0.0));
    let bad = [
        (Order::Chase(rock, 1.0), ErrorKind::StaleId),
        (Order::Hold.facing(Vec2::X), ErrorKind::Setting),
    ];
    for (order, kind) in bad {
        let walker = game.spawn((WALKER, order));
        game.steps(2);
        let refusals =
            Vec::from_iter(game.take::<Refused>().iter().map(|it| (it.entity, it.error.kind())));
        assert_eq!((refusals, game.status(walker)), (vec![(walker, kind)], Some(Status::Idle)));
    }
}

#[test]
fn the_fields_for_battles_reach_the_crowd_when_it_joins_and_later() {
    let mut game = Game::new();
    let tank = CrowdAgent {
        blocks: Groups::bit(1),
        acceleration: Some(2.0),
        turn_rate: Some(1.0),
        ..WALKER
    };
    let [born, changed] =
        [(tank, 0.0), (WALKER, 5.0)].map(|(own, x)| game.spawn((own, at(x, 0.0))));
    game.frame(1);
    game.entity(changed).insert(tank);
    game.frame(1);
    for agent in [born, changed].map(|entity| game.agent(entity).unwrap()) {
        assert_eq!(
            (agent.blocks(), agent.acceleration(), agent.turn_rate()),
            (tank.blocks, Some(2.0), Some(1.0))
        );
    }
}

#[test]
fn a_building_is_chased_to_its_walls_wherever_it_goes_and_until_it_falls() {
    let mut game = Game::new();
    // It is 3 wide, and overlaps 4 sectors.
    let hut = game.spawn((Obstacle::rectangle(vec2(3.0, 3.0)), at(8.0, 0.0)));
    let sapper = game.spawn((WALKER, Order::Chase(hut, 0.2)));
    for (site, wall) in [(vec2(8.0, 0.0), 6.0), (vec2(-8.0, 0.0), -6.0)] {
        game.entity(hut).insert(at(site.x, site.y));
        game.steps(96);
        assert_eq!(game.arrivals(), [(sapper, site, false)]);
        assert!((game.position(sapper).x - wall).abs() <= WALKER.radius + 0.2);
    }
    game.entity(hut).despawn();
    game.steps(2);
    assert_eq!(
        (game.entity(sapper).get().cloned(), game.status(sapper)),
        (Some(Order::Stop), Some(Status::Idle))
    );
}

#[test]
fn a_chase_of_one_who_has_gone_already_is_refused_and_becomes_a_stop() {
    let mut game = Game::new();
    let (prey, hunter) = (game.spawn((WALKER, at(5.0, 0.0))), game.spawn(WALKER));
    game.entity(prey).despawn();
    game.steps(2);
    *game.entity(hunter).get_mut().unwrap() = Order::Chase(prey, 1.0);
    game.steps(2);
    assert_eq!(game.entity(hunter).get(), Some(&Order::Stop));
    assert_eq!(
        Vec::from_iter(game.take::<Refused>().iter().map(|it| it.error.kind())),
        [ErrorKind::StaleId]
    );
}

#[test]
fn one_who_is_paused_turns_to_aim() {
    let mut game = Game::new();
    let archer = game.spawn((WALKER, FacesForward, Paused, Order::GoTo(vec2(9.0, 0.0))));
    game.steps(2);
    game.crowd().face(archer, Vec2::NEG_Y).unwrap();
    game.steps(2);
    assert_near(game.drawn(archer).right().xy(), Vec2::NEG_Y);
}

#[test]
fn an_entity_that_is_no_agent_is_followed_wherever_it_goes_and_until_it_is_gone() {
    let mut game = Game::new();
    let cart = game.spawn(at(2.0, 0.0));
    let player = game.spawn((at(4.0, 0.0), ChildOf(cart)));
    let zombie = game.spawn((WALKER, Order::Follow(player)));
    for (x, site) in [(2.0, vec2(6.0, 0.0)), (-12.0, vec2(-8.0, 0.0))] {
        game.entity(cart).insert(at(x, 0.0));
        game.steps(96);
        assert_eq!(game.arrivals(), [(zombie, site, false)]);
        assert_near(game.position(zombie), site);
    }

    // The goal goes with its last follower, and comes back for the next.
    game.entity(zombie).insert(Order::GoTo(Vec2::ZERO));
    game.steps(8);
    game.entity(zombie).insert(Order::Follow(player));
    game.steps(32);
    assert_near(game.position(zombie), vec2(-8.0, 0.0));

    game.entity(cart).insert(at(f32::NAN, 0.0));
    game.steps(4);
    assert_eq!(Vec::from_iter(game.take::<Refused>().iter().map(|it| it.entity)), [player]);
    assert_near(game.position(zombie), vec2(-8.0, 0.0));

    game.entity(cart).despawn();
    for refusals in [0, 1] {
        game.steps(2);
        assert_eq!(game.entity(zombie).get(), Some(&Order::Stop));
        assert_eq!(game.status(zombie), Some(Status::Idle));
        assert_eq!(game.take::<Refused>().len(), refusals);
        game.entity(zombie).insert(Order::Follow(player));
    }
}
