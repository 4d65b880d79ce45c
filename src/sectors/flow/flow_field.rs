//! The field, its goals and its answers.

use super::goal::{FlowGoal, PlacedGoal};
use crate::error::{Error, ErrorKind, FirstError};
use crate::geometry::{Ray2, ValidRange};
use crate::grid::{Coord, Dijkstra, LayerStats, Layout, NEIGHBOUR_OFFSETS, PaddedGrid};
use crate::support::memory::{bytes, reusing_clone};
use std::fmt;

pub(super) const MAX_DISTANCE: ValidRange<f32> =
    ValidRange::new(ErrorKind::Extent, 0.0, f32::INFINITY, "at least 0");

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
    /// The rim is of walls.
    pub(super) costs: PaddedGrid,
    /// In `f32`, the sums along a long maze would drift.
    pub(super) distances: PaddedGrid<f64>,
    pub(super) steps: PaddedGrid,
    pub(super) goals: Vec<PlacedGoal>,
    /// With several goals, the number of the one that each sector's way leads to.
    pub(super) goal_numbers: Vec<u32>,
    /// That of a bounded rebuild.
    pub(super) max_distance: Option<f32>,
    /// After a bounded rebuild, the indices of all the sectors whose costs it asked for.
    pub(super) asked: Vec<u32>,
    pub(super) dijkstra: Dijkstra<u32>,
    /// The goals that the search has yet to start from.
    pub(super) waiting: Vec<u64>,
}

reusing_clone!([] FlowField {
    layout, costs, distances, steps, goals, goal_numbers, max_distance, asked
} scratch {
    dijkstra, waiting
});

impl FlowField {
    /// A field with no goals, and so no ways.
    pub fn new(layout: Layout) -> Self {
        let (costs, steps) = (PaddedGrid::new(layout.rect(), 0), PaddedGrid::new(layout.rect(), 0));
        let distances = PaddedGrid::new(layout.rect(), f64::INFINITY);
        let (goals, goal_numbers, asked, dijkstra, waiting) = Default::default();
        Self {
            layout,
            costs,
            distances,
            steps,
            goals,
            goal_numbers,
            max_distance: None,
            asked,
            dijkstra,
            waiting,
        }
    }

    /// Finds the ways afresh. `cost` is asked once about each sector: 1 is open ground, 2 takes
    /// twice as long, and 0 is a wall. A goal is a position, or a [`FlowGoal`] with a cost of its own.
    /// No way leads to one in a wall.
    ///
    /// # Errors
    /// Names the first goal that has a NaN, is outside the layout, or has a cost that is not from 0 to
    /// 1e18. The others are taken even so.
    pub fn rebuild(
        &mut self,
        goals: impl IntoIterator<Item = impl Into<FlowGoal>>,
        mut cost: impl FnMut(Coord) -> u8,
    ) -> Result<(), Error> {
        // Until the goals are in, a callback that panics leaves a field with none.
        self.goals.clear();
        self.distances.values.fill(f64::INFINITY);
        self.asked.clear();
        self.max_distance = None;
        for y in 0..self.layout.rows() as i32 {
            let row = self.costs.row_mut(y).iter_mut().zip(0..);
            row.for_each(|(own, x)| *own = cost(Coord::new(x, y)));
        }
        let outcome = self.set_goals(goals);
        self.search_everywhere();
        outcome
    }

    /// [`rebuild`](Self::rebuild), for the sectors whose ways cost at most `max_distance`. From all
    /// others there is no way. It takes time only for what it reaches, and asks `cost` only about
    /// those sectors and their neighbours, so it can follow a player in every tick.
    ///
    /// ```
    /// # use sectorgrid::prelude::*;
    /// let mut field = FlowField::new(Layout::new([0.0, 0.0], [1.0, 1.0], [512, 512])?);
    /// field.rebuild_within([[100.5, 100.5]], 30.0, |_| 1)?;
    /// assert_eq!(field.distance_at([130.5, 100.5]), Some(30.0));
    /// assert_eq!(field.distance_at([131.5, 100.5]), None);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `rebuild`. If `max_distance` is NaN or negative, nothing changes.
    pub fn rebuild_within(
        &mut self,
        goals: impl IntoIterator<Item = impl Into<FlowGoal>>,
        max_distance: f32,
        mut cost: impl FnMut(Coord) -> u8,
    ) -> Result<(), Error> {
        MAX_DISTANCE.check("the field", "has largest distance", max_distance)?;
        self.forget_ways(max_distance);
        let outcome = self.set_goals(goals);
        self.search_within(max_distance, &mut cost);
        outcome
    }

