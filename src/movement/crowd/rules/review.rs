//! One agent's review: what a rule has to hand, and the two outcomes, which are to walk and to stand.

use super::floor::Floor;
use super::short_path::ShortPath;
use crate::geometry::LIMIT;
use crate::movement::crowd::orders::{Manoeuvre, Spot};
use crate::movement::crowd::scale::Scale;
use crate::movement::crowd::settings::{
    MAX_REVIEW_INTERVAL, MIN_ARRIVAL_SPEED, QUIET_TIME, SLOWING_DISTANCE,
};
use crate::movement::crowd::storage::{Circle, Drive, Flags, Motion, Progress, Rank, Slot};
use crate::movement::crowd::world::World;
use crate::movement::path::PathFinder;
use crate::support::float::{greater, lesser};
use crate::support::memory::bytes;
use glam::Vec2;

/// In sectors. A smaller agent times its tries as if it had this radius.
const MIN_TIMED_RADIUS: f32 = 0.125;

/// Where a rule wants an agent to go. Lengths are in sectors.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    /// A unit vector, or zero.
    pub heading: Vec2,
    /// All that is left to walk.
    pub remaining: f32,
    /// How far it may go in one step, and how far before it must look again.
    pub straight_for: f32,
    pub steady_for: f32,
}

impl Way {
    /// Straight to a point, from which so much more is left.
    #[inline(always)]
    pub fn towards(from: Vec2, to: Vec2, beyond: f32) -> Self {
        let (heading, length) = (to - from).normalize_and_length();
        let heading = if length > 0.0 { heading } else { Vec2::ZERO };
        Self { heading, remaining: length + beyond, straight_for: length, steady_for: 0.5 * length }
    }

    /// The same, after which so much more is left.
    #[inline(always)]
    pub fn and_then(self, beyond: f32) -> Self {
        Self { remaining: self.remaining + beyond, ..self }
    }
}

/// One agent's own entries in the columns.
pub(crate) struct Walker<'a> {
    pub circle: &'a mut Circle,
    pub motion: &'a mut Motion,
    pub rank: &'a mut Rank,
    pub drive: &'a mut Drive,
    pub progress: &'a mut Progress,
}

impl Walker<'_> {
    /// Sets it going, and says when its next review is.
    #[inline(always)]
    pub fn walk(&mut self, way: Way, scale: &Scale, now: u64) {
        let stride = greater(scale.stride(self.drive.speed), 1e-12);
        let slowed =
            greater(way.remaining / (SLOWING_DISTANCE * self.circle.radius), MIN_ARRIVAL_SPEED);
        let share = lesser(lesser(slowed, way.straight_for / stride), 1.0);
        // Going along a heading that swings gains nothing. A larger change is a new route.
        let misjudged = self.rank.remaining - way.remaining;
        if self.circle.flags.any(Flags::KEEPS_OFF_DEAR)
            && misjudged.abs() < 1.0 + 2.0 * self.circle.radius
        {
            self.progress.gain += misjudged;
        }
        if way.heading != Vec2::ZERO {
            self.motion.heading = way.heading;
        }
        self.rank.remaining = way.remaining;
        self.drive.pace = if share < 1.0 { share * stride * scale.to_speed } else { LIMIT };
        self.circle.flags.set(Flags::WALKING, true);
        self.circle.flags.set(Flags::SETTLED | Flags::WAITING | Flags::ASLEEP, false);
        // Each agent has turns of its own, so that no step has everyone's review.
        let period = 1 << ((way.steady_for / stride) as u32).clamp(1, MAX_REVIEW_INTERVAL).ilog2();
        self.progress.review_in =
            period - ((now as u32).wrapping_add(self.rank.slot.0) & (period - 1));
    }
}

/// What is left of this step's budgets.
pub(crate) struct Budget {
    pub flows: i64,
    pub paths: i64,
    pub local: i64,
    /// Whether a review has had to do without.
    pub has_refused: bool,
}

impl Budget {
    /// Whether one of them, which has this much left, allows more work.
    pub fn allows(&mut self, left: i64) -> bool {
        self.has_refused |= left <= 0;
        left > 0
    }
}

/// The buffers of the rules, which mean nothing between steps.
#[derive(Default)]
pub(crate) struct Tools {
    pub finder: PathFinder,
    /// The last agent of this step that searched for a path to its goal, and where it stood.
    pub pathfinder: Option<(Slot, Vec2)>,
    pub(super) bends: Vec<Vec2>,
    pub(super) short_path: Option<Box<ShortPath>>,
    pub(super) floor: Floor,
    pub(super) spots: Vec<Spot>,
    /// Positions, each with a row or an index.
    pub(super) points: [Vec<(Vec2, u32)>; 2],
    pub(super) trace: Vec<Vec2>,
    pub keys: Vec<u64>,
    /// The slots of those who have arrived in this step.
    pub arrivals: Vec<u64>,
}

