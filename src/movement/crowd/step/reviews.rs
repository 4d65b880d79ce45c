//! Reviewing the agents whose turn it is.
//!
//! Most only read a flow tile. Those *routine* reviews run side by side, and list whatever more there
//! is to do. That is then done in turn, as far as the budgets go.

use super::scratch::{Due, Errand, Scratch, Split};
use crate::movement::crowd::avoidance::{Maps, is_uneven_at};
use crate::movement::crowd::orders::{Book, check_fallbacks, follow_target};
use crate::movement::crowd::rules::{
    Budget, FlowReader, Member, Reading, Review, Tools, Walker, Way, claim_range, decide,
    is_slow_to_come, lead, ring_claim_range,
};
use crate::movement::crowd::scale::Scale;
use crate::movement::crowd::settings::{
    BUILD_INTERVAL, CHECKED_ORDERS, FINAL_APPROACH, HELD_UP_INTERVAL, LOCAL_BUDGET,
    MAX_REVIEW_INTERVAL, PATH_BUDGET, QUEUE_TIME, SIGHT_INTERVAL, SPREADING_RANGE, STATION_SIGHT,
};
use crate::movement::crowd::storage::{Agents, Flags, Membership, OrderSlot, Record, Slot};
use crate::movement::crowd::world::World;
use crate::movement::nav_grid::{ClassMap, ConfigSpace, NavGrid};
use crate::movement::routes::{Router, Service};
use crate::support::bits::ones;
use crate::support::counting_sort::sort_keys;
use crate::support::float::lesser;
use crate::support::simd::prefetch;
use crate::support::threads::run_parts;
use glam::Vec2;

/// Looking at so many orders' fallback goals takes about as long as a step's routes.
const MAX_CHECKS: usize = 8;

/// Checks the fallback goals of some orders in turn, for the sake of members who sleep.
pub(super) fn check_orders(world: &mut World, tools: &mut Tools) {
    let (slots, mut checks) = (world.book.ids.by_slot().len(), 0);
    for _ in 0..slots.min(CHECKED_ORDERS) {
        let number = OrderSlot(world.next_check % slots as u32);
        world.next_check = number.0 + 1;
        for squad in 0..world.book.get(number).map_or(0, |order| order.squads.len()) {
            let (order, destination) =
                (&world.book[number], &world.book[number].squads[squad].destination);
            let matters = order.pursues() || order.placed < order.members;
            if matters && destination.needs_check(world.router.surface(destination.surface)) {
                check_fallbacks(world, number, squad, &mut tools.keys);
                checks += 1;
            }
        }
        if checks >= MAX_CHECKS {
            return;
        }
    }
}

pub(super) fn review(world: &mut World, scratch: &mut Scratch, scale: Scale, split: Split) {
    let base = world.agents.dormant;
    let (routes, active) =
        (i64::from(world.route_budget), (world.agents.circles.len() - base) as i64);
    let budget = &mut Budget {
        flows: routes + active / 2,
        paths: PATH_BUDGET * routes,
        local: LOCAL_BUDGET,
        has_refused: false,
    };
    for index in 0..world.book.watched.len() {
        let number = OrderSlot(world.book.watched[index] as u32);
        follow_target(world, number, &mut scratch.tools.keys);
        lead(world, &mut scratch.tools, budget, &scale, number);
    }
    review_routinely(world, scratch, scale, split);
    let Scratch { shares, tools, .. } = scratch;
    tools.pathfinder = None;
    // Those who have no way come first. Each kind takes turns, from where a budget last ran out.
    let (first, mut refused) = (base as u32 + world.next_review, None);
    for is_refresh in [false, true] {
        for is_wrapped in [false, true] {
            let all =
                shares.iter().flat_map(|share| (0..share.due.len()).map(|at| &share.due[at..]));
            for rest in all.filter(|rest| {
                (rest[0].errand == Errand::Refresh) == is_refresh
                    && (rest[0].row < first) == is_wrapped
            }) {
                let Due { row, errand } = rest[0];
                fetch_ahead(&world.agents, rest);
                let slot = world.agents.ranks[row as usize].slot;
                run(&mut Review { world, tools, budget, scale, slot, row: row as usize }, errand);
                refused = refused.or(budget.has_refused.then_some(row - base as u32));
            }
        }
    }
    world.next_review = refused.unwrap_or(world.next_review);
    sort_keys(&mut tools.arrivals);
    tools.arrivals.dedup();
    world.arrived.extend(tools.arrivals.drain(..).map(|slot| world.agents.id(Slot(slot as u32))));
}

