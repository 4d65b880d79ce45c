//! The public face of the packed layer.

use super::rare_groups::RareGroups;
use super::sorted_index::SortedIndex;
use crate::bodies::index::{IndexView, Storage};
use crate::bodies::query::{IdentityIds, QueryContext, body_queries};
use crate::error::{Error, ErrorKind};
use crate::geometry::{Body, BodyBits, Groups};
use crate::grid::{LayerStats, Layout};
use crate::sectors::sector_size;
use crate::support::memory::{bytes, reserve, reusing_clone};
use std::fmt;

/// Exact positions for a horde, sorted by sector afresh each tick.
///
/// A body's id is its index in the last [`rebuild`](Self::rebuild), so it indexes the game's own
/// arrays. For a few bodies, or those that move little, see [`PreciseGrid`](crate::PreciseGrid).
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut horde = PackedGrid::new(layout);
/// horde.rebuild([[5.0, 5.0], [8.0, 9.0], [90.0, 5.0]].map(|at| Body::new(at, 1.0)))?;
///
/// assert_eq!(horde.touching(Disc::new([5.0, 5.0], 4.0), Groups::ALL).count(), 2);
/// let other = horde.nearest_where([5.0, 5.0], 40.0, Groups::ALL, |id| id != 0).unwrap();
/// assert_eq!((other.id, other.distance), (1, 4.0));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct PackedGrid {
    /// By id. One that was refused has a NaN radius and no groups.
    pub(super) bodies: Vec<BodyBits>,
    pub(super) main: SortedIndex,
    pub(super) rare: RareGroups,
}

reusing_clone!([] PackedGrid { bodies, main, rare });

/// Indices are `u32`, with room for padding and for special values.
const MAX_BODIES: usize = 1 << 30;

impl PackedGrid {
    /// An empty layer.
    pub fn new(layout: Layout) -> Self {
        Self { bodies: Vec::new(), main: SortedIndex::new(layout), rare: RareGroups::default() }
    }

    /// Replaces everyone. Bodies may be of any size, and outside the layout.
    ///
    /// # Errors
    /// Names the first body with a NaN, a number beyond ±1e18 or a negative radius. All the good
    /// ones are taken even so, and keep their indices as ids. At most 2^30 are taken.
    pub fn rebuild(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<(), Error> {
        // Taken out, so that an iterator which panics leaves an empty layer.
        self.clear();
        let mut input = std::mem::take(&mut self.bodies);
        let bodies = bodies.into_iter();
        let expected = bodies.size_hint().0.min(MAX_BODIES);
        reserve(&mut input, expected);
        input.extend(bodies.take(MAX_BODIES + 1).map(Body::to_bits));
        self.bodies = input;
        self.build_indexes()
    }

    fn build_indexes(&mut self) -> Result<(), Error> {
        let is_over = self.bodies.len() > MAX_BODIES;
        self.bodies.truncate(MAX_BODIES);
        if let Some((index, body)) = self.sort() {
            body.check().map_err(|error| error.at(index))?;
        }
        if is_over {
            let detail = format_args!("is past the limit of 2^30 bodies");
            return Err(Error::new(ErrorKind::Capacity, "body", detail).at(MAX_BODIES));
        }
        Ok(())
    }

    /// Returns the first bad body.
    pub(super) fn sort(&mut self) -> Option<(usize, Body)> {
        let first_bad = self.main.build(&mut self.bodies);
        self.main.hash_overcrowded_levels(&self.bodies);
        let groups = self.bodies.iter().map(|&body| Body::from_bits(body).groups);
        self.main.summary.group_lists.restore_lists(groups.enumerate());
        self.rare.rebuild(&self.main, &self.bodies);
        first_bad
    }

    /// Removes everyone, and keeps the memory.
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.main.clear();
        self.rare.clear();
    }

    /// The body with this id. `None` if there is none, or it was refused.
    #[inline]
    pub fn body(&self, id: usize) -> Option<Body> {
        let body = Body::from_bits(*self.bodies.get(id)?);
        (!body.radius.is_nan()).then_some(body)
    }

    /// Every body, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Body)> + Clone {
        (0..self.bodies.len()).filter_map(|id| Some((id, self.body(id)?)))
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.main.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.main.layout
    }

    /// Figures for tuning. A body counts in the sector that owns its centre.
    #[inline]
    pub fn stats(&self) -> LayerStats {
        let (layout, bodies) = (&self.layout(), self.iter().map(|(_, body)| body));
        let sectors_of_items = bodies.clone().map(|body| layout.coord_of(body.position));
        let stats = LayerStats::of_items(
            layout,
            sectors_of_items,
            bytes(&self.bodies) + self.main.bytes() + self.rare.bytes(),
        );
        LayerStats {
            suggested_sector_size: sector_size::for_bodies(layout.bounds().size(), bodies),
            ..stats
        }
    }

    #[inline(always)]
    pub(super) fn context(&self) -> QueryContext<'_, IdentityIds> {
        self.context_of(&self.main)
    }

    #[inline(always)]
    pub(super) fn context_for(&self, groups: Groups) -> QueryContext<'_, IdentityIds> {
        let groups = groups & self.main.summary.group_lists.present();
        self.context_of(self.rare.view_for(groups).unwrap_or(&self.main))
    }

    #[inline(always)]
    fn context_of<'a>(&'a self, index: &'a SortedIndex) -> QueryContext<'a, IdentityIds> {
        let index = IndexView {
            summary: &index.summary,
            storage: Storage::Sorted(&index.cells, &self.bodies),
        };
        QueryContext { index, ids: IdentityIds { count: self.bodies.len() } }
    }
}

// `nearest`, `touching`, `first_hit` and the batch queries are defined in `query/methods.rs`.
body_queries!([] PackedGrid, usize);

impl fmt::Debug for PackedGrid {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("PackedGrid")
            .field("layout", &self.layout())
            .field("bodies", &fmt::from_fn(|f| f.debug_map().entries(self.iter()).finish()))
            .finish()
    }
}
