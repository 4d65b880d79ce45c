//! The public face of the crowd: telling agents what to do. Each order lasts until the next.

use super::agent::{AgentId, GoalId};
use super::crowd::Crowd;
use super::edits;
use super::order::{Aim, Order};
use super::orders;
use super::step::Scratch;
use super::storage::{OrderSlot, Task};
use super::world::World;
use crate::error::{Error, ErrorKind, FirstError};
use crate::geometry::check_point;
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
        let of_group = self.take_group(group);
        let of_points = self.take_points(points)?;
        let scratch = &mut self.scratch;
        orders::send(&mut self.world, &scratch.group, &scratch.points, &mut scratch.tools.keys)?;
        self.make_room();
        of_points.and(of_group)
    }

    /// Gives a group an [`Order`]: with waypoints, in a formation, or to within range of a target.
    ///
    /// Those who have the very same order go on as they are, so a game may give it in every tick.
    /// Others join them, and a formation makes room for them.
    ///
    /// # Errors
    /// If the order has a NaN, a number out of range, a stale target, an empty patrol or an empty
    /// formation, everyone keeps the order that they had. Otherwise it names the first stale id, or
    /// else a member that is its own target, and the others are ordered even so.
    pub fn order(
        &mut self,
        group: impl IntoIterator<Item = AgentId>,
        order: Order,
    ) -> Result<(), Error> {
        if let Some(point) = order.as_point() {
            return self.send(group, point);
        }
        let of_group = self.take_group(group);
        of_group.and(give(&mut self.world, &mut self.scratch, order)?)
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
        self.take_points(points)??;
        orders::insert_goal(&mut self.world, &self.scratch.points)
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
        let order = self.world.book.find_lasting(goal)?;
        let outcome = self.take_points(points)?;
        orders::move_goal(
            &mut self.world,
            order,
            &self.scratch.points,
            &mut self.scratch.tools.keys,
        );
        outcome
    }

    /// A goal's points, which are none if the id is stale.
    pub fn goal_points(&self, goal: GoalId) -> impl Iterator<Item = [f32; 2]> + Clone {
        let order = self.world.book.find_lasting(goal).unwrap_or(OrderSlot::NONE);
        self.world.book.get(order).map_or(&[][..], |order| &order.points).iter().copied()
    }

    /// Removes a goal, and stops its followers. Returns false if the id is stale.
    pub fn remove_goal(&mut self, goal: GoalId) -> bool {
        let order = self.world.book.find_lasting(goal);
        order
            .map(|order| orders::remove_goal(&mut self.world, order, &mut self.scratch.tools.keys))
            .is_ok()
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
        let order = self.world.book.find_lasting(goal)?;
        let outcome = self.take_group(group);
        orders::follow(&mut self.world, &self.scratch.group, order);
        self.make_room();
        outcome
    }

    /// Sets the velocity that an agent wants, up to its top speed. It still dodges others and
    /// slides along walls, and takes no route.
    ///
    /// # Errors
    /// If the id is stale, or the velocity has a NaN or is beyond ±1e18.
    #[inline]
    pub fn steer(&mut self, id: AgentId, velocity: impl Into<[f32; 2]>) -> Result<(), Error> {
        edits::steer(&mut self.world, id, velocity.into())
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

    /// Makes an agent stand as hard as a wall. Routes go round it. Those whose every way it shuts
    /// wait, and stay [`Moving`](super::Status::Moving).
    ///
    /// # Errors
    /// If the id is stale.
    pub fn hold(&mut self, id: AgentId) -> Result<(), Error> {
        self.set_task(id, Task::Holding)
    }

    /// Makes an agent idle, so that it gives way.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn stop(&mut self, id: AgentId) -> Result<(), Error> {
        self.set_task(id, Task::Idle)
    }

    /// Makes an agent stand as firm as one that [holds](Self::hold), and keep its order and its
    /// status: to shoot, say. Only a shove moves it. It goes on when it is [resumed](Self::resume),
    /// or is given another order.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn pause(&mut self, id: AgentId) -> Result<(), Error> {
        self.world.checked_slot(id).map(|slot| edits::set_paused(&mut self.world, slot, true))
    }

    /// Ends an agent's [pause](Self::pause), if it has one.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn resume(&mut self, id: AgentId) -> Result<(), Error> {
        self.world.checked_slot(id).map(|slot| edits::set_paused(&mut self.world, slot, false))
    }

    /// Has an agent that stands face along a direction: to aim, say. One with a turn rate turns at
    /// that. One that walks faces where it goes, and one that has arrived turns back to whatever its
    /// order has it face, unless it is paused.
    ///
    /// # Errors
    /// If the id is stale, or the direction is zero, has a NaN or is beyond ±1e18.
    pub fn face(&mut self, id: AgentId, direction: impl Into<[f32; 2]>) -> Result<(), Error> {
        edits::face(&mut self.world, id, direction.into())
    }

    /// Sets how much a step may spend on routes, in sectors worked out. It gets half a sector more
    /// for each agent that is awake. The default is 16,384, which takes about a millisecond.
    ///
    /// With less, groups walk for longer on provisional headings. A step always does some work.
    pub fn set_route_budget(&mut self, sectors: u32) {
        self.world.route_budget = sectors.max(1);
    }

    fn set_task(&mut self, id: AgentId, task: Task) -> Result<(), Error> {
        self.resume(id)?;
        self.world.checked_slot(id).map(|slot| orders::set_task(&mut self.world, slot, task))
    }

    /// Lists the slots of a group in the scratch, and names the first stale id.
    fn take_group(&mut self, group: impl IntoIterator<Item = AgentId>) -> Result<(), Error> {
        let mut error = FirstError::default();
        self.scratch.group.clear();
        for (index, id) in group.into_iter().enumerate() {
            match self.world.agents.slot_of(id) {
                Some(slot) => self.scratch.group.push(slot),
                None => error.note(index, || Err(Error::stale("agent", id))),
            }
        }
        error.or(())
    }

    /// Lists the good points in the scratch. The outer error is for a list that has none.
    fn take_points(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Result<(), Error>, Error> {
        self.scratch.points.clear();
        self.scratch.points.extend(points.into_iter().take(MAX_GOALS + 1).map(Into::into));
        keep_good_points(&mut self.scratch.points)
    }

    /// Makes room for what the scratch group will need, so that a step does not allocate.
    fn make_room(&mut self) {
        self.scratch.make_room(&mut self.world);
    }
}

/// To the scratch group. The outer error is for an order that nobody can have.
fn give(
    world: &mut World,
    scratch: &mut Scratch,
    order: Order,
) -> Result<Result<(), Error>, Error> {
    order.check()?;
    let mut outcome = Ok(());
    if let Aim::Chase(id, _) = order.aim {
        let target = world.agents.slot_of(id).ok_or_else(|| Error::stale("the target", id))?;
        if scratch.group.contains(&target) {
            let complaint = format_args!("{id:?} is its own target: it must chase another");
            outcome = Err(Error::new(ErrorKind::Setting, "agent", complaint));
            scratch.group.retain(|&member| member != target);
        }
    }
    orders::give(
        world,
        &scratch.group,
        order,
        (&mut scratch.tools.finder, &mut scratch.tools.keys),
    )?;
    scratch.make_room(world);
    Ok(outcome)
}

fn keep_good_points(points: &mut Vec<[f32; 2]>) -> Result<Result<(), Error>, Error> {
    let (mut error, mut index) = (FirstError::default(), 0);
    if let [point] = points[..] {
        return check_point("the goal", "position", point).map(Ok);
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
