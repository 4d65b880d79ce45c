//! Saving stamps, rays, hazards and zones. A load stamps them again.

use super::hazards::{Hazard, HazardGrid, HazardId, Timer};
use super::outline::{Outline, Placed};
use super::rays::{Ground, RayGrid, RayId, StoredRay};
use super::sector::StampKey;
use super::stamp::Stamp;
use super::stamp_grid::{StampGrid, StampId};
use super::store::{StampStore, cells_of_levels};
use super::zones::{Zone, ZoneGrid, ZoneId, ZoneState};
use crate::error::Error;
use crate::geometry::{AnyArea, Area, Disc, Ray, is_valid_point};
use crate::grid::Layout;
use crate::support::arena::SavedArena;
use crate::support::save::{
    Exact, Format, SavedPairs, Version, charge, require, save_fields, save_through,
};
use std::sync::Arc;

/// A list and a mask.
const CELL_BYTES: u64 = 40;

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

impl<K: StampKey, M, T> StampStore<K, M, T> {
    fn save<'a, S, P>(&'a self, save: impl Fn(&'a M, &'a T) -> (S, P)) -> SavedStore<K, S, P> {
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
type SavedAreas<K> = Vec<(K, AnyArea, Option<Exact<[f32; 2]>>)>;

impl Outline {
    /// What is saved as its item's shape: a point, if it is among the areas.
    fn saved(&self) -> Self {
        match self {
            Self::Shape(shape) => Self::Shape(*shape),
            Self::Placed(_) => Self::Shape(Disc::new([0.0; 2], 0.0).into()),
        }
    }
}

impl<K: StampKey, T> StampGrid<Outline, T, K> {
    fn save_areas(&self) -> Option<SavedAreas<K>> {
        let areas = self.iter().filter_map(|(id, outline, _)| match outline {
            Outline::Shape(_) => None,
            Outline::Placed(placed) => Some((id, placed.given, placed.moved_to.map(Exact))),
        });
        Some(areas.collect()).filter(|areas: &Vec<_>| !areas.is_empty())
    }
}

impl<K: StampKey, S, P> SavedStore<K, S, P> {
    /// `split` gives an item's area, and whatever else the layer keeps of it.
    fn load_with_areas<R>(
        self,
        areas: Option<SavedAreas<K>>,
        split: impl Fn(S) -> Result<(AnyArea, R), Error>,
    ) -> Result<StampGrid<Outline, (R, P), K>, Error> {
        let mut areas = areas.unwrap_or_default().into_iter().peekable();
        let store = self.load(|id, saved, payload| {
            let (area, rest) = split(saved)?;
            let outline = match areas.next_if(|&(other, ..)| other == id) {
                None => Outline::checked(&area, "area")?,
                Some((_, given, centre)) => {
                    given.check()?;
                    Outline::Placed(Arc::new(Placed::new(given, centre.map(Into::into))))
                }
            };
            outline.check().map(|()| (outline, (rest, payload)))
        })?;
        require(areas.next().is_none(), "an area belongs to nothing").map(|()| StampGrid { store })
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
        let areas = self.stamps.save_areas();
        let hazards = self
            .stamps
            .store
            .save(|outline, (timer, payload)| (Hazard::join(&outline.saved(), *timer), payload));
        SavedHazards { version: Format::NEWEST, hazards, areas }
    }
}

impl<T> SavedHazards<T> {
    fn load(self) -> Result<HazardGrid<T>, Error> {
        let split =
            |hazard: Hazard| Ok((hazard.area(), Timer::new(hazard.fuse(), hazard.active_ticks())?));
        Ok(HazardGrid { stamps: self.hazards.load_with_areas(self.areas, split)?, spare: None })
    }
}

struct SavedZones<T, B> {
    version: Format<3>,
    /// Each with its half size.
    zones: SavedStore<ZoneId, (Zone, Exact<[f32; 2]>), T>,
    visits: SavedPairs<(ZoneId, B)>,
    areas: Option<SavedAreas<ZoneId>>,
    /// The zones that have travelled since the last update, each with where its centre was then,
    /// sorted by id. Format 3 added them, and in older ones no zone is on its way.
    moves: Option<Vec<(ZoneId, Exact<[f32; 2]>)>>,
}

save_fields!(T, B [T, B] SavedZones<T, B> as "Saved" {
    "version" => version,
    "zones" => zones,
    "visits" => visits,
    "areas" => areas,
    "moves" => moves,
} counts [3, 4, 5]);

save_through!(T, B [T, B: Copy + Ord] ZoneGrid<T, B> as SavedZones<T, B>);

impl<T, B: Copy + Ord> ZoneGrid<T, B> {
    fn save(&self) -> SavedZones<&T, B> {
        let areas = self.stamps.save_areas();
        let zones = self.stamps.store.save(|outline, (state, payload)| {
            ((state.zone(&outline.saved()), Exact(state.half_size)), payload)
        });
        let moves = self.stamps.iter();
        let moves = moves.filter_map(|(id, _, (state, _))| Some((id, Exact(state.moved_from?))));
        let (visits, moves) = (self.visits.save(), Some(moves.collect()));
        SavedZones { version: Format::NEWEST, zones, visits, areas, moves }
    }
}

impl<T, B: Copy + Ord> SavedZones<T, B> {
    fn load(self) -> Result<ZoneGrid<T, B>, Error> {
        let stamps = self.zones.load_with_areas(self.areas, |(zone, Exact(half_size))| {
            require(
                half_size.iter().all(|half| (0.0..=2e18).contains(half)),
                "a zone has a bad size",
            )?;
            Ok((zone.area(), ZoneState { groups: zone.groups(), half_size, moved_from: None }))
        })?;
        let mut zones = ZoneGrid::from_parts(stamps, self.visits.load(|&visit| visit, |_| true)?);
        for (id, Exact(from)) in self.moves.unwrap_or_default() {
            require(zones.contains(id), "a move belongs to no zone")?;
            require(is_valid_point(from), "a zone has moved from a bad position")?;
            zones.set_moved_from(id, from);
        }
        Ok(zones)
    }
}
