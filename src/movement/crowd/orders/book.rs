//! The orders under way. Each is shared by its members, and ends when the last one leaves.

use super::march::March;
use super::plan::Plan;
use crate::error::{Error, ErrorKind};
use crate::movement::crowd::agent::GoalId;
use crate::movement::crowd::order::{Aim, Order};
use crate::movement::crowd::settings::{FLOOR_AREA, MAX_COHORT, MAX_PATH_GOALS, MIN_FLOW_MEMBERS};
use crate::movement::crowd::storage::{OrderSlot, Slot};
use crate::movement::nav_grid::NavGrid;
use crate::movement::routes::{Destination, Router, SurfaceId};
use crate::support::arena::{Arena, slot};
use crate::support::bits::pack;
use crate::support::memory::{ReusedMap, bytes, reserve, reusing_clone};
use crate::support::reused_option::ReusedOption;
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
    /// The last search found no room, and there is no other before this step.
    pub full_until: u64,
}

reusing_clone!([] Gathering { goal, level, reach, spots, full_until });

/// The members of an order who share a surface and a leg.
#[derive(Default)]
pub(crate) struct Squad {
    pub leg: u32,
    /// In sectors, the walk after that leg.
    pub beyond: f32,
    /// Whether its goals are so many that only flow tiles can serve them.
    pub has_many_goals: bool,
    pub destination: Destination,
    pub members: u32,
    pub gatherings: ReusedVec<Gathering>,
    /// The greatest reach of those.
    pub reach: f32,
}

reusing_clone!([] Squad { leg, beyond, has_many_goals, destination, members, gatherings, reach });

impl Squad {
    #[inline(always)]
    pub fn shares_flow(&self) -> bool {
        self.members >= MIN_FLOW_MEMBERS || self.has_many_goals
    }

    pub fn clear_gatherings(&mut self) {
        self.gatherings.clear();
        self.reach = 0.0;
    }
}

pub(crate) struct IssuedOrder {
    /// In the world. An order that has ended has none, and keeps its buffers for the next.
    pub points: Vec<[f32; 2]>,
    pub squads: ReusedVec<Squad>,
    /// The first of its members, how many they are, and how many of them have a place.
    pub first: Slot,
    pub members: u32,
    pub placed: u32,
    /// Where its first point was when they began to take places.
    pub settled_at: [f32; 2],
    /// The unit vector along which they came then.
    pub facing: Vec2,
    /// The step in which its points last moved.
    pub moved_at: Option<u64>,
    /// The game holds its id, so it lasts without members.
    pub is_lasting: bool,
    /// Later orders that say the same join it.
    pub is_shared: bool,
    pub plan: ReusedOption<Box<Plan>>,
}

reusing_clone!([] IssuedOrder {
    points, squads, first, members, placed, settled_at, facing, moved_at, is_lasting, is_shared, plan
});

impl Default for IssuedOrder {
    fn default() -> Self {
        Self {
            points: Vec::new(),
            squads: ReusedVec::default(),
            first: Slot::NONE,
            members: 0,
            placed: 0,
            settled_at: [0.0; 2],
            facing: Vec2::X,
            plan: None.into(),
            moved_at: None,
            is_lasting: false,
            is_shared: false,
        }
    }
}

impl IssuedOrder {
    /// The number of its squad on a surface and a leg, which is made if need be.
    pub fn squad_on(
        &mut self,
        (surface, leg): (SurfaceId, u32),
        map: &NavGrid,
        router: &mut Router,
    ) -> usize {
        let known = self
            .squads
            .iter()
            .position(|squad| (squad.destination.surface, squad.leg) == (surface, leg));
        known.unwrap_or_else(|| {
            let waypoint = self.waypoint(leg);
            let squad = self.squads.extend_by_one();
            squad.destination.reset(surface);
            (squad.leg, squad.members) = (leg, 0);
            squad.clear_gatherings();
            router.set_goals(
                map,
                &mut squad.destination,
                if waypoint.is_some() { waypoint.as_slice() } else { &self.points },
            );
            self.describe_squads();
            self.squads.len() - 1
        })
    }

    /// Gives its squads what they derive from it.
    pub fn describe_squads(&mut self) {
        for squad in self.squads.iter_mut() {
            squad.beyond = self.plan.as_ref().map_or(0.0, |plan| plan.beyond[squad.leg as usize]);
            squad.has_many_goals = self.plan.is_none() && self.points.len() > MAX_PATH_GOALS;
        }
    }

