//! Weighing sides against each other, be they armies or alliances.

/// Each side with its strength. A side may come more than once, with the same strength.
pub(super) struct Sides<I>(pub I);

impl<I: Iterator<Item = (u8, i64)> + Clone> Sides<I> {
    #[inline]
    pub fn strongest_but(&self, side: u8) -> i64 {
        let others = self.0.clone().filter(|&(other, _)| other != side);
        others.map(|(_, strength)| strength).max().unwrap_or(0)
    }

    pub fn leader(&self) -> Option<u8> {
        let (side, strength) = self.0.clone().max_by_key(|&(_, strength)| strength)?;
        (strength > self.strongest_but(side)).then_some(side)
    }

    pub fn is_contested(&self) -> bool {
        let first = self.0.clone().find(|&(_, strength)| strength > 0);
        first.is_some_and(|(side, _)| self.strongest_but(side) > 0)
    }
}

/// The strength of each alliance in a sector, from
/// [`ArmySector::by_alliance`](crate::ArmySector::by_alliance). An alliance that no army is in has
/// none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AllianceStrengths<const ARMIES: usize> {
    /// These two are by army.
    pub(super) alliances: [u8; ARMIES],
    pub(super) strengths: [u32; ARMIES],
}

impl<const ARMIES: usize> AllianceStrengths<ARMIES> {
    /// The sum over an alliance's armies.
    #[inline]
    pub fn strength(&self, alliance: u8) -> u64 {
        let armies = self.alliances.iter().zip(self.strengths);
        armies.filter(|&(&own, _)| own == alliance).map(|(_, strength)| u64::from(strength)).sum()
    }

    /// An alliance's strength less that of the strongest other alliance.
    #[inline]
    pub fn balance(&self, alliance: u8) -> i64 {
        self.strength(alliance) as i64 - self.sides().strongest_but(alliance)
    }

    /// Whether the alliance is here, and another is stronger.
    #[inline]
    pub fn is_losing(&self, alliance: u8) -> bool {
        self.strength(alliance) > 0 && self.balance(alliance) < 0
    }

    /// The alliance that is stronger than every other. `None` in an empty sector, and in a draw.
    pub fn leader(&self) -> Option<u8> {
        self.sides().leader()
    }

    /// Whether more than one alliance is here.
    pub fn is_contested(&self) -> bool {
        self.sides().is_contested()
    }

    #[inline]
    fn sides(&self) -> Sides<impl Iterator<Item = (u8, i64)> + Clone> {
        Sides(self.alliances.iter().map(|&alliance| (alliance, self.strength(alliance) as i64)))
    }
}
