//! Walls, in a `Grid<bool>` with a sector for each tile. They stop feet, sight and shots.

use glam::Vec2;
use sectorgrid::{Error, SectorKey, prelude::*};

#[derive(Clone, Debug)]
pub struct Terrain {
    walls: Grid<bool>,
    /// The tiles with no wall on or beside them, where most steps need no other test.
    in_the_open: Grid<bool>,
}

impl Terrain {
    /// From rows that run from the top down, where `true` is a wall.
    pub fn new<'a>(size: [u32; 2], rows: impl Iterator<Item = &'a [bool]>) -> Result<Self, Error> {
        let tiles = Layout::new(Vec2::ZERO, Vec2::ONE, size)?;
        let walls = Grid::from_rows(tiles, rows.map(|row| row.iter().copied()))?;
        let in_the_open = Grid::from_fn(tiles, |tile| {
            tile.neighbours8().chain([tile]).all(|near| walls.get(near) == Some(&false))
        });
        Ok(Self { walls, in_the_open })
    }

    pub fn tiles(&self) -> &Layout {
        self.walls.layout()
    }

    /// Beyond the map, all is wall.
    pub fn is_open(&self, tile: impl SectorKey) -> bool {
        self.walls.get(tile) == Some(&false)
    }

    /// Whether every wall is at least a tile away.
    pub fn is_in_the_open(&self, position: Vec2) -> bool {
        self.in_the_open.sector_at(position) == Some(&true)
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

    /// Where a step of less than a tile ends, for a body that is less than a tile wide. Taking one
    /// axis at a time lets it slide along a wall and into a door.
    pub fn slide(&self, mut position: Vec2, step: Vec2, radius: f32) -> Vec2 {
        // Short of a whole tile, to allow for rounding.
        if step.abs().max_element() + radius < 0.98 && self.is_in_the_open(position) {
            return position + step;
        }
        for part in [step * Vec2::X, step * Vec2::Y] {
            if self.has_room(position + part, radius) {
                position += part;
            }
        }
        position
    }

    /// Whether the corners of a square are all on open ground.
    fn has_room(&self, centre: Vec2, radius: f32) -> bool {
        let (low, high) = (centre - radius, centre + radius);
        let corners = [[low.x, low.y], [high.x, low.y], [low.x, high.y], [high.x, high.y]];
        corners.into_iter().all(|corner| self.is_open(corner))
    }
}
