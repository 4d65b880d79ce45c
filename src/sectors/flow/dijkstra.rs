//! The search that fills a field, over the whole layout or out to a distance.

use super::flow_field::FlowField;
use crate::grid::{Coord, without_corner_cuts};
use crate::support::bits::ones;
use crate::support::float::lesser;
use crate::support::vector::per_axis;

/// The step of a goal. Any other is an index into `NEIGHBOUR_OFFSETS`.
const ARRIVED: u8 = 8;

/// The step of a sector whose cost a bounded rebuild has not asked for.
const UNASKED: u8 = 9;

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
        self.run_dijkstra([f64::from(cheapest) + 1.0, dearest.into()], f64::INFINITY, |_, _| {});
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
        guard.0.run_dijkstra([1.0, 255.0], limit, |field, index| {
            if field.steps.values[index] == UNASKED {
                field.asked.push(index as u32);
                field.steps.values[index] = ARRIVED;
                field.costs.values[index] = cost(field.costs.coord_of(index as u32));
            }
        });
        guard.1 = None;
    }

    /// Every distance is below `limit`. `ask` is called for a sector before its cost is read.
    ///
    /// A bucket is normally no wider than the cheapest step, so no sector in it can improve on
    /// another in it, and it needs no order.
    #[inline(always)]
    fn run_dijkstra(
        &mut self,
        [cheapest, dearest]: [f64; 2],
        limit: f64,
        mut ask: impl FnMut(&mut Self, usize),
    ) {
        let [width, height] = self.layout.sector_size().map(f64::from);
        let diagonal = (width * width + height * height).sqrt();
        let half_lengths: [f64; 8] =
            per_axis(|way| 0.5 * if way < 4 { [width, height][way % 2] } else { diagonal });
        let offsets = self.costs.offsets();
        self.queue.reset(cheapest * width.min(height), dearest * diagonal);
        for number in 0..self.goals.len() {
            let goal = self.goals[number] as usize;
            ask(self, goal);
            if self.costs.values[goal] > 0 && self.distances.values[goal] > 0.0 {
                (self.distances.values[goal], self.steps.values[goal]) = (0.0, ARRIVED);
                self.queue.push(goal as u32, 0.0);
            }
        }
        while let Some((index, distance)) = self.queue.pop() {
            let index = index as usize;
            if distance > self.distances.values[index] {
                continue;
            }
            offsets.iter().for_each(|&offset| ask(self, index.wrapping_add_signed(offset)));
            let (costs, best) = (self.costs.around(index), self.distances.around(index));
            // Which neighbours improve is hard to predict, so that is found without a branch.
            let (mut further, mut open, mut nearer) = ([0.0; 8], 0, 0);
            for way in 0..8 {
                let cost = u16::from(self.costs.values[index]) + u16::from(costs[way]);
                further[way] = distance + half_lengths[way] * f64::from(cost);
                open |= u64::from(costs[way] > 0) << way;
                nearer |= u64::from(further[way] < lesser(best[way], limit)) << way;
            }
            for way in ones(nearer & without_corner_cuts(open)).map(|way| way % 8) {
                let next = index.wrapping_add_signed(offsets[way]);
                (self.distances.values[next], self.steps.values[next]) =
                    (further[way], way as u8 ^ 2);
                self.queue.push(next as u32, further[way]);
            }
        }
    }
}
