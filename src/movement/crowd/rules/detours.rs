//! Leaving one's way for a moment: to go round something, or to let another by.

use super::review::{Review, Way};
use super::short_path::{SOLID, ShortPath, Target};
use super::trace::{project, trace};
use crate::grid::Rect;
use crate::movement::crowd::orders::{Detour, Manoeuvre, Purpose, Stall, Waypoints};
use crate::movement::crowd::settings::{
    DETOUR_TIME, DODGE_CLEARANCE, MAX_BACKING, MAX_WAIT, PUSHING_WEIGHT, SLOWER, STALL_ON_WALL,
    WAIT_INTERVAL,
};
use crate::movement::crowd::storage::{Agents, Flags, OrderSlot, Progress, Slot, Task};
use crate::movement::nav_grid::ConfigSpace;
use crate::support::float::{greater, lesser};
use glam::Vec2;

/// Whom a bypass goes round, besides obstacles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    Obstacles,
    /// Those who have arrived. Getting nearer will do.
    Settled,
    /// Those who stand or are stalled.
    Standing,
    /// Those who are slower. Getting nearer will do.
    Slower,
}

/// Takes a bypass if the agent has one, and otherwise its way.
pub(super) fn walk(review: &mut Review, way: Way) {
    let mut manoeuvre = review.manoeuvre();
    let bypass = manoeuvre.detour.as_mut().and_then(|detour| advance(review, detour));
    if manoeuvre.detour.is_some() {
        manoeuvre.detour = manoeuvre.detour.filter(|_| bypass.is_some());
        review.set_manoeuvre(manoeuvre);
    }
    // Its place may be right beside dear ground.
    review.set(Flags::KEEPS_OFF_DEAR, bypass.is_none() && way.remaining > 1.0);
    review.walk(bypass.map_or(way, |bypass| Way {
        remaining: greater(way.remaining, bypass.straight_for),
        ..bypass
    }));
}

/// The way to the next waypoint. `None` at the end, and when the time is up.
fn advance(review: &Review, detour: &mut Detour) -> Option<Way> {
    let (circle, stride) = (review.circle(), review.stride());
    let spacing = ShortPath::spacing_for(circle.radius);
    loop {
        let (&next, rest) = detour
            .waypoints
            .as_slice()
            .split_first()
            .filter(|_| review.world.time < detour.until)?;
        let is_past = rest.first().is_some_and(|&after| {
            (circle.position - next).dot(after - next) > 0.0
                && next.distance(circle.position) < 2.0 * circle.radius
        });
        let is_stop = rest.is_empty() && matches!(detour.purpose, Purpose::GiveWay { .. });
        let near = if is_stop { 0.3 * spacing } else { greater(spacing, 0.7 * stride) };
        if next.distance(circle.position) > near && !is_past {
            let way = Way::towards(circle.position, next, 0.0);
            return Some(Way { steady_for: lesser(way.steady_for, circle.radius), ..way });
        }
        detour.waypoints.pop_front();
    }
}

/// Acts for an agent that is letting another by, and returns whether it still is.
pub(super) fn give_way(review: &mut Review) -> bool {
    let mut manoeuvre = review.manoeuvre();
    let Some(mut detour @ Detour { purpose: Purpose::GiveWay { to, passed_at }, .. }) =
        manoeuvre.detour
    else {
        return false;
    };
    let agents = &review.world.agents;
    let is_coming = agents.find_row(to).is_some_and(|row| {
        let flags = agents.circles[row].flags;
        // What it has left to walk says nothing if its goal moves.
        let has_left = || {
            let (own, other) = (review.circle(), agents.circles[row]);
            let away = other.position - own.position;
            let order = review.world.book.get(agents.ranks[row].order);
            order.is_some_and(|order| order.moved_at.is_some() || order.plan.is_some())
                && away.dot(agents.heading(row)) > 2.0 * (own.radius + other.radius)
        };
        flags.any(Flags::WALKING)
            && !has_left()
            && (flags.any(Flags::STEERED) || agents.ranks[row].remaining > passed_at)
    });
    let (way, is_on) =
        (advance(review, &mut detour), is_coming && review.world.time < detour.until);
    manoeuvre.detour = Some(detour).filter(|_| is_on);
    // Its own stall goes on meanwhile, and must not be forgotten.
    manoeuvre.stall = manoeuvre
        .stall
        .map(|stall| Stall { next_try: greater(stall.next_try, review.world.time), ..stall });
    review.set_manoeuvre(manoeuvre);
    let is_moving = review.world.agents.record(review.slot).task == Task::Moving;
    match way {
        _ if !is_on && is_moving => {
            review.set(Flags::GIVING_WAY, false);
            return false;
        }
        _ if !is_on => review.stand(),
        Some(way) => {
            let remaining = greater(
                review.world.agents.ranks[review.row].remaining,
                way.remaining + 2.0 * review.circle().radius,
            );
            review.walk(Way { remaining, ..way });
            review.set(Flags::GIVING_WAY, true);
            review.set(Flags::KEEPS_OFF_DEAR | Flags::SETTLING | Flags::RETURNING, false);
        }
        None => review.wait(WAIT_INTERVAL),
    }
    true
}

