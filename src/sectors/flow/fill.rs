//! The search that fills a field, over the whole layout or out to a distance.

use super::flow_field::FlowField;
use super::goal::PlacedGoal;
use crate::grid::{Coord, Dijkstra, SectorShape, Terrain};
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;

/// The step of a goal. Any other is an index into `NEIGHBOUR_OFFSETS`.
const ARRIVED: u8 = 8;

/// The step of a sector whose cost a bounded rebuild has not asked for.
const UNASKED: u8 = 9;

/// The goal of a sector whose way has not been followed yet.
const UNKNOWN: u32 = u32::MAX;

impl FlowField {
    /// Leaves a bounded field with no goals, which has asked about nothing.
    pub(super) fn forget_ways(&mut self, max_distance: f32) {
        if self.max_distance.replace(max_distance).is_none() {
            self.costs.values.fill(0);
            self.distances.values.fill(f64::INFINITY);
            for y in 0..self.layout.rows() as i32 {
                self.steps.row_mut(y).fill(UNASKED);
            }
        }
        for index in self.asked.drain(..).map(|index| index as usize) {
            (self.costs.values[index], self.distances.values[index], self.steps.values[index]) =
                (0, f64::INFINITY, UNASKED);
        }
        self.goals.clear();
    }

    pub(super) fn search_everywhere(&mut self) {
        let cheapest =
            self.costs.values.iter().fold(u8::MAX, |least, cost| least.min(cost.wrapping_sub(1)));
        let dearest = self.costs.values.iter().fold(1, |most, &cost| most.max(cost));
        self.run_dijkstra([cheapest.saturating_add(1), dearest], None, |_, _| {});
    }

    pub(super) fn search_within(&mut self, max_distance: f32, cost: &mut dyn FnMut(Coord) -> u8) {
        /// If `cost` panics, this leaves a field with no goals, and not half a search.
        struct Guard<'a>(&'a mut FlowField, Option<f32>);

        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                if let Some(max_distance) = self.1 {
                    self.0.forget_ways(max_distance);
                }
            }
        }

        // `distance_at` rounds whatever is below this to `max_distance` or less.
        let limit = f64::from(max_distance).midpoint(max_distance.next_up().into());
        let mut guard = Guard(self, Some(max_distance));
        guard.0.run_dijkstra([1, u8::MAX], Some(limit), |field, index| {
            if field.steps.values[index] == UNASKED {
                field.asked.push(index as u32);
                field.steps.values[index] = ARRIVED;
                field.costs.values[index] = cost(field.costs.coord_of(index as u32));
            }
        });
        guard.1 = None;
    }

    /// Every distance is below `limit`. `ask` is called for a sector before its cost is read.
    #[inline(always)]
    fn run_dijkstra(
        &mut self,
        costs: [u8; 2],
        limit: Option<f64>,
        mut ask: impl FnMut(&mut Self, usize),
    ) {
        let (step_lengths, offsets) = (self.layout.sector_size(), self.costs.offsets());
        let mut dijkstra = std::mem::take(&mut self.dijkstra);
        dijkstra.clear(|_| {});
        dijkstra.set_terrain(Terrain { shape: SectorShape::Square, step_lengths, costs });
        self.queue_goals();
        // A goal joins once the search is within a step of its cost, since the queue reaches no further.
        let mut next_cost = self.start_goals(&mut dijkstra, 0.0, limit, &mut ask);
        loop {
            while let Some((index, distance)) =
                dijkstra.take(|index| self.distances.values[index as usize])
            {
                let (index, in_reach) = (index as usize, distance + dijkstra.dearest_step());
                if next_cost <= in_reach {
                    next_cost = self.start_goals(&mut dijkstra, in_reach, limit, &mut ask);
                }
                offsets.iter().for_each(|&offset| ask(self, index.wrapping_add_signed(offset)));
                let around = (self.costs.around(index), self.distances.around(index));
                dijkstra.expand(
                    (distance, self.costs.values[index]),
                    around,
                    limit,
                    |way, further| {
                        let next = index.wrapping_add_signed(offsets[way]);
                        (self.distances.values[next], self.steps.values[next]) =
                            (further, way as u8 ^ 2);
                        next as u32
                    },
                );
            }
            if next_cost == f64::INFINITY {
                self.dijkstra = dijkstra;
                return self.find_goals();
            }
            dijkstra.skip_to(next_cost);
            next_cost = self.start_goals(&mut dijkstra, next_cost, limit, &mut ask);
        }
    }

    /// Starts from the goals that cost at most `up_to`. Returns the next one's cost, or infinity if no
    /// other is below `limit`.
    #[inline(never)]
    fn start_goals(
        &mut self,
        dijkstra: &mut Dijkstra<u32>,
        up_to: f64,
        limit: Option<f64>,
        ask: &mut dyn FnMut(&mut Self, usize),
    ) -> f64 {
        while let Some(&key) = self.waiting.last() {
            let goal = self.goals[!key as u32 as usize];
            let (index, cost) = (goal.index as usize, f64::from(goal.cost));
            if limit.is_some_and(|limit| cost >= limit) {
                break;
            } else if cost > up_to {
                return cost;
            }
            self.waiting.pop();
            ask(self, index);
            if self.costs.values[index] > 0 && cost < self.distances.values[index] {
                (self.distances.values[index], self.steps.values[index]) = (cost, ARRIVED);
                dijkstra.enqueue(goal.index, cost);
            }
        }
        f64::INFINITY
    }

    /// Lists the goals so that the cheapest, and of those the first, is taken off the end first.
    fn queue_goals(&mut self) {
        self.waiting.clear();
        let keys =
            self.goals.iter().zip(0..).map(|(goal, place)| !pack(goal.cost.to_bits(), place));
        self.waiting.extend(keys);
        sort_keys(&mut self.waiting);
    }

    /// Notes which goal each sector's way leads to, if there is a choice.
    fn find_goals(&mut self) {
        if self.goals.len() < 2 {
            return;
        }
        let (offsets, is_bounded) = (self.costs.offsets(), self.max_distance.is_some());
        let (distances, steps) = (&self.distances.values[..], &self.steps.values[..]);
        if !is_bounded {
            self.goal_numbers.clear();
        }
        self.goal_numbers.resize(steps.len(), UNKNOWN);
        let numbers = &mut self.goal_numbers[..];
        self.asked.iter().for_each(|&index| numbers[index as usize] = UNKNOWN);
        for &PlacedGoal { index, number, cost } in self.goals.iter().rev() {
            if steps[index as usize] == ARRIVED && distances[index as usize] == f64::from(cost) {
                numbers[index as usize] = number;
            }
        }
        let next = |index: usize| index.wrapping_add_signed(offsets[usize::from(steps[index]) % 8]);
        for place in 0..if is_bounded { self.asked.len() } else { steps.len() } {
            let mut index = if is_bounded { self.asked[place] as usize } else { place };
            if numbers[index] == UNKNOWN && distances[index] < f64::INFINITY {
                let mut known = next(index);
                while numbers[known] == UNKNOWN {
                    known = next(known);
                }
                while index != known {
                    (numbers[index], index) = (numbers[known], next(index));
                }
            }
        }
    }
}
