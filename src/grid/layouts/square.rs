//! The sectors of a bounded world.

use super::lanes::index_lanes;
use super::traits::{Geometry, GridLayout, Plane, Ranged};
use crate::error::{Error, ErrorKind};
use crate::geometry::{Aabb2, Area, DisplayVector, Ray2, Shape, check_point};
use crate::grid::area_cover::AreaCover;
use crate::grid::axis::{Axes, Axis, FURTHEST_SECTOR};
use crate::grid::coord::{Coord, SectorIndex};
use crate::grid::cover::Cover;
use crate::grid::key::SectorKey;
use crate::grid::lattice::Lattice;
use crate::grid::range::{InRange, SectorRange};
use crate::grid::rect::Rect;
use crate::grid::region::Region;
use crate::grid::trace::{Step, Trace};
use crate::support::simd::with_simd;
use crate::support::vector::per_axis;
use fearless_simd::prelude::*;
use std::fmt;

/// How the world is cut into sectors: an origin, a sector size, and numbers of columns and rows.
///
/// A sector owns its low edges, so the layout's far edges are outside it. A [`Grid`](crate::Grid) can
/// also lie on [hexagons](crate::HexLayout), or [wrap](Self::wrapping).
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([-512.0, -512.0], [16.0, 16.0], [64, 64])?;
/// assert_eq!(layout.coord_of([3.0, -4.0]), Some(Coord::new(32, 31)));
/// assert_eq!(layout.coord_of([512.0, 0.0]), None);
/// assert_eq!(layout.sector_centre([0, 0]), [-504.0, -504.0]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub(crate) axes: Axes,
}

impl Layout {
    /// The most sectors that a layout may have. For more, use a [`SparseGrid`](crate::SparseGrid).
    pub const MAX_SECTORS: usize = 1 << 26;

    /// A layout of `[columns, rows]` sectors whose low corner is `origin`.
    ///
    /// # Errors
    /// If a side of a sector is not above 0, there are no sectors or more than
    /// [`MAX_SECTORS`](Self::MAX_SECTORS), or a corner is beyond ±1e18.
    pub fn new(
        origin: impl Into<[f32; 2]>,
        sector_size: impl Into<[f32; 2]>,
        sectors: impl Into<[u32; 2]>,
    ) -> Result<Self, Error> {
        let (origin, size, [columns, rows]) = (origin.into(), sector_size.into(), sectors.into());
        check_point("a layout", "origin", origin)?;
        Axes::check_size("a layout", size)?;
        check_count(columns.into(), rows.into())?;
        let layout = Self::unchecked(origin, size, [columns, rows]);
        check_extent(origin, layout.bounds().max).map(|()| layout)
    }

