//! Going to a point by a straight line if there is one, and otherwise along a path of one's own.

use super::review::{Review, Way};
use crate::movement::crowd::orders::Trail;
use crate::movement::crowd::settings::{
    AVOIDED_COST, LOCAL_BUDGET, LOOK_AHEAD, REPATH_INTERVAL, SHARING_RANGE, STEADY_FLOW,
};
use crate::movement::crowd::storage::Flags;
use crate::movement::nav_grid::{ConfigSpace, Endpoint};
use crate::support::float::{greater, lesser};
use glam::Vec2;

/// The margin of a line that only has to miss the closed blocks.
const THIN: f64 = 1e-3;

pub(super) enum Outcome {
    /// With the number of the end that it leads to.
    Way(Way, u32),
    OverBudget,
    NoWay,
}

#[derive(PartialEq)]
enum Condition {
    Good,
    /// A change since it was found may have made a better one.
    Dated,
    Broken,
}

/// To whichever end is cheapest to walk to. `likely` is the one that its trail leads to, or else
/// the nearest.
pub(super) fn way_to_any(review: &mut Review, ends: &[(Vec2, u32)], likely: usize) -> Outcome {
    let ((end, number), position) = (ends[likely], review.circle().position);
    let condition = match review.world.trails.get(review.slot) {
        None if is_in_sight(&review.world.space(review.row), position, end) => {
            let way = Way::towards(position, end, 0.0);
            let is_jostled = review.circle().flags.any(Flags::CROWDED);
            return Outcome::Way(
                Way {
                    steady_for: if is_jostled {
                        lesser(way.remaining / 8.0, STEADY_FLOW)
                    } else {
                        way.remaining / 3.0
                    },
                    ..way
                },
                number,
            );
        }
        None => Condition::Broken,
        Some(_) => inspect(review, end),
    };
    let is_due = match condition {
        Condition::Good => false,
        Condition::Dated => review.budget.paths > LOCAL_BUDGET,
        Condition::Broken => review.budget.allows(review.budget.paths),
    };
    let chosen = if is_due { search(review, ends) } else { Some(likely) };
    let Some((end, number)) = chosen.map(|chosen| ends[chosen]) else {
        review.world.trails.remove(review.slot);
        return Outcome::NoWay;
    };
    follow(review, end).map_or(Outcome::OverBudget, |way| Outcome::Way(way, number))
}

/// Whether the disc can walk straight there, over the cheapest ground.
pub(super) fn is_in_sight(space: &ConfigSpace, from: Vec2, to: Vec2) -> bool {
    has_line_over(space, from, to, space.cheapest)
}

/// The same over ground of up to this cost.
pub(super) fn has_line_over(space: &ConfigSpace, from: Vec2, to: Vec2, cost: u8) -> bool {
    let (from, to) = (from.as_dvec2(), to.as_dvec2());
    let margin = greater(space.radius - space.inset() - 0.01, THIN);
    // Far from the goal, a way round dear ground may be cheaper than one across it.
    let is_near = from.distance(to) < 2.0 * space.radius + 1.5;
    if is_near { space.is_clear(from, to) } else { space.has_line(from, to, margin, cost) }
}

