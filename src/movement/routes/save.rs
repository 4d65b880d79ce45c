//! Saving the routes under way, so that a loaded crowd takes the same steps.
//!
//! All of it could be planned again, at the cost of a few steps. So a later format that routes
//! differently can read this part and drop it.

use super::congestion::TileCongestion;
use super::destination::{Destination, Goal, GoalKind};
use super::flow_tile::{Cell, FlowTile, TILE_AREA};
use super::portal_graph::PortalGraph;
use super::portal_search::{GOAL, Node, PortalSearch};
use super::route::Route;
use super::router::Router;
use super::surface::{Filter, Surface, SurfaceId, SurfaceKey};
use super::tile_cache::{CachedTile, Flow};
use crate::error::Error;
use crate::geometry::{Groups, check_point};
use crate::grid::Coord;
use crate::movement::nav_grid::{ClassId, NavGrid, TILE, Tiling, corner_of_tile, tile_of};
use crate::support::save::{Exact, charge, require, save_fields};
use hashbrown::HashSet;

/// No count of steps or changes is beyond this, so adding to one never overflows.
const MAX_STEP: u64 = 1 << 62;

const MISFIT: &str = "a tile of its routes does not fit its map";

/// A fallback goal's kind is saved as its place in this list.
const KINDS: [GoalKind; 3] = [GoalKind::Short, GoalKind::Beside, GoalKind::Unused];

/// The index of its block, its side and start and whether it is closed in one byte, its goal, its
/// cost with its length if that differs, and its anchor.
type SavedNode = (u32, u8, u16, (Exact<f32>, Option<Exact<f32>>), u32);

struct SavedRoute {
    number: u32,
    /// Its version, its least version, and when it was last used.
    steps: ([u64; 2], Option<u64>),
    next_version: Option<(u64, bool)>,
    is_searching: bool,
    has_straight_tiles: bool,
    seeded: u32,
    nodes: Vec<SavedNode>,
}

save_fields!([] SavedRoute as "Route" {
    "number" => number,
    "steps" => steps,
    "next_version" => next_version,
    "is_searching" => is_searching,
    "has_straight_tiles" => has_straight_tiles,
    "seeded" => seeded,
    "nodes" => nodes,
});

/// The given goals are saved with the order.
pub(crate) struct SavedDestination {
    surface: u32,
    fallbacks: Vec<(Exact<[f32; 2]>, u8)>,
    checked: u64,
    route: Option<SavedRoute>,
}

save_fields!([] SavedDestination as "Destination" {
    "surface" => surface,
    "fallbacks" => fallbacks,
    "checked" => checked,
    "route" => route,
});

struct SavedSurface {
    /// Its class and width, whether its mover is slim, and that one's groups and those that it passes
    /// through.
    key: (ClassId, u8, bool, Option<[Groups; 2]>),
    revision: u64,
    /// The tiles that have covered blocks, each with a word for each row.
    covered: Vec<(u32, [u16; TILE as usize])>,
    /// If it has a graph, the tiles of it that have been charged for.
    charged: Option<Vec<u32>>,
}

save_fields!([] SavedSurface as "Surface" {
    "key" => key,
    "revision" => revision,
    "covered" => covered,
    "charged" => charged,
});

/// A length, a direction and a goal.
type SavedCell = (Exact<f32>, [i8; 2], u16);

/// Its route and tile, its version and when it serves until and was renewed, and then either the
/// goal that it leads straight to, or its cells.
type SavedTile = ((u32, u32), [u64; 3], u16, Vec<SavedCell>);

pub(crate) struct SavedRouter {
    step: u64,
    last_route: u32,
    /// The tiles that have any, each with its costs row by row.
    congestion: Vec<(u32, Vec<u8>)>,
    surfaces: Vec<SavedSurface>,
    tiles: Vec<SavedTile>,
}

save_fields!([] SavedRouter as "Router" {
    "step" => step,
    "last_route" => last_route,
    "congestion" => congestion,
    "surfaces" => surfaces,
    "tiles" => tiles,
});

#[inline]
fn check_steps(steps: &[u64]) -> Result<(), Error> {
    require(steps.iter().all(|&step| step < MAX_STEP), "a count of steps is too high")
}

