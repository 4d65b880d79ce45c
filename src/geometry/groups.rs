//! Sets of groups, which say whom a query is about.

use crate::support::bits::ones;
use crate::support::save::save_transparent;
use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

/// A set of the 32 groups that a body can be in. A query matches a body that shares any of them.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// const RED: Groups = Groups::bit(0);
/// const BLUE: Groups = Groups::bit(1);
/// assert!((RED | BLUE).intersects(BLUE));
/// assert!(!RED.intersects(!RED));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Groups(u32);

save_transparent!(Groups { 0 });

impl Groups {
    /// Every group.
    pub const ALL: Self = Self(u32::MAX);

    /// No group. No query finds a body that is in none.
    pub const NONE: Self = Self(0);

    /// The group with this number.
    ///
    /// # Panics
    /// If `number` is 32 or more.
    #[inline]
    #[track_caller]
    pub const fn bit(number: u32) -> Self {
        assert!(number < 32, "groups are numbered from 0 to 31");
        Self(1 << number)
    }

    /// The groups whose bits are set.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// One bit for each group.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The same as `|`, for constants.
    #[inline]
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the two sets share a group.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The numbers of the groups, rising.
    #[inline]
    pub(crate) fn numbers(self) -> impl Iterator<Item = usize> {
        ones(self.0.into())
    }
}

impl fmt::Debug for Groups {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Groups({:#b})", self.0)
    }
}

macro_rules! format_as_bits {
    ($($Base:ident),*) => {
        $(impl fmt::$Base for Groups {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::$Base::fmt(&self.0, f)
            }
        })*
    };
}

format_as_bits!(Binary, Octal, LowerHex, UpperHex);

impl BitOr for Groups {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitOrAssign for Groups {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Groups {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitAndAssign for Groups {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl Not for Groups {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
