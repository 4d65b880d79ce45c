//! Saving the packed layer. A load sorts the bodies again.

use super::packed_grid::PackedGrid;
use crate::error::Error;
use crate::geometry::Body;
use crate::grid::Layout;
use crate::support::save::{Version, charge, save_fields, save_through};

struct SavedPacked {
    version: Version,
    layout: Layout,
    /// By id, with nothing for one that was refused.
    bodies: Vec<Option<Body>>,
}

save_fields!([] SavedPacked as "Saved" {
    "version" => version,
    "layout" => layout,
    "bodies" => bodies,
});

save_through!([] PackedGrid as SavedPacked);

impl PackedGrid {
    #[inline]
    fn save(&self) -> SavedPacked {
        let bodies = (0..self.bodies.len()).map(|id| self.body(id)).collect();
        SavedPacked { version: Version, layout: self.layout(), bodies }
    }
}

impl SavedPacked {
    #[inline]
    fn load(self) -> Result<PackedGrid, Error> {
        // Its cells follow its bodies, but even an empty one has its levels.
        charge(|| 16 << 10)?;
        self.bodies.iter().flatten().try_for_each(Body::check)?;
        let (mut layer, refused) = (PackedGrid::new(self.layout), Body::new([0.0; 2], f32::NAN));
        // The only error can be about a body that was refused before the save too.
        let _ = layer.rebuild(self.bodies.iter().map(|body| body.unwrap_or(refused)));
        Ok(layer)
    }
}
