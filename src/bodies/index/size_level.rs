//! Size levels. Giants and bodies outside the layout get cells of their own, so that they widen
//! nobody else's search.

use super::cell_layout::{BoundedOrOpen, CellLayout};
use super::occupancy_tree::OccupancyTree;
use crate::geometry::{Aabb2, Body, BodyLanes, ROUNDING, UNDERFLOW, rounding_margin};
use crate::grid::{Axes, Rect, SimdAxes};
use crate::support::float::{greater, lesser};
use crate::support::memory::reusing_clone;
use fearless_simd::{f32x4, prelude::*};

/// Which level a body belongs in: its size class, and whether it is outside the layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LevelKey(pub usize);

impl LevelKey {
    /// Each class holds radii four times those of the one before, and the last holds the rest.
    const CLASSES: usize = 8;
    pub const COUNT: usize = 2 * Self::CLASSES;
    /// Inside the layout, and no wider than a sector. Nearly every body is.
    pub const BASE: Self = Self(0);

    /// `sectors` are the layer's.
    pub fn of(body: &Body, sectors: &Axes) -> Self {
        let (mut class, mut largest) = (0, Self::base_radius(sectors));
        while body.radius > largest && class + 1 < Self::CLASSES {
            (class, largest) = (class + 1, largest * 4.0);
        }
        Self(if sectors.contains(body.position) { class } else { Self::CLASSES + class })
    }

    /// The largest radius in the [base](Self::BASE) level.
    #[inline(always)]
    pub fn base_radius(sectors: &Axes) -> f32 {
        lesser(sectors.x.size, sectors.y.size) * 0.5
    }

    #[inline]
    pub fn is_outside(self) -> bool {
        self.0 >= Self::CLASSES
    }

    /// The level of the same size class outside the layout.
    pub fn outside(self) -> Self {
        Self(Self::CLASSES + self.0 % Self::CLASSES)
    }

    /// Whether its radii have no limit.
    pub fn is_largest(self) -> bool {
        self.0 % Self::CLASSES == Self::CLASSES - 1
    }

    /// How many sectors wide a cell should be, which makes it as wide as the largest radius.
    pub fn scale(self) -> u32 {
        (1 << (2 * (self.0 % Self::CLASSES)) >> 1).max(1)
    }

    /// The size of such a cell. `sectors` are the layer's.
    pub fn cell_size(self, sectors: &Axes) -> [f32; 2] {
        sectors.sector_size().map(|side| side * self.scale() as f32)
    }
}

/// The cells of the bodies with one [`LevelKey`], and bounds on those bodies.
pub(crate) struct SizeLevel {
    /// A centre beyond the cells is filed in the nearest one.
    pub cells: CellLayout,
    pub tree: OccupancyTree,
    pub len: usize,
    /// Holds every centre.
    pub centres: Aabb2,
    /// No radius is larger.
    pub max_radius: f32,
    /// A region that is known to hold no centre. For a level of bodies outside the layout it is
    /// the layout, and otherwise it is empty.
    pub hole: Aabb2,
    /// How far a search for the nearest body looks at first: one row of cells up, and one down.
    pub first_range: f32,
    /// The axes, and the largest radius plus rounding, ready for [`Self::rect`]. `None` outside the
    /// layout and in an open world, where the rounding depends on the query.
    fixed_margin: Option<(SimdAxes, [f32; 4])>,
}

reusing_clone!(
    [] SizeLevel { cells, tree, len, centres, max_radius, hole, first_range, fixed_margin }
);

impl SizeLevel {
    pub fn new(cells: CellLayout) -> Self {
        Self {
            cells,
            tree: OccupancyTree::new(),
            len: 0,
            centres: Aabb2::EMPTY,
            max_radius: 0.0,
            hole: Aabb2::EMPTY,
            first_range: 0.0,
            fixed_margin: None,
        }
    }

    /// Forgets its bodies, and keeps its cells.
    pub fn clear(&mut self) {
        (self.centres, self.max_radius, self.len) = (Aabb2::EMPTY, 0.0, 0);
    }

    /// Widens the bounds to take in a body.
    #[inline]
    pub fn include(&mut self, body: &Body) {
        self.centres = self.centres.union(&Aabb2::point(body.position));
        self.max_radius = greater(body.radius, self.max_radius);
    }

