//! The public face of the fog.

use super::sector::{FogSector, Sight};
use super::viewer::{Viewer, ViewerId};
use super::visibility::{ViewerState, VisibilityMap};
use crate::error::{Error, ErrorKind};
use crate::geometry::{EXTENT, check_point};
use crate::grid::{BitGrid, Grid, LayerStats, Layout, Rect};
use crate::support::arena::{Arena, id_methods, slot};
use crate::support::memory::reusing_clone;
use std::fmt;

/// Fog of war for some teams. Each sector counts its viewers, so a move within one costs nothing.
///
/// A viewer sees an open sector exactly if there is a [line of sight](Grid::line_of_sight) between
/// their centres. So sight is symmetric, and does not slip between walls that meet at a corner. It
/// sees a wall that is the next sector outwards from an open one that it sees. Its own sector never
/// blocks its view.
///
/// Sectors may have [heights](Self::set_heights), and a wall stands one level above its sector. A
/// viewer's eye is at its sector's height plus [its own](Self::insert_with_height). Whatever is
/// above the eye counts as a wall, and all else as open. Every height starts at 0.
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
    pub(super) viewers: Arena<ViewerId, ViewerState>,
    pub(super) visibility: VisibilityMap,
    /// Scratch: the sectors that an edit changes.
    pub(super) changes: BitGrid,
}

reusing_clone!([] Fog { viewers, visibility } scratch { changes });

impl Fog {
    /// Teams times sectors are at most this.
    const MAX_CELLS: u64 = 1 << 28;

    /// All unseen, with no walls, for teams numbered from 0.
    ///
    /// # Errors
    /// If there are no teams, or teams times sectors is over 2^28.
    pub fn new(layout: Layout, teams: u8) -> Result<Self, Error> {
        let sectors = layout.sector_count();
        if !(1..=Self::MAX_CELLS).contains(&(u64::from(teams) * sectors as u64)) {
            let rule = "it needs a team, and teams times sectors must be at most 2^28";
            let detail = format_args!("has {teams} teams and {sectors} sectors: {rule}");
            return Err(Error::new(ErrorKind::Layout, "the fog", detail));
        }
        let visibility = VisibilityMap::new(layout, teams);
        Ok(Self { viewers: Arena::new(), visibility, changes: BitGrid::new() })
    }

    /// Adds a viewer.
    ///
    /// # Errors
    /// If it has a NaN, a number beyond ±1e18, a negative range, or a team that does not exist.
    pub fn insert(&mut self, viewer: Viewer) -> Result<ViewerId, Error> {
        self.insert_with_height(viewer, 0)
    }

    /// Adds a viewer that is `height` above whichever sector it is in. A height of 1 is enough to
    /// see out of the building that it stands in.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let mut fog = Fog::new(Layout::new([0.0, 0.0], [1.0, 1.0], [32, 32])?, 1)?;
    /// fog.set_walls(|at| (4..7).contains(&at.x) && (4..7).contains(&at.y));
    /// let tower = fog.insert_with_height(Viewer::new([5.5, 5.5], 0, 10.0), 1)?;
    /// assert!(fog.can_see(tower, [15.5, 5.5]));
    /// fog.set_height([9, 5], 2)?; // a rock that is higher than the tower
    /// assert!(!fog.can_see(tower, [15.5, 5.5]));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`insert`](Self::insert).
    pub fn insert_with_height(&mut self, viewer: Viewer, height: u8) -> Result<ViewerId, Error> {
        self.check(&viewer)?;
        Ok(self.viewers.insert_with(|id| self.visibility.add_viewer(id, viewer, height)))
    }

    pub(super) fn check(&self, viewer: &Viewer) -> Result<(), Error> {
        check_point("viewer", "position", viewer.position)?;
        EXTENT.check("viewer", "has range", viewer.range)?;
        self.check_team("viewer", "is of", viewer.team)
    }

