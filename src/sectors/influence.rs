//! Influence: how much a place is wanted or feared.

use crate::error::Error;
use crate::geometry::{EXTENT, SHARE, check_point};
use crate::grid::{Coord, InRange, Sector, Sectors, SectorsMut, on_every_grid};
use crate::support::save::{save_fields, save_transparent, save_variants};

/// The sum of the sources that reach a sector. A `Grid<InfluenceSector>` is an influence map.
/// In a sparse one, a sector that is not in use has an influence of 0.
///
/// Influence is whole numbers, so the order of sources does not matter, and a source with the
/// opposite strength takes one away exactly.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut danger = Grid::<InfluenceSector>::new(layout);
/// danger.spread(Source::new([55.0, 55.0], 100, 40.0))?;
/// assert_eq!(danger.influence_at([65.0, 55.0]), 75);
///
/// danger.decay(0.5)?;
/// let (safest, influence) = danger.lowest([65.0, 55.0], 20.0).unwrap();
/// assert_eq!((safest, influence), (Coord::new(8, 5), 12));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InfluenceSector {
    influence: i64,
}

save_transparent!(InfluenceSector { influence });

impl Sector for InfluenceSector {}

impl InfluenceSector {
    /// The influence here.
    #[inline]
    pub fn influence(&self) -> i64 {
        self.influence
    }

    /// Adds to it, or takes from it. It saturates.
    #[inline]
    pub fn add(&mut self, amount: i64) {
        self.influence = self.influence.saturating_add(amount);
    }
}

/// How a [`Source`] weakens, with `d` the distance as a share of its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Falloff {
    /// Full strength to the end of its range.
    Flat,
    /// `1 - d`.
    #[default]
    Linear,
    /// `1 - d²`, which stays strong for longer.
    Quadratic,
}

save_variants!([] Falloff as "Falloff" {
    "Flat" => Flat,
    "Linear" => Linear,
    "Quadratic" => Quadratic,
});

/// Something that spreads influence over the sectors within its range.
///
/// Distances are from the centre of its sector to theirs, and amounts are rounded to the nearest
/// whole number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    position: [f32; 2],
    strength: i32,
    range: f32,
    falloff: Falloff,
}

save_fields!([] Source as "Saved" {
    "position" => position as Exact<[f32; 2]>,
    "strength" => strength,
    "range" => range as Exact<f32>,
    "falloff" => falloff,
});

impl Source {
    /// A source with a linear falloff. Its strength may be negative.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, strength: i32, range: f32) -> Self {
        Self { position: position.into(), strength, range, falloff: Falloff::Linear }
    }

    /// The same source with this falloff.
    #[inline]
    #[must_use]
    pub fn with_falloff(self, falloff: Falloff) -> Self {
        Self { falloff, ..self }
    }

    /// Where it is.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// Its influence in its own sector.
    #[inline]
    pub fn strength(&self) -> i32 {
        self.strength
    }

    /// How far it reaches.
    #[inline]
    pub fn range(&self) -> f32 {
        self.range
    }

    /// How it weakens.
    #[inline]
    pub fn falloff(&self) -> Falloff {
        self.falloff
    }

    #[inline(always)]
    fn amount(&self, distance_squared: f64) -> i64 {
        let range = f64::from(self.range);
        let share = match self.falloff {
            _ if distance_squared == 0.0 => 1.0,
            Falloff::Flat => 1.0,
            Falloff::Linear => 1.0 - distance_squared.sqrt() / range,
            Falloff::Quadratic => 1.0 - distance_squared / (range * range),
        };
        let amount = (f64::from(self.strength).abs() * share.max(0.0) + 0.5) as i64;
        amount * i64::from(self.strength.signum())
    }
}

