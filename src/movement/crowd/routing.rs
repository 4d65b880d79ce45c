//! Building the tiles of flow that agents have asked for, as far as the step's budget goes.

use super::headings::{Navigator, Request};
use super::record::Scale;
use super::simulation::Simulation;

/// Marks the event of an agent that has arrived and is not walking.
pub(super) const AT_REST: u32 = 1 << 31;

/// An event of the phase that chooses headings.
#[inline(always)]
pub(super) fn request_event(row: u32, request: Request) -> u32 {
    row | (request as u32) << 24
}

impl Simulation {
    pub fn navigator(&self, scale: Scale) -> Navigator<'_> {
        Navigator { map: &self.map, orders: &self.orders, router: &self.router, scale }
    }

    /// Those who have no way come first. Each kind takes turns, from where the budget last ran out.
    pub fn serve_requests(&mut self, scale: Scale) {
        let mut budget = i64::from(self.route_budget) + self.scratch.rows.len() as i64 / 2;
        let (workers, first) = (std::mem::take(&mut self.scratch.workers), self.next_request);
        let mut refused = None;
        for request in [Request::Build, Request::Refresh] {
            for is_wrapped in [false, true] {
                for &event in workers.iter().flat_map(|worker| &worker.events) {
                    let row = event & 0xff_ffff;
                    // Once the budget has run out, all that is left to do is to renew leases.
                    if event & !AT_REST == request_event(row, request)
                        && (row < first) == is_wrapped
                        && (refused.is_none() || request == Request::Refresh)
                        && !self.serve(row, request, scale, &mut budget)
                    {
                        refused.get_or_insert(row);
                    }
                }
            }
        }
        (self.scratch.workers, self.next_request) = (workers, refused.unwrap_or(first));
    }

    fn serve(&mut self, row: u32, request: Request, scale: Scale, budget: &mut i64) -> bool {
        let mut record = self.records[row as usize];
        let (block, _) =
            self.navigator(scale).locate(scale.position(record.position), record.width);
        let Some(order) = self.orders.get_mut(record.guide) else { return true };
        let is_served =
            self.router.request(&self.map, &mut order.destination, (record.width, block), budget);
        if is_served && request == Request::Build {
            self.navigator(scale).choose_heading(row, &mut record);
            self.records[row as usize] = record;
        }
        is_served
    }
}
