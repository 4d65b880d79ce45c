//! What the pointer and the buttons can do to a scene.

use sectorgrid::{Aabb2, Coord, Layout, Ray2};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    Select,
    Send,
    #[serde(rename = "Attack-move")]
    AttackMove,
    Patrol,
    Build,
    Gate,
    Demolish,
    Attack,
    Ignite,
    Wall,
    Door,
    Stove,
    Logs,
    Clear,
    Walk,
    #[serde(rename = "Blue city")]
    BlueCity,
    #[serde(rename = "Red city")]
    RedCity,
    Mountain,
}

impl Tool {
    pub fn to_json(self) -> Value {
        let key = match self {
            Self::AttackMove => Some('a'),
            Self::Patrol => Some('p'),
            _ => None,
        };
        json!({ "name": self, "key": key, "hint": self.hint(false), "touchHint": self.hint(true) })
    }

    fn hint(self, is_touch: bool) -> String {
        let (click, shift) =
            if is_touch { ("Tap", "turn Shift on") } else { ("Click", "hold Shift") };
        match self {
            Self::Select if is_touch => {
                "Drag to select. Then choose an order, and tap the map.".into()
            }
            Self::Select => {
                "Drag to select. Right-click to send or attack. Shift adds to either.".into()
            }
            Self::Send => format!("{click} a place or an enemy, and {shift} to add a waypoint."),
            Self::AttackMove => format!("{click} a place. They stop to fight whom they meet."),
            Self::Patrol => {
                format!("{click} the far end of a patrol, and {shift} to add a corner.")
            }
            Self::Build => format!("{click} to place a building, or drag for a row of them."),
            Self::Gate => format!("{click} or drag to place gates, which open to blue alone."),
            Self::Demolish => {
                format!("{click} a building or a gate to remove it, or drag over many.")
            }
            Self::Attack => format!("Drag to shoot. {click} to drop a bomb."),
            Self::Ignite => format!("{click} or drag to set fire to the woods."),
            Self::Wall => format!("{click} or drag to build walls, which part rooms."),
            Self::Door => {
                format!("{click} to put in a door. Haulers pass it, and warmth does not.")
            }
            Self::Stove => {
                format!("{click} to place a stove. Haulers feed it while its room is cold.")
            }
            Self::Logs => format!("{click} or drag to pile up logs."),
            Self::Clear => format!("{click} or drag to clear the ground."),
            Self::Walk => format!("{click} to send the scout. East and west are joined."),
            Self::BlueCity | Self::RedCity => format!("{click} to found a city, or to raze one."),
            Self::Mountain => format!("{click} to raise a mountain, or to level one."),
        }
    }
}

/// What a button does at once.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Stop,
    Hold,
    Loose,
    Line,
    Column,
}

impl Command {
    /// `is_on` is given if it is one of a choice.
    pub fn to_json(self, is_on: Option<bool>) -> Value {
        let (key, hint) = match self {
            Self::Stop => ('s', "They stand, give way, and go after enemies that they see"),
            Self::Hold => ('h', "They stand as hard as a wall"),
            Self::Loose => ('q', "Each goes at its own pace"),
            Self::Line => ('w', "They march in a broad front"),
            Self::Column => ('e', "They march in a narrow column"),
        };
        json!({ "name": self, "key": key, "hint": hint, "isOn": is_on })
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

    /// Those that it crosses.
    pub fn sectors(&self, layout: Layout) -> impl Iterator<Item = Coord> + use<> {
        layout.trace(Ray2::between(self.from, self.to)).map(|step| step.coord)
    }
}
