//! The public face of the crowd: changing an agent, or the map. Orders under way go on.

use super::agent::AgentId;
use super::crowd::Crowd;
use super::edits;
use crate::error::Error;
use crate::geometry::{Groups, Shape};
use crate::grid::Coord;
use crate::movement::nav_grid::{ClassId, MoveClass, NavGrid};

impl<T> Crowd<T> {
    /// Changes an agent's top speed. At 0, nothing but a shove moves it.
    ///
    /// # Errors
    /// If the id is stale, or the speed is not from 0 to 1e9.
    pub fn set_speed(&mut self, id: AgentId, speed: f32) -> Result<(), Error> {
        edits::edit(&mut self.world, id, &|agent| agent.speed = speed)
    }

    /// Changes an agent's radius, and not its mass. If it is then in a wall, it is put at the
    /// nearest place on its own side where it fits.
    ///
    /// # Errors
    /// If the id is stale, the radius is one that [`insert`](Self::insert) refuses, or there is no
    /// such place.
    pub fn set_radius(&mut self, id: AgentId, radius: f32) -> Result<(), Error> {
        edits::edit(&mut self.world, id, &|agent| agent.body.radius = radius)
    }

    /// Changes an agent's mass.
    ///
    /// # Errors
    /// If the id is stale, or the mass is not from 1e-18 to 1e18.
    pub fn set_mass(&mut self, id: AgentId, mass: f32) -> Result<(), Error> {
        edits::edit(&mut self.world, id, &|agent| agent.mass = mass)
    }

    /// Changes the groups that an agent is in.
    ///
    /// # Errors
    /// If the id is stale, or there are no groups.
    pub fn set_groups(&mut self, id: AgentId, groups: Groups) -> Result<(), Error> {
        edits::edit(&mut self.world, id, &|agent| agent.body.groups = groups)
    }

    /// Changes the groups whose agents an agent passes through.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_passes_through(&mut self, id: AgentId, groups: Groups) -> Result<(), Error> {
        edits::edit(&mut self.world, id, &|agent| agent.passes_through = groups)
    }

    /// Changes the groups that an agent [blocks](super::Agent::blocking).
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_blocks(&mut self, id: AgentId, groups: Groups) -> Result<(), Error> {
        edits::edit(&mut self.world, id, &|agent| agent.blocks = groups)
    }

    /// Changes an agent's class: a flyer lands, say. If it cannot stand where it is, it is put at
    /// the nearest place where it can.
    ///
    /// # Errors
    /// If the id is stale, the map has no such class, or there is no such place.
    pub fn set_class(&mut self, id: AgentId, class: ClassId) -> Result<(), Error> {
        edits::edit(&mut self.world, id, &|agent| agent.class = class)
    }

    /// Changes an agent's [acceleration](super::Agent::with_acceleration). `None` is the default.
    ///
    /// # Errors
    /// If the id is stale, or the acceleration is not from 1e-18 to 1e18.
    pub fn set_acceleration(
        &mut self,
        id: AgentId,
        acceleration: impl Into<Option<f32>>,
    ) -> Result<(), Error> {
        let acceleration = acceleration.into();
        edits::edit(&mut self.world, id, &|agent| agent.acceleration = acceleration)
    }

    /// Changes an agent's [turn rate](super::Agent::with_turn_rate). With `None` it turns at once.
    ///
    /// # Errors
    /// If the id is stale, or the rate is not from 1e-18 to 1e18.
    pub fn set_turn_rate(
        &mut self,
        id: AgentId,
        turn_rate: impl Into<Option<f32>>,
    ) -> Result<(), Error> {
        let turn_rate = turn_rate.into();
        edits::edit(&mut self.world, id, &|agent| agent.turn_rate = turn_rate)
    }

    /// The map.
    #[inline]
    pub fn map(&self) -> &NavGrid {
        &self.world.map
    }

    /// [`NavGrid::fill`]. Orders under way follow the change, and agents that a new wall covers are
    /// put at the nearest place where they fit, on their side of the walls that stood before. One
    /// that has no such place stays in the wall until an edit opens it.
    ///
    /// # Errors
    /// As there.
    pub fn fill(&mut self, shape: impl Into<Shape>, cost: u8) -> Result<(), Error> {
        self.edit_map(|map| map.fill(shape, cost))
    }

    /// [`NavGrid::set_cost`], which the agents follow as after [`fill`](Self::fill).
    ///
    /// # Errors
    /// As there.
    pub fn set_cost(&mut self, coord: impl Into<Coord>, cost: u8) -> Result<(), Error> {
        self.edit_map(|map| map.set_cost(coord, cost))
    }

    /// [`NavGrid::set_costs`], which the agents follow as after [`fill`](Self::fill).
    ///
    /// # Errors
    /// As there.
    pub fn set_costs(
        &mut self,
        costs: impl IntoIterator<Item = (impl Into<Coord>, u8)>,
    ) -> Result<(), Error> {
        self.edit_map(|map| map.set_costs(costs))
    }

    /// [`NavGrid::add_class`].
    ///
    /// # Errors
    /// As there.
    pub fn add_class(&mut self, class: MoveClass) -> Result<ClassId, Error> {
        self.world.map.add_class(class)
    }

    /// [`NavGrid::redefine_class`], which its agents follow as after [`fill`](Self::fill).
    ///
    /// # Errors
    /// As there.
    pub fn redefine_class(&mut self, id: ClassId, class: MoveClass) -> Result<(), Error> {
        self.edit_map(|map| map.redefine_class(id, class))?;
        // A step sets them again, but only while some class has speeds.
        let agents = &mut self.world.agents;
        let rows = agents.kinds.iter().flatten().zip(&mut agents.drives);
        rows.for_each(|(kind, drive)| drive.speed = kind.speed);
        Ok(())
    }

    fn edit_map(
        &mut self,
        edit: impl FnOnce(&mut NavGrid) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut edit, mut outcome) = (Some(edit), Ok(()));
        edits::edit_map(&mut self.world, &mut |map| {
            outcome = edit.take().map_or(Ok(()), |edit| edit(map))
        });
        outcome
    }
}
