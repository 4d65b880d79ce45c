//! Saving rays, hazards and zones. A load stamps them again.

use super::hazards::{Hazard, HazardGrid, HazardId};
use super::rays::{Ground, RayGrid, RayId, StoredRay};
use super::store::{Stamp, StampStore};
use super::zones::{StoredZone, Zone, ZoneGrid, ZoneId};
use crate::error::Error;
use crate::geometry::Ray;
use crate::grid::Layout;
use crate::support::arena::SavedArena;
use crate::support::save::{
    Exact, SavedPairs, Version, charge, require, save_fields, save_through,
};

/// A list and a mask.
const SECTOR_BYTES: u64 = 40;

/// An id in a list that may be half empty, and the buffers that the list has outgrown.
const LISTING_BYTES: u64 = 32;

struct SavedStore<K, S, T> {
    layout: Layout,
    reach: Exact<f32>,
    items: SavedArena<K, (S, T)>,
}

save_fields!(K, S, T [K, S, T] SavedStore<K, S, T> as "SavedStamps" {
    "layout" => layout,
    "reach" => reach,
    "items" => items,
});

impl<M: Stamp, T> StampStore<M, T> {
    fn save<S>(&self, save: impl Fn(&M) -> S) -> SavedStore<M::Id, S, &T> {
        let items = self.items.save(|_, (item, payload)| (save(item), payload));
        SavedStore { layout: self.grid.layout(), reach: Exact(self.reach), items }
    }
}

impl<K: slotmap::Key, S, T> SavedStore<K, S, T> {
    fn load<M: Stamp<Id = K>>(
        self,
        load: impl Fn(S) -> Result<M, Error>,
    ) -> Result<StampStore<M, T>, Error> {
        charge(|| SECTOR_BYTES * self.layout.sector_count() as u64)?;
        let mut store = StampStore::new("the layer", self.layout, self.reach.0)?;
        store.items = self.items.load(|id, (saved, payload)| {
            let item = load(saved)?;
            charge(|| LISTING_BYTES * store.count_sectors(item).unwrap_or(0))?;
            store.stamp(id, item);
            Ok((item, payload))
        })?;
        Ok(store)
    }
}

struct SavedRays<T, const N: usize> {
    version: Version,
    ground: Ground,
    rays: SavedStore<RayId, Ray<N>, T>,
}

save_fields!(T [T, const N: usize] SavedRays<T, N> as "Saved" {
    "version" => version,
    "ground" => ground,
    "rays" => rays,
});

save_through!(T [T, const N: usize] RayGrid<T, N> as SavedRays<T, N>);

impl<T, const N: usize> RayGrid<T, N> {
    fn save(&self) -> SavedRays<&T, N> {
        SavedRays {
            version: Version,
            ground: self.ground,
            rays: self.stamps.save(|stored| stored.ray),
        }
    }
}

impl<T, const N: usize> SavedRays<T, N> {
    fn load(self) -> Result<RayGrid<T, N>, Error> {
        let ground = if N == 2 { Ground::XY } else { self.ground };
        Ok(RayGrid { stamps: self.rays.load(|ray| StoredRay::new(ray, ground))?, ground })
    }
}

struct SavedHazards<T> {
    version: Version,
    hazards: SavedStore<HazardId, Hazard, T>,
}

save_fields!(T [T] SavedHazards<T> as "Saved" { "version" => version, "hazards" => hazards });

save_through!(T [T] HazardGrid<T> as SavedHazards<T>);

impl<T> HazardGrid<T> {
    fn save(&self) -> SavedHazards<&T> {
        SavedHazards { version: Version, hazards: self.stamps.save(|&hazard| hazard) }
    }
}

impl<T> SavedHazards<T> {
    fn load(self) -> Result<HazardGrid<T>, Error> {
        Ok(HazardGrid { stamps: self.hazards.load(Hazard::checked)? })
    }
}

struct SavedZones<T, B> {
    version: Version,
    /// Each with its half size.
    zones: SavedStore<ZoneId, (Zone, Exact<[f32; 2]>), T>,
    visits: SavedPairs<(ZoneId, B)>,
}

save_fields!(T, B [T, B] SavedZones<T, B> as "Saved" {
    "version" => version,
    "zones" => zones,
    "visits" => visits,
});

save_through!(T, B [T, B: Copy + Ord] ZoneGrid<T, B> as SavedZones<T, B>);

impl<T, B: Copy + Ord> ZoneGrid<T, B> {
    fn save(&self) -> SavedZones<&T, B> {
        let zones = self.stamps.save(|stored| (stored.zone, Exact(stored.half_size)));
        SavedZones { version: Version, zones, visits: self.visits.save() }
    }
}

impl<T, B: Copy + Ord> SavedZones<T, B> {
    fn load(self) -> Result<ZoneGrid<T, B>, Error> {
        let stamps = self.zones.load(|(zone, Exact(half_size))| {
            require(
                half_size.iter().all(|half| (0.0..=2e18).contains(half)),
                "a zone has a bad size",
            )?;
            Ok(StoredZone { half_size, ..StoredZone::new(zone)? })
        })?;
        let visits = self.visits.load(|&visit| visit, |_| true)?;
        Ok(ZoneGrid { stamps, visits, found: Vec::new() })
    }
}
