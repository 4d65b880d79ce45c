//! The public face of the search.

use super::search::Search;
use super::shortcuts::{Waypoint, take_shortcuts};
use super::string_pulling::StringPuller;
use crate::grid::Coord;
use crate::movement::nav_grid::{ClassMap, ConfigSpace, Endpoint};
use crate::support::memory::reusing_clone;
use glam::DVec2;
use std::fmt;

/// Finds the cheapest paths on any [`NavGrid`](super::super::NavGrid), for any of its classes.
///
/// It holds only buffers, so a steady search allocates nothing, and no answer depends on an earlier
/// one. Give each thread its own, and let them share the map.
///
/// ```
/// use sectorgrid::{movement::*, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
/// let map = NavGrid::from_fn(layout, 5.0, |at| u8::from(at.x != 3 || at.y > 5))?;
/// let mut finder = PathFinder::new();
///
/// let path = finder.find(&map, [25.0, 5.0], [45.0, 5.0], 4.0).unwrap();
/// assert_eq!(path.points(), [[25.0, 5.0], [25.0, 65.0], [45.0, 65.0], [45.0, 5.0]]);
/// assert_eq!(path.cost(), 140.0);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Default)]
pub struct PathFinder {
    search: Search,
    puller: StringPuller,
    blocks: Vec<Coord>,
    waypoints: Vec<Waypoint>,
    path: Path,
}

/// A way across a map. To keep one beyond the next search, clone it. The default has no points.
#[derive(Debug, Default, PartialEq)]
pub struct Path {
    pub(super) cost: f32,
    pub(super) points: Vec<[f32; 2]>,
}

reusing_clone!([] Path { cost, points });

/// The cheapest way between two blocks, pulled taut.
pub(crate) struct Chain<'a> {
    /// The ends, and the bends between them.
    pub blocks: &'a [Coord],
    /// Its cost, in steps on open ground.
    pub steps: f64,
    /// How many nodes the search made.
    pub work: usize,
}

impl PathFinder {
    /// A finder that has no buffers yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cheapest path for a disc of this radius. Where there is none it makes no search. `map`
    /// is `&grid` for the default class, or `grid.for_class(class)`.
    ///
    /// `to` must be in a free block: [`ClassMap::nearest_reachable`] turns a click into such a
    /// point. A disc beside a corner may be in a block that is not free, and then starts from the
    /// nearest free one that it can walk to. With a NaN, or a radius over the map's largest, there
    /// is no path.
    pub fn find(
        &mut self,
        map: &ClassMap,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Option<&Path> {
        self.find_in(&map.config_space(radius)?, from.into(), to.into())
    }

    /// Makes room for short searches on a small map.
    pub(crate) fn reserve(&mut self, map: &ClassMap) {
        self.search.reserve(map.config_space_of_width(1).blocks);
        self.puller.reserve();
        self.blocks.reserve(256usize.saturating_sub(self.blocks.len()));
    }

    /// That of its largest buffers.
    pub(crate) fn bytes(&self) -> usize {
        self.search.bytes()
    }

    /// Between two free blocks of one component.
    pub(crate) fn find_blocks(
        &mut self,
        space: &ConfigSpace,
        ends: [Coord; 2],
    ) -> Option<Chain<'_>> {
        let steps = self.search.run(space.blocks, ends, space.cheapest, &mut self.blocks)?;
        if !space.blocks.costs.is_even() {
            self.puller.pull(space.blocks, &mut self.blocks);
        }
        Some(Chain { blocks: &self.blocks, steps, work: self.search.work })
    }

    /// The bends that are left of the last chain when a disc takes every shortcut that walls allow.
    pub(crate) fn shortcut_bends(
        &mut self,
        space: &ConfigSpace,
        ends: [Endpoint; 2],
    ) -> impl DoubleEndedIterator<Item = DVec2> {
        take_shortcuts(space, ends, &self.blocks, &mut self.waypoints);
        self.waypoints[1..self.waypoints.len() - 1].iter().map(|bend| bend.position)
    }

    pub(crate) fn find_in(
        &mut self,
        space: &ConfigSpace,
        from: [f32; 2],
        to: [f32; 2],
    ) -> Option<&Path> {
        let ends @ [start, goal] = [space.start(from)?, space.goal(to)?];
        if space.blocks.component_of(start.block) != space.blocks.component_of(goal.block) {
            return None;
        }
        let steps = self.find_blocks(space, [start.block, goal.block])?.steps;
        let mut points = std::mem::take(&mut self.path.points);
        points.clear();
        points.push(start.point);
        points.extend(self.shortcut_bends(space, ends).map(|bend| space.units.to_world(bend)));
        points.push(goal.point);
        self.path = Path { cost: (steps * space.units.size) as f32, points };
        Some(&self.path)
    }
}

/// A new finder, since there is nothing in one to copy.
impl Clone for PathFinder {
    fn clone(&self) -> Self {
        Self::new()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl fmt::Debug for PathFinder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("PathFinder").finish_non_exhaustive()
    }
}

impl Path {
    /// That of the cheapest chain of steps between the two ends' blocks. A step costs its length
    /// times the mean of its two blocks' costs, so on open ground this is the chain's length.
    #[inline]
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// From the start to the goal, pulled taut: the disc can walk each leg without entering a wall,
    /// and no leg cuts across dearer ground. On open, even ground there are two.
    ///
    /// If the disc does not fit at an end, the nearest point of that block where it does stands in.
    #[inline]
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }
}
