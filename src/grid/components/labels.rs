//! All the tiles of a grid, and the ways from one region to the next.

use super::tile::{Region, SIDE, Tile, within_tile};
use crate::grid::coord::Coord;
use crate::grid::lattice::{Lattice, SectorShape};
use crate::grid::rect::Rect;
use crate::grid::tiles::{Tiling, sectors_of_tile, tile_of};
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use crate::support::work;

/// When more tiles of a sparse grid come or go than this, sorting them all beats moving the others.
const FEW_TILES: usize = 32;

pub(super) struct Labels {
    pub lattice: Lattice,
    /// Those of a layout row by row, or those of a sparse grid in any order.
    pub tiles: Vec<Tile>,
    /// For a sparse grid, where each tile is that has an open sector.
    indices: ReusedMap<Coord, u32>,
    /// For a sparse grid, those tiles' keys in order.
    keys: Vec<u64>,
    /// For a sparse grid, where the tiles are that have emptied, and may be used again.
    spare: Vec<u32>,
}

reusing_clone!([] Labels { lattice, tiles, indices, keys, spare });

/// A tile's index, and the label of one of its regions.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RegionKey {
    pub tile: u32,
    pub label: u8,
}

/// A number that sorts as the tile's coordinate does.
#[inline(always)]
pub(super) fn key_of(tile: Coord) -> u64 {
    pack((tile.y ^ i32::MIN) as u32, (tile.x ^ i32::MIN) as u32)
}

#[inline(always)]
pub(super) fn tile_with_key(key: u64) -> Coord {
    Coord::new(key as i32 ^ i32::MIN, (key >> 32) as i32 ^ i32::MIN)
}

impl Labels {
    /// All closed.
    #[inline]
    pub fn new(lattice: Lattice) -> Self {
        let tiling = Tiling::of(lattice.rect);
        let count = if lattice.is_endless() { 0 } else { tiling.count() };
        let tiles = (0..count).map(|index| Tile::new(tiling.tile_at(index))).collect();
        Self { lattice, tiles, indices: ReusedMap::default(), keys: Vec::new(), spare: Vec::new() }
    }

    /// Where a tile of the lattice is, if it is kept.
    #[inline(always)]
    pub fn index_of(&self, tile: Coord) -> Option<usize> {
        if self.lattice.is_endless() {
            return self.sparse_index_of(tile);
        }
        Some(Tiling::of(self.lattice.rect).index_of(tile))
    }

    #[inline(never)]
    fn sparse_index_of(&self, tile: Coord) -> Option<usize> {
        self.indices.get(&tile).map(|&index| index as usize)
    }

    /// Keeps a new tile of a sparse grid. It is not in order until [`Self::tidy`].
    #[inline(never)]
    pub fn add_tile(&mut self, tile: Coord) -> usize {
        let index = self.spare.pop().unwrap_or_else(|| {
            self.tiles.push(Tile::new(tile));
            self.tiles.len() as u32 - 1
        });
        self.tiles[index as usize].at = tile;
        self.indices.insert(tile, index);
        index as usize
    }

    /// The tile of any coordinate, and the sector that the coordinate names.
    #[inline(always)]
    pub fn tile_over(&self, at: Coord) -> Option<(usize, Coord)> {
        let Rect { left, right, top, .. } = self.lattice.rect;
        if left == 0 && at.x as u32 <= right as u32 && at.y as u32 <= top as u32 {
            return Some((Tiling::of(self.lattice.rect).index_of(tile_of(at)), at));
        }
        self.tile_elsewhere(at)
    }

    /// [`Self::tile_over`], for a coordinate that is not within a layout.
    #[inline(never)]
    fn tile_elsewhere(&self, at: Coord) -> Option<(usize, Coord)> {
        let at = self.lattice.resolve(at)?;
        Some((self.index_of(tile_of(at))?, at))
    }

    /// The region at an offset from a sector, if that one is open.
    #[inline]
    pub fn region_beside(&self, at: Coord, offset: [i32; 2]) -> Option<RegionKey> {
        let (tile, near) = self.tile_over(at.checked_add(offset)?)?;
        Some(RegionKey { tile: tile as u32, label: self.tiles[tile].label(near) })
            .filter(|key| key.label != 0)
    }

    #[inline(always)]
    pub fn region_mut(&mut self, RegionKey { tile, label }: RegionKey) -> &mut Region {
        &mut self.tiles[tile as usize].regions[usize::from(label) - 1]
    }

