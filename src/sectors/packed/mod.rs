//! The packed layer: everyone sorted by sector afresh each tick.

mod filing;
mod rare;
mod sorted;

use super::exact::names::*;
use super::suggestion;
use crate::support::counting_sort::make_room;
use crate::support::reuse::reusing_clone;
use crate::{Body, Error, ErrorKind, LayerStats, Layout};
use rare::RareGroups;
use sorted::Sorted;
use std::fmt;

/// Exact positions for a horde, sorted by sector afresh each tick.
///
/// A body's id is its place in the last [`rebuild`](Self::rebuild), so it indexes the game's own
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
    sorted: Sorted,
    rare: RareGroups,
}

reusing_clone!([] PackedGrid { sorted, rare });

/// Tags are `u32`, with room for padding and for marks.
const MAX_BODIES: usize = 1 << 30;

impl PackedGrid {
    /// An empty layer.
    pub fn new(layout: Layout) -> Self {
        Self { sorted: Sorted::new(layout), rare: RareGroups::default() }
    }

    /// Replaces everyone. Bodies may be of any size, and outside the layout.
    ///
    /// # Errors
    /// Names the first body with a NaN, a number beyond ±1e18 or a negative radius. All the good
    /// ones are taken even so, and keep their places as ids. At most 2^30 are taken.
    pub fn rebuild(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<(), Error> {
        // Taken out, so that an iterator which panics leaves an empty layer.
        let mut input = self.sorted.take_input();
        self.rare.clear();
        let bodies = bodies.into_iter();
        let expected = bodies.size_hint().0.min(MAX_BODIES);
        make_room(&mut input, expected);
        input.extend(bodies.take(MAX_BODIES + 1).map(Body::to_words));
        let is_over = input.len() > MAX_BODIES;
        input.truncate(MAX_BODIES);
        let outcome = self.sorted.sort(input);
        self.rare.rebuild(&self.sorted);
        outcome?;
        if is_over {
            let complaint = format_args!("is past the limit of 2^30 bodies");
            return Err(Error::new(ErrorKind::Capacity, "body", complaint).at(MAX_BODIES));
        }
        Ok(())
    }

    /// Removes everyone, and keeps the memory.
    pub fn clear(&mut self) {
        self.sorted.input = self.sorted.take_input();
        self.rare.clear();
    }

    /// The body with this id. `None` if there is none, or it was refused.
    #[inline]
    pub fn body(&self, id: usize) -> Option<Body> {
        let body = Body::from_words(*self.sorted.input.get(id)?);
        (!body.radius.is_nan()).then_some(body)
    }

    /// Every body, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Body)> + Clone {
        (0..self.sorted.input.len()).filter_map(|id| Some((id, self.body(id)?)))
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.sorted.layout
    }

    /// Figures for tuning. A body counts in the sector that owns its centre.
    pub fn stats(&self) -> LayerStats {
        let (layout, bodies) = (&self.layout(), self.iter().map(|(_, body)| body));
        let homes = bodies.clone().map(|body| layout.coord_of(body.position));
        let stats = LayerStats::of_items(layout, homes, self.sorted.bytes() + self.rare.bytes());
        LayerStats { suggested_sector_size: suggestion::for_bodies(layout, bodies), ..stats }
    }

    exact_queries!(usize);

    #[inline(always)]
    fn front_for(&self, groups: Groups) -> Front<'_, Renumbered<'_>> {
        let rare = self.rare.find(groups & self.sorted.catalogue.roster.present());
        let (queries, ids) = rare.unwrap_or_else(|| (self.sorted.queries(), &[]));
        Front { queries, ids: Renumbered(ids) }
    }

    #[inline(always)]
    fn front(&self) -> Front<'_, Places> {
        Front { queries: self.sorted.queries(), ids: Places(self.sorted.input.len()) }
    }
}

/// A tag is the id itself. Holds the length of the input.
#[derive(Clone, Copy)]
struct Places(usize);

impl Ids for Places {
    type Id = usize;

    #[inline(always)]
    fn id(self, tag: u32) -> usize {
        tag as usize
    }
}

impl AllIds for Places {
    #[inline]
    fn tag_count(self) -> usize {
        self.0
    }

    #[inline]
    fn is_listed(self, _: usize) -> bool {
        true
    }

    #[inline]
    fn buffer(buffers: &mut IdBuffers) -> &mut Vec<usize> {
        &mut buffers.places
    }
}

/// The ids of a rare group's tags. If there are none, a tag is the id itself.
#[derive(Clone, Copy)]
struct Renumbered<'a>(&'a [u32]);

impl Ids for Renumbered<'_> {
    type Id = usize;

    #[inline(always)]
    fn id(self, tag: u32) -> usize {
        self.0.get(tag as usize).copied().unwrap_or(tag) as usize
    }
}

impl fmt::Debug for PackedGrid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("PackedGrid")
            .field("layout", &self.layout())
            .field("bodies", &fmt::from_fn(|f| f.debug_map().entries(self.iter()).finish()))
            .finish()
    }
}

#[cfg(feature = "serde")]
mod save {
    use super::PackedGrid;
    use crate::support::save::{Version, save_through};
    use crate::{Body, Error, Layout};

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Saved {
        version: Version,
        layout: Layout,
        /// By id, with nothing for one that was refused.
        bodies: Vec<Option<Body>>,
    }

    save_through!([] PackedGrid as Saved);

    impl PackedGrid {
        fn save(&self) -> Saved {
            let bodies = (0..self.sorted.input.len()).map(|id| self.body(id)).collect();
            Saved { version: Version, layout: self.layout(), bodies }
        }
    }

    impl Saved {
        fn load(self) -> Result<PackedGrid, Error> {
            self.bodies.iter().flatten().try_for_each(Body::check)?;
            let (mut layer, refused) =
                (PackedGrid::new(self.layout), Body::new([0.0; 2], f32::NAN));
            // Its only complaint can be about those that were refused before.
            let _ = layer.rebuild(self.bodies.iter().map(|body| body.unwrap_or(refused)));
            Ok(layer)
        }
    }
}
