//! What the colony is made of.

use sectorgrid::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Floor,
    Snow,
    Wall,
    Door,
    Stove,
}

#[derive(Default)]
pub struct Tile {
    pub kind: Kind,
    pub logs: u32,
    pub smoke: f32,
}

impl Sector for Tile {}

impl Tile {
    /// For a hauler, to whom 0 is a wall.
    pub fn cost(&self) -> u8 {
        match self.kind {
            Kind::Wall => 0,
            Kind::Floor | Kind::Stove => 1,
            Kind::Door => 2,
            Kind::Snow => 4,
        }
    }

    /// A door lets haulers through, but it parts two rooms.
    pub fn is_air(&self) -> bool {
        !matches!(self.kind, Kind::Wall | Kind::Door)
    }
}

impl From<char> for Tile {
    fn from(letter: char) -> Self {
        let kind = match letter {
            '#' => Kind::Wall,
            '+' => Kind::Door,
            'S' => Kind::Stove,
            '~' => Kind::Snow,
            _ => Kind::Floor,
        };
        Self { kind, logs: letter.to_digit(10).unwrap_or(0), smoke: 0.0 }
    }
}

pub struct Hauler {
    pub at: Coord,
    pub has_log: bool,
    pub path: Vec<Coord>,
}

impl Hauler {
    pub fn new(at: [i32; 2]) -> Self {
        Self { at: at.into(), has_log: false, path: Vec::new() }
    }
}
