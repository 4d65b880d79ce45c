//! The broad phase, the solver and `Physics`.

use super::stamped::remove_some;
use super::{Dice, Model, list, lockstep, log};
use crate::common::plays::contacts::Stages;
use sectorgrid::{Aabb, BroadPhase, Collider, Polygon, prelude::*};

lockstep! {
    broad_phase: BroadPhase2<u8>,
    broad_phase_3d: BroadPhase3<u8>,
    contacts_and_solver: Stages,
    physics: Physics<u8>,
}

fn algorithm(dice: &mut Dice) -> Algorithm {
    if dice.chance(0.5) { Algorithm::Auto } else { dice.pick(&list(Algorithm::all())) }
}

fn proxy<const N: usize>(dice: &mut Dice) -> Proxy<N> {
    let proxy =
        if dice.chance(0.3) { Proxy::fixed(dice.aabb()) } else { Proxy::moving(dice.aabb()) };
    if dice.chance(0.7) {
        proxy
    } else {
        proxy.in_groups(dice.groups()).colliding_with(dice.groups())
    }
}

macro_rules! broad_phase {
    ($N:literal) => {
        impl Model for BroadPhase<u8, $N> {
            const GAMES: u64 = 25;

            fn start(dice: &mut Dice) -> Self {
                Self::new(algorithm(dice))
            }

            fn write(&mut self, dice: &mut Dice) {
                let id = dice.id();
                match dice.below(24) {
                    0..4 => {
                        let id = self.insert(proxy(dice), 0);
                        log!(dice, dice.issued(id));
                    }
                    4 => {
                        let (items, mut ids) = (dice.many(90, |dice| (proxy(dice), 0)), Vec::new());
                        log!(dice, self.insert_each(items, &mut ids), ids);
                    }
                    5..8 => remove_some!(self, dice),
                    8..10 => log!(dice, self.set_aabb(id, dice.aabb())),
                    10 => log!(dice, self.set_proxy(id, proxy(dice))),
                    11 => log!(dice, self.set_swept(id, dice.aabb(), dice.offset(3.0))),
                    12..16 => {
                        let pace = dice.pick(&[0.01, 0.3, 3.0]);
                        let moving = self.iter().filter(|(_, proxy, _)| !proxy.is_fixed());
                        let moved = list(moving.map(|(id, proxy, _)| {
                            let [min, max] = [proxy.aabb().min(), proxy.aabb().max()];
                            (id, Aabb::new(dice.near(min, pace), dice.near(max, pace)))
                        }));
                        log!(dice, self.set_aabbs(moved));
                    }
                    16 if dice.chance(0.3) => self.set_algorithm(algorithm(dice)),
                    _ => self.update_pairs(),
                }
            }

            fn read(&self, dice: &mut Dice) {
                let (groups, ray, pairs) = (dice.groups(), dice.ray(), self.pairs());
                log!(dice, pairs.current().len(), pairs.began().first(), pairs.ended().last());
                log!(
                    dice,
                    list(self.touching(dice.aabb::<$N>(), groups)),
                    self.first_hit(ray, groups)
                );
                log!(
                    dice,
                    list(self.containing(dice.point(), groups)),
                    list(self.hits(ray, groups))
                );
            }
        }
    };
}

broad_phase!(2);
broad_phase!(3);

fn mover(dice: &mut Dice) -> Mover {
    let mass = dice.pick(&[1.0, 1.0, 7.0, 1e-3, 1e6, f32::INFINITY]);
    let mover = Mover::new(dice.point(), mass).with_friction(dice.number(0.0, 1.0));
    let mover = if dice.chance(0.3) { mover.with_bounce(dice.number(0.0, 1.0)) } else { mover };
    if dice.chance(0.7) { mover.with_velocity(dice.offset(8.0)) } else { mover }
}

fn time_step(dice: &mut Dice) -> f32 {
    if dice.chance(0.8) { 1.0 / 30.0 } else { dice.number(0.0, 0.3) }
}

