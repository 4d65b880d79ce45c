//! 3D: our pairs and parry's contacts. What a contact does is up to the game.

use std::io::Write;

use parry3d::math::{Pose, Vector};
use parry3d::query;
use parry3d::shape::SharedShape;
use sectorgrid::prelude::*;

struct Piece {
    name: &'static str,
    shape: SharedShape,
    pose: Pose,
}

impl Piece {
    fn aabb(&self) -> Aabb3 {
        let aabb = self.shape.compute_aabb(&self.pose);
        Aabb3::new(aabb.mins, aabb.maxs)
    }
}

pub fn fly_through_a_field(out: &mut impl Write) -> crate::Outcome {
    let corners = [[-1.0, -0.6, -0.7], [1.2, -0.5, -0.4], [0.1, 1.1, -0.2], [0.0, -0.3, 1.2]];
    let rock = SharedShape::convex_hull(&corners.map(Vector::from)).ok_or("the rock is flat")?;
    let shapes = [("rock", rock), ("cone", SharedShape::cone(1.0, 0.8))];
    let mut broad = BroadPhase3::new(Algorithm::Auto);
    for number in 0..8 {
        let ((name, shape), along) = (shapes[number % 2].clone(), number as f32);
        let position = Vector::new(5.0 + 5.0 * along, 1.5 * along.sin(), 1.2 * along.cos());
        let piece = Piece { name, shape, pose: Pose::new(position, Vector::splat(along)) };
        broad.insert(Proxy::fixed(piece.aabb()), piece)?;
    }
    let ship =
        Piece { name: "ship", shape: SharedShape::capsule_x(1.0, 0.5), pose: Pose::IDENTITY };
    let ship = broad.insert(Proxy::moving(ship.aabb()), ship)?;

    let (mut near, mut struck) = (0, Vec::new());
    for tick in 0..200 {
        let time = tick as f32;
        broad[ship].pose = Pose::new(Vector::X * 0.25 * time, Vector::Z * 0.05 * time);
        broad.set_aabb(ship, broad[ship].aabb())?;
        broad.update_pairs();
        near += broad.pairs().began().len();

        for &pair in broad.pairs().current() {
            let (a, b) = (&broad[pair.0], &broad[pair.1]);
            if !struck.contains(&pair)
                && let Some(hit) = query::contact(&a.pose, &*a.shape, &b.pose, &*b.shape, 0.0)?
            {
                let (a, b, depth) = (a.name, b.name, -hit.dist);
                writeln!(
                    out,
                    "3D: at tick {tick}, {a} meets {b} at {:.1}, {depth:.2} deep",
                    hit.point1
                )?;
                struck.push(pair);
            }
        }
    }
    writeln!(out, "3D: boxes met {near} times, and {} shapes were struck", struck.len())?;
    Ok(())
}
