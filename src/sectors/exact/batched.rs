//! The queries that fill a [`Batch`].

use super::batch::{Batch, IdBuffers, Sink, Stretch};
use super::front::{AllIds, Front, Ids};
use super::neighbours::Neighbourhood;
use super::queries::Near;
use super::ranking::Ranked;
use crate::support::simd::MAX_LANES;
use crate::{Disc, Groups, Hit, Layout, Ray2};

/// Askers are handed to a kernel this many at a time.
const CHUNK: usize = 256;

impl<I: AllIds> Front<'_, I> {
    pub fn count_neighbours(self, question: Neighbourhood, batch: &mut Batch<u32>) {
        let work = |part, _: &mut IdBuffers, sink: &mut Sink<u32>| {
            self.queries.count_neighbours(question, part, &mut |tags, counts| {
                sink.extend(tags.iter().copied().zip(counts.iter().copied()));
            });
        };
        batch.answer_bodies(self.ids, work, |total, count| *total += count);
    }

    pub fn map_neighbours<R: Default + Send>(
        self,
        question: Neighbourhood,
        batch: &mut Batch<R>,
        visit: impl Fn(I::Id, &[I::Id]) -> R + Sync,
    ) {
        let work = |part, buffers: &mut IdBuffers, sink: &mut Sink<R>| {
            let neighbours = I::buffer(buffers);
            self.queries.each_body(question.askers, part, &mut |tag, body| {
                let (id, around) = (self.ids.id(tag), Disc::new(body.position, question.range));
                neighbours.clear();
                self.touching(around.into(), question.neighbours).for_each(|other| {
                    if other != id {
                        neighbours.push(other);
                    }
                });
                sink.push((tag, visit(id, neighbours)));
            });
        };
        batch.answer_bodies(self.ids, work, |slot, answer| *slot = answer);
    }
}

impl<I: Ids> Front<'_, I> {
    fn cells(&self) -> &Layout {
        &self.queries.fullest_tier().layout
    }

    pub fn nearest_batch(
        self,
        points: impl Iterator<Item = [f32; 2]>,
        range: f32,
        groups: Groups,
        batch: &mut Batch<Option<Hit<I::Id>>>,
    ) {
        batch.set_points(points);
        batch.answer_each(self.cells(), |Stretch { order, points, answers, .. }| {
            let (mut sorted, mut hits) = ([[0.0; 2]; CHUNK + MAX_LANES], [None; CHUNK]);
            for order in order.chunks(CHUNK) {
                sorted
                    .iter_mut()
                    .zip(order)
                    .for_each(|(point, &place)| *point = points[place as usize]);
                self.queries.nearest_for_each(&sorted, range, groups, &mut hits[..order.len()]);
                for (&place, hit) in order.iter().zip(hits) {
                    answers[place as usize] = hit.map(|hit| self.named(hit));
                }
            }
        });
    }

    pub fn k_nearest_batch(
        self,
        points: impl Iterator<Item = [f32; 2]>,
        near: Near,
        batch: &mut Batch<Vec<Hit<I::Id>>>,
    ) {
        batch.set_points(points);
        batch.answer_each(self.cells(), |Stretch { order, points, answers, .. }| {
            let Near { range, groups, wanted, .. } = near;
            if !Ranked::can_hold(wanted) {
                for place in order.iter().map(|&place| place as usize) {
                    self.k_nearest(Near { point: points[place], ..near }, &mut answers[place]);
                }
                return;
            }
            let (mut lists, mut usual) = ([(); 16].map(|()| Ranked::new()), f32::INFINITY);
            for order in order.chunks(lists.len()) {
                let sorted: [_; 16] =
                    std::array::from_fn(|i| points[order[i.min(order.len() - 1)] as usize]);
                for (ranked, point) in lists.iter_mut().zip(sorted).take(order.len()) {
                    // Askers come cell by cell, so the last few show how far one has to look.
                    let guess = usual * 1.45;
                    let is_guessed = guess < range;
                    if is_guessed {
                        self.queries.rank_near(point, guess, groups, wanted, true, ranked);
                    }
                    if !is_guessed || ranked.found < wanted {
                        self.queries.rank_near(point, range, groups, wanted, false, ranked);
                    }
                    let furthest = ranked.hits().next_back().filter(|_| ranked.found == wanted);
                    let furthest = furthest.map_or(f32::INFINITY, |hit| hit.distance);
                    usual = furthest.midpoint(usual.min(2.0 * furthest));
                }
                // In a loop of its own, so that the cache misses of the scattered answers overlap.
                for (ranked, &place) in lists.iter().zip(order) {
                    self.copy_ranked(ranked, wanted, &mut answers[place as usize]);
                }
            }
        });
    }

    pub fn first_hit_batch(
        self,
        rays: impl Iterator<Item = Ray2>,
        groups: Groups,
        batch: &mut Batch<Option<Hit<I::Id>>>,
    ) {
        let mut all = std::mem::take(&mut batch.rays);
        all.clear();
        all.extend(rays);
        batch.set_points(all.iter().map(Ray2::origin));
        batch.answer_each(self.cells(), |Stretch { first, order, answers, .. }| {
            for place in order.iter().map(|&place| place as usize) {
                answers[place] = self.first_hit_where(&all[first + place], groups, |_| true);
            }
        });
        batch.rays = all;
    }
}
