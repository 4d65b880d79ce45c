//! The public face of the map.

use super::blocks::{Blocks, KEPT_CAPACITY, Repair};
use super::config_space::ConfigSpace;
use super::exits::Exits;
use super::units::Units;
use super::walls::{Segment, WallContact, Walls};
use crate::error::{Error, ErrorKind, FirstError};
use crate::geometry::{Disc, DisplayVector, EXTENT, Number, Ray2, Shape};
use crate::grid::{Coord, Cover, Grid, LayerStats, Layout, Rect, tile_of};
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::save::save_fields;
use crate::support::vector::to_dvec2;
use glam::DVec2;
use std::fmt;

/// The most sectors that a unit may be wide.
const MAX_WIDTH: usize = 32;

/// The most blocks over all widths.
const MAX_BLOCKS: usize = 1 << 28;

/// Walls and the cost of the ground, for units of every radius up to a largest one.
///
/// A sector costs from 1, for open ground, to 255. A cost of 0 is a wall, and so is everything
/// outside the layout. An edit repairs only what it touches, and every query sees it at once.
///
/// A unit of radius `r` needs a *block* of `k × k` sectors, where `k = max(1, ceil(2r / size))`,
/// and is in the block whose centre is nearest. A block is free if it has no wall, and costs as its
/// dearest sector. Units step between free blocks, to 8 neighbours, and cut no corner.
///
/// ```
/// use sectorgrid::{movement::*, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
/// let mut map = NavGrid::new(layout, 1.5)?;
/// map.fill(Aabb2::new([8.0, 8.0], [11.0, 11.0]), 0)?; // a building
///
/// let (scout, click) = ([2.5, 9.5], [8.2, 9.5]);
/// assert!(!map.is_reachable(scout, click, 0.4));
/// assert_eq!(map.nearest_reachable(scout, click, 0.4), Some([7.5, 9.5]));
/// assert_eq!(map.slide(Disc::new(scout, 0.5), [90.0, 1.0]), [7.5, 10.5]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct NavGrid {
    sectors: Grid<u8>,
    max_radius: f32,
    units: Units,
    /// From a width of 1 up.
    widths: Vec<Blocks>,
    /// How many sectors have each cost.
    histogram: [u32; 256],
    /// The lowest and the highest cost in use, walls aside.
    cost_range: [u8; 2],
    repair: Repair,
    /// The items of a `set_costs`, held back until its iterator has ended.
    writes: Vec<(Coord, u8)>,
    /// Each write's tile and its place in the list, for sorting.
    write_keys: Vec<u64>,
}

reusing_clone!([] NavGrid {
    sectors, max_radius, units, widths, histogram, cost_range
} scratch {
    repair, writes, write_keys
});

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

impl NavGrid {
    /// Open ground, for units whose radius is at most `max_radius`.
    ///
    /// # Errors
    /// If the sectors are not square, or `max_radius` is NaN, negative or over 16 sectors. Each
    /// width of unit has a grid of its own, and those may have 2^28 sectors between them.
    pub fn new(layout: Layout, max_radius: f32) -> Result<Self, Error> {
        Self::from_fn(layout, max_radius, |_| 1)
    }