/// Most of a review's time would go in waiting for what it reads. `rest` are those still to come.
fn fetch_ahead(agents: &Agents, rest: &[Due]) {
    let row = |nth: usize| rest.get(nth).map(|due| due.row as usize);
    let blocker = |row: usize| agents.progress[row].blocker;
    if let Some(row) = row(3) {
        agents.prefetch_row(row);
    }
    if let Some(row) = row(2) {
        agents.prefetch_slot(agents.ranks[row].slot);
        prefetch(&agents.rows, blocker(row).index());
    }
    if let Some(row) = row(1).and_then(|row| agents.find_row(blocker(row))) {
        agents.prefetch_row(row);
    }
}

fn run(review: &mut Review, errand: Errand) {
    // Another's review may have given this one something else to do.
    let is_on_flow = review.world.agents.circles[review.row].flags.any(Flags::ON_FLOW);
    let is_needed = match errand {
        Errand::Refresh if is_on_flow => refresh(review) == Service::Blocked,
        Errand::Build if is_on_flow => {
            review.budget.allows(review.budget.flows) || is_slow_to_come(review)
        }
        _ => true,
    };
    if is_needed {
        decide(review);
    }
}

fn refresh(review: &mut Review) -> Service {
    let (World { map, router, book, agents, .. }, row) = (&mut *review.world, review.row);
    let destination = &mut book[agents.ranks[row].order].squads
        [agents.memberships[row].squad as usize]
        .destination;
    let block = FlowReader::new(map, router, destination).block_at(agents.circles[row].position);
    let service = router.request(map, destination, block, &mut review.budget.flows);
    review.budget.has_refused |= service == Service::OverBudget;
    service
}

fn review_routinely(
    world: &mut World,
    scratch: &mut Scratch,
    scale: Scale,
    Split { threads, len }: Split,
) {
    let Agents {
        circles,
        motions,
        ranks,
        drives,
        progress,
        memberships,
        kinds,
        records,
        dormant,
        ..
    } = &mut world.agents;
    let routine = Routine {
        map: &world.map,
        maps: Maps::new(&world.map, kinds),
        router: &world.router,
        book: &world.book,
        records,
        stations: &world.stations,
        scale,
    };
    let base = *dormant;
    let own = circles[base..]
        .chunks_mut(len)
        .zip(motions[base..].chunks_mut(len))
        .zip(ranks[base..].chunks_mut(len));
    let own = own.zip(drives[base..].chunks_mut(len)).zip(progress[base..].chunks_mut(len));
    let parts = own.zip(memberships[base..].chunks_mut(len)).zip(&mut scratch.shares).enumerate();
    run_parts(
        threads,
        parts,
        |(number, ((((((circles, motions), ranks), drives), progress), memberships), share))| {
            for (first, some) in (0..).step_by(64).zip(progress.chunks_mut(64)) {
                // Whose turn it is cannot be predicted, so that is found without a branch.
                let turns = some
                    .iter()
                    .rev()
                    .fold(0, |turns, own| turns << 1 | u64::from(own.review_in == 0));
                if !routine.stations.is_empty() {
                    ones(turns).for_each(|lane| {
                        prefetch(routine.stations, ranks[first + lane].slot.index())
                    });
                }
                for lane in ones(turns) {
                    let at = first + lane;
                    let (circle, motion, rank, drive) =
                        (&mut circles[at], &mut motions[at], &mut ranks[at], &mut drives[at]);
                    let walker = Walker { circle, motion, rank, drive, progress: &mut some[lane] };
                    if let Some(errand) =
                        routine.review(walker, &mut memberships[at], base + number * len + at)
                    {
                        share.due.push(Due { row: (base + number * len + at) as u32, errand });
                    }
                }
            }
        },
    );
}

struct Routine<'a> {
    map: &'a NavGrid,
    maps: Maps<'a>,
    router: &'a Router,
    book: &'a Book,
    records: &'a [Record],
    stations: &'a [Vec2],
    scale: Scale,
}

