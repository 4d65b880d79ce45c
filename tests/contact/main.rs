//! Contacts, through the public API. Expected values come from geometry and from mechanics.

mod bad_input;
mod crushes;
mod knocks;
mod mechanics;
mod narrow;
#[allow(dead_code)]
#[path = "../../examples/common"]
mod common {
    pub mod random;
    pub mod scenes;
}
mod queries;
mod stages;
mod tiles;
mod world;

use common::scenes::crush::TICK;
use sectorgrid::prelude::*;

const HERE: [f32; 2] = [0.0; 2];

fn ball(radius: f32) -> Disc {
    Disc::new(HERE, radius)
}

fn crate_of(half: f32) -> Aabb2 {
    Aabb2::around(HERE, [half; 2])
}

/// With a floor whose top is at 0, and a gravity of 10.
fn on_a_floor(friction: f32) -> (Physics<()>, ProxyId) {
    let mut world = Physics::default();
    world.set_gravity([0.0, -10.0]).unwrap();
    let floor = Aabb2::new([-500.0, -1.0], [500.0, 0.0]);
    let floor = world.insert(floor, Mover::immovable(HERE).with_friction(friction), ()).unwrap();
    (world, floor)
}

fn run(world: &mut Physics<()>, ticks: usize) {
    (0..ticks).for_each(|_| world.step(TICK).unwrap());
}

fn position<T>(world: &Physics<T>, id: ProxyId) -> [f32; 2] {
    world.mover(id).unwrap().position()
}

fn velocity<T>(world: &Physics<T>, id: ProxyId) -> [f32; 2] {
    world.mover(id).unwrap().velocity()
}

#[track_caller]
fn assert_close<const N: usize>(found: [f32; N], expected: [f32; N], tolerance: f32) {
    assert!(
        (0..N).all(|i| (found[i] - expected[i]).abs() <= tolerance),
        "{found:?} is not {expected:?}"
    );
}
