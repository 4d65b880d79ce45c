//! The agents: their ids, records and rows, and the index that queries read.
//!
//! The first rows are *dormant*. They hold agents that sleep, have strips of their own, and take no
//! part in a step. One that wakes leaves its row vacant and gets a new one among the *active* rows.

use super::columns::{
    Circle, Drive, Handling, Kind, Membership, Motion, OrderSlot, Progress, Rank, Slot, Words,
};
use super::flags::Flags;
use super::permutation::permute;
use super::strips::Strips;
use crate::bodies::{EditableGrid, KeyedIds, QueryContext};
use crate::geometry::{Body, Disc, Groups};
use crate::grid::Layout;
use crate::movement::crowd::agent::{Agent, AgentId};
use crate::movement::crowd::scale::{join, radius_of, split};
use crate::movement::nav_grid::{ClassId, NavGrid, Units};
use crate::support::arena::{Arena, slot};
use crate::support::float::{greater, lesser};
use crate::support::memory::{bytes, reserve, reusing_clone};
use crate::support::simd::{MAX_LANES, prefetch};
use bytemuck::Zeroable;
use glam::Vec2;

const NO_ROW: u32 = u32::MAX;

/// What an agent has been told to do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Task {
    Idle,
    Holding,
    Steered,
    Moving,
    Arrived,
}

/// What is seldom read of an agent.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    /// Where it is to stand, if it `has_place`.
    pub place: Vec2,
    /// Its neighbours in the list of its order's members.
    pub previous: Slot,
    pub next: Slot,
    pub task: Task,
    /// The side of its blocks.
    pub width: u8,
    pub has_place: bool,
    /// Its place is by a goal that stands in for one beyond walls.
    pub is_short: bool,
}

impl Record {
    pub const IDLE: Self = Self {
        place: Vec2::ZERO,
        previous: Slot::NONE,
        next: Slot::NONE,
        task: Task::Idle,
        width: 1,
        has_place: false,
        is_short: false,
    };
}

pub(crate) struct Agents {
    pub ids: Arena<AgentId, ()>,
    /// These are by slot. The bodies are in the world's units.
    pub records: Vec<Record>,
    pub rows: Vec<u32>,
    pub bodies: EditableGrid,
    /// These are by row.
    pub circles: Vec<Circle>,
    pub motions: Vec<Motion>,
    pub ranks: Vec<Rank>,
    pub drives: Vec<Drive>,
    pub progress: Vec<Progress>,
    pub memberships: Vec<Membership>,
    pub kinds: Option<Vec<Kind>>,
    pub handling: Option<Vec<Handling>>,
    /// How many rows are dormant.
    pub dormant: usize,
    pub dormant_strips: Strips,
    /// How many pass through some group, and how many block one or have a quarry.
    pub passing: usize,
    pub blocking: usize,
    pub units: Units,
}

reusing_clone!([] Agents {
    ids, records, rows, bodies, circles, motions, ranks, drives, progress, memberships, kinds,
    handling, dormant, dormant_strips, passing, blocking, units
});

/// Runs a statement on each column.
macro_rules! each_column {
    ($agents:expr, |$column:ident| $work:expr) => {{
        let Agents { circles, motions, ranks, drives, progress, memberships, kinds, handling, .. } =
            $agents;
        each_column!(@ $column, $work, circles, motions, ranks, drives, progress, memberships);
        if let Some($column) = kinds {
            $work;
        }
        if let Some($column) = handling {
            $work;
        }
    }};
    (@ $column:ident, $work:expr, $($name:ident),*) => {{ $({ let $column = $name; $work; })* }};
}

/// The sectors of the index. Each holds a dozen or two agents in a dense crowd.
pub(crate) fn index_layout(map: &NavGrid) -> Layout {
    let (layout, size) = (map.layout(), map.layout().sector_size()[0]);
    let finest = greater((layout.sector_count() as f32 / 65_536.0).sqrt(), 1.0 / 64.0);
    let side = lesser(greater(8.0 * map.max_radius() / size, finest), 4.0);
    let count = [layout.columns(), layout.rows()].map(|count| (count as f32 / side) as u32 + 1);
    Layout::new(layout.origin(), [side * size; 2], count).unwrap_or(layout)
}

impl Agents {
    pub fn new(map: &NavGrid) -> Self {
        Self {
            ids: Arena::new(),
            records: Vec::new(),
            rows: Vec::new(),
            bodies: EditableGrid::new(index_layout(map)),
            circles: Vec::new(),
            motions: Vec::new(),
            ranks: Vec::new(),
            drives: Vec::new(),
            progress: Vec::new(),
            memberships: Vec::new(),
            kinds: None,
            handling: None,
            blocking: 0,
            dormant: 0,
            dormant_strips: Strips::default(),
            passing: 0,
            units: map.units(),
        }
    }

