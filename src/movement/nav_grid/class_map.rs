//! The map as one class of mover sees it, and every query of that.

use super::blocks::Blocks;
use super::config_space::ConfigSpace;
use super::units::Units;
use super::walls::{Segment, WallContact, Walls};
use crate::geometry::{Disc, Ray2, Shape};
use crate::grid::{Coord, Cover, Layout};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::save::save_fields;
use crate::support::vector::to_dvec2;
use glam::DVec2;
use std::fmt;

/// The walls and the costs of a map, for one class of mover. It has every query.
///
/// [`NavGrid::for_class`](super::NavGrid::for_class) gives it. A `NavGrid` dereferences to that of
/// its default class, as a `String` does to a `str`.
pub struct ClassMap {
    layout: Layout,
    max_radius: f32,
    units: Units,
    /// From a width of 1 up. A class that the map lacks has none.
    pub(super) widths: Vec<Blocks>,
    /// The lowest and the highest cost in use, walls aside.
    pub(super) cost_range: [u8; 2],
}

reusing_clone!([] ClassMap { layout, max_radius, units, widths, cost_range });

/// Where a ray or a swept disc first meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// The wall's sector, which at the edge of the map is outside the layout.
    pub coord: Coord,
    /// How far the ray or the disc's centre has gone. It is 0 if it starts in a wall.
    pub distance: f32,
    /// The unit vector out of the wall, or zero if the ray's origin is in one.
    pub normal: [f32; 2],
}

save_fields!([] WallHit as "WallHit" {
    "coord" => coord,
    "distance" => distance as Exact<f32>,
    "normal" => normal as Exact<[f32; 2]>,
});

impl ClassMap {
    /// One on which every query finds nothing, until it is given its widths.
    pub(super) fn nowhere(layout: Layout, max_radius: f32) -> Self {
        let units = Units::new(&layout);
        Self { layout, max_radius, units, widths: Vec::new(), cost_range: [1; 2] }
    }

