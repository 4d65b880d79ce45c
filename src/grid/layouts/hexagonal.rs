//! Sectors that are hexagons.

use super::hex_line::{is_open, owner, owner_lanes};
use super::lanes::index_lanes;
use super::square::{check_count, check_extent};
use super::traits::{Geometry, GridLayout, Plane, Ranged};
use super::vicinity::{RangeOnLattice, runs_under};
use crate::error::{Error, ErrorKind};
use crate::geometry::{
    Aabb2, Area, Disc, LIMIT, Polygon, ValidRange, area_touches, check_point, rounding_margin,
};
use crate::grid::axis::FURTHEST_SECTOR;
use crate::grid::coord::Coord;
use crate::grid::lattice::{Lattice, SectorShape};
use crate::grid::rect::Rect;
use crate::support::simd::with_simd;
use crate::support::vector::{per_axis, to_dvec2, to_f32};
use fearless_simd::prelude::*;
use glam::DVec2;
use std::fmt;

const SPACING: ValidRange<f32> =
    ValidRange::new(ErrorKind::Layout, 2.0 * f32::MIN_POSITIVE, LIMIT, "above 0 and at most 1e18");

/// √3 / 2: the distance between two rows of pointy hexagons, over their spacing.
const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;

/// From a centre to a corner, over the spacing.
const CORNER: f64 = ROW_HEIGHT * 2.0 / 3.0;

/// Sectors that are regular hexagons, in columns and rows.
///
/// A sector's [`Coord`] is its column and row. [Pointy](Self::pointy) hexagons have their odd rows
/// shifted half a sector towards +x, and [flat](Self::flat) ones their odd columns towards +y. The
/// layout is exactly its hexagons, so its edges are jagged. Most of its methods are those of
/// [`GridLayout`].
///
/// ```
/// use sectorgrid::{HexLayout, prelude::*};
///
/// let hexes = HexLayout::pointy([0.0, 0.0], 10.0, [8, 6])?;
/// assert_eq!(hexes.coord_of([16.0, 8.0]), Some(Coord::new(1, 1)));
/// assert_eq!(hexes.steps_between([0, 0], [2, 4]), 4);
///
/// let gold = Grid::from_fn(hexes, |at| at.x);
/// assert_eq!(gold.neighbours([1, 1]).map(|(_, gold)| gold).sum::<i32>(), 8);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct HexLayout {
    origin: [f32; 2],
    spacing: f32,
    /// Half the spacing, and the height of a row.
    units: [f32; 2],
    counts: [i32; 2],
    is_flat: bool,
}

impl HexLayout {
    /// `[columns, rows]` hexagons with a corner at the top. `origin` is the centre of sector (0, 0),
    /// and `spacing` the distance between the centres of neighbours.
    ///
    /// # Errors
    /// If the spacing is not above 0, there are no sectors or more than
    /// [`MAX_SECTORS`](crate::Layout::MAX_SECTORS), or a corner is beyond ±1e18.
    pub fn pointy(
        origin: impl Into<[f32; 2]>,
        spacing: f32,
        sectors: impl Into<[u32; 2]>,
    ) -> Result<Self, Error> {
        Self::new(origin.into(), spacing, sectors.into(), false)
    }

    /// As [`pointy`](Self::pointy), with a side at the top.
    ///
    /// # Errors
    /// As for `pointy`.
    pub fn flat(
        origin: impl Into<[f32; 2]>,
        spacing: f32,
        sectors: impl Into<[u32; 2]>,
    ) -> Result<Self, Error> {
        Self::new(origin.into(), spacing, sectors.into(), true)
    }

    #[inline]
    pub(crate) fn new(
        origin: [f32; 2],
        spacing: f32,
        [columns, rows]: [u32; 2],
        is_flat: bool,
    ) -> Result<Self, Error> {
        check_point("a layout", "origin", origin)?;
        SPACING.check("a layout", "has spacing", spacing)?;
        check_count(columns.into(), rows.into())?;
        let units = [0.5, ROW_HEIGHT].map(|share| (share * f64::from(spacing)) as f32);
        let layout =
            Self { origin, spacing, units, counts: [columns as i32, rows as i32], is_flat };
        check_point("a layout", "low corner", layout.bounds().min)?;
        check_extent(origin, layout.bounds().max).map(|()| layout)
    }

