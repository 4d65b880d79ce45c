//! What the pointer can do to a scene.

use sectorgrid::Aabb2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    Select,
    Send,
    Build,
    Demolish,
    Attack,
    Ignite,
}

impl Tool {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => "Drag to select, and hold Shift to add. Right-click to send.",
            Self::Send => "Click to send those who are selected.",
            Self::Build => "Click to place a building, or drag for a row of them.",
            Self::Demolish => "Click a building to remove it, or drag over many.",
            Self::Attack => "Drag to shoot. Click to drop a bomb.",
            Self::Ignite => "Click or drag to set fire to the woods.",
        }
    }
}

/// A click or a drag, in the world's units.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Gesture {
    pub tool: Tool,
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub has_shift: bool,
}

impl Gesture {
    pub fn is_click(&self) -> bool {
        self.from == self.to
    }

    pub fn area(&self) -> Aabb2 {
        Aabb2::new(self.from, self.to)
    }
}
