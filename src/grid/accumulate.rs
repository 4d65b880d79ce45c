//! Adding many items into the sectors that own their positions.

use super::dense::Grid;
use super::sector::Sector;
use crate::error::{Error, FirstError};
use crate::geometry::{check_point, is_valid_point};

/// Few enough to stay in the fastest cache, and enough to pay for choosing the instruction set.
const CHUNK: usize = 256;

/// Clears the grid, then calls `add` with each item's sector and value. Returns how many items
/// were outside the layout. `is_valid` is `check` without the cost of a message.
#[inline]
pub(crate) fn clear_and_accumulate<S: Sector, V: Copy + Default>(
    grid: &mut Grid<S>,
    subject: &'static str,
    mut items: impl Iterator<Item = ([f32; 2], V)>,
    check: impl Fn(V) -> Result<(), Error>,
    is_valid: impl Fn(V) -> bool,
    add: impl Fn(&mut S, V),
) -> Result<usize, Error> {
    grid.clear();
    let layout = grid.layout();
    let sectors = grid.as_mut_slice();
    let (mut positions, mut indices) = ([[0.0; 2]; CHUNK], [0; CHUNK]);
    let mut values = [V::default(); CHUNK];
    let (mut outside, mut error) = (0, FirstError::default());
    for done in (0..).step_by(CHUNK) {
        let mut len = 0;
        for (position, value) in items.by_ref().take(CHUNK) {
            (positions[len % CHUNK], values[len % CHUNK]) = (position, value);
            len += 1;
        }
        let are_inside = layout.index_each(&positions, &mut indices);
        add_inside(sectors, &indices[..len], &values[..len], &is_valid, &add);
        if !are_inside || !values[..len].iter().all(|&value| is_valid(value)) {
            for (at, (&position, &value)) in positions.iter().zip(&values[..len]).enumerate() {
                if is_valid(value) && is_valid_point(position) {
                    outside += usize::from(indices[at] as usize == sectors.len());
                } else {
                    let check = || check_point(subject, "position", position).and(check(value));
                    error.note(done + at, check);
                }
            }
        }
        if len < CHUNK {
            break;
        }
    }
    error.or(outside)
}

#[inline(always)]
fn add_inside<S, V: Copy>(
    sectors: &mut [S],
    indices: &[u32],
    values: &[V],
    is_valid: impl Fn(V) -> bool,
    add: impl Fn(&mut S, V),
) {
    let mut add_one = |(&index, &value): (&u32, &V)| {
        if let Some(sector) = sectors.get_mut(index as usize).filter(|_| is_valid(value)) {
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
