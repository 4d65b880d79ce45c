//! What a game can tell a group to do.

use super::agent::AgentId;
use crate::error::{Error, ErrorKind};
use crate::geometry::{EXTENT, Shape, check_direction, check_point};
use crate::support::memory::reusing_clone;
use crate::support::reused_option::ReusedOption;

/// The most waypoints, with those of a patrol, and the most offsets.
const MAX_WAYPOINTS: usize = 1024;
const MAX_OFFSETS: usize = 1 << 16;

/// Where a group is to go, and how. See [`Crowd::order`](super::Crowd::order).
///
/// ```
/// # use sectorgrid::{movement::*, prelude::*};
/// # let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
/// let mut crowd = Crowd::new(NavGrid::new(layout, 0.5)?);
/// let mut enlist = |y| crowd.insert(Agent::new([4.0, y], 0.4, 4.0), ());
/// let squad = [enlist(4.0)?, enlist(5.0)?, enlist(6.0)?, enlist(7.0)?];
///
/// let march = Order::to([50.0, 50.0]).via([[50.0, 5.0]]).in_formation(Formation::rows(2));
/// crowd.order(squad, march.facing([-1.0, 0.0]))?;
/// (0..600).try_for_each(|_| crowd.step(0.05))?;
/// assert_eq!(crowd.status(squad[0]), Some(Status::Arrived));
/// assert_eq!(crowd.agent(squad[0]).unwrap().facing(), [-1.0, 0.0]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Debug, PartialEq)]
pub struct Order {
    pub(super) aim: Aim,
    /// Those of `via`, and then those of a patrol.
    pub(super) waypoints: Vec<[f32; 2]>,
    pub(super) formation: ReusedOption<Formation>,
    pub(super) facing: Option<[f32; 2]>,
}

reusing_clone!([] Order { aim, waypoints, formation, facing });

/// What comes after the waypoints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Point([f32; 2]),
    /// So many of the last waypoints, again and again.
    Patrol(usize),
    /// Each with its range.
    Approach(Shape, f32),
    Chase(AgentId, f32),
}

/// The shape that a group keeps. See [`Order::in_formation`].
#[derive(Debug, PartialEq)]
pub struct Formation {
    pub(super) pattern: Pattern,
    pub(super) offsets: Vec<[f32; 2]>,
}

reusing_clone!([] Formation { pattern, offsets });

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pattern {
    Rows(usize),
    Keep,
    Offsets,
}

impl Formation {
    /// Rows of so many abreast, with half a radius between them. A short last row stands in the
    /// middle. Those who are much larger or smaller than the others have rows of their own.
    pub fn rows(abreast: usize) -> Self {
        Self { pattern: Pattern::Rows(abreast), offsets: Vec::new() }
    }

    /// As the group stands when it sets off. It wheels as its way bends.
    pub fn keep() -> Self {
        Self { pattern: Pattern::Keep, offsets: Vec::new() }
    }

    /// These places round the goal, as they lie for a group that faces along x: so each is how far
    /// ahead, and how far to the left. A small group takes the first ones, and those of a large one
    /// who get none go in rows behind.
    pub fn from_offsets(offsets: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        let offsets = offsets.into_iter().take(MAX_OFFSETS + 1).map(Into::into).collect();
        Self { pattern: Pattern::Offsets, offsets }
    }

    /// The same for equal ones.
    pub(super) fn fingerprint(&self) -> u64 {
        match self.pattern {
            Pattern::Rows(abreast) => (abreast as u64).wrapping_mul(2),
            Pattern::Keep | Pattern::Offsets => 2 * self.offsets.len() as u64 + 1,
        }
    }

    fn check(&self) -> Result<(), Error> {
        let (kind, complaint) = match (self.pattern, self.offsets.len()) {
            (Pattern::Rows(0), _) => {
                (ErrorKind::Setting, "has no columns: it must have at least 1")
            }
            (Pattern::Offsets, 0) => {
                (ErrorKind::Setting, "has no offsets: it must have at least 1")
            }
            (_, 0..=MAX_OFFSETS) => return check_points("offset", &self.offsets),
            _ => (ErrorKind::Capacity, "has too many offsets: it may have 65536"),
        };
        Err(Error::new(kind, "the formation", complaint))
    }
}

impl Order {
    fn new(aim: Aim) -> Self {
        Self { aim, waypoints: Vec::new(), formation: None.into(), facing: None }
    }

