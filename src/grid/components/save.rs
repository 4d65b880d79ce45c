//! Saving components.

use super::ids::{ComponentChange, ComponentId};
use super::queries::Components;
use crate::error::Error;
use crate::grid::coord::Coord;
use crate::grid::lattice::{Lattice, SectorShape};
use crate::grid::rect::Rect;
use crate::grid::tiles::{Tiling, corner_of_tile};
use crate::support::arena::{SavedArena, slot};
use crate::support::bits::ones;
use crate::support::save::{Version, charge, require, save_fields, save_through, save_variants};

/// The components are found again, and each takes the id that was saved with one of its sectors.
struct SavedComponents {
    version: Version,
    /// `None` for a sparse grid.
    layout: Option<SavedLattice>,
    /// A sector, and a bit for it and each of the next 15 in its row.
    open: Vec<(Coord, u16)>,
    ids: SavedArena<ComponentId, Coord>,
    changes: Vec<SavedChange>,
}

save_fields!([] SavedComponents as "Saved" {
    "version" => version,
    "layout" => layout,
    "open" => open,
    "ids" => ids,
    "changes" => changes,
});

struct SavedLattice {
    shape: SectorShape,
    columns: u32,
    rows: u32,
    /// Their product, so that one damaged number cannot make it take gigabytes.
    sectors: u32,
    wraps: [bool; 2],
}

save_fields!([] SavedLattice as "SavedLattice" {
    "shape" => shape,
    "columns" => columns,
    "rows" => rows,
    "sectors" => sectors,
    "wraps" => wraps,
});

save_variants!([] SectorShape as "SectorShape" {
    "Square" => Square,
    "PointyHexagon" => PointyHexagon,
    "FlatHexagon" => FlatHexagon,
});

enum SavedChange {
    Created(ComponentId),
    Split((ComponentId, ComponentId)),
    Merged((ComponentId, ComponentId, u32, u32)),
    Removed(ComponentId),
}

save_variants!([] SavedChange as "SavedChange" {
    "Created" => Created(id),
    "Split" => Split(ids),
    "Merged" => Merged(merge),
    "Removed" => Removed(id),
});

save_through!([] Components as SavedComponents);

impl Components {
    #[inline]
    fn save(&self) -> SavedComponents {
        let lattice @ Lattice { shape, rect, wraps } = self.labels.lattice;
        let layout = (!lattice.is_endless()).then(|| {
            let [columns, rows] = lattice.counts().map(|count| count as u32);
            SavedLattice { shape, columns, rows, sectors: columns * rows, wraps }
        });
        let tiles = if lattice.is_endless() { rect } else { Tiling::of(rect).all() };
        let rows = self.labels.tiles_in(tiles).flat_map(|tile| {
            (0..).zip(tile.open()).map(|(y, bits)| (corner_of_tile(tile.at) + [0, y], bits))
        });
        let changes = self.changes.iter().map(|&change| match change {
            ComponentChange::Created(id) => SavedChange::Created(id),
            ComponentChange::Split { from, part } => SavedChange::Split((from, part)),
            ComponentChange::Merged { from, into, sectors, total } => {
                SavedChange::Merged((from, into, sectors as u32, total as u32))
            }
            ComponentChange::Removed(id) => SavedChange::Removed(id),
        });
        SavedComponents {
            version: Version,
            layout,
            open: rows.filter(|&(_, bits)| bits != 0).collect(),
            ids: self.table.save(|id, _| self.sectors(id).next().unwrap_or_default()),
            changes: changes.collect(),
        }
    }
}

impl SavedLattice {
    #[inline]
    fn load(self) -> Result<Lattice, Error> {
        let Self { shape, columns, rows, sectors, wraps } = self;
        let is_consistent = columns.checked_mul(rows) == Some(sectors);
        let fault = "the layout's columns and rows do not make its sectors";
        require(is_consistent && (1..=1 << 26).contains(&sectors), fault)?;
        let rect = Rect { left: 0, right: columns as i32 - 1, bottom: 0, top: rows as i32 - 1 };
        let lattice = Lattice { shape, rect, wraps };
        lattice.check_wraps()?;
        charge(|| 400 * Tiling::of(rect).count() as u64).map(|()| lattice)
    }
}

impl SavedComponents {
    #[inline]
    fn load(self) -> Result<Components, Error> {
        let lattice = self.layout.map_or(Ok(Lattice::ENDLESS), SavedLattice::load)?;
        let mut components = Components::closed(lattice);
        for (first, bits) in self.open {
            for x in ones(bits.into()) {
                let at = first.checked_add([x as i32, 0]).filter(|&at| lattice.rect.contains(at));
                require(at.is_some(), "an open sector is outside the components' layout")?;
                components.open(at.unwrap_or_default());
            }
        }
        components.finish_opening();

        const FAULT: &str = "its ids do not name the components once each";
        let mut saved_ids = vec![None; components.len()];
        let table = self.ids.load(|id, sector| {
            let found =
                components.of(sector).and_then(|own| Some((own, components.table.get(own)?)));
            let first =
                found.filter(|&(own, _)| saved_ids[slot(own) as usize].replace(id).is_none());
            first.map(|(_, &component)| component).ok_or_else(|| require(false, FAULT).unwrap_err())
        })?;
        require(table.len() == components.len(), FAULT)?;
        components.table = table;
        for region in components.labels.tiles.iter_mut().flat_map(|tile| &mut tile.regions) {
            region.component = saved_ids[slot(region.component) as usize].unwrap_or_default();
        }
        components.changes.extend(self.changes.into_iter().map(|change| match change {
            SavedChange::Created(id) => ComponentChange::Created(id),
            SavedChange::Split((from, part)) => ComponentChange::Split { from, part },
            SavedChange::Merged((from, into, sectors, total)) => ComponentChange::Merged {
                from,
                into,
                sectors: sectors as usize,
                total: total as usize,
            },
            SavedChange::Removed(id) => ComponentChange::Removed(id),
        }));
        Ok(components)
    }
}
