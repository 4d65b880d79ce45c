//! A sorted set of pairs, with those that began and ended at its last update.

use super::memory::bytes;

/// Old pairs are tested this many at a time, ahead of the merge, so that their cache misses
/// overlap.
const CHUNK: usize = 512;

#[derive(Debug)]
pub(crate) struct PairTracker<P> {
    /// The current pairs are `start..end`. An update writes from a little further left, and so
    /// needs no second buffer.
    buffer: Vec<P>,
    start: usize,
    end: usize,
    pub began: Vec<P>,
    pub ended: Vec<P>,
}

impl<P: Copy + PartialEq> PairTracker<P> {
    pub fn new() -> Self {
        Self::from_parts(Vec::new(), Vec::new(), Vec::new())
    }

    /// Stands for an update in which nothing changed.
    pub fn clear_events(&mut self) {
        self.began.clear();
        self.ended.clear();
    }

    /// The current pairs become those that are `found`, and the old ones for which `persists` is
    /// true.
    ///
    /// `found` rises by `key`. Two pairs may share a key only if one's ids have died.
    #[inline(always)]
    pub fn update<K: Ord>(
        &mut self,
        mut found: &[P],
        key: impl Fn(&P) -> K,
        persists: impl Fn(&P) -> bool,
    ) {
        self.clear_events();
        self.reserve_on_left(found);
        let Self { buffer, start, end, began, ended } = self;
        let (buffer, old) = (&mut buffer[..*end], *start..*end);
        *start -= found.len();
        let (mut written, mut flags) = (*start, [false; CHUNK]);
        for first in old.step_by(CHUNK) {
            let (mut index, end) = (first, buffer.len().min(first + CHUNK));
            test_each(&buffer[first..end], &mut flags, &persists);
            while index < end {
                // Most pairs persist, and move as one run up to the next that ends or is found.
                let next_key = found.first().map(&key);
                let unread = buffer[index..end].iter().zip(&flags[index - first..]);
                let run = match &next_key {
                    Some(next) => unread
                        .take_while(|&(pair, &persists)| persists & (key(pair) < *next))
                        .count(),
                    None => unread.take_while(|&(_, &persists)| persists).count(),
                };
                buffer.copy_within(index..index + run, written);
                (index, written) = (index + run, written + run);
                let Some(&pair) = buffer[..end].get(index) else { break };
                if next_key.is_none_or(|next| key(&pair) < next) {
                    ended.push(pair);
                    index += 1;
                    continue;
                }
                if found[0] == pair {
                    index += 1
                } else {
                    began.push(found[0])
                }
                (buffer[written], written, found) = (found[0], written + 1, &found[1..]);
            }
        }
        began.extend_from_slice(found);
        buffer[written..written + found.len()].copy_from_slice(found);
        *end = written + found.len();
    }

    /// The current pairs become these, which are sorted.
    pub fn replace(&mut self, pairs: &[P])
    where
        P: Ord,
    {
        self.clear_events();
        let (mut old, mut new) = (&self.buffer[self.start..self.end], pairs);
        while let ([before, old_rest @ ..], [now, new_rest @ ..]) = (old, new) {
            if before == now {
                (old, new) = (old_rest, new_rest);
            } else if before < now {
                self.ended.push(*before);
                old = old_rest;
            } else {
                self.began.push(*now);
                new = new_rest;
            }
        }
        self.ended.extend_from_slice(old);
        self.began.extend_from_slice(new);
        self.buffer.clear();
        self.buffer.extend_from_slice(pairs);
        (self.start, self.end) = (0, pairs.len());
    }

    /// Ends the old pairs that have these indices, and adds each new one before the old one that has
    /// its index. Both lists rise.
    pub fn splice(&mut self, new: impl Iterator<Item = (usize, P)> + Clone, mut gone: &[usize]) {
        self.clear_events();
        let mut began = std::mem::take(&mut self.began);
        began.extend(new.clone().map(|(_, pair)| pair));
        self.reserve_on_left(&began);
        self.began = began;
        let Self { buffer, start, end, began, ended } = self;
        let (buffer, first) = (&mut buffer[..*end], *start);
        *start -= began.len();
        let (mut read, mut written) = (first, *start);
        for (before, pair) in new.map(|(at, pair)| (first + at, Some(pair))).chain([(*end, None)]) {
            while let [at, rest @ ..] = gone
                && first + at < before
            {
                ended.push(buffer[first + at]);
                buffer.copy_within(read..first + at, written);
                (read, written, gone) = (first + at + 1, written + first + at - read, rest);
            }
            buffer.copy_within(read..before, written);
            (read, written) = (before, written + before - read);
            if let Some(pair) = pair {
                (buffer[written], written) = (pair, written + 1);
            }
        }
        *end = written;
    }

    fn reserve_on_left(&mut self, found: &[P]) {
        let len = self.end - self.start;
        if self.start >= found.len() {
            return;
        }
        if self.buffer.len() < found.len() + len + len / 8 {
            let wanted = (found.len() + len) * 3 / 2;
            self.buffer.reserve_exact(wanted - self.buffer.len());
            self.buffer.resize(wanted, found[0]);
        }
        let start = self.buffer.len() - len;
        self.buffer.copy_within(self.start..self.end, start);
        (self.start, self.end) = (start, start + len);
    }
}

impl<P: Clone> Clone for PairTracker<P> {
    fn clone(&self) -> Self {
        Self::from_parts(self.current().to_vec(), self.began.clone(), self.ended.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        let current = source.current();
        match self.buffer.len().checked_sub(current.len()) {
            Some(start) => self.buffer[start..].clone_from_slice(current),
            None => {
                self.buffer.clear();
                self.buffer.extend_from_slice(current);
            }
        }
        (self.start, self.end) = (self.buffer.len() - current.len(), self.buffer.len());
        self.began.clone_from(&source.began);
        self.ended.clone_from(&source.ended);
    }
}

impl<P> PairTracker<P> {
    pub fn from_parts(current: Vec<P>, began: Vec<P>, ended: Vec<P>) -> Self {
        Self { start: 0, end: current.len(), buffer: current, began, ended }
    }

    pub fn current(&self) -> &[P] {
        &self.buffer[self.start..self.end]
    }

    pub fn bytes(&self) -> usize {
        [&self.buffer, &self.began, &self.ended].map(bytes).iter().sum()
    }
}

#[inline(never)]
fn test_each<P>(pairs: &[P], flags: &mut [bool], persists: &impl Fn(&P) -> bool) {
    flags.iter_mut().zip(pairs).for_each(|(flag, pair)| *flag = persists(pair));
}
