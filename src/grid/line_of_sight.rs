//! Sight and shots over any grid, with a predicate that says which sectors are walls.
//!
//! A trace takes no diagonal step and is the same in both directions. So nothing slips between
//! walls that meet at a corner, and sight is symmetric.

use super::coord::Coord;
use super::dense::Grid;
use super::sector::Sector;
use super::sectors::{Sectors, on_both_grids};
use super::sparse::SparseGrid;
use super::trace::Step;
use crate::geometry::{Aabb2, Ray2};

/// Up to this many sectors, looking at all those between two points is quicker than a trace.
const FEW: u64 = 24;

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
        are_finite(from, to)
            && (self.is_plainly_open(from, to, &mut is_wall)
                || self.first_wall(Ray2::between(from, to), is_wall).is_none())
    }

    /// Whether the sector of `to`, which may be a wall, is seen from that of `from`. It is the
    /// rule of [`Fog`](crate::Fog), with no limit on the range. It goes by sectors, so a straight
    /// shot may still clip a corner: [`line_of_fire`](Self::line_of_fire) is exact.
    ///
    /// An open sector is seen if there is a line of sight between the centres, and a wall if it is
    /// the next sector outwards from an open one that is seen. The sector of `from` never blocks.
    /// False if either point is outside a layout.
    pub fn can_see(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        mut is_wall: impl FnMut(&S) -> bool,
    ) -> bool {
        let ends = [from.into(), to.into()].map(|end| Sectors::coord_of(self, end));
        let [Some(from), Some(to)] = ends else { return false };
        is_seen(from, to, self.get(to).is_some_and(&mut is_wall), |end| {
            let line = Ray2::between(self.sector_centre(from), self.sector_centre(end));
            first_wall(self.trace(line).filter(|(step, _)| step.coord != from), &mut is_wall)
                .is_none()
        })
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

impl<S: Sector> Grid<S> {
    /// Whether the box between two points is small and has no wall.
    #[inline]
    fn is_plainly_open(
        &self,
        from: [f32; 2],
        to: [f32; 2],
        mut is_wall: impl FnMut(&S) -> bool,
    ) -> bool {
        let between = self.layout.axes.rect(&Aabb2::new(from, to));
        between.area() <= FEW && !between.coords().any(|at| is_wall(&self[at]))
    }
}

impl<S: Sector> SparseGrid<S> {
    /// Each sector would cost a look-up, so the trace is always quicker.
    #[inline]
    fn is_plainly_open(&self, _: [f32; 2], _: [f32; 2], _: impl FnMut(&S) -> bool) -> bool {
        false
    }
}

/// `is_clear` says whether a sector is open, with no wall on the line to its centre.
fn is_seen(from: Coord, to: Coord, is_wall: bool, mut is_clear: impl FnMut(Coord) -> bool) -> bool {
    if !is_wall {
        return is_clear(to);
    }
    let (x, y) = (to.x - to.x.cmp(&from.x) as i32, to.y - to.y.cmp(&from.y) as i32);
    [[x, to.y], [to.x, y], [x, y]].into_iter().any(|inwards| is_clear(inwards.into()))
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
