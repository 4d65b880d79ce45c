//! The broad phase's ids, payloads and pairs.

use super::algorithms::IndexFactory;
use super::pair_update::PairCache;
use super::proxy::{Proxy, ProxyId};
use super::settings::Algorithm;
use super::storage::{Partition, ProxyStorage, check_room_for_proxy};
use crate::error::Error;
use crate::geometry::{Aabb, aabb_simd};
use crate::support::arena::{Arena, payload_methods, slot};
use crate::support::memory::reusing_clone;
use std::fmt;

/// Finds which boxes overlap, in near-linear time: see [`BroadPhase2`] and [`BroadPhase3`].
///
/// Each [`Proxy`] has a lasting id and a payload `T`. The world has no bounds, and boxes may be of
/// any size. Touching counts as overlap.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let mut broad = BroadPhase2::new(Algorithm::Auto);
/// let wall = broad.insert(Proxy::fixed(Aabb2::new([0.0, 0.0], [9.0, 1.0])), "wall")?;
/// let barrel = broad.insert(Proxy::moving(Aabb2::new([2.0, 3.0], [3.0, 4.0])), "barrel")?;
/// broad.set_aabb(barrel, Aabb2::new([2.0, 0.5], [3.0, 1.5]))?;
///
/// broad.update_pairs();
/// assert_eq!(broad.pairs().began(), [(wall, barrel)]);
/// let hit = broad.first_hit(Ray2::new([2.5, 9.0], [0.0, -1.0]), Groups::ALL).unwrap();
/// assert_eq!((broad[hit.id], hit.distance), ("barrel", 7.5));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct BroadPhase<T, const N: usize> {
    pub(super) payloads: Arena<ProxyId, T>,
    pub(super) storage: ProxyStorage<N>,
    pub(super) pairs: PairCache,
}

reusing_clone!([T: Clone, const N: usize] BroadPhase<T, N> { payloads, storage, pairs });

/// The broad phase in the plane. Its methods are on [`BroadPhase`].
pub type BroadPhase2<T> = BroadPhase<T, 2>;

/// The broad phase in space. Its methods are on [`BroadPhase`].
pub type BroadPhase3<T> = BroadPhase<T, 3>;

impl<T> BroadPhase<T, 2> {
    /// An empty broad phase in 2D.
    pub fn new(algorithm: Algorithm) -> Self {
        Self::with_factory(IndexFactory::in_2d(algorithm))
    }
}

impl<T> BroadPhase<T, 3> {
    /// An empty broad phase in 3D.
    pub fn new(algorithm: Algorithm) -> Self {
        Self::with_factory(IndexFactory::in_3d(algorithm))
    }
}

impl<T> Default for BroadPhase<T, 2> {
    fn default() -> Self {
        Self::new(Algorithm::Auto)
    }
}

impl<T> Default for BroadPhase<T, 3> {
    fn default() -> Self {
        Self::new(Algorithm::Auto)
    }
}

impl<T, const N: usize> BroadPhase<T, N> {
    fn with_factory(factory: IndexFactory<N>) -> Self {
        Self {
            payloads: Arena::new(),
            storage: ProxyStorage::new(factory),
            pairs: PairCache::new(),
        }
    }

    /// Adds a proxy. For a whole level, [`insert_each`](Self::insert_each) is far quicker.
    ///
    /// # Errors
    /// If its box or motion has a NaN or goes beyond ±1e18, or there are 2^29 proxies already.
    pub fn insert(&mut self, proxy: Proxy<N>, payload: T) -> Result<ProxyId, Error> {
        let aabb = proxy.check()?;
        check_room_for_proxy(self.len())?;
        let id = self.payloads.insert(payload);
        self.storage.insert(slot(id), aabb, proxy.filter);
        Ok(id)
    }

    /// Moves or resizes a proxy. One that was swept is so no longer.
    ///
    /// # Errors
    /// If the id is stale, or the box has a NaN or goes beyond ±1e18. The proxy then stays.
    #[inline(always)]
    pub fn set_aabb(&mut self, id: ProxyId, aabb: Aabb<N>) -> Result<(), Error> {
        self.check(id)?;
        if !aabb_simd::is_valid(&aabb) {
            return aabb_error(aabb);
        }
        self.storage.set_aabb(slot(id), aabb);
        Ok(())
    }

    /// Gives a proxy its box at the start of this tick, and its motion: see [`Proxy::swept`].
    ///
    /// # Errors
    /// As [`set_aabb`](Self::set_aabb), for the motion and the end too.
    #[inline]
    pub fn set_swept(
        &mut self,
        id: ProxyId,
        aabb: Aabb<N>,
        motion: impl Into<[f32; N]>,
    ) -> Result<(), Error> {
        self.set_aabb(id, Proxy::moving(aabb).swept(motion).check()?)
    }

