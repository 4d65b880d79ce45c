//! MovingAI `.map` files: `type`, `height`, `width` and `map` lines, then a character a cell.

use std::path::Path;

use super::failure::{Failure, quote};
use super::text::{Line, Text};

/// The most cells that a map may have, which is the most sectors that a layout may have.
pub const MAX_CELLS: u64 = 1 << 26;

/// Walls and open ground, at least one cell of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    width: u32,
    height: u32,
    walls: Vec<bool>,
}

impl Map {
    /// `walls` has a cell for each column of each row, from the top.
    pub fn new([width, height]: [u32; 2], walls: Vec<bool>) -> Self {
        Self { width, height, walls }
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
        let ([width, height], mut last_line) = read_header(text, &mut lines)?;
        // Grown a row at a time, so that memory follows the file and not its header's claim.
        let mut walls = Vec::new();
        for rows in 0..height {
            let Some(line) = lines.next() else {
                let cause = format!("the file is cut: it ends after {rows} of {height} rows");
                return Err(text.failure_at(last_line, cause));
            };
            read_row(line.text.trim_start(), width, &mut walls)
                .map_err(|cause| text.failure_at(line.number, cause))?;
            last_line = line.number;
        }
        Ok(Self { width, height, walls })
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    /// The rows from the top down, as in the file. `true` is a wall.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, bool> {
        self.walls.chunks_exact(self.width as usize)
    }
}

/// The width and height, and the number of the `map` line.
fn read_header<'a>(
    text: &Text,
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<([u32; 2], usize), Failure> {
    let (mut width, mut height, mut last_line) = (None, None, 1);
    for line in lines {
        last_line = line.number;
        let fail = |cause: String| text.failure_at(line.number, cause);
        let content = line.text.trim_start();
        let (key, value) = content.split_once(char::is_whitespace).unwrap_or((content, ""));
        let (key, value) = (key.to_ascii_lowercase(), value.trim_start());
        let side = match key.as_str() {
            "width" => &mut width,
            "height" => &mut height,
            "type" => continue,
            _ if key.starts_with('#') => continue,
            "map" if value.is_empty() => {
                return match (width, height) {
                    (Some(width), Some(height)) => Ok(([width, height], line.number)),
                    (None, _) => Err(fail("the header gives no width".into())),
                    (_, None) => Err(fail("the header gives no height".into())),
                };
            }
            _ => {
                return Err(fail(format!(
                    "expected a MovingAI map's type, height, width or map line, found {}",
                    quote(content)
                )));
            }
        };
        let cells = value.parse::<u32>().ok();
        let Some(cells) = cells.filter(|&cells| (1..=MAX_CELLS).contains(&cells.into())) else {
            return Err(fail(format!(
                "the {key} is {}: it must be a whole number from 1 to the limit of 2^26 cells",
                quote(value)
            )));
        };
        if side.replace(cells).is_some() {
            return Err(fail(format!("the header gives the {key} twice")));
        }
        if let (Some(width), Some(height)) = (width, height)
            && u64::from(width) * u64::from(height) > MAX_CELLS
        {
            return Err(fail(format!(
                "a map of {width} × {height} cells is over the limit of 2^26"
            )));
        }
    }
    Err(text.failure_at(last_line, "the file is cut: it ends before its map line"))
}

fn read_row(row: &str, width: u32, walls: &mut Vec<bool>) -> Result<(), String> {
    for (column, cell) in (1..).zip(row.chars()) {
        walls.push(match cell {
            '.' | 'G' | 'S' => false,
            // Water cannot be entered from land.
            '@' | 'O' | 'T' | 'W' => true,
            _ => {
                return Err(format!(
                    "column {column} is '{cell}': a cell is open (. G S) or a wall (@ O T W)"
                ));
            }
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
