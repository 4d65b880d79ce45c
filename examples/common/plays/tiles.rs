//! Turns with hexagons, worlds that wrap, components and a flow field's goals.

use super::{Dice, Play, layout, play, wrapper};
use sectorgrid::{Components, FlowGoal, HexLayout, Search, Wrapping, prelude::*};

pub type Cylinder = Grid<u8, Wrapping<HexLayout>>;
pub type FlatHexagons = Grid<CrowdSector, HexLayout>;
pub type Torus = Grid<InfluenceSector, Wrapping>;

/// More than one tile of regions.
pub fn cylinder() -> Wrapping<HexLayout> {
    HexLayout::pointy([-0.7, 10.1], 2.3, [18, 3]).unwrap().wrapping([true, false]).unwrap()
}

fn sector(dice: &mut Dice) -> Coord {
    Coord::new(dice.random.below(20) as i32 - 1, dice.random.below(4) as i32)
}

play!(Cylinder, "cylinder", Grid::from_fn(cylinder(), |_| 1), |costs, dice| {
    for _ in 0..4 {
        let cost = dice.random.below(4) as u8;
        costs.get_mut(sector(dice)).into_iter().for_each(|own| *own = cost);
    }
    let (start, from, to) = (sector(dice), dice.point(), dice.point());
    dice.log(Search::new().outward(costs, [start], |&cost| cost).collect::<Vec<_>>());
    dice.log((
        costs.line_of_sight(from, to, |&cost| cost == 0),
        costs.cover(Disc::new(to, 5.0)).count(),
    ));
});

play!(
    FlatHexagons,
    "flat-hexagons",
    Grid::new(HexLayout::flat([3.0, 2.0], 9.0, [5, 4]).unwrap()),
    |crowd, dice| {
        let (from, to) = (dice.point(), dice.point());
        dice.log(crowd.less_crowded_way(from, to, 1));
        let outside = crowd.recount(dice.points());
        dice.log(outside);
    }
);

play!(Torus, "torus", Grid::new(layout().wrapping([true; 2]).unwrap()), |map, dice| {
    map.spread(Source::new(dice.point(), dice.random.below(999) as i32 - 400, 15.0)).unwrap();
    let from = dice.point();
    dice.log((map.highest(from, 12.0), map.lowest(from, 12.0)));
});

/// Logs each component's sectors, which must be its own.
fn list(components: &Components, dice: &mut Dice) {
    dice.log(components.changes());
    for id in components.ids() {
        let sectors: Vec<_> = components.sectors(id).collect();
        assert!(
            sectors.len() == components.size(id)
                && sectors.iter().all(|&at| components.id_of(at) == Some(id))
        );
        dice.log((id, sectors));
    }
}

play!(
    Components,
    "rooms",
    Components::new(&Grid::from_fn(cylinder(), |at| at.x % 4 > 0), |&is_open| is_open),
    |rooms, dice| {
        list(rooms, dice);
        let changed = [(); 6].map(|()| sector(dice));
        let floor = Grid::from_fn(cylinder(), |_| dice.random.chance(0.4));
        dice.log(rooms.update(&floor, changed, |&is_open| is_open));
    }
);

wrapper!(Islands(Components));

play!(
    Islands,
    "islands",
    Islands(Components::new(&SparseGrid::<()>::new([1.0; 2]).unwrap(), |()| true)),
    |islands, dice| {
        list(&islands.0, dice);
        let changed = [(); 6].map(|()| [(); 2].map(|()| dice.random.below(5) as i32 - 2));
        let mut land = SparseGrid::<()>::new([1.0; 2]).unwrap();
        land.extend(changed.into_iter().filter(|_| dice.random.chance(0.5)).map(|at| (at, ())));
        dice.log(islands.0.update(&land, changed, |()| true));
    }
);

wrapper!(PricedField(FlowField));

play!(PricedField, "priced-flow", PricedField(FlowField::new(layout())), format 3, |field, dice| {
    for at in dice.points() {
        dice.log((field.0.distance_at(at), field.0.goal_at(at)));
    }
    let goals = [(); 5].map(|()| FlowGoal::new(dice.point()).with_cost(dice.random.between(0.0, 20.0)));
    let outcome = field.0.rebuild(goals, |_| dice.random.below(5) as u8);
    dice.log(outcome);
});
