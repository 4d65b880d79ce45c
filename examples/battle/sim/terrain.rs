//! Walls, in a `Grid<bool>` with a sector for each tile. They stop feet, sight and shots.

use glam::{Vec2, Vec2Swizzles};
use sectorgrid::{Error, SectorKey, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terrain {
    walls: Grid<bool>,
    /// The tiles with no wall on or beside them, where a unit may stray from its route.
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

    pub fn tiles(&self) -> Layout {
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

    /// Moves a disc that is less than a tile wide out of any wall that it dents.
    pub fn clear_of_walls(&self, mut centre: Vec2, radius: f32) -> Vec2 {
        if self.is_in_the_open(centre) {
            return centre;
        }
        for corner in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
            let tile = (centre + Vec2::from(corner) * radius).floor();
            if self.walls.sector_at(tile) != Some(&false)
                && let Some(dent) =
                    Contact2::between(Aabb2::new(tile, tile + 1.0), Disc::new(centre, radius))
            {
                centre += Vec2::from(dent.normal) * dent.depth;
            }
        }
        centre
    }

    /// The walls as a few long boxes, and four more that fence the map in.
    pub fn wall_boxes(&self) -> Vec<Aabb2> {
        let size = Vec2::from(self.tiles().bounds().size());
        let mut boxes = Vec::new();
        for across in [Vec2::X, Vec2::Y] {
            boxes.push(Aabb2::new(-Vec2::ONE, (size + 1.0) * across.yx()));
            boxes.push(Aabb2::new((size + 1.0) * across - 1.0, size + 1.0));
        }
        let mut left = self.walls.clone();
        for Coord { x, y } in self.tiles().coords() {
            let is_left = |x: i32, y: i32| left.get([x, y]) == Some(&true);
            // A run goes as far along its row as it can, and then takes in the rows that match it.
            let columns = x..x + (x..).take_while(|&x| is_left(x, y)).count() as i32;
            if columns.is_empty() {
                continue;
            }
            let matches = |&y: &i32| columns.clone().all(|x| is_left(x, y));
            let top = y + (y..).take_while(matches).count() as i32;
            for row in y..top {
                columns.clone().for_each(|column| left[[column, row]] = false);
            }
            boxes.push(Aabb2::new([x as f32, y as f32], [columns.end as f32, top as f32]));
        }
        boxes
    }
}
