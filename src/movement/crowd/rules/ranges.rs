//! Approaching a target, or chasing one.
//!
//! An agent arrives as soon as it is in range. If others stand where it would, it takes the nearest
//! free place on the ring, and goes to that round the outside of them. With none, it waits behind them.

use super::arrival::{self, arrive, take_place, towards_place};
use super::paths::is_in_sight;
use super::places::change_place;
use super::review::{Review, Way};
use super::swaps::swap_places;
use crate::movement::crowd::orders::{Manoeuvre, Ring};
use crate::movement::crowd::settings::{
    ARRIVAL_IN_RANGE, BYPASS_TRIES, HIDDEN_PLACE, MAX_REVIEW_INTERVAL, MAX_RING_PLACES,
    RING_CLAIM_RANGE, RING_LANE, RING_SNAP, RING_SPACING, SLOWING_DISTANCE, STALL_ON_RING,
    STALL_ON_STANDING, STALL_ON_WALKER,
};
use crate::movement::crowd::storage::{Circle, Entry, Flags, Slot, Task};
use crate::movement::crowd::world::OVERLAP;
use crate::support::counting_sort::sort_keys;
use crate::support::float::{greater, lesser};
use glam::Vec2;

pub(super) enum Approach {
    Way(Way),
    /// It has arrived, or waits.
    Stands,
    /// It is to follow its route.
    Far,
}

/// What a search of the ring found.
enum Room {
    At(Vec2),
    /// Agents are on every place that it could walk to.
    Full,
    /// Walls keep it from all.
    OutOfReach,
}

/// From so far out of range, an agent takes a place.
#[inline(always)]
pub(crate) fn ring_claim_range(radius: f32) -> f32 {
    RING_CLAIM_RANGE * radius + 2.0
}

/// For an agent on its last leg, that has not arrived.
pub(super) fn approach(review: &mut Review, ring: Ring) -> Approach {
    let (circle, record) = (review.circle(), *review.world.agents.record(review.slot));
    let shortfall = ring.shortfall(circle.position, circle.radius);
    // It goes a little further, if it can, so that a nudge in this very step does not put it out.
    let is_under_way =
        circle.flags.any(Flags::WALKING) && review.progress().stalled < STALL_ON_WALKER;
    if shortfall <= if is_under_way { -0.5 * ring.margin_for(circle.radius) } else { 0.0 } {
        stand_in_range(review, ring);
        arrive(review);
        review.set(Flags::IN_RANGE, true);
        // It shuffles on to its place, or the ring would have no room for the last.
        if !arrival::is_there(review) {
            review.wait(1);
            review.set(Flags::RETURNING, true);
        }
        return Approach::Stands;
    } else if record.has_place && record.is_short {
        return Approach::Far;
    }
    let offset = ring.offset_for(circle.radius);
    let is_on_ring = |place: Vec2| {
        ring.shortfall(place, circle.radius) < -0.75 * ring.margin_for(circle.radius)
            && ring.nearest(place, offset).distance(place) < circle.radius
    };
    if record.has_place && !is_on_ring(record.place) {
        review.world.set_off(review.slot);
    }
    let is_near =
        shortfall < ring_claim_range(circle.radius) && !review.world.is_blocked(review.row);
    let nearest = ring.nearest(circle.position, offset);
    let tries = review.manoeuvre().stall.map_or(0, |stall| stall.tries);
    let has_failed = match is_lining_up(review) {
        true => review.progress().stalled > STALL_ON_RING || tries > 8 * BYPASS_TRIES,
        false => tries > 2 * BYPASS_TRIES,
    };
    let wants_place = has_failed
        || !review.world.agents.record(review.slot).has_place && is_taken_near(review, nearest);
    if is_near
        && wants_place
        && let Room::Full = take_nearest(review, ring)
    {
        let is_held_up = circle.flags.any(Flags::BY_STANDING | Flags::WAITING)
            || review.progress().stalled > STALL_ON_STANDING;
        if shortfall < (RING_LANE + 2.0) * circle.radius || is_held_up {
            wait_for_room(review);
            return Approach::Stands;
        }
    }
    let aim = nearest + lead(review);
    let way = match review.world.agents.record(review.slot).has_place {
        true => way_to_place(review, ring),
        false => is_in_sight(&review.world.space(review.row), circle.position, nearest)
            // It is to come into range at speed, so that those behind it need not brake.
            .then(|| Way::towards(circle.position, aim, SLOWING_DISTANCE * circle.radius)),
    };
    way.map_or(Approach::Far, |way| Approach::Way(watchful(way, shortfall)))
}

