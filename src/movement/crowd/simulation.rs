//! The crowd's state without the payloads, so that it is compiled once, and the edits to it.

use super::agent::{Agent, AgentId};
use super::orders::Orders;
use super::record::{NO_ORDER, PathState, Record, Scale, State};
use super::scratch::Scratch;
use super::wall_masks::WallMasks;
use crate::bodies::{BodyId, PreciseGrid};
use crate::error::{Error, ErrorKind};
use crate::geometry::{Aabb2, Body, Disc, Groups, Number, Shape};
use crate::grid::{Coord, Layout, Rect};
use crate::movement::nav_grid::NavGrid;
use crate::movement::routes::Router;
use crate::support::arena::slot;
use crate::support::bits::BitSet;
use crate::support::float::{greater, lesser};
use crate::support::memory::{bytes, reserve, reusing_clone, set_len};
use glam::Vec2;
use slotmap::Key;

/// Slots must fit in 24 bits, with one value to spare.
pub(super) const MAX_SLOTS: usize = NO_ORDER as usize;

/// In blocks that are worked out in a step: about a millisecond.
const ROUTE_BUDGET: u32 = 16_384;

/// A knockback under way.
#[derive(Clone, Copy)]
pub(super) struct Shove {
    pub id: AgentId,
    /// What is left of it, in the world's units.
    pub offset: Vec2,
    pub duration: f32,
}

pub(super) struct Simulation {
    pub map: NavGrid,
    pub wall_masks: WallMasks,
    /// It issues the ids.
    pub bodies: PreciseGrid<()>,
    /// By *row*. Steps keep neighbours on the map in nearby rows, so they read memory in order.
    pub records: Vec<Record>,
    pub awake: BitSet,
    /// By slot.
    pub rows: Vec<u32>,
    /// How many hold, and how many pass through some group.
    pub holding: usize,
    pub passing: usize,
    /// Whether anyone may be in a wall, for want of room anywhere.
    pub has_buried: bool,
    pub orders: Orders,
    pub router: Router,
    pub shoves: Vec<Shove>,
    /// In the last step, in the order of ids.
    pub arrived: Vec<AgentId>,
    pub time: f64,
    /// The row whose request for a route is next in turn.
    pub next_request: u32,
    /// The tiles whose tolls may be wrong, and the next one to look at.
    pub jammed_tiles: BitSet,
    pub next_jammed_tile: u32,
    /// The steps from one look at them all to the next.
    pub jam_period: u8,
    pub time_gap: f32,
    pub route_budget: u32,
    pub is_parallel: bool,
    pub scratch: Scratch,
}

reusing_clone!([] Simulation {
    map, wall_masks, bodies, records, awake, rows, holding, passing, has_buried, orders, router, shoves, arrived, time,
    next_request, jammed_tiles, next_jammed_tile, jam_period, time_gap, route_budget, is_parallel
} scratch {
    scratch
});

#[inline(always)]
pub(super) fn body_id(id: AgentId) -> BodyId {
    id.data().into()
}

#[inline(always)]
pub(super) fn agent_id(id: BodyId) -> AgentId {
    id.data().into()
}

/// The sectors of the layer of bodies: each holds a dozen or two agents in a dense crowd.
pub(super) fn body_layout(map: &NavGrid) -> Layout {
    let (layout, size) = (map.layout(), map.layout().sector_size()[0]);
    let finest = greater((layout.sector_count() as f32 / 65_536.0).sqrt(), 1.0 / 64.0);
    let side = lesser(greater(8.0 * map.max_radius() / size, finest), 4.0);
    let count = [layout.columns(), layout.rows()].map(|count| (count as f32 / side) as u32 + 1);
    Layout::new(layout.origin(), [side * size; 2], count).unwrap_or(layout)
}

impl Simulation {
    pub fn new(map: NavGrid) -> Self {
        let (router, mut jammed_tiles) = (Router::new(&map), BitSet::default());
        jammed_tiles.grow_to(router.tiling.count());
        Self {
            bodies: PreciseGrid::new(body_layout(&map)),
            wall_masks: WallMasks::new(&map),
            map,
            records: Vec::new(),
            awake: BitSet::default(),
            rows: Vec::new(),
            holding: 0,
            passing: 0,
            has_buried: false,
            orders: Orders::new(),
            router,
            shoves: Vec::new(),
            arrived: Vec::new(),
            time: 0.0,

            next_request: 0,
            jammed_tiles,
            next_jammed_tile: 0,
            jam_period: 8,
            time_gap: 0.0,
            route_budget: ROUTE_BUDGET,
            is_parallel: false,
            scratch: Scratch::default(),
        }
    }

    pub fn scale(&self, time_step: f32) -> Scale {
        let layout = self.map.layout();
        let (size, longest) = (layout.sector_size()[0], (layout.columns() + layout.rows()) as f32);
        Scale { origin: layout.origin().into(), size, per_size: size.recip(), time_step, longest }
    }

