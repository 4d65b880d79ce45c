//! Building the tiles that are asked for, within a budget, and keeping them up to date.

use super::destination::Destination;
use super::fast_marching::Marcher;
use super::flow_builder::build_flow;
use super::flow_tile::FlowTile;
use super::pool::Pool;
use super::portal_graph::PortalGraph;
use super::portal_search::{PortalSearch, Queue, SearchContext};
use super::route::{Change, Route};
use super::terrain::Terrain;
use super::tile_cache::{CachedTile, Flow, LEASE, TileCache};
use super::tolls::{TileTolls, Tolls};
use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{NavGrid, Tiling, blocks_of, tile_of};
use crate::support::memory::{bytes, reusing_clone};

pub(crate) struct Router {
    pub tiling: Tiling,
    /// The number of steps so far.
    pub now: u64,
    pub(super) tolls: Tolls,
    /// By width, from 1. Each is made when it is first needed.
    pub(super) graphs: Vec<Option<PortalGraph>>,
    pub(super) cache: TileCache,
    pub(super) searches: Pool<PortalSearch>,
    pub(super) last_route: u32,
    marcher: Box<Marcher>,
    queue: Queue,
}

reusing_clone!([] Router {
    tiling, now, tolls, graphs, cache, searches, last_route
} scratch {
    marcher, queue
});

impl Router {
    pub fn new(map: &NavGrid) -> Self {
        let tiling = Tiling::of(map.layout().rect());
        Self {
            tiling,
            now: 0,
            tolls: Tolls::new(tiling),
            graphs: Vec::new(),
            cache: TileCache::default(),
            last_route: 0,
            marcher: Box::default(),
            queue: Queue::new(),
            searches: Pool::default(),
        }
    }

    #[inline]
    pub fn terrain<'a>(&'a self, map: &'a NavGrid, width: u8) -> Terrain<'a> {
        Terrain { space: map.config_space_of_width(width), tolls: &self.tolls }
    }

    /// Makes room for the tiles of one more group.
    pub fn reserve(&mut self) {
        self.cache.reserve(self.tiling.count().min(32));
        self.searches.reserve(2);
    }

    /// Makes room for a search now, so that the step which starts it need not.
    pub fn prepare(&mut self, destination: &mut Destination, width: u8) {
        let place = self.find_route(destination, width);
        let search = &mut self.searches[destination.routes[place].search];
        if search.nodes.is_empty() {
            search.reserve();
            self.queue.clear();
            self.queue.reserve(4 * search.nodes.capacity());
        }
    }

    /// The flow in the tile of a block, and whether to [`request`](Self::request) it again.
    #[inline(always)]
    pub fn flow(
        &self,
        destination: &Destination,
        width: u8,
        block: Coord,
    ) -> Option<(Flow<&FlowTile>, bool)> {
        let route = destination.route(width)?;
        let index = self.tiling.index_of(tile_of(block)) as u32;
        let tile = self.cache.tiles.get(&(route.number, index))?;
        let flow = match tile.flow {
            Flow::Straight(goal) => Flow::Straight(goal),
            Flow::Field(place) => Flow::Field(&self.cache.fields[place]),
        };
        Some((flow, route.needs_care(tile, self.now)))
    }

    /// Renews the tile of a free block, and builds it if it is missing or out of date. Returns
    /// false if the budget did not allow that.
    pub fn request(
        &mut self,
        map: &NavGrid,
        destination: &mut Destination,
        (width, block): (u8, Coord),
        budget: &mut i64,
    ) -> bool {
        let (place, now) = (self.find_route(destination, width), self.now);
        let route = &mut destination.routes[place];
        let key = (route.number, self.tiling.index_of(tile_of(block)) as u32);
        route.used_at = now;
        if *budget > 0 && route.advance(now) {
            self.searches[route.search].clear();
        }
        if let Some(tile) = self.cache.tiles.get_mut(&key) {
            tile.renewed_at = now;
            let has_way = match tile.flow {
                Flow::Straight(goal) => usize::from(goal) < destination.goals.len(),
                Flow::Field(place) => {
                    self.cache.fields[place].sample(block, glam::Vec2::ZERO).is_some()
                }
            };
            if has_way && !route.is_outdated(tile, now) {
                return true;
            }
        }
        if *budget <= 0 {
            return false;
        }
        let Some((flow, length)) = self.build(map, destination, place, block, budget) else {
            return false;
        };
        // The further a tile is from a goal that moves, the less that changes it.
        let serves_until = now + (length as u64 / 4).min(LEASE / 2);
        let version = destination.routes[place].version;
        self.cache.insert(key, CachedTile { flow, version, serves_until, renewed_at: now });
        true
    }

    /// The place of a width's route, which is made if need be.
    fn find_route(&mut self, destination: &mut Destination, width: u8) -> usize {
        let routes = &mut destination.routes;
        routes.iter().position(|route| route.width == width).unwrap_or_else(|| {
            self.last_route = self.last_route.wrapping_add(1);
            routes.push(Route::new(width, self.last_route, self.now, self.searches.take()));
            routes.len() - 1
        })
    }

