//! Saving the fog. What is visible follows from the rest, and is worked out again.

use super::fog_of_war::Fog;
use super::sector::Sight;
use super::viewer::{Viewer, ViewerId};
use crate::error::Error;
use crate::grid::{Layout, Rect};
use crate::support::arena::{SavedArena, slot};
use crate::support::save::{Format, charge, require, save_fields, save_through};

struct SavedFog {
    version: Format<2>,
    layout: Layout,
    walls: Bits,
    /// For each team.
    explored: Vec<Bits>,
    viewers: SavedArena<ViewerId, Viewer>,
    /// Since format 2. For each sector, or empty if all are 0.
    heights: Option<Vec<u8>>,
    /// Since format 2. In the order of the viewers' ids.
    viewer_heights: Option<Vec<u8>>,
    /// Since format 2. Each is a team, and another that it shares its vision with.
    sharing: Option<Vec<(u8, u8)>>,
}

save_fields!([] SavedFog as "Saved" {
    "version" => version,
    "layout" => layout,
    "walls" => walls,
    "explored" => explored,
    "viewers" => viewers,
    "heights" => heights,
    "viewer_heights" => viewer_heights,
    "sharing" => sharing,
} counts [5, 8]);

/// A bit for each sector, the lowest first.
type Bits = Vec<u8>;

fn pack(flags: impl Iterator<Item = bool>) -> Bits {
    let flags: Vec<_> = flags.collect();
    flags
        .chunks(8)
        .map(|byte| byte.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flag)))
        .collect()
}

fn is_set(bits: &Bits, sector: usize) -> bool {
    bits[sector / 8] >> (sector % 8) & 1 == 1
}

/// What a `BitGrid` over a rectangle takes. Each row is padded to whole words.
#[inline]
fn bit_bytes(rect: Rect) -> u64 {
    Rect { right: rect.right + 64, ..rect }.area().div_ceil(8)
}

save_through!([] Fog as SavedFog);

impl Fog {
    #[inline]
    fn save(&self) -> SavedFog {
        let teams = self.visibility.teams.iter().map(|grid| grid.as_slice().iter());
        let mut heights: Vec<_> = self.layout().coords().map(|at| self.height(at)).collect();
        if heights.iter().all(|&height| height == 0) {
            heights.clear();
        }
        let viewer_heights: Vec<_> = self.viewers.iter().map(|(_, state)| state.height).collect();
        let pairs = (0..self.teams()).flat_map(|a| (0..self.teams()).map(move |b| (a, b)));
        let sharing: Vec<_> = pairs.filter(|&(a, b)| a != b && self.shares_vision(a, b)).collect();
        SavedFog {
            version: Format::NEWEST,
            layout: self.layout(),
            walls: pack(self.layout().coords().map(|coord| self.is_wall(coord))),
            explored: teams
                .map(|team| pack(team.map(|sector| sector.sight() != Sight::Unseen)))
                .collect(),
            viewers: self.viewers.save(|_, state| state.viewer),
            heights: Some(heights),
            viewer_heights: Some(viewer_heights),
            sharing: Some(sharing),
        }
    }
}

impl SavedFog {
    #[inline]
    fn load(self) -> Result<Fog, Error> {
        let Self { layout, walls, explored, viewers, heights, viewer_heights, sharing, .. } = self;
        let (heights, sectors) = (heights.unwrap_or_default(), layout.sector_count());
        let fits = |bits: &Bits| bits.len() == sectors.div_ceil(8);
        require(
            fits(&walls) && explored.iter().all(fits) && [0, sectors].contains(&heights.len()),
            "the fog's maps do not fit its layout",
        )?;
        // A count for each team and sector, and the bits of the walls, the heights and the scratch.
        let counts = 4 * explored.len() as u64 * sectors as u64;
        let bit_grids = if heights.is_empty() { 8 } else { 18 };
        charge(|| counts + bit_grids * bit_bytes(layout.rect()))?;
        let mut fog = Fog::new(layout, u8::try_from(explored.len()).unwrap_or(0))?;
        fog.set_walls(|coord| is_set(&walls, layout.index_unchecked(coord).get()));
        for (coord, height) in layout.coords().zip(heights) {
            fog.visibility.terrain.set_height(coord, height);
        }
        for (from, with) in sharing.into_iter().flatten() {
            fog.share_vision(from, with, true)?;
        }
        for (grid, explored) in fog.visibility.teams.iter_mut().zip(&explored) {
            let sectors = grid.as_mut_slice().iter_mut().enumerate();
            sectors.for_each(|(number, sector)| sector.state = is_set(explored, number).into());
        }
        let mut next_heights = viewer_heights.iter().flatten().copied();
        fog.viewers = viewers.load(|id, viewer| {
            fog.check(&viewer)?;
            let state = fog.visibility.add_viewer(id, viewer, next_heights.next().unwrap_or(0));
            // One view is no larger than the scratch, so it can be paid for afterwards. Paying for
            // each team that gets it limits the time too.
            let teams = (0..fog.teams()).filter(|&team| fog.shares_vision(viewer.team, team));
            let rect = fog.visibility.seen[slot(id) as usize].rect;
            charge(|| teams.count() as u64 * bit_bytes(rect)).map(|()| state)
        })?;
        require(
            viewer_heights.is_none_or(|heights| heights.len() == fog.len()),
            "the fog does not have one height for each viewer",
        )?;
        Ok(fog)
    }
}
