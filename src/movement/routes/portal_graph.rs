//! The cost between each two portals of a tile, on one surface.
//!
//! A tile is worked out when a search first reaches it, and again after it changes. That depends
//! only on the terrain, so a save leaves it out. It keeps which tiles have been charged to a
//! budget, since that decides how far a search gets in a step.

use super::fast_marching::Marcher;
use super::portal::Portals;
use super::terrain::Terrain;
use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{Segment, TILE, Tiling, corner_of};
use crate::support::memory::{bytes, reusing_clone};
use glam::DVec2;

/// The cost is infinite between portals that the tile does not join.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub cost: f32,
    pub length: f32,
}

const NO_EDGE: Edge = Edge { cost: f32::INFINITY, length: 0.0 };

#[derive(Clone, Copy, Default)]
pub(super) struct GraphTile {
    pub is_charged: bool,
    is_built: bool,
    /// [`Terrain::even_cost`], once it has been asked for.
    even_cost: Option<Option<u8>>,
    portals: Portals,
    /// Where its square table starts among the edges, and how much room it has there.
    first_edge: u32,
    room: u32,
}

pub(super) struct PortalGraph {
    pub tiling: Tiling,
    pub tiles: Vec<GraphTile>,
    edges: Vec<Edge>,
}

reusing_clone!([] PortalGraph { tiling, tiles, edges });

impl PortalGraph {
    pub fn new(tiling: Tiling) -> Self {
        // Room for a map of open tiles, so that walking into new ones does not allocate.
        let edges = Vec::with_capacity(64 * tiling.count().min(4096));
        Self { tiling, tiles: vec![GraphTile::default(); tiling.count()], edges }
    }

    pub fn invalidate(&mut self, tiles: Rect) {
        for tile in tiles.coords() {
            let entry = &mut self.tiles[self.tiling.index_of(tile)];
            (entry.is_charged, entry.is_built, entry.even_cost) = (false, false, None);
        }
    }

    fn even_cost(&mut self, terrain: &Terrain, tile: Coord) -> Option<u8> {
        let entry = &mut self.tiles[self.tiling.index_of(tile)];
        *entry.even_cost.get_or_insert_with(|| terrain.even_cost(tile))
    }

    /// Whether all the ground between any block of a tile and a position is the cheapest.
    pub fn is_open_between(&mut self, terrain: &Terrain, tile: Coord, to: DVec2) -> bool {
        let (from, to) = (corner_of(tile) + 0.5, (to - terrain.space.inset()) / f64::from(TILE));
        let (all, cheapest) = (self.tiling.all(), Some(terrain.space.cheapest));
        Segment::new(from, to - from).lines(0.499).all(|(line, _)| {
            line.intersection(&all).coords().all(|tile| self.even_cost(terrain, tile) == cheapest)
        })
    }

    /// A tile's portals, and for each in turn its edges to all of them.
    pub fn get(
        &mut self,
        terrain: &Terrain,
        tile: Coord,
        marcher: &mut Marcher,
        budget: &mut i64,
    ) -> (&Portals, &[Edge]) {
        let index = self.tiling.index_of(tile);
        if !self.tiles[index].is_built {
            self.build(terrain, tile, marcher);
        }
        let entry = &mut self.tiles[index];
        let count = entry.portals.as_slice().len();
        if !std::mem::replace(&mut entry.is_charged, true) {
            let is_even = entry.even_cost.flatten().is_some();
            *budget -= if is_even { 32 } else { i64::from(TILE * TILE) * count as i64 };
        }
        (&entry.portals, &self.edges[entry.first_edge as usize..][..count * count])
    }

    fn build(&mut self, terrain: &Terrain, tile: Coord, marcher: &mut Marcher) {
        let even_cost = self.even_cost(terrain, tile);
        let entry = &mut self.tiles[self.tiling.index_of(tile)];
        (entry.portals, entry.is_built) = (Portals::find(terrain, tile), true);
        let (portals, count) = (entry.portals.as_slice(), entry.portals.as_slice().len());
        if count * count > entry.room as usize {
            // Doubling bounds the room that a tile leaves behind as it gains portals.
            entry.room = (count as u32 * count as u32).next_power_of_two();
            entry.first_edge = self.edges.len() as u32;
            self.edges.resize(self.edges.len() + entry.room as usize, NO_EDGE);
        }
        let edges = &mut self.edges[entry.first_edge as usize..];
        if even_cost.is_none() {
            marcher.load(terrain, tile);
        }
        for (from, portal) in portals.iter().enumerate() {
            let start = portal.outside(tile, portal.centre);
            edges[from * count + from] = NO_EDGE;
            if even_cost.is_none() && from + 1 < count {
                marcher.reset();
                marcher.add_seed(start, 0.0, 0.0, 0);
                marcher.march();
            }
            for (to, portal) in portals.iter().enumerate().skip(from + 1) {
                let end = portal.inside(tile, portal.centre);
                let edge = match even_cost {
                    Some(ground) => {
                        let length = corner_of(start).distance(corner_of(end)) as f32;
                        Edge { cost: f32::from(ground) * length, length }
                    }
                    None => marcher
                        .get(end)
                        .map_or(NO_EDGE, |(cost, way)| Edge { cost, length: way.length }),
                };
                (edges[from * count + to], edges[to * count + from]) = (edge, edge);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.tiles) + bytes(&self.edges)
    }
}