    /// The centre of sector (0, 0).
    #[inline]
    pub fn origin(&self) -> [f32; 2] {
        self.origin
    }

    /// The distance between the centres of neighbours, which is also that between opposite sides.
    #[inline]
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    /// Whether the hexagons are [flat](Self::flat), and not [pointy](Self::pointy).
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    /// The corners of a sector, anticlockwise. Corners `n` and `n + 1` end the side that faces the
    /// `n`th of its six [neighbours](GridLayout::neighbours).
    #[inline]
    pub fn sector_corners(&self, coord: impl Into<Coord>) -> [[f32; 2]; 6] {
        let Coord { x, y } = coord.into();
        self.corners_around(self.centre_of([x.into(), y.into()]).into()).map(|at| to_f32(at.into()))
    }

    #[inline]
    fn corners_around(&self, centre: DVec2) -> [DVec2; 6] {
        let (side, half) = (0.5, 0.5 * CORNER);
        let three = match self.is_flat {
            false => [[side, -half], [side, half], [0.0, CORNER]],
            true => [[CORNER, 0.0], [half, side], [-half, side]],
        };
        let spacing = f64::from(self.spacing);
        per_axis(|n| centre + DVec2::from(three[n % 3]) * if n < 3 { spacing } else { -spacing })
    }

    /// Swaps x and y for flat hexagons, which makes them pointy ones, and makes those flat again.
    #[inline(always)]
    fn as_pointy<T>(&self, [x, y]: [T; 2]) -> [T; 2] {
        if self.is_flat { [y, x] } else { [x, y] }
    }

    /// In doubled coordinates. This, in `f32`, decides which sector owns a position.
    #[inline(always)]
    fn doubled(&self, position: [f32; 2]) -> [f64; 2] {
        let offset = self.as_pointy([position[0] - self.origin[0], position[1] - self.origin[1]]);
        per_axis(|axis| {
            f64::from(offset[axis] / self.units[axis]).clamp(-FURTHEST_SECTOR, FURTHEST_SECTOR)
        })
    }

    /// The column and row of a centre in doubled coordinates.
    #[inline(always)]
    fn sector_with(&self, [halves, row]: [i64; 2]) -> [i64; 2] {
        self.as_pointy([halves >> 1, row])
    }

    /// The inverse of [`Self::sector_with`].
    #[inline(always)]
    fn doubled_centre(&self, sector: [i64; 2]) -> [f64; 2] {
        let [column, row] = self.as_pointy(sector);
        [2.0 * column as f64 + (row & 1) as f64, row as f64]
    }

    /// [`Geometry::is_line_open`], the short way round on the axes that wrap.
    #[inline]
    pub(super) fn is_line_open_across(
        &self,
        wraps: [bool; 2],
        ends: [[f32; 2]; 2],
        is_wall: &mut dyn FnMut(Coord) -> bool,
    ) -> bool {
        let lattice = Lattice { wraps, ..self.lattice() };
        let sectors = ends.map(|end| self.locate(end));
        // Between two centres the line is exact, and so the same at any spacing and origin.
        let ends = per_axis(|n| {
            let centre = to_f32(self.centre_of(sectors[n]));
            let is_centre = (0..2).all(|axis| {
                let error =
                    rounding_margin(centre[axis].abs() + self.origin[axis].abs() + self.spacing);
                (ends[n][axis] - centre[axis]).abs() <= error.min(self.spacing / 1024.0)
            });
            if is_centre { self.doubled_centre(sectors[n]) } else { self.doubled(ends[n]) }
        });
        !sectors.into_iter().filter_map(|end| lattice.resolve_far(end)).any(&mut *is_wall)
            && self.is_open_between(wraps, ends, is_wall)
    }

    /// [`Geometry::is_seen`], the short way round on the axes that wrap.
    #[inline]
    pub(super) fn is_seen_across(
        &self,
        wraps: [bool; 2],
        ends: [Coord; 2],
        is_wall: &mut dyn FnMut(Coord) -> bool,
    ) -> bool {
        let centres = ends.map(|Coord { x, y }| self.doubled_centre([x.into(), y.into()]));
        self.is_open_between(wraps, centres, &mut |at| !ends.contains(&at) && is_wall(at))
    }

