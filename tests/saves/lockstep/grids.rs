//! The plain grids, the counters, the flow field and the fog.

use super::{Dice, Model, list, lockstep, log};
use sectorgrid::{FlowGoal, prelude::*};

lockstep! {
    crowd_counter: Grid<CrowdSector>,
    army_counter: Grid<ArmySector<3>>,
    influence: Grid<InfluenceSector>,
    sparse_influence: SparseGrid<InfluenceSector>,
    sparse_grid: SparseGrid<u32>,
    flow_field: FlowField,
    fog: Fog,
}

impl Model for Grid<CrowdSector> {
    fn start(dice: &mut Dice) -> Self {
        Self::new(dice.layout)
    }

    fn write(&mut self, dice: &mut Dice) {
        if dice.chance(0.3) {
            log!(dice, self.recount(dice.many(200, Dice::point::<2>)));
        }
    }

    fn read(&self, dice: &mut Dice) {
        log!(
            dice,
            self.less_crowded_way(dice.point(), dice.point(), 1),
            self.count_at(dice.point())
        );
    }
}

impl Model for Grid<ArmySector<3>> {
    fn start(dice: &mut Dice) -> Self {
        Self::new(dice.layout)
    }

    fn write(&mut self, dice: &mut Dice) {
        let soldier = |dice: &mut Dice| {
            Soldier::new(dice.point(), dice.below(4) as u8, dice.pick(&[0, 1, 9, u32::MAX]))
        };
        if dice.chance(0.3) {
            log!(dice, self.recount(dice.many(100, soldier)));
        }
    }

    fn read(&self, dice: &mut Dice) {
        log!(dice, list(self.losing(dice.below(4) as u8)));
    }
}

macro_rules! influence {
    ($Type:ty, |$dice:ident| $start:expr, $range:expr) => {
        impl Model for $Type {
            fn start($dice: &mut Dice) -> Self {
                $start
            }

            fn write(&mut self, $dice: &mut Dice) {
                let strength = $dice.pick(&[i32::MIN, -400, 3, 999, 999, i32::MAX]);
                let falloff = $dice.pick(&[Falloff::Linear, Falloff::Quadratic]);
                let source = Source::new($dice.point(), strength, $range).with_falloff(falloff);
                match $dice.below(3) {
                    0 => log!($dice, self.decay($dice.number(0.0, 1.0))),
                    _ => log!($dice, self.spread(source)),
                }
            }

            fn read(&self, dice: &mut Dice) {
                let (from, range) = (dice.point(), dice.random.fraction() * 6.0 * dice.size());
                log!(dice, self.highest(from, range), self.lowest(from, range));
            }
        }
    };
}

influence!(Grid<InfluenceSector>, |dice| Self::new(dice.layout), dice.length(5.0));
// A sparse grid makes a sector for each one in range.
influence!(
    SparseGrid<InfluenceSector>,
    |dice| Self::new(dice.layout.sector_size()).unwrap(),
    dice.random.fraction() * 3.0 * dice.size()
);

impl Model for SparseGrid<u32> {
    fn start(dice: &mut Dice) -> Self {
        Self::new([dice.size(), 0.7 * dice.size()]).unwrap()
    }

    fn write(&mut self, dice: &mut Dice) {
        match dice.below(40) {
            0 => self.clear(),
            1..4 => self.retain(|_, _| dice.chance(0.8)),
            4..12 => log!(dice, self.insert(dice.coord(), 7)),
            12..20 => log!(dice, self.remove(dice.coord())),
            20..28 => log!(dice, self.sector_at_or_default(dice.point()).map(|own| *own += 1)),
            28..32 => self.iter_mut().zip(0..).for_each(|((_, own), number)| *own ^= number),
            _ => {
                let items = dice.many(20, |dice| (dice.point::<2>(), 3));
                log!(dice, self.accumulate(items, |own, value| *own += value));
            }
        }
    }

    fn read(&self, dice: &mut Dice) {
        log!(dice, list(self.iter()), list(self.in_range(dice.point(), dice.length(5.0))));
        log!(dice, list(self.cover(dice.shape())), self.first_wall(dice.ray(), |&own| own > 3));
    }
}

impl Model for FlowField {
    const CALLS: usize = 40;

    fn start(dice: &mut Dice) -> Self {
        Self::new(dice.layout)
    }

    fn write(&mut self, dice: &mut Dice) {
        let goal = |dice: &mut Dice| {
            FlowGoal::new(dice.point()).with_cost(dice.pick(&[0.0, 1.0]) * dice.length(9.0))
        };
        let (goals, limit) = (dice.many(4, goal), dice.length(30.0));
        match dice.below(4) {
            0 => log!(dice, self.rebuild(goals, |_| dice.pick(&[0, 1, 1, 1, 4, 255]))),
            1 => log!(dice, self.rebuild_within(goals, limit, |_| dice.pick(&[0, 1, 1, 2]))),
            _ => {}
        }
    }

    fn read(&self, dice: &mut Dice) {
        for at in dice.many(9, Dice::point::<2>) {
            log!(
                dice,
                self.distance_at(at),
                self.direction_at(at),
                self.next_at(at),
                self.goal_at(at)
            );
        }
    }
}

impl Model for Fog {
    fn start(dice: &mut Dice) -> Self {
        Self::new(dice.layout, 3).unwrap()
    }

    fn write(&mut self, dice: &mut Dice) {
        let (id, [team, ally]) = (dice.id(), [(); 2].map(|()| dice.below(4) as u8));
        let viewer = Viewer::new(dice.point(), team, dice.length(9.0));
        let height = dice.pick(&[0, 0, 1, 2, 255]);
        match dice.below(28) {
            0..4 => log!(dice, dice.issued(self.insert(viewer))),
            4..6 => log!(dice, dice.issued(self.insert_with_height(viewer, height))),
            6..8 => log!(dice, self.remove(id)),
            8..12 => log!(dice, self.move_to(id, dice.point())),
            12 => log!(dice, self.set_viewer(id, viewer)),
            13 => log!(dice, self.set_viewer_height(id, height)),
            14..17 => log!(dice, self.set_wall(dice.coord(), dice.chance(0.7))),
            17..19 => log!(dice, self.fill(dice.shape(), dice.chance(0.5))),
            19..21 => log!(dice, self.set_height(dice.coord(), height)),
            21..23 => log!(dice, self.share_vision(team, ally, dice.chance(0.6))),
            23 => log!(dice, self.set_alliances(&[team, ally, 0])),
            24 => self.set_walls(|_| dice.chance(0.05)),
            25 => self.set_heights(|_| if dice.chance(0.1) { height } else { 0 }),
            26 => self.retain(|_, _| dice.chance(0.8)),
            _ if dice.chance(0.2) => self.clear(),
            _ => {}
        }
    }

    fn read(&self, dice: &mut Dice) {
        log!(dice, list(self.iter()), self.viewer_height(dice.id()));
        for at in dice.many(20, Dice::point::<2>) {
            let team = dice.below(3) as u8;
            log!(dice, self.grid(team).unwrap().sector_at(at), self.can_see(dice.id(), at));
        }
    }
}
