//! Viewers follow their entities.

use bevy::prelude::*;
use sectorgrid::prelude::*;
use sectorgrid_bevy::*;

use crate::game::*;

fn sights(game: &mut Game) -> [Sight; 2] {
    game.frame(0);
    [0.5, 8.5].map(|x| game.world().resource::<FogOfWar>().sight_at([x, 0.5], 1))
}

#[test]
fn a_team_sees_from_where_its_viewer_is_and_over_a_wall_from_a_height() {
    let mut game = Game::new();
    let wall = Aabb2::new([4.0, -16.0], [5.0, 16.0]);
    game.world_mut().resource_mut::<FogOfWar>().fill(wall, true).unwrap();
    let eye = FogViewer::new(1, 12.0);
    let scout = game.spawn((eye, at(1.5, 0.5)));
    assert_eq!(sights(&mut game), [Sight::Visible, Sight::Unseen]);
    game.entity(scout).insert(at(7.5, 0.5));
    assert_eq!(sights(&mut game), [Sight::Explored, Sight::Visible]);
    game.entity(scout).insert(FogViewer { height: 1, ..eye });
    assert_eq!(sights(&mut game), [Sight::Visible; 2]);
    game.entity(scout).despawn();
    assert_eq!(sights(&mut game), [Sight::Explored; 2]);
}

#[test]
fn a_team_that_the_fog_lacks_is_refused() {
    let mut game = Game::new();
    let spy = game.spawn(FogViewer::new(2, 5.0));
    game.steps(3);
    assert_eq!(Vec::from_iter(game.take::<Refused>().iter().map(|it| it.entity)), [spy]);
}
