//! 2D: our pairs, parry's contacts, and our solver.

use std::io::Write;

use parry2d::math::{Pose, Vector};
use parry2d::query;
use parry2d::shape::SharedShape;
use sectorgrid::prelude::*;

const TICK: f32 = 1.0 / 60.0;

/// A shape keeps the angle that it was given: the solver never spins a body.
struct Piece {
    shape: SharedShape,
    angle: f32,
}

impl Piece {
    fn pose(&self, mover: &Mover) -> Pose {
        Pose::new(mover.position().into(), self.angle)
    }

    fn aabb(&self, mover: &Mover) -> Aabb2 {
        let aabb = self.shape.compute_aabb(&self.pose(mover));
        Aabb2::new(aabb.mins, aabb.maxs)
    }
}

pub fn drop_into_a_trough(out: &mut impl Write) -> crate::Outcome {
    // A body is its place in these two lists. Two planks make the trough.
    let (mut pieces, mut movers) = (Vec::new(), Vec::new());
    for side in [-1.0, 1.0] {
        pieces.push(Piece { shape: SharedShape::capsule_x(12.0, 1.0), angle: 0.7 * side });
        movers.push(Mover::immovable([9.0 * side, 7.0]));
    }
    let corners = [[-0.6, -0.4], [0.6, -0.5], [0.7, 0.2], [0.0, 0.7], [-0.5, 0.3]];
    let rock = SharedShape::convex_hull(&corners.map(Vector::from)).ok_or("the rock is flat")?;
    let shapes = [rock, SharedShape::capsule_x(0.5, 0.35), SharedShape::cuboid(0.6, 0.4)];
    for number in 0..40 {
        pieces.push(Piece { shape: shapes[number % 3].clone(), angle: number as f32 });
        let position = [(number % 8) as f32 * 2.0 - 7.0, (number / 8) as f32 * 2.0 + 9.0];
        movers.push(Mover::new(position, 1.0).with_friction(0.3));
    }

    let (mut broad, mut ids) = (BroadPhase2::new(Algorithm::Auto), Vec::new());
    for (body, (piece, mover)) in pieces.iter().zip(&movers).enumerate() {
        let proxy = if mover.mass().is_finite() { Proxy::moving } else { Proxy::fixed };
        ids.push(broad.insert(proxy(piece.aabb(mover)), body)?);
    }

    let (mut contacts, mut solver, mut found) = (Contacts::new(), Solver::new(8)?, Vec::new());
    for _ in 0..600 {
        for body in (0..movers.len()).filter(|&body| movers[body].mass().is_finite()) {
            broad.set_aabb(ids[body], pieces[body].aabb(&movers[body]))?;
        }
        broad.update_pairs();

        for (a, b) in broad.pairs().current().iter().map(|&(a, b)| (broad[a], broad[b])) {
            let [at_a, at_b] = [a, b].map(|body| pieces[body].pose(&movers[body]));
            let hit = query::contact(&at_a, &*pieces[a].shape, &at_b, &*pieces[b].shape, 0.0)?;
            found.extend(hit.map(|hit| {
                // parry gives a point on each surface, and a distance that is negative in overlap.
                let (point, depth) = (hit.point1.midpoint(hit.point2), (-hit.dist).max(0.0));
                (a, b, Contact2::from_parts(point, hit.normal1, depth))
            }));
        }
        contacts.update(found.drain(..))?;

        movers.iter_mut().try_for_each(|mover| mover.accelerate([0.0, -10.0], TICK))?;
        solver.solve(&mut movers, &mut contacts, &mut [], TICK)?;
        movers.iter_mut().try_for_each(|mover| mover.advance(TICK))?;
    }

    let held = movers[2..].iter().filter(|mover| mover.position()[1] > 0.0).count();
    let deepest = contacts.iter().map(|touch| touch.contact.depth).fold(0.0, f32::max);
    let touching = contacts.current().len();
    writeln!(
        out,
        "2D: the trough holds {held} of 40, with {touching} contacts up to {deepest:.3} deep"
    )?;
    if held == 40 { Ok(()) } else { Err("a body fell through the trough".into()) }
}
