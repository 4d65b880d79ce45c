//! The public face of the precise layer.

use super::membership::Membership;
use super::sector_lists::SectorLists;
use crate::bodies::index::{BodyId, BoundedOrOpen, CellLayout, PreciseSector};
use crate::bodies::query::{KeyedIds, QueryContext, body_queries};
use crate::error::Error;
use crate::geometry::{Body, EXTENT, Groups};
use crate::grid::{Axes, Coord, Grid, LayerStats, Layout, SectorIndex, SparseGrid};
use crate::sectors::sector_size;
use crate::support::arena::{Arena, payload_methods};
use crate::support::memory::reusing_clone;
use std::fmt;

/// Bodies with lasting ids and payloads `T`, each listed in the sector that owns its centre.
///
/// Inserting, moving and removing take constant time, and a move inside a sector changes no
/// membership. It suits the entities that matter and whatever moves little. For a horde that all
/// moves, see [`PackedGrid`](crate::PackedGrid), and for a world without edges, [`OpenGrid`].
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut vips = PreciseGrid::new(layout);
/// let king = vips.insert(Body::new([5.0, 5.0], 0.5), "king")?;
/// vips.move_to(king, [35.0, 5.0])?;
///
/// assert!(vips.grid()[[3, 0]].ids().eq([king]));
/// let found = vips.nearest([90.0, 90.0], f32::INFINITY, Groups::ALL).unwrap();
/// assert_eq!(vips[found.id], "king");
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct PreciseGrid<T, const OPEN: bool = false> {
    pub(super) payloads: Arena<BodyId, T>,
    pub(super) members: Membership,
}

reusing_clone!([T: Clone, const OPEN: bool] PreciseGrid<T, OPEN> { payloads, members });

/// The precise layer for a world without edges. Its memory follows the population.
///
/// Its methods are on [`PreciseGrid`]. Sector (0, 0) has its low corner at the world's origin.
/// Bodies more than 2^26 sectors from there are in no sector, and are still found, more slowly.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let mut space = OpenGrid::with_sector_size([16.0, 16.0])?;
/// let ship = space.insert(Body::new([-9.0e5, 20.0], 2.0), "ship")?;
/// space.insert(Body::new([7.0e5, 0.0], 2.0), "base")?;
///
/// assert_eq!(space.sector_of(ship), Some(Coord::new(-56250, 1)));
/// let found = space.nearest([0.0, 0.0], f32::INFINITY, Groups::ALL).unwrap();
/// assert_eq!((space[found.id], space.grid().len()), ("base", 2));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub type OpenGrid<T> = PreciseGrid<T, true>;

impl<T> PreciseGrid<T, false> {
    /// An empty layer.
    pub fn new(layout: Layout) -> Self {
        Self { payloads: Arena::new(), members: Membership::new(BoundedOrOpen::Bounded(layout)) }
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        let BoundedOrOpen::Bounded(layout) = self.members.sectors else {
            unreachable!("it has a layout")
        };
        layout
    }

    /// The sectors. A body outside the layout is in none, though queries still find it.
    ///
    /// No query needs them, so they are made by the first call. From then on they take 64 bytes each,
    /// and time whenever a body changes sector. A clone has them if its source had.
    #[inline]
    pub fn grid(&self) -> &Grid<PreciseSector> {
        let BoundedOrOpen::Bounded(grid) = &self.members.lists else {
            unreachable!("it has a layout")
        };
        let (cells, ids) = (&self.members.bodies.base, self.payloads.by_slot());
        grid.get_or_init(|| SectorLists::mirror(self.layout(), cells, ids))
    }

    /// The sector that lists a body. `None` if it is outside the layout, or the id is stale.
    #[inline]
    pub fn sector_of(&self, id: BodyId) -> Option<SectorIndex> {
        self.layout().index_of(self.body(id)?.position)
    }
}

impl<T> PreciseGrid<T, true> {
    /// An empty [`OpenGrid`].
    ///
    /// # Errors
    /// If a side of a sector is not above 0, or is beyond 1e18.
    pub fn with_sector_size(size: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let size = size.into();
        Axes::check_size("an open grid", size)?;
        Ok(Self { payloads: Arena::new(), members: Membership::new(CellLayout::open(size)) })
    }

    /// The sectors that have a member.
    pub fn grid(&self) -> &SparseGrid<PreciseSector> {
        let BoundedOrOpen::Open(grid) = &self.members.lists else {
            unreachable!("it has no layout")
        };
        grid
    }

    /// The sector that lists a body. `None` if there is none, or the id is stale.
    #[inline]
    pub fn sector_of(&self, id: BodyId) -> Option<Coord> {
        self.members.sectors.coord_of(self.body(id)?.position)
    }
}

