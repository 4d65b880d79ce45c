//! Turns with the types that keep bodies apart.

use super::{ALL, Dice, Play, play, wrapper};
use sectorgrid::{Polygon, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Stages(pub Contacts<usize>, pub Solver);

impl Clone for Stages {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
        self.1.clone_from(&source.1);
    }
}

play!(Stages, "contacts", Stages(Contacts::new(), Solver::new(3).unwrap()), |state, dice| {
    let Stages(contacts, solver) = state;
    let mut movers: Vec<_> =
        (0..4).map(|_| Mover::new(dice.near([0.0; 2]), 2.0).with_friction(0.5)).collect();
    let disc = |place: usize| Disc::new(movers[place].position(), 1.5);
    let pairs = (0..4).flat_map(|a| (0..a).map(move |b| (a, b)));
    contacts
        .update(pairs.filter_map(|(a, b)| Some((a, b, Contact2::between(disc(a), disc(b))?))))
        .unwrap();
    solver.solve(&mut movers, contacts, &mut [], 0.1).unwrap();
    dice.log((movers, &*contacts, contacts.began(), contacts.ended()));
});

play!(Physics<u8>, "physics", Physics::default(), format 3, |world, dice| {
    world.set_gravity([0.0, -10.0]).unwrap();
    let (stay, go) = dice.cull(world.iter().map(|(id, ..)| id));
    go.into_iter().for_each(|id| _ = world.remove(id).unwrap());
    if let [a, .., b] = stay[..] {
        world.tie(Tether::rope(a, b, 4.0)).unwrap();
        world
            .set_velocity(a, if dice.random.chance(0.5) { [0.0; 2] } else { dice.point() })
            .unwrap();
    }
    for number in dice.arrivals() {
        let (at, mass) = (
            dice.point().map(|x| x * (dice.population as f32).sqrt() / 30.0),
            [1.0, 7.0, 2.0, f32::INFINITY],
        );
        let mover = Mover::new(at, mass[dice.random.below(4)])
            .with_friction(0.4)
            .with_bounce(dice.random.fraction());
        let id = match dice.random.below(3) {
            0 => world.insert(Disc::new([0.0; 2], 1.0), mover, number),
            1 => world.insert(Aabb2::new([-1.0; 2], [1.0; 2]), mover, number),
            _ => world.insert(
                Polygon::new([[-1.0, -1.0], [1.0, -0.7], [0.1, 1.0]]).unwrap(),
                mover,
                number,
            ),
        };
        dice.log(id);
    }
    world.step(1.0 / 30.0).unwrap();
    assert!(world.iter().all(|(_, mut mover, _)| mover.advance(1.0).is_ok()));
    dice.log((&*world, world.contacts().began(), world.contacts().ended()));
});

wrapper!(TiledWorld(Physics<u8>));

play!(TiledWorld, "tiles", TiledWorld(Physics::default()), format 3, |state, dice| {
    let world = &mut state.0;
    if world.set_tile([dice.random.below(4) as i32, 1], dice.random.chance(0.5).then_some(9)).is_err() {
        let grid = Grid::from_fn(Layout::new([0.0; 2], [2.0, 1.5], [4, 2]).unwrap(), |at| at.y == 0);
        let wall = Mover::immovable([0.0, -1.0]).with_friction(0.3);
        world.set_tiles(&grid, wall, |at, &is_wall| is_wall.then_some(at.x as u8)).unwrap();
        world.set_gravity([0.0, -10.0]).unwrap();
    }
    let bodies = world.iter().filter(|(_, mover, _)| mover.mass().is_finite());
    dice.cull(bodies.map(|(id, ..)| id)).1.into_iter().for_each(|id| _ = world.remove(id));
    for number in dice.arrivals().step_by(3) {
        let mover = Mover::new(dice.near([4.0, 2.0]), 1.0).with_velocity(dice.near([0.0, -5.0]));
        dice.log(world.insert(Disc::new([0.0; 2], 0.4), mover, number));
    }
    world.step(dice.random.between(0.02, 0.05)).unwrap();

    let (ray, blast) = (Ray2::new([-1.0, 5.0], dice.near([3.0, -3.0])), Disc::new(dice.near([4.0, 1.0]), 1.0));
    let hurt: Vec<_> = world.touching(blast, ALL).collect();
    dice.log((&*world, hurt, world.first_hit(ray, ALL), world.tile([1, 1])));
});
