//! The field, and the search that fills it.

use super::bucket_queue::BucketQueue;
use crate::error::{Error, ErrorKind, FirstError};
use crate::geometry::{DisplayVector, Ray2, check_point};
use crate::grid::{Coord, LayerStats, Layout, NEIGHBOUR_OFFSETS};
use crate::support::memory::{bytes, reusing_clone};
use std::fmt;

/// The step of a goal. Any other is an index into [`NEIGHBOUR_OFFSETS`].
const ARRIVED: u8 = 8;

/// The cheapest way from every sector to the nearest of some goals, for any number of units to
/// follow.
///
/// A way goes from centre to centre, to any of the 8 neighbours. It cuts no corner: a diagonal step
/// needs both sectors beside it open. A step costs its length times the mean of the two sectors'
/// costs.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [3, 3])?;
/// let walls = Grid::from_fn(layout, |coord| coord.x == 1 && coord.y < 2);
/// let mut field = FlowField::new(layout);
/// field.rebuild([[25.0, 5.0]], |coord| if walls[coord] { 0 } else { 1 })?;
///
/// assert_eq!(field.distance_at([5.0, 5.0]), Some(60.0));
/// assert_eq!(field.direction_at([5.0, 5.0]), Some([0.0, 1.0]));
/// assert_eq!(field.direction_at([15.0, 5.0]), None);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct FlowField {
    pub(super) layout: Layout,
    // These have a rim of walls, so that no step needs a test for the edge.
    pub(super) costs: Vec<u8>,
    /// In `f32`, the sums along a long maze would drift.
    distances: Vec<f64>,
    steps: Vec<u8>,
    /// The indices of the goals.
    pub(super) goals: Vec<u32>,
    queue: BucketQueue,
}

reusing_clone!([] FlowField { layout, costs, distances, steps, goals } scratch { queue });

impl FlowField {
    /// A field with no goals, and so no ways.
    pub fn new(layout: Layout) -> Self {
        let len = (layout.columns() as usize + 2) * (layout.rows() as usize + 2);
        let (costs, distances, steps) = (vec![0; len], vec![f64::INFINITY; len], vec![0; len]);
        Self { layout, costs, distances, steps, goals: Vec::new(), queue: BucketQueue::default() }
    }

    /// Finds the ways afresh. `cost` is asked once about each sector: 1 is open ground, 2 takes
    /// twice as long, and 0 is a wall. No way leads to a goal in a wall.
    ///
    /// # Errors
    /// Names the first goal that has a NaN or is outside the layout. The others are taken even so.
    pub fn rebuild(
        &mut self,
        goals: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        mut cost: impl FnMut(Coord) -> u8,
    ) -> Result<(), Error> {
        // Taken out, so that a callback which panics leaves a field with no goals.
        let mut indices = std::mem::take(&mut self.goals);
        indices.clear();
        self.distances.fill(f64::INFINITY);
        let columns = self.layout.columns() as usize;
        for y in 0..self.layout.rows() as i32 {
            let first = self.index(Coord::new(0, y));
            let row = self.costs[first..first + columns].iter_mut().zip(0..);
            row.for_each(|(own, x)| *own = cost(Coord::new(x, y)));
        }
        let mut error = FirstError::default();
        for (index, goal) in goals.into_iter().map(Into::into).enumerate() {
            match self.layout.coord_of(goal) {
                Some(coord) => indices.push(self.index(coord) as u32),
                None => error.note(index, || goal_error(goal)),
            }
        }
        self.goals = indices;
        self.run_dijkstra();
        error.or(())
    }