fn inspect(review: &mut Review, end: Vec2) -> Condition {
    let (world, circle) = (&*review.world, review.circle());
    let (space, revision) = (
        world.space(review.row),
        world.router.surface(world.squad(review.row).destination.surface).revision,
    );
    let Some(trail) = world.trails.get(review.slot) else { return Condition::Broken };
    let is_open =
        |from: Vec2, to: Vec2| space.has_line(from.as_dvec2(), to.as_dvec2(), THIN, u8::MAX);
    let next = trail.bends.last().copied().unwrap_or(end);
    let has_strayed = || {
        let ahead = circle.position.move_towards(next, 4.0);
        // Beside a corner or an obstacle, either end may be in a block that is not free.
        let is_comparable =
            is_open(circle.position, circle.position) && (ahead != next || is_open(next, next));
        is_comparable
            && !is_open(circle.position, ahead)
            && !space.is_clear(circle.position.as_dvec2(), ahead.as_dvec2())
    };
    let is_by_wall = world.is_by_wall(review.row);
    let age = world.router.now.saturating_sub(trail.found_at);
    // Pushed off its line, it may be heading across ground that its path kept off.
    let cuts_across = || {
        let [own, ahead] = [circle.position, circle.position.move_towards(next, 1.0)]
            .map(|at| u16::from(space.cost_at(at.as_dvec2())));
        circle.flags.any(Flags::CROWDED) && age > 2 && own > 0 && ahead >= AVOIDED_COST * own
    };
    let drift = trail.end.distance(end);
    if drift > greater((circle.position.distance(next) + trail.length) / 8.0, 1.0)
        || is_by_wall && (has_strayed() || cuts_across())
    {
        return Condition::Broken;
    }
    let condition = if trail.found_on != revision && age > REPATH_INTERVAL {
        Condition::Dated
    } else {
        Condition::Good
    };
    if trail.checked_on == revision || !review.budget.allows(review.budget.paths) {
        return condition;
    }
    review.budget.paths -= 8 + (trail.length / 8.0) as i64;
    let is_first_leg_open =
        !is_open(circle.position, circle.position) || is_open(circle.position, next);
    if !is_first_leg_open || !trail.bends.windows(2).all(|leg| is_open(leg[0], leg[1])) {
        return Condition::Broken;
    }
    if let Some(trail) = review.world.trails.get_mut(review.slot) {
        trail.checked_on = revision;
    }
    condition
}

/// Gives the agent a new trail, and returns the index of its end.
fn search(review: &mut Review, ends: &[(Vec2, u32)]) -> Option<usize> {
    let position = review.circle().position;
    let chosen = share(review, ends).or_else(|| {
        let (space, tools) = (review.world.space(review.row), &mut *review.tools);
        let (start, mut best) = (space.block_near(position.as_dvec2())?, None);
        // A disc that is much narrower than its blocks passes gaps that they do not. Only walls are
        // known to that test.
        let is_loose =
            space.blocks.width > 1 && space.radius < 0.5 * f64::from(space.blocks.width) - 0.2;
        let may_cut = is_loose && review.world.obstacles.discs.is_empty();
        for (index, &(end, _)) in ends.iter().enumerate() {
            let is_reachable =
                |&goal: &_| space.blocks.component_of(goal) == space.blocks.component_of(start);
            let Some(goal) = space.block_near(end.as_dvec2()).filter(is_reachable) else {
                continue;
            };
            let least_possible =
                space.centre_of(start).distance(space.centre_of(goal)) * f64::from(space.cheapest);
            if best.is_some_and(|(least, _)| least <= least_possible) {
                continue;
            }
            let Some(chain) = tools.finder.find_blocks(&space, [start, goal]) else { continue };
            review.budget.paths -= 32 + chain.work as i64 / 2;
            if best.is_none_or(|(least, _)| chain.steps < least) {
                best = Some((chain.steps, index));
                tools.bends.clear();
                tools.bends.extend(
                    chain.blocks.iter().rev().map(|&block| space.centre_of(block).as_vec2()),
                );
                if may_cut {
                    let [from, to] = [(position, start), (end, goal)].map(|(at, block)| Endpoint {
                        point: space.units.to_world(at.as_dvec2()),
                        position: at.as_dvec2(),
                        block,
                    });
                    // No shortcut ends where the disc does not fit.
                    let ends = [from, space.goal(to.point).unwrap_or(to)];
                    tools.bends.clear();
                    tools.bends.extend(
                        tools.finder.shortcut_bends(&space, ends).rev().map(|bend| bend.as_vec2()),
                    );
                }
            }
        }
        tools.pathfinder = best.map(|_| (review.slot, position));
        Some(best?.1)
    })?;
    let world = &mut *review.world;
    let revision = world.router.surface(world.squad(review.row).destination.surface).revision;
    let (trail, end) = (world.trails.entry(review.slot), ends[chosen].0);
    trail.bends.clone_from(&review.tools.bends);
    (trail.end, trail.found_at, trail.found_on, trail.checked_on) =
        (end, world.router.now, revision, revision);
    trail.length =
        trail.bends.iter().fold((end, 0.0), |(from, sum), &to| (to, sum + from.distance(to))).1;
    Some(chosen)
}

