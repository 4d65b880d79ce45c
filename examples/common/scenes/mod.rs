//! Seeded crowds in motion, shared by the examples, the tests, the benchmarks and the race.

pub mod boxes;
pub mod crowds;
pub mod crush;

pub use super::random::Random;
use sectorgrid::prelude::*;

pub const SECTOR: f32 = 16.0;

/// Positions are multiples of this. Nearby distances then square without rounding, so libraries
/// that arrange the arithmetic differently still agree on who is in range.
const STEP: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    /// Four bodies to a sector.
    Uniform,
    /// In the same world, 20 bell-shaped blobs with a deviation of 1/40 of its side.
    Clustered,
}

#[derive(Clone)]
pub struct Scene {
    pub layout: Layout,
    pub bodies: Vec<Body>,
    pub positions: Vec<[f32; 2]>,
    velocities: Vec<[f32; 2]>,
    pub random: Random,
}

impl Scene {
    pub fn new(spread: Spread, count: usize, radius: f32) -> Self {
        let columns = (count as f32 / 4.0).sqrt().round().max(1.0);
        let side = columns * SECTOR;
        let mut random = Random::new(count as u64);
        let blobs = [(); 20].map(|()| [(); 2].map(|()| random.between(0.1, 0.9) * side));
        let mut scene = Self {
            layout: Layout::new([0.0; 2], [SECTOR; 2], [columns as u32; 2]).unwrap(),
            bodies: Vec::new(),
            positions: Vec::new(),
            velocities: Vec::new(),
            random: random.clone(),
        };
        for _ in 0..count {
            let blob = blobs[random.below(blobs.len())];
            let position = blob.map(|centre| match spread {
                Spread::Uniform => random.between(0.0, side),
                Spread::Clustered => centre + random.bell() * side / 40.0,
            });
            let position = position.map(|value| snap(value.clamp(0.0, side - 1.0)));
            scene.positions.push(position);
            scene.bodies.push(Body::new(position, radius));
            scene.velocities.push(random.in_disc().map(|part| snap(part * 0.05 * SECTOR)));
        }
        scene.random = random;
        scene
    }

    pub fn side(&self) -> f32 {
        self.layout.bounds().max()[0]
    }

    /// Changes every `nth` body.
    pub fn with_every(
        mut self,
        nth: usize,
        mut change: impl FnMut(Body, &mut Random) -> Body,
    ) -> Self {
        for (body, position) in self.bodies.iter_mut().zip(&mut self.positions).step_by(nth) {
            let changed = change(*body, &mut self.random);
            *position = changed.position().map(snap);
            *body = Body::new(*position, changed.radius()).in_groups(changed.groups());
        }
        self
    }

    /// Every hundredth body is this large.
    pub fn with_giants(self, radius: f32) -> Self {
        self.with_every(100, |body, _| Body::new(body.position(), radius))
    }

    /// Every hundredth body is outside the layout, by up to its side.
    pub fn with_outsiders(self) -> Self {
        let (side, bounds) = (self.side(), self.layout.bounds());
        self.with_every(100, |body, random| {
            let mut spots =
                std::iter::repeat_with(|| [(); 2].map(|()| random.between(-side, 2.0 * side)));
            Body::new(spots.find(|&spot| bounds.distance_to(spot) > 1.0).unwrap(), body.radius())
        })
    }

    /// Moves everyone by up to 5% of a sector. Nobody crosses the layout's rim.
    pub fn step(&mut self) {
        let inside = 0.0..self.side();
        let everyone = self.bodies.iter_mut().zip(&mut self.positions).zip(&mut self.velocities);
        for ((body, position), velocity) in everyone {
            for (value, speed) in position.iter_mut().zip(velocity) {
                if inside.contains(value) == inside.contains(&(*value + *speed)) {
                    *value += *speed;
                } else {
                    *speed = -*speed;
                }
            }
            *body = Body::new(*position, body.radius()).in_groups(body.groups());
        }
    }

    /// Shots a quarter of the world long, in any direction, from just beside some bodies.
    pub fn rays(&mut self, count: usize) -> Vec<Ray2> {
        let ray = |_| {
            let body = self.bodies[self.random.below(self.bodies.len())];
            let aim = Ray2::new(body.position(), self.random.direction());
            Ray2::new(aim.point_at(body.radius() + 1.0), aim.direction())
                .up_to(self.layout.bounds().max()[0] / 4.0)
        };
        (0..count).map(ray).collect()
    }
}

fn snap(value: f32) -> f32 {
    (value / STEP).round() * STEP
}
