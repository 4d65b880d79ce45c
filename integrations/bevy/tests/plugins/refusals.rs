//! Bad values are reported once, and harm nobody else.

use std::time::Duration;

use bevy::ecs::error::{ErrorContext, FallbackErrorHandler};
use bevy::prelude::*;
use sectorgrid::ErrorKind;
use sectorgrid::movement::Status;
use sectorgrid_bevy::*;

use crate::game::*;

/// Runs a few frames, so that a repeated report would show.
fn refusals(game: &mut Game) -> Vec<(Entity, ErrorKind)> {
    game.frame(3);
    game.frame(3);
    game.take::<Refused>().iter().map(|it| (it.entity, it.error.kind())).collect()
}

#[test]
fn a_bad_body_or_zone_is_reported_once_until_it_is_mended() {
    let mut game = Game::new();
    let cart = game.spawn(at(f32::NAN, 0.0));
    let body = game.spawn((POINT, ChildOf(cart)));
    let zone = game.spawn(trigger(-1.0));
    assert_eq!(refusals(&mut game), [(body, ErrorKind::Coordinate), (zone, ErrorKind::Extent)]);
    game.entity(cart).insert(at(3.0, 0.0));
    assert_eq!(refusals(&mut game), []);
    game.entity(cart).insert(at(f32::NAN, 0.0));
    assert_eq!(refusals(&mut game), [(body, ErrorKind::Coordinate)]);
    assert_eq!(game.body(body), Some(vec2(3.0, 0.0)));
}

#[test]
fn an_agent_that_is_too_large_joins_and_takes_its_order_once_it_is_mended() {
    let mut game = Game::new();
    let giant = game.spawn((CrowdAgent::new(3.0, 4.0), Order::Hold));
    assert_eq!(refusals(&mut game), [(giant, ErrorKind::Extent)]);
    assert_eq!(game.crowd().shove(giant, Vec2::X, 0.0).unwrap_err().kind(), ErrorKind::StaleId);
    game.entity(giant).insert(WALKER);
    assert_eq!(refusals(&mut game), []);
    assert_eq!(game.status(giant), Some(Status::Holding));
}

#[test]
fn a_bad_edit_or_teleport_leaves_the_old_value_and_the_good_ones_are_taken() {
    let mut game = Game::new();
    let walker = game.spawn((WALKER, at(3.0, 3.0)));
    game.frame(1);
    game.entity(walker).insert((CrowdAgent::new(3.0, 1.0), at(f32::NAN, 0.0)));
    assert_eq!(refusals(&mut game), [(walker, ErrorKind::Extent), (walker, ErrorKind::Coordinate)]);
    let agent = game.agent(walker).unwrap();
    assert_eq!((agent.radius(), agent.mass(), agent.speed()), (0.5, 0.25, 1.0));
    assert_eq!(game.position(walker), vec2(3.0, 3.0));
}

#[test]
fn a_bad_order_stops_only_its_own_agent() {
    for bad in [Order::GoTo(Vec2::NAN), Order::Steer(Vec2::INFINITY)] {
        let mut game = Game::new();
        let order = Order::GoTo(vec2(12.0, 0.0));
        let [lost, sound] = [-3.0, 3.0].map(|y| game.spawn((WALKER, at(0.0, y), order.clone())));
        game.frame(1);
        game.entity(lost).insert(bad);
        game.entity(sound).insert(order);
        assert_eq!(refusals(&mut game), [(lost, ErrorKind::Coordinate)]);
        assert_eq!(game.status(lost), Some(Status::Idle));
        assert_eq!(game.status(sound), Some(Status::Moving));
    }
}

#[test]
fn an_agent_whose_parent_has_no_size_is_reported_and_keeps_its_place() {
    let mut game = Game::new();
    let parent = game.spawn(at(1.0, 0.0));
    let child = game.spawn((WALKER, at(2.0, 0.0), ChildOf(parent)));
    game.frame(1);
    game.entity(parent).insert(Transform::from_scale(Vec3::ZERO));
    assert_eq!(refusals(&mut game), [(child, ErrorKind::Coordinate)]);
    game.entity(parent).insert(at(-4.0, 0.0));
    assert_eq!(refusals(&mut game), []);
    assert_eq!(game.position(child), vec2(3.0, 0.0));
}

#[test]
fn a_bad_time_step_goes_to_the_error_handler_to_be_logged() {
    static SEVERITIES: std::sync::Mutex<Vec<Severity>> = std::sync::Mutex::new(Vec::new());
    let mut game = Game::new();
    game.insert_resource(Time::<Fixed>::from_duration(Duration::from_nanos(10)));
    game.insert_resource(FallbackErrorHandler(|error, _: ErrorContext| {
        SEVERITIES.lock().unwrap().push(error.severity());
    }));
    game.frame(1);
    assert_eq!(*SEVERITIES.lock().unwrap(), [Severity::Error]);
}
