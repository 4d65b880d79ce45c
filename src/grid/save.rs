//! Saving layouts and grids.

use super::coord::Coord;
use super::dense::Grid;
use super::layouts::{GridLayout, HexLayout, Layout, Plane, Wrapping};
use super::sector::Sector;
use super::sparse::SparseGrid;
use crate::error::Error;
use crate::support::save::{AtMost, Exact, Version, require, save_fields, save_through};

struct SavedLayout {
    origin: Exact<[f32; 2]>,
    sector_size: Exact<[f32; 2]>,
    columns: u32,
    rows: u32,
    /// Their product, so that one damaged number cannot make an empty layer take gigabytes.
    sectors: u32,
}

save_fields!([] SavedLayout as "SavedLayout" {
    "origin" => origin,
    "sector_size" => sector_size,
    "columns" => columns,
    "rows" => rows,
    "sectors" => sectors,
});

save_through!([] Layout as SavedLayout);

impl Layout {
    /// The sectors and a rim around them, which several layers keep. For a loader's estimate.
    #[inline]
    pub(crate) fn padded_count(&self) -> u64 {
        self.rect().grown(1).area()
    }

    #[inline]
    fn save(&self) -> SavedLayout {
        let (origin, sector_size) = (Exact(self.origin()), Exact(self.sector_size()));
        let sectors = self.sector_count() as u32;
        SavedLayout { origin, sector_size, columns: self.columns(), rows: self.rows(), sectors }
    }
}

impl SavedLayout {
    #[inline]
    fn load(self) -> Result<Layout, Error> {
        let layout = Layout::new(self.origin, self.sector_size, [self.columns, self.rows])?;
        require_sectors(layout, self.sectors)
    }
}

struct SavedHexLayout {
    version: Version,
    is_flat: bool,
    origin: Exact<[f32; 2]>,
    spacing: Exact<f32>,
    columns: u32,
    rows: u32,
    /// As for squares.
    sectors: u32,
}

save_fields!([] SavedHexLayout as "SavedHexLayout" {
    "version" => version,
    "is_flat" => is_flat,
    "origin" => origin,
    "spacing" => spacing,
    "columns" => columns,
    "rows" => rows,
    "sectors" => sectors,
});

save_through!([] HexLayout as SavedHexLayout);

impl HexLayout {
    #[inline]
    fn save(&self) -> SavedHexLayout {
        SavedHexLayout {
            version: Version,
            is_flat: self.is_flat(),
            origin: Exact(self.origin()),
            spacing: Exact(self.spacing()),
            columns: self.columns(),
            rows: self.rows(),
            sectors: self.sector_count() as u32,
        }
    }
}

impl SavedHexLayout {
    #[inline]
    fn load(self) -> Result<HexLayout, Error> {
        let layout =
            HexLayout::new(self.origin.0, self.spacing.0, [self.columns, self.rows], self.is_flat)?;
        require_sectors(layout, self.sectors)
    }
}

fn require_sectors<L: GridLayout>(layout: L, sectors: u32) -> Result<L, Error> {
    let is_consistent = layout.sector_count() == sectors as usize;
    require(is_consistent, "the layout's columns and rows do not make its sectors").map(|()| layout)
}

struct SavedWrapping<L> {
    version: Version,
    wraps: [bool; 2],
    layout: L,
}

save_fields!(L [L] SavedWrapping<L> as "SavedWrapping" {
    "version" => version,
    "wraps" => wraps,
    "layout" => layout,
});

save_through!(L [L: Plane] Wrapping<L> as SavedWrapping<L>);

#[expect(private_bounds, reason = "its method is private")]
impl<L: Plane> Wrapping<L> {
    fn save(&self) -> SavedWrapping<L> {
        SavedWrapping { version: Version, wraps: self.wraps(), layout: self.unwrapped() }
    }
}

impl<L: Plane> SavedWrapping<L> {
    fn load(self) -> Result<Wrapping<L>, Error> {
        Wrapping::new(self.layout, self.wraps)
    }
}

struct SavedGrid<S, L> {
    version: Version,
    layout: L,
    sectors: AtMost<S, { Layout::MAX_SECTORS }>,
}

save_fields!(S, L [S, L] SavedGrid<S, L> as "SavedGrid" {
    "version" => version,
    "layout" => layout,
    "sectors" => sectors,
});

save_through!(S, L [S: Sector, L: GridLayout] Grid<S, L> as SavedGrid<S, L>);

impl<S: Sector, L: GridLayout> Grid<S, L> {
    fn save(&self) -> SavedGrid<&S, L> {
        SavedGrid {
            version: Version,
            layout: self.layout(),
            sectors: AtMost(self.as_slice().iter().collect()),
        }
    }
}

impl<S: Sector, L: GridLayout> SavedGrid<S, L> {
    fn load(self) -> Result<Grid<S, L>, Error> {
        require(
            self.sectors.0.len() == self.layout.sector_count(),
            "the grid's sectors do not fill its layout",
        )?;
        let mut sectors = self.sectors.0.into_iter();
        Ok(Grid::from_fn(self.layout, |_| sectors.next().unwrap_or_default()))
    }
}

/// A list and not a map, which keeps the order, and suits formats whose keys must be text.
struct SavedSparse<S> {
    version: Version,
    sector_size: Exact<[f32; 2]>,
    sectors: Vec<(Coord, S)>,
}

save_fields!(S [S] SavedSparse<S> as "SavedSparse" {
    "version" => version,
    "sector_size" => sector_size,
    "sectors" => sectors,
});

save_through!(S [S: Sector] SparseGrid<S> as SavedSparse<S>);

impl<S: Sector> SparseGrid<S> {
    fn save(&self) -> SavedSparse<&S> {
        SavedSparse {
            version: Version,
            sector_size: Exact(self.sector_size()),
            sectors: self.iter().collect(),
        }
    }
}

impl<S: Sector> SavedSparse<S> {
    fn load(self) -> Result<SparseGrid<S>, Error> {
        let mut grid = SparseGrid::new(self.sector_size)?;
        let are_distinct =
            self.sectors.into_iter().all(|(coord, sector)| grid.insert(coord, sector).is_none());
        require(are_distinct, "the sparse grid has a sector twice").map(|()| grid)
    }
}