    /// A layout of square sectors that starts at the box's low corner and reaches at least to its
    /// high one. As ever, the far edges are outside.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn covering(area: Aabb2, sector_size: f32) -> Result<Self, Error> {
        area.check("a layout")?;
        Axes::check_size("a layout", [sector_size; 2])?;
        let [columns, rows] = [0, 1].map(|i| {
            let reaches = |count: f64| area.min[i] + count as f32 * sector_size >= area.max[i];
            let exact = (f64::from(area.max[i]) - f64::from(area.min[i])) / f64::from(sector_size);
            // The far edge is computed in f32, so that decides whether a sliver needs a sector.
            let count = exact.floor().max(1.0);
            if reaches(count) { count } else { count + 1.0 }
        });
        check_count(columns, rows)?;
        Self::new(area.min, [sector_size; 2], [columns as u32, rows as u32])
    }

    pub(crate) fn unchecked(origin: [f32; 2], size: [f32; 2], count: [u32; 2]) -> Self {
        let [x, y] = [0, 1].map(|i| Axis::bounded(origin[i], size[i], count[i]));
        Self { axes: Axes { x, y } }
    }

    /// The low corner of sector (0, 0).
    #[inline]
    pub fn origin(&self) -> [f32; 2] {
        [self.axes.x.origin, self.axes.y.origin]
    }

    /// The width and height of a sector.
    #[inline]
    pub fn sector_size(&self) -> [f32; 2] {
        self.axes.sector_size()
    }

    /// The number of sectors in a row.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.axes.x.last as u32 + 1
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.axes.y.last as u32 + 1
    }

    /// Columns times rows.
    #[inline]
    pub fn sector_count(&self) -> usize {
        self.columns() as usize * self.rows() as usize
    }

    /// The box around all sectors.
    #[inline]
    pub fn bounds(&self) -> Aabb2 {
        self.axes.extent()
    }

    /// The index of the sector that owns a position, or `None` outside the layout.
    ///
    /// The column is `floor((x - origin) / size)` in `f32`, kept within the layout, and the row
    /// likewise. This formula decides ownership in every layer.
    #[inline]
    pub fn index_of(&self, position: impl Into<[f32; 2]>) -> Option<SectorIndex> {
        self.coord_of(position).map(|coord| self.index_unchecked(coord))
    }

    /// The coordinate of the sector that owns a position, or `None` outside the layout.
    #[inline]
    pub fn coord_of(&self, position: impl Into<[f32; 2]>) -> Option<Coord> {
        let (Axes { x, y }, position) = (&self.axes, position.into());
        self.axes.contains(position).then(|| Coord::new(x.owner(position[0]), y.owner(position[1])))
    }

    /// A sector's index, or `None` if the layout has no such sector.
    #[inline]
    pub fn index(&self, sector: impl SectorKey) -> Option<SectorIndex> {
        GridLayout::index(self, sector)
    }

    /// A sector's coordinate, or `None` if the layout has no such sector.
    #[inline]
    pub fn coord(&self, sector: impl SectorKey) -> Option<Coord> {
        GridLayout::coord(self, sector)
    }

    /// The box of a sector. Beyond the layout, the box that it would have.
    #[inline]
    pub fn sector_bounds(&self, coord: impl Into<Coord>) -> Aabb2 {
        self.axes.bounds(coord.into())
    }

    /// The centre of a sector. Beyond the layout, the centre that it would have.
    #[doc(alias = "sector_center")]
    #[inline]
    pub fn sector_centre(&self, coord: impl Into<Coord>) -> [f32; 2] {
        self.sector_bounds(coord).centre()
    }

    /// Every sector, row by row from the bottom: the order of indices.
    #[inline]
    pub fn coords(&self) -> impl Iterator<Item = Coord> + Clone + use<> {
        self.rect().coords()
    }

    /// [`Coord::neighbours4`], less those outside the layout.
    #[doc(alias = "neighbors4")]
    #[inline]
    pub fn neighbours4<C: Into<Coord>>(&self, coord: C) -> impl Iterator<Item = Coord> + use<C> {
        let rect = self.rect();
        coord.into().neighbours4().filter(move |&near| rect.contains(near))
    }

    /// [`Coord::neighbours8`], less those outside the layout.
    #[doc(alias = "neighbors8")]
    #[inline]
    pub fn neighbours8<C: Into<Coord>>(&self, coord: C) -> impl Iterator<Item = Coord> + use<C> {
        let rect = self.rect();
        coord.into().neighbours8().filter(move |&near| rect.contains(near))
    }

    /// The sectors that own a point of a disc or box, row by row.
    ///
    /// ```
    /// # use sectorgrid::prelude::*;
    /// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
    /// let house = Aabb2::new([0.0, 0.0], [20.0, 20.0]);
    /// assert_eq!(layout.cover(house).count(), 9); // its far edges belong to the next sectors
    /// assert_eq!(layout.footprint(house).count(), 4);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    pub fn cover<A: Into<Shape>>(&self, shape: A) -> impl Iterator<Item = Coord> + Clone + use<A> {
        Cover::new(self.axes, shape.into()).coords()
    }

    /// [`cover`](Self::cover), for any [`Area`].
    pub fn cover_area<A: Area>(&self, area: A) -> impl Iterator<Item = Coord> + use<A> {
        AreaCover::new(self.axes, area).rows().flat_map(Rect::coords)
    }

    /// [`cover`](Self::cover), less the sectors that the shape only touches: those that a building
    /// stands on. A shape with no area keeps the sectors that it lies in.
    pub fn footprint<A: Into<Shape>>(
        &self,
        shape: A,
    ) -> impl Iterator<Item = Coord> + Clone + use<A> {
        Cover::new(self.axes, shape.into()).without_edge().coords()
    }

    /// The sectors along a ray's centre line, in order, from its start's to its end's, within the
    /// layout.
    ///
    /// No step is diagonal. At an exact corner the walk takes the side with greater x, so a
    /// segment gives the same sectors in either direction. From one sector's centre to another's,
    /// rounding plays no part: the walk is the same at any sector size and origin.
    ///
    /// ```
    /// # use sectorgrid::prelude::*;
    /// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
    /// let steps = layout.trace(Ray2::between([5.0, 5.0], [15.0, 15.0]));
    /// assert!(steps.map(|step| step.coord).eq([[0, 0], [1, 0], [1, 1]].map(Coord::from)));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    pub fn trace(&self, ray: Ray2) -> impl Iterator<Item = Step> + Clone + use<> {
        Trace::new(self.axes, &ray).into_iter().flatten()
    }

    #[inline(always)]
    pub(crate) fn rect(&self) -> Rect {
        Rect { left: 0, right: self.axes.x.last, bottom: 0, top: self.axes.y.last }
    }

    pub(crate) fn check_inside(&self, subject: &'static str, coord: Coord) -> Result<(), Error> {
        if self.rect().contains(coord) {
            return Ok(());
        }
        let (Coord { x, y }, columns, rows) = (coord, self.columns(), self.rows());
        let detail = format_args!(
            "is for sector ({x}, {y}): it must be inside the layout of {columns} × {rows}"
        );
        Err(Error::new(ErrorKind::Coordinate, subject, detail))
    }

    /// As [`Geometry::index_each`].
    pub(crate) fn index_each(&self, positions: &[[f32; 2]], indices: &mut [u32]) -> bool {
        #[inline(always)]
        fn run<S: Simd>(
            simd: S,
            layout: Layout,
            positions: &[[f32; 2]],
            indices: &mut [u32],
        ) -> bool {
            let axes = layout.axes;
            index_lanes(
                simd,
                layout.lattice().counts(),
                positions,
                indices,
                #[inline(always)]
                |x, y| {
                    (
                        axes.contains_lanes::<S>(x, y),
                        axes.x.owner_lanes::<S>(x),
                        axes.y.owner_lanes::<S>(y),
                    )
                },
            )
        }
        with_simd!(|simd| run(simd, *self, positions, indices))
    }

    /// The same area, with sectors merged until there are at most `most`.
    pub(crate) fn coarsened(&self, most: usize) -> Self {
        let (mut size, mut count) = (self.sector_size(), [self.columns(), self.rows()]);
        while (count[0] as usize * count[1] as usize) > most.max(1) {
            let axis = usize::from(count[0] == 1 || size[1] < size[0] && count[1] > 1);
            (size[axis], count[axis]) = (size[axis] * 2.0, count[axis].div_ceil(2));
        }
        Self::unchecked(self.origin(), size, count)
    }

    /// Lane by lane, the index of the sector that owns a position, or of the nearest one.
    #[inline(always)]
    pub(crate) fn clamped_lanes<S: Simd>(&self, simd: S, x: S::f32s, y: S::f32s) -> S::u32s {
        let (column, row) =
            (self.axes.x.clamped_lanes(simd, x), self.axes.y.clamped_lanes(simd, y));
        (row * self.columns() as i32 + column).bitcast()
    }

    /// The index of a coordinate that is known to be in the layout.
    #[inline(always)]
    pub(crate) fn index_unchecked(&self, coord: Coord) -> SectorIndex {
        SectorIndex(coord.y as u32 * self.columns() + coord.x as u32)
    }
}

