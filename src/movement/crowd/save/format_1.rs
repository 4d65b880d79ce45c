//! Opening a crowd of format 1. Its agents and orders are kept, and their routes are planned again.

use super::lengths::{Point, on_map};
use super::orders::SavedOrder;
use super::state::Common;
use crate::error::Error;
use crate::geometry::{Body, Groups};
use crate::grid::Layout;
use crate::movement::crowd::agent::{Agent, AgentId, GoalId};
use crate::movement::crowd::scale::position_of;
use crate::movement::crowd::storage::{Flags, OrderSlot, Slot, Task, index_layout};
use crate::movement::crowd::world::World;
use crate::movement::crowd::{edits, orders};
use crate::support::arena::{SavedArena, slot};
use crate::support::save::{Exact, Unit, Version, require, save_fields};
use glam::Vec2;

pub(super) struct Bodies {
    version: Version,
    sectors: Layout,
    bodies: SavedArena<AgentId, (Body, [u32; 3], Unit)>,
    reaches: Exact<[f32; 16]>,
}

save_fields!([] Bodies as "Saved" {
    "version" => version,
    "sectors" => sectors,
    "bodies" => bodies,
    "reaches" => reaches,
});

/// The numbers of an agent's states. One who returns had arrived, and was pushed from its group.
const IDLE: u8 = 0;
const HOLDING: u8 = 1;
const STEERED: u8 = 2;
const MOVING: u8 = 3;
const ARRIVED: u8 = 4;
const RETURNING: u8 = 5;

pub(super) struct Row {
    pub id: AgentId,
    /// Its velocity, its speed and mass, and whom it passes through.
    own: (Point, Exact<[f32; 2]>, Groups),
    state: (u8, bool),
    wanted: Point,
    /// The slot of its order comes first, and the number of its goal last.
    order: (Option<u32>, Option<u32>, u16),
    progress: Exact<[f32; 4]>,
    habits: (u8, u8, u8, bool),
}

save_fields!([] Row as "Agent" {
    "id" => id,
    "own" => own,
    "state" => state,
    "wanted" => wanted,
    "order" => order,
    "progress" => progress,
    "habits" => habits,
});

pub(super) type Orders = SavedArena<GoalId, Order>;

pub(super) struct Order {
    destination: Destination,
    gatherings: Vec<(Exact<[f32; 4]>, u64)>,
    gathered_at: Point,
    is_lasting: bool,
    is_shared: bool,
}

save_fields!([] Order as "Order" {
    "destination" => destination,
    "gatherings" => gatherings,
    "gathered_at" => gathered_at,
    "is_lasting" => is_lasting,
    "is_shared" => is_shared,
});

struct Destination {
    /// Each with its kind, which is 0 for those that the game gave. They come first.
    goals: Vec<(Point, u8, u8)>,
    routes: Vec<Route>,
}

save_fields!([] Destination as "Destination" { "goals" => goals, "routes" => routes });

type Node = (u32, u8, u16, (Exact<f32>, Option<Exact<f32>>), u32);

struct Route {
    width: u8,
    number: u32,
    steps: [u64; 3],
    next_version: Option<(u64, bool)>,
    is_searching: bool,
    has_straight_tiles: bool,
    nodes: Vec<Node>,
}

save_fields!([] Route as "Route" {
    "width" => width,
    "number" => number,
    "steps" => steps,
    "next_version" => next_version,
    "is_searching" => is_searching,
    "has_straight_tiles" => has_straight_tiles,
    "nodes" => nodes,
});

type Tile = ((u32, u32), [u64; 3], u16, Vec<(Exact<f32>, [i8; 2], u16)>);

pub(super) struct Routes {
    step: u64,
    last_route: u32,
    tolls: Vec<(u32, Vec<u8>)>,
    charged: Vec<(u8, Vec<u32>)>,
    tiles: Vec<Tile>,
}

save_fields!([] Routes as "Router" {
    "step" => step,
    "last_route" => last_route,
    "tolls" => tolls,
    "charged" => charged,
    "tiles" => tiles,
});