impl Model for Stages {
    fn start(dice: &mut Dice) -> Self {
        Self(Contacts::new(), Solver::new(1 + dice.below(8) as u32).unwrap())
    }

    fn write(&mut self, dice: &mut Dice) {
        let (Self(contacts, solver), mut movers) = (self, [(); 8].map(|()| mover(dice)));
        if dice.chance(0.5) {
            let discs = movers.map(|mover| Disc::new(mover.position(), dice.length(12.0)));
            let pairs = (0..8).flat_map(|a| (0..a).map(move |b| (a, b)));
            let found =
                pairs.filter_map(|(a, b)| Some((a, b, Contact2::between(discs[a], discs[b])?)));
            return log!(dice, contacts.update(found));
        }
        let mut tethers =
            dice.many(2, |dice| Tether::rope(dice.below(4), 4 + dice.below(5), dice.length(4.0)));
        log!(
            dice,
            solver.solve(&mut movers, contacts, &mut tethers, time_step(dice)),
            movers,
            tethers
        );
    }

    fn read(&self, dice: &mut Dice) {
        log!(dice, self.0, self.0.began(), self.0.ended());
    }
}

fn collider(dice: &mut Dice) -> Collider {
    let disc = Disc::new([0.0; 2], dice.length(1.5)).into();
    match dice.below(3) {
        0 => Aabb2::around([0.0; 2], [dice.length(1.5), dice.length(1.5)]).into(),
        1 => Polygon::new([(); 3].map(|()| dice.offset::<2>(1.5))).map_or(disc, Into::into),
        _ => disc,
    }
}

impl Model for Physics<u8> {
    fn start(dice: &mut Dice) -> Self {
        Self::new(algorithm(dice))
    }

    fn write(&mut self, dice: &mut Dice) {
        let [id, other] = [dice.id(), dice.id()];
        match dice.below(32) {
            0..5 => {
                for _ in 0..dice.pick(&[1, 1, 8]) {
                    let id = self.insert(collider(dice), mover(dice), 0);
                    log!(dice, dice.issued(id));
                }
            }
            5..7 => remove_some!(self, dice),
            7 => log!(dice, self.set_collider(id, collider(dice))),
            8 => log!(dice, self.set_mover(id, mover(dice))),
            9 => log!(dice, self.set_velocity(id, dice.offset(20.0))),
            10 => log!(dice, self.set_groups(id, dice.groups(), dice.groups())),
            11 => log!(dice, self.set_gravity(dice.offset(10.0))),
            12 => log!(dice, self.tie(Tether::rope(id, other, dice.length(9.0)))),
            13 => log!(dice, self.tie(Tether::rod(id, other, dice.length(9.0)))),
            14 => log!(dice, self.untie(id, other), self.set_substeps(dice.below(9) as u32)),
            15 => log!(dice, self.set_tile(dice.coord(), dice.chance(0.7).then_some(1))),
            16 if dice.chance(0.3) => self.set_algorithm(algorithm(dice)),
            17 if dice.chance(0.4) => {
                let walls = Grid::from_fn(dice.layout, |at| at.y == 0 || dice.chance(0.04));
                let wall = Mover::immovable([0.0; 2]).with_friction(0.3);
                log!(dice, self.set_tiles(&walls, wall, |_, &is_wall| is_wall.then_some(1)));
            }
            18 => log!(dice, self.steer_all(|_, _, _| dice.offset::<2>(4.0))),
            _ => log!(dice, self.step(time_step(dice))),
        }
    }

    fn read(&self, dice: &mut Dice) {
        let (groups, contacts) = (dice.groups(), self.contacts());
        log!(dice, self.mover(dice.id()), contacts.began(), contacts.ended());
        log!(dice, list(self.touching(dice.disc(), groups)), self.first_hit(dice.ray(), groups));
    }
}
