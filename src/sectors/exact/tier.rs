//! Size levels. Giants and bodies outside the layout get cells of their own, so that they widen
//! nobody else's search.

use super::Pyramid;
use super::sweep::SMALL_SIDES;
use crate::geometry::limits::{ROUNDING, UNDERFLOW, slack};
use crate::grid::{Corners, Window};
use crate::support::lanes::Lanes;
use crate::support::order::{greater, lesser};
use crate::support::reuse::reusing_clone;
use crate::{Aabb2, Body, Layout};
use fearless_simd::{f32x4, prelude::*};

/// Which tier a body belongs in: its size class, and whether it is outside the layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TierKey(pub usize);

impl TierKey {
    /// Each class holds radii four times those of the one before, and the last holds the rest.
    const CLASSES: usize = 8;
    pub const COUNT: usize = 2 * Self::CLASSES;
    /// Inside the layout, and no wider than a sector.
    pub const ORDINARY: Self = Self(0);

    #[inline]
    pub fn of(body: &Body, layout: &Layout) -> Self {
        let (mut class, mut largest) = (0, Self::ordinary_radius(layout));
        while body.radius > largest && class + 1 < Self::CLASSES {
            (class, largest) = (class + 1, largest * 4.0);
        }
        let inside = layout.lattice.holds(body.position);
        Self(if inside { class } else { Self::CLASSES + class })
    }

    #[inline(always)]
    pub fn ordinary_radius(layout: &Layout) -> f32 {
        let [width, height] = layout.sector_size();
        lesser(width, height) * 0.5
    }

    pub fn is_outside(self) -> bool {
        self.0 >= Self::CLASSES
    }

    /// Whether its radii have no limit.
    pub fn is_largest(self) -> bool {
        self.0 % Self::CLASSES == Self::CLASSES - 1
    }

    /// How many sectors wide a cell should be, which makes it as wide as the largest radius.
    pub fn scale(self) -> u32 {
        (1 << (2 * (self.0 % Self::CLASSES)) >> 1).max(1)
    }
}

pub(crate) struct Tier {
    /// The cells. A centre beyond them is filed in the nearest one.
    pub layout: Layout,
    /// Holds every centre.
    pub centres: Aabb2,
    /// No radius is larger.
    pub reach: f32,
    pub len: usize,
    pub pyramid: Pyramid,
    /// The layer's bounds, if the centres are outside them. Other tiers of an open world have an
    /// empty one, since their centres too may be far apart.
    pub hole: Option<Aabb2>,
    /// How far a search for the nearest body looks at first: a row up, and a row down.
    pub first_look: f32,
    corners: Corners,
    /// What a query's corners are moved by, to take in every body that touches it.
    margin: [f32; 4],
}

reusing_clone!([] Tier { layout, centres, reach, len, pyramid, hole, first_look, corners, margin });

impl Tier {
    pub fn new(key: TierKey, layout: &Layout) -> Self {
        Self {
            layout: *layout,
            centres: Aabb2::EMPTY,
            reach: 0.0,
            len: 0,
            pyramid: Pyramid::new(),
            hole: key
                .is_outside()
                .then(|| layout.bounds())
                .or(layout.is_open().then_some(Aabb2::EMPTY)),
            first_look: 0.0,
            corners: Corners::new(&layout.lattice),
            margin: [0.0; 4],
        }
    }

    /// Forgets its bodies, and keeps its cells.
    pub fn reset(&mut self) {
        (self.centres, self.reach, self.len) = (Aabb2::EMPTY, 0.0, 0);
    }

    /// Widens the bounds to take in a body.
    #[inline]
    pub fn admit(&mut self, body: &Body) {
        self.centres = self.centres.union(&Aabb2::point(body.position));
        self.reach = greater(body.radius, self.reach);
    }

