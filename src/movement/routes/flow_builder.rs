//! Filling a flow tile from what a search knows of its portals.

use super::fast_marching::Marcher;
use super::flow_tile::{Cell, FlowTile};
use super::portal::Portal;
use super::portal_search::{Node, PortalSearch, SearchContext};
use super::terrain::Terrain;
use crate::grid::Coord;
use crate::movement::nav_grid::{TILE, corner_of, corner_of_tile, tile_of};
use crate::support::float::{greater, lesser};

/// Fills each region of a tile whose portals are all closed, and the region of `block` in any case.
pub(super) fn build_flow(
    context: &mut SearchContext,
    search: &PortalSearch,
    block: Coord,
    flow: &mut FlowTile,
) {
    let (SearchContext { terrain, graph, marcher, budget, .. }, tile) = (context, tile_of(block));
    let portals = graph.get(terrain, tile, marcher, budget).0.as_slice();
    let region = |block| 1u128 << (terrain.space.blocks.region_of(block) % 128);
    let region_of = |portal: &Portal| region(portal.inside(tile, portal.centre));
    let is_open = |portal: &&Portal| search.closed(tile, portal).is_none();
    let unfinished = portals.iter().filter(is_open).fold(0, |all, portal| all | region_of(portal));
    let unfinished = unfinished & !region(block);
    let closed = portals.iter().filter(|portal| region_of(portal) & unfinished == 0);
    let closed = closed.filter_map(|portal| {
        let number = search.closed(tile, portal)?;
        Some((portal, number, &search.nodes[number as usize]))
    });
    let entries = closed.clone().filter(|(_, _, node)| tile_of(node.block) == tile);
    let exits = closed.filter(|(_, _, node)| tile_of(node.block) != tile);
    let goals =
        || search.goals_in(tile).map(|number| (number, search.nodes[number as usize].block));

    // Costs start from the cheapest seed, where floats are finest.
    let least = exits.clone().fold(f32::INFINITY, |least, (_, _, node)| lesser(node.cost, least));
    let base = if goals().next().is_some() { 0.0 } else { least - 4096.0 };
    marcher.load(terrain, tile);
    let mut limit = f32::INFINITY;
    loop {
        marcher.reset();
        for (number, block) in goals().filter(|&(_, block)| region(block) & unfinished == 0) {
            marcher.add_seed(block, 0.0, 0.0, number);
        }
        for (portal, number, node) in exits.clone() {
            let is_cheapest = |(other, _, rival): (&Portal, u32, &Node)| {
                region_of(other) != region_of(portal) || rival.cost >= node.cost
            };
            if node.cost < limit || exits.clone().all(is_cheapest) {
                seed_exit(marcher, terrain, search, (tile, portal), number, base);
            }
        }
        **budget -= i64::from(marcher.march());
        // Whoever enters must leave by a cheaper portal, or could go round in a loop. Where that
        // fails, the dearest exits are given up.
        let mut lower = limit;
        for (portal, _, node) in entries.clone() {
            for offset in portal.start..portal.end {
                let Some((_, way)) = marcher.get(portal.inside(tile, offset)) else { continue };
                let exit = search.nodes[way.seed as usize].cost;
                lower = if exit >= node.cost && exit > 0.0 { lesser(exit, lower) } else { lower };
            }
        }
        if lower == std::mem::replace(&mut limit, lower) {
            return copy_cells(marcher, search, tile, flow);
        }
    }
}

/// Along an exit, costs rise with the distance from its anchor, so that the flow crosses it at the
/// anchor's angle.
fn seed_exit(
    marcher: &mut Marcher,
    terrain: &Terrain,
    search: &PortalSearch,
    (tile, portal): (Coord, &Portal),
    number: u32,
    base: f32,
) {
    let node = &search.nodes[number as usize];
    let anchor = corner_of(search.nodes[node.anchor as usize].block);
    let (ground, cost_there) =
        (terrain.space.blocks.costs.get(node.block), terrain.cost(node.block));
    for offset in portal.start..portal.end {
        let block = portal.outside(tile, offset);
        let further = corner_of(block).distance(anchor) - corner_of(node.block).distance(anchor);
        let surcharge = f32::from(terrain.cost(block).saturating_sub(cost_there))
            * f32::from(offset.abs_diff(portal.centre));
        let cost = node.cost - greater(base, 0.0) + further as f32 * f32::from(ground) + surcharge;
        marcher.add_seed(block, greater(cost, 0.0), node.length + further as f32, number);
    }
}

fn copy_cells(marcher: &Marcher, search: &PortalSearch, tile: Coord, flow: &mut FlowTile) {
    let corner = corner_of_tile(tile);
    for (index, cell) in (0..).zip(&mut flow.0) {
        let block = Coord::new(corner.x + index % TILE, corner.y + index / TILE);
        *cell = marcher.get(block).map_or(Cell::NO_WAY, |(_, way)| Cell {
            length: way.length,
            direction: (way.direction * 127.0).to_array().map(|part| part as i8),
            goal: search.nodes[way.seed as usize].goal,
        });
    }
}
