//! Seeded boxes in motion, for the broad phase: sides of 5 to 15, and 20 apart on average.

use super::Random;
use sectorgrid::Aabb;
use std::array::from_fn;

const SPACING: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// Spread evenly, and moving up to 0.5 a frame
    Uniform,
    /// Six times the speed
    Fast,
    /// 20 bell-shaped blobs, with a deviation of 1/40 of the world
    Clustered,
    /// 1% are 30 times larger
    Mixed,
    /// 10% move, and the rest are fixed
    MostlyFixed,
    /// A level that is 100 across, and as long as it takes
    LongThin,
    /// Two clusters, a million apart along the diagonal
    FarApart,
}

#[derive(Clone)]
pub struct Boxes<const N: usize> {
    pub boxes: Vec<Aabb<N>>,
    /// The first this many move, and the rest are fixed.
    pub moving: usize,
    /// The sides of the world, or of each cluster that is far from the other.
    pub world: [f32; N],
    pub random: Random,
    motions: Vec<Motion<N>>,
}

#[derive(Clone, Copy)]
struct Motion<const N: usize> {
    position: [f32; N],
    velocity: [f32; N],
    half: [f32; N],
    offset: f32,
}

impl<const N: usize> Motion<N> {
    fn aabb(&self) -> Aabb<N> {
        Aabb::around(self.position.map(|value| value + self.offset), self.half)
    }
}

impl<const N: usize> Boxes<N> {
    pub fn new(kind: Kind, count: usize) -> Self {
        let side = |count: usize| (SPACING * (count as f64).powf(1.0 / N as f64)).round() as f32;
        let world = match kind {
            Kind::LongThin => {
                let length = SPACING * count as f64 / 5f64.powi(N as i32 - 1);
                from_fn(|axis| if axis == 1 { length as f32 } else { 100.0 })
            }
            Kind::FarApart => [side(count / 2); N],
            _ => [side(count); N],
        };
        let mut random = Random::new(count as u64);
        let blobs = [(); 20].map(|()| world.map(|side| random.between(0.1, 0.9) * side));
        let speed = if kind == Kind::Fast { 3.0 } else { 0.5 };
        let motion = |number: usize| {
            let blob = blobs[random.below(blobs.len())];
            let position = from_fn(|axis| match kind {
                Kind::Clustered => blob[axis] + random.bell() * world[axis] / 40.0,
                _ => random.between(0.0, world[axis]),
            });
            let scale = if kind == Kind::Mixed && number.is_multiple_of(100) { 30.0 } else { 1.0 };
            Motion {
                position,
                velocity: from_fn(|_| random.between(-speed, speed)),
                half: from_fn(|_| random.between(2.5, 7.5) * scale),
                offset: if kind == Kind::FarApart && number % 2 == 1 { 1e6 } else { 0.0 },
            }
        };
        let motions: Vec<_> = (0..count).map(motion).collect();
        let moving = if kind == Kind::MostlyFixed { count / 10 } else { count };
        Self { boxes: motions.iter().map(Motion::aabb).collect(), moving, world, random, motions }
    }

    /// Moves the movers, which turn back at the edge of the world.
    pub fn step(&mut self) {
        for (aabb, motion) in self.boxes.iter_mut().zip(&mut self.motions).take(self.moving) {
            for axis in 0..N {
                let (position, speed) = (&mut motion.position[axis], &mut motion.velocity[axis]);
                if (*position < 0.0 && *speed < 0.0)
                    || (*position > self.world[axis] && *speed > 0.0)
                {
                    *speed = -*speed;
                }
                *position += *speed;
            }
            *aabb = motion.aabb();
        }
    }
}
