//! The pair tracker: what lasts, what began and what ended, as sorted lists.

use super::bytes::bytes;

/// Old pairs are judged this many at a time, in a loop that never waits for a verdict.
const CHUNK: usize = 512;

#[derive(Clone, Debug)]
pub(crate) struct PairTracker<P> {
    /// The current pairs are `start..end`. A revision writes from a little further left, and so
    /// needs no second buffer.
    buffer: Vec<P>,
    start: usize,
    end: usize,
    pub began: Vec<P>,
    pub ended: Vec<P>,
}

impl<P: Copy + PartialEq> PairTracker<P> {
    pub fn new() -> Self {
        Self { buffer: Vec::new(), start: 0, end: 0, began: Vec::new(), ended: Vec::new() }
    }

    /// An update in which nothing changed.
    pub fn rest(&mut self) {
        self.began.clear();
        self.ended.clear();
    }

    /// The current pairs become those that are `found`, and the old ones for which `lasts` is true.
    ///
    /// `found` rises by `key`. Two pairs may share a key only if one's ids have died.
    #[inline(always)]
    pub fn revise<K: Ord>(
        &mut self,
        mut found: &[P],
        key: impl Fn(&P) -> K,
        lasts: impl Fn(&P) -> bool,
    ) {
        self.rest();
        self.make_room_on_left(found);
        let Self { buffer, start, end, began, ended } = self;
        let (buffer, old) = (&mut buffer[..*end], *start..*end);
        *start -= found.len();
        let (mut written, mut verdicts) = (*start, [false; CHUNK]);
        for first in old.step_by(CHUNK) {
            let (mut place, end) = (first, buffer.len().min(first + CHUNK));
            judge(&buffer[first..end], &mut verdicts, &lasts);
            while place < end {
                // Most pairs last, and move as one run up to the next that ends or is found.
                let next_key = found.first().map(&key);
                let rest = buffer[place..end].iter().zip(&verdicts[place - first..]);
                let run = match &next_key {
                    Some(next) => {
                        rest.take_while(|&(pair, &lasts)| lasts & (key(pair) < *next)).count()
                    }
                    None => rest.take_while(|&(_, &lasts)| lasts).count(),
                };
                buffer.copy_within(place..place + run, written);
                (place, written) = (place + run, written + run);
                let Some(&pair) = buffer[..end].get(place) else { break };
                if next_key.is_none_or(|next| key(&pair) < next) {
                    ended.push(pair);
                    place += 1;
                    continue;
                }
                if found[0] == pair {
                    place += 1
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
        self.rest();
        let mut old = &self.buffer[self.start..self.end];
        for new in pairs {
            while let Some(gone) = old.first().filter(|&old| old != new && old < new) {
                self.ended.push(*gone);
                old = &old[1..];
            }
            if old.first() == Some(new) { old = &old[1..] } else { self.began.push(*new) }
        }
        self.ended.extend_from_slice(old);
        self.buffer.clear();
        self.buffer.extend_from_slice(pairs);
        (self.start, self.end) = (0, pairs.len());
    }

    fn make_room_on_left(&mut self, found: &[P]) {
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

impl<P> PairTracker<P> {
    pub fn current(&self) -> &[P] {
        &self.buffer[self.start..self.end]
    }

    pub fn bytes(&self) -> usize {
        [&self.buffer, &self.began, &self.ended].map(bytes).iter().sum()
    }
}

#[inline(never)]
fn judge<P>(pairs: &[P], verdicts: &mut [bool], lasts: &impl Fn(&P) -> bool) {
    verdicts.iter_mut().zip(pairs).for_each(|(verdict, pair)| *verdict = lasts(pair));
}
