//! Worlds whose opposite edges are joined.

use super::hexagonal::HexLayout;
use super::square::Layout;
use super::traits::{Geometry, GridLayout, Plane, Ranged};
use super::vicinity::{RangeOnLattice, runs_under, whole_laps};
use crate::error::Error;
use crate::geometry::{Aabb2, Area, is_valid_point};
use crate::grid::coord::Coord;
use crate::grid::lattice::Lattice;
use crate::grid::rect::Rect;
use crate::support::vector::{per_axis, to_f32};

/// A layout whose opposite edges are joined: a cylinder, or a torus. [`Layout::wrapping`] and
/// [`HexLayout::wrapping`] make one, and most of its methods are those of [`GridLayout`].
///
/// On a wrapping axis every position and every coordinate is inside, distances go the short way
/// round, and no answer holds a sector twice.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let cylinder = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?.wrapping([true, false])?;
/// let mut gold = Grid::<u32, _>::new(cylinder);
/// gold[[-1, 0]] = 5;
/// assert_eq!((gold[[7, 0]], gold.sector_at([155.0, 5.0]), gold.get([0, -1])), (5, Some(&5), None));
/// assert_eq!(cylinder.offset_between([5.0, 5.0], [75.0, 75.0]), [-10.0, 70.0]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wrapping<L = Layout> {
    layout: L,
    wraps: [bool; 2],
}

impl Layout {
    /// The same sectors, with the left edge joined to the right if `wraps[0]`, and the bottom to the
    /// top if `wraps[1]`.
    ///
    /// # Errors
    /// Never: squares wrap at any size.
    #[inline]
    pub fn wrapping(self, wraps: [bool; 2]) -> Result<Wrapping<Self>, Error> {
        Wrapping::new(self, wraps)
    }
}

impl HexLayout {
    /// As [`Layout::wrapping`].
    ///
    /// # Errors
    /// If pointy hexagons wrap in y with an odd number of rows, or flat ones in x with an odd number
    /// of columns. The shifted ones would not meet.
    #[inline]
    pub fn wrapping(self, wraps: [bool; 2]) -> Result<Wrapping<Self>, Error> {
        Wrapping::new(self, wraps)
    }
}

#[expect(private_bounds, reason = "it stands for the two layouts that do not wrap")]
impl<L: Plane> Wrapping<L> {
    #[inline]
    pub(crate) fn new(layout: L, wraps: [bool; 2]) -> Result<Self, Error> {
        Lattice { wraps, ..layout.lattice() }.check_wraps().map(|()| Self { layout, wraps })
    }

    /// The layout that it was made from.
    #[inline]
    pub fn unwrapped(&self) -> L {
        self.layout
    }

    /// Whether it wraps in x, and in y.
    #[inline]
    pub fn wraps(&self) -> [bool; 2] {
        self.wraps
    }

    /// The same place, less any whole laps. The [unwrapped](Self::unwrapped) layout gives it the
    /// same sector as this one gives `position`. A NaN, or a number beyond ±1e18, is left as it is.
    #[inline]
    pub fn wrap(&self, position: impl Into<[f32; 2]>) -> [f32; 2] {
        let position = position.into();
        if !is_valid_point(position) {
            return position;
        }
        let sector = self.layout.locate(position);
        let home = Lattice { wraps: self.wraps, ..self.layout.lattice() }.first_lap(sector);
        moved(&self.layout, position, sector, home, self.wraps)
    }

    /// The shortest vector from one position to another.
    #[inline]
    pub fn offset_between(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> [f32; 2] {
        to_f32(self.shortest(from.into(), to.into()))
    }

    #[inline]
    fn shortest(&self, from: [f32; 2], to: [f32; 2]) -> [f64; 2] {
        per_axis(|axis| {
            let direct = f64::from(to[axis]) - f64::from(from[axis]);
            direct - if self.wraps[axis] { whole_laps(direct, self.period(axis)) } else { 0.0 }
        })
    }

    #[inline]
    fn period(&self, axis: usize) -> f64 {
        self.layout.pitch()[axis] * f64::from(self.layout.lattice().counts()[axis])
    }
}

/// Moves a position along some axes from one sector to the same place in another. If rounding takes
/// it out of that one, it is drawn towards the centre until it is in.
#[inline]
fn moved(
    plane: &impl Plane,
    position: [f32; 2],
    from: [i64; 2],
    to: [i64; 2],
    axes: [bool; 2],
) -> [f32; 2] {
    let (centre, pitch) = (plane.centre_of(to), plane.pitch());
    let mut pull = 0.0;
    loop {
        let place = per_axis(|axis| {
            let ideal = f64::from(position[axis]) + (to[axis] - from[axis]) as f64 * pitch[axis];
            if axes[axis] {
                (ideal * (1.0 - pull) + centre[axis] * pull) as f32
            } else {
                position[axis]
            }
        });
        if pull == 1.0 || plane.locate(place) == to {
            return place;
        }
        pull = (2.0 * pull).max(0.5 * f64::from(f32::EPSILON));
    }
}

impl Wrapping<Layout> {
    /// The sectors that share a side, and then those that share only a corner.
    #[doc(alias = "neighbors8")]
    #[inline]
    pub fn neighbours8<C: Into<Coord>>(&self, coord: C) -> impl Iterator<Item = Coord> + use<C> {
        self.lattice().around(coord.into())
    }
}

/// Sight across a seam.
pub(crate) trait Seams: Plane {
    /// As [`Geometry::is_line_open`].
    fn is_open_round(world: &Wrapping<Self>, ends: [[f32; 2]; 2], is_wall: IsWall) -> bool;

