//! Saving a map.

use super::map::{NavGrid, count_widths};
use crate::error::Error;
use crate::grid::Layout;
use crate::support::save::{Exact, Version, charge, require, save_fields, save_through};

/// All that is derived from the costs is made again.
struct SavedNavGrid {
    version: Version,
    layout: Layout,
    max_radius: Exact<f32>,
    costs: Vec<u8>,
}

save_fields!([] SavedNavGrid as "NavGrid" {
    "version" => version,
    "layout" => layout,
    "max_radius" => max_radius,
    "costs" => costs,
});

save_through!([] NavGrid as SavedNavGrid);

impl NavGrid {
    #[inline]
    fn save(&self) -> SavedNavGrid {
        SavedNavGrid {
            version: Version,
            layout: self.layout(),
            max_radius: Exact(self.max_radius()),
            costs: self.grid().as_slice().to_vec(),
        }
    }
}

impl SavedNavGrid {
    #[inline]
    fn load(self) -> Result<NavGrid, Error> {
        let Self { layout, max_radius, costs, .. } = self;
        require(costs.len() == layout.sector_count(), "the map's costs do not fill its layout")?;
        // For each width, some bytes for each block and a chequered map's regions. The rest is
        // scratch for building them.
        let widths = count_widths(&layout, max_radius.0)? as u64;
        charge(|| (16 * widths + 32) * layout.padded_count())?;
        NavGrid::from_fn(layout, max_radius.0, |at| costs[layout.index_unchecked(at).get()])
    }
}
