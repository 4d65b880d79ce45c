//! Inserting and moving many proxies at once.

use super::broad_phase::BroadPhase;
use super::proxy::{Proxy, ProxyId};
use super::storage::{Loader, check_room_for_proxy};
use crate::error::{Error, FirstError};
use crate::geometry::{Aabb, aabb_simd};
use crate::support::arena::slot;

/// Moves are checked and then written this many at a time.
const CHUNK: usize = 64;

impl<T, const N: usize> BroadPhase<T, N> {
    /// [`insert`](Self::insert) for many, such as a level's walls. They are indexed once, together,
    /// and are then as quick to query as after [`update_pairs`](Self::update_pairs).
    ///
    /// It replaces the contents of `ids` with an id for each item, in order.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let (mut broad, mut ids) = (BroadPhase2::new(Algorithm::Auto), Vec::new());
    /// let post = |x: f32| (Proxy::fixed(Aabb2::around([x, 0.0], [0.5, 0.5])), "post");
    /// broad.insert_each([0.0, 4.0, 8.0].map(post), &mut ids)?;
    /// assert!(broad.containing([4.0, 0.0], Groups::ALL).eq([ids[1]]));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// Names the first bad item. The others are taken even so. A bad item's payload is dropped, and
    /// its place in `ids` has the null id, `ProxyId::default()`.
    pub fn insert_each(
        &mut self,
        proxies: impl IntoIterator<Item = (Proxy<N>, T)>,
        ids: &mut Vec<ProxyId>,
    ) -> Result<(), Error> {
        let (proxies, mut error) = (proxies.into_iter(), FirstError::default());
        let expected = proxies.size_hint().0;
        ids.clear();
        ids.reserve(expected);
        let slot_count = self.payloads.reserve(expected);
        let mut loader = Loader::new(&mut self.storage, ids, slot_count);
        for (index, (proxy, payload)) in proxies.enumerate() {
            match check_room_for_proxy(self.payloads.len()).and_then(|()| proxy.check()) {
                Ok(aabb) => {
                    loader.insert(self.payloads.insert_reserved(payload), aabb, proxy.filter)
                }
                Err(bad) => {
                    error.note(index, || Err(bad));
                    loader.skip();
                }
            }
        }
        error.or(())
    }

    /// [`set_aabb`](Self::set_aabb) for many. It is quickest in the order of ids.
    ///
    /// # Errors
    /// Names the first bad item. The others are taken even so.
    pub fn set_aabbs(
        &mut self,
        boxes: impl IntoIterator<Item = (ProxyId, Aabb<N>)>,
    ) -> Result<(), Error> {
        let mut error = FirstError::default();
        let (mut slots, mut checked, mut len) = ([0; CHUNK], [Aabb::EMPTY; CHUNK], 0);
        for (index, (id, aabb)) in boxes.into_iter().enumerate() {
            if !(self.contains(id) && aabb_simd::is_valid(&aabb)) {
                self.note_bad_move(&mut error, index, id, aabb);
                continue;
            }
            (slots[len], checked[len]) = (slot(id), aabb);
            len += 1;
            if len == CHUNK {
                self.storage.set_aabbs(&slots, &checked);
                len = 0;
            }
        }
        self.storage.set_aabbs(&slots[..len], &checked[..len]);
        error.or(())
    }

    #[cold]
    #[inline(never)]
    fn note_bad_move(&self, error: &mut FirstError, index: usize, id: ProxyId, aabb: Aabb<N>) {
        error.note(index, || self.check(id).and_then(|()| aabb.check("proxy")));
    }
}