    /// As [`Geometry::is_seen`].
    fn is_seen_round(world: &Wrapping<Self>, ends: [Coord; 2], is_wall: IsWall) -> bool;
}

type IsWall<'a> = &'a mut dyn FnMut(Coord) -> bool;

impl Seams for HexLayout {
    #[inline]
    fn is_open_round(world: &Wrapping<Self>, ends: [[f32; 2]; 2], is_wall: IsWall) -> bool {
        world.layout.is_line_open_across(world.wraps, ends, is_wall)
    }

    #[inline]
    fn is_seen_round(world: &Wrapping<Self>, ends: [Coord; 2], is_wall: IsWall) -> bool {
        world.layout.is_seen_across(world.wraps, ends, is_wall)
    }
}

/// On two laps laid side by side, the short way is a straight line. The lower end goes to the second.
impl Seams for Layout {
    #[inline]
    fn is_open_round(world: &Wrapping<Self>, ends: [[f32; 2]; 2], is_wall: IsWall) -> bool {
        let (laps, lattice, ends) =
            (world.two_laps(), world.lattice(), ends.map(|end| world.wrap(end)));
        let ends = per_axis(|n| {
            let own = world.layout.locate(ends[n]);
            let sector = per_axis(|axis| {
                // Two centres that are half way round must not cross the seam by rounding alone.
                let half = 0.5 * world.period(axis) + world.layout.pitch()[axis] / 1024.0;
                let apart = f64::from(ends[1 - n][axis]) - f64::from(ends[n][axis]);
                own[axis]
                    + i64::from(lattice.counts()[axis])
                        * i64::from(world.wraps[axis] && apart > half)
            });
            moved(&laps, ends[n], own, sector, world.wraps)
        });
        laps.is_line_open(ends, |at| lattice.resolve(at).is_some_and(&mut *is_wall))
    }

    #[inline]
    fn is_seen_round(world: &Wrapping<Self>, ends: [Coord; 2], is_wall: IsWall) -> bool {
        let (lattice, ends) = (world.lattice(), ends.map(<[i32; 2]>::from));
        let ends = per_axis(|n| {
            Coord::from(per_axis(|axis| {
                let (own, count) = (ends[n][axis], lattice.counts()[axis]);
                own + count * i32::from(world.wraps[axis] && 2 * (ends[1 - n][axis] - own) > count)
            }))
        });
        world.two_laps().is_seen(ends, |at| lattice.resolve(at).is_some_and(&mut *is_wall))
    }
}

impl Wrapping<Layout> {
    #[inline]
    fn two_laps(&self) -> Layout {
        let counts =
            per_axis(|axis| (self.lattice().counts()[axis] as u32) << u32::from(self.wraps[axis]));
        Layout::unchecked(self.layout.origin(), self.layout.sector_size(), counts)
    }
}

impl<L: Seams> GridLayout for Wrapping<L> {
    type Neighbourhood<T: Copy> = L::Neighbourhood<T>;

    #[inline]
    fn bounds(&self) -> Aabb2 {
        self.layout.bounds()
    }

    #[inline]
    fn coord_of(&self, position: impl Into<[f32; 2]>) -> Option<Coord> {
        let position = position.into();
        self.layout.coord_of(position).or_else(|| {
            is_valid_point(position)
                .then(|| self.lattice().resolve_far(self.layout.locate(position)))?
        })
    }

    #[inline]
    fn sector_centre(&self, coord: impl Into<Coord>) -> [f32; 2] {
        self.layout.sector_centre(coord)
    }
}

impl<L: Seams> Geometry for Wrapping<L> {
    #[inline(always)]
    fn lattice(&self) -> Lattice {
        Lattice { wraps: self.wraps, ..self.layout.lattice() }
    }

    #[inline]
    fn step_lengths(&self) -> [f32; 2] {
        self.layout.step_lengths()
    }

    /// A game keeps most positions within the first lap, so the others are taken one at a time.
    #[inline]
    fn index_each(&self, positions: &[[f32; 2]], indices: &mut [u32]) -> bool {
        if self.layout.index_each(positions, indices) {
            return true;
        }
        let (outside, mut are_inside) = (self.sector_count() as u32, true);
        for (index, &position) in
            indices.iter_mut().zip(positions).filter(|(index, _)| **index == outside)
        {
            *index = self.index_of(position).map_or(outside, |index| index.0);
            are_inside &= *index != outside;
        }
        are_inside
    }

    #[inline]
    fn range(self, position: [f32; 2], range: f32) -> impl Ranged {
        RangeOnLattice::new(&self.layout, self.wraps, position, range)
    }

    fn runs_under(self, area: impl Area) -> impl Iterator<Item = Rect> {
        runs_under(self.layout, self.wraps, area)
    }

    fn is_line_open(&self, ends: [[f32; 2]; 2], mut is_wall: impl FnMut(Coord) -> bool) -> bool {
        L::is_open_round(self, ends, &mut is_wall)
    }

    fn is_seen(&self, ends: [Coord; 2], mut is_wall: impl FnMut(Coord) -> bool) -> bool {
        L::is_seen_round(self, ends, &mut is_wall)
    }

    #[inline]
    fn nearest_copy(&self, from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
        let offset = self.shortest(from, to);
        per_axis(|axis| (f64::from(from[axis]) + offset[axis]) as f32)
    }
}
