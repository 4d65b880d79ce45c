//! The tethers of a world. The solver takes them sorted by their ends, so that the order in which
//! they were tied changes nothing. A change only marks or appends, and the next step sorts.

use crate::broadphase::ProxyId;
use crate::contact::solver::Tether;
use crate::support::memory::{ReusedMap, bytes, reusing_clone};

type Ends = (ProxyId, ProxyId);

/// The length that marks a tether as untied.
const UNTIED: f32 = -1.0;

#[derive(Default)]
pub(crate) struct TetherList {
    /// Sorted, but for those at the end that are in `unsorted`. An end may have been removed.
    list: Vec<Tether<ProxyId>>,
    unsorted: ReusedMap<Ends, usize>,
}

reusing_clone!([] TetherList { list, unsorted });

impl TetherList {
    fn sorted_len(&self) -> usize {
        self.list.len() - self.unsorted.len()
    }

    fn find(&self, (a, b): Ends) -> Option<usize> {
        let (ends, sorted) = ((a.min(b), a.max(b)), &self.list[..self.sorted_len()]);
        let found = sorted.binary_search_by_key(&ends, |tether| tether.ends);
        found.ok().or_else(|| self.unsorted.get(&ends).copied())
    }

    /// In place of any between the same bodies.
    pub fn insert(&mut self, tether: Tether<ProxyId>) {
        let (a, b) = tether.ends;
        let tether = Tether { ends: (a.min(b), a.max(b)), ..tether };
        if let Some(index) = self.find(tether.ends) {
            return self.list[index] = tether;
        }
        if !self.unsorted.is_empty() || self.list.last().is_some_and(|last| last.ends > tether.ends)
        {
            self.unsorted.insert(tether.ends, self.list.len());
        }
        self.list.push(tether);
    }

    pub fn remove(&mut self, ends: Ends) -> Option<Tether<ProxyId>> {
        let index = self.find(ends)?;
        let tether = self.list[index];
        self.list[index].length = UNTIED;
        (tether.length != UNTIED).then_some(tether)
    }

    /// Those that hold, sorted. It allocates only if some were tied out of order since the last
    /// step.
    pub fn iter(
        &self,
        is_live: impl Fn(ProxyId) -> bool + Clone,
    ) -> impl Iterator<Item = Tether<ProxyId>> + Clone {
        let (mut all, mut sorted) = (Vec::new(), &self.list[..]);
        if !self.unsorted.is_empty() {
            (all, sorted) = (self.list.clone(), &[]);
            all.sort_unstable_by_key(|tether| tether.ends);
        }
        sorted.iter().copied().chain(all).filter(move |tether| holds(tether, &is_live))
    }

    /// Drops those that no longer hold, and sorts the rest.
    pub fn compact(&mut self, is_live: impl Fn(ProxyId) -> bool) {
        self.list.retain(|tether| holds(tether, &is_live));
        if !self.unsorted.is_empty() {
            self.unsorted.clear();
            self.list.sort_unstable_by_key(|tether| tether.ends);
        }
    }

    /// For the solver, after [`Self::compact`].
    pub fn as_slice(&self) -> &[Tether<ProxyId>] {
        &self.list
    }

    pub fn as_mut_slice(&mut self) -> &mut [Tether<ProxyId>] {
        &mut self.list
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.list) + self.unsorted.allocation_size()
    }
}

fn holds(tether: &Tether<ProxyId>, is_live: impl Fn(ProxyId) -> bool) -> bool {
    tether.length != UNTIED && is_live(tether.ends.0) && is_live(tether.ends.1)
}
