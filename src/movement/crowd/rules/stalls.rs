//! Nobody is stuck for good.
//!
//! One who merely queues does nothing. Otherwise it acts on whatever holds it up. It searches a short
//! path round that, or has it give way. Where obstacles shut every way it waits. Last, in a passage
//! with no room for two, it squeezes past.

use super::detours::{self, Round};
use super::latecomers;
use super::places::is_at_place;
use super::review::Review;
use super::trace::{samples, trace};
use crate::movement::crowd::orders::{Manoeuvre, Stall};
use crate::movement::crowd::settings::{
    FIRST_TRIES, HEADWAY, HEAVY, IN_FRONT, LONGEST_CYCLE, MAX_CRAMPED_DEMANDS, MAX_DEMANDS,
    MAX_REVIEW_INTERVAL, PATIENCE_WITH_SETTLED, PATIENCE_WITH_SMALL, QUEUE_TIME, RETRY_TIME,
    ROOM_RANGE, SAME_WAY, SLOWER, STALL_MEMORY, STALL_ON_OPPONENT, STALL_ON_SHOVING,
    STALL_ON_STANDING, STALL_ON_WALKER, STALL_ON_WALL, STANDOFF_STEPS,
};
use crate::movement::crowd::storage::{Agents, Flags, OrderSlot, Slot};
use crate::support::counting_sort::sort_keys;

/// What holds an agent up. Each has the other's row.
#[derive(Clone, Copy)]
enum Hindrance {
    Wall,
    Obstacle(usize),
    /// One who has arrived, and is not to be moved.
    Settled(usize),
    Standing(usize),
    Slower,
    /// A stalled walker that cannot get on until this agent does.
    Deadlock(usize),
}

pub(super) fn resolve(review: &mut Review) {
    if !review.circle().flags.any(Flags::WALKING) {
        return;
    }
    let (mut manoeuvre, remaining) =
        (review.manoeuvre(), review.world.agents.ranks[review.row].remaining);
    let (is_steered, time) = (review.circle().flags.any(Flags::STEERED), review.world.time);
    if review.progress().stalled > QUEUE_TIME && !is_steered {
        let radius_time = review.radius_time();
        review
            .world
            .queues
            .note_stall(review.world.agents.circles[review.row].position, radius_time);
    }
    let hindrance = hindrance(review);
    if manoeuvre.is_over() && hindrance.is_none() {
        return;
    }
    let is_left_behind = |stall: &Stall| {
        // One that is shut out of its place may be a long way round, and must not start afresh.
        let may_forget = manoeuvre.detour.is_none() && !review.circle().flags.any(Flags::SETTLING);
        let is_forgotten = may_forget && review.after(-STALL_MEMORY) > stall.next_try;
        is_forgotten || remaining < stall.remaining - HEADWAY * review.circle().radius
    };
    manoeuvre.stall = manoeuvre.stall.filter(|stall| !is_left_behind(stall));
    if manoeuvre.squeezes_until.is_some_and(|until| until < time) {
        manoeuvre.squeezes_until = overlapped(review).then(|| review.after(1.0));
    }
    let mut stall =
        manoeuvre.stall.unwrap_or(Stall { remaining, next_try: time, tries: 0, demands: 0 });
    let hindrance =
        hindrance.filter(|_| time >= stall.next_try && review.budget.allows(review.budget.local));
    if let Some(hindrance) = hindrance {
        let factor = match hindrance {
            Hindrance::Deadlock(other) => patience(&review.world.agents, review.row, other),
            Hindrance::Settled(_) => PATIENCE_WITH_SETTLED,
            _ => 1.0,
        };
        (stall.next_try, stall.tries) =
            (review.after(factor * RETRY_TIME), stall.tries.saturating_add(1));
        manoeuvre.stall = Some(stall);
    }
    review.set_manoeuvre(manoeuvre);
    if let Some(hindrance) = hindrance {
        act(review, hindrance, stall);
    }
}

