//! The store under rays, hazards and zones: each item's id is written into the sectors that it reaches.

use super::suggestion;
use crate::geometry::limits;
use crate::grid::{Cover, Window};
use crate::support::bits::ones;
use crate::support::bytes::bytes;
use crate::support::handles::Handles;
use crate::support::id_list::{IdList, Spares};
use crate::{Coord, Disc, Error, Grid, Hit, LayerStats, Layout, Sector, Shape};
use slotmap::Key;
use std::fmt;

/// Kept sorted, so that answers come in the order of ids whatever the sector size.
pub(super) type Stamped<K> = IdList<K, 3>;

/// A sector that lists what is stamped into it.
pub(super) trait Listing<K>: Sector + Clone {
    fn list(&self) -> &Stamped<K>;

    fn list_mut(&mut self) -> &mut Stamped<K>;
}

/// Declares a layer's public [`Listing`].
macro_rules! stamped_sector {
    ($(#[$doc:meta])* $Sector:ident lists $Id:ty, $many:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $Sector($crate::sectors::stamps::Stamped<$Id>);

        impl $crate::Sector for $Sector {}

        impl $Sector {
            #[doc = concat!("The ", $many, ", in the order of ids.")]
            pub fn ids(&self) -> impl ExactSizeIterator<Item = $Id> + Clone {
                self.0.iter().copied()
            }

            #[doc = concat!("The number of ", $many, ".")]
            pub fn len(&self) -> usize {
                self.0.len()
            }

            #[doc = concat!("Whether there are no ", $many, " here.")]
            pub fn is_empty(&self) -> bool {
                self.0.is_empty()
            }
        }

        impl $crate::sectors::stamps::Listing<$Id> for $Sector {
            #[inline]
            fn list(&self) -> &$crate::sectors::stamps::Stamped<$Id> {
                &self.0
            }

            #[inline]
            fn list_mut(&mut self) -> &mut $crate::sectors::stamps::Stamped<$Id> {
                &mut self.0
            }
        }
    };
}

pub(super) use stamped_sector;

/// Something that can be stamped.
pub(super) trait Stamp: Copy {
    type Id: Key;
    type Sector: Listing<Self::Id>;

    /// Row by row, at least the sectors that own the centre of a body of radius `reach` that the
    /// item touches. Always the same ones.
    fn rows(self, layout: Layout, reach: f32) -> impl Iterator<Item = Window> + Clone;
}

/// [`Stamp::rows`] for a disc or box.
pub(super) fn rows_around(
    shape: Shape,
    layout: Layout,
    reach: f32,
) -> impl Iterator<Item = Window> + Clone {
    let widened = match shape {
        Shape::Aabb(aabb) => aabb.safely_grown(reach).into(),
        Shape::Sphere(disc) => {
            let slack = limits::slack(disc.aabb().magnitude() + reach);
            Disc::new(disc.centre, disc.radius + reach + slack).into()
        }
    };
    Cover::new(layout.lattice, widened).rows()
}

pub(super) struct Stamps<M: Stamp, T> {
    pub grid: Grid<M::Sector>,
    pub items: Handles<M::Id, (M, T)>,
    pub reach: f32,
    /// The layout, with each sector cut into patches: 4 × 4, where the numbers allow it.
    patches: Layout,
    patch_shift: u32,
    /// For each sector, a bit for each patch that an item reaches, or reached. Most bodies look at
    /// nothing else.
    reached: Vec<u16>,
    /// Items that reach too many sectors to be worth stamping. Every query tests them.
    everywhere: Stamped<M::Id>,
    spares: Spares<M::Id>,
}

impl<M: Stamp, T> Stamps<M, T> {
    pub fn new(subject: &'static str, layout: Layout, reach: f32) -> Result<Self, Error> {
        limits::check_extent(subject, "reach", reach)?;
        let (grid, items) = (Grid::new(layout), Handles::new());
        let count = [layout.columns(), layout.rows()];
        let patch_shift = if count.iter().all(|&count| count < 1 << 22) { 2 } else { 0 };
        // Scaling by a power of two is exact, so a patch lies within one sector.
        let size = layout.sector_size().map(|side| side / (1 << patch_shift) as f32);
        Ok(Self {
            grid,
            items,
            reach,
            patches: Layout::unchecked(
                layout.origin(),
                size,
                count.map(|count| count << patch_shift),
            ),
            patch_shift,
            reached: vec![0; layout.sector_count()],
            everywhere: Stamped::default(),
            spares: Spares::new(),
        })
    }

    pub fn insert(&mut self, item: M, payload: T) -> M::Id {
        let id = self.items.insert((item, payload));
        self.stamp(id, item);
        id
    }

    /// Does nothing if the id is stale.
    pub fn replace(&mut self, id: M::Id, item: M) {
        if let Some((old, _)) = self.items.get_mut(id) {
            let old = std::mem::replace(old, item);
            self.erase(id, old);
            self.stamp(id, item);
        }
    }

    fn stamp(&mut self, id: M::Id, item: M) {
        let layout = self.grid.layout();
        // Room for a ray some sectors wide across the whole layout.
        let most = 4096.max(8 * u64::from(layout.columns() + layout.rows()));
        let mut rows = item.rows(layout, self.reach);
        let height = rows.size_hint().1.unwrap_or(0);
        let widest = u64::from(layout.columns());
        if height as u64 * widest > most
            && rows.nth(height / 2).map_or(0, |row| row.area()) * height as u64 > most
        {
            return self.everywhere.insert_sorted(id, &mut self.spares);
        }
        self.each_sector(item, |ids, reached, patches, spares| {
            ids.insert_sorted(id, spares);
            *reached |= patches;
        });
    }

    /// Visits an item's sectors, some more than once, with the bits of its patches there.
    #[inline(always)]
    fn each_sector(
        &mut self,
        item: M,
        visit: impl Fn(&mut Stamped<M::Id>, &mut u16, u16, &mut Spares<M::Id>),
    ) {
        let (layout, shift) = (self.grid.layout(), self.patch_shift);
        for Window { left, right, bottom: y, .. } in item.rows(self.patches, self.reach) {
            for x in (left >> shift)..(right >> shift) + 1 {
                let (first, last) = (left.max(x << shift), right.min(((x + 1) << shift) - 1));
                let patches = 2 * patch_bit(Coord::new(last, y)) - patch_bit(Coord::new(first, y));
                let index = layout.number(Coord::new(x, y >> shift)).get();
                let ids = self.grid.as_mut_slice()[index].list_mut();
                visit(ids, &mut self.reached[index], patches as u16, &mut self.spares);
            }
        }
    }

    pub fn remove(&mut self, id: M::Id) -> Option<T> {
        let (item, payload) = self.items.remove(id)?;
        self.erase(id, item);
        Some(payload)
    }

    fn erase(&mut self, id: M::Id, item: M) {
        if !self.everywhere.remove_sorted(id, &mut self.spares) {
            self.each_sector(item, |ids, reached, _, spares| {
                ids.remove_sorted(id, spares);
                *reached *= u16::from(!ids.is_empty());
            });
        }
    }

    pub fn clear(&mut self) {
        // Walking an item's sectors again costs about as much as reading this many masks.
        if self.items.len() * 1024 < self.reached.len() {
            while self.items.last().and_then(|id| self.remove(id)).is_some() {}
            return;
        }
        for (masks, sectors) in
            self.reached.chunks_mut(64).zip(self.grid.as_mut_slice().chunks_mut(64))
        {
            let used = masks.iter().rev().fold(0, |used, &mask| used << 1 | u64::from(mask != 0));
            ones(used).for_each(|place| sectors[place].list_mut().clear(&mut self.spares));
            masks.fill(0);
        }
        self.everywhere.clear(&mut self.spares);
        while self.items.last().and_then(|id| self.items.remove(id)).is_some() {}
    }

    /// `width` says how large a sector suits an item.
    pub fn stats(&self, width: impl Fn(&M) -> f32) -> LayerStats {
        let (layout, items) = (&self.grid.layout, self.items.iter().map(|(_, (item, _))| item));
        let mut lists = self.everywhere.bytes() + self.spares.bytes();
        let stats = self.grid.stats(|sector| {
            lists += sector.list().bytes();
            sector.list().len()
        });
        let is_outside = |item: &&M| item.rows(*layout, self.reach).all(|row| row.area() == 0);
        LayerStats {
            items: self.items.len(),
            outside: items.clone().filter(is_outside).count(),
            bytes: stats.bytes + lists + self.items.bytes() + bytes(&self.reached),
            suggested_sector_size: suggestion::for_stamps(layout, self.reach, items.map(width)),
            ..stats
        }
    }

    /// Tests every item that may touch a shape, once, in the order of ids.
    #[inline(always)]
    pub fn hits(
        &self,
        shape: Shape,
        test: impl Fn(&M) -> Option<f32>,
    ) -> impl Iterator<Item = Hit<M::Id>> {
        let own_patch = match shape {
            Shape::Sphere(disc) if disc.radius <= self.reach => self.patches.coord_of(disc.centre),
            _ => None,
        };
        let (listed, merges) = match own_patch {
            Some(patch) if self.everywhere.is_empty() => {
                let sector = Coord::new(patch.x >> self.patch_shift, patch.y >> self.patch_shift);
                let index = self.grid.layout.number(sector).get();
                let is_reached = u32::from(self.reached[index]) & patch_bit(patch) != 0;
                (if is_reached { &**self.grid.as_slice()[index].list() } else { &[] }, false)
            }
            _ if self.is_worth_merging(shape) => (&[][..], true),
            _ => (self.items.by_slot(), false),
        };
        Hits { stamps: self, test, listed: listed.iter(), shape, merges, last: None }
    }

    /// For a large or outlying shape: whether its sectors' lists are less work than every item.
    #[inline(never)]
    fn is_worth_merging(&self, shape: Shape) -> bool {
        let (area, population) = (self.window(shape).area(), self.items.len() as u64);
        let listed = || self.lists(self.window(shape)).map(|ids| ids.len() as u64).sum::<u64>();
        self.grid.layout.bounds().surrounds(&shape.aabb().safely_grown(0.0))
            && area <= population
            // A shape test costs about as much as this many looks at a sector.
            && listed().saturating_mul(area) <= 16 * population
    }

    fn window(&self, shape: Shape) -> Window {
        self.grid.layout.lattice.window(&shape.aabb().safely_grown(0.0))
    }

    fn lists(&self, window: Window) -> impl Iterator<Item = &[M::Id]> {
        window.coords().map(|coord| &**self.grid[coord].list()).chain([&*self.everywhere])
    }

    /// One step of a merge that needs no memory.
    #[inline(never)]
    fn lowest_after(&self, last: Option<M::Id>, shape: Shape) -> Option<M::Id> {
        let next = |ids: &[M::Id]| ids.get(ids.partition_point(|&id| Some(id) <= last)).copied();
        self.lists(self.window(shape)).filter_map(next).min()
    }
}

impl<M: Stamp, T: Clone> Clone for Stamps<M, T> {
    fn clone(&self) -> Self {
        let (grid, items, reached) = (self.grid.clone(), self.items.clone(), self.reached.clone());
        Self {
            grid,
            items,
            reached,
            everywhere: self.everywhere.clone(),
            spares: Spares::new(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        let spares = &mut self.spares;
        self.grid
            .copy_with(&source.grid, |own, other| own.list_mut().copy_from(other.list(), spares));
        self.everywhere.copy_from(&source.everywhere, spares);
        self.reached.clone_from(&source.reached);
        (self.reach, self.patches, self.patch_shift) =
            (source.reach, source.patches, source.patch_shift);
        self.items.clone_from(&source.items);
    }
}

#[inline(always)]
fn patch_bit(patch: Coord) -> u32 {
    1 << ((patch.y & 3) * 4 + (patch.x & 3))
}

struct Hits<'a, M: Stamp, T, F> {
    test: F,
    stamps: &'a Stamps<M, T>,
    listed: std::slice::Iter<'a, M::Id>,
    shape: Shape,
    merges: bool,
    last: Option<M::Id>,
}

impl<M: Stamp, T, F: Fn(&M) -> Option<f32>> Iterator for Hits<'_, M, T, F> {
    type Item = Hit<M::Id>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.listed.len() == 0 && !self.merges { None } else { self.search() }
    }
}

