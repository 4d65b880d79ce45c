//! What a race needs of its input, whether that is generated or read from a map.

use sectorgrid::{Aabb, Ray};

use crate::common::random::Random;
use crate::common::scenes::boxes::Boxes;

/// How many box queries are asked, and how many rays.
pub const QUERIES: u32 = 1000;

pub trait Scene<const N: usize>: Clone {
    fn movers(&self) -> &[Aabb<N>];

    fn fixed(&self) -> &[Aabb<N>];

    fn step(&mut self);

    /// Boxes of side 32 and rays of length 500. They start near boxes, as a game's would.
    fn queries(&self) -> (Vec<Aabb<N>>, Vec<Ray<N>>) {
        let (mut random, movers) = (Random::new(1), self.movers());
        let anchors = if movers.is_empty() { self.fixed() } else { movers };
        let query = |_| {
            let anchor = anchors[random.below(anchors.len())].centre();
            let spot = anchor.map(|value| value + random.between(-40.0, 40.0));
            let ray = Ray::new(spot, [(); N].map(|()| random.bell()));
            (Aabb::around(spot, [16.0; N]), ray.up_to(500.0))
        };
        (0..QUERIES).map(query).unzip()
    }
}

impl<const N: usize> Scene<N> for Boxes<N> {
    fn movers(&self) -> &[Aabb<N>] {
        &self.boxes[..self.moving]
    }

    fn fixed(&self) -> &[Aabb<N>] {
        &self.boxes[self.moving..]
    }

    fn step(&mut self) {
        Boxes::step(self);
    }
}
