//! MovingAI `.map` files: `type`, `height`, `width` and `map` lines, then a character a cell.

use std::path::Path;

use super::failure::{Failure, quote};
use super::text::{Line, Text};

/// The most cells that a map may have, which is the most sectors that a layout may have.
pub const MAX_CELLS: u64 = 1 << 26;
const CELL_RULE: &str = "a cell is open (. G S), a wall (@ O T) or water (W)";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ground {
    #[default]
    Land,
    Water,
    Wall,
}

impl Ground {
    /// Water can be crossed, but not entered from land.
    pub fn is_open_from(self, start: Self) -> bool {
        self == Self::Land || self == Self::Water && start == Self::Water
    }
}

/// Walls and open ground, at least one cell of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    width: u32,
    height: u32,
    ground: Vec<Ground>,
    /// Whether each cell is closed to those on land.
    walls: Vec<bool>,
}

impl Map {
    /// `ground` has a cell for each column of each row, from the top.
    pub fn new([width, height]: [u32; 2], ground: Vec<Ground>) -> Self {
        let walls = ground.iter().map(|cell| !cell.is_open_from(Ground::Land)).collect();
        Self { width, height, ground, walls }
    }

    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::from_text(&Text::read(path)?)
    }

    /// For an embedded map; messages call it `name`.
    pub fn parse(name: &str, content: &str) -> Result<Self, Failure> {
        Self::from_text(&Text::decode(name, content.as_bytes())?)
    }

    pub fn from_text(text: &Text) -> Result<Self, Failure> {
        let mut lines = text.lines();
        let map = Self::from_lines(text, &mut lines)?;
        if let Some(line) = lines.next() {
            let cause = format!("there are more rows than the header's height of {}", map.height);
            return Err(text.failure_at(line.number, cause));
        }
        Ok(map)
    }

    /// Takes one map from the lines of `text`, and leaves whatever follows it.
    pub fn from_lines<'a>(
        text: &Text,
        mut lines: impl Iterator<Item = Line<'a>>,
    ) -> Result<Self, Failure> {
        let keys = ["type", "height", "width", "map"];
        let ([width, height], mut last_line) = read_header(text, &mut lines, &keys, |_, _| Ok(()))?;
        // Grown a row at a time, so that memory follows the file and not its header's claim.
        let mut ground = Vec::new();
        for rows in 0..height {
            let Some(line) = lines.next() else {
                let cause = format!("the file is cut: it ends after {rows} of {height} rows");
                return Err(text.failure_at(last_line, cause));
            };
            read_row(line.text, width, &mut ground)
                .map_err(|cause| text.failure_at(line.number, cause))?;
            last_line = line.number;
        }
        Ok(Self::new([width, height], ground))
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    /// The rows from the top down, as in the file. `true` is a wall, or water.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, bool> {
        self.walls.chunks_exact(self.width as usize)
    }

    /// The same rows, with water told from walls.
    pub fn ground(&self) -> std::slice::ChunksExact<'_, Ground> {
        self.ground.chunks_exact(self.width as usize)
    }
}

/// Reads `key value` lines up to the last of `keys`, and gives the width and height and that line's
/// number. The other keys go to `read_other`.
pub fn read_header<'a>(
    text: &Text,
    lines: impl Iterator<Item = Line<'a>>,
    keys: &[&str],
    mut read_other: impl FnMut(&str, &'a str) -> Result<(), String>,
) -> Result<([u32; 2], usize), Failure> {
    let (mut width, mut height, mut last_line, end) = (None, None, 1, keys[keys.len() - 1]);
    for line in lines.filter(|line| !line.text.starts_with('#')) {
        last_line = line.number;
        let fail = |cause: String| text.failure_at(line.number, cause);
        let (key, value) = line.key_and_value();
        let side = match key.as_str() {
            "width" => &mut width,
            "height" => &mut height,
            key if key == end => {
                let width = width.ok_or_else(|| fail("the header gives no width".into()))?;
                let height = height.ok_or_else(|| fail("the header gives no height".into()))?;
                return Ok(([width, height], line.number));
            }
            key if keys.contains(&key) => {
                read_other(key, value).map_err(fail)?;
                continue;
            }
            _ => {
                let (keys, found) = (keys.join(", "), quote(line.text));
                return Err(fail(format!("expected a map's header ({keys}), found {found}")));
            }
        };
        let rule = "it must be a whole number from 1 to the limit of 2^26 cells";
        let cells = value.parse::<u32>().ok().filter(|&cells| cells > 0);
        let cells = cells.ok_or_else(|| fail(format!("the {key} is {}: {rule}", quote(value))))?;
        if side.replace(cells).is_some() {
            return Err(fail(format!("the header gives the {key} twice")));
        }
        if let (Some(width), Some(height)) = (width, height)
            && u64::from(width) * u64::from(height) > MAX_CELLS
        {
            return Err(fail(format!("{width} × {height} cells are over the limit of 2^26")));
        }
    }
    Err(text.failure_at(last_line, format!("the file is cut: it ends before its {end} line")))
}

fn read_row(row: &str, width: u32, ground: &mut Vec<Ground>) -> Result<(), String> {
    for (column, cell) in (1..).zip(row.chars()) {
        ground.push(match cell.to_ascii_uppercase() {
            '.' | 'G' | 'S' => Ground::Land,
            'W' => Ground::Water,
            '@' | 'O' | 'T' => Ground::Wall,
            _ => return Err(format!("column {column} is '{cell}': {CELL_RULE}")),
        });
    }
    // The row is ASCII by now, so its bytes are its cells.
    match row.len() {
        cells if cells == width as usize => Ok(()),
        cells => Err(format!(
            "the row is cut or ragged: it has {cells} cells, but the header's width is {width}"
        )),
    }
}
