//! The sectors within a range of another, measured from centre to centre.

use super::axis::Axes;
use super::coord::Coord;
use super::rect::Rect;
use super::region::Region;

/// A sector within range of a position: see [`Grid::in_range`](crate::Grid::in_range).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InRange {
    /// The sector.
    pub coord: Coord,
    distance_squared: f64,
}

impl InRange {
    #[inline(always)]
    pub(crate) fn new(coord: Coord, distance_squared: f64) -> Self {
        Self { coord, distance_squared }
    }

    /// From the centre of the position's sector to this one's.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance_squared.sqrt() as f32
    }

    /// The square of the [`distance`](Self::distance), before any rounding to `f32`.
    #[inline]
    pub fn distance_squared(&self) -> f64 {
        self.distance_squared
    }
}

/// In `f32` five sectors of 0.1 are a little more than 0.5, yet they are meant to be in range.
#[inline(always)]
pub(super) fn generous(range: f32) -> f64 {
    f64::from(range) * (1.0 + 1e-6)
}

#[derive(Clone, Copy)]
pub(crate) struct SectorRange {
    /// The sector in the middle, which may be far outside the layout.
    middle: [f64; 2],
    size: [f64; 2],
    range: f64,
    all_sectors: Rect,
}

impl SectorRange {
    /// It has no sectors with a NaN, an infinite position or a negative range.
    #[inline]
    pub fn new(axes: &Axes, position: [f32; 2], range: f32) -> Self {
        let is_valid = range >= 0.0 && position.iter().all(|value| value.is_finite());
        Self {
            middle: [axes.x.unbounded(position[0]), axes.y.unbounded(position[1])],
            size: axes.sector_size().map(f64::from),
            range: generous(range),
            all_sectors: if is_valid { axes.all_sectors() } else { Rect::EMPTY },
        }
    }

    /// The layout's sectors within the box around it.
    #[inline]
    pub fn rect(&self) -> Rect {
        self.rect_within(self.reach())
    }

    /// The range in columns and in rows.
    #[inline]
    pub fn reach(&self) -> [f64; 2] {
        self.size.map(|size| self.range / size)
    }

    /// The range in columns, this many rows from the middle.
    #[inline]
    pub fn half_width(&self, rows: f64) -> f64 {
        let up = rows * self.size[1];
        (self.range * self.range - up * up).max(0.0).sqrt() / self.size[0]
    }

    #[inline]
    fn rect_within(&self, steps: [f64; 2]) -> Rect {
        // Casting is quicker than `floor`, and past 2^63 every number is whole already.
        let floor = |steps: f64| if steps < 9e18 { steps as i64 as f64 } else { steps };
        let ([x, y], [across, up]) = (self.middle, steps.map(floor));
        let (left, right, bottom, top) =
            ((x - across) as i32, (x + across) as i32, (y - up) as i32, (y + up) as i32);
        let rect = Rect { left, right, bottom, top }.intersection(&self.all_sectors);
        if rect.area() > 0 { rect } else { Rect::EMPTY }
    }

    /// The layout's sectors within range in a row of [`Self::rect`]. It may be empty.
    #[inline]
    pub fn row(&self, y: i32) -> Rect {
        let across = self.half_width(f64::from(y) - self.middle[1]);
        Rect { bottom: y, top: y, ..self.rect_within([across, f64::INFINITY]) }
    }

    #[inline(always)]
    pub fn measure(&self, coord: Coord) -> InRange {
        let across = (f64::from(coord.x) - self.middle[0]) * self.size[0];
        let up = (f64::from(coord.y) - self.middle[1]) * self.size[1];
        InRange { coord, distance_squared: across * across + up * up }
    }
}

impl Region for SectorRange {
    #[inline]
    fn rect(&self) -> Rect {
        SectorRange::rect(self)
    }

    #[inline]
    fn includes(&self, coord: Coord) -> bool {
        self.rect().contains(coord) && self.row(coord.y).contains(coord)
    }

    #[inline]
    fn rows(self) -> impl Iterator<Item = Rect> {
        let Rect { bottom, top, .. } = self.rect();
        (bottom..=top).map(move |y| self.row(y)).filter(|row| row.left <= row.right)
    }
}