fn hindrance(review: &Review) -> Option<Hindrance> {
    let (agents, row, stalled) = (&review.world.agents, review.row, review.progress().stalled);
    let Some(other) = agents.find_row(review.progress().blocker).filter(|&other| other != row)
    else {
        // One that shoves another along is not held up, but is slow.
        let is_shoving = stalled > STALL_ON_SHOVING && review.circle().flags.any(Flags::CROWDED);
        let ahead = (is_shoving || stalled > STALL_ON_WALL).then(|| in_front(review))?;
        return match ahead {
            Some(other)
                if stalled > STALL_ON_WALL || !agents.circles[other].flags.any(Flags::WALKING) =>
            {
                hindrance_by(review, other)
            }
            _ => (stalled > STALL_ON_WALL).then_some(Hindrance::Wall),
        };
    };
    hindrance_by(review, other)
}

fn hindrance_by(review: &Review, other: usize) -> Option<Hindrance> {
    let (agents, row, stalled) = (&review.world.agents, review.row, review.progress().stalled);
    let (own, flags) = (agents.circles[row].flags, agents.circles[other].flags);
    if flags.any(Flags::OBSTACLE | Flags::BURIED) {
        return (stalled > 0.5 * STALL_ON_STANDING).then_some(Hindrance::Obstacle(other));
    } else if agents.blocks(other, row) {
        let is_stopped =
            !flags.any(Flags::WALKING) || agents.progress[other].stalled > 0.5 * STALL_ON_STANDING;
        return (is_stopped && stalled > 0.5 * STALL_ON_STANDING)
            .then_some(Hindrance::Obstacle(other));
    } else if !flags.any(Flags::WALKING) {
        let is_settled = flags.any(Flags::SETTLED)
            && !own.any(Flags::GIVING_WAY | Flags::STEERED)
            && is_at_place(agents, other);
        return match is_settled && latecomers::settles_beside(review, other) {
            true => (stalled > 0.25 * STALL_ON_STANDING).then_some(Hindrance::Settled(other)),
            false => (stalled > STALL_ON_SHOVING).then_some(Hindrance::Standing(other)),
        };
    }
    let is_stuck = || is_at_place(agents, other) || agents.progress[other].stalled > STALL_ON_WALL;
    if flags.any(Flags::SETTLING) && latecomers::are_gathering(review, other) && is_stuck() {
        return (stalled > STALL_ON_STANDING).then_some(Hindrance::Settled(other));
    }
    let (alignment, is_stalled) = (
        agents.heading(row).dot(agents.heading(other)),
        agents.progress[other].stalled > STALL_ON_STANDING,
    );
    if !is_stalled {
        let is_slower =
            alignment > SAME_WAY && agents.drives[other].speed < SLOWER * agents.drives[row].speed;
        return (is_slower && !own.any(Flags::GIVING_WAY)).then_some(Hindrance::Slower);
    }
    let (is_giving_way, most) = (
        own.any(Flags::GIVING_WAY),
        if is_much_smaller(agents, other, row) { SAME_WAY } else { 0.0 },
    );
    let limit = patience(agents, row, other)
        * if is_giving_way { STALL_ON_STANDING } else { STALL_ON_OPPONENT };
    let is_opposed = agents.ranks[row].order != agents.ranks[other].order && alignment < most;
    let is_locked =
        stalled > limit && (is_opposed || is_giving_way || is_in_cycle(agents, row, other));
    is_locked.then_some(Hindrance::Deadlock(other))
}

/// A factor on how long an agent waits for a walker. With much smaller ones it keeps their time, or
/// more would come than it can ask for way.
fn patience(agents: &Agents, row: usize, other: usize) -> f32 {
    if is_much_smaller(agents, other, row) { PATIENCE_WITH_SMALL } else { 1.0 }
}

fn is_much_smaller(agents: &Agents, row: usize, than: usize) -> bool {
    agents.circles[row].radius < 0.5 * agents.circles[than].radius
}

/// Whether those who hold each other up, from `other` on, come back to this row.
fn is_in_cycle(agents: &Agents, row: usize, other: usize) -> bool {
    let next = |&row: &usize| {
        agents
            .find_row(agents.progress[row].blocker)
            .filter(|_| agents.progress[row].stalled > STALL_ON_STANDING)
    };
    std::iter::successors(next(&other), next).take(LONGEST_CYCLE).any(|reached| reached == row)
}

