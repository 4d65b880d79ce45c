//! Saving the routes under way, so that a loaded crowd takes the same steps.
//!
//! All of it could be planned again, at the cost of a few steps. So a later format that routes
//! differently can read this part and drop it.

use super::destination::{Destination, Goal, GoalKind, MAX_GOALS};
use super::flow_tile::{Cell, FlowTile, TILE_AREA};
use super::portal_search::{GOAL, Node, PortalSearch};
use super::route::Route;
use super::router::{Router, graph_of};
use super::tile_cache::{CachedTile, Flow};
use super::tolls::TileTolls;
use crate::error::Error;
use crate::geometry::check_point;
use crate::grid::Coord;
use crate::movement::nav_grid::{NavGrid, TILE, tile_of};
use crate::support::save::{Exact, charge, require, save_fields};
use hashbrown::HashSet;

/// No count of steps is beyond this, so adding to one never overflows.
const MAX_STEP: u64 = 1 << 62;

/// A point, and its kind and width. The kind is 0 if it was given, 1 for a stand-in, 2 for one that
/// is kept, and 3 for one that is unused.
type SavedGoal = (Exact<[f32; 2]>, u8, u8);

/// The index of its block, its side and start and whether it is closed in one byte, its goal, its
/// cost with its length if that differs, and its anchor.
type SavedNode = (u32, u8, u16, (Exact<f32>, Option<Exact<f32>>), u32);

struct SavedRoute {
    width: u8,
    number: u32,
    /// Its version, its least version, and when it was last used.
    steps: [u64; 3],
    next_version: Option<(u64, bool)>,
    is_searching: bool,
    has_straight_tiles: bool,
    nodes: Vec<SavedNode>,
}

save_fields!([] SavedRoute as "Route" {
    "width" => width,
    "number" => number,
    "steps" => steps,
    "next_version" => next_version,
    "is_searching" => is_searching,
    "has_straight_tiles" => has_straight_tiles,
    "nodes" => nodes,
});

pub(crate) struct SavedDestination {
    goals: Vec<SavedGoal>,
    routes: Vec<SavedRoute>,
}

save_fields!([] SavedDestination as "Destination" { "goals" => goals, "routes" => routes });

/// A length, a direction and a goal.
type SavedCell = (Exact<f32>, [i8; 2], u16);

/// Its route and tile, its version and when it serves until and was renewed, and then either the
/// goal that it leads straight to, or its cells.
type SavedTile = ((u32, u32), [u64; 3], u16, Vec<SavedCell>);

pub(crate) struct SavedRouter {
    step: u64,
    last_route: u32,
    /// The tiles that have any, each with its tolls row by row.
    tolls: Vec<(u32, Vec<u8>)>,
    /// Each width, with the tiles of its graph that have been charged for.
    charged: Vec<(u8, Vec<u32>)>,
    tiles: Vec<SavedTile>,
}

save_fields!([] SavedRouter as "Router" {
    "step" => step,
    "last_route" => last_route,
    "tolls" => tolls,
    "charged" => charged,
    "tiles" => tiles,
});

#[inline]
fn check_width(map: &NavGrid, width: u8) -> Result<u8, Error> {
    let holds = (1..=map.width_for(map.max_radius()).unwrap_or(1)).contains(&width);
    require(holds, "a route has a width that its map lacks").map(|()| width)
}

#[inline]
fn check_steps(steps: [u64; 3]) -> Result<[u64; 3], Error> {
    require(steps.iter().all(|&step| step < MAX_STEP), "a count of steps is too high")
        .map(|()| steps)
}

impl Destination {
    #[inline]
    pub fn save(&self, map: &NavGrid, router: &Router) -> SavedDestination {
        let goals = self.goals.iter().map(|goal| match goal.kind {
            GoalKind::Given => (Exact(goal.point), 0, 0),
            GoalKind::StandIn(width) => (Exact(goal.point), 1, width),
            GoalKind::Kept(width) => (Exact(goal.point), 2, width),
            GoalKind::Unused => (Exact(goal.point), 3, 0),
        });
        let save_node = |node: &Node| {
            let portal = u8::from(node.is_closed) << 7 | node.side << 4 | node.start;
            let block = map.layout().index_unchecked(node.block).0;
            let length = (node.length != node.cost).then_some(Exact(node.length));
            (block, portal, node.goal, (Exact(node.cost), length), node.anchor)
        };
        let routes = self.routes.iter().map(|route| SavedRoute {
            width: route.width,
            number: route.number,
            steps: [route.version, route.least_version, route.used_at],
            next_version: route.next_version,
            is_searching: route.is_searching,
            has_straight_tiles: route.has_straight_tiles,
            nodes: router.searches[route.search].nodes.iter().map(save_node).collect(),
        });
        SavedDestination { goals: goals.collect(), routes: routes.collect() }
    }
}

impl SavedDestination {
    #[inline]
    pub fn load(self, map: &NavGrid, router: &mut Router) -> Result<Destination, Error> {
        let given = self.goals.iter().take_while(|&&(_, kind, _)| kind == 0).count();
        let fits = (1..=MAX_GOALS).contains(&given) && self.goals.len() <= 1 << 16;
        require(fits, "an order has no goal, or too many")?;
        let mut destination = Destination { given, ..Destination::default() };
        for (Exact(point), kind, width) in self.goals {
            check_point("goal", "position", point)?;
            let kind = match kind {
                0 if destination.goals.len() < given => GoalKind::Given,
                1 => GoalKind::StandIn(check_width(map, width)?),
                2 => GoalKind::Kept(check_width(map, width)?),
                _ => require(kind == 3, "a goal is of no known kind").map(|()| GoalKind::Unused)?,
            };
            destination.goals.push(Goal { point, kind });
        }
        for saved in self.routes {
            let [version, least_version, used_at] = check_steps(saved.steps)?;
            let search = router.searches.take();
            router.searches[search] = load_search(&saved.nodes, map)?;
            destination.routes.push(Route {
                width: check_width(map, saved.width)?,
                number: saved.number,
                version,
                least_version,
                next_version: saved.next_version,
                is_searching: saved.is_searching,
                has_straight_tiles: saved.has_straight_tiles,
                used_at,
                search,
            });
        }
        Ok(destination)
    }
}