impl GridLayout for Layout {
    type Neighbourhood<T: Copy> = [[T; 3]; 3];

    #[inline]
    fn bounds(&self) -> Aabb2 {
        self.bounds()
    }

    #[inline]
    fn coord_of(&self, position: impl Into<[f32; 2]>) -> Option<Coord> {
        self.coord_of(position)
    }

    #[inline]
    fn sector_centre(&self, coord: impl Into<Coord>) -> [f32; 2] {
        self.sector_centre(coord)
    }
}

impl Geometry for Layout {
    #[inline(always)]
    fn lattice(&self) -> Lattice {
        Lattice::of_squares(self.rect())
    }

    #[inline]
    fn step_lengths(&self) -> [f32; 2] {
        self.sector_size()
    }

    #[inline]
    fn index_each(&self, positions: &[[f32; 2]], indices: &mut [u32]) -> bool {
        self.index_each(positions, indices)
    }

    #[inline]
    fn range(self, position: [f32; 2], range: f32) -> impl Ranged {
        SectorRange::new(&self.axes, position, range)
    }

    fn runs_under(self, area: impl Area) -> impl Iterator<Item = Rect> {
        AreaCover::new(self.axes, area).rows()
    }

    #[inline]
    fn runs_under_shape(self, shape: Shape) -> impl Iterator<Item = Rect> {
        Cover::new(self.axes, shape).rows()
    }

