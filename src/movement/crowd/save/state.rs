//! All that a crowd holds but its map and its payloads.

use super::agents::{SavedAgent, load_rows, save_rows};
use super::orders::SavedOrder;
use crate::error::Error;
use crate::geometry::{Body, Groups, check_point};
use crate::movement::crowd::agent::{Agent, AgentId, GoalId};
use crate::movement::crowd::edits::{self, DURATION, MAX_AGENTS};
use crate::movement::crowd::order::Aim;
use crate::movement::crowd::orders::ring_of;
use crate::movement::crowd::storage::OrderSlot;
use crate::movement::crowd::world::{Shove, World};
use crate::movement::routes::SavedRouter;
use crate::support::arena::{SavedArena, slot};
use crate::support::bits::BitSet;
use crate::support::save::{Exact, require, save_fields};

pub(super) struct SavedState {
    agents: SavedArena<AgentId, SavedAgent>,
    /// The slots in the dormant rows, of which some may be vacant, and those in the active ones.
    rows: (Vec<Option<u32>>, Vec<u32>),
    /// The writes to the index since it was sorted, each with the body that it replaced.
    writes: Vec<(u32, Option<Body>)>,
    orders: SavedArena<GoalId, SavedOrder>,
    routes: SavedRouter,
    upkeep: Upkeep,
    common: Common,
}

save_fields!([] SavedState as "State" {
    "agents" => agents,
    "rows" => rows,
    "writes" => writes,
    "orders" => orders,
    "routes" => routes,
    "upkeep" => upkeep,
    "common" => common,
});

/// How far the work has come that is spread over steps.
struct Upkeep {
    /// The stale tiles, the next one, and the groups that obstacles pass through or block.
    obstacles: (Vec<u32>, u32, Groups),
    /// The stale tiles, the next one, and the period.
    queues: (Vec<u32>, Option<u32>, u8),
    next_review: u32,
    next_check: u32,
}

save_fields!([] Upkeep as "Upkeep" {
    "obstacles" => obstacles,
    "queues" => queues,
    "next_review" => next_review,
    "next_check" => next_check,
});

/// What every format has.
pub(super) struct Common {
    /// The bits of an `f64`.
    pub time: u64,
    pub time_gap: Exact<f32>,
    pub route_budget: u32,
    /// Each with its offset and its duration.
    pub shoves: Vec<(AgentId, Exact<[f32; 2]>, Exact<f32>)>,
    pub arrived: Vec<AgentId>,
}

save_fields!([] Common as "Common" {
    "time" => time,
    "time_gap" => time_gap,
    "route_budget" => route_budget,
    "shoves" => shoves,
    "arrived" => arrived,
});

impl SavedState {
    #[inline]
    pub fn of(world: &World) -> Self {
        let World { agents, book, router, obstacles, queues, .. } = world;
        let list = |tiles: &BitSet| tiles.iter().map(|tile| tile as u32).collect();
        let squads = book.orders.iter().flat_map(|order| order.squads.iter());
        let shoves = world
            .shoves
            .iter()
            .map(|shove| (shove.id, Exact(shove.offset.into()), Exact(shove.duration)));
        Self {
            agents: agents.ids.save(|id, ()| SavedAgent::of(world, id)),
            rows: save_rows(agents),
            writes: agents.bodies.log().to_vec(),
            orders: book.ids.save(|id, ()| SavedOrder::of(world, &book[OrderSlot(slot(id))])),
            routes: router.save(squads.map(|squad| &squad.destination)),
            upkeep: Upkeep {
                obstacles: (list(&obstacles.stale_tiles), obstacles.next_tile, obstacles.named),
                queues: (list(&queues.stale_tiles), queues.next_tile, queues.period),
                next_review: world.next_review,
                next_check: world.next_check,
            },
            common: Common {
                time: world.time.to_bits(),
                time_gap: Exact(world.time_gap),
                route_budget: world.route_budget,
                shoves: shoves.collect(),
                arrived: world.arrived.clone(),
            },
        }
    }

