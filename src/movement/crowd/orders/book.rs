//! The orders under way. Each is shared by its members, and ends when the last one leaves.

use crate::error::{Error, ErrorKind};
use crate::movement::crowd::agent::GoalId;
use crate::movement::crowd::settings::{FLOOR_AREA, MAX_COHORT, MAX_PATH_GOALS, MIN_FLOW_MEMBERS};
use crate::movement::crowd::storage::{OrderSlot, Slot};
use crate::movement::nav_grid::NavGrid;
use crate::movement::routes::{Destination, Router, SurfaceId};
use crate::support::arena::{Arena, slot};
use crate::support::memory::{ReusedMap, bytes, reserve, reusing_clone};
use crate::support::reused_vec::ReusedVec;
use glam::Vec2;
use std::f32::consts::PI;
use std::ops::{Index, IndexMut};

const MAX_ORDERS: usize = (1 << 24) - 1;

/// The radius of the round patch that so many agents of one radius take.
#[inline(always)]
pub(crate) fn patch_radius(count: usize, radius: f32) -> f32 {
    radius * (count.min(MAX_COHORT) as f32 * (FLOOR_AREA / PI)).sqrt()
}

/// A place that is laid out, and that nobody has taken.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub position: Vec2,
    /// In sectors. Those with less are to be taken sooner.
    pub lateness: f32,
}

/// The places round one goal, for agents of one size level.
#[derive(Default)]
pub(crate) struct Gathering {
    pub goal: u16,
    pub level: u8,
    /// The walk from the goal to the furthest place that has been laid out.
    pub reach: f32,
    /// The next to be taken is last.
    pub spots: Vec<Spot>,
}

reusing_clone!([] Gathering { goal, level, reach, spots });

/// The members of an order who share a surface.
#[derive(Default)]
pub(crate) struct Squad {
    pub destination: Destination,
    pub members: u32,
    pub gatherings: ReusedVec<Gathering>,
    /// The greatest reach of those.
    pub reach: f32,
}

reusing_clone!([] Squad { destination, members, gatherings, reach });

impl Squad {
    #[inline(always)]
    pub fn shares_flow(&self) -> bool {
        self.members >= MIN_FLOW_MEMBERS || self.destination.given > MAX_PATH_GOALS
    }

    pub fn clear_gatherings(&mut self) {
        self.gatherings.clear();
        self.reach = 0.0;
    }
}

pub(crate) struct Order {
    /// In the world. An order that has ended has none, and keeps its buffers for the next.
    pub points: Vec<[f32; 2]>,
    pub squads: ReusedVec<Squad>,
    /// The first of its members, how many they are, and how many of them have a place.
    pub first: Slot,
    pub members: u32,
    pub placed: u32,
    /// Where its first point was when they began to take places.
    pub settled_at: [f32; 2],
    /// The step in which its points last moved.
    pub moved_at: Option<u64>,
    /// The game holds its id, so it lasts without members.
    pub is_lasting: bool,
    /// Later orders to the same points join it.
    pub is_shared: bool,
}

reusing_clone!([] Order {
    points, squads, first, members, placed, settled_at, moved_at, is_lasting, is_shared
});

impl Default for Order {
    fn default() -> Self {
        Self {
            points: Vec::new(),
            squads: ReusedVec::default(),
            first: Slot::NONE,
            members: 0,
            placed: 0,
            settled_at: [0.0; 2],
            moved_at: None,
            is_lasting: false,
            is_shared: false,
        }
    }
}

impl Order {
    /// The number of its squad on a surface, which is made if need be.
    pub fn squad_on(&mut self, surface: SurfaceId, map: &NavGrid, router: &mut Router) -> usize {
        let known = self.squads.iter().position(|squad| squad.destination.surface == surface);
        known.unwrap_or_else(|| {
            let squad = self.squads.extend_by_one();
            squad.destination.reset(surface);
            squad.members = 0;
            squad.clear_gatherings();
            router.set_goals(map, &mut squad.destination, &self.points);
            self.squads.len() - 1
        })
    }

    /// The radius of the patch that it needs round one goal. With several, nobody knows yet.
    #[inline(always)]
    pub fn expected_patch(&self, radius: f32) -> f32 {
        if self.points.len() == 1 { patch_radius(self.members as usize, radius) } else { 0.0 }
    }
}

