//! Saving layouts and grids.

use super::{Coord, Grid, Layout, Sector, SparseGrid};
use crate::Error;
use crate::support::save::{Exact, Version, at_most, require, save_through};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedLayout {
    origin: Exact<[f32; 2]>,
    sector_size: Exact<[f32; 2]>,
    columns: u32,
    rows: u32,
    /// Their product, so that one damaged number cannot make an empty layer take gigabytes.
    sectors: u32,
}

save_through!([] Layout as SavedLayout);

impl Layout {
    fn save(&self) -> SavedLayout {
        let (origin, sector_size) = (Exact(self.origin()), Exact(self.sector_size()));
        let sectors = self.sector_count() as u32;
        SavedLayout { origin, sector_size, columns: self.columns(), rows: self.rows(), sectors }
    }
}

impl SavedLayout {
    fn load(self) -> Result<Layout, Error> {
        let layout = Layout::new(self.origin, self.sector_size, [self.columns, self.rows])?;
        let is_consistent = layout.sector_count() == self.sectors as usize;
        require(is_consistent, "the layout's columns and rows do not make its sectors")?;
        Ok(layout)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedGrid<S> {
    version: Version,
    layout: Layout,
    #[serde(deserialize_with = "at_most::<{ Layout::MAX_SECTORS }, _, _>")]
    #[serde(bound(deserialize = "S: Deserialize<'de>"))]
    sectors: Vec<S>,
}

save_through!(S [S: Sector] Grid<S> as SavedGrid<S>);

impl<S: Sector> Grid<S> {
    fn save(&self) -> SavedGrid<&S> {
        SavedGrid {
            version: Version,
            layout: self.layout(),
            sectors: self.as_slice().iter().collect(),
        }
    }
}

impl<S: Sector> SavedGrid<S> {
    fn load(self) -> Result<Grid<S>, Error> {
        require(
            self.sectors.len() == self.layout.sector_count(),
            "the grid's sectors do not fill its layout",
        )?;
        let mut sectors = self.sectors.into_iter();
        Ok(Grid::from_fn(self.layout, |_| sectors.next().unwrap_or_default()))
    }
}

/// A list and not a map, which keeps the order, and suits formats whose keys must be text.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSparse<S> {
    version: Version,
    sector_size: Exact<[f32; 2]>,
    sectors: Vec<(Coord, S)>,
}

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
