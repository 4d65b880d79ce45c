//! Fog of war.

mod patch;
#[cfg(feature = "serde")]
mod save;
mod shadows;
mod stencil;

use super::round::Round;
use crate::geometry::limits;
use crate::grid::Window;
use crate::support::handles::{Handles, slot};
use crate::support::reuse::reusing_clone;
use crate::support::save::save_fields;
use crate::{Coord, Error, ErrorKind, Grid, Layout, Sector};
use patch::Patch;
use shadows::Shadows;
use std::fmt;
use stencil::Stencil;

slotmap::new_key_type! {
    /// Names a viewer in a [`Fog`], until it is removed.
    pub struct ViewerId;
}

/// What a team knows of a sector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "Visibility")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Sight {
    /// None of its viewers has ever seen it.
    #[default]
    Unseen,
    /// It was seen, and is not now.
    Explored,
    /// A viewer sees it now.
    Visible,
}

/// One team's view of a sector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct FogSector {
    /// Twice the number of viewers, and 1 if it has been seen.
    state: u32,
}

impl Sector for FogSector {}

impl FogSector {
    /// What the team knows of it.
    #[inline]
    pub fn sight(&self) -> Sight {
        match self.state {
            0 => Sight::Unseen,
            1 => Sight::Explored,
            _ => Sight::Visible,
        }
    }

    /// How many of the team's viewers see it.
    #[inline]
    pub fn viewers(&self) -> u32 {
        self.state / 2
    }
}

/// A pair of eyes. It sees the sectors whose centres are within its range of its own sector's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    position: [f32; 2],
    team: u8,
    range: f32,
}

save_fields!([] Viewer { position: Exact<[f32; 2]>, team: u8, range: Exact<f32> });

impl Viewer {
    /// `range` is in world units. Outside the layout a viewer sees nothing.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, team: u8, range: f32) -> Self {
        Self { position: position.into(), team, range }
    }

    /// Where it is.
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// Whom it sees for.
    pub fn team(&self) -> u8 {
        self.team
    }

    /// How far it sees.
    pub fn range(&self) -> f32 {
        self.range
    }
}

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
/// assert_eq!(fog.sight_at(0, [75.0, 55.0]), Sight::Visible); // the wall
/// assert_eq!(fog.sight_at(0, [85.0, 55.0]), Sight::Unseen);
///
/// fog.move_to(scout, [55.0, 255.0])?;
/// assert_eq!(fog.sight_at(0, [55.0, 55.0]), Sight::Explored);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct Fog {
    viewers: Handles<ViewerId, Eye>,
    ground: Ground,
    /// Scratch: the walls that change.
    changes: Patch,
}

reusing_clone!([] Fog { viewers, ground } scratch { changes });

#[derive(Clone, Copy)]
struct Eye {
    viewer: Viewer,
    sector: Option<Coord>,
}

struct Ground {
    layout: Layout,
    teams: Vec<Grid<FogSector>>,
    /// By slot, what each viewer has added to its team's counts. A free slot keeps its buffer.
    seen: Vec<Patch>,
    walls: Patch,
    wall_count: usize,
    /// For the range that was last used.
    stencil: Stencil,
    shadows: Shadows,
    scratch: Patch,
}

reusing_clone!(
    [] Ground { layout, teams, seen, walls, wall_count, stencil } scratch { shadows, scratch }
);

impl Ground {
    /// Brings a viewer's counts up to date, by the difference alone.
    fn look(&mut self, id: ViewerId, eye: &Eye) {
        let Viewer { position, range, .. } = eye.viewer;
        if self.stencil.range() != range {
            self.stencil = Stencil::new(&self.layout, range);
        }
        let Self { layout, seen, walls, stencil, scratch, .. } = self;
        let seen = &mut seen[slot(id) as usize];
        match eye.sector {
            Some(sector) if stencil.cast(sector, walls, self.wall_count > 0, scratch) => {}
            sector => match sector.zip(Round::new(layout, position, range)) {
                Some((sector, round)) => self.shadows.cast(sector, &round, walls, scratch),
                None => scratch.reset(Window::EMPTY),
            },
        }
        let sectors = self.teams[usize::from(eye.viewer.team)].as_mut_slice();
        let columns = layout.columns() as usize;
        seen.for_each_change(scratch, |Coord { x, y }, is_seen| {
            let state = &mut sectors[y as usize * columns + x as usize].state;
            *state = if is_seen { (*state + 2) | 1 } else { *state - 2 };
        });
        seen.clone_from(scratch);
    }

    fn flip_wall(&mut self, coord: Coord) {
        self.walls.flip(coord);
        self.wall_count =
            if self.walls.contains(coord) { self.wall_count + 1 } else { self.wall_count - 1 };
    }

    fn open_eye(&mut self, id: ViewerId, viewer: Viewer) -> Eye {
        self.seen.resize_with(self.seen.len().max(slot(id) as usize + 1), Patch::default);
        let eye = Eye { viewer, sector: self.layout.coord_of(viewer.position) };
        self.look(id, &eye);
        eye
    }

