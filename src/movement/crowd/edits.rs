//! Adding, changing and removing agents, and following an edit of the map.

use super::agent::{Agent, AgentId};
use super::orders::{call_off_chases, set_task};
use super::storage::{Flags, OrderSlot, Slot, Task};
use super::world::World;
use crate::error::{Error, ErrorKind};
use crate::geometry::{Body, Groups, Number, Shape, ValidRange, check_direction, check_point};
use crate::grid::Coord;
use crate::movement::nav_grid::{ClassMap, NavGrid};
use crate::support::arena::slot;
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::float::lesser;
use crate::support::vector::to_dvec2;
use crate::support::work;
use glam::Vec2;

/// A contact has 24 bits for a row, and a step needs a few rows to spare.
pub(super) const MAX_AGENTS: usize = (1 << 24) - 1024;

pub(super) const DURATION: ValidRange<f32> =
    ValidRange::new(ErrorKind::Duration, 0.0, 1e6, "from 0 to 1e6");

/// Checks an agent, and gives its width.
pub(super) fn check(world: &World, agent: &Agent) -> Result<u8, Error> {
    agent.check()?;
    world.map.check_class(agent.class)?;
    world.map.width_for(agent.radius()).ok_or_else(|| {
        let (radius, most) = (Number(agent.radius()), Number(world.map.max_radius()));
        Error::new(
            ErrorKind::Extent,
            "agent",
            format_args!("has radius {radius}: the map's largest is {most}"),
        )
    })
}

/// An agent's body at the nearest place where it is in no wall.
fn fitted(world: &World, &Agent { body, class, .. }: &Agent) -> Result<Body, Error> {
    let position = world.map.for_class(class).nearest_fit(body.disc()).ok_or_else(|| {
        let detail = format_args!(
            "has radius {}: it fits nowhere on its side of the walls",
            Number(body.radius)
        );
        Error::new(ErrorKind::Extent, "agent", detail)
    })?;
    Ok(Body { position, ..body })
}

pub(super) fn insert(world: &mut World, agent: Agent) -> Result<AgentId, Error> {
    let (width, body) = (check(world, &agent)?, fitted(world, &agent)?);
    if world.agents.ids.len() == MAX_AGENTS {
        return Err(Error::new(
            ErrorKind::Capacity,
            "agent",
            format_args!("is past the limit of {MAX_AGENTS} in a crowd"),
        ));
    }
    let id = world.agents.ids.insert(());
    add(world, Slot(slot(id)), &Agent { body, ..agent }, width);
    Ok(id)
}

/// Gives a valid agent a row, and returns that.
pub(super) fn add(world: &mut World, slot: Slot, agent: &Agent, width: u8) -> usize {
    let row = world.agents.add(slot);
    world.agents.record_mut(slot).width = width;
    world.agents.describe(row, agent);
    world.agents.set_body(row, agent.body);
    world.agents.motions[row].heading = agent.facing.into();
    world.update_obstacle(row);
    row
}

pub(super) fn remove(world: &mut World, id: AgentId, slot: Slot) {
    call_off_chases(world, slot);
    set_task(world, slot, Task::Idle);
    let row = world.agents.row(slot);
    world.forget_way(row);
    world.lift_obstacle(row);
    world.agents.remove(id);
    if let Ok(place) = world.arrived.binary_search(&id) {
        world.arrived.remove(place);
    }
    if let Ok(place) = world.buried.binary_search(&slot) {
        world.buried.remove(place);
    }
}

/// Changes what an agent is, or where. It keeps its order.
pub(super) fn edit(
    world: &mut World,
    id: AgentId,
    change: &dyn Fn(&mut Agent),
) -> Result<(), Error> {
    let slot = world.checked_slot(id)?;
    let old = world.agents.agent(slot);
    let mut agent = old;
    change(&mut agent);
    if agent == old {
        return Ok(());
    }
    check(world, &agent)?;
    if (agent.body.disc(), agent.class) != (old.body.disc(), old.class) {
        agent.body = fitted(world, &agent)?;
    }
    apply(world, slot, &agent);
    Ok(())
}

