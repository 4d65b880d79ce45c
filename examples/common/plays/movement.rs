//! Turns with the types that find the way.

use super::{Dice, Play, layout, play, wrapper};
use sectorgrid::{movement::*, prelude::*};
use serde::{Deserialize, Serialize};

wrapper!(BoundedField(FlowField));

play!(BoundedField, "bounded-flow", BoundedField(FlowField::new(layout())), format 3, |field, dice| {
    for at in dice.points() {
        dice.log((field.0.distance_at(at), field.0.direction_at(at)));
    }
    let (goals, limit) = ([dice.point(), dice.point()], dice.random.between(0.0, 60.0));
    let outcome = field.0.rebuild_within(goals, limit, |_| dice.random.below(5) as u8);
    dice.log(outcome);
});

/// More than one tile of regions, with sectors that `f32` does not hold exactly.
fn small_map() -> NavGrid {
    NavGrid::new(Layout::new([-0.7, 10.1], [2.3; 2], [18, 7]).unwrap(), 2.3).unwrap()
}

/// One that has walls, and speeds.
fn class(dice: &mut Dice) -> MoveClass {
    let costs = [0, dice.random.below(2) as u8 + 1, dice.random.below(3) as u8];
    MoveClass::new(|terrain| costs[usize::from(terrain).min(2)])
        .with_speeds(|terrain| if terrain == 2 { 0.6 } else { 1.0 })
}

/// A map that an earlier release saved has none.
fn second_class(map: &NavGrid) -> Option<ClassId> {
    map.classes().nth(1).map(|(id, _)| id)
}

fn class_id(map: &NavGrid, dice: &mut Dice) -> ClassId {
    map.classes().nth(dice.random.below(3)).map_or(ClassId::DEFAULT, |(id, _)| id)
}

/// The last is that of flyers, and the one before it is defined again and again.
fn with_classes(mut map: NavGrid) -> NavGrid {
    map.add_class(MoveClass::default()).and(map.add_class(MoveClass::new(|_| 1))).unwrap();
    map
}

play!(NavGrid, "nav-grid", with_classes(small_map()), format 2, |map, dice| {
    let mut finder = PathFinder::new();
    if let Some(id) = second_class(map) {
        map.redefine_class(id, class(dice)).unwrap();
    }
    for _ in 0..dice.population.min(12) {
        let map = map.for_class(class_id(map, dice));
        let (click, radius) = (dice.point(), dice.random.fraction() * map.max_radius());
        let from = map.slide(Disc::new(dice.point(), radius), dice.near([0.0; 2]));
        let to = map.nearest_reachable(from, click, radius);
        let path = finder.find(map, from, to.unwrap_or(click), radius);
        assert_eq!(path.is_some(), map.is_reachable(from, to.unwrap_or(click), radius));
        let building = dice.disc();
        dice.log(map.would_separate(building, from, click, radius));
        dice.log((from, to, path, map.first_wall(Ray2::between(from, click).with_radius(radius))));
    }
    let (building, cost) = (Aabb2::around(dice.point(), [3.0; 2]), dice.random.below(3) as u8);
    map.fill(building, cost).unwrap();
    let edits =
        [0, 0, 1, 1, 1, 6].map(|cost| ([19, 7].map(|side| dice.random.below(side) as i32), cost));
    dice.log(map.set_costs(edits));
});

/// A crowd, and the goal that some of it follows.
#[derive(Serialize, Deserialize)]
pub struct Army {
    pub crowd: Crowd<u8>,
    pub lure: GoalId,
}

impl Clone for Army {
    fn clone(&self) -> Self {
        Self { crowd: self.crowd.clone(), lure: self.lure }
    }

    fn clone_from(&mut self, source: &Self) {
        self.crowd.clone_from(&source.crowd);
        self.lure = source.lure;
    }
}

fn small_army() -> Army {
    let (layout, is_open) = (small_map().layout(), |at: Coord| at.x != 9 || at.y == 3);
    let map = NavGrid::from_fn(layout, 2.3, |at| u8::from(is_open(at))).unwrap();
    let mut crowd = Crowd::new(with_classes(map));
    // So small that a save often finds a search half done.
    crowd.set_route_budget(300);
    Army { lure: crowd.insert_goal([[20.0; 2]]).unwrap(), crowd }
}

