//! Saving a flow field.

use super::flow_field::FlowField;
use crate::error::Error;
use crate::grid::{Coord, Layout};
use crate::support::save::{Version, require, save_fields, save_through};

/// The ways are found again.
struct SavedFlowField {
    version: Version,
    layout: Layout,
    costs: Vec<u8>,
    goals: Vec<Coord>,
}

save_fields!([] SavedFlowField as "Saved" {
    "version" => version,
    "layout" => layout,
    "costs" => costs,
    "goals" => goals,
});

save_through!([] FlowField as SavedFlowField);

impl FlowField {
    #[inline]
    fn save(&self) -> SavedFlowField {
        let costs = self.layout.coords().map(|coord| self.costs[self.index(coord)]).collect();
        SavedFlowField {
            version: Version,
            layout: self.layout,
            costs,
            goals: self.goals().collect(),
        }
    }
}

impl SavedFlowField {
    #[inline]
    fn load(self) -> Result<FlowField, Error> {
        let Self { layout, costs, goals, .. } = self;
        let fits = costs.len() == layout.sector_count()
            && goals.iter().all(|&goal| layout.index(goal).is_some());
        require(fits, "the field's costs or goals do not fit its layout")?;
        let mut field = FlowField::new(layout);
        for (coord, cost) in layout.coords().zip(costs) {
            let index = field.index(coord);
            field.costs[index] = cost;
        }
        field.goals = goals.iter().map(|&goal| field.index(goal) as u32).collect();
        field.run_dijkstra();
        Ok(field)
    }
}
