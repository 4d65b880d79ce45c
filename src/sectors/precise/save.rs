//! Saving the precise layers.

use super::members::Seat;
use super::{BodyId, OpenGrid, PreciseGrid};
use crate::sectors::exact::TierKey;
use crate::support::handles::SavedHandles;
use crate::support::save::{Exact, Version, save_through};
use crate::{Body, Error, Layout};
use serde::{Deserialize, Serialize};

/// `E` is the layout, or for an open world the size of its sectors.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<E, T> {
    version: Version,
    sectors: E,
    bodies: SavedHandles<BodyId, (Body, Seat, T)>,
    /// The largest radius that each tier has held since it was last empty. It decides how far a
    /// query looks, and with that the order of its answers.
    reaches: Exact<[f32; TierKey::COUNT]>,
}

save_through!(T [T] PreciseGrid<T> as Saved<Layout, T>);
save_through!(T [T] OpenGrid<T> as Saved<Exact<[f32; 2]>, T>);

impl<T, const OPEN: bool> PreciseGrid<T, OPEN> {
    fn save_with<E>(&self, sectors: E) -> Saved<E, &T> {
        let bodies = self
            .payloads
            .save(|id, payload| (self.members.get(id), self.members.seat(id), payload));
        Saved { version: Version, sectors, bodies, reaches: Exact(self.members.reaches()) }
    }
}

impl<T> PreciseGrid<T> {
    fn save(&self) -> Saved<Layout, &T> {
        self.save_with(self.layout())
    }
}

impl<T> OpenGrid<T> {
    fn save(&self) -> Saved<Exact<[f32; 2]>, &T> {
        self.save_with(Exact(self.grid().sector_size()))
    }
}

impl<E, T> Saved<E, T> {
    fn load_into<const OPEN: bool>(
        self,
        mut layer: PreciseGrid<T, OPEN>,
    ) -> Result<PreciseGrid<T, OPEN>, Error> {
        let mut bodies = Vec::new();
        layer.payloads = self.bodies.load(|id, (body, seat, payload)| {
            bodies.push((id, body, seat));
            body.check().map(|()| payload)
        })?;
        layer.members.restore(bodies, self.reaches.0).map(|()| layer)
    }
}

impl<T> Saved<Layout, T> {
    fn load(self) -> Result<PreciseGrid<T>, Error> {
        let empty = PreciseGrid::new(self.sectors);
        self.load_into(empty)
    }
}

impl<T> Saved<Exact<[f32; 2]>, T> {
    fn load(self) -> Result<OpenGrid<T>, Error> {
        let empty = OpenGrid::with_sector_size(self.sectors)?;
        self.load_into(empty)
    }
}
