//! The result of a search by distance.

use crate::support::save::save_fields;

/// Something that a query found, and how far away it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<Id> {
    /// What was found.
    pub id: Id,
    /// In world units, never squared. Each query says from where it is measured.
    pub distance: f32,
}

save_fields!(Id [Id] Hit<Id> as "Saved" { "id" => id, "distance" => distance as Exact<f32> });

impl<Id: Ord> Hit<Id> {
    /// The order of sorted results: by distance, and then by id.
    #[inline(always)]
    pub(crate) fn cmp_distance(&self, other: &Self) -> std::cmp::Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.id.cmp(&other.id))
    }
}
