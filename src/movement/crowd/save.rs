//! Saving a crowd, in the middle of its orders.

use super::agent::{Agent, AgentId, GoalId};
use super::agents::{Crowd, DURATION};
use super::orders::{Gathering, Order, Orders};
use super::record::{NO_ORDER, PathState, Record, State};
use super::simulation::{MAX_SLOTS, Shove, Simulation, body_layout};
use crate::bodies::{PreciseGrid, SavedPrecise};
use crate::error::Error;
use crate::geometry::{Groups, check_point, is_valid_point};
use crate::grid::Layout;
use crate::movement::nav_grid::NavGrid;
use crate::movement::routes::{Router, SavedDestination, SavedRouter};
use crate::support::arena::{SavedArena, slot};
use crate::support::save::{Exact, Format, Unit, charge, require, save_fields, save_through};
use glam::Vec2;

/// `M` is the map and `B` the bodies, which a save borrows.
struct SavedCrowd<M, B, T> {
    version: Format<2>,
    map: M,
    bodies: B,
    /// In the order of their rows.
    agents: Vec<(SavedAgent, T)>,
    orders: SavedArena<GoalId, SavedOrder>,
    routes: SavedRouter,
    progress: SavedProgress,
    /// From format 2: what rounding has taken from each agent's moves.
    remainders: Option<Vec<Exact<[f32; 2]>>>,
}

save_fields!(M, B, T [M, B, T] SavedCrowd<M, B, T> as "Crowd" {
    "version" => version,
    "map" => map,
    "bodies" => bodies,
    "agents" => agents,
    "orders" => orders,
    "routes" => routes,
    "progress" => progress,
    "remainders" => remainders,
} counts [7, 8]);

struct SavedAgent {
    id: AgentId,
    /// Its velocity, its speed and mass, and whom it passes through.
    own: (Exact<[f32; 2]>, Exact<[f32; 2]>, Groups),
    /// By [`STATES`], and whether it is awake.
    state: (u8, bool),
    wanted: Exact<[f32; 2]>,
    /// The slots of its order and its guide, and its goal.
    order: (Option<u32>, Option<u32>, u16),
    /// Its `left`, `mark`, `stuck` and `ushered`.
    progress: Exact<[f32; 4]>,
    /// Its returns, its path by [`PATHS`], how long it coasts, and whether it is crowded.
    habits: (u8, u8, u8, bool),
}

save_fields!([] SavedAgent as "Agent" {
    "id" => id,
    "own" => own,
    "state" => state,
    "wanted" => wanted,
    "order" => order,
    "progress" => progress,
    "habits" => habits,
});

const STATES: [State; 6] =
    [State::Idle, State::Holding, State::Steered, State::Moving, State::Arrived, State::Returning];
const PATHS: [PathState; 4] =
    [PathState::New, PathState::Provisional, PathState::Routed, PathState::InSight];

/// Its area, reach, measured area and stretch, and the bits of the time until which it grows.
type SavedGathering = (Exact<[f32; 4]>, u64);

struct SavedOrder {
    destination: SavedDestination,
    gatherings: Vec<SavedGathering>,
    gathered_at: Exact<[f32; 2]>,
    is_lasting: bool,
    is_shared: bool,
}

save_fields!([] SavedOrder as "Order" {
    "destination" => destination,
    "gatherings" => gatherings,
    "gathered_at" => gathered_at,
    "is_lasting" => is_lasting,
    "is_shared" => is_shared,
});

struct SavedProgress {
    /// The bits of an `f64`.
    time: u64,
    time_gap: Exact<f32>,
    route_budget: u32,
    next_request: u32,
    /// The tiles, the next one, and the period.
    jams: (Vec<u32>, u32, u8),
    /// Each with its offset and its duration.
    shoves: Vec<(AgentId, Exact<[f32; 2]>, Exact<f32>)>,
    arrived: Vec<AgentId>,
}

save_fields!([] SavedProgress as "Progress" {
    "time" => time,
    "time_gap" => time_gap,
    "route_budget" => route_budget,
    "next_request" => next_request,
    "jams" => jams,
    "shoves" => shoves,
    "arrived" => arrived,
});

save_through!(T [T] Crowd<T> as SavedCrowd<NavGrid, SavedPrecise<Layout, Unit>, T>);

