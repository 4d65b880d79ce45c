//! Laying out a formation, and giving its members their stations and, at the end, their places.

use super::floor::Plan;
use super::matching::rematch;
use super::paths::is_in_sight;
use super::review::{Budget, Tools};
use crate::movement::crowd::order::Pattern;
use crate::movement::crowd::orders::{March, patch_radius};
use crate::movement::crowd::scale::position_of;
use crate::movement::crowd::settings::{
    ABOUT_TURN, MAX_DETOUR, MAX_KEPT, RANK_SIZES, RANK_SPACING,
};
use crate::movement::crowd::storage::{Circle, Flags, OrderSlot, Slot};
use crate::movement::crowd::world::World;
use crate::movement::nav_grid::Segment;
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::float::{greater, lesser};
use crate::support::vector::to_dvec2;
use glam::Vec2;

/// In sectors. No station is further from the anchor.
const MAX_OFFSET: f32 = 1e5;

/// A formation whose march has been taken out of its order for now.
pub(super) struct Leader<'a> {
    pub world: &'a mut World,
    pub tools: &'a mut Tools,
    pub budget: &'a mut Budget,
    pub number: OrderSlot,
    pub march: March,
}

fn pattern(world: &World, number: OrderSlot) -> (Pattern, &[[f32; 2]]) {
    let formation = world.book[number].plan.as_ref().and_then(|plan| plan.order.formation.as_ref());
    formation.map_or((Pattern::Keep, &[]), |formation| (formation.pattern, &formation.offsets))
}

/// Before it has stations. `guide` is the row of its largest member.
pub(super) fn expected_half_width(world: &World, number: OrderSlot, guide: usize) -> f32 {
    let (members, radius) =
        (world.book[number].members as usize, world.agents.circles[guide].radius);
    match pattern(world, number).0 {
        Pattern::Rows(abreast) => 0.5 * RANK_SPACING * radius * (abreast.min(members) - 1) as f32,
        _ => patch_radius(members, radius),
    }
}

/// From the world's axes to those of a formation that faces along a unit vector.
fn in_frame(offset: Vec2, forward: Vec2) -> Vec2 {
    Vec2::new(offset.dot(forward), offset.dot(forward.perp()))
}

/// For a march that has a new line, and faced another way before. Its members are round `middle`.
pub(super) fn face_forward(leader: &mut Leader, before: Vec2, middle: Vec2) {
    let is_kept = pattern(leader.world, leader.number).0 == Pattern::Keep;
    let alignment = before.dot(leader.march.forward);
    if is_kept && !leader.march.has_newcomers {
        // The last rank becomes the first.
        for member in leader.tools.keys.iter().filter(|_| alignment < ABOUT_TURN) {
            leader.world.stations[*member as usize] *= -1.0;
        }
    } else if leader.march.has_newcomers || alignment < -ABOUT_TURN {
        lay_out(leader, middle);
    }
}

/// For a march that others have joined on its way.
pub(super) fn give_stations(leader: &mut Leader) {
    lay_out(leader, leader.march.at(leader.march.travelled));
}

fn lay_out(leader: &mut Leader, middle: Vec2) {
    let (world, [members, stations], march) =
        (&mut *leader.world, &mut leader.tools.points, &mut leader.march);
    list_by_size(world, leader.number, &mut leader.tools.keys, |_| true);
    let circle = |member: u64| world.agents.circles[world.agents.row(Slot(member as u32))];
    let radius =
        leader.tools.keys.iter().fold(0.0, |most, &member| greater(circle(member).radius, most));
    members.clear();
    members.extend(
        leader.tools.keys.iter().map(|&member| {
            (in_frame(circle(member).position - middle, march.forward), member as u32)
        }),
    );
    let (count, spacing) = (members.len(), RANK_SPACING * radius);
    stations.clear();
    match pattern(world, leader.number) {
        (Pattern::Keep, _) => {
            let most = MAX_KEPT * patch_radius(count, radius);
            stations.extend(
                members.iter().map(|&(offset, number)| (offset.clamp_length_max(most), number)),
            );
        }
        (Pattern::Rows(abreast), _) => {
            let sizes = leader.tools.keys.chunk_by(are_alike);
            let sizes = sizes.map(|alike| (alike.len(), RANK_SPACING * circle(alike[0]).radius));
            add_ranks_by_size([members, stations], sizes, abreast);
        }
        (Pattern::Offsets, offsets) => {
            let scaled = |&offset| {
                (to_dvec2(offset) / world.agents.units.size)
                    .clamp_length_max(MAX_OFFSET.into())
                    .as_vec2()
            };
            stations.extend(offsets.iter().take(count).map(scaled).zip(0..));
            let (rear, rest) = (
                stations.iter().fold(0.0, |rear, (at, _)| lesser(at.x, rear)),
                count - stations.len(),
            );
            add_rows(stations, count, rest.isqrt() + 1, rear - spacing, spacing);
            rematch(members, stations, Vec2::X);
        }
    }
    (march.extent, march.has_newcomers) = (Vec2::ZERO, false);
    for (&(_, member), &(station, _)) in members.iter().zip(&*stations) {
        (world.stations[member as usize], march.extent) =
            (station, march.extent.max(station.abs()));
        world.agents.wake(Slot(member));
    }
}