pub(super) struct Progress {
    time: u64,
    time_gap: Exact<f32>,
    route_budget: u32,
    next_request: u32,
    jams: (Vec<u32>, u32, u8),
    shoves: Vec<(AgentId, Point, Exact<f32>)>,
    arrived: Vec<AgentId>,
}

save_fields!([] Progress as "Progress" {
    "time" => time,
    "time_gap" => time_gap,
    "route_budget" => route_budget,
    "next_request" => next_request,
    "jams" => jams,
    "shoves" => shoves,
    "arrived" => arrived,
});

pub(super) struct Save {
    pub bodies: Bodies,
    /// In the order of ids.
    pub rows: Vec<Row>,
    pub orders: Orders,
    pub progress: Progress,
}

impl Save {
    /// The world is new.
    #[inline]
    pub fn load_into(self, world: &mut World) -> Result<(), Error> {
        const FAULT: &str = "its agents and bodies differ";
        require(
            self.bodies.sectors == index_layout(&world.map),
            "the layout of its bodies does not agree with its map",
        )?;
        world.book.ids = self.orders.load(|id, order| {
            let given = order.destination.goals.iter().take_while(|&&(_, kind, _)| kind == 0);
            let order = SavedOrder::new(
                given.map(|&(point, ..)| point).collect(),
                order.is_lasting,
                order.is_shared,
            );
            order.load_into(world, OrderSlot(slot(id)))
        })?;
        let mut bodies = Vec::new();
        world.agents.ids = self.bodies.bodies.load(|id, (body, ..)| {
            bodies.push((id, body));
            Ok(())
        })?;
        require(world.agents.ids.slot_count() <= edits::MAX_AGENTS, "it has too many agents")?;
        require(bodies.iter().map(|&(id, _)| id).eq(self.rows.iter().map(|row| row.id)), FAULT)?;
        self.rows.iter().zip(bodies).try_for_each(|(row, (_, body))| row.load_into(world, body))?;
        let Progress { time, time_gap, route_budget, shoves, arrived, .. } = self.progress;
        Common { time, time_gap, route_budget, shoves, arrived }.load_into(world)
    }
}

impl Row {
    #[inline]
    fn load_into(&self, world: &mut World, body: Body) -> Result<(), Error> {
        let (Exact(velocity), Exact([speed, mass]), passes_through) = self.own;
        let (agent, slot) = (
            Agent { body, velocity, speed, mass, passes_through, ..Agent::new([0.0; 2], 0.0, 0.0) },
            Slot(slot(self.id)),
        );
        let width = edits::check(world, &agent)?;
        let position = on_map(world, Exact(position_of(world.agents.units, body.position).into()))?;
        let row = edits::add(world, slot, &agent, width);
        edits::set_buried(world, row, !world.map.fits(body.disc()));

        let (state, (order, _, goal)) = (self.state.0, self.order);
        let order = order.map(OrderSlot).filter(|&order| world.book.get(order).is_some());
        match (state, order) {
            (IDLE, None) => {}
            (HOLDING, None) => orders::set_task(world, slot, Task::Holding),
            (STEERED, None) => edits::steer(world, self.id, self.wanted.0)?,
            (MOVING | ARRIVED | RETURNING, Some(order)) => {
                orders::follow(world, &[slot], order);
                let is_short = usize::from(goal) >= world.book[order].points.len();
                if state != MOVING {
                    world.agents.memberships[row].goal = if is_short { 0 } else { goal.into() };
                    let corner = Vec2::new(
                        world.map.layout().columns() as f32,
                        world.map.layout().rows() as f32,
                    );
                    let stays = state == ARRIVED || is_short;
                    world.set_place(
                        row,
                        Some(if stays {
                            position
                        } else {
                            world.goal_of(row).clamp(Vec2::ZERO, corner)
                        }),
                    );
                    world.agents.circles[row].flags.set(Flags::SETTLED, true);
                    let record = world.agents.record_mut(slot);
                    (record.task, record.is_short) = (Task::Arrived, is_short);
                }
            }
            _ => require(false, "an agent is in no possible state")?,
        }
        Ok(())
    }
}