impl<M: Stamp, T, F: Fn(&M) -> Option<f32>> Hits<'_, M, T, F> {
    /// Not inlined, or the compiler prepares the shape test for every body, even with no item near.
    #[inline(never)]
    fn search(&mut self) -> Option<Hit<M::Id>> {
        loop {
            let id = match self.listed.next() {
                Some(&id) => id,
                None if self.merges => {
                    *self.last.insert(self.stamps.lowest_after(self.last, self.shape)?)
                }
                None => return None,
            };
            if let Some(distance) =
                self.stamps.items.get(id).and_then(|(item, _)| (self.test)(item))
            {
                return Some(Hit { id, distance });
            }
        }
    }
}

impl<M: Stamp + fmt::Debug, T: fmt::Debug> fmt::Debug for Stamps<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stamps")
            .field("layout", &self.grid.layout)
            .field("reach", &self.reach)
            .field("items", &fmt::from_fn(|f| f.debug_map().entries(self.items.iter()).finish()))
            .finish()
    }
}

#[cfg(feature = "serde")]
pub(super) use save::SavedStamps;

#[cfg(feature = "serde")]
mod save {
    use super::{Stamp, Stamps};
    use crate::support::handles::SavedHandles;
    use crate::support::save::Exact;
    use crate::{Error, Layout};

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    pub(in crate::sectors) struct SavedStamps<K, S, T> {
        layout: Layout,
        reach: Exact<f32>,
        items: SavedHandles<K, (S, T)>,
    }

    impl<M: Stamp, T> Stamps<M, T> {
        pub fn save<S>(&self, save: impl Fn(&M) -> S) -> SavedStamps<M::Id, S, &T> {
            let items = self.items.save(|_, (item, payload)| (save(item), payload));
            SavedStamps { layout: self.grid.layout(), reach: Exact(self.reach), items }
        }
    }

    impl<K: slotmap::Key, S, T> SavedStamps<K, S, T> {
        pub fn load<M: Stamp<Id = K>>(
            self,
            load: impl Fn(S) -> Result<M, Error>,
        ) -> Result<Stamps<M, T>, Error> {
            let mut stamps = Stamps::new("the layer", self.layout, self.reach.0)?;
            stamps.items = self.items.load(|id, (saved, payload)| {
                let item = load(saved)?;
                stamps.stamp(id, item);
                Ok((item, payload))
            })?;
            Ok(stamps)
        }
    }
}
