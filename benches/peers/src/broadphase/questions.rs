//! The input of the query races: a scene in which a tenth move, and what is asked of it.

use crate::common::scenes::boxes::Boxes;
use crate::race::Frames;
use sectorgrid::Aabb;

/// Half the side of a box query.
const REACH: f32 = 16.0;

#[derive(Clone, Copy)]
pub struct Shot<const N: usize> {
    pub origin: [f32; N],
    /// Of length 1.
    pub direction: [f32; N],
    pub length: f32,
}

#[derive(Clone)]
pub struct Questions<const N: usize> {
    pub scene: Boxes<N>,
    /// Boxes before this are declared as moving, even those that stay put.
    pub first_fixed: usize,
    pub areas: Vec<Aabb<N>>,
    pub shots: Vec<Shot<N>>,
}

impl<const N: usize> Questions<N> {
    /// Both kinds are spread evenly, and a shot is a quarter of the world long.
    pub fn new(mut scene: Boxes<N>, areas: usize, shots: usize) -> Self {
        let first_fixed = std::mem::replace(&mut scene.moving, scene.boxes.len() / 10);
        let (world, random) = (scene.world, &mut scene.random);
        let area = |_| Aabb::around(world.map(|side| random.between(0.0, side)), [REACH; N]);
        let areas = (0..areas).map(area).collect();
        let shot = |_| {
            let aim = [(); N].map(|()| random.bell());
            let length = aim.iter().map(|part| part * part).sum::<f32>().sqrt();
            Shot {
                origin: world.map(|side| random.between(0.0, side)),
                direction: aim.map(|part| part / length),
                length: world[0] / 4.0,
            }
        };
        let shots = (0..shots).map(shot).collect();
        Self { scene, first_fixed, areas, shots }
    }
}

impl<const N: usize> Frames for Questions<N> {
    fn step(&mut self) {
        self.scene.step();
    }

    fn population(&self) -> usize {
        self.scene.boxes.len()
    }
}