    /// The ends are in doubled coordinates.
    #[inline]
    fn is_open_between(
        &self,
        wraps: [bool; 2],
        mut ends: [[f64; 2]; 2],
        is_wall: &mut dyn FnMut(Coord) -> bool,
    ) -> bool {
        let [columns, rows] = self.as_pointy(self.counts).map(f64::from);
        let mut within = [[-2.0; 2], [2.0 * columns + 2.0, rows + 2.0]];
        for (axis, period) in [2.0 * columns, rows].into_iter().enumerate() {
            if self.as_pointy(wraps)[axis] {
                let [a, b] = ends.map(|end| end[axis] - (end[axis] / period).floor() * period);
                let lap =
                    |own: f64, other: f64| if other - own > 0.5 * period { period } else { 0.0 };
                (ends[0][axis], ends[1][axis]) = (a + lap(a, b), b + lap(b, a));
                within[1][axis] += period;
            }
        }
        // The line through the last centres of the shifted rows runs along the far sides of the others.
        // Those own no far side, but sight must not slip round the end of a wall.
        if !self.as_pointy(wraps)[0] && ends.iter().all(|end| end[0] == 2.0 * columns - 1.0) {
            ends = ends.map(|[halves, row]| [halves - 1.0 / 1024.0, row]);
        }
        let lattice = Lattice { wraps, ..self.lattice() };
        is_open(ends, within, &mut |centre| {
            lattice.resolve_far(self.sector_with(centre)).is_some_and(&mut *is_wall)
        })
    }

    /// Which of some positions are inside, and their columns and rows.
    #[inline(always)]
    fn owners<S: Simd>(self, simd: S, x: S::f32s, y: S::f32s) -> (S::mask32s, S::i32s, S::i32s) {
        const NEAR: f32 = (1 << 30) as f32;
        let [along, up] = self.as_pointy([x - self.origin[0], y - self.origin[1]]);
        let (along, up) = (along / self.units[0], up / self.units[1]);
        let [halves, row] = owner_lanes(simd, [along, up]);
        let [column, row] = self.as_pointy([halves >> 1, row]);
        let is_near = (along.abs() + up.abs()).simd_lt(NEAR);
        let is_counted = column.simd_lt(self.counts[0]) & row.simd_lt(self.counts[1]);
        (is_near & is_counted & (column | row).simd_ge(0), column, row)
    }
}

impl GridLayout for HexLayout {
    type Neighbourhood<T: Copy> = (T, [T; 6]);

    #[inline]
    fn bounds(&self) -> Aabb2 {
        let [columns, rows] = self.as_pointy(self.counts).map(f64::from);
        let shift = if rows > 1.0 { 0.5 } else { 0.0 };
        let high = [columns - 0.5 + shift, (rows - 1.0) * ROW_HEIGHT + CORNER];
        let [min, max] = [[-0.5, -CORNER], high].map(|corner| {
            let offset = DVec2::from(self.as_pointy(corner)) * f64::from(self.spacing);
            to_f32((to_dvec2(self.origin) + offset).into())
        });
        Aabb2 { min, max }
    }

    #[inline]
    fn coord_of(&self, position: impl Into<[f32; 2]>) -> Option<Coord> {
        let position = position.into();
        let has_nan = position[0].is_nan() || position[1].is_nan();
        self.lattice().resolve_far(self.locate(position)).filter(|_| !has_nan)
    }

    #[inline]
    fn sector_centre(&self, coord: impl Into<Coord>) -> [f32; 2] {
        let Coord { x, y } = coord.into();
        to_f32(self.centre_of([x.into(), y.into()]))
    }
}

impl Geometry for HexLayout {
    #[inline(always)]
    fn lattice(&self) -> Lattice {
        let shape =
            if self.is_flat { SectorShape::FlatHexagon } else { SectorShape::PointyHexagon };
        let rect = Rect { left: 0, right: self.counts[0] - 1, bottom: 0, top: self.counts[1] - 1 };
        Lattice { shape, rect, wraps: [false; 2] }
    }

