//! Saving the fog. What is visible follows from the viewers and the walls, and is worked out again.

use super::fog_of_war::Fog;
use super::sector::Sight;
use super::viewer::{Viewer, ViewerId};
use crate::error::Error;
use crate::grid::{Layout, Rect};
use crate::support::arena::{SavedArena, slot};
use crate::support::save::{Version, charge, require, save_fields, save_through};

struct SavedFog {
    version: Version,
    layout: Layout,
    walls: Bits,
    /// For each team.
    explored: Vec<Bits>,
    viewers: SavedArena<ViewerId, Viewer>,
}

save_fields!([] SavedFog as "Saved" {
    "version" => version,
    "layout" => layout,
    "walls" => walls,
    "explored" => explored,
    "viewers" => viewers,
});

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
        SavedFog {
            version: Version,
            layout: self.layout(),
            walls: pack(self.layout().coords().map(|coord| self.is_wall(coord))),
            explored: teams
                .map(|team| pack(team.map(|sector| sector.sight() != Sight::Unseen)))
                .collect(),
            viewers: self.viewers.save(|_, state| state.viewer),
        }
    }
}

impl SavedFog {
    #[inline]
    fn load(self) -> Result<Fog, Error> {
        let Self { layout, walls, explored, viewers, .. } = self;
        let fits = |bits: &Bits| bits.len() == layout.sector_count().div_ceil(8);
        require(fits(&walls) && explored.iter().all(fits), "the fog's maps do not fit its layout")?;
        // A count for each team and sector, and the bits of the walls and of the scratch.
        let counts = 4 * explored.len() as u64 * layout.sector_count() as u64;
        charge(|| counts + 8 * bit_bytes(layout.rect()))?;
        let mut fog = Fog::new(layout, u8::try_from(explored.len()).unwrap_or(0))?;
        fog.set_walls(|coord| is_set(&walls, layout.index_unchecked(coord).get()));
        for (grid, explored) in fog.visibility.teams.iter_mut().zip(&explored) {
            let sectors = grid.as_mut_slice().iter_mut().enumerate();
            sectors.for_each(|(number, sector)| sector.state = is_set(explored, number).into());
        }
        fog.viewers = viewers.load(|id, viewer| {
            fog.check(&viewer)?;
            let state = fog.visibility.add_viewer(id, viewer);
            // One view is no larger than the scratch, so it can be paid for afterwards.
            charge(|| bit_bytes(fog.visibility.seen[slot(id) as usize].rect)).map(|()| state)
        })?;
        Ok(fog)
    }
}
