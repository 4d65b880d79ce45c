//! The crowd's state without the payloads, so that it is compiled once, and the small changes that
//! keep its parts in agreement.

use super::agent::AgentId;
use super::avoidance::is_uneven_at;
use super::orders::{Book, IssuedOrder, Manoeuvre, Obstacles, Queues, Squad, Trails};
use super::scale::position_of;
use super::settings::{GUARD_DRIFT, ROUTE_BUDGET};
use super::storage::{Agents, DiscHash, Entry, Flags, OrderSlot, Slot, Task};
use crate::error::Error;
use crate::geometry::Groups;
use crate::movement::nav_grid::{ClassMap, ConfigSpace, NavGrid};
use crate::movement::routes::{Filter, Router, SurfaceId, SurfaceKey};
use crate::support::counting_sort::sort_keys;
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use crate::support::work;
use glam::Vec2;

/// A place overlaps another if this share of its radius does. Those who touch rest a little closer
/// than their radii allow.
pub(super) const OVERLAP: f32 = 0.96;

/// A knockback under way.
#[derive(Clone, Copy)]
pub(super) struct Shove {
    pub id: AgentId,
    /// What is left of it, in the world's units.
    pub offset: Vec2,
    pub duration: f32,
}

pub(super) struct World {
    pub map: NavGrid,
    pub agents: Agents,
    pub book: Book,
    pub router: Router,
    /// Those that agents have taken, but for the agents that pass through their own kind.
    pub places: DiscHash,
    pub obstacles: Obstacles,
    pub queues: Queues,
    pub trails: Trails,
    pub manoeuvres: ReusedMap<Slot, Manoeuvre>,
    /// By slot, for the members of orders that have a plan: each one's offset from the middle of its
    /// group. In a formation, that is ahead and to the left.
    pub stations: Vec<Vec2>,
    pub shoves: Vec<Shove>,
    /// Those who are in a wall for want of room, rising.
    pub buried: Vec<Slot>,
    /// In the last step, in the order of ids.
    pub arrived: Vec<AgentId>,
    pub time: f64,
    /// The active row whose review comes first, since a budget ran out there.
    pub next_review: u32,
    /// The slot of the order whose fallback goals are checked next.
    pub next_check: u32,
    pub time_gap: f32,
    pub route_budget: u32,
}

reusing_clone!([] World {
    map, agents, book, router, places, obstacles, queues, trails, manoeuvres, stations, shoves, buried,
    arrived, time, next_review, next_check, time_gap, route_budget
});

impl World {
    pub fn new(map: NavGrid) -> Self {
        Self {
            agents: Agents::new(&map),
            book: Book::new(),
            router: Router::new(&map),
            places: DiscHash::default(),
            obstacles: Obstacles::new(&map),
            queues: Queues::new(&map),
            trails: Trails::default(),
            manoeuvres: ReusedMap::default(),
            stations: Vec::new(),
            shoves: Vec::new(),
            buried: Vec::new(),
            arrived: Vec::new(),
            time: 0.0,
            next_review: 0,
            next_check: 0,
            time_gap: 0.0,
            route_budget: ROUTE_BUDGET,
            map,
        }
    }

    #[inline]
    pub fn checked_slot(&self, id: AgentId) -> Result<Slot, Error> {
        self.agents.slot_of(id).ok_or_else(|| Error::stale("agent", id))
    }

    /// The agent has one.
    #[inline(always)]
    pub fn order(&self, row: usize) -> &IssuedOrder {
        &self.book[self.agents.ranks[row].order]
    }

    /// That at which the leg of an agent with an order ends. `None` on the last.
    #[inline]
    pub fn waypoint(&self, row: usize) -> Option<[f32; 2]> {
        self.order(row).waypoint(self.squad(row).leg)
    }

    /// The agent has an order.
    #[inline(always)]
    pub fn squad(&self, row: usize) -> &Squad {
        &self.book[self.agents.ranks[row].order].squads[self.agents.memberships[row].squad as usize]
    }

