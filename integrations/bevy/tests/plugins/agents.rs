//! An agent's component, its transform and its map.

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use sectorgrid::prelude::*;
use sectorgrid_bevy::*;

use crate::game::*;

#[test]
fn queries_find_entities_until_they_are_despawned_or_lose_the_component() {
    let mut game = Game::new();
    let [a, b, c] = [2.0, 4.0, 6.0].map(|x| game.spawn((WALKER, at(x, 0.0))));
    let nearest = |game: &mut Game| {
        let crowd = game.crowd();
        let hit = crowd.nearest(Vec2::ZERO, 10.0, Groups::ALL).unwrap();
        (crowd[hit.id], hit.distance)
    };
    game.frame(0);
    assert_eq!(nearest(&mut game), (a, 1.5));
    game.entity(a).despawn();
    assert_eq!(nearest(&mut game), (b, 3.5));
    game.entity(b).remove::<CrowdAgent>().insert(Order::GoTo(vec2(4.0, 9.0)));
    assert_eq!(nearest(&mut game), (c, 5.5));
    game.steps(4);
    assert_eq!(game.position(b), vec2(4.0, 0.0));
}

#[test]
fn the_transform_follows_at_the_speed_of_the_component_and_keeps_the_rest() {
    let mut game = Game::new();
    let start = Transform::from_xyz(-14.0, 0.0, 7.0).with_rotation(Quat::from_rotation_z(1.0));
    let walker = game.spawn((WALKER, start, Order::GoTo(vec2(14.0, 0.0))));
    for speed in [4.0, 2.0] {
        game.entity(walker).get_mut::<CrowdAgent>().unwrap().speed = speed;
        game.steps(16); // It gets up to speed.
        let before = game.position(walker);
        game.steps(16);
        assert_near(game.position(walker) - before, vec2(speed, 0.0));
    }
    let translation = Vec2::from(game.agent(walker).unwrap().position()).extend(7.0);
    assert_eq!(game.world().get(walker), Some(&start.with_translation(translation)));
}

#[test]
fn each_field_reaches_the_crowd_and_one_that_grows_leaves_the_wall() {
    let mut game = Game::new();
    let (groups, passes_through) = (Groups::bit(3), Groups::bit(4));
    let giant =
        CrowdAgent { radius: 2.0, speed: 1.0, mass: Some(9.0), groups, passes_through, ..WALKER };
    let grown = game.spawn((WALKER, at(15.0, 0.0)));
    let born = game.spawn((giant, at(0.0, 0.0)));
    game.frame(0);
    game.entity(grown).insert(giant);
    game.frame(0);
    for agent in [grown, born].map(|entity| game.agent(entity).unwrap()) {
        assert_eq!((agent.radius(), agent.speed(), agent.mass()), (2.0, 1.0, 9.0));
        assert_eq!((agent.groups(), agent.passes_through()), (groups, passes_through));
    }
    assert_near(game.position(grown), vec2(16.0 - 2.0, 0.0));

    game.entity(grown).insert(CrowdAgent { mass: None, ..giant });
    game.frame(0);
    assert_eq!(game.agent(grown).unwrap().mass(), 2.0 * 2.0);
}

#[test]
fn a_written_translation_teleports_and_the_order_goes_on() {
    let mut game = Game::new();
    let goal = vec2(10.0, 10.0);
    let walker = game.spawn((WALKER, at(0.0, 0.0), Order::GoTo(goal)));
    game.steps(4);
    game.entity(walker).insert(at(10.0, 20.0)); // It is beyond the edge of the map.
    game.frame(0);
    assert_near(game.position(walker), vec2(10.0, 15.5));
    game.steps(32);
    assert_eq!(game.arrivals(), [(walker, goal, false)]);
    assert_near(game.position(walker), goal);
}

#[test]
fn turning_an_agent_or_changing_its_z_does_not_slow_it() {
    let mut game = Game::new();
    let order = Order::GoTo(vec2(14.0, 0.0));
    let walker = game.spawn((WALKER, at(-14.0, 0.0), order));
    game.add_systems(FixedUpdate, |mut transform: Single<&mut Transform>| {
        transform.rotate_z(0.1);
        transform.translation.z += 1.0;
    });
    game.steps(16);
    assert_near(game.agent(walker).unwrap().velocity().into(), vec2(4.0, 0.0));
}

#[test]
fn an_agent_at_rest_leaves_its_transform_unchanged() {
    let mut game = Game::new();
    let idler = game.spawn((WALKER, at(3.0, 3.0)));
    let spawned = game.entity(idler).get_ref::<Transform>().unwrap().last_changed();
    game.steps(4);
    assert_eq!(game.entity(idler).get_ref::<Transform>().unwrap().last_changed(), spawned);
}

#[test]
fn a_new_wall_moves_whom_it_covers_and_an_order_finds_its_door() {
    let mut game = Game::new();
    let goal = vec2(5.0, 0.0);
    let covered = game.spawn((WALKER, at(0.75, -10.0)));
    let walker = game.spawn((WALKER, at(-5.0, 0.0), Order::GoTo(goal)));
    game.steps(2);
    game.crowd().fill(Aabb2::new([0.1, -16.0], [0.9, 16.0]), 0).unwrap();
    game.crowd().set_costs([([16, 24], 1), ([16, 25], 1)]).unwrap(); // y from 8 to 10
    game.frame(0);
    assert_near(game.position(covered), vec2(1.5, -10.0));

    let mut highest = 0.0_f32;
    for _ in 0..128 {
        game.frame(1);
        highest = highest.max(game.position(walker).y);
    }
    assert!((8.49..9.51).contains(&highest), "it went as high as {highest}");
    assert_eq!(game.arrivals(), [(walker, goal, false)]);
}

#[test]
fn a_shove_and_the_time_gap_reach_the_crowd() {
    let mut game = Game::new();
    let idler = game.spawn((WALKER, at(3.0, 3.0)));
    game.frame(0);
    game.crowd().shove(idler, vec2(2.0, 0.0), 0.0).unwrap();
    game.frame(1);
    assert_near(game.position(idler), vec2(5.0, 3.0));
    game.crowd().set_time_gap(0.6).unwrap();
    assert_eq!(game.crowd().time_gap(), 0.6);
}

#[test]
fn the_crowd_works_without_the_other_plugin() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, CrowdPlugin::new(map())))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(8));
    let walker = app.world_mut().spawn((WALKER, Order::GoTo(Vec2::X))).id();
    for _ in 0..9 {
        app.update();
    }
    assert_near(app.world().get::<Transform>(walker).unwrap().translation.xy(), Vec2::X);
}