    /// A bucket is normally no wider than the cheapest step, so no sector in it can improve on
    /// another in it, and it needs no order.
    pub(super) fn run_dijkstra(&mut self) {
        let Self { layout, costs, distances, steps, goals, queue } = self;
        let [width, height] = layout.sector_size().map(f64::from);
        let diagonal = (width * width + height * height).sqrt();
        let half_lengths = [width, height, width, height, diagonal, diagonal, diagonal, diagonal]
            .map(|length| length * 0.5);
        let offsets =
            NEIGHBOUR_OFFSETS.map(|[x, y]| (x + y * (layout.columns() as i32 + 2)) as isize);
        let cheapest = costs.iter().fold(u8::MAX, |least, cost| least.min(cost.wrapping_sub(1)));
        let dearest = costs.iter().fold(1, |most, &cost| most.max(cost));
        queue.reset((f64::from(cheapest) + 1.0) * width.min(height), f64::from(dearest) * diagonal);
        for &goal in &*goals {
            if costs[goal as usize] > 0 && distances[goal as usize] > 0.0 {
                (distances[goal as usize], steps[goal as usize]) = (0.0, ARRIVED);
                queue.push(goal, 0.0);
            }
        }
        while let Some((index, distance)) = queue.pop() {
            let index = index as usize;
            if distance > distances[index] {
                continue;
            }
            let around = offsets.map(|offset| costs[index.wrapping_add_signed(offset)]);
            for way in 0..8 {
                let next = index.wrapping_add_signed(offsets[way]);
                let cost = u16::from(costs[index]) + u16::from(around[way]);
                let further = distance + half_lengths[way] * f64::from(cost);
                let clears_corner = way < 4 || (around[way - 4] > 0) & (around[(way + 1) % 4] > 0);
                if (around[way] > 0) & clears_corner & (further < distances[next]) {
                    (distances[next], steps[next]) = (further, way as u8 ^ 2);
                    queue.push(next as u32, further);
                }
            }
        }
    }

    #[inline]
    pub(super) fn index(&self, Coord { x, y }: Coord) -> usize {
        (y as usize + 1) * (self.layout.columns() as usize + 2) + x as usize + 1
    }

    pub(super) fn goals(&self) -> impl Iterator<Item = Coord> {
        let width = self.layout.columns() + 2;
        let coord =
            move |index: &u32| [index % width, index / width].map(|at| at as i32 - 1).into();
        self.goals.iter().map(coord)
    }

    /// The sector of a position, and its index, if it has a way.
    #[inline]
    fn reached(&self, position: [f32; 2]) -> Option<(Coord, usize)> {
        let coord = self.layout.coord_of(position)?;
        Some((coord, self.index(coord))).filter(|&(_, index)| self.distances[index] < f64::INFINITY)
    }

    /// The cost of the way from the sector that owns a position, which on open ground is its
    /// length. `None` in a wall, outside the layout, and where no way leads to a goal.
    #[inline]
    pub fn distance_at(&self, position: impl Into<[f32; 2]>) -> Option<f32> {
        self.reached(position.into()).map(|(_, index)| self.distances[index] as f32)
    }

    /// The next sector on the way from a position, which at a goal is the goal's own. `None` where
    /// there is no way.
    #[inline]
    pub fn next_at(&self, position: impl Into<[f32; 2]>) -> Option<Coord> {
        let (coord, index) = self.reached(position.into())?;
        let [x, y] =
            NEIGHBOUR_OFFSETS.get(usize::from(self.steps[index])).copied().unwrap_or_default();
        Some(Coord::new(coord.x + x, coord.y + y))
    }

    /// The unit vector from a position towards the centre of the [next](Self::next_at) sector,
    /// which crosses no wall. It is zero in a goal's sector, and `None` where there is no way.
    #[inline]
    pub fn direction_at(&self, position: impl Into<[f32; 2]>) -> Option<[f32; 2]> {
        let position = position.into();
        let next = self.next_at(position)?;
        let has_arrived = self.layout.coord_of(position) == Some(next);
        let aim = if has_arrived { position } else { self.layout.sector_centre(next) };
        Some(Ray2::between(position, aim).direction())
    }

    /// Figures for tuning. The items are the goals.
    #[inline]
    pub fn stats(&self) -> LayerStats {
        let sectors = bytes(&self.costs) + bytes(&self.distances) + bytes(&self.steps);
        let bytes = sectors + bytes(&self.goals) + self.queue.bytes();
        LayerStats::of_items(&self.layout, self.goals().map(Some), bytes)
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.layout
    }
}

fn goal_error(goal: [f32; 2]) -> Result<(), Error> {
    check_point("goal", "position", goal)?;
    let detail = format_args!("has position {}: it must be inside the layout", DisplayVector(goal));
    Err(Error::new(ErrorKind::Coordinate, "goal", detail))
}

impl fmt::Debug for FlowField {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let reached = self.distances.iter().filter(|distance| distance.is_finite()).count();
        let mut text = f.debug_struct("FlowField");
        text.field("layout", &self.layout).field("reached", &reached).finish_non_exhaustive()
    }
}
