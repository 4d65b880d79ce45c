//! Shots from and at buildings, whose own walls do not stand in the way.

use super::axis::Axes;
use super::coord::Coord;
use super::cover::Cover;
use super::dense::Grid;
use super::sector::Sector;
use super::sectors::on_both_grids;
use super::sparse::SparseGrid;
use super::trace::Step;
use crate::geometry::{Ray2, Shape, is_valid_point};

on_both_grids! {
    /// A thin shot from the shooter's centre that reaches the target and meets no other wall.
    /// `None` if there is none, or a centre has a NaN or is beyond ±1e18.
    ///
    /// Either may be a unit or a building. A building is a shape whose centre is in a wall, and the
    /// walls of its [footprint](crate::Layout::footprint) are its own. A shot at one ends on its
    /// face. It is aimed at the centre or, if that is hidden, at whichever sector's centre gives the
    /// shortest shot. Between two units this is [`line_of_sight`](Self::line_of_sight). A sector
    /// that is not in use is no wall, and is not aimed at.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let (tower, hut) = (Aabb2::new([0.0, 0.0], [3.0, 3.0]), Aabb2::new([9.0, 0.0], [12.0, 3.0]));
    /// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [16, 16])?;
    /// let walls = Grid::from_fn(layout, |at| at.y < 3 && at.x % 9 < 3);
    /// let shot = walls.line_of_fire(tower, hut, |&wall| wall).unwrap();
    /// assert_eq!(shot.point_at(shot.length()), [9.0, 1.5]);
    /// assert_eq!(walls.line_of_fire(tower, Disc::new([14.0, 1.5], 0.4), |&wall| wall), None);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    pub fn line_of_fire(
        &self,
        shooter: impl Into<Shape>,
        target: impl Into<Shape>,
        mut is_wall: impl FnMut(&S) -> bool,
    ) -> Option<Ray2> {
        let is_in_wall = |point| self.sector_at(point).is_some_and(&mut is_wall);
        let ends = Ends::new(*self.axes(), shooter.into(), target.into(), is_in_wall)?;
        let sectors = ends.target.into_iter().flat_map(|footprint| self.coords_in(footprint));
        ends.best_shot(sectors, |ray| ends.follow(ray, self.trace(ray), &mut is_wall))
    }
}

impl<S: Sector> Grid<S> {
    fn coords_in(&self, footprint: Cover) -> impl Iterator<Item = Coord> {
        footprint.coords()
    }
}

impl<S: Sector> SparseGrid<S> {
    fn coords_in(&self, footprint: Cover) -> impl Iterator<Item = Coord> {
        self.select(footprint).map(|(coord, _)| coord)
    }
}

/// The centres of a shooter and a target, and the footprints of those that are buildings.
struct Ends {
    axes: Axes,
    from: [f32; 2],
    to: [f32; 2],
    shooter: Option<Cover>,
    target: Option<Cover>,
}

impl Ends {
    fn new(
        axes: Axes,
        shooter: Shape,
        target: Shape,
        mut is_in_wall: impl FnMut([f32; 2]) -> bool,
    ) -> Option<Self> {
        // A unit has none, or one that is pressed a little into a wall would shoot through it.
        let mut footprint = |shape: Shape| {
            is_in_wall(shape.centre()).then(|| Cover::new(axes, shape).without_edge())
        };
        let (from, to) = (shooter.centre(), target.centre());
        let (shooter, target) = (footprint(shooter), footprint(target));
        (is_valid_point(from) && is_valid_point(to)).then_some(Self {
            axes,
            from,
            to,
            shooter,
            target,
        })
    }

    /// The part of a ray that flies, if it reaches the target.
    fn follow<'a, S: 'a>(
        &self,
        ray: Ray2,
        mut trace: impl Iterator<Item = (Step, &'a S)>,
        mut is_wall: impl FnMut(&S) -> bool,
    ) -> Option<Ray2> {
        let owns = |footprint: Option<Cover>, at| footprint.is_some_and(|own| own.includes(at));
        match trace.find(|(step, sector)| is_wall(sector) && !owns(self.shooter, step.coord)) {
            Some((wall, _)) => owns(self.target, wall.coord).then(|| ray.up_to(wall.enter)),
            None => Some(ray),
        }
    }

    /// Ties go to the lower coordinate, so the order of `sectors` does not matter.
    fn best_shot(
        &self,
        sectors: impl Iterator<Item = Coord>,
        mut follow: impl FnMut(Ray2) -> Option<Ray2>,
    ) -> Option<Ray2> {
        follow(Ray2::between(self.from, self.to)).or_else(|| {
            let shots = sectors.filter_map(|at| {
                Some((follow(Ray2::between(self.from, self.axes.bounds(at).centre()))?, at))
            });
            shots.min_by_key(|&(shot, at)| (shot.length().to_bits(), at)).map(|(shot, _)| shot)
        })
    }
}