impl Destination {
    #[inline]
    pub fn save(&self, map: &NavGrid, router: &Router) -> SavedDestination {
        let kind_of =
            |goal: &Goal| KINDS.iter().position(|&kind| kind == goal.kind).unwrap_or(0) as u8;
        let save_node = |node: &Node| {
            let portal = u8::from(node.is_closed) << 7 | node.side << 4 | node.start;
            let block = map.layout().index_unchecked(node.block).0;
            let length = (node.length != node.cost).then_some(Exact(node.length));
            (block, portal, node.goal, (Exact(node.cost), length), node.anchor)
        };
        let route = self.route.map(|place| &router.routes[place]).map(|route| SavedRoute {
            number: route.number,
            steps: ([route.version, route.least_version], route.used_at),
            next_version: route.next_version,
            is_searching: route.is_searching,
            has_straight_tiles: route.has_straight_tiles,
            seeded: route.seeded as u32,
            nodes: route.search.nodes.iter().map(save_node).collect(),
        });
        let fallbacks =
            self.goals[self.given..].iter().map(|goal| (Exact(goal.point), kind_of(goal)));
        SavedDestination {
            surface: self.surface.0,
            fallbacks: fallbacks.collect(),
            checked: self.checked,
            route,
        }
    }
}

impl SavedDestination {
    /// The given goals have been checked.
    #[inline]
    pub fn load(
        self,
        given: &[[f32; 2]],
        map: &NavGrid,
        router: &mut Router,
    ) -> Result<Destination, Error> {
        // Each of an order's squads has a copy of its goals.
        charge(|| 12 * given.len() as u64)?;
        let holds = (self.surface as usize) < router.surfaces.len()
            && given.len() + self.fallbacks.len() <= 1 << 16
            && self.fallbacks.iter().all(|&(_, kind)| usize::from(kind) < KINDS.len());
        require(holds, "an order has a surface or a goal that cannot be")?;
        let mut destination = Destination::default();
        destination.set_goals(given);
        (destination.surface, destination.checked) = (SurfaceId(self.surface), self.checked);
        for (Exact(point), kind) in self.fallbacks {
            check_point("goal", "position", point)?;
            destination.goals.push(Goal { point, kind: KINDS[usize::from(kind)] });
        }
        if let Some(saved) = self.route {
            let ([version, least_version], used_at) = saved.steps;
            check_steps(&[version, least_version, used_at.unwrap_or(0)])?;
            let place = *destination.route.insert(router.routes.take());
            router.routes[place] = Route {
                surface: destination.surface,
                number: saved.number,
                version,
                least_version,
                next_version: saved.next_version,
                is_searching: saved.is_searching,
                has_straight_tiles: saved.has_straight_tiles,
                used_at,
                search: load_search(&saved.nodes, map)?,
                seeded: saved.seeded as usize,
            };
        }
        Ok(destination)
    }
}

impl SavedSurface {
    #[inline]
    fn of(Surface { key, revision, overlay, graph }: &Surface, tiling: Tiling) -> Self {
        let covered = overlay.iter().flat_map(|overlay| {
            (0..tiling.count()).map(move |index| {
                let corner = corner_of_tile(tiling.tile_at(index));
                let is_covered = |x: i32, y: usize| {
                    overlay.covered.contains(Coord::new(corner.x + x, corner.y + y as i32))
                };
                (
                    index as u32,
                    std::array::from_fn(|y| {
                        (0..TILE).map(|x| u16::from(is_covered(x, y)) << x).sum()
                    }),
                )
            })
        });
        let charged = graph.as_ref().map(|graph| {
            (0..tiling.count() as u32)
                .filter(|&index| graph.tiles[index as usize].is_charged)
                .collect()
        });
        Self {
            key: (
                key.class,
                key.width,
                key.is_slim,
                key.mover.map(|mover| [mover.groups, mover.passes_through]),
            ),
            revision: *revision,
            covered: covered.filter(|(_, rows)| *rows != [0; TILE as usize]).collect(),
            charged,
        }
    }

