//! The answers of many queries, and sharing the work among threads.

use super::band::Band;
use crate::bodies::index::{BoundedOrOpen, CellLayout};
use crate::bodies::query::{IdBuffers, IdMap};
use crate::geometry::Ray2;
use crate::grid::Coord;
use crate::support::counting_sort::CountingSort;
use crate::support::simd::MAX_LANES;
use crate::support::threads::{run_parts, thread_count};
use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The answers of a batch query, as a slice, and the buffers that it needs. Keep one for each
/// question that the game asks, and a steady tick allocates nothing.
///
/// A batch gives the answers of a loop of single queries. It is faster because it asks them sector
/// by sector.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut horde = PackedGrid::new(layout);
/// horde.rebuild([[5.0, 5.0], [8.0, 9.0], [90.0, 5.0]].map(|at| Body::new(at, 0.0)))?;
///
/// let mut counts = Batch::new();
/// horde.count_neighbours(Groups::ALL, Groups::ALL, 5.0, &mut counts);
/// assert_eq!(*counts, [1, 1, 0]);
///
/// let mut targets = Batch::new();
/// horde.nearest_batch([[80.0, 5.0], [50.0, 90.0]], 40.0, Groups::ALL, &mut targets);
/// assert_eq!((targets[0].unwrap().id, targets[1]), (2, None));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct Batch<R> {
    /// Those past `len` are kept for their allocations.
    answers: Vec<R>,
    len: usize,
    points: Vec<[f32; 2]>,
    pub(super) rays: Vec<Ray2>,
    workers: Vec<Worker<R>>,
    is_parallel: bool,
}

/// The buffers of one part of the work.
struct Worker<R> {
    sort: CountingSort,
    ids: IdBuffers,
    /// A band's bodies are scattered over the answers, so it collects its own here.
    produced: Vec<(u32, R)>,
}

/// With less work than this for each, threads cost more than they give.
const MIN_PER_THREAD: usize = 512;

/// Each thread takes the next band as it is free, so none waits long for one that woke late or met a
/// throng.
const BANDS_PER_THREAD: usize = 16;

impl<R> Batch<R> {
    /// An empty batch, whose queries run on the calling thread.
    pub fn new() -> Self {
        let (answers, workers) = (Vec::new(), Vec::new());
        Self { answers, len: 0, points: Vec::new(), rays: Vec::new(), workers, is_parallel: false }
    }

    /// An empty batch, whose queries spread over rayon's current thread pool. The answers have the
    /// same bits as on one thread. It needs the feature `rayon`.
    #[cfg(feature = "rayon")]
    pub fn parallel() -> Self {
        Self { is_parallel: true, ..Self::new() }
    }
}

impl<R: Default + Send> Batch<R> {
    /// Makes room for `len` answers, and returns how many threads to use.
    fn prepare(&mut self, len: usize) -> usize {
        self.len = len;
        if self.answers.len() < len {
            self.answers.resize_with(len, R::default);
        }
        thread_count(self.is_parallel, len, MIN_PER_THREAD)
    }

    /// Answers each of `points`, or its ray. Each thread takes consecutive points and sorts them by
    /// cell, so that it has a slice of the answers to itself.
    pub(super) fn answer_each(
        &mut self,
        cells: Option<&CellLayout>,
        work: impl Fn(WorkChunk<R>) + Sync,
    ) {
        let threads = self.prepare(self.points.len());
        let share_len = self.len.div_ceil(threads).max(1);
        self.points.resize(self.len + MAX_LANES, [0.0; 2]);
        let parts = first_workers(&mut self.workers, threads)
            .iter_mut()
            .zip(self.answers[..self.len].chunks_mut(share_len));
        run_parts(threads, parts.enumerate(), |(part, (Worker { sort, .. }, answers))| {
            let (first, len) = (part * share_len, answers.len());
            let points = &self.points[first..];
            sort_by_cell(cells, points, len, sort);
            work(WorkChunk { first, order: &sort.order[..len], points, answers });
        });
    }

