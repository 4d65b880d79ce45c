//! One row of a recording.

/// Where one person was in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    pub id: i64,
    pub frame: i64,
    /// In metres.
    pub position: [f32; 2],
    pub(super) line: usize,
}
