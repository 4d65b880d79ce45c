//! For each sector, which of its 8 neighbours are walls, and which are much dearer. Most agents learn
//! from one read that none is.

use crate::grid::{Coord, Rect};
use crate::movement::crowd::settings::AVOIDED_COST;
use crate::movement::crowd::storage::Seen;
use crate::movement::nav_grid::NavGrid;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::simd::Vec2Lanes;
use fearless_simd::prelude::*;
use glam::Vec2;

pub(crate) struct WallMasks {
    last: Coord,
    /// The bits of `Seen::WALLS` and `Seen::DEAR_GROUND`.
    masks: Vec<u16>,
}

reusing_clone!([] WallMasks { last, masks });

impl WallMasks {
    pub fn new(map: &NavGrid) -> Self {
        let all = map.layout().rect();
        let mut masks =
            Self { last: Coord::new(all.right, all.top), masks: vec![0; all.area() as usize] };
        masks.update(map, all);
        masks
    }

    /// Follows a change to these sectors.
    pub fn update(&mut self, map: &NavGrid, sectors: Rect) {
        let costs = map.config_space_of_width(1).walls.0;
        sectors.grown(1).intersection(&costs.rect).coords().for_each(|at| {
            let (around, dear) =
                (costs.around(costs.index_of(at)), u16::from(costs[at]) * AVOIDED_COST);
            let bits = |test: &dyn Fn(u16) -> bool| {
                (0..8).fold(0, |mask, way| mask | u8::from(test(around[way].into())) << way)
            };
            let mask = u16::from_le_bytes([
                bits(&|cost| cost == 0),
                bits(&|cost| cost >= dear && dear > 0),
            ]);
            self.masks[(at.y * (self.last.x + 1) + at.x) as usize] = mask;
        });
    }

    /// The position is in sectors.
    #[inline(always)]
    pub fn at(&self, position: Vec2) -> Seen {
        let x = (position.x as i32).max(0).min(self.last.x);
        let y = (position.y as i32).max(0).min(self.last.y);
        Seen(self.masks[(y * (self.last.x + 1) + x) as usize].into())
    }

    /// [`Self::at`] for each lane.
    #[inline(always)]
    pub fn at_each<S: Simd>(&self, positions: Vec2Lanes<S>) -> S::u32s {
        let within = |at: S::f32s, last: i32| at.to_int::<S::i32s>().max(0).min(last);
        let indices =
            within(positions.y, self.last.y) * (self.last.x + 1) + within(positions.x, self.last.x);
        let mut masks: S::u32s = indices.bitcast();
        masks.as_mut_slice().iter_mut().for_each(|mask| *mask = self.masks[*mask as usize].into());
        masks
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.masks)
    }
}
