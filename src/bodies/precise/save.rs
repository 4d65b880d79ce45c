//! Saving the precise layers. Besides the bodies, a save holds what decides the order of unsorted
//! answers, so that a loaded game goes on as one that kept running.

use super::membership::Membership;
use super::precise_grid::{OpenGrid, PreciseGrid};
use crate::bodies::index::{BodyId, BoundedOrOpen, LevelKey};
use crate::error::Error;
use crate::geometry::Body;
use crate::grid::{Axes, Layout};
use crate::support::arena::{SavedArena, slot};
use crate::support::float::{greater, lesser};
use crate::support::save::{Exact, Version, charge, require, save_fields, save_through};

/// `E` is the layout, or for an open world the size of its sectors.
struct SavedPrecise<E, T> {
    version: Version,
    sectors: E,
    bodies: SavedArena<BodyId, (Body, SavedOrder, T)>,
    /// By [`saved_level`], the largest radius that a level has held since it was last empty. It
    /// decides how far a query looks, and with that the order of its answers.
    reaches: Exact<[f32; SAVED_LEVELS]>,
}

save_fields!(E, T [E, T] SavedPrecise<E, T> as "Saved" {
    "version" => version,
    "sectors" => sectors,
    "bodies" => bodies,
    "reaches" => reaches,
});

/// Three sort keys for a body: of its sector among an open world's, of itself in its sector, and of
/// itself in its level's cell. Any numbers give some order, so they need no validation.
type SavedOrder = [u32; 3];

const SAVED_LEVELS: usize = 16;

/// A body's size level as format 1 defines it, whatever levels the index has: eight classes, of
/// which the first ends at half a sector and each next at four times that, and eight more for
/// bodies that are in no sector.
#[inline]
fn saved_level(body: &Body, sectors: &Axes) -> usize {
    let (mut class, mut largest) = (0, lesser(sectors.x.size, sectors.y.size) * 0.5);
    while body.radius > largest && class < 7 {
        (class, largest) = (class + 1, largest * 4.0);
    }
    if sectors.contains(body.position) { class } else { 8 + class }
}

save_through!(T [T] PreciseGrid<T> as SavedPrecise<Layout, T>);
save_through!(T [T] OpenGrid<T> as SavedPrecise<Exact<[f32; 2]>, T>);

impl<T> PreciseGrid<T> {
    fn save(&self) -> SavedPrecise<Layout, &T> {
        self.save_with(self.layout())
    }
}

impl<T> OpenGrid<T> {
    fn save(&self) -> SavedPrecise<Exact<[f32; 2]>, &T> {
        self.save_with(Exact(self.grid().sector_size()))
    }
}

impl<T, const OPEN: bool> PreciseGrid<T, OPEN> {
    fn save_with<E>(&self, sectors: E) -> SavedPrecise<E, &T> {
        let (members, mut reaches) = (&self.members, [0.0; SAVED_LEVELS]);
        for (_, body, _) in self.iter() {
            let level = saved_level(&body, members.sectors.axes());
            let widest = Body {
                radius: members.summary.levels[members.level_of(&body).0].max_radius,
                ..body
            };
            let fits = saved_level(&widest, members.sectors.axes()) == level;
            reaches[level] =
                greater(if fits { widest.radius } else { body.radius }, reaches[level]);
        }
        let bodies =
            self.payloads.save(|id, payload| (members.get(id), members.saved_order(id), payload));
        SavedPrecise { version: Version, sectors, bodies, reaches: Exact(reaches) }
    }
}

impl<T> SavedPrecise<Layout, T> {
    fn load(self) -> Result<PreciseGrid<T>, Error> {
        // A cache line for each sector, and the tables and trees of the levels.
        charge(|| 160 * self.sectors.sector_count() as u64)?;
        let empty = PreciseGrid::new(self.sectors);
        self.load_into(empty)
    }
}

impl<T> SavedPrecise<Exact<[f32; 2]>, T> {
    fn load(self) -> Result<OpenGrid<T>, Error> {
        let empty = OpenGrid::with_sector_size(self.sectors)?;
        self.load_into(empty)
    }
}

impl<E, T> SavedPrecise<E, T> {
    fn load_into<const OPEN: bool>(
        self,
        mut layer: PreciseGrid<T, OPEN>,
    ) -> Result<PreciseGrid<T, OPEN>, Error> {
        let mut bodies = Vec::new();
        layer.payloads = self.bodies.load(|id, (body, order, payload)| {
            bodies.push((id, body, order));
            body.check().map(|()| payload)
        })?;
        layer.members.restore(bodies, &self.reaches.0)?;
        layer.members.review_groups(layer.payloads.live());
        Ok(layer)
    }
}

impl Membership {
    #[inline]
    fn saved_order(&self, id: BodyId) -> SavedOrder {
        let (body, slot) = (self.get(id), slot(id) as usize);
        let sector = match (&self.lists, self.sectors.coord_of(body.position)) {
            (BoundedOrOpen::Open(grid), Some(coord)) => {
                grid.iteration_index(coord).unwrap_or(0) as u32
            }
            _ => 0,
        };
        let in_sector = match self.sectors.coord_of(body.position) {
            Some(_) => self.bodies.base.rank(self.bodies.place_in_base(slot as u32)),
            None => 0,
        };
        let in_level = match self.level_of(&body) {
            LevelKey::BASE => 0,
            key => self.bodies.levels[key.0].rank(self.bodies.other_places[slot].1),
        };
        [sector, in_sector, in_level]
    }

    /// Fills an empty one. The bodies come in the order of their ids.
    #[inline]
    fn restore(
        &mut self,
        bodies: Vec<(BodyId, Body, SavedOrder)>,
        reaches: &[f32; SAVED_LEVELS],
    ) -> Result<(), Error> {
        let sorted_by = |key: fn(SavedOrder) -> [u32; 3]| {
            let mut sorted: Vec<_> =
                bodies.iter().enumerate().map(|(at, body)| (key(body.2), at)).collect();
            sorted.sort_unstable();
            sorted
        };
        for (_, at) in sorted_by(|[sector, in_sector, _]| [sector, in_sector, 0]) {
            self.insert(bodies[at].0, bodies[at].1);
        }
        // The other levels' cells have an order of their own, so empty them and fill them again.
        let in_levels = sorted_by(|[sector, in_sector, in_level]| [in_level, sector, in_sector]);
        for is_leaving in [true, false] {
            for &(_, at) in &in_levels {
                let (id, body, _) = &bodies[at];
                let key = self.level_of(body);
                let cell = Some(self.cell_and_leaf(key, body).0);
                self.change_cell(
                    *id,
                    key,
                    if is_leaving { [cell, None] } else { [None, cell] },
                    body,
                );
            }
        }
        for (_, body, _) in &bodies {
            let level = saved_level(body, self.sectors.axes());
            let widest = Body { radius: reaches[level], ..*body };
            let fits = widest.is_valid()
                && widest.radius >= body.radius
                && saved_level(&widest, self.sectors.axes()) == level;
            require(fits, "a size level's reach does not fit its bodies")?;
            let key = self.level_of(body);
            if self.level_of(&widest) == key {
                self.widen_level(key, &widest);
            }
        }
        Ok(())
    }
}
