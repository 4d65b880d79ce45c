//! Finding the stamped shapes that a body touches, in the order of ids.

use super::level::{LEVEL_SHIFT, Level};
use super::merge::Merge;
use super::sector::{StampKey, StampList};
use super::stamp::Stamp;
use super::store::StampStore;
use crate::geometry::{Aabb2, Disc, Hit, Shape};
use crate::grid::{Coord, Locator};
use crate::support::bits::ones;
use crate::support::sorted_list::{Chunk, SortedList};
use crate::support::work;

/// A shape test costs about as much as this many looks at a cell.
const TEST_COST: u64 = 16;

/// So does a look at a cell outside the layout, which takes a bisection.
const OUTSIDE_CELL_COST: u64 = 16;

/// A box over more cells of one level seldom has few enough lists for a [`Merge`].
const FEW_CELLS: u64 = 16;

impl<K: StampKey, M: Stamp, T> StampStore<K, M, T> {
    /// Tests every item that may touch a shape, once, in the order of ids.
    #[inline(always)]
    pub fn hits(
        &self,
        shape: Shape,
        test: impl Fn(&M, &T) -> Option<f32>,
    ) -> impl Iterator<Item = Hit<K>> {
        let lists = match self.own_subcell(shape) {
            Some(subcell) if self.coarse_in_use == 0 => self.fine.list_at(subcell).into(),
            Some(subcell) => self.lists_of_all_levels(subcell),
            None => Lists::Several,
        };
        let (listed, rest) = match lists {
            Lists::None => (&[][..], Rest::Nothing),
            Lists::One(SortedList::Short(ids)) => (&**ids, Rest::Nothing),
            Lists::One(SortedList::Long(chunks)) => (&[][..], Rest::Chunks(chunks)),
            Lists::Several => (&[][..], Rest::Unplanned(shape)),
        };
        StampHits { stamps: self, test, listed: listed.iter(), rest }
    }

    /// False only if no item touches a disc. `subcells` are those of the fine level.
    #[inline(always)]
    pub fn may_list(&self, disc: Disc, subcells: &Locator) -> bool {
        match subcells.find::<false>(disc.centre).filter(|_| disc.radius <= self.reach) {
            Some(subcell) if self.coarse_in_use == 0 => self.fine.list_at(subcell).is_some(),
            Some(subcell) => self.each_list_at(subcell, |_| None).is_none(),
            None => self.near(disc.into()).next().is_some(),
        }
    }

    /// Every item that may touch a shape, once, in the order of ids.
    #[inline(always)]
    pub fn near(&self, shape: Shape) -> impl Iterator<Item = (K, &M)> {
        let hits = self.hits(shape, |_, _| Some(0.0));
        hits.filter_map(|hit| Some((hit.id, &self.items.get(hit.id)?.0)))
    }

    /// Where a shape finds every item that it touches, if the stamps allow for its size.
    #[inline(always)]
    fn own_subcell(&self, shape: Shape) -> Option<Coord> {
        match shape {
            Shape::Sphere(disc) if disc.radius <= self.reach => {
                self.fine.subcells.coord_of(disc.centre)
            }
            _ => None,
        }
    }

    /// Visits the lists that matter to a subcell of the fine level, until that gives `None`.
    #[inline(always)]
    fn each_list_at<'a>(
        &'a self,
        subcell: Coord,
        mut visit: impl FnMut(&'a StampList<K>) -> Option<()>,
    ) -> Option<()> {
        if !self.fine.is_empty() {
            self.fine.list_at(subcell).map_or(Some(()), &mut visit)?;
        }
        let Coord { x, y } = self.fine.cell_of(subcell);
        for index in ones(self.coarse_in_use.into()) {
            let shift = LEVEL_SHIFT * index as u32;
            let list = self.coarse[index].list_at(Coord::new(x >> shift, y >> shift));
            list.map_or(Some(()), &mut visit)?;
        }
        Some(())
    }

