//! Sight and shots over any grid, with a predicate that says which sectors are walls.
//!
//! A trace takes no diagonal step and is the same in both directions. So nothing slips between
//! walls that meet at a corner, and sight is symmetric.

use super::dense::Grid;
use super::layouts::{GridLayout, is_seen};
use super::sector::Sector;
use super::sectors::on_both_grids;
use super::sparse::SparseGrid;
use super::trace::Step;
use crate::geometry::Ray2;

on_both_grids! {
    /// The first sector on a ray's centre line for which `is_wall` is true. Its `enter` is where
    /// the shot stops, which is 0 if it starts in a wall. Outside a layout there are no walls,
    /// and a sector that is not in use is none.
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

    /// The point on a ray just in front of its [first wall](Self::first_wall). It is in the open,
    /// so a blast from there reaches those on this side. If the ray starts in a wall, it is the
    /// ray's origin. `None` if it meets no wall.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
    /// let walls = Grid::from_fn(layout, |coord| coord.x == 3);
    /// let burst = walls.before_wall(Ray2::new([5.0, 5.0], [1.0, 0.0]), |&wall| wall).unwrap();
    /// assert!(walls.line_of_sight(burst, [25.0, 8.0], |&wall| wall));
    /// assert!(!walls.line_of_sight(burst, [45.0, 8.0], |&wall| wall));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    pub fn before_wall(&self, ray: Ray2, mut is_wall: impl FnMut(&S) -> bool) -> Option<[f32; 2]> {
        let wall = self.first_wall(ray, &mut is_wall)?;
        let is_in_wall = |point| self.sector_at(point).is_some_and(&mut is_wall);
        Some(back_off(ray, wall.enter, self.axes().sector_size(), is_in_wall))
    }
}

impl<S: Sector, L: GridLayout> Grid<S, L> {
    /// Whether no wall is between two points, and neither is in one. It is the same both ways, and
    /// false if either is not finite. A line along the side of a sector is in the one that owns it.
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
        are_finite(from, to) && self.layout.is_line_open([from, to], |at| is_wall(&self[at]))
    }

    /// Whether the sector of `to`, which may be a wall, is seen from that of `from`. On squares it is
    /// the rule of [`Fog`](crate::Fog), with no limit on the range. It goes by sectors, so a straight
    /// shot may still clip a corner: [`line_of_fire`](Self::line_of_fire) is exact.
    ///
    /// An open sector is seen if there is a line of sight between the centres. A square wall is seen
    /// if it is the next sector outwards from an open one that is seen, and a hexagonal one if no
    /// other is in the way. The sector of `from` never blocks. False if either point is outside a
    /// layout.
    pub fn can_see(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        mut is_wall: impl FnMut(&S) -> bool,
    ) -> bool {
        let ends = [from.into(), to.into()].map(|end| self.layout.coord_of(end));
        let [Some(from), Some(to)] = ends else { return false };
        self.layout.is_seen([from, to], |at| is_wall(&self[at]))
    }
}

impl<S: Sector> SparseGrid<S> {
    /// As [`Grid::line_of_sight`]. A sector that is not in use is no wall.
    #[inline]
    pub fn line_of_sight(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        is_wall: impl FnMut(&S) -> bool,
    ) -> bool {
        let (from, to) = (from.into(), to.into());
        are_finite(from, to) && self.first_wall(Ray2::between(from, to), is_wall).is_none()
    }

    /// As [`Grid::can_see`]. A sector that is not in use is no wall.
    pub fn can_see(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        mut is_wall: impl FnMut(&S) -> bool,
    ) -> bool {
        let (Some(from), Some(to)) = (self.coord_of(from), self.coord_of(to)) else { return false };
        is_seen(from, to, self.get(to).is_some_and(&mut is_wall), |end| {
            let line = Ray2::between(self.sector_centre(from), self.sector_centre(end));
            first_wall(self.trace(line).filter(|(step, _)| step.coord != from), &mut is_wall)
                .is_none()
        })
    }
}

/// The point a little short of a distance along a ray. Rounding may put that in the wall too, when
/// the ray grazes it or is far from zero, so the gap doubles until it does not.
fn back_off(
    ray: Ray2,
    distance: f32,
    [width, height]: [f32; 2],
    mut is_in_wall: impl FnMut([f32; 2]) -> bool,
) -> [f32; 2] {
    let gaps = std::iter::successors(Some(width.min(height) / 1024.0), |gap| Some(2.0 * gap));
    let mut points = gaps.take_while(|&gap| gap < distance).map(|gap| ray.point_at(distance - gap));
    points.find(|&point| !is_in_wall(point)).unwrap_or(ray.origin())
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
