//! The distance joint.

use crate::geometry::limits;
use crate::support::save::save_fields;
use crate::{Error, ErrorKind};

/// Holds two bodies' positions at a distance, or within it. `Id` names the bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tether<Id> {
    pub(super) ends: (Id, Id),
    pub(super) length: f32,
    pub(super) is_rod: bool,
    /// Kept from tick to tick, as a contact's is.
    pub(super) load: f32,
}

save_fields!([Id] Tether<Id> {
    ends: (Id, Id),
    length: Exact<f32>,
    is_rod: bool,
    load: Exact<f32>,
});

impl<Id: Copy + PartialEq> Tether<Id> {
    /// Keeps them at most `length` apart.
    pub fn rope(a: Id, b: Id, length: f32) -> Self {
        Self { ends: (a, b), length, is_rod: false, load: 0.0 }
    }

    /// Keeps them exactly `length` apart.
    pub fn rod(a: Id, b: Id, length: f32) -> Self {
        Self { is_rod: true, ..Self::rope(a, b, length) }
    }

    /// The two bodies.
    pub fn ends(&self) -> (Id, Id) {
        self.ends
    }

    /// Its length.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Whether it was made by [`rod`](Self::rod).
    pub fn is_rod(&self) -> bool {
        self.is_rod
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.ends.0 == self.ends.1 {
            let complaint = format_args!("has the same body at both ends: it needs two");
            return Err(Error::new(ErrorKind::Setting, "tether", complaint));
        }
        limits::check_extent("tether", "load", self.load.abs())?;
        limits::check_extent("tether", "length", self.length)
    }
}