fn order(others: &[AgentId], dice: &mut Dice) -> Order {
    let order = match dice.random.below(5) {
        0 => Order::patrol([dice.point(), dice.point()]),
        1 => Order::approach(Aabb2::around(dice.point(), [1.5; 2]), dice.random.fraction()),
        2 => Order::chase(others[dice.random.below(others.len())], dice.radius()),
        3 => Order::to(dice.point()).via([dice.point()]),
        _ => Order::to(dice.point()).facing(dice.near([0.0; 2])),
    };
    match dice.random.below(5) {
        0 => order.in_formation(Formation::rows(3)),
        1 => order.in_formation(Formation::keep()),
        2 => order.in_formation(Formation::from_offsets([[2.0, 0.0], [0.0, 2.0], [0.0, -2.0]])),
        _ => order,
    }
}

play!(Army, "agents", small_army(), format 2, |army, dice| {
    let Army { crowd, lure } = army;
    let (stay, go) = dice.cull(crowd.iter().map(|(id, ..)| id));
    go.iter().for_each(|&id| dice.log(crowd.remove(id)));
    for payload in dice.arrivals().take(24) {
        let radius = dice.random.between(0.3, if payload == 0 { 2.3 } else { 0.9 });
        let agent = Agent::new(dice.point(), radius, dice.random.between(2.0, 9.0))
            .in_groups(dice.groups());
        let agent = match payload % 4 {
            1 => agent.blocking(dice.groups()).with_acceleration(5.0),
            2 => agent.in_class(class_id(crowd.map(), dice)).with_turn_rate(3.0),
            _ => agent,
        };
        let passed = if payload % 8 == 7 { dice.groups() } else { Groups::NONE };
        dice.log(crowd.insert(agent.passing_through(passed), payload));
    }
    for group in stay.chunks(1 + stay.len() / 4) {
        let (first, all) = (group[0], group.iter().copied());
        let outcome = match dice.random.below(16) {
            0 | 1 => crowd.send(all, dice.point()),
            2 => crowd.send_to_nearest(all, [dice.point(), dice.point(), dice.point()]),
            3 => crowd.follow(all, *lure),
            4 => crowd.steer(first, dice.near([0.0; 2])).and(crowd.hold(group[group.len() - 1])),
            5 => crowd.shove(first, dice.near([0.0; 2]), 0.7).and(crowd.set_radius(first, 1.2)),
            6 => crowd.move_to(first, dice.point()).and(crowd.stop(first)),
            7..11 => crowd.order(all, order(&stay, dice)),
            11 => crowd.pause(first).and(crowd.resume(group[group.len() - 1])),
            12 => crowd.set_class(first, class_id(crowd.map(), dice)),
            _ => Ok(()),
        };
        dice.log(outcome);
    }
    let (lured_to, building) = (dice.point(), Aabb2::around(dice.point(), [1.0; 2]));
    dice.log(crowd.move_goal(*lure, [lured_to]));
    crowd.fill(building, dice.random.below(3) as u8).unwrap();
    if let Some(id) = second_class(crowd.map()).filter(|_| dice.random.chance(0.3)) {
        crowd.redefine_class(id, class(dice)).unwrap();
    }
    for _ in 0..5 {
        crowd.step(0.1).unwrap();
        dice.log(crowd.arrived());
    }
    let around = dice.disc();
    let touching = crowd.iter().filter(|(_, agent, _)| agent.body().disc().touches(around)).count();
    assert_eq!(crowd.touching(around, Groups::ALL).count(), touching);
    dice.log(crowd.touching(around, Groups::ALL).collect::<Vec<_>>());
    for (id, agent, payload) in crowd.iter() {
        assert!(agent.position().iter().all(|value| value.is_finite()));
        dice.log((id, agent, payload, crowd.status(id), crowd.stopped_short(id)));
        dice.log((crowd.distance_left(id), crowd.goal(id), crowd.is_blocked(id)));
    }
});
