//! How a group settles round its goal.
//!
//! The first agent arrives at the goal itself. Each later one arrives when it touches one who has,
//! within the floor that the group needs so far. Arrival by touch alone would grow a tail.

use super::orders::Gathering;
use super::record::{PathState, Record, Scale, State};
use super::routing::AT_REST;
use super::simulation::Simulation;
use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{blocks_of, corner_of_tile};
use crate::movement::routes::{Flow, GoalKind};
use crate::support::float::{greater, lesser};
use glam::Vec2;
use std::f32::consts::PI;

/// For so many beats after an arrival, the group walks on as one to keep its centre on the goal.
const GROWTH_BEATS: f32 = 10.0;

/// An agent that was pushed out of its group walks back once it has been left alone for this long.
const RETURN_BEATS: f32 = 40.0;

/// After this many returns it stays where it is, or two groups could push each other for ever.
const MAX_RETURNS: u8 = 3;

/// The floor that an agent takes at rest.
#[inline(always)]
pub(super) fn floor_area(radius: f32) -> f32 {
    4.4 * radius * radius
}

impl Gathering {
    pub fn add(&mut self, area: f32) {
        self.area = greater(self.area + area, 0.0);
        self.reach = (self.area / PI).sqrt() * greater(self.stretch, 1.0);
    }

    /// Whether an agent that has arrived is now well outside.
    #[inline(always)]
    pub fn has_lost(&self, record: &Record, radius: f32) -> bool {
        let rim = greater(record.mark, 1.5 * (self.reach - 1.2 * radius));
        record.left > rim + 0.75 * radius && record.returns < MAX_RETURNS
    }
}

/// Whether one that is outside its group has waited long enough to walk back.
#[inline(always)]
pub(super) fn is_time_to_return(record: &Record) -> bool {
    record.stuck > RETURN_BEATS
}

impl Simulation {
    /// Turns the directions of those who have arrived into what they want: to drift together.
    pub fn centre_gatherings(&mut self, scale: &Scale) {
        let events = self.scratch.workers.iter().flat_map(|worker| &worker.events);
        // The sums are cleared, made and used in turn.
        for pass in 0..3 {
            for event in events.clone().filter(|&event| event & AT_REST != 0) {
                let record = &mut self.records[(event & 0xff_ffff) as usize];
                let order = self.orders.get_mut(record.order);
                let gathering =
                    order.and_then(|own| own.gatherings.get_mut(usize::from(record.goal)));
                let Some(gathering) = gathering.filter(|own| self.time < own.grows_until) else {
                    record.wanted = Vec2::ZERO;
                    continue;
                };
                let radius = scale.radius(record.radius);
                match pass {
                    0 => gathering.pull = Vec2::ZERO,
                    1 => gathering.pull += record.wanted * (record.left * floor_area(radius)),
                    _ => record.wanted = drift(gathering, record, radius) * record.speed,
                }
            }
        }
    }

    /// An agent has reached its goal, its group, or another that it `joins`.
    pub fn note_arrival(&mut self, row: usize, joins: bool, scale: &Scale) {
        let record = &mut self.records[row];
        let Some(order) = self.orders.get_mut(record.order) else { return };
        let (goals, number) = (&mut order.destination.goals, usize::from(record.goal));
        if order.gatherings.is_empty() {
            order.gathered_at = goals[0].point;
        }
        order.gatherings.resize(order.gatherings.len().max(number + 1), Gathering::default());
        let (gathering, radius) = (&mut order.gatherings[number], scale.radius(record.radius));
        // The floor that the other group takes is lost to this one too.
        let taken = if joins { greater(record.mark - gathering.area, 0.0) } else { 0.0 };
        gathering.add(taken + floor_area(radius));
        let beat = f64::from(radius * scale.size) / f64::from(greater(record.speed, 1e-9));
        gathering.grows_until = self.time + f64::from(GROWTH_BEATS) * beat;
        let is_due = gathering.area > greater(1.1 * gathering.measured_area, 4.0);

        let mut is_kept = false;
        if let Some(goal) = goals.get_mut(number)
            && let (GoalKind::StandIn(width), false) = (goal.kind, order.is_lasting)
        {
            (goal.kind, is_kept) = (GoalKind::Kept(width), true);
        }
        if record.state == State::Moving {
            self.scratch.arrivals.push(record.slot.into());
        }
        (record.state, record.mark, record.stuck) = (State::Arrived, record.left, 0.0);
        let Record { order, goal, width, .. } = *record;
        if is_kept {
            self.orders.stop_sharing(order);
        }
        if is_due {
            self.measure_reach(order, goal, width, scale);
        }
    }

