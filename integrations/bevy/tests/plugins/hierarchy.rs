//! Parents, and transforms that Bevy has yet to propagate.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use sectorgrid_bevy::*;

use crate::game::*;

#[test]
fn a_new_entity_is_never_at_the_origin_wherever_it_is_spawned() {
    fn spawn(mut commands: Commands) {
        commands.spawn((at(5.0, 0.0), children![(POINT, at(1.0, 0.0))]));
        commands.spawn((at(0.0, 5.0), children![(WALKER, at(0.0, 1.0))]));
        commands.spawn((trigger(1.0), at(-5.0, 0.0)));
    }
    fn look(bodies: Res<Bodies>, crowd: Res<Crowd>, mut log: ResMut<Log<[f32; 2]>>) {
        log.extend(bodies.iter().map(|(_, body, _)| body.position()).filter(|&at| at != [0.0; 2]));
        log.extend(crowd.positions().map(|(_, position)| position));
    }
    let places: [fn(&mut App) -> &mut App; 4] = [
        |app| app.add_systems(PreUpdate, spawn.run_if(run_once)),
        |app| app.add_systems(FixedUpdate, spawn.run_if(run_once).after(look)),
        |app| app.add_systems(Update, spawn.run_if(run_once)),
        |app| {
            let late = spawn.after(TransformSystems::Propagate).before(Follow);
            app.add_systems(PostUpdate, late.run_if(run_once))
        },
    ];
    for (add_spawn, steps_seen) in places.into_iter().zip([4, 3, 1, 1]) {
        let mut game = Game::new();
        // Whatever came to the origin would meet one of these, which are in different groups.
        game.spawn(Trigger { radius: 1.0, groups: sectorgrid::Groups::bit(1) });
        let sentry = game.spawn(Tracked { radius: 0.0, groups: sectorgrid::Groups::bit(2) });
        game.start_log::<[f32; 2]>();
        add_spawn(game.add_systems(FixedUpdate, look));
        game.frame(3);
        game.frame(1);
        assert_eq!(game.body(sentry), Some(Vec2::ZERO));
        assert_eq!(game.take::<[f32; 2]>(), [[6.0, 0.0], [0.0, 6.0]].repeat(steps_seen));
        assert_eq!(game.take::<Entered>(), []);
    }
}

#[test]
fn a_change_of_parent_is_seen_in_the_next_step() {
    let mut game = Game::new();
    let [cart, boat] = [5.0, 9.0].map(|x| game.spawn(at(x, 0.0)));
    let seat = game.spawn((at(0.0, 1.0), ChildOf(cart)));
    let rider = game.spawn((POINT, at(0.0, 1.0), ChildOf(seat)));
    game.start_log::<Vec2>();
    game.add_systems(FixedUpdate, move |bodies: Res<Bodies>, mut log: ResMut<Log<Vec2>>| {
        log.extend(body_position(&bodies, rider));
    });
    game.frame(1);
    game.entity(seat).insert(ChildOf(boat));
    game.frame(1);
    game.entity(seat).remove::<ChildOf>();
    game.frame(1);
    assert_eq!(game.take::<Vec2>(), [vec2(5.0, 2.0), vec2(9.0, 2.0), vec2(0.0, 2.0)]);
}

#[test]
fn a_global_transform_that_the_game_writes_is_followed() {
    let mut game = Game::new();
    let body = game.spawn((POINT, at(1.0, 0.0)));
    game.frame(1);
    game.entity(body).insert(GlobalTransform::from_xyz(7.0, 0.0, 0.0));
    game.steps(2);
    assert_eq!(game.body(body), Some(vec2(7.0, 0.0)));
}

#[test]
fn an_agent_walks_in_the_world_whatever_its_parent_does() {
    let mut game = Game::new();
    let turned = at(2.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let parent = game.spawn(turned.with_scale(Vec3::splat(2.0)));
    let goal = vec2(6.0, 2.0);
    let child = game.spawn((WALKER, POINT, at(1.0, 0.0), ChildOf(parent), Order::GoTo(goal)));
    game.frame(0);
    assert_near(game.position(child), vec2(2.0, 2.0));

    game.add_systems(Update, move |mut transforms: Query<&mut Transform>| {
        let mut transform = transforms.get_mut(parent).unwrap();
        transform.translation.y += 0.5;
        transform.rotate_z(0.3);
    });
    game.steps(32);
    assert_eq!(game.arrivals(), [(child, goal, false)]);
    assert_near(game.position(child), goal);
    assert_near(game.body(child).unwrap(), goal);

    game.entity(child).remove::<ChildOf>();
    game.frame(0);
    assert_near(game.position(child), goal);
}

#[test]
fn a_walking_agent_carries_a_child_that_is_a_body_and_not_one_that_is_an_agent() {
    let mut game = Game::new();
    let follower = game.spawn((WALKER, at(0.0, 3.0)));
    game.frame(0); // The child gets the lower id.
    let leader = game.spawn((WALKER, Order::Steer(vec2(4.0, 0.0))));
    game.entity(follower).insert(ChildOf(leader));
    let shield = game.spawn((POINT, at(0.0, -1.0), ChildOf(leader)));
    game.start_log::<f32>();
    let look = move |transforms: Query<&Transform>, mut log: ResMut<Log<f32>>| {
        log.push(transforms.get(follower).unwrap().translation.x);
    };
    game.add_systems(FixedPostUpdate, look.after(MoveAgents));
    game.frame(3);
    assert_eq!(game.take::<f32>(), [-0.25, -0.5, -0.75]);
    assert_near(game.body(shield).unwrap(), vec2(0.75, -1.0));
    assert_near(game.position(follower), vec2(0.0, 3.0));
}
