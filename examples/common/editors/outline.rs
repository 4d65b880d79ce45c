//! The cells that a polygon or a polyline sets, by scan conversion with dropout control.
//!
//! A cell is set if its centre is inside, so a wall that is drawn a little too long does not shut
//! a door. Where the shape passes between two centres the nearer is set, so a thin wall has no gap.

use std::ops::Range;

/// The most cells and edges that a file's outlines may visit between them.
const MOST_WORK: u64 = 1 << 28;

/// The lowest column and row, and how many there are of each.
type Area = ([i64; 2], [u64; 2]);

/// Measured in cells.
pub struct Outline {
    /// A polygon ends with its first point again.
    points: Vec<[f64; 2]>,
    is_polygon: bool,
}

/// Refuses outlines that would take minutes to fill.
pub fn check_work<'a>(all: impl Iterator<Item = &'a Outline>, area: Area) -> Result<(), String> {
    let work = |outline: &Outline| {
        let [columns, rows] = outline.cells_within(area).map(|range| range.count() as u64);
        let edges = (columns + rows).saturating_mul(outline.points.len() as u64);
        columns.saturating_mul(rows).saturating_add(edges)
    };
    match all.map(work).fold(0, u64::saturating_add) {
        ..=MOST_WORK => Ok(()),
        _ => Err("its objects cover more than the limit of 2^28 cells between them".into()),
    }
}

impl Outline {
    pub fn new(mut points: Vec<[f64; 2]>, is_polygon: bool) -> Option<Self> {
        let first = *points.first()?;
        points.extend(is_polygon.then_some(first));
        Some(Self { points, is_polygon })
    }

    /// The lowest and the highest cell of the box around it.
    pub fn corner_cells(&self) -> [[i64; 2]; 2] {
        let along = |axis: usize| self.points.iter().map(move |point| point[axis]);
        let low = [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min).floor() as i64);
        // A polyline on the edge between two cells sets the higher, and a polygon ends there.
        let last = |high: f64| if self.is_polygon { high.ceil() - 1.0 } else { high.floor() };
        let high = [0, 1].map(|axis| last(along(axis).fold(f64::MIN, f64::max)) as i64);
        [low, [0, 1].map(|axis| high[axis].max(low[axis]))]
    }

    fn cells_within(&self, (start, size): Area) -> [Range<i64>; 2] {
        let [low, high] = self.corner_cells();
        let end = |axis: usize| (high[axis] + 1).min(start[axis] + size[axis] as i64);
        [0, 1].map(|axis| low[axis].max(start[axis])..end(axis))
    }

    /// Calls `set` for each of its cells in the area, for some of them twice.
    pub fn fill(&self, area: Area, mut set: impl FnMut([i64; 2])) {
        let (within, mut is_missed) = (self.cells_within(area), true);
        for (along, across) in [(0, 1), (1, 0)] {
            for line in within[across].clone() {
                let crossings = self.crossings(along, line as f64 + 0.5);
                for span in crossings.chunks(if self.is_polygon { 2 } else { 1 }) {
                    let cells = cells_of_span(span[0], span[span.len() - 1]);
                    let Range { start, end } = within[along];
                    for cell in cells.start.max(start)..cells.end.min(end) {
                        set(if along == 0 { [cell, line] } else { [line, cell] });
                    }
                    is_missed = false;
                }
            }
        }
        // It is so small that it lies between the centres.
        let [low, high] = self.corner_cells();
        let is_whole = [0, 1].iter().all(|&axis| within[axis] == (low[axis]..high[axis] + 1));
        if is_missed && is_whole {
            set(low);
        }
    }

    /// Where the edges cross the line that runs along an axis at `level`, in order.
    fn crossings(&self, along: usize, level: f64) -> Vec<f64> {
        let across = 1 - along;
        let crossing = |[a, b]: &[[f64; 2]; 2]| {
            let share = (level - a[across]) / (b[across] - a[across]);
            let crosses = (a[across] <= level) != (b[across] <= level);
            crosses.then_some(a[along] + share * (b[along] - a[along]))
        };
        let mut crossings: Vec<_> = self.points.array_windows().filter_map(crossing).collect();
        crossings.sort_unstable_by(f64::total_cmp);
        crossings
    }
}

/// The cells whose centres are in the span, or if there are none, the nearest.
fn cells_of_span(from: f64, to: f64) -> Range<i64> {
    let centres = (from - 0.5).ceil() as i64..(to - 0.5).ceil() as i64;
    let nearest = from.midpoint(to).floor() as i64;
    if centres.is_empty() { nearest..nearest + 1 } else { centres }
}
