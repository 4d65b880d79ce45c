//! Fog of war.

mod patch;
#[cfg(feature = "serde")]
mod save;
mod sector;
mod shadows;
mod stencil;
mod viewer;
mod views;

use crate::geometry::limits;
use crate::grid::Window;
use crate::support::handles::{Handles, slot};
use crate::support::reuse::reusing_clone;
use crate::{Coord, Error, ErrorKind, Grid, LayerStats, Layout};
use patch::Patch;
pub use sector::{FogSector, Sight};
use std::fmt;
pub use viewer::{Viewer, ViewerId};
use views::{Eye, Views};

/// Fog of war for some teams. Viewers are counted, so only one that changes sector costs any work.
///
/// A viewer sees an open sector just if there is a [line of sight](Grid::line_of_sight) between
/// their centres. So sight is symmetric, and does not slip between walls that meet at a corner. It
/// sees a wall that is the next sector outwards from an open one that it sees. Its own sector never
/// blocks its view.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [32, 32])?;
/// let mut fog = Fog::new(layout, 2)?;
/// fog.set_walls(|coord| coord.x == 7);
/// let scout = fog.insert(Viewer::new([55.0, 55.0], 0, 50.0))?;
/// assert_eq!(fog.sight_at([75.0, 55.0], 0), Sight::Visible); // the wall
/// assert_eq!(fog.sight_at([85.0, 55.0], 0), Sight::Unseen);
///
/// fog.move_to(scout, [55.0, 255.0])?;
/// assert_eq!(fog.sight_at([55.0, 55.0], 0), Sight::Explored);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct Fog {
    viewers: Handles<ViewerId, Eye>,
    views: Views,
    /// Scratch: the walls that change.
    changes: Patch,
}

reusing_clone!([] Fog { viewers, views } scratch { changes });

impl Fog {
    /// Teams times sectors are at most this.
    const MOST_CELLS: u64 = 1 << 28;

    /// All unseen, with no walls, for teams numbered from 0.
    ///
    /// # Errors
    /// If there are no teams, or teams times sectors is over 2^28.
    pub fn new(layout: Layout, teams: u8) -> Result<Self, Error> {
        let sectors = layout.sector_count();
        if !(1..=Self::MOST_CELLS).contains(&(u64::from(teams) * sectors as u64)) {
            let rule = "it needs a team, and teams times sectors must be at most 2^28";
            let complaint = format_args!("has {teams} teams and {sectors} sectors: {rule}");
            return Err(Error::new(ErrorKind::Layout, "the fog", complaint));
        }
        let views = Views::new(layout, teams);
        Ok(Self { viewers: Handles::new(), views, changes: Patch::new() })
    }

    /// Adds a viewer.
    ///
    /// # Errors
    /// If it has a NaN, a number beyond ±1e18, a negative range, or a team that does not exist.
    pub fn insert(&mut self, viewer: Viewer) -> Result<ViewerId, Error> {
        self.check(&viewer)?;
        Ok(self.viewers.insert_with(|id| self.views.open_eye(id, viewer)))
    }

    fn check(&self, viewer: &Viewer) -> Result<(), Error> {
        limits::check_point("viewer", "position", viewer.position)?;
        limits::check_extent("viewer", "range", viewer.range)?;
        let (team, last) = (viewer.team, self.teams() - 1);
        if team > last {
            let complaint = format_args!("is of team {team}: teams are numbered from 0 to {last}");
            return Err(Error::new(ErrorKind::Army, "viewer", complaint));
        }
        Ok(())
    }

    /// Moves a viewer.
    ///
    /// # Errors
    /// If the id is stale, or the position has a NaN or is beyond ±1e18. The viewer then stays.
    #[inline]
    pub fn move_to(&mut self, id: ViewerId, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = position.into();
        let eye = self.viewers.get_mut(id).ok_or_else(|| Error::stale("viewer", id))?;
        limits::check_point("viewer", "position", position)?;
        eye.viewer.position = position;
        let sector = self.views.layout.coord_of(position);
        if std::mem::replace(&mut eye.sector, sector) != sector {
            self.views.look(id, eye);
        }
        Ok(())
    }