on_every_grid!(impl SectorsMut for InfluenceSector {
    /// Adds a source's influence. It may stand outside the layout, and reach in.
    ///
    /// # Errors
    /// If it has a NaN, a number beyond ±1e18 or a negative range, or spans over 2^26 sectors of a
    /// sparse grid.
    #[inline]
    pub fn spread(&mut self, source: Source) -> Result<(), Error> {
        check_point("source", "position", source.position)?;
        EXTENT.check("source", "has range", source.range)?;
        let sectors = SectorsMut::in_range_or_default(self, source.position, source.range);
        sectors
            .map_err(|error| error.about("source"))?
            .for_each(|(near, sector)| sector.add(source.amount(near.distance_squared())));
        Ok(())
    }

    /// Keeps this share of every sector's influence, rounded towards zero, so that it dies out.
    ///
    /// # Errors
    /// If `keep` is not from 0 to 1.
    #[inline]
    pub fn decay(&mut self, keep: f32) -> Result<(), Error> {
        SHARE.check("decay", "keeps a share of", keep)?;
        // The nearest `f32` to 0.9 is below it, and 100 should still become 90.
        let keep = ((f64::from(keep) + f64::from(keep.next_up())) * 0.5).min(1.0);
        if keep < 1.0 {
            for (_, sector) in self.iter_mut() {
                sector.influence = (sector.influence as f64 * keep) as i64;
            }
        }
        Ok(())
    }
});

on_every_grid!(impl Sectors for InfluenceSector {
    /// The influence in the sector that owns a position, and 0 outside the layout.
    #[inline]
    pub fn influence_at(&self, position: impl Into<[f32; 2]>) -> i64 {
        self.sector_at(position.into()).map_or(0, InfluenceSector::influence)
    }

    /// The sector with the highest influence within a range, measured as for a [`Source`]. In a tie
    /// the nearest wins, so a unit on level ground stays put, and after that the lower coordinate.
    pub fn highest(&self, position: impl Into<[f32; 2]>, range: f32) -> Option<(Coord, i64)> {
        self.highest_where(position, range, |_| true)
    }

    /// [`highest`](Self::highest), among the sectors that `accept` is true for: not walls, say. It
    /// is asked only about those that could win.
    pub fn highest_where(
        &self,
        position: impl Into<[f32; 2]>,
        range: f32,
        accept: impl FnMut(Coord) -> bool,
    ) -> Option<(Coord, i64)> {
        first_by(self, position.into(), range, std::cmp::Reverse, accept)
    }

    /// The counterpart of [`highest`](Self::highest).
    pub fn lowest(&self, position: impl Into<[f32; 2]>, range: f32) -> Option<(Coord, i64)> {
        self.lowest_where(position, range, |_| true)
    }

    /// The counterpart of [`highest_where`](Self::highest_where).
    pub fn lowest_where(
        &self,
        position: impl Into<[f32; 2]>,
        range: f32,
        accept: impl FnMut(Coord) -> bool,
    ) -> Option<(Coord, i64)> {
        first_by(self, position.into(), range, |influence| influence, accept)
    }
});

/// The accepted sector within range whose influence ranks lowest.
fn first_by<K: PartialOrd + Copy>(
    map: &impl Sectors<Sector = InfluenceSector>,
    position: [f32; 2],
    range: f32,
    rank: impl Fn(i64) -> K,
    mut accept: impl FnMut(Coord) -> bool,
) -> Option<(Coord, i64)> {
    let key =
        |near: InRange, influence: i64| (rank(influence), near.distance_squared(), near.coord);
    let mut best = None;
    map.in_range(position, range).for_each(|(near, sector)| {
        let key = key(near, sector.influence);
        if best.is_none_or(|(best, _)| key < best) && accept(near.coord) {
            best = Some((key, sector.influence));
        }
    });
    if best.is_none_or(|(_, influence)| rank(0) <= rank(influence))
        && let Some(unused) = map.nearest_unused(position, range, accept)
        && best.is_none_or(|(best, _)| key(unused, 0) < best)
    {
        return Some((unused.coord, 0));
    }
    best.map(|((.., coord), influence)| (coord, influence))
}