/// How far its target goes in this step. Without that, a chaser would end each step out of range.
fn lead(review: &Review) -> Vec2 {
    let agents = &review.world.agents;
    let target = agents.find_row(agents.kind(review.row).quarry);
    target.map_or(Vec2::ZERO, |row| agents.motions[row].velocity * review.scale.to_stride)
}

/// Whether an agent is so near to its place that it needs no way round anyone.
pub(super) fn is_lining_up(review: &Review) -> bool {
    let (circle, record) = (review.circle(), review.world.agents.record(review.slot));
    record.has_place && record.place.distance(circle.position) < 1.5 * RING_LANE * circle.radius
}

/// Whether someone stands on the ring near a point. Until then nobody need take a place, or go
/// round: creeps that leave as they arrive never do.
fn is_taken_near(review: &Review, point: Vec2) -> bool {
    let (world, agents) = (&*review.world, &review.world.agents);
    let stands = &mut |other: &Entry| {
        agents.record(other.owner).task == Task::Arrived
            && agents.meet(review.row, agents.row(other.owner))
    };
    world.places.any_near(point, 2.0 * RING_LANE * review.circle().radius, stands)
        || world.is_obstructed(review.row, point)
}

/// The same way, with its next review in time for coming into range.
pub(super) fn watchful(way: Way, shortfall: f32) -> Way {
    Way { steady_for: lesser(way.steady_for, shortfall / 4.0), ..way }
}

/// For one whose route is nearly at its end. It takes a place on the ring, or else stops short.
pub(super) fn end_route(review: &mut Review, ring: Ring) {
    let Circle { position, radius, .. } = review.circle();
    let nearest = ring.nearest(position, ring.offset_for(radius));
    // A route that ends in range needs no place.
    let ends_in_range = ring.shortfall(review.world.goal_of(review.row), radius) <= 0.0
        && !is_taken_near(review, nearest);
    if ends_in_range && review.progress().stalled <= STALL_ON_STANDING {
        return;
    }
    match take_nearest(review, ring) {
        Room::OutOfReach if take_place(review) => {
            review.world.agents.record_mut(review.slot).is_short = true
        }
        Room::Full if review.circle().flags.any(Flags::BY_STANDING) => wait_for_room(review),
        _ => {}
    }
}

pub(super) fn wait_for_room(review: &mut Review) {
    review.world.forget_way(review.row);
    review.wait(MAX_REVIEW_INTERVAL);
    review.set(Flags::WAITS_FOR_ROOM, true);
}

fn way_to_place(review: &mut Review, ring: Ring) -> Option<Way> {
    if let Some(blocker) = review.world.agents.find_row(review.progress().blocker) {
        swap_places(review, blocker);
    }
    let Some(direct) = towards_place(review) else {
        review.world.set_off(review.slot);
        return None;
    };
    review.set(Flags::SETTLING, true);
    let manoeuvre = review.manoeuvre();
    if manoeuvre.detour.is_some()
        && is_lining_up(review)
        && manoeuvre.stall.is_none_or(|stall| stall.demands == 0)
    {
        review.set_manoeuvre(Manoeuvre { detour: None, ..manoeuvre });
    }
    Some(
        way_round(review, ring).map_or(direct, |way| Way {
            remaining: greater(direct.remaining, way.remaining),
            ..way
        }),
    )
}

/// Along the lane outside the ring, and in from that. `None` if it can go straight to its place.
fn way_round(review: &Review, ring: Ring) -> Option<Way> {
    let (circle, place) = (review.circle(), review.world.agents.record(review.slot).place);
    let (inward, to_place) = (ring.to_target(place).normalize_or_zero(), place - circle.position);
    let aside = to_place.perp_dot(inward).abs();
    if review.world.order(review.row).placed < 2 {
        return None;
    } else if is_lining_up(review) && to_place.dot(inward) > -0.5 * circle.radius {
        // A gap in the ring is only just wide enough, so it lines up with that, and slows down.
        let depth =
            if aside > circle.radius { RING_LANE * circle.radius } else { to_place.dot(inward) };
        let aim = place - inward * lesser(3.0 * aside, greater(depth, 0.0));
        let way = Way::towards(circle.position, aim, aim.distance(place));
        let most = lesser(
            0.5 * circle.radius,
            review.stride() * (0.2 + 0.4 * way.remaining / circle.radius),
        );
        let way = Way { straight_for: lesser(way.straight_for, most), ..way };
        return review
            .world
            .bare_space(review.row)
            .is_clear(circle.position.as_dvec2(), aim.as_dvec2())
            .then_some(way);
    } else if to_place.dot(inward) > aside {
        return None;
    }
    let lane = ring.offset_for(circle.radius) + RING_LANE * circle.radius;
    let (entry, exit) = (ring.nearest(circle.position, lane), ring.nearest(place, lane));
    let clockwise = ring.to_target(circle.position).normalize_or_zero().perp();
    let along = if ring.is_clockwise(circle.position, place) { clockwise } else { -clockwise };
    let ahead = lesser(
        3.0 * circle.radius + lesser(entry.distance(circle.position), lane),
        entry.distance(exit),
    );
    let aim = ring.nearest(entry + along * ahead, lane);
    let way = Way::towards(circle.position, aim, aim.distance(place));
    is_in_sight(&review.world.space(review.row), circle.position, aim).then_some(way)
}

