//! Which of the 8 sectors round an agent are walls to it, and which are much dearer than its own.

use super::lanes::flag;
use crate::grid::{Coord, NEIGHBOUR_OFFSETS};
use crate::movement::crowd::scale::cell_at;
use crate::movement::crowd::settings::AVOIDED_COST;
use crate::movement::crowd::storage::{Kind, Seen};
use crate::movement::nav_grid::{ClassMap, NavGrid};
use crate::support::simd::Vec2Lanes;
use fearless_simd::prelude::*;
use glam::Vec2;

/// The map as the agent in each row sees it.
#[derive(Clone, Copy)]
pub(crate) struct Maps<'a> {
    map: &'a NavGrid,
    /// Empty if all are of the default class.
    kinds: &'a [Kind],
}

impl<'a> Maps<'a> {
    #[inline(always)]
    pub fn new(map: &'a NavGrid, kinds: &'a Option<Vec<Kind>>) -> Self {
        Self { map, kinds: kinds.as_deref().unwrap_or_default() }
    }

    #[inline(always)]
    pub fn of(&self, row: usize) -> &'a ClassMap {
        self.kinds.get(row).map_or(self.map, |kind| self.map.for_class(kind.class()))
    }

    /// The bits of `Seen::WALLS` and `Seen::DEAR_GROUND`, for the packet that starts at a row.
    #[inline(always)]
    pub(super) fn around_each<S: Simd>(&self, row: usize, positions: Vec2Lanes<S>) -> S::u32s {
        let zero = S::u32s::splat(positions.x.token(), 0);
        let rect = self.map.layout().rect();
        let within = |at: S::f32s, last: i32| at.to_int::<S::i32s>().max(0).min(last);
        let (x, y) = (within(positions.x, rect.right), within(positions.y, rect.top));
        let (mut rows, default) = ([zero; 3], self.map.walls());
        for lane in 0..S::u32s::LEN {
            let walls = if self.kinds.is_empty() { default } else { self.of(row + lane).walls() };
            let at = Coord::new(x.as_slice()[lane], y.as_slice()[lane]);
            let around = walls.map_or([0; 3], |walls| walls.0.rows_around(at));
            (0..3).for_each(|nth| rows[nth].as_mut_slice()[lane] = around[nth]);
        }
        let differing = rows[0] ^ rows[1] | rows[2] ^ rows[1] | (rows[1] ^ rows[1] >> 8) & 0xffff;
        let own = rows[1] >> 8 & 0xff;
        if ((differing & 0xff_ffff).simd_eq(0) & own.simd_ne(0)).all_true() {
            return zero;
        }
        let cheap: S::i32s = (own * u32::from(AVOIDED_COST) - 1).bitcast();
        let (mut walls, mut dear) = (zero, zero);
        for (way, [x, y]) in NEIGHBOUR_OFFSETS.into_iter().enumerate() {
            let cost: S::i32s = (rows[(y + 1) as usize] >> (8 * (x + 1)) as u32 & 0xff).bitcast();
            walls |= flag::<S>(cost.simd_eq(0), 1u32 << way);
            dear |= flag::<S>(cost.simd_gt(cheap), 1u32 << way);
        }
        walls | (dear << Seen::DEAR_GROUND.0.trailing_zeros()) & flag::<S>(own.simd_ne(0), u32::MAX)
    }
}

/// Whether a wall, or other ground, is beside the sector of a position.
#[inline(always)]
pub(crate) fn is_uneven_at(map: &ClassMap, position: Vec2) -> bool {
    let (at, rect) = (cell_at(position), map.layout().rect());
    let at = Coord::new(at.x.min(rect.right).max(0), at.y.min(rect.top).max(0));
    let [below, own, above] = map.walls().map_or([0; 3], |walls| walls.0.rows_around(at));
    (below ^ own | above ^ own | (own ^ own >> 8) & 0xffff) & 0xff_ffff != 0
}