/// Fills the grid for a search by the agent under review. `weigh` gives another's weight, and a
/// factor on how far to keep from it.
fn survey(review: &mut Review, middle: Vec2, weigh: &dyn Fn(&Agents, usize) -> (u8, f32)) {
    let (circle, agents) = (review.circle(), &review.world.agents);
    let search = review.tools.short_path.get_or_insert_default();
    search.begin(circle.position, circle.radius, middle);
    agents.for_each_near(
        middle,
        1.3 * ShortPath::reach_for(circle.radius) + circle.radius,
        &mut |row| {
            if row == review.row || !agents.meet(row, review.row) {
                return;
            }
            let other = agents.circles[row];
            let both = other.radius + circle.radius;
            if other.flags.any(Flags::OBSTACLE) || agents.blocks(row, review.row) {
                search.add_obstacle(other.position, both);
            } else if let (weight @ 1.., clearance) = weigh(agents, row) {
                search.add_disc(other.position, both * clearance, weight);
            }
        },
    );
}

fn search(review: &mut Review, target: &Target) -> Option<Waypoints> {
    let search = review.tools.short_path.get_or_insert_default();
    let waypoints = search.search(&review.world.bare_space(review.row), target);
    review.budget.local -= search.work;
    waypoints
}

fn length_from(start: Vec2, waypoints: &Waypoints) -> f32 {
    waypoints
        .as_slice()
        .iter()
        .fold((start, 0.0), |(from, sum), &to| (to, sum + from.distance(to)))
        .1
}

fn begin(review: &mut Review, waypoints: Waypoints, purpose: Purpose, more_time: f32) {
    let circle = review.circle();
    let length = length_from(circle.position, &waypoints);
    let until =
        review.after(DETOUR_TIME + more_time + 2.0 * length / greater(circle.radius, 0.125));
    review.set_manoeuvre(Manoeuvre {
        detour: Some(Detour { waypoints, purpose, until }),
        waits_behind: None,
        ..review.manoeuvre()
    });
    review.world.agents.progress[review.row] = Progress::FRESH;
}

/// Searches for a short path to further along the agent's way. Returns whether it found one.
pub(super) fn bypass(review: &mut Review, round: Round) -> bool {
    let (circle, mut line) = (review.circle(), std::mem::take(&mut review.tools.trace));
    let reach = ShortPath::reach_for(circle.radius);
    line.clear();
    trace(review.world, review.row, 1.2 * reach, &mut line);
    let (aim, speed) = (line[line.len() - 1], review.world.agents.drives[review.row].speed);
    let (length, spacing) = (project(&line, aim).1, ShortPath::spacing_for(circle.radius));

    survey(review, circle.position.move_towards(aim, 0.4 * reach), &|agents, row| {
        let flags = agents.circles[row].flags;
        match round {
            Round::Settled if flags.any(Flags::SETTLED) => (SOLID, 1.0),
            Round::Standing
                if !flags.any(Flags::WALKING) || agents.progress[row].stalled > STALL_ON_WALL =>
            {
                (SOLID, 1.0)
            }
            Round::Slower if agents.drives[row].speed < SLOWER * speed => (SOLID, DODGE_CLEARANCE),
            _ => (0, 0.0),
        }
    });
    let least_along = if length < reach { length - spacing } else { 0.7 * length };
    let accepts = |position: Vec2| {
        position.distance(aim) < 0.4 * reach + spacing && {
            let (aside, along) = project(&line, position);
            aside < spacing && along >= least_along
        }
    };
    let is_gain_enough = matches!(round, Round::Settled | Round::Slower);
    let least_gain = if is_gain_enough { 3.0 * circle.radius } else { f32::INFINITY };
    let waypoints = search(review, &Target { accepts: &accepts, aim: Some(aim), least_gain });
    review.tools.trace = line;
    waypoints.map(|waypoints| begin(review, waypoints, Purpose::Bypass, 0.0)).is_some()
}

