//! The cells of a world with edges, or of one without.

use crate::grid::{Axes, Axis, Coord, Layout};

/// Something that has one form in a world with a layout, and another in an open world.
#[derive(Copy)]
pub(crate) enum BoundedOrOpen<B, O> {
    Bounded(B),
    Open(O),
}

#[allow(clippy::non_canonical_clone_impl, reason = "`clone_from` keeps buffers")]
impl<B: Clone, O: Clone> Clone for BoundedOrOpen<B, O> {
    fn clone(&self) -> Self {
        match self {
            Self::Bounded(bounded) => Self::Bounded(bounded.clone()),
            Self::Open(open) => Self::Open(open.clone()),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Bounded(own), Self::Bounded(other)) => own.clone_from(other),
            (Self::Open(own), Self::Open(other)) => own.clone_from(other),
            (own, other) => *own = other.clone(),
        }
    }
}

/// An open world has too many cells to number, so it has axes and no [`Layout`].
pub(crate) type CellLayout = BoundedOrOpen<Layout, Axes>;

impl CellLayout {
    /// 2^26 cells each way from the origin.
    pub fn open(cell_size: [f32; 2]) -> Self {
        let axis = |side: f32| Axis::around_zero(side, (1 << 26) - 1);
        Self::Open(Axes { x: axis(cell_size[0]), y: axis(cell_size[1]) })
    }

    #[inline(always)]
    pub fn axes(&self) -> &Axes {
        match self {
            Self::Bounded(layout) => &layout.axes,
            Self::Open(axes) => axes,
        }
    }

    /// The cell that owns a position, if any does.
    #[inline(always)]
    pub fn coord_of(&self, position: [f32; 2]) -> Option<Coord> {
        self.axes().contains(position).then(|| self.axes().clamped(position))
    }
}
