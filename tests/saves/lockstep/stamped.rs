//! The layers that stamp shapes into sectors.

use super::{Dice, Model, list, lockstep, log};
use sectorgrid::{Ball, prelude::*};

lockstep! {
    ray_grid: RayGrid<u8>,
    ray_grid_3d: RayGrid3<u8>,
    stamp_grid: StampGrid<AnyArea, u8>,
    hazard_grid: HazardGrid<u8>,
    zone_grid: ZoneGrid<u8, u8>,
}

/// The ways to remove items, which every layer with ids has.
macro_rules! remove_some {
    ($layer:expr, $dice:ident) => {
        match $dice.below(30) {
            0 => $layer.clear(),
            1..5 => $layer.retain(|_, _| $dice.chance(0.8)),
            _ => log!($dice, $layer.remove($dice.id())),
        }
    };
}
pub(super) use remove_some;

macro_rules! rays {
    ($Type:ty, $Body:ty, |$dice:ident| $start:expr) => {
        impl Model for $Type {
            fn start($dice: &mut Dice) -> Self {
                $start.unwrap()
            }

            fn write(&mut self, dice: &mut Dice) {
                if dice.chance(0.3) {
                    return remove_some!(self, dice);
                }
                let id = self.put(dice.ray(), 0);
                log!(dice, dice.issued(id));
            }

            fn read(&self, dice: &mut Dice) {
                log!(dice, list(self.hits(<$Body>::new(dice.point(), dice.length(3.0)))));
            }
        }
    };
}

rays!(RayGrid<u8>, Disc, |dice| Self::new(dice.layout, dice.size()));
rays!(RayGrid3<u8>, Ball, |dice| Self::on_ground(dice.layout, dice.size(), Ground::XZ));

impl Model for StampGrid<AnyArea, u8> {
    fn start(dice: &mut Dice) -> Self {
        Self::new(dice.layout, dice.size()).unwrap()
    }

    fn write(&mut self, dice: &mut Dice) {
        let area = dice.area();
        match dice.below(4) {
            0 => remove_some!(self, dice),
            1 => log!(dice, self.set_area(dice.id(), area)),
            _ => log!(dice, dice.issued(self.insert(area, 0))),
        }
    }

    fn read(&self, dice: &mut Dice) {
        log!(dice, list(self.touching(dice.shape())), self.grid().sector_at(dice.point()));
    }
}

impl Model for HazardGrid<u8> {
    fn start(dice: &mut Dice) -> Self {
        Self::new(dice.layout, dice.size()).unwrap()
    }

    fn write(&mut self, dice: &mut Dice) {
        let (area, ticks) = (dice.area(), dice.pick(&[0, 1, 2, 5, 40, u32::MAX]));
        match dice.below(8) {
            0 => remove_some!(self, dice),
            1 => log!(dice, self.set_area(dice.id(), area)),
            2 => log!(dice, self.move_to(dice.id(), dice.point())),
            3 | 4 => self.tick(),
            5 => log!(dice, dice.issued(self.add(Hazard::bomb(area, ticks), 0))),
            _ => log!(dice, dice.issued(self.add(Hazard::slime(area, ticks), 0))),
        }
    }

    fn read(&self, dice: &mut Dice) {
        let body = dice.disc();
        log!(dice, list(self.hits(body)), list(self.threats(body)), self.hazard(dice.id()));
        log!(dice, self.grid().sector_at(dice.point()));
    }
}

impl Model for ZoneGrid<u8, u8> {
    fn start(dice: &mut Dice) -> Self {
        Self::new(dice.layout, dice.size()).unwrap()
    }

    fn write(&mut self, dice: &mut Dice) {
        let zone = Zone::new(dice.area())
            .for_groups(dice.groups())
            .with_margin(dice.pick(&[0.0, 0.5, 6.0]));
        let visitor = |dice: &mut Dice| (dice.below(40) as u8, dice.body());
        match dice.below(12) {
            0 => remove_some!(self, dice),
            1 => log!(dice, self.set_area(dice.id(), dice.area())),
            2 => log!(dice, self.set_zone(dice.id(), zone)),
            3..6 => log!(dice, self.move_to(dice.id(), dice.point())),
            6 => log!(dice, self.update(dice.many(30, visitor))),
            7 | 8 => {
                let visitors = dice.many(30, visitor).into_iter();
                let swept =
                    list(visitors.map(|(id, body)| (id, body, dice.near(body.position(), 3.0))));
                log!(dice, self.update_swept(swept));
            }
            _ => log!(dice, dice.issued(self.insert(zone, 0))),
        }
    }

    fn read(&self, dice: &mut Dice) {
        log!(dice, self.inside(), self.entered(), self.left(), list(self.touching(dice.body())));
        log!(dice, self.zone(dice.id()), self.grid().sector_at(dice.point()));
    }
}