/// Whether a free square of more than this width reaches to within `range` of a position.
pub(super) fn has_room(space: &ConfigSpace, position: Vec2, width: f32, range: f32) -> bool {
    let Some(block) = space.block_near(position.as_dvec2()) else { return false };
    let more = (width as i32 + 1 - space.blocks.width).max(0);
    let corners = Rect::of(block).including(block.stepped(4, -more)).grown(range as i32);
    corners.coords().any(|corner| {
        Rect::of(corner).including(corner.stepped(4, more)).coords().all(|at| space.is_free(at))
    })
}

/// Has another agent take the shortest step out of the way of the one under review, and of whoever
/// that is letting by. Returns whether it found one.
pub(super) fn ask_for_way(review: &mut Review, other: Slot) -> bool {
    let (agents, row) = (&review.world.agents, review.world.agents.row(other));
    if agents.circles[row].flags.any(Flags::IN_RANGE)
        && agents.ranks[row].order == agents.ranks[review.row].order
    {
        return false;
    }
    let mut line = std::mem::take(&mut review.tools.trace);
    let first =
        review.manoeuvre().gives_way_to().and_then(|to| agents.find_row(to)).unwrap_or(review.row);
    let (asker, circle) = (review.row, agents.circles[agents.row(other)]);
    let length = 2.0 * ShortPath::reach_for(circle.radius) + agents.circles[first].radius;
    line.clear();
    trace(review.world, first, length, &mut line);
    let split = line.len();
    trace(review.world, asker, if first == asker { 0.0 } else { length }, &mut line);
    let lines = [(&line[..split], first), (&line[split..], asker)];
    let lines =
        lines.map(|(line, row)| (line, (agents.circles[row].radius + circle.radius) * 1.05));
    let (to, remaining) = (agents.ranks[first].slot, agents.ranks[first].remaining);
    let comes_back = agents.ranks[agents.row(other)].order != OrderSlot::NONE;
    let end = Some(line[split - 1]).filter(|_| {
        comes_back && remaining < length && !agents.circles[first].flags.any(Flags::STEERED)
    });

    // From beyond where the first is to stand, the other would have to pass that one again.
    let both = agents.circles[first].radius + circle.radius;
    let is_cornered = |end: Vec2| {
        end.distance(circle.position) < 1.2 * both
            && !has_room(&review.world.bare_space(first), end, 2.0 * both, 0.0)
    };
    if end.is_some_and(is_cornered) {
        review.tools.trace = line;
        return false;
    }
    // One who is wedged in must push the asker back to get out.
    let has_failed = review.manoeuvre().stall.is_some_and(|stall| stall.demands > 3);
    let (radius_time, clearance) = (review.radius_time(), if has_failed { 0.65 } else { 0.9 });
    let review = &mut review.of(other);
    survey(review, circle.position, &|_, row| {
        if row == asker || row == first { (SOLID, clearance) } else { (PUSHING_WEIGHT, 0.85) }
    });
    if let (Some(end), Some(search)) = (end, &mut review.tools.short_path) {
        search.add_disc(end, both, SOLID);
    }
    let accepts = |position: Vec2| {
        lines.iter().all(|&(line, clearance)| project(line, position).0 >= clearance)
    };
    let waypoints =
        search(review, &Target { accepts: &accepts, aim: None, least_gain: f32::INFINITY });
    let longest = MAX_BACKING * circle.radius + lines[0].1;
    let waypoints = waypoints.filter(|waypoints| length_from(circle.position, waypoints) < longest);
    if let Some(&spot) = waypoints.as_ref().and_then(|waypoints| waypoints.as_slice().last()) {
        let longest_wait = MAX_WAIT * greater(0.5 * radius_time / review.radius_time(), 1.0);
        let passed_at = remaining - project(lines[0].0, spot).1 - 0.5 * lines[0].1;
        begin(
            review,
            waypoints.unwrap_or_default(),
            Purpose::GiveWay { to, passed_at },
            longest_wait,
        );
        review.set_manoeuvre(Manoeuvre { squeezes_until: None, ..review.manoeuvre() });
    }
    review.tools.trace = line;
    waypoints.is_some()
}
