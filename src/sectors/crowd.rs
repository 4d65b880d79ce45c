//! Counting the entities in each sector, to avoid crowds.

use crate::error::Error;
use crate::geometry::Ray2;
use crate::grid::{Coord, Sealed, Sector, Sectors, SectorsMut, on_every_grid};
use crate::support::save::save_transparent;
use glam::Vec2;

/// How many entities are in a sector. Use it in a [`Grid`](crate::Grid) or a
/// [`SparseGrid`](crate::SparseGrid), or as a [field](crate::Grid::field) of your own sector.
///
/// Count everyone, then read, so that no decision depends on who went first.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
/// let mut crowd = Grid::<CrowdSector>::new(layout);
/// let (me, soon) = ([8.0, 5.0], [12.0, 5.0]);
/// crowd.recount([me, [15.0, 5.0], [16.0, 5.0], [17.0, 5.0]])?;
///
/// assert!(crowd.look_ahead(me, soon, 2).must_wait);
/// assert!(crowd.less_crowded_way(me, soon, 2).is_some());
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrowdSector {
    count: u32,
}

save_transparent!(CrowdSector { count });

impl Sector for CrowdSector {}

impl CrowdSector {
    /// The number of entities.
    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Counts more entities. The count stops at `u32::MAX`.
    #[inline]
    pub fn add(&mut self, count: u32) {
        self.count = self.count.saturating_add(count);
    }

    /// Counts fewer entities. The count stops at 0.
    #[inline]
    pub fn remove(&mut self, count: u32) {
        self.count = self.count.saturating_sub(count);
    }
}

/// What an entity will find in the sector that it is heading for: see
/// [`look_ahead`](crate::Grid::look_ahead).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LookAhead {
    /// How many are there, not counting the entity itself.
    pub others: u32,
    /// Whether `others` is over the limit.
    pub is_crowded: bool,
    /// Whether to hold back: the sector ahead is crowded, and fuller than the entity's own.
    ///
    /// Nobody waits to cross or leave the fuller sector, so an overfull one drains. Stopping on
    /// `is_crowded` alone would freeze it.
    pub must_wait: bool,
}

on_every_grid!(impl SectorsMut for CrowdSector {
    /// Counts from zero, and returns how many positions were outside the layout.
    ///
    /// # Errors
    /// Names the first position with a NaN or a coordinate beyond ±1e18. All the good ones are
    /// counted even so.
    #[inline]
    pub fn recount(
        &mut self,
        positions: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<usize, Error> {
        let items = positions.into_iter().map(|position| (position.into(), ()));
        self.clear();
        self.accumulate(items, |sector, ()| sector.add(1)).map_err(|error| error.about("entity"))
    }
});

on_every_grid!(impl Sectors for CrowdSector {
    /// The count of the sector that owns a position, and 0 outside the layout.
    #[inline]
    pub fn count_at(&self, position: impl Into<[f32; 2]>) -> u32 {
        self.sector_at(position.into()).map_or(0, CrowdSector::count)
    }

    /// Looks at the sector that an entity, counted at `position`, will be in at `ahead`. It is
    /// crowded if it holds more than `limit` others. That is a soft limit, since all who look in
    /// the same tick see the same count.
    #[inline]
    pub fn look_ahead(
        &self,
        position: impl Into<[f32; 2]>,
        ahead: impl Into<[f32; 2]>,
        limit: u32,
    ) -> LookAhead {
        let (here, there) = (self.sector_at(position.into()), self.sector_at(ahead.into()));
        let [count_here, count_there] = [here, there].map(|at| at.map_or(0, CrowdSector::count));
        let is_own_sector = here.map(std::ptr::from_ref) == there.map(std::ptr::from_ref);
        let others = count_there.saturating_sub(u32::from(is_own_sector));
        let is_crowded = others > limit;
        LookAhead { others, is_crowded, must_wait: is_crowded && count_there > count_here }
    }

    /// A unit vector from `position` to the centre of one of the eight squares or six hexagons around
    /// it that holds fewer than the sector at `ahead`, or `None` if there is none.
    ///
    /// Of the sectors within `limit` it takes the one that turns least from the entity's heading.
    /// If all are over the limit, it takes the emptiest.
    pub fn less_crowded_way(
        &self,
        position: impl Into<[f32; 2]>,
        ahead: impl Into<[f32; 2]>,
        limit: u32,
    ) -> Option<[f32; 2]> {
        self.less_crowded_way_where(position, ahead, limit, |_| true)
    }

    /// [`less_crowded_way`](Self::less_crowded_way), among the sectors that `is_open` accepts.
    /// Walls hold nobody, and would otherwise look inviting. It is asked only about a sector that
    /// could win.
    pub fn less_crowded_way_where(
        &self,
        position: impl Into<[f32; 2]>,
        ahead: impl Into<[f32; 2]>,
        limit: u32,
        mut is_open: impl FnMut(Coord) -> bool,
    ) -> Option<[f32; 2]> {
        let (position, ahead) = (position.into(), ahead.into());
        let others = self.look_ahead(position, ahead, limit).others;
        let (ahead, mut best) = (self.nearest_copy(position, ahead), None);
        for coord in self.lattice().around(Sectors::coord_of(self, position)?) {
            let count = self.get(coord).map_or(0, CrowdSector::count);
            if count >= others {
                continue;
            }
            let centre = self.nearest_copy(position, self.sector_centre(coord));
            let way = Ray2::between(position, centre).direction();
            let progress = Vec2::from(way).dot(Vec2::from(ahead) - Vec2::from(position));
            let rank = (count.max(limit), -progress);
            if best.is_none_or(|(best_rank, _)| rank < best_rank) && is_open(coord) {
                best = Some((rank, way));
            }
        }
        best.map(|(_, way)| way)
    }
});
