//! The two sets of flags: what is true of an agent, and what it has seen in this step.

use bytemuck::{Pod, Zeroable};
use std::ops::BitOr;

macro_rules! flags {
    ($(#[$about:meta])* $Set:ident { $($(#[$doc:meta])* $FLAG:ident = $bits:expr),* $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $Set(pub u32);

        impl $Set {
            $($(#[$doc])* pub const $FLAG: Self = Self($bits);)*
        }

        impl BitOr for $Set {
            type Output = Self;

            #[inline(always)]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl From<$Set> for u32 {
            #[inline(always)]
            fn from(set: $Set) -> u32 {
                set.0
            }
        }
    };
}

flags! {
    /// What is true of an agent, as far as the kernels must know.
    Flags {
        /// It wants to move.
        WALKING = 1,
        /// Nothing can push it.
        OBSTACLE = 1 << 1,
        STEERED = 1 << 2,
        /// Its velocity is that of a knockback.
        SHOVED = 1 << 3,
        /// It stands, and has arrived.
        SETTLED = 1 << 4,
        /// It walks to a place of its own, for the first time.
        SETTLING = 1 << 5,
        /// It walks back to its place, and lets others by.
        RETURNING = 1 << 6,
        /// It is clearing another's way, and has that one's right of way.
        GIVING_WAY = 1 << 7,
        /// It passes through those who are in its way, and are not obstacles.
        SQUEEZING = 1 << 8,
        /// It stands with its order unfinished, so pushes do not put off its next review.
        WAITING = 1 << 9,
        /// It stands, and needs no review until it is disturbed.
        ASLEEP = 1 << 10,
        /// It follows flow tiles, and a review needs nothing but those.
        ON_FLOW = 1 << 11,
        /// Its route keeps off the dearer ground beside it.
        KEEPS_OFF_DEAR = 1 << 12,
        /// It is in a wall, for want of room, and does not move.
        BURIED = 1 << 13,
        /// In the last step it had a close neighbour, was held up by one who stands, or moved.
        CROWDED = 1 << 14,
        BY_STANDING = 1 << 15,
        MOVED = 1 << 16,
        /// It has a clear line to its place, and a review needs nothing but that.
        IN_SIGHT = 1 << 17,
        /// It keeps its station in a formation, and a review needs nothing but that.
        ON_STATION = 1 << 18,
        PAUSED = 1 << 19,
        /// It is at its place, and counts as arrived once it has turned to face as it was told.
        FACING_UP = 1 << 20,
        /// Others fill the ring round its target, or shut it in where its route sees a way.
        WAITS_FOR_ROOM = 1 << 21,
        /// It has arrived in range of its target, and the rest of its group cannot push it.
        IN_RANGE = 1 << 22,
        /// It stands, and has been carried so far that no walker can push it further.
        BRACED = 1 << 23,
        /// The row holds no agent.
        VACANT = 1 << 24,
    }
}

impl Flags {
    /// Each of these spares a review most of the rules.
    pub const ROUTINE: Self = Self(Self::ON_FLOW.0 | Self::IN_SIGHT.0 | Self::ON_STATION.0);

    #[inline(always)]
    pub fn any(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    #[inline(always)]
    pub fn set(&mut self, flags: Self, is_set: bool) {
        self.0 = (self.0 & !flags.0) | (flags.0 * u32::from(is_set));
    }
}

flags! {
    /// What steering has found around an agent, for the later phases of the same step.
    Seen {
        /// The sectors around its own that are walls, in the order of `NEIGHBOUR_OFFSETS`. None for
        /// an agent that is wider than a sector.
        WALLS = 0xff,
        /// Likewise, those that it keeps off for their cost.
        DEAR_GROUND = 0xff << 8,
        /// It is wider than a sector, and may meet a wall in this step.
        WIDE_NEAR_WALL = 1 << 16,
        NEIGHBOUR = 1 << 17,
        OBSTACLE = 1 << 18,
        /// One who stands holds it up.
        STANDING_BLOCKER = 1 << 19,
        /// A walker that it must make way for.
        TRAFFIC = 1 << 20,
        DEEP_OVERLAP = 1 << 21,
        /// One who blocks it, or whom it chases.
        BLOCKER = 1 << 22,
        /// It has turned, and has more to turn.
        TURNED = 1 << 23,
        PIVOTING = 1 << 24,
        /// One who walks back to its place.
        RETURNER = 1 << 25,
    }
}