    /// To be called when the cells or the bounds have changed, before the next query.
    pub fn refresh(&mut self) {
        let margin = self.reach + slack(self.centres.magnitude() + self.reach);
        let height = self.layout.sector_size()[1];
        self.margin = [-margin, -margin, margin, margin];
        self.first_look = greater(height * 0.999 - self.reach, height * 0.5);
        self.corners = Corners::new(&self.layout.lattice);
    }

    /// The cells of every body that touches the box.
    #[inline(always)]
    pub fn window<S: Simd>(&self, simd: S, aabb: &Aabb2) -> Window {
        let corners = |Aabb2 { min, max }: Aabb2| [min[0], min[1], max[0], max[1]];
        let Some(hole) = &self.hole else {
            return self.corners.window(
                f32x4::simd_from(simd, corners(*aabb)) + f32x4::simd_from(simd, self.margin),
            );
        };
        // One far-off body would make `margin` vast.
        let aabb = aabb.safely_grown(self.reach);
        if hole.surrounds(&aabb) || !self.centres.overlaps(&aabb) {
            return Window::EMPTY;
        }
        let [low, high] = [aabb.min, aabb.max].map(|corner| self.layout.lattice.clamped(corner));
        Window { left: low.x, right: high.x, bottom: low.y, top: high.y }
    }

    /// [`Self::window`] for the box of each body.
    #[inline(always)]
    pub fn windows<S: Simd>(&self, bodies: &Lanes<S>) -> Windows<S> {
        let (simd, lattice) = (bodies.x.token(), &self.layout.lattice);
        let reach = bodies.radius + self.reach;
        let reach = reach + (bodies.x.abs() + bodies.y.abs() + reach) * ROUNDING + UNDERFLOW;
        let (left, right, bottom, top) =
            (bodies.x - reach, bodies.x + reach, bodies.y - reach, bodies.y + reach);
        let (hole, centres) = (self.hole.unwrap_or(Aabb2::EMPTY), &self.centres);
        let in_hole = left.simd_gt(hole.min[0])
            & right.simd_lt(hole.max[0])
            & bottom.simd_gt(hole.min[1])
            & top.simd_lt(hole.max[1]);
        let near_centres = left.simd_le(centres.max[0])
            & right.simd_ge(centres.min[0])
            & bottom.simd_le(centres.max[1])
            & top.simd_ge(centres.min[1]);
        Windows {
            left: lattice.x.clamped_lanes(simd, left),
            right: lattice.x.clamped_lanes(simd, right),
            bottom: lattice.y.clamped_lanes(simd, bottom),
            top: lattice.y.clamped_lanes(simd, top),
            are_sound: near_centres & !in_hole,
        }
    }
}

/// A window in each lane.
pub(crate) struct Windows<S: Simd> {
    left: S::i32s,
    right: S::i32s,
    bottom: S::i32s,
    top: S::i32s,
    /// The other lanes stand for empty windows.
    pub are_sound: S::mask32s,
}

impl<S: Simd> Windows<S> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Window {
        Window {
            left: self.left.as_slice()[lane],
            right: self.right.as_slice()[lane],
            bottom: self.bottom.as_slice()[lane],
            top: self.top.as_slice()[lane],
        }
    }

    #[inline(always)]
    pub fn union(&self, lanes: S::mask32s) -> Window {
        let (least, most) = (
            S::i32s::splat(self.left.token(), i32::MIN),
            S::i32s::splat(self.left.token(), i32::MAX),
        );
        Window {
            left: lanes.select(self.left, most).reduce_min(),
            right: lanes.select(self.right, least).reduce_max(),
            bottom: lanes.select(self.bottom, most).reduce_min(),
            top: lanes.select(self.top, least).reduce_max(),
        }
    }

    /// Whether each is quicker to scan than to ask the pyramid about.
    #[inline(always)]
    pub fn are_small(&self, lanes: S::mask32s) -> bool {
        let [width, height] = SMALL_SIDES;
        let is_large =
            (self.right - self.left).simd_gt(width) | (self.top - self.bottom).simd_gt(height);
        !(lanes & is_large).any_true()
    }
}