    /// `None` if the map lacks the class.
    #[inline(always)]
    pub(crate) fn walls(&self) -> Option<Walls<'_>> {
        Some(Walls(&self.widths.first()?.costs))
    }

    /// Whether it has no walls but the map's edge, whatever is built.
    #[inline(always)]
    pub(crate) fn is_even(&self) -> bool {
        self.walls().is_some_and(|walls| walls.0.is_even())
    }

    /// `None` if the radius is NaN, negative or over the largest.
    #[inline]
    pub(crate) fn config_space(&self, radius: f32) -> Option<ConfigSpace<'_>> {
        let space = self.config_space_of_width(self.width_for(radius)?);
        Some(ConfigSpace { radius: self.units.of_radius(radius).min(space.radius), ..space })
    }

    #[inline(always)]
    pub(crate) fn units(&self) -> Units {
        self.units
    }

    /// The side of the blocks for a radius. `None` as for [`Self::config_space`].
    #[inline]
    pub(crate) fn width_for(&self, radius: f32) -> Option<u8> {
        let is_valid = (0.0..=self.max_radius).contains(&radius) && !self.widths.is_empty();
        is_valid.then(|| width_of(&self.layout, radius) as u8)
    }

    /// For the largest disc of a width that the map has.
    #[inline]
    pub(crate) fn config_space_of_width(&self, width: u8) -> ConfigSpace<'_> {
        let [cheapest, dearest] = self.cost_range;
        ConfigSpace {
            layout: &self.layout,
            units: self.units,
            walls: Walls(&self.widths[0].costs),
            blocks: &self.widths[usize::from(width) - 1],
            radius: f64::from(width) * 0.5,
            cheapest,
            is_even: cheapest == dearest,
        }
    }

    /// Whether there is a path, in constant time. It is false if the radius is over the largest, or
    /// if there is a NaN.
    #[inline]
    pub fn is_reachable(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
    ) -> bool {
        let (from, to) = (from.into(), to.into());
        self.config_space(radius).is_some_and(|space| {
            let goal = space.block_of(to).and_then(|block| space.blocks.component_of(block));
            goal.is_some() && space.component_from(from) == goal
        })
    }

    /// A place to go for a click on `to`: itself if it can be reached, and otherwise the centre of
    /// the reachable block that is nearest to it. A tie goes to the one that is nearer to `from`.
    /// `to` may be outside the layout.
    ///
    /// If `to` can be reached but the disc does not fit there, this gives the nearest point of its
    /// block where it does. `None` if `from` is in a wall, the radius is over the largest, or a
    /// point is not finite.
    pub fn nearest_reachable(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Option<[f32; 2]> {
        self.config_space(radius)?.nearest_reachable(from.into(), to.into())
    }

    /// Whether [filling](super::NavGrid::fill) a box or a disc with a wall would take away the path
    /// between two points: a tower that would shut the way, say. It changes nothing, and is false if
    /// there is no path now, or there is a NaN.
    ///
    /// A building that joins no two walls costs its outline. Otherwise the answer costs the outlines
    /// of the walls between the points.
    ///
    /// ```
    /// # use sectorgrid::{movement::*, prelude::*};
    /// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
    /// let map = NavGrid::from_fn(layout, 0.5, |at| u8::from(at.x != 32 || at.y == 9))?;
    /// let (spawn, base) = ([2.5, 2.5], [60.5, 40.5]);
    /// assert!(map.would_separate(Aabb2::new([30.0, 8.0], [32.0, 11.0]), spawn, base, 0.4));
    /// assert!(!map.would_separate(Aabb2::new([29.0, 8.0], [31.0, 11.0]), spawn, base, 0.4));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    #[inline]
    pub fn would_separate(
        &self,
        building: impl Into<Shape>,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
    ) -> bool {
        let (building, from, to) = (building.into(), from.into(), to.into());
        let is_open = building.is_valid() && self.is_reachable(from, to, radius);
        self.config_space(radius).filter(|_| is_open).is_some_and(|space| {
            let footprint = Cover::new(self.layout.axes, building).without_edge();
            space.would_separate(footprint, building.centre(), [from, to])
        })
    }

    /// Where a disc ends that moves by `motion` and slides along the walls. It never enters or
    /// passes one, at any speed, and does not catch on the seams between them.
    ///
    /// A disc that starts in a wall is first put at the nearest place where it fits: on its own
    /// side, if its centre is on open ground. With no such place, a NaN, or a radius over the
    /// largest, it stays where it is.
    pub fn slide(&self, disc: Disc, motion: impl Into<[f32; 2]>) -> [f32; 2] {
        self.try_slide(disc, motion.into()).unwrap_or(disc.centre)
    }

    fn try_slide(&self, disc: Disc, motion: [f32; 2]) -> Option<[f32; 2]> {
        let (start, motion) = (self.units.of_point(disc.centre), to_dvec2(motion));
        let space =
            self.config_space(disc.radius).filter(|_| start.is_finite() && !motion.is_nan())?;
        let motion = motion.clamp(DVec2::splat(f32::MIN.into()), DVec2::splat(f32::MAX.into()));
        let start = if space.fits(start) { start } else { space.nearest_fit(start)? };
        space.rounded(space.slide(start, motion / self.units.size)).or_else(|| space.rounded(start))
    }

    /// The disc's own centre if it fits there.
    pub(crate) fn nearest_fit(&self, disc: Disc) -> Option<[f32; 2]> {
        if self.fits(disc) { Some(disc.centre) } else { self.try_slide(disc, [0.0; 2]) }
    }

    /// Whether a disc of any radius is in no wall. To touch one is not to be in it.
    pub fn fits(&self, disc: Disc) -> bool {
        let (position, Some(walls)) = (self.units.of_point(disc.centre), self.walls()) else {
            return false;
        };
        let radius = self.config_space(disc.radius).map(|space| space.radius);
        let radius = radius.unwrap_or(self.units.of_radius(disc.radius)) - self.units.tolerance;
        disc.radius >= 0.0 && position.is_finite() && walls.nearest(position, radius).is_none()
    }

    /// Where a shot first meets a wall. A ray [with a radius](crate::Ray::with_radius) is a swept
    /// disc, which may be wider than any unit. One that only touches a wall in passing goes on, and
    /// one with a NaN finds nothing.
    ///
    /// ```
    /// # use sectorgrid::{movement::*, prelude::*};
    /// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
    /// let map = NavGrid::from_fn(layout, 0.5, |at| u8::from(at.x != 32 || at.y == 9))?;
    /// let arrow = Ray2::between([2.0, 9.5], [60.0, 9.5]);
    /// assert_eq!(map.first_wall(arrow), None);
    /// let boulder = map.first_wall(arrow.with_radius(1.3)).unwrap();
    /// assert!((boulder.distance - 28.8).abs() < 1e-4); // it sticks in the door
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    pub fn first_wall(&self, ray: Ray2) -> Option<WallHit> {
        let (ray, Units { size, tolerance, .. }) = (ray.prepare()?, self.units);
        let (walls, radius) = (self.walls()?, self.units.of_radius(ray.radius));
        let segment = Segment::new(self.units.of_point(ray.origin), ray.delta.into());
        let segment = Segment { length: f64::from(ray.length) / size, ..segment };
        let wall = match walls.nearest(segment.start, radius - tolerance) {
            Some(wall) => WallContact { distance: 0.0, ..wall },
            None => {
                // The slimmer disc decides whether there is a hit, and the true one where.
                let slim = walls.sweep(segment, radius - tolerance)?;
                walls
                    .time_of_impact(segment, f64::from(ray.radius) / size, slim.sector)
                    .unwrap_or(slim)
            }
        };
        let (distance, normal) = ((wall.distance * size) as f32, wall.normal.as_vec2().into());
        Some(WallHit { coord: wall.sector, distance, normal })
    }

    /// What a sector costs this class: 0 for a wall, and outside the layout.
    #[inline]
    pub fn cost(&self, sector: impl Into<Coord>) -> u8 {
        self.walls().map_or(0, |walls| walls.0.get(sector.into()))
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The largest radius that a unit may have.
    #[inline]
    pub fn max_radius(&self) -> f32 {
        self.max_radius
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.widths) + self.widths.iter().map(Blocks::bytes).sum::<usize>()
    }
}

/// The side of the blocks for a radius, in sectors.
#[inline]
pub(super) fn width_of(layout: &Layout, radius: f32) -> usize {
    let sectors = 2.0 * radius / layout.sector_size()[0];
    (sectors as usize).saturating_add(usize::from((sectors as usize as f32) < sectors)).max(1)
}

impl fmt::Debug for ClassMap {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ClassMap")
            .field("layout", &self.layout)
            .field("max_radius", &self.max_radius)
            .finish_non_exhaustive()
    }
}
