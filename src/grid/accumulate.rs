//! Adding many items into the sectors that own their positions.

use super::dense::Grid;
use super::layouts::GridLayout;
use super::sector::Sector;
use super::sparse::SparseGrid;
use crate::error::{Error, FirstError};
use crate::geometry::{check_point, is_valid_point};

/// Few enough to stay in the fastest cache, and enough to pay for choosing the instruction set.
const CHUNK: usize = 256;

/// Larger values are taken one at a time, since a chunk of them would crowd the stack.
const MAX_CHUNKED_BYTES: usize = 64;

impl<S: Sector, L: GridLayout> Grid<S, L> {
    /// Calls `add` with each item's value and the sector that owns its position, in the order of
    /// the items. It clears nothing. Returns how many items were outside the layout.
    ///
    /// It finds the sectors with SIMD, and so is several times as fast as a loop of
    /// [`sector_at_mut`](Self::sector_at_mut).
    ///
    /// ```
    /// # use sectorgrid::prelude::*;
    /// let mut gold = Grid::<u32>::new(Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?);
    /// let coins = [([3.0, 4.0], 25), ([9.0, 1.0], 5), ([-1.0, 0.0], 9)];
    /// let outside = gold.accumulate(coins, |gold, coin| *gold += coin)?;
    /// assert_eq!((gold[[0, 0]], outside), (30, 1));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// Names the first position with a NaN or a coordinate beyond ±1e18. All the good ones are
    /// added even so.
    #[inline]
    pub fn accumulate<V: Copy>(
        &mut self,
        items: impl IntoIterator<Item = (impl Into<[f32; 2]>, V)>,
        mut add: impl FnMut(&mut S, V),
    ) -> Result<usize, Error> {
        let mut items = items.into_iter().map(|(position, value)| (position.into(), value));
        if const { size_of::<V>() > MAX_CHUNKED_BYTES } {
            return one_at_a_time(items, |at, value| {
                self.sector_at_mut(at).map(|sector| add(sector, value))
            });
        }
        self.accumulate_in_chunks(&mut items, add)
    }

    #[inline]
    fn accumulate_in_chunks<V: Copy>(
        &mut self,
        items: &mut impl Iterator<Item = ([f32; 2], V)>,
        mut add: impl FnMut(&mut S, V),
    ) -> Result<usize, Error> {
        let Some(first) = items.next() else { return Ok(0) };
        let (layout, sectors) = (self.layout, self.as_mut_slice());
        let (mut positions, mut values, mut indices) =
            ([first.0; CHUNK], [first.1; CHUNK], [0; CHUNK]);
        let (mut outside, mut error) = (0, FirstError::default());
        for done in (0..).step_by(CHUNK) {
            let mut len = usize::from(done == 0);
            for (position, value) in items.by_ref().take(CHUNK - len) {
                (positions[len % CHUNK], values[len % CHUNK]) = (position, value);
                len += 1;
            }
            let are_inside = layout.index_each(&positions, &mut indices);
            add_inside(sectors, &indices[..len], &values[..len], &mut add);
            if !are_inside {
                for (at, &position) in positions[..len].iter().enumerate() {
                    if is_valid_point(position) {
                        outside += usize::from(indices[at] as usize == sectors.len());
                    } else {
                        error.note(done + at, || check_point("item", "position", position));
                    }
                }
            }
            if len < CHUNK {
                break;
            }
        }
        error.or(outside)
    }
}

impl<S: Sector> SparseGrid<S> {
    /// As [`Grid::accumulate`]. It makes the sectors that are not in use yet, so only the items
    /// that are over 2^31 sectors from the origin are outside.
    ///
    /// # Errors
    /// As [`Grid::accumulate`].
    pub fn accumulate<V: Copy>(
        &mut self,
        items: impl IntoIterator<Item = (impl Into<[f32; 2]>, V)>,
        mut add: impl FnMut(&mut S, V),
    ) -> Result<usize, Error> {
        let items = items.into_iter().map(|(position, value)| (position.into(), value));
        one_at_a_time(items, |at, value| {
            self.coord_of(at).map(|at| add(self.get_or_default(at), value))
        })
    }
}

/// `add` gives `None` for a position that has no sector.
fn one_at_a_time<V>(
    items: impl Iterator<Item = ([f32; 2], V)>,
    mut add: impl FnMut([f32; 2], V) -> Option<()>,
) -> Result<usize, Error> {
    let (mut outside, mut error) = (0, FirstError::default());
    for (index, (position, value)) in items.enumerate() {
        if add(position, value).is_none() {
            outside += 1;
            error.note(index, || check_point("item", "position", position));
        }
    }
    error.or(outside)
}

#[inline(always)]
fn add_inside<S, V: Copy>(
    sectors: &mut [S],
    indices: &[u32],
    values: &[V],
    add: &mut impl FnMut(&mut S, V),
) {
    let mut add_one = |(&index, &value): (&u32, &V)| {
        if let Some(sector) = sectors.get_mut(index as usize) {
            add(sector, value);
        }
    };
    // Unrolled, since the loop's own bookkeeping would be a third of the work.
    let (index_blocks, last_indices) = indices.as_chunks::<8>();
    let (value_blocks, last_values) = values.as_chunks::<8>();
    for (indices, values) in index_blocks.iter().zip(value_blocks) {
        indices.iter().zip(values).for_each(&mut add_one);
    }
    last_indices.iter().zip(last_values).for_each(add_one);
}
