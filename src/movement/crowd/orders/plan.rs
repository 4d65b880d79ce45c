//! The state of an order that says more than where to go.
//!
//! Its way is cut into *legs*. Each but the last ends at a waypoint, and a patrol has no last.

use super::march::March;
use super::ring::Ring;
use crate::movement::crowd::order::{Aim, Order};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::reused_option::ReusedOption;
use crate::support::vector::to_dvec2;
use glam::{DVec2, Vec2};

pub(crate) struct Plan {
    pub order: Order,
    /// For each leg, the sectors to walk after it.
    pub beyond: Vec<f32>,
    /// Round its target, if it has one.
    pub ring: Option<Ring>,
    /// While it has a formation that has not broken up.
    pub march: ReusedOption<March>,
}

reusing_clone!([] Plan { order, beyond, ring, march });

impl Plan {
    /// `None` for the last leg.
    #[inline]
    pub fn waypoint(&self, leg: u32) -> Option<[f32; 2]> {
        self.order.waypoints.get(leg as usize).copied()
    }

    /// The leg has a waypoint.
    pub fn next_leg(&self, leg: u32) -> u32 {
        let is_at_end = leg as usize + 1 == self.order.waypoints.len();
        leg + 1 - if is_at_end { self.order.lap() as u32 } else { 0 }
    }

    pub fn legs(&self) -> usize {
        self.order.waypoints.len() + usize::from(!self.is_patrol())
    }

    pub fn is_patrol(&self) -> bool {
        matches!(self.order.aim, Aim::Patrol(_))
    }

    pub fn is_chase(&self) -> bool {
        matches!(self.order.aim, Aim::Chase(..))
    }

    /// The unit vector along which its members are told to face.
    pub fn facing(&self) -> Option<Vec2> {
        Some(to_dvec2(self.order.facing?).normalize_or(DVec2::X).as_vec2())
    }

    pub fn bytes(&self) -> usize {
        let offsets =
            self.order.formation.as_ref().map_or(0, |formation| bytes(&formation.offsets));
        let line = self.march.as_ref().map_or(0, |march| bytes(&march.line));
        size_of::<Self>() + bytes(&self.order.waypoints) + offsets + bytes(&self.beyond) + line
    }
}