    /// `None` if the id is stale.
    #[inline(always)]
    pub fn slot_of(&self, id: AgentId) -> Option<Slot> {
        self.ids.contains(id).then_some(Slot(slot(id)))
    }

    /// The slot is in use.
    #[inline(always)]
    pub fn id(&self, slot: Slot) -> AgentId {
        self.ids.by_slot()[slot.index()]
    }

    /// The slot is in use.
    #[inline(always)]
    pub fn row(&self, slot: Slot) -> usize {
        self.rows[slot.index()] as usize
    }

    /// For a slot that may be free, or none at all.
    #[inline(always)]
    pub fn find_row(&self, slot: Slot) -> Option<usize> {
        self.rows.get(slot.index()).filter(|&&row| row != NO_ROW).map(|&row| row as usize)
    }

    #[inline(always)]
    pub fn record(&self, slot: Slot) -> &Record {
        &self.records[slot.index()]
    }

    #[inline(always)]
    pub fn record_mut(&mut self, slot: Slot) -> &mut Record {
        &mut self.records[slot.index()]
    }

    #[inline(always)]
    pub fn agent(&self, slot: Slot) -> Agent {
        let row = self.row(slot);
        let handling = self.handling.as_ref().map_or(Handling::zeroed(), |column| column[row]);
        let kind = self.kind(row);
        Agent {
            body: self.bodies.body(slot.0),
            velocity: self.motions[row].velocity.into(),
            speed: kind.speed,
            mass: self.ranks[row].mass,
            passes_through: Groups::from_bits(self.memberships[row].passes_through),
            class: kind.class(),
            blocks: Groups::from_bits(kind.blocks),
            acceleration: Some(handling.acceleration).filter(|&rate| rate > 0.0),
            turn_rate: Some(handling.turn_rate).filter(|&rate| rate > 0.0),
            facing: self.facing(row).into(),
        }
    }

    #[inline(always)]
    pub fn kind(&self, row: usize) -> Kind {
        let plain =
            || Kind { class: 0, speed: self.drives[row].speed, blocks: 0, quarry: Slot::NONE };
        self.kinds.as_ref().map_or_else(plain, |kinds| kinds[row])
    }

    #[inline(always)]
    pub fn class(&self, row: usize) -> ClassId {
        self.kinds.as_ref().map_or(ClassId::DEFAULT, |kinds| kinds[row].class())
    }

    /// Makes the column if need be.
    pub fn kinds_mut(&mut self) -> &mut [Kind] {
        if self.kinds.is_none() {
            self.kinds = Some((0..self.drives.len()).map(|row| self.kind(row)).collect());
        }
        self.kinds.as_deref_mut().unwrap_or_default()
    }

    pub fn set_kind(&mut self, row: usize, kind: Kind) {
        let blocks = |kind: Kind| usize::from(kind.blocks != 0 || kind.quarry != Slot::NONE);
        self.blocking = self.blocking + blocks(kind) - blocks(self.kind(row));
        if self.kinds.is_some() || kind.class() != ClassId::DEFAULT || blocks(kind) == 1 {
            self.kinds_mut()[row] = kind;
        }
    }

    #[inline(always)]
    pub fn facing(&self, row: usize) -> Vec2 {
        let turning = self.handling.as_ref().map(|all| all[row]).filter(|own| own.turn_rate > 0.0);
        turning.map_or(self.motions[row].heading, |own| own.facing)
    }

    /// Zero unless it walks.
    #[inline(always)]
    pub fn heading(&self, row: usize) -> Vec2 {
        if self.circles[row].flags.any(Flags::WALKING) {
            self.motions[row].heading
        } else {
            Vec2::ZERO
        }
    }

    /// Turns its heading along an offset, unless that has no direction.
    pub fn head_along(&mut self, row: usize, offset: Vec2) {
        self.motions[row].heading = offset.normalize_or(self.motions[row].heading);
    }

