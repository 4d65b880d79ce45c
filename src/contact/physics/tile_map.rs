//! Which body stands for which sector of a grid.

use crate::broadphase::ProxyId;
use crate::contact::mover::Mover;
use crate::error::{Error, ErrorKind};
use crate::grid::{Coord, Layout};
use crate::support::memory::{ReusedMap, reusing_clone};

pub(crate) struct TileMap {
    pub layout: Layout,
    /// Every new tile's.
    pub mover: Mover,
    /// An id is stale if the game has removed that body itself.
    pub ids: ReusedMap<Coord, ProxyId>,
}

reusing_clone!([] TileMap { layout, mover, ids });

impl TileMap {
    pub fn new(layout: Layout, mover: Mover) -> Result<Self, Error> {
        mover.check()?;
        if !mover.is_immovable() || mover.velocity != [0.0; 2] {
            let detail =
                format_args!("is not immovable and at rest: start from `Mover::immovable`");
            return Err(Error::new(ErrorKind::Setting, "the tiles' mover", detail));
        }
        Ok(Self { layout, mover, ids: ReusedMap::default() })
    }
}
