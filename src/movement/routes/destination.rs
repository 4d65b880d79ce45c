//! Where a group is going: the nearest of some goals, by a route for each width.

use super::route::{Change, Route};
use crate::grid::Coord;
use crate::movement::nav_grid::{ConfigSpace, NavGrid};
use crate::support::memory::{bytes, reusing_clone};

/// The most that a game may give. The numbers above are for stand-ins.
pub(crate) const MAX_GOALS: usize = 60_000;

/// After a goal has moved by up to this many sectors, its old tiles still lead the right way.
const NEAR: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GoalKind {
    Given,
    /// The nearest place to a given goal, for units of this width that can reach none.
    StandIn(u8),
    /// A stand-in at which someone has arrived. It stays, even if a way opens.
    Kept(u8),
    /// A stand-in that is needed no more.
    Unused,
}

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// In the world.
    pub point: [f32; 2],
    pub kind: GoalKind,
}

impl Goal {
    /// Its block, if it serves this width and that is free.
    pub(super) fn block(&self, space: &ConfigSpace) -> Option<Coord> {
        let serves = match self.kind {
            GoalKind::Given => true,
            GoalKind::StandIn(width) | GoalKind::Kept(width) => space.blocks.width == width.into(),
            GoalKind::Unused => false,
        };
        space.block_of(self.point).filter(|&block| serves && space.is_free(block))
    }
}

#[derive(Default)]
pub(crate) struct Destination {
    /// The given ones, of which there is at least one, and then the stand-ins.
    pub goals: Vec<Goal>,
    pub given: usize,
    pub(super) routes: Vec<Route>,
}

reusing_clone!([] Destination { goals, given, routes });

impl Destination {
    pub fn has_goals(&self, points: &[[f32; 2]]) -> bool {
        self.goals[..self.given].iter().map(|goal| &goal.point).eq(points)
    }

    /// Whether its tiles are worth keeping for one new goal.
    pub fn is_near(&self, point: [f32; 2], map: &NavGrid) -> bool {
        let shift = glam::Vec2::from(point).distance(self.goals[0].point.into());
        self.given == 1 && shift <= NEAR * map.layout().sector_size()[0]
    }

    /// Replaces the goals. Old tiles serve until new ones are built.
    pub fn set_goals(&mut self, points: &[[f32; 2]], map: &NavGrid) {
        for route in &mut self.routes {
            let space = map.config_space_of_width(route.width);
            let is_same_block = matches!((&self.goals[..], points), ([old], &[new])
                if space.block_of(old.point) == space.block_of(new));
            if !is_same_block {
                route.note(Change::Goal);
            }
        }
        self.goals.clear();
        self.goals.reserve(points.len() + 2);
        self.routes.reserve_exact(2usize.saturating_sub(self.routes.len()));
        self.goals.extend(points.iter().map(|&point| Goal { point, kind: GoalKind::Given }));
        self.given = points.len();
    }

    #[inline(always)]
    pub(super) fn route(&self, width: u8) -> Option<&Route> {
        self.routes.iter().find(|route| route.width == width)
    }

    /// The given goal that is nearest as the crow flies, of every `stride`-th.
    pub fn nearest_given(&self, point: [f32; 2], stride: usize) -> u16 {
        let distance = |&goal: &usize| {
            glam::Vec2::from(self.goals[goal].point).distance_squared(point.into()).to_bits()
        };
        (0..self.given).step_by(stride).min_by_key(distance).unwrap_or(0) as u16
    }

    /// A goal in a component, with stand-ins first.
    pub(super) fn goal_in(&self, space: &ConfigSpace, component: u64) -> Option<u16> {
        let is_in = |goal: &Goal| {
            goal.block(space).and_then(|block| space.blocks.components.of(block)) == Some(component)
        };
        self.goals.iter().rposition(is_in).map(|goal| goal as u16)
    }

    /// Where the stand-in for those at a free block belongs. `None` if they need none.
    fn stand_in_for(&self, space: &ConfigSpace, block: Coord) -> Option<[f32; 2]> {
        let component = space.blocks.components.of(block)?;
        let is_reachable = |goal: &Goal| {
            goal.block(space).and_then(|block| space.blocks.components.of(block)) == Some(component)
        };
        if self.goals[..self.given].iter().any(is_reachable) {
            return None;
        }
        let here = space.units.to_world(space.centre_of(block));
        let goal = self.goals[usize::from(self.nearest_given(here, 1))].point;
        let nearest = space.nearest_block(component, space.units.of_point(goal))?;
        Some(space.units.to_world(space.centre_of(nearest)))
    }

    /// For those at a free block from which no goal can be reached.
    pub(super) fn add_stand_in(&mut self, space: &ConfigSpace, block: Coord) -> Option<u16> {
        let kind = GoalKind::StandIn(space.blocks.width as u8);
        let goal = Goal { point: self.stand_in_for(space, block)?, kind };
        let unused = self.goals.iter().position(|goal| goal.kind == GoalKind::Unused);
        let number = u16::try_from(unused.unwrap_or(self.goals.len())).ok()?;
        match unused {
            Some(unused) => self.goals[unused] = goal,
            None => self.goals.push(goal),
        }
        Some(number)
    }

    /// Gives up the stand-ins that an edit has made wrong. Returns whether there were any.
    pub fn check_stand_ins(&mut self, map: &NavGrid) -> bool {
        let mut has_changed = false;
        for number in self.given..self.goals.len() {
            let goal @ Goal { kind: GoalKind::StandIn(width), .. } = self.goals[number] else {
                continue;
            };
            let space = map.config_space_of_width(width);
            let right = goal.block(&space).and_then(|block| self.stand_in_for(&space, block));
            if right != Some(goal.point) {
                (self.goals[number].kind, has_changed) = (GoalKind::Unused, true);
                self.routes.iter_mut().for_each(|route| route.note(Change::Map));
            }
        }
        has_changed
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.goals) + bytes(&self.routes)
    }
}