/// Copies the bends of the last path that was found, if that serves.
fn share(review: &mut Review, ends: &[(Vec2, u32)]) -> Option<usize> {
    let ((other, start), world, position) =
        (review.tools.pathfinder?, &*review.world, review.circle().position);
    let (trail, row) = (world.trails.get(other)?, world.agents.find_row(other)?);
    let is_of_squad = other != review.slot
        && world.agents.ranks[row].order == world.agents.ranks[review.row].order
        && std::ptr::eq(world.squad(row), world.squad(review.row));
    let chosen = ends.iter().position(|&(end, _)| end == trail.end).filter(|_| is_of_squad)?;
    if start.distance(position) > SHARING_RANGE
        || !is_in_sight(&world.space(review.row), position, *trail.bends.last()?)
    {
        return None;
    }
    review.tools.bends.clone_from(&trail.bends);
    review.budget.paths -= 16;
    Some(chosen)
}

/// `None` if the agent has no trail.
fn follow(review: &mut Review, end: Vec2) -> Option<Way> {
    let (circle, world) = (review.circle(), &mut *review.world);
    let look = LOOK_AHEAD + 2.0 * circle.radius;
    let mut trail = std::mem::take(world.trails.get_mut(review.slot)?);
    skip_bends(&world.space(review.row), &mut trail, circle.position, end, look, circle.radius);
    let way = match trail.bends.last() {
        Some(&bend) => {
            let way = Way::towards(circle.position, bend, trail.length);
            Way { steady_for: lesser(way.straight_for - look, way.straight_for / 4.0), ..way }
        }
        None => Way::towards(circle.position, end, 0.0),
    };
    *world.trails.entry(review.slot) = trail;
    let is_jostled = circle.flags.any(Flags::CROWDED);
    Some(Way {
        steady_for: if is_jostled { lesser(way.steady_for, STEADY_FLOW) } else { way.steady_for },
        ..way
    })
}

/// Drops each bend that the agent has reached, or can cut off.
fn skip_bends(
    space: &ConfigSpace,
    trail: &mut Trail,
    position: Vec2,
    end: Vec2,
    look: f32,
    radius: f32,
) {
    while let Some(&bend) = trail.bends.last().filter(|bend| bend.distance(position) < look) {
        let after = trail.bends.iter().rev().nth(1).copied();
        let (from, probe) =
            (position.as_dvec2(), bend.move_towards(after.unwrap_or(end), look).as_dvec2());
        let [own, there, beyond] = [from, bend.as_dvec2(), probe].map(|at| space.cost_at(at));
        // In the bend's own block, the ground that its next leg enters is no reason to go back.
        let is_in_block = (position - bend).abs().max_element() <= 0.5;
        let dearest = own.max(there).max(if is_in_block { beyond } else { 0 });
        let can_cut = || {
            // Beside a corner or an obstacle, the disc may be in a block that is not free.
            (own == 0 || space.has_line(from, probe, -THIN, dearest)) && space.is_clear(from, probe)
        };
        if bend.distance(position) > greater(0.25 * radius, 0.1) && !can_cut() {
            return;
        }
        trail.length = greater(trail.length - bend.distance(after.unwrap_or(trail.end)), 0.0);
        trail.bends.pop();
    }
}
