//! The distance joint.

use crate::error::{Error, ErrorKind};
use crate::geometry::EXTENT;
use crate::support::save::save_fields;

/// Holds two bodies' positions at a distance, or within it. `Id` names the bodies.
#[doc(alias = "DistanceJoint")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tether<Id> {
    pub(crate) ends: (Id, Id),
    pub(crate) length: f32,
    pub(crate) is_rod: bool,
    /// The impulse that the solver starts from, as an acceleration. It is negative for a pull.
    pub(crate) load: f32,
}

save_fields!(Id [Id] Tether<Id> as "Saved" {
    "ends" => ends,
    "length" => length as Exact<f32>,
    "is_rod" => is_rod,
    "load" => load as Exact<f32>,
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

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.ends.0 == self.ends.1 {
            let detail = format_args!("has the same body at both ends: it needs two");
            return Err(Error::new(ErrorKind::Setting, "tether", detail));
        }
        EXTENT.check("tether", "has load", self.load.abs())?;
        EXTENT.check("tether", "has length", self.length)
    }
}