    fn blind(&mut self, id: ViewerId, eye: &mut Eye) {
        eye.sector = None;
        self.look(id, eye);
    }
}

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
        let (mut walls, teams) = (Patch::new(), vec![Grid::new(layout); teams.into()]);
        walls.reset(layout.window());
        let ground = Ground {
            layout,
            teams,
            seen: Vec::new(),
            walls,
            wall_count: 0,
            stencil: Stencil::new(&layout, 0.0),
            shadows: Shadows::default(),
            scratch: Patch::new(),
        };
        Ok(Self { viewers: Handles::new(), ground, changes: Patch::new() })
    }

    /// Adds a viewer.
    ///
    /// # Errors
    /// If it has a NaN, a number beyond ±1e18, a negative range, or a team that does not exist.
    pub fn insert(&mut self, viewer: Viewer) -> Result<ViewerId, Error> {
        self.check(&viewer)?;
        Ok(self.viewers.insert_with(|id| self.ground.open_eye(id, viewer)))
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
        let sector = self.ground.layout.coord_of(position);
        if std::mem::replace(&mut eye.sector, sector) != sector {
            self.ground.look(id, eye);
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
            self.ground.blind(id, eye);
            eye.viewer = viewer;
        }
        self.move_to(id, viewer.position)
    }

    /// Removes a viewer, and returns it. What only it saw becomes explored. `None` if the id is
    /// stale.
    pub fn remove(&mut self, id: ViewerId) -> Option<Viewer> {
        let mut eye = self.viewers.remove(id)?;
        self.ground.blind(id, &mut eye);
        Some(eye.viewer)
    }

    /// Removes every viewer, and makes every sector unseen. The walls stay.
    pub fn clear(&mut self) {
        while self.viewers.last().and_then(|id| self.viewers.remove(id)).is_some() {}
        self.ground.seen.iter_mut().for_each(|seen| seen.reset(Window::EMPTY));
        self.ground.teams.iter_mut().for_each(Grid::clear);
    }

    /// Builds or takes down one wall: a door, say. The viewers within range look again at once.
    ///
    /// # Errors
    /// If the sector is not in the layout.
    pub fn set_wall(&mut self, coord: impl Into<Coord>, is_wall: bool) -> Result<(), Error> {
        let coord @ Coord { x, y } = coord.into();
        if self.ground.layout.index(coord).is_none() {
            let complaint = format_args!("is in sector ({x}, {y}): it must be inside the layout");
            return Err(Error::new(ErrorKind::Coordinate, "wall", complaint));
        }
        if self.ground.walls.contains(coord) != is_wall {
            self.ground.flip_wall(coord);
            self.look_again(|window| window.contains(coord));
        }
        Ok(())
    }

    /// Asks `is_wall` about every sector. The viewers within range of a change look again at once.
    pub fn set_walls(&mut self, mut is_wall: impl FnMut(Coord) -> bool) {
        // Apart from the walls, so that a predicate which panics leaves them as they were.
        let (mut changes, layout) = (std::mem::take(&mut self.changes), self.ground.layout);
        changes.reset(layout.window());
        for coord in layout.coords().filter(|&at| is_wall(at) != self.ground.walls.contains(at)) {
            changes.flip(coord);
        }
        changes.for_each_not_in(&Patch::new(), |coord| self.ground.flip_wall(coord));
        self.look_again(|window| changes.any_in(window));
        self.changes = changes;
    }

    fn look_again(&mut self, has_changed: impl Fn(&Window) -> bool) {
        for (id, eye) in self.viewers.iter() {
            if has_changed(&self.ground.seen[slot(id) as usize].window) {
                self.ground.look(id, eye);
            }
        }
    }

    /// Whether a sector blocks sight.
    #[inline]
    pub fn is_wall(&self, coord: impl Into<Coord>) -> bool {
        self.ground.walls.contains(coord.into())
    }

    /// What a team knows of the sector that owns a position. Outside the layout, and for a team that
    /// does not exist, all is unseen.
    #[inline]
    pub fn sight_at(&self, team: u8, position: impl Into<[f32; 2]>) -> Sight {
        let sector = self.grid(team).and_then(|grid| grid.sector_at(position));
        sector.map_or(Sight::Unseen, FogSector::sight)
    }

    /// A team's sectors, for drawing. `None` if there is no such team.
    #[inline]
    pub fn grid(&self, team: u8) -> Option<&Grid<FogSector>> {
        self.ground.teams.get(usize::from(team))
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
        self.ground.teams.len() as u8
    }

    /// The layout.
    pub fn layout(&self) -> &Layout {
        &self.ground.layout
    }
}

impl fmt::Debug for Fog {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Fog")
            .field("layout", self.layout())
            .field("teams", &self.teams())
            .field("viewers", &fmt::from_fn(|f| f.debug_map().entries(self.iter()).finish()))
            .finish_non_exhaustive()
    }
}
