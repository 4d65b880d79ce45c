//! Leading a formation: planning its line, setting its pace, and ending its march.

use super::formations::{self, Leader};
use super::paths::is_in_sight;
use super::review::{Budget, Tools};
use super::stations::closing_time;
use super::waypoints::{Passage, missed_length};
use crate::movement::crowd::orders::{Bend, aim_point};
use crate::movement::crowd::scale::{Scale, position_of};
use crate::movement::crowd::settings::{
    ABOUT_TURN, LAG_TOLERANCE, LEASH, MARCH_INTERVAL, MARCH_PACES, STRAGGLING,
};
use crate::movement::crowd::storage::{Flags, OrderSlot, Slot};
use crate::movement::crowd::world::World;
use crate::movement::nav_grid::ConfigSpace;
use crate::support::float::{greater, lesser};
use crate::support::simd::prefetch;
use glam::{DVec2, Vec2};

/// How the members stand, of those who can walk.
struct Muster {
    /// The row of the one who needs the most room.
    guide: usize,
    slowest: f32,
    /// The speed at which each can catch up with its station.
    pace: f32,
    /// The least and the most that one is behind its station, stragglers aside.
    lags: [f32; 2],
    /// The most, of those who are not stuck.
    rear: f32,
    /// Whether one of those has yet to make up a waypoint.
    has_strays: bool,
}

/// Moves the anchor of an order that has a march, and now and then looks at its members.
pub(crate) fn lead(
    world: &mut World,
    tools: &mut Tools,
    budget: &mut Budget,
    scale: &Scale,
    number: OrderSlot,
) {
    let is_turn = (world.router.now as u32).wrapping_add(number.0).is_multiple_of(MARCH_INTERVAL);
    let Some(march) = world.book[number].march_mut() else { return };
    let length = march.line.last().map_or(0.0, |end| end.along);
    march.travelled = lesser(march.travelled + scale.stride(march.pace), length);
    if is_turn || march.has_newcomers || !march.is_planned() {
        let march = std::mem::take(march);
        let mut leader = Leader { world, tools, budget, number, march };
        let goes_on = leader.review(scale);
        let march = leader.march;
        if let Some(plan) = world.book[number].plan.as_mut() {
            *plan.march = Some(march);
            if !goes_on {
                plan.march.set(None);
            }
        }
    }
}

