//! Building the tiles that are asked for, within a budget, and keeping them up to date.

use super::congestion::{Congestion, TileCongestion};
use super::destination::Destination;
use super::fast_marching::Marcher;
use super::flow_builder::build_flow;
use super::flow_tile::FlowTile;
use super::portal_graph::PortalGraph;
use super::portal_search::{Queue, SearchContext};
use super::route::{Change, Route};
use super::surface::{Surface, SurfaceId, SurfaceKey, space_under};
use super::terrain::Terrain;
use super::tile_cache::{CachedTile, Flow, LEASE, TileCache};
use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{ClassId, NavGrid, Overlay, Tiling, blocks_of, tile_of};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pool::Pool;
use glam::Vec2;

/// After a goal has moved by up to this many sectors, its old tiles still lead the right way.
const NEAR: f32 = 8.0;

/// What came of asking for a tile.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Service {
    Served,
    OverBudget,
    /// Obstacles shut every way from the block.
    Blocked,
}

pub(crate) struct Router {
    pub tiling: Tiling,
    /// The number of steps so far.
    pub now: u64,
    pub surfaces: Vec<Surface>,
    pub(super) congestion: Congestion,
    pub(super) cache: TileCache,
    pub(super) routes: Pool<Route>,
    pub(super) last_route: u32,
    marcher: Box<Marcher>,
    queue: Queue,
}

reusing_clone!([] Router {
    tiling, now, surfaces, congestion, cache, routes, last_route
} scratch {
    marcher, queue
});

impl Router {
    pub fn new(map: &NavGrid) -> Self {
        let tiling = Tiling::of(map.layout().rect());
        Self {
            tiling,
            now: 0,
            surfaces: Vec::new(),
            congestion: Congestion::new(tiling),
            cache: TileCache::default(),
            routes: Pool::default(),
            last_route: 0,
            marcher: Box::default(),
            queue: Queue::new(),
        }
    }

    #[inline(always)]
    pub fn surface(&self, id: SurfaceId) -> &Surface {
        &self.surfaces[id.0 as usize]
    }

    pub fn find_surface(&self, key: SurfaceKey) -> Option<SurfaceId> {
        self.surfaces.iter().position(|surface| surface.key == key).map(|at| SurfaceId(at as u32))
    }

    /// Nothing is covered on it yet.
    pub fn add_surface(&mut self, key: SurfaceKey) -> SurfaceId {
        self.surfaces.push(Surface::new(key));
        SurfaceId(self.surfaces.len() as u32 - 1)
    }

    /// Whether routes to the first goals are worth keeping for the second.
    pub fn are_near(old: &[[f32; 2]], new: &[[f32; 2]], map: &NavGrid) -> bool {
        let most = NEAR * map.layout().sector_size()[0];
        let is_near = |(&old, &new)| Vec2::from(old).distance(Vec2::from(new)) <= most;
        old.len() == new.len() && old.iter().zip(new).all(is_near)
    }

    /// Replaces a destination's goals. Old tiles serve until new ones are built.
    pub fn set_goals(&mut self, map: &NavGrid, destination: &mut Destination, points: &[[f32; 2]]) {
        if let Some(route) = destination.route {
            let space = self.surface(destination.surface).space(map);
            let is_same_block = matches!((&destination.goals[..], points), ([old], &[new])
                if space.block_of(old.point) == space.block_of(new));
            if !is_same_block {
                self.routes[route].note(Change::Goal);
            }
        }
        destination.set_goals(points);
    }

    /// Gives one destination's route to another that is near it, unless that has its own.
    pub fn hand_over(&mut self, from: &mut Destination, to: &mut Destination) {
        if let (Some(route), None) = (from.route, to.route) {
            self.routes[route].note(Change::Goal);
            to.route = from.route.take();
        }
    }

    /// Gives up the fallback goals that a change has made wrong. Returns whether there were any.
    pub fn check_fallbacks(&mut self, map: &NavGrid, destination: &mut Destination) -> bool {
        let has_changed = destination.drop_wrong_fallbacks(map, self.surface(destination.surface));
        if let (true, Some(route)) = (has_changed, destination.route) {
            self.routes[route].note(Change::Map);
        }
        has_changed
    }

    /// Makes room for a route now, so that the steps which build it need not.
    pub fn prepare(&mut self, destination: &mut Destination) {
        let route = self.route_of(destination);
        let search = &mut self.routes[route].search;
        if search.nodes.is_empty() {
            search.reserve();
            self.queue.clear();
            self.queue.reserve(4 * search.nodes.capacity());
            self.cache.reserve(self.tiling.count().min(32));
        }
    }

