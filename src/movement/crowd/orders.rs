//! The orders under way. Each is shared by its members, and ends when the last one leaves.

use super::agent::GoalId;
use crate::movement::nav_grid::NavGrid;
use crate::movement::routes::{Destination, GoalKind, Router};
use crate::support::arena::{Arena, slot};
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use glam::Vec2;

/// The agents that have arrived at one goal. Lengths and areas are in sectors.
#[derive(Clone, Copy, Default)]
pub(super) struct Gathering {
    /// The floor that they take.
    pub area: f32,
    /// How far from the goal, on foot, that much floor reaches.
    pub reach: f32,
    /// The time until which it counts as growing.
    pub grows_until: f64,
    /// The area for which the reach was last measured on the map, and its ratio to a disc's.
    pub measured_area: f32,
    pub stretch: f32,
    /// Within a step: the sum of the members' ways to the goal, weighted by their areas.
    pub pull: Vec2,
}

#[derive(Default)]
pub(super) struct Order {
    pub destination: Destination,
    /// By goal. It is empty until someone arrives.
    pub gatherings: Vec<Gathering>,
    /// Where the first goal was when someone first did.
    pub gathered_at: [f32; 2],
    pub members: u32,
    /// The game holds its id, so it lasts without members and its goals may move.
    pub is_lasting: bool,
    /// Later orders to the same point join it.
    pub is_shared: bool,
}

reusing_clone!([] Order { destination, gatherings, gathered_at, members, is_lasting, is_shared });

impl Order {
    #[inline(always)]
    pub fn gathering(&self, goal: u16) -> Gathering {
        self.gatherings.get(usize::from(goal)).copied().unwrap_or_default()
    }

    pub fn is_stand_in(&self, goal: u16) -> bool {
        self.destination
            .goals
            .get(usize::from(goal))
            .is_some_and(|goal| goal.kind != GoalKind::Given)
    }

    pub fn point_bits(&self) -> [u32; 2] {
        point_bits(self.destination.goals[0].point)
    }
}

/// The same for equal points: adding 0 turns -0 into 0.
pub(super) fn point_bits(point: [f32; 2]) -> [u32; 2] {
    point.map(|part| (part + 0.0).to_bits())
}

pub(super) struct Orders {
    pub ids: Arena<GoalId, ()>,
    /// By slot. One that has ended has no goals, and keeps its buffers for the next.
    pub list: Vec<Order>,
    /// The slots of the shared ones, by the bits of their point.
    pub shared: ReusedMap<[u32; 2], u32>,
}

reusing_clone!([] Orders { ids, list, shared });

impl Orders {
    pub fn new() -> Self {
        Self { ids: Arena::new(), list: Vec::new(), shared: ReusedMap::default() }
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> Option<&Order> {
        self.list.get(slot as usize).filter(|order| !order.destination.goals.is_empty())
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut Order> {
        self.list.get_mut(slot as usize).filter(|order| !order.destination.goals.is_empty())
    }

    /// Its order is to be [`start`](Self::start)ed.
    pub fn new_id(&mut self) -> GoalId {
        let id = self.ids.insert(());
        self.list.resize_with(self.list.len().max(slot(id) as usize + 1), Order::default);
        id
    }

    /// Gives goals to an order that has no members. It keeps any routes that it has.
    pub fn start(&mut self, slot: u32, points: &[[f32; 2]], is_lasting: bool, map: &NavGrid) {
        self.stop_sharing(slot);
        let order = &mut self.list[slot as usize];
        order.destination.set_goals(points, map);
        order.gatherings.clear();
        order.gathered_at = [0.0; 2];
        order.gatherings.reserve_exact(points.len() + 2);
        (order.is_lasting, order.is_shared) = (is_lasting, !is_lasting && points.len() == 1);
        if order.is_shared {
            self.shared.insert(order.point_bits(), slot);
        }
    }

    pub fn stop_sharing(&mut self, slot: u32) {
        let order = &mut self.list[slot as usize];
        if std::mem::take(&mut order.is_shared) {
            self.shared.remove(&order.point_bits());
        }
    }

    /// Whether an order has no members, and the game does not hold it.
    pub fn is_unused(&self, slot: u32) -> bool {
        self.get(slot).is_some_and(|order| order.members == 0 && !order.is_lasting)
    }

    pub fn end(&mut self, slot: u32, router: &mut Router) {
        self.stop_sharing(slot);
        self.ids.remove(self.ids.by_slot()[slot as usize]);
        let destination = &mut self.list[slot as usize].destination;
        router.release(destination);
        destination.goals.clear();
    }

    pub fn end_if_unused(&mut self, slot: u32, router: &mut Router) {
        if self.is_unused(slot) {
            self.end(slot, router);
        }
    }

    pub fn destinations(&mut self) -> impl Iterator<Item = &mut Destination> {
        self.list[..self.ids.by_slot().len()].iter_mut().map(|order| &mut order.destination)
    }

    pub fn bytes(&self) -> usize {
        let owned = |order: &Order| order.destination.bytes() + bytes(&order.gatherings);
        let owned: usize = self.list.iter().map(owned).sum();
        self.ids.bytes() + bytes(&self.list) + self.shared.allocation_size() + owned
    }
}