/// The agent is valid.
fn apply(world: &mut World, slot: Slot, agent: &Agent) {
    let (old, row) = (world.agents.agent(slot), world.agents.wake(slot));
    if agent.facing != old.facing && !world.agents.circles[row].flags.any(Flags::WALKING) {
        world.agents.motions[row].heading = agent.facing.into();
    }
    let listed_by = |agent: &Agent| (agent.body, agent.passes_through, agent.blocks, agent.class);
    if listed_by(agent) == listed_by(&old) {
        world.agents.describe(row, agent);
        return world.update_obstacle(row);
    }
    // Its place and its disc are listed by its size, and its squad by its size, its class and
    // its groups.
    let record = *world.agents.record(slot);
    let has_order = world.agents.ranks[row].order != OrderSlot::NONE;
    if has_order {
        world.set_place(row, None);
    }
    world.lift_obstacle(row);
    world.agents.describe(row, agent);
    world.agents.set_body(row, agent.body);
    world.agents.record_mut(slot).width = world.map.width_for(agent.radius()).unwrap_or(1);
    if (agent.body.disc(), agent.class) != (old.body.disc(), old.class) {
        world.forget_way(row);
        set_buried(world, row, false);
    }
    if has_order {
        let surface = world.surface_for(row, true);
        world.change_squad(row, surface);
        // One that is carried off on its way may come to its group from another side.
        let keeps_place = record.task == Task::Arrived || agent.body.position == old.body.position;
        world.set_place(row, Some(record.place).filter(|_| record.has_place && keeps_place));
        if agent.class != old.class
            && !world.bare_space(row).fits(record.place.as_dvec2())
            && record.has_place
        {
            world.set_off(slot);
        }
    }
    world.update_obstacle(row);
}

pub(super) fn set_paused(world: &mut World, slot: Slot, is_paused: bool) {
    if world.agents.circles[world.agents.row(slot)].flags.any(Flags::PAUSED) != is_paused {
        let row = world.agents.wake(slot);
        world.agents.circles[row].flags.set(Flags::PAUSED, is_paused);
        if is_paused && world.agents.record(slot).task != Task::Steered {
            world.agents.motions[row].heading = world.agents.facing(row);
        }
        world.agents.motions[row].velocity = Vec2::ZERO;
        world.update_obstacle(row);
    }
}

pub(super) fn face(world: &mut World, id: AgentId, direction: [f32; 2]) -> Result<(), Error> {
    let slot = world.checked_slot(id)?;
    check_direction("the agent's facing", direction)?;
    let (agents, heading) = (&mut world.agents, to_dvec2(direction).normalize().as_vec2());
    let (row, task) = (agents.row(slot), agents.record(slot).task);
    let flags = agents.circles[row].flags;
    // A steered agent's heading is its order, and the others' are set by theirs.
    let is_free = match task {
        Task::Steered => agents.drives[row].pace == 0.0,
        _ => flags.any(Flags::OBSTACLE) || !flags.any(Flags::WALKING | Flags::FACING_UP),
    };
    if is_free && agents.motions[row].heading != heading {
        let row = agents.activate(slot);
        agents.circles[row].flags.set(Flags::ASLEEP, false);
        agents.motions[row].heading = heading;
    }
    Ok(())
}

pub(super) fn set_buried(world: &mut World, row: usize, is_buried: bool) {
    let slot = world.agents.ranks[row].slot;
    world.agents.circles[row].flags.set(Flags::BURIED, is_buried);
    match (world.buried.binary_search(&slot), is_buried) {
        (Err(place), true) => world.buried.insert(place, slot),
        (Ok(place), false) => _ = world.buried.remove(place),
        _ => {}
    }
}

