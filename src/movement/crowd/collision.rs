//! The move that an agent ends with: exactly outside the walls, and the agents that hold.

use crate::bodies::PreciseGrid;
use crate::geometry::{Body, Disc, Groups, Shape};
use crate::movement::nav_grid::{ConfigSpace, Segment};
use crate::support::arena::slot;
use crate::support::float::{greater, lesser};
use glam::DVec2;

/// What is left of a move after this many holding agents is dropped.
const MAX_CONTACTS: usize = 3;

/// Where a disc ends that starts clear of the walls. In sectors.
#[inline]
pub(super) fn slide_on_walls(space: &ConfigSpace, from: DVec2, motion: DVec2) -> DVec2 {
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

/// Lists the holding agents that a body may meet within a reach, and cannot pass through. Each
/// of `holders` is a slot, and below it the groups that it lets through.
pub(super) fn find_holders(
    bodies: &PreciseGrid<()>,
    holders: &[u64],
    (body, passes_through): (Body, Groups),
    reach: f32,
    found: &mut Vec<Disc>,
) {
    found.clear();
    let around = Shape::from(Disc::new(body.position, body.radius + reach));
    bodies.touching(around, Groups::ALL).for_each(|id| {
        if let Ok(index) = holders.binary_search_by_key(&slot(id), |&holder| (holder >> 32) as u32)
        {
            let other = bodies.body_in(slot(id));
            if !other.groups.intersects(passes_through)
                && !body.groups.intersects(Groups::from_bits(holders[index] as u32))
            {
                found.push(other.disc());
            }
        }
    });
}

/// [`slide_on_walls`], and also along these discs. One that it starts in only keeps it from going
/// deeper.
pub(super) fn slide_on_holders(
    space: &ConfigSpace,
    holders: &[Disc],
    mut from: DVec2,
    mut motion: DVec2,
) -> DVec2 {
    for _ in 0..MAX_CONTACTS {
        let segment = Segment::new(from, motion);
        let (distance, normal) = first_holder(space, holders, segment);
        let free = from + segment.direction * distance;
        let to = slide_on_walls(space, from, free - from);
        if to.distance_squared(free) > 1e-12 {
            // A wall has turned it, perhaps into a holder.
            let chord = Segment::new(from, to - from);
            return if first_holder(space, holders, chord).0 < chord.length { from } else { to };
        }
        let rest = motion - segment.direction * distance;
        (from, motion) = (to, normal.perp() * rest.dot(normal.perp()));
        if motion == DVec2::ZERO {
            break;
        }
    }
    from
}

/// How far the disc gets, and the normal of what stops it, or zero.
fn first_holder(space: &ConfigSpace, holders: &[Disc], segment: Segment) -> (f64, DVec2) {
    let (mut least, mut normal) = (segment.length, DVec2::ZERO);
    for holder in holders {
        let offset = segment.start - space.units.of_point(holder.centre);
        let both = lesser(space.radius + space.units.of_radius(holder.radius), offset.length());
        let (ahead, aside) = (-offset.dot(segment.direction), offset.perp_dot(segment.direction));
        // A motion that was just turned along it may still approach it by a rounding.
        if ahead > 1e-9 && aside.abs() < both {
            let distance = greater(ahead - (both * both - aside * aside).sqrt(), 0.0);
            let outward = (offset + segment.direction * distance).normalize_or_zero();
            // A tie goes by position, since the order of the list is not saved.
            if (distance, outward.x, outward.y) < (least, normal.x, normal.y) {
                (least, normal) = (distance, outward);
            }
        }
    }
    (least, normal)
}
