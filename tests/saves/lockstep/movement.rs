//! The map and the crowd.

use super::bodies::ask_about_bodies;
use super::{Dice, Model, list, lockstep, log};
use sectorgrid::{movement::*, prelude::*};
use serde::{Deserialize, Serialize};

lockstep! {
    nav_grid: NavGrid,
    crowd: Army,
}

/// In sectors: every width from 1 to 4, from a point to an exact fit.
const RADII: [f32; 12] = [0.0, 0.1, 0.25, 0.4, 0.4, 0.4, 0.5, 0.6, 0.87, 1.0, 1.4, 2.0];

fn radius(dice: &mut Dice) -> f32 {
    if dice.chance(0.9) { dice.pick(&RADII) * dice.size() } else { dice.length(2.2) }
}

fn class(dice: &mut Dice) -> MoveClass {
    let (costs, speed) =
        ([(); 4].map(|()| dice.pick(&[0, 1, 1, 2, 9])), dice.pick(&[1.0, 1.0, 0.5, 0.0]));
    let class = MoveClass::new(|terrain| costs[usize::from(terrain) % 4]);
    if dice.chance(0.3) {
        MoveClass::new(|_| 1)
    } else {
        class.with_speeds(|terrain| if terrain == 2 { speed } else { 1.0 })
    }
}

/// Now and then one that the map lacks.
fn class_id(dice: &mut Dice) -> ClassId {
    serde_json::from_str(&dice.pick(&[0, 0, 0, 1, 1, 2, 3]).to_string()).unwrap()
}

/// The ways to edit a map, which a crowd has too.
macro_rules! edit_map {
    ($map:expr, $dice:ident) => {{
        let cost = |dice: &mut Dice| dice.pick(&[0, 0, 0, 1, 2, 2, 9, 255]);
        match $dice.below(5) {
            0 => log!($dice, $map.set_cost($dice.coord(), cost($dice))),
            1 => log!($dice, $map.set_costs($dice.many(12, |dice| (dice.coord(), cost(dice))))),
            2 if $dice.chance(0.5) => log!($dice, $map.add_class(class($dice))),
            3 if $dice.chance(0.5) => {
                log!($dice, $map.redefine_class(class_id($dice), class($dice)))
            }
            _ => log!($dice, $map.fill($dice.shape(), cost($dice))),
        }
    }};
}

impl Model for NavGrid {
    /// Often with a wall that has doors, and with no ground as cheap as an edit may bring.
    fn start(dice: &mut Dice) -> Self {
        let (ground, wall) = (dice.pick(&[1, 2]), dice.coord().x);
        let (density, doors) = (dice.pick(&[0.0, 0.02, 0.1]), dice.pick(&[0.1, 0.5, 1.0]));
        let map = Self::from_fn(dice.layout, 2.0 * dice.size(), |at| match () {
            () if at.x == wall && !dice.chance(doors) => 0,
            () if dice.chance(density) => dice.pick(&[0, 0, 3, 20]),
            () => ground,
        });
        let mut map = map.unwrap();
        (0..dice.below(3)).for_each(|_| _ = map.add_class(class(dice)));
        map
    }

    fn write(&mut self, dice: &mut Dice) {
        edit_map!(self, dice);
    }

    fn read(&self, dice: &mut Dice) {
        let (from, to, radius) = (dice.point(), dice.point(), radius(dice));
        let map = self.for_class(class_id(dice));
        log!(dice, map.is_reachable(from, to, radius), map.nearest_reachable(from, to, radius));
        log!(dice, PathFinder::new().find(map, from, to, radius), map.first_wall(dice.ray()));
        log!(dice, map.slide(Disc::new(from, radius), dice.offset(4.0)));
        log!(dice, map.would_separate(dice.shape(), from, to, radius));
    }
}

/// A crowd, with the goals that it has issued.
#[derive(Serialize, Deserialize)]
pub struct Army {
    crowd: Crowd<u8>,
    goals: Vec<GoalId>,
}

impl Clone for Army {
    fn clone(&self) -> Self {
        Self { crowd: self.crowd.clone(), goals: self.goals.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.crowd.clone_from(&source.crowd);
        self.goals.clone_from(&source.goals);
    }
}

fn speed(dice: &mut Dice) -> f32 {
    if dice.chance(0.8) {
        dice.pick(&[4.0, 4.0, 2.0, 9.0, 0.0]) * dice.size()
    } else {
        dice.length(6.0)
    }
}

fn order(dice: &mut Dice) -> Order {
    let range =
        if dice.chance(0.8) { dice.pick(&[0.0, 0.2, 3.0]) * dice.size() } else { dice.length(9.0) };
    let mut order = match dice.below(6) {
        0 => Order::patrol(dice.many(3, Dice::point::<2>)),
        1 => Order::approach(dice.shape(), range),
        2 => Order::chase(dice.id(), range),
        3 => Order::to(dice.layout.bounds().centre()),
        _ => Order::to(dice.point()),
    };
    if dice.chance(0.3) {
        order = order.via(dice.many(3, Dice::point::<2>));
    }
    if dice.chance(0.3) {
        order = order.facing(dice.offset::<2>(1.0));
    }
    match dice.below(7) {
        0 | 1 => order.in_formation(Formation::rows(dice.pick(&[0, 1, 3, 3, usize::MAX]))),
        2 => order.in_formation(Formation::keep()),
        3 => {
            order.in_formation(Formation::from_offsets(dice.many(5, |dice| dice.offset::<2>(3.0))))
        }
        _ => order,
    }
}

fn rate(dice: &mut Dice) -> Option<f32> {
    dice.chance(0.7).then(|| dice.number(0.0, 9.0))
}

impl Army {
    fn recruit(&mut self, dice: &mut Dice) {
        let (centre, radius, speed, groups) =
            (dice.point(), radius(dice), speed(dice), dice.groups());
        let passed = if dice.chance(0.2) { dice.groups() } else { Groups::NONE };
        let (holds, class) = (dice.chance(0.2), class_id(dice));
        let blocked = if dice.chance(0.3) { dice.groups() } else { Groups::NONE };
        for _ in 0..dice.pick(&[1, 1, 4, 14]) {
            let agent = Agent::new(dice.near(centre, 2.0), radius, speed).in_groups(groups);
            let agent = agent.in_class(class).blocking(blocked);
            let id = dice.issued(self.crowd.insert(agent.passing_through(passed), 0));
            log!(dice, id, holds.then(|| self.crowd.hold(id.clone().unwrap_or_default())));
        }
    }

