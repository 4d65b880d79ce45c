//! An obstacle is on the map while its entity lives.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use sectorgrid::{ErrorKind, prelude::*};
use sectorgrid_bevy::*;

use crate::game::*;

/// The terrain from x = 0 to 4, just above the x axis.
fn row(game: &mut Game) -> [u8; 4] {
    game.frame(0);
    [16, 17, 18, 19].map(|x| game.crowd().map().grid()[[x, 16]])
}

#[test]
fn the_ground_comes_back_once_the_last_obstacle_has_gone() {
    let mut game = Game::new();
    game.crowd().set_costs([([16, 16], 3)]).unwrap();
    let wall = Obstacle::rectangle(vec2(2.0, 1.0));
    let hut = game.spawn((wall, at(1.0, 0.5)));
    assert_eq!(row(&mut game), [0, 0, 1, 1]);
    let mud = game.spawn((Obstacle { terrain: 7, ..wall }, at(2.0, 0.5)));
    assert_eq!(row(&mut game), [0, 0, 7, 1]);
    game.crowd().fill(Aabb2::new([1.0, 0.0], [4.0, 1.0]), 2).unwrap();
    assert_eq!(row(&mut game), [0, 0, 7, 2]);
    game.entity(hut).insert(at(3.0, 0.5));
    assert_eq!(row(&mut game), [3, 7, 0, 0]);
    game.entity(hut).insert(Disabled);
    assert_eq!(row(&mut game), [3, 7, 7, 2]);
    game.entity(mud).despawn();
    assert_eq!(row(&mut game), [3, 2, 2, 2]);
    game.entity(hut).remove::<Disabled>();
    assert_eq!(row(&mut game), [3, 2, 0, 0]);
}

#[test]
fn a_nan_is_refused_and_the_obstacle_stays_where_it_was() {
    let mut game = Game::new();
    let hut = game.spawn((Obstacle::rectangle(vec2(2.0, 1.0)), at(1.0, 0.5)));
    game.frame(1);
    game.entity(hut).insert(at(f32::NAN, 0.5));
    assert_eq!(row(&mut game), [0, 0, 1, 1]);
    let refusals =
        Vec::from_iter(game.take::<Refused>().iter().map(|it| (it.entity, it.error.kind())));
    assert_eq!(refusals, [(hut, ErrorKind::Coordinate)]);
}
