//! Finding the stamped shapes that a body touches, in the order of ids.

use super::sector::StampKey;
use super::store::{Stamp, StampStore, subcell_bit};
use crate::geometry::{Aabb2, Hit, Shape};
use crate::grid::Coord;
use crate::support::sorted_list::{Chunk, SortedList};
use crate::support::work;

/// A shape test costs about as much as this many looks at a sector.
const TEST_COST: u64 = 16;

/// So does a look at a cell outside the layout, which takes a bisection.
const OUTSIDE_CELL_COST: u64 = 16;

impl<K: StampKey, M: Stamp, T> StampStore<K, M, T> {
    /// Tests every item that may touch a shape, once, in the order of ids.
    #[inline(always)]
    pub fn hits(
        &self,
        shape: Shape,
        test: impl Fn(&M, &T) -> Option<f32>,
    ) -> impl Iterator<Item = Hit<K>> {
        let own_subcell = match shape {
            Shape::Sphere(disc) if disc.radius <= self.reach => self.subcells.coord_of(disc.centre),
            _ => None,
        };
        let (listed, rest) = match own_subcell {
            Some(subcell) if !self.has_oversize => {
                let sector =
                    Coord::new(subcell.x >> self.subcell_shift, subcell.y >> self.subcell_shift);
                let index = self.grid.layout.index_unchecked(sector).get();
                if u32::from(self.masks[index]) & subcell_bit(subcell) == 0 {
                    (&[][..], Rest::Nothing)
                } else {
                    match self.list(index) {
                        SortedList::Short(ids) => (&**ids, Rest::Nothing),
                        SortedList::Long(chunks) => (&[][..], Rest::Chunks(chunks)),
                    }
                }
            }
            _ => (&[][..], Rest::Unplanned(shape)),
        };
        StampHits { stamps: self, test, listed: listed.iter(), rest }
    }

    /// For a large or outlying shape.
    #[inline(never)]
    fn plan_search(&self, shape: Shape) -> (&[K], Rest<'_, K>) {
        let (aabb, slots) = (shape.aabb().grown_for_culling(0.0), self.items.by_slot());
        if self.is_worth_merging(&aabb) {
            (&[], Rest::Merge { aabb, last: None })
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
        let area = self.grid.layout.axes.rect(aabb).area();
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

    fn lists(&self, aabb: &Aabb2) -> impl Iterator<Item = &SortedList<K>> {
        let layout = &self.grid.layout;
        let indices = layout.axes.rect(aabb).coords().map(|at| layout.index_unchecked(at).get());
        indices.map(|index| self.list(index)).chain([&self.oversize])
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

/// Where the ids come from that follow those in hand.
enum Rest<'a, K> {
    Nothing,
    /// A search for this shape, which is large or outlying.
    Unplanned(Shape),
    /// What is left of a long list.
    Chunks(&'a [Chunk<K>]),
    /// A merge of the lists under a box, and the last id that it gave.
    Merge {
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
    /// Not inlined, or the compiler prepares the shape test for every body, even with no item near.
    #[inline(never)]
    fn search(&mut self) -> Option<Hit<K>> {
        loop {
            work::add(1);
            let id = match (self.listed.next(), &mut self.rest) {
                (Some(&id), _) => id,
                (None, Rest::Nothing) => return None,
                (None, &mut Rest::Unplanned(shape)) => {
                    let (listed, rest) = self.stamps.plan_search(shape);
                    (self.listed, self.rest) = (listed.iter(), rest);
                    continue;
                }
                (None, Rest::Chunks(chunks)) => {
                    self.listed = chunks.split_off_first()?.iter();
                    continue;
                }
                (None, Rest::Merge { aabb, last }) => {
                    *last.insert(self.stamps.lowest_after(*last, aabb)?)
                }
                (None, Rest::Everything { from }) => self.stamps.items.next_from(from)?,
            };
            if let Some(distance) =
                self.stamps.items.get(id).and_then(|(item, payload)| (self.test)(item, payload))
            {
                return Some(Hit { id, distance });
            }
        }
    }
}
