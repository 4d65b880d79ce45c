//! A group passes near each waypoint without funnelling through it.
//!
//! Each member makes for the waypoint plus its own offset, if it can see that. Otherwise it follows
//! its route until it is as near.

use super::arrival::claim_range;
use super::paths::is_in_sight;
use super::review::{Review, Way};
use super::stations::closing_time;
use crate::movement::crowd::orders::March;
use crate::movement::crowd::scale::{Scale, position_of};
use crate::movement::crowd::settings::{PASSING_RANGE, STALL_ON_STANDING};
use crate::movement::crowd::world::World;
use crate::support::float::greater;
use glam::Vec2;

/// Goes on to the next leg if the agent has this much left of one that ends at a waypoint, and that
/// is little enough. Returns whether it did.
pub(super) fn pass_if_near(review: &mut Review, remaining: f32) -> bool {
    let (world, radius, row) = (&*review.world, review.circle().radius, review.row);
    let (order, squad) = (world.order(row), world.squad(row));
    // Others may stand on the waypoint, or crowd round it.
    let range = match review.progress().stalled > STALL_ON_STANDING {
        true => claim_range(order, squad.reach, radius),
        false => greater(PASSING_RANGE * radius, 2.0 * review.stride()),
    };
    let next =
        order.plan.as_ref().filter(|_| remaining <= range).map(|plan| plan.next_leg(squad.leg));
    next.map(|leg| review.world.change_leg(row, leg)).is_some()
}

/// For an agent whose leg ends at a waypoint. `None` if it cannot see its own point beside that.
pub(super) fn way_past(review: &Review) -> Option<Way> {
    let (world, position) = (&*review.world, review.circle().position);
    let waypoint = position_of(world.agents.units, world.waypoint(review.row)?);
    let (aim, space) = (waypoint + world.stations[review.slot.index()], world.space(review.row));
    let way = Way::towards(position, aim, 0.0);
    let is_clear = space.fits(aim.as_dvec2())
        && is_in_sight(&space, aim, waypoint)
        && is_in_sight(&space, position, aim);
    is_clear.then_some(Way { steady_for: way.remaining / 4.0, ..way })
}

/// A formation goes on to its next leg before its members have passed the waypoint. For one who has
/// yet to, this is the length of that leg.
pub(super) fn missed_length(world: &World, row: usize, march: &March) -> Option<f32> {
    let (plan, leg) = (world.order(row).plan.as_ref()?, world.squad(row).leg);
    let after = plan.beyond.get(leg as usize + 1).copied().unwrap_or(0.0);
    (march.leg != leg && plan.waypoint(leg).is_some()).then(|| plan.beyond[leg as usize] - after)
}

/// Where a member of a formation is, and its station, against a waypoint that it has yet to pass.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub waypoint: Vec2,
    /// As near as the formation's flank comes.
    pub is_near: bool,
    pub has_station_passed: bool,
}

impl Passage {
    /// `None` unless the formation has gone on to a later leg than the member.
    pub fn of(world: &World, row: usize, march: &March, scale: &Scale) -> Option<Self> {
        let length = missed_length(world, row, march).filter(|_| march.is_planned())?;
        let (agents, circle) = (&world.agents, world.agents.circles[row]);
        let waypoint = position_of(agents.units, world.waypoint(row)?);
        // It cuts a corner by up to half of what it looks ahead.
        let stride = scale.stride(agents.drives[row].speed);
        let cut = 0.5 * stride * closing_time(circle.radius, stride);
        let range = march.extent.length() + greater(cut, PASSING_RANGE * circle.radius);
        let station = world.stations[agents.ranks[row].slot.index()];
        Some(Self {
            waypoint,
            is_near: circle.position.distance(waypoint) <= range,
            has_station_passed: march.remaining(station) < length,
        })
    }

    /// The straight way to its station would leave the waypoint out.
    pub fn is_astray(self) -> bool {
        self.has_station_passed && !self.is_near
    }
}

/// For a member of a formation. `on_route` is what is left of its leg, if it follows its own route.
pub(super) fn pass_in_formation(
    review: &mut Review,
    passage: Option<Passage>,
    on_route: Option<f32>,
) {
    let (space, position) = (review.world.space(review.row), review.circle().position);
    let has_passed = passage.is_some_and(|Passage { waypoint, is_near, has_station_passed }| {
        is_near && (has_station_passed || is_in_sight(&space, position, waypoint))
    });
    let offset = review.world.stations[review.slot.index()].abs().max_element();
    if let Some(left) = if has_passed { Some(0.0) } else { on_route } {
        pass_if_near(review, left - offset);
    }
}