    #[inline(never)]
    fn lists_of_all_levels(&self, subcell: Coord) -> Lists<'_, K> {
        let mut only = None;
        self.each_list_at(subcell, |list| only.replace(list).is_none().then_some(()))
            .map_or(Lists::Several, |()| only.into())
    }

    /// Adds the lists that have every item which a shape may touch. `None` if they are too many.
    #[inline]
    fn add_lists<'a>(&'a self, shape: Shape, merge: &mut Merge<'a, K>) -> Option<()> {
        if let Some(subcell) = self.own_subcell(shape) {
            return self.each_list_at(subcell, |list| merge.add(list));
        }
        let aabb = Some(shape.aabb().grown_for_culling(0.0)).filter(|aabb| self.surrounds(aabb))?;
        let mut add_level = |level: &'a Level<K>| {
            let rect =
                Some(level.cells.axes.rect(&aabb)).filter(|rect| rect.area() <= FEW_CELLS)?;
            work::add(rect.area() as usize);
            for y in rect.bottom..rect.top + 1 {
                for x in rect.left..rect.right + 1 {
                    merge.add(level.list(Coord::new(x, y)))?;
                }
            }
            Some(())
        };
        self.levels_in_use().try_for_each(&mut add_level)
    }

    /// For a large or outlying shape.
    #[inline(never)]
    fn plan_search(&self, shape: Shape) -> (&[K], Rest<'_, K>) {
        let (aabb, slots) = (shape.aabb().grown_for_culling(0.0), self.items.by_slot());
        if self.is_worth_merging(&aabb) {
            (&[], Rest::Under { aabb, last: None })
        } else if slots.len() <= 4 * self.items.len() {
            (slots, Rest::Nothing)
        } else {
            (&[], Rest::Everything { from: 0 })
        }
    }

    /// Whether the lists under a box are less work than every item.
    fn is_worth_merging(&self, aabb: &Aabb2) -> bool {
        let (population, is_inside) = (self.items.len() as u64, self.surrounds(aabb));
        let cells = if is_inside { 0 } else { self.outside.count_cells_under(aabb) };
        let area: u64 = self.levels_in_use().map(|level| level.cells.axes.rect(aabb).area()).sum();
        // Each id that the merge gives takes a look at every list.
        let looks = area.saturating_add(cells.saturating_mul(OUTSIDE_CELL_COST));
        if looks > population || !aabb.overlaps(aabb) {
            return false;
        }
        let most = (TEST_COST * population / looks.max(1)) as usize;
        let mut listed: usize = self.lists(aabb).map(SortedList::len).sum();
        if !is_inside {
            let cells = self.outside.cells_under(aabb);
            listed +=
                cells.flat_map(|cell| self.outside.ids_after(cell, None)).take(most + 1).count();
        }
        work::add(looks as usize + listed.min(most));
        listed <= most
    }

    #[inline]
    pub fn levels_in_use(&self) -> impl Iterator<Item = &Level<K>> {
        let coarse = ones(self.coarse_in_use.into()).map(|index| &self.coarse[index]);
        Some(&self.fine).filter(|fine| !fine.is_empty()).into_iter().chain(coarse)
    }

    fn lists(&self, aabb: &Aabb2) -> impl Iterator<Item = &StampList<K>> {
        self.levels_in_use()
            .flat_map(|level| level.cells.axes.rect(aabb).coords().map(|cell| level.list(cell)))
    }

    /// The next id in a merge of the lists under a box. Searching them all again for each id needs
    /// no memory.
    #[inline(never)]
    fn lowest_after(&self, last: Option<K>, aabb: &Aabb2) -> Option<K> {
        let next = |ids: &SortedList<K>| ids.first_after(|&id| Some(id) <= last);
        let inside = self.lists(aabb).filter_map(next).min();
        if self.surrounds(aabb) {
            return inside;
        }
        let cells = self.outside.cells_under(aabb);
        cells.filter_map(|cell| self.outside.ids_after(cell, last).next()).chain(inside).min()
    }
}

/// The lists that a shape has to search.
enum Lists<'a, K> {
    None,
    One(&'a StampList<K>),
    Several,
}

impl<'a, K> From<Option<&'a StampList<K>>> for Lists<'a, K> {
    #[inline(always)]
    fn from(list: Option<&'a StampList<K>>) -> Self {
        list.map_or(Self::None, Self::One)
    }
}

/// Where the ids come from that follow those in hand.
enum Rest<'a, K> {
    Nothing,
    /// A search for this shape, which one list does not answer.
    Unplanned(Shape),
    /// What is left of a long list.
    Chunks(&'a [Chunk<K>]),
    /// A merge of a few lists.
    Few(Merge<'a, K>),
    /// A merge of the many lists under a box, and the last id that it gave.
    Under {
        aabb: Aabb2,
        last: Option<K>,
    },
    /// Every item from a slot on, where most slots are free.
    Everything {
        from: u32,
    },
}

struct StampHits<'a, K: StampKey, M, T, F> {
    test: F,
    stamps: &'a StampStore<K, M, T>,
    listed: std::slice::Iter<'a, K>,
    rest: Rest<'a, K>,
}

impl<K: StampKey, M: Stamp, T, F: Fn(&M, &T) -> Option<f32>> Iterator
    for StampHits<'_, K, M, T, F>
{
    type Item = Hit<K>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let is_done = self.listed.len() == 0 && matches!(self.rest, Rest::Nothing);
        if is_done { None } else { self.search() }
    }
}

impl<K: StampKey, M: Stamp, T, F: Fn(&M, &T) -> Option<f32>> StampHits<'_, K, M, T, F> {
    /// The next id, once those in hand are used up. It may take more in hand.
    #[inline(never)]
    fn next_of_rest(&mut self) -> Option<K> {
        loop {
            match &mut self.rest {
                Rest::Nothing => return None,
                &mut Rest::Unplanned(shape) => self.plan(shape),
                Rest::Chunks(chunks) => self.listed = chunks.split_off_first()?.iter(),
                Rest::Few(merge) => self.listed = merge.next_run()?.iter(),
                Rest::Under { aabb, last } => {
                    return Some(*last.insert(self.stamps.lowest_after(*last, aabb)?));
                }
                Rest::Everything { from } => return self.stamps.items.next_from(from),
            }
            if let Some(&id) = self.listed.next() {
                return Some(id);
            }
        }
    }

    #[inline(never)]
    fn plan(&mut self, shape: Shape) {
        // The merge is filled in place, since it is large.
        self.rest = Rest::Few(Merge::new());
        if let Rest::Few(merge) = &mut self.rest
            && self.stamps.add_lists(shape, merge).is_none()
        {
            let (listed, rest) = self.stamps.plan_search(shape);
            (self.listed, self.rest) = (listed.iter(), rest);
        }
    }

    /// Not inlined, or the compiler prepares the shape test for every body, even with no item near.
    #[inline(never)]
    fn search(&mut self) -> Option<Hit<K>> {
        loop {
            work::add(1);
            let id = match self.listed.next() {
                Some(&id) => id,
                None if matches!(self.rest, Rest::Nothing) => return None,
                None => self.next_of_rest()?,
            };
            if let Some(distance) =
                self.stamps.items.get(id).and_then(|(item, payload)| (self.test)(item, payload))
            {
                return Some(Hit { id, distance });
            }
        }
    }
}
