//! The layer for any area, of which hazards and zones are made.

use super::sector::{StampKey, stamped_sector};
use super::store::StampStore;
use crate::error::Error;
use crate::geometry::{Area, Shape, area_touches};
use crate::grid::{Grid, LayerStats, Layout};
use crate::support::arena::payload_methods;
use crate::support::memory::reusing_clone;

slotmap::new_key_type! {
    /// Names an area in a [`StampGrid`], until it is removed.
    pub struct StampId;
}

stamped_sector! {
    /// The areas that lie in or near a sector.
    StampSector lists StampId, "areas"
}

/// Areas of type `A`, stamped into the sectors that they reach, each with a payload `T`. A body
/// finds those that touch it from one look at its own sector.
///
/// `A` is a shipped [`Area`], [`AnyArea`](crate::AnyArea) for a mix of them, or your own. Leave `K`
/// as it is: only [`HazardGrid`](crate::HazardGrid), which is made of this layer, has other ids.
///
/// ```
/// use sectorgrid::{Cone, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut lights = StampGrid::new(layout, 1.0)?;
/// let torch = lights.insert(Cone::new([20.0, 20.0], [1.0, 0.0], 0.9, 50.0), "torch")?;
///
/// let thief = Disc::new([22.0, 60.0], 1.0);
/// assert_eq!(lights.touching(thief).count(), 0);
/// lights.set_area(torch, Cone::new([20.0, 20.0], [0.0, 1.0], 0.9, 50.0))?;
/// assert!(lights.touching(thief).map(|id| lights[id]).eq(["torch"]));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Debug)]
pub struct StampGrid<A, T, K: StampKey = StampId> {
    pub(super) store: StampStore<K, A, T>,
}

reusing_clone!([A: Clone, T: Clone, K: StampKey] StampGrid<A, T, K> { store });

impl<A: Area + Clone, T> StampGrid<A, T> {
    /// An empty layer. `reach` is the largest radius that most bodies have: stamps are widened by
    /// it. A larger body looks at more sectors, and is answered just as exactly.
    ///
    /// # Errors
    /// If `reach` is not from 0 to 1e18.
    pub fn new(layout: Layout, reach: f32) -> Result<Self, Error> {
        Self::named("a stamp grid", layout, reach)
    }
}

impl<A: Area + Clone, T, K: StampKey> StampGrid<A, T, K> {
    /// `name` is for the error.
    pub(super) fn named(name: &'static str, layout: Layout, reach: f32) -> Result<Self, Error> {
        StampStore::new(name, layout, reach).map(|store| Self { store })
    }

    pub(super) fn next_from(&self, from: &mut u32) -> Option<K> {
        self.store.items.next_from(from)
    }

    /// Adds an area, which may be partly or wholly outside the layout.
    ///
    /// # Errors
    /// If the area [is bad](Area::check).
    pub fn insert(&mut self, area: A, payload: T) -> Result<K, Error> {
        area.check().map(|()| self.store.insert(area, payload))
    }

    /// Moves, turns or reshapes an area, and returns the old one. It keeps its id and payload.
    ///
    /// # Errors
    /// If the id is stale or the area [is bad](Area::check). The old one then stays.
    #[doc(alias = "move_to")]
    pub fn set_area(&mut self, id: K, area: A) -> Result<A, Error> {
        area.check()?;
        self.store.replace(id, area).ok_or_else(|| Error::stale("area", id))
    }

    /// The areas that touch a disc or box, in the order of ids.
    #[inline]
    pub fn touching(&self, body: impl Into<Shape>) -> impl Iterator<Item = K> {
        self.touching_where(body, |_| true)
    }

    /// [`touching`](Self::touching), among the areas whose payload `accept` is true for. It is
    /// asked before the shapes are tested.
    #[inline(always)]
    pub fn touching_where(
        &self,
        body: impl Into<Shape>,
        accept: impl Fn(&T) -> bool,
    ) -> impl Iterator<Item = K> {
        let body = body.into();
        let test = move |area: &A, payload: &T| {
            (accept(payload) && area_touches(area, body)).then_some(0.0)
        };
        self.store.hits(body, test).map(|hit| hit.id)
    }

    /// Removes an area, and returns its payload. `None` if the id is stale.
    pub fn remove(&mut self, id: K) -> Option<T> {
        self.store.remove(id)
    }

    /// Removes every area. Their ids become stale.
    pub fn clear(&mut self) {
        self.store.clear();
    }

    /// An area as it is now. `None` if the id is stale.
    #[inline]
    pub fn area(&self, id: K) -> Option<&A> {
        self.store.items.get(id).map(|(area, _)| area)
    }

    /// Every area with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (K, &A, &T)> + Clone {
        self.store.items.iter().map(|(id, (area, payload))| (id, area, payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (K, &A, &mut T)> {
        self.store.items.iter_mut().map(|(id, (area, payload))| (id, &*area, payload))
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.store.layout()
    }

    /// Figures for tuning. An area counts in each sector that it is stamped into.
    pub fn stats(&self) -> LayerStats {
        self.store.stats(|area| self.store.width_of(area.aabb()))
    }

    /// The radius that stamps are widened by.
    pub fn reach(&self) -> f32 {
        self.store.reach
    }

    /// The sectors. An area that covers many thousands of them is listed in none, though
    /// [`touching`](Self::touching) still finds it.
    ///
    /// No query needs them, so they are made by the first call, or the first after a `clone_from`.
    /// From then on they take memory for each id that they list, and time in each write.
    pub fn grid(&self) -> &Grid<K::Sector> {
        self.store.grid()
    }
}

payload_methods!([A: Area + Clone, T, K: StampKey] StampGrid<A, T, K>, K, "stamp", "stamps", self.store.items[1]);
