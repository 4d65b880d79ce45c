//! Giving agents their orders, and taking them away.

use super::agent::{AgentId, GoalId};
use super::gathering::floor_area;
use super::orders::point_bits;
use super::record::{NO_ORDER, PathState, Record, State};
use super::simulation::{MAX_SLOTS, Simulation};
use crate::error::{Error, ErrorKind, FirstError};
use crate::geometry::check_point;
use crate::movement::routes::MAX_GOALS;
use crate::support::arena::slot;
use crate::support::float::greater;
use glam::Vec2;

/// A provisional heading is for the nearest of this many of the goals.
const GOALS_TRIED: usize = 16;

/// A group of this many is sure to need a route, since few of them will see their goal.
const MIN_SEARCHERS: usize = 8;

impl Simulation {
    /// Drops the bad points of the scratch list. The outer error is for a list that leaves none.
    fn check_points(&mut self) -> Result<Result<(), Error>, Error> {
        let (points, mut error, mut index) = (&mut self.scratch.points, FirstError::default(), 0);
        let is_alone = points.len() == 1;
        if is_alone {
            check_point("the goal", "position", points[0])?;
        } else if points.is_empty() || points.len() > MAX_GOALS {
            let many = if points.is_empty() { "empty" } else { "too long" };
            let detail = format_args!("is {many}: it must have from 1 to {MAX_GOALS} points");
            return Err(Error::new(ErrorKind::Capacity, "the list of goals", detail));
        }
        points.retain(|&point| {
            let outcome = check_point("goal", "position", point);
            let is_good = outcome.is_ok();
            error.note(index, || outcome);
            index += 1;
            is_good
        });
        if points.is_empty() { error.or(Ok(())) } else { Ok(error.or(())) }
    }

    fn new_order(&mut self) -> Result<GoalId, Error> {
        if self.orders.ids.len() == MAX_SLOTS {
            let detail = format_args!("is past the limit of 2^24 - 1 in a crowd");
            return Err(Error::new(ErrorKind::Capacity, "the goal", detail));
        }
        self.router.reserve();
        Ok(self.orders.new_id())
    }

    /// Sends the scratch list of agents to the nearest of the scratch list of points.
    pub fn send(&mut self) -> Result<(), Error> {
        let outcome = self.check_points()?.and(self.check_group());
        let shared = self.shared_order();
        let mut chosen = shared;
        for index in 0..self.scratch.group.len() {
            let old = self.leave_order(self.row(self.scratch.group[index]), State::Idle);
            if Some(old) == chosen || !self.orders.is_unused(old) {
                continue;
            }
            // Keeping its routes lets a game send a group again in every tick, to a goal that
            // moves.
            let destination = &self.orders.list[old as usize].destination;
            match self.scratch.points[..] {
                [point] if chosen.is_none() && destination.is_near(point, &self.map) => {
                    chosen = Some(old)
                }
                _ => self.orders.end(old, &mut self.router),
            }
        }
        if !self.scratch.group.is_empty() {
            let order = chosen.map_or_else(|| self.new_order().map(slot), Ok)?;
            if shared.is_none() {
                self.orders.start(order, &self.scratch.points, false, &self.map);
            }
            self.join_order(order);
        }
        outcome
    }

    fn shared_order(&self) -> Option<u32> {
        let &[point] = &self.scratch.points[..] else { return None };
        self.orders.shared.get(&point_bits(point)).copied()
    }

    /// Drops the stale ids of the scratch list, and names the first.
    fn check_group(&mut self) -> Result<(), Error> {
        let (mut group, mut error) =
            (std::mem::take(&mut self.scratch.group), FirstError::default());
        let mut index = 0;
        group.retain(|&id| {
            let is_live = self.contains(id);
            if !is_live {
                error.note(index, || Err(Error::stale("agent", id)));
            }
            index += 1;
            is_live
        });
        self.scratch.group = group;
        error.or(())
    }

    /// Those of the scratch list that have no order join this one.
    fn join_order(&mut self, number: u32) {
        let Some(order) = self.orders.get_mut(number) else { return };
        let stride = order.destination.given.div_ceil(GOALS_TRIED);
        if let Some(&id) = self.scratch.group.get(MIN_SEARCHERS - 1) {
            let width = self.records[self.rows[slot(id) as usize] as usize].width;
            self.router.prepare(&mut order.destination, width);
        }
        for id in self.scratch.group.drain(..) {
            let record = &mut self.records[self.rows[slot(id) as usize] as usize];
            if record.order == NO_ORDER {
                let goal = order.destination.nearest_given(record.position, stride);
                (record.state, record.order, record.guide) = (State::Moving, number, number);
                (record.goal, order.members) = (goal, order.members + 1);
            }
        }
        self.scratch.group.shrink_to(4096);
    }

