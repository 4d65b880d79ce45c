//! Queries over every shelf, checked against the proxies as they are now.

use super::beam::Beam;
use super::finder::{Best, Cursor, Found, Progress, widened};
use super::march::March;
use super::records::Records;
use super::set::Set;
use super::shelf::Shelf;
use super::store::Store;
use crate::geometry::{Path, Rounded};
use crate::support::order::take_least;
use crate::support::simd::MAX_LANES;
use crate::{Aabb, Groups, Hit, Ray, Shape};
use std::iter::from_fn;

/// Which of a shelf's finds count.
#[derive(Clone, Copy)]
struct Wanted<'a, const N: usize> {
    records: &'a Records<N>,
    shelf: &'a Shelf<N>,
    /// `None` if every member of the set is in one of them.
    groups: Option<Groups>,
}

impl<'a, const N: usize> Wanted<'a, N> {
    #[inline(always)]
    fn new(records: &'a Records<N>, (set, shelf): (&Set<N>, &'a Shelf<N>), groups: Groups) -> Self {
        let is_everyone = set.all_in.intersects(groups);
        Self { records, shelf, groups: (!is_everyone).then_some(groups) }
    }

    /// It reads only the records that could say no, since each read may miss the cache.
    #[inline(always)]
    fn includes(&self, slot: u32) -> bool {
        let Self { records, shelf, groups } = self;
        (shelf.len == shelf.slots.len() || records.places[slot as usize].home == shelf.home)
            && groups.is_none_or(|groups| records.filters[slot as usize].groups.intersects(groups))
    }

    #[inline(always)]
    fn cast(&self, slot: u32, path: &Path<N>, beam: &Beam<N>, limit: f32) -> Option<f32> {
        let aabb = self.records.boxes[slot as usize];
        beam.span(&aabb, limit).filter(|_| self.includes(slot))?;
        path.cast(aabb.into())
    }
}

impl<const N: usize> Store<N> {
    #[inline(always)]
    pub fn touching(
        &self,
        shape: Shape<N>,
        groups: Groups,
        only_fixed: bool,
    ) -> impl Iterator<Item = u32> {
        let shape = Rounded::from(shape);
        let shelves = self.shelves(if shape.has_points() { groups } else { Groups::NONE });
        let mut shelves = shelves.filter(move |(set, _)| set.filter.is_fixed || !only_fixed);
        // Finite, so that no test meets infinity less infinity.
        let Aabb { min, max } = shape.aabb();
        let [min, max] = [min, max].map(|corner| corner.map(|x| x.clamp(f32::MIN, f32::MAX)));
        let (mut paused, mut found, mut next) = (None, Found::new(), 0);
        from_fn(move || {
            while next == found.len {
                let (wanted, mut cursor) = match paused.take() {
                    Some(paused) => paused,
                    None => {
                        (Wanted::new(&self.records, shelves.next()?, groups), Cursor::default())
                    }
                };
                next = 0;
                if refill(wanted, &shape, &Aabb { min, max }, &mut cursor, &mut found)
                    == Progress::Paused
                {
                    paused = Some((wanted, cursor));
                }
            }
            next += 1;
            Some(found.slots[next - 1])
        })
    }

    pub fn hits(
        &self,
        ray: &Ray<N>,
        groups: Groups,
    ) -> impl Iterator<Item = Hit<u32>> + use<'_, N> {
        Path::new(ray).into_iter().flat_map(move |path| {
            let beam = Beam::new(&path);
            self.shelves(groups).flat_map(move |shelf| {
                let wanted = Wanted::new(&self.records, shelf, groups);
                let mut march = March::new(wanted.shelf, &beam, path.length);
                let (mut found, mut next) = (Found::new(), 0);
                from_fn(move || {
                    let march = march.as_mut()?;
                    loop {
                        while next >= found.len {
                            next = 0;
                            march.advance(path.length, &mut found).then_some(())?;
                        }
                        next += 1;
                        let id = found.slots[next - 1];
                        let distance = wanted.cast(id, &path, &beam, path.length);
                        if let Some(distance) = distance.filter(|&distance| march.owns(distance)) {
                            return Some(Hit { id, distance });
                        }
                    }
                })
            })
        })
    }

    pub fn first_hit(
        &self,
        ray: &Ray<N>,
        groups: Groups,
        accept: &mut dyn FnMut(u32) -> bool,
    ) -> Option<Hit<u32>> {
        let path = Path::new(ray)?;
        let (beam, mut found) = (Beam::new(&path), Found::new());
        let mut best = Hit { id: u32::MAX, distance: path.length };
        let mut consider = |best: &mut Hit<u32>, id: u32, distance: Option<f32>| {
            let beats = |&distance: &f32| (distance, id) < (best.distance, best.id);
            if let Some(distance) = distance.filter(beats).filter(|_| accept(id)) {
                *best = Hit { id, distance };
            }
            best.distance
        };
        for shelf in self.shelves(groups) {
            let wanted = Wanted::new(&self.records, shelf, groups);
            let (shelf, limit) = (wanted.shelf, best.distance);
            let judge = &mut |id| {
                let distance = wanted.cast(id, &path, &beam, best.distance);
                consider(&mut best, id, distance)
            };
            let wide = beam.widened(shelf.drift);
            if shelf.finder().is_some_and(|finder| finder.cast(&wide, &mut Best { limit, judge })) {
                continue;
            }
            let Some(mut march) = March::new(shelf, &beam, limit) else { continue };
            while march.advance(best.distance, &mut found) {
                // The boxes are fetched side by side, and then tried from the nearest on.
                let (slots, mut entries) = (found.take(), [0.0; Found::ROOM + MAX_LANES]);
                for (entry, &id) in entries.iter_mut().zip(slots) {
                    *entry = beam.entry(&self.records.boxes[id as usize], best.distance);
                }
                let entries = &mut entries[..slots.len()];
                while let Some((place, _)) = take_least(entries, best.distance) {
                    let id = slots[place];
                    let distance = wanted
                        .includes(id)
                        .then(|| path.cast(self.records.boxes[id as usize].into()))
                        .flatten();
                    consider(&mut best, id, distance.filter(|&distance| march.owns(distance)));
                }
            }
        }
        (best.id != u32::MAX).then_some(best)
    }
}

/// Replaces `found` with more of a shelf's proxies that touch a shape, whose box is `aabb`.
#[inline(never)]
fn refill<const N: usize>(
    wanted: Wanted<N>,
    shape: &Rounded<N>,
    aabb: &Aabb<N>,
    cursor: &mut Cursor,
    found: &mut Found,
) -> Progress {
    found.len = 0;
    let progress = wanted.shelf.search(&widened(aabb, wanted.shelf.drift), cursor, found);
    let is_fresh = wanted.shelf.drift == 0.0 && wanted.shelf.finder.is_some();
    for place in 0..std::mem::take(&mut found.len) {
        let slot = found.slots[place];
        let core = &wanted.records.boxes[slot as usize];
        let touches = match shape.radius == 0.0 {
            true => is_fresh || super::quads::overlap(core, aabb),
            false => shape.touches(&Rounded { core: *core, radius: 0.0 }),
        };
        found.slots[found.len] = slot;
        found.len += usize::from(touches & wanted.includes(slot));
    }
    progress
}