    /// A map whose costs come from their coordinates, row by row from the bottom.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_fn(
        layout: Layout,
        max_radius: f32,
        cost: impl FnMut(Coord) -> u8,
    ) -> Result<Self, Error> {
        let widths = count_widths(&layout, max_radius)?;
        Ok(Self::from_checked(Grid::from_fn(layout, cost), max_radius, widths))
    }

    fn from_checked(sectors: Grid<u8>, max_radius: f32, widths: usize) -> Self {
        let (rect, mut histogram) = (sectors.layout.rect(), [0; 256]);
        sectors.as_slice().iter().for_each(|&cost| histogram[usize::from(cost)] += 1);
        let mut map = Self {
            max_radius,
            units: Units::new(&sectors.layout),
            sectors,
            widths: (1..widths as i32 + 1).map(|width| Blocks::new(rect, width)).collect(),
            histogram,
            cost_range: [1; 2],
            repair: Repair::default(),
            writes: Vec::new(),
            write_keys: Vec::new(),
        };
        map.repair.changed.push(rect);
        map.run_repair();
        map
    }

    /// Sets one sector's cost. For several, [`set_costs`](Self::set_costs) is quicker.
    ///
    /// # Errors
    /// If the sector is outside the layout.
    pub fn set_cost(&mut self, coord: impl Into<Coord>, cost: u8) -> Result<(), Error> {
        let coord = coord.into();
        self.sectors.layout.check_inside("cost", coord)?;
        self.set_costs([(coord, cost)])
    }

    /// Sets the costs of any number of sectors, in one repair. If a sector comes twice, the last
    /// cost stands.
    ///
    /// # Errors
    /// Names the first sector that is outside the layout. The others are taken even so.
    pub fn set_costs(
        &mut self,
        costs: impl IntoIterator<Item = (impl Into<Coord>, u8)>,
    ) -> Result<(), Error> {
        let (rect, mut error) = (self.sectors.layout.rect(), FirstError::default());
        self.writes.clear();
        for (index, (coord, cost)) in costs.into_iter().enumerate() {
            match coord.into() {
                coord if rect.contains(coord) => self.writes.push((coord, cost)),
                outside => error.note(index, || self.sectors.layout.check_inside("cost", outside)),
            }
        }
        self.apply_writes();
        error.or(())
    }

    /// Writes that are far apart get a rectangle each, so that nothing between them is repaired.
    fn apply_writes(&mut self) {
        let (mut writes, mut keys) =
            (std::mem::take(&mut self.writes), std::mem::take(&mut self.write_keys));
        for (&(coord, cost), place) in writes.iter().zip(0..) {
            if self.write(coord, cost) {
                keys.push(pack(self.sectors.layout.index_unchecked(tile_of(coord)).0, place));
            }
        }
        sort_keys(&mut keys);
        for tile in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            let coords = tile.iter().map(|&key| writes[key as u32 as usize].0);
            self.repair.changed.push(coords.fold(Rect::EMPTY, Rect::including));
        }
        writes.clear();
        writes.shrink_to(KEPT_CAPACITY);
        keys.clear();
        keys.shrink_to(KEPT_CAPACITY);
        (self.writes, self.write_keys) = (writes, keys);
        self.run_repair();
    }

    /// Sets the cost of the [footprint](Layout::footprint) of a box or a disc: a building, say.
    /// What lies outside the layout is left out.
    ///
    /// # Errors
    /// If the shape has a NaN, a negative radius, or a number beyond ±1e18.
    pub fn fill(&mut self, shape: impl Into<Shape>, cost: u8) -> Result<(), Error> {
        self.fill_shape(shape.into(), cost)
    }

    fn fill_shape(&mut self, shape: Shape, cost: u8) -> Result<(), Error> {
        shape.check("the filled area")?;
        let mut changed = Rect::EMPTY;
        for coord in Cover::new(self.sectors.layout.axes, shape).without_edge().coords() {
            if self.write(coord, cost) {
                changed = changed.including(coord);
            }
        }
        self.repair.changed.extend(Some(changed).filter(|rect| !rect.is_empty()));
        self.run_repair();
        Ok(())
    }

    /// Returns whether that is a change.
    fn write(&mut self, coord: Coord, cost: u8) -> bool {
        let old = std::mem::replace(&mut self.sectors[coord], cost);
        self.histogram[usize::from(old)] -= 1;
        self.histogram[usize::from(cost)] += 1;
        old != cost
    }

    fn run_repair(&mut self) {
        let mut in_use = (1..=u8::MAX).filter(|&cost| self.histogram[usize::from(cost)] > 0);
        let cheapest = in_use.next().unwrap_or(1);
        self.cost_range = [cheapest, in_use.next_back().unwrap_or(cheapest)];
        self.repair.run(&self.sectors, &mut self.widths);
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
        let is_valid = (0.0..=self.max_radius).contains(&radius);
        is_valid.then(|| width_of(&self.sectors.layout, radius) as u8)
    }

    /// For the largest disc of a width that the map has.
    #[inline]
    pub(crate) fn config_space_of_width(&self, width: u8) -> ConfigSpace<'_> {
        let [cheapest, dearest] = self.cost_range;
        ConfigSpace {
            layout: &self.sectors.layout,
            units: self.units,
            walls: Walls(&self.widths[0].costs),
            blocks: &self.widths[usize::from(width) - 1],
            radius: f64::from(width) * 0.5,
            cheapest,
            is_even: cheapest == dearest,
        }
    }

    /// Keeps what the next edit changes, until [`Self::forget_edit`].
    pub(crate) fn record_edit(&mut self) {
        self.repair.is_recording = true;
    }

    pub(crate) fn forget_edit(&mut self) {
        self.repair.forget();
    }

    /// Rectangles that hold every sector that the recorded edit changed.
    pub(crate) fn last_edit(&self) -> &[Rect] {
        &self.repair.edited
    }

    /// The ways out of the recorded edit's walls.
    pub(crate) fn exits(&self, width: u8) -> Exits<'_> {
        Exits::new(&self.config_space_of_width(width), self.last_edit(), self.repair.flipped(width))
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
            let goal = space.block_of(to).and_then(|block| space.blocks.components.of(block));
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
        let (position, walls) = (self.units.of_point(disc.centre), Walls(&self.widths[0].costs));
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
        let (walls, radius) = (Walls(&self.widths[0].costs), self.units.of_radius(ray.radius));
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

    /// The costs, for [line of sight](Grid::line_of_sight), fog and drawing.
    #[inline]
    pub fn grid(&self) -> &Grid<u8> {
        &self.sectors
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.sectors.layout
    }

    /// The largest radius that a unit may have.
    #[inline]
    pub fn max_radius(&self) -> f32 {
        self.max_radius
    }

    /// Figures for tuning. The items are the walls.
    #[inline]
    pub fn stats(&self) -> LayerStats {
        let stats = self.sectors.stats(|&cost| usize::from(cost == 0));
        let widths = bytes(&self.widths) + self.widths.iter().map(Blocks::bytes).sum::<usize>();
        let scratch = self.repair.bytes() + bytes(&self.writes) + bytes(&self.write_keys);
        LayerStats { bytes: stats.bytes + widths + scratch, ..stats }
    }
}

