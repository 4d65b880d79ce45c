//! The pair tracker: what lasts, what began and what ended, as sorted lists.

use super::bytes::bytes;

#[derive(Clone, Debug)]
pub(crate) struct PairTracker<P> {
    pub current: Vec<P>,
    pub began: Vec<P>,
    pub ended: Vec<P>,
    next: Vec<P>,
}

impl<P: Copy + Default + PartialEq> PairTracker<P> {
    pub fn new() -> Self {
        Self { current: Vec::new(), began: Vec::new(), ended: Vec::new(), next: Vec::new() }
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
        found: impl ExactSizeIterator<Item = P>,
        key: impl Fn(&P) -> K,
        lasts: impl Fn(&P) -> bool,
    ) {
        self.rest();
        let Self { current, began, ended, next } = self;
        next.resize(current.len() + found.len(), P::default());
        let (mut old, kept, mut len) = (&current[..], &mut next[..], 0);
        for new in found.map(Some).chain([None]) {
            let until = new.as_ref().map(&key);
            while let [pair, rest @ ..] = old
                && until.as_ref().is_none_or(|until| key(pair) < *until)
            {
                if lasts(pair) {
                    (kept[len], len) = (*pair, len + 1);
                } else {
                    ended.push(*pair);
                }
                old = rest;
            }
            let Some(new) = new else { break };
            match old {
                [same, rest @ ..] if *same == new => old = rest,
                [dead, rest @ ..] if key(dead) == key(&new) => {
                    ended.push(*dead);
                    began.push(new);
                    old = rest;
                }
                _ => began.push(new),
            }
            (kept[len], len) = (new, len + 1);
        }
        next.truncate(len);
        std::mem::swap(current, next);
    }

    pub fn bytes(&self) -> usize {
        [&self.current, &self.began, &self.ended, &self.next].map(bytes).iter().sum()
    }
}
