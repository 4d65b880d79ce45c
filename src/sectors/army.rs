//! Counting each army's strength in each sector.

use super::balance::{AllianceStrengths, Sides};
use crate::error::{Error, ErrorKind};
use crate::grid::{Coord, Sector, Sectors, SectorsMut, on_every_grid};
use crate::support::save::save_fields;

/// What [`recount`](crate::Grid#method.recount) needs to know of a unit to count it for its army.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soldier {
    position: [f32; 2],
    army: u8,
    strength: u32,
}

save_fields!([] Soldier as "Saved" {
    "position" => position as Exact<[f32; 2]>,
    "army" => army,
    "strength" => strength,
});

impl Soldier {
    /// Armies are numbered from 0. Use a strength of 1 to count heads.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, army: u8, strength: u32) -> Self {
        Self { position: position.into(), army, strength }
    }

    /// Where it is.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// Whom it fights for.
    #[inline]
    pub fn army(&self) -> u8 {
        self.army
    }

    /// How much it counts for.
    #[inline]
    pub fn strength(&self) -> u32 {
        self.strength
    }
}

/// The strength of each of `ARMIES` armies in a sector. An army that does not exist has none.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
/// let mut armies = Grid::<ArmySector<2>>::new(layout);
/// armies.recount([Soldier::new([3.0, 4.0], 0, 5), Soldier::new([6.0, 4.0], 1, 2)])?;
///
/// let sector = armies[[0, 0]];
/// assert_eq!((sector.leader(), sector.balance(1)), (Some(0), -3));
/// assert!(armies.losing(1).eq([Coord::new(0, 0)]));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArmySector<const ARMIES: usize> {
    strengths: [u32; ARMIES],
}

save_fields!([const ARMIES: usize] ArmySector<ARMIES> as "Saved" {
    "strengths" => strengths as Tuple<u32, ARMIES>,
});

impl<const ARMIES: usize> Default for ArmySector<ARMIES> {
    fn default() -> Self {
        Self { strengths: [0; ARMIES] }
    }
}

impl<const ARMIES: usize> Sector for ArmySector<ARMIES> {}

impl<const ARMIES: usize> ArmySector<ARMIES> {
    /// Adds to an army's strength, which stops at `u32::MAX`.
    ///
    /// # Errors
    /// If there is no such army.
    #[inline]
    pub fn add(&mut self, army: u8, strength: u32) -> Result<(), Error> {
        Self::check(army).map(|()| self.reinforce(army, strength))
    }

    /// Takes from an army's strength, which stops at 0.
    ///
    /// # Errors
    /// If there is no such army.
    #[inline]
    pub fn remove(&mut self, army: u8, strength: u32) -> Result<(), Error> {
        Self::check(army)?;
        self.strengths[usize::from(army)] = self.strength(army).saturating_sub(strength);
        Ok(())
    }

    /// An army's strength.
    #[inline]
    pub fn strength(&self, army: u8) -> u32 {
        self.strengths.get(usize::from(army)).copied().unwrap_or(0)
    }

    /// An army's strength less that of the strongest other army.
    #[inline]
    pub fn balance(&self, army: u8) -> i64 {
        i64::from(self.strength(army)) - self.sides().strongest_but(army)
    }

    /// Whether the army is here, and another is stronger.
    #[inline]
    pub fn is_losing(&self, army: u8) -> bool {
        self.strength(army) > 0 && self.balance(army) < 0
    }

    /// The army that is stronger than every other. `None` in an empty sector, and in a draw.
    pub fn leader(&self) -> Option<u8> {
        self.sides().leader()
    }

    /// Whether more than one army is here.
    pub fn is_contested(&self) -> bool {
        self.sides().is_contested()
    }

    /// The same questions for alliances. It takes a number for each army, and those with the same
    /// number add up. Nothing is stored, so armies may change sides at any time.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let mut sector = ArmySector::<3>::default();
    /// for (army, strength) in [(0, 6), (1, 6), (2, 8)] {
    ///     sector.add(army, strength)?;
    /// }
    /// assert_eq!(sector.leader(), Some(2));
    /// assert_eq!(sector.by_alliance([0, 0, 1]).balance(1), -4);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    #[inline]
    pub fn by_alliance(&self, alliances: [u8; ARMIES]) -> AllianceStrengths<ARMIES> {
        AllianceStrengths { alliances, strengths: self.strengths }
    }

    #[inline]
    fn sides(&self) -> Sides<impl Iterator<Item = (u8, i64)> + Clone> {
        let strengths = self.strengths.iter().take(256).enumerate();
        Sides(strengths.map(|(army, &strength)| (army as u8, strength.into())))
    }

    #[inline]
    fn reinforce(&mut self, army: u8, strength: u32) {
        if let Some(own) = self.strengths.get_mut(usize::from(army)) {
            *own = own.saturating_add(strength);
        }
    }

    #[inline]
    fn exists(army: u8) -> bool {
        usize::from(army) < ARMIES
    }

    #[inline]
    fn check(army: u8) -> Result<(), Error> {
        if Self::exists(army) {
            return Ok(());
        }
        let detail = format_args!("is in army {army}, but there are {ARMIES}, numbered from 0");
        Err(Error::new(ErrorKind::Army, "soldier", detail))
    }
}

on_every_grid!(
    impl<const ARMIES: usize> SectorsMut for ArmySector<ARMIES> {
        /// Counts from zero, and returns how many soldiers were outside the layout.
        ///
        /// # Errors
        /// Names the first soldier with a bad position or an army that does not exist. All the good
        /// ones are counted even so.
        pub fn recount(
            &mut self,
            soldiers: impl IntoIterator<Item = Soldier>,
        ) -> Result<usize, Error> {
            let mut stranger = None;
            let items = soldiers.into_iter().enumerate().map(|(index, soldier)| {
                if !ArmySector::<ARMIES>::exists(soldier.army) {
                    stranger.get_or_insert((index, soldier.army));
                }
                (soldier.position, (soldier.army, soldier.strength))
            });
            self.clear();
            let outside =
                self.accumulate(items, |sector, (army, strength)| sector.reinforce(army, strength));
            let first_misplaced =
                outside.as_ref().err().and_then(Error::index).unwrap_or(usize::MAX);
            if let Some((index, army)) = stranger.filter(|&(index, _)| index < first_misplaced) {
                ArmySector::<ARMIES>::check(army).map_err(|error| error.at(index))?;
            }
            outside.map_err(|error| error.about("soldier"))
        }
    }
);

on_every_grid!(
    impl<const ARMIES: usize> Sectors for ArmySector<ARMIES> {
        /// The sectors where an army [is losing](ArmySector::is_losing). In a dense grid they come
        /// row by row.
        pub fn losing(&self, army: u8) -> impl Iterator<Item = Coord> {
            self.iter().filter(move |(_, sector)| sector.is_losing(army)).map(|(coord, _)| coord)
        }

        /// [`losing`](Self::losing), for one of some [alliances](ArmySector::by_alliance).
        pub fn losing_by_alliance(
            &self,
            alliances: [u8; ARMIES],
            alliance: u8,
        ) -> impl Iterator<Item = Coord> {
            self.iter()
                .filter(move |(_, sector)| sector.by_alliance(alliances).is_losing(alliance))
                .map(|(coord, _)| coord)
        }

        /// Whether an army is losing in the sector that owns a position. False outside the layout.
        #[inline]
        pub fn is_losing_at(&self, position: impl Into<[f32; 2]>, army: u8) -> bool {
            self.sector_at(position.into()).is_some_and(|sector| sector.is_losing(army))
        }
    }
);