    pub(super) fn check_team(
        &self,
        subject: &'static str,
        verb: &str,
        team: u8,
    ) -> Result<(), Error> {
        let last = self.teams() - 1;
        if team > last {
            let detail = format_args!("{verb} team {team}: teams are numbered from 0 to {last}");
            return Err(Error::new(ErrorKind::Army, subject, detail));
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
        let state = self.viewers.get_mut(id).ok_or_else(|| Error::stale("viewer", id))?;
        check_point("viewer", "position", position)?;
        state.viewer.position = position;
        let sector = self.visibility.layout.coord_of(position);
        if state.sector != sector {
            self.visibility.move_view(id, state, sector);
        }
        Ok(())
    }

    /// Replaces a viewer, to change its range or its team. It keeps its id and its height.
    ///
    /// # Errors
    /// If the id is stale, or the viewer is one that [`insert`](Self::insert) refuses.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) -> Result<(), Error> {
        self.check(&viewer)?;
        let state = self.viewers.get_mut(id).ok_or_else(|| Error::stale("viewer", id))?;
        if (state.viewer.team, state.viewer.range) != (viewer.team, viewer.range) {
            self.visibility.clear_view(id, state);
            state.viewer = viewer;
        }
        self.move_to(id, viewer.position)
    }

    /// Removes a viewer, and returns it. What only it saw becomes explored. `None` if the id is
    /// stale.
    pub fn remove(&mut self, id: ViewerId) -> Option<Viewer> {
        let mut state = self.viewers.remove(id)?;
        self.visibility.clear_view(id, &mut state);
        Some(state.viewer)
    }

    /// Removes every viewer, and makes every sector unseen. Walls, heights and sharing stay.
    pub fn clear(&mut self) {
        self.viewers.live().iter().for_each(|slot| self.visibility.seen[slot].reset(Rect::EMPTY));
        self.viewers.clear();
        self.visibility.teams.iter_mut().for_each(Grid::clear);
    }

    /// Whether one viewer sees the sector that owns a position, be it open or a wall. False if the
    /// id is stale. For the exact way of a shot, see [`Grid::line_of_fire`].
    #[inline]
    pub fn can_see(&self, id: ViewerId, position: impl Into<[f32; 2]>) -> bool {
        let sector = self.layout().coord_of(position).filter(|_| self.contains(id));
        sector.is_some_and(|at| self.visibility.seen[slot(id) as usize].contains(at))
    }

    /// What a team knows of the sector that owns a position. Outside the layout, and for a team
    /// that does not exist, all is unseen.
    #[inline]
    pub fn sight_at(&self, position: impl Into<[f32; 2]>, team: u8) -> Sight {
        let sector = self.grid(team).and_then(|grid| grid.sector_at(position));
        sector.map_or(Sight::Unseen, FogSector::sight)
    }

    /// A team's sectors, for drawing. `None` if there is no such team.
    #[inline]
    pub fn grid(&self, team: u8) -> Option<&Grid<FogSector>> {
        self.visibility.teams.get(usize::from(team))
    }

    /// A viewer as it is now. `None` if the id is stale.
    pub fn viewer(&self, id: ViewerId) -> Option<Viewer> {
        self.viewers.get(id).map(|state| state.viewer)
    }

    /// Every viewer, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (ViewerId, Viewer)> + Clone {
        self.viewers.iter().map(|(id, state)| (id, state.viewer))
    }

    /// The number of teams.
    pub fn teams(&self) -> u8 {
        self.visibility.teams.len() as u8
    }

    /// Figures for tuning. The items are the viewers.
    #[inline]
    pub fn stats(&self) -> LayerStats {
        let bytes = self.viewers.bytes() + self.visibility.bytes() + self.changes.bytes();
        LayerStats::of_items(
            &self.layout(),
            self.viewers.iter().map(|(_, state)| state.sector),
            bytes,
        )
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.visibility.layout
    }
}

id_methods!([] Fog, ViewerId, "viewer", "viewers", self.viewers, |fog, id| -> Viewer {
    fog.viewer(id).expect("the id is live")
});

impl fmt::Debug for Fog {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Fog")
            .field("layout", &self.layout())
            .field("teams", &self.teams())
            .field("viewers", &fmt::from_fn(|f| f.debug_map().entries(self.iter()).finish()))
            .finish_non_exhaustive()
    }
}
