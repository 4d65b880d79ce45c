//! Lopsided scenes of any size. But for the piles, each keeps its density as it grows.

use super::random::Random;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scene {
    /// One in ten is anywhere within a million.
    CrowdAmongStrays,
    /// Crowds of 250, anywhere within a million.
    FarClusters,
    /// Half lie and half stand, and none cross.
    LongBoxesBothWays,
    /// Two lines that cross.
    Cross,
    OutsideTheLayout,
    /// All but [`FEW`] leave before the work is counted.
    PeakAndThenAFew,
    OnOneSpot,
    /// A pile that only comes and goes.
    MassExpiry,
}

pub const FEW: usize = 10;

pub fn layout() -> Layout {
    Layout::new([0.0, 0.0], [8.0, 8.0], [256, 256]).unwrap()
}

impl Scene {
    pub const ALL: [Self; 8] = [
        Self::CrowdAmongStrays,
        Self::FarClusters,
        Self::LongBoxesBothWays,
        Self::Cross,
        Self::OutsideTheLayout,
        Self::PeakAndThenAFew,
        Self::OnOneSpot,
        Self::MassExpiry,
    ];

    pub fn is_pile(self) -> bool {
        matches!(self, Self::OnOneSpot | Self::MassExpiry)
    }

    pub fn boxes(self, len: usize) -> Vec<Aabb2> {
        let (mut random, mut cluster) = (Random::new(1), [0.0; 2]);
        let mut point = |low: f32, side: f32| [(); 2].map(|()| random.between(low, low + side));
        let (side, unit) = (4.0 * (len as f32).sqrt(), |at| Aabb2::around(at, [0.5; 2]));
        let place = |nth: usize| match self {
            Self::PeakAndThenAFew if nth < FEW => unit(point(4.0, 12.0)),
            Self::CrowdAmongStrays if nth % 10 == 9 => unit(point(-1e6, 2e6)),
            Self::CrowdAmongStrays | Self::PeakAndThenAFew => unit(point(4.0, side)),
            Self::FarClusters => {
                if nth.is_multiple_of(250) {
                    cluster = point(-1e6, 2e6);
                }
                let [x, y] = point(0.0, 64.0);
                unit([cluster[0] + x, cluster[1] + y])
            }
            Self::LongBoxesBothWays => {
                // Squares of 50 side by side, which turn as in a parquet floor.
                let (square, across) = (nth / 50, (len / 50).isqrt() + 1);
                let (column, row) = (square % across, square / across);
                let [x, y] = [column, row].map(|at| 4.0 + 102.0 * at as f32);
                let step = 2.0 * (nth % 50) as f32;
                match (column + row) % 2 {
                    0 => Aabb2::new([x, y + step], [x + 100.0, y + step + 1.0]),
                    _ => Aabb2::new([x + step, y], [x + step + 1.0, y + 100.0]),
                }
            }
            Self::Cross => {
                let [along, _] = point(-(len as f32), 2.0 * len as f32);
                unit(if nth.is_multiple_of(2) { [along, 99.0] } else { [99.0, along] })
            }
            Self::OutsideTheLayout => unit(point(5000.0, side)),
            Self::OnOneSpot | Self::MassExpiry => unit([99.0; 2]),
        };
        (0..len).map(place).collect()
    }
}
