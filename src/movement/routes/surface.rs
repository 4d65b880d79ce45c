//! The ground as one kind of mover sees it: the blocks of its class and width, less those that are covered by
//! the agents that are obstacles to it.

use super::portal_graph::PortalGraph;
use crate::geometry::Groups;
use crate::movement::nav_grid::{ClassId, ConfigSpace, NavGrid, Overlay};
use crate::support::memory::reusing_clone;

/// What decides whether two agents meet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Filter {
    pub groups: Groups,
    pub passes_through: Groups,
}

impl Filter {
    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !self.groups.intersects(other.passes_through)
            && !other.groups.intersects(self.passes_through)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SurfaceKey {
    pub class: ClassId,
    pub width: u8,
    /// The mover's radius is a quarter of a sector less than its width allows, or smaller still.
    pub is_slim: bool,
    /// `None` for the bare map, on which no agent is in the way.
    pub mover: Option<Filter>,
}

impl SurfaceKey {
    /// The map with no agent on it, for the largest disc of its width.
    #[inline(always)]
    pub fn bare_space<'a>(&self, map: &'a NavGrid) -> ConfigSpace<'a> {
        map.for_class(self.class).config_space_of_width(self.width)
    }

    /// In sectors.
    pub fn largest_radius(&self) -> f32 {
        0.5 * f32::from(self.width) - if self.is_slim { 0.25 } else { 0.0 }
    }
}

/// A place in the router's list.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct SurfaceId(pub u32);

pub(crate) struct Surface {
    pub key: SurfaceKey,
    /// How often it has changed.
    pub revision: u64,
    /// These are made when they are first needed.
    pub(super) overlay: Option<Overlay>,
    pub(super) graph: Option<PortalGraph>,
}

reusing_clone!([] Surface { key, revision, overlay, graph });

impl Surface {
    pub(super) fn new(key: SurfaceKey) -> Self {
        Self { key, revision: 0, overlay: None, graph: None }
    }

    /// For the largest disc of its width.
    #[inline(always)]
    pub fn space<'a>(&'a self, map: &'a NavGrid) -> ConfigSpace<'a> {
        space_under(self.overlay.as_ref(), map, self.key)
    }

    pub(super) fn bytes(&self) -> usize {
        self.overlay.as_ref().map_or(0, Overlay::bytes)
            + self.graph.as_ref().map_or(0, PortalGraph::bytes)
    }
}

#[inline(always)]
pub(super) fn space_under<'a>(
    overlay: Option<&'a Overlay>,
    map: &'a NavGrid,
    key: SurfaceKey,
) -> ConfigSpace<'a> {
    let bare = key.bare_space(map);
    ConfigSpace { blocks: overlay.map_or(bare.blocks, |overlay| &overlay.blocks), ..bare }
}
