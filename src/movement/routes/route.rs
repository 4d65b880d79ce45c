//! The way to a destination on one surface, and when its tiles are out of date.

use super::portal_search::PortalSearch;
use super::surface::SurfaceId;
use super::tile_cache::{CachedTile, LEASE};
use crate::support::memory::reusing_clone;

/// Why a route must be planned again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Goal,
    Map,
    Obstacles,
    Congestion,
}

impl Change {
    /// The fewest steps from one version of a route to the next.
    fn interval(self) -> u64 {
        match self {
            Self::Goal => 2,
            Self::Map => 6,
            Self::Obstacles => 16,
            Self::Congestion => 48,
        }
    }
}

#[derive(Default)]
pub(super) struct Route {
    pub surface: SurfaceId,
    /// Names its tiles in the cache. No two routes have the same.
    pub number: u32,
    /// The step in which its search last started.
    pub version: u64,
    /// Tiles that are older than this version are out of date, however far from the goal.
    pub least_version: u64,
    /// The step from which a change calls for a new version, and whether only the goal has moved.
    pub next_version: Option<(u64, bool)>,
    /// A search that ran out of budget must end before another starts, or a large one never would.
    pub is_searching: bool,
    pub has_straight_tiles: bool,
    /// The step in which it was last asked for a tile. `None` once its lease has run out.
    pub used_at: Option<u64>,
    pub search: PortalSearch,
    /// How many of the destination's goals the search has been given.
    pub seeded: usize,
}

reusing_clone!([] Route {
    surface, number, version, least_version, next_version, is_searching, has_straight_tiles, used_at,
    search, seeded
});

impl Route {
    /// Forgets its search, and outdates its tiles.
    pub fn reset(&mut self, now: u64) {
        self.search.clear();
        (self.version, self.least_version, self.next_version) = (now, now, None);
        (self.is_searching, self.has_straight_tiles) = (false, false);
        (self.used_at, self.seeded) = (None, 0);
    }

    pub fn note(&mut self, change: Change) {
        let (due, is_goal) = (self.version + change.interval(), change == Change::Goal);
        let (old_due, was_goal) = self.next_version.unwrap_or((due, is_goal));
        self.next_version = Some((due.min(old_due), is_goal && was_goal));
    }

    /// Starts the next version if it is due. Returns whether it did, and so needs a new search.
    pub fn advance(&mut self, now: u64) -> bool {
        let is_due = |&mut (due, _): &mut (u64, bool)| due <= now && !self.is_searching;
        let Some((_, is_goal)) = self.next_version.take_if(is_due) else { return false };
        self.version = now;
        self.least_version = if is_goal { self.least_version } else { now };
        true
    }

    #[inline(always)]
    pub fn is_outdated(&self, tile: &CachedTile, now: u64) -> bool {
        tile.version < self.least_version
            || tile.version != self.version && tile.serves_until <= now
    }

    /// Whether a user of the tile should ask for it again.
    #[inline(always)]
    pub fn needs_refresh(&self, tile: &CachedTile, now: u64) -> bool {
        self.is_outdated(tile, now)
            || self.next_version.is_some_and(|(due, _)| due <= now)
            || tile.renewed_at + LEASE / 2 <= now
    }
}
