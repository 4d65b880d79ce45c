//! The public face of the crowd: its agents and its step.

use super::agent::{Agent, AgentId};
use super::edits::{self, DURATION};
use super::step::{Scratch, step};
use super::storage::Slot;
use super::world::{Shove, World};
use crate::bodies::{KeyedIds, QueryContext, body_queries};
use crate::error::Error;
use crate::geometry::{Body, Groups, check_point};
use crate::grid::LayerStats;
use crate::movement::nav_grid::NavGrid;
use crate::support::arena::{id_methods, index_by_id, slot};
use crate::support::float::greater;
use crate::support::memory::{bytes, reserve, reusing_clone};
use std::fmt;

/// Agents that go where they are told on a [`NavGrid`], each with a payload `T`.
///
/// They dodge, queue, form lanes, take turns at doors and settle round their goal. An agent is
/// never in a wall. Other agents are soft: they may overlap a little in a crush. Every query of
/// [`PackedGrid`](crate::PackedGrid) works on a crowd, and sees every change made before it.
///
/// ```
/// use sectorgrid::{movement::*, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
/// let map = NavGrid::from_fn(layout, 1.5, |at| u8::from(at.x != 32 || at.y == 9))?;
/// let mut crowd = Crowd::new(map);
/// let scout = crowd.insert(Agent::new([2.5, 2.5], 0.4, 4.0), "scout")?;
///
/// crowd.send([scout], [60.5, 40.5])?;
/// while crowd.arrived().is_empty() {
///     crowd.step(1.0 / 20.0)?;
/// }
/// let found = crowd.nearest([60.5, 40.5], 0.0, Groups::ALL).unwrap();
/// assert_eq!((crowd[found.id], crowd.status(scout)), ("scout", Some(Status::Arrived)));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct Crowd<T> {
    pub(super) world: World,
    /// By slot.
    pub(super) payloads: Vec<Option<T>>,
    is_parallel: bool,
    pub(super) scratch: Scratch,
}

reusing_clone!([T: Clone] Crowd<T> { world, payloads, is_parallel } scratch { scratch });

impl<T> Crowd<T> {
    /// Nobody yet, on this map.
    pub fn new(map: NavGrid) -> Self {
        Self {
            world: World::new(map),
            payloads: Vec::new(),
            is_parallel: false,
            scratch: Scratch::default(),
        }
    }

    /// Adds an idle agent. If it is in a wall, it is put at the nearest place where it fits.
    ///
    /// # Errors
    /// If it has a NaN or a number out of range, is in no group or in a class that the map lacks, is larger than the map's largest
    /// radius, or fits nowhere.
    pub fn insert(&mut self, agent: Agent, payload: T) -> Result<AgentId, Error> {
        let id = edits::insert(&mut self.world, agent)?;
        if slot(id) as usize == self.payloads.len() {
            reserve(&mut self.payloads, slot(id) as usize + 1);
            self.payloads.push(None);
        }
        self.payloads[slot(id) as usize] = Some(payload);
        Ok(id)
    }

    /// Removes an agent, and returns its payload. `None` if the id is stale.
    pub fn remove(&mut self, id: AgentId) -> Option<T> {
        let slot = self.world.agents.slot_of(id)?;
        edits::remove(&mut self.world, id, slot);
        self.payloads[slot.index()].take()
    }

    /// Removes every agent. Their ids become stale.
    pub fn clear(&mut self) {
        self.retain(|_, _| false);
    }

    /// An agent's payload. `None` if the id is stale, where `[]` panics.
    #[inline]
    pub fn get(&self, id: AgentId) -> Option<&T> {
        if self.contains(id) { self.payloads[slot(id) as usize].as_ref() } else { None }
    }

    /// [`get`](Self::get), for writing.
    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut T> {
        if self.contains(id) { self.payloads[slot(id) as usize].as_mut() } else { None }
    }

    /// Moves everyone on by a time step, in the unit of time that their speeds are in.
    ///
    /// They look their best if an agent goes no further than twice its radius in a step. The walls
    /// hold at any step.
    ///
    /// # Errors
    /// If the time step is not from 1e-6 to 1e6. Nothing then changes.
    pub fn step(&mut self, time_step: f32) -> Result<(), Error> {
        step(&mut self.world, &mut self.scratch, time_step, self.is_parallel)
    }

    /// Those who arrived in the last step, in the order of ids.
    #[inline]
    pub fn arrived(&self) -> &[AgentId] {
        &self.world.arrived
    }

    /// An agent as it is now. `None` if the id is stale.
    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<Agent> {
        Some(self.world.agents.agent(self.world.agents.slot_of(id)?))
    }

    /// An agent's disc and groups. `None` if the id is stale.
    #[inline]
    pub fn body(&self, id: AgentId) -> Option<Body> {
        Some(self.world.agents.bodies.body(self.world.agents.slot_of(id)?.0))
    }

