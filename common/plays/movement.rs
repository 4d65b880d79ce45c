//! Turns with the types that find the way.

use super::{Dice, Play, layout, play};
use sectorgrid::{movement::*, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct BoundedField(pub FlowField);

impl Clone for BoundedField {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

play!(BoundedField, "bounded-flow", BoundedField(FlowField::new(layout())), format 2, |field, dice| {
    for at in dice.points() {
        dice.log((field.0.distance_at(at), field.0.direction_at(at)));
    }
    let (goals, limit) = ([dice.point(), dice.point()], dice.random.between(0.0, 60.0));
    let outcome = field.0.rebuild_within(goals, limit, |_| dice.random.below(5) as u8);
    dice.log(outcome);
});

/// More than one tile of regions, with sectors that `f32` does not hold exactly.
fn small_map() -> NavGrid {
    NavGrid::new(Layout::new([-0.7, 10.1], [2.3; 2], [18, 7]).unwrap(), 2.3).unwrap()
}

play!(NavGrid, "nav-grid", small_map(), |map, dice| {
    let mut finder = PathFinder::new();
    for _ in 0..dice.population.min(12) {
        let (click, radius) = (dice.point(), dice.random.fraction() * map.max_radius());
        let from = map.slide(Disc::new(dice.point(), radius), dice.near([0.0; 2]));
        let to = map.nearest_reachable(from, click, radius);
        let path = finder.find(map, from, to.unwrap_or(click), radius);
        assert_eq!(path.is_some(), map.is_reachable(from, to.unwrap_or(click), radius));
        dice.log((from, to, path, map.first_wall(Ray2::between(from, click).with_radius(radius))));
    }
    let (building, cost) = (Aabb2::around(dice.point(), [3.0; 2]), dice.random.below(3) as u8);
    map.fill(building, cost).unwrap();
    let edits =
        [0, 0, 1, 1, 1, 6].map(|cost| ([19, 7].map(|side| dice.random.below(side) as i32), cost));
    dice.log(map.set_costs(edits));
});
