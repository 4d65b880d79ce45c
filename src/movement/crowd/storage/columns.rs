//! What a step reads of each agent. Values come four to a struct, so one load fetches a neighbour's
//! four, and a transposition puts each in a vector. Lengths are in sectors.

use super::flags::Flags;
use crate::geometry::Groups;
use crate::movement::nav_grid::ClassId;
use crate::movement::routes::Filter;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// The bits of any of these structs.
pub(crate) type Words = [u32; 4];

/// The lasting part of an agent's id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Slot(pub u32);

impl Slot {
    pub const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The same for an order.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct OrderSlot(pub u32);

impl OrderSlot {
    pub const NONE: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Circle {
    pub position: Vec2,
    pub radius: f32,
    pub flags: Flags,
}

impl Circle {
    /// It keeps its x, by which its strip is searched, and is too far off in y to be found.
    pub fn vacated(self) -> Self {
        Self { position: self.position.with_y(-1e9), flags: Flags::VACANT | Flags::ASLEEP, ..self }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Motion {
    /// In the world's units.
    pub velocity: Vec2,
    /// The unit vector along which it wants to go, or last did.
    pub heading: Vec2,
}

/// What decides which of two agents has the right of way.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Rank {
    /// What is left to walk.
    pub remaining: f32,
    pub order: OrderSlot,
    pub mass: f32,
    pub slot: Slot,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Drive {
    /// Its top speed on this terrain, and the most that it wants, in the world's units.
    pub speed: f32,
    pub pace: f32,
    /// What rounding has taken from its position. It is added to the next move.
    pub remainder: Vec2,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Progress {
    /// The radius times since it last gained a radius, and how far it has come in those. One who
    /// stands has come as far as it has been pushed without a break.
    pub stalled: f32,
    pub gain: f32,
    /// Whoever held it up most in the last step.
    pub blocker: Slot,
    /// The steps until its next review.
    pub review_in: u32,
}

impl Progress {
    pub const FRESH: Self = Self { stalled: 0.0, gain: 0.0, blocker: Slot::NONE, review_in: 0 };
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Membership {
    /// The bits of its groups, and of those that it passes through.
    pub groups: u32,
    pub passes_through: u32,
    /// Its squad among those of its order, and its goal among those of the squad.
    pub squad: u32,
    pub goal: u32,
}

impl Membership {
    #[inline(always)]
    pub fn filter(&self) -> Filter {
        let [groups, passes_through] = [self.groups, self.passes_through].map(Groups::from_bits);
        Filter { groups, passes_through }
    }
}

/// A crowd has this column only once an agent needs it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Kind {
    pub class: u32,
    /// Its top speed, whatever the terrain.
    pub speed: f32,
    /// The bits of the groups that it blocks.
    pub blocks: u32,
    /// Whom it chases, and so must not push.
    pub quarry: Slot,
}

impl Kind {
    #[inline(always)]
    pub fn class(&self) -> ClassId {
        ClassId(self.class as u8)
    }
}

/// Likewise. The rates are in the world's units, and 0 for the defaults.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Handling {
    /// It is kept up only with a turn rate.
    pub facing: Vec2,
    pub turn_rate: f32,
    pub acceleration: f32,
}
