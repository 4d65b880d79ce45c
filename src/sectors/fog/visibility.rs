//! What each viewer sees, and the counts that this adds up to.

use super::disc::DiscCache;
use super::sector::FogSector;
use super::shadow_table;
use super::shadowcasting::Shadowcaster;
use super::team_set::TeamSet;
use super::terrain::Terrain;
use super::viewer::{Viewer, ViewerId};
use crate::grid::{BitGrid, Coord, Grid, Layout, Rect};
use crate::support::arena::slot;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::work;

#[derive(Clone, Copy)]
pub(super) struct ViewerState {
    pub viewer: Viewer,
    /// Above its sector.
    pub height: u8,
    /// The sector that it sees from.
    pub sector: Option<Coord>,
    /// Whether all that is within its range is inside the layout, and not opaque to it.
    sees_whole_disc: bool,
}

pub(super) struct VisibilityMap {
    pub layout: Layout,
    pub teams: Vec<Grid<FogSector>>,
    /// For each team, those that its viewers are counted for. It is one of them.
    pub receivers: Vec<TeamSet>,
    /// By slot, what each viewer has added to the counts. A free slot keeps its buffer.
    pub seen: Vec<BitGrid>,
    pub terrain: Terrain,
    discs: DiscCache,
    shadowcaster: Shadowcaster,
    /// Scratch: what blocks one viewer's sight, and what it sees.
    opaque: BitGrid,
    view: BitGrid,
}

reusing_clone!([] VisibilityMap {
    layout, teams, receivers, seen, terrain, discs
} scratch {
    shadowcaster, opaque, view
});

impl VisibilityMap {
    pub fn new(layout: Layout, teams: u8) -> Self {
        Self {
            layout,
            teams: vec![Grid::new(layout); teams.into()],
            receivers: (0..teams).map(|team| TeamSet::default().with(team, true)).collect(),
            seen: Vec::new(),
            terrain: Terrain::new(layout.rect()),
            discs: DiscCache::default(),
            shadowcaster: Shadowcaster::default(),
            opaque: BitGrid::new(),
            view: BitGrid::new(),
        }
    }

    /// Brings a viewer's counts up to date, by the difference alone.
    pub fn update_view(&mut self, id: ViewerId, state: &mut ViewerState) {
        let Self { layout, seen, discs, view, .. } = self;
        state.sees_whole_disc = false;
        if let Some(sector) = state.sector {
            let disc = discs.get(layout, state.viewer.range);
            let rect = disc.rect(sector).intersection(&layout.rect());
            let is_short = disc.reach.iter().all(|&steps| steps <= shadow_table::REACH);
            let is_open = match self.terrain.opaque(sector, state.height, rect, &mut self.opaque) {
                Some(walls) if is_short => shadow_table::cast(sector, disc, rect, walls, view),
                Some(walls) if walls.any_in(&rect) => {
                    self.shadowcaster.cast(sector, disc, rect, walls, view);
                    false
                }
                _ => {
                    disc.fill(sector, rect, view);
                    true
                }
            };
            state.sees_whole_disc = is_open && rect == disc.rect(sector);
        } else {
            view.reset(Rect::EMPTY);
        }
        let seen = &mut seen[slot(id) as usize];
        self.receivers[usize::from(state.viewer.team)]
            .for_each(|team| count_change(&mut self.teams[usize::from(team)], seen, view));
        seen.clone_from(view);
    }

    /// Adds all that a viewer sees to a team's counts, or takes it away.
    pub fn count_view(&mut self, id: ViewerId, team: u8, is_added: bool) {
        let (seen, nothing) = (&self.seen[slot(id) as usize], &BitGrid::new());
        let (old, new) = if is_added { (nothing, seen) } else { (seen, nothing) };
        count_change(&mut self.teams[usize::from(team)], old, new);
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
                && rect == rect.intersection(&self.layout.rect())
                && (self.terrain.opaque(to, state.height, rect, &mut self.opaque))
                    .is_none_or(|walls| !walls.any_in(&rect))
            {
                self.seen[slot(id) as usize].rect = rect;
                let columns = self.layout.columns() as i32;
                return self.receivers[usize::from(state.viewer.team)].for_each(|team| {
                    let sectors = self.teams[usize::from(team)].as_mut_slice();
                    disc.shift_counts(sectors, columns, to.y * columns + to.x, step);
                });
            }
        }
        self.update_view(id, state);
    }

    pub fn bytes(&self) -> usize {
        let patches = self.seen.iter().chain([&self.opaque, &self.view]).map(BitGrid::bytes);
        let owned: usize = patches.chain(self.teams.iter().map(Grid::bytes)).sum();
        let casting = self.terrain.bytes() + self.discs.bytes() + self.shadowcaster.bytes();
        bytes(&self.teams) + bytes(&self.receivers) + bytes(&self.seen) + owned + casting
    }

    pub fn add_viewer(&mut self, id: ViewerId, viewer: Viewer, height: u8) -> ViewerState {
        self.seen.resize_with(self.seen.len().max(slot(id) as usize + 1), BitGrid::default);
        let sector = self.layout.coord_of(viewer.position);
        let mut state = ViewerState { viewer, height, sector, sees_whole_disc: false };
        self.update_view(id, &mut state);
        state
    }

    pub fn clear_view(&mut self, id: ViewerId, state: &mut ViewerState) {
        state.sector = None;
        self.update_view(id, state);
    }
}

/// Takes a team's counts from one view of a viewer's to another.
#[inline(never)]
fn count_change(team: &mut Grid<FogSector>, old: &BitGrid, new: &BitGrid) {
    let (columns, sectors) = (team.layout().columns() as usize, team.as_mut_slice());
    work::add((old.rect.area() + new.rect.area()) as usize);
    old.for_each_change(new, |Coord { x, y }, is_seen| {
        sectors[y as usize * columns + x as usize].count_viewer(is_seen);
    });
}
