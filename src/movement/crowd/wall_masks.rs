//! For each sector, a bit for each of its 8 neighbours that is a wall, in the order of
//! `NEIGHBOUR_OFFSETS`. Most agents learn from one read that none is near.

use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::NavGrid;
use crate::support::memory::{bytes, reusing_clone};
use glam::Vec2;

pub(super) struct WallMasks {
    last: Coord,
    masks: Vec<u8>,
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
            let around = costs.around(costs.index_of(at));
            let mask = (0..8).fold(0, |mask, way| mask | u8::from(around[way] == 0) << way);
            self.masks[(at.y * (self.last.x + 1) + at.x) as usize] = mask;
        });
    }

    /// The position is in sectors.
    #[inline(always)]
    pub fn at(&self, position: Vec2) -> u8 {
        let x = (position.x as i32).max(0).min(self.last.x);
        let y = (position.y as i32).max(0).min(self.last.y);
        self.masks[(y * (self.last.x + 1) + x) as usize]
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.masks)
    }
}
