//! Interpolation, rotation, and the ground of a 3D game.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use sectorgrid::prelude::*;
use sectorgrid_bevy::*;

use crate::game::*;

/// A frame that takes a quarter of a fixed step.
fn quarter(game: &mut Game) {
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 64)).update();
}

#[test]
fn an_agent_and_its_child_are_drawn_at_an_even_pace_and_no_layer_sees_that() {
    let mut game = Game::new();
    let walker = game.spawn((WALKER, POINT, Order::Steer(vec2(4.0, 0.0))));
    let hat = game.spawn((POINT, at(0.0, 1.0), ChildOf(walker)));
    let passenger = game.spawn((WALKER, at(0.0, 5.0), ChildOf(walker)));
    game.frame(1);
    for frame in 1..12 {
        quarter(&mut game);
        let (drawn, stepped) = (frame as f32 / 16.0, (1 + frame / 4) as f32 / 4.0);
        assert_near(game.drawn(walker).translation().xy(), vec2(drawn, 0.0));
        assert_near(game.drawn(hat).translation().xy(), vec2(drawn, 1.0));
        assert_near(game.drawn(passenger).translation().xy(), vec2(0.0, 5.0));
        assert_eq!([walker, hat].map(|own| game.body(own).unwrap().x), [stepped; 2]);
    }
}

#[test]
fn one_that_stops_is_teleported_or_leaves_the_crowd_is_drawn_where_it_is() {
    let endings: [fn(&mut Game, Entity); 3] = [
        |game, walker| {
            game.entity(walker).insert(Order::Hold);
            game.steps(2);
        },
        |game, walker| _ = game.entity(walker).insert(at(9.0, 9.0)),
        |game, walker| _ = game.entity(walker).remove::<CrowdAgent>(),
    ];
    for end in endings {
        let mut game = Game::new();
        let walker = game.spawn((WALKER, Order::Steer(vec2(4.0, 0.0))));
        game.steps(4);
        end(&mut game, walker);
        quarter(&mut game);
        assert_eq!(game.drawn(walker).translation().xy(), game.position(walker));
    }
}

#[test]
fn a_turn_is_drawn_at_an_even_pace() {
    let mut game = Game::new();
    let tank = CrowdAgent { turn_rate: Some(1.6), ..WALKER };
    let tank = game.spawn((tank, FacesForward, Order::Steer(vec2(0.0, 4.0))));
    game.frame(1);
    for frame in 1..12 {
        quarter(&mut game);
        assert_near(game.drawn(tank).right().xy(), Vec2::from_angle(frame as f32 * 1.6 / 64.0));
    }
}

#[test]
fn with_y_up_every_layer_lies_on_x_and_z_and_an_agent_faces_along_its_minus_z() {
    let mut game = Game::new();
    game.insert_resource(GroundPlane::Xz);
    let goal = vec2(6.0, 8.0);
    let parent =
        game.spawn(Transform::from_xyz(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_y(0.7)));
    let own = (
        WALKER,
        FacesForward,
        POINT,
        FogViewer::new(0, 2.0),
        Order::GoTo(goal).facing(vec2(0.6, 0.8)),
    );
    let walker = game.spawn((own, Transform::from_xyz(0.0, 5.0, 0.0), ChildOf(parent)));
    game.spawn((Obstacle::disc(0.4), Transform::from_xyz(-3.5, 9.0, -7.5)));
    game.steps(64);

    let drawn = game.drawn(walker);
    assert!(drawn.translation().distance(vec3(6.0, 7.0, 8.0)) < 0.01, "{drawn:?}");
    assert!(drawn.forward().distance(vec3(0.6, 0.0, 0.8)) < 0.01, "{drawn:?}");
    assert_near(game.body(walker).unwrap(), goal);
    assert_eq!(game.world().resource::<FogOfWar>().sight_at(goal, 0), Sight::Visible);
    assert!(!game.crowd().map().fits(Disc::new([-3.5, -7.5], 0.1)));
}
