//! The layers that hold bodies.

use super::{Dice, Model, list, lockstep, log};
use sectorgrid::prelude::*;

lockstep! {
    packed_grid: PackedGrid,
    precise_grid: PreciseGrid<u8>,
    open_grid: OpenGrid<u8>,
}

/// Every kind of query that the layers of bodies and the crowd share.
macro_rules! ask_about_bodies {
    ($layer:expr, $dice:ident) => {{
        let (groups, at, range) = ($dice.groups(), $dice.point::<2>(), $dice.length(9.0));
        let (mut hits, mut pairs) = (Vec::new(), Vec::new());
        log!($dice, list($layer.touching($dice.shape(), groups)));
        match $dice.below(10) {
            0 => log!(
                $dice,
                $layer.nearest(at, range, groups),
                $layer.first_hit($dice.ray(), groups)
            ),
            1 => $layer.k_nearest(at, $dice.below(9), range, groups, &mut hits),
            2 => $layer.hits_sorted($dice.ray(), groups, &mut hits),
            3 => $layer.for_each_pair(groups, $dice.groups(), |a, b| pairs.push((a, b))),
            4 => log!($dice, list($layer.in_area($dice.area(), groups))),
            5 => log!($dice, list($layer.in_ring($dice.ring(), groups))),
            6 => log!($dice, list($layer.in_cone($dice.cone(), groups))),
            7 => {
                let (mut lists, range) = (Batch::new(), $dice.length(1.0));
                $layer.map_neighbours(groups, $dice.groups(), range, &mut lists, |_, ids| {
                    ids.to_vec()
                });
                log!($dice, lists);
            }
            _ => log!($dice, list($layer.touching($dice.layout.bounds(), groups))),
        }
        log!($dice, hits, pairs);
    }};
}
pub(super) use ask_about_bodies;

impl Model for PackedGrid {
    const CALLS: usize = 60;

    fn start(dice: &mut Dice) -> Self {
        Self::new(dice.layout)
    }

    fn write(&mut self, dice: &mut Dice) {
        let most = dice.pick(&[3, 100, 900]);
        match dice.below(12) {
            0 => self.clear(),
            1..4 => log!(dice, self.rebuild(dice.many(most, Dice::body))),
            _ => {}
        }
    }

    fn read(&self, dice: &mut Dice) {
        ask_about_bodies!(self, dice);
    }
}

macro_rules! precise {
    ($Type:ty, |$dice:ident| $start:expr) => {
        impl Model for $Type {
            fn start($dice: &mut Dice) -> Self {
                $start
            }

            fn write(&mut self, dice: &mut Dice) {
                let id = dice.id();
                match dice.below(20) {
                    0..4 => {
                        // Enough of one group that it ceases to be rare.
                        let most = dice.pick(&[1, 1, 9, 9, 40, 300]);
                        for body in dice.many(most, Dice::body) {
                            log!(dice, dice.issued(self.insert(body, 0)));
                        }
                    }
                    4..7 => log!(dice, self.remove(id)),
                    7..10 => log!(dice, self.move_to_tracked(id, dice.point())),
                    10..12 => log!(dice, self.set_body(id, dice.body())),
                    12..14 => log!(dice, self.set_groups(id, dice.groups())),
                    14..16 => log!(dice, self.set_radius(id, dice.length(1.0))),
                    16 => log!(dice, self.move_all(|_, body, _| dice.near(body.position(), 0.5))),
                    17 | 18 => {
                        let share = dice.random.fraction();
                        self.retain(|_, _| dice.chance(share));
                    }
                    _ if dice.chance(0.2) => self.clear(),
                    _ => {}
                }
            }

            fn read(&self, dice: &mut Dice) {
                ask_about_bodies!(self, dice);
                log!(dice, list(self.grid().cover(dice.shape())));
            }
        }
    };
}

precise!(PreciseGrid<u8>, |dice| Self::new(dice.layout));
precise!(OpenGrid<u8>, |dice| Self::with_sector_size([dice.size(), 3.0 * dice.size()]).unwrap());
