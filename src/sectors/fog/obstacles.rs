//! Editing what blocks sight: walls, the heights of sectors, and those of viewers.

use super::fog_of_war::Fog;
use super::viewer::ViewerId;
use crate::error::Error;
use crate::geometry::Shape;
use crate::grid::{BitGrid, Coord, Rect};
use crate::support::arena::slot;

impl Fog {
    /// Builds or takes down one wall: a door, say. The viewers within range look again at once.
    ///
    /// # Errors
    /// If the sector is not in the layout.
    pub fn set_wall(&mut self, coord: impl Into<Coord>, is_wall: bool) -> Result<(), Error> {
        let coord = coord.into();
        self.layout().check_inside("wall", coord)?;
        if self.is_wall(coord) != is_wall {
            self.visibility.terrain.flip_wall(coord);
            self.update_views(|rect| rect.contains(coord));
        }
        Ok(())
    }

    /// Builds or takes down the walls in the [footprint](crate::Layout::footprint) of a box or disc:
    /// a building, say. The viewers within range look again at once.
    ///
    /// # Errors
    /// If the shape has a NaN, a number beyond ±1e18 or a negative radius.
    pub fn fill(&mut self, shape: impl Into<Shape>, is_wall: bool) -> Result<(), Error> {
        let (shape, mut changed) = (shape.into(), Rect::EMPTY);
        shape.check("the filled area")?;
        for coord in self.layout().footprint(shape) {
            if self.is_wall(coord) != is_wall {
                self.visibility.terrain.flip_wall(coord);
                changed = changed.including(coord);
            }
        }
        self.update_views(|rect| !rect.intersection(&changed).is_empty());
        Ok(())
    }

    /// Asks `is_wall` about every sector. The viewers within range of a change look again at once.
    pub fn set_walls(&mut self, mut is_wall: impl FnMut(Coord) -> bool) {
        // The changes are collected first, so that a predicate which panics changes no wall.
        let (mut changes, layout) = (std::mem::take(&mut self.changes), self.layout());
        changes.reset(layout.rect());
        for coord in layout.coords().filter(|&at| is_wall(at) != self.is_wall(at)) {
            changes.flip(coord);
        }
        changes.for_each_not_in(&BitGrid::new(), |coord| self.visibility.terrain.flip_wall(coord));
        self.update_views(|rect| changes.any_in(rect));
        self.changes = changes;
    }

    /// Whether a sector is a wall.
    #[inline]
    pub fn is_wall(&self, coord: impl Into<Coord>) -> bool {
        self.visibility.terrain.is_wall(coord.into())
    }

    /// Raises or lowers a sector, and with it any wall or viewer on it. The viewers within range
    /// look again at once.
    ///
    /// # Errors
    /// If the sector is not in the layout.
    pub fn set_height(&mut self, coord: impl Into<Coord>, height: u8) -> Result<(), Error> {
        let coord = coord.into();
        self.layout().check_inside("height", coord)?;
        if self.visibility.terrain.set_height(coord, height) {
            self.update_views(|rect| rect.contains(coord));
        }
        Ok(())
    }

    /// Asks `height` about every sector. The viewers within range of a change look again at once.
    pub fn set_heights(&mut self, height: impl FnMut(Coord) -> u8) {
        // They are collected first, so that a function which panics changes none.
        let layout = self.layout();
        let heights: Vec<u8> = layout.coords().map(height).collect();
        let mut changes = std::mem::take(&mut self.changes);
        changes.reset(layout.rect());
        for (coord, height) in layout.coords().zip(heights) {
            if self.visibility.terrain.set_height(coord, height) {
                changes.flip(coord);
            }
        }
        self.update_views(|rect| changes.any_in(rect));
        self.changes = changes;
    }

    /// A sector's height, without any wall on it. It is 0 outside the layout.
    #[inline]
    pub fn height(&self, coord: impl Into<Coord>) -> u8 {
        self.visibility.terrain.height(coord.into())
    }

    /// Puts a viewer this far above whichever sector it is in: a flyer that takes off, say.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_viewer_height(&mut self, id: ViewerId, height: u8) -> Result<(), Error> {
        let state = self.viewers.get_mut(id).ok_or_else(|| Error::stale("viewer", id))?;
        if std::mem::replace(&mut state.height, height) != height {
            self.visibility.update_view(id, state);
        }
        Ok(())
    }

    /// How far a viewer is above its sector. `None` if the id is stale.
    pub fn viewer_height(&self, id: ViewerId) -> Option<u8> {
        self.viewers.get(id).map(|state| state.height)
    }

    fn update_views(&mut self, has_changed: impl Fn(&Rect) -> bool) {
        for (id, state) in self.viewers.iter_mut() {
            if has_changed(&self.visibility.seen[slot(id) as usize].rect) {
                self.visibility.update_view(id, state);
            }
        }
    }
}