/// Priority goes by mass between groups and by distance within one, so round a cycle of three or more
/// each may yield to the next. In any cycle, someone has a lower slot than the one in its way.
fn breaks_cycle(agents: &Agents, row: usize, other: usize) -> bool {
    let [own, its] = [row, other].map(|row| agents.ranks[row].slot);
    own < its && agents.progress[other].blocker != own && is_in_cycle(agents, row, other)
}

/// Of those that it nearly touches, the one that is most in its way.
fn in_front(review: &Review) -> Option<usize> {
    let (agents, circle) = (&review.world.agents, review.circle());
    let (heading, mut best) = (agents.heading(review.row), None);
    // With no wall to blame, it is wedged in a gap that it nearly fits.
    let is_wedged =
        review.progress().stalled > STALL_ON_WALL && !review.world.is_by_wall(review.row);
    // If no way round a wall has helped, it is wedged between that and one beside it.
    let has_tried = review.manoeuvre().stall.is_some_and(|stall| stall.tries > 2 * FIRST_TRIES);
    let least = if has_tried {
        -IN_FRONT
    } else if is_wedged {
        0.0
    } else {
        IN_FRONT
    };
    agents.for_each_near(circle.position, 1.6 * circle.radius, &mut |row| {
        let ahead =
            (agents.circles[row].position - circle.position).normalize_or_zero().dot(heading);
        if ahead > least
            && agents.meet(row, review.row)
            && best.is_none_or(|best| (ahead, row) > best)
        {
            best = Some((ahead, row));
        }
    });
    best.map(|(_, row)| row)
}

fn overlapped(review: &Review) -> bool {
    let (agents, circle, mut is_deep) = (&review.world.agents, review.circle(), false);
    agents.for_each_near(circle.position, 0.5 * circle.radius, &mut |row| {
        let is_ahead =
            (agents.circles[row].position - circle.position).dot(agents.heading(review.row)) > 0.0;
        is_deep |= is_ahead && agents.meet(row, review.row);
    });
    is_deep
}

fn act(review: &mut Review, hindrance: Hindrance, stall: Stall) {
    let (flags, is_blocked) = (review.circle().flags, review.world.is_blocked(review.row));
    // The game steers some, and one who gives way has a short path already.
    let may_leave_way = !flags.any(Flags::STEERED | Flags::GIVING_WAY);
    match hindrance {
        Hindrance::Wall if may_leave_way => {
            review.world.trails.remove(review.slot);
            if stall.tries > 1 {
                detours::bypass(review, Round::Obstacles);
            }
            if stall.tries > 2 * FIRST_TRIES {
                latecomers::settle_if_near(review, 0.0);
            }
        }
        Hindrance::Obstacle(other) if may_leave_way => {
            let round =
                if stall.tries.is_multiple_of(2) { Round::Standing } else { Round::Obstacles };
            if stall.tries > 4 * FIRST_TRIES {
                latecomers::settle_if_near(review, 1.0);
            }
            if !detours::bypass(review, round) && stall.tries > 1 {
                if is_blocked {
                    wait_behind(review, other)
                } else if is_standoff(&review.world.agents, review.row, other) {
                    // While it stands it is an obstacle, so the other finds a way round or waits.
                    review.wait(STANDOFF_STEPS)
                } else if stall.tries > 4 * FIRST_TRIES
                    && round == Round::Obstacles
                    && !is_nearly_home(review)
                {
                    // Its route is too coarse to know that it is shut in.
                    wait_behind(review, other);
                    review.set(Flags::WAITS_FOR_ROOM, true)
                } else {
                    latecomers::settle_if_near(review, 1.0)
                }
            }
        }
        Hindrance::Slower if may_leave_way => _ = detours::bypass(review, Round::Slower),
        Hindrance::Settled(other) => {
            let has_dealt_with_it = latecomers::settle_beside(review, other, stall.tries);
            if !has_dealt_with_it {
                get_past(review, other, stall);
            }
        }
        Hindrance::Standing(other) | Hindrance::Deadlock(other)
            if is_blocked && may_leave_way && is_shut_ahead(review, other) =>
        {
            wait_behind(review, other)
        }
        Hindrance::Standing(other) | Hindrance::Deadlock(other)
            if latecomers::are_gathering(review, other) =>
        {
            latecomers::settle_beside(review, other, stall.tries);
        }
        Hindrance::Standing(other) | Hindrance::Deadlock(other) => {
            // One who stands on its place may be hemmed in there.
            if stall.demands > 4 * FIRST_TRIES && flags.any(Flags::SETTLING) {
                latecomers::settle_if_near(review, 0.0);
            }
            get_past(review, other, stall)
        }
        _ => {}
    }
}

