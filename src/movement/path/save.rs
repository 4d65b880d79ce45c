//! Saving a path that a game has kept.

use super::finder::Path;
use crate::error::Error;
use crate::support::save::{Exact, save_fields, save_through};

struct SavedPath {
    cost: Exact<f32>,
    points: Vec<Exact<[f32; 2]>>,
}

save_fields!([] SavedPath as "Path" { "cost" => cost, "points" => points });

save_through!([] Path as SavedPath);

impl Path {
    #[inline]
    fn save(&self) -> SavedPath {
        SavedPath {
            cost: Exact(self.cost),
            points: self.points.iter().copied().map(Exact).collect(),
        }
    }
}

impl SavedPath {
    #[inline]
    fn load(self) -> Result<Path, Error> {
        Ok(Path { cost: self.cost.0, points: self.points.into_iter().map(Into::into).collect() })
    }
}
