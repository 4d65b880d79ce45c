//! Walls, in a `Grid<bool>` with a sector for each tile. They stop feet, sight and shots.

use sectorgrid::{Error, SectorKey, movement::NavGrid, prelude::*};

#[derive(Clone, Debug)]
pub struct Terrain {
    pub(super) walls: Grid<bool>,
}

impl Terrain {
    /// From rows that run from the top down, where `true` is a wall.
    pub fn new<'a>(size: [u32; 2], rows: impl Iterator<Item = &'a [bool]>) -> Result<Self, Error> {
        let tiles = Layout::new([0.0; 2], [1.0; 2], size)?;
        Ok(Self { walls: Grid::from_rows(tiles, rows.map(|row| row.iter().copied()))? })
    }

    /// The same walls, for units up to this radius to find their way among.
    pub(super) fn to_map(&self, max_radius: f32) -> Result<NavGrid, Error> {
        NavGrid::from_fn(self.tiles(), max_radius, |tile| u8::from(!self.walls[tile]))
    }

    pub fn tiles(&self) -> Layout {
        self.walls.layout()
    }

    /// Beyond the map, all is wall.
    pub fn is_open(&self, tile: impl SectorKey) -> bool {
        self.walls.get(tile) == Some(&false)
    }

    pub fn open_tiles(&self) -> impl Iterator<Item = Coord> {
        self.walls.iter().filter(|&(_, &is_wall)| !is_wall).map(|(tile, _)| tile)
    }

    /// The part of a ray before its first wall.
    pub fn stop(&self, ray: Ray2) -> Ray2 {
        self.walls.first_wall(ray, |&is_wall| is_wall).map_or(ray, |wall| ray.up_to(wall.enter))
    }

    pub fn is_clear(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> bool {
        self.walls.line_of_sight(from, to, |&is_wall| is_wall)
    }
}
