//! The sectors within a range of another, measured from centre to centre.

use super::axis::Axis;
use super::layout::Layout;
use super::rect::Rect;

#[derive(Clone, Copy)]
pub(crate) struct SectorRange {
    /// The sector in the middle, which may be far outside the layout.
    middle: [f64; 2],
    size: [f64; 2],
    range: f64,
    all_sectors: Rect,
}

impl SectorRange {
    /// `None` with a NaN, an infinite position or a negative range.
    #[inline]
    pub fn new(layout: &Layout, position: [f32; 2], range: f32) -> Option<Self> {
        let sector = |axis: &Axis, position: f32| {
            let unbounded = (f64::from(position) - f64::from(axis.origin)) / f64::from(axis.size);
            match axis.locate(position) {
                ..0 => unbounded.floor().min(-1.0),
                inside if inside <= axis.last.into() => inside as f64,
                after => unbounded.floor().max(after as f64),
            }
        };
        (range >= 0.0 && position.iter().all(|value| value.is_finite())).then(|| Self {
            middle: [sector(&layout.axes.x, position[0]), sector(&layout.axes.y, position[1])],
            size: layout.sector_size().map(f64::from),
            // In `f32` five sectors of 0.1 are a little more than 0.5, yet they are meant to be in
            // range.
            range: f64::from(range) * (1.0 + 1e-6),
            all_sectors: layout.rect(),
        })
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

    #[inline]
    pub fn rows(self) -> impl Iterator<Item = Rect> {
        let Rect { bottom, top, .. } = self.rect();
        (bottom..top + 1).map(move |y| self.row(y)).filter(|row| row.left <= row.right)
    }

    #[inline]
    pub fn distance_squared(&self, x: i32, y: i32) -> f64 {
        let across = (f64::from(x) - self.middle[0]) * self.size[0];
        let up = (f64::from(y) - self.middle[1]) * self.size[1];
        across * across + up * up
    }
}