    /// Replaces a viewer, to change its range or its team. It keeps its id.
    ///
    /// # Errors
    /// If the id is stale, or the viewer is one that [`insert`](Self::insert) refuses.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) -> Result<(), Error> {
        self.check(&viewer)?;
        let eye = self.viewers.get_mut(id).ok_or_else(|| Error::stale("viewer", id))?;
        if (eye.viewer.team, eye.viewer.range) != (viewer.team, viewer.range) {
            self.views.blind(id, eye);
            eye.viewer = viewer;
        }
        self.move_to(id, viewer.position)
    }

    /// Removes a viewer, and returns it. What only it saw becomes explored. `None` if the id is
    /// stale.
    pub fn remove(&mut self, id: ViewerId) -> Option<Viewer> {
        let mut eye = self.viewers.remove(id)?;
        self.views.blind(id, &mut eye);
        Some(eye.viewer)
    }

    /// Removes the viewers for which `keep` is false. It is asked in the order of ids.
    pub fn retain(&mut self, mut keep: impl FnMut(ViewerId, Viewer) -> bool) {
        let mut from = 0;
        while let Some(id) = self.viewers.next_from(&mut from) {
            if self.viewer(id).is_some_and(|viewer| !keep(id, viewer)) {
                self.remove(id);
            }
        }
    }

    /// Removes every viewer, and makes every sector unseen. The walls stay.
    pub fn clear(&mut self) {
        while self.viewers.last().and_then(|id| self.viewers.remove(id)).is_some() {}
        self.views.seen.iter_mut().for_each(|seen| seen.reset(Window::EMPTY));
        self.views.teams.iter_mut().for_each(Grid::clear);
    }

    /// Builds or takes down one wall: a door, say. The viewers within range look again at once.
    ///
    /// # Errors
    /// If the sector is not in the layout.
    pub fn set_wall(&mut self, coord: impl Into<Coord>, is_wall: bool) -> Result<(), Error> {
        let coord @ Coord { x, y } = coord.into();
        if self.views.layout.index(coord).is_none() {
            let complaint = format_args!("is in sector ({x}, {y}): it must be inside the layout");
            return Err(Error::new(ErrorKind::Coordinate, "wall", complaint));
        }
        if self.views.walls.contains(coord) != is_wall {
            self.views.flip_wall(coord);
            self.look_again(|window| window.contains(coord));
        }
        Ok(())
    }

    /// Asks `is_wall` about every sector. The viewers within range of a change look again at once.
    pub fn set_walls(&mut self, mut is_wall: impl FnMut(Coord) -> bool) {
        // Apart from the walls, so that a predicate which panics leaves them as they were.
        let (mut changes, layout) = (std::mem::take(&mut self.changes), self.views.layout);
        changes.reset(layout.window());
        for coord in layout.coords().filter(|&at| is_wall(at) != self.views.walls.contains(at)) {
            changes.flip(coord);
        }
        changes.for_each_not_in(&Patch::new(), |coord| self.views.flip_wall(coord));
        self.look_again(|window| changes.any_in(window));
        self.changes = changes;
    }

    fn look_again(&mut self, has_changed: impl Fn(&Window) -> bool) {
        for (id, eye) in self.viewers.iter() {
            if has_changed(&self.views.seen[slot(id) as usize].window) {
                self.views.look(id, eye);
            }
        }
    }

    /// Whether a sector blocks sight.
    #[inline]
    pub fn is_wall(&self, coord: impl Into<Coord>) -> bool {
        self.views.walls.contains(coord.into())
    }

    /// What a team knows of the sector that owns a position. Outside the layout, and for a team that
    /// does not exist, all is unseen.
    #[inline]
    pub fn sight_at(&self, position: impl Into<[f32; 2]>, team: u8) -> Sight {
        let sector = self.grid(team).and_then(|grid| grid.sector_at(position));
        sector.map_or(Sight::Unseen, FogSector::sight)
    }

    /// A team's sectors, for drawing. `None` if there is no such team.
    #[inline]
    pub fn grid(&self, team: u8) -> Option<&Grid<FogSector>> {
        self.views.teams.get(usize::from(team))
    }

    /// Whether the id names a viewer, and is not stale.
    pub fn contains(&self, id: ViewerId) -> bool {
        self.viewers.contains(id)
    }

    /// A viewer as it is now. `None` if the id is stale.
    pub fn viewer(&self, id: ViewerId) -> Option<Viewer> {
        self.viewers.get(id).map(|eye| eye.viewer)
    }

    /// Every viewer, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (ViewerId, Viewer)> + Clone {
        self.viewers.iter().map(|(id, eye)| (id, eye.viewer))
    }

    /// The number of viewers.
    pub fn len(&self) -> usize {
        self.viewers.len()
    }

    /// Whether there are no viewers.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of teams.
    pub fn teams(&self) -> u8 {
        self.views.teams.len() as u8
    }

    /// Figures for tuning. The items are the viewers.
    pub fn stats(&self) -> LayerStats {
        let bytes = self.viewers.bytes() + self.views.bytes() + self.changes.bytes();
        LayerStats::of_items(&self.layout(), self.viewers.iter().map(|(_, eye)| eye.sector), bytes)
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.views.layout
    }
}

impl fmt::Debug for Fog {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Fog")
            .field("layout", &self.layout())
            .field("teams", &self.teams())
            .field("viewers", &fmt::from_fn(|f| f.debug_map().entries(self.iter()).finish()))
            .finish_non_exhaustive()
    }
}
