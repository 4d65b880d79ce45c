//! A viewer and its id.

use crate::support::save::save_fields;

slotmap::new_key_type! {
    /// Names a viewer in a [`Fog`](crate::Fog), until it is removed.
    pub struct ViewerId;
}

/// A pair of eyes. It sees the sectors whose centres are within its range of its own sector's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    pub(super) position: [f32; 2],
    pub(super) team: u8,
    pub(super) range: f32,
}

save_fields!([] Viewer as "Saved" {
    "position" => position as Exact<[f32; 2]>,
    "team" => team,
    "range" => range as Exact<f32>,
});

impl Viewer {
    /// `range` is in world units. Outside the layout a viewer sees nothing.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, team: u8, range: f32) -> Self {
        Self { position: position.into(), team, range }
    }

    /// Where it is.
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// Whom it sees for.
    pub fn team(&self) -> u8 {
        self.team
    }

    /// How far it sees.
    pub fn range(&self) -> f32 {
        self.range
    }
}
