//! Scenes of two hostile sides, with waypoints, formations and targets. No wall divides the field,
//! since enemies who meet in a door rightly stay there.

use super::field::{add_bystanders, add_holders, add_squad, buildings};
use super::{Dice, Recruit, SIDE, Scene, Squad, Target, fill, open_map};
use glam::Vec2;
use sectorgrid::{movement::*, prelude::*};

fn battlefield(dice: &mut Dice, target: Option<Aabb2>) -> Scene {
    let mut map = open_map(SIDE, 1.0);
    buildings(&mut map, dice, SIDE);
    if let Some(building) = target {
        fill(
            &mut map,
            Aabb2::around(building.centre(), 0.5 * Vec2::from(building.size()) + 4.0),
            1,
        );
        fill(&mut map, building, 0);
    }
    Scene::on(map, dice)
}

/// Of one side or the other, and now and then slow to start or to turn.
fn enlist_on(scene: &mut Scene, side: u32, dice: &mut Dice) {
    scene.recruit = Recruit {
        groups: Groups::bit(side),
        blocks: Groups::bit(1 - side),
        acceleration: dice.pick(&[None, None, Some(4.0), Some(60.0)]),
        turn_rate: dice.pick(&[None, None, None, Some(3.0)]),
        ..Recruit::PLAIN
    };
}

/// Squads march through waypoints, most of them in a formation.
pub fn marches(dice: &mut Dice) -> Scene {
    let mut scene = battlefield(dice, None);
    (0..dice.below(3)).for_each(|_| add_holders(&mut scene, dice, SIDE));
    for number in 0..2 + dice.below(2) {
        enlist_on(&mut scene, number as u32 % 2, dice);
        let before = scene.squads.len();
        add_squad(&mut scene, dice, SIDE);
        if let Some(squad) = scene.squads.split_off(before).pop() {
            order_march(&mut scene, squad, dice);
        }
    }
    scene.recruit = Recruit::PLAIN;
    (0..dice.below(3)).for_each(|_| add_bystanders(&mut scene, dice));
    scene
}

fn order_march(scene: &mut Scene, mut squad: Squad, dice: &mut Dice) {
    let Some(agent) = squad.ids.first().and_then(|&id| scene.crowd.agent(id)) else { return };
    let (mut from, mut length) = (Vec2::from(agent.position()), 0.0);
    for _ in 0..dice.below(3) {
        let point = dice.point(SIDE);
        let is_clear = scene.strict.fits(Disc::new(point, squad.patch + 1.0));
        if let Some((_, cost)) = scene.way(from, point, agent.radius()).filter(|_| is_clear) {
            (from, length) = (point, length + cost);
            squad.waypoints.extend(squad.ids.iter().map(|&id| (id, point)));
        }
    }
    length += scene.way(from, squad.goal, agent.radius()).map_or(0.0, |(_, cost)| cost);
    let points = squad.waypoints.iter().step_by(squad.ids.len()).map(|&(_, point)| point);
    let abreast = squad.ids.len().isqrt() + dice.below(3);
    let order = Order::to(squad.goal).via(points);
    let order = match dice.below(4) {
        0 => order,
        1 => order.in_formation(Formation::keep()),
        _ => order.in_formation(Formation::rows(abreast)),
    };
    squad.facing = dice.pick(&[None, None, Some(Vec2::X), Some(Vec2::new(-0.6, 0.8))]);
    let order = squad.facing.into_iter().fold(order, Order::facing);
    // A rectangle in open order reaches further than a round heap.
    (squad.alone, squad.patch) = ((length + 4.0 * squad.patch) / agent.speed(), 1.4 * squad.patch);
    scene.crowd.order(squad.ids.iter().copied(), order).expect("the order is good");
    scene.squads.push(squad);
}

/// A squad surrounds a building, and another chases an enemy who walks away. There is room for all.
pub fn sieges(dice: &mut Dice) -> Scene {
    let corner = dice.vector(8.0, SIDE - 14.0).floor();
    let building = Aabb2::new(corner, corner + dice.vector(1.0, 7.0).floor());
    let mut scene = battlefield(dice, Some(building));
    enlist_on(&mut scene, 0, dice);
    besiege(&mut scene, Target::Building(building), building.centre().into(), dice);
    for _ in 0..20 {
        enlist_on(&mut scene, 1, dice);
        let (from, goal) = (dice.point(SIDE), dice.point(SIDE));
        let is_clear = scene.strict.fits(Disc::new(goal, 5.0)) && building.distance_to(goal) > 16.0;
        if is_clear
            && scene.add_traveller(from, goal, dice.pick(&[0.4, 1.0]), dice.pick(&[2.0, 5.0]))
        {
            let (quarry, wait) =
                scene.squads.last().map(|squad| (squad.ids[0], squad.alone)).expect("it was added");
            enlist_on(&mut scene, 0, dice);
            besiege(&mut scene, Target::Agent(quarry), goal, dice);
            scene.squads.last_mut().into_iter().for_each(|squad| squad.alone += wait);
            break;
        }
    }
    scene
}

fn besiege(scene: &mut Scene, target: Target, centre: Vec2, dice: &mut Dice) {
    // A ring that blocked the enemy could hold it for ever.
    scene.recruit.blocks = Groups::NONE;
    let (range, radius) = (dice.pick(&[0.2, 0.5, 2.0, 6.0]), dice.pick(&[0.25, 0.4, 0.4, 0.9]));
    let [width, height] = scene.shape_of(target).aabb().size();
    let room = (width + height + 3.0 * f32::min(range, 3.0) + 3.0 * radius) / radius;
    let (start, speed, mut ids) = (dice.point(SIDE), dice.between(2.0, 6.0), Vec::new());
    let beside = centre + Vec2::new(0.5 * width + 2.0, 0.0);
    let Some((_, length)) = scene.way(start, beside, radius) else { return };
    for _ in 0..dice.pick(&[1, 4, 12, 24]).min((0.55 * room) as usize) {
        let at = start + dice.vector(-3.0, 3.0);
        if scene.strict.is_reachable(at, beside, radius) {
            ids.extend(scene.place(at, radius, speed));
        }
    }
    let order = match target {
        Target::Building(building) => Order::approach(building, range),
        Target::Agent(id) => Order::chase(id, range),
    };
    scene.crowd.order(ids.iter().copied(), order).expect("the order is good");
    ids.iter().for_each(|&id| scene.crowd[id] = Some(scene.squads.len()));
    let (patch, queue) =
        (width.max(height) + range + radius, ids.len() as f32 * 4.0 * radius / speed);
    let alone = (length + 3.0 * patch) / speed;
    scene.squads.push(Squad {
        ids,
        goal: centre,
        patch,
        alone,
        queue,
        target: Some((target, range)),
        ..Squad::default()
    });
}