    /// To be called when the cells or the bounds have changed, before the next query. `sectors` are
    /// the layer's.
    pub fn refresh(&mut self, key: LevelKey, sectors: &Axes) {
        let height = self.cells.axes().y.size;
        self.first_range = greater(height * 0.999 - self.max_radius, height * 0.5);
        self.hole = if key.is_outside() { sectors.extent() } else { Aabb2::EMPTY };
        // Elsewhere one far-off body would make the margin for rounding vast for everyone.
        self.fixed_margin = match &self.cells {
            BoundedOrOpen::Bounded(layout) if !key.is_outside() => {
                let magnitude = self.centres.magnitude() + layout.bounds().magnitude();
                let margin = self.max_radius + rounding_margin(magnitude + self.max_radius);
                SimdAxes::new(&layout.axes).map(|axes| (axes, [-margin, -margin, margin, margin]))
            }
            _ => None,
        };
    }

    /// The cells of every body that touches the box.
    #[inline(always)]
    pub fn rect<S: Simd>(&self, simd: S, Aabb2 { min, max }: Aabb2) -> Rect {
        let Some((axes, margin)) = &self.fixed_margin else {
            return self.rect_with_own_margin(min, max);
        };
        let corners = f32x4::simd_from(simd, [min[0], min[1], max[0], max[1]]);
        axes.rect(corners + f32x4::simd_from(simd, *margin))
    }

    #[inline(never)]
    fn rect_with_own_margin(&self, min: [f32; 2], max: [f32; 2]) -> Rect {
        let aabb = Aabb2 { min, max }.grown_for_culling(self.max_radius);
        if self.hole.surrounds(&aabb) || !self.centres.overlaps(&aabb) {
            return Rect::EMPTY;
        }
        self.cells.axes().clamped_rect(&aabb)
    }

    /// [`Self::rect`] for the box of each body.
    #[inline(always)]
    pub fn rects<S: Simd>(&self, bodies: &BodyLanes<S>) -> Rects<S> {
        let (simd, axes) = (bodies.x.token(), self.cells.axes());
        let reach = bodies.radius + self.max_radius;
        let errors = (bodies.x.abs() + bodies.y.abs() + reach) * ROUNDING + UNDERFLOW;
        let reach = reach + errors;
        let (left, right, bottom, top) =
            (bodies.x - reach, bodies.x + reach, bodies.y - reach, bodies.y + reach);
        let (hole, centres) = (&self.hole, &self.centres);
        let in_hole = left.simd_gt(hole.min[0])
            & right.simd_lt(hole.max[0])
            & bottom.simd_gt(hole.min[1])
            & top.simd_lt(hole.max[1]);
        let near_centres = left.simd_le(centres.max[0])
            & right.simd_ge(centres.min[0])
            & bottom.simd_le(centres.max[1])
            & top.simd_ge(centres.min[1]);
        Rects {
            left: axes.x.clamped_lanes(simd, left),
            right: axes.x.clamped_lanes(simd, right),
            bottom: axes.y.clamped_lanes(simd, bottom),
            top: axes.y.clamped_lanes(simd, top),
            errors,
            may_hold_bodies: near_centres & !in_hole,
        }
    }
}

/// Reading a rectangle of cells is quicker than asking the occupancy tree about it, if its last
/// column and row are no further than this from its first.
pub(crate) const SMALL_SIDES: [i32; 2] = [32, 16];

/// A rectangle of cells in each lane.
pub(crate) struct Rects<S: Simd> {
    left: S::i32s,
    right: S::i32s,
    bottom: S::i32s,
    top: S::i32s,
    /// The margin for rounding that each was widened by.
    pub errors: S::f32s,
    /// The other lanes stand for empty rectangles.
    pub may_hold_bodies: S::mask32s,
}

impl<S: Simd> Rects<S> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Rect {
        Rect {
            left: self.left.as_slice()[lane],
            right: self.right.as_slice()[lane],
            bottom: self.bottom.as_slice()[lane],
            top: self.top.as_slice()[lane],
        }
    }

    #[inline(always)]
    pub fn union(&self, lanes: S::mask32s) -> Rect {
        let (least, most) = (
            S::i32s::splat(self.left.token(), i32::MIN),
            S::i32s::splat(self.left.token(), i32::MAX),
        );
        Rect {
            left: lanes.select(self.left, most).reduce_min(),
            right: lanes.select(self.right, least).reduce_max(),
            bottom: lanes.select(self.bottom, most).reduce_min(),
            top: lanes.select(self.top, least).reduce_max(),
        }
    }

    /// Whether each is quicker to scan than to ask the occupancy tree about.
    #[inline(always)]
    pub fn are_small(&self, lanes: S::mask32s) -> bool {
        let [width, height] = SMALL_SIDES;
        let is_large =
            (self.right - self.left).simd_gt(width) | (self.top - self.bottom).simd_gt(height);
        !(lanes & is_large).any_true()
    }
}