impl<T> Crowd<T> {
    fn save(&self) -> SavedCrowd<&NavGrid, &PreciseGrid<()>, &T> {
        let simulation @ Simulation { map, bodies, orders, router, .. } = &self.simulation;
        let agents = (0..simulation.len()).map(|row| simulation.save_agent(row));
        let agents = agents.map(|agent| {
            let payload = &self[agent.id];
            (agent, payload)
        });
        let remainders = simulation.records.iter().map(|record| Exact(record.remainder.into()));
        SavedCrowd {
            version: Format(2),
            map,
            bodies,
            agents: agents.collect(),
            orders: orders.ids.save(|id, ()| orders.list[slot(id) as usize].save(map, router)),
            routes: router.save(simulation.orders.list.iter().map(|order| &order.destination)),
            progress: simulation.save_progress(),
            remainders: Some(remainders.collect()),
        }
    }
}

impl<T> SavedCrowd<NavGrid, SavedPrecise<Layout, Unit>, T> {
    fn load(self) -> Result<Crowd<T>, Error> {
        // A new crowd has wall masks, a layer of bodies that the saved one replaces, and room for
        // its first routes.
        let (walls, bodies) = (self.map.layout().padded_count(), body_layout(&self.map));
        charge(|| 2 * walls + 80 * bodies.sector_count() as u64 + (128 << 10))?;
        let bodies = self.bodies.load_on(bodies)?;
        let mut crowd = Crowd::new(self.map);
        let simulation = &mut crowd.simulation;
        simulation.load_layers(bodies, self.orders, self.routes)?;
        crowd.payloads.resize_with(simulation.bodies.slot_count(), || None);
        require(self.agents.len() == simulation.bodies.len(), "its agents and bodies differ")?;
        for (agent, payload) in self.agents {
            let place = crowd.payloads.get_mut(slot(agent.id) as usize);
            let is_new = place.is_some_and(|place| place.replace(payload).is_none());
            require(is_new && simulation.contains(agent.id), "its agents and bodies differ")?;
            simulation.load_agent(&agent)?;
        }
        for (record, Exact(remainder)) in
            simulation.records.iter_mut().zip(self.remainders.into_iter().flatten())
        {
            record.remainder = remainder.into();
            require(
                record.remainder.abs().cmplt(Vec2::splat(1e9)).all(),
                "an agent is off its position",
            )?;
        }
        simulation.load_progress(self.progress).map(|()| crowd)
    }
}

impl Order {
    #[inline]
    fn save(&self, map: &NavGrid, router: &Router) -> SavedOrder {
        let gatherings = self.gatherings.iter().map(|own| {
            (
                Exact([own.area, own.reach, own.measured_area, own.stretch]),
                own.grows_until.to_bits(),
            )
        });
        SavedOrder {
            destination: self.destination.save(map, router),
            gatherings: gatherings.collect(),
            gathered_at: Exact(self.gathered_at),
            is_lasting: self.is_lasting,
            is_shared: self.is_shared,
        }
    }
}

impl SavedOrder {
    #[inline]
    fn load(self, map: &NavGrid, router: &mut Router) -> Result<Order, Error> {
        let Self { destination, gathered_at: Exact(gathered_at), is_lasting, is_shared, .. } = self;
        let destination = destination.load(map, router)?;
        let mut order =
            Order { destination, gathered_at, is_lasting, is_shared, ..Order::default() };
        for (Exact(sizes @ [area, reach, measured_area, stretch]), until) in self.gatherings {
            require(
                sizes.iter().all(|size| (0.0..1e12).contains(size)),
                "a gathering has no size",
            )?;
            let (grows_until, pull) = (f64::from_bits(until), Vec2::ZERO);
            order.gatherings.push(Gathering {
                area,
                reach,
                grows_until,
                measured_area,
                stretch,
                pull,
            });
        }
        Ok(order)
    }
}

impl Simulation {
    #[inline]
    fn save_agent(&self, row: usize) -> SavedAgent {
        let record = &self.records[row];
        let some = |order: u32| (order != NO_ORDER).then_some(order);
        let state = STATES.iter().position(|&state| state == record.state).unwrap_or(0);
        let path = PATHS.iter().position(|&path| path == record.path).unwrap_or(0);
        SavedAgent {
            id: self.id_of(record),
            own: (
                Exact(record.velocity.into()),
                Exact([record.speed, record.mass]),
                record.passes_through,
            ),
            state: (state as u8, self.awake.contains(row)),
            wanted: Exact(record.wanted.into()),
            order: (some(record.order), some(record.guide), record.goal),
            progress: Exact([record.left, record.mark, record.stuck, record.ushered]),
            habits: (record.returns, path as u8, record.coasts, record.is_crowded),
        }
    }