impl<T, const OPEN: bool> PreciseGrid<T, OPEN> {
    /// Adds a body, which may be of any size, and outside the layout.
    ///
    /// # Errors
    /// If it has a NaN, a number beyond ±1e18 or a negative radius.
    pub fn insert(&mut self, body: Body, payload: T) -> Result<BodyId, Error> {
        body.check()?;
        let id = self.payloads.insert(payload);
        self.members.insert(id, body);
        self.members.review_groups(self.payloads.live());
        Ok(id)
    }

    /// Moves a body.
    ///
    /// # Errors
    /// If the id is stale, or the position has a NaN or is beyond ±1e18. The body then stays.
    #[inline(always)]
    pub fn move_to(&mut self, id: BodyId, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.check(id)?;
        self.members.move_to::<OPEN>(id, position.into())
    }

    /// Replaces a body, and keeps its id. If only its position differs, this is a move.
    ///
    /// # Errors
    /// If the id is stale, or the body is one that [`insert`](Self::insert) refuses. It then stays.
    pub fn set_body(&mut self, id: BodyId, body: Body) -> Result<(), Error> {
        self.check(id).and(body.check())?;
        let old = self.members.get(id);
        if (old.radius.to_bits(), old.groups) == (body.radius.to_bits(), body.groups) {
            return self.move_to(id, body.position);
        }
        self.members.replace(id, body);
        self.members.review_groups(self.payloads.live());
        Ok(())
    }

    /// Changes a body's radius.
    ///
    /// # Errors
    /// If the id is stale, or the radius is not from 0 to 1e18.
    pub fn set_radius(&mut self, id: BodyId, radius: f32) -> Result<(), Error> {
        self.check(id)?;
        EXTENT.check("body", "has radius", radius)?;
        self.members.replace(id, Body { radius, ..self.members.get(id) });
        Ok(())
    }

    /// Changes the groups that a body is in.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_groups(&mut self, id: BodyId, groups: Groups) -> Result<(), Error> {
        self.check(id)?;
        self.members.replace(id, self.members.get(id).in_groups(groups));
        self.members.review_groups(self.payloads.live());
        Ok(())
    }

    #[inline]
    pub(super) fn check(&self, id: BodyId) -> Result<(), Error> {
        if self.contains(id) { Ok(()) } else { Err(Error::stale("body", id)) }
    }

    /// Removes a body, and returns its payload. `None` if the id is stale.
    pub fn remove(&mut self, id: BodyId) -> Option<T> {
        let payload = self.payloads.remove(id)?;
        self.members.remove(id);
        self.members.review_groups(self.payloads.live());
        Some(payload)
    }

    /// Removes every body. Their ids become stale.
    pub fn clear(&mut self) {
        while let Some(id) = self.payloads.last() {
            self.remove(id);
        }
    }

    /// A body as it is now. `None` if the id is stale.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<Body> {
        self.contains(id).then(|| self.members.get(id))
    }

    /// Every body with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, Body, &T)> + Clone {
        self.payloads.iter().map(|(id, payload)| (id, self.members.get(id), payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (BodyId, Body, &mut T)> {
        self.payloads.iter_mut().map(|(id, payload)| (id, self.members.get(id), payload))
    }

    /// Figures for tuning. A body counts in the sector that owns its centre.
    pub fn stats(&self) -> LayerStats {
        let (stats, bodies) = (self.members.stats(), self.iter().map(|(_, body, _)| body));
        let area = match self.members.sectors {
            BoundedOrOpen::Bounded(layout) => layout.bounds().size(),
            BoundedOrOpen::Open(_) => [0.0; 2],
        };
        let suggested_sector_size = sector_size::for_bodies(area, bodies);
        LayerStats { bytes: stats.bytes + self.payloads.bytes(), suggested_sector_size, ..stats }
    }

    #[inline(always)]
    fn context_for(&self, groups: Groups) -> QueryContext<'_, KeyedIds<'_, BodyId>> {
        QueryContext { index: self.members.index_for(groups), ..self.context() }
    }

    #[inline(always)]
    fn context(&self) -> QueryContext<'_, KeyedIds<'_, BodyId>> {
        QueryContext { index: self.members.index(), ids: KeyedIds(self.payloads.by_slot()) }
    }
}

impl<T: fmt::Debug, const OPEN: bool> fmt::Debug for PreciseGrid<T, OPEN> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bodies = self.iter().map(|(id, body, payload)| (id, (body, payload)));
        let mut text = f.debug_struct(if OPEN { "OpenGrid" } else { "PreciseGrid" });
        match &self.members.sectors {
            BoundedOrOpen::Bounded(layout) => text.field("layout", layout),
            BoundedOrOpen::Open(axes) => text.field("sector_size", &axes.sector_size()),
        }
        .field("bodies", &fmt::from_fn(|f| f.debug_map().entries(bodies.clone()).finish()))
        .finish()
    }
}

// `nearest`, `touching`, `first_hit` and the batch queries are defined in `query/methods.rs`.
body_queries!([T, const OPEN: bool] PreciseGrid<T, OPEN>, BodyId);
payload_methods!([T, const OPEN: bool] PreciseGrid<T, OPEN>, BodyId, "body", "bodies", self.payloads);
