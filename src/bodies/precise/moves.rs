//! The public face of the precise layer: moving everyone, and learning who changed sector.

use super::membership::Membership;
use super::precise_grid::PreciseGrid;
use crate::bodies::index::BodyId;
use crate::error::{Error, FirstError};
use crate::geometry::Body;
use crate::grid::Coord;
use crate::support::arena::slot;

/// A move that took a body from one sector to another. `None` stands for outside the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SectorChange {
    /// The body.
    pub id: BodyId,
    /// The sector that it left.
    pub from: Option<Coord>,
    /// The sector that it entered.
    pub to: Option<Coord>,
}

impl<T, const OPEN: bool> PreciseGrid<T, OPEN> {
    /// [`move_to`](Self::move_to), which also says if the body changed sector.
    ///
    /// # Errors
    /// As `move_to`.
    #[inline]
    pub fn move_to_tracked(
        &mut self,
        id: BodyId,
        position: impl Into<[f32; 2]>,
    ) -> Result<Option<SectorChange>, Error> {
        self.check(id)?;
        self.members.move_tracked::<OPEN>(id, position.into())
    }

    /// Moves every body to the position that `step` returns for it, in the order of ids.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let mut vips = PreciseGrid::new(Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?);
    /// let king = vips.insert(Body::new([5.0, 5.0], 0.5), 8.0)?; // the payload is its speed
    /// vips.move_all(|_, body, speed| [body.position()[0] + *speed, 5.0])?;
    /// assert!(vips.grid()[[1, 0]].ids().eq([king]));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// Names the first position with a NaN or beyond ±1e18, whose body stays. The others move even
    /// so.
    #[inline]
    pub fn move_all<P: Into<[f32; 2]>>(
        &mut self,
        step: impl FnMut(BodyId, Body, &mut T) -> P,
    ) -> Result<(), Error> {
        self.move_each(step, |members, id, position| members.move_to::<OPEN>(id, position))
    }

    /// [`move_all`](Self::move_all), which also replaces `changes` with those who changed sector.
    ///
    /// # Errors
    /// As `move_all`.
    #[inline]
    pub fn move_all_tracked<P: Into<[f32; 2]>>(
        &mut self,
        changes: &mut Vec<SectorChange>,
        step: impl FnMut(BodyId, Body, &mut T) -> P,
    ) -> Result<(), Error> {
        changes.clear();
        self.move_each(step, |members, id, position| {
            members.move_tracked::<OPEN>(id, position).map(|change| changes.extend(change))
        })
    }

    #[inline(always)]
    fn move_each<P: Into<[f32; 2]>>(
        &mut self,
        mut step: impl FnMut(BodyId, Body, &mut T) -> P,
        mut move_one: impl FnMut(&mut Membership, BodyId, [f32; 2]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut error = FirstError::default();
        for (index, (id, payload)) in self.payloads.iter_mut().enumerate() {
            let position = step(id, self.members.get(id), payload).into();
            if let Err(bad) = move_one(&mut self.members, id, position) {
                error.note(index, || Err(bad));
            }
        }
        error.or(())
    }
}

impl Membership {
    #[inline(always)]
    fn move_tracked<const OPEN: bool>(
        &mut self,
        id: BodyId,
        position: [f32; 2],
    ) -> Result<Option<SectorChange>, Error> {
        if self.bodies.move_within_sector(slot(id), position) {
            return Ok(None);
        }
        let [from, to] = [self.get(id).position, position].map(|at| self.sectors.coord_of(at));
        self.move_to::<OPEN>(id, position)?;
        Ok((from != to).then_some(SectorChange { id, from, to }))
    }
}
