//! Saving a flow field.

use super::flow_field::{FlowField, MAX_DISTANCE};
use crate::error::Error;
use crate::grid::{Coord, Layout};
use crate::support::save::{Exact, Format, charge, require, save_fields, save_through};

/// The ways are found again.
struct SavedFlowField {
    version: Format<2>,
    layout: Layout,
    costs: Vec<u8>,
    goals: Vec<Coord>,
    /// Since format 2. A cost that a bounded rebuild did not ask for is 0.
    max_distance: Option<Exact<f32>>,
}

save_fields!([] SavedFlowField as "Saved" {
    "version" => version,
    "layout" => layout,
    "costs" => costs,
    "goals" => goals,
    "max_distance" => max_distance,
} counts [4, 5]);

save_through!([] FlowField as SavedFlowField);

impl FlowField {
    #[inline]
    fn save(&self) -> SavedFlowField {
        let costs = self.layout.coords().map(|coord| self.costs[coord]).collect();
        SavedFlowField {
            version: Format::NEWEST,
            layout: self.layout,
            costs,
            goals: self.goals().collect(),
            max_distance: self.max_distance.map(Exact),
        }
    }
}

impl SavedFlowField {
    #[inline]
    fn load(self) -> Result<FlowField, Error> {
        let Self { layout, costs, goals, max_distance, .. } = self;
        let fits = costs.len() == layout.sector_count()
            && goals.iter().all(|&goal| layout.index(goal).is_some());
        require(fits, "the field's costs or goals do not fit its layout")?;
        // A cost, a distance and a step for each sector, and the queue.
        charge(|| 24 * layout.padded_count() + (32 << 10))?;
        let mut field = FlowField::new(layout);
        let goals = goals.iter().map(|&goal| field.costs.index_of(goal) as u32).collect();
        if let Some(Exact(max_distance)) = max_distance {
            MAX_DISTANCE.check("the field", "has largest distance", max_distance)?;
            field.forget_ways(max_distance);
            field.goals = goals;
            field.search_within(max_distance, &mut |at| costs[layout.index_unchecked(at).get()]);
        } else {
            for (coord, cost) in layout.coords().zip(costs) {
                field.costs[coord] = cost;
            }
            field.goals = goals;
            field.search_everywhere();
        }
        Ok(field)
    }
}