    /// The world is new.
    #[inline]
    pub fn load_into(self, world: &mut World) -> Result<(), Error> {
        world.router = self.routes.load(&world.map)?;
        world.book.ids =
            self.orders.load(|id, order| order.load_into(world, OrderSlot(slot(id))))?;
        let mut saved = Vec::new();
        world.agents.ids = self.agents.load(|id, agent| {
            saved.resize_with(slot(id) as usize, || None);
            saved.push(Some(agent));
            Ok(())
        })?;
        let slots = world.agents.ids.slot_count();
        require(slots <= MAX_AGENTS, "it has too many agents")?;
        saved.resize_with(slots, || None);
        let bodies = saved.iter().map(|agent| agent.as_ref().map(SavedAgent::body)).collect();
        load_rows(world, saved, self.rows)?;

        for &(index, body) in &self.writes {
            require((index as usize) < slots, "its index has an agent that it lacks")?;
            body.map_or(Ok(1), |body| {
                edits::check(world, &Agent { body, ..Agent::new([0.0; 2], 0.0, 0.0) })
            })?;
        }
        world.agents.bodies.restore(bodies, &self.writes);
        load_rings(world)?;
        self.upkeep.load_into(world)?;
        self.common.load_into(world)
    }
}

/// The world has its agents.
#[inline]
fn load_rings(world: &mut World) -> Result<(), Error> {
    for index in 0..world.book.orders.len() {
        let order = &world.book.orders[index];
        let Some(plan) = order.plan.as_ref() else { continue };
        let has_target =
            !matches!(plan.order.aim, Aim::Chase(target, _) if !world.agents.ids.contains(target));
        require(
            has_target && order.members > 0,
            "an order has no members, or its target is not there",
        )?;
        let ring = ring_of(world, &plan.order);
        world.book.orders[index].plan.iter_mut().for_each(|plan| plan.ring = ring);
    }
    Ok(())
}

impl Upkeep {
    #[inline]
    fn load_into(self, world: &mut World) -> Result<(), Error> {
        let World { obstacles, queues, router, .. } = world;
        let holds = self.queues.2 > 0
            && (self.next_review as usize) < 2 * MAX_AGENTS
            && self
                .obstacles
                .0
                .iter()
                .chain(&self.queues.0)
                .all(|&tile| (tile as usize) < router.tiling.count());
        require(holds, "its upkeep does not fit its map")?;
        self.obstacles.0.iter().for_each(|&tile| _ = obstacles.stale_tiles.insert(tile as usize));
        self.queues.0.iter().for_each(|&tile| _ = queues.stale_tiles.insert(tile as usize));
        (_, obstacles.next_tile, obstacles.named) = self.obstacles;
        (_, queues.next_tile, queues.period) = self.queues;
        (world.next_review, world.next_check) = (self.next_review, self.next_check);
        Ok(())
    }
}

impl Common {
    /// The world has its agents.
    #[inline]
    pub fn load_into(self, world: &mut World) -> Result<(), Error> {
        let Self { time, time_gap: Exact(time_gap), route_budget, shoves, arrived } = self;
        DURATION.check("the time gap", "is", time_gap)?;
        let holds = f64::from_bits(time).is_finite()
            && arrived.is_sorted_by(|a, b| a < b)
            && arrived.iter().all(|&id| world.agents.ids.contains(id));
        require(holds, "its progress does not fit its agents")?;
        (world.time, world.time_gap) = (f64::from_bits(time), time_gap);
        (world.route_budget, world.arrived) = (route_budget.max(1), arrived);
        for (id, Exact(offset), Exact(duration)) in shoves {
            check_point("the shove", "offset", offset)?;
            DURATION.check("the shove", "has duration", duration)?;
            world.shoves.push(Shove { id, offset: offset.into(), duration });
        }
        Ok(())
    }
}