/// A formation gives out its places while its stragglers are still far from theirs.
fn is_nearly_home(review: &Review) -> bool {
    let (circle, rank) = (review.circle(), review.world.agents.ranks[review.row]);
    circle.flags.any(Flags::RETURNING)
        || circle.flags.any(Flags::SETTLING) && rank.remaining < HEADWAY * circle.radius
}

/// Whether two walkers block each other, and the first is the one to stand its ground.
fn is_standoff(agents: &Agents, first: usize, second: usize) -> bool {
    agents.circles[second].flags.any(Flags::WALKING)
        && agents.blocks(first, second)
        && has_priority(agents, first, second)
}

/// For one who could be pushed.
fn get_past(review: &mut Review, other: usize, stall: Stall) {
    let (world, own) = (&*review.world, review.circle().flags);
    let (slot, flags) = (world.agents.ranks[other].slot, world.agents.circles[other].flags);
    let is_beneficiary = review.manoeuvre().gives_way_to() == Some(slot);
    let wins = !is_beneficiary
        && (!flags.any(Flags::WALKING)
            || has_priority(&world.agents, review.row, other)
            || stall.tries > 4 * FIRST_TRIES && breaks_cycle(&world.agents, review.row, other));
    if wins {
        let stall = Stall { demands: stall.demands.saturating_add(1), ..stall };
        review.set_manoeuvre(Manoeuvre { stall: Some(stall), ..review.manoeuvre() });
        let range = if stall.demands > MAX_DEMANDS { 0.0 } else { ROOM_RANGE };
        if stall.demands > MAX_CRAMPED_DEMANDS && squeeze(review, other, range) {
            return;
        }
    }
    let may_leave_way = !own.any(Flags::STEERED | Flags::GIVING_WAY);
    if may_leave_way
        && stall.tries.is_multiple_of(FIRST_TRIES)
        && !is_much_smaller(&review.world.agents, other, review.row)
        && detours::bypass(review, Round::Standing)
    {
        return;
    }
    if wins && may_leave_way {
        clear_lane(review, other);
    }
    let is_on_its_way = flags.any(Flags::GIVING_WAY)
        && review.world.agents.progress[other].stalled < STALL_ON_WALKER;
    if !wins || is_on_its_way || flags.any(Flags::STEERED) || detours::ask_for_way(review, slot) {
        return;
    }
    // The other has nowhere to go, so this one backs off, if that is of any use.
    let own_slot = review.slot;
    let backs_off = may_leave_way
        && flags.any(Flags::WALKING)
        && detours::ask_for_way(&mut review.of(slot), own_slot);
    if !backs_off && stall.demands >= FIRST_TRIES {
        squeeze(review, other, ROOM_RANGE);
    }
}

/// Asks the much smaller ones before it for way all at once. One at a time, they would take turns to
/// block it.
fn clear_lane(review: &mut Review, other: usize) {
    let (agents, circle, mut slots) =
        (&review.world.agents, review.circle(), std::mem::take(&mut review.tools.keys));
    let heading = agents.heading(review.row);
    slots.clear();
    agents.for_each_near(
        circle.position + heading * 2.0 * circle.radius,
        1.5 * circle.radius,
        &mut |row| {
            let flags = agents.circles[row].flags;
            let is_oncoming =
                flags.any(Flags::WALKING) && agents.heading(row).dot(heading) < SAME_WAY;
            let may_be_asked = !flags.any(Flags::STEERED | Flags::GIVING_WAY)
                && !agents.blocks(row, review.row)
                && has_priority(agents, review.row, row);
            if row != other
                && is_much_smaller(agents, row, review.row)
                && is_oncoming
                && may_be_asked
                && agents.meet(row, review.row)
            {
                slots.push(agents.ranks[row].slot.0.into());
            }
        },
    );
    sort_keys(&mut slots);
    for &slot in &slots {
        if review.budget.allows(review.budget.local) {
            detours::ask_for_way(review, Slot(slot as u32));
        }
    }
    review.tools.keys = slots;
}