impl Leader<'_> {
    /// Returns whether the march goes on.
    fn review(&mut self, scale: &Scale) -> bool {
        let Some(Muster { guide, slowest, pace, lags: [least, most], rear, has_strays }) =
            self.muster(scale)
        else {
            self.march.pace = 0.0;
            return true;
        };
        let radius = self.world.agents.circles[guide].radius;
        if self.march.is_planned() && (least > most || !self.is_line_good(guide)) {
            self.march.line.clear();
        }
        let [least, most] = if self.march.is_planned() { [least, most] } else { [0.0; 2] };
        let is_second_turn = (self.world.router.now / u64::from(MARCH_INTERVAL)).is_multiple_of(2);
        if !self.march.is_planned() && !self.set_off(guide) {
            self.march.pace = 0.0;
            return true;
        } else if self.march.has_newcomers {
            formations::give_stations(self);
        } else if most > radius && is_second_turn && self.budget.allows(self.budget.local) {
            self.budget.local -= i64::from(self.world.book[self.number].members);
            formations::close_ranks(self);
        }

        let march = &mut self.march;
        let pace = lesser(pace, slowest).clamp(MARCH_PACES[0] * slowest, MARCH_PACES[1] * slowest);
        march.pace = if least > LEASH * radius { 0.0 } else { pace };
        // If all are ahead, they have found a shorter way.
        march.travelled = lesser(march.travelled + greater(-most - radius, 0.0), march.end().along);
        march.forward = march.direction(march.travelled);
        has_strays || self.look_ahead(guide, scale, slowest, [greater(least, 0.0), rear])
    }

    /// `None` if nobody can walk.
    fn muster(&self, scale: &Scale) -> Option<Muster> {
        let (world, agents, march) = (&*self.world, &self.world.agents, &self.march);
        let (mut guide, mut slowest, mut lags) =
            (None, f32::INFINITY, [f32::INFINITY, f32::NEG_INFINITY]);
        let (mut pace, mut rear, mut has_strays) = (f32::INFINITY, 0.0, false);
        // Its members' rows lie far apart, so all are fetched before the first is read.
        for member in world.members(self.number) {
            agents.prefetch_row(agents.row(member));
            prefetch(&world.stations, member.index());
        }
        for row in world.members(self.number).map(|member| agents.row(member)) {
            let (circle, rank) = (agents.circles[row], agents.ranks[row]);
            if circle.flags.any(Flags::OBSTACLE | Flags::BURIED) {
                continue;
            }
            // The order of the members is not saved, so a tie goes by slot.
            let needs = (!world.map_of(row).is_even(), circle.radius.to_bits(), !rank.slot.0, row);
            (guide, slowest) = (guide.max(Some(needs)), lesser(slowest, agents.drives[row].speed));
            let left =
                march.is_planned().then(|| march.remaining(world.stations[rank.slot.index()]));
            let beyond = world.squad(row).beyond - missed_length(world, row, march).unwrap_or(0.0);
            let lag = left.map_or(0.0, |left| rank.remaining - beyond - greater(left, 0.0));
            if lag < STRAGGLING * (march.extent.max_element() + 4.0 * circle.radius) {
                let tolerance = LAG_TOLERANCE * circle.radius + march.extent.max_element();
                pace = lesser(pace, agents.drives[row].speed * (1.0 - lag / tolerance));
                lags = [lesser(lags[0], lag), greater(lags[1], lag)];
                let gets_on =
                    circle.flags.any(Flags::WALKING) && !world.manoeuvres.contains_key(&rank.slot);
                rear = if gets_on { greater(rear, lag) } else { rear };
                has_strays |= gets_on && self.is_astray(row, scale);
            }
        }
        guide.map(|(.., guide)| Muster { guide, slowest, pace, lags, rear, has_strays })
    }

    fn is_astray(&self, row: usize, scale: &Scale) -> bool {
        Passage::of(self.world, row, &self.march, scale).is_some_and(Passage::is_astray)
    }

    /// Where the march's leg ends.
    fn leg_end(&self, leg: u32) -> Vec2 {
        let plan = self.world.book[self.number].plan.as_ref();
        let point = plan
            .map(|plan| plan.waypoint(leg).unwrap_or_else(|| aim_point(self.world, &plan.order)));
        position_of(self.world.agents.units, point.unwrap_or_default())
    }

    /// Whether it is still open, and still leads where it should.
    fn is_line_good(&mut self, guide: usize) -> bool {
        let (space, end) = (self.world.space(guide), self.march.end());
        let revision =
            self.world.router.surface(self.world.squad(guide).destination.surface).revision;
        let has_changed = std::mem::replace(&mut self.march.checked_on, revision) != revision;
        let (march, goal) = (&self.march, self.leg_end(self.march.leg));
        let drift = goal.distance(march.goal);
        let is_open =
            |from: Vec2, to: Vec2| space.has_line(from.as_dvec2(), to.as_dvec2(), -1e-3, u8::MAX);
        let mut ahead = march.line.windows(2).filter(|part| part[1].along > march.travelled + 1.0);
        let is_shut = |part: &[Bend]| {
            !is_open(march.at(greater(part[0].along, march.travelled + 1.0)), part[1].position)
        };
        drift <= (end.along - march.travelled) / 8.0
            && !(has_changed && (march.is_short || ahead.any(is_shut)))
    }

    /// Plans a line from where the members are. Returns false if the budget does not allow that.
    fn set_off(&mut self, guide: usize) -> bool {
        if !self.budget.allows(self.budget.paths) {
            return false;
        }
        self.world.list_members(self.number, &mut self.tools.keys, |_| true);
        let (agents, space) = (&self.world.agents, self.world.space(guide));
        let circles =
            self.tools.keys.iter().map(|&member| agents.circles[agents.row(Slot(member as u32))]);
        let walkers = circles
            .filter(|circle| !circle.flags.any(Flags::OBSTACLE))
            .map(|circle| circle.position);
        let middle = (walkers.clone().map(|at| at.as_dvec2()).sum::<DVec2>()
            / walkers.clone().count() as f64)
            .as_vec2();
        let component = |at: Vec2| space.blocks.component_of(space.block_near(at.as_dvec2())?);
        let own = agents.circles[guide].position;
        let joined = walkers.filter(|&at| component(at) == component(own));
        let nearest = joined.min_by_key(|at| at.distance_squared(middle).to_bits()).unwrap_or(own);
        let is_on_floor =
            space.fits(middle.as_dvec2()) && space.is_clear(nearest.as_dvec2(), middle.as_dvec2());
        self.budget.paths -= 4 * self.tools.keys.len() as i64;

        let (start, before) = (
            if is_on_floor && component(middle) == component(own) { middle } else { nearest },
            self.march.forward,
        );
        self.march.push(start);
        self.march.travelled = 0.0;
        self.extend(guide, self.march.leg);
        let facing = if before == Vec2::ZERO { self.world.agents.facing(guide) } else { before };
        // A line has a direction even if it has nowhere to go.
        if self.march.line.len() == 1 {
            self.march.line.clear();
            [start - facing * 0.1, start].into_iter().for_each(|bend| self.march.push(bend));
        }
        self.march.forward = self.march.direction(0.0).normalize_or(facing);
        formations::face_forward(self, before, middle);
        true
    }

    /// Adds the way from the end of the line to that of a leg.
    fn extend(&mut self, guide: usize, leg: u32) {
        let (space, from, goal) =
            (self.world.space(guide), self.march.end().position, self.leg_end(leg));
        (self.march.leg, self.march.goal) = (leg, goal);
        self.march.checked_on =
            self.world.router.surface(self.world.squad(guide).destination.surface).revision;
        let Some(start) = space.block_near(from.as_dvec2()) else { return };
        let Some(component) = space.blocks.component_of(start) else { return };
        let reached = space
            .goal(space.units.to_world(goal.as_dvec2()))
            .filter(|end| space.blocks.component_of(end.block) == Some(component));
        let nearest = || {
            let blocks = space.nearest_blocks(component, goal.as_dvec2());
            let block = blocks.min_by_key(|&block| {
                space.centre_of(block).distance_squared(from.as_dvec2()).to_bits()
            });
            block.map_or((start, from), |block| (block, space.centre_of(block).as_vec2()))
        };
        let (block, end) = reached.map_or_else(nearest, |end| (end.block, end.position.as_vec2()));
        self.march.is_short = reached.is_none();
        self.budget.paths -= 32;
        if !is_in_sight(&space, from, end)
            && let Some(chain) = self.tools.finder.find_blocks(&space, [start, block])
        {
            self.budget.paths -= chain.work as i64 / 2;
            let bends = chain.blocks.iter().map(|&block| space.centre_of(block).as_vec2());
            let half_width = greater(
                self.march.extent.y,
                formations::expected_half_width(self.world, self.number, guide),
            );
            for (bend, next) in bends.clone().zip(bends.skip(1)).skip(1) {
                self.march.push(widened(
                    &space,
                    [self.march.end().position, bend, next],
                    half_width,
                ));
            }
        }
        self.march.push(end);
    }

    /// Goes on to the next leg in time, and ends the march at the last. Returns whether it goes on.
    /// Everyone is at least `lag` behind, and nobody who gets on is more than `rear`.
    fn look_ahead(
        &mut self,
        guide: usize,
        scale: &Scale,
        speed: f32,
        [lag, rear]: [f32; 2],
    ) -> bool {
        let (radius, stride) = (self.world.agents.circles[guide].radius, scale.stride(speed));
        // How far its members look ahead, and how far it gets by its next review.
        let (lead, leap) = (stride * closing_time(radius, stride), stride * MARCH_INTERVAL as f32);
        let (left, reach) = (self.march.remaining(Vec2::ZERO), self.march.extent.element_sum());
        let Some(plan) = self.world.book[self.number].plan.as_ref() else { return false };
        if plan.waypoint(self.march.leg).is_none() {
            let is_over = match plan.ring {
                Some(ring) => {
                    lesser(ring.shortfall(self.march.at(self.march.travelled), radius), left)
                        < reach + lead
                }
                None => left < leap + radius,
            };
            if is_over && plan.ring.is_none() {
                // One who is astray makes up its waypoint, and then finds a place by itself.
                self.bring_members_to(self.march.leg, |leader, row| !leader.is_astray(row, scale));
                formations::give_places(self);
            }
            return !is_over;
        } else if left + lag > reach + leap || !self.budget.allows(self.budget.paths) {
            return true;
        }
        let (old, next) = (
            (self.march.line.len(), self.march.leg, self.march.goal, self.march.is_short),
            plan.next_leg(self.march.leg),
        );
        let end = self.march.end();
        self.extend(guide, next);
        let [behind, ahead] =
            [-1.0, 1.0].map(|sign| self.march.at(end.along + sign * (reach + 1.0)) - end.position);
        // The front would march back through the rear, so all turn about where they stand.
        if -behind.normalize_or_zero().dot(ahead.normalize_or_zero()) < ABOUT_TURN {
            self.march.line.truncate(old.0);
            if left + lag > 0.25 * leap + radius || rear > reach + LAG_TOLERANCE * radius {
                (_, self.march.leg, self.march.goal, self.march.is_short) = old;
                return true;
            }
            self.march.line.clear();
        } else {
            self.march.drop_passed();
        }
        // Each passes the waypoint by itself, but one who has missed the last too goes without that.
        self.bring_members_to(old.1, |_, _| true);
        true
    }

    fn bring_members_to(&mut self, leg: u32, includes: impl Fn(&Self, usize) -> bool) {
        self.world.list_members(self.number, &mut self.tools.keys, |_| true);
        for &member in &self.tools.keys {
            let row = self.world.agents.wake(Slot(member as u32));
            if self.world.squad(row).leg != leg && includes(self, row) {
                self.world.change_leg(row, leg);
            }
        }
    }
}

/// A path hugs its corners. This moves a bend outwards, to leave room for the inner flank.
fn widened(space: &ConfigSpace, [from, bend, to]: [Vec2; 3], half_width: f32) -> Vec2 {
    let outward =
        ((bend - from).normalize_or_zero() + (bend - to).normalize_or_zero()).normalize_or_zero();
    let has_room = |offset: &Vec2| {
        is_in_sight(space, bend, bend + 2.0 * offset)
            && is_in_sight(space, from, bend + offset)
            && is_in_sight(space, bend + offset, to)
    };
    bend + [1.0, 0.5, 0.25]
        .map(|share| outward * share * half_width)
        .into_iter()
        .find(has_room)
        .unwrap_or_default()
}
