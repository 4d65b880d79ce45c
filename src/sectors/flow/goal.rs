//! Where a flow field leads.

use crate::error::{Error, ErrorKind};
use crate::geometry::{DisplayVector, EXTENT, check_point};
use crate::grid::{Coord, Layout};
use crate::support::save::save_fields;

/// A goal of a [`FlowField`](crate::FlowField). A plain position is one that costs nothing.
///
/// ```
/// use sectorgrid::{FlowGoal, prelude::*};
///
/// let mut field = FlowField::new(Layout::new([0.0, 0.0], [1.0, 1.0], [20, 1])?);
/// let (scraps, feast) = (FlowGoal::new([0.5, 0.5]).with_cost(10.0), FlowGoal::new([19.5, 0.5]));
/// field.rebuild([scraps, feast], |_| 1)?;
/// assert_eq!((field.goal_at([4.5, 0.5]), field.distance_at([4.5, 0.5])), (Some(0), Some(14.0)));
/// assert_eq!((field.goal_at([5.5, 0.5]), field.distance_at([5.5, 0.5])), (Some(1), Some(14.0)));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlowGoal {
    position: [f32; 2],
    cost: f32,
}

save_fields!([] FlowGoal as "Saved" {
    "position" => position as Exact<[f32; 2]>,
    "cost" => cost as Exact<f32>,
});

impl FlowGoal {
    /// A goal that costs nothing.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), cost: 0.0 }
    }

    /// The same goal, as if it were this much further away. If the way from it to another goal costs
    /// less than that, the field leads on to the other.
    #[inline]
    #[must_use]
    pub fn with_cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// Where it is.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// The distance in its own sector.
    #[inline]
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// Its sector, if it is a good goal.
    #[inline]
    pub(super) fn sector(&self, layout: &Layout) -> Option<Coord> {
        layout.coord_of(self.position).filter(|_| EXTENT.contains(self.cost))
    }

    /// Why it has no [sector](Self::sector).
    pub(super) fn fault(&self) -> Result<(), Error> {
        check_point("goal", "position", self.position)?;
        EXTENT.check("goal", "has cost", self.cost)?;
        let position = DisplayVector(self.position);
        let detail = format_args!("has position {position}: it must be inside the layout");
        Err(Error::new(ErrorKind::Coordinate, "goal", detail))
    }
}

impl<P: Into<[f32; 2]>> From<P> for FlowGoal {
    #[inline]
    fn from(position: P) -> Self {
        Self::new(position)
    }
}

/// A good goal, as a field keeps it.
#[derive(Clone, Copy)]
pub(super) struct PlacedGoal {
    /// Where its sector is among the field's values.
    pub index: u32,
    /// Where it came in the list of goals.
    pub number: u32,
    /// Not -0, so that costs sort as their bits do.
    pub cost: f32,
}
