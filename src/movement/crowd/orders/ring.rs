//! The ring round a target, on which agents stand who are just in range. Lengths are in sectors.

use crate::geometry::{RoundedBox, Shape};
use crate::movement::crowd::scale::position_of;
use crate::movement::crowd::settings::{MIN_RANGE, RANGE_MARGIN};
use crate::movement::nav_grid::Units;
use crate::support::float::{greater, lesser};
use glam::Vec2;
use std::f32::consts::{FRAC_PI_2, TAU};

/// The target is all that is within `radius` of a box.
#[derive(Clone, Copy)]
pub(crate) struct Ring {
    low: Vec2,
    high: Vec2,
    radius: f32,
    range: f32,
    /// What rounding may take from a range on the way to the world's units.
    tolerance: f32,
}

impl Ring {
    pub fn new(units: Units, target: Shape, range: f32) -> Self {
        let RoundedBox { core, radius } = target.into();
        let [low, high] = [core.min, core.max].map(|corner| position_of(units, corner));
        let [radius, range] =
            [radius, range].map(|length| lesser(f64::from(length) / units.size, 1e8) as f32);
        Self { low, high, radius, range, tolerance: 4.0 * units.tolerance as f32 }
    }

    fn range_for(&self, radius: f32) -> f32 {
        greater(self.range - self.tolerance, MIN_RANGE * radius)
    }

    /// From a position to the target's box.
    #[inline(always)]
    pub fn to_target(self, position: Vec2) -> Vec2 {
        position.max(self.low).min(self.high) - position
    }

    /// Whether the shorter way round from one position to another is clockwise.
    pub fn is_clockwise(&self, from: Vec2, to: Vec2) -> bool {
        let centre = self.low.midpoint(self.high);
        (from - centre).perp_dot(to - centre) < 0.0
    }

    /// How far a disc is from being in range. It is in range at 0 or less.
    #[inline(always)]
    pub fn shortfall(&self, position: Vec2, radius: f32) -> f32 {
        self.to_target(position).length() - self.radius - radius - self.range_for(radius)
    }

    /// From the box to the places of agents of a radius.
    pub fn offset_for(&self, radius: f32) -> f32 {
        self.radius + radius + self.range_for(radius) - self.margin_for(radius)
    }

    /// How far those are within range.
    pub fn margin_for(&self, radius: f32) -> f32 {
        lesser(0.5 * self.range_for(radius), RANGE_MARGIN * radius)
    }

    /// The nearest position that is so far from the box.
    pub fn nearest(&self, position: Vec2, offset: f32) -> Vec2 {
        let inward = self.to_target(position);
        position + inward - inward.normalize_or(Vec2::X) * offset
    }

    /// Of the curve that is so far from the box.
    pub fn length(&self, offset: f32) -> f32 {
        2.0 * (self.high - self.low).element_sum() + TAU * offset
    }

    /// The position so far along that curve, from the middle of a side.
    pub fn at(&self, offset: f32, along: f32) -> Vec2 {
        let (mut half, mut outward) = (0.5 * (self.high - self.low), Vec2::X);
        let (middle, mut left) = (self.low + half, along + half.y);
        // Each round is one side and the corner after it. `half` is across and along that side.
        for _ in 0..5 {
            let on_side =
                middle + outward * half.x + outward.perp() * lesser(left - half.y, half.y);
            let angle = (left - 2.0 * half.y) / offset;
            if angle <= FRAC_PI_2 {
                return on_side + turned(outward, greater(angle, 0.0)) * offset;
            }
            left -= 2.0 * half.y + FRAC_PI_2 * offset;
            (half, outward) = (Vec2::new(half.y, half.x), outward.perp());
        }
        self.nearest(middle, offset)
    }
}

/// By up to a quarter turn. The tangent of half the angle is its Padé approximant.
fn turned(direction: Vec2, angle: f32) -> Vec2 {
    let half = 0.5 * angle;
    let tangent = half * (15.0 - half * half) / (15.0 - 6.0 * half * half);
    (direction * (1.0 - tangent * tangent) + direction.perp() * 2.0 * tangent)
        / (1.0 + tangent * tangent)
}