    /// Every agent with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, Agent, &T)> + Clone {
        self.world
            .agents
            .iter()
            .zip(self.payloads.iter().flatten())
            .map(|((id, agent), payload)| (id, agent, payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (AgentId, Agent, &mut T)> {
        self.world
            .agents
            .iter()
            .zip(self.payloads.iter_mut().flatten())
            .map(|((id, agent), payload)| (id, agent, payload))
    }

    /// Everyone's position, in the order of ids.
    pub fn positions(&self) -> impl Iterator<Item = (AgentId, [f32; 2])> + Clone {
        self.world
            .agents
            .ids
            .iter()
            .map(|(id, ())| (id, self.world.agents.bodies.body(slot(id)).position))
    }

    /// Everyone's velocity in the last step, in the order of ids.
    pub fn velocities(&self) -> impl Iterator<Item = (AgentId, [f32; 2])> + Clone {
        let agents = &self.world.agents;
        agents
            .ids
            .iter()
            .map(|(id, ())| (id, agents.motions[agents.row(Slot(slot(id)))].velocity.into()))
    }

    /// Puts an agent somewhere else at once, or at the nearest place where it fits. It keeps its
    /// order, so one that has arrived walks back.
    ///
    /// # Errors
    /// If the id is stale, or the position has a NaN or is beyond ±1e18.
    pub fn move_to(&mut self, id: AgentId, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = position.into();
        edits::edit(&mut self.world, id, &|agent| {
            (agent.body.position, agent.velocity) = (position, [0.0; 2])
        })
    }

    /// Knocks an agent back by `offset`, slowing evenly to a stop over `duration`, or in the next
    /// step if that is 0. It slides along walls, pushes others, and then goes on with its order.
    /// Shoves add up. One that holds does not move.
    ///
    /// # Errors
    /// If the id is stale, the offset has a NaN or is beyond ±1e18, or the duration is not from 0
    /// to 1e6.
    #[doc(alias = "knockback")]
    pub fn shove(
        &mut self,
        id: AgentId,
        offset: impl Into<[f32; 2]>,
        duration: f32,
    ) -> Result<(), Error> {
        let offset = offset.into();
        self.world.checked_slot(id)?;
        check_point("the shove", "offset", offset)?;
        DURATION.check("the shove", "has duration", duration)?;
        let (offset, duration) = (offset.into(), greater(duration, 1e-6));
        self.world.shoves.push(Shove { id, offset, duration });
        Ok(())
    }

    /// The time that an agent keeps between itself and the one that it follows. At 0, which is the
    /// default, a crowd packs as tightly as a strategy game's. With 0.6 seconds it walks like
    /// people.
    ///
    /// # Errors
    /// If the gap is not from 0 to 1e6.
    pub fn set_time_gap(&mut self, gap: f32) -> Result<(), Error> {
        DURATION.check("the time gap", "is", gap)?;
        self.world.time_gap = gap;
        Ok(())
    }

    /// See [`set_time_gap`](Self::set_time_gap).
    pub fn time_gap(&self) -> f32 {
        self.world.time_gap
    }

    /// Whether steps spread over rayon's current thread pool. They give the same bits either way,
    /// and a save does not say which it was. It needs the feature `rayon`.
    #[cfg(feature = "rayon")]
    pub fn set_parallel(&mut self, is_parallel: bool) {
        self.is_parallel = is_parallel;
    }

    /// Figures for tuning. The sectors are those of the crowd's own index, which are coarser than
    /// the map's. The bytes include the map and the routes.
    pub fn stats(&self) -> LayerStats {
        let stats = self.world.agents.bodies.stats();
        let bytes = stats.bytes + self.world.bytes() + self.scratch.bytes() + bytes(&self.payloads);
        LayerStats { bytes, suggested_sector_size: None, ..stats }
    }

    #[inline(always)]
    fn context_for(&self, groups: Groups) -> QueryContext<'_, KeyedIds<'_, AgentId>> {
        self.world.agents.context_for(groups)
    }

    #[inline(always)]
    fn context(&self) -> QueryContext<'_, KeyedIds<'_, AgentId>> {
        self.world.agents.context()
    }
}

impl<T: fmt::Debug> fmt::Debug for Crowd<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let agents =
            self.iter().map(|(id, agent, payload)| (id, (agent, self.status(id), payload)));
        f.debug_struct("Crowd")
            .field("map", self.map())
            .field("agents", &fmt::from_fn(|f| f.debug_map().entries(agents.clone()).finish()))
            .finish_non_exhaustive()
    }
}

body_queries!([T] Crowd<T>, AgentId);
id_methods!([T] Crowd<T>, AgentId, "agent", "agents", self.world.agents.ids, |crowd, id| -> &mut T { &mut crowd[id] });
index_by_id!([T] Crowd<T>, AgentId, "agent");
