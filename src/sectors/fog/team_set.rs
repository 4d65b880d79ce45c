//! A set of teams.

use crate::support::bits::ones;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct TeamSet([u64; 4]);

impl TeamSet {
    #[must_use]
    pub fn with(mut self, team: u8, is_member: bool) -> Self {
        let (word, bit) = (&mut self.0[usize::from(team / 64)], team % 64);
        *word = *word & !(1 << bit) | u64::from(is_member) << bit;
        self
    }

    pub fn contains(&self, team: u8) -> bool {
        self.0[usize::from(team / 64)] >> (team % 64) & 1 == 1
    }

    /// The teams that are in just one of the two.
    pub fn symmetric_difference(&self, other: &Self) -> Self {
        Self([0, 1, 2, 3].map(|word| self.0[word] ^ other.0[word]))
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(u8)) {
        for (word, &bits) in self.0.iter().enumerate() {
            ones(bits).for_each(|bit| visit((64 * word + bit) as u8));
        }
    }
}