    #[inline]
    fn save_progress(&self) -> SavedProgress {
        let jammed_tiles = self.jammed_tiles.iter().map(|tile| tile as u32).collect();
        let shoves =
            self.shoves.iter().map(|own| (own.id, Exact(own.offset.into()), Exact(own.duration)));
        SavedProgress {
            time: self.time.to_bits(),
            time_gap: Exact(self.time_gap),
            route_budget: self.route_budget,
            next_request: self.next_request,
            jams: (jammed_tiles, self.next_jammed_tile, self.jam_period),
            shoves: shoves.collect(),
            arrived: self.arrived.clone(),
        }
    }

    #[inline]
    fn load_layers(
        &mut self,
        bodies: PreciseGrid<()>,
        orders: SavedArena<GoalId, SavedOrder>,
        routes: SavedRouter,
    ) -> Result<(), Error> {
        (self.bodies, self.router) = (bodies, routes.load(&self.map)?);
        let Orders { ids, list, shared } = &mut self.orders;
        *ids = orders.load(|id, saved| {
            let order = saved.load(&self.map, &mut self.router)?;
            let may_share = !order.is_shared
                || !order.is_lasting && shared.insert(order.point_bits(), slot(id)).is_none();
            list.resize_with(slot(id) as usize, Order::default);
            list.push(order);
            require(may_share, "an order is shared that cannot be")
        })?;
        let slots = self.bodies.slot_count().max(ids.slot_count());
        require(slots <= MAX_SLOTS, "it has too many agents or orders")?;
        Ok(())
    }

    #[inline]
    fn load_agent(&mut self, saved: &SavedAgent) -> Result<(), Error> {
        let (Exact(velocity), Exact([speed, mass]), passes_through) = saved.own;
        let body = self.bodies.body_in(slot(saved.id));
        let agent = Agent { body, velocity, speed, mass, passes_through };
        let width = self.check(&agent)?;
        let ((state, is_awake), (order, guide, goal)) = (saved.state, saved.order);
        let (Exact(progress @ [left, mark, stuck, ushered]), (returns, path, coasts, is_crowded)) =
            (saved.progress, saved.habits);
        let holds = usize::from(state) < STATES.len()
            && usize::from(path) < PATHS.len()
            && (state >= 3) == order.is_some()
            && order.is_none_or(|order| self.orders.get(order).is_some())
            && guide.is_none_or(|guide| guide < NO_ORDER)
            && is_valid_point(progress)
            && ushered < 32.0
            && self.map.layout().bounds().distance_to(body.position)
                <= self.map.layout().sector_size()[0];
        require(holds, "an agent is in no possible state")?;
        check_point("agent", "wanted velocity", saved.wanted.0)?;

        let (state, order) = (STATES[usize::from(state)], order.unwrap_or(NO_ORDER));
        self.add_record(Record {
            slot: slot(saved.id),
            wanted: saved.wanted.0.into(),
            order,
            guide: guide.unwrap_or(NO_ORDER),
            left,
            mark,
            stuck,
            ushered,
            goal,
            state,
            returns,
            path: PATHS[usize::from(path)],
            coasts,
            is_crowded,
            ..Record::IDLE
        });
        let row = self.len() - 1;
        self.describe(row, &agent, width);
        if !is_awake {
            self.awake.remove(row);
        }
        self.has_buried |= !self.map.fits(body.disc());
        self.holding += usize::from(state == State::Holding);
        if let Some(order) = self.orders.get_mut(order) {
            order.members += 1;
        }
        Ok(())
    }

    #[inline]
    fn load_progress(&mut self, saved: SavedProgress) -> Result<(), Error> {
        let SavedProgress {
            time,
            time_gap: Exact(time_gap),
            jams: (tiles, next_tile, period),
            arrived,
            ..
        } = saved;
        DURATION.check("the time gap", "is", time_gap)?;
        let holds = f64::from_bits(time).is_finite()
            && period > 0
            && tiles.iter().all(|&tile| (tile as usize) < self.router.tiling.count())
            && arrived.is_sorted_by(|a, b| a < b)
            && arrived.iter().all(|&id| self.contains(id));
        require(holds, "its progress does not fit its map or its agents")?;
        (self.time, self.time_gap, self.arrived) = (f64::from_bits(time), time_gap, arrived);
        (self.route_budget, self.next_request) = (saved.route_budget.max(1), saved.next_request);
        (self.next_jammed_tile, self.jam_period) = (next_tile, period);
        tiles.iter().for_each(|&tile| _ = self.jammed_tiles.insert(tile as usize));
        for (id, Exact(offset), Exact(duration)) in saved.shoves {
            check_point("the shove", "offset", offset)?;
            DURATION.check("the shove", "has duration", duration)?;
            self.shoves.push(Shove { id, offset: offset.into(), duration });
        }
        Ok(())
    }
}