    /// To a point, as [`Crowd::send`](super::Crowd::send) does.
    pub fn to(point: impl Into<[f32; 2]>) -> Self {
        Self::new(Aim::Point(point.into()))
    }

    /// Past each point in turn as by [`via`](Self::via), and round again for ever. With one point,
    /// it is an order to go there.
    pub fn patrol(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        let waypoints = Self::new(Aim::Patrol(0)).via(points).waypoints;
        match waypoints[..] {
            [point] => Self::to(point),
            _ => Self {
                aim: Aim::Patrol(waypoints.len()),
                waypoints,
                formation: None.into(),
                facing: None,
            },
        }
    }

    /// To within a range of a box or a disc, from edge to edge.
    ///
    /// Each agent arrives as soon as it is in range, whatever lies between, and faces the target.
    /// Later ones go round to free places, so a group forms an arc or a ring. Those for whom there
    /// is no room wait behind, and move up. If walls keep an agent out of range, it
    /// [stops short](super::Crowd::stopped_short).
    #[doc(alias = "surround")]
    pub fn approach(target: impl Into<Shape>, range: f32) -> Self {
        Self::new(Aim::Approach(target.into(), range))
    }

    /// [Approaches](Self::approach) another agent, and sets off again whenever that leaves the
    /// range. It never pushes the target. When the target is removed, the agent is idle.
    #[doc(alias = "attack")]
    pub fn chase(target: AgentId, range: f32) -> Self {
        Self::new(Aim::Chase(target, range))
    }

    /// The same, by way of these points, after any that it has already. The group passes near each
    /// without stopping or funnelling through it, and arrives only at the end.
    #[doc(alias = "waypoints")]
    #[must_use]
    pub fn via(mut self, points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        let end = self.waypoints.len() - self.lap();
        self.waypoints.splice(end..end, points.into_iter().take(MAX_WAYPOINTS + 1).map(Into::into));
        self
    }

    /// The same, in a formation. The group keeps its shape at the pace of its slowest, narrows where
    /// it must, and forms again beyond. It breaks ranks to surround a target.
    ///
    /// Places are given so that ways do not cross. One that is in a wall moves to the nearest floor.
    /// The formation waits for those who lag, but not for one who is paused or far behind.
    #[must_use]
    pub fn in_formation(self, formation: Formation) -> Self {
        Self { formation: Some(formation).into(), ..self }
    }

    /// The same, after which the formation and every member face along a direction. By default they
    /// face the way that the group came.
    #[must_use]
    pub fn facing(self, direction: impl Into<[f32; 2]>) -> Self {
        Self { facing: Some(direction.into()), ..self }
    }

    /// How many waypoints a patrol repeats.
    pub(super) fn lap(&self) -> usize {
        if let Aim::Patrol(lap) = self.aim { lap } else { 0 }
    }

    /// The point, if the order says nothing more.
    pub(super) fn as_point(&self) -> Option<[f32; 2]> {
        match (self.aim, &self.waypoints[..], &*self.formation, self.facing) {
            (Aim::Point(point), [], None, None) => Some(point),
            _ => None,
        }
    }

    /// All but whether its target is there.
    pub(super) fn check(&self) -> Result<(), Error> {
        match self.aim {
            Aim::Point(point) => check_point("the goal", "position", point)?,
            Aim::Patrol(lap) if lap == 0 || lap > self.waypoints.len() => {
                let complaint = "has no points: it must have at least 1";
                return Err(Error::new(ErrorKind::Capacity, "the patrol", complaint));
            }
            Aim::Patrol(_) => {}
            Aim::Approach(shape, _) => shape.check("the target")?,
            Aim::Chase(..) => {}
        }
        if let Aim::Approach(_, range) | Aim::Chase(_, range) = self.aim {
            EXTENT.check("the order", "has range", range)?;
        }
        if self.waypoints.len() > MAX_WAYPOINTS {
            let complaint = "has too many waypoints: it may have 1024";
            return Err(Error::new(ErrorKind::Capacity, "the order", complaint));
        }
        check_points("waypoint", &self.waypoints)?;
        self.formation.as_ref().map_or(Ok(()), Formation::check)?;
        self.facing.map_or(Ok(()), |facing| check_direction("the order's facing", facing))
    }
}

fn check_points(subject: &'static str, points: &[[f32; 2]]) -> Result<(), Error> {
    let check =
        |(index, &point)| check_point(subject, "position", point).map_err(|error| error.at(index));
    points.iter().enumerate().try_for_each(check)
}
