//! Saving a flow field.

use super::flow_field::{FlowField, MAX_DISTANCE};
use crate::error::Error;
use crate::geometry::EXTENT;
use crate::grid::{Coord, Layout};
use crate::support::save::{Exact, Format, charge, require, save_fields, save_through};

/// The ways are found again.
struct SavedFlowField {
    version: Format<3>,
    layout: Layout,
    costs: Vec<u8>,
    goals: Vec<Coord>,
    /// Since format 2. A cost that a bounded rebuild did not ask for is 0.
    max_distance: Option<Exact<f32>>,
    /// Since format 3, each goal's number and cost. Before that they cost nothing, and those that were
    /// refused had no number.
    goal_terms: Option<Vec<(u32, Exact<f32>)>>,
}

save_fields!([] SavedFlowField as "Saved" {
    "version" => version,
    "layout" => layout,
    "costs" => costs,
    "goals" => goals,
    "max_distance" => max_distance,
    "goal_terms" => goal_terms,
} counts [4, 5, 6]);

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
            goal_terms: Some(
                self.goals.iter().map(|goal| (goal.number, Exact(goal.cost))).collect(),
            ),
        }
    }
}

impl SavedFlowField {
    #[inline]
    fn load(self) -> Result<FlowField, Error> {
        let Self { layout, costs, goals, max_distance, goal_terms, .. } = self;
        let terms = goal_terms.unwrap_or_else(|| {
            (0..goals.len() as u32).map(|number| (number, Exact(0.0))).collect()
        });
        let fits = costs.len() == layout.sector_count()
            && goals.iter().all(|&goal| layout.index(goal).is_some());
        require(fits, "the field's costs or goals do not fit its layout")?;
        let are_good = terms.len() == goals.len()
            && terms
                .iter()
                .all(|&(number, Exact(cost))| number < u32::MAX && EXTENT.contains(cost));
        require(are_good, "the numbers or costs of the field's goals are not valid")?;
        // A cost, a distance, a step and a goal for each sector, and the queue.
        charge(|| 24 * layout.padded_count() + (32 << 10))?;
        let mut field = FlowField::new(layout);
        let goals = goals
            .iter()
            .zip(terms)
            .map(|(&at, (number, cost))| field.place(at, number, cost.0))
            .collect();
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
