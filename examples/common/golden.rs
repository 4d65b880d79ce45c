//! One scene that uses every layer, and the checksum that it has on every machine.

use super::plays::{Dice, Play, each_play};
use sectorgrid::prelude::*;
use sectorgrid::{Cone, Ring};

/// Of the layers of the first release, and of what came later. They cover the order of
/// unsorted answers, so tuning may change them. Nothing else may.
pub const CHECKSUM: [u64; 2] = [0x8be9_18fd_9038_fafa, 0xa5e2_15d2_f6f7_96ff];

/// Makes the batches, which may be parallel ones.
pub trait Batches {
    fn batch<R>() -> Batch<R>;
}

pub fn checksum<B: Batches>() -> [u64; 2] {
    let mut dice = Dice::new(2027, 120);
    each_play!(release 2: play(&mut dice));
    each_play!(release 3: play(&mut dice));
    [layers::<B>(), dice.log.0]
}

fn play<P: Play>(dice: &mut Dice) {
    P::played(12, dice);
}

fn layers<B: Batches>() -> u64 {
    let mut dice = Dice::new(2026, 120);
    each_play!(release 1: play(&mut dice));

    dice.population = 1500;
    let (horde, all) = (PackedGrid::played(1, &mut dice), Groups::ALL);
    let points: Vec<_> = horde.iter().map(|(_, body)| body.position().map(|x| x * 1.1)).collect();
    let rays = points.iter().map(|&[x, y]| Ray2::new([x - 90.0, y], [90.0, x]));
    let mut answers = (B::batch(), B::batch(), B::batch(), B::batch());
    horde.count_neighbours(all, all, 1.5, &mut answers.0);
    horde.nearest_batch(points.iter().map(|&[x, y]| [x * 3.0, y]), 50.0, all, &mut answers.1);
    horde.k_nearest_batch(points.iter().map(|&[x, y]| [x, y * 3.0]), 3, 50.0, all, &mut answers.2);
    horde.first_hit_batch(rays.clone(), all, &mut answers.3);
    dice.log(answers);

    let walls = Grid::from_fn(horde.layout(), |at| (at.x + 2 * at.y) % 5 == 0);
    for (ray, &point) in rays.zip(&points).take(40) {
        let (ring, cone) =
            (Ring::new(point, 2.0, 4.0), Cone::new(point, ray.direction(), 0.8, 6.0));
        dice.log((
            walls.first_wall(ray, |&wall| wall),
            horde.nearest_in_ring(ring, all),
            horde.in_cone(cone, all).count(),
        ));
        dice.log(Impact2::between(Disc::new(ray.origin(), 9.0), [150.0, 30.0], cone.aabb(), point));
    }
    dice.log.0
}