    /// The flow in the tile of a block, and whether to [`request`](Self::request) it again.
    #[inline(always)]
    pub fn flow(&self, destination: &Destination, block: Coord) -> Option<(Flow<&FlowTile>, bool)> {
        let route = &self.routes[destination.route?];
        let index = self.tiling.index_of(tile_of(block)) as u32;
        let tile = self.cache.tiles.get(&(route.number, index))?;
        let flow = match tile.flow {
            Flow::Straight(goal) => Flow::Straight(goal),
            Flow::Field(place) => Flow::Field(&self.cache.fields[place]),
        };
        Some((flow, route.needs_refresh(tile, self.now)))
    }

    /// For how many steps a destination's search has been waiting for budget.
    pub fn steps_searching(&self, destination: &Destination) -> u64 {
        let route = destination.route.map(|route| &self.routes[route]);
        route
            .filter(|route| route.is_searching)
            .map_or(0, |route| self.now.saturating_sub(route.version))
    }

    /// Renews the tile of a free block, and builds it if it is missing or out of date.
    pub fn request(
        &mut self,
        map: &NavGrid,
        destination: &mut Destination,
        block: Coord,
        budget: &mut i64,
    ) -> Service {
        let (place, now) = (self.route_of(destination), self.now);
        let route = &mut self.routes[place];
        let key = (route.number, self.tiling.index_of(tile_of(block)) as u32);
        if route.used_at.replace(now).is_none() {
            (route.version, route.least_version, route.next_version) = (now, now, None);
        }
        if *budget > 0 && route.advance(now) {
            route.search.clear();
        }
        if let Some(tile) = self.cache.tiles.get_mut(&key) {
            tile.renewed_at = now;
            let has_way = match tile.flow {
                Flow::Straight(goal) => usize::from(goal) < destination.goals.len(),
                Flow::Field(place) => self.cache.fields[place].sample(block, Vec2::ZERO).is_some(),
            };
            if has_way && !route.is_outdated(tile, now) {
                return Service::Served;
            }
        }
        if *budget <= 0 {
            return Service::OverBudget;
        }
        *budget -= 16;
        let Some(goal) = destination.goal_from(map, self.surface(destination.surface), block)
        else {
            return Service::Blocked;
        };
        let Some((flow, length)) = self.build(map, (destination, goal), place, block, budget)
        else {
            return Service::OverBudget;
        };
        // The further a tile is from a goal that moves, the less that changes it.
        let serves_until = now + (length as u64 / 4).min(LEASE / 2);
        let version = self.routes[place].version;
        self.cache.insert(key, CachedTile { flow, version, serves_until, renewed_at: now });
        Service::Served
    }

    /// The place of a destination's route, which is made if need be.
    fn route_of(&mut self, destination: &mut Destination) -> u32 {
        *destination.route.get_or_insert_with(|| {
            self.last_route = self.last_route.wrapping_add(1);
            let place = self.routes.take();
            let route = &mut self.routes[place];
            route.reset(self.now);
            (route.surface, route.number) = (destination.surface, self.last_route);
            place
        })
    }

    /// Also gives the length of the way from the block, from which `goal` can be reached.
    fn build(
        &mut self,
        map: &NavGrid,
        (destination, goal): (&Destination, u16),
        place: u32,
        block: Coord,
        budget: &mut i64,
    ) -> Option<(Flow<u32>, f32)> {
        let (route, goals) = (&mut self.routes[place], &destination.goals);
        let Surface { key, overlay, graph, .. } = &mut self.surfaces[route.surface.0 as usize];
        let space = space_under(overlay.as_ref(), map, *key);
        let has_queues = !self.congestion.is_empty() && !map.for_class(key.class).is_even();
        let terrain = Terrain { space, congestion: has_queues.then_some(&self.congestion) };
        let graph = graph.get_or_insert_with(|| PortalGraph::new(self.tiling));

        let to = space.units.of_point(goals[usize::from(goal)].point);
        if goals.len() == 1 && graph.is_open_between(&terrain, tile_of(block), to) {
            (route.has_straight_tiles, route.is_searching) = (true, false);
            return Some((Flow::Straight(goal), to.distance(space.centre_of(block)) as f32));
        }
        let search = &mut route.search;
        let first = if search.nodes.is_empty() { 0 } else { route.seeded };
        for (goal, number) in goals.iter().zip(0..=u16::MAX).skip(first) {
            if let Some(block) = goal.block(&space) {
                search.add_goal(block, number);
            }
            *budget -= 2;
        }
        route.seeded = goals.len();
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
        let heading = flow.sample(block, Vec2::ZERO);
        if heading.is_none() {
            // The search is older than a change.
            route.note(Change::Map);
        }
        Some((Flow::Field(field), heading.map_or(0.0, |heading| heading.length)))
    }

