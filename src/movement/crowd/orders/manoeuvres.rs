//! What an agent remembers while it is out of its way, or stalled. Positions are in sectors, and
//! times on the crowd's clock.

use crate::movement::crowd::storage::Slot;
use glam::Vec2;

/// The first few bends of a short path.
#[derive(Clone, Copy, Default)]
pub(crate) struct Waypoints {
    points: [Vec2; Self::CAPACITY],
    len: u8,
}

impl Waypoints {
    pub const CAPACITY: usize = 6;

    pub fn as_slice(&self) -> &[Vec2] {
        &self.points[..self.len.into()]
    }

    /// Returns false if it is full.
    pub fn push(&mut self, point: Vec2) -> bool {
        let Some(free) = self.points.get_mut(usize::from(self.len)) else { return false };
        (*free, self.len) = (point, self.len + 1);
        true
    }

    pub fn pop_front(&mut self) {
        self.points.rotate_left(1);
        self.len -= 1;
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// To get round something.
    Bypass,
    /// To let another by, who has passed once it has less than this left to walk.
    GiveWay { to: Slot, passed_at: f32 },
}

#[derive(Clone, Copy)]
pub(crate) struct Detour {
    pub waypoints: Waypoints,
    pub purpose: Purpose,
    /// It is given up then.
    pub until: f64,
}

/// A time without headway, which goes on through whatever the agent tries.
#[derive(Clone, Copy)]
pub(crate) struct Stall {
    /// What was left to walk when it began.
    pub remaining: f32,
    pub next_try: f64,
    pub tries: u32,
    /// In how many of those it had the right of way.
    pub demands: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Manoeuvre {
    pub detour: Option<Detour>,
    pub stall: Option<Stall>,
    pub squeezes_until: Option<f64>,
    /// Obstacles shut its way, and it stands still behind this one.
    pub waits_behind: Option<Slot>,
}

impl Manoeuvre {
    pub fn is_over(&self) -> bool {
        self.detour.is_none()
            && self.stall.is_none()
            && self.squeezes_until.is_none()
            && self.waits_behind.is_none()
    }

    /// Whom it is letting by.
    pub fn gives_way_to(&self) -> Option<Slot> {
        match self.detour?.purpose {
            Purpose::GiveWay { to, .. } => Some(to),
            Purpose::Bypass => None,
        }
    }
}
