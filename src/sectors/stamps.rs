//! The store under rays and hazards: each item's id is written into the sectors that it reaches.

use crate::geometry::limits;
use crate::grid::Window;
use crate::support::handles::{Handles, slot};
use crate::support::id_list::{IdList, Spares};
use crate::{Error, Grid, Layout, Sector, Shape};
use slotmap::Key;
use std::fmt;

/// Kept sorted, so that answers come in the order of ids whatever the sector size.
pub(super) type Stamped<K> = IdList<K, 3>;

/// Something that can be stamped.
pub(super) trait Stamp: Copy {
    type Id: Key;
    type Sector: Sector + Clone;

    fn ids(sector: &Self::Sector) -> &Stamped<Self::Id>;

    fn ids_mut(sector: &mut Self::Sector) -> &mut Stamped<Self::Id>;

    /// Row by row, at least the sectors that own the centre of a body of radius `reach` that the
    /// item touches. Always the same ones.
    fn rows(self, layout: Layout, reach: f32) -> impl Iterator<Item = Window> + Clone;
}

#[derive(Clone)]
pub(super) struct Stamps<M: Stamp, T> {
    pub grid: Grid<M::Sector>,
    pub items: Handles<M::Id, (M, T)>,
    pub reach: f32,
    /// Items that reach too many sectors to be worth stamping. Every query tests them.
    everywhere: Stamped<M::Id>,
    spares: Spares<M::Id>,
}

impl<M: Stamp, T> Stamps<M, T> {
    pub fn new(subject: &'static str, layout: Layout, reach: f32) -> Result<Self, Error> {
        limits::check_extent(subject, "reach", reach)?;
        let (grid, items) = (Grid::new(layout), Handles::new());
        Ok(Self { grid, items, reach, everywhere: Stamped::default(), spares: Spares::new() })
    }

    pub fn insert(&mut self, item: M, payload: T) -> M::Id {
        let id = self.items.insert((item, payload));
        let layout = *self.grid.layout();
        let mut rows = item.rows(layout, self.reach);
        // Room for a ray some sectors wide across the whole layout.
        let most = 4096.max(8 * u64::from(layout.columns() + layout.rows()));
        let counted =
            rows.clone().try_fold(0, |sum, row| Some(sum + row.area()).filter(|&n| n <= most));
        if counted.is_none() {
            self.everywhere.insert_sorted(id, &mut self.spares);
            return id;
        }
        for row in &mut rows {
            for sector in self.grid.row_mut(row) {
                M::ids_mut(sector).insert_sorted(id, &mut self.spares);
            }
        }
        id
    }

    pub fn remove(&mut self, id: M::Id) -> Option<T> {
        self.erase(id, |ids, spares| ids.remove_sorted(id, spares))
    }

    pub fn clear(&mut self) {
        // A payload's `drop` may panic, so each removal leaves the store whole.
        while let Some(id) = self.items.last() {
            self.erase(id, Stamped::pop);
        }
    }

    /// Removes an item, and calls `erase` on each list that holds it.
    fn erase(
        &mut self,
        id: M::Id,
        erase: impl Fn(&mut Stamped<M::Id>, &mut Spares<M::Id>),
    ) -> Option<T> {
        let (item, payload) = self.items.remove(id)?;
        if self.everywhere.binary_search(&id).is_ok() {
            erase(&mut self.everywhere, &mut self.spares);
        } else {
            for row in item.rows(*self.grid.layout(), self.reach) {
                for sector in self.grid.row_mut(row) {
                    erase(M::ids_mut(sector), &mut self.spares);
                }
            }
        }
        Some(payload)
    }

    /// `keep` may change anything of an item but where it is.
    pub fn retain(&mut self, mut keep: impl FnMut(M::Id, &mut M, &mut T) -> bool) {
        let mut from = 0;
        while let Some(id) = self.items.first_from(from) {
            from = slot(id) + 1;
            if self.items.get_mut(id).is_some_and(|(item, payload)| !keep(id, item, payload)) {
                self.remove(id);
            }
        }
    }

    /// Every item that may touch a shape, once, in the order of ids.
    #[inline]
    pub fn near(&self, shape: Shape) -> impl Iterator<Item = (M::Id, &M)> {
        let own_sector = match shape {
            Shape::Sphere(disc) if disc.radius <= self.reach => self.grid.sector_at(disc.centre),
            _ => None,
        };
        let (listed, mut unmerged) = match own_sector {
            Some(sector) if self.everywhere.is_empty() => (&**M::ids(sector), None),
            _ => self.plan(shape),
        };
        let (mut listed, mut last) = (listed.iter(), None);
        std::iter::from_fn(move || {
            loop {
                let id = match listed.next() {
                    Some(&id) => id,
                    None => {
                        last = self.lowest_after(last, unmerged?);
                        unmerged.take_if(|_| last.is_none());
                        last?
                    }
                };
                if let Some((item, _)) = self.items.get(id) {
                    return Some((id, item));
                }
            }
        })
    }

    /// For a large or outlying shape: either every id, or the sectors whose lists to merge,
    /// whichever is less work.
    #[inline(never)]
    fn plan(&self, shape: Shape) -> (&[M::Id], Option<Window>) {
        let (layout, aabb) = (self.grid.layout(), shape.aabb().safely_grown(0.0));
        let window = layout.lattice.window(&aabb);
        let population = self.items.len() as u64;
        if layout.bounds().surrounds(&aabb) && window.area() <= population {
            let listed: usize = self.lists(window).map(<[_]>::len).sum();
            // A shape test costs about as much as this many looks at a sector.
            if (listed as u64).saturating_mul(window.area()) <= 16 * population {
                return (&[], Some(window));
            }
        }
        (self.items.by_slot(), None)
    }

    fn lists(&self, window: Window) -> impl Iterator<Item = &[M::Id]> {
        window.coords().map(|coord| &**M::ids(&self.grid[coord])).chain([&*self.everywhere])
    }

    /// One step of a merge that needs no memory.
    #[inline(never)]
    fn lowest_after(&self, last: Option<M::Id>, window: Window) -> Option<M::Id> {
        let next = |ids: &[M::Id]| ids.get(ids.partition_point(|&id| Some(id) <= last)).copied();
        self.lists(window).filter_map(next).min()
    }
}

impl<M: Stamp + fmt::Debug, T: fmt::Debug> fmt::Debug for Stamps<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stamps")
            .field("layout", self.grid.layout())
            .field("reach", &self.reach)
            .field("items", &fmt::from_fn(|f| f.debug_map().entries(self.items.iter()).finish()))
            .finish()
    }
}