    /// An agent that had arrived walks back to its group.
    pub fn note_return(&mut self, row: usize, scale: &Scale) {
        let record = &mut self.records[row];
        let order = self.orders.get_mut(record.order);
        if let Some(gathering) =
            order.and_then(|own| own.gatherings.get_mut(usize::from(record.goal)))
        {
            gathering.add(-floor_area(scale.radius(record.radius)));
        }
        (record.state, record.returns, record.path) =
            (State::Returning, record.returns + 1, PathState::New);
        (record.mark, record.stuck) = (0.0, 0.0);
    }

    /// Among walls, a gathering reaches further than a disc of its area would.
    fn measure_reach(&mut self, order: u32, goal: u16, width: u8, scale: &Scale) {
        let Some(mut gathering) = self.orders.get(order).map(|order| order.gathering(goal)) else {
            return;
        };
        let disc = (gathering.area / PI).sqrt();
        for _ in 0..4 {
            let floor = self.floor_within(order, goal, width, gathering.reach, scale);
            let growth = lesser((gathering.area / greater(floor as f32, 1.0)).sqrt(), 1.5);
            // In a passage one sector wide, it would reach as far as its area.
            gathering.reach =
                lesser(greater(gathering.reach * growth, disc), gathering.area + disc);
        }
        (gathering.measured_area, gathering.stretch) = (gathering.area, gathering.reach / disc);
        if let Some(order) = self.orders.get_mut(order) {
            order.gatherings[usize::from(goal)] = gathering;
        }
    }

    /// The blocks within so long a walk of a goal. Of the tiles that have no field, those with no
    /// walls count as the crow flies.
    fn floor_within(&self, order: u32, goal: u16, width: u8, reach: f32, scale: &Scale) -> usize {
        let Some(destination) = self.orders.get(order).map(|order| &order.destination) else {
            return 0;
        };
        let Some(point) = destination.goals.get(usize::from(goal)).map(|goal| goal.point) else {
            return 0;
        };
        let (terrain, centre) = (self.router.terrain(&self.map, width), scale.position(point));
        let (block, _) = self.navigator(*scale).locate(centre, width);
        let tiles =
            self.router.tiling.tiles_over(Rect::of(block).grown(lesser(reach, 1e8) as i32 + 1));
        let count = |tile| {
            let corner = corner_of_tile(tile);
            match self.router.flow(destination, width, corner) {
                Some((Flow::Field(field), _)) => field.count_within(goal, reach),
                _ if terrain.even_cost(tile).is_none() => 0,
                _ => {
                    let is_within = |&block: &Coord| {
                        terrain.space.centre_of(block).as_vec2().distance_squared(centre)
                            < reach * reach
                    };
                    blocks_of(tile, &self.map.layout().rect()).coords().filter(is_within).count()
                }
            }
        };
        tiles.coords().map(count).sum()
    }
}

/// As a share of the agent's speed. Its `wanted` is the direction of the goal.
fn drift(gathering: &Gathering, record: &Record, radius: f32) -> Vec2 {
    let offset = gathering.pull / greater(gathering.area, floor_area(radius));
    let drift = (offset * (0.2 / radius)).clamp_length_max(1.0);
    let is_outside = record.left > gathering.reach;
    drift - record.wanted * if is_outside { lesser(drift.dot(record.wanted), 0.0) } else { 0.0 }
}
