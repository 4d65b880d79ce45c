//! Saving an order. Who its members are is saved with the agents.

use super::lengths::{Point, on_map};
use super::plans::SavedPlan;
use crate::error::Error;
use crate::geometry::{check_point, is_valid_point};
use crate::movement::crowd::orders::{Gathering, IssuedOrder, Spot, Squad};
use crate::movement::crowd::storage::OrderSlot;
use crate::movement::crowd::world::World;
use crate::movement::routes::{MAX_GOALS, SavedDestination};
use crate::support::save::{Exact, require, save_fields};
use glam::Vec2;

/// Its goal, its size level, its reach, and its spots, each with its lateness.
type SavedGathering = (u16, u8, Exact<f32>, Vec<(Point, Exact<f32>)>, u64);

struct SavedSquad {
    leg: u32,
    destination: SavedDestination,
    gatherings: Vec<SavedGathering>,
    reach: Exact<f32>,
}

save_fields!([] SavedSquad as "Squad" {
    "leg" => leg,
    "destination" => destination,
    "gatherings" => gatherings,
    "reach" => reach,
});

pub(super) struct SavedOrder {
    points: Vec<Point>,
    squads: Vec<SavedSquad>,
    /// Where its first point was when places were taken, the way that they came, and the step in
    /// which it last moved.
    drift: (Point, Point, Option<u64>),
    plan: Option<SavedPlan>,
    is_lasting: bool,
    is_shared: bool,
}

save_fields!([] SavedOrder as "Order" {
    "points" => points,
    "squads" => squads,
    "drift" => drift,
    "plan" => plan,
    "is_lasting" => is_lasting,
    "is_shared" => is_shared,
});

impl SavedOrder {
    #[inline]
    pub fn of(world: &World, order: &IssuedOrder) -> Self {
        let save_gathering = |Gathering { goal, level, reach, spots, full_until }: &Gathering| {
            let spots =
                spots.iter().map(|spot| (Exact(spot.position.into()), Exact(spot.lateness)));
            (*goal, *level, Exact(*reach), spots.collect(), *full_until)
        };
        let save_squad = |squad: &Squad| SavedSquad {
            leg: squad.leg,
            destination: squad.destination.save(&world.map, &world.router),
            gatherings: squad.gatherings.iter().map(save_gathering).collect(),
            reach: Exact(squad.reach),
        };
        Self {
            points: order.points.iter().copied().map(Exact).collect(),
            squads: order.squads.iter().map(save_squad).collect(),
            drift: (Exact(order.settled_at), Exact(order.facing.into()), order.moved_at),
            plan: order.plan.as_deref().map(SavedPlan::of),
            is_lasting: order.is_lasting,
            is_shared: order.is_shared,
        }
    }

    /// One that has no routes and no places yet.
    #[inline]
    pub fn new(points: Vec<Point>, is_lasting: bool, is_shared: bool) -> Self {
        Self {
            points,
            squads: Vec::new(),
            drift: (Exact([0.0; 2]), Exact([1.0, 0.0]), None),
            plan: None,
            is_lasting,
            is_shared,
        }
    }

    /// The world has its router, and no order in this slot or a later one.
    #[inline]
    pub fn load_into(self, world: &mut World, slot: OrderSlot) -> Result<(), Error> {
        let Self {
            points,
            squads,
            drift: (Exact(settled_at), Exact(facing), moved_at),
            plan,
            is_lasting,
            is_shared,
        } = self;
        let points: Vec<_> = points.into_iter().map(<[f32; 2]>::from).collect();
        require((1..=MAX_GOALS).contains(&points.len()), "an order has no goal, or too many")?;
        points
            .iter()
            .chain([&settled_at])
            .try_for_each(|&point| check_point("goal", "position", point))?;
        let (plan, facing) =
            (plan.map(SavedPlan::load).transpose()?.map(Box::new), Vec2::from(facing));
        let legs = plan.as_ref().map_or(1, |plan| plan.legs());
        let holds = facing.length() < 1.01
            && squads.iter().all(|squad| (squad.leg as usize) < legs)
            && !(is_lasting && plan.is_some());
        require(holds, "an order is in no possible state")?;
        let mut order = IssuedOrder {
            points,
            plan: plan.into(),
            facing,
            settled_at,
            moved_at,
            is_lasting,
            ..IssuedOrder::default()
        };
        for SavedSquad { leg, destination, gatherings, reach: Exact(reach) } in squads {
            let waypoint = order.waypoint(leg);
            let given = if waypoint.is_some() { waypoint.as_slice() } else { &order.points };
            let destination = destination.load(given, &world.map, &mut world.router)?;
            let squad = order.squads.extend_by_one();
            (squad.leg, squad.destination, squad.reach) = (leg, destination, reach);
            for (goal, level, Exact(own_reach), spots, full_until) in gatherings {
                require(is_valid_point([reach, own_reach]), "a gathering has no size")?;
                let spots = spots.into_iter().map(|(at, Exact(lateness))| {
                    Ok(Spot { position: on_map(world, at)?, lateness })
                });
                let spots = spots.collect::<Result<_, Error>>()?;
                *squad.gatherings.extend_by_one() =
                    Gathering { goal, level, reach: own_reach, spots, full_until };
            }
        }
        world.book.orders.resize_with(slot.0 as usize, IssuedOrder::default);
        order.describe_squads();
        world.book.orders.push(order);
        world.book.watch(slot, true);
        if is_shared && !is_lasting {
            world.book.share(slot);
        }
        require(world.book[slot].is_shared == is_shared, "an order is shared that cannot be")
    }
}
