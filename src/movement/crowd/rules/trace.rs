//! The way that an agent means to take, as a line through some points.

use super::flows::FlowReader;
use crate::movement::crowd::orders::aim_point;
use crate::movement::crowd::storage::{Flags, OrderSlot, Task};
use crate::movement::crowd::world::World;
use crate::movement::path::PathFinder;
use crate::support::float::{greater, lesser};
use glam::Vec2;

/// In sectors, between two readings of a flow.
const FLOW_STEP: f32 = 0.5;

/// Adds points from the agent's position on, until they are `length` long or its way ends.
pub(super) fn trace(world: &World, row: usize, length: f32, points: &mut Vec<Vec2>) {
    let (agents, slot) = (&world.agents, world.agents.ranks[row].slot);
    let (start, record) = (agents.circles[row].position, agents.record(slot));
    let mut line = Line { points, last: start, left: length };
    line.points.push(start);
    if let Some(manoeuvre) =
        world.manoeuvres.get(&slot).filter(|manoeuvre| manoeuvre.gives_way_to().is_some())
    {
        return manoeuvre
            .detour
            .iter()
            .flat_map(|detour| detour.waypoints.as_slice())
            .for_each(|&point| line.go_to(point));
    }
    if agents.ranks[row].order == OrderSlot::NONE
        || agents.circles[row].flags.any(Flags::ON_STATION)
    {
        let goes_on = matches!(record.task, Task::Steered | Task::Moving);
        return line.go_to(start + agents.heading(row) * if goes_on { length } else { 0.0 });
    }
    let trail = world.trails.get(slot);
    if trail.is_some() || record.has_place || !world.squad(row).shares_flow() {
        trail.iter().flat_map(|trail| trail.bends.iter().rev()).for_each(|&bend| line.go_to(bend));
        return line.go_to(if record.has_place { record.place } else { world.goal_of(row) });
    }
    let (space, flow) = (
        world.space(row),
        FlowReader::new(&world.map, &world.router, &world.squad(row).destination),
    );
    let mut heading = agents.heading(row);
    while line.left > 0.0 {
        let block = space.block_near(line.last.as_dvec2());
        match block.and_then(|block| flow.read(block, line.last, 0.0, false)) {
            Some(reading)
                if reading.way.remaining <= FLOW_STEP || reading.way.heading == Vec2::ZERO =>
            {
                return line.go_to(line.last + reading.way.heading * reading.way.remaining);
            }
            Some(reading) => heading = reading.way.heading,
            None if heading == Vec2::ZERO
                || !space.fits((line.last + heading * FLOW_STEP).as_dvec2()) =>
            {
                return;
            }
            None => {}
        }
        line.left -= 1e-3;
        line.go_to(line.last + heading * FLOW_STEP);
    }
}

/// In the world, for an agent that has an order. What it has not planned yet is searched for.
pub(crate) fn whole_way(world: &World, row: usize) -> Vec<[f32; 2]> {
    let (slot, order, squad) = (world.agents.ranks[row].slot, world.order(row), world.squad(row));
    let (units, record, body) =
        (world.agents.units, world.agents.record(slot), world.agents.bodies.body(slot.0));
    let (space, bare, mut finder) = (world.space(row), world.bare_space(row), PathFinder::new());
    let mut points = vec![body.position];
    let trail = world.trails.get(slot).into_iter().flat_map(|trail| trail.bends.iter().rev());
    points.extend(trail.map(|bend| units.to_world(bend.as_dvec2())));
    let mut go_to = |end: [f32; 2]| {
        let from = points[points.len() - 1];
        // Obstacles may stand on the end, or shut the way to it.
        let end = bare.nearest_reachable(from, end).unwrap_or(from);
        let found = [&space, &bare]
            .into_iter()
            .find_map(|space| Some(finder.find_in(space, from, end)?.points()[1..].to_vec()));
        points.extend(found.unwrap_or_default());
    };
    let own_end = if record.has_place { record.place } else { world.goal_of(row) };
    go_to(world.waypoint(row).unwrap_or(units.to_world(own_end.as_dvec2())));
    if let Some(plan) = order.plan.as_ref() {
        let mut leg = squad.leg;
        for _ in 0..plan.legs() {
            if plan.waypoint(leg).is_some() {
                leg = plan.next_leg(leg);
                go_to(plan.waypoint(leg).unwrap_or_else(|| aim_point(world, &plan.order)));
            }
        }
    }
    points.dedup();
    points
}

struct Line<'a> {
    points: &'a mut Vec<Vec2>,
    last: Vec2,
    left: f32,
}

impl Line<'_> {
    fn go_to(&mut self, point: Vec2) {
        if self.left > 0.0 {
            let (reached, length) =
                (self.last.move_towards(point, self.left), self.last.distance(point));
            (self.last, self.left) = (reached, self.left - length);
            self.points.push(reached);
        }
    }
}

/// How far a position is from a line, and how far along the line its nearest point is.
pub(super) fn project(line: &[Vec2], position: Vec2) -> (f32, f32) {
    let (mut least, mut along, mut walked) = (line[0].distance_squared(position), 0.0, 0.0);
    for leg in line.windows(2) {
        let (direction, length) = (leg[1] - leg[0]).normalize_and_length();
        let ahead = lesser(greater(direction.dot(position - leg[0]), 0.0), length);
        let squared = (leg[0] + direction * ahead).distance_squared(position);
        if squared < least {
            (least, along) = (squared, walked + ahead);
        }
        walked += length;
    }
    (least.sqrt(), along)
}

/// Points along a line, this far apart, from the first gap on. The last is its end.
pub(super) fn samples(line: &[Vec2], gap: f32) -> impl Iterator<Item = Vec2> {
    let (mut at, mut rest) = (line[0], &line[1..]);
    std::iter::from_fn(move || {
        let mut left = gap;
        rest.first()?;
        while let Some(&next) = rest.first() {
            let length = at.distance(next);
            if length > left {
                at = at.move_towards(next, left);
                break;
            }
            (at, rest, left) = (next, &rest[1..], left - length);
        }
        Some(at)
    })
}
