//! Finding an agent's way to its goal: by flow tiles in a large squad, and by a path in a small one.
//!
//! Obstacles are walls to both. If they shut every way, the agent joins a squad on the bare map. So
//! it goes as far as it can along the way that it would take, and changes back when one opens.

use super::flows::FlowReader;
use super::paths::{self, Outcome};
use super::review::{Review, Way};
use crate::grid::Coord;
use crate::movement::crowd::orders::check_fallbacks;
use crate::movement::crowd::scale::position_of;
use crate::movement::crowd::settings::{FLOW_PATIENCE, RETRY_DISTANCE};
use crate::movement::crowd::world::World;
use crate::movement::nav_grid::ConfigSpace;
use crate::movement::routes::Service;

/// What finding fallback goals counts for in a budget.
const FALLBACK_WORK: i64 = 1024;

/// The most goals that a path is tried to. It is as many as can tie round a building.
const MAX_ENDS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Route {
    Flow,
    Path,
    /// The agent goes on as it was.
    NotReady,
}

enum Lack {
    Budget,
    /// Obstacles shut every way.
    Way,
}

/// Follows whatever has changed on the map since the agent's last review.
pub(super) fn follow_changes(review: &mut Review) {
    let (world, row) = (&mut *review.world, review.row);
    if world.is_blocked(row) {
        let (surface, number) = (world.surface_for(row, true), world.agents.ranks[row].order);
        let leg = world.squad(row).leg;
        let squad = world.book[number].squad_on((surface, leg), &world.map, &mut world.router);
        let space = ConfigSpace {
            radius: world.bare_space(row).radius,
            ..world.router.surface(surface).space(&world.map)
        };
        let block = space.block_near(world.agents.circles[row].position.as_dvec2());
        check(review, squad);
        let World { book, map, router, .. } = &mut *review.world;
        let destination = &mut book[number].squads[squad].destination;
        if block
            .and_then(|block| destination.goal_from(map, router.surface(surface), block))
            .is_some()
        {
            review.world.change_squad(row, surface);
        }
    }
    check(review, review.world.agents.memberships[row].squad as usize);
}

fn check(review: &mut Review, squad: usize) {
    let number = review.world.agents.ranks[review.row].order;
    let destination = &review.world.book[number].squads[squad].destination;
    if destination.needs_check(review.world.router.surface(destination.surface))
        && review.budget.allows(review.budget.paths)
    {
        review.budget.paths -= FALLBACK_WORK;
        check_fallbacks(review.world, number, squad, &mut review.tools.keys);
    }
}

pub(super) fn way_to_goal(review: &mut Review) -> (Way, Route) {
    let found = on_own_surface(review).or_else(|lack| {
        let Lack::Way = lack else { return Err(lack) };
        let bare = review.world.surface_for(review.row, false);
        review.world.change_squad(review.row, bare);
        on_own_surface(review)
    });
    found.unwrap_or_else(|_| {
        let agents = &review.world.agents;
        let straight =
            Way::towards(review.circle().position, review.world.goal_of(review.row), 0.0);
        let (heading, remaining) = (
            agents.heading(review.row),
            agents.ranks[review.row].remaining - review.world.squad(review.row).beyond,
        );
        let is_under_way = heading != glam::Vec2::ZERO && remaining > straight.remaining + 1.0;
        let way = if is_under_way { Way { heading, remaining, ..straight } } else { straight };
        (Way { steady_for: RETRY_DISTANCE, ..way }, Route::NotReady)
    })
}

fn on_own_surface(review: &mut Review) -> Result<(Way, Route), Lack> {
    let block = review
        .world
        .space(review.row)
        .block_near(review.circle().position.as_dvec2())
        .ok_or(Lack::Way)?;
    if review.world.squad(review.row).shares_flow() {
        match by_flow(review, block) {
            Err(Lack::Budget) if is_slow_to_come(review) => {}
            outcome => return outcome.map(|way| (way, Route::Flow)),
        }
    }
    by_path(review, block).map(|way| (way, Route::Path))
}

/// Whether its squad's flow has been so long in coming that a path is worth finding.
pub(crate) fn is_slow_to_come(review: &Review) -> bool {
    let squad = review.world.squad(review.row);
    !squad.has_many_goals && review.world.router.steps_searching(&squad.destination) > FLOW_PATIENCE
}

fn by_flow(review: &mut Review, block: Coord) -> Result<Way, Lack> {
    let (position, stride, row) = (review.circle().position, review.stride(), review.row);
    let is_by_wall = review.world.is_by_wall(row);
    let World { book, map, router, agents, trails, .. } = &mut *review.world;
    let destination = &mut book[agents.ranks[row].order].squads
        [agents.memberships[row].squad as usize]
        .destination;
    let mut reading =
        FlowReader::new(map, router, destination).read(block, position, stride, is_by_wall);
    if reading.is_none_or(|reading| reading.needs_refresh) {
        match router.request(map, destination, block, &mut review.budget.flows) {
            Service::Blocked => return Err(Lack::Way),
            Service::OverBudget => review.budget.has_refused = true,
            Service::Served => {
                reading = FlowReader::new(map, router, destination)
                    .read(block, position, stride, is_by_wall)
            }
        }
    }
    let reading = reading.ok_or(Lack::Budget)?;
    agents.memberships[row].goal = reading.goal.into();
    trails.remove(review.slot);
    Ok(reading.way)
}

fn by_path(review: &mut Review, block: Coord) -> Result<Way, Lack> {
    let (mut ends, mut len) = reachable_goals(review, block);
    if len == 0 {
        review.budget.allows(review.budget.paths).then_some(()).ok_or(Lack::Budget)?;
        review.budget.paths -= FALLBACK_WORK;
        let World { book, map, router, agents, .. } = &mut *review.world;
        let squad = agents.memberships[review.row].squad as usize;
        let destination = &mut book[agents.ranks[review.row].order].squads[squad].destination;
        destination.goal_from(map, router.surface(destination.surface), block).ok_or(Lack::Way)?;
        (ends, len) = reachable_goals(review, block);
    }
    let (ends, position) = (&ends[..len], review.circle().position);
    let goal = review.world.agents.memberships[review.row].goal;
    let kept = ends
        .iter()
        .position(|end| end.1 == goal)
        .filter(|_| review.world.trails.get(review.slot).is_some());
    let nearest = (0..len).min_by_key(|&end| ends[end].0.distance_squared(position).to_bits());
    let likely = kept.or(nearest).ok_or(Lack::Way)?;
    match paths::way_to_any(review, ends, likely) {
        Outcome::Way(way, goal) => {
            review.world.agents.memberships[review.row].goal = goal;
            Ok(way)
        }
        Outcome::OverBudget | Outcome::NoWay => Err(Lack::Budget),
    }
}

/// The first few goals in a block's component, each with its number, and how many they are.
fn reachable_goals(review: &Review, block: Coord) -> ([(glam::Vec2, u32); MAX_ENDS], usize) {
    let (space, mut ends, mut len) =
        (review.world.space(review.row), [(glam::Vec2::ZERO, 0); MAX_ENDS], 0);
    let component = space.blocks.component_of(block).unwrap_or_default();
    let goals = review.world.squad(review.row).destination.goals.iter().zip(0..);
    for (goal, number) in goals.filter(|(goal, _)| goal.is_in(&space, component)).take(MAX_ENDS) {
        (ends[len], len) = ((position_of(space.units, goal.point), number), len + 1);
    }
    (ends, len)
}