    /// Lists the regions that share a side with this one across the edge of its tile, some of them
    /// more than once.
    #[inline]
    pub fn list_exits(&self, region: RegionKey, exits: &mut Vec<RegionKey>) {
        work::add(4 * SIDE);
        exits.clear();
        let mut add = |exit: RegionKey| {
            if exit.label != 0 && exits.last() != Some(&exit) {
                exits.push(exit);
            }
        };
        let own = &self.tiles[region.tile as usize];
        let rect = sectors_of_tile(own.at, &self.lattice.rect);
        let Rect { left, right, bottom, top } = rect;
        let edges = [
            (Rect { left: right, ..rect }, [1, 0]),
            (Rect { bottom: top, ..rect }, [0, 1]),
            (Rect { right: left, ..rect }, [-1, 0]),
            (Rect { top: bottom, ..rect }, [0, -1]),
        ];
        for (edge, outwards) in edges {
            let first = Coord::new(edge.left, edge.bottom);
            let Some(facing) = self.lattice.step(first, outwards) else { continue };
            let Some(tile) = self.index_of(tile_of(facing)) else { continue };
            let (other, along) =
                (&self.tiles[tile], Coord::new(outwards[1].abs(), outwards[0].abs()));
            for steps in 0..edge.area() as i32 {
                let at = first + along * steps;
                if own.label(at) != region.label {
                    continue;
                }
                add(RegionKey { tile: tile as u32, label: other.label(facing + along * steps) });
                // A hexagon has the four sides of a square, and two more that are diagonal.
                if self.lattice.shape != SectorShape::Square {
                    let leaves = |&&[x, y]: &&[i32; 2]| x * y != 0 && !rect.contains(at + [x, y]);
                    let diagonals = self.lattice.shape.sides(at).iter().filter(leaves);
                    diagonals.filter_map(|&by| self.region_beside(at, by)).for_each(&mut add);
                }
            }
        }
    }

    /// The region that a sector can join or leave with no change to any connection or label, if
    /// that is plain from the sectors around it.
    #[inline]
    pub fn region_around(&self, at: Coord) -> Option<RegionKey> {
        let Lattice { shape, rect, wraps } = self.lattice;
        // On a narrow world, the sectors beyond a seam may be the same ones again.
        if wraps != [false; 2] && !rect.grown(-1).contains(at) {
            return None;
        }
        let (tile, (x, y)) = (self.index_of(tile_of(at))?, within_tile(at));
        let (mut open, mut open_in_tile, mut earlier) = (0, 0, 0);
        for (way, &offset @ [across, up]) in shape.offsets(at).iter().enumerate() {
            let (x, y) =
                (x.wrapping_add_signed(across as isize), y.wrapping_add_signed(up as isize));
            if x >= SIDE || y >= SIDE {
                open |= u32::from(self.region_beside(at, offset).is_some()) << way;
                continue;
            }
            let label = self.tiles[tile].labels[y][x];
            open_in_tile |= u32::from(label != 0) << way;
            if label != 0 && way < shape.side_count() && (up, across) < (0, 0) {
                earlier = label;
            }
        }
        (earlier != 0 && is_one_arc(shape, open_in_tile) && is_one_arc(shape, open | open_in_tile))
            .then_some(RegionKey { tile: tile as u32, label: earlier })
    }

    /// After these tiles of a sparse grid have changed, drops those that are empty, and puts the new
    /// ones in order.
    #[inline]
    pub fn tidy(&mut self, changed: &[u64]) {
        let are_few = changed.len() <= FEW_TILES;
        for &key in changed {
            let Some(index) = self.index_of(tile_with_key(key)) else { continue };
            let is_empty = self.tiles[index].regions.is_empty();
            if is_empty {
                self.indices.remove(&self.tiles[index].at);
                self.spare.push(index as u32);
            }
            match self.keys.binary_search(&key) {
                Ok(place) if are_few && is_empty => _ = self.keys.remove(place),
                Err(place) if are_few && !is_empty => self.keys.insert(place, key),
                _ => {}
            }
        }
        if !are_few {
            self.keys.clear();
            self.keys.extend(self.indices.keys().map(|&tile| key_of(tile)));
            sort_keys(&mut self.keys);
        }
    }

    /// The tiles within a rectangle of them, row by row.
    #[inline]
    pub fn tiles_in(&self, rect: Rect) -> impl Iterator<Item = &Tile> + Clone {
        let (low, high) = (Coord::new(rect.left, rect.bottom), Coord::new(rect.right, rect.top));
        let first = self.keys.partition_point(|&key| key < key_of(low));
        let sparse = self.keys[first..].iter().map(|&key| tile_with_key(key));
        let sparse = sparse.take_while(move |&at| at <= high).filter(move |&at| rect.contains(at));
        let dense = if self.lattice.is_endless() { Rect::EMPTY } else { rect };
        dense.coords().chain(sparse).filter_map(|at| Some(&self.tiles[self.index_of(at)?]))
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let regions: usize = self.tiles.iter().map(|tile| bytes(&tile.regions)).sum();
        bytes(&self.tiles)
            + regions
            + self.indices.allocation_size()
            + bytes(&self.keys)
            + bytes(&self.spare)
    }
}

/// Takes a bit for each way to an open sector. Says whether those at the sides are connected to
/// each other round the middle one.
#[inline(always)]
fn is_one_arc(shape: SectorShape, open: u32) -> bool {
    let count = shape.side_count();
    let sides = open & ((1 << count) - 1);
    let corners = if shape == SectorShape::Square { open >> count } else { u32::MAX };
    let joined_to_next = (sides >> 1 | sides << (count - 1)) & corners;
    let ends = sides & !joined_to_next;
    ends & ends.wrapping_sub(1) == 0
}
