//! Where some agents on one surface are going: the nearest of some goals, or a fallback goal.

use super::surface::{Surface, SurfaceId};
use crate::grid::{ComponentId, Coord};
use crate::movement::nav_grid::{ConfigSpace, NavGrid, Segment};
use crate::support::memory::{bytes, reusing_clone};
use glam::{DVec2, Vec2};

/// The most that a game may give. The numbers above are for fallback goals.
pub(crate) const MAX_GOALS: usize = 60_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GoalKind {
    Given,
    /// The nearest place to a given goal, for those whom walls keep from all of them.
    Short,
    /// The nearest place to a given goal on which obstacles stand.
    Beside,
    /// A fallback goal that is needed no more.
    Unused,
}

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// In the world.
    pub point: [f32; 2],
    pub kind: GoalKind,
}

impl Goal {
    /// Its block, if that is free.
    pub fn block(&self, space: &ConfigSpace) -> Option<Coord> {
        let is_used = self.kind != GoalKind::Unused;
        space.block_of(self.point).filter(|&block| is_used && space.is_free(block))
    }

    pub fn is_in(&self, space: &ConfigSpace, component: ComponentId) -> bool {
        self.block(space).and_then(|block| space.blocks.component_of(block)) == Some(component)
    }
}

/// The last answer of [`Destination::goal_from`], which may take a look at every goal.
#[derive(Clone, Copy)]
struct Answer {
    revision: u64,
    component: ComponentId,
    goal: Option<u16>,
}

#[derive(Default)]
pub(crate) struct Destination {
    /// The given ones, of which there is at least one, and then the fallback goals.
    pub goals: Vec<Goal>,
    pub given: usize,
    pub surface: SurfaceId,
    /// Its place among the router's, if it has one.
    pub(super) route: Option<u32>,
    /// The surface's revision when the fallback goals were last known to be right.
    pub(super) checked: u64,
    last_answer: Option<Answer>,
}

reusing_clone!([] Destination { goals, given, surface, route, checked, last_answer });

impl Destination {
    /// For one whose buffers are used again. Whatever route it names is no longer its own.
    pub fn reset(&mut self, surface: SurfaceId) {
        (self.surface, self.route) = (surface, None);
    }

    pub(super) fn set_goals(&mut self, points: &[[f32; 2]]) {
        self.goals.clear();
        self.goals.reserve_exact(points.len());
        self.goals.extend(points.iter().map(|&point| Goal { point, kind: GoalKind::Given }));
        (self.given, self.checked, self.last_answer) = (points.len(), 0, None);
    }

    /// The given goal that is nearest as the crow flies, of every `stride`-th.
    pub fn nearest_given(&self, point: [f32; 2], stride: usize) -> u16 {
        self.nearest_of((0..self.given).step_by(stride), point).unwrap_or(0)
    }

    fn nearest_of(&self, goals: impl Iterator<Item = usize>, point: [f32; 2]) -> Option<u16> {
        let distance = |&goal: &usize| {
            Vec2::from(self.goals[goal].point).distance_squared(point.into()).to_bits()
        };
        goals.min_by_key(distance).map(|goal| goal as u16)
    }

    /// Some goal that can be reached from a free block. It adds fallback goals if there is none.
    /// `None` if obstacles shut every way.
    pub fn goal_from(&mut self, map: &NavGrid, surface: &Surface, block: Coord) -> Option<u16> {
        let (space, revision) = (&surface.space(map), surface.revision);
        let component = space.blocks.component_of(block)?;
        match self.last_answer {
            Some(last) if (last.revision, last.component) == (revision, component) => last.goal,
            _ => {
                let known = self.goals.iter().position(|goal| goal.is_in(space, component));
                let goal = known.map(|goal| goal as u16);
                let goal = goal.or_else(|| self.add_fallbacks(map, surface, block));
                // Among many goals, whether one is blocked depends on which is nearest.
                let is_general = goal.is_some() || self.given == 1;
                self.last_answer = is_general.then_some(Answer { revision, component, goal });
                goal
            }
        }
    }

