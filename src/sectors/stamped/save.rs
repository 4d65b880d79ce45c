//! Saving stamps, rays and hazards, and what zones share with them. A load stamps them again.

use super::hazards::{Hazard, HazardGrid, HazardId, Timer};
use super::outline::{Outline, Placed};
use super::rays::{Ground, RayGrid, RayId, StoredRay};
use super::sector::StampKey;
use super::stamp::Stamp;
use super::stamp_grid::{StampGrid, StampId};
use super::store::{StampStore, cells_of_levels};
use crate::error::Error;
use crate::geometry::{AnyArea, Area, Disc, Ray};
use crate::grid::Layout;
use crate::support::arena::SavedArena;
use crate::support::save::{Exact, Format, Version, charge, require, save_fields, save_through};
use std::sync::Arc;

/// A list and a mask.
const CELL_BYTES: u64 = 40;

/// An id in a list that may be half empty, and the buffers that the list has outgrown.
const LISTING_BYTES: u64 = 32;

pub(super) struct SavedStore<K, S, T> {
    layout: Layout,
    reach: Exact<f32>,
    items: SavedArena<K, (S, T)>,
}

save_fields!(K, S, T [K, S, T] SavedStore<K, S, T> as "SavedStamps" {
    "layout" => layout,
    "reach" => reach,
    "items" => items,
});

impl<K: StampKey, M, T> StampStore<K, M, T> {
    pub(super) fn save<'a, S, P>(
        &'a self,
        save: impl Fn(&'a M, &'a T) -> (S, P),
    ) -> SavedStore<K, S, P> {
        let items = self.items.save(|_, (item, payload)| save(item, payload));
        SavedStore { layout: self.layout(), reach: Exact(self.reach), items }
    }
}

impl<K: StampKey, S, P> SavedStore<K, S, P> {
    fn load<M: Stamp, T>(
        self,
        mut load: impl FnMut(K, S, P) -> Result<(M, T), Error>,
    ) -> Result<StampStore<K, M, T>, Error> {
        let cells = cells_of_levels(self.layout).map(|cells| cells.sector_count() as u64);
        charge(|| CELL_BYTES * cells.sum::<u64>())?;
        let mut store = StampStore::new("the layer", self.layout, self.reach.0)?;
        store.items = self.items.load(|id, (saved, payload)| {
            let (item, payload) = load(id, saved, payload)?;
            charge(|| LISTING_BYTES * store.count_cells(&item))?;
            store.stamp(id, &item);
            Ok((item, payload))
        })?;
        Ok(store)
    }
}

struct SavedStamps<A, T> {
    version: Version,
    stamps: SavedStore<StampId, A, T>,
}

save_fields!(A, T [A, T] SavedStamps<A, T> as "Saved" { "version" => version, "stamps" => stamps });

save_through!(A, T [A: Area + Clone, T] StampGrid<A, T> as SavedStamps<A, T>);

impl<A, T> StampGrid<A, T> {
    fn save(&self) -> SavedStamps<&A, &T> {
        SavedStamps { version: Version, stamps: self.store.save(|area, payload| (area, payload)) }
    }
}

impl<A: Area + Clone, T> SavedStamps<A, T> {
    fn load(self) -> Result<StampGrid<A, T>, Error> {
        let store = self.stamps.load(|_, area, payload| area.check().map(|()| (area, payload)))?;
        Ok(StampGrid { store })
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
            rays: self.stamps.save(|stored, payload| (stored.ray, payload)),
        }
    }
}

impl<T, const N: usize> SavedRays<T, N> {
    fn load(self) -> Result<RayGrid<T, N>, Error> {
        let ground = if N == 2 { Ground::XY } else { self.ground };
        let stamps =
            self.rays.load(|_, ray, payload| Ok((StoredRay::new(ray, ground)?, payload)))?;
        Ok(RayGrid { stamps, ground })
    }
}

/// The areas that are more than a disc or box, each as it was given and with where it has been
/// moved to, sorted by id. Format 2 added them, and they stand in place of those items' shapes.
pub(super) type SavedAreas<K> = Vec<(K, AnyArea, Option<Exact<[f32; 2]>>)>;

impl Outline {
    /// What is saved as its item's shape: a point, if it is among the areas.
    pub(super) fn saved(&self) -> Self {
        match self {
            Self::Shape(shape) => Self::Shape(*shape),
            Self::Placed(_) => Self::Shape(Disc::new([0.0; 2], 0.0).into()),
        }
    }
}

/// Takes each item's outline, in the order of ids.
pub(super) fn save_areas<'a, K>(
    outlines: impl Iterator<Item = (K, &'a Outline)>,
) -> Option<SavedAreas<K>> {
    let areas = outlines.filter_map(|(id, outline)| match outline {
        Outline::Shape(_) => None,
        Outline::Placed(placed) => Some((id, placed.given, placed.moved_to.map(Exact))),
    });
    Some(areas.collect()).filter(|areas: &Vec<_>| !areas.is_empty())
}

impl<K: StampKey, S, P> SavedStore<K, S, P> {
    /// `area_of` gives the area that an item was saved with, and `load` gets its true outline.
    pub(super) fn load_with_areas<M: Stamp, T>(
        self,
        areas: Option<SavedAreas<K>>,
        area_of: impl Fn(&S) -> AnyArea,
        load: impl Fn(Outline, S, P) -> Result<(M, T), Error>,
    ) -> Result<StampStore<K, M, T>, Error> {
        let mut areas = areas.unwrap_or_default().into_iter().peekable();
        let store = self.load(|id, saved, payload| {
            let outline = match areas.next_if(|&(other, ..)| other == id) {
                None => Outline::checked(&area_of(&saved), "area")?,
                Some((_, given, centre)) => {
                    given.check()?;
                    Outline::Placed(Arc::new(Placed::new(given, centre.map(Into::into))))
                }
            };
            outline.check()?;
            load(outline, saved, payload)
        })?;
        require(areas.next().is_none(), "an area belongs to nothing").map(|()| store)
    }
}

struct SavedHazards<T> {
    version: Format<2>,
    hazards: SavedStore<HazardId, Hazard, T>,
    areas: Option<SavedAreas<HazardId>>,
}

save_fields!(T [T] SavedHazards<T> as "Saved" {
    "version" => version,
    "hazards" => hazards,
    "areas" => areas,
} counts [2, 3]);

save_through!(T [T] HazardGrid<T> as SavedHazards<T>);

impl<T> HazardGrid<T> {
    fn save(&self) -> SavedHazards<&T> {
        let areas = save_areas(self.stamps.iter().map(|(id, outline, _)| (id, outline)));
        let hazards = self
            .stamps
            .store
            .save(|outline, (timer, payload)| (Hazard::join(&outline.saved(), *timer), payload));
        SavedHazards { version: Format::NEWEST, hazards, areas }
    }
}

impl<T> SavedHazards<T> {
    fn load(self) -> Result<HazardGrid<T>, Error> {
        let load = |outline: Outline, hazard: Hazard, payload: T| {
            Ok((outline, (Timer::new(hazard.fuse(), hazard.active_ticks())?, payload)))
        };
        let store = self.hazards.load_with_areas(self.areas, Hazard::area, load)?;
        Ok(HazardGrid { stamps: StampGrid { store }, spare: None })
    }
}
