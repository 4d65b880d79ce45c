//! Sight and shots over any grid, with a predicate that says which sectors are walls.
//!
//! A trace takes no diagonal step and is the same in both directions. So nothing slips between
//! walls that meet at a corner, and sight is symmetric.

use super::dense::Grid;
use super::sector::Sector;
use super::sparse::SparseGrid;
use super::trace::Step;
use crate::geometry::{Aabb2, Ray2};

/// Up to this many sectors, looking at all those between two points is quicker than a trace.
const FEW: u64 = 24;

impl<S: Sector> Grid<S> {
    /// The first sector on a ray's centre line for which `is_wall` is true. Its `enter` is where
    /// the shot stops, which is 0 if it starts in a wall. Outside the layout there are no walls.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
    /// let walls = Grid::from_fn(layout, |coord| coord.x == 3);
    /// let wall = walls.first_wall(Ray2::new([5.0, 5.0], [1.0, 0.0]), |&wall| wall).unwrap();
    /// assert_eq!((wall.coord, wall.enter), (Coord::new(3, 0), 25.0));
    /// assert!(walls.line_of_sight([5.0, 5.0], [29.0, 70.0], |&wall| wall));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    #[inline]
    pub fn first_wall(&self, ray: Ray2, is_wall: impl FnMut(&S) -> bool) -> Option<Step> {
        first_wall(self.trace(ray), is_wall)
    }

    /// Whether no wall is between two points, and neither is in one. It is the same both ways, and
    /// false if either is not finite.
    ///
    /// `is_wall` may be asked about sectors beside the line too.
    #[inline]
    pub fn line_of_sight(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        mut is_wall: impl FnMut(&S) -> bool,
    ) -> bool {
        let (from, to) = (from.into(), to.into());
        let between = self.layout.axes.rect(&Aabb2::new(from, to));
        let is_open_ground =
            between.area() <= FEW && !between.coords().any(|at| is_wall(&self[at]));
        are_finite(from, to)
            && (is_open_ground || self.first_wall(Ray2::between(from, to), is_wall).is_none())
    }
}

impl<S: Sector> SparseGrid<S> {
    /// As [`Grid::first_wall`]. A sector that is not in use is no wall.
    pub fn first_wall(&self, ray: Ray2, is_wall: impl FnMut(&S) -> bool) -> Option<Step> {
        first_wall(self.trace(ray), is_wall)
    }

    /// As [`Grid::line_of_sight`]. A sector that is not in use is no wall.
    pub fn line_of_sight(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        is_wall: impl FnMut(&S) -> bool,
    ) -> bool {
        let (from, to) = (from.into(), to.into());
        are_finite(from, to) && self.first_wall(Ray2::between(from, to), is_wall).is_none()
    }
}

#[inline]
fn first_wall<'a, S: 'a>(
    mut trace: impl Iterator<Item = (Step, &'a S)>,
    mut is_wall: impl FnMut(&S) -> bool,
) -> Option<Step> {
    trace.find(|(_, sector)| is_wall(sector)).map(|(step, _)| step)
}

#[inline]
fn are_finite(from: [f32; 2], to: [f32; 2]) -> bool {
    [from, to].as_flattened().iter().all(|value| value.is_finite())
}
