//! Finding a few nearest bodies: collect the candidates, then let each count those that beat it.
//! That takes no branch which depends on a distance, as a heap or a sort would.

use super::judge::Judge;
use crate::Hit;
use crate::support::lanes::{self, Lanes, load};
use crate::support::simd::{MAX_LANES, using};
use fearless_simd::prelude::*;

/// Counting is quadratic, so it is for short lists only.
const MOST_RANKED: usize = 32;

const ROOM: usize = 64;

/// Candidates, of which the first are in order after a [`Ranking`] has used it.
pub(crate) struct Ranked {
    distances: [f32; ROOM + MAX_LANES],
    tags: [u32; ROOM + MAX_LANES],
    pub found: usize,
}

impl Ranked {
    #[inline(always)]
    pub fn new() -> Self {
        Self { distances: [0.0; ROOM + MAX_LANES], tags: [0; ROOM + MAX_LANES], found: 0 }
    }

    #[inline(always)]
    pub fn can_hold(wanted: usize) -> bool {
        (1..=MOST_RANKED).contains(&wanted)
    }

    #[inline(always)]
    pub fn hits(&self) -> impl DoubleEndedIterator<Item = Hit<u32>> {
        self.tags[..self.found]
            .iter()
            .zip(&self.distances)
            .map(|(&id, &distance)| Hit { id, distance })
    }

    /// Puts the closest `wanted` of the first `len` in order.
    #[inline(never)]
    fn rank<S: Simd>(&mut self, simd: S, len: usize) {
        using!(simd => {
            let (distances, tags) = (self.distances, self.tags);
            let mut ranks = [0; ROOM + MAX_LANES];
            for at in (0..len).step_by(Lanes::<S>::LEN) {
                let (own, own_tags): (S::f32s, S::u32s) = (load(simd, &distances, at), load(simd, &tags, at));
                let mut rank = S::u32s::splat(simd, 0);
                for (&distance, &tag) in distances[..len].iter().zip(&tags) {
                    let is_beaten = own.simd_gt(distance) | own.simd_eq(distance) & own_tags.simd_gt(tag);
                    rank = is_beaten.select(rank + 1, rank);
                }
                lanes::store(rank, &mut ranks, at);
            }
            for (place, &rank) in ranks[..len].iter().enumerate() {
                self.distances[rank as usize % ROOM] = distances[place];
                self.tags[rank as usize % ROOM] = tags[place];
            }
        });
    }
}

pub(super) struct Ranking<'a, S: Simd> {
    simd: S,
    point: [f32; 2],
    wanted: usize,
    limit: f32,
    ranked: &'a mut Ranked,
    len: usize,
    /// How many were there when they were last put in order.
    in_order: usize,
}

impl<'a, S: Simd> Ranking<'a, S> {
    /// `wanted` is from 1 to [`MOST_RANKED`].
    #[inline(always)]
    pub fn new(
        simd: S,
        point: [f32; 2],
        wanted: usize,
        range: f32,
        ranked: &'a mut Ranked,
    ) -> Self {
        Self { simd, point, wanted, limit: range, ranked, len: 0, in_order: 0 }
    }
}

impl<S: Simd> Judge<S> for Ranking<'_, S> {
    /// How many were found.
    type Verdict = usize;

    #[inline(always)]
    fn range(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn consider(&mut self, lanes: &Lanes<S>, wanted: S::mask32s) {
        let distances = lanes.distances_to(self.point);
        let kept = wanted & distances.simd_le(self.limit);
        lanes::store(distances.compress(kept), &mut self.ranked.distances, self.len % ROOM);
        lanes::store(lanes.tags.compress(kept), &mut self.ranked.tags, self.len % ROOM);
        self.len += lanes::count::<S>(kept);
        if self.len > ROOM - MAX_LANES {
            self.limit();
        }
    }

    #[inline(always)]
    fn limit(&mut self) -> f32 {
        if self.len > self.in_order {
            self.ranked.rank(self.simd, self.len);
            self.len = self.len.min(self.wanted);
            self.in_order = self.len;
            if self.len == self.wanted {
                self.limit = self.ranked.distances[self.len - 1];
            }
        }
        self.limit
    }

    #[inline(always)]
    fn verdict(self) -> usize {
        self.len
    }
}