    #[inline(always)]
    pub fn contains(&self, id: AgentId) -> bool {
        self.bodies.contains(body_id(id))
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// The lowest id from a slot on, for a loop that removes as it goes. Moves `from` past it.
    pub fn next_from(&self, from: &mut u32) -> Option<AgentId> {
        self.bodies.next_from(from).map(agent_id)
    }

    #[cfg(feature = "serde")]
    #[inline]
    pub fn id_of(&self, record: &Record) -> AgentId {
        agent_id(self.bodies.id_in(record.slot))
    }

    /// The id is not stale.
    #[inline(always)]
    pub fn row(&self, id: impl Key) -> usize {
        self.rows[slot(id) as usize] as usize
    }

    #[inline]
    pub fn checked_row(&self, id: AgentId) -> Result<usize, Error> {
        if self.contains(id) { Ok(self.row(id)) } else { Err(Error::stale("agent", id)) }
    }

    #[inline]
    pub fn record(&self, id: AgentId) -> Option<&Record> {
        self.contains(id).then(|| &self.records[self.row(id)])
    }

    #[inline(always)]
    pub fn agent(&self, record: &Record) -> Agent {
        let Record { slot, velocity, speed, mass, passes_through, .. } = *record;
        Agent {
            body: self.bodies.body_in(slot),
            velocity: velocity.into(),
            speed,
            mass,
            passes_through,
        }
    }

    /// In the order of ids.
    #[inline]
    pub fn agents(&self) -> impl Iterator<Item = (AgentId, Agent)> + Clone {
        self.bodies
            .iter()
            .map(|(id, _, ())| (agent_id(id), self.agent(&self.records[self.row(id)])))
    }

    /// Checks an agent, and gives its width.
    pub fn check(&self, agent: &Agent) -> Result<u8, Error> {
        agent.check()?;
        self.map.width_for(agent.radius()).ok_or_else(|| {
            let (radius, most) = (Number(agent.radius()), Number(self.map.max_radius()));
            let detail = format_args!("has radius {radius}: the map's largest is {most}");
            Error::new(ErrorKind::Extent, "agent", detail)
        })
    }

    /// The same body at the nearest place where it is in no wall.
    fn fitted(&self, body: Body) -> Result<Body, Error> {
        let Some(position) = self.map.nearest_fit(body.disc()) else {
            let detail = format_args!(
                "has radius {}: it fits nowhere on its side of the walls",
                Number(body.radius)
            );
            return Err(Error::new(ErrorKind::Extent, "agent", detail));
        };
        Ok(Body { position, ..body })
    }

    pub fn insert(&mut self, agent: Agent) -> Result<AgentId, Error> {
        let (width, body) = (self.check(&agent)?, self.fitted(agent.body)?);
        if self.bodies.len() == MAX_SLOTS {
            let detail = format_args!("is past the limit of 2^24 - 1 in a crowd");
            return Err(Error::new(ErrorKind::Capacity, "agent", detail));
        }
        let id = agent_id(self.bodies.insert(body, ())?);
        self.add_record(Record { slot: slot(id), ..Record::IDLE });
        self.describe(self.records.len() - 1, &Agent { body, ..agent }, width);
        Ok(id)
    }

    pub fn add_record(&mut self, record: Record) {
        let (slot, row) = (record.slot as usize, self.records.len());
        if slot >= self.rows.len() {
            set_len(&mut self.rows, slot + 1);
        }
        self.rows[slot] = row as u32;
        reserve(&mut self.records, row + 1);
        self.records.push(record);
        self.awake.grow_to(row);
    }

    /// Writes an agent's own values to its record, and wakes it.
    pub fn describe(&mut self, row: usize, agent: &Agent, width: u8) {
        let Agent { body: Body { position, radius, .. }, speed, mass, passes_through, .. } = *agent;
        let (record, velocity) = (&mut self.records[row], agent.velocity.into());
        self.passing += usize::from(passes_through != Groups::NONE);
        self.passing -= usize::from(record.passes_through != Groups::NONE);
        *record =
            Record { position, radius, velocity, speed, mass, passes_through, width, ..*record };
        self.awake.insert(row);
    }

    /// Changes what an agent is, or where. It keeps its order.
    pub fn edit(&mut self, id: AgentId, change: &dyn Fn(&mut Agent)) -> Result<(), Error> {
        let row = self.checked_row(id)?;
        let mut agent @ Agent { body: old, .. } = self.agent(&self.records[row]);
        change(&mut agent);
        let width = self.check(&agent)?;
        if agent.body != old {
            agent.body = self.fitted(agent.body)?;
            self.place(row, agent.body);
        }
        self.describe(row, &agent, width);
        Ok(())
    }

    fn place(&mut self, row: usize, body: Body) {
        let Record { slot, state, .. } = self.records[row];
        if state == State::Holding {
            self.note_holder(row);
        }
        self.bodies.set_body(self.bodies.id_in(slot), body).expect("the body has been checked");
        let record = &mut self.records[row];
        (record.position, record.remainder, record.radius, record.path) =
            (body.position, Vec2::ZERO, body.radius, PathState::New);
        self.awake.insert(row);
        if state == State::Holding {
            self.note_holder(row);
        }
    }

    /// Follows a holding agent that comes to its place or leaves it. Since it never moves, nothing
    /// else would wake those whom it touches.
    pub fn note_holder(&mut self, row: usize) {
        let (Record { position, radius, .. }, layout) = (self.records[row], self.map.layout());
        let covered = Aabb2::around(position, [radius + layout.sector_size()[0]; 2]);
        let [low, high] = [covered.min, covered.max].map(|at| layout.axes.clamped(at));
        self.note_jammed(Rect::of(low).including(high));
        for id in self.bodies.touching(Shape::from(Disc::new(position, radius)), Groups::ALL) {
            self.awake.insert(self.rows[slot(id) as usize] as usize);
        }
    }

    /// The tolls of these sectors are to be measured again.
    pub fn note_jammed(&mut self, sectors: Rect) {
        let tiling = self.router.tiling;
        for tile in tiling.tiles_over(sectors).coords() {
            self.jammed_tiles.insert(tiling.index_of(tile));
        }
    }

    /// The agent has left its order.
    pub fn remove(&mut self, id: AgentId) {
        let last = self.records.len() - 1;
        self.passing -= usize::from(self.records[self.row(id)].passes_through != Groups::NONE);
        self.swap_rows(self.row(id), last);
        self.records.pop();
        self.awake.remove(last);
        self.bodies.remove(body_id(id));
        if let Ok(place) = self.arrived.binary_search(&id) {
            self.arrived.remove(place);
        }
    }

    #[inline(always)]
    pub fn swap_rows(&mut self, a: usize, b: usize) {
        self.records.swap(a, b);
        self.awake.swap(a, b);
        for row in [a, b] {
            self.rows[self.records[row].slot as usize] = row as u32;
        }
    }

    /// Follows the map's last edit, before which this was the cheapest ground.
    pub fn note_edit(&mut self, cheapest: u8) {
        if cheapest != self.map.config_space_of_width(1).cheapest {
            // A toll is a multiple of it.
            self.router.note_edit(self.map.layout().rect(), self.orders.destinations());
        }
        for &sectors in self.map.last_edit() {
            self.router.note_edit(sectors, self.orders.destinations());
            self.wall_masks.update(&self.map, sectors);
        }
        if !self.map.last_edit().is_empty() {
            self.move_out_of_walls();
        }
    }

    /// An agent that has no room on its side is buried, and stays where it is until there is.
    fn move_out_of_walls(&mut self) {
        let (layout, mut covered) = (self.map.layout(), Vec::new());
        let everywhere = [layout.rect()];
        for sectors in if self.has_buried { &everywhere } else { self.map.last_edit() } {
            let low = layout.sector_bounds(Coord::new(sectors.left, sectors.bottom));
            let area = low.union(&layout.sector_bounds(Coord::new(sectors.right, sectors.top)));
            let near = self.bodies.touching(Shape::from(area), Groups::ALL);
            let near = near.filter(|&id| !self.map.fits(self.bodies.body_in(slot(id)).disc()));
            covered.extend(near.map(|id| (self.records[self.row(id)].width, slot(id))));
        }
        covered.sort_unstable();
        covered.dedup();
        let mut moves = Vec::new();
        for alike in covered.chunk_by(|a, b| a.0 == b.0) {
            let exits = self.map.exits(alike[0].0);
            moves.extend(alike.iter().filter_map(|&(_, slot)| {
                let body = self.bodies.body_in(slot);
                let space = self.map.config_space(body.radius)?;
                let position = exits.way_out(&space, space.units.of_point(body.position))?;
                Some((slot, Body { position: space.rounded(position)?, ..body }))
            }));
        }
        self.has_buried = moves.len() < covered.len();
        for (slot, body) in moves {
            self.place(self.rows[slot as usize] as usize, body);
        }
    }

    pub fn bytes(&self) -> usize {
        let lists =
            bytes(&self.records) + bytes(&self.rows) + bytes(&self.shoves) + bytes(&self.arrived);
        let sets = bytes(&self.awake.words) + bytes(&self.jammed_tiles.words);
        let routes = self.orders.bytes() + self.router.bytes();
        self.map.stats().bytes
            + self.wall_masks.bytes()
            + lists
            + sets
            + routes
            + self.scratch.bytes()
    }
}