    /// Where the fallback goals belong for those at a free block: the nearest blocks of their
    /// component to this position. `None` if they need none, or obstacles shut them out.
    fn fallback_aim(
        &self,
        map: &NavGrid,
        surface: &Surface,
        block: Coord,
    ) -> Option<(DVec2, GoalKind)> {
        let (space, bare) = (&surface.space(map), &surface.key.bare_space(map));
        let [own, wider] = [space.blocks.component_of(block)?, bare.blocks.component_of(block)?];
        let (given, here) =
            (&self.goals[..self.given], space.units.to_world(space.centre_of(block)));
        if given.iter().any(|goal| goal.is_in(space, own)) {
            return None;
        }
        let position = |goal: u16| space.units.of_point(given[usize::from(goal)].point);
        let is_own = |block| space.blocks.component_of(block) == Some(own);
        let within_walls = (0..self.given).filter(|&goal| given[goal].is_in(bare, wider));
        let (aim, kind) = match self.nearest_of(within_walls, here) {
            Some(goal) => (position(goal), GoalKind::Beside),
            None => {
                let goal = position(self.nearest_given(here, 1));
                if bare.nearest_blocks(wider, goal).any(is_own) {
                    return Some((goal, GoalKind::Short));
                }
                (space.centre_of(bare.nearest_blocks(wider, goal).next()?), GoalKind::Short)
            }
        };
        let beside = space.centre_of(space.nearest_blocks(own, aim).next()?);
        let mut between = Segment::new(aim - space.inset(), beside - aim).lines(-1e-3);
        let is_shut = |block| !space.is_free(block) || is_own(block);
        between.all(|(line, _)| line.coords().all(is_shut)).then_some((aim, kind))
    }

    /// Returns the last of them. Where several tie, a route finds the one with the shortest walk.
    fn add_fallbacks(&mut self, map: &NavGrid, surface: &Surface, block: Coord) -> Option<u16> {
        let (space, mut last) = (&surface.space(map), None);
        let (aim, kind) = self.fallback_aim(map, surface, block)?;
        if !self.has_fallbacks() {
            self.checked = surface.revision;
        }
        for block in space.nearest_blocks(space.blocks.component_of(block)?, aim) {
            let goal = Goal { point: space.units.to_world(space.centre_of(block)), kind };
            let unused =
                self.goals[self.given..].iter().position(|goal| goal.kind == GoalKind::Unused);
            let number = unused.map_or(self.goals.len(), |unused| self.given + unused);
            last = Some(u16::try_from(number).ok()?);
            match self.goals.get_mut(number) {
                Some(unused) => *unused = goal,
                None => self.goals.push(goal),
            }
        }
        last
    }

    fn has_fallbacks(&self) -> bool {
        self.goals[self.given..].iter().any(|goal| goal.kind != GoalKind::Unused)
    }

    /// Whether [`Self::drop_wrong_fallbacks`] has anything to look at.
    #[inline]
    pub fn needs_check(&self, surface: &Surface) -> bool {
        self.checked != surface.revision && self.has_fallbacks()
    }

    /// Gives up the fallback goals that a change has made wrong. Returns whether there were any.
    pub(super) fn drop_wrong_fallbacks(&mut self, map: &NavGrid, surface: &Surface) -> bool {
        let (space, mut has_changed) = (&surface.space(map), false);
        for number in self.given..self.goals.len() {
            let goal = self.goals[number];
            let is_right = |block: Coord| {
                let (aim, kind) = self.fallback_aim(map, surface, block)?;
                let mut nearest = space.nearest_blocks(space.blocks.component_of(block)?, aim);
                Some(kind == goal.kind && nearest.any(|nearest| nearest == block))
            };
            if goal.kind != GoalKind::Unused && goal.block(space).and_then(is_right) != Some(true) {
                (self.goals[number].kind, has_changed) = (GoalKind::Unused, true);
            }
        }
        (self.checked, self.last_answer) = (surface.revision, None);
        has_changed
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.goals)
    }
}
