//! Scenes in which agents meet where there is no room to pass.

use super::{Dice, SIDE, Scene, Squad, fill, open_map};
use glam::{Vec2, vec2};
use sectorgrid::{movement::*, prelude::*};
use std::collections::BTreeSet;

pub fn maze(dice: &mut Dice) -> Scene {
    let (mut open, mut trail) = (BTreeSet::from([[0, 0]]), vec![[0, 0]]);
    while let Some(&[x, y]) = trail.last() {
        let is_new = |to: &[i32; 2]| to.iter().all(|at| (0..16).contains(at)) && !open.contains(to);
        let ways: Vec<_> =
            [[x + 2, y], [x - 2, y], [x, y + 2], [x, y - 2]].into_iter().filter(is_new).collect();
        if ways.is_empty() {
            trail.pop();
        } else {
            let to = dice.pick(&ways);
            open.extend([to, [(x + to[0]) / 2, (y + to[1]) / 2]]);
            trail.push(to);
        }
    }
    let map = NavGrid::from_fn(open_map(SIDE, 1.0).layout(), 0.5, |at| {
        open.contains(&[at.x, at.y]).into()
    });
    let mut scene = Scene::on(map.expect("its sectors are square"), dice);
    for _ in 0..dice.pick(&[2, 4, 10]) {
        let [from, to] =
            [0; 2].map(|_| Vec2::from([0; 2].map(|_| 2.0 * dice.below(8) as f32 + 0.5)));
        if scene.squads.iter().all(|other| other.goal != to) {
            scene.add_traveller(from, to, 0.4, 4.0);
        }
    }
    // Each may have to wait for every other.
    scene.squads.iter_mut().for_each(|squad| squad.queue = 10.0);
    scene
}

pub fn gate(dice: &mut Dice) -> Scene {
    const TANK: (f32, f32) = (1.4, 2.5);
    const SOLDIER: (f32, f32) = (0.4, 4.0);
    let (mut map, low) = (open_map(SIDE, 1.0), 12.0 + dice.below(36) as f32);
    let (thickness, width) = (dice.pick(&[1.0, 3.0]), dice.pick(&[3.0, 4.0]));
    fill(&mut map, Aabb2::new([31.0, 0.0], [31.0 + thickness, SIDE]), 0);
    fill(&mut map, Aabb2::new([31.0, low], [31.0 + thickness, low + width]), 1);
    let mut scene = Scene::on(map, dice);
    for (from, to) in [(14.0, 52.0), (50.0, 12.0)] {
        let [start, goal] = [from, to].map(|x| vec2(x, dice.between(14.0, 50.0)));
        let (mut ids, mut area, mut queue) = (Vec::new(), 0.0f32, 0.0);
        for (count, (radius, speed)) in
            [(dice.pick(&[1, 3, 6]), TANK), (dice.pick(&[0, 15, 60]), SOLDIER)]
        {
            for _ in 0..count {
                let Some(id) = scene.place(start + dice.vector(-7.0, 7.0), radius, speed) else {
                    continue;
                };
                ids.push(id);
                (area, queue) = (area + radius * radius, queue + 4.0 * radius / speed);
            }
        }
        let (_, length) = scene.way(start, goal, TANK.0).expect("a tank fits the gate");
        scene.enlist(Squad {
            ids,
            goal,
            patch: 1.2 * area.sqrt(),
            alone: (length + 10.0) / TANK.1,
            queue,
            ..Squad::default()
        });
    }
    scene
}
