//! The area of a hazard or a zone, which is small and quick for a disc or box.

use crate::error::Error;
use crate::geometry::{Aabb2, AnyArea, Area, Disc, Shape};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) enum Outline {
    Shape(Shape),
    /// Shared, so that a snapshot allocates nothing.
    Placed(Arc<Placed>),
}

/// An area with the one that it was moved from. Moved from itself, its size would drift.
#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub given: AnyArea,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a save reads it"))]
    pub moved_to: Option<[f32; 2]>,
    area: AnyArea,
}

impl Placed {
    pub fn new(given: AnyArea, moved_to: Option<[f32; 2]>) -> Self {
        Self { given, moved_to, area: moved_to.map_or(given, |centre| given.moved_to(centre)) }
    }
}

impl Outline {
    /// Gives a disc or box the errors that it would get as a `subject`.
    #[inline]
    pub fn checked(area: &AnyArea, subject: &'static str) -> Result<Self, Error> {
        let shape = match *area {
            AnyArea::Disc(disc) => Shape::from(disc),
            AnyArea::Aabb(aabb) => Shape::from(aabb),
            _ => return area.check().map(|()| Self::Placed(Arc::new(Placed::new(*area, None)))),
        };
        shape.check(subject).map(|()| Self::Shape(shape))
    }

    #[inline]
    pub fn area(&self) -> AnyArea {
        match self {
            Self::Shape(shape) => (*shape).into(),
            Self::Placed(placed) => placed.area,
        }
    }

    /// What it has taken from the allocator.
    pub fn bytes(&self) -> usize {
        // An `Arc` keeps two counts beside its value.
        if let Self::Placed(_) = self { size_of::<([usize; 2], Placed)>() } else { 0 }
    }

    /// `spare` is an outline that is no longer needed, whose allocation may serve.
    pub fn moved_to(&self, centre: [f32; 2], spare: Option<Self>) -> Self {
        let placed = match self {
            Self::Shape(Shape::Sphere(disc)) => {
                return Self::Shape(Disc::new(centre, disc.radius).into());
            }
            Self::Shape(shape) => Placed::new((*shape).into(), Some(centre)),
            Self::Placed(placed) => Placed::new(placed.given, Some(centre)),
        };
        match spare {
            Some(Self::Placed(mut spare)) => {
                *Arc::make_mut(&mut spare) = placed;
                Self::Placed(spare)
            }
            _ => Self::Placed(Arc::new(placed)),
        }
    }
}

impl Area for Outline {
    #[inline]
    fn aabb(&self) -> Aabb2 {
        match self {
            Self::Shape(shape) => shape.aabb(),
            Self::Placed(placed) => placed.area.aabb(),
        }
    }

    fn touches_disc(&self, disc: Disc) -> bool {
        self.inner().touches_disc(disc)
    }

    fn touches_aabb(&self, aabb: Aabb2) -> bool {
        self.inner().touches_aabb(aabb)
    }

    #[inline]
    fn centre(&self) -> [f32; 2] {
        match self {
            Self::Shape(shape) => shape.centre(),
            Self::Placed(placed) => placed.area.centre(),
        }
    }

    #[inline]
    fn check(&self) -> Result<(), Error> {
        self.inner().check()
    }

    #[inline(always)]
    fn as_shape(&self) -> Option<Shape> {
        match self {
            Self::Shape(shape) => Some(*shape),
            Self::Placed(_) => None,
        }
    }
}

impl Outline {
    #[inline]
    fn inner(&self) -> &dyn Area {
        match self {
            Self::Shape(shape) => shape,
            Self::Placed(placed) => &placed.area,
        }
    }
}