    /// The field has no goals yet.
    fn set_goals(
        &mut self,
        goals: impl IntoIterator<Item = impl Into<FlowGoal>>,
    ) -> Result<(), Error> {
        let (mut placed, mut error) = (std::mem::take(&mut self.goals), FirstError::default());
        for (number, goal) in goals.into_iter().map(Into::into).enumerate() {
            match goal.sector(&self.layout) {
                Some(coord) => placed.push(self.place(coord, number as u32, goal.cost())),
                None => error.note(number, || goal.fault()),
            }
        }
        self.goals = placed;
        error.or(())
    }

    #[inline]
    pub(super) fn place(&self, sector: Coord, number: u32, cost: f32) -> PlacedGoal {
        PlacedGoal { index: self.costs.index_of(sector) as u32, number, cost: cost.abs() }
    }

    pub(super) fn goals(&self) -> impl Iterator<Item = Coord> {
        self.goals.iter().map(|goal| self.costs.coord_of(goal.index))
    }

    /// The sector of a position, and its index, if it has a way.
    #[inline]
    fn reached(&self, position: [f32; 2]) -> Option<(Coord, usize)> {
        let coord = self.layout.coord_of(position)?;
        Some((coord, self.costs.index_of(coord)))
            .filter(|&(_, index)| self.distances.values[index] < f64::INFINITY)
    }

    /// The cost of the way from the sector that owns a position, which on open ground is its
    /// length, plus the cost of its goal. `None` in a wall, outside the layout, and where no way leads
    /// to a goal.
    #[inline]
    pub fn distance_at(&self, position: impl Into<[f32; 2]>) -> Option<f32> {
        self.reached(position.into()).map(|(_, index)| self.distances.values[index] as f32)
    }

    /// Which goal the way from a position leads to: its index among those that the last rebuild was
    /// given. Of several in one sector it is the cheapest, and then the first. `None` where there is
    /// no way.
    #[inline]
    pub fn goal_at(&self, position: impl Into<[f32; 2]>) -> Option<usize> {
        let (_, index) = self.reached(position.into())?;
        Some(if let [only] = self.goals[..] { only.number } else { self.goal_numbers[index] }
            as usize)
    }

    /// The next sector on the way from a position, which at the end of a way is its own. `None`
    /// where there is no way.
    #[inline]
    pub fn next_at(&self, position: impl Into<[f32; 2]>) -> Option<Coord> {
        let (coord, index) = self.reached(position.into())?;
        let [x, y] = NEIGHBOUR_OFFSETS
            .get(usize::from(self.steps.values[index]))
            .copied()
            .unwrap_or_default();
        Some(Coord::new(coord.x + x, coord.y + y))
    }

    /// The unit vector from a position towards the centre of the [next](Self::next_at) sector,
    /// which crosses no wall. It is zero where a way ends, and `None` where there is no way.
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
        let sectors = self.costs.bytes() + self.distances.bytes() + self.steps.bytes();
        let goals = bytes(&self.goals) + bytes(&self.goal_numbers) + bytes(&self.waiting);
        let bytes = sectors + goals + bytes(&self.asked) + self.dijkstra.bytes();
        LayerStats::of_items(&self.layout, self.goals().map(Some), bytes)
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.layout
    }
}

impl fmt::Debug for FlowField {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let reached = self.distances.values.iter().filter(|distance| distance.is_finite()).count();
        let mut text = f.debug_struct("FlowField");
        text.field("layout", &self.layout).field("reached", &reached).finish_non_exhaustive()
    }
}