    #[inline(always)]
    pub fn squad_mut(&mut self, row: usize) -> &mut Squad {
        &mut self.book[self.agents.ranks[row].order].squads
            [self.agents.memberships[row].squad as usize]
    }

    /// Where the goal is that an agent with an order makes for. A flow tile may name one that the
    /// game has since taken away, and the first then stands in.
    #[inline(always)]
    pub fn goal_of(&self, row: usize) -> Vec2 {
        let goals = &self.squad(row).destination.goals;
        let goal = goals.get(self.agents.memberships[row].goal as usize).unwrap_or(&goals[0]);
        position_of(self.agents.units, goal.point)
    }

    #[inline(always)]
    pub fn map_of(&self, row: usize) -> &ClassMap {
        self.map.for_class(self.agents.class(row))
    }

    /// Whether an agent may be near enough to a wall, or to other ground, for its way to bend.
    pub fn is_by_wall(&self, row: usize) -> bool {
        let circle = &self.agents.circles[row];
        circle.radius > 0.5 || is_uneven_at(self.map_of(row), circle.position)
    }

    /// The map as an agent sees it, with no other agent on it.
    #[inline]
    pub fn bare_space(&self, row: usize) -> ConfigSpace<'_> {
        let radius = self.agents.bodies.body(self.agents.ranks[row].slot.0).radius;
        self.map_of(row).config_space(radius).expect("an agent's radius has been checked")
    }

    /// The same with the obstacles on its squad's surface.
    #[inline]
    pub fn space(&self, row: usize) -> ConfigSpace<'_> {
        let surface = self.router.surface(self.squad(row).destination.surface);
        ConfigSpace { radius: self.bare_space(row).radius, ..surface.space(&self.map) }
    }

    /// Whether obstacles shut its every way, so that it takes the one that it would without them.
    #[inline(always)]
    pub fn is_blocked(&self, row: usize) -> bool {
        self.agents.ranks[row].order != OrderSlot::NONE
            && self.router.surface(self.squad(row).destination.surface).key.mover.is_none()
    }

    /// The surface of an agent, with its obstacles or bare. It is made if need be.
    pub fn surface_for(&mut self, row: usize, has_obstacles: bool) -> SurfaceId {
        let (width, own) = (
            self.agents.record(self.agents.ranks[row].slot).width,
            self.agents.memberships[row].filter(),
        );
        let mover =
            has_obstacles.then_some(Filter { groups: own.groups & self.obstacles.named, ..own });
        let is_slim =
            has_obstacles && self.agents.circles[row].radius <= 0.5 * f32::from(width) - 0.25;
        let key = SurfaceKey { class: self.agents.class(row), width, is_slim, mover };
        self.router.find_surface(key).unwrap_or_else(|| {
            self.obstacles.redraw_all();
            self.router.add_surface(key)
        })
    }

    /// Puts an agent that has an order, and is in no squad, in the one for this surface and leg.
    pub fn join_squad(&mut self, row: usize, surface: SurfaceId, leg: u32) {
        let order = &mut self.book[self.agents.ranks[row].order];
        let (number, membership) = (
            order.squad_on((surface, leg), &self.map, &mut self.router),
            &mut self.agents.memberships[row],
        );
        order.squads[number].members += 1;
        membership.squad = number as u32;
        // Fallback goals are the squad's own.
        membership.goal *=
            u32::from((membership.goal as usize) < order.squads[number].destination.given);
    }

    /// The row is active.
    pub fn change_squad(&mut self, row: usize, surface: SurfaceId) {
        if self.squad(row).destination.surface != surface {
            self.squad_mut(row).members -= 1;
            self.join_squad(row, surface, self.squad(row).leg);
            self.trails.remove(self.agents.ranks[row].slot);
        }
    }

    /// The row is active.
    pub fn change_leg(&mut self, row: usize, leg: u32) {
        self.squad_mut(row).members -= 1;
        let surface = self.surface_for(row, true);
        self.join_squad(row, surface, leg);
        self.forget_way(row);
        let offset = self.goal_of(row) - self.agents.circles[row].position;
        self.agents.ranks[row].remaining = offset.length() + self.squad(row).beyond;
    }

    /// Where an agent is now.
    pub fn disc_entry(&self, row: usize) -> Entry {
        let circle = &self.agents.circles[row];
        Entry {
            position: circle.position,
            radius: circle.radius,
            owner: self.agents.ranks[row].slot,
        }
    }

    /// Whether it passes through its own kind, and so may share a place.
    pub fn shares_places(&self, row: usize) -> bool {
        !self.agents.meet(row, row)
    }

    /// Gives an agent that has an order a place, or none.
    pub fn set_place(&mut self, row: usize, place: Option<Vec2>) {
        let (entry, is_listed) = (self.disc_entry(row), !self.shares_places(row));
        let (order, record) = (
            &mut self.book[self.agents.ranks[row].order],
            &mut self.agents.records[entry.owner.index()],
        );
        if record.has_place && is_listed {
            self.places.remove(Entry { position: record.place, ..entry });
        }
        if let (Some(position), true) = (place, is_listed) {
            self.places.insert(Entry { position, ..entry });
        }
        if order.placed == 0 && place.is_some() {
            order.settled_at = order.points[0];
        }
        order.placed = order.placed + u32::from(place.is_some()) - u32::from(record.has_place);
        (record.place, record.has_place) = (place.unwrap_or_default(), place.is_some());
    }

    /// Whether an agent's disc would overlap no obstacle there, and no other's place. Those who chase
    /// it will leave theirs.
    pub fn is_free(&self, row: usize, position: Vec2) -> bool {
        let (agents, slot) = (&self.agents, self.agents.ranks[row].slot);
        let meets = |other: Slot| {
            (agents.passing == 0 || agents.meet(row, agents.row(other)))
                && (agents.blocking == 0 || agents.kind(agents.row(other)).quarry != slot)
        };
        !self.overlaps(&self.places, row, position, &meets) && !self.is_obstructed(row, position)
    }

    /// Whether it would overlap an obstacle. Its quarry may be listed a little off where it stands,
    /// and the places round that keep clear of it anyway.
    pub fn is_obstructed(&self, row: usize, position: Vec2) -> bool {
        let obstructs = |other: Slot| {
            other != self.agents.kind(row).quarry
                && self.agents.obstructs(self.agents.row(other), row)
        };
        self.overlaps(&self.obstacles.discs, row, position, &obstructs)
    }

    fn overlaps(
        &self,
        discs: &DiscHash,
        row: usize,
        position: Vec2,
        counts: &dyn Fn(Slot) -> bool,
    ) -> bool {
        let Entry { radius, owner, .. } = self.disc_entry(row);
        discs.any_near(position, OVERLAP * radius, &mut |other| {
            other.owner != owner && counts(other.owner)
        })
    }

    /// Drops what an agent was doing to get on. Its row is active.
    pub fn forget_way(&mut self, row: usize) {
        let slot = self.agents.ranks[row].slot;
        self.trails.remove(slot);
        self.manoeuvres.remove(&slot);
        let of_way = Flags::GIVING_WAY
            | Flags::SQUEEZING
            | Flags::WAITING
            | Flags::BRACED
            | Flags::RETURNING
            | Flags::SETTLING;
        self.agents.circles[row].flags.set(of_way | Flags::SETTLED, false);
        (self.agents.progress[row].stalled, self.agents.progress[row].gain) = (0.0, 0.0);
    }

    /// Takes an agent's place, and sets it on its way again if it had arrived.
    pub fn set_off(&mut self, slot: Slot) {
        let row = self.agents.wake(slot);
        self.set_place(row, None);
        self.agents.circles[row]
            .flags
            .set(Flags::SETTLING | Flags::FACING_UP | Flags::IN_RANGE, false);
        if std::mem::replace(&mut self.agents.record_mut(slot).task, Task::Moving) == Task::Arrived
        {
            self.forget_way(row);
        }
    }

    /// Their order is not saved, so no answer may depend on it.
    pub fn members(&self, order: OrderSlot) -> impl Iterator<Item = Slot> {
        let next = |slot: &Slot| Some(self.agents.records.get(slot.index())?.next);
        std::iter::successors(Some(self.book[order].first), next).filter(|&slot| slot != Slot::NONE)
    }

    /// Replaces `slots` with an order's members for which `test` is true, rising.
    pub fn list_members(
        &self,
        order: OrderSlot,
        slots: &mut Vec<u64>,
        test: impl Fn(Slot) -> bool,
    ) {
        slots.clear();
        slots.extend(self.members(order).filter(|&slot| test(slot)).map(|slot| u64::from(slot.0)));
        work::add(self.book[order].members as usize);
        sort_keys(slots);
    }

    /// Takes an agent out of the obstacles, if it is one, before it is changed.
    pub fn lift_obstacle(&mut self, row: usize) {
        self.obstacles.remove(self.disc_entry(row));
        self.agents.circles[row].flags.set(Flags::OBSTACLE, false);
    }

    /// Whether nothing can push an agent.
    pub fn is_immovable(&self, row: usize) -> bool {
        let (record, flags) =
            (self.agents.record(self.agents.ranks[row].slot), self.agents.circles[row].flags);
        record.task == Task::Holding
            || (flags.any(Flags::PAUSED) || self.agents.kind(row).speed == 0.0)
                && !flags.any(Flags::SHOVED)
    }

    /// Lists an agent among the obstacles if nothing can push it, and unlists it once something
    /// can. Its row is active.
    pub fn update_obstacle(&mut self, row: usize) {
        let is_immovable = self.is_immovable(row);
        if is_immovable == self.agents.circles[row].flags.any(Flags::OBSTACLE) {
            return;
        }
        self.lift_obstacle(row);
        if is_immovable {
            self.agents.circles[row].flags.set(Flags::OBSTACLE, true);
            self.agents.circles[row].flags.set(Flags::WALKING, false);
            self.list_obstacle(row);
        }
    }

    /// Lists an agent that blocks others among the obstacles while it stands, where it now is.
    pub fn update_guard(&mut self, row: usize) {
        let (Entry { position, radius, owner }, flags) =
            (self.disc_entry(row), self.agents.circles[row].flags);
        if self.agents.kind(row).blocks == 0 || flags.any(Flags::OBSTACLE) {
            return;
        }
        let stands = !flags.any(Flags::WALKING | Flags::SHOVED);
        let listed_at = self.obstacles.listings.get(&owner).map(|listing| listing.position);
        if stands && listed_at.is_some_and(|at| at.distance(position) < GUARD_DRIFT * radius) {
            return;
        }
        self.lift_obstacle(row);
        if stands {
            self.list_obstacle(row);
        }
    }

    fn list_obstacle(&mut self, row: usize) {
        let is_guard = !self.agents.circles[row].flags.any(Flags::OBSTACLE);
        self.obstacles.insert(self.disc_entry(row), self.router.now, is_guard);
        let named = self.agents.memberships[row].passes_through | self.agents.kind(row).blocks;
        let named = self.obstacles.named | Groups::from_bits(named);
        if std::mem::replace(&mut self.obstacles.named, named) != named {
            self.reassign_squads();
        }
    }

    /// Agents that shared a surface may no longer.
    #[cold]
    fn reassign_squads(&mut self) {
        for row in 0..self.agents.circles.len() {
            if self.agents.ranks[row].order != OrderSlot::NONE
                && !self.agents.circles[row].flags.any(Flags::VACANT)
            {
                let surface = self.surface_for(row, true);
                self.change_squad(row, surface);
            }
        }
    }

    /// Less the index of bodies.
    pub fn bytes(&self) -> usize {
        let lists = bytes(&self.stations)
            + bytes(&self.shoves)
            + bytes(&self.buried)
            + bytes(&self.arrived);
        let ways = self.book.bytes()
            + self.router.bytes()
            + self.trails.bytes()
            + self.manoeuvres.allocation_size();
        let discs = self.places.bytes() + self.obstacles.bytes() + self.queues.bytes();
        self.map.stats().bytes + self.agents.bytes() + lists + ways + discs
    }
}