/// Each size has ranks of its own, so that a tank does not spread its escort out. `sizes` has the count
/// and the spacing of each, in the order of the members. The largest lead, unless they are behind.
fn add_ranks_by_size(
    [members, stations]: [&mut Vec<(Vec2, u32)>; 2],
    sizes: impl Iterator<Item = (usize, f32)> + Clone,
    abreast: usize,
) {
    let depth = |(count, spacing): (usize, f32)| spacing * count.div_ceil(abreast) as f32;
    let largest = &members[..sizes.clone().next().map_or(0, |(count, _)| count)];
    let mean =
        |some: &[(Vec2, u32)]| some.iter().map(|(at, _)| at.x).sum::<f32>() / some.len() as f32;
    let (is_behind, mut edge) =
        (mean(largest) < mean(members), 0.5 * sizes.clone().map(depth).sum::<f32>());
    for size @ (count, spacing) in sizes {
        let (first, front) = (stations.len(), if is_behind { depth(size) - edge } else { edge });
        add_rows(stations, first + count, abreast, front - 0.5 * spacing, spacing);
        rematch(&mut members[first..first + count], &mut stations[first..], Vec2::X);
        edge -= depth(size);
    }
}

/// Adds stations until there are `count`, from a front rank that is so far ahead.
fn add_rows(
    stations: &mut Vec<(Vec2, u32)>,
    count: usize,
    abreast: usize,
    mut ahead: f32,
    spacing: f32,
) {
    while stations.len() < count {
        let (first, width) = (stations.len(), abreast.min(count - stations.len()));
        let left = |file: usize| (file as f32 - 0.5 * (width - 1) as f32) * spacing;
        stations
            .extend((0..width).map(|file| (Vec2::new(ahead, left(file)), (first + file) as u32)));
        ahead -= spacing;
    }
}

/// Lists the members for whom `test` is true among the keys, each below its size, and the largest
/// first. Those of one size may swap stations.
fn list_by_size(
    world: &World,
    number: OrderSlot,
    keys: &mut Vec<u64>,
    test: impl Fn(&Circle) -> bool,
) {
    let circle = |member: Slot| world.agents.circles[world.agents.row(member)];
    let pattern = pattern(world, number).0;
    let size = |member: Slot| {
        if pattern == Pattern::Offsets { 0 } else { !circle(member).radius.to_bits() }
    };
    keys.clear();
    keys.extend(
        world
            .members(number)
            .filter(|&member| test(&circle(member)))
            .map(|member| pack(size(member), member.0)),
    );
    sort_keys(keys);
    if let Pattern::Rows(_) = pattern {
        let mut largest = f32::INFINITY;
        for key in keys {
            let radius = f32::from_bits(!(*key >> 32) as u32);
            largest = if radius * RANK_SIZES < largest { radius } else { largest };
            *key = pack(!largest.to_bits(), *key as u32);
        }
    }
}

fn are_alike(a: &u64, b: &u64) -> bool {
    a >> 32 == b >> 32
}

/// Members that a gate or a fight has shuffled take each other's stations, and need not pass.
pub(super) fn close_ranks(leader: &mut Leader) {
    let Leader {
        world, tools: Tools { keys, points: [members, stations], .. }, march, number, ..
    } = leader;
    list_by_size(world, *number, keys, |circle| !circle.flags.any(Flags::OBSTACLE));
    for alike in keys.chunk_by(are_alike) {
        members.clear();
        stations.clear();
        for member in alike.iter().map(|&key| Slot(key as u32)) {
            members.push((world.agents.circles[world.agents.row(member)].position, member.0));
            stations.push((march.locate(world.stations[member.index()], 0.0).0, member.0));
        }
        rematch(members, stations, march.forward);
        stations.iter_mut().for_each(|(station, owner)| *station = world.stations[*owner as usize]);
        members
            .iter()
            .zip(&*stations)
            .for_each(|(member, station)| world.stations[member.1 as usize] = station.0);
    }
}