    /// Gives an agent a state without an order, and wakes it. Returns the order that it had, which
    /// may now be unused.
    fn leave_order(&mut self, row: usize, state: State) -> u32 {
        let old = self.records[row];
        if let Some(order) = self.orders.get_mut(old.order) {
            order.members -= 1;
            if let (State::Arrived, Some(gathering)) =
                (old.state, order.gatherings.get_mut(usize::from(old.goal)))
            {
                let radius = old.radius / self.map.layout().sector_size()[0];
                gathering.add(-floor_area(radius));
            }
        }
        if (old.state == State::Holding) != (state == State::Holding) {
            self.holding = self.holding + usize::from(state == State::Holding)
                - usize::from(old.state == State::Holding);
            self.note_holder(row);
        }
        let Record {
            slot,
            position,
            remainder,
            radius,
            velocity,
            speed,
            mass,
            passes_through,
            width,
            is_crowded,
            ..
        } = old;
        self.records[row] = Record {
            slot,
            position,
            remainder,
            radius,
            velocity: if state == State::Holding { Vec2::ZERO } else { velocity },
            speed,
            mass,
            passes_through,
            width,
            state,
            is_crowded,
            ..Record::IDLE
        };
        self.awake.insert(row);
        old.order
    }

    /// For a state that has no order.
    pub fn set_state(&mut self, id: AgentId, state: State) -> Result<(), Error> {
        let row = self.checked_row(id)?;
        if self.records[row].state != state {
            let old = self.leave_order(row, state);
            self.orders.end_if_unused(old, &mut self.router);
        }
        Ok(())
    }

    #[inline]
    pub fn steer(&mut self, id: AgentId, velocity: [f32; 2]) -> Result<(), Error> {
        let row = self.checked_row(id)?;
        check_point("agent", "wanted velocity", velocity)?;
        if self.records[row].state != State::Steered {
            self.set_state(id, State::Steered)?;
        }
        self.records[row].wanted = velocity.into();
        if velocity != [0.0; 2] {
            self.awake.insert(row);
        }
        Ok(())
    }

    /// For the scratch list of points, all of which must be good.
    pub fn insert_goal(&mut self) -> Result<GoalId, Error> {
        self.check_points()??;
        let id = self.new_order()?;
        self.orders.start(slot(id), &self.scratch.points, true, &self.map);
        Ok(id)
    }

    pub fn check_goal(&self, goal: GoalId) -> Result<u32, Error> {
        match self.orders.get(slot(goal)) {
            Some(order) if order.is_lasting && self.orders.ids.contains(goal) => Ok(slot(goal)),
            _ => Err(Error::stale("goal", goal)),
        }
    }

    /// For the scratch list of agents. Those that already follow the goal go on as they are.
    pub fn follow(&mut self, goal: GoalId) -> Result<(), Error> {
        let number = self.check_goal(goal)?;
        let outcome = self.check_group();
        for index in 0..self.scratch.group.len() {
            let row = self.row(self.scratch.group[index]);
            if self.records[row].order != number {
                let old = self.leave_order(row, State::Idle);
                self.orders.end_if_unused(old, &mut self.router);
            }
        }
        self.join_order(number);
        outcome
    }

    /// To the scratch list of points.
    pub fn move_goal(&mut self, goal: GoalId) -> Result<(), Error> {
        let number = self.check_goal(goal)?;
        let outcome = self.check_points()?;
        let (points, size) = (&self.scratch.points, self.map.layout().sector_size()[0]);
        let Some(order) = self.orders.get_mut(number) else { return outcome };
        if order.destination.has_goals(points) {
            return outcome;
        }
        let (mut is_far, mut sets_off) = (false, true);
        if let (&[point], 1) = (&points[..], order.destination.given) {
            let drift = Vec2::from(point).distance(order.gathered_at.into());
            is_far = !order.destination.is_near(point, &self.map);
            sets_off = order.gatherings.len() > 1
                || drift > greater(0.25 * order.gathering(0).reach, 0.25) * size;
        }
        if is_far {
            self.router.release(&mut order.destination);
        }
        order.destination.set_goals(points, &self.map);
        if is_far || sets_off && !order.gatherings.is_empty() {
            self.set_off_again(number, is_far);
        }
        outcome
    }

    /// Those who have arrived are on their way again.
    fn set_off_again(&mut self, number: u32, forgets_ways: bool) {
        if let Some(order) = self.orders.get_mut(number) {
            order.gatherings.clear();
        }
        for (row, record) in self.records.iter_mut().enumerate() {
            if record.order == number && (forgets_ways || record.state != State::Moving) {
                (record.state, record.guide, record.path) = (State::Moving, number, PathState::New);
                (record.mark, record.stuck, record.ushered) = (0.0, 0.0, 0.0);
                record.returns = 0;
                self.awake.insert(row);
            }
        }
    }

    /// Its followers stop. Returns whether there was such a goal.
    pub fn remove_goal(&mut self, goal: GoalId) -> bool {
        let Ok(number) = self.check_goal(goal) else { return false };
        for row in 0..self.records.len() {
            if self.records[row].order == number {
                self.leave_order(row, State::Idle);
            }
        }
        self.orders.end(number, &mut self.router);
        true
    }

    /// Follows the map's last edit, which may have opened a way to a goal that was out of reach.
    pub fn review_orders(&mut self) {
        if self.map.last_edit().is_empty() {
            return;
        }
        for number in 0..self.orders.ids.by_slot().len() as u32 {
            if let Some(order) = self.orders.get_mut(number)
                && order.destination.check_stand_ins(&self.map)
                && order.is_lasting
            {
                self.set_off_again(number, false);
            }
        }
    }
}