#[inline]
pub(super) fn steer(world: &mut World, id: AgentId, velocity: [f32; 2]) -> Result<(), Error> {
    let slot = world.checked_slot(id)?;
    check_point("agent", "wanted velocity", velocity)?;
    set_task(world, slot, Task::Steered);
    let (agents, wanted) = (&mut world.agents, Vec2::from(velocity).as_dvec2());
    let (mut row, pace) = (agents.row(slot), lesser(wanted.length(), 1e18) as f32);
    if (pace > 0.0) != (agents.drives[row].pace > 0.0) {
        row = agents.wake(slot);
    }
    agents.drives[row].pace = pace;
    if let Some(heading) = wanted.try_normalize() {
        agents.motions[row].heading = heading.as_vec2();
    }
    Ok(())
}

/// What a class's routes depend on besides its costs: its cheapest ground, of which a congestion
/// cost is a multiple, and whether it heeds those at all.
type Pricing = (u8, bool);

fn pricing(map: &ClassMap) -> Pricing {
    (map.config_space_of_width(1).cheapest, map.is_even())
}

/// Edits the map, and has everyone follow. Orders look for themselves whether it has changed
/// anything for them.
pub(super) fn edit_map(world: &mut World, edit: &mut dyn FnMut(&mut NavGrid)) {
    let mut before = [(0, false); 256];
    world.map.classes().for_each(|(id, _)| before[id.index()] = pricing(world.map.for_class(id)));
    world.map.record_edit();
    edit(&mut world.map);
    let (World { map, router, .. }, mut has_changed) = (&mut *world, false);
    for (class, _) in map.classes() {
        map.last_edit(class).iter().for_each(|&sectors| router.note_edit(map, class, sectors));
        has_changed |= !map.last_edit(class).is_empty();
        if before[class.index()] != pricing(map.for_class(class)) {
            router.note_edit(map, class, map.layout().rect());
        }
    }
    if has_changed {
        move_out_of_walls(world);
    }
    world.map.forget_edit();
}

/// An agent that has no room on its side is buried, and stays where it is until there is.
fn move_out_of_walls(world: &mut World) {
    let World { map, agents, buried, .. } = &*world;
    let class_of = |slot: Slot| agents.class(agents.row(slot));
    let by_blocks = |slot: Slot| {
        pack(u16::from_le_bytes([agents.record(slot).width, class_of(slot).0]).into(), slot.0)
    };
    let fits = |slot: Slot| map.for_class(class_of(slot)).fits(agents.bodies.body(slot.0).disc());
    let mut covered: Vec<_> = buried.iter().copied().map(by_blocks).collect();
    for (class, _) in map.classes() {
        for sectors in map.last_edit(class) {
            let low = map.layout().sector_bounds(Coord::new(sectors.left, sectors.bottom));
            let area =
                low.union(&map.layout().sector_bounds(Coord::new(sectors.right, sectors.top)));
            let near =
                agents.context().touching(Shape::from(area), Groups::ALL).map(slot).map(Slot);
            covered
                .extend(near.filter(|&slot| class_of(slot) == class && !fits(slot)).map(by_blocks));
        }
    }
    work::add(1 + covered.len());
    sort_keys(&mut covered);
    covered.dedup();
    let mut moves = Vec::new();
    for alike in covered.chunk_by(|a, b| a >> 32 == b >> 32) {
        let first = Slot(alike[0] as u32);
        let exits = map.exits(class_of(first), agents.record(first).width);
        moves.extend(alike.iter().map(|&key| {
            let (slot, body) = (Slot(key as u32), agents.bodies.body(key as u32));
            let space = world.bare_space(agents.row(slot));
            let way_out =
                || space.rounded(exits.way_out(&space, space.units.of_point(body.position))?);
            (slot, if fits(slot) { Some(body.position) } else { way_out() })
        }));
    }
    for (slot, position) in moves {
        let (agent, was_buried) =
            (world.agents.agent(slot), world.buried.binary_search(&slot).is_ok());
        if let Some(position) = position {
            apply(world, slot, &Agent { body: Body { position, ..agent.body }, ..agent });
        }
        if position.is_some() || !was_buried {
            let row = world.agents.wake(slot);
            set_buried(world, row, position.is_none());
        }
    }
}
