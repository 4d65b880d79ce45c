//! Merging a few sorted lists of ids.

use super::sector::StampList;
use crate::support::sorted_list::Chunk;

/// Enough for a body on a corner of four cells, or under shapes of four sizes. Each list makes every
/// query's iterator larger.
const MOST_LISTS: usize = 4;

/// A k-way merge, which gives the ids of all its lists, rising and once each.
pub(super) struct Merge<'a, K> {
    /// Those that have ids left come first.
    cursors: [Cursor<'a, K>; MOST_LISTS],
    len: usize,
    last: Option<K>,
}

/// What is left of a list.
#[derive(Clone, Copy)]
struct Cursor<'a, K> {
    ids: &'a [K],
    chunks: &'a [Chunk<K>],
}

impl<'a, K: Copy + Ord> Merge<'a, K> {
    #[inline]
    pub fn new() -> Self {
        Self { cursors: [Cursor { ids: &[], chunks: &[] }; MOST_LISTS], len: 0, last: None }
    }

    /// `None` if there is no room for it.
    #[inline]
    pub fn add(&mut self, list: &'a StampList<K>) -> Option<()> {
        let (ids, chunks) = list.chunks().split_first()?;
        if !ids.is_empty() {
            *self.cursors.get_mut(self.len)? = Cursor { ids, chunks };
            self.len += 1;
        }
        Some(())
    }

    /// The ids that come next, as far as they are in one list. A run may be empty.
    #[inline]
    pub fn next_run(&mut self) -> Option<&'a [K]> {
        let (lowest, others) = self.cursors[..self.len].split_first_mut()?;
        let mut run_end = None;
        for other in others {
            if other.ids[0] < lowest.ids[0] {
                std::mem::swap(lowest, other);
            }
            run_end = Some(run_end.map_or(other.ids[0], |end: K| end.min(other.ids[0])));
        }
        let past_run = run_end.and_then(|end| lowest.ids.iter().position(|&id| id > end));
        let run;
        (run, lowest.ids) = lowest.ids.split_at(past_run.unwrap_or(lowest.ids.len()));
        if lowest.ids.is_empty() {
            if let Some(chunk) = lowest.chunks.split_off_first() {
                lowest.ids = chunk;
            } else {
                self.len -= 1;
                self.cursors[0] = self.cursors[self.len];
            }
        }
        // Only a run's last id can be in another list that is still to give it.
        let is_repeat = run.first() == self.last.as_ref();
        self.last = run.last().copied();
        Some(&run[usize::from(is_repeat)..])
    }
}