    /// Replaces a proxy, to change its groups or whether it is fixed. It keeps its id, and the
    /// pairs that still hold neither end nor begin.
    ///
    /// # Errors
    /// As [`set_swept`](Self::set_swept).
    pub fn set_proxy(&mut self, id: ProxyId, proxy: Proxy<N>) -> Result<(), Error> {
        self.check(id)?;
        self.storage.replace(slot(id), proxy.check()?, proxy.filter);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn check(&self, id: ProxyId) -> Result<(), Error> {
        if self.contains(id) { Ok(()) } else { Err(Error::stale("proxy", id)) }
    }

    /// Removes a proxy, and returns its payload. `None` if the id is stale. Its pairs end at the
    /// next update.
    pub fn remove(&mut self, id: ProxyId) -> Option<T> {
        let payload = self.payloads.remove(id)?;
        self.storage.remove(slot(id));
        Some(payload)
    }

    /// Removes every proxy. Their ids become stale, and their pairs end at the next update.
    pub fn clear(&mut self) {
        self.storage.partitions.iter_mut().for_each(Partition::clear);
        while let Some(id) = self.payloads.last() {
            self.storage.forget(slot(id));
            self.payloads.remove(id);
        }
    }

    /// Finds the pairs as they are now, and which began and ended since the last call.
    ///
    /// If nothing changed it returns at once.
    pub fn update_pairs(&mut self) {
        self.pairs.update(&mut self.storage, self.payloads.by_slot());
    }

    /// The pairs as of the last [`update_pairs`](Self::update_pairs).
    pub fn pairs(&self) -> Pairs<'_> {
        let tracker = &self.pairs.tracker;
        Pairs { current: tracker.current(), began: &tracker.began, ended: &tracker.ended }
    }

    /// The algorithm in use.
    pub fn algorithm(&self) -> Algorithm {
        self.storage.algorithm()
    }

    /// Changes the algorithm, and no answer.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.storage.set_algorithm(algorithm);
    }

    /// A proxy, with the box that it counts as and no motion. `None` if the id is stale.
    #[inline]
    pub fn proxy(&self, id: ProxyId) -> Option<Proxy<N>> {
        self.contains(id).then(|| self.storage.proxy(slot(id)))
    }

    /// Every proxy with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (ProxyId, Proxy<N>, &T)> + Clone {
        self.payloads.iter().map(|(id, payload)| (id, self.storage.proxy(slot(id)), payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ProxyId, Proxy<N>, &mut T)> {
        self.payloads.iter_mut().map(|(id, payload)| (id, self.storage.proxy(slot(id)), payload))
    }

    /// Figures for tuning.
    pub fn stats(&self) -> BroadPhaseStats {
        BroadPhaseStats::new(&self.storage, &self.pairs, self.payloads.bytes())
    }

    /// Visits the algorithm's cells or nodes, for drawing. What they are may change in any release.
    pub fn for_each_cell(&self, mut visit: impl FnMut(Aabb<N>)) {
        self.storage.for_each_cell(&mut visit);
    }
}

#[cold]
#[inline(never)]
fn aabb_error<const N: usize>(aabb: Aabb<N>) -> Result<(), Error> {
    aabb.check("proxy")
}

/// The pairs of a [`BroadPhase`] as of its last update. Each list is sorted, and each pair has its
/// lower id first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairs<'a> {
    current: &'a [(ProxyId, ProxyId)],
    began: &'a [(ProxyId, ProxyId)],
    ended: &'a [(ProxyId, ProxyId)],
}

impl<'a> Pairs<'a> {
    /// Those that overlap, whose groups agree, and that are not both fixed.
    pub fn current(&self) -> &'a [(ProxyId, ProxyId)] {
        self.current
    }

    /// The current pairs that were none at the update before.
    pub fn began(&self) -> &'a [(ProxyId, ProxyId)] {
        self.began
    }

    /// The pairs of the update before that are none now. Their ids may be stale.
    pub fn ended(&self) -> &'a [(ProxyId, ProxyId)] {
        self.ended
    }
}

/// What a [`BroadPhase`] did, for tuning. The figures vary with the CPU and between releases, so
/// keep them out of a game's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BroadPhaseStats {
    /// The boxes and nodes that the last update tested against each other.
    pub tests: u64,
    /// The current pairs.
    pub pairs: usize,
    /// The proxies that were indexed again by the last update and the writes before it.
    pub indexed: usize,
    /// The memory in use now, not counting what the payloads own.
    pub bytes: usize,
}

impl BroadPhaseStats {
    pub(crate) fn new<const N: usize>(
        storage: &ProxyStorage<N>,
        pairs: &PairCache,
        other_bytes: usize,
    ) -> Self {
        Self {
            tests: pairs.tests,
            pairs: pairs.tracker.current().len(),
            indexed: pairs.indexed,
            bytes: storage.bytes() + pairs.bytes() + other_bytes,
        }
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for BroadPhase<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let proxies = self.iter().map(|(id, proxy, payload)| (id, (proxy, payload)));
        f.debug_struct("BroadPhase")
            .field("algorithm", &self.algorithm())
            .field("proxies", &fmt::from_fn(|f| f.debug_map().entries(proxies.clone()).finish()))
            .field("pairs", &self.pairs())
            .finish()
    }
}

payload_methods!([T, const N: usize] BroadPhase<T, N>, ProxyId, "proxy", "proxies", self.payloads);