#[inline]
fn load_search(nodes: &[SavedNode], map: &NavGrid) -> Result<PortalSearch, Error> {
    let (mut search, layout) = (PortalSearch::default(), map.layout());
    for &(index, portal, goal, (Exact(cost), length), anchor) in nodes {
        let length = length.map_or(cost, |length| length.0);
        let block =
            Coord::new((index % layout.columns()) as i32, (index / layout.columns()) as i32);
        let (is_closed, side, start) = (portal >> 7 == 1, portal >> 4 & 7, portal & 15);
        // A portal's block is on the border that it names, with more of the map beyond.
        let crosses =
            |across: Coord| layout.rect().contains(across) && tile_of(across) != tile_of(block);
        let holds = (index as usize) < layout.sector_count()
            && (side == GOAL && start == 0
                || side < GOAL && crosses(block.stepped(side.into(), 1)))
            && (0.0..1e18).contains(&cost)
            && length.abs() < 1e18
            && (anchor as usize) < nodes.len();
        require(holds, "a route's search does not fit its map")?;
        search.add(Node { block, side, start, is_closed, goal, cost, length, anchor });
    }
    Ok(search)
}

impl Router {
    #[inline]
    pub fn save<'a>(&self, destinations: impl Iterator<Item = &'a Destination>) -> SavedRouter {
        let all = || 0..self.tiling.count();
        let tolls = all()
            .map(|index| (index as u32, self.tolls(self.tiling.tile_at(index)).as_flattened()));
        let tolls = tolls.filter(|(_, tolls)| tolls.iter().any(|&toll| toll > 0));
        let charged = self.graphs.iter().zip(1..).filter_map(|(graph, width)| {
            let tiles = &graph.as_ref()?.tiles;
            Some((
                width,
                all().filter(|&index| tiles[index].is_charged).map(|index| index as u32).collect(),
            ))
        });
        let save_cell = |cell: &Cell| (Exact(cell.length), cell.direction, cell.goal);
        let save_tile = |(&key, tile): (_, &CachedTile)| {
            let steps = [tile.version, tile.serves_until, tile.renewed_at];
            match tile.flow {
                Flow::Straight(goal) => (key, steps, goal, Vec::new()),
                Flow::Field(place) => {
                    (key, steps, 0, self.cache.fields[place].0.iter().map(save_cell).collect())
                }
            }
        };
        // The tiles of a route that has ended are only waiting to expire.
        let routes = destinations.flat_map(|destination| &destination.routes);
        let numbers: HashSet<u32> = routes.map(|route| route.number).collect();
        let tiles = self.cache.tiles.iter().filter(|((route, _), _)| numbers.contains(route));
        let mut tiles: Vec<SavedTile> = tiles.map(save_tile).collect();
        tiles.sort_unstable_by_key(|tile| tile.0);
        SavedRouter {
            step: self.now,
            last_route: self.last_route,
            tolls: tolls.map(|(index, tolls)| (index, tolls.to_vec())).collect(),
            charged: charged.collect(),
            tiles,
        }
    }
}

impl SavedRouter {
    #[inline]
    pub fn load(self, map: &NavGrid) -> Result<Router, Error> {
        const FAULT: &str = "a tile of its routes does not fit its map";
        let mut router = Router::new(map);
        let (tiling, count) = (router.tiling, router.tiling.count() as u32);
        (router.now, router.last_route) = (check_steps([self.step; 3])?[0], self.last_route);
        for (index, saved) in self.tolls {
            require(index < count && saved.len() == (TILE * TILE) as usize, FAULT)?;
            let mut tolls = TileTolls::default();
            tolls.as_flattened_mut().copy_from_slice(&saved);
            router.tolls.set(tiling.tile_at(index as usize), &tolls);
        }
        for (width, tiles) in self.charged {
            // A graph has a record of each tile, and room for its edges.
            charge(|| 640 * u64::from(count))?;
            let graph = graph_of(&mut router.graphs, tiling, check_width(map, width)?);
            for index in tiles {
                require(index < count, FAULT)?;
                graph.tiles[index as usize].is_charged = true;
            }
        }
        for (key, steps, goal, cells) in self.tiles {
            let is_valid =
                |&(Exact(length), ..): &SavedCell| length.abs() < 1e18 || length == f32::INFINITY;
            require([0, TILE_AREA].contains(&cells.len()) && cells.iter().all(is_valid), FAULT)?;
            let mut flow = Flow::Straight(goal);
            if !cells.is_empty() {
                let place = router.cache.fields.take();
                let FlowTile(field) = &mut router.cache.fields[place];
                for (cell, (Exact(length), direction, goal)) in field.iter_mut().zip(cells) {
                    *cell = Cell { length, direction, goal };
                }
                flow = Flow::Field(place);
            }
            let [version, serves_until, renewed_at] = check_steps(steps)?;
            router.cache.insert(key, CachedTile { flow, version, serves_until, renewed_at });
        }
        router.reserve();
        Ok(router)
    }
}
