//! Saving an agent with all that it has in mind, and the order of the rows.

use super::lengths::{Point, is_length, on_map};
use crate::error::Error;
use crate::geometry::{Body, Groups, is_valid_point};
use crate::movement::crowd::agent::{Agent, AgentId};
use crate::movement::crowd::edits;
use crate::movement::crowd::orders::{
    Detour, Listing, Manoeuvre, Purpose, Stall, Trail, Waypoints, link,
};
use crate::movement::crowd::scale::{position_of, radius_of};
use crate::movement::crowd::storage::{
    Agents, Circle, Drive, Entry, Flags, Kind, OrderSlot, Progress, Slot, Task,
};
use crate::movement::crowd::world::World;
use crate::support::arena::slot;
use crate::support::save::{Exact, require, save_fields};
use glam::Vec2;

const IMPOSSIBLE: &str = "an agent is in no possible state";

/// A task is saved as its place in this list.
const TASKS: [Task; 5] = [Task::Idle, Task::Holding, Task::Steered, Task::Moving, Task::Arrived];

/// The bits of a time on the crowd's clock.
type Time = u64;

pub(super) struct SavedAgent {
    agent: Agent,
    /// Its task, its flags, and where and when it was listed as an obstacle.
    state: (u8, u32, Option<(Point, u64)>),
    /// In sectors: its position, what rounding took from that, and its heading.
    vectors: [Point; 3],
    /// Its speed on this terrain, its pace, what it has left to walk, how long it has been stalled,
    /// and its gain meanwhile.
    measures: Exact<[f32; 5]>,
    /// The slot of whoever holds it up, and the steps until its next review.
    review: (Option<u32>, u32),
    duty: Option<Duty>,
    manoeuvre: Option<SavedManoeuvre>,
}

save_fields!([] SavedAgent as "Agent" {
    "agent" => agent,
    "state" => state,
    "vectors" => vectors,
    "measures" => measures,
    "review" => review,
    "duty" => duty,
    "manoeuvre" => manoeuvre,
});

/// Its bends, its end, its length, the step in which it was found, and its two revisions.
type SavedTrail = (Vec<Point>, Point, Exact<f32>, [u64; 3]);

/// An agent's part in an order.
struct Duty {
    /// The slot of the order, and the numbers of its squad and its goal.
    order: (u32, u32, u32),
    place: Option<Point>,
    is_short: bool,
    /// If its order has a plan.
    station: Option<Point>,
    trail: Option<SavedTrail>,
}

save_fields!([] Duty as "Duty" {
    "order" => order,
    "place" => place,
    "is_short" => is_short,
    "station" => station,
    "trail" => trail,
});

/// Its waypoints, when it is given up, and whom it lets by with what that has left when it is past.
type SavedDetour = (Vec<Point>, Time, Option<(u32, Exact<f32>)>);

struct SavedManoeuvre {
    detour: Option<SavedDetour>,
    /// What was left to walk, the time of its next try, and its tries and demands.
    stall: Option<(Exact<f32>, Time, [u32; 2])>,
    squeezes_until: Option<Time>,
    waits_behind: Option<u32>,
}

save_fields!([] SavedManoeuvre as "Manoeuvre" {
    "detour" => detour,
    "stall" => stall,
    "squeezes_until" => squeezes_until,
    "waits_behind" => waits_behind,
});

#[inline]
fn points(positions: &[Vec2]) -> Vec<Point> {
    positions.iter().map(|&position| Exact(position.into())).collect()
}

impl SavedAgent {
    #[inline]
    pub fn of(world: &World, id: AgentId) -> Self {
        let (agents, slot) = (&world.agents, Slot(slot(id)));
        let (row, record) = (agents.row(slot), agents.record(slot));
        let (circle, rank, drive, progress) =
            (agents.circles[row], agents.ranks[row], agents.drives[row], agents.progress[row]);
        let (agent, listing) = (agents.agent(slot), world.obstacles.listings.get(&slot));
        let listing = listing.map(|listing| (Exact(listing.position.into()), listing.step));
        let task = TASKS.iter().position(|&task| task == record.task).unwrap_or(0);
        let duty = (rank.order != OrderSlot::NONE).then(|| Duty {
            order: (rank.order.0, agents.memberships[row].squad, agents.memberships[row].goal),
            place: record.has_place.then_some(Exact(record.place.into())),
            is_short: record.is_short,
            station: world
                .order(row)
                .plan
                .as_ref()
                .map(|_| Exact(world.stations[slot.index()].into())),
            trail: world.trails.get(slot).map(|trail| {
                let steps = [trail.found_at, trail.found_on, trail.checked_on];
                (points(&trail.bends), Exact(trail.end.into()), Exact(trail.length), steps)
            }),
        });
        Self {
            // Without a turn rate it faces along its heading, which is saved anyway.
            agent: if agent.turn_rate.is_some() { agent } else { agent.with_facing(Vec2::X) },
            state: (task as u8, circle.flags.0, listing),
            vectors: [circle.position, drive.remainder, agents.motions[row].heading]
                .map(|vector| Exact(vector.into())),
            measures: Exact([
                drive.speed,
                drive.pace,
                rank.remaining,
                progress.stalled,
                progress.gain,
            ]),
            review: (
                (progress.blocker != Slot::NONE).then_some(progress.blocker.0),
                progress.review_in,
            ),
            duty,
            manoeuvre: world.manoeuvres.get(&slot).map(SavedManoeuvre::of),
        }
    }