    #[inline]
    fn is_line_open(
        &self,
        [from, to]: [[f32; 2]; 2],
        mut is_wall: impl FnMut(Coord) -> bool,
    ) -> bool {
        /// Up to this many sectors, looking at all those between two points is quicker than a trace.
        const FEW: u64 = 24;
        let between = self.axes.rect(&Aabb2::new(from, to));
        between.area() <= FEW && !between.coords().any(&mut is_wall)
            || !self.trace(Ray2::between(from, to)).any(|step| is_wall(step.coord))
    }

    fn is_seen(&self, [from, to]: [Coord; 2], mut is_wall: impl FnMut(Coord) -> bool) -> bool {
        is_seen(from, to, is_wall(to), |end| {
            let line = Ray2::between(self.sector_centre(from), self.sector_centre(end));
            !self.trace(line).any(|step| step.coord != from && is_wall(step.coord))
        })
    }
}

impl Plane for Layout {
    #[inline]
    fn locate(&self, [x, y]: [f32; 2]) -> [i64; 2] {
        let sector = [self.axes.x.unbounded(x), self.axes.y.unbounded(y)];
        sector.map(|number| number.clamp(-FURTHEST_SECTOR, FURTHEST_SECTOR) as i64)
    }

    #[inline]
    fn centre_of(&self, sector: [i64; 2]) -> [f64; 2] {
        per_axis(|axis| {
            f64::from(self.origin()[axis]) + (sector[axis] as f64 + 0.5) * self.pitch()[axis]
        })
    }

    #[inline]
    fn pitch(&self) -> [f64; 2] {
        self.sector_size().map(f64::from)
    }

    #[inline]
    fn is_under(&self, at: Coord, shift: [f64; 2], area: &dyn Area) -> bool {
        let (mut owned, centre) = (self.axes.owned(at), self.centre_of([at.x.into(), at.y.into()]));
        for axis in (0..2).filter(|&axis| shift[axis] != 0.0) {
            let edge = |side: f64| (centre[axis] + shift[axis] + side * self.pitch()[axis]) as f32;
            (owned.min[axis], owned.max[axis]) =
                (edge(-0.5), edge(0.5).next_down().max(edge(-0.5)));
        }
        area.touches_aabb(owned)
    }
}

impl Ranged for SectorRange {
    #[inline]
    fn runs(self) -> impl Iterator<Item = Rect> {
        self.rows()
    }

    #[inline(always)]
    fn measure(&self, coord: Coord) -> InRange {
        self.measure(coord)
    }
}

/// The rule of sight on squares. `is_clear` says whether a sector is open, with no wall on the line
/// to its centre.
pub(in crate::grid) fn is_seen(
    from: Coord,
    to: Coord,
    is_wall: bool,
    mut is_clear: impl FnMut(Coord) -> bool,
) -> bool {
    if !is_wall {
        return is_clear(to);
    }
    let (x, y) = (to.x - to.x.cmp(&from.x) as i32, to.y - to.y.cmp(&from.y) as i32);
    [[x, to.y], [to.x, y], [x, y]].into_iter().any(|inwards| is_clear(inwards.into()))
}

pub(super) fn check_extent(origin: [f32; 2], far: [f32; 2]) -> Result<(), Error> {
    check_point("a layout", "far corner", far)?;
    if far[0] != origin[0] && far[1] != origin[1] {
        return Ok(());
    }
    let advice = "is too small for f32 to tell its edges apart: use larger sectors";
    let detail = format_args!("at {} {advice}", DisplayVector(origin));
    Err(Error::new(ErrorKind::Layout, "a layout", detail))
}

pub(super) fn check_count(columns: f64, rows: f64) -> Result<(), Error> {
    let fault = if columns * rows == 0.0 {
        "is empty: it needs at least one column and one row"
    } else if columns * rows > Layout::MAX_SECTORS as f64 {
        "is over the limit of 2^26: use larger sectors, or SparseGrid"
    } else {
        return Ok(());
    };
    let detail = format_args!("of {columns} × {rows} sectors {fault}");
    Err(Error::new(ErrorKind::Layout, "a layout", detail))
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Layout")
            .field("origin", &self.origin())
            .field("sector_size", &self.sector_size())
            .field("columns", &self.columns())
            .field("rows", &self.rows())
            .finish()
    }
}
