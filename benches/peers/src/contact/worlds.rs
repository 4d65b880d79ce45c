//! A crush of discs in our `Physics`, and in rapier2d.

use crate::common::scenes::crush::{Crush, TICK};
use rapier2d::prelude as rapier;
use sectorgrid::prelude::*;

pub trait World {
    /// Gives each disc its next velocity, by [`Crush::steer`].
    fn steer(&mut self);

    fn step(&mut self);

    fn centres(&self) -> Vec<[f32; 2]>;
}

pub struct Ours(Physics<f32>, Vec<ProxyId>);

impl Ours {
    pub fn new(scene: &Crush, substeps: u32) -> Self {
        let (mut world, ids) = scene.world(Algorithm::Auto);
        world.set_substeps(substeps).unwrap();
        Self(world, ids)
    }
}

impl World for Ours {
    fn steer(&mut self) {
        for &id in &self.1 {
            let mover = self.0.mover(id).unwrap();
            self.0.set_velocity(id, Crush::steer(mover.position(), mover.velocity())).unwrap();
        }
    }

    fn step(&mut self) {
        self.0.step(TICK).unwrap();
    }

    fn centres(&self) -> Vec<[f32; 2]> {
        self.1.iter().map(|&id| self.0.mover(id).unwrap().position()).collect()
    }
}

/// Bodies may sleep and contacts are recycled, as they are by default.
pub struct Rapier(rapier::PhysicsWorld, Vec<rapier::RigidBodyHandle>);

impl Rapier {
    /// `stiffening` multiplies the frequency of its contacts' springs.
    pub fn new(scene: &Crush, iterations: usize, stiffening: f32) -> Self {
        let mut world = rapier::PhysicsWorld::new();
        world.gravity = scene.gravity.into();
        let settings = &mut world.integration_parameters;
        (settings.dt, settings.num_solver_iterations) = (TICK, iterations);
        settings.contact_softness.natural_frequency *= stiffening;
        settings.static_contact_softness.natural_frequency *= stiffening;
        for wall in &scene.walls {
            let [width, height] = wall.size();
            let collider = rapier::ColliderBuilder::cuboid(width / 2.0, height / 2.0);
            let collider = collider.translation(wall.centre().into()).friction(scene.friction);
            world.insert_collider(collider, None);
        }
        let insert = |disc: &Disc| {
            let body = rapier::RigidBodyBuilder::dynamic().translation(disc.centre().into());
            let collider = rapier::ColliderBuilder::ball(disc.radius()).mass(Crush::mass(disc));
            world.insert(body.lock_rotations(), collider.friction(scene.friction)).0
        };
        let handles = scene.discs.iter().map(insert).collect();
        Self(world, handles)
    }
}

impl World for Rapier {
    fn steer(&mut self) {
        for &handle in &self.1 {
            let body = &mut self.0.bodies[handle];
            let velocity = Crush::steer(body.translation().into(), body.linvel().into());
            body.set_linvel(velocity.into(), true);
        }
    }

    fn step(&mut self) {
        self.0.step();
    }

    fn centres(&self) -> Vec<[f32; 2]> {
        self.1.iter().map(|&handle| self.0.bodies[handle].translation().into()).collect()
    }
}