    #[inline]
    pub fn body(&self) -> Body {
        self.agent.body
    }

    /// Gives it the next row. The world has its orders.
    #[inline]
    fn load_into(self, world: &mut World, slot: Slot) -> Result<(), Error> {
        let Self {
            agent, state: (task, flags, listing), measures: Exact(measures), review, ..
        } = self;
        let (width, position, flags) =
            (edits::check(world, &agent)?, on_map(world, self.vectors[0])?, Flags(flags));
        on_map(world, Exact(position_of(world.agents.units, agent.position()).into()))?;
        let [_, remainder, heading] = self.vectors.map(|Exact(vector)| Vec2::from(vector));
        let (task, [speed, pace, remaining, stalled, gain]) =
            (TASKS.get(usize::from(task)).copied(), measures);
        let holds = task.is_some()
            && flags.0 < Flags::VACANT.0
            && flags.any(Flags::STEERED) == (task == Some(Task::Steered))
            && self.duty.is_some() == matches!(task, Some(Task::Moving | Task::Arrived))
            && (self.duty.is_some() || !flags.any(Flags::ROUTINE))
            && is_valid_point(measures)
            && pace >= 0.0
            && speed >= 0.0
            && match listing {
                Some(_) => flags.any(Flags::OBSTACLE) || agent.blocks != Groups::NONE,
                None => !flags.any(Flags::OBSTACLE),
            }
            && remainder.length() < 1.0
            && heading.length() < 1.01;
        require(holds, IMPOSSIBLE)?;

        let agents = &mut world.agents;
        let row = agents.add(slot);
        agents.describe(row, &agent);
        agents.circles[row] =
            Circle { position, radius: radius_of(agents.units, agent.radius()), flags };
        if speed != agent.speed {
            agents.kinds_mut();
        }
        agents.drives[row] = Drive { speed, pace, remainder };
        (agents.motions[row].heading, agents.ranks[row].remaining) = (heading, remaining);
        agents.progress[row] = Progress {
            stalled,
            gain,
            blocker: review.0.map_or(Slot::NONE, Slot),
            review_in: review.1,
        };
        let record = agents.record_mut(slot);
        (record.task, record.width) = (task.unwrap_or(Task::Idle), width);
        if let Some((position, step)) = listing {
            let (position, is_guard) = (on_map(world, position)?, !flags.any(Flags::OBSTACLE));
            world.obstacles.listings.insert(slot, Listing { position, step, is_guard });
            world.obstacles.discs.insert(Entry { position, ..world.disc_entry(row) });
        }
        if flags.any(Flags::BURIED) {
            world.buried.push(slot);
        }
        if let Some(manoeuvre) = self.manoeuvre {
            let manoeuvre = manoeuvre.load(world)?;
            world.manoeuvres.insert(slot, manoeuvre);
        }
        self.duty.map_or(Ok(()), |duty| duty.load_into(world, row))
    }
}

