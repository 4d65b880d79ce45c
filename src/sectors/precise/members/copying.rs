//! Copying the members for a rollback, and restoring their order after a load.

use super::Members;
use crate::support::id_list::Spares;
#[cfg(feature = "serde")]
use {
    super::{BodyId, Seats, TierKey, slot},
    crate::{Body, Error},
};

impl Clone for Members {
    fn clone(&self) -> Self {
        Self {
            sectors: self.sectors.clone(),
            records: self.records.clone(),
            odd_cells: self.odd_cells.clone(),
            odd_places: self.odd_places.clone(),
            catalogue: self.catalogue.clone(),
            spares: Spares::new(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.sectors.copy_from(&source.sectors, &mut self.spares);
        for cells in self.odd_cells.iter_mut().zip(&source.odd_cells) {
            match cells {
                (Some(own), Some(other)) => own.copy_from(other, &mut self.spares),
                (own, other) => own.clone_from(other),
            }
        }
        self.records.clone_from(&source.records);
        self.odd_places.clone_from(&source.odd_places);
        self.catalogue.clone_from(&source.catalogue);
        (self.layout, self.len, self.ordinary_radius) =
            (source.layout, source.len, source.ordinary_radius);
    }
}

/// Where a body stands in the orders that queries and iteration follow: its sector among an open
/// world's, itself in its sector, and itself in its tier's cell.
#[cfg(feature = "serde")]
pub(in crate::sectors::precise) type Seat = [u32; 3];

#[cfg(feature = "serde")]
impl Members {
    pub fn seat(&self, id: BodyId) -> Seat {
        let (body, slot) = (self.get(id), slot(id) as usize);
        let sector = match (&self.sectors, self.coord_of(body.position)) {
            (Seats::Sparse(grid), Some(coord)) => grid.place_of(coord).unwrap_or(0) as u32,
            _ => 0,
        };
        let is_odd = TierKey::of(&body, &self.layout) != TierKey::ORDINARY;
        [sector, self.records[slot].place, if is_odd { self.odd_places[slot] } else { 0 }]
    }

    pub fn reaches(&self) -> [f32; TierKey::COUNT] {
        std::array::from_fn(|key| self.catalogue.tiers[key].reach)
    }

    /// Seats only decide the order of arrival, so any will do.
    pub fn restore(
        &mut self,
        mut bodies: Vec<(BodyId, Body, Seat)>,
        reaches: [f32; TierKey::COUNT],
    ) -> Result<(), Error> {
        bodies.sort_by_key(|&(_, _, [sector, place, _])| (sector, place));
        bodies.iter().for_each(|&(id, body, _)| self.insert(id, body));
        bodies.sort_by_key(|&(_, _, [.., place])| place);
        for is_leaving in [true, false] {
            for (id, body, _) in &bodies {
                let key = TierKey::of(body, &self.layout);
                let cell = Some(self.leaf_of(key, body).0);
                self.reseat_odd(*id, key, if is_leaving { [cell, None] } else { [None, cell] });
            }
        }
        for (_, body, _) in &bodies {
            let key = TierKey::of(body, &self.layout);
            let widest = Body { radius: reaches[key.0], ..*body };
            let fits = widest.is_storable()
                && widest.radius >= body.radius
                && TierKey::of(&widest, &self.layout) == key;
            crate::support::save::require(fits, "a tier's reach does not fit its bodies")?;
            self.catalogue.tiers[key.0].reach = widest.radius;
        }
        self.catalogue.tiers_in_use().for_each(|key| self.catalogue.tiers[key].refresh());
        Ok(())
    }
}