/// Of two walkers that hold each other up, whether the first goes on and the second gives way.
fn has_priority(agents: &Agents, first: usize, second: usize) -> bool {
    let [a, b] = [first, second].map(|row| agents.ranks[row]);
    let standing = |row: usize| {
        let flags = agents.circles[row].flags;
        (flags.any(Flags::STEERED), flags.any(Flags::GIVING_WAY), !flags.any(Flags::RETURNING))
    };
    if agents.blocks(first, second) != agents.blocks(second, first) {
        agents.blocks(first, second)
    } else if standing(first) != standing(second) {
        standing(first) > standing(second)
    } else if (a.mass > HEAVY * b.mass || b.mass > HEAVY * a.mass)
        && (a.order != b.order || a.order == OrderSlot::NONE)
    {
        a.mass > b.mass
    } else {
        (a.remaining, a.slot) < (b.remaining, b.slot)
    }
}

/// Returns false if there is room for the two to pass, within `range` times their radii of its way.
fn squeeze(review: &mut Review, other: usize, range: f32) -> bool {
    let (world, circle) = (&*review.world, review.circle());
    let both = circle.radius + world.agents.circles[other].radius;
    let has_order = world.agents.ranks[review.row].order != OrderSlot::NONE;
    let space = if has_order { world.space(review.row) } else { world.bare_space(review.row) };
    let line = &mut review.tools.trace;
    line.clear();
    trace(world, review.row, 1.5 * both, line);
    let is_narrow = [circle.position]
        .into_iter()
        .chain(samples(line, 0.5))
        .any(|at| !detours::has_room(&space, at, 2.0 * both, range * both));
    if is_narrow {
        let squeezes_until = Some(review.after(2.0 * both / circle.radius));
        review.set_manoeuvre(Manoeuvre { squeezes_until, detour: None, ..review.manoeuvre() });
    }
    is_narrow
}

/// For an agent whose every way is shut: whether the other waits too, or an obstacle is just ahead.
fn is_shut_ahead(review: &mut Review, other: usize) -> bool {
    let (world, radius) = (&*review.world, review.circle().radius);
    let waits = world
        .manoeuvres
        .get(&world.agents.ranks[other].slot)
        .is_some_and(|other| other.waits_behind.is_some());
    let line = &mut review.tools.trace;
    line.clear();
    trace(world, review.row, 12.0 * radius, line);
    waits || samples(line, 2.0 * radius).any(|at| world.is_obstructed(review.row, at))
}

fn wait_behind(review: &mut Review, other: usize) {
    let waits_behind = Some(review.world.agents.ranks[other].slot);
    review.set_manoeuvre(Manoeuvre { waits_behind, ..Manoeuvre::default() });
    review.wait(2 * MAX_REVIEW_INTERVAL);
}

/// Acts for an agent that waits because its way is shut, and returns whether it still does.
pub(super) fn keeps_waiting(review: &mut Review) -> bool {
    let Some(other) = review.manoeuvre().waits_behind else { return false };
    let (agents, circle) = (&review.world.agents, review.circle());
    let other = agents.find_row(other).filter(|&row| {
        let other = agents.circles[row];
        other.position.distance(circle.position) < other.radius + 4.0 * circle.radius
    });
    if other.is_some() && review.world.is_blocked(review.row) {
        review.wait(MAX_REVIEW_INTERVAL);
        return true;
    }
    let is_obstacle = other.is_some_and(|other| agents.obstructs(other, review.row));
    let manoeuvre = review.manoeuvre();
    review.set_manoeuvre(Manoeuvre::default());
    let is_shut_in = is_obstacle
        && !(review.budget.allows(review.budget.local)
            && detours::bypass(review, Round::Obstacles));
    if is_shut_in {
        review.set_manoeuvre(manoeuvre);
        review.wait(STANDOFF_STEPS);
        review.set(Flags::WAITS_FOR_ROOM, true);
    }
    is_shut_in
}