    /// Also gives the length of the way from the block.
    fn build(
        &mut self,
        map: &NavGrid,
        destination: &mut Destination,
        place: usize,
        block: Coord,
        budget: &mut i64,
    ) -> Option<(Flow<u32>, f32)> {
        let width = destination.routes[place].width;
        let terrain = Terrain { space: map.config_space_of_width(width), tolls: &self.tolls };
        let (space, graph) = (&terrain.space, graph_of(&mut self.graphs, self.tiling, width));
        let known = destination.goal_in(space, space.blocks.components.of(block)?);
        let goal = known.or_else(|| destination.add_stand_in(space, block));
        *budget -= if known.is_some() { 16 } else { 512 + destination.goals.len() as i64 };

        let Destination { goals, given, routes } = destination;
        let route = &mut routes[place];
        let search = &mut self.searches[route.search];
        if let Some(goal) = goal {
            let target = &goals[usize::from(goal)];
            if let (None, Some(block), false) =
                (known, target.block(space), search.nodes.is_empty())
            {
                search.add_goal(block, goal);
            }
            let to = space.units.of_point(target.point);
            if *given == 1 && graph.is_open_between(&terrain, tile_of(block), to) {
                (route.has_straight_tiles, route.is_searching) = (true, false);
                return Some((Flow::Straight(goal), to.distance(space.centre_of(block)) as f32));
            }
        }
        let is_new = search.nodes.is_empty();
        if is_new {
            for (goal, number) in goals.iter().zip(0..=u16::MAX) {
                if let Some(block) = goal.block(space) {
                    search.add_goal(block, number);
                }
            }
            *budget -= 2 * goals.len() as i64;
        }
        let (marcher, queue, room) = (&mut *self.marcher, &mut self.queue, search.nodes.capacity());
        let mut context = SearchContext { terrain, graph, marcher, queue, budget };
        route.is_searching = !search.resume(&mut context, block);
        if search.nodes.capacity() != room {
            search.reserve();
        }
        if route.is_searching {
            return None;
        }
        let field = self.cache.fields.take();
        let flow = &mut self.cache.fields[field];
        build_flow(&mut context, search, block, flow);
        let heading = flow.sample(block, glam::Vec2::ZERO);
        if heading.is_none() {
            // The search is older than an edit.
            route.note(Change::Map);
        }
        Some((Flow::Field(field), heading.map_or(0.0, |heading| heading.length)))
    }

    /// Forgets a destination's routes. Their tiles are left to expire.
    pub fn release(&mut self, destination: &mut Destination) {
        destination.routes.drain(..).for_each(|route| self.end_search(route.search));
    }

    fn end_search(&mut self, place: u32) {
        self.searches[place].clear();
        self.searches.give_back(place);
    }

    /// Ends a step. Now and then it drops the tiles and the routes that nobody uses.
    pub fn tick<'a>(&mut self, destinations: impl Iterator<Item = &'a mut Destination>) {
        self.now += 1;
        if !self.now.is_multiple_of(LEASE / 4) {
            return;
        }
        self.cache.expire(self.now);
        for Destination { routes, .. } in destinations {
            while let Some(idle) = routes.iter().position(|route| route.used_at + LEASE <= self.now)
            {
                self.end_search(routes.swap_remove(idle).search);
            }
        }
    }

    pub fn tolls(&self, tile: Coord) -> &TileTolls {
        self.tolls.of_tile(tile)
    }

    pub fn set_tolls<'a>(
        &mut self,
        map: &NavGrid,
        tile: Coord,
        tolls: &TileTolls,
        destinations: impl Iterator<Item = &'a mut Destination>,
    ) {
        if self.tolls.set(tile, tolls) {
            let sectors = blocks_of(tile, &map.layout().rect());
            self.invalidate(sectors, Change::Tolls, destinations);
        }
    }

    /// Follows an edit of the map within a rectangle.
    pub fn note_edit<'a>(
        &mut self,
        sectors: Rect,
        destinations: impl Iterator<Item = &'a mut Destination>,
    ) {
        self.invalidate(sectors, Change::Map, destinations);
    }

    fn invalidate<'a>(
        &mut self,
        sectors: Rect,
        change: Change,
        destinations: impl Iterator<Item = &'a mut Destination>,
    ) {
        // A block starts below the sectors that it covers, and a portal needs one across a border.
        let tiles = |width: i32| {
            let Rect { left, bottom, .. } = sectors;
            let blocks = Rect { left: left - width + 1, bottom: bottom - width + 1, ..sectors };
            self.tiling.tiles_over(blocks.grown(1))
        };
        for (graph, width) in self.graphs.iter_mut().zip(1..) {
            if let Some(graph) = graph {
                graph.invalidate(tiles(width));
            }
        }
        for route in destinations.flat_map(|destination| &mut destination.routes) {
            // A straight tile depends on ground that no search has reached, and is cheap to check.
            if route.has_straight_tiles
                || self.searches[route.search].has_reached(tiles(route.width.into()))
            {
                route.note(change);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let graphs: usize = self.graphs.iter().flatten().map(PortalGraph::bytes).sum();
        let searches: usize = self.searches.values.iter().map(PortalSearch::bytes).sum();
        let scratch = size_of::<Marcher>() + 8 * self.queue.capacity() + self.searches.bytes();
        self.tolls.bytes() + bytes(&self.graphs) + graphs + self.cache.bytes() + searches + scratch
    }
}

pub(super) fn graph_of(
    graphs: &mut Vec<Option<PortalGraph>>,
    tiling: Tiling,
    width: u8,
) -> &mut PortalGraph {
    graphs.resize_with(graphs.len().max(width.into()), || None);
    graphs[usize::from(width) - 1].get_or_insert_with(|| PortalGraph::new(tiling))
}
