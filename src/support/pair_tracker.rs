//! The pair tracker: what lasts, what began and what ended, as sorted lists.

use super::bytes::bytes;

/// Old pairs are judged this many at a time, in a loop that never waits for a verdict.
const CHUNK: usize = 512;

#[derive(Debug)]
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
        self.revise(pairs, |&pair| pair, |_| false);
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

impl<P: Clone> Clone for PairTracker<P> {
    fn clone(&self) -> Self {
        let (buffer, began, ended) =
            (self.current().to_vec(), self.began.clone(), self.ended.clone());
        Self { start: 0, end: buffer.len(), buffer, began, ended }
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

#[cfg(feature = "serde")]
pub(crate) use save::SavedPairs;

#[cfg(feature = "serde")]
mod save {
    use super::PairTracker;
    use crate::Error;
    use crate::support::save::require;

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    pub(crate) struct SavedPairs<P> {
        current: Vec<P>,
        began: Vec<P>,
        ended: Vec<P>,
    }

    impl<P: Copy> PairTracker<P> {
        pub fn save(&self) -> SavedPairs<P> {
            SavedPairs {
                current: self.current().to_vec(),
                began: self.began.clone(),
                ended: self.ended.clone(),
            }
        }
    }

    impl<P: Ord> SavedPairs<P> {
        pub fn load<K: Ord>(
            self,
            key: impl Fn(&P) -> K,
            is_sound: impl Fn(&P) -> bool,
        ) -> Result<PairTracker<P>, Error> {
            let Self { current, began, ended } = self;
            for list in [&current, &began, &ended] {
                let is_sorted = list.is_sorted_by(|a, b| a < b && key(a) < key(b));
                require(is_sorted && list.iter().all(&is_sound), "its pairs are out of order")?;
            }
            let is_current = |pair: &P| current.binary_search(pair).is_ok();
            require(
                began.iter().all(is_current) && !ended.iter().any(is_current),
                "its events and its pairs disagree",
            )?;
            Ok(PairTracker { start: 0, end: current.len(), buffer: current, began, ended })
        }
    }
}
