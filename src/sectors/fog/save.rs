//! Saving the fog. What is visible follows from the viewers and the walls, and is worked out again.

use super::{Fog, Sight, Viewer, ViewerId};
use crate::support::handles::SavedHandles;
use crate::support::save::{Version, require, save_through};
use crate::{Error, Layout};

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    version: Version,
    layout: Layout,
    walls: Bits,
    /// For each team.
    explored: Vec<Bits>,
    viewers: SavedHandles<ViewerId, Viewer>,
}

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

save_through!([] Fog as Saved);

impl Fog {
    fn save(&self) -> Saved {
        let teams = self.views.teams.iter().map(|grid| grid.as_slice().iter());
        Saved {
            version: Version,
            layout: self.layout(),
            walls: pack(self.layout().coords().map(|coord| self.is_wall(coord))),
            explored: teams
                .map(|team| pack(team.map(|sector| sector.sight() != Sight::Unseen)))
                .collect(),
            viewers: self.viewers.save(|_, eye| eye.viewer),
        }
    }
}

impl Saved {
    fn load(self) -> Result<Fog, Error> {
        let Self { layout, walls, explored, viewers, .. } = self;
        let fits = |bits: &Bits| bits.len() == layout.sector_count().div_ceil(8);
        require(fits(&walls) && explored.iter().all(fits), "the fog's maps do not fit its layout")?;
        let mut fog = Fog::new(layout, u8::try_from(explored.len()).unwrap_or(0))?;
        fog.set_walls(|coord| is_set(&walls, layout.number(coord).get()));
        for (grid, explored) in fog.views.teams.iter_mut().zip(&explored) {
            let sectors = grid.as_mut_slice().iter_mut().enumerate();
            sectors.for_each(|(number, sector)| sector.state = is_set(explored, number).into());
        }
        fog.viewers = viewers
            .load(|id, viewer| fog.check(&viewer).map(|()| fog.views.open_eye(id, viewer)))?;
        Ok(fog)
    }
}