/// For a march that is at its end.
pub(super) fn give_places(leader: &mut Leader) {
    let end = middle_at_end(leader);
    let Leader { world, tools, march, number, .. } = &mut *leader;
    let order = &world.book[*number];
    let facing = order
        .plan
        .as_ref()
        .and_then(|plan| plan.facing())
        .unwrap_or(march.direction(march.end().along));
    list_by_size(world, *number, &mut tools.keys, |_| true);
    let [mut members, mut places] = std::mem::take(&mut tools.points);
    members.clear();
    places.clear();
    for alike in tools.keys.chunk_by(are_alike) {
        let first = members.len();
        for member in alike.iter().map(|&key| Slot(key as u32)) {
            members.push((world.agents.circles[world.agents.row(member)].position, member.0));
            places.push((end + facing.rotate(world.stations[member.index()]), member.0));
        }
        rematch(&mut members[first..], &mut places[first..], facing);
    }
    for (&(_, member), &(place, _)) in members.iter().zip(&places) {
        world.stations[member as usize] = in_frame(place - end, facing);
    }
    // The nearest floor to a bad place must not be another's good one.
    for is_moved in [false, true] {
        for (&(_, member), &(place, _)) in members.iter().zip(&places) {
            give_place(leader, Slot(member), [end, place], is_moved);
        }
    }
    (leader.tools.points, leader.world.book[leader.number].facing) = ([members, places], facing);
}

/// Its goal may have drifted a little since its line was planned.
fn middle_at_end(leader: &Leader) -> Vec2 {
    let goal = position_of(leader.world.agents.units, leader.world.book[leader.number].points[0]);
    if leader.march.is_short || goal == leader.march.goal {
        leader.march.end().position
    } else {
        goal
    }
}

/// One who cannot walk straight on to the middle gets no place, and so arrives as it would alone.
fn give_place(leader: &mut Leader, member: Slot, [middle, place]: [Vec2; 2], is_moved: bool) {
    let row = leader.world.agents.wake(member);
    let (world, tools, circle) =
        (&*leader.world, &mut *leader.tools, leader.world.agents.circles[row]);
    let space = world.space(row);
    let block = |at: Vec2| space.block_near(at.as_dvec2()).filter(|_| space.fits(at.as_dvec2()));
    let own =
        space.block_near(circle.position.as_dvec2()).and_then(|own| space.blocks.component_of(own));
    let reached = |at: Vec2| {
        block(at).filter(|&block| own.is_none() || space.blocks.component_of(block) == own)
    };
    let Some(start) = reached(middle)
        .filter(|_| !world.agents.record(member).has_place && !world.is_blocked(row))
        .filter(|_| world.waypoint(row).is_none())
    else {
        return;
    };
    let is_free = |at: Vec2| world.is_free(row, at);
    let chosen = if is_moved {
        let line = Segment::new(middle.as_dvec2(), (place - middle).as_dvec2());
        let free = space.walls.sweep(line, space.radius).map_or(line.length, |wall| wall.distance);
        let nearest = space
            .nearest_fit_within(place.as_dvec2(), line.length)
            .filter(|&fit| space.is_clear(middle.as_dvec2(), fit));
        let centre = nearest
            .map_or(middle.move_towards(place, greater(free as f32 - 0.01, 0.0)), |fit| {
                fit.as_vec2()
            });
        let plan =
            Plan { space: &space, centre, radius: circle.radius, count: 1, is_free: &is_free };
        tools.floor.find_spots(&plan, &mut tools.spots);
        leader.budget.local -= tools.floor.work;
        tools.spots.first().map(|spot| spot.position)
    } else {
        let most = f64::from(MAX_DETOUR * middle.distance(place) + 4.0)
            * f64::from(space.cost_at(middle.as_dvec2()).max(1));
        let is_near = reached(place).filter(|_| is_free(place)).is_some_and(|goal| {
            is_in_sight(&space, middle, place)
                || space.is_clear(middle.as_dvec2(), place.as_dvec2())
                || tools
                    .finder
                    .find_blocks(&space, [start, goal])
                    .is_some_and(|chain| chain.steps <= most)
        });
        is_near.then_some(place)
    };
    let is_short = leader.march.is_short
        && world.bare_space(row).goal(world.order(row).points[0]).is_none_or(|goal| {
            let bare = world.bare_space(row);
            bare.blocks.component_of(goal.block) != bare.blocks.component_of(start)
        });
    if let Some(place) = chosen {
        leader.world.set_place(row, Some(place));
        leader.world.agents.record_mut(member).is_short = is_short;
    }
}
