//! From a taut line of blocks to the points that a disc walks through.

use crate::grid::Coord;
use crate::movement::nav_grid::{ConfigSpace, Endpoint};
use crate::support::float::lesser;
use glam::DVec2;

/// In sectors.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub position: DVec2,
    /// The cost of its ground. A leg whose ends have the same is no dearer anywhere.
    ground: u8,
}

/// Replaces `points` with those from the start through the blocks to the goal, less each that the
/// disc can cut off without meeting a wall or dearer ground. There are at least two.
pub(super) fn take_shortcuts(
    space: &ConfigSpace,
    [start, goal]: [Endpoint; 2],
    blocks: &[Coord],
    points: &mut Vec<Waypoint>,
) {
    let on =
        |block: Coord, position: DVec2| Waypoint { position, ground: space.blocks.costs[block] };
    let (first, last) = (on(start.block, start.position), on(goal.block, goal.position));
    points.clear();
    points.push(first);
    // A chain may go round one side of a wall where the straight line passes the other.
    let is_one_ground = blocks.iter().all(|&block| space.blocks.costs[block] == first.ground);
    if is_one_ground && can_cut(space, first, last) {
        return points.push(last);
    }
    if let Some(elbow) = elbow(space, start) {
        add(space, points, on(start.block, elbow));
    }
    for &block in blocks {
        add(space, points, on(block, space.centre_of(block)));
    }
    if let Some(elbow) = elbow(space, goal) {
        add(space, points, on(goal.block, elbow));
    }
    add(space, points, last);
    drop_straight_points(space, points);
}

/// A point on the way between an end and its block's centre, if the straight way would graze a
/// corner. Going diagonally first never brings the disc closer to one.
fn elbow(space: &ConfigSpace, end: Endpoint) -> Option<DVec2> {
    let centre = space.centre_of(end.block);
    let offset = end.position - centre;
    let diagonal = offset.signum() * lesser(offset.x.abs(), offset.y.abs());
    (space.blocks.width > 1 && !space.is_clear(end.position, centre))
        .then(|| end.position - diagonal)
}

fn add(space: &ConfigSpace, points: &mut Vec<Waypoint>, next: Waypoint) {
    while let [.., from, bend] = points[..] {
        let is_one_ground = from.ground == bend.ground && bend.ground == next.ground;
        let is_needless = is_one_ground
            && !space.is_blocked_near(from.position, next.position, bend.position)
            && can_cut(space, from, next);
        if !is_needless {
            break;
        }
        points.pop();
    }
    points.push(next);
}

fn can_cut(space: &ConfigSpace, from: Waypoint, to: Waypoint) -> bool {
    space.is_no_dearer(from.position, to.position, from.ground)
        && space.is_clear(from.position, to.position)
}

/// Drops the points that only mark a change of ground on a straight leg.
fn drop_straight_points(space: &ConfigSpace, points: &mut Vec<Waypoint>) {
    let mut len = 1;
    for index in 1..points.len() {
        let is_needless = points
            .get(index + 1)
            .is_some_and(|&next| is_on_line(space, points[len - 1], points[index], next));
        points[len] = points[index];
        len += usize::from(!is_needless);
    }
    points.truncate(len);
}

/// Whether the bend is within a rounding of the line between the others.
fn is_on_line(space: &ConfigSpace, from: Waypoint, bend: Waypoint, to: Waypoint) -> bool {
    let (before, after) = (bend.position - from.position, to.position - bend.position);
    let (area, tolerance) = (before.perp_dot(after), space.units.tolerance * 0.5);
    area * area <= tolerance * tolerance * (before + after).length_squared()
}
