//! The public face of the crowd: how an agent is getting on with its order.

use super::agent::{AgentId, Status};
use super::crowd::Crowd;
use super::order::Aim;
use super::orders::{aim_point, ring_of};
use super::rules::whole_way;
use super::storage::{Flags, Slot, Task};
use crate::support::float::{greater, lesser};

impl<T> Crowd<T> {
    /// What an agent is doing. `None` if the id is stale.
    #[inline]
    pub fn status(&self, id: AgentId) -> Option<Status> {
        let slot = self.world.agents.slot_of(id)?;
        Some(match self.world.agents.record(slot).task {
            Task::Idle => Status::Idle,
            Task::Holding => Status::Holding,
            Task::Steered => Status::Steered,
            Task::Moving => Status::Moving,
            Task::Arrived if self.has(slot, Flags::FACING_UP) => Status::Moving,
            Task::Arrived => Status::Arrived,
        })
    }

    #[inline]
    fn has(&self, slot: Slot, flags: Flags) -> bool {
        self.world.agents.circles[self.world.agents.row(slot)].flags.any(flags)
    }

    /// The row of an agent that has an order, and whether it has yet to arrive.
    fn row_with_order(&self, id: AgentId) -> Option<(usize, bool)> {
        let slot = self.world.agents.slot_of(id)?;
        let task = self.world.agents.record(slot).task;
        matches!(task, Task::Moving | Task::Arrived)
            .then(|| (self.world.agents.row(slot), task == Task::Moving))
    }

    /// Whether an agent is [paused](Self::pause).
    pub fn is_paused(&self, id: AgentId) -> bool {
        self.world.agents.slot_of(id).is_some_and(|slot| self.has(slot, Flags::PAUSED))
    }

    /// Whether an agent has arrived at the nearest place that it could reach, and not at its goal.
    pub fn stopped_short(&self, id: AgentId) -> bool {
        let record = self.world.agents.slot_of(id).map(|slot| self.world.agents.record(slot));
        self.status(id) == Some(Status::Arrived) && record.is_some_and(|record| record.is_short)
    }

    /// Whether an agent that [approaches](super::Order::approach) or [chases](super::Order::chase)
    /// is in range of its target now: the time to strike. One that keeps up with a target that flees
    /// is, though it is still `Moving`. One that has stopped short is not.
    pub fn is_in_range(&self, id: AgentId) -> bool {
        self.row_with_order(id).is_some_and(|(row, _)| {
            let (world, circle) = (&self.world, self.world.agents.circles[row]);
            let ring = world.order(row).plan.as_ref().and_then(|plan| ring_of(world, &plan.order));
            ring.is_some_and(|ring| ring.shortfall(circle.position, circle.radius) <= 0.0)
        })
    }

    /// Whether other agents shut every way to an agent's goal, or fill the ring round its target: the
    /// time to attack whatever is in front. That holds for those who wait behind their friends too,
    /// and for those who are still on their way there.
    pub fn is_blocked(&self, id: AgentId) -> bool {
        self.row_with_order(id).is_some_and(|(row, is_moving)| {
            is_moving
                && (self.world.is_blocked(row)
                    || self.world.agents.circles[row].flags.any(Flags::WAITS_FOR_ROOM))
        })
    }

    /// How far an agent has left to walk, through all its waypoints, or to the next point of a
    /// patrol. It is 0 once it has arrived, and `None` if it has no order or the id is stale.
    ///
    /// It is read from the route, in constant time. Until that is ready, which is seldom after the
    /// first step, it is as the crow flies.
    pub fn distance_left(&self, id: AgentId) -> Option<f32> {
        let ((row, is_moving), world) = (self.row_with_order(id)?, &self.world);
        let is_patrol = world.order(row).plan.as_ref().is_some_and(|plan| plan.is_patrol());
        let left = world.agents.ranks[row].remaining
            - if is_patrol { world.squad(row).beyond } else { 0.0 };
        Some(if is_moving {
            (f64::from(greater(left, 0.0)) * world.agents.units.size) as f32
        } else {
            0.0
        })
    }

    /// The point that an agent is making for, or has come to: its next waypoint, the nearest of its
    /// goals, or the centre of its target. `None` if it has no order, or the id is stale.
    pub fn goal(&self, id: AgentId) -> Option<[f32; 2]> {
        let ((row, _), world) = (self.row_with_order(id)?, &self.world);
        if let Some(plan) = world.order(row).plan.as_ref() {
            return world.waypoint(row).or_else(|| Some(aim_point(world, &plan.order)));
        }
        let (destination, number) =
            (&world.squad(row).destination, world.agents.memberships[row].goal as usize);
        // A fallback goal stands in for the given one that is nearest to it.
        let own = destination.goals.get(number).unwrap_or(&destination.goals[0]).point;
        Some(if number < destination.given {
            own
        } else {
            destination.goals[usize::from(destination.nearest_given(own, 1))].point
        })
    }

    /// The points that an agent has yet to pass, and then the one that it was sent to. For a patrol,
    /// once round from its next point. It is empty unless the agent is on its way.
    ///
    /// `Order::to(next).via(crowd.waypoints_left(id))` adds a waypoint, as a click with Shift does. In
    /// the same way a march that was broken off goes on from where it was.
    pub fn waypoints_left(&self, id: AgentId) -> impl Iterator<Item = [f32; 2]> + Clone {
        let row = self.row_with_order(id).filter(|&(_, is_moving)| is_moving);
        row.into_iter().flat_map(move |(row, _)| {
            let order = self.world.order(row).plan.as_ref().map(|plan| &plan.order);
            let (all, lap) = order.map_or((&[][..], 0), |order| (&order.waypoints, order.lap()));
            let (passed, ahead) = all.split_at(all.len().min(self.world.squad(row).leg as usize));
            let end = match order.map(|order| order.aim) {
                None => self.goal(id),
                Some(Aim::Point(point)) => Some(point),
                Some(_) => None,
            };
            ahead.iter().chain(passed.iter().skip(all.len() - lap)).copied().chain(end)
        })
    }

    /// The way that an agent means to take, for drawing: its position, and then each bend to its end,
    /// or once round a patrol. It is empty unless the agent is on its way.
    ///
    /// It allocates, and searches for whatever part the agent has not planned yet.
    pub fn route(&self, id: AgentId) -> impl Iterator<Item = [f32; 2]> + Clone + use<T> {
        let row = self.row_with_order(id).filter(|&(_, is_moving)| is_moving);
        row.map_or(Vec::new(), |(row, _)| whole_way(&self.world, row)).into_iter()
    }

    /// The velocity that an agent wanted in the last step, before it made room for others. `None` if
    /// the id is stale.
    pub fn wanted_velocity(&self, id: AgentId) -> Option<[f32; 2]> {
        let agents = &self.world.agents;
        let row = agents.row(agents.slot_of(id)?);
        let pace = lesser(agents.drives[row].pace, agents.drives[row].speed);
        Some(if pace > 0.0 { (agents.motions[row].heading * pace).into() } else { [0.0; 2] })
    }
}
