//! Finding the places where a crowd has to queue.

use super::units::corner_of;
use super::walls::Walls;
use crate::grid::Coord;
use glam::DVec2;

/// In sectors.
const MAX_WIDTH: i32 = 6;

/// A short row or column of open sectors between two walls, with much more room on one side of it.
/// So a gap in a thin wall is one door, and a corridor has one at each end.
pub(crate) struct Door {
    /// Its lowest sector.
    pub start: Coord,
    pub width: i32,
    /// The direction along it, as in `NEIGHBOUR_OFFSETS`.
    way: usize,
}

impl Door {
    pub fn middle(&self) -> DVec2 {
        corner_of(self.start).midpoint(corner_of(self.start.stepped(self.way, self.width - 1)))
            + 0.5
    }
}

impl Walls<'_> {
    /// The door that a sector is part of.
    pub fn door_at(self, sector: Coord) -> Option<Door> {
        (0..2).find_map(|way| {
            let door = self.gap_at(sector, way)?;
            let middle = door.start.stepped(way, door.width / 2);
            let opens = |side: i32| {
                let beside = middle.stepped(1 - way, side);
                !self.is_wall(beside)
                    && self.gap_at(beside, way).is_none_or(|gap| gap.width > 2 * door.width)
            };
            (opens(1) || opens(-1)).then_some(door)
        })
    }

    /// The run of open sectors through this one, if it is short.
    fn gap_at(self, sector: Coord, way: usize) -> Option<Door> {
        let to_wall = |sign: i32| {
            (0..MAX_WIDTH + 1).find(|&steps| self.is_wall(sector.stepped(way, sign * steps)))
        };
        let (before, after) = (to_wall(-1)?, to_wall(1)?);
        let (start, width) = (sector.stepped(way, 1 - before), before + after - 1);
        (1..=MAX_WIDTH).contains(&width).then_some(Door { start, width, way })
    }
}