    /// Answers each body: `work` produces answers with indices, which `merge` folds into the
    /// default, in any order. `cells` are those of the fullest level.
    pub(super) fn answer_bodies<I: IdMap>(
        &mut self,
        (ids, cells): (I, &CellLayout),
        work: impl Fn(Band, &mut IdBuffers, &mut BodyAnswers<R>) + Sync,
        merge: impl Fn(&mut R, R),
    ) {
        let threads = self.prepare(ids.index_count());
        // In an open world each band has to go through all rows.
        let is_cut_finely = threads > 1 && matches!(cells, BoundedOrOpen::Bounded(_));
        let count = if is_cut_finely { BANDS_PER_THREAD * threads } else { threads };
        let next_band = AtomicUsize::new(0);
        let (answers, workers) =
            (&mut self.answers[..self.len], first_workers(&mut self.workers, threads));
        run_parts(threads, workers.iter_mut(), |worker| {
            worker.produced.clear();
            while let number = next_band.fetch_add(1, Ordering::Relaxed)
                && number < count
            {
                work(Band { number, count }, &mut worker.ids, &mut worker.produced);
            }
        });
        answers.fill_with(R::default);
        for worker in workers {
            worker
                .produced
                .drain(..)
                .for_each(|(index, answer)| merge(&mut answers[index as usize], answer));
        }
        self.len = 0;
        for index in (0..answers.len()).filter(|&index| ids.has_answer(index)) {
            if index != self.len {
                answers.swap(self.len, index);
            }
            self.len += 1;
        }
    }

    pub(super) fn set_points(&mut self, points: impl Iterator<Item = [f32; 2]>) {
        self.points.clear();
        self.points.extend(points);
    }
}

/// Sorts the first `len` points, so that neighbours in the order are neighbours in the world.
fn sort_by_cell(
    cells: Option<&CellLayout>,
    points: &[[f32; 2]],
    len: usize,
    sort: &mut CountingSort,
) {
    sort.set_len(len);
    let Some(cells) = cells else {
        return sort.order.iter_mut().zip(0..).for_each(|(index, own)| *index = own);
    };
    if let BoundedOrOpen::Bounded(layout) = cells {
        let (buckets, padded) = (layout.coarsened(len), len.next_multiple_of(MAX_LANES));
        buckets.index_each(&points[..padded], &mut sort.keys[..padded]);
        return sort.sort(buckets.sector_count());
    }
    // An open world has too many cells to count, so tiles of 16 × 16 are hashed into buckets.
    let tiles = (len as u64 / 128).clamp(1, 1 << 20);
    for (key, &point) in sort.keys[..len].iter_mut().zip(points) {
        let Coord { x, y } = cells.axes().clamped(point);
        let tile = ((x >> 4) as u64).wrapping_add(((y >> 4) as u64) << 32);
        let scattered = ((tile.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * tiles) >> 32;
        *key = (scattered as u32) << 8 | ((y & 15) << 4 | x & 15) as u32;
    }
    sort.sort(256 * tiles as usize);
}

/// One thread's share of the points.
pub(super) struct WorkChunk<'a, R> {
    /// Where it starts among all of them.
    pub first: usize,
    /// The indices into `points` and `answers`, cell by cell.
    pub order: &'a [u32],
    pub points: &'a [[f32; 2]],
    pub answers: &'a mut [R],
}

/// Answers, each with its body's index.
pub(super) type BodyAnswers<R> = Vec<(u32, R)>;

fn first_workers<R>(workers: &mut Vec<Worker<R>>, count: usize) -> &mut [Worker<R>] {
    let new = || Worker {
        sort: CountingSort::default(),
        ids: IdBuffers::default(),
        produced: Vec::new(),
    };
    workers.resize_with(workers.len().max(count), new);
    &mut workers[..count]
}

impl<R> Default for Batch<R> {
    fn default() -> Self {
        Self::new()
    }
}

/// Copies the answers, and not the buffers.
impl<R: Clone> Clone for Batch<R> {
    fn clone(&self) -> Self {
        Self { answers: self.to_vec(), len: self.len, is_parallel: self.is_parallel, ..Self::new() }
    }
}

impl<R> Deref for Batch<R> {
    type Target = [R];

    #[inline]
    fn deref(&self) -> &[R] {
        &self.answers[..self.len]
    }
}

impl<'a, R> IntoIterator for &'a Batch<R> {
    type Item = &'a R;
    type IntoIter = std::slice::Iter<'a, R>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<R: fmt::Debug> fmt::Debug for Batch<R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}
