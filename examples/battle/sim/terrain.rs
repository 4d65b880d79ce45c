//! Walls, in a `Grid<bool>` with a sector for each tile. They stop feet, sight and shots.

use glam::Vec2;
use sectorgrid::{Error, SectorKey, prelude::*};

#[derive(Clone, Debug)]
pub struct Terrain {
    walls: Grid<bool>,
}

impl Terrain {
    /// From rows that run from the top down, where `true` is a wall.
    pub fn new<'a>(size: [u32; 2], rows: impl Iterator<Item = &'a [bool]>) -> Result<Self, Error> {
        let tiles = Layout::new(Vec2::ZERO, Vec2::ONE, size)?;
        Ok(Self { walls: Grid::from_rows(tiles, rows.map(|row| row.iter().copied()))? })
    }

    pub fn tiles(&self) -> &Layout {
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
        self.first_wall(ray).map_or(ray, |distance| ray.up_to(distance))
    }

    pub fn is_clear(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> bool {
        self.first_wall(Ray2::between(from, to)).is_none()
    }

    /// Where a step of less than a tile ends, for a body that is less than a tile wide. Taking one
    /// axis at a time lets it slide along a wall and into a door.
    pub fn slide(&self, mut position: Vec2, step: Vec2, radius: f32) -> Vec2 {
        for part in [step * Vec2::X, step * Vec2::Y] {
            if self.has_room(position + part, radius) {
                position += part;
            }
        }
        position
    }

    /// Whether the corners of a square are all on open ground.
    pub fn has_room(&self, centre: Vec2, radius: f32) -> bool {
        let (low, high) = (centre - radius, centre + radius);
        let corners = [[low.x, low.y], [high.x, low.y], [low.x, high.y], [high.x, high.y]];
        corners.into_iter().all(|corner| self.is_open(corner))
    }

    fn first_wall(&self, ray: Ray2) -> Option<f32> {
        self.walls.trace(ray).find(|&(_, &is_wall)| is_wall).map(|(step, _)| step.enter)
    }
}