/// The places that the ring has for an agent. One who has company keeps to a lattice, so that the
/// ring fills with no gaps. With a fineness over 1, there are places between those.
fn places(review: &Review, ring: Ring, fineness: usize) -> impl Iterator<Item = Vec2> + use<> {
    let (circle, world) = (review.circle(), &*review.world);
    let offset = ring.offset_for(circle.radius);
    // Round a tight corner a chord is shorter than its arc, so they are spaced on a smaller curve.
    let inner = (offset * offset - 0.4 * circle.radius * circle.radius).sqrt();
    let fitting = (ring.length(inner) / (RING_SPACING * circle.radius)) as usize;
    let count = (fineness * fitting).clamp(1, MAX_RING_PLACES);
    let is_alone = world.order(review.row).members == 1 || world.shares_places(review.row);
    let nearest = (is_alone || fitting > count).then(|| ring.nearest(circle.position, offset));
    let gap = ring.length(inner) / count as f32;
    nearest
        .into_iter()
        .chain((0..count).map(move |nth| ring.nearest(ring.at(inner, gap * nth as f32), offset)))
}

/// Whether the agent may have a place. One who is on its way there, and much further off, must then
/// take another.
fn may_take(review: &Review, place: Vec2, lead: f32) -> bool {
    let (world, circle) = (&*review.world, review.circle());
    let agents = &world.agents;
    let keeps = |other: &Entry| {
        let row = agents.row(other.owner);
        let is_behind = agents.record(other.owner).task == Task::Moving
            && agents.circles[row].position.distance(other.position)
                > circle.position.distance(place) + lead;
        let is_other = other.owner != review.slot && other.owner != agents.kind(review.row).quarry;
        is_other && agents.meet(row, review.row) && !is_behind
    };
    !world.places.any_near(place, OVERLAP * circle.radius, &mut |other| keeps(other))
        && !world.is_obstructed(review.row, place)
}

/// One that has a place has failed to get there, and takes another.
fn take_nearest(review: &mut Review, ring: Ring) -> Room {
    let (world, circle) = (&*review.world, review.circle());
    let record = world.agents.record(review.slot);
    let given_up = record.has_place.then_some(record.place);
    let (space, bare) = (world.space(review.row), world.bare_space(review.row));
    let component = |at: Vec2| bare.blocks.component_of(bare.block_near(at.as_dvec2())?);
    let (own, mut room, mut least, mut work) =
        (component(circle.position), Room::OutOfReach, f32::INFINITY, 0);
    // Round a target that has moved, those who stand are off the lattice.
    let (lattice, between) = (
        places(review, ring, 1).map(|place| (place, false)),
        places(review, ring, 4).map(|place| (place, true)),
    );
    let mut is_on_lattice = false;
    for (nth, (place, is_between)) in lattice.chain(between).enumerate() {
        is_on_lattice |= !is_between && least < f32::INFINITY;
        if is_between && is_on_lattice {
            break;
        }
        let distance = place.distance(circle.position);
        work += 1;
        if distance >= least || !bare.fits(place.as_dvec2()) || component(place) != own {
            continue;
        } else if given_up.is_some_and(|at| at.distance(place) < circle.radius)
            || !may_take(review, place, 2.0 * circle.radius)
        {
            room = if let Room::OutOfReach = room { Room::Full } else { room };
            continue;
        }
        let cost = if is_in_sight(&space, circle.position, place) {
            distance
        } else {
            HIDDEN_PLACE * distance
        };
        (room, least) = if cost < least { (Room::At(place), cost) } else { (room, least) };
        // No place is nearer than the one straight ahead.
        if nth == 0
            && least <= ring.shortfall(circle.position, circle.radius) + circle.radius
            && world.order(review.row).members == 1
        {
            break;
        }
    }
    review.budget.local -= work;
    if given_up.is_some() {
        review.world.forget_way(review.row);
    }
    match room {
        Room::At(place) => take(review, place),
        _ => review.world.set_off(review.slot),
    }
    room
}

