//! The public face of the world: the walls of a grid.

use super::physics_world::Physics;
use super::tile_map::TileMap;
use crate::broadphase::ProxyId;
use crate::contact::mover::Mover;
use crate::error::{Error, ErrorKind};
use crate::grid::{Coord, Grid, Sector};

impl<T> Physics<T> {
    /// Makes a wall of each sector for which `wall` gives a payload, in place of any earlier tiles.
    ///
    /// Each tile is an ordinary body, whose collider is its sector's box and whose mover is a copy
    /// of this one. So a contact says which tile was hit, and a tile can have its own material or
    /// groups. Walls that are flush act as one, however they were inserted.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let level = Grid::from_fn(Layout::new([0.0, 0.0], [1.0, 1.0], [32, 8])?, |at| at.y == 0);
    /// let mut world = Physics::default();
    /// world.set_tiles(&level, Mover::immovable([0.0, 0.0]), |_, &is_wall| is_wall.then_some("rock"))?;
    ///
    /// assert_eq!(world.set_tile([5, 0], None)?, Some("rock")); // dug out
    /// world.set_tile([9, 1], Some("crate"))?;
    /// let hit = world.first_hit(Ray2::new([2.0, 1.5], [1.0, 0.0]), Groups::ALL).unwrap();
    /// assert_eq!((Some(hit.id), hit.distance), (world.tile([9, 1]), 7.0));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the mover is bad, or is not immovable and at rest.
    pub fn set_tiles<S: Sector>(
        &mut self,
        grid: &Grid<S>,
        mover: Mover,
        mut wall: impl FnMut(Coord, &S) -> Option<T>,
    ) -> Result<(), Error> {
        let old = self.simulation.tiles.replace(TileMap::new(grid.layout(), mover)?);
        // Sorted, since the order of removal decides which ids come next.
        let mut old: Vec<_> = old.iter().flat_map(|old| old.ids.values().copied()).collect();
        old.sort_unstable();
        old.into_iter().for_each(|id| drop(self.remove(id)));
        let mut walls = grid.iter().filter_map(|(at, sector)| Some((at, wall(at, sector)?)));
        walls.try_for_each(|(at, payload)| self.set_tile(at, Some(payload)).map(drop))
    }

    /// Builds a wall with this payload on one sector, or with `None` takes it away. Returns the
    /// payload of the wall that was there, whose id becomes stale.
    ///
    /// # Errors
    /// If the sector is outside the grid given to [`set_tiles`](Self::set_tiles), or none was.
    pub fn set_tile(
        &mut self,
        coord: impl Into<Coord>,
        wall: Option<T>,
    ) -> Result<Option<T>, Error> {
        let coord = coord.into();
        let Some(&TileMap { layout, mover, .. }) = self.simulation.tiles.as_ref() else {
            let detail = format_args!("has no tiles: give it a grid with `set_tiles` first");
            return Err(Error::new(ErrorKind::Layout, "the world", detail));
        };
        layout.check_inside("tile", coord)?;
        let new = wall.map(|payload| self.insert(layout.sector_bounds(coord), mover, payload));
        let new = new.transpose()?;
        let old = self.simulation.tiles.as_mut().and_then(|tiles| match new {
            Some(id) => tiles.ids.insert(coord, id),
            None => tiles.ids.remove(&coord),
        });
        Ok(old.and_then(|id| self.remove(id)))
    }

    /// The wall on a sector of the grid given to [`set_tiles`](Self::set_tiles).
    pub fn tile(&self, coord: impl Into<Coord>) -> Option<ProxyId> {
        let id = *self.simulation.tiles.as_ref()?.ids.get(&coord.into())?;
        self.contains(id).then_some(id)
    }
}
