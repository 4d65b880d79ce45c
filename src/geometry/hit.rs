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

save_fields!([Id] Hit<Id> { id: Id, distance: Exact<f32> });

impl<Id: Ord> Hit<Id> {
    /// The order of sorted results.
    #[inline(always)]
    pub(crate) fn closer(&self, other: &Self) -> std::cmp::Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.id.cmp(&other.id))
    }
}
