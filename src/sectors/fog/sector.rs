//! What a team knows of one sector.

use crate::grid::Sector;
use crate::support::save::{save_transparent, save_variants};

/// What a team knows of a sector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "Visibility")]
pub enum Sight {
    /// None of its viewers has ever seen it.
    #[default]
    Unseen,
    /// It was seen, and is not now.
    Explored,
    /// A viewer sees it now.
    Visible,
}

save_variants!([] Sight as "Sight" {
    "Unseen" => Unseen,
    "Explored" => Explored,
    "Visible" => Visible,
});

/// One team's view of a sector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FogSector {
    /// Twice the number of viewers, plus 1 if it has ever been seen.
    pub(super) state: u32,
}

save_transparent!(FogSector { state });

impl Sector for FogSector {}

impl FogSector {
    /// Counts one more viewer, or one fewer.
    #[inline(always)]
    pub(super) fn count_viewer(&mut self, is_added: bool) {
        self.state = (self.state + 4 * u32::from(is_added) - 2) | 1;
    }

    /// What the team knows of it.
    #[inline]
    pub fn sight(&self) -> Sight {
        match self.state {
            0 => Sight::Unseen,
            1 => Sight::Explored,
            _ => Sight::Visible,
        }
    }

    /// How many viewers see it: the team's own, and those of teams that share their vision with it.
    #[inline]
    pub fn viewers(&self) -> u32 {
        self.state / 2
    }
}
