//! What each viewer sees, and the counts that this adds up to.

use super::disc::DiscCache;
use super::sector::FogSector;
use super::shadow_table;
use super::shadowcasting::Shadowcaster;
use super::viewer::{Viewer, ViewerId};
use crate::grid::{BitGrid, Coord, Grid, Layout, Rect};
use crate::support::arena::slot;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::work;

#[derive(Clone, Copy)]
pub(super) struct ViewerState {
    pub viewer: Viewer,
    /// The sector that it sees from.
    pub sector: Option<Coord>,
    /// Whether all that is within its range is inside the layout, and free of walls.
    sees_whole_disc: bool,
}

pub(super) struct VisibilityMap {
    pub layout: Layout,
    pub teams: Vec<Grid<FogSector>>,
    /// By slot, what each viewer has added to its team's counts. A free slot keeps its buffer.
    pub seen: Vec<BitGrid>,
    pub walls: BitGrid,
    wall_count: usize,
    discs: DiscCache,
    shadowcaster: Shadowcaster,
    scratch: BitGrid,
}

reusing_clone!([] VisibilityMap {
    layout, teams, seen, walls, wall_count, discs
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
            discs: DiscCache::default(),
            shadowcaster: Shadowcaster::default(),
            scratch: BitGrid::new(),
        }
    }

    /// Brings a viewer's counts up to date, by the difference alone.
    pub fn update_view(&mut self, id: ViewerId, state: &mut ViewerState) {
        let Self { layout, seen, walls, discs, scratch, .. } = self;
        state.sees_whole_disc = false;
        if let Some(sector) = state.sector {
            let disc = discs.get(layout, state.viewer.range);
            let rect = disc.rect(sector).intersection(&walls.rect);
            let is_short = disc.reach.iter().all(|&steps| steps <= shadow_table::REACH);
            let is_open = if self.wall_count > 0 && is_short {
                shadow_table::cast(sector, disc, rect, walls, scratch)
            } else if self.wall_count > 0 && walls.any_in(&rect) {
                self.shadowcaster.cast(sector, disc, rect, walls, scratch);
                false
            } else {
                disc.fill(sector, rect, scratch);
                true
            };
            state.sees_whole_disc = is_open && rect == disc.rect(sector);
        } else {
            scratch.reset(Rect::EMPTY);
        }
        let seen = &mut seen[slot(id) as usize];
        let sectors = self.teams[usize::from(state.viewer.team)].as_mut_slice();
        let columns = layout.columns() as usize;
        work::add((seen.rect.area() + scratch.rect.area()) as usize);
        seen.for_each_change(scratch, |Coord { x, y }, is_seen| {
            sectors[y as usize * columns + x as usize].count_viewer(is_seen);
        });
        seen.clone_from(scratch);
    }

    /// Takes a viewer to another sector, or out of the layout.
    pub fn move_view(&mut self, id: ViewerId, state: &mut ViewerState, to: Option<Coord>) {
        let from = std::mem::replace(&mut state.sector, to);
        if let (true, Some(from), Some(to)) = (state.sees_whole_disc, from, to) {
            let step = [to.x - from.x, to.y - from.y];
            let disc = self.discs.get(&self.layout, state.viewer.range);
            let rect = disc.rect(to);
            // One step over open ground changes only the rim, and the bits move with their box.
            if step.iter().all(|part| part.abs() <= 1)
                && rect == rect.intersection(&self.walls.rect)
                && (self.wall_count == 0 || !self.walls.any_in(&rect))
            {
                self.seen[slot(id) as usize].rect = rect;
                let sectors = self.teams[usize::from(state.viewer.team)].as_mut_slice();
                let columns = self.layout.columns() as i32;
                return disc.shift_counts(sectors, columns, to.y * columns + to.x, step);
            }
        }
        self.update_view(id, state);
    }

    pub fn bytes(&self) -> usize {
        let patches = self.seen.iter().chain([&self.walls, &self.scratch]).map(BitGrid::bytes);
        let owned: usize = patches.chain(self.teams.iter().map(Grid::bytes)).sum();
        let casting = self.discs.bytes() + self.shadowcaster.bytes();
        bytes(&self.teams) + bytes(&self.seen) + owned + casting
    }

    pub fn flip_wall(&mut self, coord: Coord) {
        self.walls.flip(coord);
        self.wall_count =
            if self.walls.contains(coord) { self.wall_count + 1 } else { self.wall_count - 1 };
    }

    pub fn add_viewer(&mut self, id: ViewerId, viewer: Viewer) -> ViewerState {
        self.seen.resize_with(self.seen.len().max(slot(id) as usize + 1), BitGrid::default);
        let sector = self.layout.coord_of(viewer.position);
        let mut state = ViewerState { viewer, sector, sees_whole_disc: false };
        self.update_view(id, &mut state);
        state
    }

    pub fn clear_view(&mut self, id: ViewerId, state: &mut ViewerState) {
        state.sector = None;
        self.update_view(id, state);
    }
}
