//! Where each agent wants to go, by the route of the order that guides it.

use super::orders::{Order, Orders};
use super::record::{PathState, Record, Scale, State};
use crate::geometry::Disc;
use crate::grid::Coord;
use crate::movement::nav_grid::NavGrid;
use crate::movement::routes::{Flow, Heading, Router};
use crate::support::float::{greater, lesser};
use glam::Vec2;

/// Within this many sectors of its goal, an agent goes straight there.
const LAST_STRETCH: f32 = 1.5;

/// About so many blocks are read in a step, in testing who has a clear line to its goal.
const SIGHT_BUDGET: f32 = 16_384.0;

/// What an agent asks of the router.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Request {
    None,
    /// Its tile serves for now.
    Refresh,
    Build,
}

#[derive(Clone, Copy)]
pub(super) struct Navigator<'a> {
    pub map: &'a NavGrid,
    pub orders: &'a Orders,
    pub router: &'a Router,
    pub scale: Scale,
}

/// An agent under an order, in sectors.
struct Walker<'a> {
    order: &'a Order,
    /// In the world.
    disc: Disc,
    position: Vec2,
    radius: f32,
    width: u8,
}

impl Navigator<'_> {
    /// Sets what an agent wants, and how far it has left. For one that has arrived, `wanted` is
    /// only the direction of its goal.
    #[inline(always)]
    pub fn choose_heading(&self, row: u32, record: &mut Record) -> Request {
        // Rows take turns in runs, so that this branch is predicted.
        let turn = (row / 32).wrapping_add(self.router.now as u32);
        if turn & u32::from(record.coasts) != 0 && record.path == PathState::Routed {
            return Request::None;
        }
        let Some(order) = self.orders.get(record.guide) else { return Request::None };
        let (position, radius) =
            (self.scale.position(record.position), self.scale.radius(record.radius));
        let walker = Walker {
            order,
            disc: Disc::new(record.position, record.radius),
            position,
            radius,
            width: record.width,
        };
        let is_on_own_way = record.is_travelling() & (record.ushered <= 0.0);
        if !record.is_crowded & is_on_own_way {
            self.look_for_goal(&walker, record, turn);
        } else if record.path == PathState::InSight {
            record.path = PathState::Provisional;
        }

        let mut is_straight = false;
        let (heading, request) = match record.path {
            PathState::InSight => (self.straight(&walker, record.goal), Request::None),
            _ => self.read_route(&walker, record, &mut is_straight),
        };
        record.left = heading.length;
        record.goal = if is_on_own_way { heading.goal } else { record.goal };
        let stride = self.scale.stride(record.speed);
        // A heading changes little within a sector, or within a small part of the way to the goal.
        let steady =
            if is_straight { heading.length / 32.0 } else { lesser(heading.length / 16.0, 1.0) };
        let coasts = u8::from(steady > 2.0 * stride)
            + 2 * u8::from(steady > 4.0 * stride)
            + 4 * u8::from(steady > 8.0 * stride);
        record.coasts =
            if record.state == State::Moving && request != Request::Build { coasts } else { 0 };
        record.wanted = match record.is_walking() {
            true if heading.length > 4.0 * radius + stride && stride <= 0.5 => {
                heading.direction * record.speed
            }
            true => heading.direction * self.scale.speed(self.pace(&walker, record, &heading)),
            false => heading.direction,
        };
        // A tile has many users, of whom a few are enough to keep it.
        let period = (order.members / 256 + 1).next_power_of_two().min(8);
        if request == Request::Refresh && turn & (period - 1) != 0 {
            Request::None
        } else {
            request
        }
    }

    /// The block at a position, and the offset from its centre.
    #[inline(always)]
    pub fn locate(&self, position: Vec2, width: u8) -> (Coord, Vec2) {
        let (at, last) = (position - f32::from(width - 1) * 0.5, self.map.layout().rect());
        let block =
            Coord::new((at.x as i32).clamp(0, last.right), (at.y as i32).clamp(0, last.top));
        let offset = at - Vec2::new(block.x as f32, block.y as f32) - 0.5;
        (block, offset.max(Vec2::splat(-0.5)).min(Vec2::splat(0.5)))
    }

    #[inline(always)]
    fn read_route(
        &self,
        walker: &Walker,
        record: &mut Record,
        is_straight: &mut bool,
    ) -> (Heading, Request) {
        let (block, offset) = self.locate(walker.position, walker.width);
        let (heading, needs_care) =
            match self.router.flow(&walker.order.destination, walker.width, block) {
                Some((Flow::Straight(goal), needs_care)) => {
                    *is_straight = true;
                    (Some(self.straight(walker, goal)), needs_care)
                }
                Some((Flow::Field(field), needs_care)) => {
                    let heading = field.sample(block, offset).map(|heading| {
                        let is_there =
                            heading.length < LAST_STRETCH || heading.direction == Vec2::ZERO;
                        if is_there { self.straight(walker, heading.goal) } else { heading }
                    });
                    (heading, needs_care)
                }
                None => (None, false),
            };
        let Some(heading) = heading else { return self.improvise(walker, record, block) };
        record.path = PathState::Routed;
        (heading, if needs_care { Request::Refresh } else { Request::None })
    }

    /// For an agent whose block has no way, or none yet.
    #[inline(never)]
    fn improvise(&self, walker: &Walker, record: &mut Record, block: Coord) -> (Heading, Request) {
        let kept = Heading {
            direction: record.wanted.normalize_or_zero(),
            length: record.left,
            goal: record.goal,
        };
        let heading = if record.path == PathState::Routed && kept.length > LAST_STRETCH {
            kept
        } else {
            record.path = PathState::Provisional;
            self.straight(walker, record.goal)
        };
        let space = self.map.config_space(walker.disc.radius);
        let Some(space) = space.filter(|space| !space.is_free(block)) else {
            return (heading, Request::Build);
        };
        // Beside a corner, a wide disc can be in a block that is not free.
        let direction = space.start(walker.disc.centre).map_or(heading.direction, |start| {
            (space.centre_of(start.block) - start.position).as_vec2().normalize_or_zero()
        });
        (Heading { direction, ..heading }, Request::None)
    }

    /// A tile may name a goal that the game has since taken away, and the first then stands in.
    #[inline(always)]
    fn straight(&self, walker: &Walker, goal: u16) -> Heading {
        let goals = &walker.order.destination.goals;
        let goal = if usize::from(goal) < goals.len() { goal } else { 0 };
        let point = goals[usize::from(goal)].point;
        let mut offset = self.scale.position(point) - walker.position;
        if offset.length_squared() < (LAST_STRETCH + walker.radius) * (LAST_STRETCH + walker.radius)
        {
            offset = self.scale.position(self.fitted(point, walker.disc.radius)) - walker.position;
        }
        let longest = Vec2::splat(1e9);
        let (direction, length) = offset.min(longest).max(-longest).normalize_and_length();
        Heading { direction: if length > 0.0 { direction } else { Vec2::ZERO }, length, goal }
    }

    /// A goal beside a wall stands for the nearest point where the disc fits.
    #[inline(never)]
    fn fitted(&self, point: [f32; 2], radius: f32) -> [f32; 2] {
        let goal = self.map.config_space(radius).and_then(|space| space.goal(point));
        goal.map_or(point, |goal| goal.point)
    }

    /// A flow field is a little off the straight line, so now and then an agent that is alone tests
    /// whether it needs one.
    #[inline(always)]
    fn look_for_goal(&self, walker: &Walker, record: &mut Record, turn: u32) {
        if record.path != PathState::New && !turn.is_multiple_of(8) {
            return;
        }
        let Heading { length, goal, .. } = self.straight(walker, record.goal);
        let rivals = walker.order.members as f32 * self.orders.ids.len() as f32;
        let rounds = (rivals * length / (8.0 * SIGHT_BUDGET)) as u32;
        let is_turn = if record.path == PathState::New {
            rounds == 0
        } else {
            (turn / 8).is_multiple_of(rounds.saturating_add(1))
        };
        let is_likely = record.path != PathState::Routed || record.left < 1.1 * length + 2.0;
        if is_turn && is_likely && walker.order.destination.given == 1 {
            let point = walker.order.destination.goals[usize::from(goal)].point;
            let terrain = self.router.terrain(self.map, walker.width);
            let [from, to] = [walker.disc.centre, point].map(|at| terrain.space.units.of_point(at));
            let is_in_map = terrain.space.block_of(point).is_some();
            if is_in_map && terrain.has_line(from, to, terrain.space.cheapest.into()) {
                record.path = PathState::InSight;
                return;
            }
        }
        if record.path == PathState::InSight && (is_turn || record.is_waiting()) {
            record.path = PathState::Provisional;
        }
    }

    /// How far to go in this step: less near the goal, and for a fast agent only to the next bend.
    #[inline(never)]
    fn pace(&self, walker: &Walker, record: &Record, heading: &Heading) -> f32 {
        let (stride, left) = (self.scale.stride(record.speed), heading.length);
        let easing = greater(left * stride / (1.5 * walker.radius), 0.25 * stride);
        let pace = lesser(
            lesser(stride, left),
            if record.state == State::Moving { easing } else { stride },
        );
        let mut ahead = 0.5;
        while ahead < pace && record.path == PathState::Routed {
            let (block, offset) =
                self.locate(walker.position + heading.direction * ahead, walker.width);
            let goes_on = match self.router.flow(&walker.order.destination, walker.width, block) {
                Some((Flow::Straight(_), _)) => true,
                Some((Flow::Field(field), _)) => field
                    .sample(block, offset)
                    .is_some_and(|later| later.direction.dot(heading.direction) > 0.8),
                None => false,
            };
            if !goes_on {
                return ahead;
            }
            ahead += 0.5;
        }
        pace
    }
}
