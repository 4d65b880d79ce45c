//! The public face of the crowd: telling agents what to do. Each order lasts until the next.

use super::agent::{AgentId, GoalId, Status};
use super::agents::Crowd;
use super::record::State;
use crate::error::{Error, FirstError};
use crate::movement::routes::MAX_GOALS;

impl<T> Crowd<T> {
    /// Sends a group to a point, where it settles round it. The group may mix sizes, and be
    /// scattered over the map. It sets off in the next step, straight for the point if its route is
    /// not ready.
    ///
    /// Those who cannot reach the point go as near as they can and arrive there: see
    /// [`stopped_short`](Self::stopped_short). Agents that are sent to the very same point are one
    /// group, even if they are sent one by one.
    ///
    /// # Errors
    /// If the point has a NaN or is beyond ±1e18, nobody is sent. Otherwise it names the first
    /// stale id, and the others are sent even so.
    pub fn send(
        &mut self,
        group: impl IntoIterator<Item = AgentId>,
        to: impl Into<[f32; 2]>,
    ) -> Result<(), Error> {
        self.send_to_nearest(group, [to])
    }

    /// Like [`send`](Self::send), but each agent goes to whichever point is cheapest to walk to.
    ///
    /// # Errors
    /// If there is no good point, or there are more than 60,000, nobody is sent. Otherwise it names
    /// the first bad point or else the first stale id, and the others are taken even so.
    pub fn send_to_nearest(
        &mut self,
        group: impl IntoIterator<Item = AgentId>,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<(), Error> {
        self.take_group(group);
        self.take_points(points);
        self.simulation.send()
    }

    /// Adds a goal that can be moved, and that agents can [`follow`](Self::follow) at any time. It
    /// is the nearest of these points. All its followers share its routes.
    ///
    /// ```
    /// # use sectorgrid::{movement::*, prelude::*};
    /// # let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
    /// let mut crowd = Crowd::new(NavGrid::new(layout, 0.5)?);
    /// let zombie = crowd.insert(Agent::new([2.0, 2.0], 0.4, 3.0), ())?;
    /// let scent = crowd.insert_goal([[30.0, 2.0]])?;
    /// crowd.follow([zombie], scent)?;
    /// for tick in 0..100 {
    ///     crowd.move_goal(scent, [[30.0, 2.0 + 0.2 * tick as f32]])?; // where the player is
    ///     crowd.step(0.05)?;
    /// }
    /// assert!(crowd.agent(zombie).unwrap().position()[1] > 6.0);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a point has a NaN or is beyond ±1e18, or there are none or more than 60,000.
    pub fn insert_goal(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<GoalId, Error> {
        self.take_points(points);
        self.simulation.insert_goal()
    }

    /// Gives a goal new points. It is cheap enough for every tick: the routes near it follow within
    /// a few steps, and far ones less often. Followers that had arrived set off again.
    ///
    /// # Errors
    /// If the id is stale, or the points are refused as by
    /// [`send_to_nearest`](Self::send_to_nearest).
    pub fn move_goal(
        &mut self,
        goal: GoalId,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<(), Error> {
        self.take_points(points);
        self.simulation.move_goal(goal)
    }

    /// A goal's points, which are none if the id is stale.
    pub fn goal_points(&self, goal: GoalId) -> impl Iterator<Item = [f32; 2]> + Clone {
        let order =
            self.simulation.check_goal(goal).ok().and_then(|slot| self.simulation.orders.get(slot));
        let goals =
            order.map_or(&[][..], |order| &order.destination.goals[..order.destination.given]);
        goals.iter().map(|goal| goal.point)
    }

    /// Removes a goal, and stops its followers. Returns false if the id is stale.
    pub fn remove_goal(&mut self, goal: GoalId) -> bool {
        self.simulation.remove_goal(goal)
    }

    /// Sends a group to a goal, wherever that moves. They arrive each time that they catch up with
    /// it, and unlike those who are [sent](Self::send), they set off again if a way opens. Those
    /// who follow it already go on as they are.
    ///
    /// # Errors
    /// If the goal's id is stale, nobody is sent. Otherwise it names the first stale agent, and the
    /// others are sent even so.
    pub fn follow(
        &mut self,
        group: impl IntoIterator<Item = AgentId>,
        goal: GoalId,
    ) -> Result<(), Error> {
        self.take_group(group);
        self.simulation.follow(goal)
    }

    /// Sets the velocity that an agent wants, up to its top speed. It still dodges others and
    /// slides along walls, and takes no route.
    ///
    /// # Errors
    /// If the id is stale, or the velocity has a NaN or is beyond ±1e18.
    #[inline]
    pub fn steer(&mut self, id: AgentId, velocity: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.simulation.steer(id, velocity.into())
    }

    /// [`steer`](Self::steer) for many.
    ///
    /// # Errors
    /// Names the first bad item. The others are taken even so.
    pub fn steer_each(
        &mut self,
        velocities: impl IntoIterator<Item = (AgentId, impl Into<[f32; 2]>)>,
    ) -> Result<(), Error> {
        let mut error = FirstError::default();
        for (index, (id, velocity)) in velocities.into_iter().enumerate() {
            if let Err(fault) = self.steer(id, velocity) {
                error.note(index, || Err(fault));
            }
        }
        error.or(())
    }

    /// Makes an agent stand as hard as a wall. It is not part of the map: routes take it for a jam,
    /// and those whom it blocks stay [`Moving`](Status::Moving).
    ///
    /// # Errors
    /// If the id is stale.
    pub fn hold(&mut self, id: AgentId) -> Result<(), Error> {
        self.simulation.set_state(id, State::Holding)
    }

    /// Makes an agent idle, so that it gives way.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn stop(&mut self, id: AgentId) -> Result<(), Error> {
        self.simulation.set_state(id, State::Idle)
    }

    /// Whether an agent has arrived at the nearest place that it could reach, and not at its goal.
    pub fn stopped_short(&self, id: AgentId) -> bool {
        let record = self.simulation.record(id).filter(|record| record.status() == Status::Arrived);
        record.is_some_and(|record| {
            self.simulation
                .orders
                .get(record.order)
                .is_some_and(|order| order.is_stand_in(record.goal))
        })
    }

    /// The velocity that an agent wanted in the last step, before it made room for others: which
    /// way to face it, say. `None` if the id is stale.
    pub fn wanted_velocity(&self, id: AgentId) -> Option<[f32; 2]> {
        Some(self.simulation.record(id)?.wanted.into())
    }

    /// Sets how much a step may spend on routes, in sectors worked out. It gets half a sector more
    /// for each agent that is awake. The default is 16,384, which takes about a millisecond.
    ///
    /// With less, groups walk for longer on provisional headings. A step always does some work.
    pub fn set_route_budget(&mut self, sectors: u32) {
        self.simulation.route_budget = sectors.max(1);
    }

    fn take_group(&mut self, group: impl IntoIterator<Item = AgentId>) {
        self.simulation.scratch.group.clear();
        self.simulation.scratch.group.extend(group);
    }

    fn take_points(&mut self, points: impl IntoIterator<Item = impl Into<[f32; 2]>>) {
        self.simulation.scratch.points.clear();
        self.simulation
            .scratch
            .points
            .extend(points.into_iter().take(MAX_GOALS + 1).map(Into::into));
    }
}
