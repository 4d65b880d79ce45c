//! The packed layer: everyone sorted by sector afresh each tick.

mod filing;
mod sorted;

use super::exact::Queries;
use super::exact::names::*;
use crate::support::counting_sort::make_room;
use crate::{Body, Error, ErrorKind, Layout};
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
#[derive(Clone)]
pub struct PackedGrid {
    sorted: Sorted,
}

/// Tags are `u32`, with room for padding and for marks.
const MAX_BODIES: usize = 1 << 30;

impl PackedGrid {
    /// An empty layer.
    pub fn new(layout: Layout) -> Self {
        Self { sorted: Sorted::new(layout) }
    }

    /// Replaces everyone. Bodies may be of any size, and outside the layout.
    ///
    /// # Errors
    /// Names the first body with a NaN, a number beyond ±1e18 or a negative radius. All the good
    /// ones are taken even so, and keep their places as ids. At most 2^30 are taken.
    pub fn rebuild(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<(), Error> {
        // Taken out, so that an iterator which panics leaves an empty layer.
        let mut input = self.sorted.take_input();
        let mut bodies = bodies.into_iter();
        let expected = bodies.size_hint().0.min(MAX_BODIES);
        make_room(&mut input, expected);
        input.extend(bodies.by_ref().take(MAX_BODIES).map(Body::to_words));
        let is_over = input.len() == MAX_BODIES && bodies.next().is_some();
        self.sorted.sort(input)?;
        if is_over {
            let complaint = format_args!("is past the limit of 2^30 bodies");
            return Err(Error::new(ErrorKind::Capacity, "body", complaint).at(MAX_BODIES));
        }
        Ok(())
    }

    /// Removes everyone, and keeps the memory.
    pub fn clear(&mut self) {
        self.sorted.input = self.sorted.take_input();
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
    pub fn layout(&self) -> &Layout {
        &self.sorted.layout
    }

    exact_queries!(usize);

    #[inline(never)] // The kernels are compiled wherever this is.
    fn queries(&self) -> &dyn Queries {
        &self.sorted
    }

    #[inline(always)]
    fn front(&self) -> Front<'_, Places> {
        Front { queries: self.queries(), ids: Places(self.sorted.input.len()) }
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

impl fmt::Debug for PackedGrid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("PackedGrid")
            .field("layout", self.layout())
            .field("bodies", &fmt::from_fn(|f| f.debug_map().entries(self.iter()).finish()))
            .finish()
    }
}