/// For an agent that is in range. It stays where it is, unless a place of the lattice is a step away.
pub(super) fn stand_in_range(review: &mut Review, ring: Ring) {
    let (world, circle) = (&*review.world, review.circle());
    let space = world.bare_space(review.row);
    let is_good = |&place: &Vec2| {
        place.distance(circle.position) < RING_SNAP * circle.radius
            && space.is_clear(circle.position.as_dvec2(), place.as_dvec2())
            && may_take(review, place, 0.0)
    };
    let has_company = world.order(review.row).members > 1 && !world.shares_places(review.row);
    let lattice =
        places(review, ring, 1).take(if has_company { usize::MAX } else { 0 }).filter(is_good);
    let nearest = lattice.min_by_key(|place| place.distance_squared(circle.position).to_bits());
    take(review, nearest.unwrap_or(circle.position));
}

/// Whoever was on its way there takes another.
fn take(review: &mut Review, place: Vec2) {
    let (agents, mut ousted) = (&review.world.agents, std::mem::take(&mut review.tools.keys));
    ousted.clear();
    review.world.places.for_each_near(place, OVERLAP * review.circle().radius, |other| {
        let is_coming =
            other.owner != review.slot && agents.record(other.owner).task == Task::Moving;
        if is_coming && agents.meet(review.row, agents.row(other.owner)) {
            ousted.push(other.owner.0.into());
        }
    });
    sort_keys(&mut ousted);
    ousted.iter().for_each(|&owner| review.world.set_off(Slot(owner as u32)));
    review.tools.keys = ousted;
    review.world.agents.record_mut(review.slot).is_short = false;
    change_place(review.world, review.row, place);
}

/// Has one who stands in range, and is in the agent's way, go exactly to its own place.
pub(super) fn ask_for_room(review: &mut Review, other: usize) {
    let agents = &review.world.agents;
    let (circle, slot) = (agents.circles[other], agents.ranks[other].slot);
    let is_off = circle.position.distance(agents.record(slot).place)
        > 2.0 * ARRIVAL_IN_RANGE * circle.radius;
    if is_off && circle.flags.any(Flags::IN_RANGE) {
        review.of(slot).set(Flags::RETURNING, true);
    }
}

/// How far out of its way one who is in range may be sent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Walk {
    Straight,
    RoundWalls,
}

/// Those in range may shut the only way to the agent's place. One of them then goes on to that, and
/// leaves it its own. Returns whether the other does.
pub(super) fn move_up(review: &mut Review, other: usize, walk: Walk) -> bool {
    let (world, agents) = (&*review.world, &review.world.agents);
    let ([own, its], slot) = ([review.circle(), agents.circles[other]], agents.ranks[other].slot);
    let (record, vacated) = (agents.record(review.slot), agents.record(slot).place);
    let place = record.place;
    let moves = record.has_place
        && its.flags.any(Flags::IN_RANGE)
        && !its.flags.any(Flags::OBSTACLE)
        && (agents.ranks[other].order, its.radius) == (agents.ranks[review.row].order, own.radius)
        && (walk == Walk::RoundWalls
            || world.bare_space(other).is_clear(its.position.as_dvec2(), place.as_dvec2()));
    if moves {
        review.world.forget_way(review.row);
        change_place(review.world, review.row, vacated);
        change_place(review.world, other, place);
        review.of(slot).set(Flags::RETURNING, true);
    }
    moves
}

/// For one that has arrived. Returns false if it has set off again, since its target has moved.
pub(super) fn keep_range(review: &mut Review, ring: Ring) -> bool {
    let (circle, record) = (review.circle(), *review.world.agents.record(review.slot));
    let [is_in_range, is_place_in_range] =
        [circle.position, record.place].map(|at| ring.shortfall(at, circle.radius) <= 0.0);
    let is_stuck = review.progress().stalled > STALL_ON_STANDING;
    match (is_in_range, is_place_in_range) {
        (true, false) => stand_in_range(review, ring),
        (false, _) if record.is_short => {}
        (false, false) => review.world.set_off(review.slot),
        (false, true) if is_stuck => review.world.set_off(review.slot),
        (false, true) => review.set(Flags::RETURNING, true),
        (true, true) if is_stuck => take(review, circle.position),
        (true, true) => {}
    }
    review.world.agents.record(review.slot).task == Task::Arrived
}