impl Tools {
    /// Makes room for the reviews of a group of this size.
    pub fn reserve(&mut self, world: &World, members: usize) {
        let members = members.min(1024);
        self.short_path.get_or_insert_default();
        self.floor.reserve(&world.map, members);
        self.finder.reserve(&world.map);
        for list in [&mut self.bends, &mut self.trace] {
            list.reserve(256usize.saturating_sub(list.len()));
        }
        self.points
            .iter_mut()
            .for_each(|list| list.reserve((members + 64).saturating_sub(list.len())));
        self.spots.reserve((2 * members + 64).saturating_sub(self.spots.len()));
        self.keys.reserve((2 * members + 64).saturating_sub(self.keys.len()));
    }

    pub fn bytes(&self) -> usize {
        let lists =
            bytes(&self.bends) + bytes(&self.spots) + bytes(&self.trace) + bytes(&self.keys);
        let searches = self.finder.bytes()
            + self.floor.bytes()
            + self.short_path.as_ref().map_or(0, |search| search.bytes());
        lists + searches + self.points.iter().map(bytes).sum::<usize>() + bytes(&self.arrivals)
    }
}

pub(crate) struct Review<'a> {
    pub world: &'a mut World,
    pub tools: &'a mut Tools,
    pub budget: &'a mut Budget,
    pub scale: Scale,
    pub slot: Slot,
    /// It is active.
    pub row: usize,
}

impl Review<'_> {
    /// The same for another agent, which it wakes.
    pub(super) fn of(&mut self, slot: Slot) -> Review<'_> {
        let row = self.world.agents.wake(slot);
        Review {
            world: self.world,
            tools: self.tools,
            budget: self.budget,
            scale: self.scale,
            slot,
            row,
        }
    }

    #[inline(always)]
    pub(super) fn circle(&self) -> Circle {
        self.world.agents.circles[self.row]
    }

    #[inline(always)]
    pub(super) fn progress(&self) -> Progress {
        self.world.agents.progress[self.row]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, flags: Flags, is_set: bool) {
        self.world.agents.circles[self.row].flags.set(flags, is_set);
    }

    pub(super) fn stride(&self) -> f32 {
        self.scale.stride(self.world.agents.drives[self.row].speed)
    }

    /// The steps that it takes to walk its radius.
    pub(super) fn radius_time(&self) -> f32 {
        lesser(greater(self.circle().radius, MIN_TIMED_RADIUS) / self.stride(), 1e6)
    }

    /// The time on the crowd's clock after so many radius times.
    pub(super) fn after(&self, radius_times: f32) -> f64 {
        self.world.time
            + f64::from(radius_times * self.radius_time()) * f64::from(self.scale.time_step)
    }

    pub(super) fn manoeuvre(&self) -> Manoeuvre {
        self.world.manoeuvres.get(&self.slot).copied().unwrap_or_default()
    }

    pub(super) fn set_manoeuvre(&mut self, manoeuvre: Manoeuvre) {
        self.set(Flags::SQUEEZING, manoeuvre.squeezes_until.is_some());
        match manoeuvre.is_over() {
            true => self.world.manoeuvres.remove(&self.slot),
            false => self.world.manoeuvres.insert(self.slot, manoeuvre),
        };
    }

    pub(super) fn walk(&mut self, way: Way) {
        let (agents, row) = (&mut self.world.agents, self.row);
        let mut walker = Walker {
            circle: &mut agents.circles[row],
            motion: &mut agents.motions[row],
            rank: &mut agents.ranks[row],
            drive: &mut agents.drives[row],
            progress: &mut agents.progress[row],
        };
        walker.walk(way, &self.scale, self.world.router.now);
    }

    /// Stands until it has been left alone for a while.
    pub(super) fn stand(&mut self) {
        let (quiet, agents) = (QUIET_TIME * self.radius_time(), &mut self.world.agents);
        agents.drives[self.row].pace = 0.0;
        agents.progress[self.row] = Progress { review_in: quiet as u32 + 1, ..Progress::FRESH };
        let of_walking = Flags::WALKING | Flags::SETTLING | Flags::RETURNING | Flags::GIVING_WAY;
        self.set(of_walking | Flags::KEEPS_OFF_DEAR | Flags::WAITING, false);
    }

    /// Stands, and is reviewed again after so many steps whatever happens.
    pub(super) fn wait(&mut self, steps: u32) {
        self.stand();
        self.set(Flags::WAITING, true);
        self.world.agents.progress[self.row].review_in = steps;
    }

    /// Stands until something disturbs it.
    pub(super) fn sleep(&mut self) {
        self.stand();
        self.set(Flags::ASLEEP, true);
    }
}
