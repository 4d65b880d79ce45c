//! Saving a zone, and the layer. A load stamps the zones again.

use super::stored_zone::StoredZone;
use super::zone::{Zone, ZoneId};
use super::zone_grid::ZoneGrid;
use crate::error::Error;
use crate::geometry::{Aabb2, AnyArea, Disc, Groups, is_valid_point};
use crate::sectors::stamped::outline::Outline;
use crate::sectors::stamped::save::{SavedAreas, SavedStore, save_areas};
use crate::support::save::{
    Exact, Format, SavedPairs, require, save_fields, save_through, save_variants,
};

/// A zone's area and margin, in a field that was once a `Shape`. The first two variants are that
/// type's, and only the last has a margin.
enum SavedShape {
    Sphere(Disc),
    Aabb(Aabb2),
    Area(AnyArea),
    WithMargin((AnyArea, Exact<f32>)),
}

save_variants!([] SavedShape as "Shape" {
    "Sphere" => Sphere(value),
    "Aabb" => Aabb(value),
    "Area" => Area(value),
    "WithMargin" => WithMargin(value),
});

struct SavedZone {
    shape: SavedShape,
    groups: Groups,
}

save_fields!([] SavedZone as "Saved" { "shape" => shape, "groups" => groups });

save_through!([] Zone as SavedZone);

impl Zone {
    #[inline]
    fn save(&self) -> SavedZone {
        let shape = match self.area() {
            area if self.margin() != 0.0 => SavedShape::WithMargin((area, Exact(self.margin()))),
            AnyArea::Disc(disc) => SavedShape::Sphere(disc),
            AnyArea::Aabb(aabb) => SavedShape::Aabb(aabb),
            area => SavedShape::Area(area),
        };
        SavedZone { shape, groups: self.groups() }
    }
}

impl SavedZone {
    #[inline]
    fn load(self) -> Result<Zone, Error> {
        let zone = match self.shape {
            SavedShape::Sphere(disc) => Zone::new(disc),
            SavedShape::Aabb(aabb) => Zone::new(aabb),
            SavedShape::Area(area) => Zone::new(area),
            SavedShape::WithMargin((area, Exact(margin))) => Zone::new(area).with_margin(margin),
        };
        Ok(zone.for_groups(self.groups))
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
        let items = self.stamps.items.iter();
        let areas = save_areas(items.clone().map(|(id, (zone, _))| (id, &zone.outline)));
        let zones = self.stamps.save(|zone, payload| {
            let saved = StoredZone { outline: zone.outline.saved(), ..*zone };
            ((saved.zone(), Exact(zone.half_size)), payload)
        });
        let moves = items.filter_map(|(id, (zone, _))| Some((id, Exact(zone.moved_from?))));
        let (visits, moves) = (self.visits.save(), Some(moves.collect()));
        SavedZones { version: Format::NEWEST, zones, visits, areas, moves }
    }
}

impl<T, B: Copy + Ord> SavedZones<T, B> {
    fn load(self) -> Result<ZoneGrid<T, B>, Error> {
        let load =
            |outline: Outline, (zone, Exact(half_size)): (Zone, Exact<[f32; 2]>), payload| {
                let is_valid = half_size.iter().all(|half| (0.0..=2e18).contains(half));
                require(is_valid, "a zone has a bad size")?;
                Ok((StoredZone { half_size, ..StoredZone::new(outline, &zone)? }, payload))
            };
        let stamps = self.zones.load_with_areas(self.areas, |(zone, _)| zone.area(), load)?;
        let mut zones = ZoneGrid::from_parts(stamps, self.visits.load(|&visit| visit, |_| true)?);
        for (id, Exact(from)) in self.moves.unwrap_or_default() {
            require(zones.contains(id), "a move belongs to no zone")?;
            require(is_valid_point(from), "a zone has moved from a bad position")?;
            zones.set_moved_from(id, from);
        }
        Ok(zones)
    }
}