/// The side of the blocks for a radius, in sectors.
#[inline]
fn width_of(layout: &Layout, radius: f32) -> usize {
    let sectors = 2.0 * radius / layout.sector_size()[0];
    (sectors as usize).saturating_add(usize::from((sectors as usize as f32) < sectors)).max(1)
}

pub(super) fn count_widths(layout: &Layout, max_radius: f32) -> Result<usize, Error> {
    let (size, sectors) = (layout.sector_size(), layout.sector_count());
    if size[0] != size[1] {
        let detail =
            format_args!("has sector size {}: its sectors must be square", DisplayVector(size));
        return Err(Error::new(ErrorKind::Layout, "the map", detail));
    }
    EXTENT.check("the map", "has largest radius", max_radius)?;
    let widths = width_of(layout, max_radius);
    if widths > MAX_WIDTH {
        let (radius, most) = (Number(max_radius), Number(size[0] * 16.0));
        let detail = format_args!(
            "has largest radius {radius}: it must be at most 16 sectors, which is {most}"
        );
        return Err(Error::new(ErrorKind::Extent, "the map", detail));
    }
    if widths * sectors > MAX_BLOCKS {
        let rule = "their product must be at most 2^28, so use larger sectors";
        let detail = format_args!("has {sectors} sectors and {widths} widths of unit: {rule}");
        return Err(Error::new(ErrorKind::Layout, "the map", detail));
    }
    Ok(widths)
}

impl fmt::Debug for NavGrid {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("NavGrid")
            .field("layout", &self.sectors.layout)
            .field("max_radius", &self.max_radius)
            .field("walls", &self.histogram[0])
            .finish_non_exhaustive()
    }
}
