//! A disabled entity is in no layer until it is enabled.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use sectorgrid_bevy::*;

use crate::game::*;

fn sizes(game: &Game) -> [usize; 3] {
    let world = game.world();
    [
        world.resource::<Bodies>().len(),
        world.resource::<Zones>().len(),
        world.resource::<Crowd>().len(),
    ]
}

#[test]
fn it_leaves_every_layer_at_once_and_comes_back_as_it_is_by_then() {
    let mut game = Game::new();
    let entity = game.spawn((POINT, trigger(1.0), WALKER, Disabled));
    for x in [3.0, 6.0] {
        game.entity(entity).insert(at(x, 0.0));
        game.steps(2);
        assert_eq!(sizes(&game), [0; 3]);
        game.entity(entity).remove::<Disabled>();
        game.frame(0);
        assert_eq!(sizes(&game), [1; 3]);
        assert_eq!(game.body(entity), Some(vec2(x, 0.0)));
        assert_eq!(game.agent(entity).unwrap().position(), [x, 0.0]);
        game.entity(entity).insert(Disabled);
        assert_eq!(sizes(&game), [0; 3]);
    }
}

#[test]
fn a_visit_ends_when_either_is_disabled_and_starts_again_when_it_is_enabled() {
    let mut game = Game::new();
    let (zone, body) = (game.spawn(trigger(2.0)), game.spawn((POINT, at(1.0, 0.0))));
    for entity in [body, zone, body] {
        game.steps(2);
        assert_eq!(game.take::<Entered>(), [Entered { zone, body }]);
        game.entity(entity).insert(Disabled);
        game.steps(2);
        assert_eq!(game.take::<Left>(), [Left { zone, body }]);
        game.entity(entity).remove::<Disabled>();
    }
}

#[test]
fn an_agent_resumes_its_order_and_arrives_once() {
    let mut game = Game::new();
    let goal = vec2(4.0, 0.0);
    let walker = game.spawn((WALKER, Order::GoTo(goal)));
    game.steps(8);
    for expected in [vec![(walker, goal, false)], vec![]] {
        let paused_at = game.position(walker);
        game.entity(walker).insert(Disabled);
        game.steps(32);
        game.entity(walker).remove::<Disabled>();
        game.frame(0);
        assert_eq!(game.position(walker), paused_at);
        game.steps(32);
        assert_eq!(game.arrivals(), expected);
    }

    game.entity(walker).insert((Disabled, Order::GoTo(-goal)));
    game.steps(2);
    game.entity(walker).remove::<Disabled>();
    game.steps(48);
    assert_eq!(game.arrivals(), [(walker, -goal, false)]);
}

#[test]
fn the_child_of_a_disabled_parent_stays_in_its_place() {
    let mut game = Game::new();
    let cart = game.spawn((at(5.0, 0.0), Disabled));
    let rider = game.spawn((POINT, at(1.0, 2.0), ChildOf(cart)));
    game.steps(2);
    assert_eq!(game.body(rider), Some(vec2(6.0, 2.0)));
}
