//! What each viewer sees, and the counts that this adds up to.

use super::patch::Patch;
use super::shadows::Shadows;
use super::stencil::Stencil;
use super::{FogSector, Viewer, ViewerId};
use crate::grid::Window;
use crate::sectors::round::Round;
use crate::support::bytes::bytes;
use crate::support::handles::slot;
use crate::support::reuse::reusing_clone;
use crate::{Coord, Grid, Layout};

#[derive(Clone, Copy)]
pub(super) struct Eye {
    pub viewer: Viewer,
    pub sector: Option<Coord>,
}

pub(super) struct Views {
    pub layout: Layout,
    pub teams: Vec<Grid<FogSector>>,
    /// By slot, what each viewer has added to its team's counts. A free slot keeps its buffer.
    pub seen: Vec<Patch>,
    pub walls: Patch,
    wall_count: usize,
    /// For the range that was last used.
    stencil: Stencil,
    shadows: Shadows,
    scratch: Patch,
}

reusing_clone!(
    [] Views { layout, teams, seen, walls, wall_count, stencil } scratch { shadows, scratch }
);

impl Views {
    pub fn new(layout: Layout, teams: u8) -> Self {
        let mut walls = Patch::new();
        walls.reset(layout.window());
        Self {
            layout,
            teams: vec![Grid::new(layout); teams.into()],
            seen: Vec::new(),
            walls,
            wall_count: 0,
            stencil: Stencil::new(&layout, 0.0),
            shadows: Shadows::default(),
            scratch: Patch::new(),
        }
    }

    /// Brings a viewer's counts up to date, by the difference alone.
    pub fn look(&mut self, id: ViewerId, eye: &Eye) {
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

    pub fn bytes(&self) -> usize {
        let patches = self.seen.iter().chain([&self.walls, &self.scratch]).map(Patch::bytes);
        let owned: usize = patches.chain(self.teams.iter().map(Grid::bytes)).sum();
        bytes(&self.teams) + bytes(&self.seen) + owned + self.shadows.bytes()
    }

    pub fn flip_wall(&mut self, coord: Coord) {
        self.walls.flip(coord);
        self.wall_count =
            if self.walls.contains(coord) { self.wall_count + 1 } else { self.wall_count - 1 };
    }

    pub fn open_eye(&mut self, id: ViewerId, viewer: Viewer) -> Eye {
        self.seen.resize_with(self.seen.len().max(slot(id) as usize + 1), Patch::default);
        let eye = Eye { viewer, sector: self.layout.coord_of(viewer.position) };
        self.look(id, &eye);
        eye
    }

    pub fn blind(&mut self, id: ViewerId, eye: &mut Eye) {
        eye.sector = None;
        self.look(id, eye);
    }
}
