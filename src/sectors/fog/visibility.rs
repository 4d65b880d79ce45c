//! What each viewer sees, and the counts that this adds up to.

use super::sector::FogSector;
use super::shadow_table::ShadowTable;
use super::shadowcasting::Shadowcaster;
use super::viewer::{Viewer, ViewerId};
use crate::grid::{BitGrid, Coord, Grid, Layout, Rect, SectorRange};
use crate::support::arena::slot;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::work;

#[derive(Clone, Copy)]
pub(super) struct ViewerState {
    pub viewer: Viewer,
    /// The sector that it sees from.
    pub sector: Option<Coord>,
}

pub(super) struct VisibilityMap {
    pub layout: Layout,
    pub teams: Vec<Grid<FogSector>>,
    /// By slot, what each viewer has added to its team's counts. A free slot keeps its buffer.
    pub seen: Vec<BitGrid>,
    pub walls: BitGrid,
    wall_count: usize,
    /// For the range that was last used.
    table: ShadowTable,
    shadowcaster: Shadowcaster,
    scratch: BitGrid,
}

reusing_clone!([] VisibilityMap {
    layout, teams, seen, walls, wall_count, table
} scratch {
    shadowcaster, scratch
});

impl VisibilityMap {
    pub fn new(layout: Layout, teams: u8) -> Self {
        let mut walls = BitGrid::new();
        walls.reset(layout.rect());
        Self {
            layout,
            teams: vec![Grid::new(layout); teams.into()],
            seen: Vec::new(),
            walls,
            wall_count: 0,
            table: ShadowTable::new(&layout, 0.0),
            shadowcaster: Shadowcaster::default(),
            scratch: BitGrid::new(),
        }
    }

    /// Brings a viewer's counts up to date, by the difference alone.
    pub fn update_view(&mut self, id: ViewerId, state: &ViewerState) {
        let Viewer { position, range, .. } = state.viewer;
        if self.table.range() != range {
            self.table = ShadowTable::new(&self.layout, range);
        }
        let Self { layout, seen, walls, table, scratch, .. } = self;
        let seen = &mut seen[slot(id) as usize];
        match state.sector {
            Some(sector) if table.cast(sector, walls, self.wall_count > 0, scratch) => {}
            Some(sector) => {
                let range_sectors = SectorRange::new(&layout.axes, position, range);
                self.shadowcaster.cast(sector, &range_sectors, walls, scratch)
            }
            None => scratch.reset(Rect::EMPTY),
        }
        let sectors = self.teams[usize::from(state.viewer.team)].as_mut_slice();
        let columns = layout.columns() as usize;
        work::add((seen.rect.area() + scratch.rect.area()) as usize);
        seen.for_each_change(scratch, |Coord { x, y }, is_seen| {
            sectors[y as usize * columns + x as usize].count_viewer(is_seen);
        });
        seen.clone_from(scratch);
    }

    pub fn bytes(&self) -> usize {
        let patches = self.seen.iter().chain([&self.walls, &self.scratch]).map(BitGrid::bytes);
        let owned: usize = patches.chain(self.teams.iter().map(Grid::bytes)).sum();
        bytes(&self.teams) + bytes(&self.seen) + owned + self.shadowcaster.bytes()
    }

    pub fn flip_wall(&mut self, coord: Coord) {
        self.walls.flip(coord);
        self.wall_count =
            if self.walls.contains(coord) { self.wall_count + 1 } else { self.wall_count - 1 };
    }

    pub fn add_viewer(&mut self, id: ViewerId, viewer: Viewer) -> ViewerState {
        self.seen.resize_with(self.seen.len().max(slot(id) as usize + 1), BitGrid::default);
        let state = ViewerState { viewer, sector: self.layout.coord_of(viewer.position) };
        self.update_view(id, &state);
        state
    }

    pub fn clear_view(&mut self, id: ViewerId, state: &mut ViewerState) {
        state.sector = None;
        self.update_view(id, state);
    }
}