/// The same for equal points: adding 0 turns -0 into 0.
fn fingerprint(points: &[[f32; 2]]) -> u64 {
    let bits = points.as_flattened().iter().map(|part| u64::from((part + 0.0).to_bits()));
    bits.fold(0, |hash, bits| (hash.rotate_left(29) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

pub(crate) struct Book {
    pub ids: Arena<GoalId, ()>,
    /// By slot.
    pub orders: Vec<Order>,
    /// The shared ones, by the fingerprint of their points.
    shared: ReusedMap<u64, OrderSlot>,
}

reusing_clone!([] Book { ids, orders, shared });

impl Book {
    pub fn new() -> Self {
        Self { ids: Arena::new(), orders: Vec::new(), shared: ReusedMap::default() }
    }

    #[inline(always)]
    pub fn get(&self, slot: OrderSlot) -> Option<&Order> {
        self.orders.get(slot.0 as usize).filter(|order| !order.points.is_empty())
    }

    /// A goal that the game holds.
    pub fn find_lasting(&self, goal: GoalId) -> Result<OrderSlot, Error> {
        let slot = OrderSlot(slot(goal));
        let is_live = self.ids.contains(goal) && self[slot].is_lasting;
        if is_live { Ok(slot) } else { Err(Error::stale("goal", goal)) }
    }

    pub fn find_shared(&self, points: &[[f32; 2]]) -> Option<OrderSlot> {
        self.shared.get(&fingerprint(points)).copied().filter(|&slot| self[slot].points == points)
    }

    pub fn start(&mut self, points: &[[f32; 2]], is_lasting: bool) -> Result<GoalId, Error> {
        if self.ids.len() == MAX_ORDERS {
            return Err(Error::new(
                ErrorKind::Capacity,
                "the goal",
                "is past the limit of 2^24 - 1 in a crowd",
            ));
        }
        let id = self.ids.insert(());
        reserve(&mut self.orders, slot(id) as usize + 1);
        self.orders.resize_with(self.orders.len().max(slot(id) as usize + 1), Order::default);
        let order = &mut self[OrderSlot(slot(id))];
        (order.is_lasting, order.settled_at, order.moved_at) = (is_lasting, points[0], None);
        self.set_points(OrderSlot(slot(id)), points);
        Ok(id)
    }

    /// Leaves its squads to the caller.
    pub fn set_points(&mut self, slot: OrderSlot, points: &[[f32; 2]]) {
        self.stop_sharing(slot);
        self[slot].points.clear();
        self[slot].points.reserve_exact(points.len());
        self[slot].points.extend_from_slice(points);
        if !self[slot].is_lasting {
            self.share(slot);
        }
    }

    /// Unless another order has the same fingerprint.
    pub fn share(&mut self, slot: OrderSlot) {
        let key = fingerprint(&self[slot].points);
        self[slot].is_shared = *self.shared.entry(key).or_insert(slot) == slot;
    }

    fn stop_sharing(&mut self, slot: OrderSlot) {
        if std::mem::take(&mut self[slot].is_shared) {
            let key = fingerprint(&self[slot].points);
            self.shared.remove(&key);
        }
    }

    /// It has no members.
    pub fn end(&mut self, slot: OrderSlot, router: &mut Router) {
        self.stop_sharing(slot);
        self.ids.remove(self.ids.by_slot()[slot.0 as usize]);
        let order = &mut self[slot];
        order.squads.iter_mut().for_each(|squad| router.release(&mut squad.destination));
        order.squads.clear();
        order.points.clear();
    }

    pub fn bytes(&self) -> usize {
        let of_squad = |squad: &Squad| {
            squad.destination.bytes() + squad.gatherings.bytes(|gathering| bytes(&gathering.spots))
        };
        let owned =
            self.orders.iter().map(|order| bytes(&order.points) + order.squads.bytes(of_squad));
        self.ids.bytes()
            + bytes(&self.orders)
            + self.shared.allocation_size()
            + owned.sum::<usize>()
    }
}

impl Index<OrderSlot> for Book {
    type Output = Order;

    #[inline(always)]
    fn index(&self, slot: OrderSlot) -> &Order {
        &self.orders[slot.0 as usize]
    }
}

impl IndexMut<OrderSlot> for Book {
    #[inline(always)]
    fn index_mut(&mut self, slot: OrderSlot) -> &mut Order {
        &mut self.orders[slot.0 as usize]
    }
}