impl Duty {
    #[inline]
    fn load_into(self, world: &mut World, row: usize) -> Result<(), Error> {
        let (slot, (order, squad, goal)) = (world.agents.ranks[row].slot, self.order);
        let known =
            world.book.get(OrderSlot(order)).and_then(|order| order.squads.get(squad as usize));
        let key = known.map(|squad| world.router.surface(squad.destination.surface).key);
        require(
            key.map(|key| (key.class, key.width))
                == Some((world.agents.class(row), world.agents.record(slot).width)),
            "an agent has an order that is not there",
        )?;
        link(world, row, OrderSlot(order));
        (world.agents.memberships[row].squad, world.agents.memberships[row].goal) = (squad, goal);
        world.squad_mut(row).members += 1;
        world.agents.record_mut(slot).is_short = self.is_short;
        let station = self.station.map(|Exact(station)| Vec2::from(station));
        let holds = station.is_some() == world.order(row).plan.is_some()
            && station.is_none_or(|station| is_length(station.length()));
        require(holds, IMPOSSIBLE)?;
        if let Some(station) = station {
            world.stations.resize(world.stations.len().max(slot.index() + 1), Vec2::ZERO);
            world.stations[slot.index()] = station;
            let quarry = world.order(row).quarry().unwrap_or(Slot::NONE);
            world.agents.set_kind(row, Kind { quarry, ..world.agents.kind(row) });
        }
        if let Some(place) = self.place {
            // Taking the first place sets it.
            let settled_at = world.order(row).settled_at;
            world.set_place(row, Some(on_map(world, place)?));
            world.book[OrderSlot(order)].settled_at = settled_at;
        }
        if let Some((bends, end, Exact(length), [found_at, found_on, checked_on])) = self.trail {
            let bends =
                bends.into_iter().map(|bend| on_map(world, bend)).collect::<Result<_, _>>()?;
            require((0.0..1e12).contains(&length), IMPOSSIBLE)?;
            *world.trails.entry(slot) =
                Trail { bends, end: on_map(world, end)?, length, found_at, found_on, checked_on };
        }
        Ok(())
    }
}

impl SavedManoeuvre {
    #[inline]
    fn of(manoeuvre: &Manoeuvre) -> Self {
        let detour = manoeuvre.detour.map(|Detour { waypoints, purpose, until }| {
            let gives_way = match purpose {
                Purpose::Bypass => None,
                Purpose::GiveWay { to, passed_at } => Some((to.0, Exact(passed_at))),
            };
            (points(waypoints.as_slice()), until.to_bits(), gives_way)
        });
        Self {
            detour,
            stall: manoeuvre.stall.map(|stall| {
                (Exact(stall.remaining), stall.next_try.to_bits(), [stall.tries, stall.demands])
            }),
            squeezes_until: manoeuvre.squeezes_until.map(f64::to_bits),
            waits_behind: manoeuvre.waits_behind.map(|slot| slot.0),
        }
    }

    #[inline]
    fn load(self, world: &World) -> Result<Manoeuvre, Error> {
        let mut detour = None;
        if let Some((points, until, gives_way)) = self.detour {
            let mut waypoints = Waypoints::default();
            for point in points {
                require(waypoints.push(on_map(world, point)?), IMPOSSIBLE)?;
            }
            let purpose = gives_way.map_or(Purpose::Bypass, |(to, Exact(passed_at))| {
                Purpose::GiveWay { to: Slot(to), passed_at }
            });
            detour = Some(Detour { waypoints, purpose, until: f64::from_bits(until) });
        }
        let stall = self.stall.map(|(Exact(remaining), next_try, [tries, demands])| Stall {
            remaining,
            next_try: f64::from_bits(next_try),
            tries,
            demands,
        });
        Ok(Manoeuvre {
            detour,
            stall,
            squeezes_until: self.squeezes_until.map(f64::from_bits),
            waits_behind: self.waits_behind.map(Slot),
        })
    }
}

#[inline]
pub(super) fn save_rows(agents: &Agents) -> (Vec<Option<u32>>, Vec<u32>) {
    let (dormant, active) = agents.ranks.split_at(agents.dormant);
    let dormant = dormant
        .iter()
        .zip(&agents.circles)
        .map(|(rank, circle)| (!circle.flags.any(Flags::VACANT)).then_some(rank.slot.0));
    (dormant.collect(), active.iter().map(|rank| rank.slot.0).collect())
}

/// `agents` is by slot.
#[inline]
pub(super) fn load_rows(
    world: &mut World,
    mut agents: Vec<Option<SavedAgent>>,
    (dormant, active): (Vec<Option<u32>>, Vec<u32>),
) -> Result<(), Error> {
    const FAULT: &str = "its agents and rows differ";
    require(dormant.len() + active.len() < 2 * edits::MAX_AGENTS, FAULT)?;
    for slot in dormant.iter().copied().chain(active.into_iter().map(Some)) {
        let Some(slot) = slot else {
            world.agents.add_vacant();
            continue;
        };
        let agent = agents.get_mut(slot as usize).and_then(Option::take);
        require(agent.is_some(), FAULT)?;
        agent.map_or(Ok(()), |agent| agent.load_into(world, Slot(slot)))?;
    }
    world.buried.sort_unstable();
    let is_sorted = world.agents.restore_dormant(dormant.len(), world.map.layout().rows() as f32);
    require(is_sorted && agents.iter().all(Option::is_none), FAULT)
}