    #[inline]
    fn step_lengths(&self) -> [f32; 2] {
        [self.spacing; 2]
    }

    fn index_each(&self, positions: &[[f32; 2]], indices: &mut [u32]) -> bool {
        let layout = *self;
        with_simd!(|simd| index_lanes(
            simd,
            layout.counts,
            positions,
            indices,
            #[inline(always)]
            |x, y| layout.owners(simd, x, y)
        ))
    }

    #[inline]
    fn range(self, position: [f32; 2], range: f32) -> impl Ranged {
        RangeOnLattice::new(&self, [false; 2], position, range)
    }

    fn runs_under(self, area: impl Area) -> impl Iterator<Item = Rect> {
        runs_under(self, [false; 2], area)
    }

    fn is_line_open(&self, ends: [[f32; 2]; 2], mut is_wall: impl FnMut(Coord) -> bool) -> bool {
        self.is_line_open_across([false; 2], ends, &mut is_wall)
    }

    fn is_seen(&self, ends: [Coord; 2], mut is_wall: impl FnMut(Coord) -> bool) -> bool {
        self.is_seen_across([false; 2], ends, &mut is_wall)
    }
}

impl Plane for HexLayout {
    #[inline]
    fn locate(&self, position: [f32; 2]) -> [i64; 2] {
        self.sector_with(owner(self.doubled(position)))
    }

    #[inline]
    fn centre_of(&self, sector: [i64; 2]) -> [f64; 2] {
        let [halves, row] = self.doubled_centre(sector);
        let offset = self.as_pointy([halves * 0.5, row * ROW_HEIGHT]);
        per_axis(|axis| f64::from(self.origin[axis]) + offset[axis] * f64::from(self.spacing))
    }

    #[inline]
    fn pitch(&self) -> [f64; 2] {
        self.as_pointy([1.0, ROW_HEIGHT]).map(|share| share * f64::from(self.spacing))
    }

    #[inline]
    fn is_under(&self, at: Coord, shift: [f64; 2], area: &dyn Area) -> bool {
        let centre = DVec2::from(self.centre_of([at.x.into(), at.y.into()])) + DVec2::from(shift);
        let spacing = f64::from(self.spacing);
        if !touches_around(area, centre, CORNER * spacing) {
            return false;
        }
        if area.touches_disc(Disc::new(to_f32(centre.into()), 0.5 * self.spacing)) {
            return true;
        }
        let corners = self.corners_around(centre);
        if let Some(shape) = area.as_shape()
            && let Ok(hexagon) = Polygon::new(corners.map(|corner| to_f32(corner.into())))
        {
            return area_touches(&hexagon, shape);
        }
        let triangle = |n: usize| [centre, corners[n], corners[(n + 1) % 6]];
        (0..6).any(|n| touches_triangle(area, triangle(n), spacing / 3.0, spacing / 256.0))
    }
}

/// Whether an area touches a disc, erring towards yes.
#[inline]
fn touches_around(area: &dyn Area, centre: DVec2, radius: f64) -> bool {
    let rounded = to_f32(centre.into());
    let radius = radius + centre.distance(to_dvec2(rounded));
    area.touches_disc(Disc::new(rounded, (radius as f32).next_up()))
}

/// Quarters an equilateral triangle, whose corners are `radius` from its middle, until the disc
/// around a part misses, or that disc's radius is at most `finest`.
#[inline]
fn touches_triangle(area: &dyn Area, [a, b, c]: [DVec2; 3], radius: f64, finest: f64) -> bool {
    let middle = (a + b + c) / 3.0;
    if !touches_around(area, middle, radius) {
        return false;
    }
    let (ab, bc, ca) = (a.midpoint(b), b.midpoint(c), c.midpoint(a));
    radius <= finest
        || touches_around(area, middle, 0.5 * radius)
        || [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
            .into_iter()
            .any(|part| touches_triangle(area, part, 0.5 * radius, finest))
}

impl fmt::Debug for HexLayout {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("HexLayout")
            .field("is_flat", &self.is_flat)
            .field("origin", &self.origin)
            .field("spacing", &self.spacing)
            .field("columns", &self.columns())
            .field("rows", &self.rows())
            .finish()
    }
}