    /// Forgets a destination's route. Its tiles are left to expire.
    pub fn release(&mut self, destination: &mut Destination) {
        if let Some(place) = destination.route.take() {
            self.routes[place].reset(self.now);
            self.routes[place].search.shrink();
            self.routes.give_back(place);
        }
    }

    /// Ends a step. Now and then it drops the tiles and the searches that nobody uses.
    pub fn tick(&mut self) {
        self.now += 1;
        if !self.now.is_multiple_of(LEASE / 4) {
            return;
        }
        self.cache.expire(self.now);
        for route in &mut self.routes.values {
            if route.used_at.is_some_and(|used_at| used_at + LEASE <= self.now) {
                route.reset(self.now);
                route.search.shrink();
            }
        }
    }

    pub fn congestion(&self, tile: Coord) -> &TileCongestion {
        self.congestion.of_tile(tile)
    }

    pub fn set_congestion(&mut self, map: &NavGrid, tile: Coord, costs: &TileCongestion) {
        if self.congestion.set(tile, costs) {
            for id in (0..self.surfaces.len() as u32).map(SurfaceId) {
                let blocks = self.blocks_over(id, blocks_of(tile, &map.layout().rect()));
                self.invalidate(id, blocks, Change::Congestion);
            }
        }
    }

    /// Follows a change of a class's costs within a rectangle.
    pub fn note_edit(&mut self, map: &NavGrid, class: ClassId, sectors: Rect) {
        for id in (0..self.surfaces.len() as u32).map(SurfaceId) {
            if self.surface(id).key.class != class {
                continue;
            }
            let (blocks, surface) =
                (self.blocks_over(id, sectors), &mut self.surfaces[id.0 as usize]);
            if let Some(overlay) = &mut surface.overlay {
                overlay.repair(surface.key.bare_space(map).blocks, blocks);
            }
            surface.revision += 1;
            self.invalidate(id, blocks, Change::Map);
        }
    }

    /// Says which blocks of a tile are covered: a bit for each, in a word for each row. Returns
    /// whether that is a change.
    pub fn cover(&mut self, map: &NavGrid, id: SurfaceId, tile: Coord, rows: &[u16]) -> bool {
        let surface = &mut self.surfaces[id.0 as usize];
        if surface.overlay.is_none() && rows.iter().all(|&row| row == 0) {
            return false;
        }
        let bare = surface.key.bare_space(map).blocks;
        let overlay = surface.overlay.get_or_insert_with(|| Overlay::new(bare));
        let (blocks, mut changed) = (blocks_of(tile, &map.layout().rect()), Rect::EMPTY);
        for at in blocks.coords() {
            let is_covered = rows[(at.y - blocks.bottom) as usize] >> (at.x - blocks.left) & 1 == 1;
            if overlay.covered.contains(at) != is_covered {
                overlay.covered.flip(at);
                changed = changed.including(at);
            }
        }
        if !changed.is_empty() {
            overlay.repair(bare, changed);
            surface.revision += 1;
            self.invalidate(id, changed, Change::Obstacles);
        }
        !changed.is_empty()
    }

    /// A block starts below the sectors that it covers.
    fn blocks_over(&self, id: SurfaceId, sectors: Rect) -> Rect {
        let reach = i32::from(self.surface(id).key.width) - 1;
        Rect { left: sectors.left - reach, bottom: sectors.bottom - reach, ..sectors }
    }

    fn invalidate(&mut self, id: SurfaceId, blocks: Rect, change: Change) {
        // A portal needs a block across the border.
        let tiles = self.tiling.tiles_over(blocks.grown(1));
        let Some(graph) = &mut self.surfaces[id.0 as usize].graph else { return };
        graph.invalidate(tiles);
        for route in self.routes.values.iter_mut().filter(|route| route.surface == id) {
            // A straight tile depends on ground that no search has reached, and is cheap to check.
            if route.has_straight_tiles || route.search.has_reached(tiles) {
                route.note(change);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let surfaces =
            bytes(&self.surfaces) + self.surfaces.iter().map(Surface::bytes).sum::<usize>();
        let searches: usize = self.routes.values.iter().map(|route| route.search.bytes()).sum();
        let scratch = size_of::<Marcher>() + 8 * self.queue.capacity();
        self.congestion.bytes()
            + surfaces
            + self.cache.bytes()
            + self.routes.bytes()
            + searches
            + scratch
    }
}
