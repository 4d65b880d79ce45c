//! The trait for any region of the plane, and its implementations for the shipped shapes.

use super::aabb::Aabb2;
use super::cone::Cone;
use super::limits::{EXTENT, ValidRange, check_direction, check_point};
use super::polygon::Polygon;
use super::ray::Ray2;
use super::ring::Ring;
use super::shape::Shape;
use super::sphere::Disc;
use crate::error::{Error, ErrorKind};
use crate::support::vector::to_dvec2;

/// A region of the plane: a [`Disc`], an [`Aabb2`], a [`Ring`], a [`Cone`], a [`Polygon`], a
/// [`Ray2`] of any width, or a type of your own, which need not be convex or in one piece.
///
/// With one you can [list the sectors](crate::Grid::cover_area) under it, ask a layer of bodies
/// [who is in it](crate::PackedGrid::in_area), and [stamp](crate::StampGrid) it.
///
/// ```
/// use sectorgrid::{Area, prelude::*};
///
/// /// Two discs, as one.
/// struct Dumbbell([Disc; 2]);
///
/// impl Area for Dumbbell {
///     fn aabb(&self) -> Aabb2 {
///         Aabb2::new(self.0[0].aabb().min(), self.0[1].aabb().max())
///     }
///
///     fn touches_disc(&self, disc: Disc) -> bool {
///         self.0.iter().any(|end| end.touches(disc))
///     }
/// }
///
/// let dumbbell = Dumbbell([[5.0, 5.0], [35.0, 5.0]].map(|at| Disc::new(at, 2.0)));
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
/// assert!(layout.cover_area(dumbbell).eq([Coord::new(0, 0), Coord::new(3, 0)]));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub trait Area {
    /// A box around all of it. Whatever is beyond the box may be missed.
    fn aabb(&self) -> Aabb2;

    /// Whether it shares a point with a disc, whose radius may be 0.
    fn touches_disc(&self, disc: Disc) -> bool;

    /// Whether it shares a point with a box.
    ///
    /// The default finds out from discs that cover the box. It never misses, but may accept a box
    /// that is a hundredth of its own longest side away. Override it to be exact, or faster.
    fn touches_aabb(&self, aabb: Aabb2) -> bool {
        let (own, finest) = (self.aabb(), aabb.longest_side() / 256.0);
        own.overlaps(&aabb)
            && touches_by_halves(&|disc| self.touches_disc(disc), aabb.intersection(&own), finest)
    }

    /// The point that distances are measured from: a cone's apex, a ray's origin, and by default
    /// the centre of its box.
    #[doc(alias = "center")]
    fn centre(&self) -> [f32; 2] {
        self.aabb().centre()
    }

    /// Whether a layer may store it. By default, whether its box has no NaN and is within ±1e18.
    ///
    /// # Errors
    /// Names what is wrong.
    fn check(&self) -> Result<(), Error> {
        self.aabb().check("area")
    }

    /// The disc or box that it is, if it is one. Those have quicker paths.
    #[inline]
    fn as_shape(&self) -> Option<Shape> {
        None
    }
}

/// Whether an area shares a point with a body.
#[inline(always)]
pub(crate) fn area_touches(area: &impl Area, body: Shape) -> bool {
    match (area.as_shape(), body) {
        (Some(shape), _) => shape.touches(body),
        (None, Shape::Sphere(disc)) => area.touches_disc(disc),
        (None, Shape::Aabb(aabb)) => area.touches_aabb(aabb),
    }
}

/// Halves a box until the disc around a part misses, or a part is no longer than `finest`.
fn touches_by_halves(touches: &dyn Fn(Disc) -> bool, aabb: Aabb2, finest: f32) -> bool {
    let (centre, size) = (aabb.centre(), aabb.size());
    let to_corner =
        (to_dvec2(aabb.max) - to_dvec2(centre)).max(to_dvec2(centre) - to_dvec2(aabb.min));
    if !touches(Disc::new(centre, (to_corner.length() as f32).next_up())) {
        return false;
    }
    let axis = usize::from(size[1] > size[0]);
    let can_halve =
        size[axis] > finest && aabb.min[axis] < centre[axis] && centre[axis] < aabb.max[axis];
    if !can_halve || touches(Disc::new(centre, 0.0)) {
        return true;
    }
    let (mut low, mut high) = (aabb, aabb);
    (low.max[axis], high.min[axis]) = (centre[axis], centre[axis]);
    touches_by_halves(touches, low, finest) || touches_by_halves(touches, high, finest)
}