    /// `None` for the last leg.
    #[inline]
    pub fn waypoint(&self, leg: u32) -> Option<[f32; 2]> {
        self.plan.as_ref()?.waypoint(leg)
    }

    #[inline(always)]
    pub fn march(&self) -> Option<&March> {
        self.plan.as_ref()?.march.as_ref()
    }

    pub fn march_mut(&mut self) -> Option<&mut March> {
        self.plan.as_mut()?.march.as_mut()
    }

    pub fn has_formation(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.order.formation.is_some() && plan.ring.is_none())
    }

    /// Whether those who have stopped short set off again when a way opens.
    pub fn pursues(&self) -> bool {
        self.is_lasting || self.quarry().is_some()
    }

    /// Whom it chases.
    pub fn quarry(&self) -> Option<Slot> {
        match self.plan.as_ref()?.order.aim {
            Aim::Chase(target, _) => Some(Slot(slot(target))),
            _ => None,
        }
    }

    fn fingerprint(&self) -> u64 {
        self.plan
            .as_ref()
            .map_or_else(|| fingerprint(0, &self.points), |plan| fingerprint_of(&plan.order))
    }

    /// The radius of the patch that it needs round one goal. With several, nobody knows yet.
    #[inline(always)]
    pub fn expected_patch(&self, radius: f32) -> f32 {
        if self.points.len() == 1 { patch_radius(self.members as usize, radius) } else { 0.0 }
    }
}

