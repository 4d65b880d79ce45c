//! Scenes on ground that is mostly open.

use super::{Dice, SIDE, Scene, Squad, fill, open_map};
use glam::{Vec2, vec2};
use sectorgrid::{movement::NavGrid, prelude::*};

pub fn field(dice: &mut Dice, side: f32, sector: f32) -> Scene {
    let (mut map, scale) = (open_map(side, sector), (side / SIDE) as usize);
    buildings(&mut map, dice, side);
    if dice.below(2) == 0 {
        let left = 0.5 * side - 1.0;
        fill(&mut map, Aabb2::new([left, 0.0], [left + dice.pick(&[1.0, 2.0, 6.0]), side]), 0);
        for _ in 0..1 + dice.below(2) {
            let low = dice.below(side as usize - 6) as f32;
            fill(
                &mut map,
                Aabb2::new([left, low], [left + 6.0, low + dice.pick(&[1.0, 2.0, 3.0, 5.0])]),
                1,
            );
        }
    }
    let mut scene = Scene::on(map, dice);
    (0..dice.below(5) * scale).for_each(|_| add_holders(&mut scene, dice, side));
    (0..scale + dice.below(3)).for_each(|_| add_squad(&mut scene, dice, side));
    (0..dice.below(4)).for_each(|_| add_bystanders(&mut scene, dice));
    scene
}

pub fn buildings(map: &mut NavGrid, dice: &mut Dice, side: f32) {
    for _ in 0..dice.below(9) * ((side / SIDE) as usize).pow(2) {
        fill(map, Aabb2::around(dice.point(side), dice.vector(0.5, 5.0)), 0);
    }
}

/// Its goal is often on a diagonal from the centre of its sector, where corners lie.
pub fn lone(dice: &mut Dice) -> Scene {
    let (mut map, costs) = (open_map(SIDE, 1.0), dice.pick(&[[0, 0, 0], [0, 3, 10], [0, 20, 255]]));
    for _ in 0..dice.pick(&[40, 200, 600]) {
        map.set_cost([0; 2].map(|_| dice.below(64) as i32), dice.pick(&costs))
            .expect("it is on the map");
    }
    let (mut scene, radius) = (Scene::on(map, dice), dice.pick(&[0.1, 0.4, 0.5, 0.6, 1.0]));
    for _ in 0..100 {
        let (from, to, along) =
            (dice.point(SIDE).floor() + 0.5, dice.point(SIDE), dice.below(24) as f32 - 12.0);
        let to = dice.pick(&[to, from + along, from + vec2(-along, along)]);
        if scene.add_traveller(from, to, radius, dice.pick(&[0.5, 4.0, 9.0])) {
            break;
        }
    }
    scene
}

/// One, a row, or a row that bends into a cup.
pub fn add_holders(scene: &mut Scene, dice: &mut Dice, side: f32) {
    let (mut at, radius) = (dice.point(side), dice.pick(&[0.25, 0.4, 0.4, 0.9, 1.4]));
    let (mut angle, bend) = (dice.between(0.0, 6.3), dice.pick(&[0.0, 0.0, 0.3]));
    let spacing = 2.0 * radius + dice.between(0.02, 0.9);
    for _ in 0..dice.pick(&[1, 3, 7, 12]) {
        if let Some(id) = scene.place(at, radius, 4.0) {
            scene
                .crowd
                .hold(id)
                .and(scene.strict.fill(Disc::new(at, radius), 0))
                .expect("it is there");
        }
        (at, angle) = (at + spacing * vec2(angle.cos(), angle.sin()), angle + bend);
    }
}

/// Its goal has room for all, and is well away from the others'.
pub fn add_squad(scene: &mut Scene, dice: &mut Dice, side: f32) {
    let (radius, speed) = (dice.pick(&[0.25, 0.4, 0.4, 0.45, 0.9, 1.4]), dice.between(2.0, 6.0));
    let count = dice.pick(&[1, 1, 3, 8, 20, 40]).min(if radius > 0.5 { 6 } else { 40 });
    let patch = 1.2 * radius * (count as f32).sqrt();
    for _ in 0..200 {
        let (start, goal) = (dice.point(side), dice.point(side));
        let is_clear = scene
            .squads
            .iter()
            .all(|other| other.goal.distance(goal) > 2.0 * (other.patch + patch) + 2.0);
        let has_room = |at: Vec2| scene.ground().fits(Disc::new(at, patch + 1.5));
        if !(is_clear && has_room(start) && has_room(goal) && start.distance(goal) > 20.0) {
            continue;
        }
        let Some((_, length)) = scene.way(start, goal, radius) else { continue };
        let (columns, mut ids) = ((count as f32).sqrt().ceil() as usize, Vec::new());
        let offset = |nth: usize| (nth as f32 - (columns - 1) as f32 / 2.0) * 2.2 * radius;
        for at in (0..count).map(|nth| start + vec2(offset(nth % columns), offset(nth / columns))) {
            if scene.ground().fits(Disc::new(at, radius))
                && scene.ground().is_reachable(at, goal, radius)
            {
                ids.extend(scene.place(at, radius, speed));
            }
        }
        let queue = ids.len() as f32 * 4.0 * radius / speed;
        return scene.enlist(Squad {
            ids,
            goal,
            patch,
            alone: (length + patch) / speed,
            queue,
            ..Squad::default()
        });
    }
}

/// A clump on some squad's way. They are idle, or each is sent to the spot where it stands.
pub fn add_bystanders(scene: &mut Scene, dice: &mut Dice) {
    let Some(centre) = scene.point_on_way(dice.below(3), dice) else { return };
    let (radius, is_posted) = (dice.pick(&[0.25, 0.4, 0.4, 0.45, 0.9]), dice.below(2) == 0);
    for _ in 0..dice.pick(&[1, 4, 12]) {
        let at = centre + dice.vector(-2.5, 2.5);
        let is_clear =
            scene.squads.iter().all(|squad| squad.goal.distance(at) > 2.0 * squad.patch + 2.0);
        let has_way_out = scene.strict.is_reachable(at, centre, radius)
            && scene.strict.fits(Disc::new(at, radius + 0.1));
        let Some(id) = (is_clear && has_way_out).then(|| scene.place(at, radius, 3.0)).flatten()
        else {
            continue;
        };
        if is_posted {
            scene.send(&[id], at);
            scene.posts.push((id, at));
        } else {
            scene.idle.push((id, at));
        }
    }
}
