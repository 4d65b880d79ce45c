//! The exact move of an agent: outside the walls, and the obstacles. Lengths are in sectors.

use crate::movement::crowd::storage::Entry;
use crate::movement::nav_grid::{ConfigSpace, Segment};
use crate::support::float::{greater, lesser};
use glam::{DVec2, Vec2};

/// What is left of a move after this many obstacles is dropped.
const MAX_CONTACTS: usize = 3;

type ForEachNear<'a> = dyn Fn(Vec2, f32, &mut dyn FnMut(&Entry)) + 'a;

pub(super) struct Mover<'a> {
    pub space: &'a ConfigSpace<'a>,
    /// Visits at least those that it cannot push whose edge is within a reach of a position.
    pub for_each_near: &'a ForEachNear<'a>,
}

/// Where a disc ends that starts clear of the walls. An obstacle that it starts in only keeps it from
/// going deeper.
pub(super) fn slide(mover: &Mover, mut from: DVec2, mut motion: DVec2) -> DVec2 {
    for _ in 0..MAX_CONTACTS {
        let segment = Segment::new(from, motion);
        let (distance, normal) = first_obstacle(mover, segment);
        let free = from + if normal == DVec2::ZERO { motion } else { segment.direction * distance };
        let to = slide_on_walls(mover.space, from, free - from);
        if to.distance_squared(free) > 1e-12 {
            // A wall has turned it, perhaps into an obstacle. A shorter move may still fit.
            let chord = Segment::new(from, to - from);
            if first_obstacle(mover, chord).0 >= chord.length {
                return to;
            }
            motion *= 0.4;
            continue;
        }
        let rest = motion - segment.direction * distance;
        (from, motion) = (to, normal.perp() * rest.dot(normal.perp()));
        if motion == DVec2::ZERO {
            break;
        }
    }
    from
}

#[inline]
fn slide_on_walls(space: &ConfigSpace, from: DVec2, motion: DVec2) -> DVec2 {
    // Two places where it fits have no wall between them if they are this near. Nor is there a gap
    // too narrow for it, unless it is wider than a sector.
    let is_short = |motion: DVec2| motion.length_squared() < 3.9 * space.radius * space.radius;
    if space.blocks.width == 1
        && is_short(motion)
        && let Some(to) = space.push_out(from + motion, 2)
        && is_short(to - from)
    {
        return to;
    }
    space.slide(from, motion)
}

/// How far the disc gets, and the normal of what stops it, or zero.
fn first_obstacle(mover: &Mover, segment: Segment) -> (f64, DVec2) {
    let (mut least, mut normal) = (segment.length, DVec2::ZERO);
    let (middle, reach) = (
        segment.start + segment.direction * segment.length * 0.5,
        mover.space.radius + segment.length * 0.51,
    );
    (mover.for_each_near)(middle.as_vec2(), reach as f32, &mut |obstacle| {
        let offset = segment.start - obstacle.position.as_dvec2();
        let both = lesser(mover.space.radius + f64::from(obstacle.radius), offset.length());
        let (ahead, aside) = (-offset.dot(segment.direction), offset.perp_dot(segment.direction));
        // A motion that was just turned along it may still approach it by a rounding.
        if ahead > 1e-9 && aside.abs() < both {
            let distance = greater(ahead - (both * both - aside * aside).sqrt(), 0.0);
            let outward = (offset + segment.direction * distance).normalize_or_zero();
            // A tie goes by position, since the order of the finds is not saved.
            if (distance, outward.x, outward.y) < (least, normal.x, normal.y) {
                (least, normal) = (distance, outward);
            }
        }
    });
    (least, normal)
}