/// The same for equal points: adding 0 turns -0 into 0.
fn fingerprint(seed: u64, points: &[[f32; 2]]) -> u64 {
    let bits = points.as_flattened().iter().map(|part| u64::from((part + 0.0).to_bits()));
    bits.fold(seed, |hash, bits| (hash.rotate_left(29) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The same for equal orders.
pub(super) fn fingerprint_of(order: &Order) -> u64 {
    let (kind, aim) = match order.aim {
        Aim::Point(point) => (1, [point, [0.0; 2]]),
        Aim::Patrol(_) => (2, [[0.0; 2]; 2]),
        Aim::Approach(shape, range) => (3, [shape.aabb().min, [shape.aabb().max[0], range]]),
        Aim::Chase(target, range) => (4 + u64::from(slot(target)), [[range; 2]; 2]),
    };
    let formation = order.formation.as_ref().map_or(0, |formation| formation.fingerprint());
    let head =
        fingerprint(kind ^ formation << 32, &[aim[0], aim[1], order.facing.unwrap_or_default()]);
    fingerprint(head, &order.waypoints)
}

pub(crate) struct Book {
    pub ids: Arena<GoalId, ()>,
    /// By slot.
    pub orders: Vec<IssuedOrder>,
    /// The shared ones, by their fingerprints.
    shared: ReusedMap<u64, OrderSlot>,
    /// Those that each step looks at, rising: the chases, each below its target, and the formations,
    /// below `Slot::NONE`.
    pub watched: Vec<u64>,
}

reusing_clone!([] Book { ids, orders, shared, watched });

impl Book {
    pub fn new() -> Self {
        Self {
            ids: Arena::new(),
            orders: Vec::new(),
            shared: ReusedMap::default(),
            watched: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn get(&self, slot: OrderSlot) -> Option<&IssuedOrder> {
        self.orders.get(slot.0 as usize).filter(|order| !order.points.is_empty())
    }

    /// A goal that the game holds.
    pub fn find_lasting(&self, goal: GoalId) -> Result<OrderSlot, Error> {
        let slot = OrderSlot(slot(goal));
        let is_live = self.ids.contains(goal) && self[slot].is_lasting;
        if is_live { Ok(slot) } else { Err(Error::stale("goal", goal)) }
    }

    pub fn find_shared(&self, points: &[[f32; 2]]) -> Option<OrderSlot> {
        let is_same = |&slot: &OrderSlot| self[slot].points == points && self[slot].plan.is_none();
        self.find_by(fingerprint(0, points)).filter(is_same)
    }

    pub fn find_by(&self, fingerprint: u64) -> Option<OrderSlot> {
        self.shared.get(&fingerprint).copied()
    }

    /// One of the chases of an agent.
    pub fn chase_of(&self, target: Slot) -> Option<OrderSlot> {
        let first = self.watched.partition_point(|&key| key < pack(target.0, 0));
        let key = self.watched.get(first).filter(|&&key| (key >> 32) as u32 == target.0)?;
        Some(OrderSlot(*key as u32))
    }

    /// Lists an order among the watched if it must be, or takes it out.
    pub fn watch(&mut self, slot: OrderSlot, is_live: bool) {
        let Some(plan) = self[slot].plan.as_ref() else { return };
        let key = pack(self[slot].quarry().unwrap_or(Slot::NONE).0, slot.0);
        match (
            self.watched.binary_search(&key),
            is_live && (plan.is_chase() || plan.order.formation.is_some()),
        ) {
            (Err(place), true) => self.watched.insert(place, key),
            (Ok(place), false) => _ = self.watched.remove(place),
            _ => {}
        }
    }

    pub fn start(
        &mut self,
        points: &[[f32; 2]],
        is_lasting: bool,
        plan: Option<Box<Plan>>,
    ) -> Result<GoalId, Error> {
        if self.ids.len() == MAX_ORDERS {
            return Err(Error::new(
                ErrorKind::Capacity,
                "the goal",
                "is past the limit of 2^24 - 1 in a crowd",
            ));
        }
        let id = self.ids.insert(());
        reserve(&mut self.orders, slot(id) as usize + 1);
        self.orders.resize_with(self.orders.len().max(slot(id) as usize + 1), IssuedOrder::default);
        let order = &mut self[OrderSlot(slot(id))];
        (order.is_lasting, order.settled_at, order.moved_at) = (is_lasting, points[0], None);
        order.plan.set(plan.as_ref());
        order.facing = Vec2::X;
        self.set_points(OrderSlot(slot(id)), points);
        self.watch(OrderSlot(slot(id)), true);
        Ok(id)
    }

    /// Leaves its squads to the caller.
    pub fn set_points(&mut self, slot: OrderSlot, points: &[[f32; 2]]) {
        self.stop_sharing(slot);
        self[slot].points.clear();
        self[slot].points.reserve_exact(points.len());
        self[slot].points.extend_from_slice(points);
        self[slot].describe_squads();
        if !self[slot].is_lasting {
            self.share(slot);
        }
    }

    /// Gives the order of a plan another point. The caller then sets its points.
    pub fn set_aim(&mut self, slot: OrderSlot, point: [f32; 2]) {
        self.stop_sharing(slot);
        self[slot].plan.iter_mut().for_each(|plan| plan.order.aim = Aim::Point(point));
    }

    /// Unless another order has the same fingerprint.
    pub fn share(&mut self, slot: OrderSlot) {
        let key = self[slot].fingerprint();
        self[slot].is_shared = *self.shared.entry(key).or_insert(slot) == slot;
    }

    fn stop_sharing(&mut self, slot: OrderSlot) {
        if std::mem::take(&mut self[slot].is_shared) {
            let key = self[slot].fingerprint();
            self.shared.remove(&key);
        }
    }

    /// It has no members.
    pub fn end(&mut self, slot: OrderSlot, router: &mut Router) {
        self.stop_sharing(slot);
        self.watch(slot, false);
        self.ids.remove(self.ids.by_slot()[slot.0 as usize]);
        let order = &mut self[slot];
        order.squads.iter_mut().for_each(|squad| router.release(&mut squad.destination));
        order.squads.clear();
        order.points.clear();
        order.plan.set(None);
    }

    pub fn bytes(&self) -> usize {
        let of_squad = |squad: &Squad| {
            squad.destination.bytes() + squad.gatherings.bytes(|gathering| bytes(&gathering.spots))
        };
        let owned = self.orders.iter().map(|order| {
            bytes(&order.points)
                + order.squads.bytes(of_squad)
                + order.plan.as_ref().map_or(0, |plan| plan.bytes())
        });
        self.ids.bytes()
            + bytes(&self.orders)
            + bytes(&self.watched)
            + self.shared.allocation_size()
            + owned.sum::<usize>()
    }
}

impl Index<OrderSlot> for Book {
    type Output = IssuedOrder;

    #[inline(always)]
    fn index(&self, slot: OrderSlot) -> &IssuedOrder {
        &self.orders[slot.0 as usize]
    }
}

impl IndexMut<OrderSlot> for Book {
    #[inline(always)]
    fn index_mut(&mut self, slot: OrderSlot) -> &mut IssuedOrder {
        &mut self.orders[slot.0 as usize]
    }
}