    #[inline]
    fn load_into(self, router: &mut Router, map: &NavGrid) -> Result<(), Error> {
        let (tiling, (class, width, is_slim, mover)) = (router.tiling, self.key);
        let mut tiles =
            self.covered.iter().map(|(index, _)| index).chain(self.charged.iter().flatten());
        require(tiles.all(|&index| (index as usize) < tiling.count()), MISFIT)?;
        map.check_class(class)?;
        let is_known = (1..=map.width_for(map.max_radius()).unwrap_or(1)).contains(&width);
        require(is_known, "a route has a width that its map lacks")?;
        require(mover.is_some() || self.covered.is_empty(), "the bare map has obstacles")?;
        check_steps(&[self.revision])?;
        // An overlay is a copy of the map's blocks, and a graph has room for each tile's edges.
        let per_tile = 20 * TILE_AREA * usize::from(!self.covered.is_empty())
            + 640 * usize::from(self.charged.is_some());
        charge(|| (per_tile * tiling.count()) as u64)?;

        let mover = mover.map(|[groups, passes_through]| Filter { groups, passes_through });
        let id = router.add_surface(SurfaceKey { class, width, is_slim, mover });
        for (index, rows) in self.covered {
            router.cover(map, id, tiling.tile_at(index as usize), &rows);
        }
        let surface = &mut router.surfaces[id.0 as usize];
        surface.revision = self.revision;
        if let Some(charged) = self.charged {
            let graph = surface.graph.insert(PortalGraph::new(tiling));
            charged.iter().for_each(|&index| graph.tiles[index as usize].is_charged = true);
        }
        Ok(())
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
        let congestion = (0..self.tiling.count())
            .map(|index| (index as u32, self.congestion(self.tiling.tile_at(index))));
        let congestion = congestion.filter(|&(_, costs)| *costs != TileCongestion::default());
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
        let routes = destinations.filter_map(|destination| destination.route);
        let numbers: HashSet<u32> = routes.map(|place| self.routes[place].number).collect();
        let tiles = self.cache.tiles.iter().filter(|((route, _), _)| numbers.contains(route));
        let mut tiles: Vec<SavedTile> = tiles.map(save_tile).collect();
        tiles.sort_unstable_by_key(|tile| tile.0);
        SavedRouter {
            step: self.now,
            last_route: self.last_route,
            congestion: congestion
                .map(|(index, costs)| (index, costs.as_flattened().to_vec()))
                .collect(),
            surfaces: self
                .surfaces
                .iter()
                .map(|surface| SavedSurface::of(surface, self.tiling))
                .collect(),
            tiles,
        }
    }
}

impl SavedRouter {
    #[inline]
    pub fn load(self, map: &NavGrid) -> Result<Router, Error> {
        let mut router = Router::new(map);
        check_steps(&[self.step])?;
        (router.now, router.last_route) = (self.step, self.last_route);
        for (index, saved) in self.congestion {
            require((index as usize) < router.tiling.count() && saved.len() == TILE_AREA, MISFIT)?;
            let mut costs = TileCongestion::default();
            costs.as_flattened_mut().copy_from_slice(&saved);
            router.congestion.set(router.tiling.tile_at(index as usize), &costs);
        }
        self.surfaces.into_iter().try_for_each(|surface| surface.load_into(&mut router, map))?;
        for (key, steps, goal, cells) in self.tiles {
            let is_valid =
                |&(Exact(length), ..): &SavedCell| length.abs() < 1e18 || length == f32::INFINITY;
            require([0, TILE_AREA].contains(&cells.len()) && cells.iter().all(is_valid), MISFIT)?;
            let mut flow = Flow::Straight(goal);
            if !cells.is_empty() {
                let place = router.cache.fields.take();
                let FlowTile(field) = &mut router.cache.fields[place];
                for (cell, (Exact(length), direction, goal)) in field.iter_mut().zip(cells) {
                    *cell = Cell { length, direction, goal };
                }
                flow = Flow::Field(place);
            }
            check_steps(&steps)?;
            let [version, serves_until, renewed_at] = steps;
            router.cache.insert(key, CachedTile { flow, version, serves_until, renewed_at });
        }
        Ok(router)
    }
}