    /// In the order of ids.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, Agent)> + Clone {
        self.ids.iter().map(|(id, ())| (id, self.agent(Slot(slot(id)))))
    }

    /// Gives an idle agent in this slot a row, for the caller to [`describe`](Self::describe).
    pub fn add(&mut self, slot: Slot) -> usize {
        let row = self.circles.len();
        if slot.index() >= self.rows.len() {
            reserve(&mut self.rows, slot.index() + 1);
            reserve(&mut self.records, slot.index() + 1);
            self.rows.resize(slot.index() + 1, NO_ROW);
            self.records.resize(slot.index() + 1, Record::IDLE);
        }
        (self.rows[slot.index()], self.records[slot.index()]) = (row as u32, Record::IDLE);
        each_column!(self, |column| {
            reserve(column, row + 1 + MAX_LANES);
            column.push(Zeroable::zeroed());
        });
        (self.ranks[row].slot, self.ranks[row].order) = (slot, OrderSlot::NONE);
        self.progress[row] = Progress::FRESH;
        self.kinds.iter_mut().for_each(|kinds| kinds[row].quarry = Slot::NONE);
        row
    }

    /// Adds a row that holds nobody.
    #[cfg(feature = "serde")]
    #[inline]
    pub fn add_vacant(&mut self) {
        each_column!(self, |column| column.push(Zeroable::zeroed()));
        let row = self.circles.len() - 1;
        self.circles[row] = Circle { radius: 1.0, ..Circle::zeroed() }.vacated();
    }

    /// Makes the first rows dormant. Returns false unless they sleep, and are in the order of strips.
    #[cfg(feature = "serde")]
    #[inline]
    pub fn restore_dormant(&mut self, dormant: usize, map_height: f32) -> bool {
        let is_vacant = |circle: &Circle| circle.flags.any(Flags::VACANT);
        // A vacant row is sorted as a copy of its neighbour, and so keeps its number.
        let mut circles = self.circles[..dormant].to_vec();
        let Some(mut last) =
            circles.iter().copied().find(|circle| !is_vacant(circle)).or(circles.first().copied())
        else {
            return true;
        };
        for (circle, own) in circles.iter_mut().zip(&mut self.circles) {
            if is_vacant(circle) {
                (*circle, *own) = (last, last.vacated());
            }
            last = *circle;
        }
        let (mut keys, mut spare) = (vec![0; dormant], vec![[0; 4]; dormant]);
        self.dormant = dormant;
        self.dormant_strips.sort((0, &circles), map_height, (&mut keys, &mut spare), 1);
        keys.iter()
            .zip(&circles)
            .zip(0..)
            .all(|((&key, circle), row)| key as u32 == row && circle.flags.any(Flags::ASLEEP))
    }

    /// Writes all of an agent's own values but its disc and its heading.
    pub fn describe(&mut self, row: usize, agent: &Agent) {
        let membership = &mut self.memberships[row];
        self.passing += usize::from(agent.passes_through != Groups::NONE);
        self.passing -= usize::from(membership.passes_through != 0);
        (membership.groups, membership.passes_through) =
            (agent.body.groups.bits(), agent.passes_through.bits());
        self.motions[row].velocity = agent.velocity.into();
        (self.drives[row].speed, self.ranks[row].mass) = (agent.speed, agent.mass);
        let (class, blocks) = (agent.class.index() as u32, agent.blocks.bits());
        self.set_kind(row, Kind { class, speed: agent.speed, blocks, ..self.kind(row) });
        if self.handling.is_some() || agent.acceleration.or(agent.turn_rate).is_some() {
            let column =
                self.handling.get_or_insert_with(|| vec![Handling::zeroed(); self.circles.len()]);
            column[row] = Handling {
                facing: agent.facing.into(),
                turn_rate: agent.turn_rate.unwrap_or(0.0),
                acceleration: agent.acceleration.unwrap_or(0.0),
            };
        }
    }

    /// The row is active.
    pub fn set_body(&mut self, row: usize, body: Body) {
        let circle = &mut self.circles[row];
        (circle.position, self.drives[row].remainder) = split(self.units.of_point(body.position));
        circle.radius = radius_of(self.units, body.radius);
        self.bodies.set(self.ranks[row].slot.0, Some(body));
    }

    pub fn remove(&mut self, id: AgentId) {
        let slot = Slot(slot(id));
        let row = self.row(slot);
        self.passing -= usize::from(self.memberships[row].passes_through != 0);
        self.set_kind(row, Kind { blocks: 0, quarry: Slot::NONE, ..self.kind(row) });
        if row < self.dormant {
            self.circles[row] = self.circles[row].vacated();
        } else {
            each_column!(self, |column| column.swap_remove(row));
            if let Some(moved) = self.ranks.get(row) {
                self.rows[moved.slot.index()] = row as u32;
            }
        }
        self.rows[slot.index()] = NO_ROW;
        self.bodies.set(slot.0, None);
        self.ids.remove(id);
    }

    /// Gives an agent an active row, and returns that. It may still be asleep there.
    pub fn activate(&mut self, slot: Slot) -> usize {
        let (row, end) = (self.row(slot), self.circles.len());
        if row >= self.dormant {
            return row;
        }
        each_column!(self, |column| {
            reserve(column, end + 1 + MAX_LANES);
            column.push(column[row]);
        });
        (self.circles[row], self.rows[slot.index()]) = (self.circles[row].vacated(), end as u32);
        end
    }

    /// Has an agent reviewed in the next step. Returns its row, which is active.
    pub fn wake(&mut self, slot: Slot) -> usize {
        let row = self.activate(slot);
        self.circles[row].flags.set(Flags::ASLEEP | Flags::ROUTINE, false);
        self.progress[row].review_in = 0;
        row
    }

    /// Adds vacant rows, so that the active ones make whole packets. Returns how many there were.
    pub fn pad(&mut self) -> usize {
        let len = self.circles.len();
        let padded = self.dormant + (len - self.dormant).next_multiple_of(MAX_LANES);
        each_column!(self, |column| {
            reserve(column, padded);
            column.resize(padded, Zeroable::zeroed());
        });
        self.circles[len..].fill(Circle { radius: 1.0, ..Circle::zeroed() }.vacated());
        self.ranks[len..].iter_mut().for_each(|rank| rank.mass = 1.0);
        len
    }

    pub fn truncate(&mut self, len: usize) {
        each_column!(self, |column| column.truncate(len));
    }

    /// Replaces the rows from `base` on with those that the low halves of the keys name, counted
    /// from there.
    pub fn permute(&mut self, base: usize, keys: &[u64], spare: &mut Vec<Words>, threads: usize) {
        each_column!(self, |column| permute(column, base, keys, spare, threads));
        for (rank, row) in self.ranks[base..].iter().zip(base as u32..) {
            self.rows[rank.slot.index()] = row;
        }
    }

    #[inline(always)]
    pub fn prefetch_row(&self, row: usize) {
        each_column!(self, |column| prefetch(column, row));
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, slot: Slot) {
        prefetch(&self.records, slot.index());
        self.bodies.prefetch(slot.0);
    }

    /// Where an agent's row says that it is, in the world.
    #[inline(always)]
    pub fn world_position(&self, row: usize) -> [f32; 2] {
        self.units.to_world(join(self.circles[row].position, self.drives[row].remainder))
    }

    #[inline(always)]
    pub fn context(&self) -> QueryContext<'_, KeyedIds<'_, AgentId>> {
        QueryContext { index: self.bodies.view(), ids: KeyedIds(self.ids.by_slot()) }
    }

    /// The same, whose index need hold only the agents of these groups.
    #[inline(always)]
    pub fn context_for(&self, groups: Groups) -> QueryContext<'_, KeyedIds<'_, AgentId>> {
        QueryContext { index: self.bodies.view_for(groups), ..self.context() }
    }

    /// Visits the rows of those whose edge is within so many sectors of a position.
    pub fn for_each_near(&self, position: Vec2, reach: f32, visit: &mut dyn FnMut(usize)) {
        let reach = lesser(f64::from(reach) * self.units.size, 1e18) as f32;
        let around = Disc::new(self.units.to_world(position.as_dvec2()), reach);
        self.bodies.touching(around).for_each(|(slot, _)| visit(self.row(Slot(slot))));
    }

    /// Whether the agents in two rows can collide.
    #[inline(always)]
    pub fn meet(&self, a: usize, b: usize) -> bool {
        self.passing == 0 || self.memberships[a].filter().meets(self.memberships[b].filter())
    }

    /// Whether the first blocks the second, or is its quarry.
    #[inline(always)]
    pub fn blocks(&self, first: usize, second: usize) -> bool {
        self.blocking > 0
            && (self.kind(first).blocks & self.memberships[second].groups != 0
                || self.kind(second).quarry == self.ranks[first].slot)
    }

    /// Whether the first is among the obstacles of the second, if it is listed as one at all.
    #[inline(always)]
    pub fn obstructs(&self, first: usize, second: usize) -> bool {
        self.meet(first, second)
            && (self.circles[first].flags.any(Flags::OBSTACLE)
                || self.kind(first).blocks & self.memberships[second].groups != 0)
    }

    /// Less the index.
    pub fn bytes(&self) -> usize {
        let mut total = self.ids.bytes() + bytes(&self.records) + bytes(&self.rows);
        each_column!(self, |column| total += bytes(column));
        total + self.dormant_strips.bytes()
    }
}
