//! Counting everyone into their sectors, which both counters do.

use crate::error::FirstError;
use crate::geometry::limits;
use crate::{Error, Grid, Sector};

/// Few enough to stay in the fastest cache, and enough to pay for choosing the instruction set.
const CHUNK: usize = 256;

/// Clears the grid, then calls `add` with each item's sector and value. Returns how many items
/// were outside the layout.
#[inline]
pub(super) fn tally<S: Sector, V: Copy + Default>(
    grid: &mut Grid<S>,
    subject: &'static str,
    mut items: impl Iterator<Item = ([f32; 2], V)>,
    check: impl Fn(V) -> Result<(), Error>,
    is_valid: impl Fn(V) -> bool,
    add: impl Fn(&mut S, V),
) -> Result<usize, Error> {
    grid.clear();
    let layout = *grid.layout();
    let sectors = grid.as_mut_slice();
    let (mut positions, mut values) = ([[0.0; 2]; CHUNK], [V::default(); CHUNK]);
    let mut indices = [0; CHUNK];
    let (mut outside, mut error) = (0, FirstError::default());
    for done in (0..).step_by(CHUNK) {
        let mut len = 0;
        for (position, value) in items.by_ref().take(CHUNK) {
            (positions[len % CHUNK], values[len % CHUNK]) = (position, value);
            len += 1;
        }
        layout.index_each(&positions, &mut indices);
        for (place, (&index, &value)) in indices.iter().zip(&values).take(len).enumerate() {
            match sectors.get_mut(index as usize) {
                Some(sector) if is_valid(value) => add(sector, value),
                _ if is_valid(value) && limits::is_storable(positions[place]) => outside += 1,
                _ => error.note(done + place, || {
                    limits::check_point(subject, "position", positions[place]).and(check(value))
                }),
            }
        }
        if len < CHUNK {
            break;
        }
    }
    error.or(outside)
}