impl Routine<'_> {
    /// Whether a multiple of a period falls before an agent's next review.
    #[inline(always)]
    fn is_turn(&self, walker: &Walker, period: u32) -> bool {
        (self.router.now as u32).wrapping_add(walker.rank.slot.0) & (period - 1)
            < walker.progress.review_in
    }

    #[inline(always)]
    fn make_for_place(
        &self,
        mut walker: Walker,
        own_map: &ClassMap,
        is_held_up: bool,
    ) -> Option<Errand> {
        let circle = *walker.circle;
        let way = Way::towards(circle.position, self.records[walker.rank.slot.index()].place, 0.0);
        let is_by_wall = is_uneven_at(own_map, circle.position);
        if is_by_wall
            || way.remaining < FINAL_APPROACH * circle.radius
            || circle.flags.any(Flags::BY_STANDING)
        {
            return Some(Errand::Decide);
        }
        walker.walk(Way { steady_for: way.remaining / 8.0, ..way }, &self.scale, self.router.now);
        self.is_turn(&walker, if is_held_up { HELD_UP_INTERVAL } else { SIGHT_INTERVAL })
            .then_some(Errand::Decide)
    }

    #[inline(never)]
    fn keep_station(
        &self,
        mut walker: Walker,
        membership: &Membership,
        is_held_up: bool,
    ) -> Option<Errand> {
        let (order, circle) = (&self.book[walker.rank.order], *walker.circle);
        let (squad, stride) =
            (&order.squads[membership.squad as usize], self.scale.stride(walker.drive.speed));
        let space = self.router.surface(squad.destination.surface).space(self.map);
        let space = ConfigSpace { radius: lesser(circle.radius.into(), space.radius), ..space };
        let station = self.stations.get(walker.rank.slot.index());
        let member = order.march().filter(|march| march.is_planned()).zip(station);
        let member = member.map(|(march, &station)| Member {
            march,
            station,
            circle,
            stride,
            scale: &self.scale,
        });
        let Some((way, keeps_up)) = member.and_then(|member| member.way(&space, STATION_SIGHT))
        else {
            return Some(Errand::Decide);
        };
        walker.walk(way.and_then(squad.beyond), &self.scale, self.router.now);
        if keeps_up {
            walker.progress.stalled = 0.0;
        }
        let is_due = is_held_up && !keeps_up && self.is_turn(&walker, HELD_UP_INTERVAL);
        (is_due || circle.flags.any(Flags::BY_STANDING)).then_some(Errand::Decide)
    }

    #[inline(always)]
    fn review(
        &self,
        mut walker: Walker,
        membership: &mut Membership,
        row: usize,
    ) -> Option<Errand> {
        let own_map = self.maps.of(row);
        let (circle, progress) = (*walker.circle, *walker.progress);
        let is_held_up = progress.blocker != Slot::NONE || progress.stalled > QUEUE_TIME;
        if circle.flags.any(Flags::IN_SIGHT) {
            return self.make_for_place(walker, own_map, is_held_up);
        } else if circle.flags.any(Flags::ON_STATION) {
            return self.keep_station(walker, membership, is_held_up);
        } else if !circle.flags.any(Flags::ON_FLOW) {
            let is_plainly_steered = circle.flags.any(Flags::STEERED)
                && circle.flags.any(Flags::WALKING)
                && walker.drive.pace > 0.0;
            if is_plainly_steered && progress.stalled == 0.0 && !circle.flags.any(Flags::SQUEEZING)
            {
                walker.progress.review_in = HELD_UP_INTERVAL;
                return None;
            }
            return Some(Errand::Decide);
        }
        let order = &self.book[walker.rank.order];
        let squad = &order.squads[membership.squad as usize];
        let (flow, stride) = (
            FlowReader::new(self.map, self.router, &squad.destination),
            self.scale.stride(walker.drive.speed),
        );
        // One who queues hardly moves, and so needs no new heading soon.
        let is_by_wall = (is_uneven_at(own_map, circle.position) || circle.radius > 0.5)
            && progress.stalled <= QUEUE_TIME;
        let block = flow.block_at(circle.position);
        let Some(Reading { way, goal, needs_refresh }) =
            flow.read(block, circle.position, stride, is_by_wall)
        else {
            walker.progress.review_in = BUILD_INTERVAL;
            let is_free =
                self.router.surface(squad.destination.surface).space(self.map).is_free(block);
            return Some(if is_free && squad.shares_flow() {
                Errand::Build
            } else {
                Errand::Decide
            });
        };
        membership.goal = goal.into();
        walker.walk(way.and_then(squad.beyond), &self.scale, self.router.now);
        let is_near_end = order.plan.as_ref().is_some_and(|plan| {
            let ahead = ring_claim_range(circle.radius) + stride * MAX_REVIEW_INTERVAL as f32;
            plan.ring.is_some_and(|ring| ring.shortfall(circle.position, circle.radius) < ahead)
                || way.remaining < SPREADING_RANGE * order.expected_patch(circle.radius) + ahead
        });
        let needs_rules = way.remaining <= claim_range(order, squad.reach, circle.radius)
            || is_near_end
            || circle.flags.any(Flags::BY_STANDING)
            || is_held_up && self.is_turn(&walker, HELD_UP_INTERVAL);
        // Refresh from one agent in many: one request keeps the tile cached.
        let refreshes = needs_refresh
            && self.is_turn(&walker, (squad.members / 64 + 1).next_power_of_two().min(16));
        if needs_rules { Some(Errand::Decide) } else { refreshes.then_some(Errand::Refresh) }
    }
}