/// Implements [`Area`] by handing every call to another, which the closure's body names.
macro_rules! forward_area {
    ([$($generics:tt)*] $Type:ty, |$own:ident| $inner:expr) => {
        impl<$($generics)*> $crate::geometry::Area for $Type {
            forward_area!(@ $own $inner;
                aabb() -> $crate::geometry::Aabb2,
                touches_disc(disc: $crate::geometry::Disc) -> bool,
                touches_aabb(aabb: $crate::geometry::Aabb2) -> bool,
                centre() -> [f32; 2],
                check() -> Result<(), $crate::error::Error>,
                as_shape() -> Option<$crate::geometry::Shape>
            );
        }
    };
    (@ $own:ident $inner:expr; $($name:ident($($argument:ident: $Type:ty)?) -> $Output:ty),*) => {$(
        #[inline]
        fn $name(&self $(, $argument: $Type)?) -> $Output {
            let $own = self;
            $crate::geometry::Area::$name($inner $(, $argument)?)
        }
    )*};
}

pub(super) use forward_area;

forward_area!([A: Area + ?Sized] &A, |area| *area);
forward_area!([A: Area + ?Sized] std::sync::Arc<A>, |area| &**area);
forward_area!([] Disc, |disc| &Shape::from(*disc));
forward_area!([] Aabb2, |aabb| &Shape::from(*aabb));

impl Area for Shape {
    #[inline]
    fn aabb(&self) -> Aabb2 {
        Shape::aabb(self)
    }

    #[inline]
    fn touches_disc(&self, disc: Disc) -> bool {
        self.touches(disc)
    }

    #[inline]
    fn touches_aabb(&self, aabb: Aabb2) -> bool {
        self.touches(aabb)
    }

    #[inline]
    fn centre(&self) -> [f32; 2] {
        Shape::centre(self)
    }

    #[inline]
    fn check(&self) -> Result<(), Error> {
        Shape::check(self, "area")
    }

    #[inline]
    fn as_shape(&self) -> Option<Shape> {
        Some(*self)
    }
}

impl Area for Ring {
    #[inline]
    fn aabb(&self) -> Aabb2 {
        self.outer.aabb()
    }

    #[inline]
    fn touches_disc(&self, disc: Disc) -> bool {
        self.touches(disc)
    }

    fn touches_aabb(&self, aabb: Aabb2) -> bool {
        let centre = to_dvec2(self.outer.centre);
        let furthest = (to_dvec2(aabb.max) - centre).max(centre - to_dvec2(aabb.min));
        self.min_range() <= self.max_range()
            && f64::from(self.min_range()) <= furthest.length()
            && self.outer.touches(aabb)
    }

    fn centre(&self) -> [f32; 2] {
        self.outer.centre
    }

    fn check(&self) -> Result<(), Error> {
        self.outer.check("ring")?;
        ValidRange::new(ErrorKind::Extent, 0.0, self.max_range(), "from 0 to its maximum range")
            .check("ring", "has minimum range", self.min_range())
    }
}

impl Area for Cone {
    #[inline]
    fn aabb(&self) -> Aabb2 {
        Cone::aabb(self)
    }

    #[inline]
    fn touches_disc(&self, disc: Disc) -> bool {
        self.touches(disc)
    }

    fn touches_aabb(&self, aabb: Aabb2) -> bool {
        self.touches_box(aabb)
    }

    fn centre(&self) -> [f32; 2] {
        self.apex()
    }

    fn check(&self) -> Result<(), Error> {
        check_point("cone", "apex", self.apex())?;
        EXTENT.check("cone", "has range", self.range())?;
        ValidRange::new(ErrorKind::Extent, f32::NEG_INFINITY, 1.0, "at most 1").check(
            "cone",
            "has cosine",
            self.cosine(),
        )?;
        check_direction("cone", self.given.0)
    }
}

impl Area for Polygon {
    fn aabb(&self) -> Aabb2 {
        Polygon::aabb(self)
    }

    fn touches_disc(&self, disc: Disc) -> bool {
        Polygon::aabb(self).touches(disc) && self.distance_to(disc.centre) <= f64::from(disc.radius)
    }

    fn touches_aabb(&self, aabb: Aabb2) -> bool {
        // The separating axis test, with the box's corner that is deepest behind each side.
        let own = Polygon::aabb(self);
        let Aabb2 { min, max } = aabb.intersection(&own);
        own.overlaps(&aabb)
            && self.edges().all(|(start, edge)| {
                let x = if edge.y > 0.0 { min[0] } else { max[0] };
                let y = if edge.x > 0.0 { max[1] } else { min[1] };
                edge.perp_dot(to_dvec2([x, y]) - start) >= 0.0
            })
    }
}

impl Area for Ray2 {
    fn aabb(&self) -> Aabb2 {
        self.prepare().map_or(Aabb2::point([f32::NAN; 2]), |ray| ray.aabb())
    }

    #[inline]
    fn touches_disc(&self, disc: Disc) -> bool {
        self.cast(disc).is_some()
    }

    fn touches_aabb(&self, aabb: Aabb2) -> bool {
        self.cast(aabb).is_some()
    }

    fn centre(&self) -> [f32; 2] {
        self.origin
    }

    fn check(&self) -> Result<(), Error> {
        Ray2::check(self).map(|_| ())
    }
}
