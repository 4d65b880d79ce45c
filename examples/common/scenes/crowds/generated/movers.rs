//! Scenes with several kinds of mover on one map.

use super::field::{add_bystanders, add_holders, add_squad, buildings};
use super::{Dice, Recruit, SIDE, Scene, fill, open_map};
use sectorgrid::{movement::*, prelude::*};

const MUD: u8 = 3;
const WATER: u8 = 200;
const GATES: [u8; 2] = [201, 202];
const FLYERS: Groups = Groups::bit(2);

/// A wall has a gate for each of two sides, and may have a gap for all.
pub fn classes(dice: &mut Dice) -> Scene {
    let mut map = open_map(SIDE, 1.0);
    for terrain in [MUD, MUD, WATER, WATER] {
        fill(&mut map, Aabb2::around(dice.point(SIDE), dice.vector(1.0, 9.0)), terrain);
    }
    buildings(&mut map, dice, SIDE);
    let right = 31.0 + dice.pick(&[1.0, 2.0]);
    fill(&mut map, Aabb2::new([31.0, 0.0], [right, SIDE]), 0);
    for terrain in [GATES[0], GATES[1], dice.pick(&[0, 0, 1])] {
        let low = dice.below(58) as f32;
        fill(
            &mut map,
            Aabb2::new([31.0, low], [right, low + dice.pick(&[1.0, 3.0, 5.0])]),
            terrain,
        );
    }
    let walking = |open: u8| {
        let cost =
            move |terrain| if terrain == open { 1 } else { terrain * u8::from(terrain < WATER) };
        MoveClass::new(cost).with_speeds(|terrain| if terrain == MUD { 0.5 } else { 1.0 })
    };
    map.redefine_class(ClassId::DEFAULT, walking(1)).expect("its speeds are good");
    let [red, blue, swimmers, flyers] =
        [walking(GATES[0]), walking(GATES[1]), walking(WATER), MoveClass::new(|_| 1)]
            .map(|class| map.add_class(class).expect("its speeds are good"));

    let mut scene = Scene::on(map, dice);
    (0..dice.below(3)).for_each(|_| add_holders(&mut scene, dice, SIDE));
    for _ in 0..2 + dice.below(3) {
        let class = dice.pick(&[red, red, blue, blue, swimmers, flyers]);
        scene.recruit = match class == flyers {
            true => Recruit { class, groups: FLYERS, passes_through: !FLYERS, ..Recruit::PLAIN },
            false => Recruit { class, ..Recruit::PLAIN },
        };
        add_squad(&mut scene, dice, SIDE);
    }
    scene.recruit = Recruit::PLAIN;
    (0..dice.below(3)).for_each(|_| add_bystanders(&mut scene, dice));
    scene
}
