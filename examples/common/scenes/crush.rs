//! Discs under pressure: a deep pile, and a crowd at a door.

use super::Random;
use sectorgrid::prelude::*;

pub const TICK: f32 = 1.0 / 60.0;

#[derive(Clone)]
pub struct Crush {
    pub walls: Vec<Aabb2>,
    /// Each one's mass is its area.
    pub discs: Vec<Disc>,
    pub gravity: [f32; 2],
    pub friction: f32,
}

impl Crush {
    /// Discs of radius 0.5 to 1, falling into a bin whose floor is at 0. 2,000 of them stand over
    /// 40 of the largest deep.
    pub fn pile(count: usize) -> Self {
        let (mut random, columns) =
            (Random::new(count as u64), (count as f32 * 0.28).sqrt().ceil() as usize);
        let (width, height) = (columns as f32 * 2.2, count.div_ceil(columns) as f32 * 2.1 + 20.0);
        let disc = |number: usize| {
            let radius = random.between(0.5, 1.0);
            let x = ((number % columns) as f32 + 0.5) * 2.2
                + random.between(-1.0, 1.0) * (1.1 - radius);
            Disc::new([x, 2.0 + (number / columns) as f32 * 2.1], radius)
        };
        let walls = vec![
            Aabb2::new([-2.0, -2.0], [width + 2.0, 0.0]),
            Aabb2::new([-2.0, 0.0], [0.0, height]),
            Aabb2::new([width, 0.0], [width + 2.0, height]),
        ];
        Self { walls, discs: (0..count).map(disc).collect(), gravity: [0.0, -10.0], friction: 0.3 }
    }

    /// People seen from above, in a hall whose right wall, at x = 0, has a door around y = 0.
    pub fn door(count: usize) -> Self {
        let (mut random, rows) = (Random::new(count as u64), count.isqrt().max(1));
        let (half, length) = (rows as f32 * 0.55 + 1.0, count.div_ceil(rows) as f32 * 1.1 + 4.0);
        let disc = |number: usize| {
            let (x, y) =
                (-1.0 - (number / rows) as f32 * 1.1, ((number % rows) as f32 + 0.5) * 1.1);
            Disc::new([x, y + 1.0 - half].map(|value| value + random.between(-0.04, 0.04)), 0.5)
        };
        let walls = [1.0, -1.0].map(|side| {
            [
                Aabb2::new([0.0, 4.0 * side], [1.0, half * side]),
                Aabb2::new([-length, half * side], [1.0, (half + 1.0) * side]),
            ]
        });
        let discs = (0..count).map(disc).collect();
        Self { walls: walls.concat(), discs, gravity: [0.0; 2], friction: 0.0 }
    }

    /// The next velocity of someone who makes for the door at 3 a second, and then walks on.
    pub fn steer([x, y]: [f32; 2], velocity: [f32; 2]) -> [f32; 2] {
        let way =
            Ray2::new([0.0; 2], if x < 0.0 { [1.0 - x, -y] } else { [x + 3.0, y] }).direction();
        [0, 1].map(|axis| velocity[axis] + (3.0 * way[axis] - velocity[axis]) * 2.0 * TICK)
    }

    pub fn mass(disc: &Disc) -> f32 {
        std::f32::consts::PI * disc.radius() * disc.radius()
    }

    /// With the ids of the discs, whose payloads are their radii.
    pub fn world(&self, algorithm: Algorithm) -> (Physics<f32>, Vec<ProxyId>) {
        let mut world = Physics::new(algorithm);
        world.set_gravity(self.gravity).unwrap();
        for &wall in &self.walls {
            world
                .insert(wall, Mover::immovable([0.0; 2]).with_friction(self.friction), 0.0)
                .unwrap();
        }
        let insert = |disc: &Disc| {
            let mover = Mover::new(disc.centre(), Self::mass(disc)).with_friction(self.friction);
            world.insert(Disc::new([0.0; 2], disc.radius()), mover, disc.radius()).unwrap()
        };
        let ids = self.discs.iter().map(insert).collect();
        (world, ids)
    }

    /// By a plain loop, the largest overlap with the discs at these centres, as a share of the
    /// smaller one's radius. Walls count too.
    pub fn deepest(&self, centres: &[[f32; 2]]) -> f32 {
        let (discs, mut deepest) =
            (centres.iter().zip(self.discs.iter().map(Disc::radius)), 0.0f32);
        for (place, (a, own)) in discs.clone().enumerate() {
            for (b, other) in discs.clone().take(place) {
                let (dx, dy) = (a[0] - b[0], a[1] - b[1]);
                deepest = deepest.max((own + other - (dx * dx + dy * dy).sqrt()) / own.min(other));
            }
            deepest = self
                .walls
                .iter()
                .fold(deepest, |most, wall| most.max(1.0 - wall.distance_to(*a) / own));
        }
        deepest
    }
}
