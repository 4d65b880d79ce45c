//! The queries that fill a [`Batch`] or visit pairs, in terms of a layer's own ids.

use super::answers::{Batch, BodyAnswers, WorkChunk};
use super::neighbours::NeighbourQuery;
use crate::bodies::index::CellLayout;
use crate::bodies::query::{FirstRange, IdBuffers, IdMap, NearQuery, NearestList, QueryContext};
use crate::geometry::{Disc, Groups, Hit, Ray2};
use crate::support::simd::MAX_LANES;

/// Points are handed to a kernel this many at a time.
const CHUNK: usize = 256;

impl<I: IdMap> QueryContext<'_, I> {
    pub fn count_neighbours(self, query: NeighbourQuery, batch: &mut Batch<u32>) {
        let work = |band, _: &mut IdBuffers, sink: &mut BodyAnswers<u32>| {
            self.index.count_neighbours(query, band, &mut |indices, counts| {
                sink.extend(indices.iter().copied().zip(counts.iter().copied()));
            });
        };
        batch.answer_bodies(
            (self.ids, &self.index.summary.fullest_level().cells),
            work,
            |total, count| *total += count,
        );
    }

    pub fn map_neighbours<R: Default + Send>(
        self,
        query: NeighbourQuery,
        batch: &mut Batch<R>,
        visit: impl Fn(I::Id, &[I::Id]) -> R + Sync,
    ) {
        let work = |band, buffers: &mut IdBuffers, sink: &mut BodyAnswers<R>| {
            let neighbours = buffers.get::<I::Id>();
            self.index.for_each_in_band(query.askers, band, &mut |index, position| {
                let (id, around) = (self.ids.id(index), Disc::new(position, query.range));
                self.others_touching(index, around.into(), query.neighbours, neighbours);
                sink.push((index, visit(id, neighbours)));
            });
        };
        batch.answer_bodies(
            (self.ids, &self.index.summary.fullest_level().cells),
            work,
            |slot, answer| *slot = answer,
        );
    }

    pub fn for_each_pair(self, first: Groups, second: Groups, mut visit: impl FnMut(I::Id, I::Id)) {
        self.index.pairs(first, second, &mut |firsts, seconds| {
            // Looking ids up in a loop of its own leaves `visit` one with no check and no miss.
            let Some(&any) = firsts.first() else { return };
            let mut pairs = [(self.ids.id(any), self.ids.id(any)); 64];
            for (firsts, seconds) in firsts.chunks(pairs.len()).zip(seconds.chunks(pairs.len())) {
                for (pair, (&first, &second)) in pairs.iter_mut().zip(firsts.iter().zip(seconds)) {
                    *pair = (self.ids.id(first), self.ids.id(second));
                }
                visit_pairs(&pairs[..firsts.len()], &mut visit);
            }
        });
    }

    /// What to sort the points by. `None` if a search among these groups reads no cells.
    fn cells(&self, groups: Groups) -> Option<&CellLayout> {
        (!self.index.are_small_groups(groups)).then(|| &self.index.summary.fullest_level().cells)
    }

    pub fn nearest_batch(
        self,
        points: impl Iterator<Item = [f32; 2]>,
        range: f32,
        groups: Groups,
        batch: &mut Batch<Option<Hit<I::Id>>>,
        accept: impl Fn(usize, I::Id) -> bool + Sync,
    ) {
        batch.set_points(points);
        batch.answer_each(self.cells(groups), |WorkChunk { first, order, points, answers }| {
            let (mut sorted, mut hits) = ([[0.0; 2]; CHUNK + MAX_LANES], [None; CHUNK]);
            for order in order.chunks(CHUNK) {
                sorted.iter_mut().zip(order).for_each(|(point, &at)| *point = points[at as usize]);
                self.index.nearest_for_each(&sorted, range, groups, &mut hits[..order.len()]);
                for (&at, hit) in order.iter().zip(hits) {
                    // The nearest of all is usually accepted, and far quicker to find.
                    let accept = |id| accept(first + at as usize, id);
                    answers[at as usize] = match hit.map(|hit| self.with_id(hit)) {
                        Some(refused) if !accept(refused.id) => {
                            let near =
                                NearQuery { point: points[at as usize], range, groups, k: 1 };
                            self.nearest_where(near, |id| id != refused.id && accept(id))
                        }
                        hit => hit,
                    };
                }
            }
        });
    }

    pub fn k_nearest_batch(
        self,
        points: impl Iterator<Item = [f32; 2]>,
        near: NearQuery,
        batch: &mut Batch<Vec<Hit<I::Id>>>,
    ) {
        batch.set_points(points);
        batch.answer_each(
            self.cells(near.groups),
            |WorkChunk { order, points, answers, .. }| {
                let NearQuery { range, k, .. } = near;
                if !NearestList::can_hold(k) {
                    for at in order.iter().map(|&at| at as usize) {
                        self.k_nearest(NearQuery { point: points[at], ..near }, &mut answers[at]);
                    }
                    return;
                }
                let (mut lists, mut usual) = ([(); 16].map(|()| NearestList::new()), f32::INFINITY);
                for order in order.chunks(lists.len()) {
                    let sorted: [_; 16] =
                        std::array::from_fn(|i| points[order[i.min(order.len() - 1)] as usize]);
                    for (list, point) in lists.iter_mut().zip(sorted).take(order.len()) {
                        // The points come cell by cell, so the last few show how far this one has to
                        // look.
                        let guess = usual * 1.45;
                        let is_guessed = guess < range;
                        if is_guessed {
                            self.index.k_nearest(
                                NearQuery { point, range: guess, ..near },
                                FirstRange::Whole,
                                list,
                            );
                        }
                        if !is_guessed || list.len < k {
                            self.index.k_nearest(
                                NearQuery { point, ..near },
                                FirstRange::Usual,
                                list,
                            );
                        }
                        let furthest = list.hits().next_back().filter(|_| list.len == k);
                        let furthest = furthest.map_or(f32::INFINITY, |hit| hit.distance);
                        usual = furthest.midpoint(usual.min(2.0 * furthest));
                    }
                    // In a loop of its own, so that the cache misses of the scattered answers overlap.
                    for (list, &at) in lists.iter().zip(order) {
                        self.copy_hits(list, k, &mut answers[at as usize]);
                    }
                }
            },
        );
    }

    pub fn k_nearest_batch_where(
        self,
        points: impl Iterator<Item = [f32; 2]>,
        near: NearQuery,
        batch: &mut Batch<Vec<Hit<I::Id>>>,
        accept: impl Fn(usize, I::Id) -> bool + Sync,
    ) {
        batch.set_points(points);
        batch.answer_each(
            self.cells(near.groups),
            |WorkChunk { first, order, points, answers }| {
                for at in order.iter().map(|&at| at as usize) {
                    let near = NearQuery { point: points[at], ..near };
                    self.k_nearest_where(near, |id| accept(first + at, id), &mut answers[at]);
                }
            },
        );
    }

    pub fn first_hit_batch(
        self,
        rays: impl Iterator<Item = Ray2>,
        groups: Groups,
        batch: &mut Batch<Option<Hit<I::Id>>>,
        accept: impl Fn(usize, I::Id) -> bool + Sync,
    ) {
        let mut all = std::mem::take(&mut batch.rays);
        all.clear();
        all.extend(rays);
        batch.set_points(all.iter().map(Ray2::origin));
        batch.answer_each(self.cells(groups), |WorkChunk { first, order, answers, .. }| {
            for at in order.iter().map(|&at| at as usize) {
                answers[at] =
                    self.first_hit_where(&all[first + at], groups, |id| accept(first + at, id));
            }
        });
        batch.rays = all;
    }
}

/// Not inlined, so that the compiler knows that `visit` shares no memory with the slices, and can
/// keep what it adds up in registers.
#[inline(never)]
fn visit_pairs<Id: Copy>(pairs: &[(Id, Id)], visit: &mut impl FnMut(Id, Id)) {
    pairs.iter().for_each(|&(first, second)| visit(first, second));
}