    fn command(&mut self, dice: &mut Dice) {
        let (crowd, id) = (&mut self.crowd, dice.id());
        let most = dice.pick(&[1, 5, 40]);
        let (group, points) = (dice.many(most, Dice::id), dice.many(3, Dice::point::<2>));
        let goal = self.goals.get(dice.below(self.goals.len())).copied().unwrap_or_default();
        let drifted = list(crowd.goal_points(goal).map(|point| dice.near(point, 1.0)));
        match dice.below(30) {
            0..4 => log!(dice, crowd.send(group, dice.point())),
            // Orders to the very same point are one.
            4 | 5 => log!(dice, crowd.send(group, dice.layout.bounds().centre())),
            6 => log!(dice, crowd.send_to_nearest(group, points)),
            7 => self.goals.extend(crowd.insert_goal(points)),
            8 | 9 => log!(dice, crowd.follow(group, goal)),
            10 => log!(dice, crowd.move_goal(goal, points)),
            11 | 12 => log!(dice, crowd.move_goal(goal, drifted)),
            13 if dice.chance(0.3) => log!(dice, crowd.remove_goal(goal)),
            14 => log!(dice, crowd.steer(id, dice.offset(4.0))),
            15 => log!(dice, crowd.hold(id)),
            16..26 => log!(dice, crowd.order(group, order(dice))),
            26 => log!(dice, crowd.pause(id), crowd.face(dice.id(), dice.offset(4.0))),
            27 => group.into_iter().for_each(|id| log!(dice, crowd.resume(id))),
            _ => group.into_iter().for_each(|id| log!(dice, crowd.stop(id))),
        }
    }

    fn change(&mut self, dice: &mut Dice) {
        let (crowd, id) = (&mut self.crowd, dice.id());
        match dice.below(19) {
            0 | 1 => super::stamped::remove_some!(crowd, dice),
            2 => log!(dice, crowd.move_to(id, dice.point())),
            3 | 4 => log!(dice, crowd.shove(id, dice.offset(3.0), dice.number(0.0, 0.6))),
            5 => log!(dice, crowd.set_speed(id, speed(dice))),
            6 | 7 => log!(dice, crowd.set_radius(id, radius(dice))),
            8 => log!(dice, crowd.set_mass(id, dice.number(0.0, 9.0))),
            9 => log!(dice, crowd.set_groups(id, dice.groups())),
            10 => log!(dice, crowd.set_passes_through(id, dice.groups())),
            11 => log!(dice, crowd.set_time_gap(dice.pick(&[0.0, 0.0, 0.6, 1e6]))),
            12 | 13 => log!(dice, crowd.set_class(id, class_id(dice))),
            14 => log!(dice, crowd.set_blocks(id, dice.groups())),
            15 => log!(dice, crowd.set_acceleration(id, rate(dice))),
            16 | 17 => log!(dice, crowd.set_turn_rate(id, rate(dice))),
            _ => crowd.set_route_budget(dice.pick(&[0, 300, 16_384, u32::MAX])),
        }
    }
}

impl Model for Army {
    const GAMES: u64 = 60;

    fn start(dice: &mut Dice) -> Self {
        Self { crowd: Crowd::new(NavGrid::start(dice)), goals: Vec::new() }
    }

    fn write(&mut self, dice: &mut Dice) {
        match dice.below(16) {
            0 | 1 => self.recruit(dice),
            2..7 => self.command(dice),
            7 | 8 => self.change(dice),
            9 => edit_map!(self.crowd, dice),
            _ => {
                let time_step = if dice.chance(0.9) { 0.05 } else { dice.number(0.0, 0.5) };
                for _ in 0..dice.pick(&[1, 4, 30]) {
                    log!(dice, self.crowd.step(time_step), self.crowd.arrived());
                }
            }
        }
    }

    fn read(&self, dice: &mut Dice) {
        let crowd = &self.crowd;
        for id in dice.many(6, Dice::id) {
            log!(
                dice,
                crowd.agent(id),
                crowd.status(id),
                crowd.stopped_short(id),
                crowd.wanted_velocity(id)
            );
            log!(
                dice,
                crowd.distance_left(id),
                crowd.goal(id),
                crowd.is_blocked(id),
                crowd.is_paused(id)
            );
            log!(dice, crowd.is_in_range(id), list(crowd.waypoints_left(id)));
            log!(dice, dice.chance(0.2).then(|| list(crowd.route(id))));
        }
        ask_about_bodies!(crowd, dice);
    }
}
