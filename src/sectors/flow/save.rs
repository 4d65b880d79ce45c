//! Saving a flow field.

use super::FlowField;
use crate::support::save::{Version, require, save_through};
use crate::{Coord, Error, Layout};

/// The ways are found again.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    version: Version,
    layout: Layout,
    costs: Vec<u8>,
    goals: Vec<Coord>,
}

save_through!([] FlowField as Saved);

impl FlowField {
    fn save(&self) -> Saved {
        let costs = self.layout.coords().map(|coord| self.costs[self.place(coord)]).collect();
        Saved { version: Version, layout: self.layout, costs, goals: self.goals().collect() }
    }
}

impl Saved {
    fn load(self) -> Result<FlowField, Error> {
        let Self { layout, costs, goals, .. } = self;
        let fits = costs.len() == layout.sector_count()
            && goals.iter().all(|&goal| layout.index(goal).is_some());
        require(fits, "the field's costs or goals do not fit its layout")?;
        let mut field = FlowField::new(layout);
        for (coord, cost) in layout.coords().zip(costs) {
            let place = field.place(coord);
            field.costs[place] = cost;
        }
        field.goals = goals.iter().map(|&goal| field.place(goal) as u32).collect();
        field.flood();
        Ok(field)
    }
}
